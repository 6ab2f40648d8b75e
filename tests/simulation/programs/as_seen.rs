//! The scenario that Open in sandbox makes.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Body, Get, Millis, Properties, Publish, Qos, QueueBind, Reject, Request, Table, Value},
    analysis::{
        AsSeen, Omission,
        lint::{Issue, Place, Severity, lint},
    },
    editor::sandbox::Sandbox,
    formats::scenario::parse,
    sim::{Action, Answer, NodeId, Scenario, Simulation, Timeline},
    text::{Language, programs::made_from_a_run},
};

use super::{
    drawing::all_runs,
    seek,
    tutorials::{PIKA, ack, logs, message, rpc, work},
};
use crate::{
    overlaps::Overlaps,
    remote::{Live, consume, declare, publish},
    run::address,
};

/// It goes through a file, as it does when it is saved.
fn opened(page: &Sandbox) -> Scenario {
    let scenario = page.as_seen().scenario;
    scenario.check().unwrap();
    parse(&serde_json::to_string(&scenario).unwrap()).unwrap()
}

/// Each producer sends as many messages as it has samples.
fn played(scenario: Scenario) -> Timeline {
    let scenario = Rc::new(scenario);
    let mut timeline = Timeline::new(scenario.clone());
    for producer in &scenario.producers {
        timeline
            .act(Action::Send { producer: producer.name.clone(), drafts: producer.samples.clone() })
            .unwrap();
    }
    timeline.run_until(Millis::MAX, |step| step.number > 1000);
    assert!(timeline.is_at_rest());
    timeline
}

fn received(simulation: &Simulation, client: &'static str) -> u64 {
    simulation.client(&client.into()).unwrap().received
}

#[test]
fn each_run_makes_a_scenario_that_plays_with_its_nodes_in_their_places() {
    let mut overlaps = Overlaps::default();
    for (name, live) in all_runs() {
        let page = live.watched_to_the_end();
        let scenario = opened(&page);
        assert!(lint(scenario.clone().into()).iter().all(|it| it.severity() != Severity::Error), "{name}");
        let sandbox = Sandbox::new(played(scenario));
        for client in live.server.remote_clients() {
            let node = NodeId::Client(client.name.clone());
            assert_eq!(sandbox.places()[&node], page.places()[&node], "{name}");
        }
        let consumers = &sandbox.simulation().scenario().consumers;
        assert!(
            consumers.iter().any(|it| sandbox.simulation().client(&it.name).unwrap().received > 0),
            "{name}"
        );
        overlaps.step_through(&sandbox, name);
    }
    overlaps.expect_none(100);
}

#[test]
fn workers_keep_their_prefetch_and_their_pace() {
    let scenario = opened(&work().watched_to_the_end());
    let terms = Vec::from_iter(scenario.consumers.iter().map(|it| (it.prefetch, it.auto_ack, it.work_ms)));
    assert_eq!(terms, [(1, false, 4000), (1, false, 2000)]);
    let notice = made_from_a_run(&AsSeen::of(&work().server).omissions).plain(Language::English);
    assert!(notice.ends_with("Left out: the 1 message in the queues."), "{notice}");
}

#[test]
fn a_call_gets_its_reply_even_if_the_caller_has_ended() {
    let mut live = rpc();
    for has_ended in [false, true] {
        if has_ended {
            live.close(live.server.remote_client(&"Pika 2".into()).unwrap().connection);
        }
        let scenario = opened(&live.watched_to_the_end());
        let queue = scenario.queue(&address("Pika 2-inbox")).unwrap();
        assert!(queue.server_named && queue.exclusive_to == Some("Pika 2".into()));
        assert_eq!(played(scenario).simulation().client(&"Pika 2".into()).unwrap().finished, 1);
    }
}

#[test]
fn subscribers_that_have_ended_are_there_if_the_timeline_stands_where_they_were() {
    let mut live = logs("direct", [&["error"], &["info", "error"]], &["error", "info"]);
    let before_they_end = live.steps.len();
    for subscriber in ["Pika", "Pika 2"] {
        live.hang_up(live.server.remote_client(&subscriber.into()).unwrap().connection);
    }
    let idle = ["Pika", "Pika 2"].map(|name| Omission::IdleClient(name.into()));
    assert_eq!(AsSeen::of(&live.server).omissions, idle);

    let mut page = live.watched_to_the_end();
    seek(&mut page, before_they_end);
    let timeline = played(opened(&page));
    assert_eq!(["Pika", "Pika 2"].map(|name| received(timeline.simulation(), name)), [1, 2]);
}

#[test]
fn a_worker_passes_messages_on_and_rejects_as_the_program_did() {
    let mut live = Live::empty();
    let (stage, picky) = (live.worker("first"), live.worker("second"));
    live.run_script([publish("first")]);
    live.say(stage, publish("second"));
    live.say(stage, ack(1));
    live.say(picky, Request::Reject(Reject { delivery_tag: 1, requeue: false }));
    let scenario = opened(&live.watched_to_the_end());
    assert_eq!((scenario.producers.len(), scenario.consumers[1].answer), (1, Answer::Reject));
    assert_eq!(received(played(scenario).simulation(), "Pika 2"), 1);
}

#[test]
fn binary_and_large_bodies_and_secrets_are_left_out_and_told() {
    let mut live = Live::empty();
    let headers = Some(Table::from_iter([("api-token".into(), Value::text("hunter2"))]));
    let with = |body: Body, headers| {
        let properties = Properties { headers, ..Properties::default() };
        Request::Publish(Box::new(Publish { body, properties, ..*message("", "nowhere") }))
    };
    live.run_script([
        with(Body::from(&[0xff, 0xfe][..]), None),
        with("x".repeat(2_000_000).as_str().into(), None),
        with(r#"{"password": "hunter2", "url": "amqp://me:hunter2@host"}"#.into(), headers),
    ]);
    let pika = || "Pika".into();
    assert_eq!(
        AsSeen::of(&live.server).omissions,
        [Omission::BinaryBody(pika()), Omission::LargeMessage(pika()), Omission::Secrets]
    );
    let file = serde_json::to_string(&opened(&live.watched_to_the_end())).unwrap();
    assert!(!file.contains("hunter2") && file.len() < 3000, "{file}");
}

#[test]
fn policies_come_along_and_the_findings_name_the_run_s_own_nodes() {
    let file = r#"{"version": 1, "policies": [{"name": "dlx", "pattern": ".*", "apply_to": "queues",
        "definition": {"dead-letter-exchange": "missing"}}]}"#;
    let mut live = Live::new(parse(file).unwrap());
    let program = live.connect(PIKA);
    live.say(program, declare("q", Table::new()));
    let queue = live.temporary_queue(program);
    live.consume_without_acks(program, queue);
    assert_eq!(opened(&live.watched_to_the_end()).policies.len(), 1);
    let findings = lint(AsSeen::for_findings(&live.server).scenario.into());
    assert!(findings.iter().any(|it| matches!(it.issue, Issue::DeadLetterExchangeMissing { .. })));
    for finding in findings {
        let Place::DeadLetters(queue) = finding.place else { panic!("{finding:?}") };
        assert!(live.server.queue(&queue).is_some());
    }
}

#[test]
fn each_queue_is_read_on_the_terms_that_the_program_used_for_it() {
    let mut live = Live::empty();
    let program = live.connect(PIKA);
    live.say(program, declare("log", [("x-queue-type".into(), Value::text("stream"))].into_iter().collect()));
    live.say(program, declare("q", Table::new()));
    live.say(program, Request::Qos(Qos { prefetch_count: 10, ..Qos::default() }));
    live.say(program, consume("log"));
    live.say(program, Request::Get(Get { queue: "q".into(), no_ack: true }));

    let scenario = opened(&live.watched_to_the_end());
    let terms: Vec<_> =
        scenario.consumers.iter().map(|it| (&*it.name, &*it.queues[0], it.auto_ack)).collect();
    assert_eq!(terms, [("Pika", "q", true), ("Pika ← log", "log", false)]);
    assert_eq!(Simulation::new(scenario.into()).clients_down().count(), 0);
}

#[test]
fn a_key_that_the_library_filled_in_for_a_fanout_is_no_finding() {
    let mut live = Live::empty();
    for _ in 0..2 {
        let subscriber = live.connect(PIKA);
        let queue = live.temporary_queue(subscriber);
        let (exchange, routing_key) = ("amq.fanout".into(), queue.clone());
        live.say(
            subscriber,
            Request::QueueBind(QueueBind {
                queue: queue.clone(),
                exchange,
                routing_key,
                ..Default::default()
            }),
        );
        live.consume_without_acks(subscriber, queue);
    }
    for seen in [AsSeen::of(&live.server), AsSeen::for_findings(&live.server)] {
        assert_eq!(lint(seen.scenario.into()), []);
    }
}
