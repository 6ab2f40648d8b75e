//! What the user has done in a run, by its number from 0.

use std::ops::Range;

use super::Cursor;
use crate::{amqp::Millis, sim::Action};

/// A run of up to this many steps keeps all its actions, so that it can be played again from the start.
pub const LONGEST_RETOLD: u64 = 100_000;

/// Forgetting moves all the later actions, so it waits until this part of them can go.
const FORGETS_ONE_IN: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Actions {
    /// An action happens after everything else of its instant, so its time fixes its place.
    kept: Vec<(Millis, Action)>,
    /// The actions between the opening of a long run and the start of its history are forgotten.
    forgotten: Range<usize>,
}

impl Actions {
    pub fn new(kept: Vec<(Millis, Action)>) -> Self {
        Self { kept, forgotten: 0..0 }
    }

    pub fn len(&self) -> usize {
        self.kept.len() + self.forgotten.len()
    }

    /// Returns the action with this number, which has to be within the history.
    pub fn get(&self, number: usize) -> Option<&(Millis, Action)> {
        self.kept.get(number - self.forgotten.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Action> {
        self.kept.iter().map(|(_, action)| action)
    }

    /// The first `count`, as far as none is missing.
    pub fn opening(&self, count: usize) -> &[(Millis, Action)] {
        &self.kept[..if self.forgotten.is_empty() { count } else { self.forgotten.start }]
    }

    pub fn push(&mut self, time: Millis, action: Action) {
        self.kept.push((time, action));
    }

    pub fn truncate(&mut self, len: usize) {
        self.kept.truncate(len - self.forgotten.len());
    }

    pub fn forget_before(&mut self, oldest: &Cursor) {
        let (Range { start, end }, done) = (self.forgotten.clone(), oldest.actions_done);
        // No link holds a live run, so it keeps no opening.
        let has_opening = !oldest.simulation.is_live();
        if has_opening && oldest.position() <= LONGEST_RETOLD {
            return;
        }
        if has_opening && end == 0 {
            self.forgotten = done..done;
        } else if done - end > self.kept.len() / FORGETS_ONE_IN {
            self.kept.drain(start..start + done - end);
            self.forgotten.end = done;
        }
    }
}
