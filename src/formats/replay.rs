//! Playing a run that somebody else may have made up, unless that would hold up the page.
//!
//! Work is counted rather than timed, so that a link opens on every machine or on none. Its unit is one
//! step of a small scenario.

use std::rc::Rc;

use super::{json, link::BadLink};
use crate::{
    amqp::{Millis, Name},
    broker::PatternCache,
    sim::{Action, Draft, LONGEST_RETOLD, Part, Problem, Run, Scenario, Timeline},
};

pub const BUDGET: u64 = LONGEST_RETOLD;
/// Laying out and drawing more than this takes many seconds.
const MAX_PARTS: u64 = 5_000;
/// Trying so many steps of a regular expression takes as long as one step of a run.
const PATTERN_STEPS: u64 = 300;
/// A message takes at least this many: it is made, sent and routed.
const STEPS_PER_PUBLISH: u64 = 3;
/// This is about 30,000 years: more than any run takes, and far from where a sum of times overflows.
const END_OF_TIME: Millis = 1_000_000_000_000_000;

pub(super) fn replay(run: Run) -> Result<Timeline, BadLink> {
    let mut times = run.actions.iter().map(|(time, _)| *time).chain(run.stop.map(|stop| stop.time));
    if times.any(|time| time > END_OF_TIME) {
        return Err(BadLink::TooCostly);
    }
    if run.scenario.version() != Scenario::VERSION {
        return Err(BadLink::Damaged);
    }
    run.scenario.check().map_err(|problem| match problem {
        Problem::SlowPatterns => BadLink::TooCostly,
        _ => BadLink::Damaged,
    })?;
    let steps = affordable_steps(&run).ok_or(BadLink::TooCostly)?;
    Timeline::replay(run, steps as usize).ok_or(BadLink::TooCostly)
}

/// Returns what is left of the budget after the work that makes no steps, at the price of a step in this run.
fn affordable_steps(run: &Run) -> Option<u64> {
    let mut size = ScenarioSize {
        bytes: json::compact(&run.scenario.positions).len() as u64,
        ..ScenarioSize::default()
    };
    run.scenario.parts().iter().for_each(|(_, part)| size.add(part));
    let mut work = size.declaring();
    for (_, action) in &run.actions {
        work += match action {
            Action::Send { drafts, .. } => {
                size.add_drafts(drafts);
                1
            }
            Action::Publish { draft, .. } => {
                size.add_drafts(std::slice::from_ref(draft));
                1
            }
            Action::Edit(edits) | Action::LaterEdits(edits) => {
                edits.iter().flat_map(|edit| &edit.new).for_each(|part| size.add(part));
                size.declaring().div_ceil(2) + edits.len() as u64 * (1 + size.parts / 64)
            }
            Action::Get { count, .. } => u64::from(*count),
            Action::Reconnect(_) | Action::Move { .. } | Action::Restart | Action::Redeclare => {
                size.declaring()
            }
            _ => 1,
        };
    }
    // This comes second, since it makes the edits, and can be afforded only if they can.
    let left = BUDGET.checked_sub(work).filter(|_| size.parts <= MAX_PARTS)?;
    let left = left_after_matching(run, left)?;
    // A batch is made within one step, before anything can count it.
    Some(left / size.step(&run.scenario.pattern_cache)).filter(|steps| *steps >= size.batch)
}

/// Policies and permissions are matched at the start, and at most all over again by an action that declares.
fn left_after_matching(run: &Run, budget: u64) -> Option<u64> {
    let price = |scenario: &Scenario| scenario.matching_work().ok().map(|work| work / PATTERN_STEPS);
    let (mut scenario, mut each_time) = (run.scenario.clone(), price(&run.scenario)?);
    let mut left = budget.checked_sub(each_time)?;
    let mut actions: Vec<_> = run.actions.iter().collect();
    actions.sort_by_cached_key(|(time, _)| *time);
    for (_, action) in actions {
        match action {
            Action::Edit(edits) | Action::LaterEdits(edits) => match scenario.edited(edits) {
                Ok(edited) => (each_time, scenario) = (price(&edited)?, edited.into()),
                Err(Problem::SlowPatterns) => return None,
                Err(_) => {}
            },
            Action::Reconnect(_) | Action::ReconnectAll | Action::Restart | Action::Redeclare => {}
            _ => continue,
        }
        left = left.checked_sub(each_time)?;
    }
    Some(left)
}

/// The size of all that the scenario has had so far, which sets the price of a step.
#[derive(Default)]
struct ScenarioSize {
    parts: u64,
    bytes: u64,
    /// Clients, their subscriptions and policies, each of which looks through the other parts.
    searches: u64,
    /// One message has at most this many bytes of properties, which each copy of it takes along.
    properties: u64,
    /// This is the largest batch that is sent at a rate.
    batch: u64,
    /// A publish can be checked against these patterns.
    write_permissions: Vec<Rc<str>>,
    /// An exchange's name or a key that a client publishes with has at most this many bytes.
    published_name: u64,
}

impl ScenarioSize {
    fn add(&mut self, part: &Part) {
        self.parts += 1;
        self.bytes += json::compact(part).len() as u64;
        match part {
            Part::Producer(producer) => {
                self.searches += 1;
                self.batch = self.batch.max(producer.rate.map_or(0, |_| producer.batch.into()));
                self.add_drafts(&producer.samples);
                self.add_published_name(&producer.exchange);
            }
            Part::Consumer(consumer) => {
                self.searches += 1 + consumer.queues.len() as u64;
                for forward in consumer.forward.iter() {
                    self.add_published_name(&forward.exchange);
                    forward.routing_key.iter().for_each(|key| self.add_published_name(key));
                }
            }
            Part::User(user) => {
                self.write_permissions.extend(user.permissions.iter().map(|it| it.write.clone()));
                self.write_permissions.extend(user.topic_permissions.iter().map(|it| it.write.clone()));
            }
            // Its regular expression is tried on every name.
            Part::Policy(_) => self.searches += 16,
            _ => {}
        }
    }

    fn add_drafts(&mut self, drafts: &[Draft]) {
        for draft in drafts {
            self.properties = self.properties.max(json::compact(&draft.properties).len() as u64);
            self.add_published_name(&draft.routing_key);
        }
    }

    fn add_published_name(&mut self, name: &Name) {
        self.published_name = self.published_name.max(name.len() as u64);
    }

    fn declaring(&self) -> u64 {
        1 + self.parts + self.bytes / 1024 + self.parts * self.searches / 256
    }

    fn step(&self, cache: &PatternCache) -> u64 {
        let sizes = self.write_permissions.iter().filter_map(|it| cache.compile(it).ok()).map(|it| it.size());
        let permission = sizes.max().unwrap_or(0) * (1 + self.published_name) / STEPS_PER_PUBLISH;
        1 + self.bytes / 65_536 + self.properties / 256 + permission / PATTERN_STEPS
    }
}
