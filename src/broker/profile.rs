//! The versions of RabbitMQ that are simulated, and the behaviours in which they differ.
//!
//! Nothing else compares version numbers: a rule asks the broker's [`Profile`] for a behaviour by its name.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::{
    amqp::{Fault, Name},
    topic::{Token, tokens},
};

/// Whatever names no version is on 4.2, as is all that users stored before there was a choice.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(try_from = "String", into = "&str")]
pub enum Version {
    #[default]
    V4_2,
    V4_3,
}

/// How one version behaves, with its default configuration. `docs/fidelity.md` has the same as a table.
#[derive(Debug, PartialEq, Eq)]
pub struct Profile {
    pub version: Version,
    /// The release that was recorded, which the broker calls itself.
    pub release: &'static str,

    // Declarations and permissions.
    /// A queue may be neither durable nor exclusive.
    pub allows_transient_queues: bool,
    /// Classic queues take `x-queue-master-locator`, and policies `queue-master-locator`.
    pub allows_master_locator: bool,
    /// Classic queues still have their first storage format: `x-queue-version` may be 1, and `x-queue-mode` is checked.
    pub has_old_classic_storage: bool,
    /// The queue arguments that only a later version knows. This one neither checks nor compares them.
    pub later_arguments: &'static [&'static str],
    /// The policy keys that only a later version knows. This one refuses them.
    pub later_policy_keys: &'static [&'static str],
    /// An empty `x-queue-type` asks for the default type, as `undefined` does.
    pub allows_empty_queue_type: bool,
    /// `basic.qos` with `global` limits all of a channel's consumers together. Otherwise the flag is ignored.
    pub has_shared_prefetch: bool,
    /// The most words of a topic binding's key that may be `#`.
    pub most_hashes: Option<usize>,
    /// A direct reply-to address can be bound like a queue.
    pub allows_binding_reply_addresses: bool,
    /// A passive declaration takes one right, whichever, to its queue or exchange.
    pub passive_declare_needs_a_right: bool,
    /// Topic permissions can be set only on an exchange that exists.
    pub topic_permissions_need_their_exchange: bool,
    pub most_user_tags: Option<usize>,
    /// The most bytes in the regular expression of a policy or a permission.
    pub longest_pattern: Option<usize>,
    /// `list_queues` shows this as the `effective_policy_definition` of a queue that has no policy.
    pub no_policy_definition: &'static str,

    // Quorum queues.
    /// Every return counts towards the delivery limit. Otherwise only `basic.reject` and a closed channel do.
    pub nack_counts_as_failure: bool,
    /// A quorum queue counts all returns in `x-acquired-count`, and only failures in `x-delivery-count`.
    pub sends_acquired_count: bool,
    /// A classic queue counts failures too, and a message that has any is `redelivered` once it has waited.
    pub classic_counts_failures: bool,
    /// A quorum queue with no delivery limit puts a requeued message behind all others.
    pub requeues_at_the_back_without_limit: bool,
    /// A quorum queue has 32 priorities, and the higher always goes first. Otherwise two take turns.
    pub has_strict_quorum_priorities: bool,
    /// A quorum queue counts a message's properties towards `x-max-length-bytes`, and not only its body.
    pub quorum_counts_property_bytes: bool,
    /// A quorum queue can make a requeued message wait.
    pub has_delayed_retry: bool,
    /// A purge takes the dead letters that a quorum queue still holds.
    pub purges_held_dead_letters: bool,
    /// A change of policy restarts the countdown of a quorum queue's `x-expires`.
    pub policy_renews_quorum_queue: bool,

    // Timeouts.
    /// Each channel checks the consumer timeout once a minute, for any type of queue, and closes. Otherwise
    /// only quorum queues have one: they keep to it exactly, and cancel the consumer.
    pub channels_time_out_consumers: bool,

    // Exchange types.
    /// `x-modulus-hash` is built in. The sharding plugin's type of that name is not simulated.
    pub has_modulus_hash: bool,
    /// The highest weight of a binding to an `x-consistent-hash` exchange.
    pub most_hash_weight: Option<u32>,
    /// A hashed header may be an empty array or table. Otherwise the plugin crashes on it.
    pub hashes_empty_lists: bool,
    /// A restart mends the buckets of a transient `x-consistent-hash` exchange, as it does a durable one's.
    pub recovers_transient_hash_rings: bool,
    /// Unbinding leaves a destination its buckets while it has another binding with the same key.
    pub same_key_keeps_buckets: bool,
    /// The delayed message plugin has a release for it. The lab simulates the plugin either way.
    pub has_delayed_message_plugin: bool,

    // Streams and administration.
    /// An `x-max-age` or an `x-stream-offset` that begins with no digit, and is no known word, crashes the channel.
    pub crashes_on_age_without_digits: bool,
}

const V4_2: Profile = Profile {
    version: Version::V4_2,
    release: "4.2.5",

    // Declarations and permissions.
    allows_transient_queues: true,
    allows_master_locator: true,
    has_old_classic_storage: true,
    later_arguments: &[
        "x-consumer-disconnected-timeout",
        "x-consumer-timeout",
        "x-delayed-retry-max",
        "x-delayed-retry-min",
        "x-delayed-retry-type",
        "x-stream-filter-size-bytes",
    ],
    later_policy_keys: &[
        "consumer-disconnected-timeout",
        "delayed-retry-max",
        "delayed-retry-min",
        "delayed-retry-type",
    ],
    allows_empty_queue_type: false,
    has_shared_prefetch: true,
    most_hashes: None,
    allows_binding_reply_addresses: true,
    passive_declare_needs_a_right: false,
    topic_permissions_need_their_exchange: false,
    most_user_tags: None,
    longest_pattern: None,
    no_policy_definition: "[]",

    // Quorum queues.
    nack_counts_as_failure: true,
    sends_acquired_count: false,
    classic_counts_failures: false,
    requeues_at_the_back_without_limit: true,
    has_strict_quorum_priorities: false,
    quorum_counts_property_bytes: false,
    has_delayed_retry: false,
    purges_held_dead_letters: false,
    policy_renews_quorum_queue: true,

    // Timeouts.
    channels_time_out_consumers: true,

    // Exchange types.
    has_modulus_hash: false,
    most_hash_weight: None,
    hashes_empty_lists: false,
    recovers_transient_hash_rings: false,
    same_key_keeps_buckets: false,
    has_delayed_message_plugin: true,

    // Streams and administration.
    crashes_on_age_without_digits: true,
};

const V4_3: Profile = Profile {
    version: Version::V4_3,
    release: "4.3.5",

    // Declarations and permissions.
    allows_transient_queues: false,
    allows_master_locator: false,
    has_old_classic_storage: false,
    later_arguments: &[],
    later_policy_keys: &[],
    allows_empty_queue_type: true,
    has_shared_prefetch: false,
    most_hashes: Some(2),
    allows_binding_reply_addresses: false,
    passive_declare_needs_a_right: true,
    topic_permissions_need_their_exchange: true,
    most_user_tags: Some(32),
    longest_pattern: Some(1024),
    no_policy_definition: "#{}",

    // Quorum queues.
    nack_counts_as_failure: false,
    sends_acquired_count: true,
    classic_counts_failures: true,
    requeues_at_the_back_without_limit: false,
    has_strict_quorum_priorities: true,
    quorum_counts_property_bytes: true,
    has_delayed_retry: true,
    purges_held_dead_letters: true,
    policy_renews_quorum_queue: false,

    // Timeouts.
    channels_time_out_consumers: false,

    // Exchange types.
    has_modulus_hash: true,
    most_hash_weight: Some(10_000),
    hashes_empty_lists: true,
    recovers_transient_hash_rings: true,
    same_key_keeps_buckets: true,
    has_delayed_message_plugin: false,

    // Streams and administration.
    crashes_on_age_without_digits: false,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("RabbitMQ {0} is not simulated; use 4.2 or 4.3")]
pub struct UnknownVersion(String);

impl Version {
    /// The oldest comes first.
    pub const ALL: [Self; 2] = [Self::V4_2, Self::V4_3];
    /// New work is on this one.
    pub const LATEST: Self = Self::V4_3;

    /// Returns the version that stands for a release such as `4.3.1`: the latest that is not after it, or else
    /// the oldest.
    pub fn nearest(release: &str) -> Self {
        let numbers =
            |text: &str| -> Vec<u32> { text.split('.').take(2).map_while(|it| it.parse().ok()).collect() };
        Self::ALL.into_iter().rfind(|it| numbers(it.name()) <= numbers(release)).unwrap_or_default()
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::V4_2 => "4.2",
            Self::V4_3 => "4.3",
        }
    }

    pub const fn profile(self) -> &'static Profile {
        match self {
            Self::V4_2 => &V4_2,
            Self::V4_3 => &V4_3,
        }
    }
}

impl Profile {
    /// Checks that a topic exchange takes a binding with this key.
    pub fn check_topic_key(&self, key: &Name) -> Result<(), Fault> {
        let Some(most) = self.most_hashes else { return Ok(()) };
        match tokens(key).filter(|token| *token == Token::Hash).count() {
            hashes if hashes > most => Err(Fault::TooManyHashes { key: key.clone(), hashes, most }),
            _ => Ok(()),
        }
    }
}

impl std::str::FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(name: &str) -> Result<Self, UnknownVersion> {
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| UnknownVersion(name.into()))
    }
}

impl TryFrom<String> for Version {
    type Error = UnknownVersion;

    fn try_from(name: String) -> Result<Self, UnknownVersion> {
        name.parse()
    }
}

impl From<Version> for &str {
    fn from(version: Version) -> Self {
        version.name()
    }
}
