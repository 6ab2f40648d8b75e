//! Automatic layout: producers, exchanges, queues and consumers in columns, and virtual hosts one below another.
//!
//! What would be too tall that way uses the width. Queues that nobody reads move up to their exchanges, or each
//! connected part has columns of its own, tall parts are folded, and all is packed.

use std::collections::HashMap;

use super::{
    Places, boxes,
    layers::Layers,
    pack::{self, Block},
};
use crate::{
    amqp::Name,
    picture::{Graph, Kind, Point, Rect, graph::is_a_crowd, point},
};

/// What a laptop's canvas shows at the least scale at which nodes have all their words.
const SCREEN: Point = point(1680, 600);
/// A connected part has this room above and below it, for its trunks.
const PART_MARGIN: i32 = 30;
const VHOST_MARGIN: (i32, i32) = (72, 90);

/// The middle of the column, in a picture with one column of exchanges.
pub(super) fn column(kind: Kind) -> i32 {
    match kind {
        Kind::Producer => 0,
        Kind::Exchange => 250,
        Kind::Queue => 630,
        Kind::Consumer => 910,
    }
}

pub fn arrange(graph: &Graph) -> Places {
    Plan { layers: Layers::new(graph), expects_consumers: true }.places()
}

/// This is for places that are made anew whenever a node is added, and so need leave no room for one.
pub fn arrange_closely(graph: &Graph) -> Places {
    Plan { layers: Layers::new(graph), expects_consumers: false }.places()
}

/// This is for places that stay while nodes and labels are added, and so keeps to plain columns with room for any label.
pub(super) fn arrange_roomily(graph: &Graph) -> Places {
    let mut layers = Layers::new(graph);
    layers.expects_labels = true;
    Plan { layers, expects_consumers: true }.places()
}

struct Plan<'a> {
    layers: Layers<'a>,
    expects_consumers: bool,
}

impl Plan<'_> {
    fn places(mut self) -> Places {
        let graph = self.layers.graph;
        let mut members = HashMap::<&Name, Vec<usize>>::new();
        for node in graph.flow_order() {
            members.entry(&graph.nodes[node].vhost).or_default().push(node);
        }
        let vhosts: Vec<_> = graph.vhosts.iter().filter_map(|vhost| members.remove(vhost)).collect();
        let block = if graph.is_crowded() { self.packed(&vhosts) } else { self.plainest_that_fits(&vhosts) };
        block.places.into_iter().map(|(node, place)| (graph.nodes[node].id.clone(), place)).collect()
    }

    /// A less plain way is taken only if the picture does not fit the screen, and is much larger that way.
    fn plainest_that_fits(&mut self, vhosts: &[Vec<usize>]) -> Block {
        let screens =
            |it: &Block| (100 * it.room.width / SCREEN.x).max(100 * it.room.height / SCREEN.y).max(100);
        let better = |plain: Block, other: Block| {
            if screens(&other) * 115 < screens(&plain) * 100 { other } else { plain }
        };
        let in_line = self.stacked(vhosts);
        if self.layers.expects_labels {
            return in_line;
        }
        self.layers.has_early_queues = true;
        let stacked = better(in_line, self.stacked(vhosts));
        // Between parts that stand side by side, a client would be inside the broker.
        let has_clients = self.layers.graph.nodes.iter().any(|node| !node.kind.is_in_the_broker());
        if has_clients { stacked } else { better(stacked, self.packed(vhosts)) }
    }

    fn stacked(&mut self, vhosts: &[Vec<usize>]) -> Block {
        let graph = self.layers.graph;
        self.layers.give_columns(&vhosts.concat());
        let mut top = None;
        Block::around(vhosts.iter().map(|nodes| {
            let mut block = Block::around(self.strip(nodes));
            let own =
                block.places.iter().map(|(node, place)| (graph.nodes[*node].id.clone(), *place)).collect();
            let frame = boxes::filled(graph, &own).into_values().next();
            block.room = frame.map_or(block.room, |frame| frame.union(block.room));
            let corner = point(block.room.x, top.unwrap_or(block.room.y));
            top = Some(corner.y + block.room.height + boxes::GAP);
            block.moved_to(corner)
        }))
    }

    fn packed(&mut self, vhosts: &[Vec<usize>]) -> Block {
        let firsts = self.layers.graph.connected_parts();
        let vhost = |nodes: &Vec<usize>| {
            let queues = nodes.iter().filter(|node| self.layers.kind(**node) == Kind::Queue);
            let height = pack::height_for(queues.map(|queue| self.room(*queue).area()).sum());
            let mut nodes = nodes.clone();
            nodes.sort_by_cached_key(|node| firsts[*node]);
            let parts = nodes.chunk_by(|one, next| firsts[*one] == firsts[*next]);
            let blocks = parts.map(|nodes| self.part(nodes, height)).collect();
            pack::pack(blocks).with_margin(VHOST_MARGIN)
        };
        pack::pack(vhosts.iter().map(vhost).collect())
    }

    fn part(&mut self, nodes: &[usize], height: i32) -> Block {
        self.layers.give_columns(nodes);
        let strip = self.strip(nodes);
        let links = nodes.iter().map(|it| self.layers.outgoing[*it].len()).sum();
        let block = if is_a_crowd(nodes.iter().map(|it| self.layers.kind(*it)), links) {
            let own = strip.iter().map(|block| block.room.area()).sum();
            // A part that is shown by itself has to fit the canvas, which is wide and low.
            let height = height.max(pack::height_for(own));
            self.folded(strip, if self.expects_consumers { height } else { height * 4 / 5 })
        } else {
            Block::around(strip)
        };
        block.with_margin((0, if links > 0 { PART_MARGIN } else { 0 }))
    }

    /// Producers and exchanges stay in front of the folded queues, if there are few enough.
    fn folded(&self, strip: Vec<Block>, height: i32) -> Block {
        let sends = |block: &Block| self.layers.kind(block.places[0].0) < Kind::Queue;
        if strip.iter().filter(|it| sends(it)).map(|it| it.room.height).sum::<i32>() > height {
            return pack::fold(strip, height);
        }
        let (senders, others): (Vec<_>, Vec<_>) = strip.into_iter().partition(sends);
        let mut top = 0;
        let senders = Block::around(senders.into_iter().map(|block| {
            let corner = point(block.room.x, top);
            top += block.room.height;
            block.moved_to(corner)
        }));
        let others = pack::fold(others, height);
        let corner = point(senders.room.right(), (top - others.room.height) / 2);
        Block::around([senders, others.moved_to(corner)])
    }

    /// Gives each node with its room, in its column and its row.
    fn strip(&mut self, nodes: &[usize]) -> Vec<Block> {
        self.layers.give_rows(nodes);
        let block =
            |&node: &usize| Block { places: vec![(node, self.layers.places[node])], room: self.room(node) };
        nodes.iter().map(block).collect()
    }

    /// A node that has links needs room beside it for labels and trunks, and for a consumer that may be added.
    fn room(&self, node: usize) -> Rect {
        let Layers { graph, incoming, outgoing, places, .. } = &self.layers;
        let kind = self.layers.kind(node);
        let is_routed_to =
            self.layers.arrivals(node).any(|edge| self.layers.kind(edge.from) == Kind::Exchange);
        let (left, right) = match kind {
            _ if incoming[node].is_empty() && outgoing[node].is_empty() => (18, 18),
            Kind::Producer => (20, 70),
            Kind::Exchange => (if is_routed_to { 260 } else { 70 }, 70),
            Kind::Queue => (260, if self.expects_consumers && graph.nodes.len() > 24 { 280 } else { 60 }),
            Kind::Consumer => (60, 60),
        };
        let (place, width) = (places[node], kind.size().0);
        Rect::centred_on_row(
            place.x - width / 2 - left,
            place.y,
            (left + width + right, self.layers.height(node)),
        )
    }
}
