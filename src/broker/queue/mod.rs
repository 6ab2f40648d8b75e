//! Queues, and the messages in them.

mod arguments;
mod consumers;
mod declare;

use std::{cmp::Reverse, collections::BTreeMap, rc::Rc};

use super::{DiscardCause, channel::Unacked, envelope::Envelope, next};
use crate::amqp::{Address, ConnectionId, Message, Millis, Table};
use arguments::{Overflow, Settings};
pub(super) use arguments::{check_ttl, consumer_priority};
use consumers::Consumers;
pub(super) use consumers::{Consumer, ConsumerId};

/// Tells a queue from an earlier one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueueId(u64);

#[derive(Clone, Debug)]
pub struct Queue {
    pub address: Address,
    pub durable: bool,
    pub auto_delete: bool,
    /// The connection that it is exclusive to.
    pub owner: Option<ConnectionId>,
    pub arguments: Table,
    pub(super) id: QueueId,
    pub(super) settings: Settings,
    pub(super) consumers: Consumers,
    pub(super) due_for_service: bool,
    pub(super) just_arrived: bool,
    pub(super) head_timer: Option<Millis>,
    /// In the order of delivery, which puts a requeued message back in its old place.
    ready: BTreeMap<(Reverse<u8>, u64), Stored>,
    ready_bytes: u64,
    unacked: BTreeMap<u64, Stored>,
    last_serial: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub envelope: Envelope,
    /// Counts arrivals at this queue.
    pub serial: u64,
    pub redelivered: bool,
    expires: Option<Millis>,
}

/// A message as it sits in a queue.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub message: &'a Rc<Message>,
    pub unacked: bool,
    pub redelivered: bool,
}

impl Queue {
    pub fn ready_count(&self) -> usize {
        self.ready.len()
    }

    pub fn unacked_count(&self) -> usize {
        self.unacked.len()
    }

    pub fn consumer_count(&self) -> usize {
        self.consumers.len()
    }

    /// The unacknowledged messages, then the ready ones from the head on.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        let held = self.unacked.values().map(|stored| (stored, true));
        held.chain(self.ready.values().map(|stored| (stored, false))).map(|(stored, unacked)| Slot {
            message: &stored.envelope.message,
            unacked,
            redelivered: stored.redelivered,
        })
    }

    /// Returns how many ready messages are ahead of it.
    pub(super) fn push(&mut self, envelope: Envelope, now: Millis) -> usize {
        let ttl = self.settings.message_ttl.into_iter().chain(envelope.ttl).min();
        let serial = next(&mut self.last_serial);
        let stored = Stored { envelope, serial, redelivered: false, expires: ttl.map(|ttl| now + ttl) };
        let ahead = self.ready.len() - self.ready.range(self.place_of(&stored)..).count();
        self.insert(stored);
        self.just_arrived = true;
        ahead
    }

    fn place_of(&self, stored: &Stored) -> (Reverse<u8>, u64) {
        let priority = stored.envelope.message.properties.priority.unwrap_or(0);
        (Reverse(priority.min(self.settings.max_priority)), stored.serial)
    }

    fn insert(&mut self, stored: Stored) {
        self.ready_bytes += stored.envelope.bytes();
        self.ready.insert(self.place_of(&stored), stored);
    }

    pub(super) fn pop(&mut self) -> Option<Stored> {
        let (_, stored) = self.ready.pop_first()?;
        self.ready_bytes -= stored.envelope.bytes();
        Some(stored)
    }

    pub(super) fn hold_unacked(&mut self, stored: Stored, consumer: Option<ConsumerId>) {
        if let Some(consumer) = consumer.and_then(|id| self.consumers.get_mut(id)) {
            consumer.unacked += 1;
        }
        self.unacked.insert(stored.serial, stored);
    }

    pub(super) fn take_unacked(&mut self, delivery: &Unacked) -> Option<Stored> {
        if let Some(consumer) = delivery.consumer.and_then(|id| self.consumers.get_mut(id)) {
            consumer.unacked -= 1;
        }
        self.unacked.remove(&delivery.serial)
    }

    pub(super) fn requeue(&mut self, delivery: &Unacked) {
        if let Some(stored) = self.take_unacked(delivery) {
            self.insert(Stored { redelivered: true, ..stored });
        }
    }

    fn exceeds_limits(&self, count: usize, bytes: u64) -> bool {
        let over = |limit: Option<u64>, amount| limit.is_some_and(|limit| amount > limit);
        over(self.settings.max_length, count as u64) || over(self.settings.max_bytes, bytes)
    }

    pub(super) fn turns_away(&self, envelope: &Envelope) -> bool {
        self.settings.overflow != Overflow::DropHead
            && self.exceeds_limits(self.ready.len() + 1, self.ready_bytes + envelope.bytes())
    }

    /// Only the head is ever looked at, so a message behind it may outstay its TTL.
    pub(super) fn head_expiry(&self) -> Option<Millis> {
        self.ready.values().next()?.expires
    }

    pub(super) fn reason_to_discard_head(&self, now: Millis) -> Option<DiscardCause> {
        if self.settings.overflow == Overflow::DropHead
            && self.exceeds_limits(self.ready.len(), self.ready_bytes)
        {
            Some(DiscardCause::PushedOut)
        } else {
            self.head_expiry().is_some_and(|expiry| expiry <= now).then_some(DiscardCause::Expired)
        }
    }

    pub(super) fn unexpired_count(&self, now: Millis) -> usize {
        let expired = |stored: &&Stored| stored.expires.is_some_and(|expiry| expiry <= now);
        self.ready.len() - self.ready.values().take_while(expired).count()
    }
}
