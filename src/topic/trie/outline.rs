//! The trie for drawing, with what the lookup of a key did in it.

use super::{NONE, Token, Trie};

/// A node of the trie, for drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch<'a, T> {
    /// The index of the parent in the outline, and the token that leads here. The root has neither.
    pub from: Option<(usize, Token<'a>)>,
    /// These belong to the patterns that end here.
    pub values: &'a [T],
    pub reach: Reach,
}

/// How far a key's lookup got with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Unvisited,
    DeadEnd,
    /// The node is on the way to a match.
    Passed,
    Matched,
}

impl<T> Trie<T> {
    /// Every node, depth first, and what the lookup of a key did there.
    pub fn outline(&self, key: Option<&str>) -> Vec<Branch<'_, T>> {
        let mut reach = vec![Reach::Unvisited; self.nodes.len()];
        if let Some(key) = key {
            self.follow(key, |at, is_end| {
                if is_end && !self.nodes[at].values.is_empty() {
                    reach[at] = Reach::Matched;
                } else if reach[at] == Reach::Unvisited {
                    reach[at] = Reach::DeadEnd;
                }
            });
        }

        let nodes = self.nodes.iter().enumerate();
        let mut words: Vec<_> =
            nodes.filter_map(|(at, it)| Some((it.parent, it.word.as_deref()?, at))).collect();
        words.sort();

        let mut branches = Vec::new();
        let mut pending = vec![(0, None)];
        while let Some((at, from)) = pending.pop() {
            let node = &self.nodes[at];
            let own = &words[words.partition_point(|(parent, ..)| *parent < at)..][..node.words];
            let by_word = own.iter().rev().map(|&(_, word, child)| (child, Token::Word(word)));
            let children = [(node.hash, Token::Hash), (node.star, Token::Star)].into_iter().chain(by_word);
            for (child, token) in children.filter(|(child, _)| *child != NONE) {
                pending.push((child, Some((branches.len(), token))));
            }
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
}
