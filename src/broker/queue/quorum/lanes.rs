//! The order of a quorum queue's messages: those that came back, and then the others by priority.
//!
//! There are either 32 strict priorities, or two that take turns.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::broker::{
    Precedence, PriorityEffect, Profile, RequeueCause,
    queue::{Ready, Stored},
};

pub(super) const NORMAL: u8 = Ready::LOWEST_LANE;
const HIGH: u8 = 1;
pub(super) const RETURNED: u8 = u8::MAX;

/// Of two priorities, this is the lowest number that counts as high.
const HIGH_PRIORITY: u8 = 5;
/// Among strict priorities, a message without one has this.
pub const DEFAULT_QUORUM_PRIORITY: u8 = 4;
const TOP_PRIORITY: u8 = 31;

/// Counts turns, because an older normal message goes before a high one on every third.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Turns(u8);

impl Turns {
    pub const FIRST: Self = Self(0);
    const ROUND: u8 = 3;

    pub fn lets_pass(self, high: &Stored, normal: &Stored) -> bool {
        high.lane == HIGH && self.0 == Self::ROUND - 1 && normal.serial < high.serial
    }

    pub fn after(self, taken: &Stored) -> Self {
        if taken.lane == RETURNED { self } else { Self((self.0 + 1) % Self::ROUND) }
    }
}

pub fn lane_for(priority: Option<u8>, profile: &Profile) -> u8 {
    match priority.unwrap_or(DEFAULT_QUORUM_PRIORITY) {
        priority if profile.has_strict_quorum_priorities => priority.min(TOP_PRIORITY),
        HIGH_PRIORITY.. => HIGH,
        _ => NORMAL,
    }
}

pub(in crate::broker::queue) fn priority_effect(
    priority: Option<u8>,
    goes_straight_on: bool,
    ready: &Ready,
    profile: &Profile,
) -> Option<PriorityEffect> {
    let lane = lane_for(priority, profile);
    if goes_straight_on {
        return (priority.is_some() && lane != NORMAL).then_some(PriorityEffect::NothingWaits);
    }
    // Where two priorities take turns, a message overtakes no fixed number of others.
    if !profile.has_strict_quorum_priorities {
        return None;
    }
    match ready.len() - ready.ahead_of(lane) {
        0 => None,
        behind if priority.is_some() => Some(PriorityEffect::OvertakesStrictly(behind)),
        behind => Some(PriorityEffect::OvertakesByDefault(behind)),
    }
}

pub(in crate::broker) fn precedence(why: RequeueCause, head: &Stored) -> Option<Precedence> {
    (why != RequeueCause::ToTheBack && head.lane != RETURNED)
        .then_some(Precedence::ReturnedFirst { ahead_of: head.envelope.message.id })
}
