//! Publishing: from `basic.publish` to the confirm that follows the last copy.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Mode;
use crate::{
    amqp::{Ack, Address, ChannelId, Fault, MessageId, Nack, Publish, Reply, Resource, Right},
    broker::{
        Broker, Fact, Output, QueueId, Routing, TransactionStep, Transit, Work,
        envelope::{Envelope, Origin},
        next,
        queue::GateMoment,
        routing::Target,
    },
};

/// RabbitMQ's default `max_message_size`.
pub const MAX_BODY_BYTES: usize = 16 * 1024 * 1024;

/// A publish that has been checked and routed.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Routed {
    envelope: Envelope,
    pub routing: Rc<Routing>,
    mandatory: bool,
}

impl Routed {
    /// While a transaction holds it, it counts as the copies that it will become.
    pub fn weight(&self) -> usize {
        self.envelope.weight().saturating_mul(self.routing.reached.len().max(1))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Landing {
    message: MessageId,
    copies_left: usize,
    refused: bool,
    /// A quorum queue refused it before it left the channel. RabbitMQ's commit overlooks that.
    shut_out: bool,
    /// The number to confirm it with, on a channel that confirms.
    confirm_tag: Option<u64>,
}

impl Broker {
    pub(super) fn publish(&mut self, channel: ChannelId, mut method: Publish) -> Result<(), Fault> {
        if method.immediate {
            return Err(Fault::NotImplemented("immediate=true".into()));
        }
        if method.body.len() > MAX_BODY_BYTES {
            return Err(Fault::MessageTooLarge { size: method.body.len(), limit: MAX_BODY_BYTES });
        }
        let address = Address::new(self.vhost_of(channel), &method.exchange);
        self.require(channel, Right::Write, Resource::Exchange(address.clone()))?;
        let exchange = self.existing_exchange(&address)?.clone();
        if exchange.internal {
            return Err(Fault::InternalExchange(address));
        }
        self.fill_in_reply_address(channel, &mut method.properties)?;
        let mandatory = method.mandatory;
        let envelope = Envelope::parse(Rc::new(method.into_message()))?;
        envelope.keys().iter().try_for_each(|key| self.require_key(channel, Right::Write, &exchange, key))?;
        if let Some(claimed) = &envelope.message.properties.user_id
            && let connection = &self.connections[&channel.connection]
            && *claimed != connection.user
            && !connection.impersonates
        {
            return Err(Fault::WrongUserId { claimed: claimed.clone(), actual: connection.user.clone() });
        }

        let routing = Rc::new(self.route(&exchange, &envelope));
        if let Some(fault) = routing.crash() {
            return Err(fault.clone());
        }
        let is_uncommitted = matches!(self.channels[&channel].mode, Mode::Transacting(_));
        self.check_publish_weight(&routing, &envelope, is_uncommitted)?;
        let to_delay = routing.is_waiting().then(|| (routing.clone(), envelope.clone()));
        let routed = Routed { routing, envelope, mandatory };
        if is_uncommitted && let Mode::Transacting(transaction) = &mut self.channel_mut(channel).mode {
            let step = TransactionStep::PublishHeld(routed.envelope.message.id);
            let weight = routed.weight();
            transaction.publishes.push(routed);
            self.memory.take_uncommitted(weight);
            self.tell(Fact::Transaction { channel, step });
        } else {
            let message = &routed.envelope.message;
            // Only a header can be the matter, and most messages have none.
            if message.properties.headers.is_some() {
                let mut queues = routed.routing.reached.iter().filter_map(|reach| self.queue(&reach.queue));
                queues.try_for_each(|queue| queue.check_message(message))?;
            }
            self.send_copies(channel, routed, |_| false);
        }
        if let Some((routing, envelope)) = to_delay {
            self.start_delays(&routing, &envelope, is_uncommitted);
        }
        Ok(())
    }

    pub(super) fn send_copies(
        &mut self,
        channel: ChannelId,
        Routed { envelope, routing, mandatory }: Routed,
        mut more_follow: impl FnMut(Target) -> bool,
    ) {
        let confirm_tag = match &mut self.channel_mut(channel).mode {
            Mode::Confirming { published } => Some(next(published)),
            Mode::Plain | Mode::Transacting(_) => None,
        };
        let message = &envelope.message;
        let mut landing = Landing {
            message: message.id,
            copies_left: routing.reached.len(),
            refused: false,
            shut_out: false,
            confirm_tag,
        };
        // A delayed message reaches no queue yet, so it is returned if it is mandatory, and held all the same.
        if routing.reached.is_empty() && (!routing.is_certain() || (routing.is_waiting() && !mandatory)) {
            self.tell(Fact::Routed { routing });
            return self.confirm(channel, &landing);
        }
        if routing.reached.is_empty() {
            self.tell(Fact::Unroutable { channel, routing, returned: mandatory });
            if mandatory {
                let message = message.clone();
                self.send(channel, Reply::Return { reply_code: 312, reply_text: "NO_ROUTE".into(), message });
            }
            return self.confirm(channel, &landing);
        }
        let serial = next(&mut self.serials.publish);
        self.memory.take(envelope.weight().saturating_mul(routing.reached.len()));
        for mut reach in routing.reached.iter().cloned() {
            let more_follow = more_follow(reach.target);
            // During a transaction a queue may be declared anew.
            let routed_to = if let Target::Queue(id) = reach.target { self.queues.get(&id) } else { None };
            let queue = routed_to.map(Rc::as_ref).or_else(|| self.queue(&reach.queue));
            let by_name = queue.filter(|queue| queue.rules().is_found_by_name).map(|queue| queue.id);
            let gate = queue.and_then(|queue| Some((queue.id, queue.gate_moment()?)));
            reach.target = by_name.map_or(reach.target, Target::Queue);
            let replaced = reach.target != Target::Reply && routed_to.is_none() && by_name.is_none();
            let shut_out = gate.is_some_and(|(queue, now)| self.is_shut_out(channel, queue, now));
            landing.shut_out |= shut_out;
            let origin = Some(Origin { channel, serial, refused: shut_out || replaced, more_follow });
            let transit = Transit {
                reach,
                routing: routing.clone(),
                envelope: envelope.clone(),
                origin,
                held_by: None,
                restarts: self.serials.restart,
            };
            self.outputs.push_back(Output::Copy(Box::new(transit)));
        }
        self.channel_mut(channel).landing.insert(serial, landing);
        self.tell(Fact::Routed { routing });
    }

    /// Tells whether the queue, whose gate is at this moment, has told the channel to stop publishing.
    fn is_shut_out(&mut self, channel: ChannelId, id: QueueId, now: GateMoment) -> bool {
        let queues = &self.queues;
        let Some(known) = self.channels.get_mut(&channel).map(|it| &mut it.publishing_since) else {
            return false;
        };
        // A channel can outlast any number of queues.
        if known.len() > 2 * queues.len() {
            known.retain(|id, _| queues.contains_key(id));
        }
        let since = *known.get_or_insert_with(id, || now);
        self.queues[&id].shuts_out(since)
    }

    /// Tells whether the queue took the copy.
    pub(in crate::broker) fn land_copy(&mut self, transit: Transit) -> bool {
        let Transit { reach, envelope, origin, restarts, .. } = transit;
        let refused = origin.is_some_and(|origin| origin.refused);
        let accepted = match reach.target {
            Target::Queue(queue) if self.queues.contains_key(&queue) && restarts == self.serials.restart => {
                self.enqueue(queue, envelope, origin)
            }
            Target::Queue(_) => {
                self.memory.free(envelope.weight());
                self.tell(Fact::Stranded { queue: reach.queue, message: envelope.message.id });
                !refused
            }
            Target::Reply => {
                self.memory.free(envelope.weight());
                self.deliver_reply(reach.queue, envelope.full_message().clone());
                true
            }
        };
        // A publisher that is also the consumer gets the delivery before the confirm.
        if let Some(Origin { channel, serial, .. }) = origin {
            self.work.push_back(Work::Landed { channel, serial, accepted });
        }
        accepted
    }

    pub(in crate::broker) fn count_landed(&mut self, id: ChannelId, serial: u64, accepted: bool) {
        let Some(channel) = self.channels.get_mut(&id) else { return };
        let Some(mut landing) = channel.landing.remove(&serial) else { return };
        landing.copies_left -= 1;
        landing.refused |= !accepted;
        if landing.copies_left > 0 {
            channel.landing.insert(serial, landing);
            return;
        }
        let all_landed = !channel.is_landing();
        let commits = matches!(channel.mode, Mode::Transacting(_));
        self.confirm(id, &landing);
        if commits {
            self.continue_commit(id, landing.refused && !landing.shut_out);
        }
        if all_landed {
            self.resume_later(id.connection);
        }
    }

    fn confirm(&mut self, channel: ChannelId, landing: &Landing) {
        let Some(delivery_tag) = landing.confirm_tag else { return };
        self.tell(Fact::Confirmed { channel, message: landing.message, accepted: !landing.refused });
        let reply = if landing.refused {
            // RabbitMQ sets `multiple` whenever no earlier publish is still unconfirmed.
            let earlier = self.channels[&channel].landing.values().next();
            let multiple = earlier.is_none_or(|earlier| earlier.confirm_tag > Some(delivery_tag));
            Reply::Nack(Nack { delivery_tag, multiple, requeue: true })
        } else {
            Reply::Ack(Ack { delivery_tag, multiple: false })
        };
        self.send(channel, reply);
    }

    pub(super) fn select_confirms(&mut self, channel: ChannelId) -> Result<Reply, Fault> {
        let mode = &mut self.channel_mut(channel).mode;
        match mode {
            Mode::Transacting(_) => return Err(Fault::TxToConfirm),
            Mode::Confirming { .. } => {}
            Mode::Plain => *mode = Mode::Confirming { published: 0 },
        }
        self.tell(Fact::ConfirmsOn { channel });
        Ok(Reply::ConfirmSelectOk)
    }
}
