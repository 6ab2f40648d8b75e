//! Routing keys to see where they go: each once, and no more than a budget allows.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use crate::{
    amqp::{Address, Name},
    analysis::Topology,
    broker::Routing,
    sim::Simulation,
};

/// The budget counts searches, exchanges passed and queues reached.
const BUDGET: usize = 100_000;
/// What each queue and each binding adds to it.
const BUDGET_PER_PART: usize = 20;

pub(super) struct RoutingProbes<'a> {
    simulation: &'a Simulation,
    /// The exchanges that are [`awaiting_a_queue`].
    pub awaiting: BTreeSet<Address>,
    known: BTreeMap<(Address, Name), Rc<Routing>>,
    left: usize,
}

/// The exchanges that an exclusive queue will be bound to when its owner connects.
fn awaiting_a_queue(simulation: &Simulation) -> BTreeSet<Address> {
    let scenario = simulation.scenario();
    let mut queues = Topology::of(simulation).queues();
    queues.retain(|queue| {
        queue.actual.is_none() && queue.wanted.is_some_and(|spec| spec.exclusive_to.is_some())
    });
    let absent: BTreeSet<_> = queues.into_iter().map(|queue| queue.address).collect();
    let waiting =
        scenario.bindings.iter().filter(|it| it.queue().is_some_and(|queue| absent.contains(&queue)));
    waiting.map(|it| it.exchange()).collect()
}

impl<'a> RoutingProbes<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        let scenario = simulation.scenario();
        let left = BUDGET + BUDGET_PER_PART * (scenario.queues.len() + scenario.bindings.len());
        Self { simulation, awaiting: awaiting_a_queue(simulation), known: BTreeMap::new(), left }
    }

    pub fn spend(&mut self, work: usize) {
        self.left = self.left.saturating_sub(work);
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// `None` if there is no such exchange, or the budget is spent.
    pub fn route(&mut self, exchange: &Address, key: &Name) -> Option<Rc<Routing>> {
        let question = (exchange.clone(), key.clone());
        if self.is_spent() || self.known.contains_key(&question) {
            return self.known.get(&question).cloned();
        }
        let routing = Rc::new(self.simulation.broker().route_key(exchange, key)?);
        let scans = routing.hops.iter().filter(|hop| hop.exchange.kind.reads_headers());
        self.spend(
            routing.hops.len()
                + routing.reached.len()
                + scans.map(|it| it.exchange.binding_count() / 8).sum::<usize>(),
        );
        self.known.insert(question, routing.clone());
        Some(routing)
    }

    /// A key counts as lost only if that is certain, whatever the message's headers and whoever connects.
    pub fn is_lost(&mut self, exchange: &Address, key: &Name) -> bool {
        self.route(exchange, key).is_some_and(|routing| {
            let may_change = routing.hops.iter().any(|hop| self.awaiting.contains(&hop.exchange.address));
            routing.reached.is_empty() && routing.is_decided_by_key() && !may_change
        })
    }
}
