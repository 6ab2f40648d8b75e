//! Gestures that change what is in view.

use super::{Sandbox, Stale, Viewport};
use crate::{editor::picture::Rect, sim::NodeId};

impl Sandbox {
    pub(super) fn look(&mut self, change: impl FnOnce(&mut Viewport)) -> Stale {
        change(&mut self.viewport);
        self.is_fitted = false;
        Stale::Viewport
    }

    pub(super) fn fit(&mut self) -> Stale {
        // While there is little, room is left for a whole row from producer to consumer.
        const ROW: Rect = Rect { x: -70, y: -100, width: 1100, height: 200 };
        let bounds = self.layout.bounds;
        self.viewport.fit(if bounds.overlaps(ROW) && self.graph.nodes.len() < 4 {
            bounds.union(ROW)
        } else {
            bounds
        });
        self.is_fitted = true;
        Stale::Viewport
    }

    fn bring_into_view(&mut self, node: &NodeId) {
        const LEGIBLE: f64 = 0.5;
        let Some(rect) = self.layout.nodes.get(node).copied() else { return };
        if self.viewport.scale < LEGIBLE || !self.viewport.shows(rect) {
            self.look(|viewport| {
                viewport.scale = viewport.scale.max(LEGIBLE);
                viewport.centre_on(rect.centre());
            });
        }
    }

    pub(super) fn reveal(&mut self, node: NodeId) {
        self.bring_into_view(&node);
        self.select(node.into());
    }

    pub(super) fn visit(&mut self, node: NodeId) -> Stale {
        self.bring_into_view(&node);
        if let Some(linking) = &mut self.linking {
            (linking.loose_end, linking.to) = (None, Some(node).filter(|it| *it != linking.from));
        }
        Stale::Overlay
    }
}
