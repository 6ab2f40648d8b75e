//! Which nodes a picture has, and which links between them.

mod build;
mod labels;
mod later;
mod parts;
mod programs;
mod relatives;

use std::{collections::HashMap, rc::Rc};

pub use build::GraphInputs;
pub(super) use labels::WIDEST_LABEL;
pub use parts::GraphPart;
pub(super) use relatives::is_a_crowd;

use crate::{
    amqp::{Address, Name},
    analysis::Origin,
    broker::ExchangeKind,
    picture::{
        Places, Rect,
        layout::{CONSUMER, EXCHANGE, PRODUCER, QUEUE},
    },
    sim::{BindingSpec, NodeId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Producer,
    Exchange,
    Queue,
    Consumer,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Producer, Self::Exchange, Self::Queue, Self::Consumer];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn size(self) -> (i32, i32) {
        match self {
            Self::Producer => PRODUCER,
            Self::Exchange => EXCHANGE,
            Self::Queue => QUEUE,
            Self::Consumer => CONSUMER,
        }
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
    /// Only an exchange has one, and the default exchange does not.
    pub exchange_kind: Option<ExchangeKind>,
    pub origin: Origin,
}

impl Vertex {
    pub fn rect(&self, places: &Places) -> Rect {
        Rect::around(places[&self.id], self.kind.size())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkId {
    /// It leads from a producer, or from a consumer that publishes onward.
    Publish(Name),
    /// It leads from a real program to one of the exchanges that it has published to.
    PublishTo {
        client: Name,
        exchange: Name,
    },
    /// It leads from an RPC server to the default exchange.
    Reply(Name),
    Binding(BindingSpec),
    /// It leads from the default exchange to this queue.
    Implicit(Address),
    Deliver {
        queue: Address,
        client: Name,
    },
    /// It leads from the default exchange straight to an RPC client.
    DirectReply(Name),
    /// It leads from this queue to its dead-letter exchange.
    DeadLetter(Address),
    /// It leads from this exchange to its alternate.
    Alternate(Address),
}

/// A link runs the way that messages go. Its ends are indexes of the graph's nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub id: LinkId,
    pub from: usize,
    pub to: usize,
    /// The most room that its label takes across, in either language. It is 0 if there is no label.
    pub label_width: i32,
    /// How many links it is drawn for: more than one at the head of a bundle, and none inside it.
    pub stands_for: usize,
    pub origin: Origin,
}

impl Edge {
    pub fn has_label(&self) -> bool {
        self.label_width > 0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub vhosts: Vec<Name>,
    /// A built-in exchange, or one that nobody has declared, is here only if a link leads to it or from it.
    pub nodes: Vec<Vertex>,
    pub edges: Vec<Edge>,
    indexes: HashMap<NodeId, usize>,
    edge_indexes: HashMap<LinkId, usize>,
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        (&self.vhosts, &self.nodes, &self.edges) == (&other.vhosts, &other.nodes, &other.edges)
    }
}

impl Graph {
    /// The nodes of one virtual host that are kept, by their indexes, and the links between them.
    pub fn part(&self, vhost: &Name, keeps: impl Fn(usize) -> bool) -> Self {
        let keeps_node = |index: usize| self.nodes[index].vhost == *vhost && keeps(index);
        self.subgraph(vec![vhost.clone()], &keeps_node, |_| true)
    }

    /// The graph without what only the run has.
    pub fn design_part(self: &Rc<Self>) -> Rc<Self> {
        let keeps_node = |index: usize| self.nodes[index].origin != Origin::Run;
        let keeps_edge = |edge: &Edge| edge.origin != Origin::Run;
        if (0..self.nodes.len()).all(keeps_node) && self.edges.iter().all(keeps_edge) {
            return self.clone();
        }
        Rc::new(self.subgraph(self.vhosts.clone(), &keeps_node, keeps_edge))
    }

    fn subgraph(
        &self,
        vhosts: Vec<Name>,
        keeps_node: &dyn Fn(usize) -> bool,
        keeps_edge: fn(&Edge) -> bool,
    ) -> Self {
        let mut part = Self { vhosts, ..Self::default() };
        let kept = |(index, node): (usize, &Vertex)| keeps_node(index).then(|| part.add(node.clone()));
        let indexes: Vec<_> = self.nodes.iter().enumerate().map(kept).collect();
        let inside =
            |edge: &Edge| Some(Edge { from: indexes[edge.from]?, to: indexes[edge.to]?, ..edge.clone() });
        part.edges = self.edges.iter().filter(|edge| keeps_edge(edge)).filter_map(inside).collect();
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
        const MOST_APART: usize = 16;
        // Few enough for several bundles to fit on one screen.
        const LISTED: usize = 3;
        let mut bindings: Vec<_> =
            self.edges.iter_mut().filter(|it| matches!(it.id, LinkId::Binding(_))).collect();
        bindings.sort_by_cached_key(|edge| (edge.from, edge.to));
        let parallel = bindings.chunk_by_mut(|one, next| (one.from, one.to) == (next.from, next.to));
        for edges in parallel.filter(|edges| edges.len() > MOST_APART) {
            let (edges, rest) = edges.split_at_mut(LISTED + 1);
            edges[LISTED].label_width = labels::WIDEST_LABEL;
            edges[LISTED].stands_for = 1 + rest.len();
            for edge in rest {
                edge.label_width = 0;
                edge.stands_for = 0;
            }
        }
    }

    pub fn index(&self, id: &NodeId) -> Option<usize> {
        self.indexes.get(id).copied()
    }

    pub fn node(&self, id: &NodeId) -> Option<&Vertex> {
        self.index(id).map(|index| &self.nodes[index])
    }

    pub fn edge(&self, link: &LinkId) -> Option<&Edge> {
        self.edge_indexes.get(link).map(|index| &self.edges[*index])
    }

    /// Where a link starts and where it ends.
    pub fn ends(&self, link: &LinkId) -> Option<[&Vertex; 2]> {
        self.edge(link).map(|edge| [&self.nodes[edge.from], &self.nodes[edge.to]])
    }

    /// Gives the node's index. A node that is there already stays as it is.
    fn add(&mut self, node: Vertex) -> usize {
        *self.indexes.entry(node.id.clone()).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }
}
