//! The limits on what a run holds outside the broker's queues, where the memory alarm does not look.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Event, Simulation};
use crate::broker::MOST_MEMORY;

/// Producers wait once this much is on its way or in the hands of clients, until half of it is gone.
pub const MOST_UNDER_WAY: usize = 50_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Load {
    #[default]
    Bearable,
    /// Producers wait, because of [`MOST_UNDER_WAY`].
    Crowded,
    /// Messages have multiplied to [`MOST_MEMORY`] with no producer to hold back, so the run has ended.
    Overwhelmed,
}

impl Simulation {
    pub fn load(&self) -> Load {
        self.load
    }

    /// Methods on the network or waiting at the broker, auto-acked jobs, and RPC calls, by their weight.
    pub fn under_way(&self) -> usize {
        self.network.carried() + self.broker().memory().waiting + self.held_by_clients
    }

    /// A live run has no producers of its own to hold back and must never end, so its broker has the limits.
    pub(super) fn review_load(&mut self) {
        if self.is_live {
            return;
        }
        let (under_way, memory) = (self.under_way(), self.broker().memory());
        let load = match self.load {
            Load::Overwhelmed => return,
            _ if memory.is_exhausted || memory.used + under_way >= MOST_MEMORY => Load::Overwhelmed,
            Load::Bearable if under_way >= MOST_UNDER_WAY => Load::Crowded,
            Load::Crowded if under_way <= MOST_UNDER_WAY / 2 => Load::Bearable,
            Load::Bearable | Load::Crowded => return,
        };
        self.load = load;
        self.pending_events.push_back(Event::Load(load));
        self.release_producers();
    }
}
