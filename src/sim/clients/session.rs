//! How a client comes and goes.

use std::{
    mem::{replace, take},
    rc::Rc,
};

use super::{CallState, Job, Presence};
use crate::{
    amqp::{ChannelId, Close, ConfirmSelect, ConnectionId, Login, Name, NoFields, Reply, Request},
    broker::{Input, Trust},
    sim::{
        ClientTimer, Event, LoginSpec, Simulation, Transactions, administration::password, network::TapEvent,
    },
};

/// Who a client is if it names no user. The broker does not list it, and lets it do everything.
pub const LAB_USER: &str = "amqp-lab";

/// A client that is about to connect, with the exchanges that feed those of its queues that are not there.
pub(in crate::sim) struct Arrival(Name, Vec<Name>);

impl Simulation {
    pub(in crate::sim) fn set_up(&mut self) {
        self.set_up_administration();
        self.declare_topology();
        self.set_up_topic_permissions();
        let scenario = self.scenario.clone();
        scenario.vhosts.iter().for_each(|vhost| self.put_limits(vhost));
        for (name, _) in scenario.clients() {
            self.ensure_client(name);
            if scenario.consumer(name).is_none_or(|consumer| consumer.connected) {
                self.connect(name);
            }
        }
    }

    /// The channel that the client will open: on the connection that it shares, or on a new one.
    fn reserve_channel(&mut self, name: &Name, login: &LoginSpec) -> (ChannelId, bool) {
        let shares = |other: &(&Name, &LoginSpec)| {
            login.connection.is_some() && other.1.connection == login.connection
        };
        let open = self.scenario.clients().filter(shares).find_map(|(other, _)| {
            Some(self.clients.get(other)?.channel()?.connection)
                .filter(|connection| self.broker().is_connected(*connection))
        });
        let connection =
            open.unwrap_or_else(|| self.registry.add_connection(login.connection.as_ref().unwrap_or(name)));
        (self.registry.add_channel(connection, name), open.is_none())
    }

    /// `trust` is for a login that names no user.
    pub(super) fn log_in(
        &mut self,
        connection: ConnectionId,
        LoginSpec { vhost, user, heartbeat_s, .. }: &LoginSpec,
        trust: Trust,
    ) {
        let name = user.clone().unwrap_or(LAB_USER.into());
        let login =
            Login { virtual_host: vhost.clone(), user: name, password: password(), heartbeat: *heartbeat_s };
        self.network.tell_tap(TapEvent::Connects(self.registry.name(connection)));
        self.send_input(
            connection,
            match user {
                Some(_) => Input::Method(connection.channel(0), Request::ConnectionOpen(login)),
                None => Input::TrustedLogin(connection, login, trust),
            },
        );
    }

    /// A method with legs of zero. Returns the broker's last answer.
    pub(super) fn call(&mut self, channel: ChannelId, request: Request) -> Option<Reply> {
        // A client that has just been told of an error says no more.
        let speaks = self.broker().is_open(channel) || matches!(request, Request::ChannelOpen(_));
        speaks.then(|| self.send_input(channel.connection, Input::Method(channel, request)))?
    }

    fn send_input(&mut self, connection: ConnectionId, input: Input) -> Option<Reply> {
        let replies = self.network.call(connection, input);
        replies.iter().for_each(|(channel, reply)| self.on_reply(*channel, reply.clone()));
        replies.into_iter().next_back().map(|(_, reply)| reply)
    }

    pub(in crate::sim) fn arrival(&self, name: &Name) -> Arrival {
        let read = self.scenario.queues_read_by(name);
        let missing: Vec<_> = read.iter().filter(|queue| self.queue(queue).is_none()).collect();
        let bindings = self.scenario.bindings_to_each(missing.iter().copied());
        let mut sources: Vec<_> = missing
            .iter()
            .flat_map(|queue| &bindings[*queue])
            .map(|binding| binding.source.clone())
            .collect();
        sources.dedup();
        Arrival(name.clone(), sources)
    }

    pub(in crate::sim) fn arrived(&self, Arrival(client, newly_bound_to): Arrival) -> Event {
        if self.clients.get(&client).and_then(|client| client.channel()).is_none() {
            return Event::TriesToConnect { client };
        }
        let queues = self
            .scenario
            .queues_read_by(&client)
            .iter()
            .map(|queue| self.queue_name(queue).clone())
            .collect();
        Event::Connected { client, queues, newly_bound_to }
    }

    /// Connects, declares what the client relies on, and subscribes. One that is up only catches up.
    pub(in crate::sim) fn connect(&mut self, name: &Name) -> Event {
        let (arrival, scenario) = (self.arrival(name), self.scenario.clone());
        self.ensure_client(name);
        if self.clients[name].channel().is_some_and(|channel| !self.broker().is_open(channel)) {
            self.disconnect(name, Presence::Down);
        }
        let is_new = self.clients[name].channel().is_none();
        if let Some(login) = scenario.login(name).filter(|_| is_new) {
            let (channel, needs_login) = self.reserve_channel(name, login);
            self.client_mut(name).presence = Presence::Up(channel);
            if needs_login {
                self.log_in(channel.connection, login, Trust::Client);
            }
            if self.broker().is_connected(channel.connection) {
                self.call(channel, Request::ChannelOpen(NoFields {}));
            }
            if let Some(producer) = scenario.producer(name) {
                if producer.confirms {
                    self.call(channel, Request::ConfirmSelect(ConfirmSelect::default()));
                }
                if producer.transactions != Transactions::Off {
                    self.call(channel, Request::TxSelect(NoFields {}));
                }
                self.await_next_batch(name);
            }
        }
        self.declare_for(name);
        self.subscribe(name, is_new);
        self.arrived(arrival)
    }

    /// The clients that are up on this connection.
    pub fn clients_on(&self, connection: ConnectionId) -> impl Iterator<Item = (&Name, ChannelId)> {
        let up = self.clients.iter().filter_map(|(name, client)| Some((name, client.channel()?)));
        up.filter(move |(_, channel)| channel.connection == connection)
    }

    /// The others on the client's connection.
    pub(in crate::sim) fn others_on_connection(&self, name: &Name) -> Vec<Name> {
        let channel = self.clients.get(name).and_then(|client| client.channel());
        let all = channel.into_iter().flat_map(|channel| self.clients_on(channel.connection));
        all.map(|(other, _)| other.clone()).filter(|other| other != name).collect()
    }

    /// A client that goes away closes its connection properly, and one that goes down just drops it.
    /// If others share the connection, only its channel closes.
    pub(in crate::sim) fn disconnect(&mut self, name: &Name, presence: Presence) {
        let alone = self.others_on_connection(name).is_empty();
        let Some(client) = self.clients.get_mut(name) else { return };
        let Presence::Up(channel) = replace(&mut client.presence, presence) else { return };
        let connection = channel.connection;
        let all_is_well = Close::all_is_well();
        let goodbye = match (alone, presence) {
            (true, Presence::Down) => Some(Input::Dropped(connection)),
            (true, _) => Some(Input::Method(connection.channel(0), Request::ConnectionClose(all_is_well))),
            _ => self
                .broker()
                .is_open(channel)
                .then_some(Input::Method(channel, Request::ChannelClose(all_is_well))),
        };
        goodbye.into_iter().for_each(|goodbye| _ = self.network.call(connection, goodbye));
        self.abandon(name, channel);
    }

    /// Breaks the connection. Returns the clients that go down with it.
    pub(in crate::sim) fn drop_connection(&mut self, connection: ConnectionId) -> Vec<Name> {
        let clients: Vec<_> = self.clients_on(connection).map(|(name, it)| (name.clone(), it)).collect();
        self.network.call(connection, Input::Dropped(connection));
        for (name, channel) in &clients {
            self.client_mut(name).presence = Presence::Down;
            self.abandon(name, *channel);
        }
        clients.into_iter().map(|(name, _)| name).collect()
    }

    pub(super) fn note_close_reply(&mut self, clients: &[Name], close: Reply) {
        let close = Rc::new(close);
        clients.iter().for_each(|name| self.client_mut(name).close_reply = Some(close.clone()));
    }

    /// Lets go of all that the client had on a channel that is now closed.
    fn abandon(&mut self, name: &Name, channel: ChannelId) {
        let client = self.client_mut(name);
        client.lost_channel = Some(channel);
        client.close_reply = None;
        let jobs = take(&mut client.jobs);
        let subscriptions = take(&mut client.subscriptions);
        let unconfirmed: Vec<_> = take(&mut client.unconfirmed).into_iter().map(|(_, id)| id).collect();
        client.answered.clear();
        client.published_on_channel = 0;
        client.is_asking = false;
        client.read_before_blocking = None;
        client.paused = None;
        client.is_held_up = false;
        take(&mut client.subscribed);
        let mut freed: usize = jobs.values().map(Job::weight).sum();
        let waiting = client.calls.iter_mut().filter(|call| call.is_waiting()).map(|call| {
            freed += call.request.weight();
            call.state = CallState::GivenUp;
            ClientTimer::CallTimesOut(channel, call.request.id)
        });
        for timer in
            waiting.chain([ClientTimer::JobDone(channel), ClientTimer::BatchDue(channel)]).collect::<Vec<_>>()
        {
            self.network.set_client_timer(timer, None);
        }
        self.held_by_clients -= freed;

        let held = jobs.values().filter(|job| job.delivery_tag.is_none()).map(|job| job.message.id);
        let unread = self.network.recall(channel).into_iter().filter_map(|reply| match reply {
            Reply::Deliver { consumer_tag, delivery } => {
                subscriptions.get(&consumer_tag)?.auto_ack.then_some(delivery.message.id)
            }
            Reply::Return { message, .. } => Some(message.id),
            _ => None,
        });
        let messages: Vec<_> = held.chain(unread).collect();
        if !messages.is_empty() {
            self.pending_events.push_back(Event::Lost { client: name.clone(), messages });
        }
        if !unconfirmed.is_empty() {
            self.pending_events.push_back(Event::Unconfirmed { client: name.clone(), messages: unconfirmed });
        }
    }
}
