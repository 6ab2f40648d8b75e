//! What a channel's tags stand for, for those who watch a client without being it.

use super::Unacked;
use crate::{
    amqp::{Address, ChannelId, ConnectionId, MessageId, Millis, Name},
    broker::Broker,
};

impl Broker {
    /// Lists the numbers of the connection's open channels.
    pub fn open_channels(&self, connection: ConnectionId) -> impl Iterator<Item = u16> {
        self.channels_of(connection).map(|channel| channel.number)
    }

    /// Returns the message that the channel has yet to answer under this tag, and when it was delivered.
    /// Tag 0 stands for the latest, as it does in an answer with `multiple`.
    pub fn unacked_message(&self, id: ChannelId, tag: u64) -> Option<(MessageId, Millis)> {
        self.unacked(id, tag).map(|delivery| (delivery.message, delivery.since))
    }

    /// Returns the queue that this unacknowledged delivery came from.
    pub fn queue_of_delivery(&self, id: ChannelId, tag: u64) -> Option<&Address> {
        Some(&self.queues.get(&self.unacked(id, tag)?.queue)?.address)
    }

    /// Returns the queue of one of the channel's consumers. One of direct replies has none.
    pub fn queue_of_consumer(&self, id: ChannelId, tag: &Name) -> Option<&Address> {
        Some(&self.queues.get(self.channels.get(&id)?.consumers.get(tag)?)?.address)
    }

    /// Tells whether one of the queue's consumers is on this connection.
    pub fn consumes(&self, connection: ConnectionId, queue: &Address) -> bool {
        self.queue(queue)
            .is_some_and(|queue| queue.consumers.iter().any(|it| it.channel.connection == connection))
    }

    /// Returns the queue that an empty name stands for on the channel.
    pub fn last_declared_queue(&self, id: ChannelId) -> Option<&Name> {
        self.channels.get(&id)?.last_declared_queue.as_ref()
    }

    fn unacked(&self, id: ChannelId, tag: u64) -> Option<&Unacked> {
        let unacked = &self.channels.get(&id)?.unacked;
        if tag == 0 { unacked.values().next_back() } else { unacked.get(&tag) }
    }
}
