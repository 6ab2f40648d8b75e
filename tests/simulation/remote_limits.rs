//! What keeps a live run within bounds, whatever real programs do, and what real time changes.

use amqp_lab::{
    amqp::{
        Body, Capacity, Close, ConnectionId, Consume, ExchangeDeclare, Fault, Get, Millis, Name, NoFields,
        Properties, Publish, Qos, QueueBind, QueueDeclare, QueueDelete, Reply, Request, Table, Value,
        wire::Transmission,
    },
    broker::{Choice, DIRECT_REPLY_TO, Fact, LIVE_MEMORY_LIMIT, Outlook, RetentionLimit},
    formats::scenario::parse,
    sim::{Action, Load, RemoteInput, Scenario, Simulation},
};

use crate::remote::{Live, consume, declare, publish};

/// It is a moment in 2026.
const DATE: Millis = 1_780_000_000_000;

fn table<const N: usize>(entries: [(&'static str, Value); N]) -> Table {
    entries.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn of_type(kind: &str) -> Table {
    table([("x-queue-type", Value::text(kind))])
}

fn heavy(exchange: &'static str, key: &Name, bytes: usize) -> Publish {
    let body = Body::from(&vec![b'x'; bytes][..]);
    Publish { exchange: exchange.into(), routing_key: key.clone(), body, ..Publish::default() }
}

fn auto_ack(queue: &'static str) -> Request {
    Request::Consume(Consume { queue: queue.into(), no_ack: true, ..Consume::default() })
}

fn start() -> (Live, ConnectionId) {
    let mut live = Live::new(Scenario::default());
    let program = live.connect("program");
    (live, program)
}

impl Live {
    fn facts(&self) -> impl DoubleEndedIterator<Item = &Fact> {
        self.steps.iter().filter_map(|step| step.event.fact())
    }

    fn last_error(&self) -> Option<&Fault> {
        self.facts().rev().find_map(Fact::error)
    }

    fn used(&self) -> usize {
        self.server.broker().memory().used
    }

    fn received(&self, client: &'static str) -> u64 {
        self.server.remote_client(&client.into()).unwrap().received
    }

    /// It leaves out the frames, which take long to make for a large body.
    fn send(&mut self, from: ConnectionId, count: usize, message: Publish) {
        let said = Transmission::Request(Request::Publish(Box::new(message)));
        let input = RemoteInput::Says { channel: from.channel(1), said, frames: Body::default() };
        (0..count).for_each(|_| self.act(Action::Remote(input.clone())));
    }

    fn catch_up(&mut self, connection: ConnectionId) {
        assert!(self.server.broker().awaits_catching_up(connection));
        self.act(Action::Remote(RemoteInput::CatchesUp(connection)));
    }

    fn bind_new_queues(
        &mut self,
        program: ConnectionId,
        count: usize,
        exchange: &'static str,
        arguments: Table,
    ) {
        for number in 0..count {
            let (queue, arguments) = (Name::clipped(&format!("q{number}")), arguments.clone());
            let declare = QueueDeclare { queue, durable: true, arguments, ..QueueDeclare::default() };
            self.say(program, Request::QueueDeclare(declare));
            self.say(
                program,
                Request::QueueBind(QueueBind { exchange: exchange.into(), ..Default::default() }),
            );
        }
    }
}

#[test]
fn a_program_that_does_not_read_leaves_its_messages_in_every_type_of_queue() {
    for kind in ["classic", "quorum", "stream"] {
        let (mut live, writer) = start();
        let reader = live.connect("reader");
        live.say(reader, declare("q", of_type(kind)));
        live.say(reader, Request::Qos(Qos { prefetch_count: 1000, ..Qos::default() }));
        live.say(reader, if kind == "stream" { consume("q") } else { auto_ack("q") });
        live.send(writer, 8, heavy("", &"q".into(), 100_000));
        assert_eq!(live.received("reader"), 3, "{kind}");
        assert!(live.facts().any(|it| *it == Fact::FlowControl { connection: reader, is_stalled: true }));
        assert!(!live.facts().any(|it| matches!(it, Fact::Enqueued { outlook: Outlook::ConsumersFull, .. })));

        for received in [6, 8] {
            live.catch_up(reader);
            assert_eq!(live.received("reader"), received, "{kind}");
        }
        assert_eq!(live.used(), if kind == "stream" { 8 * 101 } else { 0 });
        live.assert_the_page_agrees();
    }
}

#[test]
fn another_consumer_gets_what_a_stalled_one_does_not_and_the_prefetch_is_not_blamed() {
    let (mut live, writer) = start();
    let [stalled, other] = ["stalled", "other"].map(|name| live.connect(name));
    live.say(writer, declare("q", Table::new()));
    live.say(stalled, auto_ack("q"));
    live.send(writer, 1, heavy("", &"q".into(), 300_000));
    live.say(stalled, auto_ack("q"));
    live.say(writer, publish("q"));
    assert!(matches!(live.facts().last(), Some(Fact::Enqueued { outlook: Outlook::ConsumerStalled, .. })));

    live.say(other, auto_ack("q"));
    live.say(writer, publish("q"));
    assert_eq!((live.received("stalled"), live.received("other")), (1, 2));
    let why = Choice::OtherStalled(stalled.channel(1));
    assert!(matches!(live.facts().last(), Some(Fact::Delivered(it)) if it.why == why));
}

#[test]
fn the_queues_of_a_slow_program_take_turns() {
    let (mut live, writer) = start();
    let reader = live.connect("reader");
    live.bind_new_queues(writer, 2, "amq.fanout", Table::new());
    live.send(writer, 4, heavy("amq.fanout", &Name::default(), 300_000));
    ["q0", "q1"].into_iter().for_each(|queue| live.say(reader, auto_ack(queue)));
    (0..3).for_each(|_| live.catch_up(reader));
    assert!(live.server.broker().queues().all(|queue| queue.ready_count() == 2));
}

#[test]
fn direct_replies_that_are_not_read_count_towards_the_alarm_until_the_caller_hangs_up() {
    let (mut live, server) = start();
    let caller = live.connect("caller");
    live.say(server, declare("q", Table::new()));
    live.say(server, auto_ack("q"));
    live.say(caller, auto_ack(DIRECT_REPLY_TO));
    let properties = Properties { reply_to: Some(DIRECT_REPLY_TO.into()), ..Properties::default() };
    live.send(caller, 1, Publish { properties, ..heavy("", &"q".into(), 1) });
    let Some(Reply::Deliver { delivery, .. }) = live.replies.last() else { panic!() };
    let address = delivery.message.properties.reply_to.clone().unwrap();

    live.send(server, 9, heavy("", &address, 16_000_000));
    assert!(live.received("caller") == 7 && live.server.broker().is_blocked(server));
    live.hang_up(caller);
    assert!(live.used() == 0 && !live.server.broker().is_blocked(server));
}

#[test]
fn what_a_stalled_program_had_not_acknowledged_comes_back_when_it_hangs_up() {
    let (mut live, writer) = start();
    let reader = live.connect("reader");
    live.say(reader, declare("q", Table::new()));
    live.say(reader, consume("q"));
    live.send(writer, 5, heavy("", &"q".into(), 100_000));
    live.hang_up(reader);
    live.act(Action::Remote(RemoteInput::CatchesUp(reader)));
    assert_eq!((live.server.broker().queues().next().unwrap().ready_count(), live.used()), (5, 5 * 101));
    live.assert_the_page_agrees();
}

#[test]
fn the_alarm_lets_a_large_test_through_and_the_run_never_ends() {
    let (mut live, program) = start();
    live.bind_new_queues(program, 5, "amq.fanout", Table::new());
    live.send(program, 20, heavy("amq.fanout", &Name::default(), 1_000_000));
    assert!(live.used() > 100_000 && !live.server.broker().memory().is_alarmed);
    live.send(program, 1, heavy("amq.fanout", &Name::default(), 1_000_000));
    live.send(program, 2, heavy("amq.fanout", &Name::default(), 16_000_000));
    assert!(live.used() > LIVE_MEMORY_LIMIT && live.server.broker().is_blocked(program));

    let other = live.connect("other");
    live.say(other, Request::Get(Get { queue: "q0".into(), no_ack: true }));
    assert_eq!((live.received("other"), live.server.load()), (1, Load::Bearable));
}

#[test]
fn a_publish_whose_copies_would_not_fit_is_refused() {
    let (mut live, program) = start();
    live.bind_new_queues(program, 100, "amq.fanout", Table::new());
    live.send(program, 1, heavy("amq.fanout", &Name::default(), 1_000_000));
    assert!(matches!(live.last_error(), Some(Fault::TooManyCopies { copies: 100, .. })));
    assert_eq!(live.used(), 0);
}

#[test]
fn a_transaction_is_refused_before_the_alarm_would_keep_its_commit_from_being_read() {
    let (mut live, program) = start();
    live.say(program, declare("q", Table::new()));
    live.say(program, Request::TxSelect(NoFields {}));
    live.send(program, 4, heavy("", &"q".into(), 10_000_000));
    live.say(program, Request::TxCommit(NoFields {}));
    live.send(program, 4, heavy("", &"q".into(), 10_000_000));
    assert_eq!(live.last_error(), None);
    live.send(program, 1, heavy("", &"q".into(), 10_000_000));
    assert!(matches!(live.last_error(), Some(Fault::TooMuchUncommitted(_))));
    assert_eq!(live.used(), 4 * 10_001);
}

#[test]
fn queues_that_all_dead_letter_to_each_other_at_once_come_to_rest() {
    let (mut live, program) = start();
    let arguments =
        table([("x-message-ttl", Value::int(0)), ("x-dead-letter-exchange", Value::text("amq.fanout"))]);
    live.bind_new_queues(program, 14, "amq.fanout", arguments);
    live.send(program, 1, heavy("amq.fanout", &Name::default(), 1));
    let refusals = live.facts().filter(|it| matches!(it, Fact::CopiesRefused { copies: 11, .. }));
    assert_eq!((refusals.count(), live.used()), (14 * 13 * 12, 0));
}

#[test]
fn delayed_messages_do_not_multiply_far_past_the_alarm() {
    let (mut live, program) = start();
    let arguments = table([("x-delayed-type", Value::text("fanout"))]);
    let (exchange, kind) = ("later".into(), "x-delayed-message".into());
    live.say(
        program,
        Request::ExchangeDeclare(ExchangeDeclare { exchange, kind, arguments, ..Default::default() }),
    );
    live.bind_new_queues(program, 50, "later", Table::new());
    let properties =
        Properties { headers: Some(table([("x-delay", Value::int(500))])), ..Properties::default() };
    live.send(program, 3, Publish { properties, ..heavy("later", &Name::default(), 1_000_000) });
    live.wait(500);
    assert!(live.server.broker().queues().all(|queue| queue.ready_count() == 2));
    assert!(live.facts().any(|it| matches!(it, Fact::CopiesRefused { copies: 50, .. })));
    live.assert_the_page_agrees();
}

#[test]
fn a_stream_drops_its_oldest_rather_than_block_publishers_for_good() {
    let mut live = Live::new(parse(r#"{"version": 1, "memory_limit_messages": 100}"#).unwrap());
    let program = live.connect("program");
    let segments = ("x-stream-max-segment-size-bytes", Value::int(1000));
    live.say(program, declare("large", table([("x-queue-type", Value::text("stream")), segments])));
    live.say(program, declare("small", of_type("stream")));
    live.say(program, publish("small"));
    (0..500).for_each(|_| live.say(program, publish("large")));

    let offsets: Vec<_> = live.server.broker().queues().filter_map(|queue| queue.offsets()).collect();
    assert_eq!(offsets, [425..500, 0..1]);
    assert!(live.facts().any(|it| matches!(it, Fact::Truncated { limit: RetentionLimit::Memory, .. })));
    assert!(!live.facts().any(|it| matches!(it, Fact::AlarmRaised { .. })));
}

#[test]
fn each_kind_of_declaration_has_a_limit_in_which_large_arguments_count_for_more() {
    let large = || table([("note", Value::text(&"x".repeat(999_000)))]);
    type Make = fn(Name, Table) -> Request;
    let kinds: [(Capacity, Make); 4] = [
        (Capacity::Queues, |queue, arguments| {
            Request::QueueDeclare(QueueDeclare { queue, durable: true, arguments, ..Default::default() })
        }),
        (Capacity::Exchanges, |exchange, arguments| {
            let kind = "direct".into();
            Request::ExchangeDeclare(ExchangeDeclare { exchange, kind, arguments, ..Default::default() })
        }),
        (Capacity::Bindings, |routing_key, arguments| {
            let exchange = "amq.direct".into();
            Request::QueueBind(QueueBind { exchange, routing_key, arguments, ..Default::default() })
        }),
        (Capacity::Consumers, |_, arguments| Request::Consume(Consume { arguments, ..Default::default() })),
    ];
    for (kind, make) in kinds {
        let (mut live, program) = start();
        live.say(program, declare("q", Table::new()));
        let mut made = 0;
        while live.last_error().is_none() && made < 100 {
            live.say(program, make(Name::clipped(&made.to_string()), large()));
            made += 1;
        }
        assert_eq!(live.last_error(), Some(&Fault::OverCapacity(kind)));
        assert!((kind.limit() / 1000).abs_diff(made) <= 1, "{made} {kind}");
    }
}

#[test]
fn what_is_deleted_makes_room_again() {
    let (mut live, program) = start();
    for _ in 0..30 {
        live.say(program, declare("q", table([("note", Value::text(&"x".repeat(999_000)))])));
        live.say(program, Request::QueueDelete(QueueDelete::default()));
    }
    assert_eq!(live.last_error(), None);
}

#[test]
fn one_channel_too_many_closes_its_connection() {
    let (mut live, program) = start();
    let other = live.connect("other");
    (2..10_000).for_each(|number| live.say_on(program, number, Request::ChannelOpen(NoFields {})));
    live.say(other, Request::ChannelClose(Close::all_is_well()));
    live.say(other, Request::ChannelOpen(NoFields {}));
    assert_eq!(live.last_error(), None);
    live.say_on(other, 2, Request::ChannelOpen(NoFields {}));
    assert_eq!(live.last_error(), Some(&Fault::OverCapacity(Capacity::Channels)));
    assert!(!live.server.broker().is_connected(other));
}

#[test]
fn timestamps_are_dates() {
    let mut live = Live::of(Simulation::live(Scenario::default()).started_at(DATE));
    let program = live.connect("program");
    live.say(program, declare("stream", of_type("stream")));
    let dead_letters = table([
        ("x-message-ttl", Value::int(0)),
        ("x-dead-letter-exchange", Value::text("")),
        ("x-dead-letter-routing-key", Value::text("stream")),
    ]);
    live.say(program, declare("q", dead_letters));
    for _ in 0..3 {
        live.say(program, publish("q"));
        live.wait(5000);
    }
    live.say(program, Request::Qos(Qos { prefetch_count: 10, ..Qos::default() }));
    let arguments = table([("x-stream-offset", Value::Timestamp(DATE / 1000 + 7))]);
    live.say(program, Request::Consume(Consume { queue: "stream".into(), arguments, ..Consume::default() }));

    assert_eq!(live.received("program"), 1);
    let Some(Reply::Deliver { delivery, .. }) = live.replies.last() else { panic!() };
    let Some(Value::Array(deaths)) = delivery.message.properties.header("x-death") else { panic!() };
    assert!(
        matches!(&deaths[0], Value::Table(it) if it.get("time") == Some(&Value::Timestamp(DATE / 1000 + 10)))
    );
}

#[test]
fn made_up_names_do_not_repeat_between_starts() {
    let names = |date| {
        let mut live = Live::of(Simulation::live(Scenario::default()).started_at(date));
        let program = live.connect("program");
        live.say(program, declare("", Table::new()));
        live.say(program, auto_ack(""));
        live.say(program, auto_ack(DIRECT_REPLY_TO));
        let queue = live.server.broker().queues().next().unwrap().address.name.clone();
        let properties = Properties { reply_to: Some(DIRECT_REPLY_TO.into()), ..Properties::default() };
        live.send(program, 1, Publish { properties, ..heavy("", &queue, 1) });
        let Some(Reply::Deliver { consumer_tag, delivery }) = live.replies.last() else { panic!() };
        [queue, consumer_tag.clone(), delivery.message.properties.reply_to.clone().unwrap()]
    };
    let (first, second) = (names(DATE), names(DATE + 1));
    assert!(first.iter().zip(&second).all(|(one, other)| one != other), "{first:?}");
    assert_eq!(first[0].strip_prefix("amq.gen-").map(str::len), Some(22));
}

#[test]
fn the_consumer_timeout_strikes_while_nothing_else_goes_on() {
    let (mut live, program) = start();
    live.say(program, declare("q", Table::new()));
    live.say(program, publish("q"));
    live.say(program, consume("q"));
    live.wait(29 * 60_000);
    assert_eq!(live.last_error(), None);
    live.wait(2 * 60_000);
    assert!(matches!(live.last_error(), Some(Fault::AckTimeout { .. })));
    live.assert_the_page_agrees();
}
