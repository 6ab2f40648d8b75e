//! The picture of a run: a function of its state and, for what moves, of the time.

mod geometry;
mod layout;
mod losses;
mod nodes;
mod sprites;

pub use geometry::{Path, Point, Rect, columns, fitted};
pub use layout::EXCHANGE_SLANT;
pub use losses::{Loss, LossCause};
pub use nodes::{ConsumerFace, ExchangeFace, Face, Node, ProducerFace, QueueFace, Token};
pub use sprites::{Glyph, Sprite};

use super::Explanation;
use crate::{
    amqp::Name,
    broker::Exchange,
    sim::{BindingSpec, Simulation, Step},
};
use layout::Layout;

/// Queues go by the scenario's names for them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeId {
    Client(Name),
    Exchange(Name),
    Queue(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkId {
    Publish(Name),
    Binding(BindingSpec),
    /// From the default exchange to this queue.
    Implicit(Name),
    Deliver {
        queue: Name,
        client: Name,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub id: LinkId,
    pub path: Path,
    /// The binding key, where it counts, and the middle of its label.
    pub label: Option<(Name, Point)>,
    /// Whether it matched the message that is being explained.
    pub matched: Option<bool>,
    /// One of its ends is not there at the moment.
    pub broken: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: (i32, i32),
    pub broker: Rect,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub losses: Vec<Loss>,
    pub sprites: Vec<Sprite>,
}

/// Whether it is up to the user which keys the exchange's bindings have.
pub fn shows_keys(exchange: &Exchange) -> bool {
    exchange.kind.reads_routing_key() && !exchange.is_default()
}

impl Picture {
    /// `past` is the latest steps, up to the current one.
    pub fn new(simulation: &Simulation, past: &[Step], explanation: Option<&Explanation>) -> Self {
        let layout = Layout::of(simulation.scenario());
        let link = |(id, route): (&LinkId, &layout::Route)| {
            let (label, matched, broken) = describe(id, simulation, explanation);
            Link {
                id: id.clone(),
                path: route.path.clone(),
                label: label.map(|key| (key, route.label)),
                matched,
                broken,
            }
        };
        Self {
            size: layout.size,
            broker: layout.broker,
            nodes: nodes::all(simulation, &layout, explanation),
            links: layout.links.iter().map(link).collect(),
            losses: losses::recent(simulation, &layout, past),
            sprites: sprites::all(simulation, &layout),
        }
    }
}

/// A link's key, its verdict, and whether it is broken.
fn describe(
    id: &LinkId,
    simulation: &Simulation,
    explanation: Option<&Explanation>,
) -> (Option<Name>, Option<bool>, bool) {
    let is_down = |client: &Name| simulation.client(client).and_then(|it| it.connection()).is_none();
    let routing = explanation.map(|it| &it.routing);
    match id {
        LinkId::Publish(client) | LinkId::Deliver { client, .. } => (None, None, is_down(client)),
        LinkId::Implicit(queue) => {
            let (name, exists) = (simulation.queue_name(queue), simulation.queue(queue).is_some());
            let taken = routing.is_some_and(|it| {
                it.reached.iter().any(|reach| reach.binding.is_none() && reach.queue.name == *name)
            });
            (exists.then(|| name.clone()), taken.then_some(true), !exists)
        }
        LinkId::Binding(spec) => {
            let binding = simulation.binding(spec);
            let Some(source) =
                simulation.broker().exchange(&binding.source).filter(|it| it.has_binding(&binding))
            else {
                return (None, None, true);
            };
            let matched = routing.and_then(|it| it.verdict(&binding)).map(|verdict| verdict.matches());
            (shows_keys(source).then(|| binding.key.clone()), matched, false)
        }
    }
}

/// The scenario's name for the queue that the broker calls `name`.
fn scenario_name<'a>(simulation: &'a Simulation, name: &Name) -> Option<&'a Name> {
    simulation
        .scenario()
        .queues
        .iter()
        .map(|queue| &queue.name)
        .find(|queue| simulation.queue_name(queue) == name)
}
