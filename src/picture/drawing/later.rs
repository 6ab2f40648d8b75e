//! In the past, what was added later is drawn too, and faint.

use super::{Link, Node, Picture, links, nodes};
use crate::{
    analysis::Origin,
    picture::{Graph, Layout},
    sim::Simulation,
};

impl Picture {
    /// Draws what later edits add to the `graph` as it is in the `later` state. The `layout` is the picture's own.
    pub fn with_later(mut self, graph: &Graph, layout: &Layout, later: &Simulation) -> Self {
        // Both pictures have one layout, and so list the same things in the same order.
        for (node, later) in self.nodes.iter_mut().zip(nodes::all(later, layout, None)) {
            if graph.node(&node.id).is_some_and(|it| it.origin == Origin::LaterEdit) {
                *node = Node { is_later: true, ..later };
            }
        }
        for (link, later) in self.links.iter_mut().zip(links(later, layout, None)) {
            if graph.edge(&link.id).is_some_and(|it| it.origin == Origin::LaterEdit) {
                *link = Link { is_later: true, ..later };
            }
        }
        self
    }
}
