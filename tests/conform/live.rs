//! Plays a script against the real broker.

use std::{collections::BTreeMap, thread::sleep, time::Duration};

use amqp_lab::{
    amqp::{Login, Name, Reply, Request},
    formats::script::{ScriptAnswer, ScriptStep, tidy},
};
use serde_json::{Value, json};

use crate::{node, socket::Socket, wire_types::with_wire_types};

/// Each with the shortest length of the random part that follows it.
const MADE_UP: [(&str, usize); 3] = [("amq.gen-", 22), ("amq.ctag-", 22), ("amq.rabbitmq.reply-to.", 20)];

/// How `ctl` steps are carried out.
pub type Ctl = fn(&[String]) -> Value;

/// The broker's answer to each step, with the types of its headers. `quiet` is the silence that ends a step.
pub fn play(script: &[impl AsRef<str>], quiet: Duration, ctl: Ctl) -> Vec<Value> {
    let mut player = Live::new(quiet, ctl);
    script.iter().map(|line| player.play_line(line.as_ref())).collect()
}

pub struct Live {
    sockets: BTreeMap<Name, Socket>,
    /// Each name that the broker has made up, and the numbered one that scripts have for it.
    names: Vec<(String, String)>,
    quiet: Duration,
    ctl: Ctl,
}

impl Live {
    pub fn new(quiet: Duration, ctl: Ctl) -> Self {
        Self { sockets: BTreeMap::new(), names: Vec::new(), quiet, ctl }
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
            ScriptStep::Ctl { args } => outcome = Some((self.ctl)(&args)),
            ScriptStep::Restart => {
                ["stop_app", "start_app"].into_iter().for_each(|verb| drop(node::rabbitmqctl(&[verb])))
            }
            ScriptStep::Drop { connection } => self.socket(connection).kill(),
            ScriptStep::Method { connection, request: Request::ConnectionOpen(login), .. } => {
                self.sockets.insert(connection, Socket::open(&login));
            }
            ScriptStep::Method { connection, channel, request } => {
                self.socket(connection).request(channel, &request)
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
            let mut socket = Socket::open(&Login::guest());
            socket.inbox.retain(|(_, reply)| *reply != Reply::ConnectionOpenOk);
            socket
        })
    }

    /// Goes round every channel until two rounds in a row bring nothing new.
    fn settle(&mut self) -> ScriptAnswer {
        let mut answer = ScriptAnswer::default();
        let mut silent_rounds = 0;
        while silent_rounds < 2 {
            sleep(self.quiet / 2);
            silent_rounds += 1;
            for (name, socket) in &mut self.sockets {
                let before = socket.inbox.len();
                socket.flush();
                if socket.inbox.len() > before {
                    silent_rounds = 0;
                }
                for (channel, reply) in socket.inbox.drain(..) {
                    answer.add(name, channel, reply);
                }
            }
        }
        answer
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
