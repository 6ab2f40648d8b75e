//! Policies: settings that reach queues and exchanges by a pattern over their names.

use std::{cmp::Reverse, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    ALTERNATE_EXCHANGE, ArgumentType, Broker, Fact, Pattern, Profile, QueueKind, Refusal, StandIn,
    queue::{
        DEAD_LETTER_STRATEGIES, FILTER_SIZES, LOCATORS, MOST_SEGMENT_BYTES, OVERFLOWS, QUEUE_MODES,
        RETRY_TYPES, check_retry_policy, parse_age, stricter_delivery_limit,
    },
};
use crate::{
    amqp::{Address, Name, Resource, Table, Value},
    encoding::{read_shared, write_shared},
    shared_map::SharedSet,
};

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Policy {
    pub name: Name,
    pub tier: PolicyTier,
    pub pattern: Pattern,
    pub apply_to: ApplyTo,
    pub priority: i64,
    pub definition: Table,
}

pub(super) type PolicyId = (PolicyTier, Name);

/// One policy of each tier applies at most. An operator's tightens the user's.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum PolicyTier {
    #[default]
    User,
    Operator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum ApplyTo {
    #[default]
    All,
    Exchanges,
    Queues,
    Only(QueueKind),
}

impl ApplyTo {
    pub const ALL: [Self; 6] = [
        Self::All,
        Self::Exchanges,
        Self::Queues,
        Self::Only(QueueKind::Classic),
        Self::Only(QueueKind::Quorum),
        Self::Only(QueueKind::Stream),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Exchanges => "exchanges",
            Self::Queues => "queues",
            Self::Only(kind) => kind.rules().apply_to,
        }
    }
}

impl Serialize for ApplyTo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for ApplyTo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const NAMES: [&str; 6] = ["all", "exchanges", "queues", "classic_queues", "quorum_queues", "streams"];
        let name = <String as Deserialize>::deserialize(deserializer)?;
        Self::ALL
            .into_iter()
            .find(|target| target.name() == name)
            .ok_or_else(|| de::Error::unknown_variant(&name, &NAMES))
    }
}

enum Allowed {
    Exchange,
    Text,
    /// It is a span such as `7D`.
    Age,
    Between(i64, i64),
    Word(&'static [&'static str]),
}

struct PolicyKey {
    name: &'static str,
    allowed: Allowed,
    for_operators: bool,
}

const KEYS: &[PolicyKey] = {
    use Allowed::{Age, Between, Exchange, Text, Word};
    const COUNT: Allowed = Between(0, i64::MAX);
    const fn key(name: &'static str, allowed: Allowed) -> PolicyKey {
        PolicyKey { name, allowed, for_operators: false }
    }
    const fn limit(name: &'static str, allowed: Allowed) -> PolicyKey {
        PolicyKey { name, allowed, for_operators: true }
    }
    &[
        key("alternate-exchange", Exchange),
        key("consumer-disconnected-timeout", COUNT),
        key("consumer-timeout", COUNT),
        key("dead-letter-exchange", Exchange),
        key("dead-letter-routing-key", Text),
        key("dead-letter-strategy", Word(DEAD_LETTER_STRATEGIES)),
        key("initial-cluster-size", COUNT),
        key("max-age", Age),
        key("queue-leader-locator", Word(&["client-local", "balanced", "random", "least-leaders"])),
        limit("queue-master-locator", Word(LOCATORS)),
        key("queue-mode", Word(QUEUE_MODES)),
        key("stream-filter-size-bytes", Between(*FILTER_SIZES.start(), *FILTER_SIZES.end())),
        key("stream-max-segment-size-bytes", Between(0, MOST_SEGMENT_BYTES)),
        limit("delayed-retry-max", Between(1, i64::MAX)),
        limit("delayed-retry-min", Between(1, i64::MAX)),
        limit("delayed-retry-type", Word(RETRY_TYPES)),
        limit("delivery-limit", Between(i64::MIN, i64::MAX)),
        limit("expires", Between(1, i64::MAX)),
        limit("max-in-memory-bytes", COUNT),
        limit("max-in-memory-length", COUNT),
        limit("max-length", COUNT),
        limit("max-length-bytes", COUNT),
        limit("message-ttl", COUNT),
        limit("overflow", Word(OVERFLOWS)),
        limit("queue-version", Between(1, 2)),
        limit("target-group-size", Between(1, i64::MAX)),
    ]
};

/// These keys of the mirroring that 4.0 removed keep a policy off some types of queue.
const MIRRORING_KEYS: [&str; 5] =
    ["ha-mode", "ha-params", "ha-sync-mode", "ha-promote-on-shutdown", "ha-promote-on-failure"];

impl PolicyTier {
    /// The keys that its policies may have, each with what it takes.
    pub fn typed_keys(self, profile: &'static Profile) -> impl Iterator<Item = (&'static str, ArgumentType)> {
        self.keys(profile).map(|key| match key.allowed {
            Allowed::Exchange => (key.name, ArgumentType::Exchange),
            Allowed::Text | Allowed::Age => (key.name, ArgumentType::Text),
            Allowed::Between(..) => (key.name, ArgumentType::Integer),
            Allowed::Word(words) => (key.name, ArgumentType::Word(words)),
        })
    }

    fn keys(self, profile: &Profile) -> impl Iterator<Item = &'static PolicyKey> {
        let is_known = |key: &PolicyKey| !profile.later_policy_keys.contains(&key.name);
        KEYS.iter().filter(move |key| is_known(key) && (key.for_operators || self == Self::User))
    }
}

impl Policy {
    pub(super) fn check(
        &self,
        stand_ins: &SharedSet<StandIn>,
        profile: &'static Profile,
    ) -> Result<(), Refusal> {
        if self.definition.is_empty() {
            return Err(Refusal::EmptyPolicy);
        }
        self.definition.iter().try_for_each(|(name, value)| {
            if stand_ins.contains(&StandIn::PolicyKey(name.clone())) && !is_policy_key(name, profile) {
                return Ok(());
            }
            let key = self.tier.keys(profile).find(|key| key.name == name.as_str());
            let fits = match key.ok_or_else(|| Refusal::UnknownPolicyKey(name.clone(), self.tier))?.allowed {
                Allowed::Exchange | Allowed::Text => value.as_text().is_some(),
                Allowed::Age => value.as_text().and_then(parse_age).is_some(),
                Allowed::Between(low, high) => {
                    value.as_int().is_some_and(|number| (low..=high).contains(&number))
                }
                Allowed::Word(words) => value.as_text().is_some_and(|word| words.contains(&word)),
            };
            if fits { Ok(()) } else { Err(Refusal::BadValue(name.clone(), value.to_string())) }
        })?;
        if profile.has_delayed_retry { check_retry_policy(&self.definition) } else { Ok(()) }
    }

    /// Lists the keys that mean something to a queue of this kind or, with none, to an exchange.
    pub fn keys_for(&self, kind: Option<QueueKind>) -> impl Iterator<Item = &Name> {
        self.definition.keys().filter(move |key| (key.as_str() == ALTERNATE_EXCHANGE) == kind.is_none())
    }

    /// RabbitMQ leaves a tie of priorities to chance. Here the first name wins it.
    fn rank(&self) -> (i64, Reverse<&Name>) {
        (self.priority, Reverse(&self.name))
    }

    /// Tells whether it is for a queue of this kind or, with none, for an exchange.
    fn is_for(&self, kind: Option<QueueKind>) -> bool {
        match kind {
            None => matches!(self.apply_to, ApplyTo::All | ApplyTo::Exchanges),
            Some(kind) => {
                let has_any = |keys: &[&str]| keys.iter().any(|key| self.definition.contains_key(key));
                [ApplyTo::All, ApplyTo::Queues, ApplyTo::Only(kind)].contains(&self.apply_to)
                    && !has_any(kind.rules().foreign_policy_keys)
                    && (kind.rules().tolerates_mirroring_keys || !has_any(&MIRRORING_KEYS))
            }
        }
    }
}

/// The policies that apply to one queue or exchange.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Policies {
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub user: Option<Rc<Policy>>,
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub operator: Option<Rc<Policy>>,
}

impl Policies {
    pub fn of_tier(&self, tier: PolicyTier) -> Option<&Policy> {
        match tier {
            PolicyTier::User => self.user.as_deref(),
            PolicyTier::Operator => self.operator.as_deref(),
        }
    }

    /// The two definitions, merged.
    pub fn definition(&self) -> Table {
        let mut merged = self.user.as_ref().map(|policy| policy.definition.clone()).unwrap_or_default();
        for (key, imposed) in self.operator.iter().flat_map(|policy| &policy.definition) {
            let value = match (key.as_str(), merged.get(key).and_then(Value::as_int).zip(imposed.as_int())) {
                ("queue-version", _) | (_, None) => imposed.clone(),
                ("delivery-limit", Some((own, imposed))) => Value::int(stricter_delivery_limit(own, imposed)),
                ("target-group-size" | "delayed-retry-min", Some((own, imposed))) => {
                    Value::int(own.max(imposed))
                }
                (_, Some((own, imposed))) => Value::int(own.min(imposed)),
            };
            merged.insert(key.clone(), value);
        }
        merged
    }
}

impl Broker {
    /// Lists the policies that would apply if no other had a higher priority. An exchange has no `kind`.
    pub fn fitting_policies(&self, address: &Address, kind: Option<QueueKind>) -> Vec<&Rc<Policy>> {
        let Some(vhost) = self.vhosts.get(&address.vhost).filter(|vhost| !vhost.policies.is_empty()) else {
            return Vec::new();
        };
        let (policies, patterns) = vhost.policy_patterns.get_or_init(|| {
            let patterns = vhost.policies.values().map(|policy| policy.pattern.clone());
            (
                vhost.policies.values().cloned().collect(),
                self.pattern_cache.list(&address.vhost, patterns.collect()),
            )
        });
        patterns
            .found_in(&address.name)
            .iter()
            .map(|index| &policies[*index])
            .filter(|policy| policy.is_for(kind))
            .collect()
    }

    pub(super) fn policies_for(&self, address: &Address, kind: Option<QueueKind>) -> Policies {
        let fitting = self.fitting_policies(address, kind);
        let best = |tier| {
            fitting
                .iter()
                .copied()
                .filter(|policy| policy.tier == tier)
                .max_by_key(|policy| policy.rank())
                .cloned()
        };
        Policies { user: best(PolicyTier::User), operator: best(PolicyTier::Operator) }
    }

    /// The new policies of a queue or an exchange, if the change to one policy makes a difference to it.
    fn revised_policies(
        &self,
        changed: &PolicyId,
        current: &Policies,
        address: &Address,
        kind: Option<QueueKind>,
    ) -> Option<Policies> {
        let mut revised = current.clone();
        let held = if changed.0 == PolicyTier::User { &mut revised.user } else { &mut revised.operator };
        if held.as_ref().is_some_and(|held| held.name == changed.1) {
            revised = self.policies_for(address, kind);
        } else {
            let wins = |it: &&Rc<Policy>| {
                Some(it.rank()) > held.as_ref().map(|held| held.rank())
                    && it.is_for(kind)
                    && it.pattern.is_found_in(&address.name)
            };
            *held = Some(self.vhosts[&address.vhost].policies.get(changed).filter(wins)?.clone());
        }
        (revised != *current).then_some(revised)
    }

    /// Updates queues and exchanges after one policy of the virtual host has been set or cleared.
    pub(super) fn reapply_policies(&mut self, name: &Name, changed: &PolicyId) {
        self.vhost_mut(name).policy_patterns.take();
        let vhost = &self.vhosts[name];
        let exchanges = vhost.exchanges.values().filter_map(|exchange| {
            Some((
                exchange.clone(),
                self.revised_policies(changed, &exchange.policies, &exchange.address, None)?,
            ))
        });
        let queues = vhost.queues.values().filter_map(|id| {
            let queue = &self.queues[id];
            Some((*id, self.revised_policies(changed, &queue.policies, &queue.address, Some(queue.kind))?))
        });
        let (exchanges, queues): (Vec<_>, Vec<_>) = (exchanges.collect(), queues.collect());
        for (mut exchange, policies) in exchanges {
            self.tell_policies(Resource::Exchange(exchange.address.clone()), &policies);
            Rc::make_mut(&mut exchange).policies = policies;
            self.vhost_mut(name).exchanges.insert(exchange.address.name.clone(), exchange);
        }
        for (id, policies) in queues {
            self.tell_policies(Resource::Queue(self.queues[&id].address.clone()), &policies);
            self.existing_queue_mut(id).set_policies(policies);
            self.review_held_letters(id);
            self.revise_lease(id);
            self.serve_later(id);
        }
        self.watch_all_channels();
    }

    pub(super) fn tell_policies(&mut self, target: Resource, policies: &Policies) {
        self.tell(Fact::PoliciesApplied { target, policies: policies.clone() });
    }
}

/// Tells whether this version knows the key in a policy of either tier.
pub(super) fn is_policy_key(name: &str, profile: &Profile) -> bool {
    PolicyTier::User.keys(profile).any(|key| key.name == name)
}

/// Returns what a policy calls an argument.
pub fn policy_key(argument: &str) -> &str {
    argument.strip_prefix("x-").unwrap_or(argument)
}
