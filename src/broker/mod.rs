//! RabbitMQ as a pure state machine.
//!
//! [`Input`]s go in, with the time. [`Output`]s come out: methods for clients, facts with their
//! reasons, and things to put on the caller's agenda. What an input sets off inside the broker, such
//! as a queue handing out its backlog, is done one piece at a time by [`Broker::work`], so that a
//! caller can stop between any two deliveries. Finish that work before the next input.

mod binding;
mod channel;
mod connection;
mod dead_letter;
mod delivery;
mod envelope;
mod equivalence;
mod exchange;
mod fact;
mod queue;
mod routing;
mod vhost;

use std::{
    collections::{BTreeMap, VecDeque},
    rc::Rc,
};

pub use binding::{Binding, Destination};
pub use envelope::Transit;
pub use exchange::{Exchange, ExchangeKind, Verdict};
pub use fact::*;
pub use queue::{Queue, QueueId, Slot};
pub use routing::{Hop, Reach, Routing};

use crate::amqp::{Address, ChannelId, ConnectionId, Millis, Name, Reply, Request};
use channel::Channel;
use connection::Connection;
use vhost::VirtualHost;

#[derive(Clone, Debug)]
pub enum Input {
    Method(ChannelId, Request),
    /// The socket died with no closing handshake.
    Dropped(ConnectionId),
    /// A copy from [`Output::Copy`] reaches its queue.
    Landed(Transit),
    Timer(Timer),
}

#[derive(Clone, Debug)]
pub enum Output {
    Send(ChannelId, Reply),
    /// A copy leaves an exchange. Hand it back as [`Input::Landed`], keeping the order.
    Copy(Transit),
    /// Sets the timer to a time, replacing any earlier setting, or stops it.
    Timer(Timer, Option<Millis>),
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// The TTL of the message at the head runs out.
    HeadExpires(QueueId),
    /// The queue has been unused for its `x-expires`.
    QueueExpires(QueueId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    /// Run the delivery pass.
    Serve(QueueId),
    /// Take up the methods that waited for the connection's copies to land.
    Resume(ConnectionId),
}

/// Cloning is a checkpoint: topology and queues are shared until one side changes them.
#[derive(Clone, Debug)]
pub struct Broker {
    vhosts: BTreeMap<Name, Rc<VirtualHost>>,
    queues: BTreeMap<QueueId, Rc<Queue>>,
    connections: BTreeMap<ConnectionId, Connection>,
    channels: BTreeMap<ChannelId, Channel>,
    work: VecDeque<Work>,
    serials: Serials,
    now: Millis,
    outputs: VecDeque<Output>,
}

/// The last number used for each thing that the broker counts or names.
#[derive(Clone, Debug, Default)]
struct Serials {
    queue: u64,
    consumer: u64,
    publish: u64,
    queue_name: u64,
    consumer_tag: u64,
    reply_address: u64,
}

fn next(serial: &mut u64) -> u64 {
    *serial += 1;
    *serial
}

impl Default for Broker {
    fn default() -> Self {
        let vhost = Name::from(Address::DEFAULT_VHOST);
        Self {
            vhosts: BTreeMap::from([(vhost.clone(), Rc::new(VirtualHost::new(&vhost)))]),
            queues: BTreeMap::new(),
            connections: BTreeMap::new(),
            channels: BTreeMap::new(),
            work: VecDeque::new(),
            serials: Serials::default(),
            now: 0,
            outputs: VecDeque::new(),
        }
    }
}

impl Broker {
    pub fn handle(&mut self, now: Millis, input: Input) {
        self.now = now;
        match input {
            Input::Method(channel, request) => self.receive(channel, request),
            Input::Dropped(connection) => self.close_connection(connection, Ending::Dropped),
            Input::Landed(transit) => self.land(transit),
            Input::Timer(Timer::HeadExpires(queue)) => self.serve_later(queue),
            Input::Timer(Timer::QueueExpires(queue)) => self.remove_queue(queue, QueueEnd::Unused),
        }
    }

    /// Does one piece of pending work, and tells whether there was any. It always runs out.
    pub fn work(&mut self) -> bool {
        let Some(work) = self.work.pop_front() else { return false };
        match work {
            Work::Serve(queue) => self.serve(queue),
            Work::Resume(connection) => self.resume(connection),
        }
        true
    }

    pub fn has_work(&self) -> bool {
        !self.work.is_empty()
    }

    pub fn next_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub fn exchange(&self, address: &Address) -> Option<&Rc<Exchange>> {
        self.vhosts.get(&address.vhost)?.exchanges.get(&address.name)
    }

    pub fn queue(&self, address: &Address) -> Option<&Queue> {
        self.queues.get(&self.queue_id(address)?).map(Rc::as_ref)
    }

    pub fn queues(&self) -> impl Iterator<Item = &Queue> {
        self.queues.values().map(Rc::as_ref)
    }

    pub fn is_connected(&self, connection: ConnectionId) -> bool {
        self.connections.contains_key(&connection)
    }

    pub fn is_open(&self, channel: ChannelId) -> bool {
        self.channels.contains_key(&channel)
    }

    fn queue_id(&self, address: &Address) -> Option<QueueId> {
        self.vhosts.get(&address.vhost)?.queues.get(&address.name).copied()
    }

    fn queue_mut(&mut self, id: QueueId) -> Option<&mut Queue> {
        self.queues.get_mut(&id).map(Rc::make_mut)
    }

    fn vhost_mut(&mut self, name: &Name) -> &mut VirtualHost {
        Rc::make_mut(self.vhosts.get_mut(name).expect("connections and queues end with their virtual host"))
    }

    fn send(&mut self, channel: ChannelId, reply: Reply) {
        self.outputs.push_back(Output::Send(channel, reply));
    }

    fn tell(&mut self, fact: Fact) {
        self.outputs.push_back(Output::Fact(fact));
    }

    fn set_timer(&mut self, timer: Timer, at: Option<Millis>) {
        self.outputs.push_back(Output::Timer(timer, at));
    }
}
