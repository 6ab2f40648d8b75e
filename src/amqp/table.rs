//! Field tables: message headers, and the arguments of queues, exchanges, bindings and consumers.

use std::{collections::BTreeMap, fmt, rc::Rc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Name;

pub type Table = BTreeMap<Name, Value>;

/// JSON has no timestamps, so one is read from a table with just this field.
const TIMESTAMP_TAG: &str = "$timestamp";

/// A typed value. Types count: `1`, `1.0` and `"1"` all differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Void,
    Bool(bool),
    Int(i64),
    /// The bits of an `f64`, so that values have a total order.
    Float(u64),
    Text(Rc<str>),
    /// Seconds.
    Timestamp(u64),
    Array(Vec<Value>),
    Table(Table),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Whether it is void, or has a void anywhere in it.
    pub fn has_void(&self) -> bool {
        match self {
            Self::Void => true,
            Self::Array(items) => items.iter().any(Self::has_void),
            Self::Table(table) => table.values().any(Self::has_void),
            _ => false,
        }
    }

    /// The table in a form whose JSON reads back as it is. A bare timestamp would come back as an integer.
    pub fn tag_timestamps(table: &Table) -> Table {
        let mut table = table.clone();
        table.values_mut().for_each(Self::tag);
        table
    }

    fn tag(&mut self) {
        match self {
            Self::Timestamp(seconds) => {
                let mut tagged = Table::new();
                tagged.insert(TIMESTAMP_TAG.into(), Self::Int(seconds.cast_signed()));
                *self = Self::Table(tagged);
            }
            Self::Array(items) => items.iter_mut().for_each(Self::tag),
            Self::Table(table) => table.values_mut().for_each(Self::tag),
            _ => {}
        }
    }

    /// What RabbitMQ calls the type in its errors.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Bool(_) => "bool",
            Self::Int(number) if i32::try_from(*number).is_ok() => "signedint",
            Self::Int(_) => "long",
            Self::Float(_) => "double",
            Self::Text(_) => "longstr",
            Self::Timestamp(_) => "timestamp",
            Self::Array(_) => "array",
            Self::Table(_) => "table",
        }
    }
}

/// As JSON, which shows the type.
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
            Self::Int(number) => number.serialize(serializer),
            Self::Float(bits) => f64::from_bits(*bits).serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Timestamp(seconds) => seconds.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Table(table) => table.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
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
        Ok(Value::Int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        number
            .try_into()
            .map(Value::Int)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number.to_bits()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::text(text))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Value::Array)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Value, A::Error> {
        let table = Table::deserialize(de::value::MapAccessDeserializer::new(fields))?;
        Ok(match table.get(TIMESTAMP_TAG) {
            Some(Value::Int(seconds @ 0..)) if table.len() == 1 => Value::Timestamp(seconds.cast_unsigned()),
            _ => Value::Table(table),
        })
    }
}
