//! Where everything goes: clients at the sides, the broker between them, a row for each queue.

use litemap::LiteMap;

use super::{
    LinkId, NodeId,
    geometry::{Path, Point, Rect, point},
};
use crate::{
    amqp::Name,
    sim::{ConsumerSpec, Scenario},
};

const PRODUCER: (i32, i32) = (136, 60);
const EXCHANGE: (i32, i32) = (116, 88);
const CONSUMER: (i32, i32) = (172, 74);
const QUEUE_HEIGHT: i32 = 44;
/// How far a hexagon's corner is set in from its point.
pub const EXCHANGE_SLANT: i32 = 28;

const ROW: i32 = 100;
/// Queues spread out as far as this while there are few.
const WIDEST_ROW: i32 = 150;
const CALLER_ROW: i32 = 146;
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
    broker: (190, 634),
    reply_queue: (0, 0),
    exchange: 232,
    label: (430, 130),
    queue: (616, 184),
    consumer: 886,
};

/// Narrower, and so drawn larger, where there are no binding keys to make room for.
const KEYLESS: Columns = Columns {
    broker: (196, 524),
    reply_queue: (0, 0),
    exchange: 222,
    label: (420, 24),
    queue: (512, 184),
    consumer: 782,
};

const ROUND_TRIP: Columns = Columns {
    broker: (218, 642),
    reply_queue: (234, 112),
    exchange: 504,
    label: (660, 16),
    queue: (718, 128),
    consumer: 936,
};

#[derive(Debug, Default)]
pub struct Layout {
    pub size: (i32, i32),
    pub broker: Rect,
    pub nodes: LiteMap<NodeId, Rect>,
    pub links: LiteMap<LinkId, Route>,
}

#[derive(Debug)]
pub struct Route {
    pub path: Path,
    pub label: Point,
}

/// A queue with the links into it and the consumers that sit beside it.
struct Band<'a> {
    queue: Option<&'a Name>,
    links: Vec<(Name, LinkId)>,
    consumers: Vec<&'a ConsumerSpec>,
}

impl Band<'_> {
    fn height(&self) -> i32 {
        (ROW * self.consumers.len().max(1) as i32).max(BINDING_ROW * self.links.len() as i32 + 24)
    }
}

/// The offset of item `index` of `count`, when they are `pitch` apart around a middle.
fn spread(index: usize, count: usize, pitch: i32) -> i32 {
    (2 * index as i32 + 1 - count as i32) * pitch / 2
}

impl Layout {
    pub fn of(scenario: &Scenario) -> Self {
        let (columns, producer_row) = if scenario.has_callers() {
            (ROUND_TRIP, CALLER_ROW)
        } else if scenario.exchanges.iter().any(|it| it.kind.reads_routing_key()) {
            (ONE_WAY, ROW)
        } else {
            (KEYLESS, ROW)
        };
        let exchanges = exchanges_in_use(scenario);
        let bands = bands(scenario);

        let bands_height: i32 = bands.iter().map(Band::height).sum();
        let left_height =
            (producer_row * scenario.producers.len() as i32).max(CALLER_ROW * exchanges.len() as i32);
        let height = TOP + bands_height.max(left_height).max(LEAST_HEIGHT) + 8;
        let middle = (TOP + height - 8) / 2;
        let mut layout = Self {
            size: (columns.consumer + CONSUMER.0, height),
            broker: Rect { x: columns.broker.0, y: 0, width: columns.broker.1, height },
            ..Self::default()
        };

        for (index, name) in exchanges.iter().enumerate() {
            let row = middle + spread(index, exchanges.len(), CALLER_ROW);
            layout.nodes.insert(
                NodeId::Exchange(name.clone()),
                Rect::centred_on_row(columns.exchange, row, EXCHANGE),
            );
        }
        layout.place_producers(scenario, &columns, middle, producer_row);
        let count = bands.len().max(1) as i32;
        let air = ((LEAST_HEIGHT - bands_height) / count).clamp(0, WIDEST_ROW - ROW);
        let mut top = middle - (bands_height + count * air) / 2;
        for band in &bands {
            layout.place_band(band, &columns, top + (band.height() + air) / 2);
            top += band.height() + air;
        }
        scenario.consumers.iter().for_each(|consumer| layout.link_consumer(consumer));
        layout
    }

    fn exchange(&self, name: &Name) -> Rect {
        self.nodes[&NodeId::Exchange(name.clone())]
    }

    fn link(&mut self, id: LinkId, points: &[Point], label: Point) {
        self.links.insert(id, Route { path: Path(points.to_vec()), label });
    }

    /// An RPC client's reply queue lies just below the way of its requests, so that nothing crosses.
    fn place_producers(&mut self, scenario: &Scenario, columns: &Columns, middle: i32, pitch: i32) {
        let count = scenario.producers.len();
        for (index, producer) in scenario.producers.iter().enumerate() {
            let row = middle + spread(index, count, pitch);
            let rect = Rect::centred_on_row(0, row, PRODUCER);
            self.nodes.insert(NodeId::Client(producer.name.clone()), rect);
            let (exchange, publish) =
                (self.exchange(&producer.exchange), LinkId::Publish(producer.name.clone()));
            let Some(calls) = &producer.calls else {
                self.link(publish, &[rect.right_port(0), exchange.left_port(0)], Point::default());
                continue;
            };

            let (left, width) = columns.reply_queue;
            let queue = Rect::centred_on_row(left, row + 14, (width, QUEUE_HEIGHT));
            self.nodes.insert(NodeId::Queue(calls.reply_queue.clone()), queue);
            let port = |index| {
                let offset = spread(index, 2 * count, 36 / count as i32);
                point(
                    exchange.x + offset.abs() * EXCHANGE_SLANT * 2 / EXCHANGE.1,
                    exchange.centre().y + offset,
                )
            };
            let (lane, bend) = (row - 44, queue.right() + 104);
            let requests = [rect.right_port(-12), point(queue.x, lane), point(bend, lane), port(2 * index)];
            self.link(publish, &requests, Point::default());
            let replies = [port(2 * index + 1), point(bend, row + 14), queue.right_port(0)];
            self.link(LinkId::Implicit(calls.reply_queue.clone()), &replies, point(bend - 46, row + 14));
            let deliver = LinkId::Deliver { queue: calls.reply_queue.clone(), client: producer.name.clone() };
            self.link(deliver, &[queue.left_port(0), rect.right_port(14)], Point::default());
        }
    }

    fn place_band(&mut self, band: &Band, columns: &Columns, middle: i32) {
        for (index, consumer) in band.consumers.iter().enumerate() {
            let row = middle + spread(index, band.consumers.len(), ROW);
            self.nodes.insert(
                NodeId::Client(consumer.name.clone()),
                Rect::centred_on_row(columns.consumer, row, CONSUMER),
            );
        }
        let Some(name) = band.queue else { return };
        let queue = Rect::centred_on_row(columns.queue.0, middle, (columns.queue.1, QUEUE_HEIGHT));
        self.nodes.insert(NodeId::Queue(name.clone()), queue);
        let (count, (left, width)) = (band.links.len(), columns.label);
        for (index, (exchange, id)) in band.links.iter().enumerate() {
            let row = middle + spread(index, count, BINDING_ROW);
            let port = queue.left_port(spread(index, count, 36 / count as i32));
            let points =
                [self.exchange(exchange).right_port(0), point(left, row), point(left + width, row), port];
            self.link(id.clone(), &points, point(left + width / 2, row));
        }
    }

    /// An RPC server's replies go back around its queue, on whichever side it is nearer to.
    fn link_consumer(&mut self, consumer: &ConsumerSpec) {
        let rect = self.nodes[&NodeId::Client(consumer.name.clone())];
        let mut last_queue = None;
        for name in &consumer.queues {
            let queue = *last_queue.insert(self.nodes[&NodeId::Queue(name.clone())]);
            let deliver = LinkId::Deliver { queue: name.clone(), client: consumer.name.clone() };
            self.link(deliver, &[queue.right_port(0), rect.left_port(0)], Point::default());
        }
        if let Some(queue) = last_queue.filter(|_| consumer.replies) {
            let side = if rect.centre().y < queue.centre().y { -1 } else { 1 };
            let (lane, exchange) = (queue.centre().y + side * 74, self.exchange(&Name::default()));
            let port =
                point(exchange.right() - EXCHANGE_SLANT * 2 / 3, exchange.centre().y + side * EXCHANGE.1 / 3);
            let points =
                [rect.left_port(side * 24), point(queue.right(), lane), point(queue.x - 20, lane), port];
            self.link(LinkId::Publish(consumer.name.clone()), &points, Point::default());
        }
    }
}

fn uses_default_exchange(scenario: &Scenario) -> bool {
    scenario.producers.iter().any(|it| it.exchange.is_empty() || it.calls.is_some())
        || scenario.consumers.iter().any(|consumer| consumer.replies)
}

/// Those that the scenario declares, and the broker's own that it uses.
fn exchanges_in_use(scenario: &Scenario) -> Vec<Name> {
    let default = uses_default_exchange(scenario).then(Name::default);
    let declared = scenario.exchanges.iter().map(|exchange| &exchange.name);
    let used =
        scenario.producers.iter().map(|it| &it.exchange).chain(scenario.bindings.iter().map(|it| &it.source));
    let mut names = Vec::new();
    for name in default.iter().chain(declared).chain(used) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

fn bands(scenario: &Scenario) -> Vec<Band<'_>> {
    let is_for_replies = |queue: &Name| {
        scenario
            .producers
            .iter()
            .filter_map(|producer| producer.calls.as_ref())
            .any(|calls| calls.reply_queue == *queue)
    };
    let queues: Vec<_> =
        scenario.queues.iter().map(|queue| &queue.name).filter(|name| !is_for_replies(name)).collect();
    let home_of =
        |consumer: &ConsumerSpec| queues.iter().copied().find(|queue| consumer.queues.contains(queue));
    let band = |queue| {
        let mut links = Vec::new();
        if let Some(name) = queue {
            links.extend(
                uses_default_exchange(scenario)
                    .then(|| (Name::default(), LinkId::Implicit(Name::clone(name)))),
            );
            links.extend(
                scenario.bindings_to(name).map(|it| (it.source.clone(), LinkId::Binding(it.clone()))),
            );
        }
        Band {
            queue,
            links,
            consumers: scenario.consumers.iter().filter(|consumer| home_of(consumer) == queue).collect(),
        }
    };
    let homeless = Some(band(None)).filter(|band| !band.consumers.is_empty());
    queues.iter().copied().map(Some).map(band).chain(homeless).collect()
}
