//! Plays a script through sockets, against RabbitMQ or `amqp-lab serve`.

use std::{collections::BTreeMap, net::SocketAddr, thread::sleep, time::Duration};

use amqp_lab::{
    amqp::{Login, Name, Reply, Request},
    formats::script::{ScriptAnswer, ScriptStep, tidy},
};
use serde_json::{Value, json};

use crate::{socket::Socket, wire_types::with_wire_types};

/// Each with the shortest length of the random part that follows it.
const MADE_UP: [(&str, usize); 3] = [("amq.gen-", 22), ("amq.ctag-", 22), ("amq.rabbitmq.reply-to.", 20)];

/// What a script needs of a broker besides AMQP.
pub trait BrokerUnderTest {
    fn address(&self) -> SocketAddr;
    /// Returns the answer to a `ctl` step.
    fn ctl(&mut self, args: &[String]) -> Value;
    fn restart(&mut self);
    /// Returns the silence that ends a step, or `None` if the broker finishes with each input before it reads the next.
    fn quiet(&self) -> Option<Duration>;
}

/// The broker's answer to each step, with the types of its headers.
pub fn play(script: &[impl AsRef<str>], broker: &mut dyn BrokerUnderTest) -> Vec<Value> {
    let mut player = SocketPlayer::new(broker);
    script.iter().map(|line| player.play_line(line.as_ref())).collect()
}

pub struct SocketPlayer<'a> {
    broker: &'a mut dyn BrokerUnderTest,
    sockets: BTreeMap<Name, Socket>,
    /// Each name that the broker has made up, and the numbered one that scripts have for it.
    names: Vec<(String, String)>,
}

impl<'a> SocketPlayer<'a> {
    pub fn new(broker: &'a mut dyn BrokerUnderTest) -> Self {
        Self { broker, sockets: BTreeMap::new(), names: Vec::new() }
    }

    fn play_line(&mut self, line: &str) -> Value {
        let line = self.names.iter().fold(line.to_owned(), |line, (real, numbered)| {
            line.replace(&format!("\"{numbered}\""), &format!("\"{real}\""))
        });
        self.play(ScriptStep::parse(&line).expect("the script has been read before"))
    }

    pub fn play(&mut self, step: ScriptStep) -> Value {
        let mut outcome = None;
        match step {
            ScriptStep::Wait { ms } => sleep(Duration::from_millis(ms)),
            ScriptStep::Ctl { args } => outcome = Some(self.broker.ctl(&args)),
            ScriptStep::Restart => self.broker.restart(),
            ScriptStep::Drop { connection } => self.socket(connection).hang_up(),
            ScriptStep::Method { connection, request: Request::ConnectionOpen(login), .. } => {
                self.sockets.insert(connection, Socket::open(self.broker.address(), &login));
            }
            ScriptStep::Method { connection, channel, request } => {
                let is_in_order = self.broker.quiet().is_none();
                let socket = self.socket(connection);
                socket.request(channel, &request);
                // The broker must have read it before the other connections are asked.
                if is_in_order {
                    socket.round_trip();
                }
            }
        }
        let mut answer = with_wire_types(&self.settle());
        if let Some(outcome) = outcome {
            answer["ctl"] = json!([outcome]);
        }
        for_each_string(&mut answer, &mut |text| self.number_names(text));
        tidy(answer)
    }

    fn socket(&mut self, name: Name) -> &mut Socket {
        self.sockets.retain(|_, socket| socket.is_open());
        self.sockets.entry(name).or_insert_with(|| {
            let mut socket = Socket::open(self.broker.address(), &Login::guest());
            socket.inbox.retain(|(_, reply)| *reply != Reply::ConnectionOpenOk);
            socket
        })
    }

    fn settle(&mut self) -> ScriptAnswer {
        match self.broker.quiet() {
            Some(quiet) => self.wait_for_silence(quiet),
            None => self.sockets.values_mut().for_each(Socket::round_trip),
        }
        let mut answer = ScriptAnswer::default();
        for (name, socket) in &mut self.sockets {
            socket.inbox.drain(..).for_each(|(channel, reply)| answer.add(name, channel, reply));
        }
        answer
    }

    /// Goes round every channel until two rounds in a row bring nothing new.
    fn wait_for_silence(&mut self, quiet: Duration) {
        let mut silent_rounds = 0;
        while silent_rounds < 2 {
            sleep(quiet / 2);
            silent_rounds += 1;
            for socket in self.sockets.values_mut() {
                let before = socket.inbox.len();
                socket.flush();
                if socket.inbox.len() > before {
                    silent_rounds = 0;
                }
            }
        }
    }

    fn number_names(&mut self, text: &mut String) {
        let is_random = |it: char| it.is_ascii_alphanumeric() || "_-+/=.".contains(it);
        for (prefix, shortest) in MADE_UP {
            let randoms =
                text.split(prefix).skip(1).filter_map(|rest| rest.split(|it| !is_random(it)).next());
            for real in randoms.filter(|it| it.len() >= shortest).map(|it| format!("{prefix}{it}")) {
                if !self.names.iter().any(|(known, _)| *known == real) {
                    let number = 1 + self.names.iter().filter(|(known, _)| known.starts_with(prefix)).count();
                    self.names.push((real, format!("{prefix}{number}")));
                }
            }
        }
        for (real, numbered) in &self.names {
            *text = text.replace(real, numbered);
        }
    }
}

fn for_each_string(value: &mut Value, change: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_string(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| for_each_string(field, change)),
        _ => {}
    }
}
