//! The consumer timeout of RabbitMQ 4.2: once a minute, a channel looks at its oldest unanswered delivery.
//!
//! The minutes are worked out and not ticked off, and an answer never stops the timer. So a busy channel sets
//! its timer about once for each length of the timeout.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Channel, Unacked};
use crate::{
    amqp::{ChannelId, Fault, Millis, Reply},
    broker::{Broker, DEFAULT_CONSUMER_TIMEOUT, Ending, Fact, TimeoutCheck, Timer},
};

const CHECK_PERIOD: Millis = 60_000;
/// A channel that holds nothing stops counting when it has been idle for this long.
const SLEEPS_AFTER: Millis = 1000;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Checks {
    counted_from: Millis,
    last_busy: Millis,
    timer: Option<Millis>,
}

impl Checks {
    pub fn new(now: Millis) -> Self {
        Self { counted_from: now, last_busy: now, timer: None }
    }

    fn first_at_or_after(&self, time: Millis) -> Millis {
        let periods = (time - self.counted_from).div_ceil(CHECK_PERIOD).max(1);
        self.counted_from.saturating_add(periods.saturating_mul(CHECK_PERIOD))
    }
}

impl Channel {
    /// Notes a method or a delivery, before it has any effect.
    pub(super) fn wake(&mut self, now: Millis) {
        if self.unacked.is_empty() && now - self.checks.last_busy >= SLEEPS_AFTER {
            self.checks.counted_from = now;
        }
        self.checks.last_busy = now;
    }
}

impl Broker {
    /// Returns the channel's oldest unanswered delivery, its timeout, and the check that will find it overdue.
    fn oldest_delivery(&self, id: ChannelId) -> Option<(&Unacked, i64, Millis)> {
        let channel = self.channels.get(&id).filter(|_| self.profile.channels_time_out_consumers)?;
        let (_, oldest) = channel.unacked.first()?;
        let timeout = match self.queues.get(&oldest.queue) {
            Some(queue) => queue.settings.consumer_timeout?,
            None => DEFAULT_CONSUMER_TIMEOUT,
        };
        let overdue = oldest.since.saturating_add_signed(timeout).max(self.now);
        Some((oldest, timeout, channel.checks.first_at_or_after(overdue)))
    }

    /// Makes sure that the timer is not too late, now that the oldest delivery or its timeout may have changed.
    pub(in crate::broker) fn watch_oldest_delivery(&mut self, id: ChannelId) {
        let Some((.., due)) = self.oldest_delivery(id) else { return };
        let timer = &mut self.channel_mut(id).checks.timer;
        if timer.is_none_or(|set| due < set) {
            *timer = Some(due);
            self.set_timer(Timer::ChannelChecks(id), Some(due));
        }
    }

    pub(in crate::broker) fn watch_all_channels(&mut self) {
        for id in self.channels.keys().copied().collect::<Vec<_>>() {
            self.watch_oldest_delivery(id);
        }
    }

    pub(super) fn stop_checks(&mut self, id: ChannelId, checks: &Checks) {
        if checks.timer.is_some() {
            self.set_timer(Timer::ChannelChecks(id), None);
        }
    }

    pub(in crate::broker) fn check_oldest_delivery(&mut self, id: ChannelId) {
        let Some(channel) = self.channels.get_mut(&id) else { return };
        channel.checks.timer = None;
        match self.oldest_delivery(id) {
            Some((oldest, timeout, due)) if due == self.now => {
                let check = TimeoutCheck::Channel { held_for: self.now - oldest.since };
                let (messages, timeout_ms) = (vec![oldest.message], timeout.max(0).unsigned_abs());
                self.tell(Fact::AckOverdue { channel: id, messages, timeout: timeout_ms, check });
                self.time_out_channel(id, timeout);
            }
            _ => self.watch_oldest_delivery(id),
        }
    }

    pub(in crate::broker) fn time_out_channel(&mut self, id: ChannelId, timeout: i64) {
        let fault = Fault::AckTimeout { channel: id.number, timeout };
        self.send(id, Reply::ChannelClose(fault.close((0, 0))));
        self.connection_mut(id.connection).closing.insert(id.number);
        self.close_channel(id, Ending::TimedOut(Box::new(fault)));
    }
}
