//! Retries that come back through an exchange which copies them to other queues too.

use super::{
    Finding, Issue, Place, RoutingProbes,
    dead_letters::{DeadLetter, likely_keys},
};
use crate::{amqp::Address, shared_map::SharedSet};

/// A queue on a retry loop whose consumer rejects, and the letter as which a message comes back to it.
pub(super) type RetryReturn = (Address, DeadLetter);

/// A queue gets one finding, for the first of its returns that is copied.
pub(super) fn check(retry_returns: &SharedSet<RetryReturn>, probes: &mut RoutingProbes) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut last_reported = None;
    for (queue, (exchange, key)) in retry_returns {
        if last_reported == Some(queue) {
            continue;
        }
        let Some(routing) = probes.route(exchange, key) else { continue };
        probes.spend(routing.reached.len() / 8);
        let others = routing.reached.iter().map(|reach| &reach.queue).filter(|other| *other != queue);
        let others: Vec<_> = others.map(|other| probes.topology.scenario_name(other).name.clone()).collect();
        if !others.is_empty() && !probes.is_spent() {
            last_reported = Some(queue);
            let address = probes.topology.scenario_name(queue);
            let [queue, exchange, key] = [&address.name, &exchange.name, key].map(Clone::clone);
            let issue = Issue::RetriesCopied { queue, others, exchange, key };
            findings.push(Finding { place: Place::DeadLetters(address.clone()), issue });
        }
    }
    findings
}

/// Dead letters of these queues whose keys also suit another binding of the exchange that they come back by.
pub(super) fn shared_letters(
    returns: &SharedSet<RetryReturn>,
    probes: &mut RoutingProbes,
) -> Vec<DeadLetter> {
    let broker = probes.topology.broker();
    let mut letters = Vec::new();
    let mut returns: Vec<_> = returns.iter().map(|(queue, (exchange, _))| (queue, exchange)).collect();
    returns.dedup();
    for (queue, exchange) in returns {
        let Some((queue, exchange)) = broker.queue(queue).zip(broker.exchange(exchange)) else { continue };
        if probes.is_spent() || queue.settings.dead_letter_key.is_some() {
            continue;
        }
        for path in probes.incoming.paths_to(&queue.address).list {
            for key in likely_keys(&path, exchange, probes) {
                let route = queue.settings.dead_letter_route(&key);
                letters.extend(route.map(|(to, key)| (queue.address.sibling(to), key.clone())));
            }
        }
    }
    letters
}
