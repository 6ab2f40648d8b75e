//! The index of a topic exchange.

use super::{Token, tokens, words};
use crate::ordered::SortedMap;

/// Patterns that share their first words share a path, so a lookup costs what matches.
#[derive(Clone, Debug)]
pub struct Trie<T> {
    /// The root comes first.
    nodes: Vec<Node<T>>,
    unused: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Node<T> {
    words: SortedMap<Box<str>, usize>,
    star: Option<usize>,
    hash: Option<usize>,
    values: Vec<T>,
}

/// A node of the trie, for drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch<'a, T> {
    /// The index of the parent in the outline, and the token that leads here. The root has neither.
    pub from: Option<(usize, Token<'a>)>,
    /// Of the patterns that end here.
    pub values: &'a [T],
    pub reach: Reach,
}

/// How far a key's lookup got with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Unvisited,
    DeadEnd,
    /// On the way to a match.
    Passed,
    Matched,
}

impl<T> Default for Trie<T> {
    fn default() -> Self {
        Self { nodes: vec![Node::new()], unused: Vec::new() }
    }
}

impl<T> Node<T> {
    fn new() -> Self {
        Self { words: SortedMap::new(), star: None, hash: None, values: Vec::new() }
    }

    fn child(&self, token: Token) -> Option<usize> {
        match token {
            Token::Word(word) => self.words.get(word).copied(),
            Token::Star => self.star,
            Token::Hash => self.hash,
        }
    }

    fn set_child(&mut self, token: Token, child: Option<usize>) {
        match (token, child) {
            (Token::Word(word), Some(child)) => drop(self.words.insert(word.into(), child)),
            (Token::Word(word), None) => drop(self.words.remove(word)),
            (Token::Star, _) => self.star = child,
            (Token::Hash, _) => self.hash = child,
        }
    }

    fn is_bare(&self) -> bool {
        self.values.is_empty() && self.words.is_empty() && self.star.is_none() && self.hash.is_none()
    }
}

impl<T: PartialEq> Trie<T> {
    pub fn insert(&mut self, pattern: &str, value: T) {
        let mut at = 0;
        for token in tokens(pattern) {
            at = self.nodes[at].child(token).unwrap_or_else(|| {
                let child = self.unused.pop().unwrap_or_else(|| {
                    self.nodes.push(Node::new());
                    self.nodes.len() - 1
                });
                self.nodes[at].set_child(token, Some(child));
                child
            });
        }
        self.nodes[at].values.push(value);
    }

    pub fn remove(&mut self, pattern: &str, value: &T) {
        let mut path = Vec::new();
        let mut at = 0;
        for token in tokens(pattern) {
            let Some(child) = self.nodes[at].child(token) else { return };
            path.push((at, token));
            at = child;
        }
        self.nodes[at].values.retain(|held| held != value);
        while self.nodes[at].is_bare()
            && let Some((parent, token)) = path.pop()
        {
            self.nodes[parent].set_child(token, None);
            self.unused.push(at);
            at = parent;
        }
    }

    /// Calls `found` once for the value of each pattern that matches the key.
    pub fn find<'a>(&'a self, key: &str, found: impl FnMut(&'a T)) {
        self.follow(key, |_| ()).into_iter().flat_map(|at| &self.nodes[at].values).for_each(found);
    }

    /// Every node, depth first, and what the lookup of a key did there.
    pub fn outline(&self, key: Option<&str>) -> Vec<Branch<'_, T>> {
        let mut reach = vec![Reach::Unvisited; self.nodes.len()];
        if let Some(key) = key {
            let ends = self.follow(key, |at| reach[at] = Reach::DeadEnd);
            for at in ends {
                reach[at] = if self.nodes[at].values.is_empty() { Reach::DeadEnd } else { Reach::Matched };
            }
        }

        let mut branches = Vec::new();
        let mut pending = vec![(0, None)];
        while let Some((at, from)) = pending.pop() {
            let node = &self.nodes[at];
            let mut visit = |child, token| pending.push((child, Some((branches.len(), token))));
            node.hash.into_iter().for_each(|child| visit(child, Token::Hash));
            node.star.into_iter().for_each(|child| visit(child, Token::Star));
            node.words.iter().rev().for_each(|(word, &child)| visit(child, Token::Word(word)));
            branches.push(Branch { from, values: &node.values, reach: reach[at] });
        }

        for index in (0..branches.len()).rev() {
            if let Branch { from: Some((parent, _)), reach: Reach::Passed | Reach::Matched, .. } =
                branches[index]
                && branches[parent].reach == Reach::DeadEnd
            {
                branches[parent].reach = Reach::Passed;
            }
        }
        branches
    }

    /// The nodes where the key ends. `left` hears of each node that a word is looked up in.
    ///
    /// All paths are followed at once, word by word, so no number of `#` can cause backtracking.
    fn follow(&self, key: &str, mut left: impl FnMut(usize)) -> Vec<usize> {
        // A `#` that has been reached stays in play, since it can take every further word.
        let mut hashes = Vec::new();
        let (mut here, mut next) = (vec![0], Vec::new());
        self.reach_hashes(&here, &mut hashes);
        for word in words(key) {
            for &at in here.iter().chain(&hashes) {
                left(at);
                let node = &self.nodes[at];
                next.extend(node.words.get(word));
                next.extend(node.star);
            }
            self.reach_hashes(&next, &mut hashes);
            std::mem::swap(&mut here, &mut next);
            next.clear();
        }
        here.append(&mut hashes);
        here
    }

    /// Adds to the sorted `hashes` every `#` that follows these nodes without a word between.
    fn reach_hashes(&self, from: &[usize], hashes: &mut Vec<usize>) {
        for &(mut at) in from {
            while let Some(hash) = self.nodes[at].hash
                && let Err(place) = hashes.binary_search(&hash)
            {
                hashes.insert(place, hash);
                at = hash;
            }
        }
    }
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
}
