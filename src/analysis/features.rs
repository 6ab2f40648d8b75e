//! The letters by which RabbitMQ's management UI tells the features of a queue or an exchange.

use crate::{
    amqp::{Name, Table},
    broker::{Exchange, Policies, Queue},
};

/// The arguments that have letters of their own, in the management UI's order.
const ARGUMENTS: [(&str, &str); 13] = [
    ("alternate-exchange", "AE"),
    ("x-message-ttl", "TTL"),
    ("x-expires", "Exp"),
    ("x-max-length", "Lim"),
    ("x-max-length-bytes", "Lim B"),
    ("x-delivery-limit", "DlL"),
    ("x-overflow", "Ovfl"),
    ("x-dead-letter-exchange", "DLX"),
    ("x-dead-letter-routing-key", "DLK"),
    ("x-queue-master-locator", "ML"),
    ("x-queue-leader-locator", "LL"),
    ("x-max-priority", "Pri"),
    ("x-single-active-consumer", "SAC"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    Durable,
    AutoDelete,
    Internal,
    Exclusive,
    /// The exchange holds back this many messages.
    Delayed(usize),
    Argument {
        letters: &'static str,
        name: &'static str,
        value: String,
    },
    /// These are the arguments that have no letters, as text.
    OtherArguments(String),
    Policy(Name),
    Confirms,
    Transactional,
}

impl Feature {
    pub fn of_queue(queue: &Queue) -> Vec<Self> {
        let flags = [
            (queue.durable, Self::Durable),
            (queue.auto_delete, Self::AutoDelete),
            (queue.owner.is_some(), Self::Exclusive),
        ];
        Self::all(&flags, &queue.arguments, &queue.policies)
    }

    pub fn of_exchange(exchange: &Exchange, delayed: usize) -> Vec<Self> {
        let flags = [
            (exchange.durable, Self::Durable),
            (exchange.auto_delete, Self::AutoDelete),
            (exchange.internal, Self::Internal),
            (exchange.is_delayed, Self::Delayed(delayed)),
        ];
        Self::all(&flags, &exchange.arguments, &exchange.policies)
    }

    fn all(flags: &[(bool, Self)], arguments: &Table, policies: &Policies) -> Vec<Self> {
        let mut features: Vec<_> =
            flags.iter().filter(|(is_set, _)| *is_set).map(|(_, it)| it.clone()).collect();
        for (name, letters) in ARGUMENTS {
            features.extend(arguments.get(name).map(|it| Self::Argument {
                letters,
                name,
                value: it.to_string(),
            }));
        }
        let others = listed(arguments, &|name| ARGUMENTS.iter().all(|(known, _)| *known != name));
        features.extend((!others.is_empty()).then_some(Self::OtherArguments(others)));
        for policy in [&policies.user, &policies.operator].into_iter().flatten() {
            features.push(Self::Policy(policy.name.clone()));
        }
        features
    }

    pub fn letters(&self) -> &str {
        match self {
            Self::Durable => "D",
            Self::AutoDelete => "AD",
            Self::Internal => "I",
            Self::Exclusive => "Excl",
            Self::Delayed(_) => "DM",
            Self::Argument { letters, .. } => letters,
            Self::OtherArguments(_) => "Args",
            Self::Policy(name) => name,
            Self::Confirms => "C",
            Self::Transactional => "T",
        }
    }
}

/// Writes the arguments whose names are wanted on one line.
pub fn listed(arguments: &Table, is_wanted: &dyn Fn(&str) -> bool) -> String {
    let wanted = arguments.iter().filter(|(name, _)| is_wanted(name));
    wanted.map(|(name, value)| format!("{name}: {value}")).collect::<Vec<_>>().join(", ")
}
