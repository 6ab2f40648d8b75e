//! Places for a graph that changes while it is watched, as that of a live run does.
//!
//! A node keeps its place unless it gets its first link, changes sides, or would cover another. All is arranged
//! anew only when much has come at once. A place outlasts its node for a while, since the timeline can go back.

use std::collections::HashMap;

use super::{Places, arrange::arrange_roomily, boxes::keep_vhosts_apart, layers::Layers, trunks::runs_back};
use crate::{
    picture::{Edge, Graph, Kind, Point, Rect, point},
    sim::NodeId,
};

/// Finding a free place looks at every node, so with more than this to place, all is arranged anew.
const MOST_PLACED: usize = 24;
/// In a graph of up to this many nodes, each can be checked for covering another.
const MOST_CHECKED: usize = 200;
/// A place is forgotten when the graph has changed so often without its node.
const KEPT_FOR: u64 = 500;
/// How far below the lowest node a new virtual host begins.
const BELOW_ALL: i32 = 250;
/// An arrangement may give a node this much less than its height, above and below.
const SLACK: i32 = 8;

#[derive(Clone, Debug, Default)]
pub struct GrowingLayout {
    spots: HashMap<NodeId, Spot>,
    /// This counts the graphs that it has been given.
    changes: u64,
    /// How many nodes, and how many links between exchanges, the last arrangement was for.
    arranged_for: (usize, usize),
}

#[derive(Clone, Copy, Debug)]
struct Spot {
    at: Point,
    kind: Kind,
    has_been_linked: bool,
    /// The user has put it there.
    is_pinned: bool,
    last_seen: u64,
}

/// The middle of the column, as [`arrange_roomily`] has it with one column of exchanges.
fn column(kind: Kind) -> i32 {
    match kind {
        Kind::Producer => 0,
        Kind::Exchange => 250,
        Kind::Queue => 700,
        Kind::Consumer => 980,
    }
}

impl GrowingLayout {
    /// Keeps the node where the user has moved it.
    pub fn pin(&mut self, node: &NodeId, at: Point) {
        if let Some(spot) = self.spots.get_mut(node) {
            (spot.at, spot.is_pinned) = (at, true);
        }
    }

    /// Gives the place of each node that has been placed.
    pub fn places(&self, graph: &Graph) -> Places {
        let mut places = Places::new();
        for node in &graph.nodes {
            places.extend(self.spots.get(&node.id).map(|spot| (node.id.clone(), spot.at)));
        }
        places
    }

    /// Counts the places that it remembers.
    pub fn remembered(&self) -> usize {
        self.spots.len()
    }

    /// Finds a place for each node of the graph as it is now.
    pub fn follow(&mut self, graph: &Graph) {
        let layers = Layers::new(graph);
        let is_linked = |node: usize| layers.incoming[node].len() + layers.outgoing[node].len() > 0;
        let mut settled = self.keep_places(&layers, &is_linked);
        let waiting = settled.iter().filter(|it| it.is_none()).count();
        let is_exchange = |node: usize| layers.kind(node) == Kind::Exchange;
        let chained = graph.edges.iter().filter(|it| is_exchange(it.from) && is_exchange(it.to)).count();
        let is_all_new = graph.nodes.iter().all(|node| !self.spots.contains_key(&node.id));
        let has_outgrown = graph.is_crowded() && 2 * graph.nodes.len() > 3 * self.arranged_for.0;
        let mut arranged = Places::new();
        if waiting > MOST_PLACED
            || (waiting > 1 && is_all_new)
            || (waiting > 0 && has_outgrown)
            || chained > self.arranged_for.1
        {
            arranged = arrange_roomily(graph);
            self.arranged_for = (graph.nodes.len(), chained);
            self.spots.retain(|_, spot| spot.is_pinned);
            settled = self.keep_places(&layers, &is_linked);
        }
        // Queues are what the others line up with.
        for kind in [Kind::Queue, Kind::Exchange, Kind::Producer, Kind::Consumer] {
            for node in (0..settled.len()).filter(|node| layers.kind(*node) == kind) {
                let id = &graph.nodes[node].id;
                let at = settled[node].or(arranged.get(id).copied());
                let at = at.unwrap_or_else(|| {
                    free_place(&layers, &settled, node, self.wish(&layers, &settled, node))
                });
                settled[node] = Some(at);
            }
        }

        self.changes += 1;
        let mut places = Places::new();
        places.extend(graph.nodes.iter().map(|node| node.id.clone()).zip(settled.into_iter().flatten()));
        if graph.vhosts.len() > 1 {
            keep_vhosts_apart(graph, &mut places);
        }
        for (index, node) in graph.nodes.iter().enumerate() {
            let at = places[&node.id];
            let new = Spot { at, kind: node.kind, has_been_linked: false, is_pinned: false, last_seen: 0 };
            let spot = self.spots.entry(node.id.clone()).or_insert(new);
            (spot.at, spot.last_seen) = (at, self.changes);
            if is_linked(index) {
                (spot.kind, spot.has_been_linked) = (node.kind, true);
            }
        }
        self.spots.retain(|_, spot| spot.is_pinned || spot.last_seen + KEPT_FOR > self.changes);
    }

    /// Gives the place of each node that can stay where it is. One that comes back gives way to those that stayed.
    fn keep_places(&self, layers: &Layers, is_linked: &dyn Fn(usize) -> bool) -> Vec<Option<Point>> {
        let nodes = &layers.graph.nodes;
        let (mut settled, mut taken) = (vec![None; nodes.len()], Vec::<Rect>::new());
        for has_stayed in [true, false] {
            for (index, node) in nodes.iter().enumerate() {
                let spot = self.spots.get(&node.id).filter(|it| (it.last_seen == self.changes) == has_stayed);
                let Some(spot) = spot else { continue };
                let room = room(layers, index, spot.at).grown(0, -SLACK);
                let suits = !is_linked(index) || (spot.has_been_linked && spot.kind == node.kind);
                if spot.is_pinned {
                    settled[index] = Some(spot.at);
                } else if suits && (nodes.len() > MOST_CHECKED || !taken.iter().any(|it| it.overlaps(room))) {
                    settled[index] = Some(spot.at);
                    taken.push(room);
                }
            }
        }
        settled
    }

    /// Gives the place in the node's column that is level with a neighbour, or else as high as the others of its kind.
    fn wish(&self, layers: &Layers, settled: &[Option<Point>], node: usize) -> Point {
        let (graph, kind) = (layers.graph, layers.kind(node));
        let (mut x, mut top, mut bottom) = (column(kind), None::<i32>, None::<i32>);
        for (other, at) in graph.nodes.iter().zip(settled) {
            let Some(at) = at else { continue };
            bottom = bottom.max(Some(at.y + BELOW_ALL));
            if other.vhost == graph.nodes[node].vhost
                && !self.spots.get(&other.id).is_some_and(|it| it.is_pinned)
            {
                top = Some(top.map_or(at.y, |top| top.min(at.y)));
                // A chain of exchanges pushes the later columns to the right.
                if kind >= Kind::Queue && other.kind <= kind {
                    x = x.max(at.x + column(kind) - column(other.kind));
                }
            }
        }
        let mut links = layers.incoming[node].iter().chain(&layers.outgoing[node]);
        let neighbour = links.find_map(|edge: &&Edge| {
            let other = edge.from + edge.to - node;
            settled[other].filter(|_| !runs_back(graph, edge)).map(|at| (layers.kind(other), at))
        });
        let own = self.spots.get(&graph.nodes[node].id).filter(|spot| spot.kind == kind).map(|spot| spot.at);
        match neighbour {
            // In a crowd, each part has columns of its own.
            Some((other, at)) if graph.is_crowded() && other != kind => {
                at + point(column(kind) - column(other), 0)
            }
            Some((_, at)) => point(own.map_or(x, |own| own.x), at.y),
            None => own.unwrap_or(point(x, top.or(bottom.filter(|_| graph.vhosts.len() > 1)).unwrap_or(0))),
        }
    }
}

fn room(layers: &Layers, node: usize, at: Point) -> Rect {
    Rect::around(at, (layers.kind(node).size().0, layers.height(node)))
}

/// Gives the first place, from the wished one down, where the node covers no other.
fn free_place(layers: &Layers, settled: &[Option<Point>], node: usize, wished: Point) -> Point {
    let mut own = room(layers, node, wished);
    let mut in_line = Vec::new();
    for (other, at) in settled.iter().enumerate() {
        in_line.extend(
            at.map(|at| room(layers, other, at)).filter(|it| it.x < own.right() && own.x < it.right()),
        );
    }
    in_line.sort_by_cached_key(|other| other.y);
    for other in in_line {
        if other.overlaps(own) {
            own.y = other.bottom();
        }
    }
    own.centre()
}
