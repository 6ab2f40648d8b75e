//! Remembering compiled patterns, and the names that they were found in.
//!
//! Entries are looked up by the text of the patterns, so they never go stale. What the cache holds changes how
//! long an answer takes, and never the answer.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use derive_more::Debug;

use super::{Pattern, PatternFault};
use crate::amqp::Name;

/// So many lists are kept for each virtual host, so that undoing a few changes of policy matches nothing again.
const LISTS_KEPT: usize = 4;

/// Its clones share their contents. A scenario holds one for all the brokers that are made from it.
#[derive(Clone, Debug, Default)]
#[debug("PatternCache")]
pub struct PatternCache(Rc<CacheEntries>);

#[derive(Default)]
struct CacheEntries {
    compiled: RefCell<HashMap<Box<str>, Result<Pattern, PatternFault>>>,
    /// Each virtual host has its lists, with the latest first.
    lists: RefCell<HashMap<Name, VecDeque<Rc<PatternList>>>>,
    searches: Rc<Cell<u64>>,
}

impl PatternCache {
    pub fn compile(&self, source: &str) -> Result<Pattern, PatternFault> {
        let mut compiled = self.0.compiled.borrow_mut();
        compiled.entry(source.into()).or_insert_with(|| Pattern::new(source)).clone()
    }

    /// The list of these patterns in this order, with all that has been found out about it so far.
    pub fn list(&self, vhost: &Name, patterns: Vec<Pattern>) -> Rc<PatternList> {
        let mut lists = self.0.lists.borrow_mut();
        let lists = lists.entry(vhost.clone()).or_default();
        let known = lists.iter().position(|list| list.patterns == patterns).and_then(|at| lists.remove(at));
        let list = known.unwrap_or_else(|| {
            Rc::new(PatternList { patterns, known: RefCell::default(), searches: self.0.searches.clone() })
        });
        lists.push_front(list.clone());
        lists.truncate(LISTS_KEPT);
        list
    }

    /// Returns how often its lists have searched a name for a pattern.
    pub fn searches(&self) -> u64 {
        self.0.searches.get()
    }
}

/// A cache is no part of the value that holds it.
impl PartialEq for PatternCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The patterns of one virtual host's policies. It searches each name only once.
#[derive(Debug)]
#[debug("{patterns:?}")]
pub struct PatternList {
    patterns: Vec<Pattern>,
    known: RefCell<HashMap<Name, Outcome>>,
    searches: Rc<Cell<u64>>,
}

#[derive(Clone)]
struct Outcome {
    found: Rc<[usize]>,
    work: u64,
}

impl PatternList {
    /// The indexes of the patterns that match the name.
    pub fn found_in(&self, name: &Name) -> Rc<[usize]> {
        self.search(name, u64::MAX).expect("there is no limit").found
    }

    /// Returns what the first search of this name costs, or `None` if that is more than `limit`.
    pub fn work_for(&self, name: &Name, limit: u64) -> Option<u64> {
        Some(self.search(name, limit)?.work).filter(|work| *work <= limit)
    }

    pub fn forget(&self, name: &Name) {
        self.known.borrow_mut().remove(name);
    }

    fn search(&self, name: &Name, limit: u64) -> Option<Outcome> {
        if let Some(known) = self.known.borrow().get(name) {
            return Some(known.clone());
        }
        let (mut found, mut work) = (Vec::new(), 0);
        for (index, pattern) in self.patterns.iter().enumerate() {
            self.searches.update(|count| count + 1);
            if pattern.search(name, &mut work) {
                found.push(index);
            }
            if work > limit {
                return None;
            }
        }
        let outcome = Outcome { found: found.into(), work };
        self.known.borrow_mut().insert(name.clone(), outcome.clone());
        Some(outcome)
    }
}
