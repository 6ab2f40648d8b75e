//! Where the nodes and links of a picture are.

use std::collections::BTreeMap;

use super::{Path, Point, Rect};
use crate::{
    amqp::{Address, Name},
    sim::{BindingSpec, NodeId},
};

pub const PRODUCER: (i32, i32) = (136, 60);
pub const EXCHANGE: (i32, i32) = (116, 88);
pub const QUEUE: (i32, i32) = (184, 44);
pub const CONSUMER: (i32, i32) = (172, 74);
/// How far a hexagon's corner is set in from its point.
pub const EXCHANGE_SLANT: i32 = 28;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkId {
    /// From a producer, or from a consumer that publishes onward.
    Publish(Name),
    /// From an RPC server to the default exchange.
    Reply(Name),
    Binding(BindingSpec),
    /// From the default exchange to this queue.
    Implicit(Address),
    Deliver {
        queue: Address,
        client: Name,
    },
    /// From the default exchange straight to an RPC client.
    DirectReply(Name),
    /// From this queue to its dead-letter exchange.
    DeadLetter(Address),
    /// From this exchange to its alternate.
    Alternate(Address),
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// All that is drawn lies within it.
    pub bounds: Rect,
    /// A box for each virtual host.
    pub vhosts: Vec<(Name, Rect)>,
    pub nodes: BTreeMap<NodeId, Rect>,
    pub links: BTreeMap<LinkId, Route>,
    /// The links that are drawn for this many bindings.
    pub bundles: BTreeMap<LinkId, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub path: Path,
    /// The middle of its label, if it has one.
    pub label: Point,
}

/// The offset of item `index` of `count`, when they are `pitch` apart around a middle.
pub fn spread(index: usize, count: usize, pitch: i32) -> i32 {
    (2 * index as i32 + 1 - count as i32) * pitch / 2
}
