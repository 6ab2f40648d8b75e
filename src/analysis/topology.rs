//! The read model: all that the broker has, whoever declared it, and what the design wants and the broker lacks.
//!
//! The picture and the findings read this rather than the scenario. Queues go by the scenario's names for them.
//! Each list of entries has the design's parts first, in the design's order.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use crate::{
    amqp::{Address, Name},
    broker::{Binding, Broker, DEAD_LETTER_EXCHANGE, Destination, Exchange, Queue, alternate_in},
    sim::{
        About, BindingSpec, ConsumerSpec, DestinationType, ExchangeSpec, NodeId, NoteKind, ProducerSpec,
        QueueSpec, Simulation,
    },
};

#[derive(Clone, Copy)]
pub struct Topology<'a> {
    simulation: &'a Simulation,
}

/// Why a part is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The design has it or names it.
    Design,
    /// An edit that lies ahead on the timeline adds it to the design.
    LaterEdit,
    /// Only the run has it, as when a client has declared it with a method sent by hand.
    Run,
}

/// An exchange or a queue. The broker has it, or the design wants it, or both.
pub struct TopologyEntry<'a, Actual, Spec> {
    pub address: Address,
    pub actual: Option<&'a Actual>,
    pub wanted: Option<&'a Spec>,
}

impl<Actual, Spec> TopologyEntry<'_, Actual, Spec> {
    pub fn origin(&self) -> Origin {
        self.origin_if(|_| true)
    }

    fn origin_if(&self, is_wanted: impl FnOnce(&Spec) -> bool) -> Origin {
        if self.wanted.is_some_and(is_wanted) { Origin::Design } else { Origin::Run }
    }
}

impl TopologyEntry<'_, Exchange, ExchangeSpec> {
    /// The alternate exchange, which a policy may have set as well as an argument.
    pub fn alternate(&self) -> Option<(Address, Origin)> {
        let name = match self.actual {
            Some(exchange) => exchange.alternate()?,
            None => alternate_in(&self.wanted?.arguments)?,
        };
        let is_wanted = |spec: &ExchangeSpec| {
            self.actual.is_none_or(|actual| alternate_in(&actual.arguments) == alternate_in(&spec.arguments))
        };
        Some((self.address.sibling(&name), self.origin_if(is_wanted)))
    }
}

impl TopologyEntry<'_, Queue, QueueSpec> {
    /// The dead-letter exchange, which a policy may have set as well as an argument.
    pub fn dead_letter_exchange(&self) -> Option<(Address, Origin)> {
        let queue = self.actual?;
        let exchange = self.address.sibling(queue.settings.dead_letter_exchange.as_ref()?);
        let is_wanted = |spec: &QueueSpec| {
            spec.arguments.get(DEAD_LETTER_EXCHANGE) == queue.arguments.get(DEAD_LETTER_EXCHANGE)
        };
        Some((exchange, self.origin_if(is_wanted)))
    }
}

impl<'a> Topology<'a> {
    pub fn of(simulation: &'a Simulation) -> Self {
        Self { simulation }
    }

    /// The broker answers what the lists do not, such as where a key goes. It has its own names for queues.
    pub fn broker(self) -> &'a Broker {
        self.simulation.broker()
    }

    /// Gives the scenario's name for a queue that the broker may have named itself.
    pub fn scenario_name(self, queue: &'a Address) -> &'a Address {
        self.simulation.scenario_name(queue)
    }

    /// Whether the broker has this exchange or queue.
    pub fn is_declared(self, node: &NodeId) -> bool {
        match node {
            NodeId::Exchange(address) => self.broker().exchange(address).is_some(),
            NodeId::Queue(address) => self.simulation.queue(address).is_some(),
            NodeId::Client(_) => false,
        }
    }

    /// The broker's exchanges come in its own order, with the built-in ones.
    pub fn declared_exchanges(self) -> impl Iterator<Item = &'a Rc<Exchange>> {
        self.broker().exchanges()
    }

    /// The broker's queues come in its own order, each with the scenario's name for it.
    pub fn declared_queues(self) -> impl Iterator<Item = (&'a Address, &'a Queue)> {
        self.broker().queues().map(move |queue| (self.scenario_name(&queue.address), queue))
    }

    pub fn vhosts(self) -> Vec<Name> {
        let mut vhosts: Vec<_> = self.simulation.scenario().vhost_names().collect();
        let wanted: HashSet<_> = vhosts.iter().cloned().collect();
        vhosts.extend(self.broker().vhost_names().filter(|name| !wanted.contains(*name)).cloned());
        vhosts
    }

    /// The exchanges that every virtual host has from the start are listed only if the design lists them.
    pub fn exchanges(self) -> Vec<TopologyEntry<'a, Exchange, ExchangeSpec>> {
        let mut entries = merge(
            self.declared_exchanges().map(|exchange| (&exchange.address, &**exchange)),
            self.simulation.scenario().exchanges.iter().map(|spec| (spec.address(), spec)),
        );
        entries.retain(|entry| entry.wanted.is_some() || !entry.actual.is_some_and(Exchange::is_built_in));
        entries
    }

    pub fn queues(self) -> Vec<TopologyEntry<'a, Queue, QueueSpec>> {
        let wanted = self.simulation.scenario().queues.iter().map(|spec| (spec.address(), spec));
        merge(self.declared_queues(), wanted)
    }

    pub fn bindings(self) -> Vec<(Cow<'a, BindingSpec>, Origin)> {
        let specs = &self.simulation.scenario().bindings;
        let wanted: HashSet<_> = specs.iter().map(|spec| self.simulation.binding(spec)).collect();
        let mut bindings: Vec<_> = specs.iter().map(|spec| (Cow::Borrowed(spec), Origin::Design)).collect();
        for exchange in self.declared_exchanges() {
            for binding in exchange.bindings().filter(|binding| !wanted.contains(&***binding)) {
                bindings.push((Cow::Owned(self.binding_spec(binding)), Origin::Run));
            }
        }
        bindings
    }

    /// One of the broker's bindings, as a scenario would write it.
    pub fn binding_spec(self, binding: &Binding) -> BindingSpec {
        let address = binding.source.sibling(binding.destination.name());
        let (destination_type, destination) = match binding.destination {
            Destination::Queue(_) => (DestinationType::Queue, self.simulation.scenario_name(&address)),
            Destination::Exchange(_) => (DestinationType::Exchange, &address),
        };
        let plain =
            BindingSpec::to_queue(binding.source.clone(), destination.name.clone(), binding.key.clone());
        BindingSpec { destination_type, arguments: binding.arguments.clone(), ..plain }
    }

    /// The broker's consumers that no program of the design accounts for, each as its queue and its client.
    pub fn other_consumers(self) -> Vec<(Address, Name)> {
        let mut consumers = Vec::new();
        for (channel, queues) in self.broker().consumers_by_channel() {
            let client = self.simulation.registry().client(channel);
            if self.simulation.client(client).is_none() {
                consumers.extend(queues.map(|queue| (self.scenario_name(queue).clone(), client.clone())));
            }
        }
        consumers
    }

    /// Lists the exchanges that producers publish to and that consumers forward to.
    pub fn publish_targets(self) -> HashSet<Address> {
        let scenario = self.simulation.scenario();
        let onward =
            |consumer: &ConsumerSpec| Some(consumer.login.address(&consumer.forward.as_ref()?.exchange));
        let targets = scenario.producers.iter().map(ProducerSpec::target);
        targets.chain(scenario.consumers.iter().filter_map(onward)).collect()
    }

    /// Lists the exchange and the routing key of each producer's samples.
    pub fn published_keys(self) -> impl Iterator<Item = (Address, Name)> {
        self.simulation.scenario().producers.iter().flat_map(|producer| {
            producer.samples.iter().map(|sample| (producer.target(), sample.routing_key.clone()))
        })
    }

    /// Lists the exchanges that an exclusive queue will be bound to when its owner connects.
    pub fn exchanges_awaiting_a_queue(self) -> HashSet<Address> {
        let scenario = self.simulation.scenario();
        let exclusive =
            scenario.queues.iter().filter(|spec| spec.exclusive_to.is_some()).map(QueueSpec::address);
        let absent: HashSet<_> = exclusive.filter(|queue| self.simulation.queue(queue).is_none()).collect();
        let is_waiting =
            |binding: &&BindingSpec| binding.queue().is_some_and(|queue| absent.contains(&queue));
        scenario.bindings.iter().filter(is_waiting).map(BindingSpec::exchange).collect()
    }

    /// Lists the exchanges at an end of an imported shovel.
    pub fn shovel_ends(self) -> impl Iterator<Item = &'a Address> {
        self.simulation.scenario().import_report.iter().filter_map(|note| match (note.kind, &note.about) {
            (NoteKind::ShovelEnd, About::Node(NodeId::Exchange(address))) => Some(address),
            _ => None,
        })
    }
}

fn merge<'a, Actual, Spec>(
    actual: impl Iterator<Item = (&'a Address, &'a Actual)>,
    wanted: impl Iterator<Item = (Address, &'a Spec)>,
) -> Vec<TopologyEntry<'a, Actual, Spec>> {
    let mut actual: HashMap<_, _> = actual.collect();
    let mut entries: Vec<_> = wanted
        .map(|(address, spec)| TopologyEntry { actual: actual.remove(&address), address, wanted: Some(spec) })
        .collect();
    let mut unwanted: Vec<_> = actual.keys().copied().cloned().collect();
    unwanted.sort();
    for address in unwanted {
        entries.push(TopologyEntry { actual: actual.remove(&address), address, wanted: None });
    }
    entries
}
