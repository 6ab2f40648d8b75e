//! The body of a message.

use std::{borrow::Cow, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};
use derive_more::{Debug, Deref, From};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::encoding::{read_shared, write_shared};

/// Any bytes, shared among the copies of a message. In JSON they are read as UTF-8, and on the screen they are an
/// [`Excerpt`](super::Excerpt).
#[derive(Clone, Debug, Default, Eq, PartialOrd, Ord, Hash, Deref, From, BorshSerialize, BorshDeserialize)]
#[debug("b\"{}\"", _0.escape_ascii())]
#[from(&[u8], Rc<str>)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "equality only takes a shortcut")]
pub struct Body(#[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")] Rc<[u8]>);

impl Body {
    /// Whatever is not UTF-8 comes out as the replacement character.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }
}

/// The page compares messages whenever it draws, and has no time to read a large body for that.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl From<&str> for Body {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <Rc<str> as Deserialize>::deserialize(deserializer).map(Self::from)
    }
}
