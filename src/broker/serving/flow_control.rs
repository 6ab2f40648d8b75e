//! Flow control: a program that does not read its socket gets no more deliveries, so they stay in their queues.
//!
//! RabbitMQ's classic queues pass over a channel once 200 of their deliveries have yet to be written. Here every
//! type of queue does so, and the limit is in bytes for the whole connection, since it is there to bound memory.
//! A direct reply has no queue to stay in. As on RabbitMQ it is sent all the same, and counts towards the alarm.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ConnectionId, Message},
    broker::{Broker, Fact},
};

const MOST_UNSENT_BYTES: usize = 256_000;
/// The frames of a delivery take about so much, besides its properties and its body.
const FRAME_BYTES: usize = 80;

/// The deliveries of a connection since the server last said that it had written all.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Unsent {
    bytes: usize,
    /// It counts how often the connection has caught up, so that its queues can take turns to go first.
    rounds: usize,
}

impl Unsent {
    pub fn is_stalled(&self) -> bool {
        self.bytes >= MOST_UNSENT_BYTES
    }

    /// Returns what it counts towards the memory alarm. Below the limit, most of it has long been written.
    pub fn weight(&self) -> usize {
        if self.is_stalled() { self.bytes / 1000 } else { 0 }
    }
}

impl Broker {
    /// Tells whether the server should send [`Input::CaughtUp`](crate::broker::Input::CaughtUp) once it has
    /// written all that it has for the connection. Doing so only now and then keeps the log short.
    pub fn awaits_catching_up(&self, id: ConnectionId) -> bool {
        self.connections.get(&id).is_some_and(|it| it.unsent.bytes >= MOST_UNSENT_BYTES / 2)
    }

    pub(in crate::broker) fn count_unsent(&mut self, id: ConnectionId, message: &Message) {
        if !self.is_real_program(id) {
            return;
        }
        let unsent = &mut self.connection_mut(id).unsent;
        let before = unsent.weight();
        unsent.bytes += FRAME_BYTES + message.properties.wire_size() + message.body.len();
        let after = unsent.weight();
        self.memory.take(after - before);
        if before == 0 && after > 0 {
            self.set_stalled(id, true);
        }
    }

    pub(in crate::broker) fn catch_up(&mut self, id: ConnectionId) {
        let Some(unsent) = self.connections.get_mut(&id).map(|it| &mut it.unsent) else { return };
        let weight = unsent.weight();
        unsent.bytes = 0;
        if weight > 0 {
            unsent.rounds += 1;
            self.memory.free(weight);
            self.set_stalled(id, false);
        }
    }

    fn set_stalled(&mut self, id: ConnectionId, is_stalled: bool) {
        self.tell(Fact::FlowControl { connection: id, is_stalled });
        let mut consumers = Vec::new();
        for channel in self.channels_of(id) {
            for (tag, queue) in self.channels[&channel].consumers.iter() {
                consumers.push((*queue, channel, tag.clone()));
            }
        }
        let first = self.connections[&id].unsent.rounds % consumers.len().max(1);
        for (queue, channel, tag) in consumers[first..].iter().chain(&consumers[..first]) {
            self.existing_queue_mut(*queue).set_stalled(*channel, tag, is_stalled);
            if !is_stalled {
                self.serve_later(*queue);
            }
        }
    }
}
