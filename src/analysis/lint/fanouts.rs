//! Fanout exchanges whose bindings have keys that look as if they chose between them.

use std::collections::{BTreeSet, HashSet};

use super::{Finding, Issue, Place, dead_letters::DeadLetter};
use crate::{
    broker::Exchange,
    sim::{NodeId, Simulation},
    topic,
};

pub(super) fn check(simulation: &Simulation, letters: &[DeadLetter]) -> Vec<Finding> {
    let dead_lettered: HashSet<_> = letters.iter().cloned().collect();
    let samples = simulation.scenario().producers.iter().flat_map(|producer| {
        producer.samples.iter().map(|sample| (producer.target(), sample.routing_key.clone()))
    });
    let published: HashSet<_> = samples.collect();
    let finding = |exchange: &Exchange| {
        let keyed: Vec<_> = exchange
            .bindings()
            .filter(|it| !it.key.is_empty() && it.key.as_str() != topic::ANY_KEY)
            .collect();
        let keys: BTreeSet<_> = keyed.iter().map(|it| &it.key).collect();
        let destinations: BTreeSet<_> = keyed.iter().map(|it| &it.destination).collect();
        let pairs: BTreeSet<_> = keyed.iter().map(|it| (&it.key, &it.destination)).collect();
        let is_sent = |sent: &HashSet<DeadLetter>| {
            keys.iter().any(|&key| sent.contains(&(exchange.address.clone(), key.clone())))
        };
        let of_dead_letters = is_sent(&dead_lettered);
        // Some clients bind with the queue's name when they are given no key.
        let is_meant =
            of_dead_letters || is_sent(&published) || keyed.iter().any(|it| it.key != *it.destination.name());
        let would_choose = pairs.len() < keys.len() * destinations.len();
        (is_meant && would_choose).then(|| Finding {
            place: Place::Node(NodeId::Exchange(exchange.address.clone())),
            issue: Issue::KeysIgnored {
                exchange: exchange.address.name.clone(),
                keys: keys.iter().copied().cloned().collect(),
                destinations: destinations
                    .iter()
                    .map(|it| simulation.scenario_name(&exchange.address.sibling(it.name())).name.clone())
                    .collect(),
                of_dead_letters,
            },
        })
    };
    simulation
        .broker()
        .exchanges()
        .filter(|it| it.kind.reads_nothing())
        .filter_map(|it| finding(it))
        .collect()
}
