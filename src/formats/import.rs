//! A file that the user has picked or dropped, whatever kind it is.

use super::{
    definitions::{self, Document, FileKind},
    other_forms::OtherForm,
    scenario::{self, Unreadable},
};
use crate::{broker::Version, sim::Scenario};

/// Room for the largest topology that a scenario may have, as the lab writes it.
pub const MAX_MEGABYTES: u64 = 100;
pub const MAX_BYTES: u64 = MAX_MEGABYTES * 1_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the file cannot be imported: {self:?}")]
pub enum BadFile {
    TooLarge,
    NotText,
    /// It is no JSON, or a faulty scenario, or faulty definitions.
    Scenario(Unreadable),
    /// JSON that is neither, beginning at this line and column.
    OtherKind((usize, usize)),
    OtherForm(OtherForm),
}

/// Tells whether a file is too long to be read, and so too long to be written.
pub fn is_too_large(bytes: &[u8]) -> bool {
    bytes.len() as u64 > MAX_BYTES
}

/// Reads a scenario file or a broker's definitions, which it tells apart by what they hold.
pub fn read(bytes: &[u8]) -> Result<Scenario, BadFile> {
    read_for(bytes, None)
}

/// Does the same, with a `version` of RabbitMQ in place of the file's own.
pub fn read_for(bytes: &[u8], version: Option<Version>) -> Result<Scenario, BadFile> {
    let text = text(bytes)?;
    parse(&text, version).map_err(|why| OtherForm::of(&text).map_or(why, BadFile::OtherForm))
}

fn parse(text: &str, version: Option<Version>) -> Result<Scenario, BadFile> {
    let document = Document::parse(text).map_err(BadFile::Scenario)?;
    match document.kind() {
        Some(FileKind::Scenario) => {
            let mut scenario = scenario::parse(text).map_err(BadFile::Scenario)?;
            // A fragment that is opened is whole work from then on.
            scenario.is_fragment = false;
            Ok(scenario.moved_to(version))
        }
        Some(FileKind::Definitions) => definitions::read(&document, version).map_err(BadFile::Scenario),
        None => Err(BadFile::OtherKind(document.start())),
    }
}

/// UTF-8, or UTF-16 with a byte-order mark, which is what PowerShell's `>` writes.
pub fn text(bytes: &[u8]) -> Result<String, BadFile> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok(),
        _ => None,
    };
    match bytes {
        _ if is_too_large(bytes) => return Err(BadFile::TooLarge),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).ok().map(str::to_owned),
    }
    .ok_or(BadFile::NotText)
}
