//! The messages that wait in a queue, in the order in which they will leave it.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{QueueKind, Stored};
use crate::shared_map::SharedMap;

/// A classic queue has a lane for each priority. A quorum queue has these three.
pub(super) const NORMAL: u8 = 0;
pub(super) const HIGH: u8 = 1;
pub(super) const RETURNED: u8 = 2;

/// In a quorum queue, an older normal message goes before a high one on every third turn.
const ROUND: u8 = 3;

#[derive(Clone, Debug)]
pub(super) struct Ready {
    kind: QueueKind,
    /// Each by serial number.
    lanes: BTreeMap<Reverse<u8>, SharedMap<u64, Stored>>,
    turn: u8,
    len: usize,
    bytes: u64,
}

impl Ready {
    pub fn new(kind: QueueKind) -> Self {
        Self { kind, lanes: BTreeMap::new(), turn: 0, len: 0, bytes: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// How many messages are in this lane and those above it.
    pub fn ahead_of(&self, lane: u8) -> usize {
        self.lanes.iter().take_while(|(other, _)| other.0 >= lane).map(|(_, messages)| messages.len()).sum()
    }

    pub fn insert(&mut self, stored: Stored) {
        self.len += 1;
        self.bytes += stored.envelope.bytes();
        self.lanes.entry(Reverse(stored.lane)).or_default().insert(stored.serial, stored);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        let mut above = self
            .lanes
            .iter()
            .take_while(|(lane, _)| lane.0 > NORMAL)
            .flat_map(|(_, lane)| lane.values())
            .peekable();
        let mut normal = self.lanes.get(&Reverse(NORMAL)).into_iter().flat_map(SharedMap::values).peekable();
        let mut turn = self.turn;
        std::iter::from_fn(move || {
            let mut yields = |high: &Stored| {
                (self.kind, high.lane, turn) == (QueueKind::Quorum, HIGH, ROUND - 1)
                    && normal.peek().is_some_and(|normal| normal.serial < high.serial)
            };
            let next = above.next_if(|high| !yields(high)).or_else(|| normal.next())?;
            turn = turn_after(turn, next.lane);
            Some(next)
        })
    }

    pub fn head(&self) -> Option<&Stored> {
        match self.lanes.first_key_value() {
            Some((_, only)) if self.lanes.len() == 1 => only.first().map(|(_, stored)| stored),
            _ => self.iter().next(),
        }
    }

    pub fn pop(&mut self) -> Option<Stored> {
        let lane = Reverse(self.head()?.lane);
        let (_, stored) = self.lanes.get_mut(&lane)?.pop_first()?;
        self.turn = turn_after(self.turn, stored.lane);
        self.len -= 1;
        self.bytes -= stored.envelope.bytes();
        Some(stored)
    }

    pub fn fresh_bytes(&self, behind: &dyn Fn(&Stored) -> usize) -> usize {
        self.lanes.values().map(|lane| lane.fresh_bytes(behind)).sum()
    }

    pub fn take_all(&mut self) -> Vec<Stored> {
        let all = std::iter::from_fn(|| self.pop()).collect();
        self.turn = 0;
        all
    }
}

fn turn_after(turn: u8, lane: u8) -> u8 {
    if lane == RETURNED { turn } else { (turn + 1) % ROUND }
}
