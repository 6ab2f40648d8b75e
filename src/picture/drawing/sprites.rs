//! What moves: each is an entry of the agenda, drawn part of the way along.

use std::rc::Rc;

use super::{
    lanes::{self, Group, Lane},
    programs,
    way::Way,
};
use crate::{
    amqp::{Address, ChannelId, MessageId, Millis, Name, Properties, Reply, Request},
    analysis::Topology,
    broker::{Binding, Transit},
    picture::{Layout, LinkId, Path, Point, Rect, point},
    sim::{ClientTimer, Flight, NodeId, Pending, Simulation},
};

/// The gap between messages that travel side by side.
const PITCH: i32 = 28;
/// No more than this are drawn. Those that are due first come first.
const MOST_SPRITES: usize = 150;
/// The gaps between the beads of a stream, and between a stream of answers and the messages that it meets.
const BEAD_GAP: (f64, f64) = (15.0, 8.0);
/// The sprites share this many beads between them.
const MOST_BEADS: usize = 1500;

#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub glyph: Glyph,
    since: Millis,
    due: Millis,
    pub(super) path: Path,
    /// It follows the path, and keeps clear of nodes and labels.
    pub(super) way: Way,
    /// How far along it stands for those who want no motion. A link's messages are spread out in order.
    pub(super) still_at: f64,
    /// Its place among those that travel with it, and how many of them are drawn.
    pub rank: (usize, usize),
    /// How many travel with it and are not drawn.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Glyph {
    Message {
        id: MessageId,
        correlation_id: Option<Name>,
        reply_to: Option<Name>,
        priority: Option<u8>,
        is_persistent: bool,
    },
    /// A method about the message, such as its ack, with a word for it.
    Word(MessageId, &'static str),
    /// The job of the consumer in this box.
    Progress(Rect),
    /// Too many to draw one by one. The sprite's times are those of the foremost. A `count` of 0 is unknown.
    Stream { count: usize, count_at: Point, of_words: bool, last_departure: Millis },
}

impl Sprite {
    /// Its progress runs from 0 when it leaves to 1 when it is due.
    pub fn progress(&self, time: f64) -> f64 {
        if self.due == self.since {
            0.5
        } else {
            ((time - self.since as f64) / (self.due - self.since) as f64).clamp(0.0, 1.0)
        }
    }

    pub fn place(&self, time: f64) -> (f64, f64) {
        self.place_along(self.progress(time))
    }

    pub(super) fn place_along(&self, part: f64) -> (f64, f64) {
        let (x, y) = self.way.place(part);
        (x, y + f64::from(self.below_its_way()))
    }

    pub(super) fn below_its_way(&self) -> i32 {
        let (rank, drawn) = self.rank;
        (2 * rank as i32 + 1 - drawn as i32) * PITCH / 2
    }

    pub(super) fn travels_with(&self, other: &Self) -> bool {
        (self.since, self.due) == (other.since, other.due) && self.path == other.path
    }

    /// Something that arrives without a step of its own is still listed for a while after.
    pub fn has_arrived(&self, time: f64) -> bool {
        time > self.due as f64 + 1.0
    }

    /// Where a stream's beads are, among so many sprites. They move as fast as its messages, over the
    /// stretch that those fill.
    pub fn beads(&self, time: f64, is_still: bool, sprites: usize) -> Vec<(f64, f64)> {
        let Glyph::Stream { of_words, last_departure, .. } = self.glyph else { return Vec::new() };
        let duration = (self.due - self.since) as f64;
        let count = (self.path.length() / BEAD_GAP.0).min((MOST_BEADS / sprites) as f64).round().max(1.0);
        let phase = if is_still { 0.5 } else { time / duration * count };
        let fractions = (0..count as u32).map(|bead| (f64::from(bead) + phase - phase.floor()) / count);
        let is_filled =
            |at: &f64| (self.since as f64..=last_departure as f64).contains(&(time - at * duration));
        let places = fractions.filter(is_filled).map(|at| self.path.place(at, (6.0, 12.0)));
        places.map(|(x, y)| (x, if of_words { y + BEAD_GAP.1 } else { y })).collect()
    }
}

pub(super) fn all(
    simulation: &Simulation,
    layout: &Layout,
    area: Rect,
    marked: Option<MessageId>,
) -> Vec<Sprite> {
    let sprite = |&Flight { since, due, what }: &Flight| {
        let (glyph, path) = glyph_and_path(simulation, layout, what)?;
        let extent = if let Glyph::Progress(consumer) = glyph { consumer } else { path.extent() };
        let sprite =
            Sprite { glyph, since, due, path, way: Way::default(), still_at: 0.0, rank: (0, 1), more: 0 };
        extent.overlaps(area).then_some(sprite)
    };
    let mut sprites = Vec::new();
    for lane in lanes::all(simulation, marked) {
        if sprites.len() >= MOST_SPRITES {
            break;
        }
        if lane.is_crowded() {
            sprites.extend(sprite(&lane.groups[0].drawn[0]).map(|it| stream(it, &lane, simulation.now())));
            continue;
        }
        for (ahead, Group { drawn, more }) in lane.groups.iter().enumerate() {
            let still_at = 1.0 - (ahead + 1) as f64 / lane.groups.len() as f64;
            for (rank, flight) in drawn.iter().enumerate() {
                let more = if rank + 1 == drawn.len() { *more } else { 0 };
                let rank = (rank, drawn.len());
                sprites.extend(sprite(flight).map(|sprite| Sprite { still_at, rank, more, ..sprite }));
            }
        }
    }
    let is_marked = |it: &mut Sprite| matches!(it.glyph, Glyph::Message { id, .. } | Glyph::Word(id, _) if Some(id) == marked);
    let on_top: Vec<_> = sprites.extract_if(.., is_marked).collect();
    sprites.extend(on_top);
    sprites
}

fn stream(foremost: Sprite, lane: &Lane, now: Millis) -> Sprite {
    // One that has not dried up goes on flowing until the next picture.
    let usual_gap = (lane.last_departure - foremost.since) / lane.departures as u64 + 1;
    let last_departure =
        if now > lane.last_departure + 3 * usual_gap { lane.last_departure } else { Millis::MAX };
    let of_words = matches!(foremost.glyph, Glyph::Word(..));
    // The middle of a binding has its key.
    let is_on_a_binding = matches!(lane.groups[0].drawn[0].what, Pending::ToQueue(_));
    let (x, y) = foremost.path.place(if is_on_a_binding { 1.0 } else { 0.4 }, (15.0, 28.0));
    let count_at = point(x as i32, y as i32 - 14);
    Sprite { glyph: Glyph::Stream { count: lane.count, count_at, of_words, last_departure }, ..foremost }
}

fn glyph_and_path(simulation: &Simulation, layout: &Layout, what: &Pending) -> Option<(Glyph, Path)> {
    let name = |channel: &ChannelId| simulation.registry().client(*channel).clone();
    let client = |channel: &ChannelId| simulation.client(&name(channel));
    let along = |link: LinkId| layout.links.get(&link).map(|route| route.path.clone());
    let program = |channel: &ChannelId| simulation.remote_client_on(channel.connection);
    let to_exchange = |channel: &ChannelId, exchange: &Name| {
        along(
            program(channel)
                .map_or_else(|| LinkId::Publish(name(channel)), |it| programs::link_to(it, exchange)),
        )
    };
    let confirm = |channel, delivery_tag, word| {
        // A live run settles each publish before it takes the next.
        let (message, exchange) = match program(channel).and_then(|it| it.usage.samples.back()) {
            Some(latest) => (latest.message.id, latest.message.exchange.clone()),
            None => (client(channel)?.message_confirmed_by(delivery_tag)?, Name::default()),
        };
        Some((Glyph::Word(message, word), to_exchange(channel, &exchange)?.reversed()))
    };
    Some(match what {
        Pending::ToBroker(channel, Request::Publish(publish)) => {
            let reply = along(LinkId::Reply(name(channel))).filter(|_| publish.exchange.is_empty());
            let by_hand = || path_from_the_user(simulation, layout).filter(|_| program(channel).is_none());
            let path = reply.or_else(|| to_exchange(channel, &publish.exchange)).or_else(by_hand)?;
            (message(publish.id, &publish.properties), path)
        }
        Pending::ToBroker(channel, request) => {
            let (delivery_tag, word) = lanes::answer_in(request)?;
            let (message, queue) = lanes::answered(simulation, *channel, delivery_tag)?;
            let path = along(LinkId::Deliver { queue: queue.clone(), client: name(channel) })?;
            (Glyph::Word(message, word), path.reversed())
        }
        Pending::ToQueue(transit) => {
            let copy = transit.message();
            (message(copy.id, &copy.properties), path_to_queue(simulation, layout, transit)?)
        }
        Pending::ToClient(channel, Reply::Deliver { consumer_tag, delivery }) => {
            let queue = match client(channel) {
                Some(client) => Some(client.queue_of(consumer_tag)?),
                None => simulation.broker().queue_of_consumer(*channel, consumer_tag),
            };
            let path = queue
                .and_then(|queue| along(LinkId::Deliver { queue: queue.clone(), client: name(channel) }))
                .or_else(|| along(LinkId::DirectReply(name(channel))))?;
            (message(delivery.message.id, &delivery.message.properties), path)
        }
        Pending::ToClient(channel, Reply::GetOk { delivery, .. }) => {
            let program = program(channel)?;
            let queue = Address::new(&program.vhost, &program.usage.sources.last()?.queue);
            let path = along(LinkId::Deliver { queue, client: name(channel) })?;
            (message(delivery.message.id, &delivery.message.properties), path)
        }
        Pending::ToClient(channel, Reply::Return { message: returned, .. }) => {
            (message(returned.id, &returned.properties), to_exchange(channel, &returned.exchange)?.reversed())
        }
        Pending::ToClient(channel, Reply::Ack(ack)) => confirm(channel, ack.delivery_tag, "ack")?,
        Pending::ToClient(channel, Reply::Nack(nack)) => confirm(channel, nack.delivery_tag, "nack")?,
        Pending::ClientTimer(ClientTimer::JobDone(channel)) => {
            (Glyph::Progress(*layout.nodes.get(&NodeId::Client(name(channel)))?), Path::default())
        }
        _ => return None,
    })
}

/// The user has no node, so their message comes in from the side of its exchange.
fn path_from_the_user(simulation: &Simulation, layout: &Layout) -> Option<Path> {
    let exchange = layout.nodes.get(&NodeId::Exchange(simulation.published_by_hand()?.0.clone()))?;
    Some(Path::level(&[exchange.left_port(-110) - point(70, 0), exchange.left_port(0) + point(10, 0)]))
}

fn message(id: MessageId, properties: &Properties) -> Glyph {
    Glyph::Message {
        id,
        correlation_id: properties.correlation_id.clone(),
        reply_to: properties.reply_to.clone(),
        priority: properties.priority,
        is_persistent: properties.is_persistent(),
    }
}

/// The path follows each link that the copy's routing took, from its first exchange or the queue that it died in.
fn path_to_queue(simulation: &Simulation, layout: &Layout, transit: &Transit) -> Option<Path> {
    let Transit { reach, routing, .. } = transit;
    // A message that the user moves is seen to go from queue to queue.
    if let Some(from) = transit.publisher().and_then(|channel| simulation.moves_from(channel.connection)) {
        let middle =
            |queue| Some(layout.nodes.get(&NodeId::Queue(simulation.scenario_name(queue).clone()))?.centre());
        return Some(Path::level(&[middle(from)?, middle(&reach.queue)?]));
    }
    let along = |link: LinkId| layout.links.get(&link).map(|route| route.path.clone());
    let link_of = |binding: &Rc<Binding>| LinkId::Binding(Topology::of(simulation).binding_spec(binding));
    let mut exchange = reach.binding.as_ref().map_or(&routing.entry().exchange.address, |it| &it.source);
    let queue = simulation.scenario_name(&reach.queue);
    let last = reach.binding.as_ref().map_or_else(|| LinkId::Implicit(queue.clone()), link_of);
    let mut path = along(last).or_else(|| {
        let node = |id: NodeId| layout.nodes.get(&id);
        let (from, to) = (node(NodeId::Exchange(exchange.clone()))?, node(NodeId::Queue(queue.clone()))?);
        Some(Path::level(&[from.right_port(0), to.left_port(0)]))
    })?;
    while let Some((earlier, binding)) = routing.way_into(exchange) {
        let link = binding.map_or_else(|| LinkId::Alternate(earlier.clone()), link_of);
        path = along(link).unwrap_or_default().joined(&path);
        exchange = earlier;
    }
    let died_in =
        transit.died_in().map(|queue| simulation.scenario_name(&reach.queue.sibling(queue)).clone());
    Some(died_in.and_then(|queue| along(LinkId::DeadLetter(queue))).unwrap_or_default().joined(&path))
}
