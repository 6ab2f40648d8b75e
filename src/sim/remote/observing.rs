//! Noting what each method of a real program shows of it.

use std::rc::Rc;

use super::{
    RemoteClient,
    usage::{FirstUse, Terms},
};
use crate::{
    amqp::{
        Ack, Address, ChannelId, Consume, Get, Message, Millis, Nack, Name, Reject, Reply, Request, Value,
    },
    broker::{Broker, CONSUMER_PRIORITY, DIRECT_REPLY_TO, STREAM_OFFSET},
    sim::{Answer, Event, Simulation},
};

impl Simulation {
    /// A connection's first publish or read shows which program it is.
    pub(super) fn recognise_remote(&mut self, channel: ChannelId, request: &Request) {
        let client = self.remote.on(channel.connection).filter(|it| !it.is_recognised || it.is_followed);
        let first_use = match (client, request) {
            (Some(_), Request::Publish(it)) => {
                FirstUse::Publishes(it.exchange.clone(), it.routing_key.clone())
            }
            (Some(client), Request::Consume(Consume { queue, .. }) | Request::Get(Get { queue, .. })) => {
                client.way_to_read(queue, self.broker())
            }
            _ => return,
        };
        let (former, now) = (self.registry.name(channel.connection).clone(), self.now());
        self.remote.recognise(channel.connection, first_use, now);
        if let Some(client) = self.remote.on(channel.connection).filter(|client| client.name != former) {
            self.registry.rename(channel.connection, &client.name);
            self.pending_events.push_back(Event::RemoteRenamed { client: client.name.clone(), former });
        }
    }
}

impl RemoteClient {
    fn way_to_read(&self, queue: &Name, broker: &Broker) -> FirstUse {
        let found = broker.queue(&Address::new(&self.vhost, queue));
        match queue.is_empty() || found.is_some_and(|it| it.owner.is_some() || it.auto_delete) {
            _ if queue.as_str() == DIRECT_REPLY_TO => FirstUse::AwaitsReplies,
            true if self.has_bound => FirstUse::Subscribes,
            true => FirstUse::AwaitsReplies,
            false => FirstUse::Reads(queue.clone()),
        }
    }

    pub(super) fn note_publish(&mut self, message: &Rc<Message>, is_mandatory: bool) {
        self.sent += 1;
        self.usage.publishes_unprompted |= self.sent > self.received;
        self.revision += u64::from(self.usage.note_publish(message, is_mandatory));
    }

    /// Notes any method but a publish, before the broker has it. An answer to a delivery makes an event.
    pub(super) fn note_request(
        &mut self,
        channel: ChannelId,
        request: &Request,
        broker: &Broker,
        now: Millis,
    ) -> Option<Event> {
        let (delivery_tag, multiple, requeue) = match *request {
            Request::Ack(Ack { delivery_tag, multiple }) => (delivery_tag, multiple, None),
            Request::Nack(Nack { delivery_tag, multiple, requeue }) => {
                (delivery_tag, multiple, Some(requeue))
            }
            Request::Reject(Reject { delivery_tag, requeue }) => (delivery_tag, false, Some(requeue)),
            _ => {
                self.note_setup(channel, request, broker);
                return None;
            }
        };
        let delivery = broker.unacked_message(channel, delivery_tag);
        let (message, delivered_at) = delivery.filter(|_| multiple || delivery_tag > 0)?;
        let answer = requeue.map_or(Answer::Ack, |it| if it { Answer::Requeue } else { Answer::Reject });
        self.usage.answers.note(answer, delivered_at, now);
        self.usage.answers.requeues_with_reject |=
            answer == Answer::Requeue && matches!(request, Request::Reject(_));
        Some(Event::RemoteAnswers {
            client: self.name.clone(),
            message,
            method: request.name(),
            multiple,
            requeue,
        })
    }

    fn note_setup(&mut self, channel: ChannelId, request: &Request, broker: &Broker) {
        let for_get = |auto_ack| Terms {
            channel,
            auto_ack,
            prefetch: None,
            is_prefetch_shared: false,
            exclusive: false,
            priority: 0,
            stream_offset: None,
        };
        match request {
            Request::ConnectionOpen(_) => (self.has_logged_in, self.revision) = (true, self.revision + 1),
            Request::ConnectionClose(_) => self.is_closed = true,
            Request::ChannelOpen(_) => self.error = None,
            Request::ConfirmSelect(_) => self.confirms = true,
            Request::TxSelect(_) => self.transacts = true,
            Request::QueueBind(_) => self.has_bound = true,
            Request::QueueDeclare(it) => self.declares |= !it.passive,
            Request::ExchangeDeclare(it) => self.declares |= !it.passive,
            Request::Qos(qos) => {
                self.shared_prefetch = if qos.global_qos { qos.prefetch_count } else { 0 };
            }
            Request::Get(get) => self.note_read(&get.queue, for_get(get.no_ack), broker),
            Request::Consume(Consume { queue, no_ack, exclusive, arguments, .. }) => {
                let own_prefetch = broker.channel_info(channel).unwrap_or_default().prefetch;
                let priority = arguments.get(CONSUMER_PRIORITY).and_then(Value::as_int);
                let terms = Terms {
                    prefetch: Some(if own_prefetch > 0 { own_prefetch } else { self.shared_prefetch }),
                    is_prefetch_shared: own_prefetch == 0 && self.shared_prefetch > 0,
                    exclusive: *exclusive,
                    priority: priority.and_then(|it| it.try_into().ok()).unwrap_or(0),
                    stream_offset: arguments.get(STREAM_OFFSET).cloned(),
                    ..for_get(*no_ack)
                };
                self.has_subscribed = true;
                self.note_read(queue, terms, broker);
            }
            _ => {}
        }
    }

    fn note_read(&mut self, queue: &Name, terms: Terms, broker: &Broker) {
        let may_be_for_replies = self.way_to_read(queue, broker) == FirstUse::AwaitsReplies;
        let queue = broker.last_declared_queue(terms.channel).filter(|_| queue.is_empty()).unwrap_or(queue);
        self.revision += u64::from(self.usage.note_source(queue, terms, may_be_for_replies));
    }

    /// Notes a method that is written to its socket. One that carries a message makes an event.
    pub(super) fn note_reply(&mut self, channel: ChannelId, reply: &Reply) -> Option<Event> {
        match reply {
            Reply::Deliver { delivery, .. } | Reply::GetOk { delivery, .. } => {
                self.received += 1;
                if delivery.message.properties.reply_to.is_some() {
                    self.usage.asked_by.clone_from(&delivery.message.properties.reply_to);
                }
                return Some(Event::RemoteReceives {
                    client: self.name.clone(),
                    message: delivery.message.id,
                });
            }
            Reply::Return { message, .. } => {
                self.returned += 1;
                return Some(Event::Returned { client: self.name.clone(), message: message.id });
            }
            Reply::Ack(_) => self.confirmed += 1,
            Reply::Nack(_) => self.nacked += 1,
            Reply::ChannelClose(close) | Reply::ConnectionClose(close) => {
                self.is_closed |= channel.number == 0;
                self.error = Some((channel.number, close.clone()));
            }
            _ => {}
        }
        None
    }
}
