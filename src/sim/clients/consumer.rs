//! The consumer's program: one job at a time, in the order of arrival, and then an answer.

use std::rc::Rc;

use super::Job;
use crate::{
    amqp::{Ack, ChannelId, Delivery, Message, Nack, Name, Properties, Reject, Request},
    broker::earlier_attempts,
    sim::{Answer, ClientTimer, ConsumerSpec, Event, Forward, Pending, RequeueMethod, Rule, Simulation},
    topic,
};

impl Answer {
    /// Returns what the broker is told, if anything.
    pub(super) fn method(self, delivery_tag: u64, requeues_with: RequeueMethod) -> Option<Request> {
        Some(match self {
            Self::Ack => Request::Ack(Ack { delivery_tag, multiple: false }),
            Self::Requeue => match requeues_with {
                RequeueMethod::Nack => Request::Nack(Nack { delivery_tag, multiple: false, requeue: true }),
                RequeueMethod::Reject => Request::Reject(Reject { delivery_tag, requeue: true }),
            },
            Self::Reject => Request::Reject(Reject { delivery_tag, requeue: false }),
            Self::Never | Self::Ask => return None,
        })
    }
}

impl Job {
    pub fn needs_ack(&self) -> bool {
        self.delivery_tag.is_some()
    }

    /// A job that needs an ack is counted by the broker, which still has its message.
    pub(super) fn weight(&self) -> usize {
        if self.needs_ack() { 0 } else { self.message.weight() }
    }
}

impl Simulation {
    pub(super) fn take_delivery(&mut self, name: &Name, consumer_tag: &Name, delivery: Delivery) {
        let Delivery { delivery_tag, redelivered, message } = delivery;
        let is_cut_off = self.clients[name].channel().is_some_and(|channel| !self.broker().is_open(channel));
        let client = self.client_mut(name);
        let Some(subscription) = client.subscriptions.get(consumer_tag) else { return };
        if subscription.forgotten {
            return self
                .pending_events
                .push_back(Event::Ignored { client: name.clone(), message: message.id });
        }
        let busy_with = client.current_job().map(|job| job.message.id);
        let paused = client.is_paused();
        let event =
            Event::Received { client: name.clone(), message: message.id, busy_with, paused, is_cut_off };
        let delivery_tag = (!subscription.auto_ack).then_some(delivery_tag);
        let job = Job { message, queue: subscription.queue.clone(), redelivered, delivery_tag };
        let weight = job.weight();
        client.jobs.insert(client.received, job);
        self.held_by_clients += weight;
        self.pending_events.push_back(event);
        if busy_with.is_none() {
            self.update_blocking(name, false);
            self.start_job(name);
        }
    }

    fn start_job(&mut self, name: &Name) {
        self.set_timer(
            name,
            ClientTimer::JobDone,
            self.scenario.consumer(name).map(|consumer| consumer.work_ms),
        );
    }

    pub(super) fn finish_job(&mut self, name: &Name) {
        let scenario = self.scenario.clone();
        let (Some(consumer), Some(job)) =
            (scenario.consumer(name), self.clients[name].current_job().cloned())
        else {
            return;
        };
        let rule = self.rule_for(consumer, &job);
        let answer = rule.map_or(consumer.answer, |rule| rule.answer);
        let place = self.pending_events.len();
        if answer == Answer::Ask && job.delivery_tag.is_some() {
            self.client_mut(name).is_asking = true;
            self.pending_events.push_back(Event::Asks { client: name.clone(), message: job.message.id });
        } else if let Some(event) = self.answer_job(name, answer, rule.cloned()) {
            self.pending_events.insert(place, event);
        }
    }

    fn rule_for<'a>(&mut self, consumer: &'a ConsumerSpec, job: &Job) -> Option<&'a Rule> {
        let profile = self.broker().profile();
        let client = self.client_mut(&consumer.name);
        consumer.rules.iter().find(|rule| {
            rule.key.as_ref().is_none_or(|pattern| topic::matches(pattern, &job.message.routing_key))
                && rule.attempts.is_none_or(|attempts| {
                    earlier_attempts(&job.message, job.redelivered, profile) < attempts.into()
                })
                && rule.percent.is_none_or(|percent| client.draw(100) < percent.into())
        })
    }

    /// Ends the current job, and starts the next unless the broker has closed the channel.
    pub(in crate::sim) fn answer_job(
        &mut self,
        name: &Name,
        answer: Answer,
        rule: Option<Rule>,
    ) -> Option<Event> {
        let scenario = self.scenario.clone();
        let (consumer, client) = (scenario.consumer(name)?, self.client_mut(name));
        let (channel, (_, job)) = (client.channel()?, client.jobs.pop_first()?);
        client.is_asking = false;
        client.finished += 1;
        self.held_by_clients -= job.weight();

        // What it publishes goes before the ack, so that a crash between them loses nothing.
        let (message, succeeded) = (job.message.clone(), !answer.is_failure());
        let reply_to = message.properties.reply_to.clone().filter(|_| consumer.replies && succeeded);
        let reply = reply_to.map(|reply_to| self.reply(name, &message, reply_to));
        let forwarded =
            consumer.forward.as_ref().filter(|_| succeeded).map(|to| self.forward(name, &message, to));

        let auto_ack = job.delivery_tag.is_none();
        let method = job.delivery_tag.and_then(|tag| answer.method(tag, consumer.requeues_with));
        let has_sent = method.is_some() || reply.is_some() || forwarded.is_some();
        let is_open = self.broker().is_open(channel);
        if let Some(method) = method {
            // One that blocks its connection has an event of its own for this.
            if !is_open && !self.clients[name].is_blocking() {
                let (client, method) = (name.clone(), method.name());
                self.pending_events.push_back(Event::AnswerLost { client, message: message.id, method });
            }
            self.network.send(channel, method);
            let now = self.now();
            let arrival = self.network.busy_until().unwrap_or_default();
            let answered = &mut self.client_mut(name).answered;
            while answered.pop_front_if(|(arrival, _)| *arrival < now).is_some() {}
            answered.push_back((arrival, job));
        }
        if (consumer.blocks_connection || self.clients[name].is_blocking())
            && !self.finds_closed(name, channel)
        {
            self.update_blocking(name, has_sent);
        }
        if is_open && let Some(next) = self.clients[name].current_job() {
            self.pending_events.push_back(Event::Started { client: name.clone(), message: next.message.id });
            self.start_job(name);
        }
        Some(Event::Finished {
            client: name.clone(),
            message: message.id,
            answer,
            requeues_with: consumer.requeues_with,
            auto_ack,
            rule,
            reply,
            forwarded,
        })
    }

    /// Tells of the answers that are still on their way on a channel that has just timed out.
    pub(in crate::sim) fn lose_answers_under_way(&mut self, channel: ChannelId) {
        let name = self.registry.client(channel);
        let Some(client) = self.clients.get(name) else { return };
        for flight in self.network.flights() {
            if let Pending::ToBroker(on, request) = flight.what
                && *on == channel
                && let Request::Ack(Ack { delivery_tag, .. })
                | Request::Nack(Nack { delivery_tag, .. })
                | Request::Reject(Reject { delivery_tag, .. }) = request
                && let Some(job) = client.job_answered_by(*delivery_tag)
            {
                let (message, method) = (job.message.id, request.name());
                self.pending_events.push_back(Event::AnswerLost { client: name.clone(), message, method });
            }
        }
    }

    /// A new message with the same body and properties, except for the first publisher's identity.
    fn forward(&mut self, name: &Name, message: &Message, to: &Forward) -> Rc<Message> {
        let onward = Message {
            id: self.new_message_id(),
            exchange: to.exchange.clone(),
            routing_key: to.routing_key.as_ref().unwrap_or(&message.routing_key).clone(),
            properties: Properties { user_id: None, ..message.properties.clone() },
            body: message.body.clone(),
        };
        self.publish(name, onward, false)
    }
}
