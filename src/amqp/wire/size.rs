//! How many bytes properties take in a content header, worked out without writing them.

use crate::amqp::{Integer, Properties, Table, Value};

/// A long string, a table and an array begin with their length.
const LENGTH: usize = 4;

impl Properties {
    /// Counts the two bytes of flags, and each property that is set.
    pub fn wire_size(&self) -> usize {
        let texts = [
            &self.content_type,
            &self.content_encoding,
            &self.correlation_id,
            &self.reply_to,
            &self.expiration,
            &self.message_id,
            &self.kind,
            &self.user_id,
            &self.app_id,
            &self.cluster_id,
        ];
        2 + texts.into_iter().flatten().map(|text| 1 + text.to_bytes().len()).sum::<usize>()
            + self.headers.as_ref().map_or(0, table_size)
            + self.delivery_mode.map_or(0, |_| 1)
            + self.priority.map_or(0, |_| 1)
            + self.timestamp.map_or(0, |_| 8)
    }
}

fn table_size(table: &Table) -> usize {
    LENGTH + table.iter().map(|(key, value)| 1 + key.to_bytes().len() + value_size(value)).sum::<usize>()
}

/// Counts the letter for its type too.
fn value_size(value: &Value) -> usize {
    1 + match value {
        Value::Void => 0,
        Value::Bool(_) | Value::Int(Integer::I8(_) | Integer::U8(_)) => 1,
        Value::Int(Integer::I16(_) | Integer::U16(_)) => 2,
        Value::Int(Integer::I32(_) | Integer::U32(_)) | Value::Float(_) => 4,
        Value::Decimal { .. } => 5,
        Value::Int(Integer::I64(_)) | Value::Double(_) | Value::Timestamp(_) => 8,
        Value::Text(text) => LENGTH + text.len(),
        Value::NonUtf8Text(bytes) | Value::Bytes(bytes) => LENGTH + bytes.len(),
        Value::Array(items) => LENGTH + items.iter().map(value_size).sum::<usize>(),
        Value::Table(table) => table_size(table),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::amqp::wire::writer::Writer;

    #[test]
    fn the_size_is_that_of_the_bytes_which_are_written() {
        let all = serde_json::json!({
            "content_type": "a", "content_encoding": "bb", "correlation_id": "é", "reply_to": "", "expiration": "1",
            "message_id": "m", "type": "t", "user_id": "u", "app_id": "a", "cluster_id": "c", "delivery_mode": 2,
            "priority": 0, "timestamp": 7,
            "headers": { "a": [null, true, 1, 5_000_000_000_i64, 0.5], "b": { "c": "text" } },
        });
        let mut full: Properties = serde_json::from_value(all).unwrap();
        let rare = [
            Value::Int(Integer::U8(1)),
            Value::Int(Integer::I16(1)),
            Value::Float(0),
            Value::Timestamp(1),
            Value::Decimal { scale: 1, digits: 1 },
            Value::Bytes([1, 2].into()),
        ];
        full.headers.get_or_insert_default().insert("rare".into(), Value::Array(rare.into()));
        for properties in [Properties::default(), full] {
            let mut writer = Writer::default();
            writer.properties(&properties);
            assert_eq!(properties.wire_size(), writer.bytes.len());
        }
    }
}
