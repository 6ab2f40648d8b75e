//! Each way in which a run could grow without bound meets a limit, and says which.

use std::rc::Rc;

use amqp_lab::{
    amqp::Millis,
    broker::MOST_MEMORY,
    formats::scenario::parse,
    sim::{Action, Draft, Event, Load, MOST_UNDER_WAY, Problem, Simulation},
};

/// Each counts as 100 messages, which makes the limits quick to reach.
const WEIGHT: usize = 100;

/// `BODY` stands for a sample for the queue `a`, and the fanout exchange feeds `a` and `b`.
fn start(queue_arguments: &str, fields: &str) -> Simulation {
    let sample = format!(r#"{{"routing_key": "a", "body": "{}"}}"#, "x".repeat((WEIGHT - 1) * 1000));
    let file = format!(
        r#"{{"version": 1, {fields},
        "queues": [{{"name": "a", "arguments": {queue_arguments}}}, {{"name": "b", "arguments": {queue_arguments}}}],
        "bindings": [{{"source": "amq.fanout", "destination": "a"}}, {{"source": "amq.fanout", "destination": "b"}}]}}"#
    );
    Simulation::new(Rc::new(parse(&file.replace("BODY", &sample)).unwrap()))
}

/// The changes of load, and the most that the run held.
fn play(simulation: &mut Simulation, steps: usize) -> (Vec<Load>, usize) {
    let (mut loads, mut most) = (Vec::new(), 0);
    for _ in 0..steps {
        let Some(step) = simulation.step(Millis::MAX) else { break };
        most = most.max(simulation.under_way() + simulation.broker().memory().used);
        if let Event::Load(load) = step.event {
            loads.push(load);
        }
    }
    (loads, most)
}

#[track_caller]
fn producers_wait_and_go_on(fields: &str) {
    let (loads, most) = play(&mut start("{}", fields), 20_000);
    assert_eq!(loads[..3], [Load::Crowded, Load::Bearable, Load::Crowded]);
    assert!(loads.len() < 100 && most < 2 * MOST_UNDER_WAY + 10 * WEIGHT, "{} changes, {most}", loads.len());
}

#[test]
fn the_highest_rate_over_the_longest_delay() {
    producers_wait_and_go_on(
        r#""network_delay_ms": 60000,
        "producers": [{"name": "p", "exchange": "amq.direct", "rate": {"every_ms": 1}, "samples": [BODY]}]"#,
    );
}

#[test]
fn the_backlog_of_an_auto_ack_consumer() {
    producers_wait_and_go_on(
        r#""producers": [{"name": "p", "rate": {"every_ms": 100}, "samples": [BODY]}],
        "consumers": [{"name": "c", "queues": ["a"], "auto_ack": true}]"#,
    );
}

#[test]
fn calls_that_nobody_answers() {
    producers_wait_and_go_on(
        r#""producers": [{"name": "p", "exchange": "amq.direct", "rate": {"every_ms": 100},
                          "calls": {"timeout_ms": 3600000}, "samples": [BODY]}]"#,
    );
}

#[test]
fn publishes_that_wait_behind_commits() {
    producers_wait_and_go_on(
        r#""producers": [{"name": "p", "rate": {"every_ms": 100}, "transactions": "each_batch", "samples": [BODY]}],
        "consumers": [{"name": "c", "queues": ["a"], "work_ms": 1}]"#,
    );
}

#[test]
fn a_transaction_that_is_never_committed() {
    let producer =
        r#"{"name": "p", "rate": {"every_ms": 100}, "transactions": "by_hand", "samples": [BODY]}"#;
    let mut simulation = start("{}", &format!(r#""producers": [{producer}]"#));
    play(&mut simulation, 20_000);
    assert!(simulation.is_at_rest());
    assert_eq!(simulation.broker().memory().used, 50_000);
}

#[test]
fn answered_calls_behind_one_that_still_waits() {
    let mut simulation = start(
        "{}",
        r#""producers": [{"name": "p", "rate": {"every_ms": 10}, "calls": {"timeout_ms": 3600000},
                          "samples": [{"routing_key": "a"}]}],
        "consumers": [{"name": "c", "queues": ["a"], "auto_ack": true, "work_ms": 1, "replies": true}],
        "network_delay_ms": 0"#,
    );
    simulation.act(&Action::Send { producer: "p".into(), drafts: vec![Draft::default()] });
    play(&mut simulation, 20_000);
    let client = simulation.client(&"p".into()).unwrap();
    assert!(client.finished > 1000 && client.calls.len() < 110 && client.calls[0].is_waiting());
}

#[test]
fn a_batch_of_large_messages_ends_early() {
    let simulation = start("{}", r#""producers": [{"name": "p", "batch": 10000, "samples": [BODY]}]"#);
    assert_eq!(simulation.scenario().producers[0].batch(0).len(), MOST_UNDER_WAY / WEIGHT);
}

#[test]
fn send_is_refused_while_crowded_and_a_death_makes_room() {
    let mut simulation = start(
        "{}",
        r#""producers": [{"name": "p", "rate": {"every_ms": 100}, "samples": [BODY]}],
        "consumers": [{"name": "c", "queues": ["a"], "auto_ack": true}]"#,
    );
    simulation.act(&Action::Pause("c".into()));
    play(&mut simulation, 20_000);
    let send = Action::Send { producer: "p".into(), drafts: vec![Draft::default()] };
    assert_eq!((simulation.is_at_rest(), simulation.check(&send)), (true, Err(Problem::Crowded)));
    simulation.act(&Action::Kill("c".into()));
    assert_eq!((simulation.under_way(), simulation.check(&send)), (0, Ok(())));
}

#[track_caller]
fn one_message_ends_the_run(queue_arguments: &str, consumer: &str) {
    let fields = format!(
        r#""producers": [{{"name": "p", "samples": [BODY]}}],
        "consumers": [{{"name": "c", "queues": ["a", "b"], "work_ms": 1, {consumer}}}]"#
    );
    let mut simulation = start(queue_arguments, &fields);
    let drafts = simulation.scenario().producers[0].batch(0);
    simulation.act(&Action::Send { producer: "p".into(), drafts });
    let (loads, most) = play(&mut simulation, 200_000);
    assert_eq!((loads.last(), simulation.is_at_rest()), (Some(&Load::Overwhelmed), true));
    assert!(most < MOST_MEMORY + 10 * WEIGHT, "{most}");
    assert_eq!(simulation.check(&Action::Restart), Err(Problem::RunEnded));
}

#[test]
fn dead_letters_that_multiply_through_a_fanout() {
    one_message_ends_the_run(r#"{"x-dead-letter-exchange": "amq.fanout"}"#, r#""answer": "reject""#);
}

#[test]
fn an_auto_ack_consumer_that_forwards_to_itself_through_a_fanout() {
    one_message_ends_the_run("{}", r#""auto_ack": true, "forward": {"exchange": "amq.fanout"}"#);
}
