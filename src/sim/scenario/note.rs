//! The import report: what a scenario does not have, or does not do, as its definitions said.

use serde::{Deserialize, Serialize};

use super::{BindingSpec, NodeId, PartId};
use crate::amqp::{Address, Name};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub remark: Remark,
    pub about: About,
    /// What they are depends on the remark.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum About {
    File,
    Vhost(Name),
    User(Name),
    Policy(Address),
    Parameter(Address),
    Node(NodeId),
    Binding(BindingSpec),
}

/// From the gravest to the slightest. Each says what its details are, if it has any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    /// An entry cannot be read: its section, line and column, and the cause.
    Malformed,
    /// RabbitMQ's error.
    Refused,
    /// The exchange that a binding names and nothing declares.
    NoExchange,
    /// Likewise, the queue.
    NoQueue,
    /// Permissions name a user that nothing declares.
    NoUser,
    /// The regular expression, which is malformed or more than the engine can match.
    BadPattern,
    /// The key of a policy that RabbitMQ does not know, or whose value it does not take.
    BadSetting,
    EmptyPolicy,
    /// RabbitMQ skips an entry whose name begins with `amq.`.
    Reserved,
    /// The same name comes twice, with different settings.
    Repeated,

    /// The exchange's type.
    UnknownType,
    Stream,
    Shovel,
    /// The shovel that names this exchange or queue.
    ShovelEnd,
    Federation,
    /// A policy federates this exchange or queue.
    Federated,
    /// The component of a parameter, or the name of some other setting.
    Parameter,
    Limits,
    /// The keys of a policy that do nothing here.
    InertKeys,
    LineBreak,

    /// A field that is missing or in quotes, and the value that was taken for it.
    Assumed,
    /// A binding has no key, where the key matters.
    Keyless,
    /// Entries name a virtual host that the file does not list.
    Unlisted,
    /// The name of the one virtual host that the file was exported from.
    MovedToDefault,
    /// The fields, or sections, that RabbitMQ would not read either.
    Ignored,
    /// What looked like a password was taken out of its text.
    Redacted,
    Passwords,
}

impl From<PartId> for About {
    fn from(id: PartId) -> Self {
        match id {
            PartId::Settings => Self::File,
            PartId::Vhost(name) => Self::Vhost(name),
            PartId::User(name) => Self::User(name),
            PartId::Policy(_, address) => Self::Policy(address),
            PartId::Node(node) => Self::Node(node),
            PartId::Binding(binding) => Self::Binding(binding),
        }
    }
}

impl About {
    /// The node itself, or the ends of a binding.
    pub fn nodes(&self) -> Vec<NodeId> {
        match self {
            Self::Node(node) => vec![node.clone()],
            Self::Binding(binding) => binding.ends().into(),
            _ => Vec::new(),
        }
    }
}

impl Note {
    /// What the file named and the import did not bring about, if that is a node.
    pub fn absent_node(&self) -> Option<NodeId> {
        let named = |binding: &BindingSpec| Some(Address::new(&binding.vhost, self.details.first()?));
        match (&self.about, self.remark) {
            (About::Node(node), Remark::Refused | Remark::Reserved) => Some(node.clone()),
            (About::Binding(binding), Remark::NoExchange) => named(binding).map(NodeId::Exchange),
            (About::Binding(binding), Remark::NoQueue) => named(binding).map(NodeId::Queue),
            _ => None,
        }
    }

    pub fn new(about: About, remark: Remark, details: &[&str]) -> Self {
        Self { remark, about, details: details.iter().map(|it| Name::clipped(it)).collect() }
    }
}

impl Remark {
    /// Whether the file is at fault, so that what the note is about was left out.
    pub fn is_fault(self) -> bool {
        self <= Self::Repeated
    }

    pub fn is_unsimulated(self) -> bool {
        (Self::UnknownType..=Self::LineBreak).contains(&self)
    }
}
