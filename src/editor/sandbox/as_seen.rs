//! Making a design of what a live run shows.

use super::Sandbox;
use crate::{
    analysis::{AsSeen, Omission},
    picture::Kind,
    sim::{NodeId, Position, Prose, Scenario, TextNote},
};

/// The gap from the middle of the lowest node to the note.
const ABOVE_THE_NOTE: i32 = 130;

impl Sandbox {
    /// Makes a scenario of the current step, with the nodes where they are. A note that `tell` words says what it lacks.
    pub fn as_seen(&self, tell: fn(&[Omission]) -> Prose) -> Scenario {
        let (seen, mut positions) = (AsSeen::of(self.simulation()), Vec::new());
        let (mut left, mut bottom) = (0, 0);
        for node in &self.graph.nodes {
            let is_kept = match (&node.id, node.kind) {
                (NodeId::Client(name), Kind::Producer) => seen.scenario.producer(name).is_some(),
                (NodeId::Client(name), _) => seen.scenario.consumer(name).is_some(),
                _ => true,
            };
            if let Some(at) = self.places.get(&node.id).filter(|_| is_kept) {
                positions.push(Position { node: seen.node(&node.id), x: at.x, y: at.y });
                (left, bottom) = (left.min(at.x), bottom.max(at.y));
            }
        }
        let mut scenario = seen.scenario;
        (scenario.positions, scenario.exact_positions) = (positions, true);
        if !seen.omissions.is_empty() {
            // It stands under the exchanges, clear of the producers that may be added in the first column.
            let (x, y) = (left + Kind::Producer.size().0, bottom + ABOVE_THE_NOTE);
            scenario.notes.push(TextNote { text: tell(&seen.omissions), x, y });
        }
        scenario
    }
}
