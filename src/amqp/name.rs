//! Short strings, which AMQP uses for every name and key.

use std::{
    borrow::{Borrow, Cow},
    cmp::Ordering,
    fmt::Write,
    rc::Rc,
};

use borsh::{BorshDeserialize, BorshSerialize};
use derive_more::{Deref, Display, Into};
use serde::{Deserialize, Deserializer, Serialize, de};

/// A string of at most 255 bytes that is cheap to clone.
///
/// Real programs put any bytes in some short strings. See [`Name::from_bytes`].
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

    /// Takes the bytes of a short string, and loses none. Each that is not UTF-8 reads like `\xff`.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        if let Ok(text) = str::from_utf8(bytes)
            && !has_escapes(text)
        {
            return Self(text.into());
        }
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            // What only looks like an escape has its backslash escaped, and so is not taken for one.
            text += &chunk.valid().replace(ESCAPE, "\u{2060}\u{2060}\\x5cx");
            for byte in chunk.invalid() {
                _ = write!(text, "{ESCAPE}{byte:02x}");
            }
        }
        Self(text.into())
    }

    /// Returns it as it is on the wire.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        unescaped(self)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// It comes before a byte in hexadecimal. The word joiner cannot be seen, and tells it from a typed `\x`.
const ESCAPE: &str = "\u{2060}\\x";

fn has_escapes(text: &str) -> bool {
    !text.is_ascii() && text.contains(ESCAPE)
}

pub(super) fn unescaped(text: &str) -> Cow<'_, [u8]> {
    if !has_escapes(text) {
        return text.as_bytes().into();
    }
    let mut pieces = text.split(ESCAPE);
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            None => bytes.extend([ESCAPE, piece].concat().bytes()),
        }
    }
    bytes.into()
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
    fn any_bytes_come_back_as_they_were() {
        let looks_escaped = "\u{2060}\\xff\u{2060}\\x".as_bytes();
        for bytes in [&b"a.\xff\x00\\xff\xe2\x81"[..], looks_escaped, &[0xff; 255], "键".as_bytes()] {
            assert_eq!(Name::from_bytes(bytes).to_bytes(), bytes);
        }
        assert_eq!(Name::from_bytes(b"id-\xff").replace('\u{2060}', ""), "id-\\xff");
    }

    #[test]
    fn clipping_keeps_whole_characters() {
        assert_eq!(Name::clipped(&format!("a{}", "键".repeat(85))).len(), 253);
    }
}
