//! Messages that have just come to nothing, and where they fell.

use super::obstacles::{Obstacles, plate};
use crate::{
    amqp::{MessageId, Millis},
    broker::{Fact, Fate},
    picture::{Layout, Rect, point},
    sim::{Event, NodeId, Simulation, Step},
};

/// How long a loss stays in view, in virtual time, which stands still at rest.
const SHOWN_FOR: Millis = 2500;

#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub step: u64,
    /// Its words fit in this, which is just below the node that it fell from or as near as there is room.
    pub room: Rect,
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
pub(super) fn recent(
    simulation: &Simulation,
    layout: &Layout,
    past: &[Step],
    obstacles: &mut Obstacles,
) -> Vec<Loss> {
    let (mut losses, mut nodes) = (Vec::new(), Vec::new());
    for step in past.iter().rev().take_while(|step| step.time + SHOWN_FOR > simulation.now()) {
        let Some((node, cause)) =
            place_and_cause(simulation, &step.event).filter(|(node, _)| !nodes.contains(node))
        else {
            continue;
        };
        let messages = step.event.messages();
        let (Some(rect), Some(&message)) = (layout.nodes.get(&node), messages.first()) else { continue };
        let gap = match node {
            NodeId::Client(_) => 6,
            NodeId::Exchange(_) => 14,
            // Below its settings.
            NodeId::Queue(_) => 28,
        };
        let more = messages.len() - 1;
        let words = if matches!(cause, LossCause::NoRoute | LossCause::QueueGone) { 19 } else { 13 };
        let width = plate(words + if more > 0 { more.to_string().len() + 2 } else { 0 }) + 20;
        let room = obstacles
            .take_room_near(Rect::around(point(rect.centre().x, rect.bottom() + gap + 12), (width, 24)));
        losses.push(Loss { step: step.number, room, message, more, cause });
        nodes.push(node);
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
