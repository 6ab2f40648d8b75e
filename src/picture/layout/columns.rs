//! The layout of the pattern pages: clients at the sides, the broker between them, a row for each queue.

use super::{CONSUMER, EXCHANGE, EXCHANGE_SLANT, Layout, PRODUCER, QUEUE, Route, spread};
use crate::{
    amqp::{Address, Name},
    picture::{LinkId, Path, Point, Rect, point},
    sim::{ConsumerSpec, NodeId, QueueSpec, Scenario, default_vhost},
};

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

/// A queue with the links into it and the consumers that sit beside it.
pub(super) struct Band<'a> {
    pub queue: Option<Address>,
    pub links: Vec<(Name, LinkId)>,
    pub consumers: Vec<&'a ConsumerSpec>,
}

impl Band<'_> {
    fn height(&self) -> i32 {
        (ROW * self.consumers.len().max(1) as i32).max(BINDING_ROW * self.links.len() as i32 + 24)
    }
}

impl Layout {
    pub fn in_columns(scenario: &Scenario) -> Self {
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
            bounds: Rect { x: 0, y: 0, width: columns.consumer + CONSUMER.0, height },
            vhosts: vec![(
                default_vhost(),
                Rect { x: columns.broker.0, y: 0, width: columns.broker.1, height },
            )],
            ..Self::default()
        };

        for (index, name) in exchanges.iter().enumerate() {
            let row = middle + spread(index, exchanges.len(), CALLER_ROW);
            layout.nodes.insert(
                NodeId::Exchange(Address::in_default_vhost(name.clone())),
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
        self.nodes[&NodeId::Exchange(Address::in_default_vhost(name.clone()))]
    }

    fn link(&mut self, id: LinkId, points: &[Point], label: Point) {
        self.links.insert(id, Route { path: Path::level(points), label });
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
            let Some(replies_to) = producer.reply_queue() else {
                self.link(publish, &[rect.right_port(0), exchange.left_port(0)], Point::default());
                continue;
            };

            let (left, width) = columns.reply_queue;
            let queue = Rect::centred_on_row(left, row + 14, (width, QUEUE.1));
            self.nodes.insert(NodeId::Queue(replies_to.clone()), queue);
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
            self.link(LinkId::Implicit(replies_to.clone()), &replies, point(bend - 46, row + 14));
            let deliver = LinkId::Deliver { queue: replies_to.clone(), client: producer.name.clone() };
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
        let Some(name) = &band.queue else { return };
        let queue = Rect::centred_on_row(columns.queue.0, middle, (columns.queue.1, QUEUE.1));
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
        for name in consumer.queue_addresses() {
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
            self.link(LinkId::Reply(consumer.name.clone()), &points, Point::default());
        }
    }
}

fn uses_default_exchange(scenario: &Scenario) -> bool {
    scenario.producers.iter().any(|it| it.exchange.is_empty() || it.calls.is_some())
        || scenario.consumers.iter().any(|consumer| consumer.replies)
}

/// Those that the scenario declares, and the broker's own that it uses.
pub(super) fn exchanges_in_use(scenario: &Scenario) -> Vec<Name> {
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

pub(super) fn bands(scenario: &Scenario) -> Vec<Band<'_>> {
    let is_for_replies =
        |queue: &Address| scenario.producers.iter().any(|it| it.reply_queue().as_ref() == Some(queue));
    let queues: Vec<_> =
        scenario.queues.iter().map(QueueSpec::address).filter(|it| !is_for_replies(it)).collect();
    let home_of = |consumer: &ConsumerSpec| queues.iter().find(|queue| consumer.queues.contains(&queue.name));
    let band = |queue: Option<&Address>| {
        let mut links = Vec::new();
        if let Some(queue) = queue {
            links.extend(
                uses_default_exchange(scenario).then(|| (Name::default(), LinkId::Implicit(queue.clone()))),
            );
            links.extend(
                scenario.bindings_to(queue).map(|it| (it.source.clone(), LinkId::Binding(it.clone()))),
            );
        }
        let consumers = scenario.consumers.iter().filter(|consumer| home_of(consumer) == queue).collect();
        Band { queue: queue.cloned(), links, consumers }
    };
    let homeless = Some(band(None)).filter(|band| !band.consumers.is_empty());
    queues.iter().map(Some).map(band).chain(homeless).collect()
}
