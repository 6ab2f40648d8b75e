//! Going through a map's entries, and making a map from entries.

use std::{rc::Rc, slice, vec};

use super::SharedMap;

type Run<K, V> = Rc<Vec<(K, V)>>;

/// A map's entries, in the order of their keys.
#[derive(Clone)]
pub struct Iter<'a, K, V> {
    front: slice::Iter<'a, (K, V)>,
    middle: slice::Iter<'a, Run<K, V>>,
    back: slice::Iter<'a, (K, V)>,
}

impl<'a, K, V> Iter<'a, K, V> {
    pub(super) fn new(front: &'a [(K, V)], runs: &'a [Run<K, V>]) -> Self {
        Self { front: front.iter(), middle: runs.iter(), back: [].iter() }
    }
}

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        if self.front.len() == 0
            && let Some(run) = self.middle.next()
        {
            self.front = run.iter();
        }
        self.front.next().or_else(|| self.back.next()).map(|(key, value)| (key, value))
    }
}

impl<K, V> DoubleEndedIterator for Iter<'_, K, V> {
    fn next_back(&mut self) -> Option<Self::Item> {
        if self.back.len() == 0
            && let Some(run) = self.middle.next_back()
        {
            self.back = run.iter();
        }
        self.back.next_back().or_else(|| self.front.next_back()).map(|(key, value)| (key, value))
    }
}

impl<'a, K: Clone, V: Clone> IntoIterator for &'a SharedMap<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Iter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K: Clone, V: Clone> IntoIterator for SharedMap<K, V> {
    type Item = (K, V);
    type IntoIter = vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        let mut entries = Vec::with_capacity(self.len);
        for run in self.runs {
            entries.append(&mut Rc::unwrap_or_clone(run));
        }
        entries.into_iter()
    }
}

impl<K: Ord + Clone, V: Clone> Extend<(K, V)> for SharedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for SharedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}
