//! The wildcard lab's state as the query of a link: `v=1&s=`, then JSON, in zlib, in base64url.

use std::rc::Rc;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit},
};
use serde::{Deserialize, Serialize};

use crate::editor::lab::{Cell, Excess, Puzzle, Sheet};

const VERSION: usize = 1;
/// Twice the fullest sheet, to allow for JSON's escapes.
pub const MAX_UNPACKED_BYTES: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadLink {
    CutOff,
    Damaged,
    Newer { version: usize },
    TooLarge,
    Excess(Excess),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Wire {
    patterns: Vec<Rc<str>>,
    keys: Vec<Rc<str>>,
    cell: (usize, usize),
    step: Option<usize>,
    puzzle: Option<Puzzle>,
}

pub fn encode(sheet: &Sheet) -> String {
    let Sheet { patterns, keys, chosen, step, puzzle } = sheet.clone();
    let keys = if puzzle.is_some() { Vec::new() } else { keys };
    let wire = Wire { patterns, keys, cell: (chosen.pattern, chosen.key), step, puzzle };
    let json = serde_json::to_vec(&wire).expect("strings and numbers are always JSON");
    format!("v={VERSION}&s={}", BASE64.encode(compress_to_vec_zlib(&json, 6)))
}

/// Other parameters, such as those that chat programs add, are ignored.
pub fn decode(query: &str) -> Result<Sheet, BadLink> {
    let parameter = |prefix| {
        query
            .split('&')
            .find_map(|it| it.strip_prefix(prefix))
            .filter(|it| !it.is_empty())
            .ok_or(BadLink::CutOff)
    };
    match parameter("v=")?.parse() {
        Ok(VERSION) => {}
        Ok(version) if version > VERSION => return Err(BadLink::Newer { version }),
        _ => return Err(BadLink::Damaged),
    }
    let Wire { patterns, keys, cell: (pattern, key), step, puzzle } =
        serde_json::from_str(&unpack(parameter("s=")?)?).map_err(|_| BadLink::Damaged)?;
    let keys = puzzle.map_or(keys, |puzzle| Sheet::of_puzzle(puzzle).keys);
    let sheet = Sheet { patterns, keys, chosen: Cell { pattern, key }, step, puzzle };
    sheet.excess().map_or(Ok(sheet), |excess| Err(BadLink::Excess(excess)))
}

fn unpack(text: &str) -> Result<String, BadLink> {
    // A cut can leave half a byte at the end. Without it, zlib is the one to find what is missing.
    let whole_groups = &text.as_bytes()[..text.len() / 4 * 4];
    let packed = BASE64
        .decode(text.as_bytes())
        .or_else(|_| BASE64.decode(whole_groups))
        .map_err(|_| BadLink::Damaged)?;
    let json = decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED_BYTES).map_err(|error| match error
        .status
    {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => BadLink::CutOff,
        TINFLStatus::HasMoreOutput => BadLink::TooLarge,
        _ => BadLink::Damaged,
    })?;
    String::from_utf8(json).map_err(|_| BadLink::Damaged)
}
