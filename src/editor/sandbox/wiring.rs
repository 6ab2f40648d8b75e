//! What it means to draw a link from one node to another, and to delete one.

use crate::{
    amqp::{Address, Name, Table, Value},
    broker::{ALTERNATE_EXCHANGE, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, ExchangeKind, MATCH, USUAL_WEIGHT},
    editor::recipes::first_free,
    picture::{Kind, LinkId, Vertex},
    sim::{BindingSpec, CallSpec, DestinationType, Draft, Edit, Forward, NodeId, Part, Scenario, Simulation},
    topic,
};

/// How long an RPC client that is made by a drag waits for a reply.
const USUAL_TIMEOUT: u64 = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub meaning: Meaning,
    pub edit: Edit,
    /// The link that it makes.
    pub link: LinkId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Publish,
    /// It publishes through the default exchange, with the queue's name as the key.
    PublishByName,
    Bind,
    Subscribe,
    PublishOnward,
    DeadLetter,
    DeadLetterByName,
    AwaitReplies,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the link cannot be changed: {self:?}")]
pub enum NoLink {
    AcrossVhosts([Name; 2]),
    BetweenClients,
    /// An exchange holds nothing that a client could take.
    NeedsQueue,
    DefaultExchange,
    AlreadyThere,
    ToItself,
    /// Its links come from the broker or from a policy, and so cannot be deleted here.
    NotOurs,
    /// The timeline stands in the past, and the node or link was deleted or renamed later.
    OnlyInThePast,
    /// The node or link is there because of a method that a client sent, and the design does not have it.
    OnlyInTheRun,
}

/// The `design` is the simulation's, unless it has a node that is being added.
pub(super) fn wire(
    simulation: &Simulation,
    design: &Scenario,
    from: &Vertex,
    to: &Vertex,
) -> Result<Wire, NoLink> {
    use {Kind::*, Meaning::*};
    if from.vhost != to.vhost {
        return Err(NoLink::AcrossVhosts([from.vhost.clone(), to.vhost.clone()]));
    }
    let (source, target) = (from.id.name().clone(), to.id.name().clone());
    let address = |name: &Name| Address::new(&from.vhost, name);
    let meaning = match (from.kind, to.kind) {
        _ if from.id == to.id => return Err(NoLink::ToItself),
        (Producer | Consumer, Producer | Consumer) => return Err(NoLink::BetweenClients),
        (Exchange, Producer | Consumer) => return Err(NoLink::NeedsQueue),
        (Exchange, _) if source.is_empty() || target.is_empty() => return Err(NoLink::DefaultExchange),
        (Exchange, _) => return Ok(bind(simulation, address(&source), to)),
        // People draw a subscription from either end.
        (Consumer, Queue) => return wire(simulation, design, to, from),
        (Producer, Exchange) => Publish,
        (Producer, Queue) => PublishByName,
        (Consumer, Exchange) => PublishOnward,
        (Queue, Consumer) => Subscribe,
        (Queue, Producer) => AwaitReplies,
        (Queue, Exchange) => DeadLetter,
        (Queue, Queue) => DeadLetterByName,
    };
    let (holder, link) = match meaning {
        Subscribe | AwaitReplies => (to, LinkId::Deliver { queue: address(&source), client: target.clone() }),
        DeadLetter | DeadLetterByName => (from, LinkId::DeadLetter(address(&source))),
        _ => (from, LinkId::Publish(source.clone())),
    };
    let edit = change(design, &holder.id, |part| match (part, meaning) {
        (Part::Producer(producer), Publish) => {
            producer.exchange = target;
            if producer.exchange.is_empty() && producer.samples.is_empty() {
                producer.samples.push(sample(Name::default()));
            }
        }
        (Part::Producer(producer), PublishByName) => {
            producer.exchange = Name::default();
            producer.samples.iter_mut().for_each(|sample| sample.routing_key = target.clone());
            if producer.samples.is_empty() {
                producer.samples.push(sample(target));
            }
        }
        (Part::Producer(producer), _) => {
            let timeout_ms = producer.calls.as_ref().map_or(USUAL_TIMEOUT, |calls| calls.timeout_ms);
            producer.calls = Some(CallSpec { reply_queue: Some(source), timeout_ms });
        }
        (Part::Consumer(consumer), Subscribe) if !consumer.queues.contains(&source) => {
            consumer.subscribe(source.clone(), simulation.is_stream(&address(&source)))
        }
        (Part::Consumer(consumer), PublishOnward) => {
            consumer.forward =
                Some(Forward { exchange: target, ..consumer.forward.take().unwrap_or_default() });
        }
        (Part::Queue(queue), DeadLetter) => {
            // A key that named a queue for the default exchange means nothing to another.
            let former = queue.arguments.insert(DEAD_LETTER_EXCHANGE.into(), Value::text(&target));
            if former == Some(Value::text("")) && !target.is_empty() {
                queue.arguments.remove(DEAD_LETTER_KEY);
            }
        }
        (Part::Queue(queue), _) => {
            queue.arguments.insert(DEAD_LETTER_EXCHANGE.into(), Value::text(""));
            queue.arguments.insert(DEAD_LETTER_KEY.into(), Value::text(&target));
        }
        _ => {}
    });
    Ok(Wire { meaning, edit: edit.ok_or(NoLink::AlreadyThere)?, link })
}

pub(super) fn sample(routing_key: Name) -> Draft {
    Draft { routing_key, body: "hello".into(), ..Draft::default() }
}

/// Binds with the key that people most often want, or a made-up one if that is bound already.
fn bind(simulation: &Simulation, source: Address, to: &Vertex) -> Wire {
    let kind = simulation.broker().exchange(&source).map(|exchange| exchange.kind);
    let key = match kind {
        Some(ExchangeKind::Topic) => topic::ANY_KEY.into(),
        Some(ExchangeKind::Direct) => to.id.name().clone(),
        Some(ExchangeKind::ConsistentHash) => USUAL_WEIGHT.into(),
        Some(
            ExchangeKind::Fanout
            | ExchangeKind::Headers
            | ExchangeKind::ModulusHash
            | ExchangeKind::Delayed
            | ExchangeKind::Unknown,
        )
        | None => Name::default(),
    };
    let mut binding = BindingSpec::to_queue(source, to.id.name().clone(), key);
    if to.kind == Kind::Exchange {
        binding.destination_type = DestinationType::Exchange;
    }
    if kind.is_some_and(ExchangeKind::reads_headers) {
        binding.arguments = Table::from_iter([(MATCH.into(), Value::text("all"))]);
    }
    let is_taken = |key: &Name| {
        simulation.scenario().bindings.contains(&BindingSpec { routing_key: key.clone(), ..binding.clone() })
    };
    if is_taken(&binding.routing_key) {
        // The key of a hashing exchange's binding has to be a weight.
        let prefix = if kind == Some(ExchangeKind::ConsistentHash) { "" } else { "key-" };
        binding.routing_key = first_free(|number| format!("{prefix}{number}"), is_taken);
    }
    Wire { meaning: Meaning::Bind, edit: Edit::add(binding.clone()), link: LinkId::Binding(binding) }
}

pub(super) fn unwire(scenario: &Scenario, link: &LinkId) -> Result<Edit, NoLink> {
    let holder = match link {
        LinkId::Binding(binding) => return Ok(Edit::remove(binding.clone())),
        LinkId::Implicit(_) => return Err(NoLink::DefaultExchange),
        LinkId::Publish(client)
        | LinkId::PublishTo { client, .. }
        | LinkId::Reply(client)
        | LinkId::DirectReply(client)
        | LinkId::Deliver { client, .. } => NodeId::Client(client.clone()),
        LinkId::DeadLetter(queue) => NodeId::Queue(queue.clone()),
        LinkId::Alternate(exchange) => NodeId::Exchange(exchange.clone()),
    };
    let edit = change(scenario, &holder, |part| match (part, link) {
        (Part::Producer(producer), LinkId::Publish(_)) => {
            (producer.exchange, producer.samples) = Default::default()
        }
        (Part::Producer(producer), _) => producer.calls = None,
        (Part::Consumer(consumer), LinkId::Deliver { queue, .. }) => {
            consumer.queues.retain(|it| *it != queue.name)
        }
        (Part::Consumer(consumer), LinkId::Reply(_)) => consumer.replies = false,
        (Part::Consumer(consumer), _) => consumer.forward = None,
        (Part::Queue(queue), _) => [DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY]
            .into_iter()
            .for_each(|name| _ = queue.arguments.remove(name)),
        (Part::Exchange(exchange), _) => _ = exchange.arguments.remove(ALTERNATE_EXCHANGE),
        _ => {}
    });
    edit.ok_or(NoLink::NotOurs)
}

/// `None` if it would change nothing.
fn change(scenario: &Scenario, node: &NodeId, change: impl FnOnce(&mut Part)) -> Option<Edit> {
    let (_, part) = scenario.find(&node.clone().into())?;
    Some(Edit::change(&part, change)).filter(|edit| edit.old != edit.new)
}
