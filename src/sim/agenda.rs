//! The one list of everything that is yet to happen.

use std::collections::BTreeMap;

use crate::{
    amqp::{ChannelId, MessageId, Millis, Reply, Request},
    broker::{Timer, Transit},
};

#[derive(Clone, Debug)]
pub enum Pending {
    ToBroker(ChannelId, Request),
    ToQueue(Transit),
    ToClient(ChannelId, Reply),
    Timer(Timer),
    Alarm(Alarm),
}

/// A client's own timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    JobDone(ChannelId),
    BatchDue(ChannelId),
    CallTimesOut(ChannelId, MessageId),
}

/// Something pending, with the span that the picture spreads it over.
#[derive(Clone, Copy, Debug)]
pub struct Flight<'a> {
    pub since: Millis,
    pub due: Millis,
    pub what: &'a Pending,
}

/// When an entry is due. The serial number keeps entries of one instant in the order of their making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    pub due: Millis,
    serial: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    entries: BTreeMap<Ticket, (Millis, Pending)>,
    last_serial: u64,
}

impl Agenda {
    pub fn next_ticket(&self, due: Millis) -> Ticket {
        Ticket { due, serial: self.last_serial + 1 }
    }

    pub fn add(&mut self, now: Millis, due: Millis, what: Pending) -> Ticket {
        let ticket = self.next_ticket(due);
        self.last_serial += 1;
        self.entries.insert(ticket, (now, what));
        ticket
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        self.entries.remove(&ticket).map(|(_, what)| what)
    }

    pub fn first(&self) -> Option<Ticket> {
        self.entries.keys().next().copied()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        self.entries
            .iter()
            .map(|(ticket, (since, what))| (*ticket, Flight { since: *since, due: ticket.due, what }))
    }
}
