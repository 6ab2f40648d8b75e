//! RabbitMQ as a pure state machine.
//!
//! [`Broker`] says how to call it, and [`Fact`] lists all that it can tell.

mod access;
mod attempts;
mod binding;
mod channel;
mod connection;
mod ctl;
mod dead_letter;
mod deaths;
mod delivery;
mod envelope;
mod equivalence;
mod exchange;
mod fact;
mod heartbeat;
mod limits;
mod memory;
mod pattern;
mod policy;
mod profile;
mod queue;
mod reachability;
mod reason;
mod restart;
mod routing;
mod serving;
mod snapshot;
mod vhost;

use std::{collections::VecDeque, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

pub use access::{Permissions, TopicPermissions};
pub use attempts::{died_in, earlier_attempts, first_way_into, returns_header};
pub use binding::{Binding, Destination};
pub use channel::{ChannelInfo, DIRECT_REPLY_TO, MAX_BODY_BYTES};
pub use connection::Trust;
pub use ctl::{
    Command, Listing, Printout, Prompt, Query, Refusal, Subject, UnknownName, Usage, VhostMetadata,
};
pub use envelope::Transit;
pub use exchange::{
    ALTERNATE_EXCHANGE, DELAY, DELAYED_TYPE, DELAYED_TYPES, Delay, DelayedMessage, Exchange, ExchangeKind,
    HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES, HashedPart, HeaderCheck, HeaderMode, MATCH, MATCH_MODES,
    MOST_DELAY, Share, USUAL_WEIGHT, Verdict, alternate_in, delayed_type, is_weight,
};
pub use fact::*;
pub use heartbeat::{Monitor as HeartbeatMonitor, Pulse, silence_allowed};
pub use limits::{MAX_CONNECTIONS, MAX_QUEUES, check_limits};
pub use memory::{MOST_MEMORY, Memory};
pub use pattern::{Pattern, PatternCache, PatternFault};
pub use policy::{ApplyTo, Policies, Policy, PolicyTier, policy_key};
pub use profile::{Profile, UnknownVersion, Version};
pub use queue::{
    ArgumentType, CONSUMER_PRIORITY, CONSUMER_TIMEOUT, Countdown, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY,
    DEAD_LETTER_RETRY_PERIOD, DEAD_LETTERS_AT_ONCE, DEFAULT_CONSUMER_TIMEOUT, DEFAULT_DELIVERY_LIMIT,
    DEFAULT_QUORUM_PRIORITY, DELIVERY_LIMIT, DeadLetterStrategy, DelayedRetry, Hold, MAX_AGE, MAX_BYTES,
    MAX_LENGTH, MAX_PRIORITY, MESSAGE_TTL, OVERFLOW, Overflow, QUEUE_TYPE, Queue, QueueId, QueueKind,
    Retention, RetryDelayReason, RetryType, SINGLE_ACTIVE, STREAM_OFFSET, Settings, Slot, StreamOffset,
    parse_age, write_age,
};
pub use reachability::{
    EntryExchange, EntryExchanges, Exit, IncomingRoutes, MOST_CHAINS, MatchCondition, RoutingPath,
    RoutingPaths, default_route,
};
pub use reason::*;
pub use restart::Storage;
pub use routing::{Hop, Reach, Routing};
pub use serving::LIVE_MEMORY_LIMIT;
pub use vhost::{is_reserved, made_up_queue_name, open_exchanges, tidy_address};

use crate::{
    amqp::{
        Address, Cancel, ChannelId, ConnectionId, Fault, Login, Millis, Name, Publish, Reply, Request,
        WireFault,
    },
    shared_map::{SharedMap, SharedSet, unshared},
};
use access::User;
use channel::{Channel, Settlement};
use connection::Connection;
use exchange::DelayedMessages;
use serving::Live;
use vhost::VirtualHost;

#[derive(Clone, Debug)]
pub enum Input {
    Method(ChannelId, Request),
    /// A method that is read even if its connection is blocked, as those of the user's edits are.
    Urgent(ChannelId, Request),
    /// A login that needs no account and no permissions, like those of RabbitMQ's own plugins.
    TrustedLogin(ConnectionId, Login, Trust),
    /// The socket died with no closing handshake.
    Dropped(ConnectionId),
    /// What the connection shows of being alive. Methods alone do not count.
    Pulse(ConnectionId, Pulse),
    /// Whoever reads a real socket has checked a password that came by this mechanism, and found it wrong.
    WrongPassword(ConnectionId, Name),
    /// Whoever reads a real socket has found a fault in what came on this channel.
    WireFault(ChannelId, Box<WireFault>),
    /// Whoever reads a real socket has given up on it, by a [`HeartbeatMonitor`] of its own.
    FellSilent {
        connection: ConnectionId,
        seconds: u16,
        silent_for: Millis,
    },
    /// All that the connection has been sent has been written to its socket. Only a live broker asks for this.
    CaughtUp(ConnectionId),
    /// A copy from [`Output::Copy`] reaches its queue.
    Landed(Box<Transit>),
    Timer(Timer),
}

impl Input {
    fn may_help_held_letters(&self) -> bool {
        match self {
            Self::Landed(transit) => transit.held_by.is_none(),
            Self::Timer(timer) => !timer.is_timeout() && !matches!(timer, Timer::DeadLettersDue(_)),
            _ => true,
        }
    }
}

/// What an administrator does, as opposed to a client.
#[derive(Clone, Debug)]
pub enum Operation {
    /// A `rabbitmqctl` command. The facts that follow are its answer.
    Ctl(Command),
    Restart,
    StandIn(StandIn),
}

/// Something that a real topology has and the engine does not simulate. It is refused until the broker
/// is told to stand in for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum StandIn {
    /// Its exchanges are [`ExchangeKind::Unknown`].
    ExchangeType(Name),
    /// It does nothing, but its policy still hides those of lower priority.
    PolicyKey(Name),
}

#[derive(Clone, Debug)]
pub enum Output {
    Send(ChannelId, Reply),
    /// A copy leaves an exchange. Hand it back as [`Input::Landed`], keeping the order.
    Copy(Box<Transit>),
    /// Sets the timer to a time, replacing any earlier setting, or stops it.
    Timer(Timer, Option<Millis>),
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Timer {
    /// The TTL of the message at the head runs out, or a stream looks at the age of its oldest messages.
    HeadExpires(QueueId),
    /// The queue has been unused for its `x-expires`.
    QueueExpires(QueueId),
    /// The delay of a requeued message is over.
    RetryDue(QueueId),
    /// The queue tries again to deliver the dead letters that it holds.
    DeadLettersDue(QueueId),
    /// The first of the messages that delayed exchanges hold is due.
    DelayEnds,
    /// The channel's check each minute may find its oldest delivery overdue.
    ChannelChecks(ChannelId),
    /// The deadline of one of the queue's deliveries may have come.
    DeliveriesOverdue(QueueId),
    HeartbeatsMissed(ConnectionId),
}

impl Timer {
    /// Tells whether it is there to catch a client that has stalled.
    pub fn is_timeout(self) -> bool {
        matches!(self, Self::ChannelChecks(_) | Self::DeliveriesOverdue(_) | Self::HeartbeatsMissed(_))
    }
}

#[derive(Clone, Debug)]
enum Work {
    /// Run the delivery pass.
    Serve(QueueId),
    /// Take up the methods that waited for the connection's copies to land.
    Resume(ConnectionId),
    Settle(Settlement),
    /// The channels of a quorum queue's auto-ack consumers acknowledge for them.
    AutoAck(QueueId),
    /// Try to deliver the next dead letter that the queue holds.
    Forward(QueueId),
    /// A queue has dealt with a copy of the dead letter that `source` holds under this serial number.
    LetterAnswered {
        source: QueueId,
        serial: u64,
        taken_by: Option<Name>,
    },
    /// The channel's shared prefetch limit has room again.
    Unblock(ChannelId),
    /// Serve the next queue that has messages for the channel, if its shared limit still has room.
    ServeHeldBack(ChannelId),
    /// A queue has dealt with a copy of the channel's publish with this serial number.
    Landed {
        channel: ChannelId,
        serial: u64,
        accepted: bool,
    },
    FailCommit(ChannelId),
    /// Send a reply that had to wait for deliveries.
    Reply(ChannelId, Box<Reply>),
    /// Tell the channel that its consumer with this tag has been cancelled.
    Cancel(ChannelId, Name),
}

/// One RabbitMQ node, with no clock and no I/O.
///
/// # How to call it
///
/// 1. Give it one [`Input`] with [`handle`](Self::handle), or one [`Operation`] with
///    [`operate`](Self::operate). The time that comes with it is never earlier than the last.
/// 2. Call [`work`](Self::work) until that returns false, and only then give it anything else. Each call does
///    one piece of what the input set off, so a caller can stop between two deliveries, look, and clone it.
///    A new [memory limit](Self::limit_memory) can make work too.
/// 3. Take the outputs with [`next_output`](Self::next_output), at any time.
///    - Pass each [`Output::Send`] to its client, in order.
///    - Hand each [`Output::Copy`] back exactly once, as [`Input::Landed`], in order. Until then its channel's
///      later methods and its confirm wait.
///    - Hand an [`Output::Timer`] back as [`Input::Timer`] once its time has come, unless a later output has
///      moved or stopped it.
///
/// A debug build panics if the time goes back, or if work is left undone.
/// Whatever a client sends is answered with an AMQP error, and never with a panic.
///
/// A clone is a checkpoint: the topology and the queues are shared until one side changes them.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Broker {
    profile: &'static Profile,
    vhosts: SharedMap<Name, Rc<VirtualHost>>,
    users: Rc<SharedMap<Name, User>>,
    queues: SharedMap<QueueId, Rc<Queue>>,
    connections: SharedMap<ConnectionId, Connection>,
    channels: SharedMap<ChannelId, Channel>,
    /// The channel behind each direct reply-to address.
    reply_listeners: SharedMap<Address, ChannelId>,
    /// These queues have tried all their dead letters, and wait for something to change.
    paused_forwarders: Vec<QueueId>,
    delayed: DelayedMessages,
    stand_ins: Rc<SharedSet<StandIn>>,
    #[borsh(skip)]
    pattern_cache: PatternCache,
    memory: Memory,
    live: Option<Live>,
    #[borsh(skip)]
    work: VecDeque<Work>,
    serials: Serials,
    now: Millis,
    #[borsh(skip)]
    outputs: VecDeque<Output>,
}

/// The topology and the policies at one moment. Equal versions are the same, and are quick to compare.
#[derive(Clone, Debug)]
pub struct TopologyVersion(Vec<Rc<VirtualHost>>);

impl PartialEq for TopologyVersion {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Rc::as_ptr).eq(other.0.iter().map(Rc::as_ptr))
    }
}

/// The last number used for each thing that the broker counts or names.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Serials {
    queue: u64,
    restart: u64,
    publish: u64,
    queue_name: u64,
    consumer_tag: u64,
    reply_address: u64,
}

fn next(serial: &mut u64) -> u64 {
    *serial += 1;
    *serial
}

/// It borrows only the queues, so the rest of the broker stays within reach.
fn existing(queues: &mut SharedMap<QueueId, Rc<Queue>>, id: QueueId) -> &mut Queue {
    unshared(queues.get_mut(&id).expect("the caller has just seen the queue"))
}

impl Default for Broker {
    fn default() -> Self {
        Self::new(Version::default())
    }
}

impl Broker {
    /// Makes a broker as it is when it has just been installed.
    pub fn new(version: Version) -> Self {
        let Login { virtual_host, user, password, .. } = Login::guest();
        let mut vhost = VirtualHost::new(&virtual_host);
        vhost.permissions.insert(user.clone(), Permissions::full());
        let guest = User { password: Some(password), tags: vec!["administrator".into()] };
        let (mut vhosts, mut users) = (SharedMap::new(), SharedMap::new());
        vhosts.insert(virtual_host, Rc::new(vhost));
        users.insert(user, guest);
        Self {
            profile: version.profile(),
            vhosts,
            users: Rc::new(users),
            queues: SharedMap::new(),
            connections: SharedMap::new(),
            channels: SharedMap::new(),
            reply_listeners: SharedMap::new(),
            paused_forwarders: Vec::new(),
            delayed: DelayedMessages::default(),
            stand_ins: Rc::default(),
            pattern_cache: PatternCache::default(),
            memory: Memory::default(),
            live: None,
            work: VecDeque::new(),
            serials: Serials::default(),
            now: 0,
            outputs: VecDeque::new(),
        }
    }

    pub fn profile(&self) -> &'static Profile {
        self.profile
    }

    pub fn handle(&mut self, now: Millis, input: Input) {
        self.begin_input(now);
        if !self.paused_forwarders.is_empty() && input.may_help_held_letters() {
            self.resume_forwarding();
        }
        match input {
            Input::Method(channel, request) => self.read(channel, request),
            Input::Urgent(channel, request) => self.receive(channel, request),
            Input::TrustedLogin(connection, login, trust) => self.open_connection(connection, login, trust),
            Input::Dropped(connection) => self.close_connection(connection, Ending::Dropped),
            Input::Landed(transit) => match transit.held_by {
                Some(held_by) => self.land_held_letter(*transit, held_by),
                None => _ = self.land_copy(*transit),
            },
            Input::WrongPassword(connection, mechanism) => {
                self.refuse_login(connection, Fault::LoginRefused { mechanism })
            }
            Input::WireFault(channel, fault) => self.fail_on_wire(channel, fault),
            Input::FellSilent { connection, seconds, silent_for } => {
                self.close_connection(connection, Ending::MissedHeartbeats { seconds, silent_for })
            }
            Input::CaughtUp(connection) => self.catch_up(connection),
            Input::Pulse(connection, pulse) => self.note_pulse(connection, pulse),
            Input::Timer(Timer::ChannelChecks(channel)) => self.check_oldest_delivery(channel),
            Input::Timer(Timer::DeliveriesOverdue(queue)) => self.take_back_overdue(queue),
            Input::Timer(Timer::HeartbeatsMissed(connection)) => self.drop_silent(connection),
            Input::Timer(Timer::DelayEnds) => self.end_delay(),
            Input::Timer(Timer::HeadExpires(queue)) => self.check_head(queue),
            Input::Timer(Timer::QueueExpires(queue)) => self.remove_unused_queue(queue),
            Input::Timer(Timer::RetryDue(queue)) => self.release_retries(queue),
            Input::Timer(Timer::DeadLettersDue(queue)) => self.retry_letters(queue),
        }
    }

    pub fn operate(&mut self, now: Millis, operation: Operation) {
        self.begin_input(now);
        self.resume_forwarding();
        match operation {
            Operation::Ctl(command) => self.control(command),
            Operation::Restart => self.restart(),
            Operation::StandIn(it) => _ = Rc::make_mut(&mut self.stand_ins).insert(it),
        }
    }

    fn begin_input(&mut self, now: Millis) {
        debug_assert!(now >= self.now, "the time went back from {} to {now}", self.now);
        debug_assert!(!self.has_work(), "an input came before the work of the last one was done");
        self.now = now;
    }

    /// The total at which the memory alarm goes off. A new broker has none.
    pub fn limit_memory(&mut self, now: Millis, limit: usize) {
        self.now = now;
        self.memory.set_limit(limit);
    }

    /// Shares the matching of policies with the other brokers that have this cache.
    pub fn use_pattern_cache(&mut self, cache: PatternCache) {
        self.pattern_cache = cache;
    }

    /// Does one piece of pending work, and tells whether there was any. It always runs out.
    pub fn work(&mut self) -> bool {
        let Some(work) = self.work.pop_front() else { return self.review_memory() };
        match work {
            Work::Serve(queue) => self.serve(queue),
            Work::Resume(connection) => self.resume(connection),
            Work::Settle(settlement) => self.settle(settlement),
            Work::AutoAck(queue) => self.auto_ack(queue),
            Work::Forward(queue) => self.forward(queue),
            Work::LetterAnswered { source, serial, taken_by } => self.count_answer(source, serial, taken_by),
            Work::Unblock(channel) => self.unblock_consumers(channel),
            Work::ServeHeldBack(channel) => self.serve_held_back(channel),
            Work::Landed { channel, serial, accepted } => self.count_landed(channel, serial, accepted),
            Work::Reply(channel, reply) => self.send(channel, *reply),
            Work::FailCommit(channel) => self.fail_commit(channel),
            Work::Cancel(channel, consumer_tag) => {
                self.send(channel, Reply::Cancel(Cancel { consumer_tag, nowait: true }))
            }
        }
        true
    }

    pub fn has_work(&self) -> bool {
        !self.work.is_empty() || self.memory.has_work()
    }

    #[inline]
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

    pub fn exchanges(&self) -> impl Iterator<Item = &Rc<Exchange>> {
        self.vhosts.values().flat_map(|vhost| vhost.exchanges.values())
    }

    pub fn vhost_names(&self) -> impl Iterator<Item = &Name> {
        self.vhosts.keys()
    }

    pub fn policies(&self, vhost: &Name) -> impl Iterator<Item = &Rc<Policy>> {
        self.vhosts.get(vhost).into_iter().flat_map(|vhost| vhost.policies.values())
    }

    /// Counts the exchanges, queues and bindings.
    pub fn topology_size(&self) -> usize {
        self.exchanges().fold(self.queues.len(), |total, exchange| total + 1 + exchange.binding_count())
    }

    pub fn topology_version(&self) -> TopologyVersion {
        TopologyVersion(self.vhosts.values().cloned().collect())
    }

    /// Estimates the bytes that a clone would keep alive and no earlier clone does, leaving out the topology.
    pub fn fresh_bytes(&self) -> usize {
        self.queues.fresh_bytes(&|queue| if Rc::strong_count(queue) == 1 { queue.fresh_bytes() } else { 0 })
            + self.channels.fresh_bytes(&Channel::fresh_bytes)
            + self.connections.fresh_bytes(&|_| 0)
            + self.delayed.fresh_bytes()
            + self.vhosts.len() * size_of::<(Name, Rc<VirtualHost>)>()
            + self.memory.waiting * (size_of::<Request>() + size_of::<Publish>())
            + self.work.len() * size_of::<Work>()
    }

    pub fn is_connected(&self, connection: ConnectionId) -> bool {
        self.connections.contains_key(&connection)
    }

    pub fn channel_info(&self, channel: ChannelId) -> Option<ChannelInfo> {
        Some(self.channels.get(&channel)?.info())
    }

    pub fn is_open(&self, channel: ChannelId) -> bool {
        self.channels.contains_key(&channel)
    }

    fn queue_id(&self, address: &Address) -> Option<QueueId> {
        self.vhosts.get(&address.vhost)?.queues.get(&address.name).copied()
    }

    fn queue_mut(&mut self, id: QueueId) -> Option<&mut Queue> {
        self.queues.get_mut(&id).map(unshared)
    }

    fn existing_queue_mut(&mut self, id: QueueId) -> &mut Queue {
        existing(&mut self.queues, id)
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
