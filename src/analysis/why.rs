//! Why a message reached a queue, or why it did not.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use super::reachable;
use crate::{
    amqp::{Address, Millis, Name},
    broker::{
        Binding, Broker, DeadLetterStep, Destination, DiscardCause, ExchangeKind, Fact, Fate, Hop, Routing,
    },
    shared_map::SharedSet,
    sim::{Step, Timeline},
};

/// One time that a message was routed: when it was published, when its delay ended, or when a queue dead-lettered it.
#[derive(Clone, Debug)]
struct Decision {
    routing: Rc<Routing>,
    /// The broker as it was then. It also has the exchanges that the message never came to.
    broker: Broker,
    death: Option<(Name, DiscardCause)>,
    /// The delay that has just ended.
    delay: Option<Millis>,
    /// Queues that it was kept from, as it would have been circling.
    cycles: Vec<Name>,
}

/// Every decision about one message, from the first on.
#[derive(Clone, Debug)]
pub struct RoutingHistory(Vec<Decision>);

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    Reached(Vec<Leg>),
    /// Where each way to the queue ended. There is at least one.
    Stopped(Vec<Obstacle>),
    /// Nothing leads to the queue from this exchange, which the message was published to.
    NoWay(Name),
    /// The message was published in this one.
    OtherVhost(Name),
    /// The queue did not exist at the time.
    Absent,
}

/// A binding, with the decision in which it was tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Tried {
    pub routing: Rc<Routing>,
    pub binding: Rc<Binding>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Leg {
    Matched(Tried),
    /// The default exchange took it to the queue of this name.
    ByName(Name),
    Alternate {
        from: Name,
        to: Name,
        /// It goes there because it is delayed, whatever matches.
        is_delayed: bool,
    },
    Delay {
        exchange: Name,
        delay: Millis,
    },
    DeadLetter {
        queue: Name,
        why: DiscardCause,
        exchange: Name,
        key: Name,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    Unmatched(Tried),
    /// The default exchange was given this key, which is not the queue's name.
    OtherName(Name),
    /// A binding matched, so the alternate exchange was not tried.
    AlternateUnused {
        from: Name,
        to: Name,
    },
    /// The way goes on from a queue that has not dead-lettered the message.
    NotDeadLettered {
        queue: Name,
        exchange: Name,
    },
    /// It has died in the queue before, and no consumer has rejected it since.
    Circling,
    /// This exchange holds it, and has yet to route it.
    Delayed(Name),
    /// It came to this exchange, whose type is not simulated.
    UnknownType(Name),
}

impl Why {
    /// For each leg or obstacle, whether the message gets past it. `None` if that cannot be known.
    pub fn outcomes(&self) -> Vec<Option<bool>> {
        let is_passed =
            |obstacle: &Obstacle| (!matches!(obstacle, Obstacle::UnknownType(_))).then_some(false);
        match self {
            Self::Reached(legs) => vec![Some(true); legs.len()],
            Self::Stopped(obstacles) => obstacles.iter().map(is_passed).collect(),
            Self::NoWay(_) | Self::OtherVhost(_) | Self::Absent => vec![Some(false)],
        }
    }

    pub fn is_uncertain(&self) -> bool {
        self.outcomes().contains(&None)
    }
}

impl RoutingHistory {
    /// The history of a message that the broker has routed, or would route, as it is now.
    pub fn of_routing(routing: Rc<Routing>, broker: &Broker) -> Self {
        Self(vec![Decision { routing, broker: broker.clone(), death: None, delay: None, cycles: Vec::new() }])
    }

    /// Reads the steps that one message was part of. Gives `None` if it was not routed in them.
    pub fn of_steps(steps: &[Step], timeline: &Timeline) -> Option<Self> {
        let mut decisions = Vec::<Decision>::new();
        for step in steps {
            let Some(fact) = step.event.fact() else { continue };
            let Some(routing) = fact.routing() else { continue };
            let (death, cycles) = match fact {
                Fact::Discarded { queue, why, fate: Fate::DeadLettered { cycles, .. }, .. } => {
                    (Some((queue.name.clone(), *why)), cycles.clone())
                }
                Fact::DeadLetter { queue, step: DeadLetterStep::Tried(attempt), .. } => {
                    (Some((queue.name.clone(), attempt.why)), attempt.cycles.clone())
                }
                _ => (None, Vec::new()),
            };
            let delay = if let Fact::DelayEnded { delay, .. } = fact { Some(*delay) } else { None };
            // A retry loop makes the same decisions over and over.
            let is_same = |it: &Decision| {
                it.death.as_ref().map(|(queue, _)| queue) == death.as_ref().map(|(queue, _)| queue)
                    && (&it.routing.hops, &it.routing.reached) == (&routing.hops, &routing.reached)
            };
            if !decisions.iter().any(is_same) {
                let broker = timeline.simulation_at(step.number).broker().clone();
                decisions.push(Decision { routing: routing.clone(), broker, death, delay, cycles });
            }
        }
        (!decisions.is_empty()).then_some(Self(decisions))
    }

    /// The queues go by the broker's names for them.
    pub fn reached(&self) -> SharedSet<&Address> {
        self.0.iter().flat_map(|it| &it.routing.reached).map(|reach| &reach.queue).collect()
    }

    /// The queues that it is not known to reach, and that lie beyond an exchange of unknown type.
    pub fn uncertain(&self) -> SharedSet<Address> {
        let mut queues = SharedSet::new();
        for decision in &self.0 {
            let visited = decision.visited();
            let unknown =
                decision.routing.unknowns().map(|it| Destination::Exchange(it.address.name.clone()));
            let mut unvisited = |node: &Destination| {
                decision.onward(node).into_iter().filter(|next| !visited.contains(next)).collect()
            };
            for node in reachable(unknown.collect(), &mut unvisited) {
                if let Destination::Queue(name) = &node {
                    queues.insert(decision.routing.entry().exchange.address.sibling(name));
                }
            }
        }
        self.reached().iter().for_each(|queue| _ = queues.remove(*queue));
        queues
    }

    pub fn why(&self, queue: &Address) -> Why {
        let entry = &self.0[0].routing.entry().exchange.address;
        if entry.vhost != queue.vhost {
            return Why::OtherVhost(entry.vhost.clone());
        }
        if let Some(legs) = way_to(&self.0, &queue.name) {
            return Why::Reached(legs);
        }
        let with_the_queue: Vec<_> = self.0.iter().filter(|it| it.broker.queue(queue).is_some()).collect();
        let mut settled = self.0.iter().filter_map(|it| Some(it.death.as_ref()?.0.clone())).collect();
        let mut obstacles: Vec<_> =
            with_the_queue.iter().flat_map(|it| it.obstacles(&queue.name, &mut settled)).collect();
        let has_ended = |exchange: &Name| {
            self.0
                .iter()
                .any(|it| it.delay.is_some() && it.routing.entry().exchange.address.name == *exchange)
        };
        obstacles.retain(|it| !matches!(it, Obstacle::Delayed(exchange) if has_ended(exchange)));
        // The default exchange leads to every queue, so it is blamed only for want of a nearer miss.
        if obstacles.is_empty() {
            let by_name =
                with_the_queue.iter().map(|it| &it.routing).find(|it| it.entry().exchange.is_default());
            obstacles.extend(by_name.map(|it| Obstacle::OtherName(it.message.routing_key.clone())));
        }
        match (&with_the_queue[..], &obstacles[..]) {
            ([], _) => Why::Absent,
            (_, []) => Why::NoWay(entry.name.clone()),
            _ => Why::Stopped(obstacles),
        }
    }
}

/// How the message first came to the queue, worked out from the queue backwards.
fn way_to(mut decisions: &[Decision], queue: &Name) -> Option<Vec<Leg>> {
    let (mut legs, mut goal) = (Vec::new(), Destination::Queue(queue.clone()));
    while let Some(place) = decisions.iter().position(|it| it.add_legs_to(&goal, &mut legs)) {
        let Decision { routing, death, delay, .. } = &decisions[place];
        let exchange = routing.entry().exchange.address.name.clone();
        if let Some((queue, why)) = death {
            let key = routing.message.routing_key.clone();
            legs.push(Leg::DeadLetter { queue: queue.clone(), why: *why, exchange, key });
            goal = Destination::Queue(queue.clone());
        } else if let Some(delay) = *delay {
            legs.push(Leg::Delay { exchange: exchange.clone(), delay });
            goal = Destination::Exchange(exchange);
        } else {
            break;
        }
        decisions = &decisions[..place];
    }
    legs.reverse();
    (!legs.is_empty()).then_some(legs)
}

impl Decision {
    /// Tells whether it took the message to the queue, or to an exchange that held it. If so, it adds the legs
    /// from there back to its own first exchange.
    fn add_legs_to(&self, goal: &Destination, legs: &mut Vec<Leg>) -> bool {
        let routing = &self.routing;
        let delay_at = |exchange: &Address| routing.hop_at(exchange)?.held_for();
        let by_binding = |binding: &Rc<Binding>| {
            let tried = Tried { routing: routing.clone(), binding: binding.clone() };
            let delay = delay_at(&binding.source)
                .map(|delay| Leg::Delay { exchange: binding.source.name.clone(), delay });
            [Leg::Matched(tried)].into_iter().chain(delay)
        };
        let entry = &routing.entry().exchange.address;
        let mut exchange = match goal {
            Destination::Exchange(name) if delay_at(&entry.sibling(name)).is_some() => entry.sibling(name),
            Destination::Exchange(_) => return false,
            Destination::Queue(name) => {
                let Some(reach) = routing.reached.iter().find(|it| it.queue.name == *name) else {
                    return false;
                };
                match &reach.binding {
                    Some(binding) => legs.extend(by_binding(binding)),
                    None => legs.push(Leg::ByName(name.clone())),
                }
                reach.binding.as_ref().map_or(entry, |it| &it.source).clone()
            }
        };
        while let Some((from, binding)) = routing.way_into(&exchange) {
            let is_delayed = delay_at(from).is_some();
            match binding {
                Some(binding) => legs.extend(by_binding(binding)),
                None => legs.push(Leg::Alternate { from: from.name.clone(), to: exchange.name, is_delayed }),
            }
            exchange = from.clone();
        }
        true
    }

    /// The links out of where the message has been that it did not take, and that lead on to the queue.
    /// `settled` are the queues that have dead-lettered it, or have been named for not doing so.
    fn obstacles(&self, queue: &Name, settled: &mut HashSet<Name>) -> Vec<Obstacle> {
        if self.cycles.contains(queue) {
            return vec![Obstacle::Circling];
        }
        let leads = self.leading_to(queue, &self.visited());
        let mut obstacles = Vec::new();
        for hop @ Hop { exchange, .. } in &self.routing.hops {
            let is_waiting = self.routing.waits_at(hop);
            if is_waiting || exchange.kind == ExchangeKind::Unknown {
                let name = &exchange.address.name;
                let may_lead =
                    self.onward(&Destination::Exchange(name.clone())).iter().any(|it| leads.contains(it));
                let obstacle = if is_waiting { Obstacle::Delayed } else { Obstacle::UnknownType };
                obstacles.extend(may_lead.then(|| obstacle(name.clone())));
                continue;
            }
            let tried =
                |binding: &Rc<Binding>| Tried { routing: self.routing.clone(), binding: binding.clone() };
            let leading_on = exchange.bindings().filter(|binding| leads.contains(&binding.destination));
            obstacles.extend(leading_on.map(tried).map(Obstacle::Unmatched));
            let alternate =
                exchange.alternate().filter(|it| leads.contains(&Destination::Exchange(it.clone())));
            let from = exchange.address.name.clone();
            obstacles.extend(alternate.map(|to| Obstacle::AlternateUnused { from, to }));
        }
        for holder in self.routing.reached.iter().map(|it| &it.queue) {
            let onward = self.onward(&Destination::Queue(holder.name.clone()));
            let exchange = self.broker.queue(holder).and_then(|it| it.settings.dead_letter_exchange.clone());
            if let Some(exchange) = exchange
                && onward.iter().any(|next| leads.contains(next))
                && settled.insert(holder.name.clone())
            {
                obstacles.push(Obstacle::NotDeadLettered { queue: holder.name.clone(), exchange });
            }
        }
        obstacles
    }

    fn visited(&self) -> HashSet<Destination> {
        let hops =
            self.routing.hops.iter().map(|hop| Destination::Exchange(hop.exchange.address.name.clone()));
        let queues = self.routing.reached.iter().map(|reach| Destination::Queue(reach.queue.name.clone()));
        hops.chain(queues).collect()
    }

    /// The queue, and all from which there is a way to it that avoids where the message has been.
    fn leading_to(&self, queue: &Name, visited: &HashSet<Destination>) -> HashSet<Destination> {
        let mut sources = HashMap::<Destination, Vec<Destination>>::new();
        reachable(visited.iter().cloned().collect(), &mut |node| {
            let onward = self.onward(node);
            onward.iter().for_each(|next| sources.entry(next.clone()).or_default().push(node.clone()));
            onward
        });
        sources.retain(|node, _| !visited.contains(node));
        let goal = vec![Destination::Queue(queue.clone())];
        let leads = reachable(goal, &mut |node| sources.remove(node).unwrap_or_default());
        leads.into_iter().filter(|node| !visited.contains(node)).collect()
    }

    fn onward(&self, node: &Destination) -> Vec<Destination> {
        self.broker.onward(&self.routing.entry().exchange.address.vhost, node)
    }
}
