//! Writing the types that fields have as bytes.

use super::Field;
use crate::amqp::{Integer, Properties, Table, Value};

#[derive(Default)]
pub(super) struct Writer {
    fields: Vec<Field>,
}

macro_rules! numbers {
    ($($kind:ident: $number:ty,)*) => {$(
        pub fn $kind(&mut self, name: &str, number: $number) -> &mut Self {
            self.put(name, stringify!($kind), &[], &number.to_be_bytes(), number.to_string())
        }
    )*};
}

impl Writer {
    numbers! { octet: u8, short: u16, long: u32, longlong: u64, }

    pub fn finish(self) -> Vec<Field> {
        self.fields
    }

    pub fn size(&self) -> usize {
        self.fields.iter().map(|field| field.bytes.len()).sum()
    }

    pub fn append(&mut self, other: Self) -> &mut Self {
        self.fields.extend(other.fields);
        self
    }

    /// Writes bytes with no length before them.
    pub fn octets(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        self.put(name, "octets", &[], bytes, quoted(&String::from_utf8_lossy(bytes)))
    }

    pub fn shortstr(&mut self, name: &str, text: &str) -> &mut Self {
        self.put(name, "shortstr", &[text.len() as u8], text.as_bytes(), quoted(text))
    }

    pub fn longstr(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        let length = (bytes.len() as u32).to_be_bytes();
        self.put(name, "longstr", &length, bytes, quoted(&String::from_utf8_lossy(bytes)))
    }

    /// Neighbouring flags share an octet, from its lowest bit up. The value names those that are set.
    pub fn bits(&mut self, flags: &[(&str, bool)]) -> &mut Self {
        let octet = flags.iter().rev().fold(0, |octet, (_, set)| octet << 1 | u8::from(*set));
        let all: Vec<_> = flags.iter().map(|(name, _)| *name).collect();
        let set: Vec<_> = flags.iter().filter(|(_, set)| *set).map(|(name, _)| *name).collect();
        self.put(&all.join(", "), "bits", &[], &[octet], set.join(", "))
    }

    pub fn table(&mut self, name: &str, table: &Table) -> &mut Self {
        self.nest(name, "table", |inside| table.iter().for_each(|(key, value)| inside.entry(key, value)))
    }

    /// Writes a table or an array: its size in bytes, and then what `fill` writes.
    fn nest(&mut self, name: &str, kind: &'static str, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let mut inside = Self::default();
        fill(&mut inside);
        inside.fields.iter_mut().for_each(|field| field.depth += 1);
        self.put(name, kind, &(inside.size() as u32).to_be_bytes(), &[], String::new()).append(inside)
    }

    fn entry(&mut self, key: &str, value: &Value) {
        self.with_prefix(&[&[key.len() as u8], key.as_bytes()].concat(), |entry| entry.value(key, value));
    }

    /// Writes the flags that say which properties are set, from the highest bit down, and then their values.
    pub fn properties(&mut self, properties: &Properties) {
        let set = properties.listed();
        let place = |name| Properties::NAMES.iter().take_while(|it| **it != name).count();
        let flags = set.iter().fold(0_u16, |flags, (name, _)| flags | 0x8000 >> place(*name));
        let names: Vec<_> = set.iter().map(|(name, _)| *name).collect();
        self.put("property_flags", "bits", &[], &flags.to_be_bytes(), names.join(", "));
        for (name, value) in &set {
            match value {
                Value::Text(text) => self.shortstr(name, text),
                Value::Table(table) => self.table(name, table),
                Value::Int(number) => self.octet(name, number.get() as u8),
                _ => self.untagged_value(name, value),
            };
        }
    }

    /// Puts bytes in front of the first field that `write` writes.
    fn with_prefix(&mut self, lead: &[u8], write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let place = self.fields.len();
        let field = &mut write(self).fields[place];
        field.bytes.splice(..0, lead.iter().copied());
        field.lead += lead.len();
        self
    }

    /// Writes the letter for its type, and then the value.
    fn value(&mut self, name: &str, value: &Value) -> &mut Self {
        let (letter, _) = value.wire_type();
        self.with_prefix(&[letter], |writer| writer.untagged_value(name, value))
    }

    fn untagged_value(&mut self, name: &str, value: &Value) -> &mut Self {
        let bytes = match value {
            Value::Text(text) => return self.longstr(name, text.as_bytes()),
            Value::Table(table) => return self.table(name, table),
            Value::Array(items) => {
                return self.nest(name, "array", |inside| {
                    for (index, item) in items.iter().enumerate() {
                        inside.value(&format!("[{index}]"), item);
                    }
                });
            }
            Value::Void => Vec::new(),
            Value::Bool(flag) => vec![u8::from(*flag)],
            Value::NonUtf8Text(bytes) | Value::Bytes(bytes) => {
                let length = (bytes.len() as u32).to_be_bytes();
                return self.put(name, value.type_name(), &length, bytes, value.to_string());
            }
            Value::Int(Integer::I8(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::U8(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::I16(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::U16(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::I32(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::I64(number)) => number.to_be_bytes().into(),
            Value::Int(Integer::U32(bits)) | Value::Float(bits) => bits.to_be_bytes().into(),
            Value::Double(bits) | Value::Timestamp(bits) => bits.to_be_bytes().into(),
            Value::Decimal { scale, digits } => [&[*scale], &digits.to_be_bytes()[..]].concat(),
        };
        self.put(name, value.type_name(), &[], &bytes, value.to_string())
    }

    fn put(&mut self, name: &str, kind: &'static str, lead: &[u8], bytes: &[u8], value: String) -> &mut Self {
        let (bytes, lead) = ([lead, bytes].concat(), lead.len());
        self.fields.push(Field { name: name.into(), kind, depth: 0, bytes, lead, value });
        self
    }
}

fn quoted(text: &str) -> String {
    Value::text(text).to_string()
}
