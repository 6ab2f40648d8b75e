//! The types of exchange, and what each looks at.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::broker::Profile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExchangeKind {
    Direct,
    Fanout,
    Topic,
    Headers,
    #[serde(rename = "x-consistent-hash")]
    ConsistentHash,
    #[serde(rename = "x-modulus-hash")]
    ModulusHash,
    /// It can be declared, but an exchange then has the kind that it routes as.
    #[serde(rename = "x-delayed-message")]
    Delayed,
    /// A plugin's, as a rule. It takes bindings, and what it does with a message cannot be known.
    Unknown,
}

impl ExchangeKind {
    /// These are the types that are simulated.
    pub const ALL: [Self; 7] = [
        Self::Direct,
        Self::Fanout,
        Self::Topic,
        Self::Headers,
        Self::ConsistentHash,
        Self::ModulusHash,
        Self::Delayed,
    ];

    /// These come with RabbitMQ, and are not simulated.
    pub(super) const LEFT_OUT: [&str; 3] = ["x-local-random", "x-random", "x-recent-history"];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Fanout => "fanout",
            Self::Topic => "topic",
            Self::Headers => "headers",
            Self::ConsistentHash => "x-consistent-hash",
            Self::ModulusHash => "x-modulus-hash",
            Self::Delayed => "x-delayed-message",
            Self::Unknown => "unknown",
        }
    }

    /// Finds the type among those that are simulated on this version.
    pub fn named(name: &str, profile: &Profile) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name && kind.exists_on(profile))
    }

    pub fn exists_on(self, profile: &Profile) -> bool {
        self != Self::ModulusHash || profile.has_modulus_hash
    }

    /// Tells whether a real broker needs a plugin for it, as far as is known.
    pub fn is_from_plugin(self) -> bool {
        match self {
            Self::ConsistentHash | Self::Delayed | Self::Unknown => true,
            Self::Direct | Self::Fanout | Self::Topic | Self::Headers | Self::ModulusHash => false,
        }
    }

    /// Tells whether it compares a binding's key with the routing key.
    pub fn reads_routing_key(self) -> bool {
        match self {
            Self::Direct | Self::Topic => true,
            Self::Fanout
            | Self::Headers
            | Self::ConsistentHash
            | Self::ModulusHash
            | Self::Delayed
            | Self::Unknown => false,
        }
    }
}
