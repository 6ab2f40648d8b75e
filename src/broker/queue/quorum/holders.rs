//! A quorum queue counts whoever holds one of its messages as a consumer.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::ChannelId,
    broker::queue::{Consumer, ConsumerKey, Consumers, Holder},
    shared_map::SharedMap,
};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Holders {
    /// These consumers were cancelled, and have yet to answer a delivery.
    pub cancelled: SharedMap<ConsumerKey, Consumer>,
    /// So many messages of `basic.get` await an answer.
    pub gets: usize,
    /// The channel acknowledges for an auto-ack consumer, a moment after the delivery.
    pub auto_acks_due: Vec<ConsumerKey>,
}

impl Holders {
    pub fn reported_count(&self, consumers: &Consumers) -> usize {
        consumers.serving_count() + self.without_subscription()
    }

    pub fn without_subscription(&self) -> usize {
        self.cancelled.len() + self.gets
    }

    pub fn cancel(&mut self, consumer: Consumer) {
        if consumer.unacked > 0 {
            self.cancelled.insert(consumer.key(), consumer);
        }
    }

    pub fn release(&mut self, channel: ChannelId, holder: &Holder) {
        match holder {
            Holder::Get(_) => self.gets -= 1,
            Holder::Consumer(tag) => self.credit_cancelled(&(channel, tag.clone())),
        }
    }

    pub fn take_auto_acks(&mut self, consumers: &mut Consumers) {
        for key in std::mem::take(&mut self.auto_acks_due) {
            self.credit_cancelled(&key);
            consumers.credit(key);
        }
    }

    fn credit_cancelled(&mut self, key: &ConsumerKey) {
        let Some(consumer) = self.cancelled.get_mut(key) else { return };
        consumer.unacked -= 1;
        if consumer.unacked == 0 {
            self.cancelled.remove(key);
        }
    }

    /// The queue takes back what a closed channel held from consumers in the order of their subscription,
    /// and then from each `basic.get` by its delivery tag as text.
    pub fn requeue_order(&self, channel: ChannelId, holder: &Holder) -> (u64, String) {
        match holder {
            Holder::Get(tag) => (u64::MAX, tag.to_string()),
            Holder::Consumer(tag) => {
                let consumer = self.cancelled.get(&(channel, tag.clone()));
                (consumer.map_or(0, |consumer| consumer.serial), String::new())
            }
        }
    }
}
