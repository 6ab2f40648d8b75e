//! Fanout exchanges whose bindings have keys that look as if they chose between them.

use std::collections::HashSet;

use super::{Finding, Issue, Place, dead_letters::DeadLetter};
use crate::{analysis::Topology, broker::Exchange, shared_map::SharedSet, sim::NodeId, topic};

pub(super) fn check(topology: Topology, letters: &[DeadLetter]) -> Vec<Finding> {
    let dead_lettered: HashSet<_> = letters.iter().cloned().collect();
    let published: HashSet<_> = topology.published_keys().collect();
    let finding = |exchange: &Exchange| {
        let mut keyed: Vec<_> = exchange.bindings().collect();
        keyed.retain(|binding| !binding.key.is_empty() && binding.key.as_str() != topic::ANY_KEY);
        let keys: SharedSet<_> = keyed.iter().map(|it| &it.key).collect();
        let destinations: SharedSet<_> = keyed.iter().map(|it| &it.destination).collect();
        let pairs: HashSet<_> = keyed.iter().map(|it| (&it.key, &it.destination)).collect();
        let is_sent = |sent: &HashSet<DeadLetter>| {
            keys.iter().any(|&key| sent.contains(&(exchange.address.clone(), key.clone())))
        };
        let of_dead_letters = is_sent(&dead_lettered);
        // Some clients bind with the queue's name when they are given no key.
        let is_meant =
            of_dead_letters || is_sent(&published) || keyed.iter().any(|it| it.key != *it.destination.name());
        let would_choose = pairs.len() < keys.len() * destinations.len();
        let scenario_name = |name| topology.scenario_name(&exchange.address.sibling(name)).name.clone();
        (is_meant && would_choose).then(|| Finding {
            place: Place::Node(NodeId::Exchange(exchange.address.clone())),
            issue: Issue::KeysIgnored {
                exchange: exchange.address.name.clone(),
                keys: keys.iter().copied().cloned().collect(),
                destinations: destinations.iter().map(|it| scenario_name(it.name())).collect(),
                of_dead_letters,
            },
        })
    };
    topology.declared_exchanges().filter(|it| it.kind.reads_nothing()).filter_map(|it| finding(it)).collect()
}
