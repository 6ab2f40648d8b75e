//! The layout for a phone: the broker on the left, as one column of exchanges and queues, and all clients on
//! the right. An exchange takes messages on its right, and sends them down the left edge. Each label has a row of
//! its own above the node that its link leads to.

use super::{
    Layout, LinkRoute, Places, QUEUE,
    boxes::{CAPTION, GAP, boxed_vhosts, port, with_notices},
    layers::least_height,
};
use crate::{
    amqp::Name,
    picture::{Edge, Graph, Kind, LinkId, Path, Point, Rect, point},
};

/// A screen with fewer pixels across than this is too narrow for columns.
pub const NARROW: i32 = 600;

/// The broker's column begins at 0, and is as wide as this. So are its queues.
const COLUMN: i32 = 200;
const CLIENTS: i32 = COLUMN + 58;
/// How far to the left of the column a link comes down from its label, and the label begins.
const DROP: (i32, i32) = (14, 21);
/// The gap from the column to the first track on its left, and on its right.
const GUTTER: (i32, i32) = (34, 12);
const TRACK_PITCH: i32 = 7;
const TRACKS: usize = 5;
/// A client that is no further than this above or below its neighbour is linked by a plain curve.
const BESIDE: i32 = 120;
const EMPTY_BOX: i32 = 160;
/// Room on the left for the tags of RPC messages.
const TAG_ROOM: i32 = 16;

fn size(kind: Kind) -> (i32, i32) {
    if kind == Kind::Queue { (COLUMN, QUEUE.1) } else { kind.size() }
}

fn label_row(edge: &Edge) -> i32 {
    match edge.id {
        LinkId::DirectReply(_) => 44,
        _ => 28 * i32::from(edge.has_label()),
    }
}

/// The node with its labels and all else that is written above and below it.
fn room(graph: &Graph, node: usize, rect: Rect) -> Rect {
    let labels: i32 = graph.edges_into(node).map(label_row).sum();
    let own = with_notices(&graph.nodes[node], rect).union(rect.grown(0, labels.min(6)));
    Rect { y: own.y - labels, height: own.height + labels, ..rect }
}

/// The exchange or queue that a client stands beside: the first queue that it reads, or else where it publishes.
fn home(graph: &Graph, client: usize, column: &[usize]) -> Option<usize> {
    let kind = |node: &usize| graph.nodes[*node].kind;
    let is_read =
        |node: &usize| kind(node) == Kind::Queue && graph.edges_into(client).any(|it| it.from == *node);
    let linked = column.iter().copied().find(is_read).or_else(|| graph.edge_from(client).map(|edge| edge.to));
    let likely = if kind(&client) == Kind::Producer {
        column.first()
    } else {
        column.last().filter(|it| kind(it) == Kind::Queue)
    };
    linked.or(likely.copied())
}

pub fn arrange_upright(graph: &Graph) -> Places {
    arrange_in_order(graph, &graph.flow_order())
}

/// Queues that follow one another keep the order of their rows in the `wide` places, so a new one comes last.
pub fn arrange_upright_like(graph: &Graph, wide: &Places) -> Places {
    let mut order = graph.flow_order();
    let is_a_queue = |node: &usize| graph.nodes[*node].kind == Kind::Queue;
    for queues in order.chunk_by_mut(|one, next| is_a_queue(one) && is_a_queue(next)) {
        queues.sort_by_cached_key(|queue| wide[&graph.nodes[*queue].id].y);
    }
    arrange_in_order(graph, &order)
}

fn arrange_in_order(graph: &Graph, order: &[usize]) -> Places {
    let (mut places, mut top) = (Places::new(), 0);
    let around_origin =
        |node: usize| room(graph, node, Rect::around(Point::default(), size(graph.nodes[node].kind)));
    let height = |client: &usize| {
        least_height(graph.nodes[*client].kind) + graph.edges_into(*client).map(label_row).sum::<i32>()
    };
    for vhost in boxed_vhosts(graph) {
        let own = order.iter().filter(|node| graph.nodes[**node].vhost == *vhost);
        let (column, clients): (Vec<usize>, Vec<_>) =
            own.partition(|it| graph.nodes[**it].kind.is_in_the_broker());
        let homes: Vec<_> = clients.iter().map(|client| (*client, home(graph, *client, &column))).collect();
        let (mut bottom, mut clients_bottom) =
            (top + if column.is_empty() { EMPTY_BOX } else { CAPTION }, top);
        for node in column.iter().copied().map(Some).chain([None]) {
            let beside: Vec<_> =
                homes.iter().filter(|(_, home)| *home == node).map(|(client, _)| *client).collect();
            if let Some(node) = node {
                let (room, half) = (around_origin(node), beside.iter().map(height).sum::<i32>() / 2);
                let row = (bottom - room.y).max(clients_bottom + half);
                places.insert(graph.nodes[node].id.clone(), point(COLUMN / 2, row));
                bottom = row + room.bottom();
                if half > 0 {
                    clients_bottom = row - half;
                }
            }
            for client in beside {
                let vertex = &graph.nodes[client];
                clients_bottom += height(&client);
                let row = clients_bottom - least_height(vertex.kind) / 2;
                places.insert(vertex.id.clone(), point(CLIENTS + vertex.kind.size().0 / 2, row));
            }
        }
        top = bottom.max(clients_bottom) + GAP;
    }
    places
}

/// The upright lines on one side of the column.
#[derive(Default)]
struct Tracks(Vec<(usize, Rect)>);

impl Tracks {
    /// Links with one `hub` share a track. `spans` has the hub of each link, and the box between its ends.
    fn new(spans: impl Iterator<Item = (usize, Rect)>) -> Self {
        let mut hubs = Vec::<(usize, Rect)>::new();
        for (hub, span) in spans {
            match hubs.iter_mut().find(|(other, _)| *other == hub) {
                Some((_, all)) => *all = all.union(span),
                None => hubs.push((hub, span)),
            }
        }
        // The longer ones go around the shorter.
        hubs.sort_by_cached_key(|(_, span)| span.height);
        let mut tracks = Self::default();
        for (hub, span) in hubs {
            let mut lines = (0..TRACKS as i32).map(|track| Rect { x: track * TRACK_PITCH, width: 1, ..span });
            let free =
                lines.find(|line| tracks.0.iter().all(|(_, other)| !other.grown(0, 8).overlaps(*line)));
            tracks.0.push((hub, free.unwrap_or(Rect { x: 0, width: 1, ..span })));
        }
        tracks
    }

    /// How far out the hub's track is, or with `None` the outermost.
    fn offset(&self, hub: Option<usize>) -> i32 {
        let lines = self.0.iter().filter(|(other, _)| hub.is_none_or(|hub| hub == *other));
        lines.map(|(_, line)| line.x).max().unwrap_or(0)
    }
}

/// A link before it has a track.
struct Way<'a> {
    edge: &'a Edge,
    start: Point,
    /// The corners from its track on.
    landing: Vec<Point>,
    label: Point,
    /// The side of the column that it runs along, left (0) or right (1), and the hub of its track there.
    track: Option<(usize, usize)>,
}

impl<'a> Way<'a> {
    /// `row` is where its label goes, if it has one.
    fn new(graph: &Graph, rects: &[Rect], (index, edge): (usize, &'a Edge), row: i32) -> Self {
        let [(source, from), (target, to)] = [edge.from, edge.to].map(|it| (graph.nodes[it].kind, rects[it]));
        let down = to.centre().y - from.centre().y;
        let is_routed = source == Kind::Exchange && target.is_in_the_broker();
        let left = to.centre().x - COLUMN / 2;
        let mut label = point(left - DROP.1 + edge.label_width / 2, row);
        let front = port(target, to, -1, if target == Kind::Exchange { -20 } else { 0 });
        let landing = match (target.is_in_the_broker(), edge.has_label()) {
            (true, true) => vec![point(left - DROP.0, row), point(left - DROP.0, front.y), front],
            (true, false) if !is_routed => vec![to.right_port(0)],
            (_, false) => vec![front],
            (false, true) => {
                label.x = to.centre().x;
                vec![label, point(label.x, to.y)]
            }
        };
        let is_delivery = matches!(edge.id, LinkId::Deliver { .. });
        let is_beside = !is_routed
            && !edge.has_label()
            && down.abs() <= BESIDE
            && (is_delivery || source == Kind::Producer);
        let side = if source.is_in_the_broker() && !is_routed { 1 } else { -1 };
        let shares_its_side =
            !is_routed && !is_delivery && (!is_beside || graph.edges_into(edge.from).next().is_some());
        let offset = if shares_its_side { 14 * (landing[0].y - from.centre().y).signum() } else { 0 };
        let hub = match (is_routed || is_delivery, edge.has_label()) {
            (true, _) => edge.from,
            (false, false) => edge.to,
            // It shares with no other, or nobody could tell whose label is whose.
            (false, true) => graph.nodes.len() + index,
        };
        let track = (!is_beside).then_some((usize::from(!is_routed), hub));
        Self { edge, start: port(source, from, side, offset), landing, label, track }
    }

    fn route(self, tracks: &[Tracks; 2]) -> (&'a Edge, LinkRoute) {
        let Self { edge, start, landing, label, track } = self;
        let path = match track {
            None => Path::level(&[start, landing[0]]),
            Some((side, hub)) => {
                let out = tracks[side].offset(Some(hub));
                let x = [-GUTTER.0 - out, COLUMN + GUTTER.1 + out][side];
                let corners = [vec![start, point(x, start.y), point(x, landing[0].y)], landing].concat();
                Path::square(&corners, |length| (length / 2).min(10))
            }
        };
        (edge, LinkRoute { path, label: if edge.has_label() { label } else { start } })
    }
}

impl Layout {
    /// The places are those of [`arrange_upright`], though some may have been moved.
    pub fn upright(graph: &Graph, places: &Places) -> Self {
        let rects: Vec<_> =
            graph.nodes.iter().map(|it| Rect::around(places[&it.id], size(it.kind))).collect();
        let rooms: Vec<_> = rects.iter().enumerate().map(|(node, rect)| room(graph, node, *rect)).collect();
        let mut tops: Vec<_> = rooms.iter().map(|room| room.y).collect();
        let way = |index: usize| {
            let edge = &graph.edges[index];
            tops[edge.to] += label_row(edge);
            // A label above a client leaves room for the arrow under it.
            let row = tops[edge.to] - if graph.nodes[edge.to].kind.is_in_the_broker() { 14 } else { 30 };
            Way::new(graph, &rects, (index, edge), row)
        };
        let mut links: Vec<_> = (0..graph.edges.len()).filter(|it| graph.edges[*it].stands_for > 0).collect();
        // In this order of their rows, the links that come down the right to one node do not cross.
        links.sort_by_cached_key(|link| -rects[graph.edges[*link].from].y);
        let ways: Vec<_> = links.into_iter().map(way).collect();
        let tracks = [0, 1].map(|side| {
            Tracks::new(ways.iter().filter_map(|way| {
                let (_, hub) = way.track.filter(|track| track.0 == side)?;
                Some((hub, Rect::between(way.start, way.landing[0])))
            }))
        });

        let (left, right) =
            (-GUTTER.0 - tracks[0].offset(None) - 8, COLUMN + GUTTER.1 + tracks[1].offset(None) + 8);
        let mut top = 0;
        let frame = |vhost: &Name| {
            let own = graph.nodes.iter().zip(&rooms).filter(|(node, _)| node.vhost == *vhost);
            let inside = own.clone().filter(|(node, _)| node.kind.is_in_the_broker()).map(|(_, room)| *room);
            let frame = match inside.reduce(Rect::union) {
                Some(all) => {
                    all.union(Rect::between(point(left, all.y - CAPTION), point(right, all.bottom())))
                }
                None => Rect::between(point(left, top), point(right, top + EMPTY_BOX)),
            };
            top = own.map(|(_, room)| room.bottom()).fold(frame.bottom(), i32::max) + GAP / 2;
            (vhost.clone(), frame)
        };
        let vhosts = boxed_vhosts(graph).iter().map(frame).collect();
        let routes = ways.into_iter().map(|way| way.route(&tracks)).collect();
        let mut layout = Self::from_parts(graph, &rects, vhosts, routes);
        // The width is the same with consumers and without, so that nothing moves when the first is added.
        let has_calls = graph.edges.iter().any(|edge| matches!(edge.id, LinkId::Reply(_)));
        let across = [left - TAG_ROOM * i32::from(has_calls), CLIENTS + Kind::Consumer.size().0];
        let [from, to] = across.map(|x| point(x, layout.bounds.y));
        layout.bounds = layout.bounds.union(Rect::between(from, to));
        layout
    }
}
