//! What moves: each is an entry of the agenda, drawn part of the way along.

use super::{
    LinkId, NodeId,
    geometry::{Path, Rect},
    layout::Layout,
    scenario_name,
};
use crate::{
    amqp::{ChannelId, MessageId, Millis, Name, Properties, Reply, Request},
    broker::Reach,
    sim::{Alarm, Flight, Pending, Simulation},
};

/// How far a message keeps from the nodes at the start and the end of its link. The start leaves room
/// for a tag, and for the links out of one exchange to part.
const CLEARANCE: (f64, f64) = (46.0, 18.0);
/// Of messages that travel together this many are drawn, side by side, and the rest are counted.
const ABREAST: usize = 3;
const PITCH: f64 = 28.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub glyph: Glyph,
    since: Millis,
    due: Millis,
    path: Path,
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
    },
    Ack(MessageId),
    /// The job of the consumer in this box.
    Progress(Rect),
}

impl Sprite {
    /// From 0 when it sets out to 1 when it is due.
    pub fn progress(&self, time: f64) -> f64 {
        if self.due == self.since {
            0.5
        } else {
            ((time - self.since as f64) / (self.due - self.since) as f64).clamp(0.0, 1.0)
        }
    }

    pub fn place(&self, time: f64) -> (f64, f64) {
        let (x, y) = self.path.place(self.progress(time), CLEARANCE);
        let (rank, abreast) = self.rank;
        (x, y + (rank as f64 - (abreast - 1) as f64 / 2.0) * PITCH)
    }

    /// Something that arrives without a step of its own is still listed for a while after.
    pub fn has_arrived(&self, time: f64) -> bool {
        time > self.due as f64 + 1.0
    }

    fn travels_with(&self, other: &Self) -> bool {
        (self.since, self.due, &self.path) == (other.since, other.due, &other.path) && !self.path.0.is_empty()
    }
}

pub(super) fn all(simulation: &Simulation, layout: &Layout) -> Vec<Sprite> {
    let mut groups: Vec<Vec<Sprite>> = Vec::new();
    for Flight { since, due, what } in simulation.flights() {
        let Some((glyph, path)) = glyph_and_path(simulation, layout, what) else { continue };
        let sprite = Sprite { glyph, since, due, path, rank: (0, 1), more: 0 };
        let mut same_instant = groups.iter_mut().rev().take_while(|group| group[0].due == due);
        match same_instant.find(|group| group[0].travels_with(&sprite)) {
            Some(group) if group.len() == ABREAST => group[ABREAST - 1].more += 1,
            Some(group) => group.push(sprite),
            None => groups.push(vec![sprite]),
        }
    }
    let ranked = groups.into_iter().flat_map(|group| {
        let abreast = group.len();
        group.into_iter().enumerate().map(move |(rank, sprite)| Sprite { rank: (rank, abreast), ..sprite })
    });
    ranked.collect()
}

fn glyph_and_path(simulation: &Simulation, layout: &Layout, what: &Pending) -> Option<(Glyph, Path)> {
    let name = |channel: &ChannelId| simulation.client_on(channel.connection).clone();
    let client = |channel: &ChannelId| simulation.client(&name(channel));
    let along = |link: LinkId| layout.links.get(&link).map(|route| route.path.clone());
    Some(match what {
        Pending::ToBroker(channel, Request::Publish(publish)) => {
            (message(publish.id, &publish.properties), along(LinkId::Publish(name(channel)))?)
        }
        Pending::ToBroker(channel, Request::Ack(ack)) => {
            let job = client(channel)?.job_acked_by(ack.delivery_tag)?;
            (
                Glyph::Ack(job.message.id),
                along(LinkId::Deliver { queue: job.queue.clone(), client: name(channel) })?.reversed(),
            )
        }
        Pending::ToQueue(transit) => {
            let copy = transit.message();
            (message(copy.id, &copy.properties), way_to_queue(simulation, layout, &transit.reach)?)
        }
        Pending::ToClient(channel, Reply::Deliver { consumer_tag, delivery }) => {
            let queue = client(channel)?.queue_of(consumer_tag)?.clone();
            let path = along(LinkId::Deliver { queue, client: name(channel) })?;
            (message(delivery.message.id, &delivery.message.properties), path)
        }
        Pending::ToClient(channel, Reply::Return { message: returned, .. }) => {
            (message(returned.id, &returned.properties), along(LinkId::Publish(name(channel)))?.reversed())
        }
        Pending::Alarm(Alarm::JobDone(connection)) => {
            let consumer = NodeId::Client(simulation.client_on(*connection).clone());
            (Glyph::Progress(*layout.nodes.get(&consumer)?), Path::default())
        }
        _ => return None,
    })
}

fn message(id: MessageId, properties: &Properties) -> Glyph {
    Glyph::Message {
        id,
        correlation_id: properties.correlation_id.clone(),
        reply_to: properties.reply_to.clone(),
    }
}

/// Along the binding that chose the queue or, if that has gone since, straight from its exchange.
fn way_to_queue(simulation: &Simulation, layout: &Layout, reach: &Reach) -> Option<Path> {
    let queue = scenario_name(simulation, &reach.queue.name)?;
    let Some(binding) = &reach.binding else {
        return layout.links.get(&LinkId::Implicit(queue.clone())).map(|route| route.path.clone());
    };
    match simulation.scenario().bindings_to(queue).find(|spec| simulation.binding(spec) == **binding) {
        Some(spec) => layout.links.get(&LinkId::Binding(spec.clone())).map(|route| route.path.clone()),
        None => {
            let exchange = layout.nodes.get(&NodeId::Exchange(binding.source.name.clone()))?;
            Some(Path(vec![
                exchange.right_port(0),
                layout.nodes.get(&NodeId::Queue(queue.clone()))?.left_port(0),
            ]))
        }
    }
}
