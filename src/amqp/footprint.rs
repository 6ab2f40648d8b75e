//! Roughly how many bytes of memory a message takes.

use std::rc::Rc;

use super::{Message, Name, Properties, Table, Value};

/// A body is shared among all the messages that were made from one sample, so each counts its part.
pub fn footprint<B: ?Sized>(properties: &Properties, body: &Rc<B>) -> usize {
    let headers = properties.headers.as_ref().map_or(0, table_footprint);
    size_of::<Message>() + headers + size_of_val(&**body) / Rc::strong_count(body)
}

pub fn table_footprint(table: &Table) -> usize {
    table.len() * size_of::<(Name, Value)>() + table.values().map(heap_size).sum::<usize>()
}

fn heap_size(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(|item| size_of::<Value>() + heap_size(item)).sum(),
        Value::Table(table) => table_footprint(table),
        _ => 0,
    }
}

impl Message {
    /// Returns the share of its bytes that falls to one of its holders.
    pub fn footprint(self: &Rc<Self>) -> usize {
        footprint(&self.properties, &self.body) / Rc::strong_count(self)
    }
}
