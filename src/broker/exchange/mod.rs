//! Exchanges. Each type keeps its bindings in the index that suits it.

mod declare;
mod direct;
mod headers;

use std::{collections::BTreeSet, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{Binding, Policies};
use crate::{
    amqp::{Address, Fault, Name, Table, secret},
    topic::{self, Alignment, Trie},
};
use direct::KeyIndex;
pub use headers::{HeaderCheck, HeaderMode, MATCH, MATCH_MODES};

pub const ALTERNATE_EXCHANGE: &str = "alternate-exchange";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExchangeKind {
    Direct,
    Fanout,
    Topic,
    Headers,
    /// A plugin's, as a rule. It takes bindings, and what it does with a message cannot be known.
    Unknown,
}

impl ExchangeKind {
    /// These are the types that are simulated.
    pub const ALL: [Self; 4] = [Self::Direct, Self::Fanout, Self::Topic, Self::Headers];

    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Fanout => "fanout",
            Self::Topic => "topic",
            Self::Headers => "headers",
            Self::Unknown => "unknown",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn reads_routing_key(self) -> bool {
        match self {
            Self::Direct | Self::Topic => true,
            Self::Fanout | Self::Headers | Self::Unknown => false,
        }
    }

    pub(super) fn obeys_topic_permissions(self) -> bool {
        match self {
            Self::Topic => true,
            Self::Direct | Self::Fanout | Self::Headers | Self::Unknown => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub address: Address,
    pub kind: ExchangeKind,
    /// The type is kept as it was declared, which tells one unknown type from another.
    pub type_name: Name,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub arguments: Table,
    pub policies: Policies,
    bindings: BTreeSet<Rc<Binding>>,
    index: Index,
    /// Whether a binding's key has had a secret hidden in it. The index cannot find such a binding.
    has_hidden_keys: bool,
}

#[derive(Clone, Debug)]
enum Index {
    Direct(KeyIndex),
    Topic(Trie<Rc<Binding>>),
    /// A fanout takes every binding, and a headers exchange has to try each.
    Scan,
}

/// How one binding compares with a message.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<'a> {
    /// A fanout looks at nothing.
    Always,
    Key {
        equal: bool,
    },
    Topic(Alignment<'a>),
    Headers {
        matched: bool,
    },
    /// The exchange is of an unknown type.
    Unknown,
}

impl Verdict<'_> {
    pub fn matches(&self) -> bool {
        match self {
            Self::Always => true,
            Self::Unknown => false,
            Self::Key { equal: matched } | Self::Headers { matched } => *matched,
            Self::Topic(alignment) => alignment.matches(),
        }
    }
}

/// The alternate exchange that an exchange's arguments, or the definition of a policy, name.
pub fn alternate_in(table: &Table) -> Option<Name> {
    Name::new(table.get(ALTERNATE_EXCHANGE)?.as_text()?).ok()
}

impl Exchange {
    pub(super) fn new(address: Address, kind: ExchangeKind) -> Self {
        let index = match kind {
            ExchangeKind::Direct => Index::Direct(KeyIndex::default()),
            ExchangeKind::Topic => Index::Topic(Trie::default()),
            ExchangeKind::Fanout | ExchangeKind::Headers | ExchangeKind::Unknown => Index::Scan,
        };
        Self {
            address,
            kind,
            type_name: kind.name().into(),
            durable: false,
            auto_delete: false,
            internal: false,
            arguments: Table::new(),
            policies: Policies::default(),
            bindings: BTreeSet::new(),
            index,
            has_hidden_keys: false,
        }
    }

    /// The nameless exchange, to which every queue is bound by its own name.
    pub fn is_default(&self) -> bool {
        self.address.name.is_empty()
    }

    /// Tells whether not even the name of its type is known.
    pub fn is_typeless(&self) -> bool {
        self.type_name.as_str() == ExchangeKind::Unknown.name()
    }

    /// Tells whether every virtual host has it from the start.
    pub fn is_built_in(&self) -> bool {
        self.is_default() || super::vhost::is_reserved(&self.address.name)
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Rc<Binding>> + Clone {
        self.bindings.iter()
    }

    pub fn binding_count(&self) -> usize {
        self.bindings.len()
    }

    pub fn has_binding(&self, binding: &Binding) -> bool {
        self.bindings.contains(binding)
    }

    /// An argument beats a policy.
    pub fn alternate(&self) -> Option<Name> {
        let has_argument = self.arguments.contains_key(ALTERNATE_EXCHANGE);
        alternate_in(if has_argument { &self.arguments } else { &self.policies.user.as_ref()?.definition })
    }

    pub(super) fn check_binding(&self, binding: &Binding) -> Result<(), Fault> {
        match self.kind {
            ExchangeKind::Headers => headers::check(&binding.arguments),
            ExchangeKind::Direct | ExchangeKind::Fanout | ExchangeKind::Topic | ExchangeKind::Unknown => {
                Ok(())
            }
        }
    }

    pub(super) fn add_binding(&mut self, binding: Rc<Binding>) {
        match &mut self.index {
            Index::Direct(keys) => keys.insert(binding.clone()),
            Index::Topic(trie) => trie.insert(&binding.key, binding.clone()),
            Index::Scan => {}
        }
        self.has_hidden_keys |= secret::is_marked(&binding.key);
        self.bindings.insert(binding);
    }

    pub(super) fn remove_binding(&mut self, binding: &Rc<Binding>) {
        match &mut self.index {
            Index::Direct(keys) => keys.remove(binding),
            Index::Topic(trie) => trie.remove(&binding.key, binding),
            Index::Scan => {}
        }
        self.bindings.remove(binding);
    }

    /// The bindings that match one of the keys, or the headers, each once.
    pub fn matching(&self, keys: &[Name], headers: Option<&Table>) -> Vec<Rc<Binding>> {
        // Room for most of a topic's results, so that the list seldom has to move.
        let mut found = Vec::with_capacity(if self.kind == ExchangeKind::Topic { 16 } else { 1 });
        match if self.has_hidden_keys { &Index::Scan } else { &self.index } {
            Index::Direct(index) => {
                keys.iter().for_each(|key| index.find(key, |binding| found.push(binding.clone())));
            }
            Index::Topic(trie) => {
                keys.iter().for_each(|key| trie.find(key, |binding| found.push(binding.clone())));
            }
            Index::Scan => {
                let matches = |binding: &&Rc<Binding>| self.verdict(binding, keys, headers).matches();
                found.extend(self.bindings.iter().filter(matches).cloned());
            }
        }
        if keys.len() > 1 {
            found.sort();
            found.dedup();
        }
        found
    }

    /// Of several keys, the verdict is about the first that matches, or else the first.
    pub(super) fn verdict<'a>(
        &self,
        binding: &'a Binding,
        keys: &'a [Name],
        headers: Option<&Table>,
    ) -> Verdict<'a> {
        let is_hidden_form = |key: &Name| secret::hide_in_name(key) == *binding.key.as_str();
        match self.kind {
            ExchangeKind::Direct | ExchangeKind::Topic
                if secret::is_marked(&binding.key) && keys.iter().any(is_hidden_form) =>
            {
                Verdict::Key { equal: true }
            }
            ExchangeKind::Fanout => Verdict::Always,
            ExchangeKind::Unknown => Verdict::Unknown,
            ExchangeKind::Direct => Verdict::Key { equal: keys.contains(&binding.key) },
            ExchangeKind::Headers => {
                Verdict::Headers { matched: headers::matches(&binding.arguments, headers) }
            }
            ExchangeKind::Topic => {
                let alignments = keys.iter().map(|key| topic::align(&binding.key, key));
                let best = alignments.min_by_key(|alignment| !alignment.matches());
                Verdict::Topic(best.expect("a message has a routing key"))
            }
        }
    }
}
