//! A failed check names the mistake. Each attempt here is a lesson's solution with one thing wrong.

use amqp_lab::{
    course::{Lesson, Patch},
    sim::Scenario,
};
use serde_json::{Value, json};

use crate::{lesson, lessons, playing::complaint};

fn solved(lesson: &Lesson) -> Scenario {
    lesson.challenge().unwrap().solution.applied_to(&lesson.scenario).unwrap()
}

#[test]
fn a_setting_that_is_wrong_is_named_and_no_step_that_worked_is() {
    let change =
        |list: &str, name: &str, field: &str, value: Value| json!({ list: [{ "name": name, field: value }] });
    let producer = |name, field, value| change("producers", name, field, value);
    let consumer = |name, field, value| change("consumers", name, field, value);
    let arguments = |name, value| change("queues", name, "arguments", value);
    let policy = |name, field, value| change("policies", name, field, value);
    for (id, mistake, told) in [
        ("first-topology", consumer("packer", "answer", json!("never")), "“Never ack”"),
        ("first-topology", consumer("packer", "connected", json!(false)), "“Online” off"),
        ("share-the-work", consumer("slow", "prefetch", json!(0)), "no prefetch limit"),
        ("designing-keys", change("exchanges", "events", "type", json!("direct")), "ordinary characters"),
        ("rpc-service", producer("web", "calls", Value::Null), "web has “RPC calls” off"),
        (
            "rpc-service",
            consumer("server-2", "replies", json!(false)),
            "server-2 has “Reply to reply_to” off",
        ),
        ("mandatory", producer("shop", "mandatory", json!(false)), "shop publishes without mandatory"),
        (
            "alternate-exchange",
            change("exchanges", "orders", "arguments", json!({})),
            "no alternate-exchange",
        ),
        ("lose-nothing", producer("shop", "confirms", json!(false)), "shop has “Publisher confirms” off"),
        ("dead-letters", consumer("packer", "auto_ack", json!(true)), "packer has “Auto-ack” on"),
        ("dead-letters", arguments("orders", json!({})), "orders has no dead-letter-exchange"),
        (
            "retry",
            arguments("jobs", json!({ "x-dead-letter-exchange": "failed" })),
            "jobs has no x-max-priority",
        ),
        ("retry", arguments("parked", json!({})), "parked has no max-length"),
        (
            "retry",
            arguments("wait-6s", json!({ "x-dead-letter-exchange": "work" })),
            "wait-6s has no message-ttl",
        ),
        (
            "virtual-hosts",
            producer("shop", "login", json!({ "vhost": "test" })),
            "connected to the virtual host test",
        ),
        (
            "policies",
            policy("cap-orders", "definition", json!({ "max-length": 3 })),
            "keep-failures matches too",
        ),
        (
            "on-call",
            policy("tidy-up", "pattern", json!("t.*")),
            "tidy-up applies to to-pack, as its pattern t.*",
        ),
    ] {
        let (lesson, mistake) = (lesson(id), serde_json::from_value::<Patch>(mistake).unwrap());
        let complaint = complaint(&lesson, &mistake.applied_to(&solved(&lesson)).unwrap()).unwrap();
        assert!(complaint.contains(told), "{id}: {complaint}");
        for usual in ["routes message", "hands message", "arrives in", "tmp-debug"] {
            assert!(!complaint.contains(usual), "{id}: {complaint}");
        }
    }
}

/// The entry with one of its fields as it was at the start, or without one of its arguments.
fn half_done(entry: &Value, at_start: Option<&Value>) -> Vec<Value> {
    let keys = |object: &Value| -> Vec<String> {
        object.as_object().into_iter().flatten().map(|it| it.0.clone()).collect()
    };
    let mut variants = Vec::new();
    for argument in keys(&entry["arguments"]) {
        let mut variant = entry.clone();
        variant["arguments"].as_object_mut().unwrap().remove(&argument);
        variants.push(variant);
    }
    let Some(at_start) = at_start else { return variants };
    // A wrong sample shows as a wrong key, which needs no name.
    for field in [keys(entry), keys(at_start)].concat().into_iter().filter(|field| field != "samples") {
        let mut variant = entry.as_object().unwrap().clone();
        variant.remove(&field);
        variant.extend(at_start.get(&field).map(|old| (field, old.clone())));
        variants.push(variant.into());
    }
    variants.retain(|variant| variant != entry);
    variants
}

#[test]
fn whichever_part_of_a_solution_is_left_undone_is_named_in_the_reasons() {
    let mut failures = 0;
    for (id, lesson) in lessons().into_iter().filter(|(_, lesson)| lesson.challenge().is_some()) {
        let (start, done) = (json!(lesson.scenario), json!(solved(&lesson)));
        for list in ["producers", "consumers", "exchanges", "queues", "policies", "users"] {
            for (index, entry) in done[list].as_array().into_iter().flatten().enumerate() {
                let is_same =
                    |old: &&Value| (&old["name"], &old["vhost"]) == (&entry["name"], &entry["vhost"]);
                for variant in half_done(entry, start[list].as_array().into_iter().flatten().find(is_same)) {
                    let mut attempt = done.clone();
                    attempt[list][index] = variant.clone();
                    let attempt: Scenario = serde_json::from_value(attempt).unwrap();
                    let Some(told) = attempt.check().ok().and_then(|()| complaint(&lesson, &attempt)) else {
                        continue;
                    };
                    // A wrong exchange shows under its own name, not under its producer's.
                    let names = [&entry["name"], &variant["exchange"]].map(|name| {
                        name.as_str().map(|it| if it.is_empty() { "default exchange" } else { it })
                    });
                    let (_, reasons) = told.split_once('\n').unwrap_or_default();
                    assert!(
                        names.iter().flatten().any(|name| reasons.contains(name)),
                        "{id}, {variant}: {told}"
                    );
                    failures += 1;
                }
            }
        }
    }
    assert!(failures > 40, "{failures}");
}
