//! The read model: all that the broker has, whoever declared it, and what the design wants and the broker lacks.
//!
//! The picture and the findings read this rather than the scenario. Queues go by the scenario's names for them.
//! Each list has the design's parts first, in the design's order.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    amqp::{Address, ChannelId, Name},
    broker::{Binding, DEAD_LETTER_EXCHANGE, Destination, Exchange, Queue, alternate_in},
    sim::{BindingSpec, DestinationType, ExchangeSpec, QueueSpec, Simulation},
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
pub struct Entry<'a, Actual, Spec> {
    pub address: Address,
    pub actual: Option<&'a Actual>,
    pub wanted: Option<&'a Spec>,
}

impl<Actual, Spec> Entry<'_, Actual, Spec> {
    pub fn origin(&self) -> Origin {
        self.origin_if(|_| true)
    }

    fn origin_if(&self, is_wanted: impl FnOnce(&Spec) -> bool) -> Origin {
        if self.wanted.is_some_and(is_wanted) { Origin::Design } else { Origin::Run }
    }
}

impl Entry<'_, Exchange, ExchangeSpec> {
    /// The alternate exchange, which a policy may have set as well as an argument.
    pub fn alternate(&self) -> Option<(Address, Origin)> {
        let name = match self.actual {
            Some(exchange) => exchange.alternate()?,
            None => alternate_in(&self.wanted?.arguments)?,
        };
        let is_wanted = |spec: &ExchangeSpec| {
            self.actual.is_none_or(|it| alternate_in(&it.arguments) == alternate_in(&spec.arguments))
        };
        Some((self.address.sibling(&name), self.origin_if(is_wanted)))
    }
}

impl Entry<'_, Queue, QueueSpec> {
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

    pub fn vhosts(self) -> Vec<Name> {
        let mut actual: BTreeSet<_> = self.simulation.broker().vhost_names().collect();
        let mut vhosts: Vec<_> = self.simulation.scenario().vhost_names().collect();
        vhosts.iter().for_each(|name| _ = actual.remove(name));
        vhosts.extend(actual.into_iter().cloned());
        vhosts
    }

    /// The exchanges that every virtual host has from the start are listed only if the design lists them.
    pub fn exchanges(self) -> Vec<Entry<'a, Exchange, ExchangeSpec>> {
        let mut entries = merge(
            self.simulation.broker().exchanges().map(|exchange| (&exchange.address, &**exchange)),
            self.simulation.scenario().exchanges.iter().map(|spec| (spec.address(), spec)),
        );
        entries.retain(|entry| entry.wanted.is_some() || !entry.actual.is_some_and(Exchange::is_built_in));
        entries
    }

    pub fn queues(self) -> Vec<Entry<'a, Queue, QueueSpec>> {
        merge(
            self.simulation
                .broker()
                .queues()
                .map(|queue| (self.simulation.scenario_name(&queue.address), queue)),
            self.simulation.scenario().queues.iter().map(|spec| (spec.address(), spec)),
        )
    }

    pub fn bindings(self) -> Vec<(Cow<'a, BindingSpec>, Origin)> {
        let exchanges = self.simulation.broker().exchanges();
        let mut actual: BTreeSet<&Binding> = exchanges.flat_map(|it| it.bindings()).map(|it| &**it).collect();
        let mut bindings = Vec::new();
        for spec in &self.simulation.scenario().bindings {
            actual.remove(&self.simulation.binding(spec));
            bindings.push((Cow::Borrowed(spec), Origin::Design));
        }
        bindings
            .extend(actual.into_iter().map(|binding| (Cow::Owned(self.binding_spec(binding)), Origin::Run)));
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
        let simulation = self.simulation;
        let client = |channel: ChannelId| simulation.registry().client(channel);
        let mut consumers = Vec::new();
        for (channel, queues) in simulation.broker().consumers_by_channel() {
            if simulation.client(client(channel)).is_none() {
                consumers.extend(
                    queues.map(|queue| (simulation.scenario_name(queue).clone(), client(channel).clone())),
                );
            }
        }
        consumers
    }
}

fn merge<'a, Actual, Spec>(
    actual: impl Iterator<Item = (&'a Address, &'a Actual)>,
    wanted: impl Iterator<Item = (Address, &'a Spec)>,
) -> Vec<Entry<'a, Actual, Spec>> {
    let mut actual: BTreeMap<_, _> = actual.collect();
    let mut entries: Vec<_> = wanted
        .map(|(address, spec)| Entry { actual: actual.remove(&address), address, wanted: Some(spec) })
        .collect();
    entries.extend(actual.into_iter().map(|(address, part)| Entry {
        address: address.clone(),
        actual: Some(part),
        wanted: None,
    }));
    entries
}
