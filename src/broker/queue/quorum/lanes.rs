//! The order of a quorum queue's messages: those that came back, and then two priorities that take turns.

use crate::broker::{
    Precedence, PriorityEffect, RequeueCause,
    queue::{Ready, Stored},
};

pub(super) const NORMAL: u8 = Ready::LOWEST_LANE;
const HIGH: u8 = 1;
pub(super) const RETURNED: u8 = 2;

/// This is the lowest priority that counts as high.
const HIGH_PRIORITY: u8 = 5;

/// Counts turns, because an older normal message goes before a high one on every third.
#[derive(Clone, Copy, Debug)]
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

pub fn lane_for(priority: u8) -> u8 {
    if priority >= HIGH_PRIORITY { HIGH } else { NORMAL }
}

/// The two priorities take turns, so a message overtakes no fixed number of others.
pub fn priority_effect(lane: u8, goes_straight_on: bool) -> Option<PriorityEffect> {
    (lane == HIGH && goes_straight_on).then_some(PriorityEffect::NothingWaits)
}

pub(in crate::broker) fn precedence(why: RequeueCause, head: &Stored) -> Option<Precedence> {
    (why != RequeueCause::ToTheBack && head.lane != RETURNED)
        .then_some(Precedence::ReturnedFirst { ahead_of: head.envelope.message.id })
}
