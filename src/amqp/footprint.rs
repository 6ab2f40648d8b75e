//! Roughly how many bytes of memory a message takes.

use std::rc::Rc;

use super::{Message, Name, Properties, Table, Value};

/// A node of a table has room for 11 entries, and is half full after a split.
const NODE: usize = 16 + 11 * size_of::<(Name, Value)>();
const ENTRIES_PER_NODE: usize = 6;

/// A body is shared among all the messages that were made from one sample, so each counts its part.
pub fn footprint(properties: &Properties, body: &Rc<str>) -> usize {
    let headers = properties.headers.as_ref().map_or(0, table_footprint);
    size_of::<Message>() + headers + body.len() / Rc::strong_count(body)
}

pub fn table_footprint(table: &Table) -> usize {
    table.len().div_ceil(ENTRIES_PER_NODE) * NODE + table.values().map(behind).sum::<usize>()
}

fn behind(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(|item| size_of::<Value>() + behind(item)).sum(),
        Value::Table(table) => table_footprint(table),
        _ => 0,
    }
}

impl Message {
    /// The part that falls to one of its holders.
    pub fn footprint(self: &Rc<Self>) -> usize {
        footprint(&self.properties, &self.body) / Rc::strong_count(self)
    }
}
