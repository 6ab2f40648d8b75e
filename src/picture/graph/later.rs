//! The graph of a past step, together with what the design has gained since.

use std::collections::BTreeMap;

use super::{Edge, Graph};
use crate::{picture::Added, sim::NodeId};

impl Graph {
    /// Adds the nodes and links that only the `design` has. A node that was renamed is drawn once, under
    /// its `former_names` entry.
    pub fn add_later(&mut self, design: &Self, former_names: &BTreeMap<NodeId, NodeId>) -> Added {
        let mut added = Added::default();
        let new_vhosts: Vec<_> =
            design.vhosts.iter().filter(|it| !self.vhosts.contains(it)).cloned().collect();
        self.vhosts.extend(new_vhosts);
        let mut indexes = Vec::new();
        for node in &design.nodes {
            let id = former_names.get(&node.id).unwrap_or(&node.id);
            if self.index(id).is_none() {
                added.nodes.insert(id.clone());
            }
            indexes.push(self.add(id.clone(), node.kind, &node.vhost));
        }
        for edge in &design.edges {
            let ends = [edge.from, edge.to].map(|end| &design.nodes[end].id);
            // A rename gives a link another identity, and it is drawn already under the former one.
            let is_renamed = ends.iter().any(|end| former_names.contains_key(end))
                && !ends.iter().any(|end| added.nodes.contains(end));
            if !is_renamed && !self.edge_indexes.contains_key(&edge.id) {
                added.links.insert(edge.id.clone());
                self.edges.push(Edge { from: indexes[edge.from], to: indexes[edge.to], ..edge.clone() });
            }
        }
        self.index_edges_afresh();
        added
    }

    fn index_edges_afresh(&mut self) {
        self.edge_indexes = self.edges.iter().enumerate().map(|(index, it)| (it.id.clone(), index)).collect();
    }
}
