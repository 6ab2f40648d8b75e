//! Long links in a crowded picture. Those of one hub share a trunk, which runs between the columns and
//! above the connected part, so that a thousand of them cross no node and look like a tree.

use super::{LinkRoute, boxes::port, routes::label_row};
use crate::picture::{Edge, Graph, Kind, Path, Point, Rect, point};

/// Up to this far across and down, a link is a plain curve.
const NEAR: Point = point(700, 600);
/// How far a link runs back along its own row before it takes to the top.
const NEAR_BEHIND: i32 = 1100;
const RADIUS: i32 = 14;
/// The trunks of different hubs lie side by side on this many tracks.
const TRACKS: usize = 5;
const TRACK_PITCH: i32 = 8;
/// The gap from a node's left side to the trunks in front of it, with and without labels between them.
const GUTTER: (i32, i32) = (218, 24);

pub(super) struct Trunks<'a> {
    graph: &'a Graph,
    rects: &'a [Rect],
    /// For each node, the distance from its middle to just beyond its words and labels.
    reaches: Vec<i32>,
    /// For each node, the top of its connected part.
    tops: Vec<i32>,
    /// For each node, the box around the exchanges of its connected part.
    exchanges: Vec<Option<Rect>>,
}

impl<'a> Trunks<'a> {
    pub fn new(graph: &'a Graph, rects: &'a [Rect]) -> Self {
        let mut labels = vec![0; rects.len()];
        for edge in graph.edges.iter().filter(|it| !runs_back(graph, it)) {
            labels[edge.to] += label_row(edge);
        }
        let reaches: Vec<_> = labels.iter().map(|height| (height / 2 + 16).max(68)).collect();
        let firsts = graph.connected_parts();
        let mut tops = vec![i32::MAX; rects.len()];
        let mut exchanges = vec![None::<Rect>; rects.len()];
        for (node, first) in firsts.iter().enumerate() {
            if graph.nodes[node].kind == Kind::Exchange {
                exchanges[*first] = Some(exchanges[*first].map_or(rects[node], |all| all.union(rects[node])));
            }
            tops[*first] = tops[*first].min(rects[node].centre().y - reaches[node]);
        }
        let (tops, exchanges) = firsts.iter().map(|first| (tops[*first], exchanges[*first])).unzip();
        Self { graph, rects, reaches, tops, exchanges }
    }

    /// Gives the path from the source to `end`, the label or port of the target, unless they are near.
    pub fn onward(&self, edge: &Edge, end: Point) -> Option<Path> {
        let (start, to) = (self.rects[edge.from].right_port(0), self.rects[edge.to]);
        let is_next_column = (GUTTER.1..=NEAR.x).contains(&(to.x - start.x));
        if is_next_column && (to.centre().y - start.y).abs() <= NEAR.y {
            return None;
        }
        let source = self.graph.nodes[edge.from].kind;
        let track = track(if source == Kind::Producer { edge.to } else { edge.from });
        let gutter = to.x - if source == Kind::Exchange { GUTTER.0 } else { GUTTER.1 } - track;
        Some(if is_next_column {
            let gutter = gutter.max(start.x + RADIUS).min(end.x);
            cornered(&[start, point(gutter, start.y), point(gutter, end.y), end])
        } else {
            let (x, y) = (start.x + 52 - track, self.tops[edge.from] - track);
            cornered(&[start, point(x, start.y), point(x, y), point(gutter, y), point(gutter, end.y), end])
        })
    }

    /// It passes under its source, where its label is too.
    pub fn back(&self, edge: &Edge) -> LinkRoute {
        let (from, end) = (self.rects[edge.from], self.rects[edge.to].left_port(0));
        let track = track(edge.to);
        let start = port(self.graph.nodes[edge.from].kind, from, 1, 12);
        let turn = from.right() + RADIUS;
        let lane = from.centre().y + self.reaches[edge.from];
        let gutter = end.x - GUTTER.1 - track;
        let mut corners = vec![start, point(turn, start.y), point(turn, lane)];
        let row = Rect::between(point(gutter, lane), point(turn, lane)).grown(0, 8);
        let is_blocked = self.exchanges[edge.from].is_some_and(|all| all.overlaps(row));
        if (0..=NEAR_BEHIND).contains(&(from.x - end.x)) && !is_blocked {
            corners.push(point(gutter, lane));
        } else {
            let out = from.x - GUTTER.0 - track - TRACK_PITCH / 2;
            let top = self.tops[edge.from] - track - TRACK_PITCH / 2;
            corners.extend([point(out, lane), point(out, top), point(gutter, top)]);
        }
        corners.extend([point(gutter, end.y), end]);
        LinkRoute { path: cornered(&corners), label: point(from.centre().x, lane) }
    }
}

pub(super) fn runs_back(graph: &Graph, edge: &Edge) -> bool {
    graph.nodes[edge.to].kind < graph.nodes[edge.from].kind
}

fn track(hub: usize) -> i32 {
    (hub % TRACKS) as i32 * TRACK_PITCH
}

fn cornered(corners: &[Point]) -> Path {
    Path::square(corners, |length| RADIUS.min(length / 2))
}
