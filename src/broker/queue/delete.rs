//! Purging a queue, and the several ways of deleting it.

use super::{DEFAULT_CONSUMER_TIMEOUT, QueueId};
use crate::{
    amqp::{Address, ChannelId, Fault, QueueDelete, QueuePurge, Reply, Resource, Right},
    broker::{Broker, Destination, Fact, QueueEnd, Timer, vhost::tidy_address},
};

impl Broker {
    /// Restarts the countdown of `x-expires`, which runs only while there is no consumer.
    pub(in crate::broker) fn renew_lease(&mut self, id: QueueId) {
        self.existing_queue_mut(id).last_used = self.now;
        self.set_lease_timer(id);
    }

    /// Applies the `x-expires` that new policies have left the queue with.
    pub(in crate::broker) fn revise_lease(&mut self, id: QueueId) {
        if self.queues[&id].is_renewed_by_policies() {
            self.renew_lease(id)
        } else {
            self.set_lease_timer(id)
        }
    }

    fn set_lease_timer(&mut self, id: QueueId) {
        let queue = &self.queues[&id];
        let end = |span| queue.notices_expiry(queue.last_used.saturating_add(span).max(self.now));
        self.set_timer(Timer::QueueExpires(id), queue.time_allowed_unused().map(end));
    }

    pub(in crate::broker) fn purge_queue(
        &mut self,
        channel: ChannelId,
        method: &QueuePurge,
    ) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        self.require(channel, Right::Read, Resource::Queue(address.clone()))?;
        if self.is_reply_address(&address) {
            return Ok(Reply::QueuePurgeOk { message_count: 0 });
        }
        Ok(Reply::QueuePurgeOk { message_count: self.purge(self.usable_queue(channel, &address)?.id)? })
    }

    pub(in crate::broker) fn purge(&mut self, id: QueueId) -> Result<usize, Fault> {
        let queue = self.existing_queue_mut(id);
        queue.check_removal("queue.purge")?;
        let weight = queue.weight();
        let mut lost: Vec<_> =
            queue.ready.take_all().iter().map(|stored| stored.envelope.message.id).collect();
        let profile = queue.profile;
        lost.extend(queue.quorum_mut().map(|quorum| quorum.purge(profile)).unwrap_or_default());
        let freed = weight - queue.weight();
        let queue = queue.address.clone();
        let count = lost.len();
        self.memory.free(freed);
        self.tell(Fact::Purged { queue, lost });
        self.set_retry_timer(id);
        self.set_letter_timer(id);
        self.serve_later(id);
        Ok(count)
    }

    pub(in crate::broker) fn delete_queue(
        &mut self,
        channel: ChannelId,
        method: &QueueDelete,
    ) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        let address = tidy_address(&address.vhost, &address.name);
        self.require(channel, Right::Configure, Resource::Queue(address.clone()))?;
        if self.queue(&address).is_none() {
            self.tell(Fact::NothingToDelete { resource: Resource::Queue(address) });
            return Ok(Reply::QueueDeleteOk { message_count: 0 });
        }
        let (message_count, _) = self.usable_queue(channel, &address)?.counts_for_deletion();
        self.delete_queue_if(address, method.if_unused, method.if_empty)?;
        Ok(Reply::QueueDeleteOk { message_count })
    }

    pub(in crate::broker) fn delete_queue_if(
        &mut self,
        address: Address,
        unused: bool,
        empty: bool,
    ) -> Result<(), Fault> {
        let queue = self.existing_queue(&address)?;
        if !queue.rules().allows_conditional_delete && (unused || empty) {
            return Err(Fault::ConditionalDelete(address, if unused { "if-unused" } else { "if-empty" }));
        }
        let (messages, consumers) = queue.counts_for_deletion();
        if empty && messages > 0 {
            return Err(Fault::NotEmpty(address));
        }
        if unused && consumers > 0 {
            return Err(Fault::InUse(Resource::Queue(address)));
        }
        self.remove_queue(queue.id, QueueEnd::Asked);
        Ok(())
    }

    pub(in crate::broker) fn remove_unused_queue(&mut self, id: QueueId) {
        if let Some(declaring_renews) =
            self.queues.get(&id).map(|queue| queue.rules().is_renewed_by_declaring)
        {
            self.remove_queue(id, QueueEnd::Unused { declaring_renews });
        }
    }

    pub(in crate::broker) fn remove_queue(&mut self, id: QueueId, why: QueueEnd) {
        let Some(queue) = self.queues.remove(&id) else { return };
        let address = &queue.address;
        self.memory.free(queue.weight());
        self.vhost_mut(&address.vhost).queues.remove(&address.name);
        self.forget_name(address);
        if let Some(owner) = queue.owner.and_then(|owner| self.connections.get_mut(&owner)) {
            owner.exclusive_queues.remove(&id);
        }
        self.set_timer(Timer::HeadExpires(id), None);
        self.set_timer(Timer::QueueExpires(id), None);
        if queue.unacked_count() > 0 && queue.settings.consumer_timeout != Some(DEFAULT_CONSUMER_TIMEOUT) {
            // Their channels still wait for answers, now with the default timeout.
            self.watch_all_channels();
        }
        self.set_timer(Timer::RetryDue(id), None);
        self.set_timer(Timer::DeadLettersDue(id), None);
        let lost = queue.slots().map(|slot| slot.message.id).collect();
        self.tell(Fact::QueueDeleted { queue: address.clone(), why, lost });
        for consumer in queue.consumers.iter() {
            self.cancel_from_broker(address, consumer);
        }
        self.remove_bindings(self.bindings_into(&address.vhost, &Destination::Queue(address.name.clone())));
    }
}
