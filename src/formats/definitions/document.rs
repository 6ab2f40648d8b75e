//! A JSON file cut into its sections, which are read only when they are asked for.

use std::{cell::OnceCell, collections::HashMap};

use serde_json::{Value, value::RawValue};

use super::reader::is_section;
use crate::{
    formats::{json, scenario::Unreadable},
    shared_map::SharedSet,
};

const ONLY_IN_DEFINITIONS: [&str; 6] = [
    "rabbit_version",
    "rabbitmq_version",
    "permissions",
    "topic_permissions",
    "parameters",
    "global_parameters",
];
const ONLY_IN_SCENARIOS: [&str; 4] = ["producers", "consumers", "network_delay_ms", "positions"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Scenario,
    Definitions,
}

pub struct Document<'a> {
    text: &'a str,
    /// There are none if the file is not an object.
    fields: HashMap<String, &'a RawValue>,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Unreadable> {
        let fields = if text.trim_start().starts_with('{') {
            serde_json::from_str(text)
        } else {
            serde_json::from_str::<&RawValue>(text).map(|_| HashMap::new())
        };
        let fields = fields.map_err(|why| syntax_error(text, why))?;
        Ok(Self { text, fields, line_starts: OnceCell::new() })
    }

    pub fn kind(&self) -> Option<FileKind> {
        let has_any = |names: &[&str]| names.iter().any(|name| self.fields.contains_key(*name));
        let has_version = self.field("version").is_some_and(|it| it.get().parse::<u64>().is_ok());
        if has_any(&ONLY_IN_SCENARIOS) || (has_version && !has_any(&ONLY_IN_DEFINITIONS)) {
            Some(FileKind::Scenario)
        } else {
            (self.field_names().any(is_section) || has_any(&ONLY_IN_DEFINITIONS))
                .then_some(FileKind::Definitions)
        }
    }

    /// Returns the line and column of its first character.
    pub fn start(&self) -> (usize, usize) {
        self.place(self.text.trim_start())
    }

    pub(super) fn field(&self, name: &str) -> Option<&'a RawValue> {
        self.fields.get(name).copied().filter(|value| value.get() != "null")
    }

    pub(super) fn is_null(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|value| value.get() == "null")
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = &str> {
        SharedSet::from_iter(self.fields.keys().map(String::as_str)).into_iter()
    }

    pub(super) fn entries(&self, section: &str) -> Result<Vec<&'a RawValue>, Unreadable> {
        let Some(list) = self.field(section) else { return Ok(Vec::new()) };
        serde_json::from_str(list.get())
            .map_err(|_| self.malformed(list, format!("{section}: expected a list")))
    }

    pub(super) fn malformed(&self, value: &RawValue, detail: String) -> Unreadable {
        let (line, column) = self.place(value.get());
        Unreadable::Malformed { line, column, detail }
    }

    /// Returns the line and column at which a piece of the text begins.
    pub(super) fn place(&self, piece: &str) -> (usize, usize) {
        let offset = piece.as_ptr().addr() - self.text.as_ptr().addr();
        let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
        let starts = self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks).collect());
        let line = starts.partition_point(|start| *start <= offset);
        (line, offset - starts[line - 1] + 1)
    }
}

/// A reader that skips values has less to say about them, such as that a comma trails, so it is read again.
fn syntax_error(text: &str, vague: serde_json::Error) -> Unreadable {
    let error = serde_json::from_str::<Value>(text).err().unwrap_or(vague);
    let (line, column) = (error.line(), error.column());
    let rest = text.split('\n').nth(line.saturating_sub(1)).and_then(|it| it.get(column.checked_sub(1)?..));
    let detail = match (json::cause(&error), rest.unwrap_or_default()) {
        (_, rest) if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') => {
            "JSON has no comments".into()
        }
        (cause, rest) if cause == "expected value" => {
            let word: String = rest.chars().take_while(|it| !it.is_whitespace()).take(12).collect();
            format!("expected a JSON value, found `{word}`")
        }
        (cause, _) => cause,
    };
    Unreadable::Malformed { line, column, detail }
}
