//! Which queues a message reaches, through however many exchanges.

use std::{collections::VecDeque, rc::Rc, slice};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Binding, Broker, Delay, Destination, Exchange, ExchangeKind, QueueId, Verdict, envelope::Envelope,
    exchange::Bucket,
};
use crate::{
    amqp::{Address, Fault, Message, Millis, Name},
    encoding::{read_shared, write_shared},
    shared_map::SharedMap,
};

/// One routing decision. It holds the exchanges as they were, so it can be explained at any later time.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Routing {
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub message: Rc<Message>,
    several_keys: Option<Rc<[Name]>>,
    /// The exchanges that looked at the message, beginning with the one that it was sent to.
    pub hops: Vec<Hop>,
    /// Where each exchange but the first is in `hops`.
    later_hops: SharedMap<Name, usize>,
    /// Each queue is listed once, however many bindings lead there.
    pub reached: Vec<Reach>,
    pub(super) occasion: Occasion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(super) enum Occasion {
    /// The message has been published or dead-lettered.
    Arrival,
    DelayEnded,
    /// Nothing is sent. The routing goes on past a delay, by the bindings that there are now.
    Forecast,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Hop {
    #[borsh(serialize_with = "write_shared", deserialize_with = "read_shared")]
    pub exchange: Rc<Exchange>,
    pub matched: Vec<Rc<Binding>>,
    /// The alternate exchange that was tried because nothing matched, or because the message is delayed.
    pub fallback: Option<Name>,
    /// Only a delayed exchange has one.
    pub delay: Option<Delay>,
    /// The exchange's plugin crashes on the message, which goes no further. So no snapshot holds a crash.
    #[borsh(skip)]
    pub crash: Option<Box<Fault>>,
    /// The first hop has none.
    way_in: Option<WayIn>,
}

/// How a message came from one exchange to another.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct WayIn {
    from_hop: usize,
    /// The way to an alternate exchange has none.
    binding: Option<Rc<Binding>>,
    /// A forecast has passed a delay on the way here, and no message is delayed twice.
    is_after_delay: bool,
}

impl Hop {
    /// Tells how long the exchange holds the message, if it does.
    pub fn held_for(&self) -> Option<Millis> {
        self.delay?.millis()
    }
}

impl PartialEq for Hop {
    fn eq(&self, other: &Self) -> bool {
        (&self.exchange.address, &self.matched, &self.fallback, self.delay)
            == (&other.exchange.address, &other.matched, &other.fallback, other.delay)
    }
}

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Reach {
    pub queue: Address,
    /// The first binding that led here. The default exchange has none to show.
    pub binding: Option<Rc<Binding>>,
    pub(super) target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub(super) enum Target {
    Queue(QueueId),
    /// A direct reply-to address.
    Reply,
}

impl Routing {
    /// The routing key, then those of the `CC` and `BCC` headers.
    pub fn keys(&self) -> &[Name] {
        self.several_keys.as_deref().unwrap_or(slice::from_ref(&self.message.routing_key))
    }

    pub fn entry(&self) -> &Hop {
        &self.hops[0]
    }

    /// The exchanges of unknown type that the message came to. Beyond them, it may reach further queues.
    pub fn unknowns(&self) -> impl Iterator<Item = &Exchange> {
        self.hops.iter().map(|hop| &*hop.exchange).filter(|exchange| exchange.kind == ExchangeKind::Unknown)
    }

    pub fn is_certain(&self) -> bool {
        self.unknowns().next().is_none()
    }

    /// Lists the exchanges that hold the message, or in a forecast would, and for how long.
    pub fn delays(&self) -> impl Iterator<Item = (&Rc<Exchange>, Millis)> {
        self.hops.iter().filter_map(|hop| Some((&hop.exchange, hop.held_for()?)))
    }

    /// Tells whether the exchange holds the message, and so has not looked at its bindings.
    pub fn waits_at(&self, hop: &Hop) -> bool {
        self.occasion != Occasion::Forecast && hop.held_for().is_some()
    }

    /// Counts the queues that get the message, and the exchanges that hold it.
    pub(super) fn copies(&self) -> usize {
        self.reached.len() + self.delays().count()
    }

    pub fn is_waiting(&self) -> bool {
        self.hops.iter().any(|hop| self.waits_at(hop))
    }

    /// Tells whether nothing more becomes of the message: it is in no queue, and no exchange may yet pass it on.
    pub fn is_dead_end(&self) -> bool {
        self.reached.is_empty() && self.is_certain() && !self.is_waiting()
    }

    pub fn crash(&self) -> Option<&Fault> {
        self.hops.iter().find_map(|hop| hop.crash.as_deref())
    }

    /// Returns `None` unless the hop is a hashing exchange that has buckets.
    pub fn bucket_at<'a>(&self, hop: &'a Hop) -> Option<Bucket<'a>> {
        hop.exchange.bucket_for(self.keys(), &self.message.properties)
    }

    /// Tells whether several matching bindings lead to one queue.
    pub fn has_overlap(&self) -> bool {
        let matched = self.hops.iter().flat_map(|hop| &hop.matched);
        matched.filter(|binding| matches!(binding.destination, Destination::Queue(_))).count()
            > self.reached.len()
    }

    /// The exchange that passed the message on to this one, and by which binding. An alternate has none.
    pub fn way_into(&self, exchange: &Address) -> Option<(&Address, Option<&Rc<Binding>>)> {
        let WayIn { from_hop, binding, .. } = self.hop_at(exchange)?.way_in.as_ref()?;
        Some((&self.hops[*from_hop].exchange.address, binding.as_ref()))
    }

    /// `None` if the message never came to that exchange.
    pub fn hop_at(&self, exchange: &Address) -> Option<&Hop> {
        let index = self.later_hops.get(&exchange.name).copied().unwrap_or(0);
        Some(&self.hops[index]).filter(|hop| hop.exchange.address == *exchange)
    }

    /// How a binding fared. `None` if the message never came to it or is still delayed, or it did not exist yet.
    pub fn verdict<'a>(&'a self, binding: &'a Binding) -> Option<Verdict<'a>> {
        let hop = self
            .hop_at(&binding.source)
            .filter(|hop| hop.exchange.has_binding(binding) && !self.waits_at(hop))?;
        Some(hop.exchange.verdict(binding, self.keys(), &self.message.properties))
    }
}

impl Broker {
    /// Returns where the message would go if it were published now, or `None` if the broker would refuse it.
    pub fn preview(&self, vhost: &Name, message: Message) -> Option<Routing> {
        self.trace(vhost, message).filter(|routing| !routing.entry().exchange.internal)
    }

    /// Returns where the message would go once it had come to its exchange, which may be an internal one.
    pub fn trace(&self, vhost: &Name, message: Message) -> Option<Routing> {
        self.forecast(vhost, message).filter(|routing| routing.crash().is_none())
    }

    /// Returns the error with which an exchange's plugin would crash over the message.
    pub fn crash_over(&self, vhost: &Name, message: Message) -> Option<Fault> {
        self.forecast(vhost, message)?.crash().cloned()
    }

    fn forecast(&self, vhost: &Name, message: Message) -> Option<Routing> {
        let entry = self.exchange(&Address::new(vhost, &message.exchange))?;
        Some(self.route_on(Occasion::Forecast, entry, &Envelope::parse(message.into()).ok()?))
    }

    /// [`Broker::trace`], for a message that has only a key.
    pub fn route_key(&self, entry: &Address, key: &Name) -> Option<Routing> {
        self.trace(
            &entry.vhost,
            Message { exchange: entry.name.clone(), routing_key: key.clone(), ..Message::default() },
        )
    }

    pub(super) fn route(&self, entry: &Rc<Exchange>, envelope: &Envelope) -> Routing {
        self.route_on(Occasion::Arrival, entry, envelope)
    }

    pub(super) fn route_on(&self, occasion: Occasion, entry: &Rc<Exchange>, envelope: &Envelope) -> Routing {
        let message = envelope.routed_message();
        let several_keys = envelope.annotations().several_keys.clone();
        let (hops, reached) = (Vec::with_capacity(1), Vec::with_capacity(1));
        let mut routing =
            Routing { message, several_keys, hops, later_hops: SharedMap::new(), reached, occasion };
        let mut onward = VecDeque::new();
        self.visit(entry, None, envelope, &mut routing, &mut onward);
        while let Some((name, way_in)) = onward.pop_front() {
            let address = entry.address.sibling(&name);
            if routing.hop_at(&address).is_none()
                && let Some(exchange) = self.exchange(&address)
            {
                routing.later_hops.insert(name, routing.hops.len());
                self.visit(exchange, Some(way_in), envelope, &mut routing, &mut onward);
            }
        }
        if routing.reached.len() > 1 {
            routing.reached.sort_by(|a, b| (a.target, &a.queue).cmp(&(b.target, &b.queue)));
            routing.reached.dedup_by(|a, b| a.queue == b.queue);
        }
        routing
    }

    /// Adds a hop and its queues to `routing`, and the exchanges that it leads to to `onward`.
    fn visit(
        &self,
        exchange: &Rc<Exchange>,
        way_in: Option<WayIn>,
        envelope: &Envelope,
        routing: &mut Routing,
        onward: &mut VecDeque<(Name, WayIn)>,
    ) {
        let (from_hop, properties) = (routing.hops.len(), &routing.message.properties);
        let (mut delay, crash) = match exchange.read_headers(properties, self.profile) {
            Ok(delay) => (delay, None),
            Err(fault) => (None, Some(Box::new(fault))),
        };
        let is_after_delay = way_in.as_ref().is_some_and(|it| it.is_after_delay);
        if is_after_delay {
            delay = delay.and(Some(Delay::NotPositive));
        }
        let is_held = matches!(delay, Some(Delay::For(_)));
        let stops_here = crash.is_some() || (is_held && routing.occasion != Occasion::Forecast);
        let mut reach = |name: &Name, binding: Option<&Rc<Binding>>| {
            let queue = exchange.address.sibling(name);
            let target = self.queue_id(&queue).map(Target::Queue);
            if let Some(target) = target.or_else(|| self.is_reply_address(&queue).then_some(Target::Reply)) {
                routing.reached.push(Reach { queue, binding: binding.cloned(), target });
            }
        };
        // The default exchange goes by name only when a message is sent straight to it.
        let by_name = exchange.is_default() && routing.hops.is_empty();
        if by_name {
            envelope.keys().iter().for_each(|key| reach(key, None));
        }
        let matched = if stops_here { Vec::new() } else { exchange.matching(envelope.keys(), properties) };
        for binding in &matched {
            match &binding.destination {
                Destination::Queue(name) => reach(name, Some(binding)),
                Destination::Exchange(name) => {
                    let (binding, is_after_delay) = (Some(binding.clone()), is_after_delay || is_held);
                    onward.push_back((name.clone(), WayIn { from_hop, binding, is_after_delay }));
                }
            }
        }
        let is_unrouted = matched.is_empty() && !by_name && exchange.kind != ExchangeKind::Unknown;
        // To the rest of RabbitMQ, a message that is delayed looks like one that matched nothing.
        let fallback = if (is_unrouted || is_held) && crash.is_none() { exchange.alternate() } else { None };
        if let Some(name) = &fallback {
            onward.push_back((name.clone(), WayIn { from_hop, binding: None, is_after_delay }));
        }
        routing.hops.push(Hop { exchange: exchange.clone(), matched, fallback, delay, crash, way_in });
    }
}
