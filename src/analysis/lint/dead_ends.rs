//! Exchanges from which no queue can be reached, and alternate exchanges that are missing.

use std::collections::HashSet;

use super::{Finding, Issue, Place, RoutingProbes};
use crate::{
    amqp::{Address, Name},
    analysis::reachable,
    broker::{Destination, Exchange, ExchangeKind},
    shared_map::SharedMap,
    sim::NodeId,
};

/// An exchange that `earlier` findings blame for lost dead letters is not blamed again.
pub(super) fn check(probes: &RoutingProbes, earlier: &[Finding]) -> Vec<Finding> {
    let topology = probes.topology;
    let mut spared = leading_to_a_queue(probes);
    for finding in earlier {
        if let (Place::DeadLetters(queue), Issue::DeadLettersLost { exchange, .. }) =
            (&finding.place, &finding.issue)
        {
            spared.insert(queue.sibling(exchange));
        }
    }

    let published_to = topology.publish_targets();
    let mut findings = Vec::new();
    let mut missing = SharedMap::<Address, Vec<Name>>::new();
    for exchange in topology.declared_exchanges().filter(|exchange| !exchange.is_default()) {
        let address = &exchange.address;
        let has_bindings = exchange.binding_count() > 0;
        let is_fed =
            published_to.contains(address) || feeders(probes, address).iter().any(|from| from != address);
        if exchange.is_built_in() && !is_fed && !has_bindings {
            continue;
        }
        let alternate = exchange.alternate().map(|name| address.sibling(&name));
        if let Some(alternate) = alternate.filter(|it| topology.broker().exchange(it).is_none()) {
            missing.get_or_default(alternate).push(address.name.clone());
        }
        if !spared.contains(address) {
            let issue = Issue::LeadsNowhere { exchange: address.name.clone(), has_bindings, is_fed };
            findings.push(Finding { place: Place::Node(NodeId::Exchange(address.clone())), issue });
        }
    }
    findings.extend(missing.into_iter().map(|(alternate, exchanges)| Finding {
        place: Place::Node(NodeId::Exchange(alternate.sibling(&exchanges[0]))),
        issue: Issue::AlternateMissing { exchanges, alternate: alternate.name },
    }));
    findings
}

/// Lists the exchanges from which some message may reach a queue.
pub(super) fn leading_to_a_queue(probes: &RoutingProbes) -> HashSet<Address> {
    let outlets =
        probes.topology.declared_exchanges().filter(|it| may_fill_a_queue(it)).map(|it| &it.address);
    // A shovel binds a queue of its own.
    let outlets = outlets.chain(probes.topology.shovel_ends()).chain(&probes.awaiting).cloned().collect();
    HashSet::from_iter(reachable(outlets, &mut |address| feeders(probes, address)))
}

fn feeders(probes: &RoutingProbes, exchange: &Address) -> Vec<Address> {
    let exits = probes.incoming.exits_into(&exchange.vhost, Destination::Exchange(exchange.name.clone()));
    exits.iter().map(|exit| exit.exchange.address.clone()).collect()
}

fn may_fill_a_queue(exchange: &Exchange) -> bool {
    exchange.kind == ExchangeKind::Unknown
        || exchange.bindings().any(|binding| matches!(binding.destination, Destination::Queue(_)))
}
