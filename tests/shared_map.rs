//! The map that checkpoints share, against the standard library's.

use std::collections::{BTreeMap, BTreeSet};

use amqp_lab::shared_map::{SharedMap, SharedSet};
use fastrand::Rng;

#[test]
fn the_map_answers_as_a_btree_map_does_while_it_grows_and_drains() {
    for (seed, keys) in [4, 300, 5_000].into_iter().enumerate() {
        let mut random = Rng::with_seed(seed as u64);
        let (mut ours, mut standard) = (SharedMap::new(), BTreeMap::new());
        for turn in 0..20_000_u32 {
            let key = random.u32(..keys);
            let grows = turn % 10_000 < 4_000;
            match (random.u8(..4), grows) {
                (0, _) => assert_eq!(ours.remove(&key), standard.remove(&key)),
                (1, true) => {
                    *ours.get_or_insert_with(key, || 0) += turn;
                    *standard.entry(key).or_default() += turn;
                }
                (_, true) => assert_eq!(ours.insert(key, turn), standard.insert(key, turn)),
                (_, false) => assert_eq!(ours.pop_first(), standard.pop_first()),
            }
            let key = random.u32(..keys);
            assert_eq!((ours.len(), ours.get(&key)), (standard.len(), standard.get(&key)));
            assert!(ours.iter_from(key).take(3).eq(standard.range(key..).take(3)));
            if turn % 1_000 == 0 {
                assert!(ours.iter().eq(&standard) && ours.iter().rev().eq(standard.iter().rev()));
                assert!(ours.clone().into_iter().eq(standard.clone()));
                ours.retain(|other, _| other % 7 != key % 7 && other / 100 != key / 100);
                standard.retain(|other, _| other % 7 != key % 7 && other / 100 != key / 100);
            }
        }
    }
}

#[test]
fn a_shared_map_and_its_clones_never_see_each_others_changes() {
    let mut random = Rng::with_seed(1);
    let mut pairs = vec![(SharedMap::new(), BTreeMap::new())];
    for turn in 0..20_000_u32 {
        let chosen = random.usize(..pairs.len());
        let (ours, standard) = &mut pairs[chosen];
        let key = random.u32(..=turn);
        match random.u8(..5) {
            0 => assert_eq!(ours.pop_first(), standard.pop_first()),
            1 => assert_eq!(ours.remove(&key), standard.remove(&key)),
            2 => assert_eq!(ours.insert(key, turn), standard.insert(key, turn)),
            _ => assert_eq!(ours.get_or_insert_with(turn, || key), standard.entry(turn).or_insert(key)),
        }
        if turn % 500 == 0 {
            ours.iter_mut().for_each(|(key, value)| *value ^= key);
            standard.iter_mut().for_each(|(key, value)| *value ^= key);
        }
        if turn % 2_000 == 0 {
            pairs.push(pairs[chosen].clone());
        }
    }
    assert!(pairs.iter().all(|(ours, standard)| ours.iter().eq(standard)));
}

#[test]
fn a_shared_map_copies_only_what_changes() {
    let mut map = SharedMap::new();
    (0..100_000_u64).for_each(|key| _ = map.insert(key, key));
    assert!(map.fresh_bytes(&|_| 0) >= 1_600_000);
    let _checkpoint = map.clone();
    map.pop_first();
    map.insert(100_000, 0);
    assert!(map.fresh_bytes(&|_| 0) < 30_000);
}

#[test]
fn the_set_answers_as_a_btree_set_does() {
    let mut random = Rng::with_seed(2);
    let (mut ours, mut standard) = (SharedSet::new(), BTreeSet::new());
    for _ in 0..5_000 {
        let item = random.u16(..300);
        if random.bool() {
            assert_eq!(ours.insert(item), standard.insert(item));
        } else {
            assert_eq!(ours.remove(&item), standard.remove(&item));
        }
        assert_eq!(ours.first_from(&item), standard.range(item..).next());
    }
    assert!(ours.iter().eq(&standard));
    assert_eq!(ours, standard.into_iter().rev().collect());
}
