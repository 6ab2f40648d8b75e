//! The consumer timeout of RabbitMQ 4.3: a quorum queue gives each delivery a deadline.
//!
//! The queue takes an overdue message back and has its consumer cancelled. The channel still knows the delivery,
//! so a late answer is no error. Once all of those are in, the queue serves the consumer again, unless
//! it has lost its turn and the last of them is a requeue.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{Cancel, ChannelId, Millis, Reply},
    broker::{
        Broker, Fact, QueueId, RequeueCause, TimeoutCheck, Timer,
        channel::{Disposition, Unacked},
        next,
        queue::{Consumer, Holder},
    },
    shared_map::SharedMap,
};

/// This is what RabbitMQ quotes as the timeout when it has no consumer to cancel, and so closes the channel.
const UNKNOWN_TIMEOUT: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Deadline {
    at: Millis,
    /// What one pass delivers times out together. On a real broker, a later pass is a moment later.
    pass: u64,
    /// The serial number of the consumer, and then the delivery tag.
    order: (u64, u64),
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Deadlines {
    deliveries: SharedMap<Deadline, (ChannelId, Unacked)>,
    pass: u64,
    /// An answer does not stop the timer, so it may find nothing overdue.
    timer: Option<Millis>,
}

impl Deadlines {
    pub fn end_pass(&mut self) {
        next(&mut self.pass);
    }

    pub fn fresh_bytes(&self) -> usize {
        self.deliveries.fresh_bytes(&|_| 0)
    }

    /// Returns the time to set the timer to, unless it is early enough as it is.
    fn advance_timer(&mut self) -> Option<Millis> {
        let first = self.deliveries.first()?.0.at;
        self.timer.is_none_or(|set| first < set).then(|| *self.timer.insert(first))
    }

    /// Takes out the overdue deliveries of the earliest pass.
    fn take_overdue(&mut self, now: Millis) -> Vec<(ChannelId, Unacked)> {
        let Some(first) = self.deliveries.first().map(|(deadline, _)| *deadline) else { return Vec::new() };
        let mut overdue = Vec::new();
        while self.deliveries.first().is_some_and(|(it, _)| it.at <= now && it.pass == first.pass) {
            overdue.extend(self.deliveries.pop_first().map(|(_, delivery)| delivery));
        }
        overdue
    }
}

impl Broker {
    fn deadlines(&mut self, id: QueueId) -> Option<&mut Deadlines> {
        Some(&mut self.queue_mut(id)?.quorum_mut()?.deadlines)
    }

    fn watch_deadlines(&mut self, id: QueueId) {
        if let Some(due) = self.deadlines(id).and_then(Deadlines::advance_timer) {
            self.set_timer(Timer::DeliveriesOverdue(id), Some(due));
        }
    }

    /// Gives a new delivery its deadline, if its queue keeps any.
    pub(in crate::broker) fn set_deadline(
        &mut self,
        channel: ChannelId,
        delivery: &Unacked,
    ) -> Option<Deadline> {
        let (id, queue) = (delivery.queue, self.queues.get(&delivery.queue)?);
        let of_queue = queue.settings.consumer_timeout?;
        let consumer = match &delivery.holder {
            Holder::Consumer(tag) => queue.consumers.get(channel, tag),
            Holder::Get(_) => None,
        };
        let at = self.now.saturating_add_signed(consumer.and_then(|it| it.timeout).unwrap_or(of_queue));
        let order = (consumer.map_or(0, |Consumer { serial, .. }| *serial), delivery.tag);
        let deadlines = self.deadlines(id)?;
        let deadline = Deadline { at, pass: deadlines.pass, order };
        deadlines.deliveries.insert(deadline, (channel, delivery.clone()));
        self.watch_deadlines(id);
        Some(deadline)
    }

    pub(in crate::broker) fn take_back_overdue(&mut self, id: QueueId) {
        let now = self.now;
        let Some(deadlines) = self.deadlines(id) else { return };
        deadlines.timer = None;
        let overdue = deadlines.take_overdue(now);
        let mut without_consumer = Vec::new();
        for held in overdue.chunk_by(|(one, a), (other, b)| (one, &a.holder) == (other, &b.holder)) {
            let (channel, deliveries) =
                (held[0].0, held.iter().map(|(_, it)| it.clone()).collect::<Vec<_>>());
            if !self.time_out_consumer(channel, &deliveries) {
                without_consumer.push(channel);
            }
            self.requeue_timed_out(channel, id, deliveries);
        }
        for channel in without_consumer {
            if self.is_open(channel) {
                self.time_out_channel(channel, UNKNOWN_TIMEOUT);
            }
        }
        self.watch_deadlines(id);
    }

    /// Tells whether there is a consumer to cancel. After a `basic.get` or a `basic.cancel` there is none.
    fn time_out_consumer(&mut self, channel: ChannelId, overdue: &[Unacked]) -> bool {
        let Unacked { queue: id, holder, since, .. } = &overdue[0];
        let (timeout, queue) = (self.now - since, self.existing_queue_mut(*id));
        let address = queue.address.clone();
        let mut earlier = None;
        if let Holder::Consumer(tag) = holder {
            earlier = queue.consumers.time_out((channel, tag.clone()), overdue.len());
            if earlier.is_some() {
                self.send(channel, Reply::Cancel(Cancel { consumer_tag: tag.clone(), nowait: true }));
            }
        }
        if earlier.unwrap_or(0) == 0 {
            let messages = overdue.iter().map(|delivery| delivery.message).collect();
            let check = TimeoutCheck::Queue { queue: address, cancels: earlier.is_some() };
            self.tell(Fact::AckOverdue { channel, messages, timeout, check });
        }
        earlier.is_some()
    }

    /// Ends the deadline of a delivery that is answered, and tells whether the answer has come in time.
    pub(in crate::broker) fn is_in_time(
        &mut self,
        channel: ChannelId,
        answer: Disposition,
        delivery: &Unacked,
    ) -> bool {
        let Unacked { queue: id, deadline: Some(deadline), holder, message, .. } = delivery else {
            return true;
        };
        if self.deadlines(*id).is_none_or(|it| it.deliveries.remove(deadline).is_some()) {
            return true;
        }
        if answer != Disposition::Requeue(RequeueCause::ChannelGone) {
            let queue = self.existing_queue_mut(*id);
            let is_requeue = matches!(answer, Disposition::Requeue(_));
            let resumes = matches!(holder, Holder::Consumer(tag) if queue.consumers.note_late_answer((channel, tag.clone()), is_requeue));
            let queue = queue.address.clone();
            self.tell(Fact::LateAnswer { channel, queue, message: *message, resumes });
            self.serve_next(*id);
        }
        false
    }
}
