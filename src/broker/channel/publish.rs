//! Publishing: from `basic.publish` to the confirm that follows the last copy.

use std::rc::Rc;

use super::Mode;
use crate::{
    amqp::{Ack, Address, ChannelId, Fault, MessageId, Nack, Publish, Reply, Resource, Right},
    broker::{
        Broker, Fact, Output, Routing, TransactionStep, Transit, Work, envelope::Envelope, next,
        routing::Target,
    },
};

/// RabbitMQ's default `max_message_size`.
const MAX_BODY_BYTES: usize = 16 * 1024 * 1024;

/// A publish that has been checked and routed.
#[derive(Clone, Debug)]
pub(super) struct Routed {
    envelope: Envelope,
    routing: Rc<Routing>,
    mandatory: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Landing {
    message: MessageId,
    copies_left: usize,
    refused: bool,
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
        let envelope = Envelope::seal(method.into_message())?;
        envelope.keys.iter().try_for_each(|key| self.require_key(channel, Right::Write, &exchange, key))?;
        let connection = &self.connections[&channel.connection];
        if let Some(claimed) = &envelope.message.properties.user_id
            && *claimed != connection.user
            && !connection.impersonates
        {
            return Err(Fault::WrongUserId { claimed: claimed.clone(), actual: connection.user.clone() });
        }

        let routed = Routed { routing: Rc::new(self.route(&exchange, &envelope)), envelope, mandatory };
        if let Mode::Transacting(transaction) = &mut self.channel_mut(channel).mode {
            let step = TransactionStep::PublishHeld(routed.envelope.message.id);
            transaction.publishes.push(routed);
            self.tell(Fact::Transaction { channel, step });
        } else {
            self.send_copies(channel, routed);
        }
        Ok(())
    }

    pub(super) fn send_copies(
        &mut self,
        channel: ChannelId,
        Routed { envelope, routing, mandatory }: Routed,
    ) {
        let confirm_tag = match &mut self.channel_mut(channel).mode {
            Mode::Confirming { published } => Some(next(published)),
            _ => None,
        };
        let message = envelope.message.clone();
        let landing =
            Landing { message: message.id, copies_left: routing.reached.len(), refused: false, confirm_tag };
        if routing.reached.is_empty() {
            self.tell(Fact::Unroutable { channel, routing, returned: mandatory });
            if mandatory {
                self.send(channel, Reply::Return { reply_code: 312, reply_text: "NO_ROUTE".into(), message });
            }
            return self.confirm(channel, &landing);
        }
        let serial = next(&mut self.serials.publish);
        self.channel_mut(channel).landing.insert(serial, landing);
        for reach in routing.reached.iter().cloned() {
            let (refused, restarts) = (self.is_shut_out(channel, reach.target), self.serials.restart);
            let publish = Some((channel, serial));
            let transit = Transit { reach, envelope: envelope.clone(), publish, refused, restarts };
            self.outputs.push_back(Output::Copy(transit));
        }
        self.tell(Fact::Routed { routing });
    }

    /// Whether a quorum queue has told the channel to stop, or the queue went during a transaction.
    fn is_shut_out(&mut self, channel: ChannelId, target: Target) -> bool {
        let Target::Queue(id) = target else { return false };
        let Some((queue, state)) = self.queues.get(&id).zip(self.channels.get_mut(&channel)) else {
            return true;
        };
        queue.is_quorum() && queue.gate.refuses(*state.publishing_since.entry(id).or_insert(queue.gate.now()))
    }

    pub(in crate::broker) fn land(
        &mut self,
        Transit { reach, envelope, publish, refused, restarts }: Transit,
    ) {
        let accepted = match reach.target {
            Target::Queue(queue) if self.queues.contains_key(&queue) && restarts == self.serials.restart => {
                self.enqueue(queue, envelope, refused)
            }
            Target::Queue(_) => {
                self.tell(Fact::Stranded { queue: reach.queue, message: envelope.message.id });
                !refused
            }
            Target::Reply => {
                self.deliver_reply(reach.queue, envelope.message);
                true
            }
        };
        // A publisher that is also the consumer gets the delivery before the confirm.
        self.work.extend(publish.map(|(channel, serial)| Work::Landed { channel, serial, accepted }));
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
        self.confirm(id, &landing);
        self.continue_commit(id, landing.refused);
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
