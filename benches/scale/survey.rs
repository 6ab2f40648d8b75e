//! The memory figure for every built-in scenario, and for runs that are large in one way each.

use std::{rc::Rc, time::Instant};

use amqp_lab::{
    amqp::Value,
    editor::{Command, sandbox::Gesture},
    formats::{Example, Pattern, import, scenario},
    sim::{Rate, Scenario},
};
use serde_json::json;

use crate::{
    common::{grouped, timed},
    memory, milliseconds,
};

const STEPS: u64 = 3_000_000;

pub fn measure(chosen: &[String]) {
    let patterns = Pattern::ALL.map(|it| (it.name(), steady(it.scenario(), 100)));
    let gallery = Example::ALL.map(|it| (it.name(), steady(it.scenario(), 100)));
    for (name, scenario) in patterns.into_iter().chain(gallery).chain(extremes()) {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            let start = Instant::now();
            let mut sandbox = memory::watch(&format!("Memory, {name}"), Rc::new(scenario), STEPS);
            let (time, span) = (start.elapsed(), sandbox.workbench().timeline().span());
            let back = (0..20).map(|_| {
                timed(|| {
                    sandbox.apply(Gesture::Run(Command::Seek(fastrand::u64(span.clone()))));
                    sandbox.snapshot();
                })
            });
            let (kept, seek) = (grouped(span.end() - span.start()), back.sum::<std::time::Duration>() / 20);
            eprintln!(
                "  played in {}, keeps {kept} steps, seeks in {}",
                milliseconds(time),
                milliseconds(seek)
            );
        }
    }
}

/// Its producers never stop, slowly enough for its consumers, and no queue grows for ever.
fn steady(mut scenario: Scenario, longest_queue: i64) -> Scenario {
    for producer in &mut scenario.producers {
        producer.rate =
            Some(Rate { every_ms: 10_000 * u64::from(producer.batch), random: true, batches: None });
    }
    for queue in &mut scenario.queues {
        if !queue.arguments.contains_key("x-max-length") {
            queue.arguments.insert("x-max-length".into(), Value::int(longest_queue));
        }
    }
    scenario
}

fn extremes() -> [(&'static str, Scenario); 9] {
    let sample = json!({ "routing_key": "q", "body": "work" });
    let headers: serde_json::Map<_, _> = (0..50).map(|it| (format!("header-{it}"), json!(it))).collect();
    let labelled = json!({ "routing_key": "q", "properties": { "headers": headers } });
    let sender =
        |sample, batch: u16, rate| json!({ "name": "p", "samples": [sample], "batch": batch, "rate": rate });
    let every = |ms: u64| json!({ "every_ms": ms });
    let worker = |prefetch: u16, work: u64, answer| json!({ "name": "c", "queues": ["q"], "prefetch": prefetch, "work_ms": work, "answer": answer });
    let one_queue = |limit: u64, producer, consumers| {
        let queues = json!([{ "name": "q", "arguments": { "x-max-length": limit } }]);
        let file = json!({ "version": 1, "queues": queues, "producers": [producer], "consumers": consumers });
        scenario::parse(&file.to_string()).expect("the scenario is sound")
    };
    let crowd = (0..999).map(|it| json!({ "name": format!("c{it}"), "queues": ["q"], "prefetch": 1 }));
    [
        ("sends", one_queue(100, sender(&sample, 1, json!(null)), json!([worker(1, 100, "ack")]))),
        ("requeues", one_queue(100, sender(&sample, 1, json!(null)), json!([worker(1, 100, "requeue")]))),
        ("deep-queue", one_queue(40_000, sender(&sample, 10, every(100)), json!([worker(50, 20, "ack")]))),
        (
            "deep-consumer",
            one_queue(100, sender(&sample, 10, every(100)), json!([worker(40_000, 20, "ack")])),
        ),
        ("many-headers", one_queue(5000, sender(&labelled, 10, every(100)), json!([worker(50, 20, "ack")]))),
        ("in-flight", one_queue(100, sender(&sample, 8, every(1)), json!([]))),
        ("batches", one_queue(10_000, sender(&sample, 10_000, every(20_000)), json!([worker(0, 1, "ack")]))),
        ("clients", one_queue(100, sender(&sample, 1, every(5)), crowd.collect())),
        ("queues", many_queues()),
    ]
}

/// The imported topology, with a producer whose messages go to one service after another.
fn many_queues() -> Scenario {
    let mut scenario =
        import::read(crate::import::definitions(10_000).to_string().as_bytes()).expect("it is sound");
    let samples: Vec<_> =
        (0..500).step_by(4).map(|it| json!({ "routing_key": format!("service-{it}.all") })).collect();
    let producer = json!({ "name": "p", "exchange": "bus", "samples": samples });
    scenario.producers.push(serde_json::from_value(producer).expect("the producer is sound"));
    steady(scenario, 10)
}
