//! Where a node goes that has no place yet.

use super::{
    Places,
    arrange::{arrange, column},
    boxes, footprint,
    layers::least_height,
};
use crate::picture::{Graph, Kind, Point, Rect, Vertex, point};

/// Finding a free place looks at every node, so it is done for no more than this many.
const FEW: usize = 8;
/// In a graph of up to this many nodes, any number of them can be checked for covering another.
const SMALL_GRAPH: usize = 200;
/// How far below the lowest node a new group of nodes begins.
const BELOW_ALL: i32 = 250;

/// Gives a place to each node that has none: under the others of its kind. With many, all is arranged anew.
pub fn place_newcomers(graph: &Graph, places: &mut Places) {
    let newcomers: Vec<_> = graph.nodes.iter().filter(|node| !places.contains_key(&node.id)).collect();
    if newcomers.len() > FEW || (newcomers.len() > 1 && newcomers.len() == graph.nodes.len()) {
        return places.extend(arrange(graph));
    }
    // Clients last, since they go beside what they use.
    let (inside, clients): (Vec<&Vertex>, Vec<_>) =
        newcomers.iter().partition(|it| it.kind.is_in_the_broker());
    for node in inside.into_iter().chain(clients) {
        let place = free_place(graph, places, node);
        places.insert(node.id.clone(), place);
    }
    if !newcomers.is_empty() {
        boxes::keep_vhosts_apart(graph, places);
    }
}

/// Gives these nodes places where they cover no other, and moves no other.
pub fn place_aside(nodes: &[&Vertex], graph: &Graph, places: &mut Places) {
    let newcomers: Vec<_> = nodes.iter().copied().filter(|node| !places.contains_key(&node.id)).collect();
    if newcomers.len() > FEW {
        let arranged = arrange(graph);
        let bottom = graph.nodes.iter().filter_map(|node| places.get(&node.id)).map(|place| place.y).max();
        let top = newcomers.iter().map(|node| arranged[&node.id].y).min();
        let down = point(0, bottom.zip(top).map_or(0, |(bottom, top)| bottom + BELOW_ALL - top));
        return places.extend(newcomers.iter().map(|node| (node.id.clone(), arranged[&node.id] + down)));
    }
    let checks_all = nodes.len() <= FEW || graph.nodes.len() <= SMALL_GRAPH;
    for node in if checks_all { nodes } else { &newcomers } {
        let room = |it: &Vertex| places.contains_key(&it.id).then(|| footprint(it.kind, it.rect(places)));
        let mut others = graph.nodes.iter().filter(|other| other.id != node.id).filter_map(room);
        if room(node).is_none_or(|own| others.any(|other| other.overlaps(own))) {
            places.remove(&node.id);
            let place = free_place(graph, places, node);
            places.insert(node.id.clone(), place);
        }
    }
}

fn free_place(graph: &Graph, places: &Places, node: &Vertex) -> Point {
    let placed = || graph.nodes.iter().filter(|it| places.contains_key(&it.id));
    let neighbours = || placed().filter(|it| it.vhost == node.vhost).map(|it| (it.kind, places[&it.id]));
    let last_of_kind = neighbours().filter(|(kind, _)| *kind == node.kind).max_by_key(|(_, place)| place.y);
    // Clients step as queues do, so that the second consumer is level with the second queue.
    let step = least_height(node.kind).max(least_height(Kind::Queue));
    let under_the_last = last_of_kind.map(|(_, place)| place + point(0, step));
    let mut place = beside_its_neighbour(graph, places, node).or(under_the_last).unwrap_or_else(|| {
        let below_all = || placed().map(|it| places[&it.id].y + BELOW_ALL).max().unwrap_or(0);
        // The picture may be wider than usual, and a consumer belongs outside the broker.
        let beyond = |(kind, place): (Kind, Point)| {
            (kind < node.kind).then(|| place.x + column(node.kind) - column(kind))
        };
        let x = neighbours().filter_map(beyond).max().unwrap_or(column(node.kind));
        point(x, neighbours().map(|(_, place)| place.y).min().unwrap_or_else(below_all))
    });
    let is_in_line = |it: &Rect| (it.centre().x - place.x).abs() < it.width + node.kind.size().0;
    let taken: Vec<_> =
        placed().map(|it| footprint(it.kind, it.rect(places)).grown(8, 8)).filter(is_in_line).collect();
    while taken.iter().any(|it| it.overlaps(footprint(node.kind, Rect::around(place, node.kind.size())))) {
        place.y += least_height(node.kind);
    }
    place
}

/// In a crowd, the others of its kind may be far from what it is linked to.
fn beside_its_neighbour(graph: &Graph, places: &Places, node: &Vertex) -> Option<Point> {
    let index = graph.index(&node.id).filter(|_| graph.is_crowded())?;
    let ends = graph.edges.iter().filter(|it| it.from == index || it.to == index);
    let mut neighbours = ends.map(|it| &graph.nodes[it.from + it.to - index]);
    let (kind, place) = neighbours.find_map(|it| Some((it.kind, *places.get(&it.id)?)))?;
    Some(place + point(column(node.kind) - column(kind), 0))
}
