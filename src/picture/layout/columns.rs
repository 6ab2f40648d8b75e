//! The layout of the pattern pages: clients at the sides, the broker between them, a row for each queue.

use super::{CONSUMER, EXCHANGE, EXCHANGE_SLANT, Layout, LinkRoute, PRODUCER, QUEUE, bands::Band, spread};
use crate::{
    broker::ExchangeKind,
    picture::{Edge, Graph, Kind, Path, Point, Rect, point},
};

const ROW: i32 = 120;
/// A consumer and what it loses need no more, so this is the row of a queue with one reader.
const CLOSE_ROW: i32 = 106;
/// Queues spread out as far as this while there are few.
const WIDEST_ROW: i32 = 150;
const CALLER_ROW: i32 = 164;
const BINDING_ROW: i32 = 32;
/// Room for the broker's caption, and for the key above an exchange.
const TOP: i32 = 34;
const LEAST_HEIGHT: i32 = 270;

/// The left edges and widths of the columns.
struct Columns {
    broker: (i32, i32),
    reply_queue: (i32, i32),
    exchange: i32,
    /// Where the labels of bindings lie.
    label: (i32, i32),
    queue: (i32, i32),
    consumer: i32,
}

const ONE_WAY: Columns = Columns {
    broker: (180, 664),
    reply_queue: (0, 0),
    exchange: 212,
    label: (416, 130),
    queue: (596, QUEUE.0),
    consumer: 896,
};

/// Narrower, and so drawn larger, where there are no binding keys to make room for.
const KEYLESS: Columns = Columns {
    broker: (186, 564),
    reply_queue: (0, 0),
    exchange: 206,
    label: (406, 24),
    queue: (502, QUEUE.0),
    consumer: 806,
};

const ROUND_TRIP: Columns = Columns {
    broker: (184, 716),
    reply_queue: (204, 160),
    exchange: 518,
    label: (676, 16),
    queue: (724, 160),
    consumer: 946,
};

impl Band<'_> {
    fn height(&self) -> i32 {
        let rows =
            if self.consumers.len() == 1 { CLOSE_ROW } else { ROW * self.consumers.len().max(1) as i32 };
        rows.max(BINDING_ROW * self.links.len() as i32 + 24)
    }
}

/// A layout that is being filled column by column.
struct Builder<'a> {
    graph: &'a Graph,
    columns: Columns,
    layout: Layout,
}

impl Layout {
    /// Gives `None` if the graph has a link that has no place in columns, such as one to a dead-letter exchange.
    pub(super) fn in_columns(graph: &Graph) -> Option<Self> {
        let producers = graph.nodes_of(Kind::Producer);
        let exchanges = graph.nodes_of(Kind::Exchange);
        let mut exchange_kinds = graph.nodes.iter().filter_map(|node| node.exchange_kind);
        let (columns, producer_row) = if producers.iter().any(|it| graph.replies_to(*it).is_some()) {
            (ROUND_TRIP, CALLER_ROW)
        } else if exchange_kinds.any(ExchangeKind::reads_routing_key) {
            (ONE_WAY, ROW)
        } else {
            (KEYLESS, ROW)
        };
        let bands = graph.bands();

        let bands_height: i32 = bands.iter().map(Band::height).sum();
        let left_height = (producer_row * producers.len() as i32).max(CALLER_ROW * exchanges.len() as i32);
        let height = TOP + bands_height.max(left_height).max(LEAST_HEIGHT) + 8;
        let middle = (TOP + height - 8) / 2;
        let broker = Rect { x: columns.broker.0, y: 0, width: columns.broker.1, height };
        let layout = Self {
            bounds: Rect { x: 0, y: 0, width: columns.consumer + CONSUMER.0, height },
            vhosts: vec![(graph.vhosts[0].clone(), broker)],
            ..Self::default()
        };
        let mut builder = Builder { graph, columns, layout };

        for (index, exchange) in exchanges.iter().enumerate() {
            let row = middle + spread(index, exchanges.len(), CALLER_ROW);
            builder.place(*exchange, Rect::centred_on_row(builder.columns.exchange, row, EXCHANGE));
        }
        builder.place_producers(&producers, middle, producer_row)?;
        let count = bands.len().max(1) as i32;
        let air = ((LEAST_HEIGHT - bands_height) / count).clamp(0, WIDEST_ROW - ROW);
        let mut top = middle - (bands_height + count * air) / 2;
        for band in &bands {
            builder.place_band(band, top + (band.height() + air) / 2);
            top += band.height() + air;
        }
        graph.nodes_of(Kind::Consumer).into_iter().for_each(|consumer| builder.link_consumer(consumer));
        Some(builder.layout).filter(|layout| layout.has_all_of(graph))
    }
}

impl Builder<'_> {
    fn place(&mut self, node: usize, rect: Rect) {
        self.layout.nodes.insert(self.graph.nodes[node].id.clone(), rect);
    }

    fn rect(&self, node: usize) -> Rect {
        self.layout.nodes[&self.graph.nodes[node].id]
    }

    fn link(&mut self, edge: &Edge, points: &[Point], label: Point) {
        self.layout.links.insert(edge.id.clone(), LinkRoute { path: Path::level(points), label });
    }

    /// An RPC client's reply queue lies just below the path of its requests, so that nothing crosses.
    fn place_producers(&mut self, producers: &[usize], middle: i32, pitch: i32) -> Option<()> {
        let graph = self.graph;
        let count = producers.len();
        for (index, &producer) in producers.iter().enumerate() {
            let row = middle + spread(index, count, pitch);
            let rect = Rect::centred_on_row(0, row, PRODUCER);
            self.place(producer, rect);
            let publish = graph.edge_from(producer)?;
            let exchange = self.rect(publish.to);
            let Some(deliver) = graph.replies_to(producer) else {
                self.link(publish, &[rect.right_port(0), exchange.left_port(0)], Point::default());
                continue;
            };

            let (left, width) = self.columns.reply_queue;
            let queue = Rect::centred_on_row(left, row + 14, (width, QUEUE.1));
            self.place(deliver.from, queue);
            let port = |index| {
                let offset = spread(index, 2 * count, 36 / count as i32);
                exchange.left_port(offset) + point(offset.abs() * EXCHANGE_SLANT * 2 / EXCHANGE.1, 0)
            };
            let lane = row - 48;
            let bend = queue.right() + 104;
            let requests = [rect.right_port(-12), point(queue.x, lane), point(bend, lane), port(2 * index)];
            self.link(publish, &requests, Point::default());
            let replies = [port(2 * index + 1), point(bend, row + 14), queue.right_port(0)];
            let by_name = graph.edges_into(deliver.from).find(|edge| edge.from == publish.to)?;
            self.link(by_name, &replies, point(bend - 46, row + 14));
            self.link(deliver, &[queue.left_port(0), rect.right_port(14)], Point::default());
        }
        Some(())
    }

    fn place_band(&mut self, band: &Band, middle: i32) {
        for (index, consumer) in band.consumers.iter().enumerate() {
            let row = middle + spread(index, band.consumers.len(), ROW);
            self.place(*consumer, Rect::centred_on_row(self.columns.consumer, row, CONSUMER));
        }
        let Some(node) = band.queue else { return };
        let queue = Rect::centred_on_row(self.columns.queue.0, middle, (self.columns.queue.1, QUEUE.1));
        self.place(node, queue);
        let count = band.links.len();
        let (left, width) = self.columns.label;
        for (index, edge) in band.links.iter().enumerate() {
            let row = middle + spread(index, count, BINDING_ROW);
            let port = queue.left_port(spread(index, count, 36 / count as i32));
            let points =
                [self.rect(edge.from).right_port(0), point(left, row), point(left + width, row), port];
            self.link(edge, &points, point(left + width / 2, row));
        }
    }

    /// An RPC server's replies go back around its queue, on whichever side it is nearer to.
    fn link_consumer(&mut self, consumer: usize) {
        let graph = self.graph;
        let rect = self.rect(consumer);
        let mut last_queue = None;
        for deliver in graph.edges_into(consumer) {
            let queue = *last_queue.insert(self.rect(deliver.from));
            self.link(deliver, &[queue.right_port(0), rect.left_port(0)], Point::default());
        }
        if let Some((queue, reply)) = last_queue.zip(graph.reply_from(consumer)) {
            let side = if rect.centre().y < queue.centre().y { -1 } else { 1 };
            let lane = queue.centre().y + side * 84;
            let exchange = self.rect(reply.to);
            let port =
                point(exchange.right() - EXCHANGE_SLANT * 2 / 3, exchange.centre().y + side * EXCHANGE.1 / 3);
            let points =
                [rect.left_port(side * 24), point(queue.right(), lane), point(queue.x - 20, lane), port];
            self.link(reply, &points, Point::default());
        }
    }
}
