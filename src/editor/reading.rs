//! While a run is about a single message, Play gives each sentence the time that it takes to read.
//! Only the picture's clock is slowed, so the run's own times stay as they are.

use super::FrameTime;
use crate::{
    amqp::{MessageId, Millis},
    sim::{ClientTimer, Event, Flight, Pending, Step, Timeline},
};

/// Whoever plays faster than this is not reading along.
const FASTEST_READ: f64 = 2.0;
/// A reply or a forwarded copy counts as the same message, up to so many in all.
const MOST_MESSAGES: usize = 4;
/// Each copy of a message has sentences of its own, which soon are more of the same.
const MOST_COPIES: usize = 5;
const MOST_STEPS_AT_ONCE: usize = 2 * MOST_COPIES;

#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    /// The message that the steps have been about since the run last rested, and those made from it.
    messages: Vec<MessageId>,
    /// Too much is going on to read about all of it.
    is_busy: bool,
    /// The number and the time of the step that is on view, and how many have had that time.
    step: u64,
    time: Millis,
    steps_at_once: usize,
    /// The real time, at 1×, that its sentence still needs.
    left: f64,
    /// When the next step is, once somebody has looked.
    next_time: Option<Millis>,
}

impl Reading {
    /// The sentence at which the run has stopped needs no more time.
    pub fn stopped_at(step: u64) -> Self {
        Self { step, ..Self::default() }
    }

    /// Takes the step that Play has come to, and tells whether its sentence needs time.
    pub fn stays_on(&mut self, step: &Step, frame: &FrameTime, speed: f64) -> bool {
        if step.number != self.step {
            self.steps_at_once = if step.time == self.time { self.steps_at_once + 1 } else { 1 };
            (self.step, self.time, self.next_time) = (step.number, step.time, None);
            self.is_busy =
                self.is_busy || self.steps_at_once > MOST_STEPS_AT_ONCE || !self.follows(&step.event);
            self.left = if self.is_busy || speed > FASTEST_READ { 0.0 } else { (frame.reading_time)(step) };
        }
        self.left > 0.0
    }

    /// Tells whether the event is still about the one message.
    fn follows(&mut self, event: &Event) -> bool {
        for message in event.messages() {
            let is_derived = matches!(event, Event::Finished { .. }) && event.creates(message).is_some();
            if self.messages.is_empty() || is_derived {
                self.messages.push(message);
            } else if !self.messages.contains(&message) {
                return false;
            }
        }
        let copies = event.fact().and_then(|fact| fact.routing()).map_or(0, |routing| routing.reached.len());
        self.messages.len() <= MOST_MESSAGES && copies <= MOST_COPIES
    }

    /// Turns real time into the virtual time that the `clock` gains, so that the next step comes no sooner than
    /// the sentence is read. With `None`, that step is due already and has to wait.
    pub fn slow_down(&mut self, passed: f64, clock: f64, timeline: &Timeline) -> Option<f64> {
        if timeline.simulation().is_at_rest() {
            self.messages.clear();
            self.is_busy = false;
        }
        let is_a_batch =
            |flight: Flight| matches!(flight.what, Pending::ClientTimer(ClientTimer::BatchDue(_)));
        if !self.is_busy && timeline.simulation().flights().any(is_a_batch) {
            (self.is_busy, self.left) = (true, 0.0);
        }
        let left = self.left;
        self.left -= passed;
        if self.left <= 0.0 {
            return Some(passed);
        }
        // Looking ahead copies the run, so it is done once for a step.
        self.next_time = self.next_time.or_else(|| timeline.next_time());
        let Some(next_time) = self.next_time else {
            self.left = 0.0;
            return Some(passed);
        };
        let gap = next_time as f64 - clock;
        (gap > 0.0).then(|| passed * (gap / left).min(1.0))
    }
}
