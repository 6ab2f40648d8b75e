//! The way that each link takes between nodes that may lie anywhere.
//!
//! A link to the right carries its label just before its target, so parallel bindings form a list. Any other
//! link is a loop. In a crowd, long links and those that run back follow trunks instead.

use super::{
    LinkRoute,
    boxes::{self, footprint, port},
    label_box,
    loops::Loops,
    spread,
    trunks::{Trunks, runs_back},
};
use crate::{
    amqp::Name,
    picture::{Edge, Graph, Kind, LinkId, Path, Point, Rect, point},
};

/// A target that is not this far to the right is not reached straight on.
const LEAST_GAP: i32 = 24;
/// The gap between a label and its target.
const AFTER_LABEL: i32 = 24;
/// Links keep out of the way of this many nodes and labels. A larger picture is not read link by link.
const MOST_OBSTACLES: usize = 150;

/// The height that a link takes in the list of labels before its target.
pub(super) fn label_row(edge: &Edge) -> i32 {
    match edge.id {
        // It has a note beside its label.
        LinkId::Implicit(_) => 60,
        _ => 32 * i32::from(edge.has_label()),
    }
}

/// Where a link to the right arrives.
struct End {
    /// The middle of its label, and where the list of labels begins in that row.
    label: Option<[Point; 2]>,
    port: Point,
}

/// The boxes of the nodes are in the graph's order.
pub(super) fn all<'a>(
    graph: &'a Graph,
    rects: &[Rect],
    vhosts: &[(Name, Rect)],
) -> Vec<(&'a Edge, LinkRoute)> {
    let trunks = graph.is_crowded().then(|| Trunks::new(graph, rects));
    let (mut onward, mut others): (Vec<_>, Vec<_>) =
        graph.edges.iter().filter(|it| it.stands_for > 0).partition(|edge| match trunks {
            Some(_) => !runs_back(graph, edge),
            None => rects[edge.to].x - rects[edge.from].right() >= LEAST_GAP,
        });
    onward.sort_by_cached_key(|edge| (edge.to as i32, rects[edge.from].centre().y));
    let ends: Vec<_> =
        onward.chunk_by(|a, b| a.to == b.to).flat_map(|group| ends(graph, rects, group)).collect();

    let nodes = graph.nodes.iter().zip(rects).map(|(node, rect)| footprint(node.kind, *rect));
    let labels = onward.iter().zip(&ends).filter_map(|(edge, end)| Some(label_box(edge, end.label?[0])));
    let captions = vhosts.iter().map(|(_, frame)| boxes::caption(*frame));
    let obstacles: Vec<_> = nodes.chain(labels).chain(captions).collect();

    let route = |(edge, End { label, port }): (&'a Edge, End)| {
        let start = rects[edge.from].right_port(0);
        let path_to = |end| {
            let trunk = trunks.as_ref().and_then(|trunks| trunks.onward(edge, end));
            trunk.unwrap_or_else(|| Path::level(&around(&obstacles, start, end)))
        };
        let Some([label, row]) = label else { return (edge, LinkRoute { path: path_to(port), label: port }) };
        // A line bends under the end of its label, where there is little room.
        let after = label + point((edge.label_width / 2 - 8).min((port.x - label.x) * 4 / 5), 0);
        (edge, LinkRoute { path: path_to(row).joined(&Path::level(&[after, port])), label })
    };
    let mut routes: Vec<_> = onward.into_iter().zip(ends).map(route).collect();
    if let Some(trunks) = &trunks {
        routes.extend(others.into_iter().map(|edge| (edge, trunks.back(edge))));
    } else {
        let mut loops = Loops::new(graph, rects, vhosts, obstacles, routes.iter().map(|(_, it)| &it.path));
        // Those that lead on down the picture have the first choice, and the longer go around the shorter.
        others.sort_by_cached_key(|edge| {
            let down = rects[edge.to].centre().y - rects[edge.from].centre().y;
            (i32::from(down <= 0), down.abs())
        });
        routes.extend(others.into_iter().map(|edge| (edge, loops.route(edge))));
    }
    routes
}

/// The links all lead to one node.
fn ends(graph: &Graph, rects: &[Rect], links: &[&Edge]) -> Vec<End> {
    let widest = links.iter().map(|edge| edge.label_width).max().unwrap_or(0);
    let (kind, to) = (graph.nodes[links[0].to].kind, rects[links[0].to]);
    let mut top = to.centre().y - links.iter().map(|edge| label_row(edge)).sum::<i32>() / 2;
    let end = |(index, edge): (usize, &&Edge)| {
        let enters_at_the_point = kind == Kind::Exchange && !edge.has_label();
        let offset =
            if enters_at_the_point { 0 } else { spread(index, links.len(), 36 / links.len() as i32) };
        // A trunk may come from anywhere, and leaves the usual room.
        let gap = Some(to.x - rects[edge.from].right()).filter(|gap| *gap >= LEAST_GAP).unwrap_or(i32::MAX);
        let label =
            point(to.x - (gap / 2).min(AFTER_LABEL + edge.label_width / 2), top + label_row(edge) / 2);
        top += label_row(edge);
        let row = point(to.x - (gap / 4 * 3).min(AFTER_LABEL + widest - 8), label.y);
        End { label: edge.has_label().then_some([label, row]), port: port(kind, to, -1, offset) }
    };
    links.iter().enumerate().map(end).collect()
}

/// The points of a way to the right that passes above or below whatever the direct one would cross.
fn around(obstacles: &[Rect], start: Point, end: Point) -> Vec<Point> {
    let mut points = vec![start];
    while obstacles.len() <= MOST_OBSTACLES {
        let from = points[points.len() - 1];
        let direct = Path::level(&[from, end]);
        let between = obstacles.iter().filter(|it| it.x > from.x + 20 && it.right() < end.x - 20);
        let crossed = between.filter_map(|rect| Some((rect, crossing(&direct, *rect)?)));
        let Some((rect, y)) = crossed.min_by_key(|(rect, _)| rect.x) else { break };
        let lane = if y < rect.centre().y { rect.y - 12 } else { rect.bottom() + 12 };
        points.extend([point(rect.x, lane), point(rect.right(), lane)]);
    }
    points.push(end);
    points
}

/// The height at which the path is inside the box, if it ever is.
fn crossing(path: &Path, rect: Rect) -> Option<i32> {
    const SAMPLES: i32 = 24;
    let places = (1..SAMPLES).map(|at| path.place(f64::from(at) / f64::from(SAMPLES), (0.0, 0.0)));
    let inside: Vec<_> =
        places.map(|(x, y)| point(x as i32, y as i32)).filter(|it| rect.grown(4, 4).contains(*it)).collect();
    inside.get(inside.len() / 2).map(|it| it.y)
}
