//! A consumer's answer to a delivery: ack, reject, or back into the queue.

use std::{collections::BTreeMap, mem};

use super::Mode;
use crate::{
    amqp::{Address, ChannelId, Fault, MessageId, Recover},
    broker::{Broker, DiscardCause, Fact, QueueId, RequeueCause, TransactionStep, queue::ConsumerId},
};

/// A channel's record of a delivery that has not been answered. The queue keeps the message.
#[derive(Clone, Debug)]
pub(in crate::broker) struct Unacked {
    pub tag: u64,
    pub queue: QueueId,
    /// The message's serial number in that queue.
    pub serial: u64,
    pub message: MessageId,
    /// `None` for a `basic.get`.
    pub consumer: Option<ConsumerId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Answer {
    Ack,
    Requeue,
    Discard,
}

impl Answer {
    pub fn refusal(requeue: bool) -> Self {
        if requeue { Self::Requeue } else { Self::Discard }
    }
}

impl Broker {
    pub(super) fn answer(
        &mut self,
        id: ChannelId,
        tag: u64,
        multiple: bool,
        answer: Answer,
    ) -> Result<(), Fault> {
        let channel = self.channel_mut(id);
        let deliveries: Vec<_> = if multiple && tag == 0 {
            mem::take(&mut channel.unacked).into_values().collect()
        } else if channel.unacked.contains_key(&tag) {
            let first = if multiple { 0 } else { tag };
            channel.unacked.extract_if(first..=tag, |_, _| true).map(|(_, delivery)| delivery).collect()
        } else {
            return Err(Fault::UnknownDeliveryTag(tag));
        };
        if let Mode::Transacting(transaction) = &mut channel.mode {
            transaction.answers.push((answer, deliveries.clone()));
            for delivery in deliveries {
                self.tell(Fact::Transaction {
                    channel: id,
                    step: TransactionStep::AnswerHeld(delivery.message),
                });
            }
        } else {
            self.settle(id, answer, deliveries);
        }
        Ok(())
    }

    pub(super) fn recover(&mut self, channel: ChannelId, method: &Recover) -> Result<(), Fault> {
        if !method.requeue {
            return Err(Fault::NotImplemented("requeue=false".into()));
        }
        let deliveries = mem::take(&mut self.channel_mut(channel).unacked).into_values().collect();
        self.requeue(channel, deliveries, RequeueCause::Recovered);
        Ok(())
    }

    pub(super) fn settle(&mut self, channel: ChannelId, answer: Answer, deliveries: Vec<Unacked>) {
        if answer == Answer::Requeue {
            return self.requeue(channel, deliveries, RequeueCause::Rejected);
        }
        for delivery in &deliveries {
            // If the queue has gone, the message went with it.
            let Some(queue) = self.queue_mut(delivery.queue) else { continue };
            let Some(stored) = queue.take_unacked(delivery) else { continue };
            if answer == Answer::Ack {
                let queue = queue.address.clone();
                self.tell(Fact::Acked { channel, queue, message: delivery.message });
            } else {
                self.discard(delivery.queue, stored.envelope, DiscardCause::Rejected(channel));
            }
        }
        self.make_room(channel, &deliveries);
    }

    pub(super) fn requeue(&mut self, channel: ChannelId, deliveries: Vec<Unacked>, why: RequeueCause) {
        let mut by_queue = BTreeMap::<QueueId, (Address, Vec<MessageId>)>::new();
        for delivery in &deliveries {
            let Some(queue) = self.queue_mut(delivery.queue) else { continue };
            queue.requeue(delivery);
            by_queue
                .entry(queue.id)
                .or_insert_with(|| (queue.address.clone(), Vec::new()))
                .1
                .push(delivery.message);
        }
        for (queue, messages) in by_queue.into_values() {
            self.tell(Fact::Requeued { channel, queue, messages, why });
        }
        self.make_room(channel, &deliveries);
    }

    fn make_room(&mut self, channel: ChannelId, answered: &[Unacked]) {
        answered.iter().for_each(|delivery| self.wake(delivery.queue, channel));
        self.free_shared_limit(channel, answered);
    }
}
