//! Live runs: real programs' methods go in as actions, and a second run that is given the same agrees.

use std::rc::Rc;

use amqp_lab::{
    amqp::{
        Ack, Body, ConnectionId, Consume, Login, Millis, Name, NoFields, Publish, QueueDeclare, Reply,
        Request, Table, Value, wire::Transmission,
    },
    formats::scenario::parse,
    sim::{Action, Draft, Event, Introduction, Outcome, RemoteInput, Scenario, Simulation, Step, Timeline},
};

use crate::run::address;

/// Drives a run as the server does, and keeps a page's timeline beside it.
pub struct Live {
    pub server: Simulation,
    pub page: Timeline,
    pub steps: Vec<Step>,
    pub replies: Vec<Reply>,
}

impl Live {
    pub fn new(scenario: Scenario) -> Self {
        Self::of(Simulation::live(scenario))
    }

    pub fn of(server: Simulation) -> Self {
        Self { page: Timeline::live(server.clone()), server, steps: Vec::new(), replies: Vec::new() }
    }

    pub fn wait(&mut self, span: Millis) {
        let time = self.server.now() + span;
        while let Some(outcome) = self.server.next_outcome(time) {
            match outcome {
                Outcome::Step(step) => self.steps.push(step),
                Outcome::Reply(_, reply) => self.replies.push(reply),
            }
        }
        self.server.idle_until(time);
        self.page.extend_to(time);
    }

    pub fn act(&mut self, action: Action) {
        self.server.act(&action);
        self.page.append(self.server.now(), action);
        self.wait(0);
    }

    pub fn log_in(&mut self, product: &str, has_right_password: bool) -> ConnectionId {
        let connection = self.server.registry().next_connection();
        let properties: Table = [("product".into(), Value::text(product))].into_iter().collect();
        let introduction =
            Introduction { user: "guest".into(), has_right_password, properties, ..Introduction::default() };
        self.act(Action::Remote(RemoteInput::Connects(Rc::new(introduction))));
        connection
    }

    /// Logs in and opens channel 1.
    pub fn connect(&mut self, product: &str) -> ConnectionId {
        let connection = self.log_in(product, true);
        let login = Login { virtual_host: "/".into(), ..Login::default() };
        self.say_on(connection, 0, Request::ConnectionOpen(login));
        self.say(connection, Request::ChannelOpen(NoFields {}));
        connection
    }

    pub fn say(&mut self, connection: ConnectionId, request: Request) {
        self.say_on(connection, 1, request);
    }

    pub fn say_on(&mut self, connection: ConnectionId, channel: u16, request: Request) {
        let said = Transmission::Request(request);
        let bytes: Vec<_> = said.frames(channel).iter().flat_map(|frame| frame.bytes()).collect();
        let (channel, frames) = (connection.channel(channel), Body::from(&bytes[..]));
        self.act(Action::Remote(RemoteInput::Says { channel, said, frames }));
    }

    pub fn hang_up(&mut self, connection: ConnectionId) {
        self.act(Action::Remote(RemoteInput::HangsUp(connection)));
    }

    fn names(&self) -> Vec<&str> {
        self.server.remote_clients().map(|client| client.name.as_str()).collect()
    }

    pub fn assert_the_page_agrees(&mut self) {
        self.page.run_until(Millis::MAX, |_| false);
        assert_eq!(self.page.steps(self.page.span()).collect::<Vec<_>>(), self.steps);
    }
}

pub fn declare(queue: &'static str, arguments: Table) -> Request {
    Request::QueueDeclare(QueueDeclare {
        queue: queue.into(),
        durable: true,
        arguments,
        ..Default::default()
    })
}

pub fn publish(key: &'static str) -> Request {
    Request::Publish(Box::new(Publish { routing_key: key.into(), body: "hi".into(), ..Publish::default() }))
}

pub fn consume(queue: &'static str) -> Request {
    Request::Consume(Consume { queue: queue.into(), ..Consume::default() })
}

#[test]
fn a_message_goes_from_one_program_to_another_and_the_page_has_the_same_steps() {
    let mut live = Live::new(Scenario::default());
    let (reader, writer) = (live.connect("pika"), live.connect("pika"));
    live.say(reader, declare("q", Table::default()));
    live.say(reader, consume("q"));
    live.wait(40);
    live.say(writer, publish("q"));
    assert!(
        matches!(live.replies.last(), Some(Reply::Deliver { delivery, .. }) if **delivery.message.body == *b"hi")
    );
    live.say(reader, Request::Ack(Ack { delivery_tag: 1, multiple: false }));

    let counts: Vec<_> = live.server.remote_clients().map(|it| (&*it.name, it.sent, it.received)).collect();
    assert_eq!(counts, [("pika", 0, 1), ("pika 2", 1, 0)]);
    assert!(
        live.steps.iter().any(|step| matches!(step.event, Event::RemoteAnswers { .. }) && step.time == 40)
    );
    assert_eq!(live.server.queue(&address("q")).unwrap().unacked_count(), 0);
    live.assert_the_page_agrees();
}

#[test]
fn the_page_runs_no_timer_before_the_server_has() {
    let mut live = Live::new(Scenario::default());
    let program = live.connect("pika");
    live.say(program, declare("q", [("x-message-ttl".into(), Value::int(100))].into_iter().collect()));
    live.say(program, publish("q"));
    for (span, ready) in [(99, 1), (1, 0)] {
        live.wait(span);
        live.assert_the_page_agrees();
        assert_eq!(live.page.simulation().queue(&address("q")).unwrap().ready_count(), ready);
    }
}

#[test]
fn a_wrong_password_is_refused_before_the_virtual_host_is_named() {
    let mut live = Live::new(Scenario::default());
    let connection = live.log_in("pika", false);
    assert!(matches!(&live.replies[..], [Reply::ConnectionClose(close)] if close.reply_code == 403));
    assert!(!live.server.broker().is_connected(connection));
}

#[test]
fn clients_that_come_and_go_do_not_pile_up() {
    let mut live = Live::new(Scenario::default());
    live.connect("worker");
    for _ in 0..3 {
        let again = live.connect("script");
        live.hang_up(again);
    }
    assert_eq!(live.names(), ["worker", "script"]);
    for number in 0..1100 {
        let once = live.connect(&format!("job {number}"));
        live.hang_up(once);
    }
    assert_eq!(live.names(), ["worker", "job 1097", "job 1098", "job 1099"]);
    live.wait(60_000);
    live.connect("admin");
    assert_eq!(live.names(), ["worker", "admin 2"]);
    live.assert_the_page_agrees();
}

#[test]
fn the_user_publishes_to_a_program_and_drops_its_connection() {
    let file = r#"{"version": 1, "queues": [{"name": "q", "durable": true}],
        "consumers": [{"name": "simulated", "queues": ["q"]}]}"#;
    let mut live = Live::new(parse(file).unwrap());
    let program = live.connect("pika");
    live.say(program, consume("q"));
    let draft = Box::new(Draft { routing_key: "q".into(), ..Draft::default() });
    live.act(Action::Publish { exchange: address(""), draft });
    assert_eq!(live.server.remote_client(&Name::from("pika")).unwrap().received, 1);

    live.act(Action::Drop("pika".into()));
    assert!(!live.server.broker().is_connected(program));
    assert_eq!(live.server.queue(&address("q")).unwrap().ready_count(), 1);
    live.assert_the_page_agrees();
}
