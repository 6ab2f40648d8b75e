//! A stream's messages, by offset, and the retention that removes the oldest.
//!
//! RabbitMQ keeps them in files, called segments, and only ever deletes a whole one that is full.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::StreamOffset;
use crate::{
    amqp::{Message, Millis},
    broker::RetentionLimit,
    encoding::{read_shared, write_shared},
    shared_map::SharedMap,
};

/// RabbitMQ also closes a segment after so many writes.
const MOST_MESSAGES_IN_A_SEGMENT: u64 = 256_000;

/// A message that is written alone takes about so many bytes, besides its body and its headers.
const OVERHEAD_BYTES: u64 = 150;

/// While no segment fills up, RabbitMQ looks at their ages this often.
const REVIEW_PERIOD: Millis = 60 * 60 * 1000;

/// How much a stream keeps. With no limit it keeps everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Retention {
    pub max_bytes: Option<u64>,
    pub max_age: Option<Millis>,
    /// Without this, a segment is full at [`Retention::USUAL_SEGMENT_BYTES`].
    pub segment_bytes: Option<u64>,
}

impl Retention {
    pub const USUAL_SEGMENT_BYTES: u64 = 500_000_000;

    pub fn full_segment(&self) -> u64 {
        self.segment_bytes.unwrap_or(Self::USUAL_SEGMENT_BYTES)
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Entry {
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    message: Rc<Message>,
    arrived: Millis,
    /// The stream had written so many bytes before this message.
    position: u64,
    /// The first entry of a full segment has the offset at which the next segment begins.
    segment_end: Option<u64>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Log {
    entries: SharedMap<u64, Entry>,
    /// The next message gets this offset.
    end: u64,
    written: u64,
    /// The segment that is being written begins at this offset.
    open_segment: u64,
    /// A policy changes this only when the broker restarts.
    full_segment: u64,
    /// Retention is next applied at this time.
    pub review: Option<Millis>,
}

impl Log {
    pub fn new(retention: &Retention) -> Self {
        let full_segment = retention.full_segment();
        Self { entries: SharedMap::new(), end: 0, written: 0, open_segment: 0, full_segment, review: None }
    }

    pub fn reopen(&mut self, retention: &Retention) {
        self.full_segment = retention.full_segment();
        self.review_at_once();
    }

    pub fn review_at_once(&mut self) {
        self.review = Some(0);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns the offset of the oldest message that is left.
    pub fn start(&self) -> u64 {
        self.end - self.len() as u64
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn get(&self, offset: u64) -> Option<&Rc<Message>> {
        self.entries.get(&offset).map(|entry| &entry.message)
    }

    pub fn messages(&self) -> impl Iterator<Item = &Rc<Message>> {
        self.entries.values().map(|entry| &entry.message)
    }

    pub fn fresh_bytes(&self) -> usize {
        self.entries.fresh_bytes(&|entry| entry.message.footprint())
    }

    /// A full segment is closed only by the next message, and that is when retention applies.
    pub fn append(&mut self, message: Rc<Message>, now: Millis) {
        let is_full = |first: &Entry| {
            self.written - first.position >= self.full_segment
                || self.end - self.open_segment >= MOST_MESSAGES_IN_A_SEGMENT
        };
        if self.entries.get(&self.open_segment).is_some_and(is_full)
            && let Some(first) = self.entries.get_mut(&self.open_segment)
        {
            first.segment_end = Some(self.end);
            self.open_segment = self.end;
            self.review_at_once();
        }
        let position = self.written;
        self.written += stored_bytes(&message);
        self.entries.insert(self.end, Entry { message, arrived: now, position, segment_end: None });
        self.end += 1;
    }

    /// Returns the offset of the first message that a new consumer reads. It may lie beyond the end.
    pub fn find(&self, wanted: StreamOffset, now: Millis, start_date: Millis) -> u64 {
        match wanted {
            StreamOffset::First => self.start(),
            StreamOffset::Last => self.end.saturating_sub(1),
            StreamOffset::Next | StreamOffset::Unstated => self.end,
            StreamOffset::Number(offset) => offset.max(self.start()),
            StreamOffset::Ago(span) => self.first_since(now.saturating_sub(span)),
            StreamOffset::Since(date) => self.first_since(date.saturating_sub(start_date)),
        }
    }

    fn first_since(&self, time: Millis) -> u64 {
        let (mut low, mut high) = (self.start(), self.end);
        while low < high {
            let middle = low.midpoint(high);
            if self.entries[&middle].arrived < time { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Removes the oldest segment if a review is due and a limit says so. Otherwise it plans the next review.
    pub fn truncate(
        &mut self,
        retention: &Retention,
        now: Millis,
    ) -> Option<(RetentionLimit, Vec<Rc<Message>>)> {
        self.review.filter(|time| *time <= now)?;
        self.review = None;
        let (_, oldest) = self.entries.first()?;
        let end = oldest.segment_end?;
        let limit = if retention.max_bytes.is_some_and(|most| self.written - oldest.position > most) {
            RetentionLimit::Size
        } else {
            let good_until = self.entries[&(end - 1)].arrived.checked_add(retention.max_age?)?;
            if now <= good_until {
                let periods = (good_until - now) / REVIEW_PERIOD + 1;
                self.review = periods.checked_mul(REVIEW_PERIOD).and_then(|wait| now.checked_add(wait));
                return None;
            }
            RetentionLimit::Age
        };
        self.review_at_once();
        Some((limit, self.remove_oldest((end - self.start()) as usize)))
    }

    /// What is left of a segment is still one.
    pub fn remove_oldest(&mut self, count: usize) -> Vec<Rc<Message>> {
        let (mut removed, mut segment_end) = (Vec::new(), None);
        while removed.len() < count
            && let Some((_, entry)) = self.entries.pop_first()
        {
            segment_end = entry.segment_end.or(segment_end);
            removed.push(entry.message);
        }
        let start = self.start();
        self.open_segment = self.open_segment.max(start);
        if segment_end > Some(start)
            && let Some(first) = self.entries.get_mut(&start)
        {
            first.segment_end = segment_end;
        }
        removed
    }
}

fn stored_bytes(message: &Message) -> u64 {
    let headers = message.properties.headers.iter().flatten();
    let published = headers.filter(|(name, _)| name.as_str() != super::STREAM_OFFSET);
    let bytes = message.body.len() + published.map(|(name, value)| name.len() + value.size()).sum::<usize>();
    OVERHEAD_BYTES + bytes as u64
}
