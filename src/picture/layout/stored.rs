//! Places that were stored when nodes were smaller.

use super::{Places, footprint};
use crate::picture::{Graph, Kind, Point, Rect, point};

/// A larger picture was arranged with room to spare, and has too many pairs of nodes to look at.
const MOST_NODES: usize = 300;
/// No node has grown by more than this many per cent.
const MOST_GROWTH: i64 = 24;

/// The room that a node took in the first release.
fn former_size(kind: Kind) -> (i32, i32) {
    match kind {
        Kind::Producer => (136, 60),
        Kind::Exchange => (116, 88),
        Kind::Queue => (184, 92),
        Kind::Consumer => (172, 74),
    }
}

/// Moves the place away from the origin by so many per cent.
pub fn spread_by(place: Point, growth: i64) -> Point {
    let [x, y] = [place.x, place.y].map(|it| (i64::from(it) * (100 + growth) / 100) as i32);
    point(x, y)
}

/// By how many per cent all the places have to be spread, so that nodes that were clear of each other still are.
pub fn growth_to_fit(graph: &Graph, places: &Places) -> i64 {
    if places.len() > MOST_NODES {
        return 0;
    }
    let nodes: Vec<_> = graph.nodes.iter().filter_map(|it| Some((it.kind, *places.get(&it.id)?))).collect();
    let mut growth = 0;
    for pair in (0..nodes.len()).flat_map(|one| (0..one).map(move |other| [one, other])) {
        let [one, other] = pair.map(|it| Rect::around(nodes[it].1, former_size(nodes[it].0)));
        let overlap = |growth| {
            let [one, other] = pair
                .map(|it| nodes[it])
                .map(|(kind, at)| footprint(kind, Rect::around(spread_by(at, growth), kind.size())));
            one.overlaps(other)
        };
        while growth < MOST_GROWTH && !one.overlaps(other) && overlap(growth) {
            growth += 1;
        }
    }
    growth
}
