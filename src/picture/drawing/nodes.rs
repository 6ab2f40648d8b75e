//! What each node shows.

use std::rc::Rc;

use super::{NodeSettings, Program, programs, shows_keys};
use crate::{
    amqp::{Address, Message, MessageId, Name},
    broker::{Countdown, ExchangeKind, Hold, Queue, QueueKind, Slot},
    picture::{Differences, Explanation, Layout, Point, Rect},
    sim::{About, Job, NodeId, NoteKind, Presence, Simulation},
};

/// The most messages that a node lists. It counts the rest.
const LISTED: usize = 6;
/// The most readers that a stream lists.
const MOST_READERS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    /// The name that the broker knows it by.
    pub name: Name,
    pub differences: Differences,
    pub rect: Rect,
    pub face: Face,
    pub settings: NodeSettings,
    /// Only a real program has one.
    pub program: Option<Program>,
    pub caveat: Option<Caveat>,
    /// An edit that lies ahead on the timeline adds it.
    pub is_later: bool,
    /// The current step is about it.
    pub is_marked: bool,
}

/// How a node differs from the real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    UnknownType,
    Shovel,
    Federated,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    Producer(ProducerFace),
    Exchange(ExchangeFace),
    Queue(QueueFace),
    Consumer(ConsumerFace),
    /// The scenario has it, but the broker does not at the moment.
    Absent {
        /// It is an exclusive queue, and comes and goes with its owner.
        with_owner: bool,
    },
}

impl Face {
    pub fn is_blocked(&self) -> bool {
        matches!(
            self,
            Self::Producer(ProducerFace { blocked: true, .. })
                | Self::Consumer(ConsumerFace { blocked: true, .. })
        )
    }

    pub fn tokens(&self) -> &[Token] {
        match self {
            Self::Exchange(ExchangeFace { tokens, .. })
            | Self::Queue(QueueFace { tokens, .. })
            | Self::Consumer(ConsumerFace { tokens, .. }) => tokens,
            Self::Producer(_) | Self::Absent { .. } => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProducerFace {
    pub presence: Presence,
    /// It is down because the broker closed its channel.
    pub channel_closed: bool,
    pub paused: bool,
    /// The memory alarm has blocked its connection.
    pub blocked: bool,
    pub sent: u64,
    pub returned: u64,
    /// Only an RPC client has these.
    pub answered: Option<u64>,
    /// Only a producer with confirms has these.
    pub confirmed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExchangeFace {
    pub type_name: Name,
    /// Only a delayed exchange has one.
    pub routes_as: Option<Name>,
    /// How many messages a delayed exchange holds.
    pub delayed: usize,
    /// The routing key of the message that is being explained.
    pub key: Option<(Name, Differences)>,
    /// The delayed messages that are due first.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueueFace {
    pub kind: QueueKind,
    pub ready: usize,
    pub unacked: usize,
    /// So many wait out the delay of a retry.
    pub delayed: usize,
    /// So many are dead letters that have yet to be confirmed.
    pub held_letters: usize,
    /// The first is at the head of the queue. A stream lists its latest messages, the newest first.
    pub tokens: Vec<Token>,
    /// Only a stream has any.
    pub readers: Vec<Reader>,
    /// The message in the Publish form would reach it.
    pub lit: bool,
}

/// A consumer of a stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Reader {
    pub name: Name,
    pub differences: Differences,
    /// So many of the stream's messages come after its place.
    pub behind: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsumerFace {
    pub presence: Presence,
    /// It is down because the broker closed its channel.
    pub channel_closed: bool,
    pub paused: bool,
    pub blocked: bool,
    /// It waits for the user to answer its job.
    pub asking: bool,
    /// The broker has cancelled its last subscription.
    pub cancelled: bool,
    pub received: u64,
    pub held: usize,
    /// It is working on the first.
    pub tokens: Vec<Token>,
    /// Where the body of its job is shown, if the current step is about that message.
    pub body: Option<BodyPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyPlace {
    /// It has the middle of the tag, which is above or below the consumer.
    Tag(Point),
    /// There is no room for a tag, so it stands in place of the settings.
    Inside,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Token {
    pub message: MessageId,
    /// A message that is lost has none.
    pub content: Option<Rc<Message>>,
    pub unacked: bool,
    pub redelivered: bool,
    /// The queue holds it back from its consumers.
    pub withheld: bool,
    pub countdown: Option<(Ending, Countdown)>,
    /// The current step is about it. It may be listed out of turn, after the others.
    pub is_marked: bool,
    /// Without one it has the colour of its number.
    pub hue: Option<usize>,
}

/// What happens to a message when its countdown ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Expires,
    IsRetried,
    IsRouted,
}

impl Token {
    fn of(message: &Rc<Message>) -> Self {
        Self { message: message.id, content: Some(message.clone()), ..Self::default() }
    }

    pub(super) fn of_job(job: &Job) -> Self {
        Self { redelivered: job.redelivered, ..Self::of(&job.message) }
    }

    pub(super) fn in_a_queue(Slot { message, unacked, redelivered, hold, expiry, .. }: Slot) -> Self {
        let countdown = match hold {
            Some(Hold::Retry(delay)) => Some((Ending::IsRetried, delay)),
            // A message does not expire while a consumer has it.
            Some(Hold::DeadLetter) | None => expiry.filter(|_| !unacked).map(|it| (Ending::Expires, it)),
        };
        Self { unacked, redelivered, withheld: hold.is_some(), countdown, ..Self::of(message) }
    }

    pub fn is_persistent(&self) -> bool {
        self.content.as_ref().is_some_and(|it| it.properties.is_persistent())
    }

    pub fn priority(&self) -> Option<u8> {
        self.content.as_ref()?.properties.priority
    }
}

/// The nodes are in the order in which messages pass through them, which is also the order of the Tab key.
pub(super) fn all(simulation: &Simulation, layout: &Layout, explanation: Option<&Explanation>) -> Vec<Node> {
    let node = |(id, rect): (&NodeId, &Rect)| {
        let remote = if let NodeId::Client(name) = id { simulation.remote_client(name) } else { None };
        let (name, face) = match id {
            NodeId::Client(name) if let Some(remote) = remote => {
                (name, Some(programs::face(simulation, remote)))
            }
            NodeId::Client(name) => (name, client(simulation, name)),
            NodeId::Exchange(address) => (&address.name, exchange(simulation, address, explanation)),
            NodeId::Queue(name) => (simulation.queue_name(name), queue(simulation, name, explanation)),
        };
        let (face, settings) = face.unwrap_or_else(|| {
            let spec = if let NodeId::Queue(queue) = id { simulation.scenario().queue(queue) } else { None };
            let with_owner = spec.is_some_and(|queue| queue.exclusive_to.is_some());
            (Face::Absent { with_owner }, NodeSettings::default())
        });
        let (caveat, program) = (caveat(simulation, id), remote.map(|it| programs::program(simulation, it)));
        let (id, name, differences) = (id.clone(), name.clone(), Differences::default());
        Node {
            id,
            name,
            differences,
            rect: *rect,
            face,
            settings,
            program,
            caveat,
            is_later: false,
            is_marked: false,
        }
    };
    let mut nodes: Vec<_> = layout.nodes.iter().map(node).collect();
    nodes.sort_by_cached_key(|node| (node.rect.x, node.rect.y));
    nodes
}

fn caveat(simulation: &Simulation, node: &NodeId) -> Option<Caveat> {
    let report = &simulation.scenario().import_report;
    let about = About::Node(node.clone());
    let has = |remark| report.binary_search_by(|it| (it.kind, &it.about).cmp(&(remark, &about))).is_ok();
    Some(match node {
        NodeId::Exchange(it) if simulation.broker().exchange(it)?.kind == ExchangeKind::Unknown => {
            Caveat::UnknownType
        }
        _ if has(NoteKind::ShovelEnd) => Caveat::Shovel,
        _ if has(NoteKind::Federated) => Caveat::Federated,
        _ => return None,
    })
}

fn client(simulation: &Simulation, name: &Name) -> Option<(Face, NodeSettings)> {
    let client = simulation.client(name)?;
    let scenario = simulation.scenario();
    // It is down from the step at which the broker closes its channel, though the news is still on its way.
    let is_thrown_out = client.channel().is_some_and(|channel| !simulation.broker().is_open(channel));
    let presence = if is_thrown_out { Presence::Down } else { client.presence };
    let channel_closed = client.is_channel_closed_by(simulation.broker());
    let blocked = client.channel().is_some_and(|channel| simulation.broker().is_blocked(channel.connection));
    if let Some(producer) = scenario.producer(name) {
        let face = Face::Producer(ProducerFace {
            presence,
            channel_closed,
            paused: client.is_paused(),
            blocked,
            confirmed: producer.confirms.then_some(client.confirmed),
            sent: client.sent,
            returned: client.returned,
            answered: producer.calls.as_ref().map(|_| client.finished),
        });
        return Some((face, NodeSettings::of_producer(producer)));
    }
    let consumer = scenario.consumer(name)?;
    let face = Face::Consumer(ConsumerFace {
        presence,
        channel_closed,
        paused: client.is_paused(),
        blocked,
        asking: client.is_asking,
        cancelled: client.is_cancelled(),
        received: client.received,
        held: client.jobs.len(),
        tokens: client.jobs.values().take(LISTED).map(Token::of_job).collect(),
        body: None,
    });
    Some((face, NodeSettings::of_consumer(consumer, simulation.reads_a_stream(consumer))))
}

fn exchange(
    simulation: &Simulation,
    address: &Address,
    explanation: Option<&Explanation>,
) -> Option<(Face, NodeSettings)> {
    let exchange = simulation.broker().exchange(address)?;
    let entered_here = explanation.filter(|it| it.routing.entry().exchange.address == *address);
    let key = entered_here
        .filter(|_| shows_keys(exchange))
        .map(|it| (it.routing.message.routing_key.clone(), Differences::default()));
    let routes_as = exchange.is_delayed.then(|| exchange.routing_type());
    let delayed = simulation.broker().delayed_count(address);
    let held =
        simulation.broker().delayed_messages().filter(|it| it.exchange == address).take(delayed.min(LISTED));
    let tokens = held
        .map(|it| Token { countdown: Some((Ending::IsRouted, it.delay)), ..Token::of(it.message) })
        .collect();
    let face = ExchangeFace { type_name: exchange.type_name.clone(), routes_as, delayed, key, tokens };
    Some((Face::Exchange(face), NodeSettings::of_exchange(exchange)))
}

fn queue(
    simulation: &Simulation,
    name: &Address,
    explanation: Option<&Explanation>,
) -> Option<(Face, NodeSettings)> {
    let queue = simulation.queue(name)?;
    let tokens = match queue.offsets() {
        Some(offsets) => {
            offsets.rev().take(LISTED).filter_map(|it| queue.message_at(it)).map(Token::of).collect()
        }
        None => queue.slots().take(LISTED).map(Token::in_a_queue).collect(),
    };
    let reached = |it: &Explanation| {
        it.is_preview && it.routing.reached.iter().any(|reach| reach.queue == queue.address)
    };
    let face = Face::Queue(QueueFace {
        kind: queue.kind,
        ready: queue.ready_count(),
        unacked: queue.unacked_count(),
        delayed: queue.delayed_count(),
        held_letters: queue.held_letter_count(),
        tokens,
        readers: readers(simulation, queue),
        lit: explanation.is_some_and(reached),
    });
    Some((face, NodeSettings::of_queue(queue)))
}

fn readers(simulation: &Simulation, stream: &Queue) -> Vec<Reader> {
    let end = stream.offsets().unwrap_or_default().end;
    let reader = |(channel, offset)| Reader {
        name: simulation.registry().client(channel).clone(),
        differences: Differences::default(),
        behind: end.saturating_sub(offset) as usize,
    };
    stream.reader_places().take(MOST_READERS).map(reader).collect()
}
