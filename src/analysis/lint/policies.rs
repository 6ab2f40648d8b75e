//! Policies that fit a queue or an exchange and do not apply to it, because only one can.

use super::{Finding, Hiding, Issue, Place};
use crate::{
    amqp::{Address, Name},
    analysis::Topology,
    broker::{ALTERNATE_EXCHANGE, DEAD_LETTER_EXCHANGE, Policies, Policy, Queue, QueueKind, policy_key},
    shared_map::{SharedMap, SharedSet},
    sim::NodeId,
};

struct Target<'a> {
    node: NodeId,
    /// Policies match the broker's name for it.
    address: &'a Address,
    /// An exchange has none.
    kind: Option<QueueKind>,
    policies: &'a Policies,
}

/// Whether messages are lost where this key of a policy is not in effect.
pub(super) fn prevents_loss(key: &str) -> bool {
    key == ALTERNATE_EXCHANGE || key == policy_key(DEAD_LETTER_EXCHANGE)
}

pub(super) fn check(topology: Topology) -> Vec<Finding> {
    let mut targets = Vec::new();
    for exchange in topology.declared_exchanges().filter(|it| !it.is_built_in() || it.binding_count() > 0) {
        let node = NodeId::Exchange(exchange.address.clone());
        targets.push(Target { node, address: &exchange.address, kind: None, policies: &exchange.policies });
    }
    for (name, Queue { address, kind, policies, .. }) in topology.declared_queues() {
        targets.push(Target { node: NodeId::Queue(name.clone()), address, kind: Some(*kind), policies });
    }
    let mut fitted = SharedMap::new();
    for target in &targets {
        for policy in topology.broker().fitting_policies(target.address, target.kind) {
            let id = (&target.address.vhost, policy.tier, &policy.name);
            fitted.get_or_insert_with(id, || (policy, Vec::new())).1.push(target);
        }
    }
    fitted.iter().filter_map(|((vhost, ..), (policy, targets))| hidden(vhost, policy, targets)).collect()
}

/// A general policy that a special one overrides, key for key, is doing its job.
fn hidden(vhost: &Name, policy: &Policy, fitted: &[&Target]) -> Option<Finding> {
    let concerned = fitted.iter().copied().filter(|target| policy.keys_for(target.kind).next().is_some());
    let (won, mut lost): (Vec<_>, Vec<_>) = concerned
        .filter_map(|target| Some((target, target.policies.of_tier(policy.tier)?)))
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
    let distinct = |names: SharedSet<Name>| names.iter().cloned().collect();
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
