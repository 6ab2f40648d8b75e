//! Direct reply-to: replies that go straight to a channel, with no queue between.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{Address, ChannelId, Delivery, Fault, Message, Name, Properties, Reply, Resource},
    broker::{Broker, Choice, DeliveryDetails, Fact, next},
};

pub const DIRECT_REPLY_TO: &str = "amq.rabbitmq.reply-to";

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct ReplyConsumer {
    pub tag: Name,
    /// The address is made up when the first request needs it.
    address: Option<Address>,
}

impl Broker {
    pub(super) fn consume_replies(
        &mut self,
        channel: ChannelId,
        tag: &Name,
        no_ack: bool,
    ) -> Result<Name, Fault> {
        if !no_ack {
            return Err(Fault::ReplyConsumerAcks);
        }
        if self.channels[&channel].reply_consumer.is_some() {
            return Err(Fault::ReplyConsumerExists);
        }
        let tag = self.tag_or_made_up(tag);
        self.tell(Fact::ConsumerStarted { channel, queue: self.pseudo_queue(channel) });
        self.channel_mut(channel).reply_consumer = Some(ReplyConsumer { tag: tag.clone(), address: None });
        Ok(tag)
    }

    pub(super) fn pseudo_queue(&self, channel: ChannelId) -> Address {
        Address::new(self.vhost_of(channel), &DIRECT_REPLY_TO.into())
    }

    pub(super) fn stop_listening(&mut self, consumer: Option<ReplyConsumer>) {
        if let Some(address) = consumer.and_then(|consumer| consumer.address) {
            self.reply_listeners.remove(&address);
        }
    }

    pub(super) fn fill_in_reply_address(
        &mut self,
        channel: ChannelId,
        properties: &mut Properties,
    ) -> Result<(), Fault> {
        if properties.reply_to.as_deref() != Some(DIRECT_REPLY_TO) {
            return Ok(());
        }
        let consumer = self.channels[&channel].reply_consumer.as_ref().ok_or(Fault::NoReplyConsumer)?;
        let address = consumer.address.clone().unwrap_or_else(|| {
            let serial = next(&mut self.serials.reply_address);
            Address::new(self.vhost_of(channel), &self.reply_address(serial))
        });
        properties.reply_to = Some(address.name.clone());
        self.reply_listeners.insert(address.clone(), channel);
        if let Some(consumer) = &mut self.channel_mut(channel).reply_consumer {
            consumer.address = Some(address);
        }
        Ok(())
    }

    /// Tells whether the broker made it up. It counts as routable even after its client has gone.
    pub(in crate::broker) fn is_reply_address(&self, address: &Address) -> bool {
        let number =
            address.name.strip_prefix(DIRECT_REPLY_TO).and_then(|rest| rest.strip_prefix('.')?.parse().ok());
        number.is_some_and(|number| {
            (self.reply_addresses_begin() + 1..=self.serials.reply_address).contains(&number)
        })
    }

    /// Declaring a reply address is how a server asks whether its caller is still there.
    pub(in crate::broker) fn check_listener(&self, address: &Address) -> Result<(), Fault> {
        if address.name.as_str() == DIRECT_REPLY_TO || self.reply_listeners.contains_key(address) {
            Ok(())
        } else if self.is_reply_address(address) {
            Err(Fault::NotFound(Resource::Queue(address.clone())))
        } else {
            Err(Fault::Internal)
        }
    }

    pub(super) fn deliver_reply(&mut self, queue: Address, message: Rc<Message>) {
        let listener = self.reply_listeners.get(&queue).and_then(|id| {
            let channel = self.channels.get_mut(id)?;
            Some((*id, channel.reply_consumer.as_ref()?.tag.clone(), channel.next_delivery_tag()))
        });
        let Some((channel, consumer_tag, delivery_tag)) = listener else {
            return self.tell(Fact::Stranded { queue, message: message.id });
        };
        self.tell(Fact::Delivered(DeliveryDetails {
            queue,
            message: message.id,
            channel,
            why: Choice::DirectReply,
            redelivered: false,
            delivery_count: None,
            acquired_count: None,
            auto_ack: true,
        }));
        self.count_unsent(channel.connection, &message);
        let delivery = Delivery { delivery_tag, redelivered: false, message };
        self.send(channel, Reply::Deliver { consumer_tag, delivery });
    }
}
