//! A run that can be rewound: the user's actions, and checkpoints to replay them from.

use std::{collections::VecDeque, ops::RangeInclusive, rc::Rc};

use super::{Action, Problem, Scenario, Simulation, Step};
use crate::amqp::Millis;

/// Steps between checkpoints, and so the most that a seek replays.
const CHECKPOINT_EVERY: u64 = 256;

/// How much of the past is kept. The oldest checkpoints go when either limit is passed.
#[derive(Clone, Copy, Debug)]
struct Window {
    steps: u64,
    /// The sum of [`Simulation::weight`] over the checkpoints. An item is about 150 bytes.
    items: usize,
}

const WINDOW: Window = Window { steps: 1_000_000, items: 1_000_000 };

#[derive(Clone, Debug)]
pub struct Timeline {
    cursor: Cursor,
    /// An action happens after everything else of its instant, so its time fixes its place.
    actions: Vec<(Millis, Action)>,
    /// Never empty. Each is the run just after a multiple of [`CHECKPOINT_EVERY`] steps.
    checkpoints: VecDeque<Cursor>,
    checkpoint_items: usize,
    end: u64,
    window: Window,
}

#[derive(Clone, Debug)]
struct Cursor {
    simulation: Simulation,
    actions_done: usize,
    step: Option<Step>,
}

impl Cursor {
    fn advance(&mut self, actions: &[(Millis, Action)], until: Millis) -> Option<&Step> {
        loop {
            let action = actions.get(self.actions_done).filter(|(time, _)| *time <= until);
            if let Some(step) = self.simulation.step(action.map_or(until, |(time, _)| *time)) {
                return Some(self.step.insert(step));
            }
            let (time, action) = action?;
            self.simulation.network.idle_until(*time);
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
        let cursor = Cursor { simulation: Simulation::new(scenario), actions_done: 0, step: None };
        Self {
            checkpoint_items: cursor.simulation.weight(),
            checkpoints: [cursor.clone()].into(),
            cursor,
            actions: Vec::new(),
            end: 0,
            window: WINDOW,
        }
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
        self.checkpoints[0].position()..=self.end
    }

    pub fn is_at_rest(&self) -> bool {
        self.cursor.actions_done == self.actions.len() && self.simulation().is_at_rest()
    }

    /// When the next step will happen, if there is one.
    pub fn next_time(&self) -> Option<Millis> {
        self.cursor.clone().advance(&self.actions, Millis::MAX).map(|step| step.time)
    }

    /// Takes the next step, if it happens no later than `until`.
    pub fn step(&mut self, until: Millis) -> Option<&Step> {
        let position = self.cursor.advance(&self.actions, until)?.number;
        if position > self.end {
            self.end = position;
            if position.is_multiple_of(CHECKPOINT_EVERY) {
                self.add_checkpoint();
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
            self.cursor.simulation.network.idle_until(time);
        }
    }

    /// Goes to the nearest position that is in the span.
    pub fn seek(&mut self, position: u64) {
        self.cursor = self.replay_to(position);
    }

    fn replay_to(&self, position: u64) -> Cursor {
        let position = position.clamp(*self.span().start(), self.end);
        let mut cursor =
            self.checkpoints[((position - self.span().start()) / CHECKPOINT_EVERY) as usize].clone();
        while cursor.position() < position && cursor.advance(&self.actions, Millis::MAX).is_some() {}
        cursor
    }

    /// The steps with these numbers, as far as they are in the span, worked out again by replay.
    pub fn steps(&self, numbers: RangeInclusive<u64>) -> impl Iterator<Item = Step> {
        let mut cursor = self.replay_to(numbers.start().saturating_sub(1));
        let last = self.end.min(*numbers.end());
        std::iter::from_fn(move || {
            (cursor.position() < last).then(|| cursor.advance(&self.actions, Millis::MAX).cloned())?
        })
    }

    /// Does something now, and steps to it. Returns how many steps of the future this discarded.
    pub fn act(&mut self, action: Action) -> Result<u64, Problem> {
        self.simulation().check(&action)?;
        let discarded = self.end - self.position();
        self.end = self.position();
        while let Some(future) = self.checkpoints.pop_back_if(|checkpoint| checkpoint.position() > self.end) {
            self.checkpoint_items -= future.simulation.weight();
        }
        let now = self.simulation().now();
        self.actions.truncate(self.cursor.actions_done);
        self.actions.push((now, action));
        while self.cursor.actions_done < self.actions.len() {
            self.step(now);
        }
        Ok(discarded)
    }

    fn add_checkpoint(&mut self) {
        self.checkpoint_items += self.simulation().weight();
        self.checkpoints.push_back(self.cursor.clone());
        while let Some(second) = self.checkpoints.get(1)
            && (self.end - second.position() >= self.window.steps
                || self.checkpoint_items > self.window.items)
        {
            self.checkpoint_items -=
                self.checkpoints.pop_front().map_or(0, |oldest| oldest.simulation.weight());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{Draft, ProducerSpec, QueueSpec};

    /// Sends 2,000 messages, one by one, to a queue that nobody reads.
    fn long_run(window: Window) -> Timeline {
        let mut scenario = Scenario::default();
        scenario.queues.push(QueueSpec::durable("q".into()));
        scenario.producers.push(ProducerSpec::new("p".into(), "".into(), Vec::new()));
        let mut timeline = Timeline { window, ..Timeline::new(Rc::new(scenario)) };
        for _ in 0..2000 {
            let drafts = vec![Draft { routing_key: "q".into(), ..Draft::default() }];
            timeline.act(Action::Send { producer: "p".into(), drafts }).unwrap();
            timeline.run_until(Millis::MAX, |_| false);
        }
        timeline
    }

    #[test]
    fn the_window_keeps_at_least_its_steps_and_then_forgets() {
        let mut timeline = long_run(Window { steps: 1000, ..WINDOW });
        assert_eq!(timeline.span(), 4864..=6000);
        timeline.seek(0);
        assert_eq!(timeline.current().map(|step| step.number), Some(4864));
    }

    #[test]
    fn a_backlog_shortens_the_window_to_fit_the_memory_budget() {
        let timeline = long_run(Window { items: 5000, ..WINDOW });
        assert_eq!(timeline.span(), 5632..=6000);
    }
}
