//! The tap that writes down what crosses the network.

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use super::{Passage, Stamp, TransitStatus, passage::Framing, remote::Programs};
use crate::{
    amqp::{
        ChannelId, ConnectionId, Login, Millis, Name, Reply, Request,
        wire::{FRAME_MAX, Transmission, handshake},
    },
    broker::Input,
    sim::{
        Network, Pending, Simulation,
        agenda::Ticket,
        network::{Tap, TapEvent},
    },
};

/// Older passages are forgotten, unless they are on their way or belong to the current step.
const KEPT: usize = 2000;

#[derive(Debug, Default)]
pub(super) struct Log {
    pub passages: VecDeque<Passage>,
    pub missing_until: Option<u64>,
    /// The step that is being taken.
    pub step: u64,
    forgotten: usize,
    /// The serial number of each passage that is on its way.
    travelling: HashMap<Ticket, usize>,
    /// A login is written down with its answer, which shows how far the handshake got.
    login: Option<(Login, Name)>,
    /// The name of the connection that is about to log in.
    next_name: Name,
    pub programs: Programs,
}

impl Tap for RefCell<Log> {
    fn observe(&self, network: &Network, tap_event: TapEvent) {
        self.borrow_mut().note(network, tap_event);
    }
}

impl Log {
    /// Where the listening begins in mid-run, what is already on its way is taken from the agenda.
    pub fn join(&mut self, simulation: &Simulation) {
        self.step = simulation.steps();
        self.programs = Programs::of(simulation);
        if self.step > 0 {
            self.missing_until = Some(self.step);
            for (ticket, flight) in simulation.network.flights_with_tickets() {
                self.depart(ticket, flight.what, flight.since);
            }
        }
    }

    pub fn trim(&mut self, position: u64) {
        while self.passages.len() > KEPT
            && let Some(ended) = self.passages[0].ended().filter(|ended| ended.step < position)
        {
            self.missing_until = self.missing_until.max(Some(ended.step));
            self.passages.pop_front();
            self.forgotten += 1;
        }
    }

    fn note(&mut self, network: &Network, tap_event: TapEvent) {
        let now = Stamp { time: network.now(), step: self.step };
        match tap_event {
            TapEvent::Departs(ticket, what) => self.depart(ticket, what, now.time),
            TapEvent::Arrives(ticket) => self.arrive(ticket, network, now),
            TapEvent::Recalled(ticket) => _ = self.end(ticket, TransitStatus::Lost(now)),
            TapEvent::Connects(name) => self.next_name = name.clone(),
            TapEvent::Call(
                Input::TrustedLogin(_, login, _) | Input::Method(_, Request::ConnectionOpen(login)),
            ) => self.login = Some((login.clone(), self.next_name.clone())),
            TapEvent::Call(Input::Method(channel, request)) => {
                self.say(*channel, Transmission::Request(request.clone()), now);
            }
            TapEvent::Call(Input::Dropped(connection)) => {
                self.note_closed_connection(*connection, network, now)
            }
            TapEvent::Call(_) => {}
            TapEvent::Remote(input, next_connection) => {
                self.note_remote(input, next_connection, network, now)
            }
            TapEvent::Answer(channel, reply) => self.answer(channel, reply, network, now),
        }
    }

    fn depart(&mut self, ticket: Ticket, what: &Pending, time: Millis) {
        let Some((channel, said)) = what.transmission() else { return };
        let sent = Stamp { time, step: self.step };
        if self.programs.has(channel.connection) {
            return self.note_remote_method(channel, said, sent);
        }
        let serial = self.add(channel, Some(said), sent, TransitStatus::OnItsWay).serial;
        self.travelling.insert(ticket, serial);
    }

    fn arrive(&mut self, ticket: Ticket, network: &Network, now: Stamp) {
        let Some(passage) = self.end(ticket, TransitStatus::Arrived(now)) else { return };
        let channel = passage.channel;
        if passage.is_from_client() && !network.broker().is_connected(channel.connection) {
            passage.progress = TransitStatus::Lost(now);
        }
        if let Some(acknowledgement) = passage.said.as_ref().and_then(|said| said.acknowledgement()) {
            self.say(channel, acknowledgement, now);
        }
    }

    fn answer(&mut self, channel: ChannelId, reply: &Reply, network: &Network, now: Stamp) {
        let release = network.broker().profile().release;
        for said in
            self.login.take().into_iter().flat_map(|(login, name)| handshake(release, login, name, reply))
        {
            self.say(channel, said, now);
        }
        self.say(channel, Transmission::Reply(reply.clone()), now);
    }

    fn note_closed_connection(&mut self, connection: ConnectionId, network: &Network, now: Stamp) {
        let (passages, forgotten) = (&mut self.passages, self.forgotten);
        self.travelling.retain(|_, serial| {
            let passage = &mut passages[*serial - forgotten];
            let is_lost = passage.channel.connection == connection;
            if is_lost {
                passage.progress = TransitStatus::Lost(now);
            }
            !is_lost
        });
        if network.broker().is_connected(connection) {
            self.add(connection.channel(0), None, now, TransitStatus::Arrived(now));
        }
    }

    /// Logs a transmission that takes no time.
    fn say(&mut self, channel: ChannelId, said: Transmission, now: Stamp) {
        let acknowledgement = said.acknowledgement();
        for said in [said].into_iter().chain(acknowledgement) {
            self.add(channel, Some(said), now, TransitStatus::Arrived(now));
        }
    }

    pub(super) fn add(
        &mut self,
        channel: ChannelId,
        said: Option<Transmission>,
        sent: Stamp,
        progress: TransitStatus,
    ) -> &mut Passage {
        let (index, said, framing) = (self.passages.len(), said.map(Rc::new), Framing::Ours(FRAME_MAX));
        self.passages.push_back(Passage {
            serial: self.forgotten + index,
            channel,
            said,
            framing,
            sent,
            progress,
        });
        &mut self.passages[index]
    }

    fn end(&mut self, ticket: Ticket, progress: TransitStatus) -> Option<&mut Passage> {
        let passage = &mut self.passages[self.travelling.remove(&ticket)? - self.forgotten];
        passage.progress = progress;
        Some(passage)
    }
}

impl Pending {
    /// Returns the method and its channel, if this is a method.
    pub fn transmission(&self) -> Option<(ChannelId, Transmission)> {
        match self {
            Self::ToBroker(channel, request) => Some((*channel, Transmission::Request(request.clone()))),
            Self::ToClient(channel, reply) => Some((*channel, Transmission::Reply(reply.clone()))),
            _ => None,
        }
    }
}
