//! Moving messages from one queue to another.

use amqp_lab::{
    amqp::Value,
    broker::Fact,
    editor::inspector::move_targets,
    formats::scenario::parse,
    sim::{Action, Answer, Edit, Event, MoveEnding, QueueSpec, Timeline, WayBack},
};

use crate::run::{Run, address};

/// Messages 1 to 3 are in `parked`. The two queues have these arguments.
fn parked(version: &str, source: &str, target: &str) -> Run {
    let mut run = Run::of(&format!(
        r#""rabbitmq": "{version}", "network_delay_ms": 100, "users": [{{"name": "ann", "permissions": [
            {{"vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}}]}}],
        "queues": [{{"name": "jobs", "arguments": {{{target}}}}}, {{"name": "parked", "arguments": {{{source}}}}}],
        "producers": [{{"name": "p", "login": {{"user": "ann"}}, "batch": 3, "samples": [
            {{"routing_key": "parked", "body": "b", "properties": {{"user_id": "ann", "delivery_mode": 2}}}}]}}]"#
    ));
    run.batch().rest();
    run
}

impl Run {
    fn move_back(&mut self, count: u32) -> &mut Self {
        self.act(Action::Move { from: address("parked"), to: "jobs".into(), count })
    }

    fn numbers_in(&self, queue: &'static str) -> Vec<u64> {
        self.queue(queue).slots().map(|slot| slot.message.id.0).collect()
    }
}

#[test]
fn one_or_all_are_moved_in_order_and_unchanged() {
    let mut run = parked("4.3", "", "");
    run.move_back(1).rest();
    assert_eq!((run.numbers_in("parked"), run.numbers_in("jobs")), (vec![2, 3], vec![1]));
    run.move_back(u32::MAX).rest();
    assert_eq!((run.numbers_in("parked"), run.numbers_in("jobs")), (vec![], vec![1, 2, 3]));
    assert_event!(run, Event::MoveEnds { moved: 2, ending: MoveEnding::Done, .. });
    let copy = run.queue("jobs").slots().next().unwrap().message;
    assert_eq!((copy.routing_key.as_str(), copy.properties.user_id.as_deref()), ("jobs", Some("ann")));
}

#[test]
fn a_message_is_acked_only_after_its_confirm() {
    let mut run = parked("4.3", "", "");
    run.move_back(1).rest();
    let place =
        |is_it: fn(&Fact) -> bool| run.events().position(|event| event.fact().is_some_and(is_it)).unwrap();
    assert!(place(|it| matches!(it, Fact::Confirmed { .. })) < place(|it| matches!(it, Fact::Acked { .. })));
}

#[test]
fn what_a_full_target_refuses_stays_even_at_its_delivery_limit() {
    let full = r#""x-max-length": 1, "x-overflow": "reject-publish""#;
    for (source, left) in [("", [2, 3]), (r#""x-queue-type": "quorum", "x-delivery-limit": 0"#, [3, 2])] {
        let mut run = parked("4.2", source, full);
        run.move_back(3).rest();
        assert_eq!((run.numbers_in("parked"), run.numbers_in("jobs")), (left.to_vec(), vec![1]));
        assert_event!(run, Event::MoveEnds { moved: 1, ending: MoveEnding::TargetRefuses, .. });
    }
}

#[test]
fn a_message_that_is_put_back_as_a_new_one_keeps_its_key() {
    let full = r#""x-max-length": 0, "x-overflow": "reject-publish""#;
    let mut run = Run::of(&format!(
        r#""queues": [{{"name": "jobs", "arguments": {{{full}}}}},
            {{"name": "parked", "arguments": {{"x-queue-type": "quorum", "x-delivery-limit": 0}}}}],
        "bindings": [{{"source": "amq.direct", "destination": "parked", "routing_key": "late"}}],
        "producers": [{{"name": "p", "exchange": "amq.direct", "batch": 1, "samples": [{{"routing_key": "late"}}]}}]"#
    ));
    run.batch().rest().move_back(1).rest();
    assert_event!(run, Event::SendsBack { way: WayBack::BlindCopy { .. }, .. });
    assert_eq!(run.queue("parked").slots().next().unwrap().message.routing_key.as_str(), "late");
}

#[test]
fn the_step_warns_exactly_when_the_new_key_would_lose_a_dead_letter() {
    for (exchange, key, is_lost) in [
        ("amq.direct", "", true),
        ("", "", true),
        ("missing", "", true),
        ("", r#", "x-dead-letter-routing-key": "parked""#, false),
    ] {
        let target = format!(r#""x-message-ttl": 0, "x-dead-letter-exchange": "{exchange}"{key}"#);
        let mut run = parked("4.3", "", &target);
        run.move_back(1).rest();
        assert_eq!(run.ready("parked") == 2, is_lost, "{target}");
        let expected = WayBack::ByName { has_died_there: false, lost_at: is_lost.then(|| exchange.into()) };
        assert_event!(run, Event::SendsBack { way, .. } if *way == expected);
    }
}

#[test]
fn nothing_is_lost_whenever_the_target_goes_or_the_broker_restarts() {
    for delay in (50..500).step_by(100) {
        for restarts in [false, true] {
            let mut run = parked("4.3", "", "");
            let fault = if restarts {
                Action::Restart
            } else {
                Action::Edit(vec![Edit::remove(run.scenario().queues[0].clone())])
            };
            let time = run.0.simulation().now() + delay;
            run.move_back(3).until(time).act(fault).rest();
            assert_eq!(
                (run.numbers_in("parked"), run.ready("parked")),
                (vec![1, 2, 3], 3),
                "{delay} {restarts}"
            );
            let expected = if restarts { MoveEnding::CutOff } else { MoveEnding::TargetGone };
            assert_event!(run, Event::MoveEnds { ending, .. } if *ending == expected);
        }
    }
}

#[test]
fn a_move_ends_although_each_message_comes_straight_back_to_where_it_was_parked() {
    let bounces =
        r#""x-message-ttl": 0, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "parked""#;
    let mut run = parked("4.3", "", bounces);
    run.edit(Edit::add(QueueSpec::durable(address("another"))));
    run.move_back(u32::MAX).rest();
    assert_eq!(run.numbers_in("parked"), [1, 2, 3]);
    let first = run.queue("parked").slots().next().unwrap().message;
    assert_eq!(first.properties.header("x-last-death-queue"), Some(&Value::text("jobs")));
    let targets = move_targets(run.0.simulation(), run.queue("parked"));
    assert_eq!(targets, [("jobs".into(), true), ("another".into(), false)]);
}

const RETRY: &str = include_str!("../../scenarios/gallery/retry.json");
const ORDERS: &str = include_str!("../../scenarios/gallery/orders.json");

/// The example's last consumer rejects everything, and has had message 1 parked.
fn failing(example: &str) -> Run {
    let mut scenario = parse(example).unwrap();
    let consumer = scenario.consumers.last_mut().unwrap();
    (consumer.rules, consumer.answer) = (Vec::new(), Answer::Reject);
    scenario.producers[0].rate = None;
    let mut run = Run(Timeline::new(scenario.into()));
    assert_eq!(run.batch().rest().numbers_in("parked"), [1]);
    run
}

#[test]
fn a_message_that_is_moved_back_and_fails_again_is_parked_again() {
    for (example, queue, consumer, tries, expected) in [
        (RETRY, "jobs", "worker", 3, WayBack::AsItCame { exchange: "work".into(), key: "try-1".into() }),
        (ORDERS, "payments", "billing", 2, WayBack::BlindCopy { key: "order.placed".into() }),
    ] {
        let mut run = failing(example);
        for round in 2..=3 {
            run.act(Action::Move { from: address("parked"), to: queue.into(), count: 1 }).rest();
            assert_eq!(run.numbers_in("parked"), [1]);
            assert_eq!(run.received(consumer).len(), round * tries);
        }
        assert_event!(run, Event::SendsBack { way, .. } if *way == expected);
        assert_eq!(
            run.received("auditor").len(),
            usize::from(example == ORDERS),
            "no other queue gets a copy"
        );
    }
}

#[test]
fn a_first_key_that_is_another_queues_name_is_given_up() {
    let mut run = failing(ORDERS);
    run.edit(Edit::add(QueueSpec::durable(address("order.placed"))));
    run.act(Action::Move { from: address("parked"), to: "payments".into(), count: 1 }).rest();
    assert_event!(run, Event::SendsBack { way: WayBack::ByName { has_died_there: true, .. }, .. });
    assert_eq!((run.ready("order.placed"), run.received("billing").len()), (0, 3));
}

#[test]
fn a_message_stays_parked_if_its_way_back_is_unbound_while_it_travels() {
    let mut run = failing(RETRY);
    let (on_the_way, binding) = (run.0.simulation().now() + 1200, run.scenario().bindings[0].clone());
    run.move_back(1).until(on_the_way).edit(Edit::remove(binding)).rest();
    assert_event!(run, Event::MoveEnds { moved: 0, ending: MoveEnding::TargetGone, .. });
    assert_eq!(run.ready("parked"), 1);
}
