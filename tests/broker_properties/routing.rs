//! A topic exchange's trie agrees with a naive matcher while bindings come and go.

use std::collections::BTreeSet;

use amqp_lab::{broker::Fact, formats::script::Player};
use fastrand::Rng;
use serde_json::json;

use crate::step;

fn matches(pattern: &[&str], key: &[&str]) -> bool {
    match (pattern, key) {
        ([], _) => key.is_empty(),
        (["#", rest @ ..], _) => (0..=key.len()).any(|taken| matches(rest, &key[taken..])),
        ([wanted, rest @ ..], [word, others @ ..]) => {
            (*wanted == "*" || wanted == word) && matches(rest, others)
        }
        (_, []) => false,
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split('.').filter(|_| !text.is_empty()).collect()
}

#[test]
fn the_trie_agrees_with_a_naive_matcher() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut player = Player::new(0);
        player.play(step(&json!({ "on": "p/1", "do": "queue.declare", "queue": "q" }))).unwrap();
        let mut bound = BTreeSet::<String>::new();
        for _ in 0..100 {
            let [pattern, key] =
                [["a", "b", "", "*", "#", "#"], ["a", "a", "b", "b", "", "*"]].map(|words| {
                    (0..random.u8(..5)).map(|_| random.choice(words).unwrap()).collect::<Vec<_>>().join(".")
                });
            let doomed = random.choice(&bound).filter(|_| random.u8(..5) < 2).cloned();
            let (verb, pattern) = match doomed.and_then(|it| bound.take(&it)) {
                Some(doomed) => ("queue.unbind", doomed),
                None => {
                    bound.insert(pattern.clone());
                    ("queue.bind", pattern)
                }
            };
            let mut play = |verb: &str, mut fields: serde_json::Value| {
                (fields["on"], fields["do"], fields["exchange"]) =
                    ("p/1".into(), verb.into(), "amq.topic".into());
                player.play(step(&fields)).unwrap()
            };
            play(verb, json!({ "queue": "q", "routing_key": pattern }));
            let answer = play("basic.publish", json!({ "routing_key": key }));
            let (Fact::Routed { routing } | Fact::Unroutable { routing, .. }) = &answer.facts[0] else {
                panic!("seed {seed}: {answer:?}")
            };
            let mut found: Vec<_> =
                routing.entry().matched.iter().map(|binding| binding.key.as_str()).collect();
            found.sort_unstable();
            let wanted: Vec<_> =
                bound.iter().filter(|pattern| matches(&words(pattern), &words(&key))).collect();
            assert_eq!(found, wanted, "seed {seed}, key {key:?}");
        }
    }
}
