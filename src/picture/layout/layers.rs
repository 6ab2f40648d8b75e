//! The columns and rows of nodes that belong together. Messages flow to the right, and a dead letter starts
//! again from the left, so a link that leads back has no say in where a node goes.

use super::{routes::label_row, trunks::runs_back};
use crate::picture::{Edge, Graph, Kind, LinkId, Point, graph::WIDEST_LABEL, lines_cross, point};

/// A longer chain of exchanges is folded into this many columns.
const DEEPEST: usize = 6;
/// The gap before the first exchange and before the consumers. Each has the edge of the broker in it.
const OUTER_GAPS: (i32, i32) = (116, 78);
/// The gap before a column in the broker: at the least, and beside its widest label.
const INNER_GAP: (i32, i32) = (204, 96);
/// The same in a picture that is short of room.
const CLOSE_GAP: (i32, i32) = (100, 76);
/// A trunk runs in front of the labels of a crowd.
const CROWDED_GAP: i32 = 270;
/// In a crowd, a link that leads back from a node has its label in this room below it.
const LANE: i32 = 20;
/// A queue has this much of its height only for a message that it loses.
const LOSS: i32 = 16;
/// With more links than this, counting their crossings would take too long.
const MOST_UNTANGLED: usize = 60;
const ROUNDS: usize = 4;
/// So few queues have the room to stand level with their exchanges.
const FEW_QUEUES: usize = 3;

/// The room that a node takes in its column, with what it shows above and below.
pub(super) fn least_height(kind: Kind) -> i32 {
    match kind {
        Kind::Producer => 102,
        Kind::Exchange => 164,
        Kind::Queue => 120,
        Kind::Consumer => 112,
    }
}

pub(super) struct Layers<'a> {
    pub graph: &'a Graph,
    /// A queue that nobody reads stands right after its exchanges, rather than in line with the other queues.
    pub has_early_queues: bool,
    /// Each gap in the broker has room for the widest label that there could be.
    pub expects_labels: bool,
    pub outgoing: Vec<Vec<&'a Edge>>,
    pub incoming: Vec<Vec<&'a Edge>>,
    is_crowded: bool,
    /// For each exchange, how many come before it.
    depths: Vec<usize>,
    columns: Vec<usize>,
    pub places: Vec<Point>,
}

impl<'a> Layers<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let count = graph.nodes.len();
        let (mut outgoing, mut incoming) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for edge in graph.edges.iter().filter(|edge| edge.stands_for > 0) {
            outgoing[edge.from].push(edge);
            incoming[edge.to].push(edge);
        }
        let mut layers = Self {
            graph,
            has_early_queues: false,
            expects_labels: false,
            outgoing,
            incoming,
            is_crowded: graph.is_crowded(),
            depths: vec![0; count],
            columns: vec![0; count],
            places: vec![Point::default(); count],
        };
        layers.find_depths();
        layers
    }

    pub fn kind(&self, node: usize) -> Kind {
        self.graph.nodes[node].kind
    }

    pub fn height(&self, node: usize) -> i32 {
        let labels: i32 = self.arrivals(node).map(label_row).sum();
        let loops = self.outgoing[node].iter().filter(|edge| runs_back(self.graph, edge)).count() as i32;
        least_height(self.kind(node)).max(labels + 32) + if self.is_crowded { loops * LANE } else { 0 }
    }

    /// The part of its height that lies below its middle. A queue that only passes dead letters on needs less.
    fn below(&self, node: usize) -> i32 {
        let passes_on = !self.is_crowded
            && self.height(node) == least_height(Kind::Queue)
            && matches!(self.outgoing[node][..], [Edge { id: LinkId::DeadLetter(_), .. }]);
        self.height(node) / 2 - if passes_on { LOSS } else { 0 }
    }

    /// The links that come to the node from the left.
    pub fn arrivals(&self, node: usize) -> impl Iterator<Item = &'a Edge> {
        self.incoming[node].iter().copied().filter(|edge| !runs_back(self.graph, edge))
    }

    /// An exchange lies one column beyond the last that leads to it. A cycle is entered at its first.
    fn find_depths(&mut self) {
        let count = self.depths.len();
        let exchanges = (0..count).filter(|node| self.kind(*node) == Kind::Exchange);
        let (fed, roots): (Vec<_>, Vec<_>) =
            exchanges.partition(|node| self.arrivals(*node).any(|it| self.kind(it.from) == Kind::Exchange));
        // A search in depth finishes an exchange after all that it leads to, unless that closes a cycle.
        let (mut finished, mut is_waiting) = (Vec::new(), vec![false; count]);
        let mut stack: Vec<_> = roots.into_iter().chain(fed).rev().map(|node| (node, false)).collect();
        while let Some((node, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(node);
            } else if self.kind(node) == Kind::Exchange && !std::mem::replace(&mut is_waiting[node], true) {
                stack.push((node, true));
                stack.extend(self.outgoing[node].iter().map(|edge| (edge.to, false)));
            }
        }
        for node in finished.into_iter().rev() {
            is_waiting[node] = false;
            for edge in self.outgoing[node].iter().filter(|edge| is_waiting[edge.to]) {
                self.depths[edge.to] = self.depths[edge.to].max(self.depths[node] + 1).min(DEEPEST);
            }
        }
    }

    /// Gives these nodes their columns, each as far from the one before as its labels need.
    pub fn give_columns(&mut self, nodes: &[usize]) {
        let queues = 2 + nodes.iter().map(|node| self.depths[*node]).max().unwrap_or(0);
        let mut widths = vec![Kind::Exchange.size().0; queues + 2];
        widths[0] = Kind::Producer.size().0;
        widths[queues] = Kind::Queue.size().0;
        let (least, beside_label) = if self.has_early_queues { CLOSE_GAP } else { INNER_GAP };
        let least = if self.expects_labels { WIDEST_LABEL + beside_label } else { least };
        let mut gaps = vec![if self.is_crowded { CROWDED_GAP } else { least }; queues + 2];
        for &node in nodes {
            let is_read = || self.outgoing[node].iter().any(|edge| !self.kind(edge.to).is_in_the_broker());
            let column = match self.kind(node) {
                Kind::Producer => 0,
                Kind::Exchange => 1 + self.depths[node],
                Kind::Queue if self.has_early_queues && !is_read() => {
                    self.arrivals(node).map(|edge| 2 + self.depths[edge.from]).max().unwrap_or(2)
                }
                Kind::Queue => queues,
                Kind::Consumer => queues + 1,
            };
            self.columns[node] = column;
            widths[column] = widths[column].max(self.kind(node).size().0);
            gaps[column] =
                self.arrivals(node).map(|edge| edge.label_width + beside_label).fold(gaps[column], i32::max);
        }
        (gaps[1], gaps[queues + 1]) = OUTER_GAPS;
        let mut lefts = vec![-widths[0] / 2];
        (1..widths.len()).for_each(|at| lefts.push(lefts[at - 1] + widths[at - 1] + gaps[at]));
        for &node in nodes {
            self.places[node].x = lefts[self.columns[node]] + self.kind(node).size().0 / 2;
        }
    }

    /// The last queues are stacked in their order, and each other column lines up with its neighbours. Another
    /// order is taken only if fewer links cross.
    pub fn give_rows(&mut self, nodes: &[usize]) {
        let mut columns = vec![Vec::new(); DEEPEST + 4];
        nodes.iter().for_each(|node| columns[self.columns[*node]].push(*node));
        let is_in_the_broker =
            |column: &Vec<usize>| column.iter().any(|it| self.kind(*it).is_in_the_broker());
        let last = columns.iter().rposition(is_in_the_broker).unwrap_or(0);
        let links: Vec<_> = nodes.iter().flat_map(|node| self.arrivals(*node)).collect();
        self.line_up(&mut columns, last);
        if links.len() > MOST_UNTANGLED {
            return;
        }
        let rows = |layers: &Self| Vec::from_iter(nodes.iter().map(|node| layers.places[*node].y));
        let mut best = (self.crossings(&links), rows(self));
        for _ in 0..ROUNDS * usize::from(best.0 > 0) {
            columns[..=last].iter_mut().for_each(|column| self.follow(column, false));
            self.line_up(&mut columns, last);
            let crossings = self.crossings(&links);
            if crossings < best.0 {
                best = (crossings, rows(self));
            }
        }
        nodes.iter().zip(best.1).for_each(|(node, row)| self.places[*node].y = row);
        let mut crossings = best.0;
        for _ in 0..ROUNDS {
            for column in &mut columns {
                column.sort_by_cached_key(|node| self.places[*node].y);
                for at in (1..column.len()).take_while(|_| best.0 > 0) {
                    self.swap(column, at);
                    match self.crossings(&links) {
                        fewer if fewer < crossings => crossings = fewer,
                        _ => self.swap(column, at),
                    }
                }
            }
        }
    }

    /// Makes a node change places with the one above it, in the room that the two of them take.
    fn swap(&mut self, column: &mut [usize], at: usize) {
        let [upper, lower] = [column[at - 1], column[at]];
        let [above, below] =
            [self.height(lower) / 2 - self.height(upper) / 2, self.below(lower) - self.below(upper)];
        (self.places[lower].y, self.places[upper].y) =
            (self.places[upper].y + above, self.places[lower].y + below);
        column.swap(at - 1, at);
    }

    fn line_up(&mut self, columns: &mut [Vec<usize>], last: usize) {
        columns[last].iter().for_each(|node| self.places[*node].y = 0);
        self.stack(&columns[last]);
        columns[..last].iter_mut().rev().for_each(|column| self.follow(column, true));
        let loose = last + usize::from(columns[last].len() > FEW_QUEUES);
        columns[loose..].iter_mut().for_each(|column| self.follow(column, false));
    }

    /// Puts each node of a column level with its neighbours on one side or, if it has none, under the one before.
    fn follow(&mut self, column: &mut [usize], looks_right: bool) {
        let mut row = None;
        let wishes = column.iter().map(|&node| {
            let links = if looks_right { &self.outgoing[node] } else { &self.incoming[node] };
            let onward = links.iter().filter(|edge| self.columns[edge.from] < self.columns[edge.to]);
            let rows: Vec<_> =
                onward.map(|edge| i64::from(self.places[edge.from + edge.to - node].y)).collect();
            let below = row.map(|row| row + i64::from(self.height(node)));
            row = rows.iter().sum::<i64>().checked_div(rows.len() as i64).or(below);
            row
        });
        let wishes: Vec<_> = wishes.collect();
        let first = wishes.iter().find_map(|wish| *wish).unwrap_or(0);
        column
            .iter()
            .zip(wishes)
            .for_each(|(node, wish)| self.places[*node].y = wish.unwrap_or(first) as i32);
        column.sort_by_cached_key(|node| self.places[*node].y);
        self.stack(column);
    }

    /// Nodes that would overlap in the rows that they have form a group, which lies where they are on average.
    fn stack(&mut self, column: &[usize]) {
        struct Group {
            count: i64,
            /// The sum of the tops that its nodes wish for it.
            tops: i64,
            height: i64,
        }
        let mut groups: Vec<Group> = Vec::new();
        for &node in column {
            let [half, below] = [self.height(node) / 2, self.below(node)].map(i64::from);
            let mut group =
                Group { count: 1, tops: i64::from(self.places[node].y) - half, height: half + below };
            while let Some(above) =
                groups.pop_if(|it| it.tops / it.count + it.height > group.tops / group.count)
            {
                let tops = above.tops + group.tops - group.count * above.height;
                group = Group { count: above.count + group.count, tops, height: above.height + group.height };
            }
            groups.push(group);
        }
        let mut nodes = column.iter().copied();
        for group in groups {
            let mut top = (group.tops / group.count) as i32;
            for node in nodes.by_ref().take(group.count as usize) {
                self.places[node].y = top + self.height(node) / 2;
                top = self.places[node].y + self.below(node);
            }
        }
    }

    fn crossings(&self, links: &[&Edge]) -> usize {
        let side = |node: usize, side: i32| self.places[node] + point(side * self.kind(node).size().0 / 2, 0);
        let lines: Vec<_> = links.iter().map(|edge| [side(edge.from, 1), side(edge.to, -1)]).collect();
        let with_earlier =
            |at: usize| lines[..at].iter().filter(|line| lines_cross(**line, lines[at])).count();
        (0..lines.len()).map(with_earlier).sum()
    }
}
