//! A sorted map whose clones share what neither has changed, so that a checkpoint of a long one costs little.
//!
//! The page uses no other sorted map, since each type of `BTreeMap` adds several times as much to the download.

mod iter;
mod set;

use std::{borrow::Borrow, cmp::Ordering, fmt, mem, ops::Index, rc::Rc};

pub use iter::Iter;
pub use set::SharedSet;

/// The most entries in a run. It is small, because the first change after a clone copies the run.
const LONGEST_RUN: usize = 32;

/// A sorted list, cut into short runs.
#[derive(Clone)]
pub struct SharedMap<K, V> {
    /// None is empty, unless it is the only one. That stays, so that a busy small map does not allocate.
    runs: Vec<Rc<Vec<(K, V)>>>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Place {
    run: usize,
    index: usize,
}

impl<K: Clone, V: Clone> SharedMap<K, V> {
    pub const fn new() -> Self {
        Self { runs: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter::new(&[], &self.runs)
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    /// This stops sharing every entry, so it is for what seldom happens.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.runs.iter_mut().flat_map(|run| unshared(run).iter_mut()).map(|(key, value)| (&*key, value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    /// Like [`SharedMap::iter_mut`], it stops sharing every entry.
    pub fn retain(&mut self, mut keeps: impl FnMut(&K, &mut V) -> bool) {
        for run in mem::take(self).runs {
            let mut entries = Rc::unwrap_or_clone(run);
            entries.retain_mut(|(key, value)| keeps(key, value));
            if !entries.is_empty() {
                self.len += entries.len();
                self.runs.push(entries.into());
            }
        }
    }

    pub fn first(&self) -> Option<&(K, V)> {
        self.runs.first()?.first()
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.remove_at(Place { run: 0, index: 0 }))
    }

    fn value_at(&mut self, Place { run, index }: Place) -> &mut V {
        &mut unshared(&mut self.runs[run])[index].1
    }

    /// Tells where the entry ends up.
    fn insert_at(&mut self, Place { run, index }: Place, entry: (K, V)) -> Place {
        if self.runs.is_empty() {
            self.runs = vec![Vec::new().into()];
        }
        self.len += 1;
        let is_last = run + 1 == self.runs.len();
        let entries = unshared(&mut self.runs[run]);
        if entries.len() == entries.capacity() {
            // A clone is full, and doubling it would leave each checkpoint half empty.
            entries.reserve_exact(1 + entries.len() / 4);
        }
        entries.insert(index, entry);
        if entries.len() < LONGEST_RUN {
            return Place { run, index };
        }
        // A map that grows at its end leaves full runs behind.
        let cut = if is_last { index.max(LONGEST_RUN / 2) } else { LONGEST_RUN / 2 };
        let mut upper = Vec::with_capacity(LONGEST_RUN);
        upper.extend(entries.drain(cut..));
        entries.shrink_to_fit();
        self.runs.insert(run + 1, upper.into());
        Place { run: run + index / cut, index: index % cut }
    }

    fn remove_at(&mut self, Place { run, index }: Place) -> (K, V) {
        self.len -= 1;
        let entries = unshared(&mut self.runs[run]);
        let entry = entries.remove(index);
        if entries.is_empty() && self.len > 0 {
            self.runs.remove(run);
        }
        entry
    }
}

impl<K, V> SharedMap<K, V> {
    /// The bytes that a clone would keep alive and no earlier clone does, given those behind a value.
    pub fn fresh_bytes(&self, behind: &dyn Fn(&V) -> usize) -> usize {
        let mut bytes = size_of_val(&self.runs[..]);
        for run in self.runs.iter().filter(|run| Rc::strong_count(run) == 1) {
            bytes += run.capacity() * size_of::<(K, V)>();
            run.iter().for_each(|(_, value)| bytes += behind(value));
        }
        bytes
    }
}

impl<K: Ord + Clone, V: Clone> SharedMap<K, V> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|Place { run, index }| &self.runs[run][index].1)
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|place| self.value_at(place))
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    /// The entries from this key on, whether or not it is there.
    pub fn iter_from(&self, key: K) -> Iter<'_, K, V> {
        self.iter_at(self.find(&key))
    }

    fn iter_at(&self, found: Result<Place, Place>) -> Iter<'_, K, V> {
        let (Ok(Place { run, index }) | Err(Place { run, index })) = found;
        match &self.runs[run..] {
            [first, rest @ ..] => Iter::new(&first[index..], rest),
            [] => Iter::new(&[], &[]),
        }
    }

    /// Gives back the value that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(place) => return Some(mem::replace(self.value_at(place), value)),
            Err(place) => self.insert_at(place, (key, value)),
        };
        None
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> &mut V {
        let place = self.find(&key).unwrap_or_else(|place| self.insert_at(place, (key, value())));
        self.value_at(place)
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|place| self.remove_at(place).1)
    }

    /// Where the key is, or else where it belongs.
    #[inline]
    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> Result<Place, Place>
    where
        K: Borrow<Q>,
    {
        let (mut run, mut end) = (0, self.runs.len());
        // Most long maps are queues, which grow at one end and shrink at the other.
        if let [_, second, .., last] = &self.runs[..] {
            if key < second[0].0.borrow() {
                end = 1;
            } else if last[0].0.borrow() <= key {
                run = end - 1;
            }
        }
        while run + 1 < end {
            let middle = (run + end) / 2;
            if self.runs[middle][0].0.borrow() <= key { run = middle } else { end = middle }
        }
        // The standard search takes several times as long on a map of one or two entries, as most are.
        let entries = self.runs.get(run).map_or(&[][..], |run| run);
        let (mut index, mut end) = (0, entries.len());
        while index < end {
            let middle = (index + end) / 2;
            match entries[middle].0.borrow().cmp(key) {
                Ordering::Less => index = middle + 1,
                Ordering::Greater => end = middle,
                Ordering::Equal => return Ok(Place { run, index: middle }),
            }
        }
        Err(Place { run, index })
    }
}

impl<K: Clone, V: Clone> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Clone + PartialEq, V: Clone + PartialEq> PartialEq for SharedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().eq(other)
    }
}

impl<K: Clone + Eq, V: Clone + Eq> Eq for SharedMap<K, V> {}

impl<K: Ord + Clone + Borrow<Q>, Q: Ord + ?Sized, V: Clone> Index<&Q> for SharedMap<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: fmt::Debug + Clone, V: fmt::Debug + Clone> fmt::Debug for SharedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// [`Rc::make_mut`] for what is seldom shared, with the copying kept out of the caller's way.
pub fn unshared<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    #[cold]
    fn copy<T: Clone>(shared: &mut Rc<T>) {
        *shared = Rc::new(T::clone(shared));
    }
    if Rc::get_mut(shared).is_none() {
        copy(shared);
    }
    Rc::get_mut(shared).expect("a copy is not shared")
}
