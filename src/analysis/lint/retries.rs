//! Retries that come back through an exchange which copies them to other queues too.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Finding, Issue, Place,
    dead_letters::{DeadLetter, likely_keys},
    routing_probes::RoutingProbes,
};
use crate::{
    amqp::{Address, Name},
    broker::IncomingRoutes,
    sim::Simulation,
};

/// A queue on a retry loop whose consumer rejects, and the letter as which a message comes back to it.
pub(super) type RetryReturn = (Address, DeadLetter);

pub(super) fn check(
    simulation: &Simulation,
    retry_returns: &BTreeSet<RetryReturn>,
    routing_probes: &mut RoutingProbes,
) -> Vec<Finding> {
    let mut copied = BTreeMap::<&Address, (&DeadLetter, Vec<Name>)>::new();
    for (queue, letter @ (exchange, key)) in retry_returns {
        if copied.contains_key(queue) {
            continue;
        }
        let Some(routing) = routing_probes.route(exchange, key) else { continue };
        routing_probes.spend(routing.reached.len() / 8);
        let others = routing.reached.iter().map(|it| &it.queue).filter(|it| *it != queue);
        let others: Vec<_> = others.map(|it| simulation.scenario_name(it).name.clone()).collect();
        if !others.is_empty() && !routing_probes.is_spent() {
            copied.insert(queue, (letter, others));
        }
    }
    let finding = |(queue, ((exchange, key), others)): (&Address, (&DeadLetter, _))| {
        let queue = simulation.scenario_name(queue);
        Finding {
            place: Place::DeadLetters(queue.clone()),
            issue: Issue::RetriesCopied {
                queue: queue.name.clone(),
                others,
                exchange: exchange.name.clone(),
                key: key.clone(),
            },
        }
    };
    copied.into_iter().map(finding).collect()
}

/// Dead letters of these queues whose keys also suit another binding of the exchange that they come back by.
pub(super) fn shared_letters(
    simulation: &Simulation,
    retry_returns: &BTreeSet<RetryReturn>,
    incoming: &IncomingRoutes,
    routing_probes: &mut RoutingProbes,
) -> Vec<DeadLetter> {
    let (broker, mut letters) = (simulation.broker(), Vec::new());
    let returns: BTreeSet<_> = retry_returns.iter().map(|(queue, (exchange, _))| (queue, exchange)).collect();
    for (queue, exchange) in returns {
        let (Some(it), Some(exchange)) = (broker.queue(queue), broker.exchange(exchange)) else { continue };
        if routing_probes.is_spent() || it.settings.dead_letter_key.is_some() {
            continue;
        }
        for path in incoming.paths_to(queue).list {
            for key in likely_keys(&path, exchange, incoming, routing_probes) {
                letters.extend(
                    it.settings.dead_letter_route(&key).map(|(to, key)| (queue.sibling(to), key.clone())),
                );
            }
        }
    }
    letters
}
