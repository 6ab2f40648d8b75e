//! The delivery pass: the one place where a queue's ready messages leave it.

use super::{
    Broker, Choice, DiscardCause, Fact, Handover, Outlook, QueueId, Timer, Work,
    channel::{Channel, Unacked},
    envelope::Envelope,
    queue::ConsumerId,
};
use crate::amqp::{ChannelId, Delivery, Reply};
use std::rc::Rc;

impl Broker {
    /// Tells whether the queue took the message.
    pub(super) fn enqueue(&mut self, id: QueueId, envelope: Envelope) -> bool {
        let queue = &self.queues[&id];
        if queue.turns_away(&envelope) {
            self.discard(id, envelope, DiscardCause::TurnedAway);
            return false;
        }
        let outlook = if queue.consumers.is_empty() {
            Outlook::NoConsumer
        } else if queue.consumers.anyone_ready(|channel| self.channel_has_room(channel)) {
            Outlook::ConsumerReady
        } else {
            Outlook::ConsumersFull
        };
        let (address, message, now) = (queue.address.clone(), envelope.message.id, self.now);
        let ahead = self.queue_mut(id).map_or(0, |queue| queue.push(envelope, now));
        self.tell(Fact::Enqueued { queue: address, message, ahead, outlook });
        self.serve_later(id);
        true
    }

    fn channel_has_room(&self, channel: ChannelId) -> bool {
        self.channels.get(&channel).is_some_and(Channel::has_room)
    }

    /// Lets the channel's consumers that have room again back into the queue's rotation.
    pub(super) fn wake(&mut self, id: QueueId, channel: ChannelId) {
        if let Some(queue) = self.queue_mut(id) {
            queue.consumers.unblock(channel);
            self.serve_later(id);
        }
    }

    pub(super) fn serve_later(&mut self, id: QueueId) {
        if let Some(queue) = self.queue_mut(id)
            && !std::mem::replace(&mut queue.due_for_service, true)
        {
            self.work.push_back(Work::Serve(id));
        }
    }

    /// Moves one message, and comes back if it did.
    pub(super) fn serve(&mut self, id: QueueId) {
        let Some(queue) = self.queue_mut(id) else { return };
        // A new arrival gets its chance with a waiting consumer before any limit or TTL applies.
        let fresh = std::mem::take(&mut queue.just_arrived);
        if (fresh && self.deliver_head(id)) || self.discard_head(id) || self.deliver_head(id) {
            return self.work.push_front(Work::Serve(id));
        }
        let Some(queue) = self.queue_mut(id) else { return };
        queue.due_for_service = false;
        let expiry = queue.head_expiry();
        if std::mem::replace(&mut queue.head_timer, expiry) != expiry {
            self.set_timer(Timer::HeadExpires(id), expiry);
        }
    }

    fn discard_head(&mut self, id: QueueId) -> bool {
        let Some(why) = self.queues[&id].reason_to_discard_head(self.now) else { return false };
        let Some(stored) = self.queue_mut(id).and_then(|queue| queue.pop()) else { return false };
        self.discard(id, stored.envelope, why);
        true
    }

    fn deliver_head(&mut self, id: QueueId) -> bool {
        let Some(queue) = self.queues.get_mut(&id).filter(|queue| queue.ready_count() > 0) else {
            return false;
        };
        let has_room = |channel| self.channels.get(&channel).is_some_and(Channel::has_room);
        let Some((consumer, why)) = Rc::make_mut(queue).consumers.choose(has_room) else { return false };
        let (channel, consumer_tag) = (consumer.channel, consumer.tag.clone());
        let (consumer, auto_ack) = (consumer.id, consumer.auto_ack);
        let Some(delivery) = self.hand_over(id, channel, Some(consumer), auto_ack, why) else { return false };
        self.send(channel, Reply::Deliver { consumer_tag, delivery });
        true
    }

    /// Takes the head of the queue for a channel.
    pub(super) fn hand_over(
        &mut self,
        id: QueueId,
        channel: ChannelId,
        consumer: Option<ConsumerId>,
        auto_ack: bool,
        why: Choice,
    ) -> Option<Delivery> {
        let queue = self.queue_mut(id)?;
        let stored = queue.pop()?;
        let (address, serial, redelivered) = (queue.address.clone(), stored.serial, stored.redelivered);
        let message = stored.envelope.message.clone();
        if !auto_ack {
            queue.hold_unacked(stored, consumer);
        }
        let state = self.channel_mut(channel);
        let tag = state.next_delivery_tag();
        if !auto_ack {
            state.await_answer(Unacked { tag, queue: id, serial, message: message.id, consumer });
        }
        self.tell(Fact::Delivered(Handover {
            queue: address,
            message: message.id,
            channel,
            why,
            redelivered,
            auto_ack,
        }));
        Some(Delivery { delivery_tag: tag, redelivered, message })
    }
}
