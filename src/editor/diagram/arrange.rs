//! Automatic layout: producers, exchanges, queues and consumers in columns, and virtual hosts one below
//! another. Messages flow to the right, so every link that runs back is part of a loop or a later stage.

use std::collections::VecDeque;

use super::{Edge, Graph, Kind, Places, Vertex, boxes, footprint, routes::LABEL_ROW};
use crate::{
    amqp::Name,
    editor::picture::{Point, Rect, point},
    ordered::{SortedMap, sort_by_key},
};

const FIRST_EXCHANGE: i32 = 250;
const EXCHANGE_TO_EXCHANGE: i32 = 330;
const EXCHANGE_TO_QUEUE: i32 = 410;
const QUEUE_TO_CONSUMER: i32 = 280;
/// Room for a link that runs back from a node.
const LANE: i32 = 20;
/// A longer chain of exchanges is folded into this many columns.
const DEEPEST: usize = 6;

fn least_height(kind: Kind) -> i32 {
    [90, 134, 134, 100][kind as usize]
}

/// The middle of the column, when exchanges stand `depth` deep.
fn column(kind: Kind, depth: usize) -> i32 {
    let exchange = FIRST_EXCHANGE + EXCHANGE_TO_EXCHANGE * depth as i32;
    [0, exchange, exchange + EXCHANGE_TO_QUEUE, exchange + EXCHANGE_TO_QUEUE + QUEUE_TO_CONSUMER]
        [kind as usize]
}

struct Plan<'a> {
    graph: &'a Graph,
    outgoing: Vec<Vec<&'a Edge>>,
    incoming: Vec<Vec<&'a Edge>>,
    depths: Vec<usize>,
    rows: Vec<Option<i32>>,
}

pub fn arrange(graph: &Graph) -> Places {
    let mut plan = Plan::new(graph);
    plan.find_depths();
    let mut members = SortedMap::<&Name, Vec<usize>>::new();
    plan.flow_order()
        .into_iter()
        .for_each(|node| members.get_or_default(&graph.nodes[node].vhost).push(node));
    let deepest = plan.depths.iter().copied().max().unwrap_or(0);

    let (mut places, mut top) = (Places::new(), None);
    for nodes in graph.vhosts.iter().filter_map(|vhost| members.get(vhost)) {
        plan.give_rows(nodes, deepest);
        let edge =
            |side: i32| nodes.iter().map(|it| side * plan.row(*it) + plan.height(*it) / 2).max().unwrap_or(0);
        let shift = top.map_or(0, |top| top + edge(-1));
        for &node in nodes {
            let Vertex { id, kind, .. } = &graph.nodes[node];
            let depth = if *kind == Kind::Exchange { plan.depths[node] } else { deepest };
            places.insert(id.clone(), point(column(*kind, depth), plan.row(node) + shift));
        }
        top = Some(shift + edge(1) + 2 * boxes::GAP);
    }
    places
}

impl<'a> Plan<'a> {
    fn new(graph: &'a Graph) -> Self {
        let count = graph.nodes.len();
        let (mut outgoing, mut incoming) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for edge in &graph.edges {
            outgoing[edge.from].push(edge);
            incoming[edge.to].push(edge);
        }
        Self { graph, outgoing, incoming, depths: vec![0; count], rows: vec![None; count] }
    }

    fn kind(&self, node: usize) -> Kind {
        self.graph.nodes[node].kind
    }

    fn row(&self, node: usize) -> i32 {
        self.rows[node].unwrap_or(0)
    }

    fn height(&self, node: usize) -> i32 {
        let labels = self.incoming[node].iter().filter(|edge| edge.has_label).count() as i32;
        let runs_back = |edge: &&&Edge| self.kind(edge.to) < self.kind(node);
        let lanes = self.outgoing[node].iter().filter(runs_back).count() as i32;
        least_height(self.kind(node)).max(labels * LABEL_ROW + 50) + lanes * LANE
    }

    /// The order in which messages first come to the nodes, so that what belongs together lies together.
    fn flow_order(&self) -> Vec<usize> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.rows.len()]);
        for start in 0..seen.len() {
            let mut stack = Vec::new();
            let mut found = vec![start];
            loop {
                found.retain(|node| !std::mem::replace(&mut seen[*node], true));
                order.extend(&found);
                stack.extend(found.into_iter().rev());
                let Some(node) = stack.pop() else { break };
                found = self.outgoing[node].iter().map(|edge| edge.to).collect();
            }
        }
        order
    }

    /// An exchange lies one column beyond the nearest that leads to it. A cycle is entered at its first.
    fn find_depths(&mut self) {
        let exchanges = (0..self.rows.len()).filter(|node| self.kind(*node) == Kind::Exchange);
        let is_fed =
            |node: &usize| self.incoming[*node].iter().any(|it| self.kind(it.from) == Kind::Exchange);
        let (fed, roots): (Vec<_>, Vec<_>) = exchanges.partition(is_fed);
        let mut seen = vec![false; self.rows.len()];
        for start in roots.into_iter().chain(fed) {
            let mut waiting = VecDeque::from([(start, 0)]);
            while let Some((node, depth)) = waiting.pop_front() {
                if self.kind(node) == Kind::Exchange && !std::mem::replace(&mut seen[node], true) {
                    self.depths[node] = depth.min(DEEPEST);
                    waiting.extend(self.outgoing[node].iter().map(|edge| (edge.to, depth + 1)));
                }
            }
        }
    }

    /// Queues are stacked first, and each other column lines up with those that have their rows.
    fn give_rows(&mut self, nodes: &[usize], deepest: usize) {
        let exchanges = (0..=deepest).rev().map(|depth| (Kind::Exchange, depth));
        for place in
            [(Kind::Queue, 0), (Kind::Consumer, 0)].into_iter().chain(exchanges).chain([(Kind::Producer, 0)])
        {
            let column = nodes.iter().filter(|it| (self.kind(**it), self.depths[**it]) == place);
            let mut last = 0;
            let wish = |node: &usize| {
                last = self.wished_row(*node).unwrap_or(last);
                (*node, last)
            };
            let mut wishes: Vec<_> = column.map(wish).collect();
            sort_by_key(&mut wishes, |(_, wish)| *wish);
            self.stack(&wishes);
        }
    }

    fn wished_row(&self, node: usize) -> Option<i32> {
        let rows: Vec<_> = match self.kind(node) {
            Kind::Consumer => self.incoming[node].iter().filter_map(|edge| self.rows[edge.from]).collect(),
            _ => self.outgoing[node].iter().filter_map(|edge| self.rows[edge.to]).collect(),
        };
        Some((rows.iter().min()? + rows.iter().max()?) / 2).filter(|_| self.kind(node) != Kind::Queue)
    }

    /// Nodes that would overlap form a block, which lies where they wish to be on average.
    fn stack(&mut self, wishes: &[(usize, i32)]) {
        struct Block {
            count: i64,
            /// The sum of the tops that its nodes wish for it.
            tops: i64,
            height: i64,
        }
        let mut blocks: Vec<Block> = Vec::new();
        for &(node, wish) in wishes {
            let height = i64::from(self.height(node));
            let mut block = Block { count: 1, tops: i64::from(wish) - height / 2, height };
            while let Some(above) =
                blocks.pop_if(|it| it.tops / it.count + it.height > block.tops / block.count)
            {
                let tops = above.tops + block.tops - block.count * above.height;
                block = Block { count: above.count + block.count, tops, height: above.height + block.height };
            }
            blocks.push(block);
        }
        let mut nodes = wishes.iter().map(|(node, _)| *node);
        for block in blocks {
            let mut top = (block.tops / block.count) as i32;
            for node in nodes.by_ref().take(block.count as usize) {
                self.rows[node] = Some(top + self.height(node) / 2);
                top += self.height(node);
            }
        }
    }
}

/// Gives a place to each node that has none: under the others of its kind. With many, all is arranged anew.
pub fn place_newcomers(graph: &Graph, places: &mut Places) {
    const FEW: usize = 8;
    let newcomers: Vec<_> = graph.nodes.iter().filter(|node| !places.contains_key(&node.id)).collect();
    if newcomers.len() > FEW || (newcomers.len() > 1 && newcomers.len() == graph.nodes.len()) {
        return arrange(graph).iter().for_each(|(id, place)| _ = places.insert(id.clone(), *place));
    }
    for node in &newcomers {
        let place = free_place(graph, places, node);
        places.insert(node.id.clone(), place);
    }
    if !newcomers.is_empty() {
        boxes::keep_vhosts_apart(graph, places);
    }
}

fn free_place(graph: &Graph, places: &Places, node: &Vertex) -> Point {
    let placed = || graph.nodes.iter().filter(|it| places.contains_key(&it.id));
    let neighbours = || placed().filter(|it| it.vhost == node.vhost).map(|it| (it.kind, places[&it.id]));
    let last_of_kind = neighbours().filter(|(kind, _)| *kind == node.kind).max_by_key(|(_, place)| place.y);
    let mut place =
        last_of_kind.map(|(_, place)| place + point(0, least_height(node.kind))).unwrap_or_else(|| {
            let below_all = || placed().map(|it| places[&it.id].y + 250).max().unwrap_or(0);
            point(
                column(node.kind, 0),
                neighbours().map(|(_, place)| place.y).min().unwrap_or_else(below_all),
            )
        });
    let taken: Vec<_> = placed().map(|it| footprint(it.kind, it.rect(places)).grown(8, 8)).collect();
    while taken.iter().any(|it| it.overlaps(footprint(node.kind, Rect::around(place, node.kind.size())))) {
        place.y += least_height(node.kind);
    }
    place
}
