//! Classic queues.

use std::cmp::Reverse;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Overflow, Ready, Settings, Stored, arguments::*, consumers::ConsumerRules, kind::Rules};
use crate::broker::{DiscardCause, Precedence, PriorityEffect, Profile, Storage, envelope::Envelope};

pub(super) const RULES: Rules = Rules {
    name: "classic",
    erlang_module: "rabbit_classic_queue",
    apply_to: "classic_queues",
    arguments: &[
        EXPIRES,
        MESSAGE_TTL,
        DEAD_LETTER_EXCHANGE,
        DEAD_LETTER_KEY,
        MAX_LENGTH,
        MAX_BYTES,
        MAX_PRIORITY,
        OVERFLOW,
        QUEUE_MODE,
        QUEUE_VERSION,
        SINGLE_ACTIVE,
        QUEUE_TYPE,
        MASTER_LOCATOR,
        LEADER_LOCATOR,
    ],
    consumer_arguments: &[CONSUMER_PRIORITY],
    foreign_policy_keys: &[
        "dead-letter-strategy",
        "delivery-limit",
        "initial-cluster-size",
        "max-age",
        "max-in-memory-bytes",
        "max-in-memory-length",
        "stream-max-segment-size-bytes",
        "target-group-size",
    ],
    tolerates_mirroring_keys: true,
    check_last: |_, _| Ok(()),
    settings: |declared| declared.usual_settings(),
    consumers: ConsumerRules {
        default_prefetch: None,
        limits_auto_ack: false,
        obeys_shared_prefetch: true,
        blocks_on_filling: false,
        allows_exclusive: true,
        ranks_single_active: false,
    },
    turns: None,
    storage: Storage::PersistentMessages,
    is_log: false,
    may_be_temporary: true,
    is_renewed_by_declaring: true,
    allows_conditional_delete: true,
    allows_get_with_single_active: true,
    get_counts_expiring: false,
    counts_deliveries: false,
    is_found_by_name: false,
    reads_acks_first: true,
    lists_details: true,
};

/// What a classic queue has to do in its next delivery pass.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Classic {
    /// The queue looks at the TTL of its head only after some events. The arrival of a message that
    /// overtakes by priority is not one of them.
    pub checks_head: bool,
    /// The queue takes on new limits before it takes on `overflow`, and drops what is over them.
    pub trims: bool,
}

/// There is a lane for each priority up to `x-max-priority`.
pub(super) fn lane_for(priority: u8, settings: &Settings) -> u8 {
    priority.min(settings.max_priority)
}

/// Returns why the queue does not store an arrival, if it does not.
pub(super) fn refusal(envelope: &Envelope, settings: &Settings, ready: &Ready) -> Option<DiscardCause> {
    if settings.overflow != Overflow::DropHead
        && settings.is_exceeded(100, ready.len() + 1, ready.bytes() + envelope.body_bytes())
    {
        return Some(DiscardCause::TurnedAway);
    }
    // With TTL 0 and nowhere to dead-letter it, the queue does not store what would have to wait.
    let expires_at_once = settings.message_ttl == Some(0) && settings.dead_letter_exchange.is_none();
    (expires_at_once && ready.len() > 0).then_some(DiscardCause::CannotWait)
}

/// A dead letter brings its failures along, but they are overlooked if it goes straight on to a consumer.
pub(super) fn earlier_deliveries(stored: &Stored, has_just_arrived: bool, profile: &Profile) -> u64 {
    let reads_failures = profile.classic_counts_failures && !has_just_arrived;
    stored.returns.max(if reads_failures { stored.envelope.failures } else { 0 })
}

/// Messages that are rejected together are dead-lettered by priority.
pub(super) fn sort_rejected(rejected: &mut [Stored]) {
    rejected.sort_by_cached_key(|stored| Reverse(usize::from(stored.lane)));
}

pub(super) fn priority_effect(lane: u8, goes_straight_on: bool, ready: &Ready) -> Option<PriorityEffect> {
    match ready.len() - ready.ahead_of(lane) {
        _ if lane == Ready::LOWEST_LANE => Some(PriorityEffect::Ignored),
        _ if goes_straight_on => Some(PriorityEffect::NothingWaits),
        0 => None,
        behind => Some(PriorityEffect::Overtakes(behind)),
    }
}

/// A requeued message goes back to its old place, which may be ahead of the head.
pub(super) fn precedence(returning: &[Stored], head: &Stored) -> Option<Precedence> {
    let rank = |stored: &Stored| (Reverse(stored.lane), stored.serial);
    let all_go_first = returning.iter().all(|stored| rank(stored) < rank(head));
    all_go_first.then_some(Precedence::OldPlace { ahead_of: head.envelope.message.id })
}
