//! The broker, the clock, and the three legs that take time.
//!
//! The broker's [timeouts](Timer::is_timeout) strike when their time comes, but do not make it come. So a client
//! that holds a message while nothing else is going on leaves the network at rest.

use std::{collections::VecDeque, fmt::Debug, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    RemoteInput,
    agenda::{Agenda, ClientTimer, Flight, Pending, Ticket},
};
use crate::{
    amqp::{ChannelId, ConnectionId, Delivery, MessageId, Millis, Name, Reply, Request},
    broker::{Broker, Fact, Input, Operation, Output, PatternCache, Pulse, Timer, Version},
    shared_map::SharedMap,
};

#[derive(Clone, Debug)]
pub enum NetworkEvent {
    Fact(Fact),
    /// A method reaches a client.
    Reply(ChannelId, Reply),
    /// A publish finds its channel closed.
    Unheard(ChannelId, MessageId),
    ClientTimer(ClientTimer),
}

/// Listens in on a network.
pub(super) trait Tap: Debug {
    fn observe(&self, network: &Network, tap_event: TapEvent);
}

pub(super) enum TapEvent<'a> {
    Departs(Ticket, &'a Pending),
    Arrives(Ticket),
    Recalled(Ticket),
    /// A connection of this name is about to log in.
    Connects(&'a Name),
    /// An input with legs of zero, which the broker has yet to see.
    Call(&'a Input),
    /// A method that answers a call.
    Answer(ChannelId, &'a Reply),
    /// A real program does something that the run has yet to see. If it is logging in, it gets this connection.
    Remote(&'a RemoteInput, ConnectionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum TimerId {
    Timer(Timer),
    ClientTimer(ClientTimer),
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
#[borsh(init = index_timers)]
pub struct Network {
    broker: Broker,
    agenda: Agenda,
    now: Millis,
    delay: Millis,
    /// When the last thing to set out arrives. After the delay is cut, nothing may pass it.
    last_arrival: Millis,
    #[borsh(skip)]
    travelling: usize,
    /// What set out before this travelled together with the last thing to arrive. The rest is one leg later.
    next_leg: Ticket,
    /// The weight of the methods that are travelling.
    #[borsh(skip)]
    carried: usize,
    #[borsh(skip)]
    timers: SharedMap<TimerId, Ticket>,
    /// So many of the timers are timeouts.
    #[borsh(skip)]
    timeouts: usize,
    #[borsh(skip)]
    events: VecDeque<NetworkEvent>,
    is_answering: bool,
    #[borsh(skip)]
    tap: Option<Rc<dyn Tap>>,
}

impl Pending {
    /// A copy for a queue is counted by the broker.
    fn weight(&self) -> usize {
        match self {
            Self::ToBroker(_, request) => request.weight(),
            Self::ToClient(_, reply) => reply_weight(reply),
            Self::ToQueue(_) | Self::Timer(_) | Self::ClientTimer(_) => 0,
        }
    }
}

fn reply_weight(reply: &Reply) -> usize {
    match reply {
        Reply::Deliver { delivery: Delivery { message, .. }, .. } | Reply::Return { message, .. } => {
            message.weight()
        }
        _ => 1,
    }
}

impl Network {
    pub fn new(delay: Millis) -> Self {
        Self::with_version(Version::default(), delay)
    }

    pub fn with_version(version: Version, delay: Millis) -> Self {
        Self { broker: Broker::new(version), delay, ..Self::default() }
    }

    pub fn broker(&self) -> &Broker {
        &self.broker
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    pub fn set_delay(&mut self, delay: Millis) {
        self.delay = delay;
    }

    pub fn limit_memory(&mut self, limit: usize) {
        self.broker.limit_memory(self.now, limit);
    }

    pub(super) fn go_live(&mut self) {
        self.broker.go_live();
    }

    pub(super) fn set_start_date(&mut self, date: Millis) {
        self.broker.set_start_date(date);
    }

    pub(super) fn use_pattern_cache(&mut self, cache: PatternCache) {
        self.broker.use_pattern_cache(cache);
    }

    pub(super) fn carried(&self) -> usize {
        self.carried
    }

    pub fn flights(&self) -> impl Iterator<Item = Flight<'_>> {
        self.agenda.iter().map(|(_, flight)| flight)
    }

    pub(super) fn flights_with_tickets(&self) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        self.agenda.iter()
    }

    pub(super) fn next_leg(&self) -> Ticket {
        self.next_leg
    }

    pub(super) fn set_tap(&mut self, tap: Rc<dyn Tap>) {
        self.tap = Some(tap);
    }

    pub(super) fn tell_tap(&self, tap_event: TapEvent) {
        if let Some(tap) = &self.tap {
            tap.observe(self, tap_event);
        }
    }

    pub fn pending_count(&self) -> usize {
        self.agenda.len()
    }

    pub(super) fn fresh_bytes(&self) -> usize {
        let lists = self.timers.fresh_bytes(&|_| 0) + self.events.len() * size_of::<NetworkEvent>();
        lists + self.agenda.fresh_bytes() + self.broker.fresh_bytes()
    }

    /// When the last thing that is on its way arrives.
    pub fn busy_until(&self) -> Option<Millis> {
        (self.travelling > 0).then_some(self.last_arrival)
    }

    /// Returns when the next timer is due, if nothing is on its way.
    pub(super) fn quiet_until(&self) -> Option<Millis> {
        Some(self.agenda.first().filter(|_| self.travelling == 0)?.due)
    }

    pub fn is_at_rest(&self) -> bool {
        !self.keeps_time_passing() && self.events.is_empty() && !self.broker.has_work()
    }

    fn keeps_time_passing(&self) -> bool {
        self.agenda.len() > self.timeouts || self.agenda.first().is_some_and(|ticket| ticket.due <= self.now)
    }

    /// Puts a client's method on its way to the broker.
    pub fn send(&mut self, channel: ChannelId, request: Request) {
        self.depart(Pending::ToBroker(channel, request));
    }

    pub fn set_client_timer(&mut self, timer: ClientTimer, after: Option<Millis>) {
        self.set_timer(TimerId::ClientTimer(timer), after.map(|span| self.now + span));
    }

    pub fn time_left(&self, timer: ClientTimer) -> Option<Millis> {
        self.timers.get(&TimerId::ClientTimer(timer)).map(|ticket| ticket.due - self.now)
    }

    /// Adds a fact to those that the broker has told.
    pub(super) fn report(&mut self, fact: Fact) {
        self.events.push_back(NetworkEvent::Fact(fact));
    }

    /// Lists the facts that [`Network::next`] has yet to hand out.
    pub(super) fn facts_so_far(&self) -> impl Iterator<Item = &Fact> {
        self.events
            .iter()
            .filter_map(|event| if let NetworkEvent::Fact(fact) = event { Some(fact) } else { None })
    }

    /// Tells whether what is happening comes of a method that has travelled, and not of one with legs of zero.
    pub(super) fn is_answering(&self) -> bool {
        self.is_answering
    }

    pub(super) fn forget_events(&mut self) {
        self.events.clear();
    }

    /// The next thing to happen no later than `until`. If there is none, the clock stays where it is.
    pub fn next(&mut self, until: Millis) -> Option<NetworkEvent> {
        self.advance(until, false)
    }

    /// As [`Network::next`]. If the caller `waits`, time passes even at rest, so that timeouts strike.
    pub fn advance(&mut self, until: Millis, waits: bool) -> Option<NetworkEvent> {
        loop {
            if let Some(network_event) = self.events.pop_front() {
                return Some(network_event);
            }
            if self.broker.work() {
                self.collect(None);
                continue;
            }
            let ticket = self
                .agenda
                .first()
                .filter(|ticket| ticket.due <= until && (waits || self.keeps_time_passing()))?;
            self.now = ticket.due;
            self.process_due(ticket);
        }
    }

    /// Lets time pass in which nothing is due.
    pub fn idle_until(&mut self, time: Millis) {
        debug_assert!(self.agenda.first().is_none_or(|ticket| ticket.due >= time));
        self.now = self.now.max(time);
    }

    /// Gives the broker an input with legs of zero, and returns its answers on that connection.
    ///
    /// What the connection has already sent gets there first, so that nothing is overtaken but what a
    /// memory alarm leaves unread.
    pub fn call(&mut self, connection: ConnectionId, input: Input) -> Vec<(ChannelId, Reply)> {
        let from_here = |what: &Pending| match what {
            Pending::ToBroker(channel, _) => channel.connection == connection,
            Pending::ToQueue(transit) => {
                transit.publisher().is_some_and(|channel| channel.connection == connection)
            }
            Pending::ToClient(..) | Pending::Timer(_) | Pending::ClientTimer(_) => false,
        };
        let mut unsearched = Ticket::default();
        loop {
            self.finish_work();
            let search = |_| self.agenda.iter_from(unsearched).find(|(_, flight)| from_here(flight.what));
            let Some((ticket, _)) = self.busy_until().and_then(search) else { break };
            unsearched = ticket.min(self.agenda.next_ticket(self.now + self.delay));
            self.process_due(ticket);
        }
        self.tell_tap(TapEvent::Call(&input));
        self.is_answering = false;
        let input = match input {
            Input::Method(channel, request) => Input::Urgent(channel, request),
            other => other,
        };
        self.broker.handle(self.now, input);
        self.collect(Some(connection))
    }

    /// Tells the broker at once. Unlike [`Network::call`], it leaves alone what is on its way.
    pub fn pulse(&mut self, connection: ConnectionId, pulse: Pulse) {
        self.finish_work();
        self.broker.handle(self.now, Input::Pulse(connection, pulse));
        self.collect(None);
    }

    /// Gives the broker an input that no method carries. What comes of it is told as if one had.
    pub(super) fn give(&mut self, input: Input) {
        self.finish_work();
        self.is_answering = true;
        self.broker.handle(self.now, input);
        self.collect(None);
    }

    fn finish_work(&mut self) {
        while self.broker.work() {
            self.collect(None);
        }
    }

    pub fn operate(&mut self, operation: Operation) {
        self.finish_work();
        self.is_answering = false;
        self.broker.operate(self.now, operation);
        self.collect(None);
    }

    /// Takes back what is on its way to a client that is no longer there to read it.
    pub fn recall(&mut self, channel: ChannelId) -> Vec<Reply> {
        let to_here = |what: &Pending| matches!(what, Pending::ToClient(to, _) if *to == channel);
        let tickets: Vec<_> =
            self.agenda.iter().filter(|(_, flight)| to_here(flight.what)).map(|entry| entry.0).collect();
        self.travelling -= tickets.len();
        tickets.iter().for_each(|ticket| self.tell_tap(TapEvent::Recalled(*ticket)));
        let unread = tickets.into_iter().filter_map(|ticket| match self.agenda.remove(ticket)? {
            Pending::ToClient(_, reply) => Some(reply),
            _ => None,
        });
        let unread: Vec<_> = unread.collect();
        self.carried -= unread.iter().map(reply_weight).sum::<usize>();
        unread
    }

    fn process_due(&mut self, ticket: Ticket) {
        let Some(what) = self.agenda.remove(ticket) else { return };
        self.tell_tap(TapEvent::Arrives(ticket));
        self.carried -= what.weight();
        self.is_answering = matches!(what, Pending::ToBroker(..));
        match &what {
            Pending::Timer(timer) => self.set_timer(TimerId::Timer(*timer), None),
            Pending::ClientTimer(timer) => self.set_timer(TimerId::ClientTimer(*timer), None),
            Pending::ToBroker(..) | Pending::ToQueue(_) | Pending::ToClient(..) => {
                self.travelling -= 1;
                if ticket >= self.next_leg {
                    self.next_leg = self.agenda.next_ticket(self.now);
                }
            }
        }
        let input = match what {
            Pending::ToClient(channel, reply) => {
                return self.events.push_back(NetworkEvent::Reply(channel, reply));
            }
            Pending::ClientTimer(timer) => return self.events.push_back(NetworkEvent::ClientTimer(timer)),
            Pending::ToBroker(channel, Request::Publish(publish)) if !self.broker.is_open(channel) => {
                return self.events.push_back(NetworkEvent::Unheard(channel, publish.id));
            }
            Pending::ToBroker(channel, request) => Input::Method(channel, request),
            Pending::ToQueue(transit) => Input::Landed(transit),
            Pending::Timer(timer) => Input::Timer(timer),
        };
        self.broker.handle(self.now, input);
        self.collect(None);
    }

    /// Passes on the broker's outputs, except its methods for `caller`, which it returns.
    fn collect(&mut self, caller: Option<ConnectionId>) -> Vec<(ChannelId, Reply)> {
        let mut replies = Vec::new();
        while let Some(output) = self.broker.next_output() {
            match output {
                Output::Send(channel, reply) if Some(channel.connection) == caller => {
                    self.tell_tap(TapEvent::Answer(channel, &reply));
                    replies.push((channel, reply));
                }
                Output::Send(channel, reply) => self.depart(Pending::ToClient(channel, reply)),
                Output::Copy(transit) => self.depart(Pending::ToQueue(transit)),
                Output::Timer(timer, at) => self.set_timer(TimerId::Timer(timer), at),
                Output::Fact(fact) => self.events.push_back(NetworkEvent::Fact(fact)),
            }
        }
        replies
    }

    fn depart(&mut self, what: Pending) {
        self.last_arrival = self.busy_until().unwrap_or(0).max(self.now + self.delay);
        self.travelling += 1;
        self.carried += what.weight();
        self.tell_tap(TapEvent::Departs(self.agenda.next_ticket(self.last_arrival), &what));
        self.agenda.add(self.now, self.last_arrival, what);
    }

    fn index_timers(&mut self) {
        for (ticket, flight) in self.agenda.iter() {
            if let Pending::Timer(timer) = flight.what {
                self.timers.insert(TimerId::Timer(*timer), ticket);
                self.timeouts += usize::from(timer.is_timeout());
            }
        }
    }

    fn set_timer(&mut self, id: TimerId, at: Option<Millis>) {
        let timeouts = usize::from(matches!(id, TimerId::Timer(timer) if timer.is_timeout()));
        if let Some(ticket) = self.timers.remove(&id) {
            self.timeouts -= timeouts;
            self.agenda.remove(ticket);
        }
        if let Some(at) = at {
            let what = match id {
                TimerId::Timer(timer) => Pending::Timer(timer),
                TimerId::ClientTimer(timer) => Pending::ClientTimer(timer),
            };
            self.timeouts += timeouts;
            self.timers.insert(id, self.agenda.add(self.now, at.max(self.now), what));
        }
    }
}
