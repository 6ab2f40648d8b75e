//! The life of a queue: declaring, purging and the several ways of deleting it.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    Consumers, Queue, QueueId,
    arguments::{ARGUMENTS, DEAD_LETTER_EXCHANGE, Settings},
};
use crate::{
    amqp::{Address, ChannelId, Fault, Name, QueueDeclare, QueueDelete, QueuePurge, Reply, Resource},
    broker::{
        Broker, Destination, Fact, QueueEnd, Timer,
        channel::PSEUDO_QUEUE,
        equivalence::{Equivalence, check_exchange_argument},
        next,
        vhost::{refuse_reserved, tidy_address},
    },
};

impl Broker {
    pub(in crate::broker) fn existing_queue(&self, address: &Address) -> Result<&Queue, Fault> {
        self.queue(address).ok_or_else(|| Fault::NotFound(Resource::Queue(address.clone())))
    }

    /// The queue, unless it is exclusive to another connection.
    pub(in crate::broker) fn usable_queue(
        &self,
        channel: ChannelId,
        address: &Address,
    ) -> Result<&Queue, Fault> {
        let queue = self.existing_queue(address)?;
        if queue.owner.is_some_and(|owner| owner != channel.connection) {
            Err(Fault::Locked(address.clone()))
        } else {
            Ok(queue)
        }
    }

    pub(in crate::broker) fn declare_queue(
        &mut self,
        channel: ChannelId,
        method: QueueDeclare,
    ) -> Result<Reply, Fault> {
        let mut address = tidy_address(self.vhost_of(channel), &method.queue);
        if address.name.starts_with(PSEUDO_QUEUE) {
            // This is how a server asks whether its caller is still there.
            self.reply_target(&address).ok_or_else(|| Fault::NotFound(Resource::Queue(address.clone())))?;
            return Ok(self.declared(channel, address, false, (0, 1)));
        }
        let mut created = false;
        if !method.passive {
            if address.name.is_empty() {
                address.name = Name::clipped(&format!("amq.gen-{}", self.serials.queue_name + 1));
            } else {
                refuse_reserved(Resource::Queue(address.clone()))?;
            }
            match self.queue(&address) {
                Some(current) => check_equivalent(channel, &method, current)?,
                None => {
                    self.create_queue(channel, address.clone(), method)?;
                    created = true;
                }
            }
        }
        let queue = self.usable_queue(channel, &address)?;
        let counts = (queue.ready_count(), queue.consumer_count());
        self.renew_lease(queue.id);
        Ok(self.declared(channel, address, created, counts))
    }

    fn declared(
        &mut self,
        channel: ChannelId,
        address: Address,
        created: bool,
        counts: (usize, usize),
    ) -> Reply {
        let queue = address.name.clone();
        self.channel_mut(channel).last_declared_queue = Some(queue.clone());
        self.tell(Fact::QueueDeclared { queue: address, created });
        Reply::QueueDeclareOk { queue, message_count: counts.0, consumer_count: counts.1 }
    }

    fn create_queue(
        &mut self,
        channel: ChannelId,
        address: Address,
        method: QueueDeclare,
    ) -> Result<(), Fault> {
        check_exchange_argument(Resource::Queue(address.clone()), &method.arguments, DEAD_LETTER_EXCHANGE)?;
        let settings = Settings::read(&address, &method.arguments)?;
        // A made-up name is used up only when its queue comes to be.
        self.serials.queue_name += u64::from(address.name.starts_with("amq.gen-"));
        let id = QueueId(next(&mut self.serials.queue));
        self.vhost_mut(&address.vhost).queues.insert(address.name.clone(), id);
        if method.exclusive {
            self.connection_mut(channel.connection).exclusive_queues.push(id);
        }
        let queue = Queue {
            id,
            address,
            durable: is_durable(&method),
            auto_delete: method.auto_delete,
            owner: method.exclusive.then_some(channel.connection),
            arguments: method.arguments,
            consumers: Consumers::new(settings.single_active),
            settings,
            due_for_service: false,
            just_arrived: false,
            head_timer: None,
            ready: BTreeMap::new(),
            ready_bytes: 0,
            unacked: BTreeMap::new(),
            last_serial: 0,
        };
        self.queues.insert(id, Rc::new(queue));
        Ok(())
    }

    /// Restarts the countdown of `x-expires`, which runs only while there is no consumer.
    pub(in crate::broker) fn renew_lease(&mut self, id: QueueId) {
        let queue = &self.queues[&id];
        if let Some(span) = queue.settings.expires {
            self.set_timer(Timer::QueueExpires(id), queue.consumers.is_empty().then_some(self.now + span));
        }
    }

    pub(in crate::broker) fn purge_queue(
        &mut self,
        channel: ChannelId,
        method: &QueuePurge,
    ) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        let id = self.usable_queue(channel, &address)?.id;
        let lost: Vec<_> = std::iter::from_fn(|| self.queue_mut(id)?.pop())
            .map(|stored| stored.envelope.message.id)
            .collect();
        let message_count = lost.len();
        self.tell(Fact::Purged { queue: address, lost });
        self.serve_later(id);
        Ok(Reply::QueuePurgeOk { message_count })
    }

    pub(in crate::broker) fn delete_queue(
        &mut self,
        channel: ChannelId,
        method: &QueueDelete,
    ) -> Result<Reply, Fault> {
        let address = self.named_queue(channel, &method.queue)?;
        let address = tidy_address(&address.vhost, &address.name);
        if self.queue(&address).is_none() {
            return Ok(Reply::QueueDeleteOk { message_count: 0 });
        }
        let queue = self.usable_queue(channel, &address)?;
        let message_count = queue.ready_count();
        if method.if_empty && message_count > 0 {
            return Err(Fault::NotEmpty(address));
        }
        if method.if_unused && !queue.consumers.is_empty() {
            return Err(Fault::InUse(Resource::Queue(address)));
        }
        self.remove_queue(queue.id, QueueEnd::Asked);
        Ok(Reply::QueueDeleteOk { message_count })
    }

    pub(in crate::broker) fn remove_queue(&mut self, id: QueueId, why: QueueEnd) {
        let Some(queue) = self.queues.remove(&id) else { return };
        let address = &queue.address;
        self.vhost_mut(&address.vhost).queues.remove(&address.name);
        if let Some(owner) = queue.owner.and_then(|owner| self.connections.get_mut(&owner)) {
            owner.exclusive_queues.retain(|owned| *owned != id);
        }
        self.set_timer(Timer::HeadExpires(id), None);
        self.set_timer(Timer::QueueExpires(id), None);
        let lost = queue.slots().map(|slot| slot.message.id).collect();
        self.tell(Fact::QueueDeleted { queue: address.clone(), why, lost });
        for consumer in queue.consumers.iter() {
            self.cancel_from_broker(address, consumer);
        }
        self.remove_bindings(self.bindings_into(&address.vhost, &Destination::Queue(address.name.clone())));
    }
}

/// An exclusive queue cannot outlive its connection, whatever the client asks.
fn is_durable(method: &QueueDeclare) -> bool {
    method.durable && !method.exclusive
}

fn check_equivalent(channel: ChannelId, received: &QueueDeclare, current: &Queue) -> Result<(), Fault> {
    if current.owner != received.exclusive.then_some(channel.connection) {
        return Err(Fault::Locked(current.address.clone()));
    }
    let same = Equivalence(Resource::Queue(current.address.clone()));
    same.flag("durable", is_durable(received), current.durable)?;
    same.flag("auto_delete", received.auto_delete, current.auto_delete)?;
    ARGUMENTS.iter().try_for_each(|(name, _)| same.argument(name, &received.arguments, &current.arguments))
}
