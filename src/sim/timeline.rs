//! A run that can be rewound: the user's actions, and checkpoints to replay them from.

mod actions;
mod checkpoints;
mod reader;
mod server_log;

use std::{borrow::Cow, collections::VecDeque, ops::RangeInclusive, rc::Rc};

use actions::Actions;
pub use actions::LONGEST_RETOLD;
use checkpoints::{CLOSEST, Checkpoints};
use reader::Lineage;
pub use reader::{Reader, TimelineVersion};
use serde::{Deserialize, Serialize};
pub use server_log::{Head, NextStep};

use super::{Action, Edit, Problem, Scenario, Simulation, Step};
use crate::amqp::{MessageId, Millis};

/// How many of the last steps are kept, so that a run that is being watched is not replayed to list them.
const LATEST: usize = 64;

/// All that it takes to play a run again, up to a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// This is the scenario as it was at the start.
    pub scenario: Rc<Scenario>,
    /// Actions of the stop's own instant may come after it, and are then steps that lie ahead.
    pub actions: Vec<(Millis, Action)>,
    /// With none, it stops at the start.
    pub stop: Option<Moment>,
}

/// A step, named so that a later engine with other steps still finds its way there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Moment {
    pub time: Millis,
    /// How many steps of the same instant come before it.
    pub index: u64,
}

#[derive(Clone, Debug)]
pub struct Timeline {
    origin: Rc<Scenario>,
    cursor: Cursor,
    actions: Actions,
    /// So many of the last actions are only planned: the run has never come as far as them.
    planned: usize,
    checkpoints: Checkpoints,
    end: u64,
    /// The steps up to `end`.
    latest: VecDeque<Step>,
    /// Nothing happens after this.
    horizon: Millis,
    lineage: Lineage,
}

#[derive(Clone, Debug)]
struct Cursor {
    simulation: Simulation,
    actions_done: usize,
    step: Option<Step>,
    moment: Option<Moment>,
    /// The position from which the latest fault was caused.
    before_fault: Option<u64>,
}

impl Cursor {
    fn advance(&mut self, actions: &Actions, until: Millis) -> Option<&Step> {
        loop {
            let ahead = actions.get(self.actions_done);
            let action = ahead.filter(|(time, _)| *time <= until);
            // Time has to pass up to an action that lies ahead, even if the run is at rest.
            if let Some(step) =
                self.simulation.advance(action.map_or(until, |(time, _)| *time), ahead.is_some())
            {
                let earlier = self.moment.filter(|moment| moment.time == step.time);
                self.moment =
                    Some(Moment { time: step.time, index: earlier.map_or(0, |moment| moment.index + 1) });
                return Some(self.step.insert(step));
            }
            let (time, action) = action?;
            self.simulation.network.idle_until(*time);
            if action.is_fault() {
                self.before_fault = Some(self.position());
            }
            self.simulation.act(action);
            self.actions_done += 1;
        }
    }

    fn position(&self) -> u64 {
        self.simulation.steps()
    }
}

impl Timeline {
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self::starting_at(Simulation::new(scenario))
    }

    fn starting_at(simulation: Simulation) -> Self {
        let origin = simulation.scenario().clone();
        let cursor = Cursor { simulation, actions_done: 0, step: None, moment: None, before_fault: None };
        Self {
            origin,
            checkpoints: Checkpoints::new(cursor.clone()),
            cursor,
            actions: Actions::default(),
            planned: 0,
            end: 0,
            latest: VecDeque::new(),
            horizon: Millis::MAX,
            lineage: Lineage::default(),
        }
    }

    /// A run in which these actions happen as their times come, unless the user acts first.
    pub fn with_plan(scenario: Rc<Scenario>, plan: Vec<(Millis, Action)>) -> Self {
        Self { planned: plan.len(), actions: Actions::new(plan), ..Self::new(scenario) }
    }

    /// How many actions of the plan have yet to happen for the first time.
    pub fn planned(&self) -> usize {
        self.planned
    }

    /// The scenario as it was at the start.
    pub fn origin(&self) -> &Rc<Scenario> {
        &self.origin
    }

    /// The run up to the current step. Beyond [`LONGEST_RETOLD`] steps, it may lack its later actions.
    pub fn run(&self) -> Run {
        self.run_to(&self.cursor)
    }

    /// The run up to the furthest step reached.
    pub fn whole_run(&self) -> Run {
        self.run_to(&self.at_the_end())
    }

    /// The scenario as it is at the furthest step reached.
    pub fn last_scenario(&self) -> Rc<Scenario> {
        self.at_the_end().simulation.scenario().clone()
    }

    fn at_the_end(&self) -> Cow<'_, Cursor> {
        if self.position() < self.end {
            Cow::Owned(self.replay_to(self.end))
        } else {
            Cow::Borrowed(&self.cursor)
        }
    }

    fn run_to(&self, cursor: &Cursor) -> Run {
        let actions = self.actions.opening(cursor.actions_done).to_vec();
        Run { scenario: self.origin.clone(), actions, stop: cursor.moment }
    }

    /// Plays a run to its stop. `None` if that takes more than `budget`, which counts steps, actions and
    /// the items that checkpoints and edits copy.
    pub fn replay(Run { scenario, mut actions, stop }: Run, budget: usize) -> Option<Self> {
        actions.sort_by_cached_key(|(time, _)| *time);
        let mut timeline = Self { actions: Actions::new(actions), ..Self::new(scenario) };
        let (mut left, mut counted) = (budget, (0, 0));
        let (until, mut position) = (stop.map_or(0, |stop| stop.time), 0);
        loop {
            let is_on_the_way = timeline.cursor.moment < stop;
            let has_action =
                timeline.actions.get(timeline.cursor.actions_done).is_some_and(|action| action.0 <= until);
            if !is_on_the_way && !has_action {
                break;
            }
            let Some(step) = timeline.step(until).map(|step| step.number) else { break };
            if is_on_the_way {
                position = step;
            }
            let simulation = timeline.simulation();
            let done = timeline.cursor.actions_done;
            let copies = step.is_multiple_of(CLOSEST) || done > counted.0;
            let made = simulation.last_message.0 - counted.1;
            left = left.checked_sub(1 + made as usize + if copies { simulation.weight() / 8 } else { 0 })?;
            // One step can fan a message out into thousands of copies.
            budget.checked_sub(simulation.network.pending_count())?;
            counted = (done, simulation.last_message.0);
        }
        timeline.actions.truncate(timeline.cursor.actions_done);
        if position < timeline.position() {
            timeline.seek(position);
        }
        Some(timeline)
    }

    /// Lists the actions that are still known, including those ahead of the current step or only planned.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter()
    }

    /// The edits of all the steps that lie ahead, in their order.
    pub fn later_edits(&self) -> Vec<Edit> {
        let ahead = (self.cursor.actions_done..self.actions.len() - self.planned)
            .map_while(|number| self.actions.get(number));
        ahead.filter_map(|(_, action)| action.edits()).flatten().cloned().collect()
    }

    /// Tells whether anything but edits has happened by the current step: a message, a fault, or time passing.
    pub fn has_begun(&self) -> bool {
        let (simulation, done) = (self.simulation(), self.cursor.actions_done);
        simulation.last_message().0 > 0
            || simulation.now() > 0
            || self.actions().take(done).any(|action| action.edits().is_none())
    }

    pub fn simulation(&self) -> &Simulation {
        &self.cursor.simulation
    }

    /// The step that happened last. There is none at the start of the run.
    pub fn current(&self) -> Option<&Step> {
        self.cursor.step.as_ref()
    }

    /// The number of the current step.
    pub fn position(&self) -> u64 {
        self.cursor.position()
    }

    /// The positions that can be gone to: from the start of the window to the furthest reached.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.checkpoints.oldest().position()..=self.end
    }

    /// A position shortly before the message was sent, or else the start of the span.
    pub fn position_before(&self, message: MessageId) -> u64 {
        self.checkpoints.last_where(&|cursor| cursor.simulation.last_message() < message).position()
    }

    /// The position just before the latest fault that has been caused so far.
    pub fn before_fault(&self) -> Option<u64> {
        self.cursor.before_fault
    }

    pub fn is_at_rest(&self) -> bool {
        let is_over = self.simulation().now() >= self.horizon && self.next_time().is_none();
        is_over || self.cursor.actions_done == self.actions.len() && self.simulation().is_at_rest()
    }

    /// Makes the run end now, even if more is pending, however often it is played again.
    pub fn close(&mut self) {
        self.horizon = self.simulation().now();
    }

    /// When the next step will happen, if there is one.
    pub fn next_time(&self) -> Option<Millis> {
        self.cursor.clone().advance(&self.actions, self.horizon).map(|step| step.time)
    }

    /// Takes the next step, if it happens no later than `until`.
    pub fn step(&mut self, until: Millis) -> Option<&Step> {
        let position = self.cursor.advance(&self.actions, until.min(self.horizon))?.number;
        if position > self.end {
            self.end = position;
            self.planned = self.planned.min(self.actions.len() - self.cursor.actions_done);
            if self.latest.len() == LATEST {
                self.latest.pop_front();
            }
            self.latest.extend(self.cursor.step.clone());
            if position.is_multiple_of(CLOSEST) {
                self.checkpoints.offer(&self.cursor, &self.actions);
                self.actions.forget_before(self.checkpoints.oldest());
            }
        }
        self.current()
    }

    /// Lets the clock run to `time`, or to a step that `stops` it. It stands still at rest.
    pub fn run_until(&mut self, time: Millis, mut stops: impl FnMut(&Step) -> bool) {
        while let Some(step) = self.step(time) {
            if stops(step) {
                return;
            }
        }
        if !self.is_at_rest() {
            self.cursor.simulation.network.idle_until(time.min(self.horizon));
        }
    }

    /// Goes to the nearest position that is in the span.
    pub fn seek(&mut self, position: u64) {
        self.cursor = self.replay_to(position);
    }

    /// The run as it was at the nearest position that is in the span.
    pub fn simulation_at(&self, position: u64) -> Simulation {
        self.replay_to(position).simulation
    }

    fn replay_to(&self, position: u64) -> Cursor {
        let position = position.clamp(*self.span().start(), self.end);
        let mut cursor = self.checkpoints.up_to(position).clone();
        while cursor.position() < position && cursor.advance(&self.actions, Millis::MAX).is_some() {}
        cursor
    }

    /// The steps with these numbers, as far as they are in the span, worked out again by replay.
    pub fn steps(&self, numbers: RangeInclusive<u64>) -> impl Iterator<Item = Step> {
        let first = (*numbers.start()).max(self.span().start() + 1);
        let last = self.end.min(*numbers.end());
        let is_kept = self.latest.front().is_some_and(|step| step.number <= first);
        let mut cursor = (!is_kept && first <= last).then(|| self.replay_to(first - 1));
        (first..=last).map_while(move |number| match &mut cursor {
            Some(cursor) => cursor.advance(&self.actions, Millis::MAX).cloned(),
            None => self.latest.get((number - self.latest[0].number) as usize).cloned(),
        })
    }

    /// Does something now, and steps to it. Returns how many steps of the future this discarded.
    pub fn act(&mut self, action: Action) -> Result<u64, Problem> {
        self.simulation().check(&action)?;
        let discarded = self.end - self.position();
        self.end = self.position();
        self.lineage.branch_at(&self.cursor);
        self.latest.truncate(self.latest.len().saturating_sub(discarded as usize));
        self.checkpoints.discard_after(self.end);
        let now = self.simulation().now();
        self.actions.truncate(self.cursor.actions_done);
        self.planned = 0;
        self.actions.push(now, action);
        while self.cursor.actions_done < self.actions.len() {
            self.step(now);
        }
        Ok(discarded)
    }
}
