//! A stream's own way of taking a message in, delivering it, and hearing the answer.

use std::{mem, rc::Rc};

use super::{STREAM_OFFSET, Stream, StreamOffset, conversion::as_delivered, readers::Reading};
use crate::{
    amqp::{ChannelId, Message, Millis},
    broker::{
        Broker, DeliveryDetails, Fact, Outlook, QueueId, ReaderStart, RetentionLimit, Timer, Work,
        channel::{Disposition, Unacked},
        delivery::OutgoingDelivery,
        envelope::Envelope,
        queue::{Consumer, Holder},
    },
};

impl Stream {
    pub fn add_reader(&mut self, consumer: &Consumer, now: Millis, start_date: Millis) -> ReaderStart {
        let asked = StreamOffset::parse(consumer.arguments.get(STREAM_OFFSET)).unwrap_or(StreamOffset::Next);
        let (offset, end) = (self.log.find(asked, now, start_date), self.log.end());
        self.readers.add(consumer, offset);
        let skipped = offset.min(end) - self.log.start();
        ReaderStart { asked, offset, skipped, waiting: end.saturating_sub(offset) }
    }
}

impl Broker {
    pub(super) fn stream_mut(&mut self, id: QueueId) -> &mut Stream {
        self.existing_queue_mut(id).stream_mut().expect("the caller has seen that the queue is a log")
    }

    pub(in crate::broker) fn append(&mut self, id: QueueId, envelope: &Envelope) {
        let now = self.now;
        let stream = self.stream_mut(id);
        let (offset, ahead) = (stream.log.end(), stream.log.len());
        let message = Rc::new(as_delivered(envelope, offset));
        stream.log.append(message.clone(), now);
        stream.readers.wake();
        self.memory.free(envelope.weight());
        self.memory.take(message.weight());
        self.serve_later(id);
        let queue = &self.queues[&id];
        self.tell(Fact::Enqueued {
            queue: queue.address.clone(),
            message: message.id,
            ahead,
            outlook: Outlook::Appended { offset, consumers: queue.consumer_count() },
            priority: None,
        });
    }

    /// Delivers one message or removes one segment, and comes back if it did.
    pub(in crate::broker) fn serve_log(&mut self, id: QueueId) {
        let (now, queue) = (self.now, &self.queues[&id]);
        let (address, retention) = (queue.address.clone(), queue.settings.retention);
        let stream = self.stream_mut(id);
        if let Some(Reading { channel, tag, offset, message, why }) = stream.readers.read(&stream.log) {
            self.tell(Fact::Delivered(DeliveryDetails {
                queue: address,
                message: message.id,
                channel,
                why,
                redelivered: false,
                delivery_count: None,
                acquired_count: None,
                auto_ack: false,
            }));
            self.count_unsent(channel.connection, &message);
            let kept_as = Some((id, offset));
            self.deliver(tag, OutgoingDelivery { channel, message, redelivered: false, kept_as });
        } else if let Some((limit, removed)) = stream.log.truncate(&retention, now) {
            self.note_removed(id, &removed, limit);
        } else {
            let review = stream.log.review;
            let queue = self.existing_queue_mut(id);
            queue.end_pass(now);
            if mem::replace(&mut queue.head_timer, review) != review {
                self.set_timer(Timer::HeadExpires(id), review);
            }
            return;
        }
        self.work.push_front(Work::Serve(id));
    }

    pub(super) fn note_removed(&mut self, id: QueueId, removed: &[Rc<Message>], limit: RetentionLimit) {
        self.memory.free(removed.iter().map(|message| message.weight()).sum());
        let lost = removed.iter().map(|message| message.id).collect();
        self.tell(Fact::Truncated { queue: self.queues[&id].address.clone(), lost, limit });
    }

    /// Every answer does the same to a stream: it makes room for one more delivery.
    pub(in crate::broker) fn settle_in_log(
        &mut self,
        id: QueueId,
        channel: ChannelId,
        answer: Disposition,
        deliveries: &[Unacked],
    ) {
        let readers = &mut self.stream_mut(id).readers;
        for delivery in deliveries {
            if let Holder::Consumer(tag) = &delivery.holder {
                readers.credit(channel, tag);
            }
        }
        let queue = self.queues[&id].address.clone();
        let messages = deliveries.iter().map(|delivery| delivery.message);
        match answer {
            Disposition::Ack => messages.for_each(|message| {
                self.tell(Fact::Acked { channel, queue: queue.clone(), message, stays: true })
            }),
            Disposition::Discard { .. } | Disposition::Requeue(_) => {
                let requeue = if let Disposition::Requeue(why) = answer { Some(why) } else { None };
                self.tell(Fact::NotTakenBack { channel, queue, messages: messages.collect(), requeue });
            }
        }
        self.serve_next(id);
    }
}
