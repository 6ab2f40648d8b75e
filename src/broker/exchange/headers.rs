//! How a headers exchange compares a binding's arguments with a message's headers.

use crate::{
    amqp::{Fault, Name, Table, Value, secret},
    broker::equivalence::is_same_value,
};

pub const MATCH: &str = "x-match";
pub const MATCH_MODES: &[&str] = &["all", "any", "all-with-x", "any-with-x"];

/// What a binding's `x-match` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeaderMode {
    pub any: bool,
    with_x: bool,
}

/// How one argument of a binding compares with the header of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeaderCheck<'a> {
    Equal,
    /// A void in the binding asks only that the header be there.
    Present,
    Missing,
    Differs(&'a Value),
    /// Its name begins with `x-`, and the mode is not one `with-x`.
    Ignored,
}

impl HeaderCheck<'_> {
    /// Returns `None` if the argument does not count.
    pub fn is_met(self) -> Option<bool> {
        (!matches!(self, Self::Ignored)).then_some(matches!(self, Self::Equal | Self::Present))
    }
}

impl HeaderMode {
    pub fn of(arguments: &Table) -> Result<Self, Fault> {
        let Some(value) = arguments.get(MATCH) else { return Ok(Self { any: false, with_x: false }) };
        match value.as_text().filter(|mode| MATCH_MODES.contains(mode)) {
            Some(mode) => Ok(Self { any: mode.starts_with("any"), with_x: mode.ends_with("with-x") }),
            None => Err(Fault::InvalidMatchMode(value.clone())),
        }
    }

    /// Returns the arguments that it does not compare, and whether there is any that it does.
    pub fn ignored(self, arguments: &Table) -> (Vec<&Name>, bool) {
        let (ignored, compared): (Vec<_>, Vec<_>) =
            self.compare(arguments, None).partition(|(.., check)| *check == HeaderCheck::Ignored);
        (ignored.into_iter().map(|(name, ..)| name).collect(), !compared.is_empty())
    }

    /// Returns each argument but `x-match`, with the value that it wants and how the header compares.
    pub fn compare<'a>(
        self,
        arguments: &'a Table,
        headers: Option<&'a Table>,
    ) -> impl Iterator<Item = (&'a Name, &'a Value, HeaderCheck<'a>)> {
        arguments.iter().filter(|(name, _)| name.as_str() != MATCH).map(move |(name, wanted)| {
            let check = match headers.and_then(|headers| headers.get(name)) {
                _ if !self.with_x && name.starts_with("x-") => HeaderCheck::Ignored,
                None => HeaderCheck::Missing,
                Some(_) if *wanted == Value::Void => HeaderCheck::Present,
                Some(found) if is_equal(found, wanted) || secret::stands_for(name, wanted, found) => {
                    HeaderCheck::Equal
                }
                Some(found) => HeaderCheck::Differs(found),
            };
            (name, wanted, check)
        })
    }
}

/// RabbitMQ turns a header's timestamp into milliseconds, and leaves a binding's as the number it is.
fn is_equal(header: &Value, argument: &Value) -> bool {
    match header {
        Value::Timestamp(seconds) => {
            seconds.checked_mul(1000).is_some_and(|millis| is_same_value(&Value::Timestamp(millis), argument))
        }
        _ => is_same_value(header, argument),
    }
}

pub(super) fn check(arguments: &Table) -> Result<(), Fault> {
    HeaderMode::of(arguments).map(drop)
}

pub(super) fn matches(arguments: &Table, headers: Option<&Table>) -> bool {
    let Ok(mode) = HeaderMode::of(arguments) else { return false };
    let mut results = mode.compare(arguments, headers).filter_map(|(.., check)| check.is_met());
    if mode.any { results.any(|met| met) } else { results.all(|met| met) }
}

#[cfg(test)]
mod tests {
    use super::{
        Value::{self, Timestamp},
        is_equal,
    };

    #[test]
    fn a_timestamp_in_a_header_counts_in_milliseconds() {
        assert!(!is_equal(&Timestamp(7), &Timestamp(7)));
        assert!(is_equal(&Timestamp(7), &Value::int(7000)));
        assert!(is_equal(&Value::int(7), &Timestamp(7)));
    }
}
