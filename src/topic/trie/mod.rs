//! The index of a topic exchange.

mod lookup;
mod outline;
mod word;

use std::{cell::RefCell, mem};

use lookup::Scratch;
pub use outline::{Branch, Reach};
use word::{MIX, Word};

use super::{Token, tokens};

/// Patterns that share their first words share a path, so a lookup costs what matches.
#[derive(Clone, Debug, smart_default::SmartDefault)]
pub struct Trie<T> {
    /// The root comes first.
    #[default(vec![Node::default()])]
    nodes: Vec<Node<T>>,
    unused: Vec<usize>,
    /// A hash table that finds a node by its parent and its word. Each bucket is the first node of a
    /// chain.
    #[default(vec![NONE])]
    buckets: Vec<usize>,
    scratch: RefCell<Scratch>,
}

/// Nothing leads to the root, so its index, which is the default one, also stands for no node.
const NONE: usize = 0;

#[derive(Clone, Debug, smart_default::SmartDefault)]
struct Node<T> {
    parent: usize,
    /// The word that leads here, and its [`Word::code`]. There is none after a wildcard.
    word: Option<Box<str>>,
    code: u64,
    next_in_bucket: usize,
    /// How many children it has by a word.
    words: usize,
    /// The [`Word::bit`] of each of those, and of former ones. It turns most other words away at once.
    word_filter: u64,
    star: usize,
    hash: usize,
    values: Vec<T>,
}

impl<T> Node<T> {
    fn is_bare(&self) -> bool {
        self.values.is_empty() && self.words == 0 && self.star == NONE && self.hash == NONE
    }
}

impl<T: PartialEq> Trie<T> {
    pub fn insert(&mut self, pattern: &str, value: T) {
        let mut at = 0;
        for token in tokens(pattern) {
            at = match self.child(at, token) {
                NONE => self.add_child(at, token),
                child => child,
            };
        }
        self.nodes[at].values.push(value);
    }

    pub fn remove(&mut self, pattern: &str, value: &T) {
        let mut at = 0;
        for token in tokens(pattern) {
            at = self.child(at, token);
            if at == NONE {
                return;
            }
        }
        self.nodes[at].values.retain(|held| held != value);
        while at != 0 && self.nodes[at].is_bare() {
            self.detach(at);
            at = self.nodes[at].parent;
        }
    }
}

impl<T> Trie<T> {
    /// Those of one pattern come in the order in which they were inserted.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.nodes.iter().flat_map(|node| &node.values)
    }

    fn child(&self, at: usize, token: Token) -> usize {
        match token {
            Token::Word(word) => self.child_by_word(at, word.as_bytes(), &word_of(word)),
            Token::Star => self.nodes[at].star,
            Token::Hash => self.nodes[at].hash,
        }
    }

    #[inline(always)]
    fn child_by_word(&self, parent: usize, text: &[u8], word: &Word) -> usize {
        let mut at = self.buckets.as_slice()[self.bucket(parent, word.code)];
        while at != NONE {
            let node = &self.nodes.as_slice()[at];
            if node.code == word.code
                && node.parent == parent
                && matches!(&node.word, Some(other) if word.is(text, other))
            {
                break;
            }
            at = node.next_in_bucket;
        }
        at
    }

    #[inline(always)]
    fn bucket(&self, parent: usize, code: u64) -> usize {
        let fraction = (code ^ (parent as u64).wrapping_mul(MIX)) >> 32;
        ((fraction * self.buckets.len() as u64) >> 32) as usize
    }

    fn add_child(&mut self, parent: usize, token: Token) -> usize {
        let child = self.unused.pop().unwrap_or_else(|| self.add_node());
        self.nodes[child] = Node { parent, ..Node::default() };
        match token {
            Token::Word(text) => {
                let word = word_of(text);
                self.nodes[parent].words += 1;
                self.nodes[parent].word_filter |= word.bit();
                self.nodes[child].word = Some(text.into());
                self.nodes[child].code = word.code;
                self.put_in_bucket(child);
            }
            Token::Star => self.nodes[parent].star = child,
            Token::Hash => self.nodes[parent].hash = child,
        }
        child
    }

    fn add_node(&mut self) -> usize {
        let count = self.nodes.len();
        if count.is_power_of_two() {
            self.buckets = vec![NONE; 4 * count];
            (0..count).for_each(|at| self.put_in_bucket(at));
        }
        self.nodes.push(Node::default());
        count
    }

    fn put_in_bucket(&mut self, at: usize) {
        if let Node { parent, code, word: Some(_), .. } = self.nodes[at] {
            let bucket = self.bucket(parent, code);
            self.nodes[at].next_in_bucket = mem::replace(&mut self.buckets[bucket], at);
        }
    }

    fn detach(&mut self, at: usize) {
        let Node { parent, code, next_in_bucket, .. } = self.nodes[at];
        if self.nodes[at].word.take().is_some() {
            self.nodes[parent].words -= 1;
            let bucket = self.bucket(parent, code);
            let mut link = &mut self.buckets[bucket];
            while *link != at {
                let earlier = *link;
                link = &mut self.nodes[earlier].next_in_bucket;
            }
            *link = next_in_bucket;
        } else if self.nodes[parent].star == at {
            self.nodes[parent].star = NONE;
        } else {
            self.nodes[parent].hash = NONE;
        }
        self.unused.push(at);
    }
}

/// This is not inlined, so that binding adds no copies of [`Word::read`] to the download.
#[inline(never)]
fn word_of(text: &str) -> Word {
    Word::read(text.as_bytes(), 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(trie: &Trie<u8>, key: &str) -> Vec<u8> {
        let mut values = Vec::new();
        trie.find(key, |value| values.push(*value));
        values.sort_unstable();
        values
    }

    #[test]
    fn removing_a_pattern_leaves_those_that_share_its_path() {
        let mut trie = Trie::default();
        trie.insert("a.#", 1);
        trie.insert("a.#.b", 2);
        trie.insert("a.#.b", 3);
        trie.remove("a.#", &1);
        trie.remove("a.#.b", &2);
        assert_eq!(found(&trie, "a.b"), [3]);
    }

    #[test]
    fn binding_and_unbinding_does_not_grow_the_trie() {
        let mut trie = Trie::default();
        for round in 0..100 {
            trie.insert(&format!("user.{round}.*"), 1);
            trie.remove(&format!("user.{round}.*"), &1);
        }
        assert_eq!(trie.nodes.len(), 4);
    }

    #[test]
    fn each_of_many_patterns_is_found_for_as_long_as_it_is_there() {
        let key = |number: usize| format!("{}.customer-{}", number % 50, number / 50);
        let mut trie = Trie::default();
        (0..3000).for_each(|number| trie.insert(&key(number), 1));
        (0..3000).step_by(3).for_each(|number| trie.remove(&key(number), &1));
        (3000..4000).for_each(|number| trie.insert(&key(number), 1));
        for number in 0..4000 {
            assert_eq!(found(&trie, &key(number)).is_empty(), number < 3000 && number % 3 == 0, "{number}");
        }
    }
}
