//! Plays a script's steps against the engine.

use std::collections::BTreeMap;

use super::{Answer, Step};
use crate::{
    amqp::{ChannelId, ConnectionId, Login, MessageId, Millis, Name, NoFields, Reply, Request},
    broker::{Broker, Command, Fact, Fate, Input, Operation},
    sim::{Cast, Happening, Network},
};

/// How much one step may set off before it counts as never coming to rest.
pub const MAX_HAPPENINGS: usize = 1_000_000;

/// Dead letters that multiply in a mesh of queues grow large, and are stopped sooner: within one step,
/// each message may be dead-lettered [`FREE_DISCARDS`] times, and all together this many times more.
pub const MAX_EXTRA_DISCARDS: usize = 20_000;
const FREE_DISCARDS: usize = 10;

/// Which limit the step went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restless {
    Happenings,
    DeadLetters(MessageId),
}

#[derive(Clone, Debug)]
pub struct Player {
    network: Network,
    cast: Cast,
    connections: BTreeMap<Name, ConnectionId>,
    published: u64,
    answer: Answer,
}

impl Player {
    /// `delay` is the time that each leg takes. The recordings hold for any, except where they wait.
    pub fn new(delay: Millis) -> Self {
        Self {
            network: Network::new(delay),
            cast: Cast::default(),
            connections: BTreeMap::new(),
            published: 0,
            answer: Answer::default(),
        }
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn broker(&self) -> &Broker {
        self.network.broker()
    }

    /// Carries out a step, and runs until only timers are pending.
    pub fn play(&mut self, step: Step) -> Result<Answer, Restless> {
        let mut until = self.network.now();
        match step {
            Step::Wait { ms } => until = until.saturating_add(ms),
            Step::Restart => self.network.operate(Operation::Restart),
            Step::Ctl { args } => match Command::parse(&args) {
                Ok(Command::List(query)) => {
                    let listing = self.broker().list_at(until, &query);
                    self.answer
                        .facts
                        .push(listing.map_or_else(Fact::CommandRefused, |it| Fact::Listed(it.into())));
                }
                Ok(command) => self.network.operate(Operation::Ctl(command)),
                Err(refusal) => self.answer.facts.push(Fact::CommandRefused(refusal)),
            },
            Step::Drop { connection } => {
                let connection = self.connect(&connection);
                self.network.call(connection, Input::Dropped(connection));
            }
            Step::Method { connection, request: login @ Request::ConnectionOpen(_), .. } => {
                let id = self.live(&connection).unwrap_or_else(|| self.enrol(&connection));
                self.network.send(id.channel(0), login);
            }
            Step::Method { connection, channel, mut request } => {
                if let Request::Publish(publish) = &mut request {
                    self.published += 1;
                    publish.id = MessageId(self.published);
                }
                let channel = self.connect(&connection).channel(channel);
                if channel.number > 0 && !self.broker().is_open(channel) {
                    self.quietly(channel, Request::ChannelOpen(NoFields {}));
                }
                self.network.send(channel, request);
            }
        }
        self.run(until)?;
        Ok(std::mem::take(&mut self.answer))
    }

    fn live(&self, name: &Name) -> Option<ConnectionId> {
        self.connections.get(name).copied().filter(|id| self.broker().is_connected(*id))
    }

    fn enrol(&mut self, name: &Name) -> ConnectionId {
        let id = self.cast.enrol(name);
        self.connections.insert(name.clone(), id);
        id
    }

    fn connect(&mut self, name: &Name) -> ConnectionId {
        self.live(name).unwrap_or_else(|| {
            let id = self.enrol(name);
            self.quietly(id.channel(0), Request::ConnectionOpen(Login::guest()));
            id
        })
    }

    /// Opens something that the script takes for granted. Only a refusal shows in the answer.
    fn quietly(&mut self, channel: ChannelId, request: Request) {
        for (_, reply) in self.network.call(channel.connection, Input::Method(channel, request)) {
            if matches!(reply, Reply::ConnectionClose(_)) {
                self.note(channel.connection.channel(0), reply);
            }
        }
    }

    fn run(&mut self, until: Millis) -> Result<(), Restless> {
        let (mut discards, mut extra_discards) = (BTreeMap::new(), 0);
        for _ in 0..MAX_HAPPENINGS {
            if self.network.pending_count() > MAX_HAPPENINGS {
                break;
            }
            let limit = self.network.busy_until().unwrap_or(0).max(until);
            match self.network.next(limit) {
                Some(Happening::Fact(fact)) => {
                    if let Fact::Discarded { message, fate: Fate::DeadLettered { .. }, .. } = fact {
                        let count = discards.entry(message).and_modify(|count| *count += 1).or_insert(1);
                        extra_discards += usize::from(*count > FREE_DISCARDS);
                        if extra_discards > MAX_EXTRA_DISCARDS {
                            return Err(Restless::DeadLetters(message));
                        }
                    }
                    self.answer.facts.push(fact);
                }
                Some(Happening::Reply(channel, reply)) => self.note(channel, reply),
                Some(Happening::Alarm(_) | Happening::Unheard(..)) => {}
                None if self.network.busy_until().is_some() => {}
                None => {
                    self.network.idle_until(until);
                    return Ok(());
                }
            }
        }
        Err(Restless::Happenings)
    }

    fn note(&mut self, ChannelId { connection, number }: ChannelId, reply: Reply) {
        self.answer.add(self.cast.name(connection), number, reply);
    }
}
