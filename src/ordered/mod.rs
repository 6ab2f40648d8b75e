//! A sorted map, a sorted set and a sort that compile to little code.
//!
//! The standard ones are compiled anew for each type that they hold, and add about 2 KB to the page's
//! download every time. These keep the same order, and stay quick with millions of entries.

mod map;
mod run;
mod set;

use std::{cmp::Ordering, mem};

pub use map::{SharedMap, SortedMap};
pub use run::unshared;
pub use set::SortedSet;

/// A stable sort. All its callers share one compiled copy of the standard library's.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let mut sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..items.len() {
        // Follows one cycle of the permutation, marking each place as settled.
        let mut place = start;
        while sources[place] != start {
            let source = mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

fn sorted_places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..len).collect();
    places.sort_by(|a, b| compare(*a, *b));
    places
}
