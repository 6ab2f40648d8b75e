//! A scenario of what a live run has at one step: the broker's topology, and a simulated client for each real one.

mod clients;

use std::collections::{HashMap, HashSet};

use super::Topology;
use crate::{
    amqp::{
        Address, Name, Table,
        secret::{Keep, hide_in_table},
    },
    broker::{ExchangeKind, is_reserved},
    sim::{Answer, ExchangeSpec, NodeId, QueueSpec, Scenario, Simulation},
};

pub struct AsSeen {
    pub scenario: Scenario,
    pub omissions: Vec<Omission>,
    /// What the scenario calls each queue that the broker named.
    queue_names: HashMap<Address, Name>,
    /// The names that the scenario's queues and clients have, or are going to have.
    taken: HashSet<Name>,
}

/// Something of the run that the scenario does not have.
#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    /// The queues held so many messages.
    Messages(usize),
    Secrets,
    /// This client has sent a body that is not text.
    BinaryBody(Name),
    LargeMessage(Name),
    /// This client has neither published nor read, or all that it read is gone.
    IdleClient(Name),
    /// This client reads with `basic.get`, and its stand-in subscribes.
    Polling(Name),
    /// There were more clients than a scenario may have.
    Clients,
}

impl AsSeen {
    /// Names a queue that the broker named after its owner, as the patterns do.
    pub fn of(simulation: &Simulation) -> Self {
        Self::new(simulation, true)
    }

    /// Keeps the broker's names, so that what is found in the scenario holds for the run. For the same reason its
    /// consumers take no time and follow no rules, since those are only guesses.
    pub fn for_findings(simulation: &Simulation) -> Self {
        let mut seen = Self::new(simulation, false);
        for consumer in &mut seen.scenario.consumers {
            (consumer.work_ms, consumer.answer) = (1, Answer::Ack);
            consumer.rules.clear();
        }
        seen
    }

    fn new(simulation: &Simulation, renames: bool) -> Self {
        let (topology, mut scenario) = (Topology::of(simulation), Scenario::clone(simulation.scenario()));
        scenario.network_delay_ms = Scenario::default().network_delay_ms;
        let clients = simulation.remote_clients().map(|client| &client.name);
        let taken =
            topology.declared_queues().map(|(queue, _)| &queue.name).chain(clients).cloned().collect();
        let mut seen = Self { scenario, omissions: Vec::new(), queue_names: HashMap::new(), taken };

        for exchange in topology.declared_exchanges().filter(|exchange| !exchange.is_built_in()) {
            let kind = ExchangeKind::named(&exchange.type_name, topology.broker().profile());
            let arguments = seen.without_secrets(&exchange.arguments, Keep::Nothing);
            seen.scenario.exchanges.push(ExchangeSpec {
                unknown_type: kind.is_none().then(|| exchange.type_name.clone()),
                durable: exchange.durable,
                auto_delete: exchange.auto_delete,
                internal: exchange.internal,
                arguments,
                ..ExchangeSpec::new(exchange.address.clone(), kind.unwrap_or(ExchangeKind::Unknown))
            });
        }
        let mut messages = 0;
        for (address, queue) in topology.declared_queues() {
            let owner = queue.owner.map(|owner| simulation.registry().name(owner).clone());
            let server_named = is_reserved(&address.name);
            if server_named && renames {
                let name = seen.free_name(&format!("{}-inbox", owner.as_deref().unwrap_or("temporary")));
                seen.queue_names.insert(address.clone(), name);
            }
            let arguments = seen.without_secrets(&queue.arguments, Keep::Nothing);
            seen.scenario.queues.push(QueueSpec {
                name: seen.queue_name(address),
                vhost: address.vhost.clone(),
                durable: queue.durable,
                auto_delete: queue.auto_delete,
                exclusive_to: owner,
                server_named,
                arguments,
            });
            messages += queue.total();
        }
        for (binding, _) in topology.bindings() {
            let mut binding = binding.into_owned();
            // Some libraries bind with the queue's name when given no key, and that name may be about to change.
            let ignores_keys =
                topology.broker().exchange(&binding.exchange()).is_some_and(|it| it.kind.reads_nothing());
            if ignores_keys && binding.routing_key == binding.destination {
                binding.routing_key = Name::default();
            }
            binding.destination =
                binding.queue().map_or(binding.destination.clone(), |it| seen.queue_name(&it));
            binding.arguments = seen.without_secrets(&binding.arguments, Keep::Fingerprint);
            seen.scenario.bindings.push(binding);
        }
        seen.add_clients(simulation);
        seen.omissions.extend((messages > 0).then_some(Omission::Messages(messages)));
        seen
    }

    /// Returns what the scenario calls this node of the run.
    pub fn node(&self, node: &NodeId) -> NodeId {
        match node {
            NodeId::Queue(queue) => NodeId::Queue(queue.sibling(&self.queue_name(queue))),
            NodeId::Client(_) | NodeId::Exchange(_) => node.clone(),
        }
    }

    fn queue_name(&self, queue: &Address) -> Name {
        self.queue_names.get(queue).unwrap_or(&queue.name).clone()
    }

    fn free_name(&mut self, wanted: &str) -> Name {
        let mut name = Name::clipped(wanted);
        // The count makes the first try succeed, however many queues one program has.
        let mut number = self.queue_names.len().max(1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = Name::clipped(&format!("{}-{number}", &wanted[..wanted.floor_char_boundary(240)]));
        }
        name
    }

    fn without_secrets(&mut self, table: &Table, keep: Keep) -> Table {
        let hidden = hide_in_table(table, keep);
        if table.iter().any(|(name, value)| hidden.get(name) != Some(value)) {
            self.omit(Omission::Secrets);
        }
        hidden
    }

    fn omit(&mut self, omission: Omission) {
        if !self.omissions.contains(&omission) {
            self.omissions.push(omission);
        }
    }
}
