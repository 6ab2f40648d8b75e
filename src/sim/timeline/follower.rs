//! A second copy of a run, with a tap on its network, that keeps up with a timeline.

use std::rc::Rc;

use super::{CHECKPOINT_EVERY, Cursor, Timeline};
use crate::{
    amqp::Millis,
    sim::{Action, Network, Scenario, Simulation, network::Tap},
};

pub(in crate::sim) struct Follower {
    cursor: Cursor,
    origin: Rc<Scenario>,
    /// Those that it has done, to tell its run from another that has taken the timeline's place.
    actions: Vec<(Millis, Action)>,
}

impl Follower {
    /// At the last checkpoint up to `position`. If that is the start, the tap also hears the set-up.
    pub fn new(timeline: &Timeline, position: u64, tap: Rc<dyn Tap>) -> Self {
        let index = position.saturating_sub(*timeline.span().start()) / CHECKPOINT_EVERY;
        let mut cursor = timeline.checkpoints[index as usize].clone();
        let origin = timeline.origin.clone();
        if cursor.position() == 0 {
            let mut network = Network::new(origin.network_delay_ms);
            network.set_tap(tap);
            cursor.simulation = Simulation::on(network, origin.clone());
        } else {
            cursor.simulation.network.set_tap(tap);
        }
        Self { cursor, origin, actions: Vec::new() }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.cursor.simulation
    }

    /// Whether going on would bring it to where the timeline stands.
    pub fn is_behind(&self, timeline: &Timeline) -> bool {
        let now = self.simulation().now();
        Rc::ptr_eq(&self.origin, &timeline.origin)
            && self.cursor.position() <= timeline.position()
            && now <= timeline.simulation().now()
            && timeline.actions.starts_with(&self.actions)
            && timeline.actions.get(self.actions.len()).is_none_or(|(time, _)| *time >= now)
    }

    /// Tells `before` the number of each step that it sets out for.
    pub fn catch_up(&mut self, timeline: &Timeline, mut before: impl FnMut(u64)) {
        for step in self.cursor.position() + 1..=timeline.position() {
            before(step);
            self.cursor.advance(&timeline.actions, Millis::MAX);
        }
        // Some methods make no step when they arrive, so the timeline may be past its last one.
        let now = timeline.simulation().now();
        if timeline.next_time().is_none_or(|next| next > now) {
            before(timeline.position() + 1);
            self.cursor.advance(&timeline.actions, now);
        }
        self.actions.extend_from_slice(&timeline.actions[self.actions.len()..self.cursor.actions_done]);
    }
}
