//! Exchanges. Each type keeps its bindings in the index that suits it.

mod consistent_hash;
mod declare;
mod delayed;
mod direct;
mod headers;
mod jump;
mod kind;
mod modulus_hash;
mod phash2;
mod snapshot;

use std::rc::Rc;

use super::{Binding, Policies, Profile};
use crate::{
    amqp::{Address, ExchangeFault, Fault, Name, Properties, Table, secret},
    shared_map::SharedSet,
    topic::{self, Alignment, Trie},
};
use consistent_hash::Ring;
pub use consistent_hash::{
    HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES, HashedPart, USUAL_WEIGHT, is_weight,
};
pub(super) use delayed::DelayedMessages;
pub use delayed::{DELAY, DELAYED_TYPE, DELAYED_TYPES, Delay, DelayedMessage, MOST_DELAY, delayed_type};
use direct::KeyIndex;
pub use headers::{HeaderCheck, HeaderMode, MATCH, MATCH_MODES};
pub use kind::ExchangeKind;
use modulus_hash::SortedBindings;

pub const ALTERNATE_EXCHANGE: &str = "alternate-exchange";

#[derive(Clone, Debug)]
pub struct Exchange {
    pub address: Address,
    /// It says how the exchange routes. That of a delayed exchange is its `x-delayed-type`.
    pub kind: ExchangeKind,
    pub is_delayed: bool,
    /// The type is kept as it was declared, which tells one unknown type from another.
    pub type_name: Name,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub arguments: Table,
    pub policies: Policies,
    bindings: SharedSet<Rc<Binding>>,
    index: Index,
    /// Whether a binding's key has had a secret hidden in it. The index cannot find such a binding.
    has_hidden_keys: bool,
}

#[derive(Clone, Debug)]
enum Index {
    Direct(KeyIndex),
    Topic(Trie<Rc<Binding>>),
    ConsistentHash(Ring),
    ModulusHash(SortedBindings),
    /// A fanout takes every binding, and a headers exchange has to try each.
    Scan,
}

/// The bucket of a hashing exchange that a message falls into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bucket<'a> {
    /// They are numbered from 0.
    pub number: u64,
    pub total: u64,
    pub binding: &'a Rc<Binding>,
}

/// How many of a hashing exchange's buckets one binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub buckets: u64,
    pub total: u64,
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
    /// Whether the hash picked one of the binding's buckets.
    Hash {
        picked: bool,
    },
    /// The exchange is of an unknown type.
    Unknown,
}

impl Verdict<'_> {
    pub fn matches(&self) -> bool {
        match self {
            Self::Always => true,
            Self::Unknown => false,
            Self::Key { equal: matched } | Self::Headers { matched } | Self::Hash { picked: matched } => {
                *matched
            }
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
            ExchangeKind::ConsistentHash => Index::ConsistentHash(Ring::default()),
            ExchangeKind::ModulusHash => Index::ModulusHash(SortedBindings::default()),
            ExchangeKind::Fanout | ExchangeKind::Headers | ExchangeKind::Delayed | ExchangeKind::Unknown => {
                Index::Scan
            }
        };
        Self {
            address,
            kind,
            is_delayed: false,
            type_name: kind.name().into(),
            durable: false,
            auto_delete: false,
            internal: false,
            arguments: Table::new(),
            policies: Policies::default(),
            bindings: SharedSet::new(),
            index,
            has_hidden_keys: false,
        }
    }

    fn without_bindings(&self) -> Self {
        let Self { bindings, index, .. } = Self::new(self.address.clone(), self.kind);
        Self { bindings, index, ..self.clone() }
    }

    /// Names the type that it routes as.
    pub fn routing_type(&self) -> Name {
        delayed_type(&self.arguments)
            .ok()
            .filter(|_| self.is_delayed)
            .unwrap_or_else(|| self.type_name.clone())
    }

    pub(super) fn obeys_topic_permissions(&self) -> bool {
        self.kind == ExchangeKind::Topic && !self.is_delayed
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

    pub(super) fn check_binding(&self, binding: &Binding, profile: &Profile) -> Result<(), Fault> {
        match self.kind {
            ExchangeKind::Headers => headers::check(&binding.arguments),
            ExchangeKind::ConsistentHash => consistent_hash::check_weight(&binding.key, profile),
            ExchangeKind::Direct
            | ExchangeKind::Fanout
            | ExchangeKind::Topic
            | ExchangeKind::ModulusHash
            | ExchangeKind::Delayed
            | ExchangeKind::Unknown => Ok(()),
        }
    }

    pub(super) fn add_binding(&mut self, binding: Rc<Binding>) {
        match &mut self.index {
            Index::Direct(keys) => keys.insert(binding.clone()),
            Index::Topic(trie) => trie.insert(&binding.key, binding.clone()),
            Index::ConsistentHash(ring) => ring.insert(binding.clone()),
            Index::ModulusHash(sorted) => sorted.insert(binding.clone()),
            Index::Scan => {}
        }
        self.has_hidden_keys |= secret::is_marked(&binding.key);
        self.bindings.insert(binding);
    }

    pub(super) fn remove_binding(&mut self, binding: &Rc<Binding>, profile: &Profile) {
        self.bindings.remove(binding);
        match &mut self.index {
            Index::Direct(keys) => keys.remove(binding),
            Index::Topic(trie) => trie.remove(&binding.key, binding),
            Index::ConsistentHash(ring) => ring.unbind(binding, &self.bindings, profile),
            Index::ModulusHash(sorted) => sorted.remove(binding),
            Index::Scan => {}
        }
    }

    pub(super) fn restore_ring(&mut self, earlier: &Self, mends: bool) {
        self.index = earlier.index.clone();
        if mends && let Index::ConsistentHash(ring) = &mut self.index {
            ring.mend(&earlier.bindings);
        }
    }

    /// Returns `None` unless it is a hashing exchange.
    pub fn hashed_part(&self) -> Option<HashedPart<'_>> {
        match self.index {
            Index::ConsistentHash(_) => HashedPart::of(&self.arguments).ok(),
            Index::ModulusHash(_) => Some(HashedPart::Key),
            Index::Direct(_) | Index::Topic(_) | Index::Scan => None,
        }
    }

    /// Tells whether it would route otherwise if its bindings had been made in another order.
    pub fn depends_on_binding_order(&self) -> bool {
        self.kind == ExchangeKind::ConsistentHash && self.binding_count() > 1
    }

    /// Of a message's keys, `x-consistent-hash` leaves out those of `CC` and `BCC`.
    pub fn hashed_keys<'a>(&self, keys: &'a [Name]) -> &'a [Name] {
        if self.kind == ExchangeKind::ConsistentHash { &keys[..1] } else { keys }
    }

    /// Returns `None` unless it is a hashing exchange that has buckets.
    pub fn bucket_for(&self, keys: &[Name], properties: &Properties) -> Option<Bucket<'_>> {
        match &self.index {
            Index::ConsistentHash(ring) => ring.choose(&self.hashed_part()?.value(keys, properties)),
            Index::ModulusHash(sorted) => sorted.choose(keys),
            Index::Direct(_) | Index::Topic(_) | Index::Scan => None,
        }
    }

    /// Returns `None` unless it is a hashing exchange.
    pub fn share_of(&self, binding: &Binding) -> Option<Share> {
        match &self.index {
            Index::ConsistentHash(ring) => Some(ring.share(binding)),
            Index::ModulusHash(sorted) => Some(sorted.share()),
            Index::Direct(_) | Index::Topic(_) | Index::Scan => None,
        }
    }

    /// Returns `None` unless it is a delayed exchange. A header on which a plugin crashes is an error.
    pub(super) fn read_headers(
        &self,
        properties: &Properties,
        profile: &Profile,
    ) -> Result<Option<Delay>, Fault> {
        let delay = self.is_delayed.then(|| Delay::of(properties)).transpose()?;
        if let Index::ConsistentHash(ring) = &self.index
            && let Some(HashedPart::Header(name)) = self.hashed_part()
            && properties.header(name).is_some_and(consistent_hash::is_empty_list)
            && ring.buckets() > 1
            && delay.and_then(Delay::millis).is_none()
            && !profile.hashes_empty_lists
        {
            return Err(Fault::Exchange(ExchangeFault::EmptyHashedHeader(Name::clipped(name))));
        }
        Ok(delay)
    }

    /// The bindings that match one of the keys, or the headers, each once.
    pub fn matching(&self, keys: &[Name], properties: &Properties) -> Vec<Rc<Binding>> {
        // Room for most of a topic's results, so that the list seldom has to move.
        let mut found = Vec::with_capacity(if self.kind == ExchangeKind::Topic { 16 } else { 1 });
        match if self.has_hidden_keys { &Index::Scan } else { &self.index } {
            Index::Direct(index) => {
                keys.iter().for_each(|key| index.find(key, |binding| found.push(binding.clone())));
            }
            Index::Topic(trie) => {
                keys.iter().for_each(|key| trie.find(key, |binding| found.push(binding.clone())));
            }
            Index::ConsistentHash(_) | Index::ModulusHash(_) => {
                found.extend(self.bucket_for(keys, properties).map(|bucket| bucket.binding.clone()));
            }
            Index::Scan => {
                let matches = |binding: &&Rc<Binding>| self.verdict(binding, keys, properties).matches();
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
        properties: &Properties,
    ) -> Verdict<'a> {
        let is_hidden_form = |key: &Name| secret::hide_in_name(key) == *binding.key.as_str();
        match self.kind {
            ExchangeKind::Direct | ExchangeKind::Topic
                if secret::is_marked(&binding.key) && keys.iter().any(is_hidden_form) =>
            {
                Verdict::Key { equal: true }
            }
            ExchangeKind::Fanout => Verdict::Always,
            ExchangeKind::Delayed | ExchangeKind::Unknown => Verdict::Unknown,
            ExchangeKind::ConsistentHash | ExchangeKind::ModulusHash => Verdict::Hash {
                picked: self.bucket_for(keys, properties).is_some_and(|it| **it.binding == *binding),
            },
            ExchangeKind::Direct => Verdict::Key { equal: keys.contains(&binding.key) },
            ExchangeKind::Headers => Verdict::Headers {
                matched: headers::matches(&binding.arguments, properties.headers.as_ref()),
            },
            ExchangeKind::Topic => {
                let alignments = keys.iter().map(|key| topic::align(&binding.key, key));
                let best = alignments.min_by_key(|alignment| !alignment.matches());
                Verdict::Topic(best.expect("a message has a routing key"))
            }
        }
    }
}
