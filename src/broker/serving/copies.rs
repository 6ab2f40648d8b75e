//! The limits on what the memory alarm cannot stop: one message that becomes many, and transactions.

use super::LIVE_MEMORY_LIMIT;
use crate::{
    amqp::Fault,
    broker::{Broker, Fact, Routing, envelope::Envelope},
};

/// The copies of one publish may weigh so much, which is five of the largest message.
const MOST_FROM_A_PUBLISH: usize = 90_000;
/// The alarm would keep a commit from being read, so transactions alone must not keep it from clearing.
const MOST_UNCOMMITTED: usize = 50_000;
/// The broker's own copies, of dead letters and of delayed messages, may take it so far past the alarm.
const MOST_WITH_OWN_COPIES: usize = LIVE_MEMORY_LIMIT + 20_000;
/// A dead letter multiplies no further once it is one of so many. Among queues that all dead-letter to each other
/// at once, the copies would otherwise take every possible path, within one instant.
const MOST_SIBLINGS: usize = 100;

impl Broker {
    pub(in crate::broker) fn check_publish_weight(
        &self,
        routing: &Routing,
        envelope: &Envelope,
        is_uncommitted: bool,
    ) -> Result<(), Fault> {
        if self.live.is_none() {
            return Ok(());
        }
        let weight = envelope.weight().saturating_mul(routing.copies().max(1));
        if weight > MOST_FROM_A_PUBLISH {
            Err(Fault::TooManyCopies { copies: routing.copies(), megabytes: MOST_FROM_A_PUBLISH / 1000 })
        } else if is_uncommitted && self.memory.uncommitted + weight > MOST_UNCOMMITTED {
            Err(Fault::TooMuchUncommitted(MOST_UNCOMMITTED))
        } else {
            Ok(())
        }
    }

    /// Returns why the broker does not pass on a dead letter or a delayed message, if it does not. A single copy
    /// only takes the place of the original, so it is always made.
    pub(in crate::broker) fn refusal_to_copy(&self, routing: &Routing, envelope: &Envelope) -> Option<Fact> {
        let copies = routing.copies();
        if self.live.is_none() || copies <= 1 {
            return None;
        }
        let is_too_much = envelope.annotations().deaths.siblings() >= MOST_SIBLINGS
            || self.memory.used.saturating_add(envelope.weight().saturating_mul(copies))
                > MOST_WITH_OWN_COPIES;
        let exchange = routing.entry().exchange.address.clone();
        is_too_much.then_some(Fact::CopiesRefused { exchange, message: envelope.message.id, copies })
    }
}
