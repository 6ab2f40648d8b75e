//! A sorted set whose clones share what neither has changed.

use std::{borrow::Borrow, fmt, iter, vec};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Iter, SharedMap};

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct SharedSet<T>(
    #[borsh(bound(
        serialize = "T: BorshSerialize + Clone",
        deserialize = "T: BorshDeserialize + Ord + Clone"
    ))]
    SharedMap<T, ()>,
);

impl<T: Clone> SharedSet<T> {
    pub const fn new() -> Self {
        Self(SharedMap::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> SetIter<'_, T> {
        SetIter(self.0.iter())
    }

    pub fn first(&self) -> Option<&T> {
        self.0.first().map(|(item, ())| item)
    }

    pub fn pop_first(&mut self) -> Option<T> {
        self.0.pop_first().map(|(item, ())| item)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&T) -> bool) {
        self.0.retain(|item, ()| keeps(item));
    }

    /// The bytes that a clone would keep alive and no earlier clone does.
    pub fn fresh_bytes(&self) -> usize {
        self.0.fresh_bytes(&|()| 0)
    }
}

impl<T: Ord + Clone> SharedSet<T> {
    pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.0.contains_key(item)
    }

    /// Returns this item or, if it is not there, the next.
    pub fn first_from<Q: Ord + ?Sized>(&self, item: &Q) -> Option<&T>
    where
        T: Borrow<Q>,
    {
        SetIter(self.0.iter_at(self.0.find(item))).next()
    }

    /// Tells whether the item is new. If it is not, the set keeps the one that it has.
    pub fn insert(&mut self, item: T) -> bool {
        self.0.find(&item).map_err(|place| self.0.insert_at(place, (item, ()))).is_err()
    }

    /// Tells whether the item was there.
    pub fn remove<Q: Ord + ?Sized>(&mut self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.0.remove(item).is_some()
    }
}

/// A set's items, in order.
#[derive(Clone)]
pub struct SetIter<'a, T>(Iter<'a, T, ()>);

impl<'a, T> Iterator for SetIter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.0.next().map(|(item, ())| item)
    }
}

impl<'a, T: Clone> IntoIterator for &'a SharedSet<T> {
    type Item = &'a T;
    type IntoIter = SetIter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone> IntoIterator for SharedSet<T> {
    type Item = T;
    type IntoIter = iter::Map<vec::IntoIter<(T, ())>, fn((T, ())) -> T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(|(item, ())| item)
    }
}

impl<T: Ord + Clone> Extend<T> for SharedSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<T: Ord + Clone> FromIterator<T> for SharedSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut set = Self::new();
        set.extend(items);
        set
    }
}

impl<T: Clone> Default for SharedSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone + PartialEq> PartialEq for SharedSet<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: fmt::Debug + Clone> fmt::Debug for SharedSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}
