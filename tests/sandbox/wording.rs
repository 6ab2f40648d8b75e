//! What the page says of a restart, and of a client that the broker has closed, agrees with the run.

use amqp_lab::{
    amqp::Address,
    editor::Command,
    formats::scenario::parse,
    sim::Action,
    text::{Language, inspector::broker::restart_help, picture},
};

use crate::bench::Bench;

#[test]
fn a_restart_keeps_an_exchange_that_is_not_durable_as_its_help_says() {
    let file = r#"{"version": 1, "exchanges": [{"name": "x", "type": "direct", "durable": false}]}"#;
    let mut bench = Bench::of(parse(file).unwrap());
    bench.run(Command::Act(Action::Restart));
    assert!(bench.0.simulation().broker().exchange(&Address::in_default_vhost("x".into())).is_some());
    assert!(restart_help().plain(Language::English).contains("Exchanges stay, durable or not."));
}

#[test]
fn a_client_whose_channel_was_closed_is_not_said_to_have_crashed() {
    let file = r#"{"version": 1, "producers": [{"name": "p", "exchange": "gone", "samples": [{}]}]}"#;
    let label_after = |command| {
        let snapshot = Bench::of(parse(file).unwrap()).run(command).0.snapshot();
        let producer = snapshot.picture.nodes.iter().find(|it| it.name.as_str() == "p").unwrap();
        picture::label(producer).plain(Language::Chinese)
    };
    assert_eq!(label_after(Command::Send), "生产者 p：已发送 1，信道已关闭");
    assert_eq!(label_after(Command::Act(Action::Kill("p".into()))), "生产者 p：已发送 0，已断开");
}
