//! The `x-` arguments of a queue: which values are allowed, and what they set.

use crate::{
    amqp::{Address, ArgumentFault, Fault, Millis, Name, Table, Value},
    broker::DiscardCause,
};

pub(super) const DEAD_LETTER_EXCHANGE: &str = "x-dead-letter-exchange";
const DEAD_LETTER_KEY: &str = "x-dead-letter-routing-key";
const EXPIRES: &str = "x-expires";
const MESSAGE_TTL: &str = "x-message-ttl";
const MAX_LENGTH: &str = "x-max-length";
const MAX_BYTES: &str = "x-max-length-bytes";
const MAX_PRIORITY: &str = "x-max-priority";
const OVERFLOW: &str = "x-overflow";
const SINGLE_ACTIVE: &str = "x-single-active-consumer";

/// Ten years.
const LONGEST_TTL: i64 = 315_360_000_000;

type Check = fn(&Value, &Table) -> Result<(), ArgumentFault>;

/// In the order in which RabbitMQ checks them. It ignores arguments that it does not know.
pub(super) const ARGUMENTS: [(&str, Check); 9] = [
    (EXPIRES, |value, _| match integer(value)? {
        0 => Err(ArgumentFault::Zero),
        span => check_ttl(span).map(drop),
    }),
    (MESSAGE_TTL, |value, _| check_ttl(integer(value)?).map(drop)),
    (DEAD_LETTER_EXCHANGE, |value, _| text(value).map(drop)),
    (DEAD_LETTER_KEY, |value, all| {
        text(value)?;
        all.get(DEAD_LETTER_EXCHANGE).map(drop).ok_or(ArgumentFault::KeyWithoutExchange)
    }),
    (MAX_LENGTH, |value, _| count(value).map(drop)),
    (MAX_BYTES, |value, _| count(value).map(drop)),
    (MAX_PRIORITY, |value, _| match count(value)? {
        0..=255 => Ok(()),
        levels => Err(ArgumentFault::AboveMaximum(levels)),
    }),
    (OVERFLOW, |value, _| {
        Overflow::named(text(value)?).map(drop).ok_or(ArgumentFault::UnknownWord("invalid_overflow"))
    }),
    (SINGLE_ACTIVE, |value, _| match value {
        Value::Bool(_) => Ok(()),
        other => Err(ArgumentFault::WrongType(other.type_name())),
    }),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::broker) enum Overflow {
    #[default]
    DropHead,
    RejectPublish,
    RejectPublishDlx,
}

impl Overflow {
    fn named(name: &str) -> Option<Self> {
        match name {
            "drop-head" => Some(Self::DropHead),
            "reject-publish" => Some(Self::RejectPublish),
            "reject-publish-dlx" => Some(Self::RejectPublishDlx),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::broker) struct Settings {
    pub expires: Option<Millis>,
    pub message_ttl: Option<Millis>,
    pub dead_letter_exchange: Option<Name>,
    pub dead_letter_key: Option<Name>,
    pub max_length: Option<u64>,
    pub max_bytes: Option<u64>,
    /// 0 on a queue without priorities.
    pub max_priority: u8,
    pub overflow: Overflow,
    pub single_active: bool,
}

impl Settings {
    pub fn read(queue: &Address, arguments: &Table) -> Result<Self, Fault> {
        for (argument, check) in ARGUMENTS {
            let checked = arguments.get(argument).map_or(Ok(()), |value| check(value, arguments));
            checked.map_err(|why| Fault::InvalidArgument { queue: queue.clone(), argument, why })?;
        }
        let number = |name| u64::try_from(arguments.get(name)?.as_int()?).ok();
        let word = |name| arguments.get(name)?.as_text();
        Ok(Self {
            expires: number(EXPIRES),
            message_ttl: number(MESSAGE_TTL),
            dead_letter_exchange: word(DEAD_LETTER_EXCHANGE).map(Name::clipped),
            dead_letter_key: word(DEAD_LETTER_KEY).map(Name::clipped),
            max_length: number(MAX_LENGTH),
            max_bytes: number(MAX_BYTES),
            max_priority: number(MAX_PRIORITY).and_then(|levels| levels.try_into().ok()).unwrap_or(0),
            overflow: word(OVERFLOW).and_then(Overflow::named).unwrap_or_default(),
            single_active: arguments.get(SINGLE_ACTIVE) == Some(&Value::Bool(true)),
        })
    }

    pub fn dead_letter_exchange_for(&self, why: DiscardCause) -> Option<&Name> {
        let applies = why != DiscardCause::TurnedAway || self.overflow == Overflow::RejectPublishDlx;
        self.dead_letter_exchange.as_ref().filter(|_| applies)
    }
}

pub(in crate::broker) fn consumer_priority(queue: &Address, arguments: &Table) -> Result<i64, Fault> {
    let argument = "x-priority";
    let priority = arguments.get(argument).map_or(Ok(0), integer);
    priority.map_err(|why| Fault::InvalidArgument { queue: queue.clone(), argument, why })
}

pub(in crate::broker) fn check_ttl(span: i64) -> Result<Millis, ArgumentFault> {
    match span {
        ..0 => Err(ArgumentFault::Negative(span)),
        0..=LONGEST_TTL => Ok(span.unsigned_abs()),
        _ => Err(ArgumentFault::TooLarge(span)),
    }
}

fn integer(value: &Value) -> Result<i64, ArgumentFault> {
    value.as_int().ok_or(ArgumentFault::NotInteger(value.type_name()))
}

fn count(value: &Value) -> Result<i64, ArgumentFault> {
    integer(value)
        .and_then(|number| if number < 0 { Err(ArgumentFault::Negative(number)) } else { Ok(number) })
}

fn text(value: &Value) -> Result<&str, ArgumentFault> {
    value.as_text().ok_or(ArgumentFault::WrongType(value.type_name()))
}
