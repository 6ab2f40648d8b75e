//! The state that only one type of queue has, and every operation that depends on the type.
//!
//! Each match here names every type. The rules themselves are in the folder of the type.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Batches, Chosen, Consumer, GateMoment, Holder, Overflow, Queue, QueueKind, Settings, Stored, classic,
    quorum, stream,
};
use crate::{
    amqp::{ChannelId, Consume, Fault, Message, Millis, Name},
    broker::{
        DiscardCause, Outlook, Precedence, PriorityEffect, ReaderStart, RequeueCause, channel::Unacked,
        envelope::Envelope, next,
    },
};
use State::{Classic, Quorum, Stream};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) enum State {
    Classic(classic::Classic),
    Quorum(Box<quorum::Quorum>),
    /// A stream has its messages here, so the operations on ready and unacknowledged ones never reach it.
    Stream(Box<stream::Stream>),
}

impl State {
    pub fn new(kind: QueueKind, settings: &Settings, now: Millis) -> Self {
        match kind {
            QueueKind::Classic => Classic(classic::Classic::default()),
            QueueKind::Quorum => Quorum(Box::new(quorum::Quorum::new(now))),
            QueueKind::Stream => Stream(Box::new(stream::Stream::new(settings, now))),
        }
    }
}

impl Queue {
    pub(super) fn stream(&self) -> Option<&stream::Stream> {
        match &self.state {
            Classic(_) | Quorum(_) => None,
            Stream(stream) => Some(stream),
        }
    }

    pub(super) fn stream_mut(&mut self) -> Option<&mut stream::Stream> {
        match &mut self.state {
            Classic(_) | Quorum(_) => None,
            Stream(stream) => Some(stream),
        }
    }
}

/// What only a quorum queue holds.
impl Queue {
    pub(super) fn quorum(&self) -> Option<&quorum::Quorum> {
        if let Quorum(quorum) = &self.state { Some(quorum) } else { None }
    }

    pub(super) fn quorum_mut(&mut self) -> Option<&mut quorum::Quorum> {
        if let Quorum(quorum) = &mut self.state { Some(quorum) } else { None }
    }

    /// Returns what a message counts towards `x-max-length-bytes`.
    pub(super) fn counted_bytes(&self, envelope: &Envelope) -> u64 {
        let with_properties = self.profile.quorum_counts_property_bytes && self.quorum().is_some();
        envelope.body_bytes() + if with_properties { envelope.property_bytes } else { 0 }
    }

    /// Tells whether the TTL is checked at the head of each priority, and not only of the whole queue.
    pub(super) fn checks_each_priority(&self) -> bool {
        self.profile.has_strict_quorum_priorities && self.quorum().is_some_and(|quorum| !quorum.in_commit)
    }
}

/// Arrivals.
impl Queue {
    /// Checks that the channel which publishes the message can hand it to this queue.
    pub(in crate::broker) fn check_message(&self, message: &Message) -> Result<(), Fault> {
        match self.state {
            Classic(_) | Quorum(_) => Ok(()),
            Stream(_) => stream::check_message(message),
        }
    }

    /// Returns the gate's present moment, if the queue refuses publishers through a gate.
    pub(in crate::broker) fn gate_moment(&self) -> Option<GateMoment> {
        match &self.state {
            Classic(_) | Stream(_) => None,
            Quorum(quorum) => Some(quorum.gate.now()),
        }
    }

    /// Tells whether the queue has told a channel that has published since that moment to stop.
    pub(in crate::broker) fn shuts_out(&self, publishing_since: GateMoment) -> bool {
        match &self.state {
            Classic(_) | Stream(_) => false,
            Quorum(quorum) => quorum.gate.refuses(publishing_since),
        }
    }

    /// Notes, before each published copy, whether its commit has more for this queue.
    pub(in crate::broker) fn expect_more(&mut self, more_follow: bool) {
        match &mut self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => quorum.expect_more(more_follow, self.last_serial + 1),
        }
    }

    /// Returns why the queue does not store an arrival, if it does not.
    pub(in crate::broker) fn refusal(&self, envelope: &Envelope) -> Option<DiscardCause> {
        match self.state {
            Classic(_) | Stream(_) => classic::refusal(envelope, &self.settings, &self.ready),
            Quorum(_) => None,
        }
    }

    pub(super) fn lane_for(&self, envelope: &Envelope) -> u8 {
        let priority = envelope.message.properties.priority;
        match self.state {
            Classic(_) | Stream(_) => classic::lane_for(priority.unwrap_or(0), &self.settings),
            Quorum(_) => quorum::lane_for(priority, self.profile),
        }
    }

    /// Returns what the priority will do for a message that is about to be enqueued.
    pub(in crate::broker) fn priority_effect(
        &self,
        envelope: &Envelope,
        outlook: Outlook,
    ) -> Option<PriorityEffect> {
        let priority = envelope.message.properties.priority;
        let goes_straight_on = self.ready.len() == 0 && outlook == Outlook::ConsumerReady;
        match self.state {
            Classic(_) if priority? == 0 => None,
            Classic(_) => classic::priority_effect(self.lane_for(envelope), goes_straight_on, &self.ready),
            Quorum(_) => quorum::priority_effect(priority, goes_straight_on, &self.ready, self.profile),
            Stream(_) => None,
        }
    }
}

/// The delivery pass.
impl Queue {
    /// Makes the next pass look at the TTL of the head.
    pub(in crate::broker) fn recheck_head(&mut self) {
        match &mut self.state {
            Classic(classic) => classic.checks_head = true,
            Quorum(_) | Stream(_) => {}
        }
    }

    pub(in crate::broker) fn checks_head(&self) -> bool {
        match &self.state {
            Classic(classic) => classic.checks_head || self.ready.len() == 0,
            Quorum(quorum) => quorum.checks_head(&self.ready),
            Stream(_) => false,
        }
    }

    /// Tells whether the TTL of the head applies before a consumer or a limit can take it.
    pub(in crate::broker) fn expires_first(&self) -> bool {
        match &self.state {
            Classic(_) | Stream(_) => false,
            Quorum(quorum) => {
                !self.pass.pushing_out && (!self.pass.new_arrival || quorum.head_predates_commit(&self.ready))
            }
        }
    }

    pub(in crate::broker) fn must_push_out(&self) -> bool {
        let trims = match &self.state {
            Classic(classic) => classic.trims,
            Quorum(_) => false,
            Stream(_) => return false,
        };
        let (count, bytes) = self.load();
        (trims || self.settings.overflow == Overflow::DropHead)
            && self.settings.is_exceeded(100, count, bytes)
    }

    /// Returns the messages and the bytes that count towards the length limits.
    pub fn load(&self) -> (usize, u64) {
        match &self.state {
            Classic(_) | Stream(_) => (self.ready.len(), self.ready.bytes()),
            Quorum(quorum) => quorum.load(&self.ready),
        }
    }

    pub(in crate::broker) fn earlier_deliveries(&self, stored: &Stored) -> u64 {
        match self.state {
            Classic(_) | Stream(_) => {
                classic::earlier_deliveries(stored, self.pass.new_arrival, self.profile)
            }
            Quorum(_) => quorum::earlier_deliveries(stored),
        }
    }

    /// Returns where deliveries wait for the end of the pass, if the queue sends them in batches.
    pub(in crate::broker) fn batches(&mut self) -> Option<&mut Batches> {
        match &mut self.state {
            Classic(_) | Stream(_) => None,
            Quorum(quorum) => Some(&mut quorum.batches),
        }
    }

    /// Returns the deliveries that have waited for it, if the queue sends them in batches.
    pub(in crate::broker) fn end_pass(&mut self, now: Millis) -> Option<Batches> {
        self.pass = Default::default();
        let total = self.total();
        match &mut self.state {
            Classic(classic) => {
                *classic = Default::default();
                None
            }
            Quorum(quorum) => Some(quorum.end_pass(now, &self.settings, &self.ready, total)),
            Stream(stream) => {
                stream.ticker.note_total(now, total);
                None
            }
        }
    }
}

/// Consumers and their answers.
impl Queue {
    /// Checks what only this type asks of a consumer. `prefetch` is its channel's limit for each consumer.
    pub(in crate::broker) fn check_consumer(&self, method: &Consume, prefetch: u16) -> Result<(), Fault> {
        match self.state {
            Classic(_) | Quorum(_) => Ok(()),
            Stream(_) => stream::check_consumer(&self.address, method, prefetch),
        }
    }

    /// Returns where the consumer starts, if it has a place of its own.
    pub(in crate::broker) fn add_consumer(
        &mut self,
        consumer: Consumer,
        now: Millis,
        start_date: Millis,
    ) -> Option<ReaderStart> {
        let (earlier, start) = match &mut self.state {
            Classic(_) => (None, None),
            Quorum(quorum) => (quorum.holders.cancelled.remove(&consumer.key()), None),
            Stream(stream) => (None, Some(stream.add_reader(&consumer, now, start_date))),
        };
        self.consumers.add(consumer, earlier);
        start
    }

    pub(in crate::broker) fn remove_consumer(&mut self, channel: ChannelId, tag: &Name) {
        let Some(consumer) = self.consumers.remove(channel, tag) else { return };
        match &mut self.state {
            Classic(_) => {}
            Quorum(quorum) => quorum.holders.cancel(consumer),
            Stream(stream) => stream.readers.remove(channel, tag),
        }
    }

    /// Flow control holds back the consumer, or lets it go on.
    pub(in crate::broker) fn set_stalled(&mut self, channel: ChannelId, tag: &Name, is_stalled: bool) {
        match &mut self.state {
            Classic(_) | Quorum(_) => self.consumers.set_stalled(channel, is_stalled),
            Stream(stream) => stream.readers.set_stalled(channel, tag, is_stalled),
        }
    }

    /// Returns the count in `queue.declare-ok`. The queue is in use while that is not 0.
    pub(super) fn reported_consumers(&self) -> usize {
        match &self.state {
            Classic(_) => self.consumers.len(),
            Quorum(quorum) => quorum.holders.reported_count(&self.consumers),
            Stream(_) => 0,
        }
    }

    /// Returns the `consumers` of `list_queues`.
    pub(in crate::broker) fn listed_consumers(&self) -> usize {
        self.consumers.listed_count()
            + self.quorum().map_or(0, |quorum| quorum.holders.without_subscription())
    }

    /// Tells whether an answer can leave the queue unused, which starts the countdown of `x-expires`.
    pub(in crate::broker) fn is_used_by_holders(&self) -> bool {
        match self.state {
            Classic(_) | Stream(_) => false,
            Quorum(_) => true,
        }
    }

    /// Notes a `basic.get` that awaits an answer.
    pub(in crate::broker) fn count_get(&mut self) {
        match &mut self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => quorum.holders.gets += 1,
        }
    }

    /// Notes a delivery to a consumer that will not answer it.
    pub(in crate::broker) fn count_auto_ack(&mut self, chosen: &Chosen) {
        match &mut self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => quorum.holders.auto_acks_due.push((chosen.channel, chosen.tag.clone())),
        }
    }

    pub(in crate::broker) fn awaits_auto_acks(&self) -> bool {
        match &self.state {
            Classic(_) | Stream(_) => false,
            Quorum(quorum) => quorum.awaits_auto_acks(),
        }
    }

    pub(in crate::broker) fn take_auto_acks(&mut self) {
        match &mut self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => quorum.holders.take_auto_acks(&mut self.consumers),
        }
    }

    /// Takes out a message that has been answered, which makes room with whoever held it.
    pub(in crate::broker) fn take_unacked(
        &mut self,
        channel: ChannelId,
        delivery: &Unacked,
    ) -> Option<Stored> {
        if let Holder::Consumer(tag) = &delivery.holder {
            self.consumers.credit((channel, tag.clone()));
        }
        match &mut self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => quorum.holders.release(channel, &delivery.holder),
        }
        self.unacked.remove(&delivery.serial)
    }

    /// Prepares messages that were rejected together for dead-lettering.
    pub(in crate::broker) fn prepare_rejected(&self, rejected: &mut [Stored], has_failed: bool) {
        let added = u64::from(has_failed && self.counts_failures());
        rejected.iter_mut().for_each(|stored| stored.envelope.failures += added);
        match self.state {
            Classic(_) | Stream(_) => classic::sort_rejected(rejected),
            Quorum(_) => {}
        }
    }

    /// Sorts what a closed channel held into the order in which the queue takes it back.
    pub(in crate::broker) fn sort_abandoned(&self, channel: ChannelId, deliveries: &mut [Unacked]) {
        match &self.state {
            Classic(_) | Stream(_) => {}
            Quorum(quorum) => {
                deliveries.sort_by_key(|delivery| quorum.holders.requeue_order(channel, &delivery.holder))
            }
        }
    }

    pub(in crate::broker) fn requeues_at_the_back(&self) -> bool {
        match self.state {
            Classic(_) | Stream(_) => false,
            Quorum(_) => quorum::requeues_at_the_back(&self.settings, self.profile),
        }
    }

    /// Returns why messages that are about to be put back will all stand ahead of the head, if they will.
    pub(in crate::broker) fn precedence(
        &self,
        returning: &[Stored],
        why: RequeueCause,
    ) -> Option<Precedence> {
        let head = self.ready.head()?;
        match self.state {
            Classic(_) | Stream(_) => classic::precedence(returning, head),
            Quorum(_) => quorum::precedence(why, head),
        }
    }

    pub(super) fn place_requeued(&mut self, stored: &mut Stored, why: RequeueCause) {
        match &mut self.state {
            Classic(classic) => classic.checks_head = true,
            Quorum(_) => quorum::requeue(stored, why, next(&mut self.last_serial)),
            Stream(_) => {}
        }
    }
}

/// Administration.
impl Queue {
    pub(super) fn before_new_settings(&mut self) {
        match &mut self.state {
            Classic(classic) => {
                *classic = classic::Classic {
                    checks_head: true,
                    trims: self.settings.overflow == Overflow::DropHead,
                }
            }
            Quorum(_) => {}
            Stream(stream) => stream.log.review_at_once(),
        }
    }

    pub(super) fn restart(&mut self, now: Millis) {
        match &mut self.state {
            Classic(classic) => *classic = classic::Classic { checks_head: true, trims: true },
            Quorum(quorum) => quorum.restart(now),
            Stream(stream) => stream.restart(&self.settings, now),
        }
    }

    pub(super) fn is_renewed_by_policies(&self) -> bool {
        self.quorum().is_none() || self.profile.policy_renews_quorum_queue
    }

    /// Returns when the queue notices that its `x-expires` has run out at this time.
    pub(super) fn notices_expiry(&self, time: Millis) -> Millis {
        match &self.state {
            Classic(_) | Stream(_) => time,
            Quorum(quorum) => quorum.ticker.first_after(time),
        }
    }

    /// Returns the `messages` of `rabbitmqctl list_queues`.
    pub(in crate::broker) fn reported_total(&self, now: Millis) -> usize {
        match &self.state {
            Classic(_) => self.total(),
            Quorum(quorum) => quorum.ticker.reported_total(now),
            Stream(stream) => stream.ticker.reported_total(now),
        }
    }

    /// Returns the count in `queue.declare-ok`, and the `messages_ready` of `rabbitmqctl list_queues`.
    pub(in crate::broker) fn reported_ready(&self, now: Millis) -> usize {
        match &self.state {
            Classic(_) | Quorum(_) => self.ready_count(),
            Stream(stream) => stream.ticker.reported_total(now),
        }
    }

    /// Returns the counts of messages and of consumers that a deletion looks at and tells.
    pub(in crate::broker) fn counts_for_deletion(&self) -> (usize, usize) {
        match self.state {
            Classic(_) | Quorum(_) => (self.ready_count(), self.consumers.len()),
            Stream(_) => (0, 0),
        }
    }
}
