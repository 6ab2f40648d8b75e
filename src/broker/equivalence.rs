//! Declaring again changes nothing, so the new declaration has to agree with the first.

use crate::amqp::{Fault, Resource, Setting, Table, Value};

pub(super) struct Equivalence(pub Resource);

impl Equivalence {
    pub fn flag(&self, field: &'static str, received: bool, current: bool) -> Result<(), Fault> {
        self.value(field, Some(&Value::Bool(received)), Some(&Value::Bool(current)))
    }

    pub fn argument(&self, name: &'static str, received: &Table, current: &Table) -> Result<(), Fault> {
        self.value(name, received.get(name), current.get(name))
    }

    pub fn value(
        &self,
        field: &'static str,
        received: Option<&Value>,
        current: Option<&Value>,
    ) -> Result<(), Fault> {
        if received.zip(current).map_or(received == current, |(one, other)| is_same_value(one, other)) {
            return Ok(());
        }
        // RabbitMQ crashes as it words the error, since it takes a decimal for a type and a value.
        if let (Some(Value::Decimal { .. }), Some(_)) | (Some(_), Some(Value::Decimal { .. })) =
            (received, current)
        {
            return Err(Fault::Internal);
        }
        let shown = if received.is_some() && current.is_some() { Setting::Plain } else { Setting::Typed };
        let setting = |value: Option<&Value>| Box::new(value.cloned().map_or(Setting::Absent, shown));
        Err(Fault::Inequivalent {
            resource: self.0.clone(),
            field,
            received: setting(received),
            current: setting(current),
        })
    }
}

/// Compares two values as RabbitMQ does in a redeclaration and in a headers exchange: without their types.
///
/// So widths do not count, but `1` still differs from `1.0`. Inside an array or a table, types and order do count.
pub(super) fn is_same_value(one: &Value, other: &Value) -> bool {
    Untyped::of(one) == Untyped::of(other)
}

/// What is left of a value once Erlang has read it.
#[derive(PartialEq)]
enum Untyped<'a> {
    Integer(i128),
    FloatBits(u64),
    Binary(&'a [u8]),
    EmptyList,
    Other(&'a Value),
}

impl<'a> Untyped<'a> {
    fn of(value: &'a Value) -> Self {
        match value {
            Value::Int(number) => Self::Integer(number.get().into()),
            Value::Timestamp(seconds) => Self::Integer((*seconds).into()),
            Value::Float(bits) => Self::FloatBits(f64::from(f32::from_bits(*bits)).to_bits()),
            Value::Double(bits) => Self::FloatBits(*bits),
            Value::Array(items) if items.is_empty() => Self::EmptyList,
            Value::Table(table) if table.is_empty() => Self::EmptyList,
            other => other.as_bytes().map_or(Self::Other(other), Self::Binary),
        }
    }
}
