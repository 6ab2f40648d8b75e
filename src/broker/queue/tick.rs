//! A quorum queue or a stream counts its messages every five seconds, from when it started.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::amqp::Millis;

const PERIOD: Millis = 5000;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Ticker {
    started: Millis,
    /// The number of messages at the last tick before the latest change, and after that change.
    total_at_tick: usize,
    total: usize,
    changed: Millis,
}

impl Ticker {
    pub fn new(now: Millis) -> Self {
        Self { started: now, total_at_tick: 0, total: 0, changed: now }
    }

    pub fn first_after(&self, time: Millis) -> Millis {
        time.saturating_add(PERIOD - (time - self.started) % PERIOD)
    }

    pub fn note_total(&mut self, now: Millis, total: usize) {
        self.total_at_tick = self.reported_total(now);
        self.total = total;
        self.changed = now;
    }

    /// The number of messages as of the last tick.
    pub fn reported_total(&self, now: Millis) -> usize {
        if now >= self.first_after(self.changed) { self.total } else { self.total_at_tick }
    }
}
