//! The delivery pass: the one place where a queue's ready messages leave it.

use std::{mem, rc::Rc};

use super::{
    Broker, Choice, DeliveryDetails, DiscardCause, Fact, Outlook, Output, Queue, QueueId, Timer, Work,
    attempts::{ACQUIRED_COUNT, DELIVERY_COUNT},
    channel::Channel,
    envelope::{Envelope, Origin},
    existing,
    queue::{Chosen, Consumer},
};
use crate::{
    amqp::{ChannelId, Message, Name, Reply, Value},
    shared_map::unshared,
};

/// A message that has left its queue, and has yet to get its delivery tag.
#[derive(Clone, Debug)]
pub(super) struct OutgoingDelivery {
    pub channel: ChannelId,
    pub message: Rc<Message>,
    pub redelivered: bool,
    /// The queue and the serial number under which it awaits an answer, unless under auto-ack.
    pub kept_as: Option<(QueueId, u64)>,
}

/// One thing that a pass may do with the head of a queue.
#[derive(Clone, Copy)]
enum HeadAction {
    Deliver,
    PushOut,
    Expire,
    /// Expire the first message of a lower priority.
    ExpireBehind,
}

impl HeadAction {
    /// A new arrival gets its chance with a waiting consumer before any limit or TTL applies.
    fn order_for(queue: &Queue) -> [Self; 4] {
        if queue.expires_first() {
            [Self::Expire, Self::Deliver, Self::PushOut, Self::ExpireBehind]
        } else if queue.pass.new_arrival {
            [Self::Deliver, Self::PushOut, Self::Expire, Self::ExpireBehind]
        } else {
            [Self::PushOut, Self::Expire, Self::Deliver, Self::ExpireBehind]
        }
    }
}

impl Broker {
    /// Tells whether the queue took the message.
    pub(super) fn enqueue(&mut self, id: QueueId, envelope: Envelope, origin: Option<Origin>) -> bool {
        let queue = existing(&mut self.queues, id);
        let refused = origin.is_some_and(|origin| origin.refused);
        if let Some(origin) = origin {
            queue.expect_more(origin.more_follow && !refused);
        }
        if let Some(why) = if refused { Some(DiscardCause::ShutOut) } else { queue.refusal(&envelope) } {
            self.discard(id, envelope, why);
            // A message that expires on arrival was taken all the same.
            return why == DiscardCause::CannotWait;
        }
        if queue.rules().is_log {
            self.append(id, &envelope);
            return true;
        }
        let outlook = if queue.consumers.iter().all(Consumer::is_passed_over) {
            Outlook::NoConsumer
        } else if queue
            .consumers
            .anyone_ready(|channel| self.channels.get(&channel).is_some_and(Channel::has_room))
        {
            Outlook::ConsumerReady
        } else if queue.consumers.is_any_stalled() {
            Outlook::ConsumerStalled
        } else {
            Outlook::ConsumersFull
        };
        let (address, message) = (queue.address.clone(), envelope.message.id);
        let priority = queue.priority_effect(&envelope, outlook);
        let ahead = queue.push(envelope, self.now);
        if queue.newly_due() {
            self.work.push_back(Work::Serve(id));
        }
        self.tell(Fact::Enqueued { queue: address, message, ahead, outlook, priority });
        true
    }

    pub(super) fn serve_later(&mut self, id: QueueId) {
        if self.queue_mut(id).is_some_and(Queue::newly_due) {
            self.work.push_back(Work::Serve(id));
        }
    }

    pub(super) fn check_head(&mut self, id: QueueId) {
        if let Some(queue) = self.queue_mut(id) {
            queue.recheck_head();
            self.serve_later(id);
        }
    }

    /// Runs the pass before any other pending work.
    pub(super) fn serve_next(&mut self, id: QueueId) {
        if self.queue_mut(id).is_some_and(Queue::newly_due) {
            self.work.push_front(Work::Serve(id));
        }
    }

    /// Moves one message, and comes back if it did.
    pub(super) fn serve(&mut self, id: QueueId) {
        let Some(mut queue) = self.queues.get_mut(&id).map(unshared) else { return };
        if queue.rules().is_log {
            return self.serve_log(id);
        }
        if let Some(channel) = queue.consumers.newly_active() {
            let queue = queue.address.clone();
            self.outputs.push_back(Output::Fact(Fact::ConsumerActivated { channel, queue }));
        }
        if queue.ready_count() > 0 {
            let must_push_out = queue.must_push_out();
            let has_expired =
                queue.checks_head() && queue.head_expiry().is_some_and(|expiry| expiry <= self.now);
            let is_called_for = |action: &HeadAction| match action {
                HeadAction::Deliver => true,
                HeadAction::PushOut => must_push_out,
                HeadAction::Expire | HeadAction::ExpireBehind => has_expired,
            };
            let mut actions = HeadAction::order_for(queue).into_iter().filter(is_called_for);
            if actions.any(|action| self.act_on_head(id, action)) {
                return self.work.push_front(Work::Serve(id));
            }
            queue = existing(&mut self.queues, id);
        }
        if queue.ready_count() == 0 {
            for channel in queue.consumers.suspended_channels() {
                self.channels.get_mut(channel).into_iter().for_each(|channel| channel.note_empty(id));
            }
        }
        let expiry = if queue.checks_head() { queue.head_expiry() } else { queue.head_timer };
        let batches = queue.end_pass(self.now);
        let awaits_auto_acks = queue.awaits_auto_acks();
        let moves_timer = mem::replace(&mut queue.head_timer, expiry) != expiry;
        if let Some(batches) = batches {
            batches
                .into_values()
                .flatten()
                .for_each(|(consumer_tag, outgoing)| self.deliver(consumer_tag, outgoing));
        }
        if moves_timer {
            self.set_timer(Timer::HeadExpires(id), expiry);
        }
        if awaits_auto_acks {
            self.work.push_back(Work::AutoAck(id));
        }
    }

    pub(super) fn auto_ack(&mut self, id: QueueId) {
        if let Some(queue) = self.queue_mut(id) {
            queue.take_auto_acks();
            self.serve_next(id);
        }
    }

    fn act_on_head(&mut self, id: QueueId, what: HeadAction) -> bool {
        let now = self.now;
        let taken = match what {
            HeadAction::Deliver => return self.deliver_head(id).is_some(),
            HeadAction::PushOut => {
                self.existing_queue_mut(id).pop().map(|stored| (stored.envelope, DiscardCause::PushedOut))
            }
            HeadAction::Expire => self.existing_queue_mut(id).pop_expired(now),
            HeadAction::ExpireBehind => self.existing_queue_mut(id).pop_expired_behind(now),
        };
        let Some((envelope, why)) = taken else { return false };
        self.existing_queue_mut(id).pass.pushing_out = why == DiscardCause::PushedOut;
        self.discard(id, envelope, why);
        true
    }

    fn deliver_head(&mut self, id: QueueId) -> Option<()> {
        let has_room = |channel| self.channels.get_mut(&channel).is_some_and(|state| state.has_room_for(id));
        let queue = unshared(self.queues.get_mut(&id)?);
        let chosen = queue.consumers.choose(has_room)?;
        if chosen.auto_ack {
            queue.count_auto_ack(&chosen);
        }
        let Chosen { channel, tag: consumer_tag, auto_ack, serial, why } = chosen;
        // Batches show only on a channel with several consumers, so only its deliveries wait.
        let waits = queue.batches().is_some() && self.channels[&channel].info().consumers > 1;
        let outgoing = self.take_head_for(id, channel, auto_ack, why)?;
        if waits && let Some(batches) = self.existing_queue_mut(id).batches() {
            batches.get_or_default(serial).push((consumer_tag, outgoing));
        } else {
            self.deliver(consumer_tag, outgoing);
        }
        Some(())
    }

    pub(super) fn deliver(&mut self, consumer_tag: Name, outgoing: OutgoingDelivery) {
        let channel = outgoing.channel;
        let delivery = self.number_delivery(outgoing, Some(consumer_tag.clone()));
        self.send(channel, Reply::Deliver { consumer_tag, delivery });
    }

    /// Takes the head of the queue for a channel.
    pub(super) fn take_head_for(
        &mut self,
        id: QueueId,
        channel: ChannelId,
        auto_ack: bool,
        why: Choice,
    ) -> Option<OutgoingDelivery> {
        let queue = self.queue_mut(id)?;
        let stored = queue.pop()?;
        let (address, redelivered) = (queue.address.clone(), queue.earlier_deliveries(&stored) > 0);
        let mut message = stored.envelope.full_message().clone();
        let (delivery_count, acquired_count) =
            if redelivered { queue.delivery_counts(&stored) } else { (None, None) };
        for (name, count) in [(DELIVERY_COUNT, delivery_count), (ACQUIRED_COUNT, acquired_count)] {
            if let Some(count) = count {
                let headers = Rc::make_mut(&mut message).properties.headers.get_or_insert_default();
                headers.insert(name.into(), Value::long(count.cast_signed()));
            }
        }
        let kept_as = (!auto_ack).then_some((id, stored.serial));
        if auto_ack {
            self.memory.free(stored.envelope.weight());
        } else {
            queue.hold_unacked(stored);
        }
        self.tell(Fact::Delivered(DeliveryDetails {
            queue: address,
            message: message.id,
            channel,
            why,
            redelivered,
            delivery_count,
            acquired_count,
            auto_ack,
        }));
        self.count_unsent(channel.connection, &message);
        Some(OutgoingDelivery { channel, message, redelivered, kept_as })
    }
}
