//! What the terminal is told: every step while there are few, and a summary of each second of a flood.

use std::{mem, net::SocketAddr};

use super::LoginRefusal;
use crate::{
    amqp::{Millis, Name},
    broker::Fact,
    live::Rejection,
    sim::{Event, Step},
};

/// More steps than this in a second are a flood.
pub const MOST_STEPS_TOLD: u64 = 100;
/// So many errors a second are told, in a flood too.
pub const MOST_ERRORS_TOLD: u64 = 10;
const SECOND: Millis = 1000;

#[derive(Debug)]
pub enum Notice {
    Step(Step),
    Flood(Tally),
    /// A connection has failed before any login, so the run knows nothing of it.
    Rejected(SocketAddr, Rejection),
    LoginRefused {
        peer: SocketAddr,
        user: Name,
        why: LoginRefusal,
    },
    TooManyConnections(SocketAddr),
    /// The connection is closed for its share of [`MOST_BYTES_HELD`](super::MOST_BYTES_HELD).
    HoldsTooMuch(SocketAddr),
    /// A page has asked for something that a live run does not do.
    ActionRefused,
}

/// What has happened in one second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub published: u64,
    pub unroutable: u64,
    pub delivered: u64,
    pub acked: u64,
    pub steps: u64,
    pub steps_left_out: u64,
    pub errors: u64,
}

#[derive(Default)]
pub(super) struct Journal {
    pub is_quiet: bool,
    notices: Vec<(Millis, Notice)>,
    tally: Tally,
    second_ends: Millis,
    /// The last second was a flood, so this one is taken to be too.
    is_flooded: bool,
}

impl Tally {
    pub fn errors_left_out(&self) -> u64 {
        self.errors.saturating_sub(MOST_ERRORS_TOLD)
    }

    fn has_gaps(&self) -> bool {
        self.steps_left_out + self.errors_left_out() > 0
    }
}

/// Tells whether it would explain a program that fails or hangs.
fn is_error(event: &Event) -> bool {
    match event {
        Event::Broker(Fact::AlarmRaised { .. } | Fact::AlarmCleared { .. } | Fact::CopiesRefused { .. })
        | Event::Load(_) => true,
        Event::Broker(fact) => fact.is_clients_mistake(),
        _ => false,
    }
}

impl Journal {
    pub fn new(is_quiet: bool) -> Self {
        Self { is_quiet, ..Self::default() }
    }

    pub fn note_step(&mut self, step: Step) {
        if self.is_quiet {
            return;
        }
        if is_error(&step.event) {
            return self.note_error(step.time, Notice::Step(step));
        }
        self.handle_timeout(step.time);
        let tally = &mut self.tally;
        match &step.event {
            Event::Sent { .. } => tally.published += 1,
            Event::Broker(Fact::Unroutable { .. }) => tally.unroutable += 1,
            Event::RemoteReceives { .. } => tally.delivered += 1,
            Event::Broker(Fact::Acked { .. }) => tally.acked += 1,
            _ => {}
        }
        tally.steps += 1;
        if self.is_flooded || tally.steps > MOST_STEPS_TOLD {
            tally.steps_left_out += 1;
        } else {
            self.notices.push((step.time, Notice::Step(step)));
        }
    }

    pub fn note_error(&mut self, now: Millis, notice: Notice) {
        if self.is_quiet {
            return;
        }
        self.handle_timeout(now);
        self.tally.errors += 1;
        if self.tally.errors <= MOST_ERRORS_TOLD {
            self.notices.push((now, notice));
        }
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.tally.has_gaps().then_some(self.second_ends)
    }

    pub fn handle_timeout(&mut self, now: Millis) {
        if now < self.second_ends {
            return;
        }
        let tally = mem::take(&mut self.tally);
        if tally.has_gaps() {
            self.notices.push((self.second_ends, Notice::Flood(tally)));
        }
        self.is_flooded = tally.steps > MOST_STEPS_TOLD;
        self.second_ends = now + SECOND;
    }

    pub fn take_notices(&mut self) -> Vec<(Millis, Notice)> {
        mem::take(&mut self.notices)
    }
}
