//! What a real program's author is told of an error: RabbitMQ's own text, the reason, and the fix.

use std::rc::Rc;

use amqp_lab::{
    amqp::{
        Ack, Body, ExchangeDeclare, Get, Login, NoFields, QueueDeclare, Request, Table, Value,
        wire::Transmission,
    },
    formats::scenario::parse,
    sim::{Introduction, Outcome, RemoteInput, Simulation},
    text::{Language, run::narrate},
};

const BROKER: &str = r#"{"version": 1, "rabbitmq": "4.3",
    "users": [{"name": "ann", "permissions": [{"vhost": "/", "configure": "^(jobs|logs|temp)$", "write": ".*", "read": ".*"}]}],
    "exchanges": [{"name": "logs", "type": "topic"}],
    "queues": [{"name": "jobs", "arguments": {"x-message-ttl": 5000}}]}"#;

/// Gives the sentence for the error that a program gets for this request, in English and in Chinese.
fn told(request: Request) -> [String; 2] {
    let mut run = Simulation::live(parse(BROKER).unwrap());
    let connection = run.registry().next_connection();
    let introduction =
        Introduction { user: "ann".into(), has_right_password: true, ..Introduction::default() };
    run.take_remote(RemoteInput::Connects(Rc::new(introduction)));
    let login = Request::ConnectionOpen(Login { virtual_host: "/".into(), ..Login::default() });
    for (number, request) in [(0, login), (1, Request::ChannelOpen(NoFields {})), (1, request)] {
        let (channel, said) = (connection.channel(number), Transmission::Request(request));
        run.take_remote(RemoteInput::Says { channel, said, frames: Body::default() });
        while let Some(outcome) = run.next_outcome(0) {
            if let Outcome::Step(step) = outcome
                && step.event.fact().is_some_and(|fact| fact.is_clients_mistake())
            {
                return [Language::English, Language::Chinese].map(|language| narrate(&step).plain(language));
            }
        }
    }
    panic!("the broker took it");
}

fn declare(queue: &'static str, durable: bool, ttl: Option<i64>) -> Request {
    let arguments: Table = ttl.map(|it| ("x-message-ttl".into(), Value::int(it))).into_iter().collect();
    Request::QueueDeclare(QueueDeclare { queue: queue.into(), durable, arguments, ..QueueDeclare::default() })
}

#[track_caller]
fn assert_has(sentence: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| sentence.contains(part)), "{sentence}");
}

#[test]
fn a_redeclaration_is_told_with_both_settings_and_both_ways_out() {
    let [english, chinese] = told(declare("jobs", true, Some(9000)));
    let quoted = "406 PRECONDITION_FAILED - inequivalent arg 'x-message-ttl' for queue 'jobs' in vhost '/'";
    let reason = "jobs exists with x-message-ttl=5000, but this asks for x-message-ttl=9000";
    let ways = "Either declare it with x-message-ttl=5000, or delete it with its messages";
    assert_has(&english, &[quoted, reason, ways]);
    assert_has(
        &chinese,
        &[quoted, "现有的设置是 x-message-ttl=5000，这次声明却是 x-message-ttl=9000", "delete_queue"],
    );

    assert_has(&told(declare("jobs", true, None))[0], &["but this asks for no x-message-ttl"]);
    let fanout = ExchangeDeclare {
        exchange: "logs".into(),
        kind: "fanout".into(),
        durable: true,
        ..Default::default()
    };
    let parts = [r#"exists with type="topic", but this asks for type="fanout""#, "with its bindings"];
    assert_has(&told(Request::ExchangeDeclare(fanout))[0], &parts);
}

#[test]
fn the_usual_errors_have_rabbitmq_s_text_and_a_fix_that_a_program_can_follow() {
    let get = Request::Get(Get { queue: "gone".into(), no_ack: false });
    for (request, text, fix) in [
        (
            Request::Ack(Ack { delivery_tag: 7, multiple: false }),
            "unknown delivery tag 7",
            "Turn auto-ack off",
        ),
        (get, "404 NOT_FOUND - no queue 'gone'", "Declare it before it is used"),
        (
            declare("temp", false, None),
            "`transient_nonexcl_queues` is deprecated",
            "Declare it with durable set",
        ),
        (declare("other", true, None), "403 ACCESS_REFUSED - configure access to queue", "set_permissions"),
    ] {
        let [english, chinese] = told(request);
        assert_has(&english, &[text, fix]);
        assert_has(&chinese, &[text, "请"]);
        assert!(!english.contains("untick"), "a real program has no checkbox: {english}");
    }
}
