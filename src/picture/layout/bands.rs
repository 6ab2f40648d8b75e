//! The rows of the layout in columns. Nodes go by their indexes in the graph.

use crate::picture::{Edge, Graph, Kind, LinkId};

/// A queue with the links into it and the consumers that sit beside it.
pub(super) struct Band<'a> {
    /// The last band may have none, and then it holds the consumers that read no queue.
    pub queue: Option<usize>,
    pub links: Vec<&'a Edge>,
    pub consumers: Vec<usize>,
}

impl Graph {
    pub(super) fn nodes_of(&self, kind: Kind) -> Vec<usize> {
        (0..self.nodes.len()).filter(|node| self.nodes[*node].kind == kind).collect()
    }

    pub(super) fn edges_into(&self, node: usize) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(move |edge| edge.to == node)
    }

    pub(super) fn edge_from(&self, node: usize) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.from == node)
    }

    /// The link by which an RPC client gets its replies from a queue.
    pub(super) fn replies_to(&self, producer: usize) -> Option<&Edge> {
        self.edges_into(producer).find(|edge| matches!(edge.id, LinkId::Deliver { .. }))
    }

    /// The link by which an RPC server sends its replies.
    pub(super) fn reply_from(&self, consumer: usize) -> Option<&Edge> {
        self.edge_from(consumer).filter(|edge| matches!(edge.id, LinkId::Reply(_)))
    }

    /// Gives a band for each queue but those that hold replies. A consumer sits beside the first that it reads.
    pub(super) fn bands(&self) -> Vec<Band<'_>> {
        let replies =
            self.nodes_of(Kind::Producer).into_iter().filter_map(|producer| self.replies_to(producer));
        let reply_queues: Vec<_> = replies.map(|edge| edge.from).collect();
        let home_of = |consumer| {
            self.edges_into(consumer).map(|edge| edge.from).filter(|it| !reply_queues.contains(it)).min()
        };
        let homes: Vec<_> = self.nodes_of(Kind::Consumer).into_iter().map(|it| (it, home_of(it))).collect();
        let band = |queue: Option<usize>| Band {
            queue,
            links: queue.into_iter().flat_map(|queue| self.edges_into(queue)).collect(),
            consumers: homes.iter().filter(|(_, home)| *home == queue).map(|(node, _)| *node).collect(),
        };
        let queues = self.nodes_of(Kind::Queue).into_iter().filter(|queue| !reply_queues.contains(queue));
        let without_a_queue = Some(band(None)).filter(|band| !band.consumers.is_empty());
        queues.map(Some).map(band).chain(without_a_queue).collect()
    }
}
