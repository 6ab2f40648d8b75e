//! In the past, what was added later is drawn too, and faint.

use std::collections::BTreeSet;

use super::Picture;
use crate::{
    picture::{Layout, LinkId},
    sim::{NodeId, Simulation},
};

/// What the design has, and the current step does not have yet.
#[derive(Clone, Debug, Default)]
pub struct Added {
    pub nodes: BTreeSet<NodeId>,
    pub links: BTreeSet<LinkId>,
}

impl Picture {
    /// Draws what was `added` as it is in the `later` state. The `layout` is the one that the picture has.
    pub fn with_later(mut self, added: &Added, layout: &Layout, later: &Simulation) -> Self {
        // Both pictures have one layout, and so list the same things in the same order.
        let nodes = super::nodes::all(later, layout, None);
        for (node, later) in self.nodes.iter_mut().zip(nodes).filter(|(it, _)| added.nodes.contains(&it.id)) {
            *node = super::Node { is_later: true, ..later };
        }
        let links = super::links(later, layout, None);
        for (link, later) in self.links.iter_mut().zip(links).filter(|(it, _)| added.links.contains(&it.id)) {
            *link = super::Link { is_later: true, ..later };
        }
        self
    }
}
