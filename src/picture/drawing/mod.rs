//! The picture of a run: a function of its state and, for what moves, of the time.

mod colours;
mod explanation;
mod flow;
mod lanes;
mod later;
mod losses;
mod neighbours;
mod nodes;
mod obstacles;
mod programs;
mod resting;
mod settings;
mod sprites;
mod subject;
mod way;

pub use colours::{ColourBy, Palette, Swatch};
pub use explanation::Explanation;
pub use losses::{Loss, LossCause};
pub use nodes::{
    BodyPlace, Caveat, ConsumerFace, Ending, ExchangeFace, Face, Node, ProducerFace, QueueFace, Reader, Token,
};
use obstacles::Obstacles;
pub use programs::Program;
pub use resting::RestingPlace;
pub use settings::{Capacity, NodeSettings, Setting};
pub use sprites::{Glyph, Sprite};
pub use subject::named_nodes;

use crate::{
    amqp::{MessageId, Millis, Name, Table},
    broker::{Exchange, HashedPart, MATCH, MatchCondition, Share, Verdict},
    picture::{Differences, Layout, LinkId, Path, Point, Rect, layout::LinkRoute},
    sim::{Simulation, Step},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub id: LinkId,
    pub path: Path,
    /// What it says, and the middle of that.
    pub label: Option<(Label, Point)>,
    /// Where the user's text in the label differs from that in the others.
    pub differences: Differences,
    /// The middle of the words that say that it is a binding, if it has them.
    pub caption: Option<Point>,
    /// Whether it matched the message that is being explained.
    pub matched: Option<bool>,
    /// One of its ends is not there at the moment.
    pub broken: bool,
    /// An edit that lies ahead on the timeline adds it.
    pub is_later: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    Key(Name),
    Headers(Table),
    Share(Share),
    /// It has the key that dead letters are given, if there is one.
    DeadLetters(Option<Name>),
    /// Nobody consumes from the queue, so its messages become dead letters after this TTL.
    Expired(Millis, Option<Name>),
    /// The key with which a consumer publishes onward.
    Onward(Name),
    /// The link stands for this many further bindings.
    More(usize),
    Unroutable,
    DirectReply,
}

impl Label {
    /// The key or the headers in it.
    pub fn users_text(&self) -> Option<String> {
        match self {
            Self::Key(key) | Self::Onward(key) => Some(key.to_string()),
            Self::DeadLetters(key) | Self::Expired(_, key) => key.as_ref().map(Name::to_string),
            Self::Headers(table) => {
                let mode = table.get(MATCH).and_then(|it| it.as_text()).map(|mode| format!("{mode}:"));
                let others = table.iter().filter(|(name, _)| name.as_str() != MATCH);
                let fields: Vec<_> = mode
                    .into_iter()
                    .chain(others.map(|(name, value)| format!("{name}={}", value.shown())))
                    .collect();
                Some(fields.join(" "))
            }
            Self::Share(_) | Self::More(_) | Self::Unroutable | Self::DirectReply => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub bounds: Rect,
    pub vhosts: Vec<(Name, Rect)>,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    pub losses: Vec<Loss>,
    /// The message of the current step, if it is among them, is the last, and so lies on top.
    pub sprites: Vec<Sprite>,
    /// That message, if it has no other place in the picture.
    pub aside: Option<(MessageId, Rect)>,
    obstacles: Obstacles,
    /// It is empty while messages are coloured by their numbers. Otherwise it ends with the grey.
    pub legend: Vec<Swatch>,
}

/// Tells whether the exchange chooses between the user's bindings by the routing key.
pub fn shows_keys(exchange: &Exchange) -> bool {
    (exchange.kind.reads_routing_key() && !exchange.is_default())
        || exchange.hashed_part() == Some(HashedPart::Key)
}

impl Picture {
    /// Draws only the nodes and links of `layout`, and what moves through its bounds along the links of `whole`.
    /// `past` is the latest steps, up to the current one.
    pub fn new(
        simulation: &Simulation,
        whole: &Layout,
        layout: &Layout,
        past: &[Step],
        explanation: Option<&Explanation>,
    ) -> Self {
        let message = past.last().and_then(|step| step.event.messages().first().copied());
        let mut picture = Self {
            bounds: layout.bounds,
            vhosts: layout.vhosts.clone(),
            nodes: nodes::all(simulation, layout, explanation),
            links: links(simulation, layout, explanation),
            losses: Vec::new(),
            aside: None,
            obstacles: Obstacles::default(),
            sprites: sprites::all(simulation, whole, layout.bounds, message),
            legend: Vec::new(),
        };
        picture.note_differences(simulation.scenario());
        picture.caption_bindings();
        if let Some(step) = past.last() {
            picture.mark_nodes(simulation, step);
        }
        if let Some(message) = message {
            picture.mark_message(simulation, message);
            picture.show_body(message);
        }
        picture.obstacles = Obstacles::of(&picture);
        picture.losses = losses::recent(simulation, layout, past, &mut picture.obstacles);
        picture.drop_covered_captions();
        picture.keep_sprites_clear();
        if let Some(message) = message {
            picture.show_aside(message);
        }
        picture
    }
}

fn links(simulation: &Simulation, layout: &Layout, explanation: Option<&Explanation>) -> Vec<Link> {
    let link = |(id, route): (&LinkId, &LinkRoute)| {
        let (label, matched, broken) = match layout.bundles.get(id) {
            Some(count) => (Some(Label::More(*count)), None, false),
            None => describe(id, simulation, explanation),
        };
        let label = label.map(|label| (label, route.label));
        Link {
            id: id.clone(),
            path: route.path.clone(),
            label,
            differences: Differences::default(),
            caption: None,
            matched,
            broken,
            is_later: false,
        }
    };
    layout.links.iter().map(link).collect()
}

/// A link's label, its verdict, and whether it is broken.
fn describe(
    id: &LinkId,
    simulation: &Simulation,
    explanation: Option<&Explanation>,
) -> (Option<Label>, Option<bool>, bool) {
    let is_down = |client: &Name| match simulation.remote_client(client) {
        Some(program) => !programs::is_in_use(simulation, program, None),
        None => simulation.client(client).and_then(|it| it.channel()).is_none(),
    };
    let routing = explanation.map(|it| &it.routing);
    match id {
        LinkId::Publish(client) => {
            let forward = simulation.scenario().consumer(client).and_then(|it| it.forward.as_ref());
            (forward.and_then(|it| it.routing_key.clone()).map(Label::Onward), None, is_down(client))
        }
        LinkId::PublishTo { client, .. } | LinkId::Reply(client) => (None, None, is_down(client)),
        LinkId::Deliver { client, queue } if let Some(program) = simulation.remote_client(client) => {
            (None, None, !programs::is_in_use(simulation, program, Some(queue)))
        }
        LinkId::Deliver { client, queue } => {
            (None, None, !simulation.client(client).is_some_and(|it| it.is_subscribed_to(queue)))
        }
        LinkId::DirectReply(client) => (Some(Label::DirectReply), None, is_down(client)),
        LinkId::Implicit(queue) => {
            let Some(address) = simulation.queue(queue).map(|it| &it.address) else {
                return (None, None, true);
            };
            let taken = routing.is_some_and(|it| {
                it.reached.iter().any(|reach| reach.binding.is_none() && reach.queue == *address)
            });
            (Some(Label::Key(address.name.clone())), taken.then_some(true), false)
        }
        LinkId::DeadLetter(queue) => {
            let queue = simulation.queue(queue);
            let key = queue.and_then(|queue| queue.settings.dead_letter_key.clone());
            let unread = queue.filter(|it| it.consumer_count() == 0).map(|it| &it.settings);
            let label = match unread
                .filter(|it| it.max_length.or(it.max_bytes).is_none())
                .and_then(|it| it.message_ttl)
            {
                Some(ttl) => Label::Expired(ttl, key),
                None => Label::DeadLetters(key),
            };
            (Some(label), None, queue.is_none())
        }
        LinkId::Alternate(exchange) => {
            let taken = routing.and_then(|it| it.hop_at(exchange)).is_some_and(|hop| hop.fallback.is_some());
            (Some(Label::Unroutable), taken.then_some(true), false)
        }
        LinkId::Binding(spec) => {
            let binding = simulation.binding(spec);
            let source = simulation.broker().exchange(&spec.exchange());
            let Some(source) = source.filter(|it| it.has_binding(&binding)) else {
                return (None, None, true);
            };
            let verdict = routing.and_then(|it| it.verdict(&binding)).filter(|it| *it != Verdict::Unknown);
            let label = match source.match_condition(Some(&binding)) {
                MatchCondition::Headers(wanted) => Some(Label::Headers(wanted.clone())),
                MatchCondition::Hash(_, share) => Some(Label::Share(share)),
                _ if source.kind.reads_nothing() => None,
                _ => Some(Label::Key(spec.routing_key.clone())),
            };
            (label, verdict.map(|verdict| verdict.matches()), false)
        }
    }
}
