//! The `x-` arguments of queues and consumers: which there are, and which values they take.

use super::{
    Overflow, Queue, QueueKind, Settings,
    quorum::RETRY_TYPES,
    stream::{self, FILTER_SIZE, MAX_AGE, SEGMENT_SIZE},
};
use crate::{
    amqp::{Address, ArgumentFault, Fault, Millis, Table, Value},
    broker::Profile,
};

pub const CONSUMER_PRIORITY: &str = "x-priority";
pub const CONSUMER_TIMEOUT: &str = "x-consumer-timeout";
pub const DEAD_LETTER_EXCHANGE: &str = "x-dead-letter-exchange";
pub const DEAD_LETTER_KEY: &str = "x-dead-letter-routing-key";
/// It is for consumers on a node that the queue cannot reach, so a single node only checks it.
pub(super) const DISCONNECTED_TIMEOUT: &str = "x-consumer-disconnected-timeout";
pub const DELIVERY_LIMIT: &str = "x-delivery-limit";
pub(super) const EXPIRES: &str = "x-expires";
pub const MESSAGE_TTL: &str = "x-message-ttl";
pub const MAX_LENGTH: &str = "x-max-length";
pub const MAX_BYTES: &str = "x-max-length-bytes";
pub const MAX_PRIORITY: &str = "x-max-priority";
pub const OVERFLOW: &str = "x-overflow";
pub const QUEUE_TYPE: &str = "x-queue-type";
pub const SINGLE_ACTIVE: &str = "x-single-active-consumer";
pub(super) const DEAD_LETTER_STRATEGY: &str = "x-dead-letter-strategy";
pub(super) const CLUSTER_SIZE: &str = "x-initial-cluster-size";
pub(super) const GROUP_SIZE: &str = "x-quorum-initial-group-size";
pub(super) const IN_MEMORY_BYTES: &str = "x-max-in-memory-bytes";
pub(super) const IN_MEMORY_LENGTH: &str = "x-max-in-memory-length";
pub(super) const LEADER_LOCATOR: &str = "x-queue-leader-locator";
pub(super) const MASTER_LOCATOR: &str = "x-queue-master-locator";
pub(super) const QUEUE_MODE: &str = "x-queue-mode";
pub(super) const QUEUE_VERSION: &str = "x-queue-version";
pub(super) const RETRY_TYPE: &str = "x-delayed-retry-type";
pub(super) const RETRY_MIN: &str = "x-delayed-retry-min";
pub(super) const RETRY_MAX: &str = "x-delayed-retry-max";

pub(super) const AT_LEAST_ONCE: &str = "at-least-once";
pub(in crate::broker) const DEAD_LETTER_STRATEGIES: &[&str] = &["at-most-once", AT_LEAST_ONCE];
pub(in crate::broker) const LOCATORS: &[&str] =
    &["client-local", "balanced", "random", "least-leaders", "min-masters"];
pub(in crate::broker) const OVERFLOWS: &[&str] =
    &[Overflow::DropHead.name(), Overflow::RejectPublish.name(), Overflow::RejectPublishDlx.name()];
pub(in crate::broker) const QUEUE_MODES: &[&str] = &["default", "lazy"];

/// RabbitMQ allows ten years.
const LONGEST_TTL: i64 = 315_360_000_000;

/// What an argument or a key of a policy takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentType {
    Integer,
    Flag,
    Text,
    Exchange,
    Word(&'static [&'static str]),
}

impl QueueKind {
    /// [`QueueKind::arguments`], each with what it takes, less those that this version ignores or refuses.
    pub fn typed_arguments(self, profile: &Profile) -> impl Iterator<Item = (&'static str, ArgumentType)> {
        let takes = |argument| match argument {
            DEAD_LETTER_EXCHANGE => ArgumentType::Exchange,
            DEAD_LETTER_KEY | MAX_AGE => ArgumentType::Text,
            DEAD_LETTER_STRATEGY => ArgumentType::Word(DEAD_LETTER_STRATEGIES),
            LEADER_LOCATOR | MASTER_LOCATOR => ArgumentType::Word(LOCATORS),
            OVERFLOW => ArgumentType::Word(OVERFLOWS),
            QUEUE_MODE => ArgumentType::Word(QUEUE_MODES),
            QUEUE_TYPE => ArgumentType::Word(&Self::NAMES),
            RETRY_TYPE => ArgumentType::Word(RETRY_TYPES),
            SINGLE_ACTIVE => ArgumentType::Flag,
            _ => ArgumentType::Integer,
        };
        let is_allowed = |argument: &&&str| **argument != MASTER_LOCATOR || profile.allows_master_locator;
        // A channel reads this one, though no type of queue knows it.
        let for_channels = profile.channels_time_out_consumers.then_some(&CONSUMER_TIMEOUT);
        self.arguments_on(profile)
            .filter(is_allowed)
            .chain(for_channels)
            .map(move |argument| (*argument, takes(argument)))
    }

    /// Lists the values of `x-overflow` that it obeys. It may take another, and then drops the head.
    pub fn overflows(self, profile: &Profile) -> impl Iterator<Item = Overflow> {
        [Overflow::DropHead, Overflow::RejectPublish, Overflow::RejectPublishDlx].into_iter().filter(
            move |it| {
                let arguments = Table::from_iter([(OVERFLOW.into(), Value::text(it.name()))]);
                Settings::resolve(self, &arguments, &Table::new(), profile).overflow == *it
            },
        )
    }

    /// The arguments that it knows, in the order in which a second declaration is compared.
    pub fn arguments(self) -> &'static [&'static str] {
        self.rules().arguments
    }

    /// Those of its [arguments](Self::arguments) that this version knows.
    pub(super) fn arguments_on(self, profile: &Profile) -> impl Iterator<Item = &'static &'static str> {
        self.arguments().iter().filter(|name| !profile.later_arguments.contains(name))
    }
}

type Checked<T = ()> = Result<T, ArgumentFault>;
type Check = fn(&Value, &Table) -> Checked;

/// RabbitMQ checks the arguments in this order.
const CHECKS: [(&str, Check); 22] = [
    (EXPIRES, |value, _| check_ttl(positive(value)?).map(drop)),
    (MESSAGE_TTL, |value, _| check_ttl(integer(value)?).map(drop)),
    (DEAD_LETTER_EXCHANGE, |value, _| text(value).map(drop)),
    (DEAD_LETTER_KEY, |value, all| {
        text(value)?;
        all.get(DEAD_LETTER_EXCHANGE).map(drop).ok_or(ArgumentFault::KeyWithoutExchange)
    }),
    (DEAD_LETTER_STRATEGY, |value, _| word(value, DEAD_LETTER_STRATEGIES, "invalid_dlx_strategy")),
    (MAX_LENGTH, |value, _| count(value).map(drop)),
    (MAX_BYTES, |value, _| count(value).map(drop)),
    (IN_MEMORY_LENGTH, |value, _| count(value).map(drop)),
    (IN_MEMORY_BYTES, |value, _| count(value).map(drop)),
    (MAX_PRIORITY, |value, _| match count(value)? {
        0..=255 => Ok(()),
        levels => Err(ArgumentFault::AboveMaximum(levels)),
    }),
    (OVERFLOW, |value, _| word(value, OVERFLOWS, "invalid_overflow")),
    (QUEUE_MODE, |value, _| match text(value)? {
        mode if QUEUE_MODES.contains(&mode) => Ok(()),
        mode => Err(ArgumentFault::Unsupported("mode", mode.into())),
    }),
    (QUEUE_VERSION, |value, _| match count(value)? {
        1 | 2 => Ok(()),
        version => Err(ArgumentFault::Unsupported("version", version.to_string())),
    }),
    (SINGLE_ACTIVE, |value, _| match value {
        Value::Bool(_) => Ok(()),
        other => Err(ArgumentFault::WrongType(other.type_name())),
    }),
    (CONSUMER_TIMEOUT, |value, _| count(value).map(drop)),
    (DISCONNECTED_TIMEOUT, |value, _| count(value).map(drop)),
    (GROUP_SIZE, |value, _| positive(value).map(drop)),
    (MAX_AGE, |value, _| stream::check_age(value)),
    (SEGMENT_SIZE, |value, _| count(value).map(drop)),
    (FILTER_SIZE, |value, _| count(value).map(drop)),
    (CLUSTER_SIZE, |value, _| positive(value).map(drop)),
    (LEADER_LOCATOR, |value, _| word(value, LOCATORS, "invalid_queue_locator_arg")),
];

/// Returns the type that the arguments ask for. One that no type of queue knows is ignored.
pub(super) fn check_queue_arguments(
    queue: &Address,
    arguments: &Table,
    profile: &Profile,
) -> Result<QueueKind, Fault> {
    let invalid = |argument, why| match argument {
        MAX_AGE if profile.crashes_on_age(&arguments[MAX_AGE]) => Fault::CrashOn(argument),
        _ => Fault::InvalidArgument { queue: queue.clone(), argument, why },
    };
    let kind = arguments.get(QUEUE_TYPE).map_or(Ok(QueueKind::Classic), queue_kind);
    let kind = kind.map_err(|why| invalid(QUEUE_TYPE, why))?;
    for (argument, check) in
        CHECKS.into_iter().filter(|(name, _)| kind.arguments_on(profile).any(|it| it == name))
    {
        arguments
            .get(argument)
            .map_or(Ok(()), |value| match argument {
                QUEUE_MODE if !profile.has_old_classic_storage => Ok(()),
                QUEUE_VERSION if !profile.has_old_classic_storage && value.as_int() == Some(1) => {
                    Err(ArgumentFault::Unsupported("version", "1".into()))
                }
                _ => check(value, arguments),
            })
            .map_err(|why| invalid(argument, why))?;
    }
    let known = QueueKind::ALL.into_iter().flat_map(|kind| kind.arguments_on(profile));
    refuse_foreign(queue, kind, arguments, known.filter(|name| !kind.arguments().contains(name)))?;
    Ok(kind)
}

/// Returns the consumer's priority.
pub(in crate::broker) fn check_consumer_arguments(
    queue: &Address,
    kind: QueueKind,
    arguments: &Table,
    profile: &Profile,
) -> Result<i64, Fault> {
    let (argument, own) = (CONSUMER_PRIORITY, kind.rules().consumer_arguments);
    let priority = arguments.get(argument).filter(|_| own.contains(&argument)).map_or(Ok(0), integer);
    let priority = priority.map_err(|why| Fault::InvalidArgument { queue: queue.clone(), argument, why })?;
    if own.contains(&stream::STREAM_OFFSET) {
        stream::check_offset(queue, arguments, profile)?;
    }
    let known = QueueKind::ALL.into_iter().flat_map(|kind| kind.rules().consumer_arguments);
    refuse_foreign(queue, kind, arguments, known.filter(|name| !own.contains(name)))?;
    Ok(priority)
}

impl Queue {
    /// Returns how long a consumer with these arguments may hold a delivery, if there is a limit.
    pub fn consumer_timeout(&self, arguments: &Table) -> Option<Millis> {
        let timeout = self.timeout_for_consumer(arguments).ok()?.or(self.settings.consumer_timeout)?;
        Some(timeout.max(0).unsigned_abs())
    }

    /// Returns the timeout of a consumer with these arguments, if the queue keeps one for each consumer.
    pub(in crate::broker) fn timeout_for_consumer(&self, arguments: &Table) -> Result<Option<i64>, Fault> {
        if self.profile.channels_time_out_consumers {
            return Ok(None);
        }
        let Some(of_queue) = self.settings.consumer_timeout else {
            return refuse_foreign(&self.address, self.kind, arguments, [CONSUMER_TIMEOUT].iter())
                .map(|()| None);
        };
        let invalid =
            |why| Fault::InvalidArgument { queue: self.address.clone(), argument: CONSUMER_TIMEOUT, why };
        arguments.get(CONSUMER_TIMEOUT).map_or(Ok(of_queue), count).map(Some).map_err(invalid)
    }
}

fn refuse_foreign(
    queue: &Address,
    kind: QueueKind,
    arguments: &Table,
    foreign: impl Iterator<Item = &'static &'static str>,
) -> Result<(), Fault> {
    let place = |name: &str| arguments.keys().position(|key| key.as_str() == name);
    match foreign.copied().filter(|name| arguments.contains_key(name)).min_by_key(|name| place(name)) {
        Some(argument) => {
            Err(Fault::ForeignArgument { queue: queue.clone(), argument, module: kind.rules().erlang_module })
        }
        None => Ok(()),
    }
}

pub(in crate::broker) fn check_ttl(span: i64) -> Checked<Millis> {
    match span {
        ..0 => Err(ArgumentFault::Negative(span)),
        0..=LONGEST_TTL => Ok(span.unsigned_abs()),
        _ => Err(ArgumentFault::TooLarge(span.to_string())),
    }
}

fn queue_kind(value: &Value) -> Checked<QueueKind> {
    let name = text(value)?;
    QueueKind::named(name).ok_or_else(|| ArgumentFault::Unsupported("type", name.into()))
}

fn integer(value: &Value) -> Checked<i64> {
    value.as_int().ok_or(ArgumentFault::NotInteger(value.type_name()))
}

fn count(value: &Value) -> Checked<i64> {
    integer(value)
        .and_then(|number| if number < 0 { Err(ArgumentFault::Negative(number)) } else { Ok(number) })
}

fn positive(value: &Value) -> Checked<i64> {
    count(value).and_then(|number| if number == 0 { Err(ArgumentFault::Zero) } else { Ok(number) })
}

fn text(value: &Value) -> Checked<&str> {
    value.as_text().ok_or(ArgumentFault::WrongType(value.type_name()))
}

fn word(value: &Value, words: &[&str], mistake: &'static str) -> Checked {
    if words.contains(&text(value)?) { Ok(()) } else { Err(ArgumentFault::UnknownWord(mistake)) }
}
