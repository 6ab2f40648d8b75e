//! The layout of any topology: what is linked to what, where nodes go, and how links find their way.

mod arrange;
mod boxes;
mod graph;
mod newcomers;
mod pack;
mod relatives;
mod routes;
mod trunks;
mod window;

use std::collections::BTreeMap;

pub use arrange::arrange;
pub use boxes::{footprint, keep_vhosts_apart};
pub use graph::{Edge, Graph, Kind, Sources, Vertex};
pub use newcomers::{place_aside, place_newcomers};
pub use window::{Sketch, Window};

use super::picture::{Layout, Point, Rect};
use crate::sim::NodeId;

/// The middle of each node.
pub type Places = BTreeMap<NodeId, Point>;

impl Layout {
    /// Every node of the graph has to have a place.
    pub fn of(graph: &Graph, places: &Places) -> Self {
        let nodes = graph.nodes.iter().map(|it| (it.id.clone(), it.rect(places))).collect();
        let vhosts = boxes::around_vhosts(graph, places);
        let captions = vhosts.iter().map(|(_, frame)| boxes::caption(*frame));
        let (links, drawn) = routes::all(graph, places, captions);
        let covered = graph.nodes.iter().map(|it| footprint(it.kind, it.rect(places)));
        let bounds = covered.chain(drawn).chain(vhosts.iter().map(|(_, rect)| *rect)).reduce(Rect::union);
        let heads = graph.edges.iter().filter(|it| it.stands_for > 1);
        let bundles = heads.map(|it| (it.id.clone(), it.stands_for)).collect();
        Self { bundles, bounds: bounds.unwrap_or_default(), vhosts, nodes, links }
    }
}
