//! What becomes of a message that a queue gives up.

use std::{collections::HashMap, rc::Rc};

use super::{
    Broker, DiscardCause, Exchange, Fact, Fate, Output, Queue, QueueId, Reach, Routing, Transit,
    deaths::{self, Circumstances, REJECTED},
    envelope::{Envelope, HeldBy},
};
use crate::amqp::{Message, Millis, Name, Value};

impl DiscardCause {
    /// RabbitMQ's word for it in `x-death`.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Rejected(_) => REJECTED,
            Self::Expired(_) | Self::ExpiredInItsPriority | Self::CannotWait => "expired",
            Self::PushedOut | Self::TurnedAway | Self::ShutOut => "maxlen",
            Self::DeliveryLimit(_) => "delivery_limit",
        }
    }
}

impl Broker {
    /// Dead-letters the message if the queue says so. The copies go on the agenda, like any others.
    pub(super) fn discard(&mut self, id: QueueId, envelope: Envelope, why: DiscardCause) {
        let queue = &self.queues[&id];
        let exchange = queue.settings.dead_letter_exchange_for(why);
        if queue.settings.holds_dead_letters() && exchange.is_some() && !self.memory.is_exhausted {
            return self.hold_dead_letter(id, envelope, why);
        }
        self.memory.free(envelope.weight());
        if self.memory.is_exhausted {
            return;
        }
        let (address, message) = (queue.address.clone(), envelope.message.id);
        let (mut to_delay, mut refusal) = (None, None);
        let fate = match exchange {
            None => Fate::Dropped,
            Some(name) => match self.exchange(&address.sibling(name)) {
                None => Fate::ExchangeMissing(name.clone()),
                Some(exchange) => {
                    let replaces_history = envelope.annotations().deaths.is_empty()
                        && envelope.message.properties.header(deaths::HEADER).is_some();
                    match self.route_dead_letter(queue, exchange, envelope, why, self.now) {
                        Ok((letter, routing, cycles)) => {
                            let routing = Rc::new(routing);
                            self.send_without_publisher(&routing, &letter);
                            to_delay = Some((routing.clone(), letter));
                            Fate::DeadLettered { routing, cycles, replaces_history }
                        }
                        Err(fact) => {
                            refusal = Some(*fact);
                            Fate::Dropped
                        }
                    }
                }
            },
        };
        self.tell(Fact::Discarded { queue: address, message, why, fate });
        refusal.into_iter().for_each(|fact| self.tell(fact));
        if let Some((routing, letter)) = to_delay {
            self.start_delays(&routing, &letter, false);
        }
    }

    /// Returns the dead letter, where it goes, and the queues that it skips so as not to circle. The error says
    /// why a live broker makes no copies.
    pub(super) fn route_dead_letter(
        &self,
        queue: &Queue,
        exchange: &Rc<Exchange>,
        envelope: Envelope,
        why: DiscardCause,
        died_at: Millis,
    ) -> Result<(Envelope, Routing, Vec<Name>), Box<Fact>> {
        let mut letter = envelope
            .after_death(&queue.address.name, why.reason(), self.start_date() + died_at)
            .readdressed(&exchange.address.name, queue.settings.dead_letter_key.as_ref());
        // A headers exchange does not get to see `x-death`.
        let mut routing = self.route(exchange, &letter);
        let circling = routing
            .reached
            .extract_if(.., |reach| letter.annotations().deaths.would_circle(&reach.queue.name));
        let cycles = circling.map(|reach| reach.queue.name).collect();
        if let Some(refusal) = self.refusal_to_copy(&routing, &letter) {
            return Err(Box::new(refusal));
        }
        letter.annotations_mut().deaths.note_copies(routing.copies());
        Ok((letter, routing, cycles))
    }

    /// Sends a dead letter or a delayed message to each queue that it reaches.
    pub(super) fn send_without_publisher(&mut self, routing: &Rc<Routing>, envelope: &Envelope) {
        self.memory.take(envelope.weight().saturating_mul(routing.reached.len()));
        for reach in routing.reached.iter().cloned() {
            self.outputs
                .push_back(Output::Copy(self.transit_without_publisher(reach, routing, envelope, None)));
        }
    }

    /// Makes a copy that no publisher waits for.
    pub(super) fn transit_without_publisher(
        &self,
        reach: Reach,
        routing: &Rc<Routing>,
        letter: &Envelope,
        held_by: Option<HeldBy>,
    ) -> Box<Transit> {
        let (routing, envelope, restarts) = (routing.clone(), letter.clone(), self.serials.restart);
        Box::new(Transit { reach, routing, envelope, origin: None, held_by, restarts })
    }
}

impl Envelope {
    fn after_death(mut self, queue: &Name, reason: &'static str, time: Millis) -> Self {
        let exchange = self.message.exchange.clone();
        let first = self.annotations().deaths.is_empty();
        let circumstances = Circumstances {
            exchange: exchange.clone(),
            keys: self.visible_keys(),
            ttl: self.annotations().ttl,
            time,
        };
        self.annotations_mut().deaths.record(queue, reason, circumstances);

        // It would only expire again in the next queue.
        self.annotations_mut().ttl = None;
        let properties = self.properties_mut();
        properties.expiration = None;
        let headers = properties.headers.get_or_insert_default();
        headers.remove(deaths::HEADER);
        for which in ["last"].into_iter().chain(first.then_some("first")) {
            for (field, value) in [("queue", queue.as_str()), ("reason", reason), ("exchange", &exchange)] {
                headers.insert(Name::clipped(&format!("x-{which}-death-{field}")), Value::text(value));
            }
        }
        self
    }

    /// Returns the message's keys, less the first occurrence of each key of `BCC`.
    fn visible_keys(&self) -> Vec<Name> {
        let mut hidden = HashMap::<_, isize>::new();
        let bcc_keys = self.annotations().bcc_keys.as_deref().unwrap_or_default();
        bcc_keys.iter().for_each(|key| *hidden.entry(key).or_default() += 1);
        let is_open = |key: &&Name| {
            hidden.get_mut(*key).is_none_or(|left| {
                *left -= 1;
                *left < 0
            })
        };
        self.keys().iter().filter(is_open).cloned().collect()
    }

    fn readdressed(mut self, exchange: &Name, key: Option<&Name>) -> Self {
        let message: &mut Message = Rc::make_mut(&mut self.message);
        message.exchange = exchange.clone();
        if let Some(key) = key {
            message.routing_key = key.clone();
            self.annotations_mut().several_keys = None;
        }
        self
    }
}
