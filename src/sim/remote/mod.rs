//! A live run, whose clients are real programs at the other end of sockets.
//!
//! The server gives its run what the sockets say, and logs it. The page gives the log to a run of its own.
//! Both have legs of zero, and finish all that an input sets off before they take the next, so they agree.

mod client;
mod clients;
mod latest_error;
mod legs;
mod observing;
mod usage;

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

pub use client::{Introduction, RemoteClient, RemoteCounts};
pub(super) use clients::RemoteClients;
pub(super) use latest_error::LatestError;
pub use legs::LEG;
pub use usage::{RemoteRole, Sample, Source, Target, Terms, Usage};

use super::{Event, Problem, Scenario, Simulation, Step, administration::password, network::TapEvent};
use crate::{
    amqp::{
        Address, Body, ChannelId, ConnectionId, Millis, Name, Reply, Request, WireFault, wire::Transmission,
    },
    broker::{Input, LIVE_MEMORY_LIMIT},
};

/// What a real program does.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum RemoteInput {
    /// It has sent `connection.start-ok`, and gets the [next connection](super::ClientRegistry::next_connection).
    Connects(Rc<Introduction>),
    /// It has sent a whole method. `frames` are the bytes as they came, with those of its content.
    Says { channel: ChannelId, said: Transmission, frames: Body },
    /// It has broken the protocol, so the broker closes the channel or the connection.
    Breaks(ChannelId, Box<WireFault>),
    /// It has missed its heartbeats, so the broker drops the connection.
    FallsSilent { connection: ConnectionId, silent_for: Millis },
    /// All that it was sent has been written. This is due when the broker
    /// [awaits](crate::broker::Broker::awaits_catching_up) it.
    CatchesUp(ConnectionId),
    /// Its socket has closed, for whatever reason. Nothing follows on this connection.
    HangsUp(ConnectionId),
}

/// What a live run has for its server.
#[derive(Debug)]
pub enum Outcome {
    Step(Step),
    /// A method is to be written to a program's socket.
    Reply(ChannelId, Reply),
}

impl Simulation {
    /// Starts a live run with the scenario's topology, and without its clients.
    ///
    /// Programs may delete or change any of it, so from then on it is the broker's alone, and the scenario keeps
    /// only what an administrator set.
    pub fn live(mut scenario: Scenario) -> Self {
        scenario.network_delay_ms = 0;
        scenario.publish_form = None;
        scenario.producers.clear();
        scenario.consumers.clear();
        let owned = scenario.queues.extract_if(.., |queue| queue.exclusive_to.is_some());
        let owned: Vec<_> = owned.map(|queue| queue.address()).collect();
        scenario.bindings.retain(|binding| binding.queue().is_none_or(|queue| !owned.contains(&queue)));

        let mut simulation = Self::new(Rc::new(scenario.clone()));
        scenario.exchanges.clear();
        scenario.queues.clear();
        scenario.bindings.clear();
        scenario.positions.clear();
        scenario.notes.clear();
        scenario.import_report.clear();
        simulation.scenario = Rc::new(scenario);
        simulation.forget_given_names();
        simulation.is_live = true;
        simulation.registry.has_real_programs = true;
        simulation.network.go_live();
        // A file that lowers the limit means to show the alarm.
        if simulation.scenario.memory_limit_messages == Scenario::default().memory_limit_messages {
            simulation.network.limit_memory(LIVE_MEMORY_LIMIT);
        }
        simulation
    }

    /// Gives a live run the date of its time 0, in milliseconds since 1970, before any program connects.
    pub fn started_at(mut self, date: Millis) -> Self {
        self.network.set_start_date(date);
        self
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    /// Tells whether the last input has had all its effects, so that only timers are pending.
    pub fn is_between_inputs(&self) -> bool {
        self.pending_events.is_empty() && self.network.busy_until().is_none() && !self.broker().has_work()
    }

    /// Lists the programs that are connected, and the last few that have left.
    pub fn remote_clients(&self) -> impl Iterator<Item = &RemoteClient> {
        self.remote.iter()
    }

    /// Also lists a program's earlier connections that are still open.
    pub fn remote_connections(&self) -> impl Iterator<Item = &RemoteClient> {
        self.remote.connections()
    }

    pub fn remote_client_on(&self, connection: ConnectionId) -> Option<&RemoteClient> {
        self.remote.on(connection)
    }

    /// Returns the exchange and the routing key of the last message that the user published to a live run.
    pub fn published_by_hand(&self) -> Option<&(Address, Name)> {
        self.remote.published_by_hand.as_ref()
    }

    pub fn remote_client(&self, name: &Name) -> Option<&RemoteClient> {
        self.remote.named(name)
    }

    /// Lets time pass in which nothing is due. A server first takes every [outcome](Self::next_outcome) up to it.
    pub fn idle_until(&mut self, time: Millis) {
        self.network.idle_until(time);
    }

    /// Does what [`Action::Remote`](super::Action::Remote) does, without copying the input.
    pub fn take_remote(&mut self, input: RemoteInput) {
        self.network.tell_tap(TapEvent::Remote(&input, self.registry.next_connection()));
        match input {
            RemoteInput::Connects(introduction) => self.on_remote_login(introduction),
            RemoteInput::Says { channel, said: Transmission::Request(request), .. } => {
                self.on_remote_request(channel, request)
            }
            RemoteInput::Says { channel, said: Transmission::TuneOk(tuning), .. } => {
                self.remote.on_mut(channel.connection).into_iter().for_each(|it| it.tuning = Some(tuning))
            }
            RemoteInput::Says { .. } => {}
            RemoteInput::Breaks(channel, fault) => self.network.give(Input::WireFault(channel, fault)),
            RemoteInput::FallsSilent { connection, silent_for } => {
                let tuning = self.remote.on_mut(connection).and_then(|client| client.tuning);
                let seconds = tuning.map_or(0, |tuning| tuning.heartbeat);
                self.network.give(Input::FellSilent { connection, seconds, silent_for });
            }
            RemoteInput::CatchesUp(connection) => self.network.give(Input::CaughtUp(connection)),
            RemoteInput::HangsUp(connection) => {
                self.network.give(Input::Dropped(connection));
                self.remote.leave(connection, self.now(), &mut self.registry);
            }
        }
    }

    /// Returns the connection of a program that is logged in.
    pub fn remote_connection(&self, name: &Name) -> Result<ConnectionId, Problem> {
        let connection = self.remote_client(name).map(|client| client.connection);
        connection
            .filter(|it| self.broker().is_connected(*it))
            .ok_or_else(|| Problem::NotConnected(name.clone()))
    }

    /// The server then closes the socket, with nothing said.
    pub(super) fn drop_remote(&mut self, name: &Name) -> Result<Event, Problem> {
        let connection = self.remote_connection(name)?;
        self.network.call(connection, Input::Dropped(connection));
        Ok(Event::Dropped { connection: name.clone(), clients: Vec::new() })
    }

    /// The broker refuses a password at once, and the virtual host only when it is named.
    fn on_remote_login(&mut self, introduction: Rc<Introduction>) {
        let connection = self.remote.join(introduction.clone(), self.now(), &mut self.registry);
        if !introduction.has_right_password {
            self.network.give(Input::WrongPassword(connection, introduction.mechanism.clone()));
        }
    }

    fn on_remote_request(&mut self, channel: ChannelId, mut request: Request) {
        self.recognise_remote(channel, &request);
        let Some(client) = self.remote.on_mut(channel.connection) else { return };
        let answers = client.note_request(channel, &request, self.network.broker(), self.network.now());
        self.pending_events.extend(answers);
        match &mut request {
            Request::ConnectionOpen(login) => {
                client.vhost = login.virtual_host.clone();
                login.user = client.introduction.user.clone();
                // The server has checked the real one, which the engine never sees.
                login.password = password();
                login.heartbeat = client.tuning.map_or(0, |tuning| tuning.heartbeat);
            }
            Request::Publish(publish) => {
                self.last_message.0 += 1;
                publish.id = self.last_message;
                let messages = vec![Rc::new(publish.clone().into_message())];
                client.note_publish(&messages[0], publish.mandatory);
                self.pending_events.push_back(Event::Sent {
                    client: client.name.clone(),
                    messages,
                    as_calls: publish.properties.reply_to.is_some()
                        && publish.properties.correlation_id.is_some(),
                });
            }
            _ => {}
        }
        self.network.send(channel, request);
    }

    /// Notes a method that reaches a real program, and tells whether the channel is a real program's.
    pub(super) fn on_remote_reply(&mut self, channel: ChannelId, reply: &Reply) -> bool {
        let Some(client) = self.remote.on_mut(channel.connection) else { return false };
        self.pending_events.extend(client.note_reply(channel, reply));
        true
    }
}
