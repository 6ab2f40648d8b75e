//! A scenario: a topology, the clients that use it, and the network between them.
//!
//! These types are also the scenario file, so a field's name and default never change.

mod check;
mod edit;

use std::rc::Rc;

pub use check::{Limit, Problem};
pub use edit::Edit;
use serde::Deserialize;

use crate::{
    amqp::{Address, Message, MessageId, Millis, Name, Properties, Table},
    broker::ExchangeKind,
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// Read by the file format, before anything else.
    #[serde(rename = "version")]
    _version: Version,
    /// The time that each of the three legs takes.
    #[serde(default = "usual_delay")]
    pub network_delay_ms: Millis,
    #[serde(default)]
    pub exchanges: Vec<ExchangeSpec>,
    #[serde(default)]
    pub queues: Vec<QueueSpec>,
    #[serde(default)]
    pub bindings: Vec<BindingSpec>,
    #[serde(default)]
    pub producers: Vec<ProducerSpec>,
    #[serde(default)]
    pub consumers: Vec<ConsumerSpec>,
}

type Version = serde::de::IgnoredAny;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExchangeSpec {
    pub name: Name,
    #[serde(rename = "type")]
    pub kind: ExchangeKind,
    #[serde(default = "yes")]
    pub durable: bool,
    #[serde(default)]
    pub auto_delete: bool,
    #[serde(default)]
    pub internal: bool,
    #[serde(default)]
    pub arguments: Table,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueueSpec {
    /// What the rest of the scenario calls it, even if the broker names it.
    pub name: Name,
    #[serde(default = "yes")]
    pub durable: bool,
    #[serde(default)]
    pub auto_delete: bool,
    /// The client that declares it as exclusive whenever it connects.
    #[serde(default)]
    pub exclusive_to: Option<Name>,
    #[serde(default)]
    pub server_named: bool,
    #[serde(default)]
    pub arguments: Table,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BindingSpec {
    pub source: Name,
    pub destination: Name,
    #[serde(default)]
    pub destination_type: DestinationType,
    #[serde(default)]
    pub routing_key: Name,
    #[serde(default)]
    pub arguments: Table,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DestinationType {
    #[default]
    Queue,
    Exchange,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProducerSpec {
    pub name: Name,
    #[serde(default)]
    pub exchange: Name,
    #[serde(default)]
    pub mandatory: bool,
    /// What it sends when nobody says otherwise, in turn.
    #[serde(default)]
    pub samples: Vec<Draft>,
    /// How many samples go out together in a batch.
    #[serde(default = "one")]
    pub batch: u16,
    /// Makes it an RPC client.
    #[serde(default)]
    pub calls: Option<CallSpec>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallSpec {
    pub reply_queue: Name,
    pub timeout_ms: Millis,
}

/// A message that has not been sent.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draft {
    pub routing_key: Name,
    pub body: Rc<str>,
    pub properties: Properties,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsumerSpec {
    pub name: Name,
    pub queues: Vec<Name>,
    /// 0 is no limit.
    #[serde(default)]
    pub prefetch: u16,
    #[serde(default)]
    pub auto_ack: bool,
    #[serde(default = "usual_work")]
    pub work_ms: Millis,
    /// Makes it an RPC server: it answers each message at its `reply_to`.
    #[serde(default)]
    pub replies: bool,
    #[serde(default = "yes")]
    pub connected: bool,
}

fn yes() -> bool {
    true
}

fn one() -> u16 {
    1
}

fn usual_delay() -> Millis {
    600
}

fn usual_work() -> Millis {
    2000
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            _version: Version::default(),
            network_delay_ms: usual_delay(),
            exchanges: Vec::new(),
            queues: Vec::new(),
            bindings: Vec::new(),
            producers: Vec::new(),
            consumers: Vec::new(),
        }
    }
}

impl Scenario {
    /// Where the broker keeps the exchange or the queue with this name.
    pub fn address(&self, name: &Name) -> Address {
        Address::new(&Address::DEFAULT_VHOST.into(), name)
    }

    pub fn exchange(&self, name: &Name) -> Option<&ExchangeSpec> {
        self.exchanges.iter().find(|exchange| exchange.name == *name)
    }

    pub fn queue(&self, name: &Name) -> Option<&QueueSpec> {
        self.queues.iter().find(|queue| queue.name == *name)
    }

    pub fn producer(&self, name: &Name) -> Option<&ProducerSpec> {
        self.producers.iter().find(|producer| producer.name == *name)
    }

    pub fn consumer(&self, name: &Name) -> Option<&ConsumerSpec> {
        self.consumers.iter().find(|consumer| consumer.name == *name)
    }

    pub fn has_callers(&self) -> bool {
        self.producers.iter().any(|producer| producer.calls.is_some())
    }

    pub fn client_names(&self) -> impl Iterator<Item = &Name> {
        self.producers.iter().map(|producer| &producer.name).chain(self.consumers.iter().map(|it| &it.name))
    }

    pub fn bindings_to<'a>(&'a self, queue: &'a Name) -> impl Iterator<Item = &'a BindingSpec> {
        self.bindings.iter().filter(move |binding| binding.queue() == Some(queue))
    }
}

impl ExchangeSpec {
    pub fn new(name: Name, kind: ExchangeKind) -> Self {
        Self { name, kind, durable: true, auto_delete: false, internal: false, arguments: Table::new() }
    }
}

impl QueueSpec {
    pub fn durable(name: Name) -> Self {
        Self {
            name,
            durable: true,
            auto_delete: false,
            exclusive_to: None,
            server_named: false,
            arguments: Table::new(),
        }
    }

    /// Named by the broker, and gone when its owner disconnects.
    pub fn temporary(name: Name, owner: &Name) -> Self {
        Self { durable: false, exclusive_to: Some(owner.clone()), server_named: true, ..Self::durable(name) }
    }
}

impl BindingSpec {
    pub fn to_queue(source: Name, queue: Name, routing_key: Name) -> Self {
        Self {
            source,
            destination: queue,
            destination_type: DestinationType::Queue,
            routing_key,
            arguments: Table::new(),
        }
    }

    pub fn queue(&self) -> Option<&Name> {
        (self.destination_type == DestinationType::Queue).then_some(&self.destination)
    }
}

impl ProducerSpec {
    pub fn new(name: Name, exchange: Name, samples: Vec<Draft>) -> Self {
        Self { name, exchange, mandatory: false, samples, batch: one(), calls: None }
    }

    /// The sample for its `turn`-th message, counting from 0.
    pub fn sample(&self, turn: usize) -> Draft {
        self.samples.get(turn % self.samples.len().max(1)).cloned().unwrap_or_default()
    }

    /// The samples of its `round`-th batch, counting from 0.
    pub fn batch(&self, round: usize) -> Vec<Draft> {
        let size = usize::from(self.batch);
        (round * size..).take(size).map(|turn| self.sample(turn)).collect()
    }
}

impl ConsumerSpec {
    pub fn new(name: Name, queue: Name) -> Self {
        Self {
            name,
            queues: vec![queue],
            prefetch: 1,
            auto_ack: false,
            work_ms: usual_work(),
            replies: false,
            connected: true,
        }
    }
}

impl Draft {
    pub fn into_message(self, id: MessageId, exchange: &Name) -> Message {
        let Self { routing_key, body, properties } = self;
        Message { id, exchange: exchange.clone(), routing_key, properties, body }
    }
}
