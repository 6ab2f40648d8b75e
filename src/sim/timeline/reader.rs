//! Following a run from outside: reading each step once, and learning which of them still stand.

use std::rc::Rc;

use super::{Cursor, Timeline};
use crate::{
    amqp::Millis,
    sim::{Network, Simulation, Step, network::Tap},
};

/// Whoever follows a run starts over if it has branched more often than this since they last looked.
const BRANCHES_KEPT: usize = 10_000;

/// Which run this is, and where it has taken a new course.
#[derive(Debug, Default)]
pub(super) struct Lineage {
    run: Rc<()>,
    branches: Vec<BranchPoint>,
    /// How many earlier branches there were.
    forgotten: usize,
}

/// How much of the run was kept.
#[derive(Debug)]
struct BranchPoint {
    steps: u64,
    actions: usize,
}

/// A copy may go its own way, so it counts as another run.
impl Clone for Lineage {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lineage {
    pub fn branch_at(&mut self, cursor: &Cursor) {
        if self.branches.len() == 2 * BRANCHES_KEPT {
            self.branches.drain(..BRANCHES_KEPT);
            self.forgotten += BRANCHES_KEPT;
        }
        self.branches.push(BranchPoint { steps: cursor.position(), actions: cursor.actions_done });
    }

    /// `None` if that was another run, or is too long ago.
    fn since(&self, version: &TimelineVersion) -> Option<&[BranchPoint]> {
        let first = version.branches.checked_sub(self.forgotten)?;
        Rc::ptr_eq(&self.run, &version.run).then(|| &self.branches[first..])
    }
}

/// A run as it was known at some moment. The default is that of no run.
#[derive(Clone, Debug, Default)]
pub struct TimelineVersion {
    run: Rc<()>,
    branches: usize,
}

impl PartialEq for TimelineVersion {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.run, &other.run) && self.branches == other.branches
    }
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
        self.0.advance(&timeline.actions, until.min(timeline.horizon)).cloned()
    }

    /// Tells whether going on would bring it to where the timeline stands. It last moved in that version.
    pub(in crate::sim) fn is_behind(&self, timeline: &Timeline, version: &TimelineVersion) -> bool {
        let (now, done) = (self.simulation().now(), self.0.actions_done);
        let keeps_its_past = |branch: &BranchPoint| branch.steps >= self.position() && branch.actions >= done;
        timeline.lineage.since(version).is_some_and(|branches| branches.iter().all(keeps_its_past))
            && (*timeline.span().start()..=timeline.position()).contains(&self.position())
            && now <= timeline.simulation().now()
            && timeline.actions.get(done).is_none_or(|(time, _)| *time >= now)
    }

    /// Tells `before` the number of each step that it sets out for.
    pub(in crate::sim) fn catch_up(&mut self, timeline: &Timeline, mut before: impl FnMut(u64)) {
        for step in self.position() + 1..=timeline.position() {
            before(step);
            self.0.advance(&timeline.actions, Millis::MAX);
        }
        // Some methods make no step when they arrive, so the timeline may be past its last one.
        let now = timeline.simulation().now();
        if timeline.next_time().is_none_or(|next| next > now) {
            before(timeline.position() + 1);
            self.0.advance(&timeline.actions, now);
        }
    }
}

impl Timeline {
    /// Makes a reader at the nearest position that is in the span.
    pub fn reader(&self, position: u64) -> Reader {
        Reader(self.replay_to(position))
    }

    /// Makes a reader at the last checkpoint up to `position`. If that is the start, the tap also sees the set-
    /// up.
    pub(in crate::sim) fn tapped_reader(&self, position: u64, tap: Rc<dyn Tap>) -> Reader {
        let mut cursor = self.checkpoints.up_to(position).clone();
        if cursor.position() == 0 && !cursor.simulation.is_live() {
            let mut network = Network::with_version(self.origin.rabbitmq, self.origin.network_delay_ms);
            network.set_tap(tap);
            cursor.simulation = Simulation::on(network, self.origin.clone());
        } else {
            cursor.simulation.network.set_tap(tap);
        }
        Reader(cursor)
    }

    pub fn version(&self) -> TimelineVersion {
        let Lineage { run, branches, forgotten } = &self.lineage;
        TimelineVersion { run: run.clone(), branches: forgotten + branches.len() }
    }

    /// The last step that is sure to be what it was in that version. `None` if that was another run.
    pub fn agrees_until(&self, version: &TimelineVersion) -> Option<u64> {
        Some(self.lineage.since(version)?.iter().map(|branch| branch.steps).min().unwrap_or(u64::MAX))
    }
}
