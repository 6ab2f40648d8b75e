//! A message's record of the queues that have dead-lettered it, which clients see as the `x-death` header.

use std::io;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{Millis, Name, Table, Value},
    encoding::{read, read_word},
    shared_map::SharedMap,
};

pub(super) const HEADER: &str = "x-death";
pub(super) const REJECTED: &str = "rejected";

/// A further death costs the same however many came before, so the header is made only for those who read it.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Deaths {
    /// There is one entry for each queue and reason.
    #[borsh(deserialize_with = "read_entries")]
    entries: SharedMap<(Name, &'static str), DeathRecord>,
    total: u64,
    /// This is what `total` was after the latest rejection.
    last_rejection: u64,
    last_queue: Option<Name>,
    /// This is the product of the numbers of queues that it was dead-lettered to, since the latest rejection.
    siblings: u32,
    /// This is the size of the header's entries, as the memory alarm counts it.
    size: usize,
}

/// What an entry keeps from the first time that a queue gave up the message for one reason.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Circumstances {
    pub exchange: Name,
    pub keys: Vec<Name>,
    pub ttl: Option<Millis>,
    pub time: Millis,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct DeathRecord {
    first: Circumstances,
    count: i64,
    /// This is what `total` was after the latest of these deaths.
    latest: u64,
}

fn read_entries(reader: &mut impl io::Read) -> io::Result<SharedMap<(Name, &'static str), DeathRecord>> {
    let mut entries = SharedMap::new();
    for _ in 0..read::<u32>(reader)? {
        entries.insert((read(reader)?, read_word(reader)?), read(reader)?);
    }
    Ok(entries)
}

impl Default for Deaths {
    fn default() -> Self {
        Self::new()
    }
}

impl Deaths {
    pub const fn new() -> Self {
        Self {
            entries: SharedMap::new(),
            total: 0,
            last_rejection: 0,
            last_queue: None,
            siblings: 1,
            size: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn last_queue(&self) -> Option<&Name> {
        self.last_queue.as_ref()
    }

    /// Returns the `expiration` that the message had when it first died.
    pub fn original_ttl(&self) -> Option<Millis> {
        self.entries.values().find_map(|entry| entry.first.ttl)
    }

    pub fn record(&mut self, queue: &Name, reason: &'static str, circumstances: Circumstances) {
        self.total += 1;
        self.last_queue = Some(queue.clone());
        if reason == REJECTED {
            self.last_rejection = self.total;
            self.siblings = 1;
        }
        let entry = self.entries.get_or_insert_with((queue.clone(), reason), || {
            let entry = DeathRecord { first: circumstances, count: 0, latest: 0 };
            self.size += entry.as_value(queue, reason).size();
            entry
        });
        entry.count += 1;
        entry.latest = self.total;
    }

    /// Estimates how many dead letters have come of one message, this one included.
    pub fn siblings(&self) -> usize {
        self.siblings as usize
    }

    pub fn note_copies(&mut self, copies: usize) {
        self.siblings = self.siblings.saturating_mul(copies as u32);
    }

    /// Tells whether it has died in this queue before, and no consumer has rejected it since.
    pub fn would_circle(&self, queue: &Name) -> bool {
        let there = self.entries.iter_from((queue.clone(), ""));
        there
            .take_while(|((other, _), _)| other == queue)
            .any(|(_, entry)| entry.latest > self.last_rejection)
    }

    /// Makes the value of the header, in which the latest comes first.
    pub fn header(&self) -> Value {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_cached_key(|(_, entry)| std::cmp::Reverse(entry.latest));
        Value::Array(
            entries.into_iter().map(|((queue, reason), entry)| entry.as_value(queue, reason)).collect(),
        )
    }

    /// Returns what the header adds to the size of a message.
    pub fn header_size(&self) -> usize {
        if self.is_empty() { 0 } else { HEADER.len() + Value::Array(Vec::new()).size() + self.size }
    }

    /// Counts the bytes that it points to, and those of the header, in case that is made.
    pub fn footprint(&self) -> usize {
        self.entries.len() * size_of::<((Name, &str), DeathRecord)>() + self.size
    }
}

impl DeathRecord {
    fn as_value(&self, queue: &Name, reason: &str) -> Value {
        let Circumstances { exchange, keys, ttl, time } = &self.first;
        let fields = [
            ("count", Value::long(self.count)),
            ("reason", Value::text(reason)),
            ("queue", Value::text(queue)),
            ("time", Value::Timestamp(time / 1000)),
            ("exchange", Value::text(exchange)),
            ("routing-keys", Value::Array(keys.iter().map(|key| Value::text(key)).collect())),
        ];
        let expiration = ttl.map(|ttl| ("original-expiration", Value::text(&ttl.to_string())));
        let fields = expiration.into_iter().chain(fields).map(|(name, value)| (name.into(), value));
        Value::Table(Table::in_order(fields.collect()))
    }
}
