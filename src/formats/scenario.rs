//! The scenario file. See `docs/scenarios.md`.

use serde::{Deserialize, Serialize};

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
        Self::Malformed { line: error.line(), column: error.column(), detail: super::json_cause(&error) }
    }
}

/// It is read first and alone, so that a newer file is called newer, whatever else has changed in it.
pub fn check_version(json: &str, known: u64) -> Result<(), Unreadable> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Header {
        version: Option<u64>,
    }
    match serde_json::from_str::<Header>(json)?.version {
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

pub fn write(scenario: &Scenario) -> String {
    tidy_json(scenario)
}

/// Indents the JSON for people to read, unless the white space would make it too large for the lab to read.
pub(super) fn tidy_json(value: &impl Serialize) -> String {
    let tidy = indent(value);
    if !super::import::is_too_large(tidy.as_bytes()) {
        return tidy;
    }
    serde_json::to_string(value).expect("all keys are strings") + "\n"
}

/// Each list or object that fits on one line gets only one.
fn indent(value: &impl Serialize) -> String {
    let indented = serde_json::to_string_pretty(value).expect("all keys are strings");
    let (mut lines, mut openings) = (Vec::<String>::new(), Vec::new());
    for line in indented.lines() {
        if line.ends_with(['[', '{']) {
            openings.push(lines.len());
        }
        lines.push(line.into());
        if line.trim_start().starts_with([']', '}'])
            && let Some(opening) = openings.pop()
            && let Some(joined) = on_one_line(&lines[opening..])
        {
            lines.splice(opening.., [joined]);
        }
    }
    lines.join("\n") + "\n"
}

fn on_one_line(lines: &[String]) -> Option<String> {
    const WIDTH: usize = 110;
    let mut joined = lines[0].clone();
    for piece in lines[1..].iter().map(|line| line.trim_start()) {
        joined += if joined.ends_with('[') || piece.starts_with(']') { "" } else { " " };
        joined += piece;
        if joined.len() > WIDTH {
            return None;
        }
    }
    Some(joined)
}
