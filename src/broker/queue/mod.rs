//! Queues, and the messages in them.

mod arguments;
mod consumers;
mod declare;
mod delete;
mod gate;
mod kind;
mod ready;
mod reasons;
mod settings;
mod tick;

use std::{collections::BTreeMap, rc::Rc};

use super::{
    DiscardCause, Policies, RequeueCause, channel::Unacked, delivery::Parcel, envelope::Envelope, next,
};
use crate::{
    amqp::{Address, ChannelId, ConnectionId, Message, MessageId, Millis, Name, Table, table_footprint},
    shared_map::SharedMap,
};
pub use arguments::{CONSUMER_PRIORITY, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, QUEUE_TYPE, Takes};
pub(super) use arguments::{
    DEAD_LETTER_STRATEGIES, LOCATORS, OVERFLOWS, QUEUE_MODES, check_consumer_arguments, check_ttl,
};
use consumers::Consumers;
pub(super) use consumers::{Chosen, Consumer, Holder};
use gate::Gate;
pub(super) use gate::Moment;
pub use kind::QueueKind;
use ready::{HIGH, NORMAL, RETURNED, Ready};
pub(super) use settings::stricter_delivery_limit;
pub use settings::{Overflow, Settings};
use tick::Ticker;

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
    /// More copies of one commit are to come. They reach a quorum queue before any auto-ack or timer.
    pub(super) in_commit: bool,
    /// The serial number of the first copy of the latest commit or publish.
    batch_start: u64,
    pub(super) head_timer: Option<Millis>,
    ticker: Ticker,
    ready: Ready,
    unacked: SharedMap<u64, Stored>,
    last_serial: u64,
}

/// The state of the delivery pass that is due or under way.
#[derive(Clone, Debug, Default)]
pub(super) struct Pass {
    due: bool,
    pub new_arrival: bool,
    /// Once a pass has begun to push messages out, it goes on until the queue is within its limits.
    pub pushing_out: bool,
    /// A classic queue looks at the TTL of its head only after some events. The arrival of a message
    /// that overtakes by priority is not one of them.
    pub checks_head: bool,
    /// A classic queue takes on new limits before it takes on `overflow`, and drops what is over them.
    trims: bool,
    /// The message that has just left the head.
    last_out: Option<MessageId>,
    /// A quorum queue sends one consumer's deliveries after another's, in the order of subscription.
    /// That shows only on a channel with several consumers, so only theirs wait here for the pass to end.
    pub batches: BTreeMap<u64, Vec<(Name, Parcel)>>,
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
    /// Its TTL was over when it came back from a consumer.
    came_back_overdue: bool,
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
            message: stored.envelope.full_message(),
            unacked,
            redelivered: self.earlier_deliveries(stored) > 0,
        })
    }

    /// What it counts towards the memory alarm. It looks at every message.
    pub(super) fn weight(&self) -> usize {
        self.unacked.values().chain(self.ready.iter()).map(|stored| stored.envelope.weight()).sum()
    }

    pub(super) fn fresh_bytes(&self) -> usize {
        let behind = |stored: &Stored| stored.envelope.footprint();
        let messages = self.ready.fresh_bytes(&behind) + self.unacked.fresh_bytes(&behind);
        // Each consumer is listed a second time, in the rotation or among the blocked.
        let consumers = self.consumers.len() * 2 * size_of::<Consumer>();
        size_of::<Self>() + table_footprint(&self.arguments) + consumers + messages
    }

    fn total(&self) -> usize {
        self.ready.len() + self.unacked.len()
    }

    /// The `messages` of `rabbitmqctl list_queues`, which lags on a quorum queue.
    pub(super) fn reported_total(&self, now: Millis) -> usize {
        if self.is_quorum() { self.ticker.reported_total(now) } else { self.total() }
    }

    pub(super) fn is_quorum(&self) -> bool {
        self.kind == QueueKind::Quorum
    }

    /// Its `x-expires`, which counts down only while there is no consumer.
    fn time_allowed_unused(&self) -> Option<Millis> {
        self.settings.expires.filter(|_| self.consumers.reported_count() == 0)
    }

    fn is_renewed_by_declaring(&self) -> bool {
        !self.is_quorum()
    }

    /// Until it first comes back, a quorum queue goes by a dead letter's failures in other quorum queues.
    pub(super) fn earlier_deliveries(&self, stored: &Stored) -> u64 {
        if stored.returns == 0 && self.is_quorum() { stored.envelope.failures } else { stored.returns }
    }

    pub(super) fn set_policies(&mut self, policies: Policies) {
        self.pass.trims = !self.is_quorum() && self.settings.overflow == Overflow::DropHead;
        self.pass.checks_head = true;
        self.settings = Settings::resolve(self.kind, &self.arguments, &policies.definition());
        self.policies = policies;
    }

    /// Comes back after a restart, and returns the messages that did not.
    pub(super) fn recover(&mut self, now: Millis) -> Vec<MessageId> {
        (self.in_commit, self.ticker) = (false, Ticker::new(now));
        if self.is_quorum() {
            return Vec::new();
        }
        (self.pass.trims, self.pass.checks_head) = (true, true);
        let is_kept = |stored: &Stored| stored.envelope.message.properties.is_persistent();
        let (kept, lost): (Vec<_>, _) = self.ready.take_all().into_iter().partition(is_kept);
        kept.into_iter().for_each(|stored| self.ready.insert(stored));
        lost.iter().map(|stored| stored.envelope.message.id).collect()
    }

    /// Called before each published copy, with whether its commit has more for this queue.
    pub(super) fn expect_more(&mut self, more_follow: bool) {
        if !std::mem::replace(&mut self.in_commit, more_follow) {
            self.batch_start = self.last_serial + 1;
        }
    }

    pub(super) fn head_predates_batch(&self) -> bool {
        self.ready.head().is_some_and(|head| head.serial < self.batch_start)
    }

    fn lane_for(&self, envelope: &Envelope) -> u8 {
        let priority = envelope.message.properties.priority.unwrap_or(0);
        match self.kind {
            QueueKind::Classic | QueueKind::Stream => priority.min(self.settings.max_priority),
            QueueKind::Quorum if priority >= HIGH_PRIORITY => HIGH,
            QueueKind::Quorum => NORMAL,
        }
    }

    /// Returns how many ready messages are ahead of it.
    pub(super) fn push(&mut self, envelope: Envelope, now: Millis) -> usize {
        let ttl = self.settings.message_ttl.into_iter().chain(envelope.notes().ttl).min();
        let lane = self.lane_for(&envelope);
        let ahead = self.ready.ahead_of(lane);
        let (serial, expires) = (next(&mut self.last_serial), ttl.map(|ttl| now.saturating_add(ttl)));
        self.ready.insert(Stored { envelope, serial, returns: 0, lane, expires, came_back_overdue: false });
        self.pass.new_arrival = true;
        self.pass.checks_head |= self.ready.len() == 1;
        ahead
    }

    pub(super) fn pop(&mut self) -> Option<Stored> {
        self.pass.checks_head = true;
        self.ready.pop().inspect(|stored| self.pass.last_out = Some(stored.envelope.message.id))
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
        now: Millis,
    ) -> Option<(Envelope, DiscardCause)> {
        self.pass.checks_head = true;
        stored.returns += 1;
        stored.came_back_overdue = stored.expires.is_some_and(|expiry| expiry < now);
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

    /// With TTL 0 and nowhere to dead-letter it, a classic queue does not store what has to wait.
    pub(super) fn drops_arrivals(&self) -> bool {
        let Settings { message_ttl, dead_letter_exchange, .. } = &self.settings;
        !self.is_quorum() && self.ready.len() > 0 && *message_ttl == Some(0) && dead_letter_exchange.is_none()
    }

    pub(super) fn checks_head(&self) -> bool {
        if self.is_quorum() {
            !self.in_commit || self.head_predates_batch()
        } else {
            self.pass.checks_head || self.ready.len() == 0
        }
    }

    pub(super) fn must_push_out(&self) -> bool {
        (self.settings.overflow == Overflow::DropHead || self.pass.trims)
            && self.settings.is_exceeded(100, self.ready.len(), self.ready.bytes())
    }

    /// Only the head is ever looked at, so a message behind it may outstay its TTL.
    pub(super) fn head_expiry(&self) -> Option<Millis> {
        self.ready.head()?.expires
    }

    /// Marks a pass as due, and tells whether none was.
    pub(super) fn newly_due(&mut self) -> bool {
        !std::mem::replace(&mut self.pass.due, true)
    }

    pub(super) fn end_pass(&mut self, now: Millis) -> Pass {
        if self.is_quorum() {
            self.gate.review(&self.settings, &self.ready);
            self.ticker.note_total(now, self.total());
        }
        std::mem::take(&mut self.pass)
    }

    pub(super) fn unexpired_count(&self, now: Millis) -> usize {
        let expired = |stored: &&Stored| stored.expires.is_some_and(|expiry| expiry <= now);
        self.ready.len() - self.ready.iter().take_while(expired).count()
    }
}
