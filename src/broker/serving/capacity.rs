//! How many channels, queues, exchanges, bindings and consumers real programs may have.
//!
//! Each counts as one, and as one more for each full kilobyte of its arguments. Only additions are followed, and
//! everything is counted afresh when they have used up the room, so no way of removing something can be missed.

use crate::{
    amqp::{Capacity, ConnectionId, Fault, Table},
    broker::{Binding, Broker},
};

/// A word of a binding key takes about so many bytes in the index of a topic exchange.
const WORD_BYTES: usize = 100;

fn weight_with(arguments: &Table, more_bytes: usize) -> usize {
    1 + (arguments.size() + more_bytes) / 1000
}

impl Binding {
    fn weight(&self) -> usize {
        weight_with(&self.arguments, WORD_BYTES * self.key.split('.').count())
    }
}

impl Broker {
    /// Takes the room for something that the connection is about to make.
    pub(in crate::broker) fn reserve(
        &mut self,
        connection: ConnectionId,
        kind: Capacity,
        arguments: &Table,
    ) -> Result<(), Fault> {
        self.reserve_weight(connection, kind, weight_with(arguments, 0))
    }

    pub(in crate::broker) fn reserve_binding(
        &mut self,
        connection: ConnectionId,
        binding: &Binding,
    ) -> Result<(), Fault> {
        self.reserve_weight(connection, Capacity::Bindings, binding.weight())
    }

    fn reserve_weight(
        &mut self,
        connection: ConnectionId,
        kind: Capacity,
        weight: usize,
    ) -> Result<(), Fault> {
        let Some(known) = self.live.as_ref().map(|live| live.known_room[kind as usize]) else {
            return Ok(());
        };
        let room = if known < weight { kind.limit().saturating_sub(self.total_weight(kind)) } else { known };
        if room < weight && self.is_real_program(connection) {
            return Err(Fault::OverCapacity(kind));
        }
        self.live.get_or_insert_default().known_room[kind as usize] = room.saturating_sub(weight);
        Ok(())
    }

    fn total_weight(&self, kind: Capacity) -> usize {
        let mut total = 0;
        match kind {
            Capacity::Channels => total = self.channels.len(),
            Capacity::Queues => self.queues().for_each(|it| total += weight_with(&it.arguments, 0)),
            Capacity::Exchanges => self.exchanges().for_each(|it| total += weight_with(&it.arguments, 0)),
            Capacity::Bindings => {
                for exchange in self.exchanges() {
                    exchange.bindings().for_each(|it| total += it.weight());
                }
            }
            Capacity::Consumers => {
                for queue in self.queues() {
                    queue.consumers.iter().for_each(|it| total += weight_with(&it.arguments, 0));
                }
            }
        }
        total
    }
}
