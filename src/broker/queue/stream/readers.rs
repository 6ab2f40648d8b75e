//! Each consumer's own place in a stream, and which messages it wants.

use std::{rc::Rc, slice};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{FILTER, Log, MATCH_UNFILTERED, conversion::FILTER_VALUE};
use crate::{
    amqp::{ChannelId, Message, Name, Table, Value},
    broker::{Choice, queue::Consumer},
    encoding::Reverse,
    shared_map::SharedMap,
};

/// Of the consumers of one channel, the one whose tag comes last gets a new message first.
type Key = (ChannelId, Reverse<Name>);

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Reader {
    /// It reads the message with this offset next.
    place: u64,
    /// It may get so many more deliveries. Answers to an earlier consumer with its tag add to them too.
    credit: u64,
    filter: Option<Filter>,
    /// Flow control holds it back.
    is_stalled: bool,
}

/// RabbitMQ also lets through some messages that do not match, which the lab never does.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Filter {
    values: Vec<Value>,
    matches_unfiltered: bool,
}

impl Filter {
    fn of(arguments: &Table) -> Option<Self> {
        let values = match arguments.get(FILTER)? {
            Value::Array(values) => values,
            text @ Value::Text(_) => slice::from_ref(text),
            _ => return None,
        };
        let matches_unfiltered = arguments.get(MATCH_UNFILTERED) == Some(&Value::Bool(true));
        Some(Self { values: values.into(), matches_unfiltered })
    }

    /// An empty filter value is the same as none.
    fn matches(&self, message: &Message) -> bool {
        let own = message.properties.header(FILTER_VALUE).and_then(Value::as_text).unwrap_or_default();
        (own.is_empty() && self.matches_unfiltered)
            || self.values.iter().any(|value| value.as_text() == Some(own))
    }
}

/// A message that a consumer is about to get.
pub struct Reading {
    pub channel: ChannelId,
    pub tag: Name,
    pub offset: u64,
    pub message: Rc<Message>,
    pub why: Choice,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Readers {
    all: SharedMap<Key, Reader>,
    /// These may have something to read. The last of them goes first.
    due: Vec<Key>,
}

impl Readers {
    pub fn add(&mut self, consumer: &Consumer, place: u64) {
        let key = (consumer.channel, Reverse(consumer.tag.clone()));
        let filter = Filter::of(&consumer.arguments);
        self.all.insert(
            key.clone(),
            Reader { place, credit: consumer.prefetch.into(), filter, is_stalled: false },
        );
        self.due.push(key);
    }

    pub fn remove(&mut self, channel: ChannelId, tag: &Name) {
        self.all.remove(&(channel, Reverse(tag.clone())));
    }

    /// Notes that one of the consumer's deliveries has been answered.
    pub fn credit(&mut self, channel: ChannelId, tag: &Name) {
        let key = (channel, Reverse(tag.clone()));
        if let Some(reader) = self.all.get_mut(&key) {
            reader.credit += 1;
            self.due.push(key);
        }
    }

    pub fn set_stalled(&mut self, channel: ChannelId, tag: &Name, is_stalled: bool) {
        let key = (channel, Reverse(tag.clone()));
        if let Some(reader) = self.all.get_mut(&key) {
            reader.is_stalled = is_stalled;
            self.due.extend((!is_stalled).then_some(key));
        }
    }

    /// Notes that the log has grown.
    pub fn wake(&mut self) {
        let with_room = self.all.iter().rev().filter(|(_, reader)| reader.credit > 0);
        self.due.extend(with_room.map(|(key, _)| key.clone()));
    }

    /// Lists each consumer's channel, with the offset that it reads next.
    pub fn places(&self, log: &Log) -> impl Iterator<Item = (ChannelId, u64)> {
        self.all.iter().map(|((channel, _), reader)| (*channel, reader.place.max(log.start())))
    }

    /// Moves one consumer past the next message that it wants.
    pub fn read(&mut self, log: &Log) -> Option<Reading> {
        while let Some(key) = self.due.last() {
            if let Some(reading) = self.all.get_mut(key).and_then(|reader| reader.read(key, log)) {
                return Some(reading);
            }
            self.due.pop();
        }
        None
    }

    pub fn fresh_bytes(&self) -> usize {
        self.all.fresh_bytes(&|reader| reader.filter.as_ref().map_or(0, |it| size_of_val(&it.values[..])))
    }
}

impl Reader {
    fn read(&mut self, (channel, Reverse(tag)): &Key, log: &Log) -> Option<Reading> {
        let credit = self.credit.checked_sub(1).filter(|_| !self.is_stalled)?;
        let missed = log.start().saturating_sub(self.place);
        self.place += missed;
        loop {
            let (offset, message) = (self.place, log.get(self.place)?);
            self.place += 1;
            if self.filter.as_ref().is_none_or(|filter| filter.matches(message)) {
                self.credit = credit;
                let why = Choice::NextInStream { offset, missed, is_filtered: self.filter.is_some() };
                return Some(Reading {
                    channel: *channel,
                    tag: tag.clone(),
                    offset,
                    message: message.clone(),
                    why,
                });
            }
        }
    }
}
