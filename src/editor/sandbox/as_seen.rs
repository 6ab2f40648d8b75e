//! Making a design of what a live run shows.

use super::Sandbox;
use crate::{
    analysis::AsSeen,
    picture::Kind,
    sim::{NodeId, Position},
};

impl Sandbox {
    /// Makes a scenario of the current step, with the nodes where they are.
    pub fn as_seen(&self) -> AsSeen {
        let mut seen = AsSeen::of(self.simulation());
        for node in &self.graph.nodes {
            // A client whose stand-in is of another kind belongs on the other side.
            let keeps_its_place = match (&node.id, node.kind) {
                (NodeId::Client(name), Kind::Producer) => seen.scenario.producer(name).is_some(),
                (NodeId::Client(name), _) => seen.scenario.consumer(name).is_some(),
                _ => true,
            };
            if let Some(at) = self.places.get(&node.id).filter(|_| keeps_its_place) {
                let node = seen.node(&node.id);
                seen.scenario.positions.push(Position { node, x: at.x, y: at.y });
            }
        }
        seen.scenario.exact_positions = true;
        seen
    }
}
