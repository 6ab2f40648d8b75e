//! The graph of a past step, together with what the design has gained since.

use super::{Edge, Graph, Vertex};
use crate::{analysis::Origin, shared_map::SharedMap, sim::NodeId};

impl Graph {
    /// Adds the nodes and links that only the `design` has. A node that was renamed is drawn once, under
    /// its `former_names` entry.
    pub fn add_later(&mut self, design: &Self, former_names: &SharedMap<NodeId, NodeId>) {
        let origin = Origin::LaterEdit;
        let new_vhosts: Vec<_> =
            design.vhosts.iter().filter(|it| !self.vhosts.contains(it)).cloned().collect();
        self.vhosts.extend(new_vhosts);
        let add = |node: &Vertex| {
            let id = former_names.get(&node.id).unwrap_or(&node.id).clone();
            self.add(Vertex { id, origin, ..node.clone() })
        };
        let indexes: Vec<_> = design.nodes.iter().map(add).collect();
        for edge in &design.edges {
            let ends = [edge.from, edge.to];
            // A rename gives a link another identity, and it is drawn already under the former one.
            let is_renamed = ends.iter().any(|end| former_names.contains_key(&design.nodes[*end].id))
                && ends.iter().all(|end| self.nodes[indexes[*end]].origin != origin);
            if !is_renamed && self.edge(&edge.id).is_none() {
                self.edge_indexes.insert(edge.id.clone(), self.edges.len());
                let [from, to] = ends.map(|end| indexes[end]);
                self.edges.push(Edge { from, to, origin, ..edge.clone() });
            }
        }
    }
}
