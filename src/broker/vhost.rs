//! A virtual host: one namespace of exchanges and queues, and the bindings between them.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use super::{Binding, Destination, Exchange, ExchangeKind, QueueId};
use crate::amqp::{Address, Fault, Name, Resource};

#[derive(Clone, Debug)]
pub(super) struct VirtualHost {
    pub exchanges: BTreeMap<Name, Rc<Exchange>>,
    pub queues: BTreeMap<Name, QueueId>,
    /// The bindings again, by destination, so that deleting one does not search every exchange.
    pub incoming: BTreeMap<Destination, BTreeSet<Rc<Binding>>>,
}

const TRACE_EXCHANGE: &str = "amq.rabbitmq.trace";

const PREDECLARED: [(&str, ExchangeKind); 7] = [
    ("", ExchangeKind::Direct),
    ("amq.direct", ExchangeKind::Direct),
    ("amq.fanout", ExchangeKind::Fanout),
    ("amq.headers", ExchangeKind::Headers),
    ("amq.match", ExchangeKind::Headers),
    (TRACE_EXCHANGE, ExchangeKind::Topic),
    ("amq.topic", ExchangeKind::Topic),
];

impl VirtualHost {
    pub fn new(vhost: &Name) -> Self {
        let exchanges = PREDECLARED.map(|(name, kind)| {
            let mut exchange = Exchange::new(Address::new(vhost, &name.into()), kind);
            exchange.durable = true;
            exchange.internal = name == TRACE_EXCHANGE;
            (name.into(), Rc::new(exchange))
        });
        Self { exchanges: exchanges.into(), queues: BTreeMap::new(), incoming: BTreeMap::new() }
    }
}

/// RabbitMQ leaves line breaks out of the names that it declares, binds and deletes.
pub(super) fn tidy_address(vhost: &Name, name: &Name) -> Address {
    Address::new(vhost, &Name::clipped(&name.replace(['\n', '\r'], "")))
}

pub(super) fn is_reserved(name: &str) -> bool {
    name.starts_with("amq.")
}

pub(super) fn refuse_reserved(resource: Resource) -> Result<(), Fault> {
    if is_reserved(&resource.address().name) { Err(Fault::ReservedName(resource)) } else { Ok(()) }
}

pub(super) fn refuse_default_exchange(exchange: &Address) -> Result<(), Fault> {
    if exchange.name.is_empty() { Err(Fault::DefaultExchange) } else { Ok(()) }
}
