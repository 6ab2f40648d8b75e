//! Exchanges from which no queue can be reached, and alternate exchanges that are missing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Issue, Place};
use crate::{
    amqp::{Address, Name},
    broker::{Destination, Exchange, ExchangeKind, IncomingRoutes},
    sim::{About, NodeId, NoteKind, Simulation},
};

/// An exchange that `earlier` findings blame for lost dead letters is not blamed again.
pub(super) fn check(
    simulation: &Simulation,
    incoming: &IncomingRoutes,
    awaiting_a_queue: &BTreeSet<Address>,
    earlier: &[Finding],
) -> Vec<Finding> {
    let (broker, scenario) = (simulation.broker(), simulation.scenario());
    let feeders = |it: &Address| incoming.exits_into(&it.vhost, Destination::Exchange(it.name.clone()));
    let has_a_queue = |it: &Exchange| it.bindings().any(|it| matches!(it.destination, Destination::Queue(_)));
    let outlets = broker.exchanges().filter(|it| it.kind == ExchangeKind::Unknown || has_a_queue(it));
    let mut pending: Vec<_> = outlets.map(|it| it.address.clone()).collect();
    // A shovel binds a queue of its own.
    pending.extend(scenario.import_report.iter().filter_map(|note| match (note.remark, &note.about) {
        (NoteKind::ShovelEnd, About::Node(NodeId::Exchange(address))) => Some(address.clone()),
        _ => None,
    }));
    pending.extend(awaiting_a_queue.iter().cloned());
    let mut spared = BTreeSet::new();
    while let Some(address) = pending.pop() {
        if spared.insert(address.clone()) {
            pending.extend(feeders(&address).iter().map(|exit| exit.exchange.address.clone()));
        }
    }
    for finding in earlier {
        if let (Place::DeadLetters(queue), Issue::DeadLettersLost { exchange, .. }) =
            (&finding.place, &finding.issue)
        {
            spared.insert(queue.sibling(exchange));
        }
    }

    let forwards =
        scenario.consumers.iter().filter_map(|it| Some(it.login.address(&it.forward.as_ref()?.exchange)));
    let published_to: BTreeSet<_> = scenario.producers.iter().map(|it| it.target()).chain(forwards).collect();
    let (mut findings, mut missing) = (Vec::new(), BTreeMap::<Address, Vec<Name>>::new());
    for exchange in broker.exchanges().filter(|it| !it.is_default()) {
        let (address, has_bindings) = (&exchange.address, exchange.binding_count() > 0);
        let is_fed = published_to.contains(address)
            || feeders(address).iter().any(|it| it.exchange.address != *address);
        if exchange.is_built_in() && !is_fed && !has_bindings {
            continue;
        }
        if let Some(alternate) =
            exchange.alternate().map(|it| address.sibling(&it)).filter(|it| broker.exchange(it).is_none())
        {
            missing.entry(alternate).or_default().push(address.name.clone());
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
