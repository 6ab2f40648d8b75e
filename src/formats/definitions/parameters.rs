//! Reading policies and runtime parameters. Of any other parameter only the name is kept.

use super::{
    entries::{Entry, Parsed},
    reader::Reader,
};
use crate::{
    amqp::{Address, Name},
    broker::PolicyTier,
    sim::{About, NodeId, PolicySpec, Remark},
};

/// Those of federation, of sharding, and of the mirroring that 4.0 removed.
fn is_inert(key: &str) -> bool {
    key.starts_with("ha-")
        || key.starts_with("federation-upstream")
        || ["shards-per-node", "routing-key"].contains(&key)
}

impl Reader {
    pub(super) fn policy(&mut self, entry: &mut Entry) -> Parsed<About> {
        self.policy_of(PolicyTier::User, entry)
    }

    fn policy_of(&mut self, tier: PolicyTier, entry: &mut Entry) -> Parsed<About> {
        let Address { vhost, name } = entry.address()?;
        let policy = PolicySpec {
            name,
            vhost,
            tier,
            pattern: entry.required("pattern")?,
            apply_to: entry.optional("apply-to")?.unwrap_or_default(),
            priority: entry.whole_number("priority")?,
            definition: entry.table("definition")?,
        };
        let inert: Vec<_> = policy.definition.keys().filter(|key| is_inert(key)).cloned().collect();
        let about = self.add(policy);
        if !inert.is_empty() {
            self.note(&about, Remark::InertKeys, &inert.iter().map(Name::as_str).collect::<Vec<_>>());
        }
        inert.into_iter().for_each(|key| _ = self.inert_policy_keys.insert(key));
        Ok(about)
    }

    pub(super) fn parameter(&mut self, entry: &mut Entry) -> Parsed<About> {
        let component: Name = entry.required("component")?;
        let tier = match component.as_str() {
            "operator_policy" => Some(PolicyTier::Operator),
            "policy" => Some(PolicyTier::User),
            _ => None,
        };
        entry.unfold("value");
        if let Some(tier) = tier {
            return self.policy_of(tier, entry);
        }
        let address = entry.address()?;
        let about = About::Parameter(address.clone());
        match component.as_str() {
            "shovel" => self.shovel(&address, entry),
            "federation-upstream" | "federation-upstream-set" => self.note(&about, Remark::Federation, &[]),
            "vhost-limits" => self.note(&About::Vhost(address.vhost), Remark::Limits, &[]),
            _ => self.note(&about, Remark::Parameter, &[&component]),
        }
        entry.skip_the_rest();
        Ok(about)
    }

    /// The exchanges and queues that it names get a note too, where they are on this broker.
    fn shovel(&mut self, shovel: &Address, entry: &mut Entry) {
        self.note(&About::Parameter(shovel.clone()), Remark::Shovel, &[]);
        let kinds = [("queue", NodeId::Queue as fn(_) -> _), ("exchange", NodeId::Exchange)];
        for end in ["src", "dest"] {
            for (kind, node) in kinds {
                if let Ok(name) = entry.name(&format!("{end}-{kind}")) {
                    let node = node(shovel.sibling(&name));
                    if self.find(&node.clone().into()).is_some() {
                        self.note(&About::Node(node), Remark::ShovelEnd, &[&shovel.name]);
                    }
                }
            }
        }
    }

    pub(super) fn global_parameter(&mut self, entry: &mut Entry) -> Parsed<About> {
        let name = entry.name("name")?;
        if !["cluster_name", "cluster_tags", "internal_cluster_id"].contains(&name.as_str()) {
            self.note(&About::File, Remark::Parameter, &[&name]);
        }
        entry.skip_the_rest();
        Ok(About::File)
    }
}
