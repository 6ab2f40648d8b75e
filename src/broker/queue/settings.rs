//! How a queue behaves, once its arguments and its policies are put together.

use super::{QueueKind, arguments::*};
use crate::{
    amqp::{Millis, Name, Table, Value},
    broker::{DiscardCause, policy_key},
};

const DEFAULT_DELIVERY_LIMIT: i64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    DropHead,
    RejectPublish,
    RejectPublishDlx,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub expires: Option<Millis>,
    pub message_ttl: Option<Millis>,
    pub dead_letter_exchange: Option<Name>,
    pub dead_letter_key: Option<Name>,
    pub max_length: Option<u64>,
    pub max_bytes: Option<u64>,
    /// 0 on a classic queue without priorities.
    pub max_priority: u8,
    pub overflow: Overflow,
    pub single_active: bool,
    /// How often a quorum queue takes a message back.
    pub delivery_limit: Option<u64>,
}

/// A negative limit is no limit.
pub(in crate::broker) fn stricter_delivery_limit(one: i64, other: i64) -> i64 {
    if one < 0 || other < 0 { one.max(other) } else { one.min(other) }
}

impl Settings {
    /// Of two numbers the stricter counts. Otherwise an argument beats the policy, with one exception.
    pub(super) fn resolve(kind: QueueKind, arguments: &Table, policy: &Table) -> Self {
        let both = |name: &str| [arguments.get(name), policy.get(policy_key(name))].into_iter().flatten();
        let numbers = |name| both(name).filter_map(Value::as_int);
        let least = |name| numbers(name).min().and_then(|number| u64::try_from(number).ok());
        let words = |name| both(name).filter_map(Value::as_text);
        let is_quorum = kind == QueueKind::Quorum;
        let overflow = if is_quorum { words(OVERFLOW).next_back() } else { words(OVERFLOW).next() };
        let delivery_limit = numbers(DELIVERY_LIMIT).reduce(stricter_delivery_limit);
        Self {
            expires: least(EXPIRES),
            message_ttl: least(MESSAGE_TTL),
            dead_letter_exchange: words(DEAD_LETTER_EXCHANGE).next().map(Name::clipped),
            dead_letter_key: words(DEAD_LETTER_KEY).next().map(Name::clipped),
            max_length: least(MAX_LENGTH),
            // A stream drops whole files of messages, long after it passes its limit.
            max_bytes: least(MAX_BYTES).filter(|_| kind != QueueKind::Stream),
            // Asking for no levels above 0 still gives one.
            max_priority: least(MAX_PRIORITY).and_then(|top| top.max(1).try_into().ok()).unwrap_or(0),
            overflow: match overflow {
                Some("reject-publish") => Overflow::RejectPublish,
                Some("reject-publish-dlx") if !is_quorum => Overflow::RejectPublishDlx,
                _ => Overflow::DropHead,
            },
            single_active: arguments.get(SINGLE_ACTIVE) == Some(&Value::Bool(true)),
            delivery_limit: delivery_limit
                .unwrap_or(DEFAULT_DELIVERY_LIMIT)
                .try_into()
                .ok()
                .filter(|_| is_quorum),
        }
    }

    /// Those that make a difference, each under the name of its argument.
    pub fn listed(&self) -> Vec<(&'static str, Value)> {
        let number = |number: Option<u64>| number.and_then(|it| it.try_into().ok()).map(Value::Int);
        let all = [
            (EXPIRES, number(self.expires)),
            (MESSAGE_TTL, number(self.message_ttl)),
            (DEAD_LETTER_EXCHANGE, self.dead_letter_exchange.as_deref().map(Value::text)),
            (DEAD_LETTER_KEY, self.dead_letter_key.as_deref().map(Value::text)),
            (MAX_LENGTH, number(self.max_length)),
            (MAX_BYTES, number(self.max_bytes)),
            (OVERFLOW, self.has_limit().then(|| Value::text(OVERFLOWS[self.overflow as usize]))),
            (MAX_PRIORITY, (self.max_priority > 0).then(|| Value::Int(self.max_priority.into()))),
            (SINGLE_ACTIVE, self.single_active.then_some(Value::Bool(true))),
            (DELIVERY_LIMIT, number(self.delivery_limit)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub(in crate::broker) fn dead_letter_exchange_for(&self, why: DiscardCause) -> Option<&Name> {
        let applies = !matches!(why, DiscardCause::TurnedAway | DiscardCause::ShutOut)
            || self.overflow == Overflow::RejectPublishDlx;
        self.dead_letter_exchange.as_ref().filter(|_| applies)
    }

    pub(super) fn has_limit(&self) -> bool {
        self.max_length.is_some() || self.max_bytes.is_some()
    }

    /// Whether so many messages and bytes are more than this share of a limit.
    pub(super) fn is_exceeded(&self, percent: u8, count: usize, bytes: u64) -> bool {
        let over = |limit: Option<u64>, amount: u64| {
            limit.is_some_and(|limit| u128::from(amount) * 100 > u128::from(limit) * u128::from(percent))
        };
        over(self.max_length, count as u64) || over(self.max_bytes, bytes)
    }
}
