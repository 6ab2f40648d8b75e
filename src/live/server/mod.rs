//! A whole server but for its I/O: the run, a `WireConnection` for each program, the passwords and the pages' feed.

mod accounts;
mod gate;
mod journal;
mod pages;
mod programs;

use std::net::{IpAddr, SocketAddr};

pub use accounts::{Accounts, Hashing, LoginRefusal, Password};
pub use gate::{Admission, Gate, GateRefusal, Visit};
use journal::Journal;
pub use journal::{MOST_ERRORS_TOLD, MOST_STEPS_TOLD, Notice, Tally};
use programs::Programs;
pub use programs::{MOST_BYTES_HELD, MOST_CONNECTIONS, Needs, SocketId};

use super::Feed;
use crate::{
    amqp::Millis,
    sim::{Outcome, RemoteInput, Simulation},
};

/// It has no clock and no sockets. Every `now` is in milliseconds since it started, and never goes back.
///
/// # How to call it
///
/// 1. [`accept`](Self::accept) each program's socket, and [`remove`](Self::remove) it once it is closed.
/// 2. Give a socket a turn whenever something that it [`needs`](Self::needs) has come about, or it has
///    [changed](Self::next_changed). A turn is [`handle_bytes`](Self::handle_bytes), with none if none were read,
///    and then writing its [`output`](Self::output). Close it once it needs nothing.
/// 3. Call [`handle_timeout`](Self::handle_timeout) at the [`deadline`](Self::deadline).
/// 4. Treat pages as [`Feed`] says, and ask for their messages again when there is
///    [news](Self::take_news_for_pages).
/// 5. After any of these, print the [notices](Self::take_notices).
pub struct Server {
    simulation: Simulation,
    accounts: Accounts,
    programs: Programs,
    feed: Feed,
    has_news_for_pages: bool,
    journal: Journal,
}

/// A socket of IPv6 gives the addresses of IPv4 in a form of its own.
pub fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}

impl Server {
    /// The run is a [live](Simulation::live) one with no steps left to take. Pages show `address` to their users.
    pub fn new(simulation: Simulation, accounts: Accounts, address: SocketAddr, is_quiet: bool) -> Self {
        Self {
            feed: Feed::new(&simulation, address.to_string()),
            simulation,
            accounts,
            programs: Programs::default(),
            has_news_for_pages: false,
            journal: Journal::new(is_quiet),
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Returns when the broker's next timer, or the summary of a flood, is due.
    pub fn deadline(&self) -> Option<Millis> {
        self.simulation.quiet_until().into_iter().chain(self.journal.deadline()).min()
    }

    pub fn handle_timeout(&mut self, now: Millis) {
        self.advance_to(now);
        self.journal.handle_timeout(now);
    }

    pub fn take_notices(&mut self) -> Vec<(Millis, Notice)> {
        self.journal.take_notices()
    }

    /// Lets the timers strike that are due by now. Every input comes after this.
    fn advance_to(&mut self, now: Millis) {
        self.take_outcomes(now);
        self.simulation.idle_until(now);
    }

    fn take_remote(&mut self, now: Millis, input: RemoteInput) {
        self.feed.record_remote(now, &input);
        self.has_news_for_pages = true;
        self.simulation.take_remote(input);
        self.take_outcomes(now);
    }

    fn take_outcomes(&mut self, now: Millis) {
        while let Some(outcome) = self.simulation.next_outcome(now) {
            match outcome {
                Outcome::Step(step) => {
                    self.has_news_for_pages = true;
                    self.journal.note_step(step);
                }
                Outcome::Reply(channel, reply) => self.programs.send(now, channel, reply),
            }
        }
    }
}
