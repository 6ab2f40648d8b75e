//! Drives a live run and its feed as the server does, from methods or from a script.

use std::{collections::HashMap, rc::Rc};

use amqp_lab::{
    amqp::{
        ChannelId, ConnectionId, Login, Millis, Name, NoFields, Publish, QueueDeclare, Reply, Request, Table,
        wire::{FRAME_MAX, Transmission},
    },
    editor::{Workbench, console::Console},
    formats::script::ScriptStep,
    live::Feed,
    sim::{Action, Introduction, Outcome, RemoteInput, Scenario, Simulation, Step, Timeline},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcomes {
    pub steps: Vec<Step>,
    pub replies: Vec<(ChannelId, Reply)>,
}

impl Outcomes {
    /// Runs up to the time, and then does the action, if there is one.
    pub fn take(&mut self, simulation: &mut Simulation, time: Millis, action: Option<&Action>) {
        while let Some(outcome) = simulation.next_outcome(time) {
            match outcome {
                Outcome::Step(step) => self.steps.push(step),
                Outcome::Reply(channel, reply) => self.replies.push((channel, reply)),
            }
        }
        simulation.idle_until(time);
        if let Some(action) = action {
            simulation.act(action);
            self.take(simulation, time, None);
        }
    }
}

pub struct Run {
    pub simulation: Simulation,
    pub feed: Feed,
    pub outcomes: Outcomes,
    pub log: Vec<(Millis, Action)>,
    connections: HashMap<Name, ConnectionId>,
}

impl Run {
    pub fn new(scenario: Scenario) -> Self {
        let (mut simulation, mut outcomes) = (Simulation::live(scenario), Outcomes::default());
        outcomes.take(&mut simulation, 0, None);
        let feed = Feed::new(&simulation, "127.0.0.1:5672".into());
        Self { simulation, feed, outcomes, log: Vec::new(), connections: HashMap::new() }
    }

    pub fn wait(&mut self, span: Millis) {
        let time = self.simulation.now() + span;
        self.outcomes.take(&mut self.simulation, time, None);
    }

    pub fn act(&mut self, action: Action) {
        let now = self.simulation.now();
        self.feed.record(now, &action);
        self.outcomes.take(&mut self.simulation, now, Some(&action));
        self.log.push((now, action));
    }

    /// Connects and opens the channel, if need be.
    pub fn say(&mut self, program: &'static str, request: Request) {
        self.play(ScriptStep::Method { connection: program.into(), channel: 1, request });
    }

    pub fn declare(&mut self, queue: &str, arguments: Table) {
        let method =
            QueueDeclare { queue: Name::clipped(queue), durable: true, arguments, ..Default::default() };
        self.say("writer", Request::QueueDeclare(method));
    }

    pub fn publish(&mut self, exchange: &'static str, key: &'static str, bytes: usize) {
        let (exchange, routing_key, body) = (exchange.into(), key.into(), vec![7; bytes][..].into());
        self.say(
            "writer",
            Request::Publish(Box::new(Publish { exchange, routing_key, body, ..Publish::default() })),
        );
    }

    pub fn play(&mut self, step: ScriptStep) {
        match step {
            ScriptStep::Wait { ms } => self.wait(ms),
            ScriptStep::Restart => self.act(Action::Restart),
            ScriptStep::Ctl { args } => self.run_command(&args),
            ScriptStep::Drop { connection } => {
                let connection = self.connect(&connection, Login::guest());
                self.act(Action::Remote(RemoteInput::HangsUp(connection)));
            }
            ScriptStep::Method { connection, request: Request::ConnectionOpen(login), .. } => {
                self.connect(&connection, login);
            }
            ScriptStep::Method { connection, channel, request } => {
                let channel = self.connect(&connection, Login::guest()).channel(channel);
                let broker = self.simulation.broker();
                if channel.number > 0 && !broker.is_open(channel) && !broker.is_blocked(channel.connection) {
                    self.send(channel, Request::ChannelOpen(NoFields {}));
                }
                self.send(channel, request);
            }
        }
    }

    fn run_command(&mut self, words: &[String]) {
        let mut console = Console::default();
        console.line = shlex::try_join(words.iter().map(String::as_str)).unwrap();
        console.enter();
        if let Some(action) = console.run_next(&Workbench::resume(Timeline::live(self.simulation.clone()))) {
            self.act(action);
        }
    }

    fn connect(&mut self, name: &Name, login: Login) -> ConnectionId {
        if let Some(&known) = self.connections.get(name) {
            if self.simulation.broker().is_connected(known) {
                return known;
            }
            self.act(Action::Remote(RemoteInput::HangsUp(known)));
        }
        let connection = self.simulation.registry().next_connection();
        self.connections.insert(name.clone(), connection);
        let introduction = Introduction { user: login.user, has_right_password: true, ..Default::default() };
        self.act(Action::Remote(RemoteInput::Connects(Rc::new(introduction))));
        let open = Login { virtual_host: login.virtual_host, ..Login::default() };
        self.send(connection.channel(0), Request::ConnectionOpen(open));
        connection
    }

    fn send(&mut self, channel: ChannelId, request: Request) {
        let (said, mut frames) = (Transmission::Request(request), Vec::new());
        said.encode(channel.number, FRAME_MAX, &mut frames);
        self.act(Action::Remote(RemoteInput::Says { channel, said, frames: frames[..].into() }));
    }
}
