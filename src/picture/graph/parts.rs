//! The parts that a large graph is listed by. A part is what bindings and clients connect. One dead-letter or
//! alternate exchange often serves a whole virtual host, so links to those join no parts.

use std::collections::HashMap;

use super::{Edge, Graph, Kind, LinkId};
use crate::{amqp::Name, sim::NodeId};

/// A part is introduced by the names of this many of its other nodes.
const EXAMPLES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct GraphPart {
    pub vhost: Name,
    /// The part goes by the name of its node that has the most links.
    pub hub: NodeId,
    /// It has all the nodes of its virtual host that belong to no other part.
    pub is_the_rest: bool,
    /// How many nodes it has of each [`Kind`].
    pub counts: [usize; 4],
    pub examples: Vec<Name>,
}

fn joins(edge: &Edge) -> bool {
    !matches!(edge.id, LinkId::DeadLetter(_) | LinkId::Alternate(_))
}

impl Graph {
    /// The parts are in the order of their virtual hosts. In each the largest is first, and the rest is last.
    pub fn parts(&self) -> Vec<GraphPart> {
        let (firsts, links) = self.firsts_of_parts();
        let mut nodes: Vec<_> = (0..self.nodes.len()).collect();
        // A client names no part, and of equals an exchange does before a queue.
        let weight = |node: usize| match self.nodes[node].kind {
            Kind::Exchange => 2 * links[node] + 1,
            Kind::Queue => 2 * links[node],
            Kind::Producer | Kind::Consumer => 0,
        };
        nodes.sort_by_cached_key(|node| (firsts[*node], usize::MAX - weight(*node)));
        let part = |nodes: &[usize]| {
            let (hub, is_the_rest) = (&self.nodes[nodes[0]], links[nodes[0]] == 0);
            let others = nodes[usize::from(!is_the_rest)..].iter().map(|node| self.nodes[*node].id.name());
            GraphPart {
                vhost: hub.vhost.clone(),
                hub: hub.id.clone(),
                is_the_rest,
                counts: Kind::ALL.map(|kind| nodes.iter().filter(|it| self.nodes[**it].kind == kind).count()),
                examples: others.filter(|name| !name.is_empty()).take(EXAMPLES).cloned().collect(),
            }
        };
        let mut parts: Vec<_> = nodes.chunk_by(|one, next| firsts[*one] == firsts[*next]).map(part).collect();
        let order: HashMap<_, _> = self.vhosts.iter().cloned().zip(0..).collect();
        let size = |part: &GraphPart| if part.is_the_rest { 0 } else { part.counts.iter().sum::<usize>() };
        parts.sort_by_cached_key(|part| {
            (order.get(&part.vhost).copied().unwrap_or(0_usize), usize::MAX - size(part))
        });
        parts
    }

    /// For each node, whether it is in this one's part, or takes the dead or unroutable messages of that part.
    pub fn part_around(&self, node: usize) -> Vec<bool> {
        let (firsts, _) = self.firsts_of_parts();
        let mut members: Vec<_> = firsts.iter().map(|first| *first == firsts[node]).collect();
        self.edges
            .iter()
            .filter(|edge| firsts[edge.from] == firsts[node])
            .for_each(|edge| members[edge.to] = true);
        members
    }

    /// For each node, the first of its part, and how many links join it to that part.
    fn firsts_of_parts(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut firsts, mut links) = (self.connected_by(joins), vec![0; self.nodes.len()]);
        for edge in self.edges.iter().filter(|edge| joins(edge)) {
            links[edge.from] += 1;
            links[edge.to] += 1;
        }
        let mut rests = HashMap::new();
        for node in (0..links.len()).filter(|node| links[*node] == 0) {
            firsts[node] = *rests.entry(self.nodes[node].vhost.clone()).or_insert(node);
        }
        (firsts, links)
    }
}
