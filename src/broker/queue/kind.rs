//! The types of queue, and the fixed rules in which they differ.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Settings,
    arguments::QUEUE_TYPE,
    classic,
    consumers::ConsumerRules,
    quorum::{self, Turns},
    settings::Declared,
    stream,
};
use crate::{
    amqp::{Address, Fault, QueueDeclare, Table, Value},
    broker::{Profile, Storage},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum QueueKind {
    Classic,
    Quorum,
    Stream,
}

/// What holds for every queue of one type. The rules that need a queue's state are in `state.rs`.
pub(in crate::broker) struct Rules {
    /// This is the value of `x-queue-type`.
    pub name: &'static str,
    /// RabbitMQ's errors call the type by this name.
    pub erlang_module: &'static str,
    /// A policy for this type alone has this `apply-to`.
    pub apply_to: &'static str,
    /// A second declaration is compared with the first in this order.
    pub arguments: &'static [&'static str],
    pub consumer_arguments: &'static [&'static str],
    /// A policy with any of these keys passes over the queue altogether.
    pub foreign_policy_keys: &'static [&'static str],
    /// A policy with a key of the mirroring that RabbitMQ 4.0 removed still applies.
    pub tolerates_mirroring_keys: bool,
    /// This check of a new queue's arguments comes after all others.
    pub(super) check_last: fn(&Table, &Profile) -> Result<(), Fault>,
    pub(super) settings: fn(&Declared) -> Settings,
    pub(super) consumers: ConsumerRules,
    /// Without turns, a higher priority always goes first.
    pub(super) turns: Option<Turns>,
    pub(super) storage: Storage,
    /// A delivery leaves the message where it is, and each channel reads the queue by itself. So there is no
    /// `basic.get` and no purge, and the queue does not know its consumers.
    pub is_log: bool,
    /// The queue may be transient, exclusive or auto-delete, and the broker may make up its name.
    pub may_be_temporary: bool,
    /// Declaring the queue again restarts the countdown of `x-expires`.
    pub is_renewed_by_declaring: bool,
    /// `queue.delete` takes `if-unused` and `if-empty`.
    pub allows_conditional_delete: bool,
    pub allows_get_with_single_active: bool,
    /// The count in the answer to a `basic.get` that needs an ack includes what is about to expire.
    pub get_counts_expiring: bool,
    /// A redelivery carries `x-delivery-count`.
    pub counts_deliveries: bool,
    /// A commit finds the queue even if it was deleted and declared anew during the transaction.
    pub is_found_by_name: bool,
    /// The queue reads a commit's acks before its other answers.
    pub reads_acks_first: bool,
    /// `rabbitmqctl list_queues` fills in the columns about bytes, persistence and exclusivity.
    pub lists_details: bool,
}

impl QueueKind {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Quorum, Self::Stream];
    pub const NAMES: [&str; 3] = [Self::Classic.name(), Self::Quorum.name(), Self::Stream.name()];

    pub(in crate::broker) const fn rules(self) -> &'static Rules {
        match self {
            Self::Classic => &classic::RULES,
            Self::Quorum => &quorum::RULES,
            Self::Stream => &stream::RULES,
        }
    }

    /// Returns the value of `x-queue-type`.
    pub const fn name(self) -> &'static str {
        self.rules().name
    }

    /// Tells whether its messages stay when they are delivered, so that each consumer reads them all.
    pub fn is_log(self) -> bool {
        self.rules().is_log
    }

    pub fn named(name: &str) -> Option<Self> {
        // Old exports hold the word "undefined", which RabbitMQ still takes.
        let undefined = (name == "undefined").then_some(Self::Classic);
        Self::ALL.into_iter().find(|kind| kind.name() == name).or(undefined)
    }

    /// Returns the first flag of the declaration that such a queue cannot have.
    fn unfit_property(self, method: &QueueDeclare) -> Option<&'static str> {
        let flags = [
            (method.auto_delete, "auto-delete"),
            (method.exclusive, "exclusive-owner"),
            (!method.durable, "non-durable"),
        ];
        flags
            .into_iter()
            .find(|(set, _)| *set && !self.rules().may_be_temporary)
            .map(|(_, property)| property)
    }

    pub(super) fn check_properties(self, queue: &Address, method: &QueueDeclare) -> Result<(), Fault> {
        match self.unfit_property(method) {
            Some(property) => Err(Fault::InvalidProperty { queue: queue.clone(), property }),
            None => Ok(()),
        }
    }
}

/// A declaration with no type gets its virtual host's default, or classic if its flags rule that out.
pub(super) fn fill_in_type(method: &mut QueueDeclare, default: &str) {
    let unfit = QueueKind::named(default).is_some_and(|kind| kind.unfit_property(method).is_some());
    let name = if unfit { QueueKind::Classic.name() } else { default };
    if !method.arguments.contains_key(QUEUE_TYPE) {
        method.arguments.insert(QUEUE_TYPE.into(), Value::text(name));
    }
}

pub(super) fn stated_kind(method: &QueueDeclare) -> Option<QueueKind> {
    method.arguments.get(QUEUE_TYPE).and_then(Value::as_text).and_then(QueueKind::named)
}

/// Checks that the broker may make up the name. RabbitMQ crashes here on a type that it does not know.
pub(super) fn check_nameless(method: &QueueDeclare) -> Result<(), Fault> {
    match stated_kind(method) {
        Some(kind) if kind.rules().may_be_temporary => Ok(()),
        Some(kind) => Err(Fault::NeedsName(kind.rules().erlang_module)),
        None => Err(Fault::Internal),
    }
}
