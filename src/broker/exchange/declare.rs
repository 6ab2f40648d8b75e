//! Declaring and deleting exchanges.

use std::rc::Rc;

use super::{ALTERNATE_EXCHANGE, Exchange, ExchangeKind, HashedPart, delayed_type};
use crate::{
    amqp::{
        Address, Capacity, ChannelId, ExchangeDeclare, ExchangeDelete, Fault, Name, Resource, Right,
        Unsimulated, Value,
    },
    broker::{
        Binding, Broker, Destination, Fact, Policies, StandIn,
        equivalence::Equivalence,
        vhost::{is_reserved, refuse_default_exchange, refuse_reserved, tidy_address},
    },
};

impl Broker {
    pub(in crate::broker) fn declare_exchange(
        &mut self,
        channel: ChannelId,
        method: ExchangeDeclare,
    ) -> Result<(), Fault> {
        let address = tidy_address(self.vhost_of(channel), &method.exchange);
        if method.passive {
            refuse_default_exchange(&address)?;
            self.require_to_ask(channel, Resource::Exchange(address.clone()))?;
            self.existing_exchange(&address)?;
            self.tell(Fact::ExchangeDeclared { exchange: address, created: false });
            return Ok(());
        }
        let kind = self.exchange_kind(&method.kind)?;
        refuse_default_exchange(&address)?;
        let resource = Resource::Exchange(address.clone());
        self.require(channel, Right::Configure, resource.clone())?;

        if let Some(current) = self.exchange(&address) {
            check_equivalent(&Equivalence(resource), &method, current)?;
            self.tell(Fact::ExchangeDeclared { exchange: address, created: false });
            return Ok(());
        }
        refuse_reserved(resource.clone())?;
        self.require_onward(channel, resource.clone(), &method.arguments, ALTERNATE_EXCHANGE)?;
        let ExchangeDeclare { kind: type_name, durable, auto_delete, internal, arguments, .. } = method;
        let is_delayed = kind == ExchangeKind::Delayed;
        let kind = if is_delayed { self.exchange_kind(&delayed_type(&arguments)?)? } else { kind };
        if kind == ExchangeKind::ConsistentHash {
            HashedPart::of(&arguments)?;
        }
        self.reserve(channel.connection, Capacity::Exchanges, &arguments)?;
        let declared = Exchange {
            is_delayed,
            type_name,
            durable,
            auto_delete,
            internal,
            arguments,
            ..Exchange::new(address.clone(), kind)
        };
        self.tell(Fact::ExchangeDeclared { exchange: address.clone(), created: true });
        let policies = self.policies_for(&address, None);
        if policies != Policies::default() {
            self.tell_policies(resource, &policies);
        }
        self.vhost_mut(&address.vhost)
            .exchanges
            .insert(address.name, Rc::new(Exchange { policies, ..declared }));
        Ok(())
    }

    fn exchange_kind(&self, name: &Name) -> Result<ExchangeKind, Fault> {
        match ExchangeKind::named(name, self.profile) {
            Some(kind) => Ok(kind),
            None if self.stand_ins.contains(&StandIn::ExchangeType(name.clone())) => {
                Ok(ExchangeKind::Unknown)
            }
            None if ExchangeKind::LEFT_OUT.contains(&name.as_str()) => {
                Err(Fault::NotSimulated(Unsimulated::ExchangeType(name.clone())))
            }
            None => Err(Fault::UnknownExchangeType(name.clone())),
        }
    }

    pub(in crate::broker) fn delete_exchange(
        &mut self,
        channel: ChannelId,
        method: &ExchangeDelete,
    ) -> Result<(), Fault> {
        let address = tidy_address(self.vhost_of(channel), &method.exchange);
        refuse_default_exchange(&address)?;
        if is_reserved(&address.name) {
            return Err(Fault::SystemExchange(address));
        }
        let resource = Resource::Exchange(address.clone());
        self.require(channel, Right::Configure, resource.clone())?;
        match self.exchange(&address) {
            // They leave an empty place in RabbitMQ's store, which it mistakes for an exchange.
            None if self.vhosts[&address.vhost].topic_permissions.contains_key(&address.name) => {
                return Err(Fault::Internal);
            }
            None => self.tell(Fact::NothingToDelete { resource }),
            Some(exchange) if method.if_unused && exchange.binding_count() > 0 => {
                return Err(Fault::InUse(resource));
            }
            Some(_) => {}
        }
        let orphans = self.remove_exchange(&address, false);
        self.remove_bindings(orphans);
        Ok(())
    }

    /// Returns the bindings from and to it, for the caller to remove.
    pub(in crate::broker) fn remove_exchange(
        &mut self,
        address: &Address,
        auto_delete: bool,
    ) -> Vec<Rc<Binding>> {
        let Some(exchange) = self.vhost_mut(&address.vhost).exchanges.remove(&address.name) else {
            return Vec::new();
        };
        self.vhost_mut(&address.vhost).topic_permissions.remove(&address.name);
        self.forget_name(address);
        self.tell(Fact::ExchangeDeleted { exchange: address.clone(), auto_delete });
        let mut orphans = self.bindings_into(&address.vhost, &Destination::Exchange(address.name.clone()));
        orphans.extend(exchange.bindings().cloned());
        orphans
    }
}

fn check_equivalent(same: &Equivalence, received: &ExchangeDeclare, current: &Exchange) -> Result<(), Fault> {
    same.value("type", Some(&Value::text(&received.kind)), Some(&Value::text(&current.type_name)))?;
    same.flag("durable", received.durable, current.durable)?;
    same.flag("auto_delete", received.auto_delete, current.auto_delete)?;
    same.flag("internal", received.internal, current.internal)?;
    same.argument(ALTERNATE_EXCHANGE, &received.arguments, &current.arguments)
}
