//! New nodes, and copies of nodes.

use std::collections::HashSet;

use super::wiring::sample;
use crate::{
    amqp::{Address, Name, Properties, Table},
    broker::{ExchangeKind, Exit, IncomingRoutes, MATCH, MatchCondition, USUAL_WEIGHT},
    editor::recipes::{fresh_name, is_in_use},
    picture::Kind,
    shared_map::SharedMap,
    sim::{
        BindingSpec, ConsumerSpec, Draft, ExchangeSpec, NodeId, Part, ProducerSpec, QueueSpec, Revision,
        Scenario, Simulation, name_of_copy,
    },
    topic,
};

/// A consumer of a direct exchange is bound with this many of the keys that others are bound with.
const MOST_KEYS: usize = 5;

pub(super) fn new_node(scenario: &Scenario, kind: Kind, vhost: Name) -> Part {
    let name = fresh_name(scenario, kind.name());
    match kind {
        Kind::Producer => ProducerSpec::new(name, Address::new(&vhost, &Name::default()), Vec::new()).into(),
        Kind::Exchange => ExchangeSpec::new(Address { vhost, name }, ExchangeKind::Direct).into(),
        Kind::Queue => QueueSpec::durable(Address { vhost, name }).into(),
        Kind::Consumer => ConsumerSpec::idle(name, vhost).into(),
    }
}

/// A client that works at once, and then what it needs. A consumer of an exchange needs a queue, and a
/// producer's key leads to the `focus` if it can.
pub(super) fn client_for(
    simulation: &Simulation,
    kind: Kind,
    host: &NodeId,
    focus: Option<&NodeId>,
) -> Vec<Part> {
    let name = fresh_name(simulation.scenario(), kind.name());
    match (kind, host) {
        (Kind::Producer, NodeId::Queue(queue)) => {
            let samples = vec![sample(queue.name.clone())];
            vec![ProducerSpec::new(name, queue.sibling(&Name::default()), samples).into()]
        }
        (Kind::Producer, NodeId::Exchange(exchange)) => {
            let samples = vec![sample_for(simulation, exchange, focus)];
            vec![ProducerSpec::new(name, exchange.clone(), samples).into()]
        }
        (Kind::Consumer, NodeId::Queue(queue)) => {
            let mut consumer = ConsumerSpec::idle(name, queue.vhost.clone());
            consumer.subscribe(queue.name.clone(), simulation.is_stream(queue));
            vec![consumer.into()]
        }
        (Kind::Consumer, NodeId::Exchange(exchange)) => {
            let inbox = exchange.sibling(&Name::clipped(&format!("{name}-inbox")));
            let bind = |key| BindingSpec::to_queue(exchange.clone(), inbox.name.clone(), key).into();
            let queue = QueueSpec { server_named: false, ..QueueSpec::temporary(inbox.clone(), &name) };
            let mut parts = vec![ConsumerSpec::new(name, inbox.clone()).into(), queue.into()];
            parts.extend(keys_to_bind(simulation, exchange).into_iter().map(bind));
            parts
        }
        _ => Vec::new(),
    }
}

/// A message that takes a way to the focused queue or, failing that, the exchange's first binding.
fn sample_for(simulation: &Simulation, address: &Address, focus: Option<&NodeId>) -> Draft {
    let incoming = IncomingRoutes::new(simulation.broker());
    let paths = match focus {
        Some(NodeId::Queue(queue)) => incoming.paths_to(&queue.sibling(simulation.queue_name(queue))).list,
        _ => Vec::new(),
    };
    let first = simulation.broker().exchange(address).and_then(|exchange| {
        let binding = Some(exchange.bindings().next()?.clone());
        Some(incoming.path(vec![Exit { exchange: exchange.clone(), binding }]))
    });
    let mut from_here = paths.into_iter().chain(first).filter(|path| path.entry().address == *address);
    let Some((key, path)) = from_here.find_map(|path| Some((incoming.key_for(&path)?, path))) else {
        return sample(Name::default());
    };
    let mut headers = Table::new();
    for exit in &path.exits {
        if let MatchCondition::Headers(wanted) = exit.match_condition() {
            headers.extend(wanted.clone());
        }
    }
    headers.remove(MATCH);
    let headers = Some(headers).filter(|it| !it.is_empty());
    Draft { properties: Properties { headers, ..Properties::default() }, ..sample(key) }
}

fn keys_to_bind(simulation: &Simulation, address: &Address) -> Vec<Name> {
    let Some(exchange) = simulation.broker().exchange(address) else { return vec![Name::default()] };
    match exchange.kind {
        ExchangeKind::Topic => vec![topic::ANY_KEY.into()],
        ExchangeKind::Direct if exchange.binding_count() > 0 => {
            let mut keys = HashSet::new();
            let distinct =
                exchange.bindings().map(|it| it.key.clone()).filter(|key| keys.insert(key.clone()));
            distinct.take(MOST_KEYS).collect()
        }
        ExchangeKind::ConsistentHash => vec![USUAL_WEIGHT.into()],
        ExchangeKind::Direct
        | ExchangeKind::Fanout
        | ExchangeKind::Headers
        | ExchangeKind::ModulusHash
        | ExchangeKind::Delayed
        | ExchangeKind::Unknown => {
            vec![Name::default()]
        }
    }
}

/// Copies keep their links: to each other where both ends are copied, and otherwise to the same node.
/// Gives each original with its copy.
pub(super) fn duplicate(revision: &mut Revision, nodes: &[NodeId]) -> SharedMap<NodeId, NodeId> {
    let mut copies = SharedMap::new();
    for node in nodes {
        let Some((_, mut part)) = revision.scenario().find(&node.clone().into()) else { continue };
        part.rename_node(name_of_copy(node.name(), &|name| is_in_use(revision.scenario(), name)));
        copies.extend(part.node().map(|copy| (node.clone(), copy)));
        revision.add(part);
    }
    for copy in copies.values() {
        let Some((_, mut part)) = revision.scenario().find(&copy.clone().into()) else { continue };
        copies.iter().for_each(|(original, copy)| part.follow(original, copy.name()));
        revision.put(part);
    }
    let touches = |binding: &&BindingSpec| binding.ends().iter().any(|end| copies.contains_key(end));
    let bindings: Vec<_> = revision.scenario().bindings.iter().filter(touches).cloned().collect();
    for binding in bindings {
        let [source, destination] = binding.ends().map(|end| copies.get(&end).unwrap_or(&end).name().clone());
        revision.add(BindingSpec { source, destination, ..binding });
    }
    copies
}
