//! The types of queue, and what each allows a declaration to ask for.

use super::arguments::QUEUE_TYPE;
use crate::amqp::{Address, Fault, QueueDeclare, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    Classic,
    Quorum,
    /// Only ever a stand-in.
    Stream,
}

impl QueueKind {
    /// Those that are simulated.
    pub const ALL: [Self; 2] = [Self::Classic, Self::Quorum];
    pub const NAMES: [&str; 2] = ["classic", "quorum"];

    /// Its `x-queue-type`.
    pub fn name(self) -> &'static str {
        Self::NAMES.get(self as usize).unwrap_or(&"stream")
    }

    pub fn named(name: &str) -> Option<Self> {
        // Old exports hold the word "undefined", which RabbitMQ still takes.
        Self::ALL
            .into_iter()
            .chain([Self::Stream])
            .find(|kind| kind.name() == name)
            .or((name == "undefined").then_some(Self::Classic))
    }

    /// What RabbitMQ's errors call it.
    pub(super) fn module(self) -> &'static str {
        match self {
            Self::Classic => "rabbit_classic_queue",
            Self::Quorum => "rabbit_quorum_queue",
            Self::Stream => "rabbit_stream_queue",
        }
    }

    /// The first flag of the declaration that such a queue cannot have.
    fn unfit_property(self, method: &QueueDeclare) -> Option<&'static str> {
        let flags = [
            (method.auto_delete, "auto-delete"),
            (method.exclusive, "exclusive-owner"),
            (!method.durable, "non-durable"),
        ];
        flags.into_iter().find(|(set, _)| *set && self != Self::Classic).map(|(_, property)| property)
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
    method.arguments.entry(QUEUE_TYPE.into()).or_insert_with(|| Value::text(name));
}

pub(super) fn stated_kind(method: &QueueDeclare) -> Option<QueueKind> {
    method.arguments.get(QUEUE_TYPE).and_then(Value::as_text).and_then(QueueKind::named)
}

/// Only a classic queue may have its name made up. RabbitMQ crashes here on a type that it does not know.
pub(super) fn check_nameless(method: &QueueDeclare) -> Result<(), Fault> {
    match stated_kind(method) {
        Some(QueueKind::Classic) => Ok(()),
        Some(kind) => Err(Fault::NeedsName(kind.module())),
        None => Err(Fault::Internal),
    }
}
