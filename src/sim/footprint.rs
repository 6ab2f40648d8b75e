//! What keeping a run's past costs in memory. These are estimates, and `benches/scale` checks them.

use std::rc::Rc;

use super::{Action, Client, Draft, Edit, Event, Pending, RemoteInput, Simulation};
use crate::{
    amqp::{Publish, Reply, Request, footprint},
    broker::Transit,
};

/// What an exchange, a queue or a binding takes in a scenario and in its virtual host.
const PART: usize = 300;
/// What a client takes in the registry, each time that it connects.
const CONNECTION: usize = 100;
/// The routing decision that a copy carries to its queue.
const ROUTING: usize = 300;

impl Simulation {
    /// The bytes that a clone would keep alive, beyond those of the latest clone.
    pub(super) fn bytes_beyond(&self, latest: &Self) -> usize {
        let mut bytes =
            size_of::<Self>() + self.pending_events.len() * size_of::<Event>() + self.network.fresh_bytes();
        bytes += self.clients.fresh_bytes(&Client::fresh_bytes) + self.remote.fresh_bytes();
        let scenario = &self.scenario;
        if !Rc::ptr_eq(scenario, &latest.scenario)
            || self.broker().topology_version() != latest.broker().topology_version()
        {
            let designed = scenario.exchanges.len() + scenario.queues.len() + scenario.bindings.len();
            bytes += PART * if self.is_live { self.broker().topology_size() } else { designed };
        }
        if self.registry.next_connection() > latest.registry.next_connection() {
            bytes += CONNECTION * self.registry.connections();
        }
        bytes
    }
}

impl Pending {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::ToBroker(_, Request::Publish(publish)) => footprint(&publish.properties, &publish.body),
                Self::ToQueue(transit) => {
                    let (message, copies) = (transit.message(), transit.routing.reached.len());
                    size_of::<Transit>() + (ROUTING + footprint(&message.properties, &message.body)) / copies
                }
                Self::ToClient(_, Reply::Deliver { delivery, .. }) => delivery.message.footprint(),
                _ => 0,
            }
    }
}

impl Action {
    pub fn bytes(&self) -> usize {
        let draft = |it: &Draft| footprint(&it.properties, &it.body);
        size_of::<Self>()
            + match self {
                Self::Send { drafts, .. } => drafts.iter().map(draft).sum(),
                Self::Publish { draft: it, .. } => draft(it),
                Self::Edit(edits) | Self::LaterEdits(edits) => edits.len() * size_of::<Edit>(),
                // It has a message both as bytes and as a method.
                Self::Remote(RemoteInput::Says { frames, .. }) => size_of::<Publish>() + 2 * frames.len(),
                _ => 0,
            }
    }
}
