//! Connections as pipes under the broker, with their channels inside.
//!
//! A channel runs from its client round the outside of the picture, and up through its connection's pipe. All words
//! stand in a band below the picture, so they suit any layout and cover nothing.

use super::{Layout, Path, Point, Rect, point};
use crate::{
    analysis::connections::{ChannelView, ConnectionView},
    sim::NodeId,
};

/// Further connections, and further channels of one, are only counted.
const MOST_PIPES: usize = 12;
const MOST_LANES: usize = 8;
const LEAST_WIDTH: i32 = 104;
const LANE_PITCH: i32 = 56;
const GAP: i32 = 14;
/// The gap between channels that run side by side outside their pipes.
const TRACK_PITCH: i32 = 5;
const LABEL_HEIGHT: i32 = 36;
const TAG: (i32, i32) = (52, 20);
const LENGTH: i32 = 90;
const BAR_HEIGHT: i32 = 28;

#[derive(Clone, Debug, Default)]
pub struct Pipes {
    /// It holds the picture too.
    pub bounds: Rect,
    /// This stands for the broker if it has several boxes, or one that is too narrow for all the pipes.
    pub bar: Option<Rect>,
    pub pipes: Vec<Pipe>,
    /// So many channels are not drawn, and this is where that is said.
    pub left_out: Option<(usize, Point)>,
}

#[derive(Clone, Debug)]
pub struct Pipe {
    pub connection: ConnectionView,
    pub body: Rect,
    pub label: Rect,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub channel: ChannelView,
    pub path: Path,
    pub tag: Rect,
}

/// A channel with the box of its client.
type Lead = (ChannelView, Rect);

impl Pipes {
    /// The `picture` is the box around all that the layout draws.
    pub fn new(layout: &Layout, picture: Rect, connections: Vec<ConnectionView>) -> Self {
        let broker = layout.vhosts.first().map_or(picture, |(_, rect)| *rect);
        let is_left = |client: Rect| client.centre().x < broker.centre().x;
        let (mut drawn, left_out) = leads(layout, connections);
        // In this order the channels of clients with a connection each do not cross.
        drawn.sort_by_cached_key(|(_, leads)| {
            let client = leads[0].1;
            if is_left(client) { (0, -client.y) } else { (1, client.y) }
        });
        let clients: Vec<_> = drawn.iter().flat_map(|(_, leads)| leads).map(|(_, client)| *client).collect();
        let width = |leads: &[Lead]| LEAST_WIDTH.max(leads.len() as i32 * LANE_PITCH + 10);
        let span: i32 = drawn.iter().map(|(_, leads)| width(leads) + GAP).sum::<i32>() + GAP;
        let left = broker.centre().x - span / 2;
        let needs_bar = !drawn.is_empty() && (layout.vhosts.len() > 1 || span > broker.width + GAP);
        let bar =
            needs_bar.then(|| Rect { x: left, y: picture.bottom() + GAP, width: span, height: BAR_HEIGHT });
        let (top, band) = bar.map_or((broker.bottom(), picture.bottom()), |bar| (bar.bottom(), bar.bottom()));
        let (mouth, inside) = (band + LENGTH, bar.map_or(picture, |bar| bar.union(picture)));

        let mut all = Self { bounds: inside, bar, ..Self::default() };
        let mut x = left + GAP;
        for (connection, leads) in drawn {
            let body = Rect { x, y: top, width: width(&leads), height: mouth - top };
            x = body.right() + GAP;
            let first = body.centre().x - (leads.len() as i32 - 1) * LANE_PITCH / 2;
            let lane = |((channel, client), place): (Lead, i32)| {
                let is_inner = |other: &&Rect| {
                    is_left(**other) == is_left(client) && (other.y, other.x) > (client.y, client.x)
                };
                let out = TRACK_PITCH * (2 + clients.iter().filter(is_inner).count() as i32);
                let (start, side) = if is_left(client) {
                    (client.left_port(18) + point(GAP, 0), inside.x - out)
                } else {
                    (client.right_port(18) - point(GAP, 0), inside.right() + out)
                };
                let (row, x) = (mouth + out, first + place * LANE_PITCH);
                let corners = [start, point(side, start.y), point(side, row), point(x, row), point(x, top)];
                Lane {
                    channel,
                    path: Path::square(&corners, |_| 10),
                    tag: Rect::around(point(x, mouth - 24), TAG),
                }
            };
            let lanes: Vec<_> = leads.into_iter().zip(0..).map(lane).collect();
            all.bounds = lanes.iter().map(|lane| lane.path.extent()).fold(all.bounds, Rect::union);
            let label = Rect { y: band + 10, height: LABEL_HEIGHT, ..body }.grown(-4, 0);
            all.pipes.push(Pipe { connection, body, label, lanes });
        }
        if left_out > 0 {
            all.left_out = Some((left_out, point(broker.centre().x, all.bounds.bottom() + GAP)));
            all.bounds.height += 2 * GAP;
        }
        all
    }
}

/// Pairs the channels to draw with their clients, and counts the others of the clients that the layout has.
fn leads(layout: &Layout, connections: Vec<ConnectionView>) -> (Vec<(ConnectionView, Vec<Lead>)>, usize) {
    let (mut drawn, mut left_out) = (Vec::new(), 0);
    for connection in connections {
        let lead =
            |it: &ChannelView| Some((it.clone(), *layout.nodes.get(&NodeId::Client(it.client.clone()))?));
        let mut leads: Vec<_> = connection.channels.iter().filter_map(lead).collect();
        let room = if drawn.len() < MOST_PIPES { MOST_LANES } else { 0 };
        left_out += leads.len().saturating_sub(room);
        leads.truncate(room);
        if !leads.is_empty() {
            drawn.push((connection, leads));
        }
    }
    (drawn, left_out)
}
