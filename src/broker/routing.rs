//! Which queues a message reaches, through however many exchanges.

use std::rc::Rc;

use super::{Binding, Broker, Destination, Exchange, ExchangeKind, QueueId, Verdict, envelope::Envelope};
use crate::{
    amqp::{Address, Message, Name},
    ordered::{self, SortedSet},
};

/// One routing decision. It holds the exchanges as they were, so it can be explained at any later time.
#[derive(Clone, Debug, PartialEq)]
pub struct Routing {
    pub message: Rc<Message>,
    /// The routing key, then those of the `CC` and `BCC` headers.
    pub keys: Rc<[Name]>,
    /// The exchanges that looked at the message, beginning with the one that it was sent to.
    pub hops: Vec<Hop>,
    /// One for each queue, however many bindings lead there.
    pub reached: Vec<Reach>,
}

#[derive(Clone, Debug)]
pub struct Hop {
    pub exchange: Rc<Exchange>,
    pub matched: Vec<Rc<Binding>>,
    /// The alternate exchange that was tried because nothing matched.
    pub fallback: Option<Name>,
}

impl PartialEq for Hop {
    fn eq(&self, other: &Self) -> bool {
        (&self.exchange.address, &self.matched, &self.fallback)
            == (&other.exchange.address, &other.matched, &other.fallback)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub queue: Address,
    /// The first binding that led here. The default exchange has none to show.
    pub binding: Option<Rc<Binding>>,
    pub(super) target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    Queue(QueueId),
    /// A direct reply-to address.
    Reply,
}

impl Routing {
    pub fn entry(&self) -> &Hop {
        &self.hops[0]
    }

    /// The exchanges of unknown type that the message came to. Beyond them, it may reach further queues.
    pub fn unknowns(&self) -> impl Iterator<Item = &Exchange> {
        self.hops.iter().map(|hop| &*hop.exchange).filter(|it| it.kind == ExchangeKind::Unknown)
    }

    pub fn is_certain(&self) -> bool {
        self.unknowns().next().is_none()
    }

    /// Whether several matching bindings lead to one queue.
    pub fn has_overlap(&self) -> bool {
        let matched = self.hops.iter().flat_map(|hop| &hop.matched);
        matched.filter(|binding| matches!(binding.destination, Destination::Queue(_))).count()
            > self.reached.len()
    }

    /// The exchange that passed the message on to this one, and by which binding. An alternate has none.
    pub fn way_into(&self, exchange: &Address) -> Option<(&Address, Option<&Rc<Binding>>)> {
        let onward = Destination::Exchange(exchange.name.clone());
        self.hops.iter().take_while(|hop| hop.exchange.address != *exchange).find_map(|hop| {
            let binding = hop.matched.iter().find(|binding| binding.destination == onward);
            (binding.is_some() || hop.fallback.as_ref() == Some(&exchange.name))
                .then_some((&hop.exchange.address, binding))
        })
    }

    /// How a binding fared. `None` if the message never came to it, or it did not exist yet.
    pub fn verdict<'a>(&'a self, binding: &'a Binding) -> Option<Verdict<'a>> {
        let hop = self.hops.iter().find(|hop| hop.exchange.has_binding(binding))?;
        Some(hop.exchange.verdict(binding, &self.keys, self.message.properties.headers.as_ref()))
    }
}

impl Broker {
    /// Where the message would go if it were published now. `None` if the broker would refuse it.
    pub fn preview(&self, vhost: &Name, message: Message) -> Option<Routing> {
        self.trace(vhost, message).filter(|routing| !routing.entry().exchange.internal)
    }

    /// Where the message would go once it had come to its exchange, which may be an internal one.
    pub fn trace(&self, vhost: &Name, message: Message) -> Option<Routing> {
        Some(
            self.route(
                self.exchange(&Address::new(vhost, &message.exchange))?,
                &Envelope::seal(message).ok()?,
            ),
        )
    }

    /// [`Broker::trace`], for a message that has only a key.
    pub fn route_key(&self, entry: &Address, key: &Name) -> Option<Routing> {
        self.trace(
            &entry.vhost,
            Message { exchange: entry.name.clone(), routing_key: key.clone(), ..Message::default() },
        )
    }

    pub(super) fn route(&self, entry: &Rc<Exchange>, envelope: &Envelope) -> Routing {
        let (message, keys) = (envelope.message.clone(), envelope.keys.clone());
        let (hops, reached) = (Vec::with_capacity(1), Vec::with_capacity(1));
        let mut routing = Routing { message, keys, hops, reached };
        let mut seen = SortedSet::new();
        self.visit(entry, &mut routing);

        let mut done = 0;
        while let Some(hop) = routing.hops.get(done) {
            let onward = hop.matched.iter().filter_map(|binding| match &binding.destination {
                Destination::Exchange(name) => Some(name),
                Destination::Queue(_) => None,
            });
            let fresh: Vec<_> = onward
                .chain(&hop.fallback)
                .filter(|name| **name != entry.address.name && seen.insert((*name).clone()))
                .filter_map(|name| self.exchange(&entry.address.sibling(name)))
                .collect();
            fresh.into_iter().for_each(|exchange| self.visit(exchange, &mut routing));
            done += 1;
        }
        ordered::sort_by(&mut routing.reached, |a, b| (a.target, &a.queue).cmp(&(b.target, &b.queue)));
        routing.reached.dedup_by(|a, b| a.queue == b.queue);
        routing
    }

    fn visit(&self, exchange: &Rc<Exchange>, routing: &mut Routing) {
        let reach = |name: &Name, binding: Option<&Rc<Binding>>| {
            let queue = exchange.address.sibling(name);
            let target = self
                .queue_id(&queue)
                .map(Target::Queue)
                .or_else(|| self.is_reply_address(&queue).then_some(Target::Reply))?;
            Some(Reach { queue, binding: binding.cloned(), target })
        };
        // The default exchange goes by name only when a message is sent straight to it.
        let by_name = exchange.is_default() && routing.hops.is_empty();
        if by_name {
            routing.reached.extend(routing.keys.iter().filter_map(|key| reach(key, None)));
        }
        let matched = exchange.matching(&routing.keys, routing.message.properties.headers.as_ref());
        routing.reached.extend(matched.iter().filter_map(|binding| match &binding.destination {
            Destination::Queue(name) => reach(name, Some(binding)),
            Destination::Exchange(_) => None,
        }));
        let is_unrouted = matched.is_empty() && !by_name && exchange.kind != ExchangeKind::Unknown;
        let fallback = if is_unrouted { exchange.alternate() } else { None };
        routing.hops.push(Hop { exchange: exchange.clone(), matched, fallback });
    }
}
