//! The scenario file. See `docs/scenarios.md`.

use serde::Deserialize;

use super::json;
use crate::sim::{Problem, Scenario};

pub const VERSION: u64 = Scenario::VERSION;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the scenario cannot be read: {self:?}")]
pub enum Unreadable {
    Malformed { line: usize, column: usize, detail: String },
    NoVersion,
    UnknownVersion(u64),
    Inconsistent(Problem),
}

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed { line: error.line(), column: error.column(), detail: json::cause(&error) }
    }
}

/// It is read first and alone, so that a newer file is called newer, whatever else has changed in it.
pub fn check_version(text: &str, known: u64) -> Result<(), Unreadable> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        version: Option<u64>,
    }
    match serde_json::from_str::<Header>(text)?.version {
        Some(version) if version == known => Ok(()),
        Some(other) => Err(Unreadable::UnknownVersion(other)),
        None => Err(Unreadable::NoVersion),
    }
}

pub fn parse(text: &str) -> Result<Scenario, Unreadable> {
    check_version(text, VERSION)?;
    let scenario: Scenario = serde_json::from_str(text)?;
    scenario.check().map_err(Unreadable::Inconsistent)?;
    Ok(scenario)
}

/// Reads a copied selection. A whole scenario is none, and a large one is not parsed to find that out.
pub fn parse_fragment(text: &str) -> Option<Scenario> {
    text.contains("\"fragment\"").then(|| parse(text).ok())?.filter(|it| it.is_fragment)
}

pub fn write(scenario: &Scenario) -> String {
    json::readable(scenario)
}
