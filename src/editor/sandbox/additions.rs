//! New nodes, and copies of nodes.

use crate::{
    amqp::{Address, Name},
    broker::ExchangeKind,
    editor::{diagram::Kind, recipes::fresh_name},
    ordered::SortedMap,
    sim::{
        BindingSpec, ConsumerSpec, ExchangeSpec, NodeId, Part, ProducerSpec, QueueSpec, Revision, Scenario,
    },
};

pub(super) fn new_node(scenario: &Scenario, kind: Kind, vhost: Name) -> Part {
    let name = fresh_name(scenario, ["producer", "exchange", "queue", "consumer"][kind as usize]);
    match kind {
        Kind::Producer => ProducerSpec::new(name, Address::new(&vhost, &Name::default()), Vec::new()).into(),
        Kind::Exchange => ExchangeSpec::new(Address { vhost, name }, ExchangeKind::Direct).into(),
        Kind::Queue => QueueSpec::durable(Address { vhost, name }).into(),
        Kind::Consumer => ConsumerSpec::idle(name, vhost).into(),
    }
}

/// Copies keep their links: to each other where both ends are copied, and otherwise to the same node.
/// Gives each original with its copy.
pub(super) fn duplicate(revision: &mut Revision, nodes: &[NodeId]) -> SortedMap<NodeId, NodeId> {
    let mut copies = SortedMap::new();
    for node in nodes {
        let Some((_, mut part)) = revision.scenario().find(&node.clone().into()) else { continue };
        let stem = node
            .name()
            .trim_end_matches(|it: char| it.is_ascii_digit())
            .strip_suffix('-')
            .unwrap_or(node.name());
        // Cut short enough that the number is never clipped off.
        let name = fresh_name(revision.scenario(), &stem[..stem.floor_char_boundary(240)]);
        if let Part::Producer(ProducerSpec { name: own, .. })
        | Part::Exchange(ExchangeSpec { name: own, .. })
        | Part::Queue(QueueSpec { name: own, .. })
        | Part::Consumer(ConsumerSpec { name: own, .. }) = &mut part
        {
            *own = name;
        }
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
