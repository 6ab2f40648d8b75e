//! The layout for a phone: the broker on the left with its one exchange at the top, and all clients on
//! the right. Messages go in along the top, down the left edge, and out to the right.

use super::{
    CONSUMER, EXCHANGE, Layout, PRODUCER, QUEUE, Route,
    columns::{bands, exchanges_in_use},
    spread,
};
use crate::{
    amqp::{Address, Name},
    broker::ExchangeKind,
    picture::{LinkId, Path, Point, Rect, point},
    sim::{NodeId, Scenario, default_vhost},
};

/// A screen with fewer pixels across than this is too narrow for columns.
pub const NARROW: i32 = 600;

const BROKER_WIDTH: i32 = 218;
const QUEUE_LEFT: i32 = 46;
const QUEUE_WIDTH: i32 = 160;
const CLIENTS: i32 = 280;
/// Where RPC clients' requests and servers' replies go up to the exchange.
const WAY_BACK: i32 = CLIENTS + CONSUMER.0 + 16;
/// Room on either side for the tags of RPC messages.
const TAG_ROOM: i32 = 24;
/// Room for the broker's caption.
const TOP: i32 = 42;
/// Room for the key above an exchange, and for what it drops below.
const KEY_ROOM: i32 = 30;
/// Half of a queue with its name and its counts.
const HALF_A_QUEUE: i32 = 48;
const CLIENT_ROW: i32 = 90;
const LABEL_ROW: i32 = 28;
/// An implicit binding has a note under its label.
const IMPLICIT_ROW: i32 = 42;
const LANE: i32 = 7;
const LANES: i32 = 4;

/// A layout that is being filled from the top down.
struct Stack {
    layout: Layout,
    exchange: Rect,
    bottom: i32,
    /// How many links run down the left edge so far.
    lanes: i32,
}

impl Layout {
    /// Whatever needs a second exchange is left out.
    pub fn upright(scenario: &Scenario) -> Self {
        let name = exchanges_in_use(scenario).pop().unwrap_or_default();
        let has_keys =
            !name.is_empty() && scenario.exchanges.iter().all(|it| it.kind != ExchangeKind::Fanout);
        let key_room = KEY_ROOM * i32::from(has_keys);
        let exchange = Rect { x: 56, y: TOP + key_room, width: EXCHANGE.0, height: EXCHANGE.1 };
        let bottom = exchange.bottom() + key_room + 8;
        let mut stack = Stack { layout: Self::default(), exchange, bottom, lanes: 0 };
        stack.layout.nodes.insert(NodeId::Exchange(Address::in_default_vhost(name)), exchange);

        let mut row = exchange.centre().y;
        for producer in scenario.producers.iter().filter(|it| it.reply_queue().is_none()) {
            let rect = stack.client(&producer.name, row, PRODUCER);
            let path = Path::level(&[rect.left_port(0), exchange.right_port(0)]);
            stack.link(LinkId::Publish(producer.name.clone()), path, 0);
            (stack.bottom, row) = (stack.bottom.max(rect.bottom()), row + CLIENT_ROW);
        }
        for band in bands(scenario) {
            let count = band.consumers.len();
            let middle = stack.queue(band.queue, &band.links, has_keys, count);
            for (index, consumer) in band.consumers.iter().enumerate() {
                let rect = stack.client(&consumer.name, middle + spread(index, count, CLIENT_ROW), CONSUMER);
                if consumer.replies {
                    stack.way_back(LinkId::Reply(consumer.name.clone()), rect);
                }
            }
        }
        for caller in &scenario.producers {
            let Some(queue) = caller.reply_queue() else { continue };
            let link = (Name::default(), LinkId::Implicit(queue.clone()));
            let middle = stack.queue(Some(queue), &[link], true, 1);
            let rect = stack.client(&caller.name, middle, PRODUCER);
            stack.way_back(LinkId::Publish(caller.name.clone()), rect);
        }
        scenario.clients().for_each(|(client, _)| stack.deliveries(scenario, client));

        let broker = Rect { x: 0, y: 0, width: BROKER_WIDTH, height: stack.bottom + 16 };
        let bounds = if scenario.has_callers() {
            Rect { width: WAY_BACK, ..broker }.grown(TAG_ROOM, 0)
        } else {
            Rect { width: CLIENTS + CONSUMER.0, ..broker }
        };
        Self { bounds, vhosts: vec![(default_vhost(), broker)], ..stack.layout }
    }
}

impl Stack {
    fn link(&mut self, id: LinkId, path: Path, label_row: i32) {
        self.layout.links.insert(id, Route { path, label: point(self.exchange.centre().x, label_row) });
    }

    fn client(&mut self, name: &Name, row: i32, size: (i32, i32)) -> Rect {
        let rect = Rect::centred_on_row(CLIENTS, row, size);
        self.layout.nodes.insert(NodeId::Client(name.clone()), rect);
        rect
    }

    /// Adds a queue under its bindings' labels, with room beside it for its readers. Gives its row.
    fn queue(
        &mut self,
        queue: Option<Address>,
        links: &[(Name, LinkId)],
        has_keys: bool,
        readers: usize,
    ) -> i32 {
        let room = |link: &LinkId| match link {
            LinkId::Implicit(_) => IMPLICIT_ROW,
            _ => LABEL_ROW * i32::from(has_keys),
        };
        let (labels, beside) =
            (links.iter().map(|(_, it)| room(it)).sum::<i32>(), readers as i32 * CLIENT_ROW / 2);
        let middle = self.bottom + beside.max(labels + HALF_A_QUEUE);
        self.bottom = middle + beside.max(HALF_A_QUEUE);
        let Some(queue) = queue else { return middle };
        let rect = Rect::centred_on_row(QUEUE_LEFT, middle, (QUEUE_WIDTH, QUEUE.1));
        self.layout.nodes.insert(NodeId::Queue(queue), rect);

        let (start, mut row) = (self.exchange.left_port(0), middle - HALF_A_QUEUE - labels + LABEL_ROW / 2);
        for ((_, link), index) in links.iter().zip(0..) {
            let lane = LANE * (LANES - self.lanes).max(1);
            let (turn, port) = (point(lane, start.y), rect.right() - 10 - LANE * index.min(LANES));
            let path = if room(link) == 0 {
                Path::square(&[start, turn, point(lane, middle), rect.left_port(0)])
            } else {
                Path::square(&[start, turn, point(lane, row), point(port, row), point(port, rect.y)])
            };
            self.link(link.clone(), path, row);
            (self.lanes, row) = (self.lanes + 1, row + room(link));
        }
        middle
    }

    fn way_back(&mut self, id: LinkId, client: Rect) {
        let (start, end) = (client.right_port(0), self.exchange.right_port(0));
        let turn = |at: Point| point(WAY_BACK, at.y);
        self.link(id, Path::square(&[start, turn(start), turn(end), end]), 0);
    }

    fn deliveries(&mut self, scenario: &Scenario, client: &Name) {
        for queue in scenario.queues_read_by(client) {
            let node = |id| self.layout.nodes.get(&id);
            if let (Some(from), Some(to)) =
                (node(NodeId::Queue(queue.clone())), node(NodeId::Client(client.clone())))
            {
                let path = Path::level(&[from.right_port(0), to.left_port(0)]);
                self.link(LinkId::Deliver { queue, client: client.clone() }, path, 0);
            }
        }
    }
}
