//! The delivery pass: the one place where a queue's ready messages leave it.

use std::{mem, rc::Rc};

use super::{
    Broker, Choice, DiscardCause, Fact, Handover, Outlook, QueueId, Timer, Work,
    channel::Channel,
    envelope::Envelope,
    queue::{Consumer, Pass},
};
use crate::{
    amqp::{ChannelId, Message, Name, Reply, Value},
    ordered::unshared,
};

/// A message that has left its queue, and has yet to get its delivery tag.
#[derive(Clone, Debug)]
pub(super) struct Parcel {
    channel: ChannelId,
    pub message: Rc<Message>,
    pub redelivered: bool,
    /// The queue and the serial number under which it awaits an answer, unless under auto-ack.
    pub kept_as: Option<(QueueId, u64)>,
}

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
            self.discard(
                id,
                envelope,
                if refused { DiscardCause::ShutOut } else { DiscardCause::TurnedAway },
            );
            return false;
        }
        if queue.drops_arrivals() {
            self.discard(id, envelope, DiscardCause::CannotWait);
            return true;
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

    pub(super) fn check_head(&mut self, id: QueueId) {
        if let Some(queue) = self.queue_mut(id) {
            queue.pass.checks_head = true;
            self.serve_later(id);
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
        let Pass { new_arrival, pushing_out, .. } = queue.pass;
        let has_head = queue.ready_count() > 0;
        // A new arrival gets its chance with a waiting consumer before any limit or TTL applies.
        let moves = if queue.is_quorum() && !pushing_out && (!new_arrival || queue.head_predates_batch()) {
            [Move::Expire, Move::Deliver, Move::PushOut]
        } else if new_arrival {
            [Move::Deliver, Move::PushOut, Move::Expire]
        } else {
            [Move::PushOut, Move::Expire, Move::Deliver]
        };
        if let Some(channel) = queue.consumers.newly_active() {
            let queue = queue.address.clone();
            self.tell(Fact::ConsumerActivated { channel, queue });
        }
        if has_head && moves.into_iter().any(|it| self.make_move(id, it)) {
            return self.work.push_front(Work::Serve(id));
        }
        let now = self.now;
        let queue = self.existing_queue_mut(id);
        let expiry = if queue.checks_head() { queue.head_expiry() } else { queue.head_timer };
        let mut batches = queue.end_pass(now).batches;
        let awaits_auto_acks = !queue.in_commit && queue.consumers.awaits_auto_acks();
        let moves_timer = mem::replace(&mut queue.head_timer, expiry) != expiry;
        while let Some((_, batch)) = batches.pop_first() {
            batch.into_iter().for_each(|(consumer_tag, parcel)| self.deliver(consumer_tag, parcel));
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
            queue.consumers.take_auto_acks();
            self.serve_next(id);
        }
    }

    fn make_move(&mut self, id: QueueId, what: Move) -> bool {
        let queue = &self.queues[&id];
        let why = match what {
            Move::Deliver => return self.deliver_head(id).is_some(),
            Move::PushOut if queue.must_push_out() => DiscardCause::PushedOut,
            Move::Expire if queue.checks_head() && queue.head_expiry().is_some_and(|it| it <= self.now) => {
                DiscardCause::Expired
            }
            Move::PushOut | Move::Expire => return false,
        };
        let queue = self.existing_queue_mut(id);
        queue.pass.pushing_out = why == DiscardCause::PushedOut;
        queue.pop().map(|stored| self.discard(id, stored.envelope, why)).is_some()
    }

    fn deliver_head(&mut self, id: QueueId) -> Option<()> {
        let has_room = |channel| self.channels.get_mut(&channel).is_some_and(|it| it.has_room_for(id));
        let (consumer, why) = unshared(self.queues.get_mut(&id)?).consumers.choose(has_room)?;
        let Consumer { channel, ref tag, auto_ack, serial, .. } = *consumer;
        let consumer_tag = tag.clone();
        let parcel = self.hand_over(id, channel, auto_ack, why)?;
        if self.queues[&id].is_quorum() && self.channels[&channel].info().consumers > 1 {
            self.existing_queue_mut(id).pass.batches.get_or_default(serial).push((consumer_tag, parcel));
        } else {
            self.deliver(consumer_tag, parcel);
        }
        Some(())
    }

    fn deliver(&mut self, consumer_tag: Name, parcel: Parcel) {
        let channel = parcel.channel;
        let delivery = self.channel_mut(channel).number_delivery(parcel, Some(consumer_tag.clone()));
        self.send(channel, Reply::Deliver { consumer_tag, delivery });
    }

    /// Takes the head of the queue for a channel.
    pub(super) fn hand_over(
        &mut self,
        id: QueueId,
        channel: ChannelId,
        auto_ack: bool,
        why: Choice,
    ) -> Option<Parcel> {
        let queue = self.queue_mut(id)?;
        let stored = queue.pop()?;
        let earlier = queue.earlier_deliveries(&stored);
        let (address, redelivered) = (queue.address.clone(), earlier > 0);
        let mut message = stored.envelope.message.clone();
        let delivery_count = (queue.is_quorum() && redelivered).then_some(earlier);
        if let Some(count) = delivery_count {
            let headers = Rc::make_mut(&mut message).properties.headers.get_or_insert_default();
            headers.insert("x-delivery-count".into(), Value::Int(count.cast_signed()));
        }
        let kept_as = (!auto_ack).then_some((id, stored.serial));
        if auto_ack {
            self.memory.free(stored.envelope.weight());
        } else {
            queue.hold_unacked(stored);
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
        Some(Parcel { channel, message, redelivered, kept_as })
    }
}
