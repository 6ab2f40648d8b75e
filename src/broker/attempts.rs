//! What a delivery tells its consumer about earlier attempts at the same message.

use super::{
    Profile, Slot,
    deaths::{self, REJECTED},
};
use crate::amqp::{Message, Value};

pub(super) const DELIVERY_COUNT: &str = "x-delivery-count";
pub(super) const ACQUIRED_COUNT: &str = "x-acquired-count";

/// Names the header in which a quorum queue counts every return.
pub fn returns_header(profile: &Profile) -> &'static str {
    if profile.sends_acquired_count { ACQUIRED_COUNT } else { DELIVERY_COUNT }
}

/// Returns how many attempts came before, as far as `x-death`, a quorum queue's counts and `redelivered` tell.
pub fn earlier_attempts(message: &Message, redelivered: bool, profile: &Profile) -> i64 {
    let header = |name| message.properties.header(name);
    let rejections = |death: &Value| match death {
        Value::Table(death) if death.get("reason")?.as_text()? == REJECTED => death.get("count")?.as_int(),
        _ => None,
    };
    let deaths = if let Some(Value::Array(deaths)) = header(deaths::HEADER) { &deaths[..] } else { &[] };
    let rejected = deaths.iter().filter_map(rejections).fold(0, i64::saturating_add);
    match header(returns_header(profile)).and_then(Value::as_int) {
        // A quorum queue's count goes on through a dead-lettering, and so includes the rejections.
        Some(count) => count.max(rejected),
        // A rejection is then enough to make a dead letter `redelivered`.
        None if profile.classic_counts_failures => rejected.max(redelivered.into()),
        None => rejected.saturating_add(redelivered.into()),
    }
}

/// Names the queue that dead-lettered the message last.
pub fn died_in(message: &Message) -> Option<&str> {
    message.properties.header("x-last-death-queue")?.as_text()
}

impl Slot<'_> {
    /// Numbers its next attempt, or the one that is under way, from 1.
    pub fn attempt(&self, profile: &Profile) -> u64 {
        let told = earlier_attempts(self.message, self.redelivered, profile);
        self.returns.max(told.try_into().unwrap_or(0)) + 1
    }
}
