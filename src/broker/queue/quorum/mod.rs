//! Quorum queues, on a single node.

mod forwarding;
mod gate;
mod held_letters;
mod holders;
mod lanes;
mod retry;
mod timeout;

use std::mem;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Countdown, DeadLetterStrategy, Hold, Overflow, Ready, Settings, Stored, arguments::*,
    consumers::ConsumerRules, kind::Rules, settings::Declared, tick::Ticker,
};
use crate::{
    amqp::{MessageId, Millis, Name},
    broker::{Profile, RequeueCause, Storage, delivery::OutgoingDelivery, envelope::Envelope},
    shared_map::SharedMap,
};
use gate::Gate;
pub(in crate::broker) use gate::GateMoment;
use held_letters::HeldLetters;
pub use held_letters::{DEAD_LETTER_RETRY_PERIOD, DEAD_LETTERS_AT_ONCE};
use holders::Holders;
pub use lanes::DEFAULT_QUORUM_PRIORITY;
pub(super) use lanes::{Turns, lane_for, precedence, priority_effect};
use retry::Delayed;
pub use retry::{DelayedRetry, RetryDelayReason, RetryType};
pub(in crate::broker) use retry::{RETRY_TYPES, check_retry_policy};
pub(in crate::broker) use timeout::Deadline;
use timeout::Deadlines;

pub const DEFAULT_DELIVERY_LIMIT: i64 = 20;

pub(super) const RULES: Rules = Rules {
    name: "quorum",
    erlang_module: "rabbit_quorum_queue",
    apply_to: "quorum_queues",
    arguments: &[
        DEAD_LETTER_EXCHANGE,
        DEAD_LETTER_KEY,
        DEAD_LETTER_STRATEGY,
        EXPIRES,
        MAX_LENGTH,
        MAX_BYTES,
        IN_MEMORY_LENGTH,
        IN_MEMORY_BYTES,
        OVERFLOW,
        SINGLE_ACTIVE,
        QUEUE_TYPE,
        GROUP_SIZE,
        DELIVERY_LIMIT,
        MESSAGE_TTL,
        LEADER_LOCATOR,
        DISCONNECTED_TIMEOUT,
        CONSUMER_TIMEOUT,
        RETRY_TYPE,
        RETRY_MIN,
        RETRY_MAX,
    ],
    consumer_arguments: &[CONSUMER_PRIORITY],
    foreign_policy_keys: &[
        "initial-cluster-size",
        "max-age",
        "queue-master-locator",
        "queue-mode",
        "stream-max-segment-size-bytes",
    ],
    tolerates_mirroring_keys: false,
    check_last: |_, _| Ok(()),
    settings,
    consumers: ConsumerRules {
        default_prefetch: Some(2000),
        limits_auto_ack: true,
        obeys_shared_prefetch: false,
        blocks_on_filling: true,
        allows_exclusive: false,
        ranks_single_active: true,
    },
    turns: Some(Turns::FIRST),
    storage: Storage::AllMessages,
    is_log: false,
    may_be_temporary: false,
    is_renewed_by_declaring: false,
    allows_conditional_delete: false,
    allows_get_with_single_active: false,
    get_counts_expiring: true,
    counts_deliveries: true,
    is_found_by_name: true,
    reads_acks_first: false,
    lists_details: false,
};

/// Deliveries that wait for the end of a pass, by the serial number of their consumer, each with its tag.
pub(in crate::broker) type Batches = SharedMap<u64, Vec<(Name, OutgoingDelivery)>>;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Quorum {
    pub gate: Gate,
    pub ticker: Ticker,
    pub holders: Holders,
    pub deadlines: Deadlines,
    pub delayed: Delayed,
    pub held_letters: HeldLetters,
    /// The queue sends one consumer's deliveries after another's, in the order of subscription.
    #[borsh(skip)]
    pub batches: Batches,
    /// More copies of one commit are to come. They reach the queue before any auto-ack or timer.
    pub in_commit: bool,
    /// This is the serial number of the first copy of the latest commit or publish.
    commit_start: u64,
}

impl Quorum {
    pub fn new(now: Millis) -> Self {
        Self {
            gate: Gate::default(),
            ticker: Ticker::new(now),
            holders: Holders::default(),
            deadlines: Deadlines::default(),
            delayed: Delayed::default(),
            held_letters: HeldLetters::default(),
            batches: Batches::new(),
            in_commit: false,
            commit_start: 0,
        }
    }

    pub fn restart(&mut self, now: Millis) {
        self.in_commit = false;
        self.ticker = Ticker::new(now);
        self.held_letters.restart(now);
    }

    /// Lists the messages that are neither ready nor with a consumer.
    pub fn held(&self) -> impl Iterator<Item = (&Envelope, Hold)> {
        let delayed = self.delayed.iter().map(|(until, stored)| {
            (&stored.envelope, Hold::Retry(Countdown { since: stored.came_back, until }))
        });
        delayed.chain(self.held_letters.envelopes().map(|envelope| (envelope, Hold::DeadLetter)))
    }

    /// Returns the messages and the bytes that count towards the limits.
    pub fn load(&self, ready: &Ready) -> (usize, u64) {
        let Self { delayed, held_letters, .. } = self;
        (
            ready.len() + delayed.len() + held_letters.len(),
            ready.bytes() + delayed.bytes() + held_letters.bytes(),
        )
    }

    /// Returns the messages that a purge takes besides the ready ones.
    pub fn purge(&mut self, profile: &Profile) -> Vec<MessageId> {
        let delayed = std::iter::from_fn(|| self.delayed.pop_due(Millis::MAX));
        let mut lost: Vec<_> = delayed.map(|stored| stored.envelope.message.id).collect();
        if profile.purges_held_dead_letters {
            lost.extend(self.held_letters.clear());
        }
        lost
    }

    pub fn delay(&mut self, stored: Stored, due: Millis) {
        self.delayed.insert(stored, due);
    }

    pub fn expect_more(&mut self, more_follow: bool, next_serial: u64) {
        if !mem::replace(&mut self.in_commit, more_follow) {
            self.commit_start = next_serial;
        }
    }

    pub fn head_predates_commit(&self, ready: &Ready) -> bool {
        ready.head().is_some_and(|head| head.serial < self.commit_start)
    }

    pub fn checks_head(&self, ready: &Ready) -> bool {
        !self.in_commit || self.head_predates_commit(ready)
    }

    pub fn awaits_auto_acks(&self) -> bool {
        !self.in_commit && !self.holders.auto_acks_due.is_empty()
    }

    pub fn end_pass(&mut self, now: Millis, settings: &Settings, ready: &Ready, total: usize) -> Batches {
        self.gate.review(settings, self.load(ready));
        self.delayed.end_pass();
        self.deadlines.end_pass();
        self.ticker.note_total(now, total);
        mem::take(&mut self.batches)
    }
}

/// For `overflow` the policy beats the argument, and `reject-publish-dlx` counts as `drop-head`.
fn settings(declared: &Declared) -> Settings {
    let rejects = declared.words(OVERFLOW).last() == Some(Overflow::RejectPublish.name());
    let delivery_limit = declared.numbers(DELIVERY_LIMIT).reduce(stricter_delivery_limit);
    let usual = declared.usual_settings();
    let asks_to_hold = declared.words(DEAD_LETTER_STRATEGY).next() == Some(AT_LEAST_ONCE);
    Settings {
        dead_letter_strategy: match (asks_to_hold && usual.dead_letter_exchange.is_some(), rejects) {
            (false, _) => DeadLetterStrategy::AtMostOnce,
            (true, false) => DeadLetterStrategy::FellBack,
            (true, true) => DeadLetterStrategy::AtLeastOnce,
        },
        delayed_retry: DelayedRetry::resolve(declared),
        overflow: if rejects { Overflow::RejectPublish } else { Overflow::DropHead },
        consumer_timeout: declared.consumer_timeout(),
        delivery_limit: delivery_limit.unwrap_or(DEFAULT_DELIVERY_LIMIT).try_into().ok(),
        ..usual
    }
}

/// A negative limit is no limit.
pub(in crate::broker) fn stricter_delivery_limit(one: i64, other: i64) -> i64 {
    if one < 0 || other < 0 { one.max(other) } else { one.min(other) }
}

/// Without a delivery limit, the queue would never get past a poison message at its head.
pub(super) fn requeues_at_the_back(settings: &Settings, profile: &Profile) -> bool {
    settings.delivery_limit.is_none() && profile.requeues_at_the_back_without_limit
}

/// Until a dead letter first comes back, the queue goes by its failures in other quorum queues.
pub(super) fn earlier_deliveries(stored: &Stored) -> u64 {
    if stored.returns == 0 { stored.envelope.failures } else { stored.returns }
}

/// A requeued message loses its old place.
pub(super) fn requeue(stored: &mut Stored, why: RequeueCause, next_serial: u64) {
    stored.lane = if why == RequeueCause::ToTheBack { lanes::NORMAL } else { lanes::RETURNED };
    stored.serial = next_serial;
}
