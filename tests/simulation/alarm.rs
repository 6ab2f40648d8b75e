//! The memory alarm as a scenario's clients and the user meet it.

use std::rc::Rc;

use amqp_lab::{
    analysis::connections::Pipe,
    broker::Fact,
    formats::{Example, scenario::parse},
    sim::{Action, Answer, Draft, Edit, Event, Limit, Problem, Timeline},
    text::{Language, alarm},
};

use crate::run::{Run, address};

/// A producer that never stops, and a consumer that is not connected.
fn filling(consumer: &str) -> Run {
    Run::of(&format!(
        r#""memory_limit_messages": 10, "network_delay_ms": 100, "queues": [{{"name": "q"}}],
        "producers": [{{"name": "p", "confirms": true, "rate": {{"every_ms": 50}},
                        "samples": [{{"routing_key": "q", "body": "x"}}]}}],
        "consumers": [{{"name": "c", "queues": ["q"], "prefetch": 1, {consumer}}}]"#
    ))
}

fn notice(run: &Run) -> String {
    alarm::notice(run.0.simulation(), true).map(|it| it.plain(Language::English)).unwrap_or_default()
}

fn alarms(run: &Run) -> usize {
    run.events().filter(|it| matches!(it, Event::Broker(Fact::AlarmRaised { .. }))).count()
}

#[test]
fn with_nobody_consuming_the_run_comes_to_rest_and_says_what_to_do() {
    let mut run = filling(r#""connected": false"#);
    assert_eq!(run.rest().ready("q"), 10);
    run.says("The broker is full with 10 messages");
    run.says("p publishes message 11 under the memory alarm");
    assert!(notice(&run).contains("down to 5 messages") && notice(&run).contains("add or resume a consumer"));
    assert_eq!(Pipe::all(run.0.simulation())[0].is_blocked, Some(true));
    let send = Action::Send { producer: "p".into(), drafts: vec![Draft::default()] };
    assert_eq!(run.0.act(send), Err(Problem::Blocked("p".into())));
    run.0.seek(5);
    assert_eq!(notice(&run), "");
}

#[test]
fn a_consumer_clears_it_at_half_the_limit_and_gets_everything_in_order() {
    let mut run = filling(r#""work_ms": 300"#);
    let received = run.until(60_000).received("c");
    assert!(received.len() > 100 && received.iter().copied().eq(1..=received.len() as u64));
    assert!((10..=received.len() / 5 + 1).contains(&alarms(&run)), "{}", alarms(&run));
    run.says("With 5 messages the broker has room again, so the memory alarm clears. It reads from p again.");
}

#[test]
fn a_purge_a_restart_and_a_higher_limit_each_clear_it() {
    let higher = |run: &Run| Edit::change(&run.scenario().settings(), |it| it.memory_limit_messages = 20);
    for way in 0..3 {
        let mut run = filling(r#""connected": false"#);
        let action = [Action::Purge(address("q")), Action::Restart, Action::Edit(vec![higher(&run)])];
        run.rest().act(action[way].clone()).rest().says("the memory alarm clears");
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
    run.rest().act(Action::Kill("p".into())).rest().says("the broker never read messages 11 and 12");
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

fn stalled_server(login: &str) -> Run {
    let mut run = Run::of(&format!(
        r#""memory_limit_messages": 4, "queues": [{{"name": "q"}}],
        "producers": [{{"name": "p", "login": {login}, "batch": 4, "calls": {{"timeout_ms": 30000}},
                        "samples": [{{"routing_key": "q", "body": "x"}}]}}],
        "consumers": [{{"name": "server", "login": {login}, "queues": ["q"], "prefetch": 1, "replies": true}}]"#
    ));
    run.batch().rest();
    run
}

#[test]
fn an_rpc_server_that_is_blocked_cannot_ack_and_the_page_says_so() {
    let run = stalled_server("{}");
    assert_eq!((run.ready("q"), run.queue("q").unacked_count()), (3, 1));
    run.says("Acks on that connection are not read either");
    assert!(
        notice(&run).contains("server is blocked. Acks on that connection are not read either"),
        "{}",
        notice(&run)
    );
}

#[test]
fn edits_reach_a_blocked_connection() {
    for login in ["{}", r#"{"connection": "both"}"#] {
        let mut run = stalled_server(login);
        assert_eq!(run.consumer("server", |it| it.prefetch = 2).rest().received("server"), [1, 2, 3]);
        run.connect("server", false).rest().says("server was blocked, so the broker never read");
        run.consumer("server", |it| (it.connected, it.replies, it.answer) = (true, false, Answer::Ack));
        run.act(Action::Purge(address("q"))).rest();
        let simulation = run.0.simulation();
        assert_eq!(simulation.clients_down().count(), 0);
        assert!(!simulation.broker().memory().is_alarmed);
    }
}

#[test]
fn the_example_recovers_unless_its_clients_share_a_connection() {
    let play = |connection: Option<&'static str>| {
        let mut scenario = Example::Alarm.scenario();
        scenario.producers[0].login.connection = connection.map(Into::into);
        scenario.consumers[0].login.connection = connection.map(Into::into);
        let mut run = Run(Timeline::new(Rc::new(scenario)));
        run.rest();
        run
    };
    let (apart, together) = (play(None), play(Some("both")));
    assert_eq!((apart.received("encoder").len(), notice(&apart).as_str()), (16, ""));
    assert!(alarms(&apart) > 0 && notice(&together).contains("encoder is blocked"));
}

#[test]
fn a_scenario_may_lower_the_limit_but_not_raise_it() {
    let open = |limit: u32| parse(&format!(r#"{{"version": 1, "memory_limit_messages": {limit}}}"#)).is_ok();
    assert_eq!([0, 1, 50_000, 50_001].map(open), [false, true, true, false]);
    let usual = parse(r#"{"version": 1}"#).unwrap();
    assert_eq!(u64::from(usual.memory_limit_messages), *Limit::Memory.range().end());
    assert!(!serde_json::to_string(&(&usual, usual.settings())).unwrap().contains("memory"));
}
