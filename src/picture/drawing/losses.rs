//! Messages that have just come to nothing, and where they fell.

use crate::{
    amqp::{MessageId, Millis},
    broker::{Fact, Fate},
    picture::{Layout, Point, point},
    sim::{Event, NodeId, Simulation, Step},
};

/// How long a loss stays in view, in virtual time, which stands still at rest.
const SHOWN_FOR: Millis = 2500;

#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub step: u64,
    /// The place is just below the node that it fell from.
    pub at: Point,
    pub message: MessageId,
    /// How many more went with it.
    pub more: usize,
    pub cause: LossCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossCause {
    NoRoute,
    QueueGone,
    Discarded,
    ForGood,
    TooLate,
    /// A reply to a call that the client does not know.
    NotAwaited,
    /// It may well not be lost, but the lab cannot follow it.
    Unknown,
}

/// Gives the latest loss of each node.
pub(super) fn recent(simulation: &Simulation, layout: &Layout, past: &[Step]) -> Vec<Loss> {
    let mut losses: Vec<Loss> = Vec::new();
    for step in past.iter().rev().take_while(|step| step.time + SHOWN_FOR > simulation.now()) {
        let Some((node, cause)) = place_and_cause(simulation, &step.event) else { continue };
        let messages = step.event.messages();
        let (Some(rect), Some(&message)) = (layout.nodes.get(&node), messages.first()) else { continue };
        let gap = match node {
            NodeId::Client(_) => 0,
            // Below the messages that it delays.
            NodeId::Exchange(address) if simulation.broker().delayed_count(&address) > 0 => 32,
            NodeId::Exchange(_) => 14,
            // Below its settings.
            NodeId::Queue(_) => 28,
        };
        let at = point(rect.centre().x, rect.bottom() + gap);
        if losses.iter().all(|later| later.at != at) {
            losses.push(Loss { step: step.number, at, message, more: messages.len() - 1, cause });
        }
    }
    losses
}

fn place_and_cause(simulation: &Simulation, event: &Event) -> Option<(NodeId, LossCause)> {
    let queue_node = |queue| NodeId::Queue(simulation.scenario_name(queue).clone());
    if let Event::Broker(
        Fact::Routed { routing }
        | Fact::DelayEnded { routing, .. }
        | Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. },
    ) = event
        && let Some(exchange) = routing.unknowns().next()
    {
        return Some((NodeId::Exchange(exchange.address.clone()), LossCause::Unknown));
    }
    Some(match event {
        Event::Broker(
            Fact::Unroutable { routing, returned: false, .. } | Fact::DelayEnded { routing, .. },
        ) if routing.is_dead_end() => {
            (NodeId::Exchange(routing.entry().exchange.address.clone()), LossCause::NoRoute)
        }
        Event::Broker(Fact::Stranded { queue, .. } | Fact::QueueDeleted { queue, .. }) => {
            (queue_node(queue), LossCause::QueueGone)
        }
        Event::Broker(Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. })
            if !routing.is_dead_end() =>
        {
            return None;
        }
        Event::Broker(Fact::Discarded { fate: Fate::Held { .. }, .. }) => return None,
        Event::Broker(Fact::Discarded { queue, .. } | Fact::DeadLettersDeleted { queue, .. }) => {
            (queue_node(queue), LossCause::Discarded)
        }
        Event::Broker(Fact::Purged { queue, .. } | Fact::Truncated { queue, .. }) => {
            (queue_node(queue), LossCause::Discarded)
        }
        Event::Broker(Fact::Survived { queue, .. }) => (queue_node(queue), LossCause::ForGood),
        Event::Lost { client, .. } | Event::Unheard { client, .. } => {
            (NodeId::Client(client.clone()), LossCause::ForGood)
        }
        Event::Broker(Fact::NeverRead { channel, .. }) => {
            (NodeId::Client(simulation.registry().client(*channel).clone()), LossCause::ForGood)
        }
        Event::Unexpected { client, caller, .. } => {
            let is_late = caller.as_ref() == Some(client);
            (NodeId::Client(client.clone()), if is_late { LossCause::TooLate } else { LossCause::NotAwaited })
        }
        _ => return None,
    })
}
