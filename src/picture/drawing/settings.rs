//! The settings that decide what a node does, the weightiest first. Those of a queue are the ones in effect.

use crate::{
    amqp::{Millis, Name},
    broker::{
        DEFAULT_CONSUMER_TIMEOUT, DEFAULT_DELIVERY_LIMIT, DelayedRetry, Exchange, Overflow, Policies, Queue,
        Storage, StreamOffset,
    },
    sim::{Answer, ConsumerSpec, ProducerSpec, Rule, Transactions},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Ttl(Millis),
    MaxLength(Capacity),
    MaxBytes(Capacity),
    Overflow(Overflow),
    MaxPriority(u8),
    DeliveryLimit(u64),
    DelayedRetry(DelayedRetry),
    AtLeastOnce,
    SingleActive,
    KeepsFor(Millis),
    KeepsBytes(u64),
    Expires(Millis),
    ConsumerTimeout(Millis),
    Policy(Name),
    Durable,
    Transient,
    Exclusive,
    AutoDelete,
    Internal,

    /// So many messages go out at a time, and so long is the wait between two times.
    Rate(u16, Millis),
    Confirms,
    Transactions,
    Mandatory,

    /// 0 is no limit.
    Prefetch(u16),
    /// It reads with `basic.get`.
    Polls,
    AutoAck,
    ManualAck,
    WorkTime(Millis),
    Rule(Rule),
    /// What it does if no rule applies.
    Answer {
        answer: Answer,
        has_rules: bool,
    },
    StartsAt(StreamOffset),
    Priority(i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capacity {
    pub used: u64,
    pub limit: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeSettings {
    /// As many of these are drawn as fit.
    pub shown: Vec<Setting>,
    /// These go without saying, so only the tooltip and the accessible name have them.
    pub implied: Vec<Setting>,
}

impl NodeSettings {
    pub(super) fn add(&mut self, setting: Option<Setting>) {
        self.shown.extend(setting);
    }

    pub(super) fn add_if(&mut self, holds: bool, setting: Setting) {
        self.add(holds.then_some(setting));
    }

    fn add_policies(&mut self, policies: &Policies) {
        for policy in [&policies.user, &policies.operator] {
            self.add(policy.as_ref().map(|it| Setting::Policy(it.name.clone())));
        }
    }

    pub(super) fn of_queue(queue: &Queue) -> Self {
        let (mut all, settings, (count, bytes)) = (Self::default(), &queue.settings, queue.load());
        let has_limit = settings.max_length.or(settings.max_bytes).is_some();
        let has_usual_delivery_limit = settings.delivery_limit == Some(DEFAULT_DELIVERY_LIMIT as u64);
        let delivery_limit = settings.delivery_limit.map(Setting::DeliveryLimit);
        let timeout = settings.consumer_timeout.filter(|it| *it != DEFAULT_CONSUMER_TIMEOUT);
        all.add(settings.message_ttl.map(Setting::Ttl));
        all.add(settings.max_length.map(|limit| Setting::MaxLength(Capacity { used: count as u64, limit })));
        all.add(settings.max_bytes.map(|limit| Setting::MaxBytes(Capacity { used: bytes, limit })));
        all.add(settings.delayed_retry.map(Setting::DelayedRetry));
        all.add(delivery_limit.clone().filter(|_| !has_usual_delivery_limit));
        all.add_if(settings.max_priority > 0, Setting::MaxPriority(settings.max_priority));
        all.add_if(settings.single_active, Setting::SingleActive);
        all.add(settings.retention.max_age.map(Setting::KeepsFor));
        all.add(settings.retention.max_bytes.map(Setting::KeepsBytes));
        all.add_if(has_limit, Setting::Overflow(settings.overflow));
        all.add_if(settings.holds_dead_letters(), Setting::AtLeastOnce);
        all.add(timeout.map(|span| Setting::ConsumerTimeout(span.max(0) as Millis)));
        all.add_if(queue.owner.is_some(), Setting::Exclusive);
        all.add_if(queue.auto_delete, Setting::AutoDelete);
        all.add(settings.expires.map(Setting::Expires));
        all.add_policies(&queue.policies);
        // An exclusive queue goes with its connection, whatever it was declared as.
        match (queue.durable, queue.storage()) {
            _ if queue.owner.is_some() => {}
            (false, _) => all.shown.push(Setting::Transient),
            (true, Storage::PersistentMessages) => all.shown.push(Setting::Durable),
            (true, Storage::AllMessages) => all.implied.push(Setting::Durable),
        }
        all.add(delivery_limit.filter(|_| has_usual_delivery_limit));
        all
    }

    pub(super) fn of_exchange(exchange: &Exchange) -> Self {
        let mut all = Self::default();
        all.add_if(exchange.internal, Setting::Internal);
        all.add_if(!exchange.durable, Setting::Transient);
        all.add_if(exchange.auto_delete, Setting::AutoDelete);
        all.add_policies(&exchange.policies);
        all.implied.extend(exchange.durable.then_some(Setting::Durable));
        all
    }

    pub(super) fn of_producer(producer: &ProducerSpec) -> Self {
        let mut all = Self::default();
        all.add(producer.rate.map(|rate| Setting::Rate(producer.batch, rate.every_ms)));
        all.add_if(producer.confirms, Setting::Confirms);
        all.add_if(producer.transactions != Transactions::Off, Setting::Transactions);
        all.add_if(producer.mandatory, Setting::Mandatory);
        all
    }

    pub(super) fn of_consumer(consumer: &ConsumerSpec, reads_a_stream: bool) -> Self {
        let (mut all, ConsumerSpec { auto_ack, answer, rules, .. }) = (Self::default(), consumer);
        all.shown.push(if *auto_ack { Setting::AutoAck } else { Setting::Prefetch(consumer.prefetch) });
        all.add(
            StreamOffset::parse(consumer.stream_offset.as_ref())
                .filter(|_| reads_a_stream)
                .map(Setting::StartsAt),
        );
        rules.iter().for_each(|rule| all.shown.push(Setting::Rule(rule.clone())));
        all.add_if(*answer != Answer::Ack, Setting::Answer { answer: *answer, has_rules: !rules.is_empty() });
        all.add_if(consumer.priority != 0, Setting::Priority(consumer.priority));
        all.add_if(consumer.exclusive, Setting::Exclusive);
        all.shown.push(Setting::WorkTime(consumer.work_ms));
        all.add(consumer.consumer_timeout_ms.map(Setting::ConsumerTimeout));
        all.implied.extend((!auto_ack).then_some(Setting::ManualAck));
        all
    }
}
