//! A tall upright picture follows the nodes of the current sentence, until the user moves the view.

use super::Sandbox;
use crate::picture::{Rect, footprint, named_nodes};

/// This much is kept in view above a node, for the key over an exchange.
const HEADROOM: i32 = 20;

impl Sandbox {
    pub fn is_following(&self) -> bool {
        self.is_upright() && !self.has_panned && self.workbench.timeline().current().is_some()
    }

    /// Of nodes that lie too far apart, those that the step names last are shown.
    pub(super) fn follow(&mut self) {
        let is_busy = self.drag.is_some() || self.linking.is_some() || self.typing.is_some();
        let follows = self.is_following() && !is_busy && !self.workbench.is_rushing();
        let Some(step) = self.workbench.timeline().current().filter(|_| follows) else { return };
        let mut area: Option<Rect> = None;
        for id in named_nodes(self.simulation(), step).iter().rev() {
            let (Some(node), Some(rect)) = (self.graph.node(id), self.layout.nodes.get(id)) else { continue };
            let room = footprint(node.kind, *rect).grown(0, HEADROOM);
            let together = room.union(area.unwrap_or(room));
            if area.is_none() || together.height <= self.viewport.free().height {
                area = Some(together);
            }
        }
        // A picture that is wholly in view has no need to move.
        if let Some(area) = area.filter(|_| !self.viewport.shows(self.layout.bounds)) {
            self.uncover(area);
        }
    }
}
