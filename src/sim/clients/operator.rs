//! The connections that act on the user's behalf, as the management UI does: one for each virtual host.

use crate::{
    amqp::{Address, ChannelId, ConnectionId, Get, Name, NoFields, Publish, QueuePurge, Reply, Request},
    broker::Trust,
    sim::{Answer, Draft, Event, LoginSpec, RequeueMethod, Simulation},
};

/// What sentences call them.
pub const OPERATOR: &str = "admin";

impl Simulation {
    /// After an error it starts afresh, so that one bad declaration does not hide the rest.
    pub(in crate::sim) fn operator(&mut self, vhost: &Name) -> ChannelId {
        let known = self.operators.get(vhost).copied();
        if let Some(channel) = known.filter(|channel| self.broker().is_open(*channel)) {
            return channel;
        }
        let open = known
            .map(|channel| channel.connection)
            .filter(|connection| self.broker().is_connected(*connection));
        let connection = open.unwrap_or_else(|| {
            let connection = self.registry.add_connection(&OPERATOR.into());
            self.log_in(connection, &LoginSpec::to(vhost.clone()), Trust::Operator);
            connection
        });
        let channel = connection.channel(1);
        self.call(channel, Request::ChannelOpen(NoFields {}));
        self.operators.insert(vhost.clone(), channel);
        channel
    }

    pub fn is_operator(&self, connection: ConnectionId) -> bool {
        self.registry.has_had_no_client(connection)
    }

    /// All are taken before any is answered, or a requeued one would be taken again.
    pub(in crate::sim) fn get(&mut self, queue: &Address, count: u16, answer: Answer) -> Event {
        let channel = self.operator(&queue.vhost);
        let name = self.queue_name(queue).clone();
        let mut deliveries = Vec::new();
        while deliveries.len() < count.into()
            && let Some(Reply::GetOk { delivery, .. }) =
                self.call(channel, Request::Get(Get { queue: name.clone(), no_ack: false }))
        {
            deliveries.push(delivery);
        }
        for method in
            deliveries.iter().filter_map(|delivery| answer.method(delivery.delivery_tag, RequeueMethod::Nack))
        {
            self.call(channel, method);
        }
        Event::Got { queue: queue.sibling(&name), deliveries, answer }
    }

    pub(in crate::sim) fn publish_as_operator(&mut self, exchange: &Address, draft: &Draft) -> Event {
        let channel = self.operator(&exchange.vhost);
        let message = draft.clone().into_message(self.new_message_id(), &exchange.name);
        self.remote.published_by_hand = self.is_live.then(|| (exchange.clone(), draft.routing_key.clone()));
        self.network.send(channel, Request::Publish(Box::new(Publish::of(message.clone(), false))));
        Event::Sent { client: OPERATOR.into(), messages: vec![message.into()], as_calls: false }
    }

    pub(in crate::sim) fn purge(&mut self, queue: &Address) -> Event {
        let channel = self.operator(&queue.vhost);
        let queue = self.queue_name(queue).clone();
        let purge = Request::QueuePurge(QueuePurge { queue, nowait: false });
        let event = Event::Said { client: OPERATOR.into(), method: purge.name() };
        self.call(channel, purge);
        event
    }
}
