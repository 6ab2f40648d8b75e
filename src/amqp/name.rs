//! Short strings, which AMQP uses for every name and key.

use std::{borrow::Borrow, cmp::Ordering, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};
use derive_more::{Deref, Display, Into};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A string of at most 255 bytes that is cheap to clone.
#[derive(
    Clone,
    derive_more::Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Deref,
    Display,
    Into,
    Serialize,
    BorshSerialize,
    BorshDeserialize,
)]
#[debug("{_0:?}")]
#[deref(forward)]
pub struct Name(Rc<str>);

/// The text does not fit in a short string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a short string cannot hold {bytes} bytes")]
pub struct TooLong {
    pub bytes: usize,
}

impl Name {
    pub const MAX_BYTES: usize = 255;

    pub fn new(text: &str) -> Result<Self, TooLong> {
        if text.len() > Self::MAX_BYTES { Err(TooLong { bytes: text.len() }) } else { Ok(Self(text.into())) }
    }

    /// Cuts text that the program makes up to fit. Text from users goes through [`Name::new`].
    pub fn clipped(text: &str) -> Self {
        Self(text[..text.floor_char_boundary(Self::MAX_BYTES)].into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A name is most often looked up by a clone of itself.
impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&'static str> for Name {
    fn from(literal: &'static str) -> Self {
        Self::clipped(literal)
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&<String as Deserialize>::deserialize(deserializer)?)
            .map_err(|TooLong { bytes }| de::Error::invalid_length(bytes, &"at most 255 bytes"))
    }
}

/// Where a queue or an exchange lives.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(deny_unknown_fields)]
pub struct Address {
    pub vhost: Name,
    pub name: Name,
}

impl Address {
    pub const DEFAULT_VHOST: &str = "/";

    pub fn new(vhost: &Name, name: &Name) -> Self {
        Self { vhost: vhost.clone(), name: name.clone() }
    }

    pub fn in_default_vhost(name: Name) -> Self {
        Self { vhost: Self::DEFAULT_VHOST.into(), name }
    }

    /// Returns the address of another name in the same virtual host.
    pub fn sibling(&self, name: &Name) -> Self {
        Self::new(&self.vhost, name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_bytes_not_characters() {
        assert!(Name::new(&"键".repeat(85)).is_ok());
        assert_eq!(Name::new(&"键".repeat(86)), Err(TooLong { bytes: 258 }));
    }

    #[test]
    fn clipping_keeps_whole_characters() {
        assert_eq!(Name::clipped(&format!("a{}", "键".repeat(85))).len(), 253);
    }
}
