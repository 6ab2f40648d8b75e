//! Where the nodes and links of a picture are.

mod arrange;
mod bands;
mod boxes;
mod columns;
mod growing;
mod layers;
mod loops;
mod newcomers;
mod pack;
mod routes;
mod stored;
mod trunks;
mod upright;
mod window;

use std::collections::HashMap;

pub use arrange::{arrange, arrange_closely};
pub use boxes::{footprint, keep_vhosts_apart};
pub use growing::GrowingLayout;
pub use newcomers::{place_aside, place_newcomers};
pub use stored::{growth_to_fit, spread_by};
pub use upright::{NARROW, arrange_upright, arrange_upright_like};
pub use window::{LEAST_LEGIBLE, Sketch, Window};

use crate::{
    amqp::Name,
    picture::{Edge, Graph, LinkId, Path, Point, Rect},
    shared_map::SharedMap,
    sim::NodeId,
};

pub const PRODUCER: (i32, i32) = (140, 68);
pub const EXCHANGE: (i32, i32) = (128, 88);
pub const QUEUE: (i32, i32) = (224, 44);
pub const CONSUMER: (i32, i32) = (180, 76);
/// How far a hexagon's corner is set in from its point.
pub const EXCHANGE_SLANT: i32 = 28;

/// The middle of each node.
pub type Places = SharedMap<NodeId, Point>;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// All that is drawn lies within it.
    pub bounds: Rect,
    /// A box for each virtual host.
    pub vhosts: Vec<(Name, Rect)>,
    pub nodes: SharedMap<NodeId, Rect>,
    pub links: SharedMap<LinkId, LinkRoute>,
    /// The links that are drawn for this many bindings.
    pub bundles: HashMap<LinkId, usize>,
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

/// The most room that a link's label takes around this middle.
fn label_box(edge: &Edge, middle: Point) -> Rect {
    Rect::around(middle, (edge.label_width, if edge.has_label() { 24 } else { 0 }))
}

impl Layout {
    /// The layout of a pattern page on a wide screen. A graph that does not suit columns is arranged freely.
    pub fn wide(graph: &Graph) -> Self {
        Self::in_columns(graph).unwrap_or_else(|| Self::of(graph, &arrange(graph)))
    }

    /// The layout of a pattern page on a [`NARROW`] screen.
    pub fn narrow(graph: &Graph) -> Self {
        Self::upright(graph, &arrange_upright(graph))
    }

    /// Whether a layout for one virtual host has found room for every node and link.
    fn has_all_of(&self, graph: &Graph) -> bool {
        self.nodes.len() == graph.nodes.len()
            && self.links.len() == graph.edges.len()
            && graph.nodes.iter().all(|node| node.vhost == self.vhosts[0].0)
    }

    /// Every node of the graph has to have a place.
    pub fn of(graph: &Graph, places: &Places) -> Self {
        let rects: Vec<_> = graph.nodes.iter().map(|it| it.rect(places)).collect();
        let vhosts = boxes::around_vhosts(graph, places);
        let links = routes::all(graph, &rects, &vhosts);
        Self::from_parts(graph, &rects, vhosts, links)
    }

    /// The boxes of the nodes are in the graph's order.
    fn from_parts(
        graph: &Graph,
        rects: &[Rect],
        vhosts: Vec<(Name, Rect)>,
        routes: Vec<(&Edge, LinkRoute)>,
    ) -> Self {
        let nodes = || graph.nodes.iter().zip(rects);
        let of_links =
            routes.iter().map(|(edge, route)| route.path.extent().union(label_box(edge, route.label)));
        let of_nodes = nodes().map(|(node, rect)| footprint(node.kind, *rect));
        let bounds = of_nodes.chain(of_links).chain(vhosts.iter().map(|(_, rect)| *rect)).reduce(Rect::union);
        let heads = graph.edges.iter().filter(|it| it.stands_for > 1);
        Self {
            bounds: bounds.unwrap_or_default(),
            vhosts,
            nodes: nodes().map(|(node, rect)| (node.id.clone(), *rect)).collect(),
            links: routes.into_iter().map(|(edge, route)| (edge.id.clone(), route)).collect(),
            bundles: heads.map(|it| (it.id.clone(), it.stands_for)).collect(),
        }
    }
}
