//! The scenario file. See `docs/scenarios.md`.

use serde::Deserialize;

use crate::sim::{Problem, Scenario};

pub const VERSION: u64 = Scenario::VERSION;

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Malformed { line: usize, column: usize, detail: String },
    NoVersion,
    UnknownVersion(u64),
    Inconsistent(Problem),
}

/// Read first and alone, so that a newer file is called newer, whatever else has changed in it.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Header {
    version: Option<u64>,
}

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed { line: error.line(), column: error.column(), detail: super::json_cause(&error) }
    }
}

pub fn parse(text: &str) -> Result<Scenario, Unreadable> {
    match serde_json::from_str::<Header>(text)?.version {
        Some(VERSION) => {}
        Some(other) => return Err(Unreadable::UnknownVersion(other)),
        None => return Err(Unreadable::NoVersion),
    }
    let scenario: Scenario = serde_json::from_str(text)?;
    scenario.check().map_err(Unreadable::Inconsistent)?;
    Ok(scenario)
}
