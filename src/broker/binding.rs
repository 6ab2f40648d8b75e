//! Binding and unbinding, and the auto-delete exchanges that go with their last binding.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Broker, DIRECT_REPLY_TO, ExchangeKind, Fact,
    vhost::{refuse_default_exchange, tidy_address},
};
use crate::{
    amqp::{Address, ChannelId, ExchangeBind, Fault, Name, QueueBind, Resource, Right, Table},
    shared_map::SharedSet,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct Binding {
    pub source: Address,
    pub destination: Destination,
    pub key: Name,
    /// They are sorted, since their order makes no other binding. Their types do.
    pub arguments: Table,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum Destination {
    Queue(Name),
    Exchange(Name),
}

impl Destination {
    pub fn name(&self) -> &Name {
        let (Self::Queue(name) | Self::Exchange(name)) = self;
        name
    }

    /// Gives what RabbitMQ sorts destinations by, which puts exchanges before queues.
    pub(super) fn erlang_order(&self) -> (bool, &Name) {
        (matches!(self, Self::Queue(_)), self.name())
    }
}

impl Broker {
    pub(super) fn queue_binding(&self, channel: ChannelId, method: QueueBind) -> Result<Binding, Fault> {
        let queue = self.named_queue(channel, &method.queue)?;
        let both_left_out = method.queue.is_empty() && method.routing_key.is_empty();
        Ok(Binding {
            source: tidy_address(&queue.vhost, &method.exchange),
            destination: Destination::Queue(tidy_address(&queue.vhost, &queue.name).name),
            key: if both_left_out { queue.name } else { method.routing_key },
            arguments: method.arguments.sorted(),
        })
    }

    pub(super) fn exchange_binding(&self, channel: ChannelId, method: ExchangeBind) -> Binding {
        let vhost = self.vhost_of(channel);
        let destination = tidy_address(vhost, &method.destination);
        Binding {
            source: tidy_address(vhost, &method.source),
            destination: Destination::Exchange(destination.name),
            key: method.routing_key,
            arguments: method.arguments.sorted(),
        }
    }

    /// Binding and unbinding both write to the destination and read from the source.
    fn check_rights(&mut self, channel: ChannelId, binding: &Binding) -> Result<(), Fault> {
        let destination = binding.source.sibling(binding.destination.name());
        if let Destination::Queue(name) = &binding.destination {
            let is_for_replies = name.strip_prefix(DIRECT_REPLY_TO).is_some_and(|rest| rest.starts_with('.'));
            if is_for_replies && !self.profile.allows_binding_reply_addresses {
                return Err(Fault::BindReplyAddress);
            }
            self.require(channel, Right::Write, Resource::Queue(destination))?;
        } else {
            self.require(channel, Right::Write, Resource::Exchange(destination.clone()))?;
            refuse_default_exchange(&destination)?;
        }
        refuse_default_exchange(&binding.source)?;
        self.require(channel, Right::Read, Resource::Exchange(binding.source.clone()))?;
        let source = self.exchange(&binding.source).cloned();
        source.map_or(Ok(()), |source| self.require_key(channel, Right::Read, &source, &binding.key))
    }

    pub(super) fn bind(&mut self, channel: ChannelId, binding: Binding) -> Result<(), Fault> {
        self.check_rights(channel, &binding)?;
        let source = self.existing_exchange(&binding.source)?;
        let destination = binding.source.sibling(binding.destination.name());
        match binding.destination {
            Destination::Queue(_) if self.is_reply_address(&destination) => {}
            Destination::Queue(_) => self.existing_queue(&destination).map(drop)?,
            Destination::Exchange(_) => self.existing_exchange(&destination).map(drop)?,
        }
        if source.kind == ExchangeKind::Topic {
            self.profile.check_topic_key(&binding.key)?;
        }
        source.check_binding(&binding, self.profile)?;
        self.check_destination_access(channel, &binding)?;
        if !source.has_binding(&binding) {
            self.reserve_binding(channel.connection, &binding)?;
        }

        let binding = Rc::new(binding);
        let vhost = self.vhost_mut(&binding.source.vhost);
        let created = vhost.incoming.entry(binding.destination.clone()).or_default().insert(binding.clone());
        if created && let Some(source) = vhost.exchanges.get_mut(&binding.source.name) {
            Rc::make_mut(source).add_binding(binding.clone());
        }
        self.tell(Fact::Bound { binding, created });
        Ok(())
    }

    pub(super) fn unbind(&mut self, channel: ChannelId, binding: Binding) -> Result<(), Fault> {
        self.check_rights(channel, &binding)?;
        let binding = Rc::new(binding);
        let existed = self.exchange(&binding.source).is_some_and(|source| source.has_binding(&binding));
        if existed {
            self.check_destination_access(channel, &binding)?;
        }
        self.tell(Fact::Unbound { binding: binding.clone(), existed });
        if existed {
            self.remove_bindings(vec![binding]);
        }
        Ok(())
    }

    fn check_destination_access(&self, channel: ChannelId, binding: &Binding) -> Result<(), Fault> {
        let address = binding.source.sibling(binding.destination.name());
        match (&binding.destination, self.queue(&address)) {
            (Destination::Queue(_), Some(_)) => self.usable_queue(channel, &address).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn existing_exchange(&self, address: &Address) -> Result<&Rc<super::Exchange>, Fault> {
        self.exchange(address).ok_or_else(|| Fault::NotFound(Resource::Exchange(address.clone())))
    }

    pub(super) fn bindings_into(&self, vhost: &Name, destination: &Destination) -> Vec<Rc<Binding>> {
        self.vhosts[vhost].incoming.get(destination).into_iter().flat_map(SharedSet::iter).cloned().collect()
    }

    /// An auto-delete exchange that loses its last binding goes too, and so do the bindings into it.
    pub(super) fn remove_bindings(&mut self, mut to_remove: Vec<Rc<Binding>>) {
        let profile = self.profile;
        while let Some(binding) = to_remove.pop() {
            let vhost = self.vhost_mut(&binding.source.vhost);
            if let Some(incoming) = vhost.incoming.get_mut(&binding.destination) {
                incoming.remove(&binding);
                if incoming.is_empty() {
                    vhost.incoming.remove(&binding.destination);
                }
            }
            let Some(source) = vhost.exchanges.get_mut(&binding.source.name).map(Rc::make_mut) else {
                continue;
            };
            source.remove_binding(&binding, profile);
            if source.auto_delete && source.binding_count() == 0 {
                to_remove.extend(self.remove_exchange(&binding.source, true));
            }
        }
    }
}
