//! The producer's program: it publishes when it is told to, or at its rate.

use std::{mem::take, rc::Rc};

use super::Client;
use crate::{
    amqp::{ChannelId, Message, Name, NoFields, Publish, Request},
    sim::{ClientTimer, Draft, Event, Load, Problem, Simulation, Transactions},
};

impl Client {
    /// Notes a confirm, and tells how many publishes it was for.
    pub(super) fn settle_publish(&mut self, delivery_tag: u64) -> u64 {
        let place = self.unconfirmed.iter().position(|(tag, _)| *tag == delivery_tag);
        place.and_then(|place| self.unconfirmed.remove(place)).is_some().into()
    }
}

impl Simulation {
    pub(in crate::sim) fn send(&mut self, name: &Name, drafts: &[Draft]) -> Option<Event> {
        let scenario = self.scenario.clone();
        let producer = scenario.producer(name)?;
        let channel = self.clients[name].channel()?;
        let mut messages = Vec::new();
        for draft in drafts {
            let message = draft.clone().into_message(self.new_message_id(), &producer.exchange);
            if producer.confirms {
                let client = self.client_mut(name);
                client.published_on_channel += 1;
                client.unconfirmed.push_back((client.published_on_channel, message.id));
            }
            messages.push(match &producer.calls {
                Some(calls) => self.request(producer, calls, channel, message),
                None => self.publish(name, message, producer.mandatory),
            });
        }
        if producer.transactions == Transactions::EachBatch {
            self.network.send(channel, Request::TxCommit(NoFields {}));
        }
        Some(Event::Sent { client: name.clone(), messages, as_calls: producer.calls.is_some() })
    }

    pub(super) fn publish(&mut self, name: &Name, message: Message, mandatory: bool) -> Rc<Message> {
        let publish = Publish::of(message.clone(), mandatory);
        let client = self.client_mut(name);
        client.sent += 1;
        if let Some(channel) = client.channel() {
            self.network.send(channel, Request::Publish(Box::new(publish)));
        }
        Rc::new(message)
    }

    /// Starts the producer's rate from the beginning, or stops it if it has none.
    pub(in crate::sim) fn start_sending(&mut self, name: &Name) {
        self.client_mut(name).batches = 0;
        self.await_next_batch(name);
    }

    pub(super) fn await_next_batch(&mut self, name: &Name) {
        let Some(rate) = self.scenario.producer(name).map(|producer| producer.rate) else { return };
        let client = self.client_mut(name);
        let rate = rate.filter(|rate| rate.batches.is_none_or(|batches| client.batches < batches));
        let gap =
            rate.map(|rate| if rate.random { 1 + client.draw(2 * rate.every_ms - 1) } else { rate.every_ms });
        self.set_timer(name, ClientTimer::BatchDue, gap);
    }

    /// Tells whether the producer may send now.
    pub(in crate::sim) fn check_room(&self, name: &Name, channel: ChannelId) -> Result<(), Problem> {
        if self.broker().is_blocked(channel.connection) {
            return Err(Problem::Blocked(name.clone()));
        }
        if self.load == Load::Bearable { Ok(()) } else { Err(Problem::Crowded) }
    }

    /// Lets the producers that were held up try again after their usual gap.
    pub(in crate::sim) fn release_producers(&mut self) {
        for producer in &self.scenario.clone().producers {
            if self.clients.get_mut(&producer.name).is_some_and(|client| take(&mut client.is_held_up)) {
                self.await_next_batch(&producer.name);
            }
        }
    }

    /// A producer that may not send sets no timer, so that a run in which all wait comes to rest.
    pub(super) fn send_batch(&mut self, channel: ChannelId) {
        let name = &self.registry.client(channel).clone();
        if self.check_room(name, channel).is_err() {
            return self.client_mut(name).is_held_up = true;
        }
        let round = self.clients[name].batches;
        let Some(drafts) = self.scenario.producer(name).map(|producer| producer.batch(round as usize)) else {
            return;
        };
        self.client_mut(name).batches = round.saturating_add(1);
        let sent = self.send(name, &drafts);
        self.pending_events.extend(sent);
        self.await_next_batch(name);
    }
}
