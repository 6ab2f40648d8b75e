//! The messages that wait in a queue, in the order in which they will leave it.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Stored, quorum::Turns};
use crate::{encoding::Reverse, shared_map::SharedMap};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Ready {
    /// A higher lane goes before a lower one, and within a lane a lower serial number goes first.
    lanes: SharedMap<Reverse<u8>, SharedMap<u64, Stored>>,
    /// With turns, the lowest lane sometimes goes first.
    turns: Option<Turns>,
    len: usize,
    bytes: u64,
}

impl Ready {
    pub const LOWEST_LANE: u8 = 0;

    pub fn new(turns: Option<Turns>) -> Self {
        Self { lanes: SharedMap::new(), turns, len: 0, bytes: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Returns how many messages are in this lane and those above it.
    pub fn ahead_of(&self, lane: u8) -> usize {
        self.lanes.iter().take_while(|(other, _)| other.0 >= lane).map(|(_, messages)| messages.len()).sum()
    }

    pub fn insert(&mut self, stored: Stored) {
        self.len += 1;
        self.bytes += stored.bytes;
        self.lanes.get_or_insert_with(Reverse(stored.lane), SharedMap::new).insert(stored.serial, stored);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        let above = self.lanes.iter().take_while(|(lane, _)| lane.0 > Self::LOWEST_LANE);
        let mut above = above.flat_map(|(_, lane)| lane.values()).peekable();
        let lowest = self.lanes.get(&Reverse(Self::LOWEST_LANE));
        let mut lowest = lowest.into_iter().flat_map(SharedMap::values).peekable();
        let mut turns = self.turns;
        std::iter::from_fn(move || {
            let mut yields =
                |high| turns.zip(lowest.peek()).is_some_and(|(turns, low)| turns.lets_pass(high, low));
            let next = above.next_if(|high| !yields(*high)).or_else(|| lowest.next())?;
            turns = turns.map(|turns| turns.after(next));
            Some(next)
        })
    }

    pub fn head(&self) -> Option<&Stored> {
        match self.lanes.first() {
            Some((_, only)) if self.lanes.len() == 1 => only.first().map(|(_, stored)| stored),
            _ => self.iter().next(),
        }
    }

    /// Lists the first message of each lane, from the highest down.
    pub fn lane_heads(&self) -> impl Iterator<Item = &Stored> {
        self.lanes.values().filter_map(|lane| Some(&lane.first()?.1))
    }

    pub fn pop(&mut self) -> Option<Stored> {
        self.pop_lane(self.head()?.lane)
    }

    pub fn pop_lane(&mut self, lane: u8) -> Option<Stored> {
        let (_, stored) = self.lanes.get_mut(&Reverse(lane))?.pop_first()?;
        if let Some(turns) = &mut self.turns {
            *turns = turns.after(&stored);
        }
        self.len -= 1;
        self.bytes -= stored.bytes;
        Some(stored)
    }

    pub fn fresh_bytes(&self, behind: &dyn Fn(&Stored) -> usize) -> usize {
        self.lanes.fresh_bytes(&|lane| lane.fresh_bytes(behind))
    }

    pub fn take_all(&mut self) -> Vec<Stored> {
        let all = std::iter::from_fn(|| self.pop()).collect();
        self.turns = self.turns.and(Some(Turns::FIRST));
        all
    }
}
