//! The values of headers and arguments, as a type and a text.

use super::Typed;
use crate::{
    amqp::{Table, Value},
    broker::ArgumentType,
    editor::input::{BadInput, ascii_number},
};

/// Well inside what the reader of a scenario file or a link accepts.
const DEEPEST: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumIter)]
pub enum ValueKind {
    #[default]
    Text,
    Integer,
    Decimal,
    Flag,
    Timestamp,
    Array,
    Table,
    Void,
}

impl ValueKind {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Text(_) => Self::Text,
            Value::Int(_) => Self::Integer,
            Value::Float(_) | Value::Double(_) | Value::Decimal { .. } => Self::Decimal,
            Value::Bool(_) => Self::Flag,
            Value::Timestamp(_) => Self::Timestamp,
            Value::Array(_) | Value::NonUtf8Text(_) | Value::Bytes(_) => Self::Array,
            Value::Table(_) => Self::Table,
            Value::Void => Self::Void,
        }
    }

    /// The text that its kind reads back as this value.
    pub fn show(value: &Value) -> String {
        match value {
            Value::Text(text) => text.to_string(),
            Value::Void => String::new(),
            other => other.to_string(),
        }
    }

    pub fn read(self, text: &str) -> Result<Value, BadInput> {
        let value = match self {
            Self::Text => Value::text(text),
            Self::Integer => Value::int(i64::read(text)?),
            Self::Decimal => Value::Double(decimal(text).ok_or(BadInput::NotDecimal)?.to_bits()),
            Self::Flag => Value::Bool(text.trim().parse().map_err(|_| BadInput::NotFlag)?),
            Self::Timestamp => Value::Timestamp(u32::read(text)?.into()),
            Self::Array => Value::Array(serde_json::from_str(text).map_err(|_| BadInput::NotArray)?),
            Self::Table => Value::Table(serde_json::from_str(text).map_err(|_| BadInput::NotTable)?),
            Self::Void => Value::Void,
        };
        if depth(&value) > DEEPEST { Err(BadInput::TooDeep(DEEPEST)) } else { Ok(value) }
    }

    /// The value's text read as this kind or, if it is not one, the plainest value that is.
    pub fn convert(self, value: &Value) -> Value {
        self.read(&Self::show(value)).unwrap_or_else(|_| match self {
            Self::Integer => Value::int(0),
            Self::Decimal => Value::Double(0.0_f64.to_bits()),
            Self::Flag => Value::Bool(true),
            Self::Timestamp => Value::Timestamp(0),
            Self::Array => Value::Array(Vec::new()),
            Self::Table => Value::Table(Table::new()),
            Self::Text | Self::Void => Value::Void,
        })
    }
}

impl From<ArgumentType> for ValueKind {
    fn from(takes: ArgumentType) -> Self {
        match takes {
            ArgumentType::Integer => Self::Integer,
            ArgumentType::Flag => Self::Flag,
            ArgumentType::Text | ArgumentType::Exchange | ArgumentType::Word(_) => Self::Text,
        }
    }
}

/// JSON's reader of numbers is in the page already, and the standard library's is large.
fn decimal(text: &str) -> Option<f64> {
    let text = ascii_number(text);
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |it| (-1.0, it));
    let is_digit = |it: char| it.is_ascii_digit();
    // JSON wants one digit before the point, and no point without a digit after it.
    let significant = digits.trim_start_matches('0').trim_end_matches('.');
    let zero = if significant.starts_with(is_digit) { "" } else { "0" };
    let json: serde_json::Value = format!("{zero}{significant}").parse().ok()?;
    Some(sign * json.as_f64().filter(|_| digits.trim_start_matches('.').starts_with(is_digit))?)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Table(table) => 1 + table.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
