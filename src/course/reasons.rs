//! Which of a run's facts explain what a measure found.

use std::{mem::discriminant, rc::Rc};

use super::What;
use crate::{
    amqp::{Address, Fault, MessageId},
    broker::{Binding, Destination, Fact, Routing},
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
    step.event.fact()?.routing()
}

/// Whether something went otherwise than sent, routed, delivered and acknowledged.
fn is_surprise(step: &Step, queues: &[Address]) -> bool {
    match &step.event {
        Event::Broker(Fact::Survived { queue, lost, .. }) => queues.contains(queue) || !lost.is_empty(),
        Event::Broker(Fact::Confirmed { accepted, .. }) => !accepted,
        Event::Unconfirmed { .. } => true,
        event => event.is_a_turn_of_events() || refusal(event).is_some(),
    }
}

fn refusal(event: &Event) -> Option<&Fault> {
    event.fact()?.error()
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
        }
        What::Answered | What::TimedOut => matches!(step.event, Event::Answered { .. }),
        What::Exists | What::Connected => false,
    }
}

fn happens_at(nodes: &[NodeId], step: &Step) -> bool {
    nodes.contains(&match &step.event {
        Event::Broker(Fact::Delivered(it)) => NodeId::Client(step.cast.client(it.channel).clone()),
        Event::Broker(Fact::Enqueued { queue, .. } | Fact::Acked { queue, .. }) => {
            NodeId::Queue(queue.clone())
        }
        _ => return false,
    })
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

    let mut reasons = verdicts(&steps, &queues, what, end.scenario());
    let mut told = unlike_each_other(steps.iter().copied().filter(|step| is_surprise(step, &queues)));
    if reasons.len() + told.len() < 2
        || (matches!(what, What::Reached | What::Finished) && reasons.is_empty())
    {
        // What a binding has kept out is explained by its routing, and by nothing later.
        let what = if reasons.is_empty() { what } else { What::Reached };
        let mut deciding: Vec<_> =
            steps.iter().copied().filter(|step| decides(what, step) && !told.contains(step)).collect();
        if deciding.iter().any(|step| happens_at(nodes, step)) {
            deciding.retain(|step| happens_at(nodes, step));
        }
        // A run of like decisions is told by its first two and its last.
        let last = deciding.get(2..).and_then(|rest| rest.last());
        told.extend(deciding.iter().take(2).chain(last));
    }
    if reasons.is_empty() && told.is_empty() {
        // Nothing came of the message but where it was routed.
        told.extend(steps.iter().find(|step| routing(step).is_some()));
    }
    told.truncate(MOST);
    sort_by_key(&mut told, |step| step.number);
    reasons.extend(told.into_iter().cloned().map(Reason::Step));
    reasons
}

/// The bindings that kept a message out of these queues or, if that is the question, let it in.
fn verdicts(steps: &[&Step], queues: &[Address], what: What, scenario: &Scenario) -> Vec<Reason> {
    let routings: Vec<_> = steps.iter().filter_map(|step| routing(step)).collect();
    let mut found: Vec<(&Rc<Routing>, &Rc<Binding>)> = Vec::new();
    // A dead letter is routed again, and its last routing is the one that counts.
    for routing in routings.iter().rev().take(MOST * MOST) {
        let is_same_message = |other: &Routing| other.message.id == routing.message.id;
        let reached = || routings.iter().filter(|it| is_same_message(it)).flat_map(|it| &it.reached);
        let missed: Vec<_> = queues.iter().filter(|queue| reached().all(|it| it.queue != **queue)).collect();
        // A fanout's bindings have nothing to say that its routing does not.
        for hop in routing.hops.iter().filter(|hop| !hop.exchange.kind.reads_nothing()) {
            let explains = |binding: &&Rc<Binding>| match &binding.destination {
                Destination::Queue(name) => {
                    let queue = binding.source.sibling(name);
                    missed.contains(&&queue)
                        || (what == What::Reached && queues.contains(&queue) && hop.matched.contains(binding))
                }
                Destination::Exchange(name) => {
                    let onward = binding.source.sibling(name);
                    routing.hops.iter().all(|hop| hop.exchange.address != onward)
                        && missed.iter().any(|it| scenario.bindings_to(it).any(|it| it.exchange() == onward))
                }
            };
            for binding in hop.exchange.bindings().filter(explains) {
                if found.len() < MOST && !found.iter().any(|(it, old)| is_same_message(it) && *old == binding)
                {
                    found.push((routing, binding));
                }
            }
        }
    }
    sort_by_key(&mut found, |(routing, _)| routing.message.id);
    found.into_iter().map(|(routing, binding)| Reason::Binding(routing.clone(), binding.clone())).collect()
}

/// The first and the last of each kind of event, and none twice.
fn unlike_each_other<'a>(steps: impl Iterator<Item = &'a Step>) -> Vec<&'a Step> {
    let kind = |step: &Step| (discriminant(&step.event), step.event.fact().map(discriminant));
    let mut kept: Vec<&Step> = Vec::new();
    for step in steps {
        let Step { event, .. } = step;
        let repeats = |old: &&Step| {
            old.event == *event || refusal(event).is_some_and(|it| refusal(&old.event) == Some(it))
        };
        if kept.iter().any(repeats) {
            continue;
        }
        match (0..kept.len()).filter(|at| kind(kept[*at]) == kind(step)).nth(1) {
            Some(second) => kept[second] = step,
            None => kept.push(step),
        }
    }
    kept
}
