//! Consumers as a channel sees them: starting, cancelling and limiting them, and `basic.get`.

use super::{Channel, PSEUDO_QUEUE, Unacked};
use crate::{
    amqp::{Address, Cancel, ChannelId, Consume, Fault, Get, Name, Qos, Reply},
    broker::{
        Broker, Choice, Fact, QueueEnd, QueueId, next,
        queue::{Consumer, ConsumerId, consumer_priority},
    },
};

/// The limit that `basic.qos` with `global` puts on all of a channel's consumers together.
#[derive(Clone, Debug)]
pub(super) struct SharedLimit {
    limit: usize,
    held: usize,
}

impl Channel {
    pub fn has_room(&self) -> bool {
        self.shared_limit.as_ref().is_none_or(|shared| shared.held < shared.limit)
    }

    pub fn next_delivery_tag(&mut self) -> u64 {
        next(&mut self.last_delivery_tag)
    }

    pub fn await_answer(&mut self, delivery: Unacked) {
        if let (Some(shared), Some(_)) = (&mut self.shared_limit, delivery.consumer) {
            shared.held += 1;
        }
        self.unacked.insert(delivery.tag, delivery);
    }
}

impl Broker {
    pub(super) fn set_prefetch(&mut self, id: ChannelId, method: &Qos) -> Result<Reply, Fault> {
        let &Qos { prefetch_size, prefetch_count: count, global_qos: shared } = method;
        if prefetch_size != 0 {
            return Err(Fault::NotImplemented(format!("prefetch_size!=0 ({prefetch_size})")));
        }
        let channel = self.channel_mut(id);
        // Setting the limit for each consumer lifts the shared one.
        let held = channel.shared_limit.take().map_or(channel.unacked.len(), |shared| shared.held);
        if !shared {
            channel.prefetch = count;
        } else if count > 0 {
            channel.shared_limit = Some(SharedLimit { limit: count.into(), held });
        }
        self.wake_consumers(id);
        self.tell(Fact::PrefetchSet { channel: id, count, shared });
        Ok(Reply::QosOk)
    }

    /// Gives back what these answered deliveries took of the channel's shared limit.
    pub(super) fn free_shared_limit(&mut self, id: ChannelId, deliveries: &[Unacked]) {
        let Some(shared) = self.channels.get_mut(&id).and_then(|it| it.shared_limit.as_mut()) else { return };
        shared.held =
            shared.held.saturating_sub(deliveries.iter().filter(|it| it.consumer.is_some()).count());
        self.wake_consumers(id);
    }

    fn wake_consumers(&mut self, channel: ChannelId) {
        let queues: Vec<_> = self.channels[&channel].consumers.values().map(|(queue, _)| *queue).collect();
        queues.into_iter().for_each(|queue| self.wake(queue, channel));
    }

    pub(super) fn consume(&mut self, channel: ChannelId, method: Consume) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        if self.channels[&channel].consumers.contains_key(&method.consumer_tag) {
            return Err(Fault::ConsumerTagInUse(method.consumer_tag));
        }
        if address.name.as_str() == PSEUDO_QUEUE {
            let consumer_tag = self.consume_replies(channel, &method.consumer_tag, method.no_ack)?;
            return Ok(Reply::ConsumeOk { consumer_tag });
        }
        let queue = self.usable_queue(channel, &address)?;
        let priority = consumer_priority(&address, &method.arguments)?;
        if !queue.consumers.admits(method.exclusive) {
            return Err(Fault::ExclusiveUse(address));
        }
        let queue = queue.id;
        let consumer = Consumer {
            id: ConsumerId(next(&mut self.serials.consumer)),
            channel,
            tag: self.tag_or_made_up(&method.consumer_tag),
            auto_ack: method.no_ack,
            exclusive: method.exclusive,
            priority,
            prefetch: self.channels[&channel].prefetch,
            unacked: 0,
        };
        let consumer_tag = consumer.tag.clone();
        self.channel_mut(channel).consumers.insert(consumer_tag.clone(), (queue, consumer.id));
        if let Some(queue) = self.queue_mut(queue) {
            queue.consumers.add(consumer);
        }
        self.tell(Fact::ConsumerStarted { channel, queue: address });
        self.renew_lease(queue);
        self.serve_later(queue);
        Ok(Reply::ConsumeOk { consumer_tag })
    }

    pub(super) fn tag_or_made_up(&mut self, tag: &Name) -> Name {
        if tag.is_empty() {
            Name::clipped(&format!("amq.ctag-{}", next(&mut self.serials.consumer_tag)))
        } else {
            tag.clone()
        }
    }

    /// What the consumer holds stays unacknowledged on the channel.
    pub(super) fn cancel(&mut self, id: ChannelId, consumer_tag: Name) -> Reply {
        let channel = self.channel_mut(id);
        if let Some(consumer) = channel.reply_consumer.take_if(|consumer| consumer.tag == consumer_tag) {
            self.tell(Fact::ConsumerCancelled { channel: id, queue: consumer.address, by_broker: false });
        } else if let Some((queue, consumer)) = channel.consumers.remove(&consumer_tag) {
            let address = self.queues[&queue].address.clone();
            self.tell(Fact::ConsumerCancelled { channel: id, queue: address, by_broker: false });
            self.remove_consumer(queue, consumer);
        }
        Reply::CancelOk { consumer_tag }
    }

    pub(super) fn remove_consumer(&mut self, id: QueueId, consumer: ConsumerId) {
        let Some(queue) = self.queue_mut(id) else { return };
        queue.consumers.remove(consumer);
        if queue.auto_delete && queue.consumers.is_empty() {
            self.remove_queue(id, QueueEnd::LastConsumerGone);
        } else {
            self.renew_lease(id);
            self.serve_later(id);
        }
    }

    /// Tells a consumer that its queue has gone.
    pub(in crate::broker) fn cancel_from_broker(&mut self, queue: &Address, consumer: &Consumer) {
        let Some(channel) = self.channels.get_mut(&consumer.channel) else { return };
        channel.consumers.remove(&consumer.tag);
        self.tell(Fact::ConsumerCancelled {
            channel: consumer.channel,
            queue: queue.clone(),
            by_broker: true,
        });
        self.send(
            consumer.channel,
            Reply::Cancel(Cancel { consumer_tag: consumer.tag.clone(), nowait: true }),
        );
    }

    pub(super) fn get(&mut self, channel: ChannelId, method: &Get) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        let queue = self.usable_queue(channel, &address)?.id;
        self.renew_lease(queue);
        let Some(delivery) = self.hand_over(queue, channel, None, method.no_ack, Choice::Get) else {
            self.tell(Fact::NothingToGet { channel, queue: address });
            return Ok(Reply::GetEmpty);
        };
        // The count leaves out what expires on reaching the head.
        self.serve_later(queue);
        Ok(Reply::GetOk { message_count: self.queues[&queue].unexpired_count(self.now), delivery })
    }
}
