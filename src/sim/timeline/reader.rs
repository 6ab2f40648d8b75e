//! Following a run from outside: reading each step once, and learning which of them still stand.

use std::rc::Rc;

use super::{Cursor, Timeline};
use crate::{
    amqp::Millis,
    sim::{Simulation, Step},
};

/// Which run this is, and the positions at which it has taken a new course.
#[derive(Debug, Default)]
pub(super) struct Lineage {
    run: Rc<()>,
    branches: Vec<u64>,
}

/// A copy may go its own way, so it counts as another run.
impl Clone for Lineage {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lineage {
    pub fn branch_at(&mut self, position: u64) {
        self.branches.push(position);
    }
}

/// A run as it was known at some moment. The default is that of no run.
#[derive(Clone, Debug, Default)]
pub struct Edition {
    run: Rc<()>,
    branches: usize,
}

/// A place in a run that moves apart from the timeline's own.
#[derive(Clone, Debug)]
pub struct Reader(Cursor);

impl Reader {
    pub fn position(&self) -> u64 {
        self.0.position()
    }

    pub fn simulation(&self) -> &Simulation {
        &self.0.simulation
    }

    /// The next step no later than `until`, even if the timeline has yet to reach it.
    pub fn next(&mut self, timeline: &Timeline, until: Millis) -> Option<Step> {
        self.0.advance(&timeline.actions, until).cloned()
    }
}

impl Timeline {
    /// At the nearest position that is in the span.
    pub fn reader(&self, position: u64) -> Reader {
        Reader(self.replay_to(position))
    }

    pub fn edition(&self) -> Edition {
        Edition { run: self.lineage.run.clone(), branches: self.lineage.branches.len() }
    }

    /// The last step that is sure to be what it was in that edition. `None` if that was another run.
    pub fn agrees_until(&self, edition: &Edition) -> Option<u64> {
        let Lineage { run, branches } = &self.lineage;
        Rc::ptr_eq(run, &edition.run)
            .then(|| branches[edition.branches..].iter().copied().min().unwrap_or(u64::MAX))
    }
}
