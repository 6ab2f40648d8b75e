//! The memory alarm as a scenario's clients and the user meet it.

use amqp_lab::{
    amqp::MessageId,
    analysis::connections::ConnectionView,
    broker::Fact,
    formats::scenario::parse,
    sim::{Action, Answer, Draft, Edit, Event, Limit, Problem},
};

use crate::{
    run::{Run, address},
    setups::{alarm_example, filling, stalled_server},
};

fn alarms(run: &Run) -> usize {
    run.events().filter(|it| matches!(it, Event::Broker(Fact::AlarmRaised { .. }))).count()
}

#[test]
fn with_nobody_consuming_the_run_comes_to_rest_with_its_producer_blocked() {
    let mut run = filling(r#""connected": false"#);
    assert_eq!(run.rest().ready("q"), 10);
    assert_fact!(run, Fact::AlarmRaised { used: 10, low_mark: 5 });
    assert_fact!(run, Fact::Blocked { message: MessageId(11), .. });
    assert_eq!(ConnectionView::all(run.0.simulation())[0].is_blocked, Some(true));
    let send = Action::Send { producer: "p".into(), drafts: vec![Draft::default()] };
    assert_eq!(run.0.act(send), Err(Problem::Blocked("p".into())));
    run.0.seek(5);
    assert!(!run.0.simulation().broker().memory().is_alarmed);
}

#[test]
fn a_consumer_clears_it_at_half_the_limit_and_gets_everything_in_order() {
    let mut run = filling(r#""work_ms": 300"#);
    let received = run.until(60_000).received("c");
    assert!(received.len() > 100 && received.iter().copied().eq(1..=received.len() as u64));
    assert!((10..=received.len() / 5 + 1).contains(&alarms(&run)), "{}", alarms(&run));
    assert_fact!(run, Fact::AlarmCleared { used: 5, unblocked } if unblocked.len() == 1);
}

#[test]
fn a_purge_a_restart_and_a_higher_limit_each_clear_it() {
    let higher = |run: &Run| Edit::change(&run.scenario().settings(), |it| it.memory_limit_messages = 20);
    for way in 0..3 {
        let mut run = filling(r#""connected": false"#);
        let action = [Action::Purge(address("q")), Action::Restart, Action::Edit(vec![higher(&run)])];
        run.rest().act(action[way].clone()).rest();
        assert_fact!(run, Fact::AlarmCleared { .. });
        assert_eq!(run.ready("q"), [10, 0, 20][way]);
    }
}

#[test]
fn any_higher_limit_that_leaves_room_clears_it() {
    let mut run = filling(r#""connected": false"#);
    let higher = Edit::change(&run.scenario().settings(), |it| it.memory_limit_messages = 12);
    assert_eq!(run.rest().edit(higher).rest().ready("q"), 12);
}

#[test]
fn a_blocked_producer_that_dies_loses_what_was_not_read() {
    let mut run = filling(r#""connected": false"#);
    run.rest().act(Action::Kill("p".into())).rest();
    assert_fact!(run, Fact::NeverRead { messages, .. } if *messages == [11, 12].map(MessageId));
    assert_eq!(run.0.simulation().under_way(), 0);
}

#[test]
fn copies_kilobytes_unacked_messages_and_open_transactions_all_count() {
    let used = |body: usize, transactions: &str| {
        let mut run = Run::of(&format!(
            r#""queues": [{{"name": "a"}}, {{"name": "b"}}],
            "bindings": [{{"source": "amq.fanout", "destination": "a"}}, {{"source": "amq.fanout", "destination": "b"}}],
            "producers": [{{"name": "p", "exchange": "amq.fanout", "transactions": "{transactions}",
                            "samples": [{{"body": "{}"}}]}}],
            "consumers": [{{"name": "c", "queues": ["a"], "answer": "never"}}]"#,
            "x".repeat(body)
        ));
        run.batch().rest().0.simulation().broker().memory().used
    };
    assert_eq!([used(999, "off"), used(2000, "off"), used(2000, "by_hand")], [2, 6, 6]);
}

#[test]
fn an_rpc_server_that_is_blocked_cannot_ack() {
    let run = stalled_server("{}");
    assert_eq!((run.ready("q"), run.queue("q").unacked_count()), (3, 1));
    assert_fact!(run, Fact::Blocked { owes_acks: true, .. });
}

#[test]
fn edits_reach_a_blocked_connection() {
    for login in ["{}", r#"{"connection": "both"}"#] {
        let mut run = stalled_server(login);
        assert_eq!(run.consumer("server", |it| it.prefetch = 2).rest().received("server"), [1, 2, 3]);
        assert_fact!(run.connect("server", false).rest(), Fact::NeverRead { .. });
        run.consumer("server", |it| (it.connected, it.replies, it.answer) = (true, false, Answer::Ack));
        run.act(Action::Purge(address("q"))).rest();
        let simulation = run.0.simulation();
        assert_eq!(simulation.clients_down().count(), 0);
        assert!(!simulation.broker().memory().is_alarmed);
    }
}

#[test]
fn the_example_recovers_unless_its_clients_share_a_connection() {
    let (apart, together) = (alarm_example(None), alarm_example(Some("both")));
    let is_alarmed = |run: &Run| run.0.simulation().broker().memory().is_alarmed;
    assert_eq!(apart.received("encoder").len(), 16);
    assert!(alarms(&apart) > 0 && !is_alarmed(&apart) && is_alarmed(&together));
}

#[test]
fn a_scenario_may_lower_the_limit_but_not_raise_it() {
    let open = |limit: u32| parse(&format!(r#"{{"version": 1, "memory_limit_messages": {limit}}}"#)).is_ok();
    assert_eq!([0, 1, 50_000, 50_001].map(open), [false, true, true, false]);
    let usual = parse(r#"{"version": 1}"#).unwrap();
    assert_eq!(u64::from(usual.memory_limit_messages), *Limit::Memory.range().end());
    assert!(!serde_json::to_string(&(&usual, usual.settings())).unwrap().contains("memory"));
}
