//! The room that a node takes, and the box around each virtual host.

use std::collections::BTreeMap;

use super::Places;
use crate::{
    amqp::Name,
    picture::{Graph, Kind, Rect},
};

/// Where the box of a virtual host with nothing in it lies, unless others push it down.
const EMPTY: Rect = Rect { x: 150, y: -100, width: 690, height: 200 };
/// More empty boxes than this stand in rows.
const MOST_IN_A_COLUMN: usize = 8;
/// Room for the caption.
const LEAST_WIDTH: i32 = 250;
const CAPTION: i32 = 28;
const TRUNKS: i32 = 40;
pub(super) const GAP: i32 = 36;

/// The node with the words that are written around it.
pub fn footprint(kind: Kind, rect: Rect) -> Rect {
    if kind == Kind::Queue { Rect { y: rect.y - 24, height: rect.height + 24 + 28, ..rect } } else { rect }
}

/// Where the name of a virtual host is written in its box.
pub(super) fn caption(frame: Rect) -> Rect {
    Rect { x: frame.x + 14, y: frame.y + 12, width: LEAST_WIDTH - 60, height: 22 }
}

/// Gives the box of each virtual host that has an exchange or a queue.
fn filled(graph: &Graph, places: &Places) -> BTreeMap<Name, Rect> {
    let mut boxes = BTreeMap::<Name, Rect>::new();
    let trunks = if graph.is_crowded() { TRUNKS } else { 0 };
    for node in graph.nodes.iter().filter(|node| node.kind.is_in_the_broker()) {
        // An exchange shows a key above it, and what it drops below.
        let room = node.rect(places).grown(34 + trunks, if node.kind == Kind::Queue { 58 } else { 44 });
        let room = Rect { y: room.y - CAPTION - trunks, height: room.height + CAPTION + trunks, ..room };
        let all = boxes.entry(node.vhost.clone()).or_insert(room);
        *all = all.union(room);
    }
    boxes.values_mut().for_each(|it| *it = it.grown((LEAST_WIDTH - it.width).max(0) / 2, 0));
    boxes
}

/// The default virtual host is left out while it is unused and there are others.
pub(super) fn around_vhosts(graph: &Graph, places: &Places) -> Vec<(Name, Rect)> {
    let boxes = filled(graph, places);
    let clients =
        graph.nodes.iter().filter(|_| graph.vhosts.len() > MOST_IN_A_COLUMN).map(|it| it.rect(places));
    let top = boxes.values().copied().chain(clients).map(|it| it.bottom() + GAP).max().unwrap_or(EMPTY.y);
    let count = graph.vhosts.len() - boxes.len();
    let mut empty = 0;
    let abreast = if count > MOST_IN_A_COLUMN { count.isqrt() as i32 } else { 1 };
    let unused = graph.vhosts.len() > 1 && graph.nodes.iter().all(|node| node.vhost != graph.vhosts[0]);
    let around = |vhost: &Name| {
        let rect = boxes.get(vhost).copied().unwrap_or_else(|| {
            let (row, column) = (empty / abreast, empty % abreast);
            empty += 1;
            Rect { x: EMPTY.x + column * (EMPTY.width + GAP), y: top + row * (EMPTY.height + GAP), ..EMPTY }
        });
        (vhost.clone(), rect)
    };
    graph.vhosts.iter().skip(unused.into()).map(around).collect()
}

/// Where two boxes overlap, the lower one moves down with its clients.
pub fn keep_vhosts_apart(graph: &Graph, places: &mut Places) {
    let before = filled(graph, places);
    let mut boxes: Vec<_> = before.iter().collect();
    boxes.sort_by_cached_key(|(_, rect)| rect.y);
    let mut after = BTreeMap::<Name, Rect>::new();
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
