//! A scenario: a topology, the clients that use it, and the network between them.
//!
//! These types are also the scenario file, so a field's name and default never change.

mod administration;
mod check;
mod clients;
mod edit;
mod fragment;
mod matching;
mod mentions;
mod note;
mod publish_form;
mod report;
mod revision;
mod secrets;
mod text_note;
mod topology;

use std::collections::HashMap;

pub use administration::{PermissionSpec, PolicySpec, TopicPermissionSpec, UserSpec, VhostSpec};
pub use check::{Limit, Problem};
pub use clients::{
    Answer, CallSpec, ConsumerSpec, Draft, Forward, LoginSpec, ProducerSpec, Rate, RequeueMethod, Rule,
    Transactions,
};
pub use edit::{Edit, Part, PartId, Settings};
pub use fragment::name_of_copy;
pub use note::{About, Note, NoteKind};
pub use publish_form::PublishForm;
pub use revision::Revision;
use serde::{Deserialize, Serialize, Serializer};
pub use text_note::{Prose, TextNote};
pub use topology::{BindingSpec, DestinationType, ExchangeSpec, NodeId, Position, QueueSpec};

use crate::{
    amqp::{Address, Millis, Name, Properties, Table, Value},
    broker::{PatternCache, Version},
};

/// The default is a broker as it is when it has just been installed.
#[derive(Clone, Debug, smart_default::SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[default(Scenario::VERSION)]
    version: u64,
    /// It is a copied selection, which a paste adds to the design rather than opens.
    #[serde(default, rename = "fragment", skip_serializing_if = "is_default")]
    pub is_fragment: bool,
    /// The version of RabbitMQ that it runs on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rabbitmq: Version,
    /// The time that each of the three legs takes.
    #[serde(default = "usual_delay")]
    #[default(usual_delay())]
    pub network_delay_ms: Millis,
    /// Decides all that clients do by chance.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// The memory alarm goes off when the broker holds this many.
    #[serde(default = "usual_memory_limit", skip_serializing_if = "is_usual_memory_limit")]
    #[default(usual_memory_limit())]
    pub memory_limit_messages: u32,
    /// The default one is there whether it is listed or not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vhosts: Vec<VhostSpec>,
    #[serde(default = "only_guest", skip_serializing_if = "is_only_guest")]
    #[default(only_guest())]
    pub users: Vec<UserSpec>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<PolicySpec>,
    /// Keys of plugins and of older brokers. Policies may have them, to no effect.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inert_policy_keys: Vec<Name>,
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
    /// The message in the Publish form, unless that is the first producer's first sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publish_form: Option<PublishForm>,
    /// Where the sandbox draws the nodes. A run never looks at it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<Position>,
    /// Nodes that overlap slightly were put so, and not stored when nodes were smaller.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exact_positions: bool,
    /// The notes on the sandbox's canvas. A run never looks at them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<TextNote>,
    /// What became of the definitions that it was made from, sorted. A run never looks at it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub import_report: Vec<Note>,
    /// Its clones, its edited versions and all their runs share this, and so match each name only once.
    #[serde(skip)]
    pub pattern_cache: PatternCache,
}

fn yes() -> bool {
    true
}

fn is_yes(flag: &bool) -> bool {
    *flag
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn typed_table<S: Serializer>(table: &Table, serializer: S) -> Result<S::Ok, S::Error> {
    Value::tag_timestamps(table).serialize(serializer)
}

fn typed_value<S: Serializer>(value: &Option<Value>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut value = value.clone();
    value.iter_mut().for_each(Value::tag);
    value.serialize(serializer)
}

fn typed_headers<S: Serializer>(properties: &Properties, serializer: S) -> Result<S::Ok, S::Error> {
    let headers = properties.headers.as_ref().map(Value::tag_timestamps);
    Properties { headers, ..properties.clone() }.serialize(serializer)
}

pub fn default_vhost() -> Name {
    Address::DEFAULT_VHOST.into()
}

fn is_default_vhost(name: &Name) -> bool {
    name.as_str() == Address::DEFAULT_VHOST
}

fn usual_delay() -> Millis {
    600
}

/// It is also the highest.
fn usual_memory_limit() -> u32 {
    50_000
}

fn is_usual_memory_limit(limit: &u32) -> bool {
    *limit == usual_memory_limit()
}

fn only_guest() -> Vec<UserSpec> {
    vec![UserSpec::guest()]
}

fn is_only_guest(users: &[UserSpec]) -> bool {
    users == [UserSpec::guest()]
}

impl Scenario {
    pub const VERSION: u64 = 1;

    /// Makes an empty scenario on the latest version of RabbitMQ.
    pub fn for_new_work() -> Self {
        Self { rabbitmq: Version::LATEST, ..Self::default() }
    }

    /// Puts it on another version of RabbitMQ, if one is given.
    pub fn moved_to(self, version: Option<Version>) -> Self {
        Self { rabbitmq: version.unwrap_or(self.rabbitmq), ..self }
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn settings(&self) -> Settings {
        let Self { rabbitmq, network_delay_ms, seed, memory_limit_messages, .. } = *self;
        Settings { rabbitmq, network_delay_ms, seed, memory_limit_messages }
    }

    /// The default one first.
    pub fn vhost_names(&self) -> impl Iterator<Item = Name> {
        let others =
            self.vhosts.iter().map(|vhost| vhost.name.clone()).filter(|name| !is_default_vhost(name));
        [default_vhost()].into_iter().chain(others)
    }

    pub fn user(&self, name: &Name) -> Option<&UserSpec> {
        self.users.iter().find(|user| user.name == *name)
    }

    pub fn exchange(&self, address: &Address) -> Option<&ExchangeSpec> {
        self.exchanges
            .iter()
            .find(|exchange| exchange.name == address.name && exchange.vhost == address.vhost)
    }

    pub fn queue(&self, address: &Address) -> Option<&QueueSpec> {
        self.queues.iter().find(|queue| queue.name == address.name && queue.vhost == address.vhost)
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

    /// Lists each client's name and how it logs in.
    pub fn clients(&self) -> impl Iterator<Item = (&Name, &LoginSpec)> {
        let producers = self.producers.iter().map(|producer| (&producer.name, &producer.login));
        producers.chain(self.consumers.iter().map(|consumer| (&consumer.name, &consumer.login)))
    }

    pub fn login(&self, client: &Name) -> Option<&LoginSpec> {
        self.clients().find(|(name, _)| *name == client).map(|(_, login)| login)
    }

    pub fn bindings_to<'a>(&'a self, queue: &Address) -> impl Iterator<Item = &'a BindingSpec> + use<'a> {
        let queue = queue.clone();
        self.bindings.iter().filter(move |binding| binding.queue().as_ref() == Some(&queue))
    }

    /// [`Scenario::bindings_to`] for many queues, in one pass over the bindings.
    pub fn bindings_to_each<'a>(
        &self,
        queues: impl IntoIterator<Item = &'a Address>,
    ) -> HashMap<Address, Vec<&BindingSpec>> {
        let mut found: HashMap<_, _> = queues.into_iter().map(|queue| (queue.clone(), Vec::new())).collect();
        if !found.is_empty() {
            for binding in &self.bindings {
                binding
                    .queue()
                    .and_then(|queue| found.get_mut(&queue))
                    .into_iter()
                    .for_each(|list| list.push(binding));
            }
        }
        found
    }

    /// The exchange that a producer publishes to, or that a consumer forwards to.
    pub fn exchange_written_by(&self, client: &Name) -> Option<&Name> {
        let forward = || self.consumer(client)?.forward.as_ref().map(|forward| &forward.exchange);
        self.producer(client).map(|producer| &producer.exchange).or_else(forward)
    }

    /// The queues that a client consumes from.
    pub fn queues_read_by(&self, client: &Name) -> Vec<Address> {
        let replies = self.producer(client).and_then(ProducerSpec::reply_queue);
        self.consumer(client).into_iter().flat_map(ConsumerSpec::queue_addresses).chain(replies).collect()
    }
}
