//! What a run is made of: the broker's facts, and what clients and the user did.

use std::rc::Rc;

use super::{Answer, ClientRegistry, Edit, Load, MoveEnding, Problem, RequeueMethod, Rule, WayBack};
use crate::{
    amqp::{Address, Delivery, Message, MessageId, Millis, Name},
    broker::{Ending, Fact},
};

/// One narrated event of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The first step has number 1.
    pub number: u64,
    pub time: Millis,
    pub event: Event,
    pub registry: ClientRegistry,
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
    /// A publish was on its way when its channel closed.
    Unheard {
        client: Name,
        message: MessageId,
    },
    /// The channel closed before the broker had confirmed these.
    Unconfirmed {
        client: Name,
        messages: Vec<MessageId>,
    },
    /// The consumer starts on it at once, unless it is busy with another or paused.
    Received {
        client: Name,
        message: MessageId,
        busy_with: Option<MessageId>,
        paused: bool,
        /// The broker has closed the channel meanwhile, which the consumer has yet to hear.
        is_cut_off: bool,
    },
    Started {
        client: Name,
        message: MessageId,
    },
    /// The consumer waits for the user's answer.
    Asks {
        client: Name,
        message: MessageId,
    },
    Finished {
        client: Name,
        message: MessageId,
        answer: Answer,
        requeues_with: RequeueMethod,
        /// The broker is not told the answer.
        auto_ack: bool,
        /// The rule that chose the answer, if one did.
        rule: Option<Rule>,
        reply: Option<Rc<Message>>,
        forwarded: Option<Rc<Message>>,
    },
    /// An ack, nack or reject is sent on a channel that the broker has closed by the time it arrives.
    AnswerLost {
        client: Name,
        message: MessageId,
        method: &'static str,
    },
    /// A delivery comes for a consumer that the broker had cancelled, and that the client's library has forgotten.
    Ignored {
        client: Name,
        message: MessageId,
    },
    /// A consumer that blocks its connection is done with a job, and finds the connection or its channel closed.
    FindsClosed {
        client: Name,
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
        /// Who made the call, if a client still remembers it. For a late reply, that is this client.
        caller: Option<Name>,
    },
    /// The client went down with messages that no queue has a copy of.
    Lost {
        client: Name,
        messages: Vec<MessageId>,
    },
    /// A delivery is written to a real program's socket. What the program does with it is unknown.
    RemoteReceives {
        client: Name,
        message: MessageId,
    },
    /// A real program sends an ack, a nack or a reject.
    RemoteAnswers {
        client: Name,
        message: MessageId,
        method: &'static str,
        multiple: bool,
        /// An ack has none.
        requeue: Option<bool>,
    },
    /// What a connection does shows that it is not the program that it was taken for.
    RemoteRenamed {
        client: Name,
        former: Name,
    },

    /// `newly_bound_to` are the exchanges that feed its queues, if those came to be only now.
    Connected {
        client: Name,
        queues: Vec<Name>,
        newly_bound_to: Vec<Name>,
    },
    /// The client tries to connect. Why it fails follows.
    TriesToConnect {
        client: Name,
    },
    /// `alone` is false if others share its connection, which then stays open.
    Killed {
        client: Name,
        busy_with: Option<MessageId>,
        alone: bool,
    },
    /// No client goes down with the connection of a real program, which may well connect again.
    Dropped {
        connection: Name,
        clients: Vec<Name>,
    },
    Paused {
        client: Name,
        paused: bool,
    },
    Said {
        client: Name,
        method: &'static str,
    },
    Got {
        queue: Address,
        deliveries: Vec<Delivery>,
        answer: Answer,
    },
    MoveBegins {
        from: Address,
        to: Name,
        count: usize,
    },
    /// A move publishes the copy of a message.
    SendsBack {
        message: MessageId,
        queue: Address,
        way: WayBack,
    },
    MoveEnds {
        from: Address,
        to: Name,
        moved: usize,
        ending: MoveEnding,
    },
    Redeclared,
    /// The user lets so much time pass.
    Waits(Millis),
    /// The run has come to one of the lab's limits, or has room again.
    Load(Load),
    /// There is at least one edit.
    Edited(Rc<[Edit]>),
    /// The edits of discarded steps are made again. Never empty.
    LaterEdits(Rc<[Edit]>),
    /// An action that did not apply when its time came.
    Refused(Problem),
}

impl Event {
    pub fn fact(&self) -> Option<&Fact> {
        if let Self::Broker(fact) = self { Some(fact) } else { None }
    }

    /// The message with this number, if this is where it came to be.
    pub fn creates(&self, id: MessageId) -> Option<&Rc<Message>> {
        match self {
            Self::Sent { messages, .. } => messages.iter().find(|message| message.id == id),
            Self::Finished { reply, forwarded, .. } => {
                reply.iter().chain(forwarded).find(|message| message.id == id)
            }
            _ => None,
        }
    }

    /// Tells whether a message has left the usual way of sent, routed, delivered and acknowledged.
    pub fn is_unusual(&self) -> bool {
        if let Self::Broker(Fact::DelayEnded { routing, .. }) = self {
            return routing.is_dead_end();
        }
        matches!(
            self,
            Self::Killed { .. }
                | Self::Dropped { .. }
                | Self::Unheard { .. }
                | Self::AnswerLost { .. }
                | Self::Ignored { .. }
                | Self::FindsClosed { .. }
                | Self::Lost { .. }
                | Self::Load(_)
                | Self::TimedOut { .. }
                | Self::Unexpected { .. }
                | Self::Answered { overtook: Some(_), .. }
                | Self::Broker(
                    Fact::Unroutable { .. }
                        | Fact::Requeued { .. }
                        | Fact::AckOverdue { .. }
                        | Fact::LateAnswer { .. }
                        | Fact::ChannelClosed { ending: Ending::TimedOut(_), .. }
                        | Fact::ConnectionClosed { ending: Ending::MissedHeartbeats { .. }, .. }
                        | Fact::NotTakenBack { .. }
                        | Fact::Truncated { .. }
                        | Fact::AlarmRaised { .. }
                        | Fact::AlarmCleared { .. }
                        | Fact::Blocked { .. }
                        | Fact::NeverRead { .. }
                        | Fact::CopiesRefused { .. }
                        | Fact::Stranded { .. }
                        | Fact::Discarded { .. }
                        | Fact::DeadLetter { .. }
                        | Fact::DeadLettersDeleted { .. }
                        | Fact::RetryDelayed { .. }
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
            | Self::Unheard { message, .. }
            | Self::SendsBack { message, .. }
            | Self::Asks { message, .. }
            | Self::AnswerLost { message, .. }
            | Self::Ignored { message, .. }
            | Self::Received { message, .. }
            | Self::RemoteReceives { message, .. }
            | Self::RemoteAnswers { message, .. }
            | Self::Started { message, .. }
            | Self::TimedOut { request: message, .. }
            | Self::Unexpected { reply: message, .. } => vec![*message],
            Self::Finished { message, reply, forwarded, .. } => [*message]
                .into_iter()
                .chain(reply.iter().chain(forwarded).map(|message| message.id))
                .collect(),
            Self::Got { deliveries, .. } => deliveries.iter().map(|delivery| delivery.message.id).collect(),
            Self::Answered { request, reply, .. } => vec![*request, *reply],
            Self::Lost { messages, .. } | Self::Unconfirmed { messages, .. } => messages.clone(),
            Self::Killed { busy_with, .. } => busy_with.iter().copied().collect(),
            Self::Connected { .. }
            | Self::TriesToConnect { .. }
            | Self::RemoteRenamed { .. }
            | Self::Dropped { .. }
            | Self::Paused { .. }
            | Self::Said { .. }
            | Self::FindsClosed { .. }
            | Self::MoveBegins { .. }
            | Self::MoveEnds { .. }
            | Self::Waits(_)
            | Self::Redeclared
            | Self::Load(_)
            | Self::Edited(_)
            | Self::LaterEdits(_)
            | Self::Refused(_) => Vec::new(),
        }
    }
}
