//! A message and its fourteen properties.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::{Body, Name, Table, Value};

/// The number that the lab shows on a message and all its copies. It is not on the wire.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct MessageId(pub u64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
pub struct Message {
    #[serde(skip)]
    pub id: MessageId,
    pub exchange: Name,
    pub routing_key: Name,
    pub properties: Properties,
    pub body: Body,
}

macro_rules! properties {
    ($($field:ident $(as $wire:literal)?: $kind:ty => $value:expr,)*) => {
        /// The properties of the `basic` class, in the order of the specification.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Properties {
            $(
                #[serde(skip_serializing_if = "Option::is_none" $(, rename = $wire)?)]
                pub $field: Option<$kind>,
            )*
        }

        impl Properties {
            pub const NAMES: &[&str] = &[$([$($wire,)? stringify!($field)][0]),*];

            /// Lists the properties that are set, by their AMQP names.
            pub fn listed(&self) -> Vec<(&'static str, Value)> {
                [$(([$($wire,)? stringify!($field)][0], self.$field.clone().map($value)),)*]
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, value?)))
                    .collect()
            }
        }
    };
}

properties! {
    content_type: Name => text,
    content_encoding: Name => text,
    headers: Table => Value::Table,
    delivery_mode: u8 => octet,
    priority: u8 => octet,
    correlation_id: Name => text,
    reply_to: Name => text,
    expiration: Name => text,
    message_id: Name => text,
    timestamp: u64 => Value::Timestamp,
    kind as "type": Name => text,
    user_id: Name => text,
    app_id: Name => text,
    cluster_id: Name => text,
}

/// In the limits on memory a message counts as one, and as one more for each full kilobyte.
pub fn weight(properties: &Properties, body: &[u8]) -> usize {
    weight_of_size(content_size(properties, body))
}

fn weight_of_size(bytes: usize) -> usize {
    1 + bytes / 1000
}

fn content_size(properties: &Properties, body: &[u8]) -> usize {
    properties.headers.as_ref().map_or(0, Table::size) + body.len()
}

impl Table {
    /// Estimates its bytes in memory.
    pub fn size(&self) -> usize {
        self.iter().map(|(name, value)| name.len() + value.size()).sum()
    }
}

impl Value {
    /// Estimates its bytes in memory.
    pub fn size(&self) -> usize {
        32 + match self {
            Self::Array(items) => items.iter().map(Self::size).sum(),
            Self::Table(table) => table.size(),
            other => other.as_bytes().map_or(0, <[u8]>::len),
        }
    }
}

impl Message {
    pub fn weight(&self) -> usize {
        self.weight_with(0)
    }

    /// Returns the weight that it would have if its headers were larger by so many bytes.
    pub fn weight_with(&self, more_bytes: usize) -> usize {
        weight_of_size(content_size(&self.properties, &self.body) + more_bytes)
    }
}

fn text(name: Name) -> Value {
    Value::Text(name.into())
}

fn octet(number: u8) -> Value {
    Value::int(number.into())
}

impl Properties {
    pub fn header(&self, name: &str) -> Option<&Value> {
        self.headers.as_ref()?.get(name)
    }

    pub fn is_persistent(&self) -> bool {
        self.delivery_mode == Some(2)
    }
}
