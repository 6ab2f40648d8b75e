//! A virtual host: one namespace of exchanges and queues, and the bindings between them.

use std::{cell::OnceCell, collections::HashMap, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Binding, Broker, Destination, Exchange, ExchangeKind, Permissions, Policies, Policy, QueueId, QueueKind,
    TopicPermissions, pattern::PatternList, policy::PolicyId,
};
use crate::{
    amqp::{Address, Fault, Name, Resource, Table},
    shared_map::{SharedMap, SharedSet},
};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
#[borsh(init = index_bindings)]
pub(super) struct VirtualHost {
    pub exchanges: SharedMap<Name, Rc<Exchange>>,
    pub queues: SharedMap<Name, QueueId>,
    /// The bindings again, by destination, so that deleting one does not search every exchange.
    #[borsh(skip)]
    pub incoming: HashMap<Destination, SharedSet<Rc<Binding>>>,
    /// Each user has one set of permissions.
    pub permissions: SharedMap<Name, Permissions>,
    /// They are kept by exchange and then by user, and go when their exchange is deleted.
    pub topic_permissions: SharedMap<Name, SharedMap<Name, TopicPermissions>>,
    pub policies: SharedMap<PolicyId, Rc<Policy>>,
    /// The policies in a list, and their patterns in the same order. It is made when a name is first matched.
    #[borsh(skip)]
    pub policy_patterns: OnceCell<(Vec<Rc<Policy>>, Rc<PatternList>)>,
    pub default_queue_type: Name,
    /// `None` until an operator sets any, and again once they are cleared.
    pub limits: Option<Table>,
    pub description: Name,
    pub tags: Vec<Name>,
}

const PREDECLARED: [(&str, ExchangeKind); 7] = [
    ("", ExchangeKind::Direct),
    ("amq.direct", ExchangeKind::Direct),
    ("amq.fanout", ExchangeKind::Fanout),
    ("amq.headers", ExchangeKind::Headers),
    ("amq.match", ExchangeKind::Headers),
    ("amq.rabbitmq.trace", ExchangeKind::Topic),
    ("amq.topic", ExchangeKind::Topic),
];

impl VirtualHost {
    pub fn new(name: &Name) -> Self {
        let mut vhost = Self { default_queue_type: QueueKind::Classic.name().into(), ..Self::default() };
        for (exchange, kind) in PREDECLARED {
            vhost.predeclare(Address::new(name, &exchange.into()), kind, Policies::default());
        }
        vhost
    }

    /// Clears the user's topic permissions on one exchange, or on all.
    pub fn clear_topic_permissions(&mut self, user: &Name, only: Option<&Name>) {
        self.topic_permissions.retain(|exchange, users| {
            if only.is_none_or(|only| only == exchange) {
                users.remove(user);
            }
            !users.is_empty()
        });
    }

    fn index_bindings(&mut self) {
        for exchange in self.exchanges.values() {
            for binding in exchange.bindings() {
                self.incoming.entry(binding.destination.clone()).or_default().insert(binding.clone());
            }
        }
    }

    fn predeclare(&mut self, address: Address, kind: ExchangeKind, policies: Policies) {
        let name = address.name.clone();
        let mut exchange = Exchange::new(address, kind);
        exchange.durable = true;
        exchange.internal = is_for_the_broker(&name);
        exchange.policies = policies;
        self.exchanges.get_or_insert_with(name, || Rc::new(exchange));
    }
}

impl Broker {
    /// Real programs make up names without end, so a live broker does not remember which policies a past one had.
    pub(super) fn forget_name(&self, address: &Address) {
        if self.live.is_some()
            && let Some((_, patterns)) = self.vhosts[&address.vhost].policy_patterns.get()
        {
            patterns.forget(&address.name);
        }
    }

    /// RabbitMQ declares this one as it starts, in the default virtual host.
    pub(super) fn add_log_exchange(&mut self) {
        let address = Address::in_default_vhost("amq.rabbitmq.log".into());
        let policies = self.policies_for(&address, None);
        if let Some(vhost) = self.vhosts.get_mut(&address.vhost) {
            Rc::make_mut(vhost).predeclare(address, ExchangeKind::Topic, policies);
        }
    }
}

/// Of the predeclared exchanges, these are internal.
fn is_for_the_broker(exchange: &str) -> bool {
    exchange.starts_with("amq.rabbitmq.")
}

/// The named exchanges that every virtual host has, and that a client may publish to.
pub fn open_exchanges() -> impl Iterator<Item = Name> {
    let names = PREDECLARED.into_iter().map(|(name, _)| name);
    names.filter(|name| !name.is_empty() && !is_for_the_broker(name)).map(Name::from)
}

/// RabbitMQ leaves line breaks out of the names that it declares, binds and deletes.
pub fn tidy_address(vhost: &Name, name: &Name) -> Address {
    if !name.bytes().any(|byte| matches!(byte, b'\n' | b'\r')) {
        return Address::new(vhost, name);
    }
    Address::new(vhost, &Name::clipped(&name.replace(['\n', '\r'], "")))
}

pub(super) const MADE_UP_QUEUE: &str = "amq.gen-";

/// Returns what the broker of a simulated run calls a queue that was declared without a name.
pub fn made_up_queue_name(serial: u64) -> Name {
    Name::clipped(&format!("{MADE_UP_QUEUE}{serial}"))
}

pub fn is_reserved(name: &str) -> bool {
    name.starts_with("amq.")
}

pub(super) fn refuse_reserved(resource: Resource) -> Result<(), Fault> {
    if is_reserved(&resource.address().name) { Err(Fault::ReservedName(resource)) } else { Ok(()) }
}

pub(super) fn refuse_default_exchange(exchange: &Address) -> Result<(), Fault> {
    if exchange.name.is_empty() { Err(Fault::DefaultExchange) } else { Ok(()) }
}
