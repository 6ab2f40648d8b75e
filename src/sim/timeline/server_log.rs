//! The timeline of a live run, which a server's log extends. It never branches.

use std::mem::swap;

use super::{Cursor, Timeline};
use crate::{
    amqp::Millis,
    sim::{Action, Simulation},
};

/// Large messages would fill the memory long before the steps had paid for a checkpoint.
const BYTES_PER_CHECKPOINT: usize = 4_000_000;

/// The furthest that a live run has been worked out. The timeline's own position trails it.
#[derive(Clone, Debug)]
pub struct Head {
    cursor: Cursor,
    /// The size of the actions that it has done since it last insisted on a checkpoint.
    bytes: usize,
}

impl Head {
    pub fn simulation(&self) -> &Simulation {
        &self.cursor.simulation
    }

    /// Returns the size of the actions that no checkpoint may have counted yet. Only a step can bring one.
    pub fn uncounted_bytes(&self) -> usize {
        self.bytes
    }
}

/// What lies between a step and the next.
#[derive(Clone, Copy, Debug)]
pub struct NextStep {
    /// There is none if no further step is known.
    pub time: Option<Millis>,
    /// What is on its way has to arrive first.
    pub is_a_leg_away: bool,
}

impl Timeline {
    /// Starts from a server's run between two inputs. Its steps are numbered from there.
    pub fn live(mut simulation: Simulation) -> Self {
        simulation.steps = 0;
        simulation.latest_error.iter_mut().for_each(|error| error.number = 0);
        Self { horizon: simulation.now(), ..Self::starting_at(simulation) }
    }

    /// Adds what the server did at this time, after all that is known. The current step stays.
    pub fn append(&mut self, time: Millis, action: Action) {
        self.extend_to(time);
        self.actions.push(time, action);
        self.planned += 1;
    }

    /// Notes that the server's clock has come to this time, so that the timers up to it may strike.
    pub fn extend_to(&mut self, time: Millis) {
        self.horizon = self.horizon.max(time);
    }

    /// Returns the time up to which a live run is known.
    pub fn horizon(&self) -> Millis {
        self.horizon
    }

    pub fn head(&self) -> Head {
        Head { cursor: self.at_the_end().into_owned(), bytes: 0 }
    }

    /// Makes the next step known without going there, and tells whether there was one.
    pub fn advance_head(&mut self, head: &mut Head) -> bool {
        let done = head.cursor.actions_done;
        swap(&mut self.cursor, &mut head.cursor);
        let has_stepped = self.step(Millis::MAX).is_some();
        swap(&mut self.cursor, &mut head.cursor);
        let oldest = self.checkpoints.oldest().actions_done;
        for number in done.max(oldest)..head.cursor.actions_done {
            head.bytes += self.actions.get(number).map_or(0, |(_, action)| action.bytes());
        }
        if has_stepped && head.bytes > BYTES_PER_CHECKPOINT {
            head.bytes = 0;
            self.checkpoints.insist(&head.cursor, &self.actions);
            self.actions.forget_before(self.checkpoints.oldest());
        }
        if self.position() < *self.span().start() {
            self.seek(0);
        }
        has_stepped
    }

    /// Tells whether the head has anything that is not on view, be it only a method that makes no step.
    pub fn trails(&self, head: &Head) -> bool {
        let progress = |it: &Cursor| (it.position(), it.actions_done, it.simulation.network.next_leg());
        progress(&self.cursor) != progress(&head.cursor)
    }

    pub fn go_to_head(&mut self, head: &Head) {
        self.cursor = head.cursor.clone();
    }

    pub fn next_step(&self) -> NextStep {
        let mut ahead = self.cursor.clone();
        let time = ahead.advance(&self.actions, self.horizon).map(|step| step.time);
        NextStep {
            time,
            is_a_leg_away: ahead.simulation.network.next_leg() != self.simulation().network.next_leg(),
        }
    }
}
