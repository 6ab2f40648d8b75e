//! What works on the scenario's version of RabbitMQ and would not on the latest.

use std::collections::HashSet;

use super::{Finding, Issue, Place};
use crate::{
    broker::Version,
    sim::{NodeId, PartId, Scenario, ScratchBroker},
};

pub(super) fn check(scenario: &Scenario) -> Vec<Finding> {
    let mut findings = newly_refused(scenario);
    if !Version::LATEST.profile().has_shared_prefetch {
        let is_ignored_already = !scenario.rabbitmq.profile().has_shared_prefetch;
        let sharing = scenario.consumers.iter().filter(|it| it.global_prefetch && it.prefetch > 0);
        findings.extend(sharing.map(|it| Finding {
            place: Place::Node(NodeId::Client(it.name.clone())),
            issue: Issue::GlobalPrefetch { consumer: it.name.clone(), is_ignored_already },
        }));
    }
    findings
}

fn newly_refused(scenario: &Scenario) -> Vec<Finding> {
    if scenario.rabbitmq == Version::LATEST {
        return Vec::new();
    }
    let mut refused = ScratchBroker::refused_parts(Version::LATEST, scenario);
    if !refused.is_empty() {
        let already: HashSet<_> =
            ScratchBroker::refused_parts(scenario.rabbitmq, scenario).into_iter().map(|it| it.0).collect();
        refused.retain(|(part, _)| !already.contains(part));
    }
    let finding = |(part, rejection): (PartId, _)| Finding {
        place: part.clone().into(),
        issue: Issue::RefusedByLatest { part, rejection },
    };
    refused.into_iter().map(finding).collect()
}
