//! How a client comes and goes.

use super::{CallState, Presence, Subscription, channel_of};
use crate::{
    amqp::{Cancel, Close, ConnectionId, Consume, Login, Name, NoFields, Qos, Reply, Request},
    broker::Input,
    sim::{Alarm, Event, Simulation},
};

impl Simulation {
    pub(in crate::sim) fn set_up(&mut self) {
        let scenario = self.scenario.clone();
        scenario.exchanges.iter().for_each(|exchange| self.declare_exchange(None, exchange));
        scenario.queues.iter().for_each(|queue| self.declare_queue(queue));
        scenario.bindings.iter().for_each(|binding| self.bind(&scenario, binding));
        for name in scenario.client_names() {
            self.clients.entry(name.clone()).or_default();
            if scenario.consumer(name).is_none_or(|consumer| consumer.connected) {
                self.connect(name);
            }
        }
    }

    /// Opens a connection with its one channel.
    pub(super) fn log_in(&mut self, name: &Name) -> ConnectionId {
        let connection = self.cast.enrol(name);
        self.network
            .call(connection, Input::Method(connection.channel(0), Request::ConnectionOpen(Login::guest())));
        self.call(connection, Request::ChannelOpen(NoFields {}));
        connection
    }

    /// A method with legs of zero. Returns the broker's last answer.
    pub(super) fn call(&mut self, connection: ConnectionId, request: Request) -> Option<Reply> {
        let replies = self.network.call(connection, Input::Method(channel_of(connection), request));
        replies.iter().for_each(|reply| self.hear(connection, reply.clone()));
        replies.into_iter().next_back()
    }

    /// Connects, declares what the client relies on, and subscribes.
    pub(in crate::sim) fn connect(&mut self, name: &Name) -> Event {
        let read = self.queues_read_by(name);
        let new_queues = read.iter().filter(|queue| self.queue(queue).is_none());
        let mut newly_bound_to: Vec<_> = new_queues
            .flat_map(|queue| self.scenario.bindings_to(queue))
            .map(|it| it.source.clone())
            .collect();
        newly_bound_to.dedup();
        if self.clients.entry(name.clone()).or_default().connection().is_none() {
            let connection = self.log_in(name);
            self.client_mut(name).presence = Presence::Up(connection);
            self.declare_for(name, connection);
            self.subscribe(name);
        }
        let queues = read.iter().map(|queue| self.queue_name(queue).clone()).collect();
        Event::Connected { client: name.clone(), queues, newly_bound_to }
    }

    pub(super) fn queues_read_by(&self, name: &Name) -> Vec<Name> {
        let replies = self.scenario.producer(name).and_then(|producer| producer.calls.as_ref());
        let subscribed = self.scenario.consumer(name).into_iter().flat_map(|consumer| &consumer.queues);
        subscribed.chain(replies.map(|calls| &calls.reply_queue)).cloned().collect()
    }

    /// Starts consumers with today's settings and then cancels the old ones, because `basic.qos`
    /// does not touch a consumer that is running.
    pub(in crate::sim) fn subscribe(&mut self, name: &Name) {
        let Some(connection) = self.clients.get(name).and_then(|client| client.connection()) else { return };
        let old: Vec<_> = self
            .client_mut(name)
            .subscriptions
            .iter_mut()
            .filter_map(|(tag, subscription)| {
                (!std::mem::replace(&mut subscription.cancelled, true)).then(|| tag.clone())
            })
            .collect();

        let consumer = self.scenario.consumer(name);
        let auto_ack = consumer.is_none_or(|consumer| consumer.auto_ack);
        if let Some(prefetch_count) = consumer.map(|consumer| consumer.prefetch) {
            self.call(connection, Request::Qos(Qos { prefetch_count, ..Qos::default() }));
        }
        for queue in self.queues_read_by(name) {
            let consume =
                Consume { queue: self.queue_name(&queue).clone(), no_ack: auto_ack, ..Consume::default() };
            if let Some(Reply::ConsumeOk { consumer_tag }) = self.call(connection, Request::Consume(consume))
            {
                self.client_mut(name)
                    .subscriptions
                    .insert(consumer_tag, Subscription { queue, auto_ack, cancelled: false });
            }
        }
        for consumer_tag in old {
            self.call(connection, Request::Cancel(Cancel { consumer_tag, nowait: false }));
        }
    }

    /// A client that goes away closes its connection properly. One that goes down just drops it.
    pub(in crate::sim) fn disconnect(&mut self, name: &Name, presence: Presence) {
        let client = self.client_mut(name);
        let Presence::Up(connection) = std::mem::replace(&mut client.presence, presence) else { return };
        let (jobs, subscriptions) =
            (std::mem::take(&mut client.jobs), std::mem::take(&mut client.subscriptions));
        client.acked.clear();
        let waiting = client.calls.iter_mut().filter(|call| call.is_waiting()).map(|call| {
            call.state = CallState::GivenUp;
            Alarm::CallTimesOut(connection, call.request.id)
        });
        for alarm in waiting.chain([Alarm::JobDone(connection)]).collect::<Vec<_>>() {
            self.network.set_alarm(alarm, None);
        }

        let goodbye = Input::Method(connection.channel(0), Request::ConnectionClose(Close::default()));
        self.network
            .call(connection, if presence == Presence::Away { goodbye } else { Input::Dropped(connection) });

        let held = jobs.iter().filter(|job| job.delivery_tag.is_none()).map(|job| job.message.id);
        let unread = self.network.recall(connection).into_iter().filter_map(|reply| match reply {
            Reply::Deliver { consumer_tag, delivery } => {
                subscriptions.get(&consumer_tag)?.auto_ack.then_some(delivery.message.id)
            }
            Reply::Return { message, .. } => Some(message.id),
            _ => None,
        });
        let messages: Vec<_> = held.chain(unread).collect();
        if !messages.is_empty() {
            self.untold.push_back(Event::Lost { client: name.clone(), messages });
        }
    }
}
