//! Which nodes belong together: connected parts, and what is upstream and downstream of one node.

use std::collections::HashMap;

use super::{Edge, Graph, Kind};
use crate::{
    amqp::{Address, Name},
    broker::Routing,
    picture::LinkId,
    sim::{NodeId, Simulation},
};

/// Whether it is too much to read as one set of columns.
pub fn is_a_crowd(nodes: impl ExactSizeIterator<Item = Kind>, links: usize) -> bool {
    nodes.len() > 24 || links > 100 || nodes.filter(|kind| *kind == Kind::Queue).count() > 12
}

/// The dead letters that are given one key at one exchange, and so take a known way.
struct KeyedRoute {
    from: Vec<usize>,
    exchanges: Vec<usize>,
    to: Vec<usize>,
}

impl Graph {
    pub fn is_crowded(&self) -> bool {
        is_a_crowd(self.nodes.iter().map(|it| it.kind), self.edges.len())
    }

    /// For each node, the first of all that are connected with it.
    pub fn connected_parts(&self) -> Vec<usize> {
        self.connected_by(|_| true)
    }

    /// For each node, the first of all that such links connect it with.
    pub(super) fn connected_by(&self, counts: fn(&Edge) -> bool) -> Vec<usize> {
        fn first(earlier: &mut [usize], mut node: usize) -> usize {
            while earlier[node] != node {
                earlier[node] = earlier[earlier[node]];
                node = earlier[node];
            }
            node
        }
        let mut earlier: Vec<_> = (0..self.nodes.len()).collect();
        for edge in self.edges.iter().filter(|edge| counts(edge)) {
            let [one, other] = [edge.from, edge.to].map(|end| first(&mut earlier, end));
            earlier[one.max(other)] = one.min(other);
        }
        (0..earlier.len()).map(|node| first(&mut earlier, node)).collect()
    }

    /// The order in which messages first come to the nodes, so that what belongs together lies together.
    pub fn flow_order(&self) -> Vec<usize> {
        let mut targets = vec![Vec::new(); self.nodes.len()];
        let mut is_fed = vec![false; self.nodes.len()];
        for edge in &self.edges {
            targets[edge.from].push(edge.to);
            is_fed[edge.to] |= self.nodes[edge.to].kind != Kind::Producer;
        }
        let (mut order, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let sources = (0..seen.len()).filter(|node| !is_fed[*node] && self.nodes[*node].kind < Kind::Queue);
        for start in sources.chain(0..seen.len()) {
            let mut stack = Vec::new();
            let mut found = vec![start];
            loop {
                found.retain(|node| !std::mem::replace(&mut seen[*node], true));
                order.extend(&found);
                stack.extend(found.into_iter().rev());
                let Some(node) = stack.pop() else { break };
                found = std::mem::take(&mut targets[node]);
            }
        }
        order
    }

    /// For each node, whether it is upstream or downstream of this one.
    ///
    /// Dead letters with a key of their own are followed only where that key goes. Otherwise one retry
    /// exchange that all queues share would make everything a relative of everything.
    pub fn relatives(&self, node: usize, simulation: &Simulation) -> Vec<bool> {
        let count = self.nodes.len();
        let mut links = Vec::new();
        let mut keyed_routes = HashMap::new();
        for edge in &self.edges {
            if let Some(address) = dead_letter_address(&edge.id, simulation)
                && let Some(route) =
                    keyed_routes.entry(address).or_insert_with_key(|it| self.keyed_route(it, simulation))
            {
                route.from.push(edge.from);
            } else {
                links.push([edge.from, edge.to]);
            }
        }
        // Each keyed route stands in the search as one more node.
        let keyed_routes: Vec<_> = keyed_routes.into_values().flatten().collect();
        for (stand_in, KeyedRoute { from, exchanges, to }) in (count..).zip(&keyed_routes) {
            links.extend(from.iter().map(|queue| [*queue, stand_in]));
            links.extend(to.iter().map(|queue| [stand_in, *queue]));
            links.extend(exchanges.contains(&node).then_some([stand_in, node]));
        }
        let [down, up] = [0, 1].map(|side| reached(node, count + keyed_routes.len(), &links, side));
        let mut related: Vec<_> = down.into_iter().zip(up).map(|(down, up)| down || up).collect();
        let taken = related.split_off(count);
        for (keyed_route, _) in keyed_routes.iter().zip(taken).filter(|(_, is_taken)| *is_taken) {
            keyed_route.exchanges.iter().for_each(|exchange| related[*exchange] = true);
        }
        related
    }

    fn keyed_route(&self, (exchange, key): &(Address, Name), simulation: &Simulation) -> Option<KeyedRoute> {
        let routing = simulation.broker().route_key(exchange, key).filter(Routing::is_decided_by_key)?;
        let exchanges = routing.hops.iter().map(|hop| NodeId::Exchange(hop.exchange.address.clone()));
        let queues =
            routing.reached.iter().map(|it| NodeId::Queue(simulation.scenario_name(&it.queue).clone()));
        let (exchanges, to) = (exchanges.chain(queues).filter_map(|id| self.index(&id)))
            .partition(|index| self.nodes[*index].kind == Kind::Exchange);
        Some(KeyedRoute { from: Vec::new(), exchanges, to })
    }
}

fn dead_letter_address(link: &LinkId, simulation: &Simulation) -> Option<(Address, Name)> {
    let LinkId::DeadLetter(queue) = link else { return None };
    let settings = &simulation.queue(queue)?.settings;
    Some((queue.sibling(settings.dead_letter_exchange.as_ref()?), settings.dead_letter_key.clone()?))
}

/// Follows each link from its end of this `side` to the other.
fn reached(start: usize, count: usize, links: &[[usize; 2]], side: usize) -> Vec<bool> {
    let mut onward = vec![Vec::new(); count];
    links.iter().for_each(|ends| onward[ends[side]].push(ends[1 - side]));
    let (mut seen, mut pending) = (vec![false; count], vec![start]);
    while let Some(node) = pending.pop() {
        seen[node] = true;
        pending.append(&mut onward[node]);
    }
    seen
}
