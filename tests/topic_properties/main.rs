//! Alignments, walks, suggestions, relations and their proving keys, against brute force.

mod oracle;

use amqp_lab::topic::{self, Alignment, Fit, Miss, Move, Need, Reach, Relation, Token, Trie, Walk};
use oracle::{TOKENS, all_texts, key, language, matches, pattern, split, words_match};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

/// The pieces follow each other, each is what its token may take, and the miss is where they stop.
fn assert_sound(alignment: &Alignment) {
    let Alignment { tokens, words, pieces, miss } = alignment;
    let columns = alignment.columns();
    assert!(columns.iter().flat_map(|it| it.words).eq(words));
    assert!(columns.iter().filter_map(|it| it.token).eq(tokens.iter().copied()));
    assert_eq!(columns.iter().position(|it| it.fit == Fit::Fails), miss.map(|_| pieces.len()));
    let mut at = 0;
    for (piece, token) in pieces.iter().zip(tokens) {
        assert_eq!((piece.token, piece.words.start), (*token, at));
        assert!(words_match(&[token.as_str()], &words[piece.words.clone()]));
        at = piece.words.end;
    }
    match *miss {
        Some(Miss::Differs { token, word }) => {
            assert_eq!((token, word), (pieces.len(), at));
            assert!(matches!(tokens[token], Token::Word(wanted) if wanted != words[word]));
        }
        Some(Miss::KeyEnds { token }) => {
            assert_eq!((token, at), (pieces.len(), words.len()));
            assert_ne!(tokens[token], Token::Hash);
        }
        Some(Miss::PatternEnds { word }) => {
            assert_eq!((pieces.len(), word), (tokens.len(), at));
            assert!(word < words.len());
        }
        None => {}
    }
}

fn is_within(inner: &[bool], outer: &[bool]) -> bool {
    inner.iter().zip(outer).all(|(inner, outer)| !inner || *outer)
}

fn union<'a>(patterns: impl Iterator<Item = &'a str>) -> Vec<bool> {
    let nothing = language("nothing");
    patterns.map(language).fold(nothing, |all, one| all.iter().zip(one).map(|(a, b)| *a || b).collect())
}

fn assert_relation((first, a): (&str, &[bool]), (second, b): (&str, &[bool])) {
    let within = (is_within(a, b), is_within(b, a));
    let proof = |key: &str| (matches(first, key), matches(second, key));
    let relation = topic::relate(first, second);
    let is_right = match &relation {
        Relation::Equal => within == (true, true),
        Relation::Covers { extra } => within.1 && proof(extra) == (true, false),
        Relation::CoveredBy { extra } => within.0 && proof(extra) == (false, true),
        Relation::Overlap { shared } => within == (false, false) && proof(shared) == (true, true),
        Relation::Disjoint => !a.iter().zip(b).any(|(a, b)| *a && *b),
        Relation::TooLarge => false,
    };
    assert!(is_right, "{first:?} and {second:?}: {relation:?}");
}

/// In words inserted, deleted or replaced.
fn distance(from: &[&str], to: &[&str]) -> usize {
    match (from, to) {
        ([], rest) | (rest, []) => rest.len(),
        ([a, from_rest @ ..], [b, to_rest @ ..]) if a == b => distance(from_rest, to_rest),
        ([_, from_rest @ ..], [_, to_rest @ ..]) => {
            1 + distance(from_rest, to).min(distance(from, to_rest)).min(distance(from_rest, to_rest))
        }
    }
}

#[test]
fn every_pair_of_short_patterns_relates_as_its_keys_do() {
    let patterns: Vec<_> = all_texts(TOKENS, 3).into_iter().map(|it| (language(&it), it)).collect();
    for (index, (a, first)) in patterns.iter().enumerate() {
        for (b, second) in &patterns[index..] {
            assert_relation((first, a), (second, b));
        }
    }
}

#[test]
fn the_longest_walks_stay_within_their_bound() {
    let key = ".".repeat(255);
    for pattern in [["#.*"; 63].join(".") + ".#.x", ["#"; 127].join(".") + ".x"] {
        assert!(Walk::new(&pattern, &key).last() <= 2 * 129 * 257);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_frame_of_a_walk_is_sound_and_the_last_is_the_verdict(pattern in pattern(6), keys in vec(key(6), 8)) {
        for key in &keys {
            let walk = Walk::new(&pattern, key);
            let frames: Vec<_> = (0..=walk.last()).map(|index| walk.frame(index)).collect();
            frames.iter().for_each(|frame| assert_sound(&frame.alignment));
            let verdict = &frames[walk.last()].alignment;
            prop_assert_eq!(verdict.matches(), matches(&pattern, key));
            if verdict.matches() {
                prop_assert_eq!(verdict.pieces.len(), split(&pattern).len());
                prop_assert_eq!(verdict.pieces.last().map_or(0, |it| it.words.end), split(key).len());
            }
            for pair in frames.windows(2) {
                let (before, after) = (&pair[0].alignment, &pair[1].alignment);
                match &pair[1].by {
                    Some(Move::GivesBack { token, words }) => {
                        prop_assert!(before.miss.is_some());
                        prop_assert_eq!(&before.pieces[*token].words, &(words.start..words.end + 1));
                        // Nothing that was let go of could have led to a match.
                        prop_assert!(!words_match(&split(&pattern)[token + 1..], &split(key)[words.end + 1..]));
                    }
                    None if verdict.matches() && before.miss.is_none() => {
                        prop_assert!(after.pieces.starts_with(&before.pieces));
                    }
                    _ => {}
                }
            }
        }
    }

    #[test]
    fn longer_patterns_relate_as_their_keys_do(first in pattern(4), second in pattern(4)) {
        assert_relation((&first, &language(&first)), (&second, &language(&second)));
    }

    #[test]
    fn redundant_patterns_can_all_go_and_no_other_can(patterns in vec(pattern(3), 1..6)) {
        let patterns: Vec<_> = patterns.iter().map(String::as_str).collect();
        let needs = topic::needs(&patterns);
        let kept = || (0..patterns.len()).filter(|&it| matches!(needs[it], Need::Needed { .. }));
        prop_assert!(union(kept().map(|it| patterns[it])) == union(patterns.iter().copied()));
        for (index, need) in needs.iter().enumerate() {
            match need {
                Need::Needed { only } => {
                    prop_assert_eq!(kept().filter(|&it| matches(patterns[it], only)).collect::<Vec<_>>(), [index]);
                }
                Need::Redundant { by } => {
                    let own = language(patterns[index]);
                    let without = |spare| union(by.iter().filter(|&&it| it != spare).map(|&it| patterns[it]));
                    prop_assert!(is_within(&own, &without(index)));
                    prop_assert!(!by.iter().any(|&spare| is_within(&own, &without(spare))));
                }
                Need::TooLarge => prop_assert!(false, "undecided"),
            }
        }
    }

    #[test]
    fn the_nearest_patterns_match_and_none_is_nearer_without_a_new_hash(pattern in pattern(3), key in key(4)) {
        prop_assume!(!matches(&pattern, &key));
        let nearest = topic::nearest(&pattern, &key);
        prop_assert!(nearest.iter().all(|it| matches(it, &key)));
        let edits = |other: &String| distance(&split(&pattern), &split(other));
        let least = nearest.iter().map(edits).min().unwrap();
        let rivals = all_texts(&["a", "b", "", "*"], 4);
        prop_assert!(rivals.iter().filter(|it| matches(it, &key)).all(|it| edits(it) >= least));
    }

    #[test]
    fn samples_match_and_near_misses_do_not(pattern in pattern(6)) {
        let (samples, misses) = (topic::samples(&pattern), topic::near_misses(&pattern));
        prop_assert!(!samples.is_empty() && samples.iter().all(|key| matches(&pattern, key)));
        prop_assert!(!misses.iter().any(|key| matches(&pattern, key)));
        prop_assert_eq!(misses.is_empty(), !language(&pattern).contains(&false));
    }

    #[test]
    fn a_fix_leaves_nothing_to_warn_of(
        parts in vec(select(&["a", ".", ".", "*", "#", "/", "+", ">", " ", "。", "＊", "^", "$", "\\", "[", "键"][..]), 0..9),
        times in select(&[1, 1, 1, 60][..]),
    ) {
        for check in [topic::check_pattern, topic::check_key] {
            if let Some(warning) = check(&parts.concat().repeat(times)) {
                prop_assert!(warning.fix.len() <= 255);
                prop_assert_eq!(check(&warning.fix), None);
            }
        }
    }

    #[test]
    fn a_key_is_respelt_exactly_when_case_is_all_that_differs(
        pattern in oracle::text(&["a", "A", "*", "#"], 4),
        key in oracle::text(&["a", "A", "b"], 4),
    ) {
        let respelt = topic::respell(&pattern, &key);
        let by_case = !matches(&pattern, &key) && matches(&pattern.to_lowercase(), &key.to_lowercase());
        prop_assert_eq!(respelt.is_some(), by_case);
        prop_assert!(respelt.is_none_or(|it| matches(&pattern, &it) && it.eq_ignore_ascii_case(&key)));
    }

    #[test]
    fn the_outline_lights_the_paths_that_the_key_takes(patterns in vec(pattern(4), 0..6), key in key(4)) {
        let mut trie = Trie::default();
        patterns.iter().for_each(|pattern| trie.insert(pattern, split(pattern)));
        let (outline, key) = (trie.outline(Some(&key)), split(&key));
        prop_assert_eq!(outline.iter().map(|branch| branch.values.len()).sum::<usize>(), patterns.len());
        let mut paths: Vec<Vec<&str>> = Vec::new();
        for branch in &outline {
            let path = branch.from.map_or(Vec::new(), |(parent, token)| [&paths[parent][..], &[token.as_str()]].concat());
            prop_assert!(branch.values.iter().all(|pattern| *pattern == path));
            let hits: Vec<_> = patterns.iter().map(|it| split(it)).filter(|it| words_match(it, &key)).collect();
            let expected = match () {
                () if hits.contains(&path) => Reach::Matched,
                () if hits.iter().any(|hit| hit.starts_with(&path)) => Reach::Passed,
                () if (0..=key.len()).any(|end| words_match(&path, &key[..end])) => Reach::DeadEnd,
                () => Reach::Unvisited,
            };
            prop_assert_eq!(branch.reach, expected);
            paths.push(path);
        }
    }
}
