//! What users type into fields.

use std::num::{IntErrorKind, ParseIntError};

use crate::{
    amqp::Value,
    amqp::{Millis, Name, TooLong},
    broker::StreamOffset,
    sim::{Limit, Problem},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the text cannot be used: {self:?}")]
pub enum BadInput {
    TooLong(TooLong),
    NotPrefetch,
    NotSeconds(Limit),
    NotSpan,
    /// This number could be seconds or milliseconds.
    NeedsUnit(String),
    NotWholeSeconds,
    NotCount,
    NotBytes,
    NotWhole {
        least: i64,
        most: u64,
    },
    NotDecimal,
    NotFlag,
    NotAge,
    NotArray,
    NotTable,
    /// More levels than this.
    TooDeep(usize),
    /// The number does not fit this field of a method.
    TooLarge(Name),
    Scenario(Problem),
}

/// Reads a span of time as `x-stream-offset` takes it.
pub fn age(text: &str) -> Result<Value, BadInput> {
    let value = Value::text(&ascii_number(text));
    if let Some(StreamOffset::Ago(_)) = StreamOffset::parse(Some(&value)) {
        Ok(value)
    } else {
        Err(BadInput::NotAge)
    }
}

pub fn key(text: &str) -> Result<Name, BadInput> {
    Name::new(text).map_err(BadInput::TooLong)
}

pub fn prefetch(text: &str) -> Result<u16, BadInput> {
    ascii_number(text).parse().map_err(|_| BadInput::NotPrefetch)
}

/// A count that a learner predicts. It may be far from any that a run could reach.
pub fn guess(text: &str) -> Result<u64, IntErrorKind> {
    ascii_number(text).parse().map_err(|error: ParseIntError| *error.kind())
}

/// How many messages to send or to get at once.
pub fn count(text: &str) -> Result<u16, BadInput> {
    let (least, most) = Limit::Batch.range().into_inner();
    let count = ascii_number(text).parse().ok().filter(|it: &u16| Limit::Batch.check((*it).into()).is_ok());
    count.ok_or(BadInput::NotWhole { least: least as i64, most })
}

/// The text that [`super::amount::seconds`] reads back as this span.
pub fn as_seconds(span: Millis) -> String {
    (span as f64 / 1000.0).to_string()
}

/// A Chinese input method types full-width digits and letters, and `。` for the point.
pub(super) fn ascii_number(text: &str) -> String {
    let plain = |character| match character {
        '！'..='～' => char::from(b'!' + (character as u32 - '！' as u32) as u8),
        '。' => '.',
        other => other,
    };
    text.trim().chars().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefetch_is_a_whole_number_that_fits_the_method() {
        assert_eq!([" 3 ", "１０", "65535"].map(prefetch), [Ok(3), Ok(10), Ok(65535)]);
        for bad in ["-1", "1.5", "65536", "", "many"] {
            assert_eq!(prefetch(bad), Err(BadInput::NotPrefetch), "{bad:?}");
        }
    }
}
