//! The agenda's entries, sorted by the lane that each takes. There may be 100,000, so this only counts them.

use std::collections::HashMap;

use crate::{
    amqp::{Address, ChannelId, MessageId, Millis, Name, Reply, Request},
    broker::{Binding, QueueId},
    sim::{ClientTimer, Flight, Pending, Simulation},
};

/// Of those that travel together this many are drawn, side by side, and the rest are counted.
const SIDE_BY_SIDE: usize = 3;
/// More groups than this on one lane would cover each other.
const MOST_GROUPS: usize = 8;

/// All that is on one lane.
#[derive(Default)]
pub(super) struct Lane<'a> {
    /// The foremost, in order.
    pub groups: Vec<Group<'a>>,
    pub count: usize,
    /// How many times some have set out, and the last of those times.
    pub departures: usize,
    pub last_departure: Millis,
}

/// The entries of a lane that left at the same time.
pub(super) struct Group<'a> {
    pub drawn: Vec<Flight<'a>>,
    pub more: usize,
}

impl<'a> Lane<'a> {
    pub fn is_crowded(&self) -> bool {
        self.departures > MOST_GROUPS
    }

    /// One that is marked is drawn in place of another.
    fn add(&mut self, flight: Flight<'a>, is_marked: bool) {
        if self.count == 0 || flight.since != self.last_departure {
            self.departures += 1;
            self.last_departure = flight.since;
            if !self.is_crowded() {
                self.groups.push(Group { drawn: Vec::new(), more: 0 });
            }
        }
        self.count += 1;
        match self.groups.get_mut(self.departures - 1) {
            Some(group) if group.drawn.len() == SIDE_BY_SIDE => {
                group.more += 1;
                if is_marked {
                    group.drawn[SIDE_BY_SIDE - 1] = flight;
                }
            }
            Some(group) => group.drawn.push(flight),
            None => {}
        }
    }
}

/// The lanes are in the order in which their foremost entries are due.
pub(super) fn all(simulation: &Simulation, marked: Option<MessageId>) -> Vec<Lane<'_>> {
    let mut lanes = Vec::new();
    let mut places = HashMap::new();
    for flight in simulation.drawn_flights() {
        let Some(id) = lane_of(simulation, flight.what) else { continue };
        let place = *places.entry(id).or_insert_with(|| {
            lanes.push(Lane::default());
            lanes.len() - 1
        });
        lanes[place].add(flight, marked.is_some() && message_in(flight.what) == marked);
    }
    lanes
}

fn message_in(pending: &Pending) -> Option<MessageId> {
    match pending {
        Pending::ToBroker(_, Request::Publish(publish)) => Some(publish.id),
        Pending::ToQueue(transit) => Some(transit.message().id),
        Pending::ToClient(_, Reply::Deliver { delivery, .. }) => Some(delivery.message.id),
        Pending::ToClient(_, Reply::Return { message, .. }) => Some(message.id),
        _ => None,
    }
}

/// What the agenda's entries share if they are drawn on one lane. The fields that compare quickest come first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum LaneId<'a> {
    Publish {
        channel: ChannelId,
        exchange: &'a Name,
    },
    ToQueue {
        queue: QueueId,
        binding: Option<&'a Binding>,
        entry: &'a Name,
        died_in: Option<&'a Name>,
    },
    DirectReply(&'a Address),
    Deliver {
        channel: ChannelId,
        consumer_tag: &'a Name,
    },
    Get(ChannelId),
    Job(ChannelId),
    /// An ack, a nack or a reject goes back to its queue.
    Answer {
        channel: ChannelId,
        queue: &'a Name,
    },
    /// A confirm or a returned message goes back to its publisher.
    ToPublisher(ChannelId),
}

/// Gives `None` for an entry that is not drawn.
fn lane_of<'a>(simulation: &'a Simulation, pending: &'a Pending) -> Option<LaneId<'a>> {
    Some(match pending {
        Pending::ToBroker(channel, Request::Publish(publish)) => {
            LaneId::Publish { channel: *channel, exchange: &publish.exchange }
        }
        Pending::ToBroker(channel, request) => {
            let (delivery_tag, _) = answer_in(request)?;
            LaneId::Answer { channel: *channel, queue: &answered(simulation, *channel, delivery_tag)?.1.name }
        }
        Pending::ToClient(channel, Reply::Deliver { consumer_tag, .. }) => {
            LaneId::Deliver { channel: *channel, consumer_tag }
        }
        Pending::ToClient(channel, Reply::GetOk { .. }) => LaneId::Get(*channel),
        Pending::ToClient(channel, Reply::Return { .. } | Reply::Ack(_) | Reply::Nack(_)) => {
            LaneId::ToPublisher(*channel)
        }
        Pending::ClientTimer(ClientTimer::JobDone(channel)) => LaneId::Job(*channel),
        Pending::ToQueue(transit) => match transit.reach.queue_id() {
            Some(queue) => LaneId::ToQueue {
                queue,
                binding: transit.reach.binding.as_deref(),
                entry: &transit.routing.entry().exchange.address.name,
                died_in: transit.died_in(),
            },
            None => LaneId::DirectReply(&transit.reach.queue),
        },
        _ => return None,
    })
}

/// Gives the delivery that an ack, a nack or a reject answers, and the word that is drawn for it.
pub(super) fn answer_in(request: &Request) -> Option<(u64, &'static str)> {
    match request {
        Request::Ack(ack) => Some((ack.delivery_tag, "ack")),
        Request::Nack(nack) => Some((nack.delivery_tag, "nack")),
        Request::Reject(reject) => Some((reject.delivery_tag, "reject")),
        _ => None,
    }
}

/// Gives the message that a client's answer on its way is about, and the queue that it came from.
pub(super) fn answered(
    simulation: &Simulation,
    channel: ChannelId,
    tag: u64,
) -> Option<(MessageId, &Address)> {
    let broker = simulation.broker();
    match simulation.client(simulation.registry().client(channel)) {
        Some(client) => client.job_answered_by(tag).map(|job| (job.message.id, &job.queue)),
        None => Some((broker.unacked_message(channel, tag)?.0, broker.queue_of_delivery(channel, tag)?)),
    }
}
