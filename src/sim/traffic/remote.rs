//! The traffic of real programs: their own frames, and what the server wrote in answer.
//!
//! The server's log has no bytes that it wrote. They follow from the broker's methods and each client's handshake.

use super::{Stamp, TransitStatus, log::Log, passage::Framing};
use crate::{
    amqp::{
        Body, ChannelId, ConnectionId, Reply, Request,
        wire::{Capabilities, FRAME_MAX, OFFERED, Sender, Transmission, decode_whole, start_of_live_server},
    },
    sim::{Introduction, Network, RemoteInput, Simulation},
};

#[derive(Debug, Default)]
pub(super) struct Programs {
    connected: Vec<Program>,
    /// These are the frames of the method that the run is about to send to the broker.
    next_frames: Body,
    /// Things were said before the snapshot that the run began from.
    pub began_late: bool,
}

#[derive(Debug)]
struct Program {
    connection: ConnectionId,
    capabilities: Capabilities,
    frame_max: u32,
}

impl Programs {
    pub fn of(simulation: &Simulation) -> Self {
        let began_late = simulation.is_live() && simulation.last_message().0 > 0;
        let mut programs = Self { began_late, ..Self::default() };
        for client in simulation.remote_connections() {
            let frame_max = client.tuning.map_or(FRAME_MAX, |tuning| tuning.frame_max);
            programs.add(client.connection, &client.introduction, frame_max);
            programs.began_late = true;
        }
        programs
    }

    fn add(&mut self, connection: ConnectionId, introduction: &Introduction, frame_max: u32) {
        let capabilities = Capabilities::of(&introduction.properties);
        self.connected.push(Program { connection, capabilities, frame_max });
    }

    fn get(&mut self, connection: ConnectionId) -> Option<&mut Program> {
        self.connected.iter_mut().find(|program| program.connection == connection)
    }

    pub fn has(&mut self, connection: ConnectionId) -> bool {
        self.get(connection).is_some()
    }
}

impl Log {
    pub(super) fn note_remote(
        &mut self,
        input: &RemoteInput,
        next: ConnectionId,
        network: &Network,
        now: Stamp,
    ) {
        let broker = network.broker();
        let closed = match input {
            RemoteInput::Connects(introduction) => {
                return self.note_login(next, introduction, broker.profile().release, now);
            }
            RemoteInput::Says { channel, said, frames } => {
                return self.note_said(*channel, said, frames, network, now);
            }
            RemoteInput::Breaks(channel, fault) if fault.is_silent => channel.connection,
            RemoteInput::FallsSilent { connection, .. } => *connection,
            RemoteInput::HangsUp(connection) => {
                self.programs.connected.retain(|program| program.connection != *connection);
                if !broker.is_connected(*connection) {
                    return;
                }
                *connection
            }
            _ => return,
        };
        self.add(closed.channel(0), None, now, TransitStatus::Arrived(now));
    }

    fn note_login(
        &mut self,
        connection: ConnectionId,
        introduction: &Introduction,
        release: &str,
        now: Stamp,
    ) {
        self.programs.add(connection, introduction, FRAME_MAX);
        let (channel, ours) = (connection.channel(0), || Framing::Ours(FRAME_MAX));
        self.add_at_once(channel, Transmission::ProtocolHeader, ours(), now);
        self.add_at_once(channel, start_of_live_server(release), ours(), now);
        if let Ok((_, start_ok)) = decode_whole(&introduction.frames, Sender::Client) {
            self.add_at_once(channel, start_ok, Framing::Theirs(introduction.frames.clone()), now);
        }
        if introduction.has_right_password {
            self.add_at_once(channel, Transmission::Tune(OFFERED), ours(), now);
        }
    }

    fn note_said(
        &mut self,
        channel: ChannelId,
        said: &Transmission,
        frames: &Body,
        network: &Network,
        now: Stamp,
    ) {
        let broker = network.broker();
        // The broker has done with what it has closed, so the server itself answers a close that crosses its own.
        let answer = match said {
            Transmission::Request(Request::ChannelClose(_)) if !broker.is_open(channel) => {
                Some(Transmission::Reply(Reply::ChannelCloseOk))
            }
            Transmission::Request(Request::ConnectionClose(_))
                if !broker.is_connected(channel.connection) =>
            {
                Some(Transmission::Reply(Reply::ConnectionCloseOk))
            }
            // It is written down as it sets out for the broker, by when a message has its number.
            Transmission::Request(_) => return self.programs.next_frames = frames.clone(),
            _ => said.standing_answer(),
        };
        if let (Transmission::TuneOk(tuning), Some(program)) = (said, self.programs.get(channel.connection)) {
            program.frame_max = tuning.frame_max;
        }
        self.add_at_once(channel, said.clone(), Framing::Theirs(frames.clone()), now);
        if let Some(answer) = answer {
            self.add_at_once(channel, answer, Framing::Ours(FRAME_MAX), now);
        }
    }

    /// Notes a method that sets out from the broker for a real program, or the other way.
    pub(super) fn note_remote_method(&mut self, channel: ChannelId, said: Transmission, now: Stamp) {
        let frames = std::mem::take(&mut self.programs.next_frames);
        let framing = match (&said, self.programs.get(channel.connection)) {
            (Transmission::Reply(reply), Some(to)) if to.capabilities.understands(reply) => {
                Framing::Ours(to.frame_max)
            }
            (Transmission::Request(_), _) if !frames.is_empty() => Framing::Theirs(frames),
            _ => return,
        };
        self.add_at_once(channel, said, framing, now);
    }

    fn add_at_once(&mut self, channel: ChannelId, said: Transmission, framing: Framing, now: Stamp) {
        self.add(channel, Some(said), now, TransitStatus::Arrived(now)).framing = framing;
    }
}
