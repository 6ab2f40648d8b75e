//! The parts of an error: what it is about and what was wrong, each in RabbitMQ's words.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use derive_more::Display;

use super::{Address, Name, Value, erlang};
use crate::encoding::read_word;

#[derive(Clone, Debug, PartialEq, Display, BorshSerialize, BorshDeserialize)]
#[display("{} '{}' in vhost '{}'", self.kind(), self.address().name, self.address().vhost)]
pub enum Resource {
    Queue(Address),
    Exchange(Address),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, BorshSerialize, BorshDeserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Right {
    Configure,
    Write,
    Read,
}

/// Why the broker closes a connection that has done nothing wrong.
#[derive(Clone, Debug, PartialEq, Display, BorshSerialize, BorshDeserialize)]
pub enum Closure {
    #[display("broker forced connection closure with reason 'shutdown'")]
    Shutdown,
    #[display("vhost '{_0}' is deleted")]
    VhostDeleted(Name),
    #[display("user '{_0}' is deleted")]
    UserDeleted(Name),
    /// It holds the operator's own words.
    ByOperator(Name),
}

/// A feature on its way out of RabbitMQ, which the default configuration no longer permits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Deprecated {
    /// Queues that are neither durable nor exclusive.
    TransientQueues,
    MasterLocator,
}

/// One side of a comparison between two declarations.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Setting {
    Absent,
    Plain(Value),
    /// The value is shown with its type, as it is when the other side is absent.
    Typed(Value),
}

/// What is wrong with the value of an argument.
#[derive(Clone, Debug, PartialEq, thiserror::Error, BorshSerialize, BorshDeserialize)]
pub enum ArgumentFault {
    NotInteger(#[borsh(deserialize_with = "read_word")] &'static str),
    WrongType(#[borsh(deserialize_with = "read_word")] &'static str),
    Negative(i64),
    Zero,
    /// It holds the digits, which may be more than any integer type holds.
    TooLarge(String),
    AboveMaximum(i64),
    /// The value is none of the allowed words. This holds RabbitMQ's name for the mistake.
    UnknownWord(#[borsh(deserialize_with = "read_word")] &'static str),
    KeyWithoutExchange,
    InvalidOffset(Value),
    /// It holds the word `mode`, `version` or `type`, and the value that was asked for.
    Unsupported(#[borsh(deserialize_with = "read_word")] &'static str, String),
    /// This text follows the digits of an expiration.
    Leftover(String),
}

/// What the lab refuses although RabbitMQ, or one of its plugins, would take it.
#[derive(Clone, Debug, PartialEq, thiserror::Error, BorshSerialize, BorshDeserialize)]
pub enum Unsimulated {
    #[error("the exchange type '{0}'")]
    ExchangeType(Name),
    #[error("binding weights above {0}")]
    HashWeight(u32),
}

/// What real programs may have only so much of, in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, BorshSerialize, BorshDeserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Capacity {
    Channels,
    Queues,
    Exchanges,
    Bindings,
    Consumers,
}

impl Capacity {
    pub const COUNT: usize = Self::Consumers as usize + 1;

    pub fn limit(self) -> usize {
        if self == Self::Bindings { 30_000 } else { 10_000 }
    }
}

impl Resource {
    pub fn address(&self) -> &Address {
        let (Self::Queue(address) | Self::Exchange(address)) = self;
        address
    }

    /// Permissions know the default exchange as `amq.default`.
    pub fn with_permission_name(self) -> Self {
        match self {
            Self::Exchange(address) if address.name.is_empty() => {
                Self::Exchange(address.sibling(&"amq.default".into()))
            }
            other => other,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Queue(_) => "queue",
            Self::Exchange(_) => "exchange",
        }
    }
}

impl fmt::Display for Deprecated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let feature = match self {
            Self::TransientQueues => "transient_nonexcl_queues",
            Self::MasterLocator => "queue_master_locator",
        };
        // RabbitMQ goes on to say how to permit it, but no more than this fits in a reply.
        write!(
            f,
            "Feature `{feature}` is deprecated.\nBy default, this feature is not permitted anymore.\nThe feature \
             will be removed from a future major RabbitMQ version, regardless of the configuration; actual \
             version to be determined.\nTo continue using this feature"
        )
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bare = |value: &Value| match value.as_bytes() {
            Some(bytes) => str::from_utf8(bytes).map_or_else(|_| erlang::latin1(bytes), str::to_owned),
            None => erlang::term(value),
        };
        match self {
            Self::Absent | Self::Plain(Value::Void) => f.write_str("none"),
            Self::Plain(value) => write!(f, "'{}'", bare(value)),
            Self::Typed(value) => write!(f, "the value '{}' of type '{}'", bare(value), value.type_name()),
        }
    }
}

impl fmt::Display for ArgumentFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInteger(found) => write!(f, "\"expected integer, got {found}\""),
            Self::WrongType(found) => write!(f, "{{unacceptable_type,{found}}}"),
            Self::Negative(value) => write!(f, "{{value_negative,{value}}}"),
            Self::Zero => f.write_str("{value_zero,0}"),
            Self::TooLarge(value) => write!(f, "{{value_too_large,{value}}}"),
            Self::AboveMaximum(value) => write!(f, "{{max_value_exceeded,{value}}}"),
            Self::UnknownWord(mistake) => f.write_str(mistake),
            Self::KeyWithoutExchange => f.write_str("routing_key_but_no_dlx_defined"),
            Self::InvalidOffset(value) => {
                // This error is printed without regard to UTF-8.
                let bytes = value.as_bytes().filter(|bytes| !bytes.is_ascii());
                let term = bytes.map_or_else(|| erlang::term(value), erlang::latin1_binary);
                write!(f, "{{invalid_stream_offset_arg,{{{},{term}}}}}", value.type_name())
            }
            Self::Unsupported(what, value) => {
                f.write_str(&erlang::string(&format!("unsupported queue {what} '{value}'")))
            }
            Self::Leftover(text) => {
                let bytes = erlang::latin1(text.as_bytes());
                write!(f, "{{leftover_string,{}}}", erlang::string(&bytes))
            }
        }
    }
}
