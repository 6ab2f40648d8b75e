//! Tables and values as JSON, which has fewer types than the wire.
//!
//! The fields of a JSON object have no order, so a table that is read is sorted, except by [`AsWritten`].

use std::{collections::HashMap, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Name, Table, Value};

/// JSON has no timestamps, so one is read from a table with just this field.
const TIMESTAMP_TAG: &str = "$timestamp";

impl Value {
    /// Returns the table in a form whose JSON reads back as it is. A bare timestamp would come back as an integer.
    pub fn tag_timestamps(table: &Table) -> Table {
        let mut table = table.clone();
        table.values_mut().for_each(Self::tag);
        table
    }

    /// Does for one value what [`Value::tag_timestamps`] does for a table.
    pub fn tag(&mut self) {
        match self {
            Self::Timestamp(seconds) => {
                *self = Self::Table([(TIMESTAMP_TAG.into(), Self::int(seconds.cast_signed()))].into());
            }
            Self::Array(items) => items.iter_mut().for_each(Self::tag),
            Self::Table(table) => table.values_mut().for_each(Self::tag),
            _ => {}
        }
    }

    fn sort_tables(&mut self) {
        match self {
            Self::Array(items) => items.iter_mut().for_each(Self::sort_tables),
            Self::Table(table) => {
                table.sort_and_dedup();
                table.values_mut().for_each(Self::sort_tables);
            }
            _ => {}
        }
    }
}

/// A value is shown as JSON, which tells a text from a number.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Void => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Int(number) => number.get().serialize(serializer),
            Self::Float(bits) => f64::from(f32::from_bits(*bits)).serialize(serializer),
            Self::Double(bits) => f64::from_bits(*bits).serialize(serializer),
            Self::Decimal { scale, digits } => {
                (f64::from(*digits) / 10_f64.powi((*scale).into())).serialize(serializer)
            }
            Self::Text(text) => text.serialize(serializer),
            Self::NonUtf8Text(bytes) | Self::Bytes(bytes) => bytes.serialize(serializer),
            Self::Timestamp(seconds) => seconds.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Table(table) => table.serialize(serializer),
        }
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        HashMap::<Name, Value>::deserialize(deserializer).map(Self::from_iter)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let AsWritten(mut value) = AsWritten::deserialize(deserializer)?;
        value.sort_tables();
        Ok(value)
    }
}

/// A value whose tables have the order of the JSON text.
pub struct AsWritten(pub Value);

impl<'de> Deserialize<'de> for AsWritten {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a field value, with integers of at most 64 signed bits")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Void)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        number
            .try_into()
            .map(Value::int)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Double(number.to_bits()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::text(text))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut values = Vec::new();
        while let Some(AsWritten(value)) = items.next_element()? {
            values.push(value);
        }
        Ok(Value::Array(values))
    }

    /// A name that is written twice keeps its first place and takes its last value, as in JavaScript and Python.
    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut names = Vec::new();
        let mut values = HashMap::new();
        while let Some((name, AsWritten(value))) = fields.next_entry::<Name, _>()? {
            names.push(name.clone());
            values.insert(name, value);
        }
        let table = Table::in_order(names.iter().filter_map(|name| values.remove_entry(name)).collect());
        Ok(match table.get(TIMESTAMP_TAG).and_then(Value::as_int) {
            Some(seconds @ 0..) if table.len() == 1 => Value::Timestamp(seconds.cast_unsigned()),
            _ => Value::Table(table),
        })
    }
}
