//! What is different for a finger: it is wide, it trembles, and it also scrolls the page.

use super::{Pixel, Sandbox};
use crate::sim::NodeId;

/// A finger that has moved fewer pixels than this has only tapped.
const TREMBLE: f64 = 8.0;
/// How many pixels a finger may miss a node by.
const MISS: f64 = 12.0;

impl Sandbox {
    pub fn node_near(&self, finger: Pixel) -> Option<NodeId> {
        self.node_at(self.viewport.to_picture(finger), self.drawn(), (MISS / self.viewport.scale) as i32)
    }

    /// Whether a finger that has moved so far since its press is meant for the canvas. A swipe up or down
    /// is left to the page, unless it carries something or there is more of the picture to see that way.
    pub fn takes_swipe(&self, (across, down): Pixel) -> bool {
        let (visible, bounds) = (self.viewport.free(), self.layout.bounds);
        let has_more = if down > 0.0 { bounds.y < visible.y } else { bounds.bottom() > visible.bottom() };
        across.hypot(down) > TREMBLE && (self.is_holding() || across.abs() > down.abs() || has_more)
    }
}
