//! Consumers as a channel sees them: starting, cancelling and limiting them, and `basic.get`.

use std::mem;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Channel, DIRECT_REPLY_TO, Unacked};
use crate::{
    amqp::{Address, Capacity, ChannelId, Consume, Delivery, Fault, Get, Name, Qos, Reply, Resource, Right},
    broker::{
        Broker, Choice, Fact, PrefetchScope, QueueEnd, QueueId, Work,
        delivery::OutgoingDelivery,
        next,
        queue::{Consumer, Holder, check_consumer_arguments},
    },
    shared_map::unshared,
};

/// The limit that `basic.qos` with `global` puts on all of a channel's consumers together.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct SharedLimit {
    limit: usize,
    held: usize,
}

impl Channel {
    pub fn has_room(&self) -> bool {
        self.shared_limit.as_ref().is_none_or(|shared| shared.held < shared.limit)
    }

    /// Tells whether the channel has room. If it has none, the queue is served again when it does.
    pub fn has_room_for(&mut self, queue: QueueId) -> bool {
        if !self.has_room() {
            self.held_back.insert(queue);
        }
        self.has_room()
    }

    /// A queue without messages does not compete for the room, so it is told of it in any case.
    pub fn note_empty(&mut self, queue: QueueId) {
        if self.held_back.remove(&queue) {
            self.held_back_empty.insert(queue);
        }
    }

    pub fn next_delivery_tag(&mut self) -> u64 {
        next(&mut self.last_delivery_tag)
    }

    /// Gives back what these deliveries took of the shared limit, and tells whether that made room.
    pub(super) fn free_shared_limit(&mut self, answered: &[Unacked]) -> bool {
        let was_full = !self.has_room();
        if let Some(shared) = &mut self.shared_limit {
            let counted = answered.iter().filter(|delivery| matches!(delivery.holder, Holder::Consumer(_)));
            shared.held = shared.held.saturating_sub(counted.count());
        }
        was_full && self.has_room()
    }
}

impl Broker {
    /// Each open channel, with the queue of each of its consumers.
    pub fn consumers_by_channel(&self) -> impl Iterator<Item = (ChannelId, impl Iterator<Item = &Address>)> {
        self.channels.iter().map(|(id, channel)| {
            (*id, channel.consumers.values().filter_map(|queue| Some(&self.queues.get(queue)?.address)))
        })
    }

    /// Gives a delivery its tag, and starts its consumer timeout. A `basic.get` has no consumer tag.
    pub(in crate::broker) fn number_delivery(
        &mut self,
        outgoing: OutgoingDelivery,
        consumer_tag: Option<Name>,
    ) -> Delivery {
        let OutgoingDelivery { channel: id, message, redelivered, kept_as } = outgoing;
        let (now, channel) = (self.now, self.channel_mut(id));
        channel.wake(now);
        let tag = channel.next_delivery_tag();
        if let Some((queue, serial)) = kept_as {
            if let (Some(shared), Some(_)) = (&mut channel.shared_limit, &consumer_tag) {
                shared.held += 1;
            }
            let is_oldest = channel.unacked.is_empty();
            let holder = consumer_tag.map_or(Holder::Get(tag), Holder::Consumer);
            let mut delivery =
                Unacked { tag, queue, serial, message: message.id, holder, since: now, deadline: None };
            if !self.profile.channels_time_out_consumers {
                delivery.deadline = self.set_deadline(id, &delivery);
            }
            self.channel_mut(id).unacked.insert(tag, delivery);
            if is_oldest {
                self.watch_oldest_delivery(id);
            }
        }
        Delivery { delivery_tag: tag, redelivered, message }
    }

    pub(super) fn set_prefetch(&mut self, id: ChannelId, method: &Qos) -> Result<Reply, Fault> {
        let &Qos { prefetch_size, prefetch_count: count, global_qos } = method;
        if prefetch_size != 0 {
            return Err(Fault::NotImplemented(format!("prefetch_size!=0 ({prefetch_size})")));
        }
        let scope = match (global_qos, self.profile.has_shared_prefetch) {
            (false, _) => PrefetchScope::EachConsumer,
            (true, true) => PrefetchScope::Channel,
            (true, false) => PrefetchScope::GlobalIgnored,
        };
        let channel = self.channel_mut(id);
        // Setting the limit for each consumer lifts the shared one.
        let held = channel.shared_limit.take().map_or(channel.unacked.len(), |shared| shared.held);
        if scope != PrefetchScope::Channel {
            channel.prefetch = count;
        } else if count > 0 {
            channel.shared_limit = Some(SharedLimit { limit: count.into(), held });
        }
        self.unblock_consumers(id);
        self.tell(Fact::PrefetchSet { channel: id, count, scope });
        Ok(Reply::QosOk)
    }

    pub(in crate::broker) fn unblock_consumers(&mut self, id: ChannelId) {
        let Some(channel) = self.channels.get_mut(&id).filter(|channel| channel.has_room()) else { return };
        for emptied in mem::take(&mut channel.held_back_empty) {
            match self.queues.get_mut(&emptied).map(unshared) {
                Some(queue) if queue.ready_count() == 0 => queue.consumers.unblock(id),
                _ => _ = channel.held_back.insert(emptied),
            }
        }
        if !channel.held_back.is_empty() {
            self.work.push_back(Work::ServeHeldBack(id));
        }
    }

    /// RabbitMQ tells every queue that there is room, and those that come too late are held back again. Telling
    /// them one by one while the room lasts comes to the same, and costs only what is delivered.
    pub(in crate::broker) fn serve_held_back(&mut self, id: ChannelId) {
        let channel = self.channels.get_mut(&id).filter(|channel| channel.has_room());
        let Some(queue) = channel.and_then(|channel| channel.held_back.pop_first()) else { return };
        self.queue_mut(queue).into_iter().for_each(|queue| queue.consumers.unblock(id));
        self.work.push_front(Work::ServeHeldBack(id));
        self.serve_next(queue);
    }

    pub(super) fn consume(&mut self, channel: ChannelId, method: Consume) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        if self.channels[&channel].consumers.contains_key(&method.consumer_tag) {
            return Err(Fault::ConsumerTagInUse(method.consumer_tag));
        }
        if address.name.as_str() == DIRECT_REPLY_TO {
            let consumer_tag = self.consume_replies(channel, &method.consumer_tag, method.no_ack)?;
            return Ok(Reply::ConsumeOk { consumer_tag });
        }
        self.require(channel, Right::Read, Resource::Queue(address.clone()))?;
        if self.is_reply_address(&address) {
            return Err(Fault::ConsumeReplyAddress(address));
        }
        let queue = self.usable_queue(channel, &address)?;
        let priority = check_consumer_arguments(&address, queue.kind, &method.arguments, self.profile)?;
        let timeout = queue.timeout_for_consumer(&method.arguments)?;
        queue.check_consumer(&method, self.channels[&channel].prefetch)?;
        if !queue.consumers.obeys_shared_prefetch() && self.channels[&channel].shared_limit.is_some() {
            return Err(Fault::SharedPrefetch(address));
        }
        if !queue.consumers.admits(method.exclusive) {
            return Err(Fault::ExclusiveUse(address));
        }
        let queue = queue.id;
        self.reserve(channel.connection, Capacity::Consumers, &method.arguments)?;
        let consumer_tag = self.tag_or_made_up(&method.consumer_tag);
        let state = self.channel_mut(channel);
        state.consumers.insert(consumer_tag.clone(), queue);
        let consumer =
            Consumer::new(channel, consumer_tag.clone(), method, priority, state.prefetch, timeout);
        let (now, start_date) = (self.now, self.start_date());
        let start = self.existing_queue_mut(queue).add_consumer(consumer, now, start_date);
        if self.connections[&channel.connection].unsent.is_stalled() {
            self.existing_queue_mut(queue).set_stalled(channel, &consumer_tag, true);
        }
        self.tell(Fact::ConsumerStarted { channel, queue: address.clone() });
        if let Some(start) = start {
            self.tell(Fact::ReaderPlaced { channel, queue: address, start });
        }
        self.renew_lease(queue);
        self.serve_later(queue);
        Ok(Reply::ConsumeOk { consumer_tag })
    }

    pub(super) fn tag_or_made_up(&mut self, tag: &Name) -> Name {
        if tag.is_empty() {
            let serial = next(&mut self.serials.consumer_tag);
            self.made_up_name("amq.ctag-", serial)
        } else {
            tag.clone()
        }
    }

    /// What the consumer holds stays unacknowledged on the channel.
    pub(super) fn cancel(&mut self, id: ChannelId, consumer_tag: Name) -> Reply {
        let channel = self.channel_mut(id);
        if let listener @ Some(_) = channel.reply_consumer.take_if(|consumer| consumer.tag == consumer_tag) {
            self.tell(Fact::ConsumerCancelled {
                channel: id,
                queue: self.pseudo_queue(id),
                by_broker: false,
            });
            self.stop_listening(listener);
        } else if let Some(queue) = channel.consumers.remove(&consumer_tag) {
            let address = self.queues[&queue].address.clone();
            self.tell(Fact::ConsumerCancelled { channel: id, queue: address, by_broker: false });
            self.remove_consumer(queue, id, &consumer_tag);
        }
        Reply::CancelOk { consumer_tag }
    }

    pub(super) fn remove_consumer(&mut self, id: QueueId, channel: ChannelId, tag: &Name) {
        let Some(queue) = self.queue_mut(id) else { return };
        queue.remove_consumer(channel, tag);
        if queue.auto_delete && queue.consumers.is_empty() {
            self.remove_queue(id, QueueEnd::LastConsumerGone);
        } else {
            self.renew_lease(id);
            self.check_head(id);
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
        // A channel that deletes its own queue hears of this after `queue.delete-ok`.
        self.work.push_back(Work::Cancel(consumer.channel, consumer.tag.clone()));
    }

    pub(super) fn get(&mut self, channel: ChannelId, method: &Get) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        self.require(channel, Right::Read, Resource::Queue(address.clone()))?;
        if self.is_reply_address(&address) {
            return Err(Fault::GetReplyAddress(address));
        }
        let queue = self.usable_queue(channel, &address)?;
        queue.check_removal("basic.get")?;
        if queue.settings.single_active && !queue.rules().allows_get_with_single_active {
            return Err(Fault::GetWithSingleActive(address));
        }
        let id = queue.id;
        let outgoing = self.take_head_for(id, channel, method.no_ack, Choice::Get);
        let delivery = outgoing.map(|outgoing| self.number_delivery(outgoing, None));
        if delivery.is_some() && !method.no_ack {
            self.existing_queue_mut(id).count_get();
        }
        self.renew_lease(id);
        let Some(delivery) = delivery else {
            self.tell(Fact::NothingToGet { channel, queue: address });
            return Ok(Reply::GetEmpty);
        };
        self.serve_later(id);
        let queue = &self.queues[&id];
        let counts_early = queue.rules().get_counts_expiring && !method.no_ack;
        let message_count = if counts_early { queue.ready_count() } else { queue.unexpired_count(self.now) };
        Ok(Reply::GetOk { message_count, delivery })
    }
}
