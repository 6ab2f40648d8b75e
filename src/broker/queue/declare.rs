//! Declaring a queue, for the first time or again.

use std::rc::Rc;

use super::{
    Consumers, Pass, Queue, QueueId, QueueKind, Ready, Settings, State,
    arguments::{DEAD_LETTER_EXCHANGE, MASTER_LOCATOR, QUEUE_TYPE, check_queue_arguments},
    kind::{check_nameless, fill_in_type, stated_kind},
};
use crate::{
    amqp::{
        Address, Capacity, ChannelId, Deprecated, Fault, Name, QueueDeclare, Reply, Resource, Right, Value,
    },
    broker::{
        Broker, Fact, Policies, Profile,
        channel::DIRECT_REPLY_TO,
        equivalence::Equivalence,
        next,
        vhost::{MADE_UP_QUEUE, refuse_reserved, tidy_address},
    },
    shared_map::SharedMap,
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

    pub fn kind_if_declared(&self, vhost: &Name, mut method: QueueDeclare) -> Option<QueueKind> {
        fill_in_type(&mut method, &self.vhosts.get(vhost)?.default_queue_type);
        stated_kind(&self.with_type_resolved(vhost, &method))
    }

    fn asks_for_default_type(&self, method: &QueueDeclare) -> bool {
        let stated = method.arguments.get(QUEUE_TYPE).and_then(Value::as_text);
        stated == Some("undefined") || (stated == Some("") && self.profile.allows_empty_queue_type)
    }

    /// Puts the default type in the place of a word that asks for it. The queue's arguments keep the word.
    fn with_type_resolved(&self, vhost: &Name, method: &QueueDeclare) -> QueueDeclare {
        let mut resolved = method.clone();
        if self.asks_for_default_type(method) {
            resolved.arguments.insert(QUEUE_TYPE.into(), Value::text(&self.vhosts[vhost].default_queue_type));
        }
        resolved
    }

    pub(in crate::broker) fn declare_queue(
        &mut self,
        channel: ChannelId,
        mut method: QueueDeclare,
    ) -> Result<Reply, Fault> {
        let mut address = tidy_address(self.vhost_of(channel), &method.queue);
        if method.queue.starts_with(DIRECT_REPLY_TO) {
            self.check_listener(&address)?;
            return Ok(self.declared(channel, address, false, None, (0, 1)));
        }
        if method.passive {
            self.require_to_ask(channel, Resource::Queue(address.clone()))?;
        } else {
            fill_in_type(&mut method, &self.vhosts[&address.vhost].default_queue_type);
            let is_nameless = address.name.is_empty();
            if is_nameless {
                // RabbitMQ goes by the node's default type here, and not by that of the virtual host.
                if !self.asks_for_default_type(&method) {
                    check_nameless(&method)?;
                }
                let serial = next(&mut self.serials.queue_name);
                address.name = self.made_up_name(MADE_UP_QUEUE, serial);
            } else {
                refuse_reserved(Resource::Queue(address.clone()))?;
            }
            self.require(channel, Right::Configure, Resource::Queue(address.clone()))?;
            match self.queue(&address) {
                Some(current) => check_equivalent(self.profile, channel, &method, current)?,
                None => {
                    let outcome = self.create_queue(channel, address, method);
                    // This error does not quote the name, and made-up names count as clients see them.
                    if is_nameless && matches!(outcome, Err(Fault::Deprecated(_))) {
                        self.serials.queue_name -= 1;
                    }
                    return outcome;
                }
            }
        }
        let queue = self.usable_queue(channel, &address)?;
        let counts = (queue.reported_ready(self.now), queue.reported_consumers());
        let renewed = queue.time_allowed_unused().map(|_| queue.rules().is_renewed_by_declaring);
        if queue.rules().is_renewed_by_declaring {
            self.renew_lease(queue.id);
        }
        Ok(self.declared(channel, address, false, renewed, counts))
    }

    fn declared(
        &mut self,
        channel: ChannelId,
        address: Address,
        created: bool,
        renewed: Option<bool>,
        counts: (usize, usize),
    ) -> Reply {
        let queue = address.name.clone();
        self.channel_mut(channel).last_declared_queue = Some(queue.clone());
        self.tell(Fact::QueueDeclared { queue: address, created, renewed });
        Reply::QueueDeclareOk { queue, message_count: counts.0, consumer_count: counts.1 }
    }

    fn create_queue(
        &mut self,
        channel: ChannelId,
        address: Address,
        method: QueueDeclare,
    ) -> Result<Reply, Fault> {
        let resource = Resource::Queue(address.clone());
        self.require_onward(channel, resource.clone(), &method.arguments, DEAD_LETTER_EXCHANGE)?;
        let arguments = self.with_type_resolved(&address.vhost, &method).arguments;
        let kind = check_queue_arguments(&address, &arguments, self.profile)?;
        if !(method.durable || method.exclusive || self.profile.allows_transient_queues) {
            return Err(Fault::Deprecated(Deprecated::TransientQueues));
        }
        if method.arguments.contains_key(MASTER_LOCATOR) && !self.profile.allows_master_locator {
            return Err(Fault::Deprecated(Deprecated::MasterLocator));
        }
        self.check_queue_limit(&address)?;
        kind.check_properties(&address, &method)?;
        (kind.rules().check_last)(&method.arguments, self.profile)?;
        self.reserve(channel.connection, Capacity::Queues, &method.arguments)?;
        let reply = self.declared(channel, address.clone(), true, None, (0, 0));

        let policies = self.policies_for(&address, Some(kind));
        if policies != Policies::default() {
            self.tell_policies(resource, &policies);
        }
        let settings = Settings::resolve(kind, &method.arguments, &policies.definition(), self.profile);
        let id = QueueId(next(&mut self.serials.queue));
        self.vhost_mut(&address.vhost).queues.insert(address.name.clone(), id);
        if method.exclusive {
            self.connection_mut(channel.connection).exclusive_queues.insert(id);
        }
        let queue = Queue {
            id,
            address,
            kind,
            durable: is_durable(&method),
            auto_delete: method.auto_delete,
            owner: method.exclusive.then_some(channel.connection),
            arguments: method.arguments,
            policies,
            consumers: Consumers::new(kind.rules().consumers, settings.single_active),
            state: State::new(kind, &settings, self.now),
            settings,
            profile: self.profile,
            last_used: self.now,
            pass: Pass::default(),
            head_timer: None,
            ready: Ready::new(kind.rules().turns.filter(|_| !self.profile.has_strict_quorum_priorities)),
            unacked: SharedMap::new(),
            last_serial: 0,
        };
        self.queues.insert(id, Rc::new(queue));
        self.renew_lease(id);
        Ok(reply)
    }
}

/// An exclusive queue cannot outlive its connection, whatever the client asks.
fn is_durable(method: &QueueDeclare) -> bool {
    method.durable && !method.exclusive
}

fn check_equivalent(
    profile: &Profile,
    channel: ChannelId,
    received: &QueueDeclare,
    current: &Queue,
) -> Result<(), Fault> {
    if current.owner != received.exclusive.then_some(channel.connection) {
        return Err(Fault::Locked(current.address.clone()));
    }
    let same = Equivalence(Resource::Queue(current.address.clone()));
    same.flag("durable", is_durable(received), current.durable)?;
    same.flag("auto_delete", received.auto_delete, current.auto_delete)?;
    current
        .kind
        .arguments_on(profile)
        .try_for_each(|name| same.argument(name, &received.arguments, &current.arguments))
}
