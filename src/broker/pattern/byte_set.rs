//! The bytes that one step of a pattern accepts.

use std::ops::{BitOr, Not};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub fn only(byte: u8) -> Self {
        let mut set = Self::default();
        set.0[usize::from(byte / 64)] = 1 << (byte % 64);
        set
    }

    pub fn of_ascii(is_member: fn(&u8) -> bool) -> Self {
        (0..128).filter(is_member).collect()
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns the set's member, if it has exactly one.
    pub fn single(&self) -> Option<u8> {
        let word = self.0.iter().position(|bits| *bits != 0)?;
        let lowest = word as u8 * 64 + self.0[word].trailing_zeros() as u8;
        (*self == Self::only(lowest)).then_some(lowest)
    }

    pub fn in_either_case(self) -> Self {
        let letters = (b'a'..=b'z').map(|small| [small, small.to_ascii_uppercase()]);
        self | letters.filter(|cases| cases.iter().any(|letter| self.has(*letter))).flatten().collect()
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        bytes.into_iter().map(Self::only).fold(Self::default(), Self::bitor)
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for ByteSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}
