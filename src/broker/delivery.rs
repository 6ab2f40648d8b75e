//! The delivery pass: the one place where a queue's ready messages leave it.

use std::{mem, rc::Rc};

use super::{
    Broker, Choice, DiscardCause, Fact, Handover, Outlook, QueueId, Timer, Work,
    channel::{Channel, Unacked},
    envelope::Envelope,
    queue::Holder,
};
use crate::amqp::{ChannelId, Delivery, Name, Reply, Value};

/// One thing that a pass may do with the head of a queue.
#[derive(Clone, Copy)]
enum Move {
    Deliver,
    PushOut,
    Expire,
}

impl Broker {
    /// Tells whether the queue took the message.
    pub(super) fn enqueue(&mut self, id: QueueId, envelope: Envelope, refused: bool) -> bool {
        let queue = &self.queues[&id];
        if refused || queue.turns_away(&envelope) {
            self.discard(id, envelope, DiscardCause::TurnedAway);
            return false;
        }
        let outlook = if queue.consumers.is_empty() {
            Outlook::NoConsumer
        } else if queue
            .consumers
            .anyone_ready(|channel| self.channels.get(&channel).is_some_and(Channel::has_room))
        {
            Outlook::ConsumerReady
        } else {
            Outlook::ConsumersFull
        };
        let (address, message, now) = (queue.address.clone(), envelope.message.id, self.now);
        let ahead = self.existing_queue_mut(id).push(envelope, now);
        self.tell(Fact::Enqueued { queue: address, message, ahead, outlook });
        self.serve_later(id);
        true
    }

    pub(super) fn serve_later(&mut self, id: QueueId) {
        if self.newly_due(id) {
            self.work.push_back(Work::Serve(id));
        }
    }

    /// Runs the pass before any other pending work.
    pub(super) fn serve_next(&mut self, id: QueueId) {
        if self.newly_due(id) {
            self.work.push_front(Work::Serve(id));
        }
    }

    fn newly_due(&mut self, id: QueueId) -> bool {
        self.queue_mut(id).is_some_and(|queue| !mem::replace(&mut queue.pass.due, true))
    }

    /// Moves one message, and comes back if it did.
    pub(super) fn serve(&mut self, id: QueueId) {
        let Some(queue) = self.queue_mut(id) else { return };
        let moves = match (queue.pass.new_arrival, queue.is_quorum()) {
            // It gets its chance with a waiting consumer before any limit or TTL applies.
            (true, _) => [Move::Deliver, Move::PushOut, Move::Expire],
            (false, true) => [Move::Expire, Move::Deliver, Move::PushOut],
            (false, false) => [Move::PushOut, Move::Expire, Move::Deliver],
        };
        if let Some(channel) = queue.consumers.newly_active() {
            let queue = queue.address.clone();
            self.tell(Fact::ConsumerActivated { channel, queue });
        }
        if moves.into_iter().any(|it| self.make_move(id, it)) {
            return self.work.push_front(Work::Serve(id));
        }
        let queue = self.existing_queue_mut(id);
        queue.end_pass();
        let (acknowledged, expiry) = (queue.consumers.take_auto_acks(), queue.head_expiry());
        if mem::replace(&mut queue.head_timer, expiry) != expiry {
            self.set_timer(Timer::HeadExpires(id), expiry);
        }
        if acknowledged {
            self.serve_next(id);
        }
    }

    fn make_move(&mut self, id: QueueId, what: Move) -> bool {
        let queue = &self.queues[&id];
        let why = match what {
            Move::Deliver => return queue.ready_count() > 0 && self.deliver_head(id).is_some(),
            Move::PushOut if queue.must_push_out() => DiscardCause::PushedOut,
            Move::Expire if queue.head_expiry().is_some_and(|it| it <= self.now) => DiscardCause::Expired,
            Move::PushOut | Move::Expire => return false,
        };
        let head = self.existing_queue_mut(id).pop();
        head.map(|stored| self.discard(id, stored.envelope, why)).is_some()
    }

    fn deliver_head(&mut self, id: QueueId) -> Option<()> {
        let has_room = |channel| self.channels.get(&channel).is_some_and(Channel::has_room);
        let (consumer, why) = Rc::make_mut(self.queues.get_mut(&id)?).consumers.choose(has_room)?;
        let (channel, consumer_tag, auto_ack) = (consumer.channel, consumer.tag.clone(), consumer.auto_ack);
        let delivery = self.hand_over(id, channel, Some(consumer_tag.clone()), auto_ack, why)?;
        self.send(channel, Reply::Deliver { consumer_tag, delivery });
        Some(())
    }

    /// Takes the head of the queue for a consumer, or else for a `basic.get`.
    pub(super) fn hand_over(
        &mut self,
        id: QueueId,
        channel: ChannelId,
        consumer_tag: Option<Name>,
        auto_ack: bool,
        why: Choice,
    ) -> Option<Delivery> {
        let queue = self.queue_mut(id)?;
        let stored = queue.pop()?;
        let earlier = queue.earlier_deliveries(&stored);
        let (address, serial, redelivered) = (queue.address.clone(), stored.serial, earlier > 0);
        let mut message = stored.envelope.message.clone();
        let delivery_count = (queue.is_quorum() && redelivered).then_some(earlier);
        if let Some(count) = delivery_count {
            let headers = Rc::make_mut(&mut message).properties.headers.get_or_insert_default();
            headers.insert("x-delivery-count".into(), Value::Int(count.cast_signed()));
        }
        if !auto_ack {
            queue.hold_unacked(stored);
        }
        let state = self.channel_mut(channel);
        let tag = state.next_delivery_tag();
        if !auto_ack {
            let holder = consumer_tag.map_or(Holder::Get(tag), Holder::Consumer);
            state.await_answer(Unacked { tag, queue: id, serial, message: message.id, holder });
        }
        self.tell(Fact::Delivered(Handover {
            queue: address,
            message: message.id,
            channel,
            why,
            redelivered,
            delivery_count,
            auto_ack,
        }));
        Some(Delivery { delivery_tag: tag, redelivered, message })
    }
}
