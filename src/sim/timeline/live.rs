//! The timeline of a live run, which a server's log extends. It never branches.

use super::Timeline;
use crate::{
    amqp::Millis,
    sim::{Action, Simulation},
};

impl Timeline {
    /// Starts from a server's run between two inputs. Its steps are numbered from there.
    pub fn live(mut simulation: Simulation) -> Self {
        simulation.steps = 0;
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
}
