//! One socket's `WireConnection` with a live run behind it, driven as its contract says.

use std::rc::Rc;

use amqp_lab::{
    amqp::Millis,
    live::{Rejection, WireConnection, WireEvent},
    sim::{Action, Event, Introduction, Outcome, RemoteInput, Scenario, Simulation},
};

pub struct Harness {
    pub wire: WireConnection,
    pub run: Simulation,
    /// While this is false, the client leaves all that the server writes in the socket.
    pub reads: bool,
    pub received: Vec<u8>,
    pub log: Vec<(Millis, Action)>,
    pub events: Vec<Event>,
    pub rejections: Vec<Rejection>,
    pub closed_at: Option<Millis>,
}

impl Harness {
    pub fn new() -> Self {
        let run = Simulation::live(Scenario::default());
        let wire = WireConnection::new(0, run.broker().profile().release);
        let (received, log, events, rejections) = Default::default();
        Self { wire, run, reads: true, received, log, events, rejections, closed_at: None }
    }

    pub fn now(&self) -> Millis {
        self.run.now()
    }

    pub fn send(&mut self, bytes: &[u8]) -> &mut Self {
        if self.closed_at.is_none() {
            self.wire.handle_bytes(self.now(), bytes);
            self.settle();
        }
        self
    }

    pub fn wait(&mut self, span: Millis) -> &mut Self {
        let end = self.now() + span;
        while let Some(time) = self.wire.deadline().filter(|time| *time <= end && self.closed_at.is_none()) {
            self.run_until(time);
            self.wire.handle_timeout(time);
            self.settle();
        }
        self.run_until(end);
        self.settle();
        self
    }

    pub fn settle(&mut self) {
        let now = self.now();
        while self.closed_at.is_none() {
            match self.wire.poll_event() {
                Some(WireEvent::LogsIn { introduction, password }) => {
                    let has_right_password = password.starts_with(b"guest");
                    self.wire.logged_in(now, self.run.registry().next_connection(), has_right_password);
                    self.take(RemoteInput::Connects(Rc::new(Introduction {
                        has_right_password,
                        ..introduction
                    })));
                }
                Some(WireEvent::Input(input)) => self.take(input),
                Some(WireEvent::Rejected(why)) => self.rejections.push(why),
                None if self.wire.is_finished() => self.hang_up(),
                None if self.reads && self.wire.has_output() => {
                    let output = self.wire.output();
                    // A socket seldom takes all that it is offered.
                    let count = output.len().min(50_000);
                    self.received.extend(&output[..count]);
                    self.wire.written(now, count);
                }
                None => break,
            }
        }
    }

    pub fn hang_up(&mut self) {
        self.closed_at = Some(self.now());
        if let Some(connection) = self.wire.connection() {
            self.take(RemoteInput::HangsUp(connection));
        }
    }

    fn take(&mut self, input: RemoteInput) {
        self.log.push((self.now(), Action::Remote(input.clone())));
        self.run.take_remote(input);
        self.run_until(self.now());
    }

    fn run_until(&mut self, time: Millis) {
        while let Some(outcome) = self.run.next_outcome(time) {
            match outcome {
                Outcome::Step(step) => self.events.push(step.event),
                Outcome::Reply(channel, reply) => self.wire.send(self.run.now(), channel.number, reply),
            }
        }
        self.run.idle_until(time);
    }
}
