//! Writing the types that fields have as bytes, and, if asked, noting which field each run of them is.

use super::{FRAME_END, Field, FrameKind};
use crate::amqp::{Integer, Properties, Table, Value, name::unescaped};

/// One that makes no labels allocates nothing but its bytes.
#[derive(Default)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    /// Each label takes the bytes that have been written since the last.
    labels: Option<Vec<Field>>,
    depth: usize,
    labelled_up_to: usize,
}

macro_rules! numbers {
    ($($kind:ident: $number:ty,)*) => {$(
        #[inline]
        pub fn $kind(&mut self, name: &str, number: $number) -> &mut Self {
            self.put(name, stringify!($kind), &number.to_be_bytes(), &|| number.to_string())
        }
    )*};
}

impl Writer {
    numbers! { octet: u8, short: u16, long: u32, longlong: u64, }

    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    /// Returns the fields that `write` writes. The value of a frame's size is left at 0.
    pub fn labelled(write: &dyn Fn(&mut Self)) -> Vec<Field> {
        let mut writer = Self { labels: Some(Vec::new()), ..Self::default() };
        write(&mut writer);
        let (mut fields, mut start) = (writer.labels.unwrap_or_default(), 0);
        for field in &mut fields {
            let end = start + field.bytes.len();
            field.bytes.copy_from_slice(&writer.bytes[start..end]);
            start = end;
        }
        fields
    }

    /// Writes a frame around what `fill` writes.
    pub fn frame(&mut self, kind: FrameKind, channel: u16, fill: &dyn Fn(&mut Self)) -> &mut Self {
        self.octet("type", kind as u8).short("channel", channel).long("size", 0);
        self.sized(fill).octet("frame_end", FRAME_END)
    }

    /// Puts the size of what `fill` writes into the four bytes before it.
    fn sized(&mut self, fill: &dyn Fn(&mut Self)) -> &mut Self {
        let start = self.bytes.len();
        fill(self);
        let size = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&size.to_be_bytes());
        self
    }

    /// Writes bytes with no length before them.
    pub fn octets(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        self.put(name, "octets", bytes, &|| quoted(bytes))
    }

    pub fn shortstr(&mut self, name: &str, text: &str) -> &mut Self {
        let bytes = unescaped(text);
        self.lead(&[bytes.len() as u8]).put(name, "shortstr", &bytes, &|| quoted(text.as_bytes()))
    }

    pub fn longstr(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        self.length(bytes.len()).put(name, "longstr", bytes, &|| quoted(bytes))
    }

    /// Neighbouring flags share an octet, from its lowest bit up. The value names those that are set.
    pub fn bits(&mut self, flags: &[(&str, bool)]) -> &mut Self {
        let octet = flags.iter().rev().fold(0, |octet, (_, set)| octet << 1 | u8::from(*set));
        let name = if self.labels.is_some() { flag_names(flags, false) } else { String::new() };
        self.put(&name, "bits", &[octet], &|| flag_names(flags, true))
    }

    pub fn table(&mut self, name: &str, table: &Table) -> &mut Self {
        self.nest(name, "table", &|inside| inside.entries(table))
    }

    /// Writes a table without its size.
    pub fn entries(&mut self, table: &Table) {
        for (key, value) in table {
            let bytes = unescaped(key);
            self.lead(&[bytes.len() as u8]).lead(&bytes).value(key, value);
        }
    }

    /// Writes a table or an array: its size in bytes, and then what `fill` writes.
    fn nest(&mut self, name: &str, kind: &'static str, fill: &dyn Fn(&mut Self)) -> &mut Self {
        self.length(0).put(name, kind, &[], &String::new).depth += 1;
        self.sized(fill).depth -= 1;
        self
    }

    /// Writes the flags that say which properties are set, from the highest bit down, and then their values.
    pub fn properties(&mut self, properties: &Properties) {
        macro_rules! write_those_set {
            ($($field:ident: |$name:ident, $value:ident| $write:expr,)*) => {
                let set = [$(properties.$field.is_some()),*];
                let flags = set.iter().fold(0_u16, |flags, set| flags << 1 | u16::from(*set)) << 2;
                let named = || Vec::from_iter(Properties::NAMES.iter().copied().zip(set));
                self.put("property_flags", "bits", &flags.to_be_bytes(), &|| flag_names(&named(), true));
                let mut names = Properties::NAMES.iter();
                $(if let (Some($name), Some($value)) = (names.next(), &properties.$field) {
                    $write;
                })*
            };
        }
        write_those_set! {
            content_type: |name, it| self.shortstr(name, it),
            content_encoding: |name, it| self.shortstr(name, it),
            headers: |name, it| self.table(name, it),
            delivery_mode: |name, it| self.octet(name, *it),
            priority: |name, it| self.octet(name, *it),
            correlation_id: |name, it| self.shortstr(name, it),
            reply_to: |name, it| self.shortstr(name, it),
            expiration: |name, it| self.shortstr(name, it),
            message_id: |name, it| self.shortstr(name, it),
            timestamp: |name, it| self.untagged_value(name, &Value::Timestamp(*it)),
            kind: |name, it| self.shortstr(name, it),
            user_id: |name, it| self.shortstr(name, it),
            app_id: |name, it| self.shortstr(name, it),
            cluster_id: |name, it| self.shortstr(name, it),
        }
    }

    /// Writes the letter for its type, and then the value.
    fn value(&mut self, name: &str, value: &Value) -> &mut Self {
        let (letter, _) = value.wire_type();
        self.lead(&[letter]).untagged_value(name, value)
    }

    fn untagged_value(&mut self, name: &str, value: &Value) -> &mut Self {
        let bytes: &[u8] = match value {
            Value::Text(text) => return self.longstr(name, text.as_bytes()),
            Value::Table(table) => return self.table(name, table),
            Value::Array(items) => {
                return self.nest(name, "array", &|inside| {
                    for (index, item) in items.iter().enumerate() {
                        let name = if inside.labels.is_some() { format!("[{index}]") } else { String::new() };
                        inside.value(&name, item);
                    }
                });
            }
            Value::Void => &[],
            Value::Bool(flag) => &[u8::from(*flag)],
            Value::NonUtf8Text(bytes) | Value::Bytes(bytes) => {
                self.length(bytes.len());
                bytes
            }
            Value::Int(Integer::I8(number)) => &number.to_be_bytes(),
            Value::Int(Integer::U8(number)) => &number.to_be_bytes(),
            Value::Int(Integer::I16(number)) => &number.to_be_bytes(),
            Value::Int(Integer::U16(number)) => &number.to_be_bytes(),
            Value::Int(Integer::I32(number)) => &number.to_be_bytes(),
            Value::Int(Integer::I64(number)) => &number.to_be_bytes(),
            Value::Int(Integer::U32(bits)) | Value::Float(bits) => &bits.to_be_bytes(),
            Value::Double(bits) | Value::Timestamp(bits) => &bits.to_be_bytes(),
            Value::Decimal { scale, digits } => &[&[*scale], &digits.to_be_bytes()[..]].concat(),
        };
        self.put(name, value.type_name(), bytes, &|| {
            value.as_text().map_or_else(|| value.shown(), |_| value.to_string())
        })
    }

    fn length(&mut self, length: usize) -> &mut Self {
        self.lead(&(length as u32).to_be_bytes())
    }

    /// Writes bytes that belong to the next field, and come before its value.
    fn lead(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    #[inline]
    fn put(&mut self, name: &str, kind: &'static str, bytes: &[u8], value: &dyn Fn() -> String) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        if self.labels.is_some() {
            self.label(name, kind, bytes.len(), value);
        }
        self
    }

    /// The label gets its bytes at the end, when every size is known.
    #[cold]
    #[inline(never)]
    fn label(&mut self, name: &str, kind: &'static str, value_size: usize, value: &dyn Fn() -> String) {
        let size = self.bytes.len() - self.labelled_up_to;
        self.labelled_up_to = self.bytes.len();
        let (bytes, lead) = (vec![0; size], size - value_size);
        let field = Field { name: name.into(), kind, depth: self.depth, bytes, lead, value: value() };
        self.labels.get_or_insert_default().push(field);
    }
}

fn flag_names(flags: &[(&str, bool)], only_those_set: bool) -> String {
    let chosen = flags.iter().filter(|(_, set)| *set || !only_those_set);
    chosen.map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

pub(super) fn quoted(bytes: &[u8]) -> String {
    Value::text(&String::from_utf8_lossy(bytes)).to_string()
}
