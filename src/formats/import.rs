//! A file that the user has picked or dropped, whatever kind it is.

use super::scenario::{self, Unreadable};
use crate::sim::Scenario;

pub const MAX_MEGABYTES: u64 = 20;
pub const MAX_BYTES: u64 = MAX_MEGABYTES * 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum BadFile {
    TooLarge,
    NotText,
    Scenario(Unreadable),
}

/// Another kind of file is told apart here.
pub fn read(bytes: &[u8]) -> Result<Scenario, BadFile> {
    scenario::parse(&text(bytes)?).map_err(BadFile::Scenario)
}

/// UTF-8, or UTF-16 with a byte-order mark, which is what PowerShell's `>` writes.
pub fn text(bytes: &[u8]) -> Result<String, BadFile> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok(),
        _ => None,
    };
    match bytes {
        _ if bytes.len() as u64 > MAX_BYTES => return Err(BadFile::TooLarge),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    }
    .ok_or(BadFile::NotText)
}
