//! What the broker did and why. Everything outside the broker learns AMQP's rules from these.

use std::rc::Rc;

use super::{Binding, Command, Listing, Policies, Refusal, RetryDelayReason, Routing, reason::*};
use crate::amqp::{Address, ChannelId, ConnectionId, Fault, MessageId, Millis, Name, Resource};

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    ConnectionOpened {
        connection: ConnectionId,
        user: Name,
        vhost: Name,
    },
    ConnectionClosed {
        connection: ConnectionId,
        ending: Ending,
    },
    ChannelOpened {
        channel: ChannelId,
    },
    ChannelClosed {
        channel: ChannelId,
        ending: Ending,
    },

    ExchangeDeclared {
        exchange: Address,
        created: bool,
    },
    ExchangeDeleted {
        exchange: Address,
        auto_delete: bool,
    },
    QueueDeclared {
        queue: Address,
        created: bool,
        /// If the queue was there and is counting down its `x-expires`, this says whether that starts again.
        renewed: Option<bool>,
    },
    QueueDeleted {
        queue: Address,
        why: QueueEnd,
        lost: Vec<MessageId>,
    },
    /// Deleting what does not exist succeeds.
    NothingToDelete {
        resource: Resource,
    },
    /// A queue or an exchange gets other policies, or none any more.
    PoliciesApplied {
        target: Resource,
        policies: Policies,
    },
    Purged {
        queue: Address,
        lost: Vec<MessageId>,
    },
    Bound {
        binding: Rc<Binding>,
        created: bool,
    },
    Unbound {
        binding: Rc<Binding>,
        existed: bool,
    },

    PrefetchSet {
        channel: ChannelId,
        count: u16,
        scope: PrefetchScope,
    },
    ConsumerStarted {
        channel: ChannelId,
        queue: Address,
    },
    /// A new consumer of a stream gets its place.
    ReaderPlaced {
        channel: ChannelId,
        queue: Address,
        start: ReaderStart,
    },
    ConsumerCancelled {
        channel: ChannelId,
        queue: Address,
        by_broker: bool,
    },
    /// It becomes the queue's single active consumer.
    ConsumerActivated {
        channel: ChannelId,
        queue: Address,
    },
    ConfirmsOn {
        channel: ChannelId,
    },
    Transaction {
        channel: ChannelId,
        step: TransactionStep,
    },

    /// A publish reaches at least one queue, an exchange that delays it, or an exchange of unknown type.
    Routed {
        routing: Rc<Routing>,
    },
    Unroutable {
        channel: ChannelId,
        routing: Rc<Routing>,
        returned: bool,
    },
    /// A delayed exchange holds the message, and has yet to look at its bindings.
    Delayed {
        exchange: Address,
        message: MessageId,
        delay: Millis,
        /// It was published in a transaction, for whose commit the plugin does not wait.
        is_uncommitted: bool,
    },
    /// A delayed exchange routes a message that it has held. If that reaches no queue, it is dropped.
    DelayEnded {
        routing: Rc<Routing>,
        delay: Millis,
        exchange_is_gone: bool,
    },
    /// Every copy has landed. `accepted` is false if a queue refused its copy.
    Confirmed {
        channel: ChannelId,
        message: MessageId,
        accepted: bool,
    },
    Enqueued {
        queue: Address,
        message: MessageId,
        ahead: usize,
        outlook: Outlook,
        priority: Option<PriorityEffect>,
    },
    /// A copy found that its queue, or the client behind a direct reply address, had gone.
    Stranded {
        queue: Address,
        message: MessageId,
    },
    Delivered(DeliveryDetails),
    NothingToGet {
        channel: ChannelId,
        queue: Address,
    },
    Acked {
        channel: ChannelId,
        queue: Address,
        message: MessageId,
        /// The queue is a stream, which an ack removes nothing from.
        stays: bool,
    },
    /// Deliveries of a stream end without an ack, which does to it only what an ack does.
    NotTakenBack {
        channel: ChannelId,
        queue: Address,
        messages: Vec<MessageId>,
        /// Another type of queue would have requeued them for this reason or, with none, given them up.
        requeue: Option<RequeueCause>,
    },
    /// A stream removes its oldest segment.
    Truncated {
        queue: Address,
        lost: Vec<MessageId>,
        limit: RetentionLimit,
    },
    Requeued {
        channel: ChannelId,
        queue: Address,
        messages: Vec<MessageId>,
        why: RequeueCause,
        precedence: Option<Precedence>,
        /// The queue has a delivery limit, and this return does not count towards it.
        uncounted: bool,
    },
    /// A message that has just been requeued has to wait so long before it is ready.
    RetryDelayed {
        queue: Address,
        message: MessageId,
        delay: Millis,
        why: RetryDelayReason,
    },
    RetryDue {
        queue: Address,
        message: MessageId,
    },
    /// The consumer timeout has run out on these deliveries. What the broker does about it follows.
    AckOverdue {
        channel: ChannelId,
        messages: Vec<MessageId>,
        timeout: Millis,
        check: TimeoutCheck,
    },
    /// An answer comes for a message that the queue has taken back, and does nothing to it.
    LateAnswer {
        channel: ChannelId,
        queue: Address,
        message: MessageId,
        /// The consumer owes no more such answers, so the queue serves it again.
        resumes: bool,
    },
    /// A queue gives up a message, or turns one away.
    Discarded {
        queue: Address,
        message: MessageId,
        why: DiscardCause,
        fate: Fate,
    },
    /// Something happens to a dead letter that the queue holds under `at-least-once`.
    DeadLetter {
        queue: Address,
        message: MessageId,
        step: DeadLetterStep,
    },
    /// A change of policy has ended `at-least-once` while the queue held these.
    DeadLettersDeleted {
        queue: Address,
        lost: Vec<MessageId>,
    },

    /// The broker holds as much as its limit allows. The alarm stays until it is down to `low_mark`.
    AlarmRaised {
        used: usize,
        low_mark: usize,
    },
    AlarmCleared {
        used: usize,
        unblocked: Vec<ConnectionId>,
    },
    /// The channel publishes under the alarm, so nothing more is read from its connection.
    Blocked {
        channel: ChannelId,
        message: MessageId,
        /// A message without a body does not wait, because it has been read in full.
        waits: bool,
        /// The connection has deliveries to answer.
        owes_acks: bool,
    },
    /// The channel has closed with publishes that waited behind the block.
    NeverRead {
        channel: ChannelId,
        messages: Vec<MessageId>,
    },
    /// A real program has so much to read that queues pass over its consumers, or has caught up again.
    FlowControl {
        connection: ConnectionId,
        is_stalled: bool,
    },
    /// A live broker does not pass on a dead letter or a delayed message, which would become too many.
    CopiesRefused {
        exchange: Address,
        message: MessageId,
        copies: usize,
    },

    /// A `rabbitmqctl` command is carried out. What it brings about follows.
    Administered(Rc<Command>),
    Listed(Rc<Listing>),
    CommandRefused(Refusal),
    /// A restart begins. What becomes of each connection and queue follows, and then [`Fact::Restarted`].
    Stopping,
    /// A durable queue is back after a restart, without the messages that it had not stored.
    Survived {
        queue: Address,
        kept: usize,
        lost: Vec<MessageId>,
    },
    Restarted,
}

impl Fact {
    /// Tells whether a client just got what it asked for, with no consequence for any message.
    pub fn is_routine(&self) -> bool {
        match self {
            Self::ConnectionClosed { ending, .. } | Self::ChannelClosed { ending, .. } => {
                matches!(ending, Ending::Asked | Ending::Dropped)
            }
            Self::ExchangeDeleted { auto_delete, .. } => !auto_delete,
            Self::QueueDeleted { why, lost, .. } => *why == QueueEnd::Asked && lost.is_empty(),
            Self::ConsumerCancelled { by_broker, .. } => !by_broker,
            Self::ReaderPlaced { start, .. } => start.skipped + start.waiting == 0,
            Self::ConnectionOpened { .. }
            | Self::ChannelOpened { .. }
            | Self::ExchangeDeclared { .. }
            | Self::QueueDeclared { .. }
            | Self::NothingToDelete { .. }
            | Self::Bound { .. }
            | Self::Unbound { .. }
            | Self::PrefetchSet { .. }
            | Self::ConsumerStarted { .. }
            | Self::ConfirmsOn { .. } => true,
            Self::PoliciesApplied { .. }
            | Self::Purged { .. }
            | Self::ConsumerActivated { .. }
            | Self::Transaction { .. }
            | Self::Routed { .. }
            | Self::Unroutable { .. }
            | Self::Delayed { .. }
            | Self::DelayEnded { .. }
            | Self::Confirmed { .. }
            | Self::Enqueued { .. }
            | Self::Stranded { .. }
            | Self::Delivered(_)
            | Self::NothingToGet { .. }
            | Self::Acked { .. }
            | Self::NotTakenBack { .. }
            | Self::Truncated { .. }
            | Self::Requeued { .. }
            | Self::AckOverdue { .. }
            | Self::LateAnswer { .. }
            | Self::RetryDelayed { .. }
            | Self::RetryDue { .. }
            | Self::Discarded { .. }
            | Self::DeadLetter { .. }
            | Self::DeadLettersDeleted { .. }
            | Self::AlarmRaised { .. }
            | Self::AlarmCleared { .. }
            | Self::Blocked { .. }
            | Self::NeverRead { .. }
            | Self::FlowControl { .. }
            | Self::CopiesRefused { .. }
            | Self::Administered(_)
            | Self::Listed(_)
            | Self::CommandRefused(_)
            | Self::Stopping
            | Self::Survived { .. }
            | Self::Restarted => false,
        }
    }

    /// The decision about a publish, a delayed message or a dead letter, if the fact has one.
    pub fn routing(&self) -> Option<&Rc<Routing>> {
        match self {
            Self::Routed { routing }
            | Self::Unroutable { routing, .. }
            | Self::DelayEnded { routing, .. }
            | Self::Discarded { fate: Fate::DeadLettered { routing, .. }, .. } => Some(routing),
            Self::DeadLetter { step: DeadLetterStep::Tried(attempt), .. } => attempt.routing.as_ref(),
            _ => None,
        }
    }

    /// The error for which the broker has closed a channel or a connection over what its client did.
    pub fn error(&self) -> Option<&Fault> {
        match self {
            Self::ChannelClosed {
                ending: Ending::Failed { fault, .. } | Ending::TimedOut(fault), ..
            }
            | Self::ConnectionClosed { ending: Ending::Failed { fault, .. }, .. } => Some(fault),
            _ => None,
        }
    }

    /// Tells whether the broker cuts a client off for something that the client did, or failed to do.
    pub fn is_clients_mistake(&self) -> bool {
        self.error().is_some()
            || matches!(
                self,
                Self::ConnectionClosed { ending: Ending::MissedHeartbeats { .. }, .. }
                    | Self::AckOverdue { check: TimeoutCheck::Queue { cancels: true, .. }, .. }
            )
    }

    /// The messages that the fact is about.
    pub fn messages(&self) -> &[MessageId] {
        match self {
            Self::Routed { routing }
            | Self::Unroutable { routing, .. }
            | Self::DelayEnded { routing, .. } => std::slice::from_ref(&routing.message.id),
            Self::QueueDeleted { lost: messages, .. }
            | Self::Purged { lost: messages, .. }
            | Self::Survived { lost: messages, .. }
            | Self::DeadLettersDeleted { lost: messages, .. }
            | Self::Truncated { lost: messages, .. }
            | Self::NotTakenBack { messages, .. }
            | Self::NeverRead { messages, .. }
            | Self::AckOverdue { messages, .. }
            | Self::Requeued { messages, .. } => messages,
            Self::Confirmed { message, .. }
            | Self::Delayed { message, .. }
            | Self::Enqueued { message, .. }
            | Self::Stranded { message, .. }
            | Self::Delivered(DeliveryDetails { message, .. })
            | Self::Acked { message, .. }
            | Self::LateAnswer { message, .. }
            | Self::Blocked { message, .. }
            | Self::CopiesRefused { message, .. }
            | Self::RetryDelayed { message, .. }
            | Self::RetryDue { message, .. }
            | Self::Discarded { message, .. }
            | Self::DeadLetter { message, .. }
            | Self::Transaction {
                step:
                    TransactionStep::PublishHeld(message)
                    | TransactionStep::PublishLost(message)
                    | TransactionStep::AnswerHeld(message),
                ..
            } => std::slice::from_ref(message),
            _ => &[],
        }
    }
}
