//! Undo and redo: the changes that were made to the design, whatever has happened to the run.

use std::rc::Rc;

use crate::{
    picture::Places,
    sim::{Edit, TextNote},
};

/// How many changes can be undone.
const DEPTH: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct UndoableChange {
    /// A move has no edits.
    pub edits: Vec<Edit>,
    pub before: Unplayed,
    pub after: Unplayed,
}

/// The part of the design that no run looks at, and so no edit holds.
#[derive(Clone, Debug)]
pub(super) struct Unplayed {
    pub places: Rc<Places>,
    pub notes: Rc<Vec<TextNote>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Undo,
    Redo,
}

#[derive(Clone, Debug, Default)]
pub(super) struct UndoHistory {
    changes: Vec<UndoableChange>,
    /// How many of them are in effect.
    done: usize,
}

impl UndoHistory {
    pub fn record(&mut self, change: UndoableChange) {
        self.changes.truncate(self.done);
        self.changes.push(change);
        self.changes.drain(..self.changes.len().saturating_sub(DEPTH));
        self.done = self.changes.len();
    }

    /// Makes one change of the last two. Where the second alters what the first made, the first makes that instead.
    pub fn join_last_two(&mut self) {
        let [.., first, second] = &mut self.changes[..] else { return };
        for edit in std::mem::take(&mut second.edits) {
            match first.edits.iter_mut().find(|earlier| earlier.new.is_some() && earlier.new == edit.old) {
                Some(earlier) => earlier.new = edit.new,
                None => first.edits.push(edit),
            }
        }
        first.after = second.after.clone();
        self.changes.pop();
        self.done = self.changes.len();
    }

    /// How many changes lie that way.
    pub fn count(&self, direction: Direction) -> usize {
        match direction {
            Direction::Undo => self.done,
            Direction::Redo => self.changes.len() - self.done,
        }
    }

    /// The edits to make, and what the places and the notes then are.
    pub fn next(&self, direction: Direction) -> Option<(Vec<Edit>, Unplayed)> {
        Some(match direction {
            Direction::Undo => {
                let change = &self.changes[self.done.checked_sub(1)?];
                (Edit::inverse(&change.edits), change.before.clone())
            }
            Direction::Redo => {
                let change = self.changes.get(self.done)?;
                (change.edits.clone(), change.after.clone())
            }
        })
    }

    /// Notes that what [`UndoHistory::next`] gave has been done.
    pub fn note_done(&mut self, direction: Direction) {
        match direction {
            Direction::Undo => self.done -= 1,
            Direction::Redo => self.done += 1,
        }
    }
}
