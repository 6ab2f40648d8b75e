//! How a quorum queue with `reject-publish` refuses messages.
//!
//! It never refuses the message that takes it over its limit. It then tells the channels that have
//! published to it to stop, and lets them go on when it has drained to 80% of the limit.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::broker::queue::{Overflow, Settings};

const RESUME_PERCENT: u8 = 80;

/// A point in the history of a gate, which a channel keeps from its first publish to the queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct GateMoment(u64);

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Gate {
    now: GateMoment,
    /// When the queue was last over its limit, unless it has drained since.
    shut: Option<GateMoment>,
    /// It opens only as the queue crosses the mark, which it misses while a policy sets `drop-head`.
    was_drained: bool,
}

impl Gate {
    pub fn now(&self) -> GateMoment {
        self.now
    }

    pub fn refuses(&self, publishing_since: GateMoment) -> bool {
        self.shut >= Some(publishing_since)
    }

    pub(super) fn review(&mut self, settings: &Settings, (count, bytes): (usize, u64)) {
        self.now.0 += 1;
        let rejects = settings.overflow == Overflow::RejectPublish;
        let is_drained = settings.has_limit() && !settings.is_exceeded(RESUME_PERCENT, count, bytes);
        if rejects && settings.is_exceeded(100, count, bytes) {
            self.shut = Some(self.now);
        } else if !settings.has_limit() || (rejects && is_drained && !self.was_drained) {
            self.shut = None;
        }
        self.was_drained = is_drained;
    }
}
