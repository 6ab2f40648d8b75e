//! Field tables: message headers, and the arguments of queues, exchanges, bindings and consumers.

use std::{fmt, iter, mem, ops::Index, slice};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Name, Value};

type Entry = (Name, Value);

/// A list of named values. Two tables are equal only if they have the same order.
///
/// A table that a client sends keeps its order, and even a repeated name: see [`Table::in_order`].
/// One that is collected or inserted into is sorted by name, as it is when RabbitMQ sets a field.
#[derive(
    Clone,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    derive_more::IntoIterator,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct Table {
    #[into_iterator(owned)]
    entries: Box<[Entry]>,
    /// This rules out a binary search.
    is_unsorted: bool,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a table of exactly these entries.
    pub fn in_order(entries: Vec<Entry>) -> Self {
        Self { is_unsorted: !entries.is_sorted_by_key(|(name, _)| name), entries: entries.into() }
    }

    /// Sorts the entries by name. Tables inside them keep their order.
    pub fn sorted(mut self) -> Self {
        self.sort();
        self
    }

    fn sort(&mut self) {
        if mem::take(&mut self.is_unsorted) {
            self.entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        }
    }

    /// Sorts the entries by name, and keeps only the first of each name. Returns the others, in their order.
    pub fn sort_and_dedup(&mut self) -> Vec<Entry> {
        self.sort();
        let mut entries = mem::take(&mut self.entries).into_vec();
        let mut repeats = Vec::new();
        entries.dedup_by(|later, (earlier, _)| {
            let is_repeat = later.0 == *earlier;
            if is_repeat {
                repeats.push(later.clone());
            }
            is_repeat
        });
        self.entries = entries.into();
        repeats
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.entries.iter().map(|(name, value)| (name, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Name> {
        self.iter().map(|(name, _)| name)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.entries.iter_mut().map(|(_, value)| value)
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Of a repeated name, the first counts.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.position(name).map(|index| &self.entries[index].1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.position(name).map(|index| &mut self.entries[index].1)
    }

    /// Sets a field, sorts the table, and returns the value that the field had.
    pub fn insert(&mut self, name: Name, value: Value) -> Option<Value> {
        self.sort();
        if let Some(old) = self.get_mut(&name) {
            return Some(mem::replace(old, value));
        }
        let index = self.count_before(&name);
        let mut entries = mem::take(&mut self.entries).into_vec();
        entries.reserve_exact(1);
        entries.insert(index, (name, value));
        self.entries = entries.into();
        None
    }

    pub fn remove(&mut self, name: &str) -> Option<Value> {
        let index = self.position(name)?;
        let mut entries = mem::take(&mut self.entries).into_vec();
        let (_, value) = entries.remove(index);
        *self = Self::in_order(entries);
        Some(value)
    }

    fn position(&self, name: &str) -> Option<usize> {
        // Most tables have a few entries, whose lengths alone rule them out.
        if self.is_unsorted || self.len() <= 8 {
            return self.keys().position(|key| key.as_str() == name);
        }
        let index = self.count_before(name);
        self.entries.get(index).is_some_and(|(key, _)| key.as_str() == name).then_some(index)
    }

    fn count_before(&self, name: &str) -> usize {
        self.entries.partition_point(|(key, _)| key.as_str() < name)
    }
}

/// Of a repeated name, the last value is kept.
impl FromIterator<Entry> for Table {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        if entries.is_sorted_by(|(one, _), (next, _)| one < next) {
            return Self::in_order(entries);
        }
        entries.reverse();
        let mut table = Self::in_order(entries);
        table.sort_and_dedup();
        table
    }
}

impl Extend<Entry> for Table {
    fn extend<I: IntoIterator<Item = Entry>>(&mut self, entries: I) {
        *self = mem::take(self).into_iter().chain(entries).collect();
    }
}

impl<const N: usize> From<[Entry; N]> for Table {
    fn from(entries: [Entry; N]) -> Self {
        Self::from_iter(entries)
    }
}

impl<'a> IntoIterator for &'a Table {
    type Item = (&'a Name, &'a Value);
    type IntoIter = iter::Map<slice::Iter<'a, Entry>, fn(&Entry) -> (&Name, &Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Index<&str> for Table {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        self.get(name).expect("the table has this field")
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}
