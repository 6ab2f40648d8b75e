//! The reasons that facts give for the order of a queue's messages. Nothing here changes that order.

use std::cmp::Reverse;

use super::{NORMAL, Queue, QueueKind, RETURNED, Stored};
use crate::{
    amqp::Millis,
    broker::{Outlook, Overdue, Precedence, PriorityEffect, RequeueCause, envelope::Envelope},
};

impl Queue {
    /// Of a message that is about to be enqueued.
    pub(in crate::broker) fn priority_effect(
        &self,
        envelope: &Envelope,
        outlook: Outlook,
    ) -> Option<PriorityEffect> {
        envelope.message.properties.priority.filter(|priority| *priority > 0)?;
        let lane = self.lane_for(envelope);
        let behind = self.ready.len() - self.ready.ahead_of(lane);
        if lane == NORMAL {
            (self.kind == QueueKind::Classic).then_some(PriorityEffect::Ignored)
        } else if self.ready.len() == 0 && outlook == Outlook::ConsumerReady {
            Some(PriorityEffect::NothingWaits)
        } else {
            // A quorum queue lets its two priorities take turns, so it passes no fixed number.
            (behind > 0 && !self.is_quorum()).then_some(PriorityEffect::Overtakes(behind))
        }
    }

    /// Of messages that are about to be put back.
    pub(in crate::broker) fn precedence(
        &self,
        returning: &[Stored],
        why: RequeueCause,
    ) -> Option<Precedence> {
        let head = self.ready.head()?;
        let (ahead_of, rank) = (head.envelope.message.id, |it: &Stored| (Reverse(it.lane), it.serial));
        if self.is_quorum() {
            (why != RequeueCause::ToTheBack && head.lane != RETURNED)
                .then_some(Precedence::ReturnedFirst { ahead_of })
        } else {
            returning.iter().all(|it| rank(it) < rank(head)).then_some(Precedence::OldPlace { ahead_of })
        }
    }

    /// Of the head, which is about to expire.
    pub(in crate::broker) fn why_overdue(&self, now: Millis) -> Option<Overdue> {
        let head = self.ready.head().filter(|head| head.expires.is_some_and(|expiry| expiry < now))?;
        if head.came_back_overdue { Some(Overdue::Unacked) } else { self.pass.last_out.map(Overdue::Behind) }
    }
}
