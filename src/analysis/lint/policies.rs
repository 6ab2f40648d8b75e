//! Policies that fit a queue or an exchange and do not apply to it, because only one can.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Hiding, Issue, Place};
use crate::{
    amqp::{Address, Name},
    broker::{ALTERNATE_EXCHANGE, DEAD_LETTER_EXCHANGE, Policies, Policy, QueueKind, policy_key},
    sim::{NodeId, Simulation},
};

struct Target<'a> {
    node: NodeId,
    /// An exchange has none.
    kind: Option<QueueKind>,
    policies: &'a Policies,
}

/// Whether messages are lost where this key of a policy is not in effect.
pub(super) fn is_a_safety_net(key: &str) -> bool {
    key == ALTERNATE_EXCHANGE || key == policy_key(DEAD_LETTER_EXCHANGE)
}

pub(super) fn check(simulation: &Simulation) -> Vec<Finding> {
    let broker = simulation.broker();
    let exchanges = broker.exchanges().filter(|it| !it.is_built_in() || it.binding_count() > 0).map(|it| {
        (
            &it.address,
            Target { node: NodeId::Exchange(it.address.clone()), kind: None, policies: &it.policies },
        )
    });
    let queues = broker.queues().map(|it| {
        let node = NodeId::Queue(simulation.scenario_name(&it.address).clone());
        (&it.address, Target { node, kind: Some(it.kind), policies: &it.policies })
    });
    let targets: Vec<_> = exchanges.chain(queues).collect();
    let mut fitted = BTreeMap::new();
    for (address, target) in &targets {
        for policy in broker.fitting_policies(address, target.kind) {
            let id = (&address.vhost, policy.tier, &policy.name);
            fitted.entry(id).or_insert_with(|| (policy, Vec::new())).1.push(target);
        }
    }
    fitted.iter().filter_map(|((vhost, ..), (policy, targets))| hidden(vhost, policy, targets)).collect()
}

/// A general policy that a special one overrides, key for key, is doing its job.
fn hidden(vhost: &Name, policy: &Policy, fitted: &[&Target]) -> Option<Finding> {
    let concerned = fitted.iter().copied().filter(|it| policy.keys_for(it.kind).next().is_some());
    let (won, mut lost): (Vec<_>, Vec<_>) = concerned
        .filter_map(|it| Some((it, it.policies.of_tier(policy.tier)?)))
        .partition(|(_, winner)| winner.name == policy.name);
    let lacking = |&(target, winner): &(&Target, &Policy)| -> Vec<Name> {
        policy.keys_for(target.kind).filter(|key| !winner.definition.contains_key(key)).cloned().collect()
    };
    let is_tie = |(_, winner): &(&Target, &Policy)| {
        winner.priority == policy.priority && winner.definition != policy.definition
    };
    let hiding = if lost.iter().any(is_tie) {
        lost.retain(is_tie);
        Hiding::Tie
    } else if won.is_empty() {
        Hiding::Everywhere
    } else {
        lost.retain(|it| !lacking(it).is_empty());
        Hiding::InPlaces
    };
    let distinct = |names: BTreeSet<Name>| names.iter().cloned().collect();
    Some(Finding {
        place: Place::Policy(policy.tier, Address::new(vhost, &policy.name), lost.first()?.0.node.clone()),
        issue: Issue::PolicyHidden {
            policy: policy.name.clone(),
            by: distinct(lost.iter().map(|(_, winner)| winner.name.clone()).collect()),
            targets: lost.iter().map(|(target, _)| target.node.name().clone()).collect(),
            keys: distinct(lost.iter().flat_map(lacking).collect()),
            hiding,
        },
    })
}
