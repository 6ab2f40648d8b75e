//! What a delivery tells its consumer about earlier attempts at the same message.

use super::{
    Profile, Slot,
    deaths::{self, REJECTED},
};
use crate::amqp::{Message, Name, Table, Value};

pub(super) const DELIVERY_COUNT: &str = "x-delivery-count";
pub(super) const ACQUIRED_COUNT: &str = "x-acquired-count";

/// Names the header in which a quorum queue counts every return.
pub fn returns_header(profile: &Profile) -> &'static str {
    if profile.sends_acquired_count { ACQUIRED_COUNT } else { DELIVERY_COUNT }
}

/// Returns how many attempts came before, as far as `x-death`, a quorum queue's counts and `redelivered` tell.
pub fn earlier_attempts(message: &Message, redelivered: bool, profile: &Profile) -> i64 {
    let header = |name| message.properties.header(name);
    let rejections = |death: &Table| match death.get("reason")?.as_text()? {
        REJECTED => death.get("count")?.as_int(),
        _ => None,
    };
    let rejected = deaths_of(message).filter_map(rejections).fold(0, i64::saturating_add);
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

/// Gives the exchange and the key by which the message first came to the queue, if it has died there.
pub fn first_way_into(queue: &str, message: &Message) -> Option<(Name, Name)> {
    let died_there = |death: &&Table| death.get("queue").and_then(Value::as_text) == Some(queue);
    let death = deaths_of(message).filter(died_there).last()?;
    let Value::Array(keys) = death.get("routing-keys")? else { return None };
    let name = |value: &Value| Name::new(value.as_text()?).ok();
    Some((name(death.get("exchange")?)?, name(keys.first()?)?))
}

/// Lists the entries of `x-death`, the latest first.
fn deaths_of(message: &Message) -> impl Iterator<Item = &Table> {
    let header = message.properties.header(deaths::HEADER);
    let deaths = if let Some(Value::Array(deaths)) = header { &deaths[..] } else { &[] };
    deaths.iter().filter_map(|death| if let Value::Table(death) = death { Some(death) } else { None })
}

impl Slot<'_> {
    /// Numbers its next attempt, or the one that is under way, from 1.
    pub fn attempt(&self, profile: &Profile) -> u64 {
        let told = earlier_attempts(self.message, self.redelivered, profile);
        self.returns.max(told.try_into().unwrap_or(0)) + 1
    }
}
