//! The clients' connections as they are now: their channels, and the frames on their way.

use std::collections::HashMap;

use crate::{
    amqp::{
        ChannelId, Close, ConnectionId, MessageId, Name, Reply,
        wire::{FrameKind, Transmission},
    },
    broker::Broker,
    sim::{LAB_USER, Presence, RemoteClient, Simulation},
};

/// How many frames are listed for each direction.
const LISTED_FRAMES: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct ConnectionView {
    pub connection: ConnectionId,
    pub name: Name,
    pub vhost: Name,
    pub user: Name,
    pub state: Status,
    /// Under a memory alarm, whether it is `blocked` already, or only `blocking`.
    pub is_blocked: Option<bool>,
    /// The channels are in the order of their numbers.
    pub channels: Vec<ChannelView>,
    pub to_broker: FramesInFlight,
    pub to_clients: FramesInFlight,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChannelView {
    pub number: u16,
    pub client: Name,
    pub state: Status,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Open,
    /// The broker has closed it.
    Refused(Close),
    /// It ended with no error of its own: the client has died, or the connection has gone.
    Gone,
}

/// What is on its way in one direction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FramesInFlight {
    /// The first to arrive comes first.
    pub frames: Vec<FrameInFlight>,
    /// How many more follow.
    pub unlisted: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameInFlight {
    pub channel: u16,
    pub kind: FrameKind,
    pub method: &'static str,
    pub message: Option<MessageId>,
}

impl ConnectionView {
    /// The connections are in the order of their first clients. A closed one stays while a client of it is down.
    pub fn all(simulation: &Simulation) -> Vec<Self> {
        let mut connections = Vec::<Self>::new();
        let mut places = HashMap::new();
        let broker = simulation.broker();
        let state = |is_open| if is_open { Status::Open } else { Status::Gone };
        for (name, login) in simulation.scenario().clients() {
            let Some((channel, close_reply)) = last_channel(simulation, name) else { continue };
            let connection = channel.connection;
            let place = *places.entry(connection).or_insert_with(|| {
                connections.push(Self {
                    connection,
                    name: simulation.registry().name(connection).clone(),
                    vhost: login.vhost.clone(),
                    user: login.user.clone().unwrap_or(LAB_USER.into()),
                    state: state(broker.is_connected(connection)),
                    is_blocked: (broker.memory().is_alarmed && broker.is_connected(connection))
                        .then(|| broker.is_blocked(connection)),
                    channels: Vec::new(),
                    to_broker: FramesInFlight::default(),
                    to_clients: FramesInFlight::default(),
                });
                connections.len() - 1
            });
            let number = channel.number;
            let channels = &mut connections[place].channels;
            let view = ChannelView { number, client: name.clone(), state: state(broker.is_open(channel)) };
            channels.insert(channels.partition_point(|earlier| earlier.number <= number), view);
            close_reply.into_iter().for_each(|reply| connections[place].note_close(number, reply));
        }
        for client in simulation.remote_connections() {
            // One that has left in good order would only litter the list.
            if broker.is_connected(client.connection) || (client.error.is_some() && !client.vhost.is_empty())
            {
                places.insert(client.connection, connections.len());
                connections.push(Self::of_program(client, broker));
            }
        }
        for (channel, transmission) in simulation.flights().filter_map(|flight| flight.what.transmission()) {
            if let Some(place) = places.get(&channel.connection) {
                connections[*place].add_in_flight(channel.number, &transmission);
            }
        }
        connections
    }

    fn of_program(client: &RemoteClient, broker: &Broker) -> Self {
        let (connection, is_open) = (client.connection, broker.is_connected(client.connection));
        let view = |number, state| ChannelView { number, client: client.name.clone(), state };
        let mut channels: Vec<_> =
            broker.open_channels(connection).map(|it| view(it, Status::Open)).collect();
        let mut state = if is_open { Status::Open } else { Status::Gone };
        match client.error.clone() {
            Some((0, close)) => state = Status::Refused(close),
            Some((number, close)) => {
                let place = channels.partition_point(|earlier| earlier.number < number);
                channels.insert(place, view(number, Status::Refused(close)));
            }
            None => {}
        }
        Self {
            connection,
            name: client.name.clone(),
            vhost: client.vhost.clone(),
            user: client.introduction.user.clone(),
            state,
            is_blocked: (broker.memory().is_alarmed && is_open).then(|| broker.is_blocked(connection)),
            channels,
            to_broker: FramesInFlight::default(),
            to_clients: FramesInFlight::default(),
        }
    }

    fn add_in_flight(&mut self, channel: u16, transmission: &Transmission) {
        if let Transmission::Reply(reply) = transmission {
            self.note_close(channel, reply);
        }
        let direction =
            if transmission.is_from_client() { &mut self.to_broker } else { &mut self.to_clients };
        let method = transmission.name();
        let message = transmission.content().map(|content| content.id);
        for kind in transmission.frame_kinds() {
            if direction.frames.len() < LISTED_FRAMES {
                direction.frames.push(FrameInFlight { channel, kind, method, message });
            } else {
                direction.unlisted += 1;
            }
        }
    }

    fn note_close(&mut self, channel: u16, reply: &Reply) {
        match (reply, self.channels.iter_mut().rfind(|view| view.number == channel)) {
            (Reply::ConnectionClose(close), _) => self.state = Status::Refused(close.clone()),
            (Reply::ChannelClose(close), Some(view)) => view.state = Status::Refused(close.clone()),
            _ => {}
        }
    }
}

/// The channel that the client has or went down with, and the method by which the broker closed it.
fn last_channel<'a>(simulation: &'a Simulation, name: &Name) -> Option<(ChannelId, Option<&'a Reply>)> {
    let client = simulation.client(name)?;
    match client.presence {
        Presence::Up(channel) => Some((channel, None)),
        Presence::Down => Some((client.lost_channel?, client.close_reply.as_deref())),
        Presence::Away => None,
    }
}
