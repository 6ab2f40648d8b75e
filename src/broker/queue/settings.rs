//! How a queue behaves, once its arguments and its policies are put together.

use super::{
    DelayedRetry, Queue, QueueKind, Retention,
    arguments::*,
    stream::{MAX_AGE, SEGMENT_SIZE, write_age},
};
use crate::{
    amqp::{Millis, Name, Table, Value},
    broker::{DiscardCause, Policy, Profile, policy::is_policy_key, policy_key},
};

pub const DEFAULT_CONSUMER_TIMEOUT: i64 = 30 * 60_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    #[default]
    DropHead,
    RejectPublish,
    RejectPublishDlx,
}

impl Overflow {
    pub const fn name(self) -> &'static str {
        match self {
            Self::DropHead => "drop-head",
            Self::RejectPublish => "reject-publish",
            Self::RejectPublishDlx => "reject-publish-dlx",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeadLetterStrategy {
    #[default]
    AtMostOnce,
    /// `at-least-once` was asked for, but it needs the overflow `reject-publish`.
    FellBack,
    /// The queue holds each dead letter until it is confirmed.
    AtLeastOnce,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub expires: Option<Millis>,
    pub message_ttl: Option<Millis>,
    pub dead_letter_exchange: Option<Name>,
    pub dead_letter_key: Option<Name>,
    pub dead_letter_strategy: DeadLetterStrategy,
    pub max_length: Option<u64>,
    pub max_bytes: Option<u64>,
    /// This is 0 on a queue without `x-max-priority`.
    pub max_priority: u8,
    pub overflow: Overflow,
    pub single_active: bool,
    /// How many milliseconds a delivery may stay unanswered. RabbitMQ 4.2 takes even a negative number.
    pub consumer_timeout: Option<i64>,
    /// How often a quorum queue takes a message back.
    pub delivery_limit: Option<u64>,
    pub delayed_retry: Option<DelayedRetry>,
    /// Only a stream has any.
    pub retention: Retention,
}

/// A queue's arguments and the definition of its policies.
pub(super) struct Declared<'a> {
    arguments: &'a Table,
    policy: &'a Table,
    pub profile: &'a Profile,
}

impl Declared<'_> {
    /// Returns the argument's value, and then the policy's. An imported policy may have a key that does nothing.
    fn values(&self, name: &str) -> impl Iterator<Item = &Value> {
        let key = policy_key(name);
        [self.arguments.get(name), self.policy.get(key).filter(|_| is_policy_key(key, self.profile))]
            .into_iter()
            .flatten()
    }

    pub fn numbers(&self, name: &str) -> impl Iterator<Item = i64> {
        self.values(name).filter_map(Value::as_int)
    }

    pub fn words(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values(name).filter_map(Value::as_text)
    }

    /// RabbitMQ 4.2 does not check the argument, and one that is no integer turns the timeout off.
    pub fn consumer_timeout(&self) -> Option<i64> {
        let is_unset = matches!(self.arguments.get(CONSUMER_TIMEOUT), None | Some(Value::Void));
        self.numbers(CONSUMER_TIMEOUT).min().or(is_unset.then_some(DEFAULT_CONSUMER_TIMEOUT))
    }

    /// Of two numbers the stricter counts. Otherwise an argument beats the policy.
    pub fn usual_settings(&self) -> Settings {
        let least = |name| self.numbers(name).min().and_then(|number| u64::try_from(number).ok());
        let is_chosen = |overflow: &Overflow| self.words(OVERFLOW).next() == Some(overflow.name());
        let overflow = [Overflow::RejectPublish, Overflow::RejectPublishDlx].into_iter().find(is_chosen);
        Settings {
            expires: least(EXPIRES),
            message_ttl: least(MESSAGE_TTL),
            dead_letter_exchange: self.words(DEAD_LETTER_EXCHANGE).next().map(Name::clipped),
            dead_letter_key: self.words(DEAD_LETTER_KEY).next().map(Name::clipped),
            dead_letter_strategy: DeadLetterStrategy::AtMostOnce,
            max_length: least(MAX_LENGTH),
            max_bytes: least(MAX_BYTES),
            // Asking for no levels above 0 still gives one.
            max_priority: least(MAX_PRIORITY).and_then(|top| top.max(1).try_into().ok()).unwrap_or(0),
            overflow: overflow.unwrap_or(Overflow::DropHead),
            single_active: self.arguments.get(SINGLE_ACTIVE) == Some(&Value::Bool(true)),
            consumer_timeout: self.consumer_timeout().filter(|_| self.profile.channels_time_out_consumers),
            delivery_limit: None,
            delayed_retry: None,
            retention: Retention::default(),
        }
    }
}

impl Queue {
    /// Returns the policy that decides this setting in place of the argument, and the value that it gives.
    pub fn policy_for(&self, argument: &str) -> Option<(&Policy, &Value)> {
        let key = policy_key(argument);
        let merged = self.policies.definition().get(key)?.clone();
        let by_arguments = Settings::resolve(self.kind, &self.arguments, &Table::new(), self.profile);
        if by_arguments.get(argument) == self.settings.get(argument) {
            return None;
        }
        [&self.policies.operator, &self.policies.user].into_iter().flatten().find_map(|policy| {
            let value = policy.definition.get(key)?;
            (value.to_string() == merged.to_string()).then_some((&**policy, value))
        })
    }
}

impl Settings {
    pub(super) fn resolve(kind: QueueKind, arguments: &Table, policy: &Table, profile: &Profile) -> Self {
        (kind.rules().settings)(&Declared { arguments, policy, profile })
    }

    /// Lists the settings that make a difference, each under the name of its argument.
    pub fn listed(&self) -> Vec<(&'static str, Value)> {
        let number = |number: Option<u64>| number.and_then(|number| number.try_into().ok()).map(Value::int);
        let all = [
            (EXPIRES, number(self.expires)),
            (MESSAGE_TTL, number(self.message_ttl)),
            (DEAD_LETTER_EXCHANGE, self.dead_letter_exchange.as_deref().map(Value::text)),
            (DEAD_LETTER_KEY, self.dead_letter_key.as_deref().map(Value::text)),
            (DEAD_LETTER_STRATEGY, self.holds_dead_letters().then(|| Value::text(AT_LEAST_ONCE))),
            (MAX_LENGTH, number(self.max_length)),
            (MAX_BYTES, number(self.max_bytes.or(self.retention.max_bytes))),
            (MAX_AGE, self.retention.max_age.map(|span| Value::text(&write_age(span)))),
            (SEGMENT_SIZE, number(self.retention.segment_bytes)),
            (OVERFLOW, self.has_limit().then(|| Value::text(self.overflow.name()))),
            (MAX_PRIORITY, (self.max_priority > 0).then(|| Value::int(self.max_priority.into()))),
            (SINGLE_ACTIVE, self.single_active.then_some(Value::Bool(true))),
            (
                CONSUMER_TIMEOUT,
                self.consumer_timeout.filter(|it| *it != DEFAULT_CONSUMER_TIMEOUT).map(Value::int),
            ),
            (DELIVERY_LIMIT, number(self.delivery_limit)),
            (RETRY_TYPE, self.delayed_retry.map(|retry| Value::text(retry.applies_to.name()))),
            (RETRY_MIN, number(self.delayed_retry.map(|retry| retry.min))),
            (RETRY_MAX, number(self.delayed_retry.map(|retry| retry.max))),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Returns one of the [listed](Self::listed) settings.
    pub fn get(&self, argument: &str) -> Option<Value> {
        self.listed().into_iter().find(|(name, _)| *name == argument).map(|(_, value)| value)
    }

    pub(in crate::broker) fn dead_letter_exchange_for(&self, why: DiscardCause) -> Option<&Name> {
        let applies = !matches!(why, DiscardCause::TurnedAway | DiscardCause::ShutOut)
            || self.overflow == Overflow::RejectPublishDlx;
        self.dead_letter_exchange.as_ref().filter(|_| applies)
    }

    pub fn holds_dead_letters(&self) -> bool {
        self.dead_letter_strategy == DeadLetterStrategy::AtLeastOnce
    }

    pub(super) fn has_limit(&self) -> bool {
        self.max_length.is_some() || self.max_bytes.is_some()
    }

    /// Tells whether so many messages and bytes are more than this share of a limit.
    pub(super) fn is_exceeded(&self, percent: u8, count: usize, bytes: u64) -> bool {
        let over = |limit: Option<u64>, amount: u64| {
            limit.is_some_and(|limit| u128::from(amount) * 100 > u128::from(limit) * u128::from(percent))
        };
        over(self.max_length, count as u64) || over(self.max_bytes, bytes)
    }
}
