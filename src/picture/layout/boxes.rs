//! The room that a node takes, and the box around each virtual host.

use super::{EXCHANGE_SLANT, Places, routes::label_row, trunks::runs_back};
use crate::{
    amqp::Name,
    picture::{Graph, Kind, Point, Rect, Vertex, point},
    shared_map::SharedMap,
};

/// Where the box of a virtual host with nothing in it lies, unless others push it down.
const EMPTY: Rect = Rect { x: 150, y: -100, width: 620, height: 200 };
/// More empty boxes than this stand in rows.
const MOST_IN_A_COLUMN: usize = 8;
/// Room for the caption.
const LEAST_WIDTH: i32 = 250;
pub(super) const CAPTION: i32 = 34;
const SIDE: i32 = 24;
const TRUNKS: i32 = 52;
/// The room for each of the first few links that lead back: to the right of the queues, and above them.
const LOOP: Point = point(9, 26);
pub(super) const GAP: i32 = 36;
/// The room above an exchange where it shows a key.
const KEY_TAG: i32 = 36;
/// The most room across that a key above a node takes, or a loss below it.
const NOTICE_WIDTH: i32 = 180;

/// The node with the words that are written around it.
pub fn footprint(kind: Kind, rect: Rect) -> Rect {
    if kind == Kind::Queue { Rect { y: rect.y - 24, height: rect.height + 24 + 28, ..rect } } else { rect }
}

/// The node with what comes and goes around it: the key of a message above, and what it loses below.
pub(super) fn with_notices(node: &Vertex, rect: Rect) -> Rect {
    let shows_keys = !node.id.name().is_empty() && node.exchange_kind.is_some_and(|it| !it.reads_nothing());
    let above = KEY_TAG * i32::from(shows_keys);
    let below = if node.kind == Kind::Exchange { 38 } else { 24 };
    let own = footprint(node.kind, rect);
    Rect { y: own.y - above, height: own.height + above + below, ..own }
        .grown((NOTICE_WIDTH - own.width).max(0) / 2, 0)
}

/// The place on the left (-1) or right (1) side of a node that is this far below its middle.
pub(super) fn port(kind: Kind, rect: Rect, side: i32, offset: i32) -> Point {
    let inset = match kind {
        Kind::Exchange => offset.abs() * EXCHANGE_SLANT * 2 / rect.height,
        Kind::Producer => offset * offset / rect.height,
        Kind::Queue | Kind::Consumer => 0,
    };
    rect.centre() + point(side * (rect.width / 2 - inset), offset)
}

/// Where the name of a virtual host is written in its box.
pub(super) fn caption(frame: Rect) -> Rect {
    Rect { x: frame.x + 14, y: frame.y + 12, width: LEAST_WIDTH - 60, height: 18 }
}

/// Gives the box of each virtual host that has an exchange or a queue with a place.
pub(super) fn filled(graph: &Graph, places: &Places) -> SharedMap<Name, Rect> {
    let mut boxes = SharedMap::<Name, Rect>::new();
    let is_crowded = graph.is_crowded();
    let loops = graph.edges.iter().filter(|edge| !is_crowded && runs_back(graph, edge));
    let loops: Vec<_> = loops.map(|edge| &graph.nodes[edge.to].vhost).collect();
    let mut labels = vec![0; graph.nodes.len()];
    graph
        .edges
        .iter()
        .filter(|edge| !runs_back(graph, edge))
        .for_each(|edge| labels[edge.to] += label_row(edge));
    let nodes = graph.nodes.iter().zip(labels);
    for (node, labels) in
        nodes.filter(|(node, _)| node.kind.is_in_the_broker() && places.contains_key(&node.id))
    {
        let count = loops.iter().filter(|vhost| ***vhost == node.vhost).count() as i32;
        let (rect, trunks) = (node.rect(places), TRUNKS * i32::from(is_crowded));
        let noticed = with_notices(node, rect).union(Rect::around(rect.centre(), (0, labels)));
        let top = noticed.y.min(footprint(node.kind, rect).y - LOOP.y * count.min(2)) - CAPTION - trunks;
        let right = rect.right() + SIDE + trunks + LOOP.x * (count - 1).clamp(0, 3);
        let room = Rect::between(point(rect.x - SIDE - trunks, top), point(right, noticed.bottom() + 4));
        let all = boxes.get_or_insert_with(node.vhost.clone(), || room);
        *all = all.union(room);
    }
    boxes.values_mut().for_each(|it| *it = it.grown((LEAST_WIDTH - it.width).max(0) / 2, 0));
    boxes
}

pub(super) fn around_vhosts(graph: &Graph, places: &Places) -> Vec<(Name, Rect)> {
    let boxes = filled(graph, places);
    let clients = graph
        .nodes
        .iter()
        .filter(|_| !boxes.is_empty() || graph.vhosts.len() > MOST_IN_A_COLUMN)
        .map(|it| it.rect(places));
    let top = boxes.values().copied().chain(clients).map(|it| it.bottom() + GAP).max().unwrap_or(EMPTY.y);
    let count = graph.vhosts.len() - boxes.len();
    let mut empty = 0;
    let abreast = if count > MOST_IN_A_COLUMN { count.isqrt() as i32 } else { 1 };
    let around = |vhost: &Name| {
        let rect = boxes.get(vhost).copied().unwrap_or_else(|| {
            let (row, column) = (empty / abreast, empty % abreast);
            empty += 1;
            Rect { x: EMPTY.x + column * (EMPTY.width + GAP), y: top + row * (EMPTY.height + GAP), ..EMPTY }
        });
        (vhost.clone(), rect)
    };
    boxed_vhosts(graph).iter().map(around).collect()
}

/// The default virtual host is left out while it is unused and there are others.
pub(super) fn boxed_vhosts(graph: &Graph) -> &[Name] {
    let is_unused = graph.vhosts.len() > 1 && graph.nodes.iter().all(|node| node.vhost != graph.vhosts[0]);
    &graph.vhosts[is_unused.into()..]
}

/// Where two boxes overlap, the lower one moves down with its clients.
pub fn keep_vhosts_apart(graph: &Graph, places: &mut Places) {
    let before = filled(graph, places);
    let mut boxes: Vec<_> = before.iter().collect();
    boxes.sort_by_cached_key(|(_, rect)| rect.y);
    let mut after = SharedMap::<Name, Rect>::new();
    for (vhost, rect) in boxes {
        let in_the_way = after.values().filter(|above| above.x < rect.right() && rect.x < above.right());
        let y = in_the_way.map(|above| above.bottom() + GAP / 2).fold(rect.y, i32::max);
        after.insert(vhost.clone(), Rect { y, ..*rect });
    }
    for node in &graph.nodes {
        if let Some((place, moved)) = places.get_mut(&node.id).zip(after.get(&node.vhost)) {
            place.y += moved.y - before[&node.vhost].y;
        }
    }
}
