//! What the narration and the notice say about the memory alarm.

use amqp_lab::{
    sim::Action,
    text::{Language, alarm},
};

use crate::{
    run::Run,
    setups::{alarm_example, filling, stalled_server},
};

fn notice(run: &Run) -> String {
    alarm::notice(run.0.simulation(), true).map(|it| it.plain(Language::English)).unwrap_or_default()
}

#[test]
fn a_full_broker_says_what_to_do() {
    let mut run = filling(r#""connected": false"#);
    run.rest().says("The broker is full with 10 messages");
    run.says("p publishes message 11 under the memory alarm");
    assert!(notice(&run).contains("down to 5 messages") && notice(&run).contains("add or resume a consumer"));
    run.act(Action::Kill("p".into())).rest().says("the broker never read messages 11 and 12");
    run.0.seek(5);
    assert_eq!(notice(&run), "");
}

#[test]
fn the_end_of_the_alarm_names_who_is_read_again() {
    filling(r#""work_ms": 300"#).until(60_000).says(
        "With 5 messages the broker has room again, so the memory alarm clears. It reads from p again.",
    );
    filling(r#""connected": false"#).rest().act(Action::Restart).rest().says("the memory alarm clears");
}

#[test]
fn a_blocked_consumer_is_named() {
    let mut run = stalled_server("{}");
    run.says("Acks on that connection are not read either");
    assert!(notice(&run).contains("server is blocked. Acks on that connection are not read either"));
    run.connect("server", false).rest().says("server was blocked, so the broker never read");
    assert!(notice(&alarm_example(Some("both"))).contains("encoder is blocked"));
    assert_eq!(notice(&alarm_example(None)), "");
}
