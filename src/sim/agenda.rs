//! The one list of everything that is yet to happen.

use std::{io, iter, mem, rc::Rc};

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
    /// This is earlier than all in `entries`. With legs of zero nearly everything leaves from here, as soon as
    /// it has come, and so costs no allocation and no search.
    next: Option<(Ticket, (Millis, Pending))>,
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
        let mut later = Some((ticket, (now, what)));
        if due == now && self.first().is_none_or(|first| ticket < first) {
            mem::swap(&mut self.next, &mut later);
        }
        if let Some((ticket, entry)) = later {
            self.entries.insert(ticket, Rc::new(entry));
        }
        ticket
    }

    pub fn remove(&mut self, ticket: Ticket) -> Option<Pending> {
        match self.next.take_if(|(next, _)| *next == ticket) {
            Some((_, (_, what))) => Some(what),
            None => self.entries.remove(&ticket).map(|entry| Rc::unwrap_or_clone(entry).1),
        }
    }

    pub fn first(&self) -> Option<Ticket> {
        match &self.next {
            Some((ticket, _)) => Some(*ticket),
            None => self.entries.first().map(|(ticket, _)| *ticket),
        }
    }

    pub fn len(&self) -> usize {
        usize::from(self.next.is_some()) + self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        self.iter_from(Ticket::default())
    }

    pub fn iter_from(&self, first: Ticket) -> impl Iterator<Item = (Ticket, Flight<'_>)> {
        let mut next = self.next.as_ref().filter(|(ticket, _)| *ticket >= first);
        let mut entries = self.entries.iter_from(first);
        iter::from_fn(move || {
            let (ticket, (since, what)) = match next.take() {
                Some((ticket, entry)) => (ticket, entry),
                None => entries.next().map(|(ticket, entry)| (ticket, &**entry))?,
            };
            Some((*ticket, Flight { since: *since, due: ticket.due, what }))
        })
    }

    pub fn fresh_bytes(&self) -> usize {
        self.entries.fresh_bytes(&|entry| if Rc::strong_count(entry) == 1 { entry.1.bytes() } else { 0 })
    }
}

/// Between two inputs of a live run, only the broker's timers are pending.
impl BorshSerialize for Agenda {
    fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
        let timers = self.iter().filter_map(|(ticket, flight)| match flight.what {
            Pending::Timer(timer) => Some((ticket, flight.since, timer)),
            _ => None,
        });
        (self.last_serial, Vec::from_iter(timers)).serialize(writer)
    }
}

impl BorshDeserialize for Agenda {
    fn deserialize_reader<R: io::Read>(reader: &mut R) -> io::Result<Self> {
        let mut agenda = Self { last_serial: read(reader)?, ..Self::default() };
        for _ in 0..read::<u32>(reader)? {
            agenda.entries.insert(read(reader)?, Rc::new((read(reader)?, Pending::Timer(read(reader)?))));
        }
        Ok(agenda)
    }
}
