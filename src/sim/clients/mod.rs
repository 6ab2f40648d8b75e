//! Producers, consumers and RPC peers: small programs that speak real methods to the broker.

mod blocking;
mod consumer;
mod mover;
mod operator;
mod producer;
mod rpc;
mod session;
mod subscription;
mod topology;

use std::{collections::VecDeque, mem, rc::Rc};

use rand_pcg::{Pcg32, rand_core::Rng};

pub(super) use mover::Mover;
pub use mover::{MoveEnding, WayBack};
pub use operator::OPERATOR;
pub use rpc::{Call, CallState};
pub use session::LAB_USER;

use super::{ClientTimer, Event, Simulation};
use crate::{
    amqp::{Ack, Address, ChannelId, Message, MessageId, Millis, Nack, Name, Reply},
    broker::Broker,
    shared_map::SharedMap,
};

#[derive(Clone, Debug, smart_default::SmartDefault)]
pub struct Client {
    pub presence: Presence,
    /// The last channel that it had to give up.
    pub lost_channel: Option<ChannelId>,
    /// The `channel.close` or `connection.close` that took it, if the broker sent one.
    pub close_reply: Option<Rc<Reply>>,
    pub sent: u64,
    pub received: u64,
    pub finished: u64,
    pub returned: u64,
    pub confirmed: u64,
    pub nacked: u64,
    /// Deliveries that it holds, by how many it had received. It is working on the first.
    pub jobs: SharedMap<u64, Job>,
    /// Its current job waits for the user's answer.
    pub is_asking: bool,
    /// While a job blocks its connection, how many deliveries it had read by then.
    read_before_blocking: Option<u64>,
    /// While it is paused, how much was left of its job or of the wait for its next batch.
    paused: Option<Option<Millis>>,
    /// Requests that still wait for a reply, and the latest that no longer do.
    pub calls: VecDeque<Call>,
    /// They are kept by consumer tag. Cancelled ones stay, since deliveries for them may be on their way.
    subscriptions: SharedMap<Name, Subscription>,
    /// The queues of those that are not cancelled.
    subscribed: SharedMap<Address, ()>,
    /// Jobs whose answers may be on their way, with the time that each arrives.
    answered: VecDeque<(Millis, Job)>,
    /// Publishes that wait for a confirm, by their numbers on the channel.
    unconfirmed: VecDeque<(u64, MessageId)>,
    published_on_channel: u64,
    /// How many it has sent at its present rate.
    batches: u32,
    /// A batch was due while it could not send.
    is_held_up: bool,
    #[default(Pcg32::new(0, 0))]
    random: Pcg32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    Up(ChannelId),
    /// It is not meant to be connected.
    #[default]
    Away,
    /// It was killed, or the broker closed its channel or connection.
    Down,
}

#[derive(Clone, Debug)]
struct Subscription {
    queue: Address,
    auto_ack: bool,
    exclusive: bool,
    cancelled: bool,
    /// The broker has cancelled it, so the client's library has no callback for it any more.
    forgotten: bool,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub message: Rc<Message>,
    /// This is the scenario's name for the queue.
    pub queue: Address,
    pub redelivered: bool,
    /// `None` under auto-ack.
    delivery_tag: Option<u64>,
}

/// Each client has a stream of its own, so that adding one changes nothing for the others.
fn random_stream(seed: u32, client: &Name) -> Pcg32 {
    let stream = client.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
    Pcg32::new(seed.into(), stream)
}

impl Client {
    fn counts(&mut self) -> [&mut u64; 6] {
        let Self { sent, received, finished, returned, confirmed, nacked, .. } = self;
        [sent, received, finished, returned, confirmed, nacked]
    }

    pub fn channel(&self) -> Option<ChannelId> {
        if let Presence::Up(channel) = self.presence { Some(channel) } else { None }
    }

    /// Whether the broker has closed its channel rather than its connection. The news may still be on its way.
    pub fn is_channel_closed_by(&self, broker: &Broker) -> bool {
        match self.presence {
            Presence::Up(channel) => !broker.is_open(channel) && broker.is_connected(channel.connection),
            Presence::Down => matches!(self.close_reply.as_deref(), Some(Reply::ChannelClose(_))),
            Presence::Away => false,
        }
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    pub fn current_job(&self) -> Option<&Job> {
        self.jobs.first().map(|(_, job)| job)
    }

    /// The scenario's name for the queue that this consumer tag reads.
    pub fn queue_of(&self, consumer_tag: &Name) -> Option<&Address> {
        self.subscriptions.get(consumer_tag).map(|subscription| &subscription.queue)
    }

    pub fn is_subscribed_to(&self, queue: &Address) -> bool {
        self.subscribed.contains_key(queue)
    }

    /// The job that an answer on its way to the broker is for.
    pub fn job_answered_by(&self, delivery_tag: u64) -> Option<&Job> {
        let place =
            self.answered.binary_search_by_key(&Some(delivery_tag), |(_, job)| job.delivery_tag).ok()?;
        Some(&self.answered[place].1)
    }

    /// The message that a confirm on its way from the broker is for.
    pub fn message_confirmed_by(&self, delivery_tag: u64) -> Option<MessageId> {
        let place = self.unconfirmed.binary_search_by_key(&delivery_tag, |(tag, _)| *tag).ok()?;
        Some(self.unconfirmed[place].1)
    }

    /// Evenly from 0 to just under `bound`.
    fn draw(&mut self, bound: u64) -> u64 {
        (u64::from(self.random.next_u32()) * bound) >> 32
    }

    pub(super) fn fresh_bytes(&self) -> usize {
        let answered = self.answered.iter().map(|(_, job)| &job.message);
        let messages = answered.chain(self.calls.iter().map(|call| &call.request));
        self.jobs.fresh_bytes(&|job| job.message.footprint())
            + messages.map(|message| size_of::<Job>() + message.footprint()).sum::<usize>()
            + self.subscriptions.fresh_bytes(&|_| 0)
            + self.subscribed.fresh_bytes(&|_| 0)
            + self.unconfirmed.len() * size_of::<(u64, MessageId)>()
    }

    pub(super) fn weight(&self) -> usize {
        1 + self.jobs.len() + self.calls.len() + self.subscriptions.len() + self.unconfirmed.len()
    }
}

impl Simulation {
    /// Lists a client, if it is not listed yet.
    pub(super) fn ensure_client(&mut self, name: &Name) {
        let seed = self.scenario.seed;
        self.clients.get_or_insert_with(name.clone(), || Client {
            random: random_stream(seed, name),
            ..Client::default()
        });
    }

    /// A renamed client connects afresh, but goes on counting what it has sent and received.
    pub(super) fn move_counts(&mut self, old: &Name, new: &Name) {
        let Some(counts) = self.clients.get_mut(old).map(|client| client.counts().map(mem::take)) else {
            return;
        };
        self.ensure_client(new);
        self.client_mut(new).counts().into_iter().zip(counts).for_each(|(count, moved)| *count += moved);
    }

    pub(super) fn change_settings(&mut self, settings: super::Settings) {
        self.network.set_delay(settings.network_delay_ms);
        self.network.limit_memory(settings.memory_limit_messages as usize);
        for (name, client) in self.clients.iter_mut() {
            client.random = random_stream(settings.seed, name);
        }
    }

    /// A method from the broker reaches the client that has this channel, if one still does.
    pub(super) fn on_reply(&mut self, channel: ChannelId, reply: Reply) {
        if let Some(place) = self.mover_on(channel.connection) {
            return self.on_reply_to_mover(place, reply);
        }
        if matches!(reply, Reply::ConnectionClose(_) | Reply::ChannelClose(_))
            && self.puts_off_close(channel, &reply)
        {
            return;
        }
        if let Reply::ConnectionClose(_) = reply {
            let clients = self.drop_connection(channel.connection);
            return self.note_close_reply(&clients, reply);
        }
        if let Reply::ConnectionUnblocked = reply {
            return self.release_producers();
        }
        let name = self.registry.client(channel).clone();
        let Some(client) = self.clients.get_mut(&name).filter(|client| client.channel() == Some(channel))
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
                self.pending_events.push_back(Event::Returned { client: name, message: message.id });
            }
            Reply::Ack(Ack { delivery_tag, .. }) => client.confirmed += client.settle_publish(delivery_tag),
            Reply::Nack(Nack { delivery_tag, .. }) => client.nacked += client.settle_publish(delivery_tag),
            Reply::Cancel(cancel) => client.end_subscription(&cancel.consumer_tag),
            Reply::ChannelClose(_) => {
                self.disconnect(&name, Presence::Down);
                self.note_close_reply(&[name], reply);
            }
            _ => {}
        }
    }

    pub(super) fn on_client_timer(&mut self, timer: ClientTimer) {
        match timer {
            ClientTimer::JobDone(channel) => self.finish_job(&self.registry.client(channel).clone()),
            ClientTimer::BatchDue(channel) => self.send_batch(channel),
            ClientTimer::CallTimesOut(channel, request) => self.give_up(channel, request),
            ClientTimer::WaitEnds => {}
        }
    }

    /// A paused client's clock stands still. Deliveries still reach it.
    pub(super) fn set_paused(&mut self, name: &Name, paused: bool) -> Event {
        let client = &self.clients[name];
        if let Some(channel) = client.channel().filter(|_| client.is_paused() != paused) {
            let is_producer = self.scenario.producer(name).is_some();
            let timer =
                if is_producer { ClientTimer::BatchDue(channel) } else { ClientTimer::JobDone(channel) };
            let left = self.network.time_left(timer);
            let held = mem::replace(&mut self.client_mut(name).paused, paused.then_some(left));
            self.network.set_client_timer(timer, held.flatten());
        }
        Event::Paused { client: name.clone(), paused }
    }

    /// Sets a client's own timer or, while it is paused, notes it for later.
    fn set_timer(&mut self, name: &Name, timer: fn(ChannelId) -> ClientTimer, after: Option<Millis>) {
        let client = self.client_mut(name);
        match (client.channel(), &mut client.paused) {
            (_, Some(left)) => *left = after,
            (Some(channel), None) => self.network.set_client_timer(timer(channel), after),
            (None, None) => {}
        }
    }

    /// A client that has deliveries to answer on a blocked connection.
    pub fn unable_to_ack(&self) -> Option<&Name> {
        let is_unable =
            |client: &Client| client.channel().is_some_and(|channel| self.broker().cannot_ack(channel));
        self.clients.iter().find(|(_, client)| is_unable(client)).map(|(name, _)| name)
    }

    pub(super) fn client_mut(&mut self, name: &Name) -> &mut Client {
        self.clients.get_mut(name).expect("every client of the scenario is listed")
    }
}
