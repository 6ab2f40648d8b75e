//! In the past, what was added later is drawn too, and faint.

use super::{Face, Link, Node, Picture, links, nodes};
use crate::{
    analysis::Origin,
    picture::{Graph, Layout, LinkId},
    sim::Simulation,
};

impl Picture {
    /// Draws what later edits add to the `graph` as it is in the `later` state. The `layout` is the picture's own.
    pub fn with_later(mut self, graph: &Graph, layout: &Layout, later: &Simulation) -> Self {
        // Both pictures have one layout, and so list the same things in the same order.
        for (node, later) in self.nodes.iter_mut().zip(nodes::all(later, layout, None)) {
            // What an import left out, or the broker refused, is in the graph before the edit that declares it.
            let is_absent = |node: &Node| matches!(node.face, Face::Absent { .. });
            if graph.node(&node.id).is_some_and(|it| it.origin == Origin::LaterEdit)
                || (is_absent(node) && !is_absent(&later))
            {
                *node = Node { is_later: true, ..later };
            }
        }
        for (link, later) in self.links.iter_mut().zip(links(later, layout, None)) {
            let is_bound_later = matches!(link.id, LinkId::Binding(_)) && link.broken && !later.broken;
            if graph.edge(&link.id).is_some_and(|it| it.origin == Origin::LaterEdit) || is_bound_later {
                *link = Link { is_later: true, ..later };
            }
        }
        self.note_differences(later.scenario());
        self
    }
}
