//! The consumer's program: one job at a time, in the order of arrival. As an RPC server it also replies.

use super::{Job, channel_of};
use crate::{
    amqp::{Ack, ConnectionId, Delivery, Message, Name, Properties, Request},
    sim::{Alarm, Event, Simulation},
};

impl Simulation {
    pub(super) fn take_delivery(&mut self, name: &Name, consumer_tag: &Name, delivery: Delivery) {
        let Delivery { delivery_tag, redelivered, message } = delivery;
        let client = self.client_mut(name);
        let Some(subscription) = client.subscriptions.get(consumer_tag) else { return };
        let busy_with = client.current_job().map(|job| job.message.id);
        let event = Event::Received { client: name.clone(), message: message.id, busy_with };
        let delivery_tag = (!subscription.auto_ack).then_some(delivery_tag);
        client.jobs.push_back(Job { message, queue: subscription.queue.clone(), redelivered, delivery_tag });
        self.untold.push_back(event);
        if busy_with.is_none() {
            self.start_job(name);
        }
    }

    fn start_job(&mut self, name: &Name) {
        if let (Some(consumer), Some(connection)) =
            (self.scenario.consumer(name), self.clients[name].connection())
        {
            self.network.set_alarm(Alarm::JobDone(connection), Some(consumer.work_ms));
        }
    }

    pub(super) fn finish_job(&mut self, connection: ConnectionId) {
        let name = self.cast.name(connection).clone();
        let Some(job) = self.client_mut(&name).jobs.pop_front() else { return };
        self.client_mut(&name).finished += 1;

        // The reply goes before the ack, so that a crash between them loses no request.
        let replies = self.scenario.consumer(&name).is_some_and(|consumer| consumer.replies);
        let reply = job.message.properties.reply_to.clone().filter(|_| replies).map(|reply_to| {
            let reply = self.reply_to(&job.message, reply_to);
            self.publish(&name, connection, reply, false)
        });
        let acks = job.delivery_tag.is_some();
        self.untold.push_back(Event::Finished { client: name.clone(), message: job.message.id, acks, reply });
        self.acknowledge(&name, connection, job);

        if let Some(next) = self.clients[&name].current_job() {
            self.untold.push_back(Event::Started { client: name.clone(), message: next.message.id });
            self.start_job(&name);
        }
    }

    fn reply_to(&mut self, request: &Message, routing_key: Name) -> Message {
        Message {
            id: self.new_message_id(),
            exchange: Name::default(),
            routing_key,
            properties: Properties {
                correlation_id: request.properties.correlation_id.clone(),
                ..Properties::default()
            },
            body: format!("re: {}", request.body).into(),
        }
    }

    fn acknowledge(&mut self, name: &Name, connection: ConnectionId, job: Job) {
        let Some(delivery_tag) = job.delivery_tag else { return };
        self.network.send(channel_of(connection), Request::Ack(Ack { delivery_tag, multiple: false }));
        let (now, arrival) = (self.now(), self.network.busy_until().unwrap_or_default());
        let acked = &mut self.client_mut(name).acked;
        while acked.pop_front_if(|(arrival, _)| *arrival < now).is_some() {}
        acked.push_back((arrival, job));
    }
}
