//! Playing a run that somebody else may have made up, unless that would hold up the page.
//!
//! Work is counted rather than timed, so that a link opens on every machine or on none. Its unit is one
//! step of a small scenario.

use super::link::{self, BadLink};
use crate::{
    amqp::Millis,
    sim::{Action, Draft, LONGEST_RETOLD, Part, Run, Scenario, Timeline},
};

pub const BUDGET: u64 = LONGEST_RETOLD;
/// Laying out and drawing more than this takes many seconds.
const MAX_PARTS: u64 = 5_000;
/// About 30,000 years: more than any run takes, and far from where a sum of times overflows.
const END_OF_TIME: Millis = 1_000_000_000_000_000;

pub(super) fn replay(run: Run) -> Result<Timeline, BadLink> {
    let mut times = run.actions.iter().map(|(time, _)| *time).chain(run.stop.map(|stop| stop.time));
    if times.any(|time| time > END_OF_TIME) {
        return Err(BadLink::TooCostly);
    }
    if run.scenario.version() != Scenario::VERSION || run.scenario.check().is_err() {
        return Err(BadLink::Damaged);
    }
    let steps = affordable_steps(&run).ok_or(BadLink::TooCostly)?;
    Timeline::replay(run, steps as usize).ok_or(BadLink::TooCostly)
}

/// What is left of the budget after the work that makes no steps, at the price of a step in this run.
fn affordable_steps(run: &Run) -> Option<u64> {
    let mut bulk = Bulk { bytes: link::json(&run.scenario.positions).len() as u64, ..Bulk::default() };
    run.scenario.parts().iter().for_each(|(_, part)| bulk.add(part));
    let mut work = bulk.declaring();
    for (_, action) in &run.actions {
        work += match action {
            Action::Send { drafts, .. } => {
                bulk.add_drafts(drafts);
                1
            }
            Action::Edit(edits) => {
                edits.iter().flat_map(|edit| &edit.new).for_each(|part| bulk.add(part));
                bulk.declaring().div_ceil(2) + edits.len() as u64 * (1 + bulk.parts / 64)
            }
            Action::Get { count, .. } => u64::from(*count),
            Action::Reconnect(_) | Action::Restart | Action::Redeclare => bulk.declaring(),
            _ => 1,
        };
    }
    // A batch is made within one step, before anything can count it.
    Some(BUDGET.checked_sub(work)? / bulk.step())
        .filter(|steps| *steps >= bulk.batch && bulk.parts <= MAX_PARTS)
}

/// All that the scenario has had so far.
#[derive(Default)]
struct Bulk {
    parts: u64,
    bytes: u64,
    /// Clients, their subscriptions and policies, each of which looks through the other parts.
    searches: u64,
    /// The most bytes of properties in one message, which each copy of it takes along.
    properties: u64,
    /// The largest that is sent at a rate.
    batch: u64,
}

impl Bulk {
    fn add(&mut self, part: &Part) {
        self.parts += 1;
        self.bytes += link::json(part).len() as u64;
        match part {
            Part::Producer(producer) => {
                self.searches += 1;
                self.batch = self.batch.max(producer.rate.map_or(0, |_| producer.batch.into()));
                self.add_drafts(&producer.samples);
            }
            Part::Consumer(consumer) => self.searches += 1 + consumer.queues.len() as u64,
            // Its regular expression is tried on every name.
            Part::Policy(_) => self.searches += 16,
            _ => {}
        }
    }

    fn add_drafts(&mut self, drafts: &[Draft]) {
        for draft in drafts {
            self.properties = self.properties.max(link::json(&draft.properties).len() as u64);
        }
    }

    fn declaring(&self) -> u64 {
        1 + self.parts + self.bytes / 1024 + self.parts * self.searches / 256
    }

    fn step(&self) -> u64 {
        1 + self.bytes / 65_536 + self.properties / 256
    }
}
