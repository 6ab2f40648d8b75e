//! Which of a run's facts explain what a measure found.

use std::{mem::discriminant, rc::Rc};

use super::What;
use crate::{
    amqp::{Address, MessageId},
    broker::{Binding, Destination, ExchangeKind, Fact, Fate, Routing},
    ordered::sort_by_key,
    sim::{Event, NodeId, Scenario, Simulation, Step},
};

/// More would not be read.
const MOST: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Step(Step),
    /// How this binding fared.
    Binding(Rc<Routing>, Rc<Binding>),
}

fn routing(step: &Step) -> Option<&Rc<Routing>> {
    match &step.event {
        Event::Broker(
            Fact::Routed { routing }
            | Fact::Unroutable { routing, .. }
            | Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. },
        ) => Some(routing),
        _ => None,
    }
}

/// Whether something went otherwise than sent, routed, delivered and acknowledged.
fn is_surprise(step: &Step) -> bool {
    step.event.is_a_turn_of_events()
        || matches!(
            step.event,
            Event::Broker(
                Fact::ChannelClosed { .. }
                    | Fact::ConnectionClosed { .. }
                    | Fact::Survived { .. }
                    | Fact::Confirmed { accepted: false, .. }
            )
        )
}

/// The steps at which the engine decides what is measured.
fn decides(what: What, step: &Step) -> bool {
    match what {
        What::Reached => routing(step).is_some(),
        What::Held | What::Ready => {
            matches!(step.event, Event::Broker(Fact::Enqueued { .. } | Fact::Acked { .. }))
        }
        What::Received | What::Finished => matches!(step.event, Event::Broker(Fact::Delivered(_))),
        What::Returned | What::Confirmed | What::Nacked => {
            matches!(step.event, Event::Broker(Fact::Confirmed { .. }) | Event::Returned { .. })
                || routing(step).is_some()
        }
        What::Answered | What::TimedOut => matches!(step.event, Event::Answered { .. }),
        What::Exists | What::Connected => false,
    }
}

fn is_delivery_to(nodes: &[NodeId], step: &Step) -> bool {
    let Event::Broker(Fact::Delivered(handover)) = &step.event else { return false };
    nodes.contains(&NodeId::Client(step.cast.client(handover.channel).clone()))
}

/// `nodes` are those in question, and `message` the one in question, if there are such.
pub(super) fn find(
    what: What,
    nodes: &[NodeId],
    message: Option<&dyn Fn(MessageId) -> bool>,
    steps: &[Step],
    end: &Simulation,
) -> Vec<Reason> {
    let concerns = |step: &&Step| {
        let about = step.event.messages();
        about.is_empty() || message.is_none_or(|is_it| about.into_iter().any(is_it))
    };
    let steps: Vec<_> = steps.iter().filter(concerns).collect();
    let queues = nodes.iter().flat_map(|node| match node {
        NodeId::Queue(queue) => vec![queue.clone()],
        _ => end.scenario().queues_read_by(node.name()),
    });
    let queues: Vec<_> = queues.map(|queue| queue.sibling(end.queue_name(&queue))).collect();
    let routings = steps.iter().filter_map(|step| routing(step));
    let verdicts = routings.flat_map(|it| bindings_into(it, &queues, what, end.scenario()));

    let mut reasons: Vec<_> = verdicts.take(MOST).collect();
    let mut told = unlike_each_other(steps.iter().copied().filter(|step| is_surprise(step)));
    if reasons.len() + told.len() < 2 {
        let mut deciding: Vec<_> =
            steps.iter().copied().filter(|step| decides(what, step) && !told.contains(step)).collect();
        if deciding.iter().any(|step| is_delivery_to(nodes, step)) {
            deciding.retain(|step| is_delivery_to(nodes, step));
        }
        // A run of like decisions is told by its first two and its last.
        let last = deciding.get(2..).and_then(|rest| rest.last());
        told.extend(deciding.iter().take(2).chain(last));
    }
    if reasons.is_empty() && told.is_empty() {
        // Nothing came of the message but where it was routed.
        told.extend(steps.iter().find(|step| routing(step).is_some()));
    }
    sort_by_key(&mut told, |step| step.number);
    reasons.extend(told.into_iter().take(MOST).cloned().map(Reason::Step));
    reasons
}

/// A binding that matched explains only that a queue was reached, not what became of the message there.
fn bindings_into(routing: &Rc<Routing>, queues: &[Address], what: What, scenario: &Scenario) -> Vec<Reason> {
    let is_missed = |queue: &Address| routing.reached.iter().all(|it| it.queue != *queue);
    let leads_there = |binding: &&Rc<Binding>| match &binding.destination {
        Destination::Queue(name) => {
            let queue = binding.source.sibling(name);
            queues.contains(&queue) && (what == What::Reached || is_missed(&queue))
        }
        Destination::Exchange(name) => {
            let onward = binding.source.sibling(name);
            let feeds = |queue| scenario.bindings_to(queue).any(|it| it.exchange() == onward);
            routing.hops.iter().all(|hop| hop.exchange.address != onward)
                && queues.iter().any(|queue| is_missed(queue) && feeds(queue))
        }
    };
    // A fanout's bindings have nothing to say that its routing does not.
    let choosy = routing.hops.iter().filter(|hop| hop.exchange.kind != ExchangeKind::Fanout);
    let all = choosy.flat_map(|hop| hop.exchange.bindings());
    all.filter(leads_there).map(|binding| Reason::Binding(routing.clone(), binding.clone())).collect()
}

/// Up to two of each kind of event, and none twice.
fn unlike_each_other<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<&'a Step> {
    let kind = |step: &Step| {
        (
            discriminant(&step.event),
            if let Event::Broker(fact) = &step.event { Some(discriminant(fact)) } else { None },
        )
    };
    let mut kept: Vec<&Step> = Vec::new();
    for step in steps {
        let alike = || kept.iter().filter(|it| kind(it) == kind(step));
        if alike().count() < 2 && alike().all(|it| it.event != step.event) {
            kept.push(step);
        }
    }
    kept
}
