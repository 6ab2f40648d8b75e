//! How much one animation frame does, so that the page goes on answering however busy the run is.

use crate::sim::Step;

/// Steps in a second of real time. Nobody can follow more.
const READABLE: f64 = 60.0;
/// A rush begins when this many more steps than that have gone by.
const BACKLOG: f64 = 60.0;
/// In a rush the counts and sentences wait, for at least and at most so many milliseconds: the more steps, the
/// longer, since the run needs the time.
const WAIT: (f64, f64) = (100.0, 500.0);
const WAIT_PER_STEP: f64 = 0.2;

/// The time that one animation frame covers, and the time that it may take.
pub struct FrameTime {
    /// The real time since the one before, in milliseconds.
    pub elapsed: f64,
    /// The time of day, in milliseconds. Only a live run needs it.
    pub now: f64,
    /// Whether it has used up its time. The run then falls behind, rather than the page.
    pub is_overdue: Box<dyn Fn() -> bool>,
    /// How many milliseconds it takes to read a step's sentence, as the page words it.
    pub reading_time: Box<dyn Fn(&Step) -> f64>,
}

/// One that has all the time that it needs, and no reader.
impl From<f64> for FrameTime {
    fn from(elapsed: f64) -> Self {
        Self { elapsed, now: 0.0, is_overdue: Box::new(|| false), reading_time: Box::new(|_| 0.0) }
    }
}

/// Decides on which frames the page is drawn anew. On the others, only moving things move.
#[derive(Clone, Debug, Default)]
pub(super) struct Pace {
    unread_steps: f64,
    /// Since the last refresh.
    steps: u64,
    waited: f64,
}

impl Pace {
    pub fn is_rushing(&self) -> bool {
        self.unread_steps > BACKLOG
    }

    /// Takes a frame in which so many steps happened.
    pub fn refreshes(&mut self, steps: u64, elapsed: f64) -> bool {
        let unread = self.unread_steps + steps as f64 - elapsed * READABLE / 1000.0;
        let was_rushing = self.is_rushing();
        // The upper bound ends a rush within a second of its last step.
        self.unread_steps = unread.clamp(0.0, 2.0 * BACKLOG);
        (self.steps, self.waited) = (self.steps + steps, self.waited + elapsed);
        let refreshes = if self.is_rushing() {
            self.steps > 0 && self.waited >= (self.steps as f64 * WAIT_PER_STEP).clamp(WAIT.0, WAIT.1)
        } else {
            self.steps > 0 || was_rushing
        };
        if refreshes {
            self.steps = 0;
            self.waited = 0.0;
        }
        refreshes
    }
}
