//! Reading the types that fields have from bytes.

use std::{mem, rc::Rc};

use super::DecodeError;
use crate::amqp::{Integer, Name, Properties, Table, Value};

/// Tables and arrays may be nested this deep, which keeps the recursion far from the end of the stack.
pub const MAX_NESTING: usize = 128;

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// Neighbouring flags share an octet. This is that octet, and how many of its bits have been read.
    flags: Option<(u8, u8)>,
    depth: usize,
    /// RabbitMQ wants UTF-8 of a method's short strings, but not of a message's or of the names in a table.
    takes_any_bytes: bool,
}

/// A type that a field can have.
pub(super) trait Read: Sized {
    fn read(input: &mut Reader) -> Result<Self, DecodeError>;
}

impl<'a> Reader<'a> {
    /// Reads the bytes with `read`, which has to use all of them.
    pub fn read_all<T>(
        bytes: &'a [u8],
        read: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let mut input = Self { rest: bytes, flags: None, depth: 0, takes_any_bytes: false };
        let value = read(&mut input)?;
        if input.rest.is_empty() { Ok(value) } else { Err(DecodeError::TrailingBytes(input.rest.len())) }
    }

    pub fn read<T: Read>(&mut self) -> Result<T, DecodeError> {
        T::read(self)
    }

    /// Passes over a field that has no meaning.
    pub fn skip<T: Read>(&mut self) -> Result<&mut Self, DecodeError> {
        self.read::<T>().map(|_| self)
    }

    /// The short strings that follow need not be UTF-8.
    pub fn take_any_bytes(&mut self) -> &mut Self {
        self.takes_any_bytes = true;
        self
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], DecodeError> {
        self.flags = None;
        let error = if self.depth == 0 { DecodeError::CutShort } else { DecodeError::EntryCutShort };
        self.rest.split_off(..count).ok_or(error)
    }

    fn long_string(&mut self) -> Result<&'a [u8], DecodeError> {
        let length = self.read()?;
        self.take(length)
    }

    /// Reads the items of a table or an array, which follow its size in bytes.
    fn items<T>(&mut self, item: fn(&mut Self) -> Result<T, DecodeError>) -> Result<Vec<T>, DecodeError> {
        if self.depth == MAX_NESTING {
            return Err(DecodeError::NestedTooDeep);
        }
        let mut inside =
            Self { rest: self.long_string()?, flags: None, depth: self.depth + 1, takes_any_bytes: true };
        let mut items = Vec::new();
        while !inside.rest.is_empty() {
            items.push(item(&mut inside)?);
        }
        Ok(items)
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Read for $number {
            fn read(input: &mut Reader) -> Result<Self, DecodeError> {
                let bytes = input.take(mem::size_of::<Self>())?;
                bytes.try_into().map(Self::from_be_bytes).map_err(|_| DecodeError::CutShort)
            }
        }
    )*};
}

numbers!(i8, u8, i16, u16, i32, u32, i64, u64);

/// A count or a length has 32 bits.
impl Read for usize {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        input.read::<u32>().map(|count| count as usize)
    }
}

/// No method has more than eight flags in a row.
impl Read for bool {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        let (octet, used) = match input.flags {
            Some(flags) => flags,
            None => (input.read()?, 0),
        };
        input.flags = Some((octet, used + 1));
        Ok(octet >> used & 1 == 1)
    }
}

impl Read for Name {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        let length = input.read::<u8>()?;
        let bytes = input.take(length.into())?;
        let is_fit = input.takes_any_bytes || str::from_utf8(bytes).is_ok();
        if is_fit { Ok(Self::from_bytes(bytes)) } else { Err(DecodeError::NotUtf8) }
    }
}

impl Read for Rc<[u8]> {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        input.long_string().map(Self::from)
    }
}

impl Read for Table {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        input.items(|inside| Ok((inside.read()?, inside.read()?))).map(Self::in_order)
    }
}

impl Read for Value {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        Ok(match input.read::<u8>()? {
            b'V' => Self::Void,
            b't' => Self::Bool(input.read::<u8>()? != 0),
            b'b' => Self::Int(Integer::I8(input.read()?)),
            b'B' => Self::Int(Integer::U8(input.read()?)),
            b's' => Self::Int(Integer::I16(input.read()?)),
            b'u' => Self::Int(Integer::U16(input.read()?)),
            b'I' => Self::Int(Integer::I32(input.read()?)),
            b'i' => Self::Int(Integer::U32(input.read()?)),
            // RabbitMQ reads both as signed.
            b'l' | b'L' => Self::long(input.read()?),
            b'f' => Self::Float(finite(input.read()?, |bits| f32::from_bits(bits).is_finite())?),
            b'd' => Self::Double(finite(input.read()?, |bits| f64::from_bits(bits).is_finite())?),
            b'D' => Self::Decimal { scale: input.read()?, digits: input.read()? },
            b'S' => Self::long_string(input.long_string()?),
            b'x' => Self::Bytes(input.read()?),
            b'T' => Self::Timestamp(input.read()?),
            b'A' => Self::Array(input.items(Reader::read)?),
            b'F' => Self::Table(input.read()?),
            letter => return Err(DecodeError::UnknownValueType(letter)),
        })
    }
}

/// Erlang has no infinity and no NaN, so RabbitMQ cannot read them.
fn finite<T: Copy>(bits: T, is_finite: fn(T) -> bool) -> Result<T, DecodeError> {
    if is_finite(bits) { Ok(bits) } else { Err(DecodeError::NotFinite) }
}

impl Read for Properties {
    fn read(input: &mut Reader) -> Result<Self, DecodeError> {
        // Like RabbitMQ, it overlooks the two flags that stand for no property.
        let flags = input.take_any_bytes().read::<u16>()?;
        let mut set = (0..16).rev().map(|bit| flags >> bit & 1 == 1);
        macro_rules! read_those_set {
            ($($field:ident)*) => {
                Self { $($field: if set.next() == Some(true) { Some(input.read()?) } else { None }),* }
            };
        }
        Ok(read_those_set! {
            content_type content_encoding headers delivery_mode priority correlation_id reply_to
            expiration message_id timestamp kind user_id app_id cluster_id
        })
    }
}
