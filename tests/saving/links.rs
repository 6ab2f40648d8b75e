//! Links to a run.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Address, Millis},
    formats::{
        Example, Pattern,
        link::BadLink,
        run_link::{self, Link},
    },
    sim::{Action, Scenario, Timeline},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use serde_json::{Value, json};

use crate::{narration, scenario};

const FIXTURE: &str = include_str!("../fixtures/run-link-v1.txt");

fn share(timeline: &Timeline) -> Option<Link> {
    run_link::share("名".into(), timeline.run(), timeline.simulation().scenario().clone())
}

fn played(scenario: Rc<Scenario>, until: Millis) -> Timeline {
    let mut timeline = Timeline::new(scenario.clone());
    for producer in &scenario.producers {
        _ = timeline.act(Action::Send { producer: producer.name.clone(), drafts: producer.batch(0) });
    }
    timeline.run_until(until, |_| false);
    timeline
}

/// What becomes of a link that Share did not make.
fn refusal(mut scenario: Value, actions: Vec<Value>, time: u64) -> Option<BadLink> {
    scenario.as_object_mut().unwrap().entry("version").or_insert(1.into());
    let run = json!({"scenario": scenario, "actions": actions, "stop": {"time": time, "index": 0}});
    let json = json!({"name": "", "run": run, "shortened": false}).to_string();
    run_link::open(&format!(
        "1.{}",
        BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1))
    ))
    .err()
}

fn many(count: usize, make: impl Fn(String) -> Value) -> Vec<Value> {
    (0..count).map(|index| make(format!("n{index}"))).collect()
}

#[test]
fn a_link_of_version_1_opens_with_every_kind_of_action() {
    let (contents, timeline) = run_link::open(FIXTURE.trim()).unwrap();
    assert_eq!((contents.name.as_str(), contents.run.actions.len()), ("订单", 13));
    let told = narration(&timeline);
    assert!(!told.contains("Not done"), "{told}");
    let ready = |name: &'static str| {
        timeline.simulation().queue(&Address::in_default_vhost(name.into())).map(|it| it.ready_count())
    };
    assert_eq!(
        (ready("orders"), ready("audit"), timeline.simulation().last_message().0),
        (Some(0), Some(1), 3),
        "{told}"
    );
}

#[test]
fn every_step_of_every_example_opens_as_it_was() {
    for scenario in Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario))
    {
        let mut timeline = played(Rc::new(scenario), 8000);
        for position in timeline.span() {
            timeline.seek(position);
            let link = share(&timeline).unwrap();
            let (_, opened) = run_link::open(&link.payload).unwrap();
            assert_eq!((link.step, narration(&opened)), (Some(position), narration(&timeline)));
        }
    }
}

#[test]
fn a_move_of_messages_is_kept_at_each_of_its_steps() {
    let fields = r#"{"version": 1, "queues": [{"name": "a"}, {"name": "b"}],
        "producers": [{"name": "p", "batch": 2, "samples": [{"routing_key": "a"}]}]}"#;
    let mut timeline = played(Rc::new(amqp_lab::formats::scenario::parse(fields).unwrap()), Millis::MAX);
    timeline
        .act(Action::Move { from: Address::in_default_vhost("a".into()), to: "b".into(), count: 2 })
        .unwrap();
    timeline.run_until(Millis::MAX, |_| false);
    assert!(narration(&timeline).contains("2 messages have been moved from a to b."));
    for position in timeline.span() {
        timeline.seek(position);
        let (_, opened) = run_link::open(&share(&timeline).unwrap().payload).unwrap();
        assert_eq!(narration(&opened), narration(&timeline));
    }
}

#[test]
fn a_link_that_is_cut_changed_or_newer_says_so() {
    let link = FIXTURE.trim();
    for end in 0..link.len() {
        assert_eq!(run_link::open(&link[..end]).err(), Some(BadLink::CutOff), "{end}");
    }
    assert_eq!(run_link::open(&link.replacen('A', "B", 1)).err(), Some(BadLink::Damaged));
    assert_eq!(run_link::open("hello").err(), Some(BadLink::Damaged));
    assert_eq!(run_link::open("2.anything").err(), Some(BadLink::Newer { version: 2 }));
    for tail in [".", ")", "%E3%80%82", "?from=chat"] {
        assert!(run_link::open(&format!("{link}{tail}")).is_ok(), "{tail}");
    }
    assert_eq!(refusal(json!({"version": 2}), vec![], 0), Some(BadLink::Damaged));
    assert_eq!(
        refusal(json!({"consumers": [{"name": "c", "queues": ["q"]}]}), vec![], 0),
        Some(BadLink::Damaged)
    );
}

#[test]
fn a_link_that_inflates_too_far_is_refused() {
    let samples = vec![json!({"body": "a".repeat(900_000)}); 6];
    assert_eq!(
        refusal(json!({"producers": [{"name": "p", "samples": samples}]}), vec![], 0),
        Some(BadLink::TooLarge)
    );
}

#[test]
fn an_endless_or_costly_replay_is_refused() {
    const YEAR: u64 = 31_536_000_000;
    let queues = |count| many(count, |name| json!({"name": name}));
    let source = |batch: u16, sample: Value| json!([{"name": "p", "exchange": "x", "batch": batch, "rate": {"every_ms": 1}, "samples": [sample]}]);
    let fan = |kind: &str, count, batch| {
        json!({
            "exchanges": [{"name": "x", "type": kind}],
            "queues": queues(count),
            "bindings": many(count, |name| json!({"source": "x", "destination": name, "arguments": {"a": name}})),
            "producers": source(batch, json!({})),
        })
    };
    let headers: serde_json::Map<_, _> = (0..20_000).map(|it| (it.to_string(), 0.into())).collect();
    let send = json!([0, {"send": {"producer": "p", "drafts": [{"routing_key": "q"}]}}]);
    let draft = json!({"routing_key": "q", "properties": {"headers": headers}});
    let publish = json!([0, {"publish": {"exchange": {"vhost": "/", "name": ""}, "draft": draft}}]);
    let rejecting = json!({
        "queues": [{"name": "q", "arguments": {"x-dead-letter-exchange": ""}}],
        "producers": [{"name": "p"}],
        "consumers": [{"name": "c", "queues": ["q"], "answer": "reject"}],
    });
    let add = |name| json!([0, {"edit": [{"new": {"queue": {"name": name}}}]}]);
    let readers = many(500, |name| json!({"name": name, "queues": many(500, Value::from)}));
    for (name, scenario, actions, time) in [
        ("a fast rate", fan("fanout", 1, 1), vec![], YEAR),
        ("huge batches", fan("fanout", 1, 10_000), vec![], YEAR),
        ("a wide fan", fan("fanout", 2000, 1), vec![], YEAR),
        ("many misses", fan("headers", 2000, 1), vec![], YEAR),
        (
            "huge headers",
            json!({"producers": source(10_000, json!({"properties": {"headers": headers}}))}),
            vec![],
            1,
        ),
        ("huge headers in a loop", rejecting.clone(), vec![publish], 600_000),
        ("a dead-letter loop", rejecting.clone(), vec![send.clone()], YEAR),
        ("many edits", json!({}), many(4000, add), YEAR),
        ("many restarts", json!({"queues": queues(1000)}), vec![json!([0, "restart"]); 1000], YEAR),
        ("many subscriptions", json!({"queues": queues(500), "consumers": readers}), vec![], 0),
        ("too much to draw", json!({"queues": queues(5000)}), vec![], 0),
        ("a late stop", json!({}), vec![], u64::MAX),
        ("a late action", rejecting, vec![json!([u64::MAX - 1, send[1]])], 0),
    ] {
        assert_eq!(refusal(scenario, actions, time), Some(BadLink::TooCostly), "{name}");
    }
    let mut large_but_brief = fan("fanout", 1000, 5);
    large_but_brief["producers"][0]["rate"]["batches"] = 1.into();
    assert_eq!(refusal(large_but_brief, vec![], YEAR), None);
}

#[test]
fn large_patterns_whose_plain_text_is_in_no_name_open() {
    let link = include_str!("../fixtures/slow-pattern.link.txt").trim().trim_start_matches("#/s/");
    let (contents, timeline) = run_link::open(link).unwrap();
    assert_eq!(timeline.simulation().broker().queues().count(), 100);
    assert!(contents.run.scenario.matching_work().unwrap() < 2_000_000);
}

#[test]
fn a_link_whose_patterns_are_slow_is_refused() {
    const SLOW: &str = "(.?){2400}[yz]";
    let long = |name: String| format!("{}{name}", "a".repeat(240));
    let queues = |count| many(count, |name| json!({"name": long(name)}));
    let policy = json!({"name": "p", "pattern": SLOW, "definition": {"max-length": 1}});
    let add = json!([0, {"edit": [{"new": {"policy": policy}}]}]);
    let remove = json!([0, {"edit": [{"old": {"policy": policy}}]}]);
    let publisher = json!({
        "users": [{
            "name": "u",
            "permissions": [{"configure": ".*", "write": ".*", "read": ".*"}],
            "topic_permissions": [{"exchange": "amq.topic", "write": "(.?){2400}$", "read": ""}],
        }],
        "producers": [{
            "name": "p", "exchange": "amq.topic", "login": {"user": "u"}, "rate": {"every_ms": 1, "batches": 1000},
            "samples": many(20, |key| json!({"routing_key": long(key)})),
        }],
    });
    for (name, scenario, actions) in [
        ("at the start", json!({"queues": queues(100), "policies": [policy]}), vec![]),
        ("in an edit", json!({"queues": queues(100)}), vec![add.clone()]),
        ("over and over", json!({"queues": queues(2)}), vec![[add, remove]; 200].concat()),
        ("at each publish", publisher, vec![]),
    ] {
        assert_eq!(refusal(scenario, actions, 10_000), Some(BadLink::TooCostly), "{name}");
    }
}

#[test]
fn a_long_run_is_shared_as_its_scenario() {
    let file =
        r#"{"version": 1, "producers": [{"name": "p", "rate": {"every_ms": 1}}], "network_delay_ms": 0}"#;
    assert!(share(&played(scenario(file), 10_000)).unwrap().step.is_some_and(|step| step >= 20_000));
    let link = share(&played(scenario(file), 60_000)).unwrap();
    let (contents, opened) = run_link::open(&link.payload).unwrap();
    assert_eq!((link.step, contents.shortened, opened.position()), (None, true, 0));
    assert_eq!(*opened.origin(), scenario(file));
}

#[test]
fn share_makes_no_link_that_would_be_refused() {
    let with = |sample: String| {
        Timeline::new(scenario(&format!(
            r#"{{"version": 1, "producers": [{{"name": "p", "samples": [{sample}]}}]}}"#
        )))
    };
    let mut random = fastrand::Rng::with_seed(1);
    let noise: String = (0..80_000).map(|_| random.alphanumeric()).collect();
    assert_eq!(share(&with(format!(r#"{{"body": "{noise}"}}"#))), None);
    assert_eq!(share(&with(vec![format!(r#"{{"body": "{}"}}"#, "a".repeat(900_000)); 6].join(","))), None);
    assert!(share(&with(format!(r#"{{"body": "\\\"{}"}}"#, "[".repeat(200)))).is_some());

    // The deepest headers that a file can hold lie deeper still in a link.
    let nested = |depth| {
        with(format!(
            r#"{{"properties": {{"headers": {{"a": {}{}}}}}}}"#,
            "[".repeat(depth),
            "]".repeat(depth)
        ))
    };
    assert!(run_link::open(&share(&nested(118)).unwrap().payload).is_ok());
    assert_eq!(share(&nested(119)), None);
}
