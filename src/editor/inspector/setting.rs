//! A queue's common arguments, as the settings that people think of.

use crate::{
    amqp::{Name, Table, Value},
    broker::{DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, parse_age, write_age},
    editor::{amount, input::BadInput},
};

/// How the value of an argument is typed and shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Milliseconds,
    /// A text such as `7D`.
    Age,
    Count,
    /// A count that is no limit if it is negative.
    Limit,
    Bytes,
}

impl Unit {
    /// Gives `None` if the argument is to be left out.
    pub fn read(self, text: &str) -> Result<Option<Value>, BadInput> {
        if amount::is_none(text) {
            return Ok(None);
        }
        let number = match self {
            Self::Age if parse_age(text.trim()).is_some() => return Ok(Some(Value::text(text.trim()))),
            Self::Age => {
                let span = Some(amount::span(text)?).filter(|span| *span > 0 && span.is_multiple_of(1000));
                return Ok(Some(Value::text(&write_age(span.ok_or(BadInput::NotWholeSeconds)?))));
            }
            Self::Limit if ["-1", "no limit", "不限"].contains(&text.trim()) => {
                return Ok(Some(Value::int(-1)));
            }
            Self::Milliseconds => amount::span(text)?,
            Self::Count | Self::Limit => amount::count(text)?,
            Self::Bytes => amount::bytes(text)?,
        };
        Ok(Some(Value::int(number.cast_signed())))
    }
}

/// Sets an argument, or with `None` removes it.
pub fn put_argument(arguments: &mut Table, name: &'static str, value: Option<Value>) {
    match value {
        Some(value) => _ = arguments.insert(name.into(), value),
        None => _ = arguments.remove(name),
    }
}

/// Where a queue's arguments send its dead letters.
#[derive(Clone, Debug, PartialEq)]
pub enum DeadLetterTarget {
    Nowhere,
    Exchange(Name),
    /// They go through the default exchange, with this queue's name as their key.
    Queue(Name),
}

impl DeadLetterTarget {
    pub fn of(arguments: &Table) -> Self {
        let name = |argument| arguments.get(argument).and_then(Value::as_text).map(Name::clipped);
        match (name(DEAD_LETTER_EXCHANGE), name(DEAD_LETTER_KEY)) {
            (None, _) => Self::Nowhere,
            (Some(exchange), Some(queue)) if exchange.is_empty() => Self::Queue(queue),
            (Some(exchange), _) => Self::Exchange(exchange),
        }
    }

    /// The key stays only from one exchange to another. Without an exchange, RabbitMQ would refuse it.
    pub fn put(&self, arguments: &mut Table) {
        let had_exchange = matches!(Self::of(arguments), Self::Exchange(_));
        let (exchange, key) = match self {
            Self::Nowhere => (None, None),
            Self::Exchange(name) => {
                (Some(Value::text(name)), arguments.get(DEAD_LETTER_KEY).cloned().filter(|_| had_exchange))
            }
            Self::Queue(name) => (Some(Value::text("")), Some(Value::text(name))),
        };
        put_argument(arguments, DEAD_LETTER_EXCHANGE, exchange);
        put_argument(arguments, DEAD_LETTER_KEY, key);
    }
}
