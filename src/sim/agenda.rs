//! The one list of everything that is yet to happen.

use std::{io, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ChannelId, MessageId, Millis, Reply, Request},
    broker::{Timer, Transit},
    encoding::read,
    shared_map::SharedMap,
};

#[derive(Clone, Debug)]
pub enum Pending {
    ToBroker(ChannelId, Request),
    ToQueue(Box<Transit>),
    ToClient(ChannelId, Reply),
    Timer(Timer),
    ClientTimer(ClientTimer),
}

/// A client's own timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClientTimer {
    JobDone(ChannelId),
    BatchDue(ChannelId),
    CallTimesOut(ChannelId, MessageId),
    /// It is the user's, and only keeps time passing.
    WaitEnds,
}

/// Something pending, with the span that the picture spreads it over.
#[derive(Clone, Copy, Debug)]
pub struct Flight<'a> {
    pub since: Millis,
    pub due: Millis,
    pub what: &'a Pending,
}

/// When an entry is due. The serial number keeps entries of one instant in the order of their making.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub(super) struct Ticket {
    pub due: Millis,
    serial: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    /// Each entry has the time at which it was made. Behind a pointer, it is quick to move and to share.
    entries: SharedMap<Ticket, Rc<(Millis, Pending)>>,
    last_serial: u64,
}

impl Agenda {
    pub fn next_ticket(&self, due: Millis) -> Ticket {
        Ticket { due, serial: self.last_serial + 1 }
    }

    pub fn add(&mut self, now: Millis, due: Millis, what: Pending) -> Ticket {
        let ticket = self.next_ticket(due);
        self.last_serial += 1;
        self.entries.insert(ticket, Rc::new((now, what)));
        ticket
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        self.entries.remove(&ticket).map(|entry| Rc::unwrap_or_clone(entry).1)
    }

    pub fn first(&self) -> Option<Ticket> {
        self.entries.first().map(|(ticket, _)| *ticket)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        self.iter_from(Ticket::default())
    }

    pub fn iter_from(&self, first: Ticket) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        let entries = self.entries.iter_from(first);
        entries.map(|(ticket, entry)| (*ticket, Flight { since: entry.0, due: ticket.due, what: &entry.1 }))
    }

    pub fn fresh_bytes(&self) -> usize {
        self.entries.fresh_bytes(&|entry| if Rc::strong_count(entry) == 1 { entry.1.bytes() } else { 0 })
    }
}

/// Between two inputs of a live run, only the broker's timers are pending.
impl BorshSerialize for Agenda {
    fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        let Self { entries, last_serial } = self;
        let timers = entries.iter().filter_map(|(ticket, entry)| match &**entry {
            (since, Pending::Timer(timer)) => Some((ticket, since, timer)),
            _ => None,
        });
        (last_serial, Vec::from_iter(timers)).serialize(writer)
    }
}

impl BorshDeserialize for Agenda {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        let mut agenda = Self { last_serial: read(reader)?, entries: SharedMap::new() };
        for _ in 0..read::<u32>(reader)? {
            agenda.entries.insert(read(reader)?, Rc::new((read(reader)?, Pending::Timer(read(reader)?))));
        }
        Ok(agenda)
    }
}
