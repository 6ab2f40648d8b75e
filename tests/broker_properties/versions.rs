//! What 4.3 refuses and 4.2 does not, beyond the cases that were recorded.

use amqp_lab::{
    amqp::Fault,
    broker::{Fact, Refusal, Version},
    editor::lab::{Concern, Lab, Sheet},
    formats::script::Player,
    topic,
};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::step;

struct Script(Player);

impl Script {
    /// It has a queue `q`, and a user `ann` with no permissions.
    fn on(version: Version) -> Self {
        let mut script = Self(Player::with_version(version, 0));
        script.play(json!({"on": "p/1", "do": "queue.declare", "queue": "q", "durable": true}));
        script.ctl(&["add_user", "ann", "secret"]);
        script
    }

    fn play(&mut self, line: Value) -> Vec<Fact> {
        self.0.play(step(&line)).unwrap().facts
    }

    fn error(&mut self, line: Value) -> Option<Fault> {
        self.play(line).iter().find_map(Fact::error).cloned()
    }

    fn ctl(&mut self, args: &[&str]) -> Option<Refusal> {
        self.play(json!({"do": "ctl", "args": args})).into_iter().find_map(|fact| match fact {
            Fact::CommandRefused(refusal) => Some(refusal),
            _ => None,
        })
    }

    fn binds(&mut self, key: &str) -> bool {
        let bind = json!({"on": "p/1", "do": "queue.bind", "queue": "q", "exchange": "amq.topic", "routing_key": key});
        self.error(bind).is_none()
    }
}

#[test]
fn the_wildcard_lab_warns_of_just_the_patterns_that_4_3_refuses_and_its_fix_loses_no_key() {
    let (mut old, mut new, mut refused) = (Script::on(Version::V4_2), Script::on(Version::V4_3), 0);
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let words: Vec<_> =
            (0..random.usize(1..10)).map(|_| random.choice(["#", "#", "*", "a"]).unwrap()).collect();
        let pattern = words.join(".");
        assert!(old.binds(&pattern));
        let is_refused = !new.binds(&pattern);
        assert_eq!(is_refused, words.iter().filter(|word| **word == "#").count() > 2, "{pattern}");
        let lab = Lab::new(Sheet::new(&[&pattern], &[]));
        let advice = lab.grid().advice().iter().find(|it| matches!(it.concern, Concern::TooManyHashes(2, _)));
        assert_eq!(advice.is_some(), is_refused, "{pattern}");
        if let Some(advice) = advice.filter(|_| topic::check_pattern(&pattern).is_none()) {
            refused += 1;
            assert!(new.binds(&advice.fix), "{pattern}");
            assert!(topic::samples(&pattern).iter().all(|key| topic::matches(&advice.fix, key)), "{pattern}");
        }
    }
    assert!(refused > 0);
}

#[test]
fn on_4_3_any_one_right_allows_a_passive_declaration() {
    for (version, rights) in
        Version::ALL.into_iter().flat_map(|version| (0..8).map(move |rights| (version, rights)))
    {
        let mut script = Script::on(version);
        let [configure, write, read] = [1, 2, 4].map(|right| if rights & right == 0 { "^$" } else { ".*" });
        script.ctl(&["set_permissions", "ann", configure, write, read]);
        script.play(json!({"on": "a", "do": "connection.open", "user": "ann", "password": "secret"}));
        for method in [
            json!({"on": "a/1", "do": "queue.declare", "queue": "q", "passive": true}),
            json!({"on": "a/1", "do": "exchange.declare", "exchange": "amq.topic", "passive": true}),
        ] {
            let error = script.error(method).map(|fault| matches!(fault, Fault::PassiveRefused { .. }));
            assert_eq!(
                error,
                (version == Version::V4_3 && rights == 0).then_some(true),
                "{version:?} {rights}"
            );
        }
    }
}

#[test]
fn only_4_3_limits_tags_and_regular_expressions() {
    for (version, excess) in [(Version::V4_2, 1), (Version::V4_3, 0), (Version::V4_3, 1)] {
        let (mut script, is_refused) = (Script::on(version), version == Version::V4_3 && excess > 0);
        let tags = [&["set_user_tags", "ann"][..], &vec!["tag"; 32 + excess]].concat();
        assert_eq!(script.ctl(&tags), is_refused.then_some(Refusal::TooManyTags(32)));
        let pattern = "a".repeat(1024 + excess);
        for command in [
            &["set_permissions", "ann", "", &pattern, ""][..],
            &["set_topic_permissions", "ann", "amq.topic", "", &pattern],
            &["set_policy", "p", &pattern, r#"{"max-length": 1}"#],
        ] {
            assert_eq!(
                script.ctl(command),
                is_refused.then_some(Refusal::PatternTooLong(1024)),
                "{}",
                command[0]
            );
        }
    }
}

#[test]
fn a_queue_with_no_policy_lists_an_empty_definition_in_its_version_s_way() {
    for (version, cell) in [(Version::V4_2, "[]"), (Version::V4_3, "#{}")] {
        let facts = Script::on(version)
            .play(json!({"do": "ctl", "args": ["list_queues", "effective_policy_definition"]}));
        assert!(matches!(&facts[..], [Fact::Listed(listing)] if listing.rows == [[cell]]), "{facts:?}");
    }
}
