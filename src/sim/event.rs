//! What a run is made of: the broker's facts, and what clients and the user did.

use std::rc::Rc;

use super::{Cast, Edit, Problem};
use crate::{
    amqp::{Message, MessageId, Millis, Name},
    broker::Fact,
};

/// One narrated event of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Counts from 1.
    pub number: u64,
    pub time: Millis,
    pub event: Event,
    pub cast: Cast,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Broker(Fact),

    Sent {
        client: Name,
        messages: Vec<Rc<Message>>,
        as_calls: bool,
    },
    Returned {
        client: Name,
        message: MessageId,
    },
    /// The consumer starts on it at once, unless it is busy with another.
    Received {
        client: Name,
        message: MessageId,
        busy_with: Option<MessageId>,
    },
    Started {
        client: Name,
        message: MessageId,
    },
    Finished {
        client: Name,
        message: MessageId,
        acks: bool,
        reply: Option<Rc<Message>>,
    },
    /// A reply is paired with its request, perhaps while an earlier request still waits.
    Answered {
        client: Name,
        request: MessageId,
        reply: MessageId,
        correlation_id: Name,
        overtook: Option<MessageId>,
    },
    TimedOut {
        client: Name,
        request: MessageId,
        after: Millis,
    },
    /// A reply that no waiting request has the `correlation_id` of.
    Unexpected {
        client: Name,
        reply: MessageId,
    },
    /// The client went down with messages that no queue has a copy of.
    Lost {
        client: Name,
        messages: Vec<MessageId>,
    },

    /// `newly_bound_to` are the exchanges that feed its queues, if those came to be only now.
    Connected {
        client: Name,
        queues: Vec<Name>,
        newly_bound_to: Vec<Name>,
    },
    Left {
        client: Name,
    },
    Killed {
        client: Name,
        busy_with: Option<MessageId>,
    },
    Edited(Edit),
    /// An action that did not apply when its time came.
    Refused(Problem),
}

impl Event {
    /// The message with this number, if this is where it came to be.
    pub fn creates(&self, id: MessageId) -> Option<&Rc<Message>> {
        match self {
            Self::Sent { messages, .. } => messages.iter().find(|message| message.id == id),
            Self::Finished { reply, .. } => reply.as_ref().filter(|reply| reply.id == id),
            _ => None,
        }
    }

    /// Whether a message has left the usual way of sent, routed, delivered and acknowledged.
    pub fn is_a_turn_of_events(&self) -> bool {
        matches!(
            self,
            Self::Killed { .. }
                | Self::Lost { .. }
                | Self::TimedOut { .. }
                | Self::Unexpected { .. }
                | Self::Answered { overtook: Some(_), .. }
                | Self::Broker(
                    Fact::Unroutable { .. }
                        | Fact::Requeued { .. }
                        | Fact::Stranded { .. }
                        | Fact::Discarded { .. }
                        | Fact::QueueDeleted { .. }
                )
        )
    }

    /// The messages that the event is about.
    pub fn messages(&self) -> Vec<MessageId> {
        match self {
            Self::Broker(fact) => fact.messages().to_vec(),
            Self::Sent { messages, .. } => messages.iter().map(|message| message.id).collect(),
            Self::Returned { message, .. }
            | Self::Received { message, .. }
            | Self::Started { message, .. }
            | Self::TimedOut { request: message, .. }
            | Self::Unexpected { reply: message, .. } => vec![*message],
            Self::Finished { message, reply, .. } => {
                [*message].into_iter().chain(reply.as_ref().map(|reply| reply.id)).collect()
            }
            Self::Answered { request, reply, .. } => vec![*request, *reply],
            Self::Lost { messages, .. } => messages.clone(),
            Self::Killed { busy_with, .. } => busy_with.iter().copied().collect(),
            Self::Connected { .. } | Self::Left { .. } | Self::Edited(_) | Self::Refused(_) => Vec::new(),
        }
    }
}
