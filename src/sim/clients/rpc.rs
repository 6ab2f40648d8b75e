//! Requests and replies: a client pairs them and gives up waiting, and a server answers.

use std::rc::Rc;

use crate::{
    amqp::{ChannelId, Message, MessageId, Millis, Name, Properties},
    broker::DIRECT_REPLY_TO,
    sim::{CallSpec, ClientTimer, Event, ProducerSpec, Simulation},
};

/// How many calls that no longer wait a client remembers.
const SETTLED_CALLS_KEPT: usize = 4;
/// A client remembers so many calls behind an older one that still waits.
const CALLS_KEPT_BEHIND: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub request: Rc<Message>,
    pub state: CallState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Waiting { since: Millis },
    Answered { reply: MessageId, after: Millis },
    GivenUp,
}

impl Call {
    pub fn is_waiting(&self) -> bool {
        matches!(self.state, CallState::Waiting { .. })
    }
}

impl Simulation {
    pub(super) fn request(
        &mut self,
        producer: &ProducerSpec,
        calls: &CallSpec,
        channel: ChannelId,
        mut message: Message,
    ) -> Rc<Message> {
        let reply_to =
            producer.reply_queue().map_or(DIRECT_REPLY_TO.into(), |queue| self.queue_name(&queue).clone());
        message.properties.reply_to = Some(reply_to);
        message.properties.correlation_id = Some(Name::clipped(&format!("req-{}", message.id.0)));
        self.network.set_client_timer(ClientTimer::CallTimesOut(channel, message.id), Some(calls.timeout_ms));
        let request = self.publish(&producer.name, message, producer.mandatory);
        let state = CallState::Waiting { since: self.now() };
        self.held_by_clients += request.weight();
        self.client_mut(&producer.name).calls.push_back(Call { request: request.clone(), state });
        request
    }

    pub(super) fn reply(&mut self, server: &Name, request: &Message, routing_key: Name) -> Rc<Message> {
        let correlation_id = request.properties.correlation_id.clone();
        let reply = Message {
            id: self.new_message_id(),
            exchange: Name::default(),
            routing_key,
            properties: Properties { correlation_id, ..Properties::default() },
            body: [b"re: ", &request.body[..]].concat().as_slice().into(),
        };
        self.publish(server, reply, false)
    }

    pub(super) fn pair_reply(&mut self, name: &Name, reply: &Message) {
        let client = &self.clients[name];
        let mut waiting = client.calls.iter().filter(|call| call.is_waiting()).map(|call| &call.request);
        let oldest = waiting.clone().next().map(|request| request.id);
        let request =
            waiting.find(|request| request.properties.correlation_id == reply.properties.correlation_id);
        let (Some(request), Some(channel)) = (request.cloned(), client.channel()) else {
            let caller = self.caller_of(reply).cloned();
            return self.pending_events.push_back(Event::Unexpected {
                client: name.clone(),
                reply: reply.id,
                caller,
            });
        };
        self.network.set_client_timer(ClientTimer::CallTimesOut(channel, request.id), None);
        self.settle_call(name, request.id, Some(reply.id));
        self.client_mut(name).finished += 1;
        self.pending_events.push_back(Event::Answered {
            client: name.clone(),
            request: request.id,
            reply: reply.id,
            correlation_id: request.properties.correlation_id.clone().unwrap_or_default(),
            overtook: oldest.filter(|oldest| *oldest != request.id),
        });
    }

    fn caller_of(&self, reply: &Message) -> Option<&Name> {
        let asked = |call: &Call| call.request.properties.correlation_id == reply.properties.correlation_id;
        self.clients.iter().find(|(_, client)| client.calls.iter().any(asked)).map(|(name, _)| name)
    }

    pub(super) fn give_up(&mut self, channel: ChannelId, request: MessageId) {
        let client = self.registry.client(channel).clone();
        if let Some(after) = self.settle_call(&client, request, None) {
            self.pending_events.push_back(Event::TimedOut { client, request, after });
        }
    }

    /// Returns how long the call had waited.
    fn settle_call(&mut self, name: &Name, request: MessageId, reply: Option<MessageId>) -> Option<u64> {
        let now = self.now();
        let calls = &mut self.client_mut(name).calls;
        let place = calls.iter().position(|call| call.request.id == request)?;
        let call = &mut calls[place];
        let CallState::Waiting { since } = call.state else { return None };
        let weight = call.request.weight();
        call.state =
            reply.map_or(CallState::GivenUp, |reply| CallState::Answered { reply, after: now - since });
        if place >= CALLS_KEPT_BEHIND {
            calls.remove(place);
        }
        while calls.len() > SETTLED_CALLS_KEPT && calls.pop_front_if(|call| !call.is_waiting()).is_some() {}
        self.held_by_clients -= weight;
        Some(now - since)
    }
}
