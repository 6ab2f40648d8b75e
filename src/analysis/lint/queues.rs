//! Queues whose settings let a message go unnoticed.

use super::{Finding, Issue, Place};
use crate::sim::{NodeId, Simulation};

pub(super) fn check(simulation: &Simulation) -> Vec<Finding> {
    let mut findings = Vec::new();
    for it in simulation.broker().queues() {
        let (settings, address) = (&it.settings, simulation.scenario_name(&it.address));
        let (queue, dead_letters) = (|| address.name.clone(), settings.dead_letter_exchange.is_some());
        let outlived = settings.expires.zip(settings.message_ttl).filter(|(expires, ttl)| expires <= ttl);
        let issues = [
            outlived.map(|(expires, ttl)| Issue::ExpiresBeforeTtl {
                queue: queue(),
                expires,
                ttl,
                dead_letters,
            }),
            settings
                .delivery_limit
                .filter(|_| !dead_letters)
                .map(|limit| Issue::DroppedAtLimit { queue: queue(), limit }),
        ];
        let place = || Place::Node(NodeId::Queue(address.clone()));
        findings.extend(issues.into_iter().flatten().map(|issue| Finding { place: place(), issue }));
    }
    findings
}
