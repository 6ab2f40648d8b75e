//! Queues, and the messages in them.

mod arguments;
mod consumers;
mod declare;
mod delete;
mod gate;
mod kind;
mod ready;
mod settings;

use std::{collections::BTreeMap, rc::Rc};

use super::{DiscardCause, Policies, RequeueCause, channel::Unacked, envelope::Envelope, next};
use crate::amqp::{Address, ChannelId, ConnectionId, Message, MessageId, Millis, Table};
pub(super) use arguments::{
    DEAD_LETTER_STRATEGIES, LOCATORS, OVERFLOWS, QUEUE_MODES, check_consumer_arguments, check_ttl,
};
use consumers::Consumers;
pub(super) use consumers::{Consumer, Holder};
use gate::Gate;
pub(super) use gate::Moment;
pub use kind::QueueKind;
use ready::{HIGH, NORMAL, RETURNED, Ready};
pub(super) use settings::stricter_delivery_limit;
pub use settings::{Overflow, Settings};

/// The lowest priority that a quorum queue counts as high.
const HIGH_PRIORITY: u8 = 5;

/// Tells a queue from an earlier one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QueueId(u64);

#[derive(Clone, Debug)]
pub struct Queue {
    pub address: Address,
    pub kind: QueueKind,
    pub durable: bool,
    pub auto_delete: bool,
    /// The connection that it is exclusive to.
    pub owner: Option<ConnectionId>,
    /// As declared, with `x-queue-type` filled in.
    pub arguments: Table,
    pub policies: Policies,
    pub settings: Settings,
    pub(super) id: QueueId,
    pub(super) consumers: Consumers,
    pub(super) gate: Gate,
    pub(super) pass: Pass,
    pub(super) head_timer: Option<Millis>,
    created: Millis,
    ready: Ready,
    unacked: BTreeMap<u64, Stored>,
    last_serial: u64,
}

/// What the next delivery pass has to know.
#[derive(Clone, Debug, Default)]
pub(super) struct Pass {
    pub due: bool,
    pub new_arrival: bool,
    /// A classic queue takes on new limits before it takes on `overflow`, and drops what is over them.
    trims: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub envelope: Envelope,
    /// Counts arrivals at this queue.
    pub serial: u64,
    /// How often it has come back from a consumer.
    returns: u64,
    pub lane: u8,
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
        held.chain(self.ready.iter().map(|stored| (stored, false))).map(|(stored, unacked)| Slot {
            message: &stored.envelope.message,
            unacked,
            redelivered: self.earlier_deliveries(stored) > 0,
        })
    }

    pub(super) fn is_quorum(&self) -> bool {
        self.kind == QueueKind::Quorum
    }

    /// Until it first comes back, a quorum queue goes by a dead letter's failures in other quorum queues.
    pub(super) fn earlier_deliveries(&self, stored: &Stored) -> u64 {
        if stored.returns == 0 && self.is_quorum() { stored.envelope.failures } else { stored.returns }
    }

    pub(super) fn set_policies(&mut self, policies: Policies) {
        self.pass.trims = !self.is_quorum() && self.settings.overflow == Overflow::DropHead;
        self.settings = Settings::resolve(self.kind, &self.arguments, &policies.definition());
        self.policies = policies;
    }

    /// Comes back after a restart, and returns the messages that did not.
    pub(super) fn recover(&mut self) -> Vec<MessageId> {
        if self.is_quorum() {
            return Vec::new();
        }
        self.pass.trims = true;
        let is_kept = |stored: &Stored| stored.envelope.message.properties.is_persistent();
        let (kept, lost): (Vec<_>, _) = self.ready.take_all().into_iter().partition(is_kept);
        kept.into_iter().for_each(|stored| self.ready.insert(stored));
        lost.iter().map(|stored| stored.envelope.message.id).collect()
    }

    /// Returns how many ready messages are ahead of it.
    pub(super) fn push(&mut self, envelope: Envelope, now: Millis) -> usize {
        let ttl = self.settings.message_ttl.into_iter().chain(envelope.ttl).min();
        let priority = envelope.message.properties.priority.unwrap_or(0);
        let lane = match self.kind {
            QueueKind::Classic => priority.min(self.settings.max_priority),
            QueueKind::Quorum if priority >= HIGH_PRIORITY => HIGH,
            QueueKind::Quorum => NORMAL,
        };
        let ahead = self.ready.ahead_of(lane);
        let (serial, expires) = (next(&mut self.last_serial), ttl.map(|ttl| now.saturating_add(ttl)));
        self.ready.insert(Stored { envelope, serial, returns: 0, lane, expires });
        self.pass.new_arrival = true;
        ahead
    }

    pub(super) fn pop(&mut self) -> Option<Stored> {
        self.ready.pop()
    }

    pub(super) fn hold_unacked(&mut self, stored: Stored) {
        self.unacked.insert(stored.serial, stored);
    }

    pub(super) fn take_unacked(&mut self, channel: ChannelId, delivery: &Unacked) -> Option<Stored> {
        self.consumers.release(channel, &delivery.holder);
        self.unacked.remove(&delivery.serial)
    }

    /// Without a delivery limit, a quorum queue would never get past a poison message at its head.
    pub(super) fn requeues_at_the_back(&self) -> bool {
        self.is_quorum() && self.settings.delivery_limit.is_none()
    }

    /// A classic queue puts it in its old place. Returns it if it is past the delivery limit.
    pub(super) fn put_back(
        &mut self,
        mut stored: Stored,
        why: RequeueCause,
    ) -> Option<(Envelope, DiscardCause)> {
        stored.returns += 1;
        if self.is_quorum() {
            stored.envelope.failures += u64::from(why == RequeueCause::ChannelGone);
            stored.lane = if why == RequeueCause::ToTheBack { NORMAL } else { RETURNED };
            stored.serial = next(&mut self.last_serial);
        }
        if let Some(limit) = self.settings.delivery_limit.filter(|limit| stored.returns > *limit) {
            return Some((stored.envelope, DiscardCause::DeliveryLimit(limit)));
        }
        self.ready.insert(stored);
        None
    }

    /// A quorum queue refuses through its [`Gate`] instead.
    pub(super) fn turns_away(&self, envelope: &Envelope) -> bool {
        !self.is_quorum()
            && self.settings.overflow != Overflow::DropHead
            && self.settings.is_exceeded(100, self.ready.len() + 1, self.ready.bytes() + envelope.bytes())
    }

    pub(super) fn must_push_out(&self) -> bool {
        (self.settings.overflow == Overflow::DropHead || self.pass.trims)
            && self.settings.is_exceeded(100, self.ready.len(), self.ready.bytes())
    }

    /// Only the head is ever looked at, so a message behind it may outstay its TTL.
    pub(super) fn head_expiry(&self) -> Option<Millis> {
        self.ready.iter().next()?.expires
    }

    pub(super) fn end_pass(&mut self) {
        self.pass = Pass::default();
        if self.is_quorum() {
            self.gate.review(&self.settings, &self.ready);
        }
    }

    pub(super) fn unexpired_count(&self, now: Millis) -> usize {
        let expired = |stored: &&Stored| stored.expires.is_some_and(|expiry| expiry <= now);
        self.ready.len() - self.ready.iter().take_while(expired).count()
    }
}
