//! Delayed retry: a requeued message waits out of sight before it is ready again.

use borsh::{BorshDeserialize, BorshSerialize};

use super::lanes::RETURNED;
use crate::{
    amqp::{Millis, Table, Value},
    broker::{
        Broker, Fact, QueueId, Refusal, Timer, next, policy_key,
        queue::{
            Absence, Queue, Stored,
            arguments::{RETRY_MAX, RETRY_MIN, RETRY_TYPE},
            settings::Declared,
        },
    },
    shared_map::SharedMap,
};

const DISABLED: &str = "disabled";
pub(in crate::broker) const RETRY_TYPES: &[&str] =
    &[RetryType::All.name(), RetryType::Failed.name(), RetryType::Returned.name(), DISABLED];

/// Which of the messages that come back have to wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryType {
    All,
    /// Those that were rejected, or whose channel closed.
    Failed,
    /// Those that were nacked or recovered.
    Returned,
}

impl RetryType {
    pub const fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Failed => "failed",
            Self::Returned => "returned",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DelayedRetry {
    pub applies_to: RetryType,
    pub min: Millis,
    pub max: Millis,
}

/// Why a retry waits as long as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetryDelayReason {
    /// The queue has no maximum above its minimum.
    Fixed,
    /// This return is no failure, so it adds nothing.
    NoFailure,
    /// It is the minimum, once for each failure.
    Failures { count: u64, min: Millis },
    /// That would be more than the maximum.
    Maximum { count: u64, min: Millis },
}

impl DelayedRetry {
    /// RabbitMQ does not check these arguments. One that makes no sense turns the delay off.
    pub(super) fn resolve(declared: &Declared) -> Option<Self> {
        let word = declared.words(RETRY_TYPE).last().filter(|_| declared.profile.has_delayed_retry)?;
        let types = [RetryType::All, RetryType::Failed, RetryType::Returned];
        let applies_to = types.into_iter().find(|it| it.name() == word)?;
        let least = |name| declared.numbers(name).min().filter(|span| *span > 0).map(i64::unsigned_abs);
        let min = least(RETRY_MIN)?;
        Some(Self { applies_to, min, max: least(RETRY_MAX).unwrap_or(min) })
    }

    pub fn delays(self, has_failed: bool) -> bool {
        self.applies_to != if has_failed { RetryType::Returned } else { RetryType::Failed }
    }

    /// Each failure adds the minimum once more. A nack is no failure, so it does not lengthen the wait.
    pub fn delay_after(self, failures: u64, has_failed: bool) -> (Millis, RetryDelayReason) {
        let Self { min, max, .. } = self;
        let uncapped = min.saturating_mul(failures.max(1));
        let why = if max <= min {
            RetryDelayReason::Fixed
        } else if !has_failed {
            RetryDelayReason::NoFailure
        } else if uncapped > max {
            RetryDelayReason::Maximum { count: failures, min }
        } else {
            RetryDelayReason::Failures { count: failures, min }
        };
        (uncapped.min(max), why)
    }
}

/// Checks that the keys of one policy agree with each other, which is not asked of arguments.
pub(in crate::broker) fn check_retry_policy(definition: &Table) -> Result<(), Refusal> {
    let value = |argument| definition.get(policy_key(argument));
    let is_on = value(RETRY_TYPE).is_some_and(|word| word.as_text() != Some(DISABLED));
    match (value(RETRY_MIN).and_then(Value::as_int), value(RETRY_MAX).and_then(Value::as_int)) {
        (None, _) if is_on => Err(Refusal::NeedsPolicyKey(policy_key(RETRY_MIN).into())),
        (Some(min), Some(max)) if max < min => {
            Err(Refusal::BadValue(policy_key(RETRY_MAX).into(), max.to_string()))
        }
        _ => Ok(()),
    }
}

/// When a message is due, the pass before which it came back, and its place in the order of arrival.
type Place = (Millis, u64, u64);

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Delayed {
    messages: SharedMap<Place, Stored>,
    /// Of messages that come back together, RabbitMQ releases the first before it sorts the rest.
    earliest: Option<Place>,
    passes: u64,
    bytes: u64,
}

impl Delayed {
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(in crate::broker::queue) fn iter(&self) -> impl Iterator<Item = (Millis, &Stored)> {
        self.messages.iter().map(|(place, stored)| (place.0, stored))
    }

    pub(super) fn end_pass(&mut self) {
        self.passes += 1;
    }

    pub(super) fn insert(&mut self, stored: Stored, due: Millis) {
        let place = (due, self.passes, stored.arrival);
        if self.next_due().is_none_or(|earliest| due < earliest) {
            self.earliest = Some(place);
        }
        self.bytes += stored.bytes;
        self.messages.insert(place, stored);
    }

    fn next_due(&self) -> Option<Millis> {
        self.earliest.map(|place| place.0)
    }

    fn next_pass(&self) -> Option<u64> {
        self.earliest.map(|place| place.1)
    }

    pub(super) fn pop_due(&mut self, now: Millis) -> Option<Stored> {
        let stored = self.messages.remove(&self.earliest.filter(|place| place.0 <= now)?)?;
        self.earliest = self.messages.first().map(|(place, _)| *place);
        self.bytes -= stored.bytes;
        Some(stored)
    }

    pub fn fresh_bytes(&self) -> usize {
        self.messages.fresh_bytes(&|stored| stored.envelope.footprint())
    }
}

impl Queue {
    /// Tells whether its arguments ask for a delayed retry that it does not give.
    pub fn ignores_delayed_retry(&self) -> bool {
        let is_asked =
            [RETRY_TYPE, RETRY_MIN, RETRY_MAX].iter().any(|name| self.arguments.contains_key(name));
        let policy = self.policies.definition();
        let word = policy.get(policy_key(RETRY_TYPE)).or(self.arguments.get(RETRY_TYPE));
        is_asked && self.settings.delayed_retry.is_none() && word.and_then(Value::as_text) != Some(DISABLED)
    }

    /// Moves a message whose delay is over behind the others that have come back.
    fn release_delayed(&mut self, now: Millis, pass: Option<u64>) -> Option<Fact> {
        let delayed = &mut self.quorum_mut()?.delayed;
        let mut stored = Some(delayed).filter(|it| it.next_pass() == pass)?.pop_due(now)?;
        stored.note_absence(Absence::Delayed, now);
        (stored.lane, stored.serial) = (RETURNED, next(&mut self.last_serial));
        let message = stored.envelope.message.id;
        self.ready.insert(stored);
        Some(Fact::RetryDue { queue: self.address.clone(), message })
    }
}

impl Broker {
    pub(in crate::broker) fn set_retry_timer(&mut self, id: QueueId) {
        let due = self.queues[&id].quorum().and_then(|quorum| quorum.delayed.next_due());
        self.set_timer(Timer::RetryDue(id), due);
    }

    /// Releases what came back together. On a real broker, what came back in a later pass is due a moment later.
    pub(in crate::broker) fn release_retries(&mut self, id: QueueId) {
        let now = self.now;
        let pass = self.queues.get(&id).and_then(|queue| queue.quorum()?.delayed.next_pass());
        while let Some(fact) = self.queue_mut(id).and_then(|queue| queue.release_delayed(now, pass)) {
            self.tell(fact);
        }
        if self.queues.contains_key(&id) {
            self.set_retry_timer(id);
            self.serve_later(id);
        }
    }
}
