//! The agenda's entries, sorted by the way that each takes. There may be 100,000, so this only counts them.

use std::{collections::BTreeMap, rc::Rc};

use crate::{
    amqp::{ChannelId, Millis, Reply, Request},
    sim::{ClientTimer, Flight, Pending, Simulation},
};

/// Of those that travel together this many are drawn, side by side, and the rest are counted.
const ABREAST: usize = 3;
/// More groups than this on one way would cover each other.
const MOST_GROUPS: usize = 8;

/// All that is on one way.
#[derive(Default)]
pub(super) struct Lane<'a> {
    /// The foremost, in order.
    pub groups: Vec<Group<'a>>,
    pub count: usize,
    /// How many times some have set out, and the last of those times.
    pub departures: usize,
    pub last_departure: Millis,
}

/// Those that set out together.
pub(super) struct Group<'a> {
    pub drawn: Vec<Flight<'a>>,
    pub more: usize,
}

impl<'a> Lane<'a> {
    pub fn is_crowded(&self) -> bool {
        self.departures > MOST_GROUPS
    }

    fn add(&mut self, flight: Flight<'a>) {
        if self.count == 0 || flight.since != self.last_departure {
            (self.departures, self.last_departure) = (self.departures + 1, flight.since);
            if !self.is_crowded() {
                self.groups.push(Group { drawn: Vec::new(), more: 0 });
            }
        }
        self.count += 1;
        match self.groups.get_mut(self.departures - 1) {
            Some(group) if group.drawn.len() == ABREAST => group.more += 1,
            Some(group) => group.drawn.push(flight),
            None => {}
        }
    }
}

/// Those with something that is due first come first.
pub(super) fn all(simulation: &Simulation) -> Vec<Lane<'_>> {
    let (mut lanes, mut places) = (Vec::new(), BTreeMap::new());
    for flight in simulation.flights() {
        let Some(way) = way_of(simulation, flight.what) else { continue };
        let place = *places.entry(way).or_insert_with(|| {
            lanes.push(Lane::default());
            lanes.len() - 1
        });
        lanes[place].add(flight);
    }
    lanes
}

/// Tells ways apart. A name stands as its address in memory, which its copies share and which is quick to compare.
fn way_of(simulation: &Simulation, what: &Pending) -> Option<[usize; 4]> {
    let address = |name: &str| name.as_ptr().addr();
    let on =
        |leg, channel: &ChannelId, link| [leg, channel.connection.0 as usize, channel.number.into(), link];
    Some(match what {
        Pending::ToBroker(channel, Request::Publish(publish)) => {
            on(0, channel, publish.exchange.is_empty().into())
        }
        Pending::ToBroker(channel, request) => {
            let tag = match request {
                Request::Ack(it) => it.delivery_tag,
                Request::Nack(it) => it.delivery_tag,
                Request::Reject(it) => it.delivery_tag,
                _ => return None,
            };
            let job = simulation.client(simulation.registry().client(*channel))?.job_answered_by(tag)?;
            on(1, channel, address(&job.queue.name))
        }
        Pending::ToClient(channel, Reply::Deliver { consumer_tag, .. }) => {
            on(2, channel, address(consumer_tag))
        }
        Pending::ToClient(channel, Reply::Return { .. } | Reply::Ack(_) | Reply::Nack(_)) => {
            on(3, channel, 0)
        }
        Pending::ClientTimer(ClientTimer::JobDone(channel)) => on(4, channel, 0),
        Pending::ToQueue(transit) => {
            let binding = transit.reach.binding.as_ref().map(|it| Rc::as_ptr(it).addr());
            let entry = address(&transit.routing.entry().exchange.address.name);
            let grave = transit.died_in().map_or(0, |queue| address(queue));
            [binding.unwrap_or(address(&transit.reach.queue.name)), entry, grave, usize::MAX]
        }
        _ => return None,
    })
}
