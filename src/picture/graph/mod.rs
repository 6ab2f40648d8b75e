//! Which nodes a picture has, and which links between them.

mod later;
mod relatives;
mod survey;

use std::collections::BTreeMap;

pub(super) use relatives::is_a_crowd;
pub use survey::Sources;

use crate::{
    amqp::{Address, Name},
    picture::{
        Places, Rect,
        layout::{CONSUMER, EXCHANGE, PRODUCER, QUEUE},
    },
    sim::{BindingSpec, NodeId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Producer,
    Exchange,
    Queue,
    Consumer,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Producer, Self::Exchange, Self::Queue, Self::Consumer];

    pub fn size(self) -> (i32, i32) {
        [PRODUCER, EXCHANGE, QUEUE, CONSUMER][self as usize]
    }

    pub fn is_in_the_broker(self) -> bool {
        matches!(self, Self::Exchange | Self::Queue)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vertex {
    pub id: NodeId,
    pub kind: Kind,
    pub vhost: Name,
}

impl Vertex {
    pub fn rect(&self, places: &Places) -> Rect {
        Rect::around(places[&self.id], self.kind.size())
    }
}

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

/// It runs the way that messages go. Its ends are indexes of the graph's nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub id: LinkId,
    pub from: usize,
    pub to: usize,
    pub has_label: bool,
    /// How many links it is drawn for: more than one at the head of a bundle, and none inside it.
    pub stands_for: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub vhosts: Vec<Name>,
    /// The scenario's own, and the exchanges that they mention.
    pub nodes: Vec<Vertex>,
    pub edges: Vec<Edge>,
    indexes: BTreeMap<NodeId, usize>,
    edge_indexes: BTreeMap<LinkId, usize>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        (&self.vhosts, &self.nodes, &self.edges) == (&other.vhosts, &other.nodes, &other.edges)
    }
}

impl Graph {
    /// The nodes of one virtual host that are kept, by their indexes, and the links between them.
    pub fn part(&self, vhost: &Name, keeps: impl Fn(usize) -> bool) -> Self {
        let mut part = Self { vhosts: vec![vhost.clone()], ..Self::default() };
        let kept = |(index, it): (usize, &Vertex)| {
            (it.vhost == *vhost && keeps(index)).then(|| part.add(it.id.clone(), it.kind, vhost))
        };
        let indexes: Vec<_> = self.nodes.iter().enumerate().map(kept).collect();
        let inside =
            |edge: &Edge| Some(Edge { from: indexes[edge.from]?, to: indexes[edge.to]?, ..edge.clone() });
        part.edges = self.edges.iter().filter_map(inside).collect();
        part.index_edges();
        part
    }

    /// Of links that are the same, the first stays.
    fn index_edges(&mut self) {
        let indexes = &mut self.edge_indexes;
        self.edges.retain(|edge| {
            let next = indexes.len();
            *indexes.entry(edge.id.clone()).or_insert_with(|| next) == next
        });
    }

    /// Of many bindings between two nodes, the last are drawn as one.
    fn bundle(&mut self) {
        const LISTED: usize = 8;
        let mut parallel = BTreeMap::<_, Vec<&mut Edge>>::new();
        for edge in self.edges.iter_mut().filter(|it| matches!(it.id, LinkId::Binding(_))) {
            parallel.entry((edge.from, edge.to)).or_default().push(edge);
        }
        for mut edges in parallel.into_values().filter(|it| it.len() > 2 * LISTED) {
            let rest = edges.split_off(LISTED + 1);
            (edges[LISTED].has_label, edges[LISTED].stands_for) = (true, 1 + rest.len());
            rest.into_iter().for_each(|edge| (edge.has_label, edge.stands_for) = (false, 0));
        }
    }

    pub fn index(&self, id: &NodeId) -> Option<usize> {
        self.indexes.get(id).copied()
    }

    pub fn node(&self, id: &NodeId) -> Option<&Vertex> {
        self.index(id).map(|index| &self.nodes[index])
    }

    /// Where a link starts and where it ends.
    pub fn ends(&self, link: &LinkId) -> Option<[&Vertex; 2]> {
        let edge = &self.edges[*self.edge_indexes.get(link)?];
        Some([&self.nodes[edge.from], &self.nodes[edge.to]])
    }

    fn add(&mut self, id: NodeId, kind: Kind, vhost: &Name) -> usize {
        *self.indexes.entry(id.clone()).or_insert_with(|| {
            self.nodes.push(Vertex { id, kind, vhost: vhost.clone() });
            self.nodes.len() - 1
        })
    }
}
