//! The values in field tables, with every type that RabbitMQ reads from the wire.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Table;

/// A typed value. With `==` types count, so `1`, `1.0`, `"1"` and a 1 of another width all differ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum Value {
    Void,
    Bool(bool),
    Int(Integer),
    /// It holds the bits of an `f32`, so that values have a total order.
    Float(u32),
    /// It holds the bits of an `f64`.
    Double(u64),
    /// The number is `digits`, divided by ten `scale` times.
    Decimal {
        scale: u8,
        digits: u32,
    },
    Text(Rc<str>),
    /// A long string may hold any bytes. One that is UTF-8 is always a [`Value::Text`].
    NonUtf8Text(Rc<[u8]>),
    Bytes(Rc<[u8]>),
    /// It counts seconds since 1970.
    Timestamp(u64),
    Array(Vec<Value>),
    Table(Table),
}

/// An integer with the width that it has on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum Integer {
    I8(i8),
    U8(u8),
    I16(i16),
    U16(u16),
    I32(i32),
    U32(u32),
    I64(i64),
}

impl Integer {
    pub fn get(self) -> i64 {
        match self {
            Self::I8(number) => number.into(),
            Self::U8(number) => number.into(),
            Self::I16(number) => number.into(),
            Self::U16(number) => number.into(),
            Self::I32(number) => number.into(),
            Self::U32(number) => number.into(),
            Self::I64(number) => number,
        }
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn long_string(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(|_| Self::NonUtf8Text(bytes.into()), Self::text)
    }

    /// Makes an integer as clients do: 32 bits wide if it fits, and 64 otherwise.
    pub fn int(number: i64) -> Self {
        Self::Int(number.try_into().map_or(Integer::I64(number), Integer::I32))
    }

    /// Makes an integer of 64 bits, which RabbitMQ uses for its own counts.
    pub fn long(number: i64) -> Self {
        Self::Int(Integer::I64(number))
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(number.get()) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Returns the bytes of a long string or a byte array.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text.as_bytes()),
            Self::NonUtf8Text(bytes) | Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Tells whether it is void, or has a void anywhere in it.
    pub fn has_void(&self) -> bool {
        match self {
            Self::Void => true,
            Self::Array(items) => items.iter().any(Self::has_void),
            Self::Table(table) => table.values().any(Self::has_void),
            _ => false,
        }
    }

    /// Returns the letter that marks its type on the wire, and RabbitMQ's name for the type.
    /// The letters are RabbitMQ's where it differs from the specification.
    pub fn wire_type(&self) -> (u8, &'static str) {
        match self {
            Self::Void => (b'V', "void"),
            Self::Bool(_) => (b't', "bool"),
            Self::Int(Integer::I8(_)) => (b'b', "byte"),
            Self::Int(Integer::U8(_)) => (b'B', "unsignedbyte"),
            Self::Int(Integer::I16(_)) => (b's', "short"),
            Self::Int(Integer::U16(_)) => (b'u', "unsignedshort"),
            Self::Int(Integer::I32(_)) => (b'I', "signedint"),
            Self::Int(Integer::U32(_)) => (b'i', "unsignedint"),
            Self::Int(Integer::I64(_)) => (b'l', "long"),
            Self::Float(_) => (b'f', "float"),
            Self::Double(_) => (b'd', "double"),
            Self::Decimal { .. } => (b'D', "decimal"),
            Self::Text(_) | Self::NonUtf8Text(_) => (b'S', "longstr"),
            Self::Bytes(_) => (b'x', "binary"),
            Self::Timestamp(_) => (b'T', "timestamp"),
            Self::Array(_) => (b'A', "array"),
            Self::Table(_) => (b'F', "table"),
        }
    }

    pub fn type_name(&self) -> &'static str {
        self.wire_type().1
    }
}
