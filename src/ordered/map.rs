//! A sorted list, cut into short runs so that a change moves few entries.

use std::{
    borrow::Borrow, cmp::Ordering, fmt, iter::Flatten, marker::PhantomData, mem, ops::Index, rc::Rc, vec,
};

use super::run::Run;

pub type SortedMap<K, V> = Map<K, V, Vec<(K, V)>>;

/// Its clones share every run that neither has changed, so a checkpoint of a long one costs little.
pub type SharedMap<K, V> = Map<K, V, Rc<Vec<(K, V)>>>;

#[derive(Clone)]
pub struct Map<K, V, R> {
    /// None is empty, unless it is the only one. That stays, so that a busy small map does not allocate.
    runs: Vec<R>,
    len: usize,
    entries: PhantomData<(K, V)>,
}

#[derive(Clone, Copy)]
struct Place {
    run: usize,
    index: usize,
}

impl<K, V, R: Run<(K, V)>> Map<K, V, R> {
    pub const fn new() -> Self {
        Self { runs: Vec::new(), len: 0, entries: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> + Clone {
        self.runs.iter().flat_map(R::read).map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.runs.iter().flat_map(R::read).map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.runs.iter().flat_map(R::read).map(|(_, value)| value)
    }

    pub fn first(&self) -> Option<&(K, V)> {
        self.runs.first()?.read().first()
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.remove_at(Place { run: 0, index: 0 }))
    }

    fn value_at(&mut self, Place { run, index }: Place) -> &mut V {
        &mut self.runs[run].write()[index].1
    }

    /// Tells where the entry ends up.
    fn insert_at(&mut self, Place { run, index }: Place, entry: (K, V)) -> Place {
        if self.runs.is_empty() {
            self.runs = vec![Vec::new().into()];
        }
        self.len += 1;
        let is_last = run + 1 == self.runs.len();
        let entries = self.runs[run].write();
        entries.insert(index, entry);
        if entries.len() < R::LONGEST {
            return Place { run, index };
        }
        // A map that grows at its end leaves full runs behind.
        let cut = if is_last { index.max(R::LONGEST / 2) } else { R::LONGEST / 2 };
        let upper = entries.split_off(cut);
        entries.shrink_to_fit();
        self.runs.insert(run + 1, upper.into());
        Place { run: run + index / cut, index: index % cut }
    }

    fn remove_at(&mut self, Place { run, index }: Place) -> (K, V) {
        self.len -= 1;
        let entries = self.runs[run].write();
        let entry = entries.remove(index);
        if entries.is_empty() && self.len > 0 {
            self.runs.remove(run);
        }
        entry
    }
}

impl<K, V> SortedMap<K, V> {
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.runs.iter_mut().flatten().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &mut V) -> bool) {
        self.runs.retain_mut(|run| {
            run.retain_mut(|(key, value)| keep(key, value));
            !run.is_empty()
        });
        self.len = self.runs.iter().map(Vec::len).sum();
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

impl<K: Ord, V, R: Run<(K, V)>> Map<K, V, R> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|Place { run, index }| &self.runs[run].read()[index].1)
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
    pub fn iter_from(&self, key: K) -> impl Iterator<Item = (&K, &V)> {
        let (Ok(Place { run, index }) | Err(Place { run, index })) = self.find(&key);
        self.runs[run..].iter().flat_map(R::read).skip(index).map(|(key, value)| (key, value))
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
        while run + 1 < end {
            let middle = (run + end) / 2;
            if self.runs[middle].read()[0].0.borrow() <= key { run = middle } else { end = middle }
        }
        // The standard search takes several times as long on a map of one or two entries, as most are.
        let entries = self.runs.get(run).map_or(&[][..], R::read);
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

impl<K, V, R: Run<(K, V)>> Default for Map<K, V, R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord + Borrow<Q>, Q: Ord + ?Sized, V, R: Run<(K, V)>> Index<&Q> for Map<K, V, R> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for SortedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        entries.into_iter().for_each(|(key, value)| drop(map.insert(key, value)));
        map
    }
}

impl<K: Ord, V> Extend<(K, V)> for SortedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| _ = self.insert(key, value));
    }
}

impl<K, V> IntoIterator for SortedMap<K, V> {
    type Item = (K, V);
    type IntoIter = Flatten<vec::IntoIter<Vec<(K, V)>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.runs.into_iter().flatten()
    }
}

impl<K: fmt::Debug, V: fmt::Debug, R: Run<(K, V)>> fmt::Debug for Map<K, V, R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
