//! The parts of a broker that a snapshot holds by name.

use std::io::{Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Pattern, Profile, Version};
use crate::encoding::{malformed, read};

impl BorshSerialize for Profile {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        self.version.serialize(writer)
    }
}

impl BorshDeserialize for &'static Profile {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        read(reader).map(Version::profile)
    }
}

impl BorshSerialize for Pattern {
    fn serialize<W: Write>(&self, writer: &mut W) -> Result<()> {
        self.as_str().serialize(writer)
    }
}

impl BorshDeserialize for Pattern {
    fn deserialize_reader<R: Read>(reader: &mut R) -> Result<Self> {
        Self::new(&read::<String>(reader)?).map_err(|_| malformed())
    }
}
