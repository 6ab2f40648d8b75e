//! The errors of the exchange types that plugins add, in the plugins' words.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Name, erlang};
use crate::encoding::read_word;

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum ExchangeFault {
    HeaderAndProperty,
    UnsupportedProperty(String),
    WeightNotInteger(Name),
    WeightTooLow,
    /// It holds the highest weight that is allowed.
    WeightTooHigh(u32),
    NoDelayedType,
    DelayedTwice,
    /// This argument of a hashing exchange has another type.
    NotText(#[borsh(deserialize_with = "read_word")] &'static str),
    /// The header of this name is to be hashed, and is an empty array or table.
    EmptyHashedHeader(Name),
    UnreadableDelay,
}

impl ExchangeFault {
    /// Returns `None` where the plugin has no words, because it crashes.
    pub(super) fn text(&self) -> Option<String> {
        Some(match self {
            Self::HeaderAndProperty => "hash-header and hash-property are mutually exclusive".into(),
            Self::UnsupportedProperty(name) => format!("Unsupported property: {name}"),
            Self::WeightNotInteger(key) => {
                format!("The binding key must be an integer: {}", erlang::binary(key))
            }
            Self::WeightTooLow => "The binding key must be greater than 0".into(),
            Self::WeightTooHigh(most) => format!("The binding key must not exceed {most}"),
            Self::NoDelayedType => {
                "Invalid argument, 'x-delayed-type' must be an existing exchange type".into()
            }
            Self::DelayedTwice => {
                "Invalid argument, 'x-delayed-message' can't be used for 'x-delayed-type'".into()
            }
            Self::NotText(_) | Self::EmptyHashedHeader(_) | Self::UnreadableDelay => return None,
        })
    }
}
