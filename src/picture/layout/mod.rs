//! Where the nodes and links of a picture are.

mod arrange;
mod bands;
mod boxes;
mod columns;
mod newcomers;
mod pack;
mod routes;
mod trunks;
mod upright;
mod window;

use std::collections::BTreeMap;

pub use arrange::arrange;
pub use boxes::{footprint, keep_vhosts_apart};
pub use newcomers::{place_aside, place_newcomers};
pub use upright::NARROW;
pub use window::{Sketch, Window};

use crate::{
    amqp::Name,
    picture::{Graph, LinkId, Path, Point, Rect},
    sim::NodeId,
};

pub const PRODUCER: (i32, i32) = (140, 68);
pub const EXCHANGE: (i32, i32) = (128, 88);
pub const QUEUE: (i32, i32) = (224, 44);
pub const CONSUMER: (i32, i32) = (180, 76);
/// How far a hexagon's corner is set in from its point.
pub const EXCHANGE_SLANT: i32 = 28;

/// The middle of each node.
pub type Places = BTreeMap<NodeId, Point>;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// All that is drawn lies within it.
    pub bounds: Rect,
    /// A box for each virtual host.
    pub vhosts: Vec<(Name, Rect)>,
    pub nodes: BTreeMap<NodeId, Rect>,
    pub links: BTreeMap<LinkId, LinkRoute>,
    /// The links that are drawn for this many bindings.
    pub bundles: BTreeMap<LinkId, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LinkRoute {
    pub path: Path,
    /// The middle of its label, if it has one.
    pub label: Point,
}

/// The offset of item `index` of `count`, when they are `pitch` apart around a middle.
pub fn spread(index: usize, count: usize, pitch: i32) -> i32 {
    (2 * index as i32 + 1 - count as i32) * pitch / 2
}

impl Layout {
    /// The layout of a pattern page on a wide screen. A graph that does not suit columns is arranged freely.
    pub fn wide(graph: &Graph) -> Self {
        Self::in_columns(graph).unwrap_or_else(|| Self::of(graph, &arrange(graph)))
    }

    /// The layout of a pattern page on a [`NARROW`] screen.
    pub fn narrow(graph: &Graph) -> Self {
        Self::upright(graph).unwrap_or_else(|| Self::wide(graph))
    }

    /// Whether a layout for one virtual host has found room for every node and link.
    fn has_all_of(&self, graph: &Graph) -> bool {
        self.nodes.len() == graph.nodes.len()
            && self.links.len() == graph.edges.len()
            && graph.nodes.iter().all(|node| node.vhost == self.vhosts[0].0)
    }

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
