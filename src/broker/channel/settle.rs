//! A consumer's answer to a delivery: ack, reject, or back into the queue.

use std::mem;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Mode;
use crate::{
    amqp::{ChannelId, Fault, MessageId, Millis, Recover, Reply},
    broker::{
        Broker, DiscardCause, Fact, Profile, QueueId, RequeueCause, TransactionStep, Work,
        queue::{Deadline, Holder, Setback},
    },
    shared_map::SharedMap,
};

/// A channel's record of a delivery that has not been answered. The queue keeps the message.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Unacked {
    pub tag: u64,
    pub queue: QueueId,
    /// The message's serial number in that queue.
    pub serial: u64,
    pub message: MessageId,
    pub holder: Holder,
    pub since: Millis,
    /// It has one if its queue, and not its channel, watches the consumer timeout.
    pub deadline: Option<Deadline>,
}

#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) enum Disposition {
    Ack,
    Requeue(RequeueCause),
    Discard { has_failed: bool },
}

impl Disposition {
    pub fn reject(requeue: bool) -> Self {
        if requeue { Self::Requeue(RequeueCause::Rejected) } else { Self::Discard { has_failed: true } }
    }

    pub fn nack(requeue: bool, profile: &Profile) -> Self {
        match requeue {
            _ if profile.nack_counts_as_failure => Self::reject(requeue),
            true => Self::Requeue(RequeueCause::Nacked),
            false => Self::Discard { has_failed: false },
        }
    }
}

/// Answers that one queue takes in together, before it delivers again.
#[derive(Clone, Debug)]
pub(in crate::broker) struct Settlement {
    channel: ChannelId,
    queue: QueueId,
    answer: Disposition,
    deliveries: Vec<Unacked>,
}

impl Broker {
    pub(super) fn answer(
        &mut self,
        id: ChannelId,
        tag: u64,
        multiple: bool,
        answer: Disposition,
    ) -> Result<(), Fault> {
        let channel = self.channel_mut(id);
        let deliveries: Vec<_> = if multiple && tag == 0 {
            mem::take(&mut channel.unacked).values().cloned().collect()
        } else {
            let last = channel.unacked.remove(&tag).ok_or(Fault::UnknownDeliveryTag(tag))?;
            let mut deliveries = Vec::with_capacity(1);
            while multiple && channel.unacked.first().is_some_and(|(other, _)| *other < tag) {
                deliveries.extend(channel.unacked.pop_first().map(|(_, delivery)| delivery));
            }
            deliveries.push(last);
            deliveries
        };
        let holds_more = !channel.unacked.is_empty();
        if let Mode::Transacting(transaction) = &mut channel.mode {
            transaction.hold(answer, &deliveries);
            for delivery in deliveries {
                self.tell(Fact::Transaction {
                    channel: id,
                    step: TransactionStep::AnswerHeld(delivery.message),
                });
            }
        } else {
            self.pass_on(id, answer, deliveries);
        }
        if holds_more {
            self.watch_oldest_delivery(id);
        }
        Ok(())
    }

    pub(super) fn recover(&mut self, channel: ChannelId, method: &Recover) -> Result<(), Fault> {
        if !method.requeue {
            return Err(Fault::NotImplemented("requeue=false".into()));
        }
        let deliveries = mem::take(&mut self.channel_mut(channel).unacked).values().cloned().collect();
        self.pass_on(channel, Disposition::Requeue(RequeueCause::Recovered), deliveries);
        Ok(())
    }

    /// A channel tells each queue about one holder at a time, which decides who gets what is requeued.
    pub(super) fn pass_on(&mut self, channel: ChannelId, answer: Disposition, mut deliveries: Vec<Unacked>) {
        let resumes = self.channel_mut(channel).free_shared_limit(&deliveries);
        let alone = |delivery: &Unacked| {
            let to_the_back = matches!(answer, Disposition::Requeue(_))
                && self.queues.get(&delivery.queue).is_some_and(|queue| queue.requeues_at_the_back());
            to_the_back.then_some(delivery.tag)
        };
        let order =
            |a: &Unacked, b: &Unacked| (a.queue, &a.holder, alone(a)).cmp(&(b.queue, &b.holder, alone(b)));
        deliveries.sort_by(order);
        for group in deliveries.chunk_by(|a, b| order(a, b).is_eq()) {
            let queue = group[0].queue;
            let alone = alone(&group[0]);
            let deliveries = group.to_vec();
            let answer = if alone.is_some() { Disposition::Requeue(RequeueCause::ToTheBack) } else { answer };
            self.work.push_back(Work::Settle(Settlement { channel, queue, answer, deliveries }));
        }
        if resumes {
            self.work.push_back(Work::Unblock(channel));
        }
    }

    /// Replies to a method that has passed on answers. A channel reads a stream by itself, so it has delivered
    /// what those make room for before it replies.
    pub(super) fn reply_after_answers(&mut self, channel: ChannelId, reply: Reply) {
        let is_log = |id| self.queues.get(id).is_some_and(|queue| queue.rules().is_log);
        if self.work.iter().any(|work| matches!(work, Work::Settle(it) if is_log(&it.queue))) {
            self.work.push_back(Work::Reply(channel, Box::new(reply)));
        } else {
            self.send(channel, reply);
        }
    }

    /// Each queue takes back at once everything that a closed channel held.
    pub(super) fn abandon(&mut self, channel: ChannelId, deliveries: impl Iterator<Item = Unacked>) {
        let mut by_queue = SharedMap::<_, Vec<_>>::new();
        deliveries.for_each(|delivery| by_queue.get_or_default(delivery.queue).push(delivery));
        for (id, mut deliveries) in by_queue {
            if let Some(queue) = self.queues.get(&id) {
                queue.sort_abandoned(channel, &mut deliveries);
            }
            let answer = Disposition::Requeue(RequeueCause::ChannelGone);
            self.settle(Settlement { channel, queue: id, answer, deliveries });
        }
    }

    pub(in crate::broker) fn requeue_timed_out(
        &mut self,
        channel: ChannelId,
        queue: QueueId,
        deliveries: Vec<Unacked>,
    ) {
        self.settle(Settlement {
            channel,
            queue,
            answer: Disposition::Requeue(RequeueCause::TimedOut),
            deliveries,
        });
    }

    pub(in crate::broker) fn settle(
        &mut self,
        Settlement { channel, queue: id, answer, mut deliveries }: Settlement,
    ) {
        deliveries.retain(|delivery| self.is_in_time(channel, answer, delivery));
        if deliveries.is_empty() {
            return;
        }
        let (now, profile) = (self.now, self.profile);
        // If the queue has gone, the messages went with it.
        let Some(queue) = self.queue_mut(id) else { return };
        if queue.rules().is_log {
            return self.settle_in_log(id, channel, answer, &deliveries);
        }
        let address = queue.address.clone();
        let may_become_unused = queue.is_used_by_holders();
        let taken = deliveries.iter().filter_map(|delivery| queue.take_unacked(channel, delivery));
        match answer {
            Disposition::Ack => {
                let weight = taken.map(|stored| stored.envelope.weight()).sum();
                self.memory.free(weight);
                for delivery in deliveries {
                    self.tell(Fact::Acked {
                        channel,
                        queue: address.clone(),
                        message: delivery.message,
                        stays: false,
                    });
                }
            }
            Disposition::Discard { has_failed } => {
                let mut taken: Vec<_> = taken.collect();
                queue.prepare_rejected(&mut taken, has_failed);
                for stored in taken {
                    self.discard(id, stored.envelope, DiscardCause::Rejected(channel));
                }
            }
            Disposition::Requeue(why) => {
                let taken: Vec<_> = taken.collect();
                let precedence = queue.precedence(&taken, why);
                let setbacks: Vec<_> =
                    taken.into_iter().filter_map(|stored| queue.put_back(stored, why, now)).collect();
                let precedence = precedence.filter(|_| setbacks.is_empty());
                let uncounted = queue.settings.delivery_limit.is_some() && !why.counts_towards_limit(profile);
                let messages = deliveries.iter().map(|delivery| delivery.message).collect();
                let queue = address.clone();
                self.tell(Fact::Requeued { channel, queue, messages, why, precedence, uncounted });
                for setback in setbacks {
                    match setback {
                        Setback::Spent(envelope, why) => self.discard(id, envelope, why),
                        Setback::Delayed { message, delay, why } => {
                            self.tell(Fact::RetryDelayed { queue: address.clone(), message, delay, why });
                            self.set_retry_timer(id);
                        }
                    }
                }
            }
        }
        if may_become_unused {
            self.renew_lease(id);
        }
        self.serve_next(id);
    }
}
