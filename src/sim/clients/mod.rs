//! Producers, consumers and RPC peers: small programs that speak real methods to the broker.

mod consumer;
mod producer;
mod session;
mod topology;

use std::{collections::VecDeque, rc::Rc};

use litemap::LiteMap;

use super::{Alarm, Event, Simulation};
use crate::amqp::{ChannelId, ConnectionId, Message, MessageId, Millis, Name, Reply};

#[derive(Clone, Debug, Default)]
pub struct Client {
    pub presence: Presence,
    pub sent: u64,
    pub received: u64,
    pub finished: u64,
    pub returned: u64,
    /// Deliveries that it holds. It is working on the first.
    pub jobs: VecDeque<Job>,
    /// Requests that still wait for a reply, and the latest that no longer do.
    pub calls: VecDeque<Call>,
    /// By consumer tag. Cancelled ones stay, since deliveries for them may be on their way.
    subscriptions: LiteMap<Name, Subscription>,
    /// Jobs whose acks may be on their way, with the time that each arrives.
    acked: VecDeque<(Millis, Job)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    Up(ConnectionId),
    /// It is not meant to be connected.
    #[default]
    Away,
    /// It was killed, or the broker closed its channel or connection.
    Down,
}

#[derive(Clone, Debug)]
struct Subscription {
    queue: Name,
    auto_ack: bool,
    cancelled: bool,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub message: Rc<Message>,
    /// The scenario's name for the queue that it came from.
    pub queue: Name,
    pub redelivered: bool,
    /// `None` under auto-ack.
    delivery_tag: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub request: Rc<Message>,
    pub state: CallState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Waiting { since: Millis },
    Answered { reply: MessageId, after: Millis },
    GivenUp,
}

/// Each client has one channel on its own connection.
fn channel_of(connection: ConnectionId) -> ChannelId {
    connection.channel(1)
}

impl Client {
    pub fn connection(&self) -> Option<ConnectionId> {
        if let Presence::Up(connection) = self.presence { Some(connection) } else { None }
    }

    pub fn current_job(&self) -> Option<&Job> {
        self.jobs.front()
    }

    /// The scenario's name for the queue that this consumer tag reads.
    pub fn queue_of(&self, consumer_tag: &Name) -> Option<&Name> {
        self.subscriptions.get(consumer_tag).map(|subscription| &subscription.queue)
    }

    /// The job that an ack on its way to the broker is for.
    pub fn job_acked_by(&self, delivery_tag: u64) -> Option<&Job> {
        self.acked.iter().map(|(_, job)| job).find(|job| job.delivery_tag == Some(delivery_tag))
    }

    pub(super) fn weight(&self) -> usize {
        1 + self.jobs.len() + self.calls.len() + self.subscriptions.len()
    }
}

impl Simulation {
    /// A method from the broker reaches the client that has this connection, if one still does.
    pub(super) fn hear(&mut self, connection: ConnectionId, reply: Reply) {
        let name = self.cast.name(connection).clone();
        let Some(client) = self.clients.get_mut(&name).filter(|it| it.connection() == Some(connection))
        else {
            return;
        };
        match reply {
            Reply::Deliver { consumer_tag, delivery } => {
                client.received += 1;
                if self.scenario.producer(&name).is_some() {
                    self.pair_reply(&name, &delivery.message);
                } else {
                    self.take_delivery(&name, &consumer_tag, delivery);
                }
            }
            Reply::Return { message, .. } => {
                client.returned += 1;
                self.untold.push_back(Event::Returned { client: name, message: message.id });
            }
            Reply::Cancel(cancel) => {
                client.subscriptions.entry(cancel.consumer_tag).and_modify(|it| it.cancelled = true);
            }
            Reply::ChannelClose(_) | Reply::ConnectionClose(_) => self.disconnect(&name, Presence::Down),
            _ => {}
        }
    }

    pub(super) fn wake(&mut self, alarm: Alarm) {
        match alarm {
            Alarm::JobDone(connection) => self.finish_job(connection),
            Alarm::CallTimesOut(connection, request) => self.give_up(connection, request),
        }
    }

    fn client_mut(&mut self, name: &Name) -> &mut Client {
        self.clients.get_mut(name).expect("every client of the scenario is listed")
    }
}
