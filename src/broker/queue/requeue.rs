//! What a queue does with a message that comes back from a consumer, and how it counts such returns.
//!
//! Every return is counted for as long as the message stays in one queue. Some are also failures, and that
//! count goes with a dead letter to the next queue.

use super::{Absence, Queue, Stored};
use crate::{
    amqp::{MessageId, Millis},
    broker::{DiscardCause, Profile, RequeueCause, RetryDelayReason, envelope::Envelope},
};

/// Why a message that has come back is not ready.
pub(in crate::broker) enum Setback {
    Spent(Envelope, DiscardCause),
    Delayed { message: MessageId, delay: Millis, why: RetryDelayReason },
}

impl RequeueCause {
    pub fn is_failure(self, profile: &Profile) -> bool {
        match self {
            Self::ChannelGone => true,
            Self::Rejected => !profile.nack_counts_as_failure,
            Self::Nacked | Self::Recovered | Self::ToTheBack | Self::TimedOut => false,
        }
    }

    pub fn counts_towards_limit(self, profile: &Profile) -> bool {
        profile.nack_counts_as_failure || self.is_failure(profile)
    }
}

impl Stored {
    /// Notes that the message is back among the ready ones, in case its TTL ran out meanwhile.
    pub(super) fn note_absence(&mut self, absence: Absence, now: Millis) {
        if self.expires().is_some_and(|expiry| expiry < now) {
            self.expired_while.get_or_insert(absence);
        }
    }
}

impl Queue {
    pub(in crate::broker) fn put_back(
        &mut self,
        mut stored: Stored,
        why: RequeueCause,
        now: Millis,
    ) -> Option<Setback> {
        let has_failed = why.is_failure(self.profile);
        stored.returns += 1;
        stored.came_back = now;
        stored.envelope.failures += u64::from(has_failed && self.counts_failures());
        stored.note_absence(Absence::Unacked, now);
        self.place_requeued(&mut stored, why);
        let failures = stored.envelope.failures;
        if let Some(limit) = self.passed_limit(stored.returns, failures) {
            return Some(Setback::Spent(stored.envelope, DiscardCause::DeliveryLimit(limit)));
        }
        if let Some(retry) = self.settings.delayed_retry.filter(|retry| retry.delays(has_failed))
            && let Some(quorum) = self.quorum_mut()
        {
            let message = stored.envelope.message.id;
            let (delay, why) = retry.delay_after(failures, has_failed);
            quorum.delay(stored, now.saturating_add(delay));
            return Some(Setback::Delayed { message, delay, why });
        }
        self.ready.insert(stored);
        None
    }

    /// Returns the delivery limit, if a message with these counts is past it.
    fn passed_limit(&self, returns: u64, failures: u64) -> Option<u64> {
        let counted = if self.profile.nack_counts_as_failure { returns } else { failures };
        self.settings.delivery_limit.filter(|limit| counted > *limit)
    }

    /// Tells whether a `basic.nack` would take this unacknowledged message past the delivery limit.
    pub fn is_spent_by_nack(&self, message: MessageId) -> bool {
        let mut copies = self.unacked.values().filter(|stored| stored.envelope.message.id == message);
        copies.any(|stored| self.passed_limit(stored.returns + 1, stored.envelope.failures).is_some())
    }

    pub(in crate::broker) fn counts_failures(&self) -> bool {
        self.rules().counts_deliveries || self.profile.classic_counts_failures
    }

    /// Returns `x-delivery-count` and `x-acquired-count`, each if a delivery has it.
    pub(in crate::broker) fn delivery_counts(&self, stored: &Stored) -> (Option<u64>, Option<u64>) {
        let shown = |count| (count > 0 && self.rules().counts_deliveries).then_some(count);
        let earlier = shown(self.earlier_deliveries(stored));
        if self.profile.sends_acquired_count {
            (shown(stored.envelope.failures), earlier)
        } else {
            (earlier, None)
        }
    }
}
