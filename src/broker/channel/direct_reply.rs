//! Direct reply-to: replies that go straight to a channel, with no queue between.

use std::rc::Rc;

use super::Channel;
use crate::{
    amqp::{Address, ChannelId, Delivery, Fault, Message, Name, Properties, Reply},
    broker::{Broker, Choice, Fact, Handover, next, routing::Target},
};

pub(in crate::broker) const PSEUDO_QUEUE: &str = "amq.rabbitmq.reply-to";

#[derive(Clone, Debug)]
pub(super) struct ReplyConsumer {
    pub tag: Name,
    pub address: Address,
}

impl Channel {
    pub(super) fn fill_in_reply_address(&self, properties: &mut Properties) -> Result<(), Fault> {
        if properties.reply_to.as_deref() == Some(PSEUDO_QUEUE) {
            properties.reply_to =
                Some(self.reply_consumer.as_ref().ok_or(Fault::NoReplyConsumer)?.address.name.clone());
        }
        Ok(())
    }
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
        let name = Name::clipped(&format!("{PSEUDO_QUEUE}.{}", next(&mut self.serials.reply_address)));
        let address = Address::new(self.vhost_of(channel), &name);
        self.tell(Fact::ConsumerStarted { channel, queue: address.clone() });
        self.channel_mut(channel).reply_consumer = Some(ReplyConsumer { tag: tag.clone(), address });
        Ok(tag)
    }

    pub(in crate::broker) fn reply_target(&self, address: &Address) -> Option<Target> {
        if !address.name.starts_with(PSEUDO_QUEUE) {
            return None;
        }
        let listens =
            |channel: &Channel| channel.reply_consumer.as_ref().is_some_and(|it| it.address == *address);
        self.channels.iter().find(|(_, channel)| listens(channel)).map(|(id, _)| Target::Reply(*id))
    }

    pub(super) fn deliver_reply(&mut self, id: ChannelId, queue: Address, message: Rc<Message>) {
        let channel = self.channel_mut(id);
        let Some(consumer_tag) = channel.reply_consumer.as_ref().map(|consumer| consumer.tag.clone()) else {
            return;
        };
        let delivery =
            Delivery { delivery_tag: next(&mut channel.last_delivery_tag), redelivered: false, message };
        self.tell(Fact::Delivered(Handover {
            queue,
            message: delivery.message.id,
            channel: id,
            why: Choice::DirectReply,
            redelivered: false,
            auto_ack: true,
        }));
        self.send(id, Reply::Deliver { consumer_tag, delivery });
    }
}
