//! `erlang:phash2`, for the terms that RabbitMQ makes of keys and header values.
//!
//! Erlang promises the same hash on every machine and in every release, so a key's queue can be worked out here.

use crate::amqp::{Name, Value};

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// Each sort of term is mixed in with its own multiple of the golden ratio.
#[derive(Clone, Copy)]
enum Sort {
    SmallInteger = 1,
    EndOfList = 2,
    Atom = 3,
    Tuple = 9,
    NegativeInteger = 10,
    PositiveInteger = 11,
    Float = 12,
    Binary = 13,
}

impl Sort {
    fn salt(self) -> u32 {
        GOLDEN_RATIO.wrapping_mul(self as u32)
    }
}

/// The hash of as much of a term as has been fed to it, from left to right.
#[derive(Clone, Copy, Default)]
pub(super) struct TermHash(u32);

impl TermHash {
    pub fn finish(self) -> u32 {
        self.0 % (1 << 27)
    }

    pub fn binary(self, bytes: &[u8]) -> Self {
        let start = Sort::Binary.salt().wrapping_add(self.0);
        if bytes.is_empty() {
            return Self(start);
        }
        let (blocks, rest) = bytes.as_chunks::<12>();
        let state = blocks.iter().map(words).fold([GOLDEN_RATIO, GOLDEN_RATIO, start], add_and_mix);
        let mut padded = [0; 12];
        padded[..rest.len()].copy_from_slice(rest);
        let [a, b, c] = words(&padded);
        Self(add_and_mix(state, [a, b, (c << 8).wrapping_add(bytes.len() as u32)])[2])
    }

    pub fn keys(self, keys: &[Name]) -> Self {
        keys.iter().fold(self, |hash, key| hash.binary(&key.to_bytes())).end_of_list()
    }

    /// Feeds a value without its type.
    pub fn value(self, value: &Value) -> Self {
        match value {
            Value::Void => self.atom("undefined"),
            Value::Bool(flag) => self.atom(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.integer(number.get() < 0, number.get().unsigned_abs()),
            Value::Timestamp(seconds) => self.integer(false, *seconds),
            Value::Float(bits) => self.float(f32::from_bits(*bits).into()),
            Value::Double(bits) => self.float(f64::from_bits(*bits)),
            Value::Decimal { scale, digits } => {
                self.tuple(2).integer(false, (*scale).into()).integer(false, (*digits).into())
            }
            Value::Text(text) => self.binary(text.as_bytes()),
            Value::NonUtf8Text(bytes) | Value::Bytes(bytes) => self.binary(bytes),
            Value::Array(items) => items.iter().fold(self, Self::array_item).end_of_list(),
            Value::Table(table) => {
                table.iter().fold(self, |hash, (name, value)| hash.table_entry(name, value)).end_of_list()
            }
        }
    }

    pub fn array_item(self, value: &Value) -> Self {
        self.tuple(2).atom(value.type_name()).value(value)
    }

    pub fn table_entry(self, name: &Name, value: &Value) -> Self {
        self.tuple(3).binary(name.as_bytes()).atom(value.type_name()).value(value)
    }

    fn tuple(self, size: u32) -> Self {
        self.feed(Sort::Tuple, size, 0)
    }

    fn end_of_list(self) -> Self {
        const EMPTY_LIST: u32 = 3_468_870_702;
        if self.0 == 0 { Self(EMPTY_LIST) } else { self.feed(Sort::EndOfList, 2, 0) }
    }

    /// An atom brings the PJW hash of its name.
    fn atom(self, name: &str) -> Self {
        let own = name.bytes().fold(0, |hash: u32, byte| {
            let hash = (hash << 4).wrapping_add(byte.into());
            let top = hash & 0xf000_0000;
            hash ^ (top >> 24) ^ top
        });
        if self.0 == 0 { Self(own) } else { self.feed(Sort::Atom, own, 0) }
    }

    /// An integer is small if it fits in 28 bits with its sign.
    fn integer(self, is_negative: bool, magnitude: u64) -> Self {
        let (low, high) = (magnitude as u32, (magnitude >> 32) as u32);
        match (is_negative, magnitude) {
            (false, ..0x800_0000) => self.feed(Sort::SmallInteger, low, 0),
            (true, ..=0x800_0000) => {
                self.feed(Sort::SmallInteger, low, 0).feed(Sort::SmallInteger, low.wrapping_neg(), 0)
            }
            (false, _) => self.feed(Sort::PositiveInteger, low, high),
            (true, _) => self.feed(Sort::NegativeInteger, low, high),
        }
    }

    fn float(self, number: f64) -> Self {
        // Both zeros have the same hash.
        let bits = if number == 0.0 { 0 } else { number.to_bits() };
        self.feed(Sort::Float, (bits >> 32) as u32, bits as u32)
    }

    fn feed(self, sort: Sort, first: u32, second: u32) -> Self {
        Self(add_and_mix([sort.salt(), sort.salt(), self.0], [first, second, 0])[2])
    }
}

fn words(block: &[u8; 12]) -> [u32; 3] {
    std::array::from_fn(|index| u32::from_le_bytes(block.as_chunks().0[index]))
}

/// One round of Bob Jenkins's `lookup2`.
fn add_and_mix(state: [u32; 3], input: [u32; 3]) -> [u32; 3] {
    let [mut a, mut b, mut c] = std::array::from_fn(|index| state[index].wrapping_add(input[index]));
    for [first, second, third] in [[13, 8, 13], [12, 16, 5], [3, 10, 15]] {
        a = a.wrapping_sub(b).wrapping_sub(c) ^ (c >> first);
        b = b.wrapping_sub(c).wrapping_sub(a) ^ (a << second);
        c = c.wrapping_sub(a).wrapping_sub(b) ^ (b >> third);
    }
    [a, b, c]
}
