//! The producer's program. As an RPC client it also pairs replies with requests, and gives up waiting.

use std::rc::Rc;

use super::{Call, CallState, channel_of};
use crate::{
    amqp::{ConnectionId, Message, MessageId, Name, Publish, Request},
    sim::{Alarm, Draft, Event, Simulation},
};

/// How many calls that no longer wait a client remembers.
const SETTLED_CALLS_KEPT: usize = 4;

impl Call {
    pub fn is_waiting(&self) -> bool {
        matches!(self.state, CallState::Waiting { .. })
    }
}

impl Simulation {
    pub(in crate::sim) fn send(&mut self, name: &Name, drafts: &[Draft]) -> Option<Event> {
        let scenario = self.scenario.clone();
        let (producer, connection) = (scenario.producer(name)?, self.clients[name].connection()?);
        let mut messages = Vec::new();
        for draft in drafts {
            let mut message = draft.clone().into_message(self.new_message_id(), &producer.exchange);
            if let Some(calls) = &producer.calls {
                message.properties.reply_to = Some(self.queue_name(&calls.reply_queue).clone());
                message.properties.correlation_id = Some(Name::clipped(&format!("req-{}", message.id.0)));
                self.network.set_alarm(Alarm::CallTimesOut(connection, message.id), Some(calls.timeout_ms));
            }
            let request = self.publish(name, connection, message, producer.mandatory);
            if producer.calls.is_some() {
                let state = CallState::Waiting { since: self.now() };
                self.client_mut(name).calls.push_back(Call { request: request.clone(), state });
            }
            messages.push(request);
        }
        Some(Event::Sent { client: name.clone(), messages, as_calls: producer.calls.is_some() })
    }

    pub(super) fn publish(
        &mut self,
        name: &Name,
        connection: ConnectionId,
        message: Message,
        mandatory: bool,
    ) -> Rc<Message> {
        let Message { id, exchange, routing_key, properties, body } = message.clone();
        let publish = Publish { id, exchange, routing_key, mandatory, immediate: false, properties, body };
        self.network.send(channel_of(connection), Request::Publish(Box::new(publish)));
        self.client_mut(name).sent += 1;
        Rc::new(message)
    }

    pub(super) fn pair_reply(&mut self, name: &Name, reply: &Message) {
        let client = &self.clients[name];
        let mut waiting = client.calls.iter().filter(|call| call.is_waiting()).map(|call| &call.request);
        let oldest = waiting.clone().next().map(|request| request.id);
        let request =
            waiting.find(|request| request.properties.correlation_id == reply.properties.correlation_id);
        let (Some(request), Some(connection)) = (request.cloned(), client.connection()) else {
            return self.untold.push_back(Event::Unexpected { client: name.clone(), reply: reply.id });
        };
        self.network.set_alarm(Alarm::CallTimesOut(connection, request.id), None);
        self.settle_call(name, request.id, Some(reply.id));
        self.client_mut(name).finished += 1;
        self.untold.push_back(Event::Answered {
            client: name.clone(),
            request: request.id,
            reply: reply.id,
            correlation_id: request.properties.correlation_id.clone().unwrap_or_default(),
            overtook: oldest.filter(|oldest| *oldest != request.id),
        });
    }

    pub(super) fn give_up(&mut self, connection: ConnectionId, request: MessageId) {
        let client = self.cast.name(connection).clone();
        if let Some(after) = self.settle_call(&client, request, None) {
            self.untold.push_back(Event::TimedOut { client, request, after });
        }
    }

    /// Returns how long the call had waited.
    fn settle_call(&mut self, name: &Name, request: MessageId, reply: Option<MessageId>) -> Option<u64> {
        let now = self.now();
        let calls = &mut self.client_mut(name).calls;
        let call = calls.iter_mut().find(|call| call.request.id == request)?;
        let CallState::Waiting { since } = call.state else { return None };
        call.state =
            reply.map_or(CallState::GivenUp, |reply| CallState::Answered { reply, after: now - since });
        while calls.len() > SETTLED_CALLS_KEPT && calls.pop_front_if(|call| !call.is_waiting()).is_some() {}
        Some(now - since)
    }
}
