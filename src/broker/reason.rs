//! The reasons and details that facts carry.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Routing, StreamOffset};
use crate::{
    amqp::{Address, ChannelId, ConnectionId, Fault, MessageId, Millis, Name},
    encoding::read_word,
};

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Ending {
    Asked,
    Dropped,
    /// A restart or an operator closed it.
    Forced(Box<Fault>),
    /// `method` is the name of the method that the broker refused.
    Failed {
        #[borsh(deserialize_with = "read_word")]
        method: &'static str,
        fault: Box<Fault>,
    },
    /// The channel has held a delivery past the consumer timeout.
    TimedOut(Box<Fault>),
    /// Nothing has arrived on the connection, whose heartbeat interval is so many `seconds`.
    MissedHeartbeats {
        seconds: u16,
        silent_for: Millis,
    },
}

/// Who has found that a delivery is past the consumer timeout.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum TimeoutCheck {
    /// The channel looks once a minute, and closes.
    Channel { held_for: Millis },
    /// A quorum queue takes the messages back. It `cancels` their consumer or, if they have none, closes the channel.
    Queue { queue: Address, cancels: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueEnd {
    Asked,
    /// It was exclusive to a connection that has closed.
    OwnerGone(ConnectionId),
    /// It was auto-delete.
    LastConsumerGone,
    /// Its `x-expires` ran out.
    Unused {
        declaring_renews: bool,
    },
    /// The broker restarted.
    NotDurable,
    VhostDeleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransactionStep {
    Begun,
    PublishHeld(MessageId),
    AnswerHeld(MessageId),
    Committed,
    RolledBack,
    /// The channel closed before this held publish was committed.
    PublishLost(MessageId),
}

/// What the limit of a `basic.qos` applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrefetchScope {
    EachConsumer,
    /// It has `global`, so the channel's consumers share it.
    Channel,
    /// It has `global`, which this version ignores, and so applies to each consumer.
    GlobalIgnored,
}

/// What a message that has just been enqueued is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    ConsumerReady,
    NoConsumer,
    ConsumersFull,
    /// No consumer has room, and flow control holds back at least one.
    ConsumerStalled,
    /// It stays in a stream, which so many consumers are reading.
    Appended {
        offset: u64,
        consumers: usize,
    },
}

/// Where a consumer of a stream starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReaderStart {
    pub asked: StreamOffset,
    pub offset: u64,
    /// The stream has so many messages before that offset, and so many from it on.
    pub skipped: u64,
    pub waiting: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RetentionLimit {
    Size,
    Age,
    /// The memory of a live broker is full.
    Memory,
}

/// What came of a message's `priority` as it was enqueued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PriorityEffect {
    /// It is a classic queue without `x-max-priority`.
    Ignored,
    /// It goes straight on to a consumer, so there is nothing to sort.
    NothingWaits,
    /// It goes ahead of so many waiting messages.
    Overtakes(usize),
    /// It does so in a quorum queue with strict priorities.
    OvertakesStrictly(usize),
    /// It has none, but such a queue gives it one that is higher than theirs.
    OvertakesByDefault(usize),
}

/// Why requeued messages all stand ahead of the one that was at the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// A classic queue puts each back where it was.
    OldPlace { ahead_of: MessageId },
    /// A quorum queue delivers what has come back before anything else.
    ReturnedFirst { ahead_of: MessageId },
}

/// Why a message expires later than its TTL ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Overdue {
    /// This message has only now left the head of the queue.
    Behind(MessageId),
    /// A consumer held it at the time.
    Unacked,
    /// It was waiting out the delay of a retry.
    Delayed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeliveryDetails {
    pub queue: Address,
    pub message: MessageId,
    pub channel: ChannelId,
    pub why: Choice,
    pub redelivered: bool,
    /// The `x-delivery-count` that a quorum queue puts on a redelivery.
    pub delivery_count: Option<u64>,
    /// The `x-acquired-count`, on a version that counts only failures in the other.
    pub acquired_count: Option<u64>,
    /// The queue has already forgotten the message.
    pub auto_ack: bool,
}

/// Why this client gets the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    OnlyConsumer,
    OthersTimedOut,
    RoundRobin,
    /// `full` and `more` further consumers are at their prefetch limit.
    OthersFull {
        full: ChannelId,
        more: usize,
    },
    /// Flow control holds back this other consumer.
    OtherStalled(ChannelId),
    HighestPriority,
    SingleActive,
    Get,
    DirectReply,
    /// Each consumer of a stream gets the message after its last one, or the next that its filter matches.
    NextInStream {
        offset: u64,
        /// The stream has removed so many messages that the consumer had not read.
        missed: u64,
        is_filtered: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum RequeueCause {
    /// `basic.reject`, or `basic.nack` on a version that makes no difference between them.
    Rejected,
    Nacked,
    Recovered,
    ChannelGone,
    /// The consumer timeout ran out, on a queue that takes messages back by itself.
    TimedOut,
    /// The messages were rejected or recovered, on a quorum queue with no delivery limit.
    ToTheBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum DiscardCause {
    Rejected(ChannelId),
    Expired(Option<Overdue>),
    /// It was the first of its priority, in a quorum queue that looks at each of these.
    ExpiredInItsPriority,
    /// It arrived behind others in a queue whose TTL is 0.
    CannotWait,
    /// It was the oldest in a queue that is over its limit.
    PushedOut,
    /// It arrived at a full queue that rejects publishes.
    TurnedAway,
    /// It arrived at a quorum queue that rejects publishes, went over its limit, and has not drained since.
    ShutOut,
    /// It has come back to a quorum queue more often than this.
    DeliveryLimit(u64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// The queue does not dead-letter it.
    Dropped,
    ExchangeMissing(Name),
    /// `cycles` are queues that it does not go to, as it would be circling without a rejection.
    DeadLettered {
        routing: Rc<Routing>,
        cycles: Vec<Name>,
        /// It was published with an `x-death` header, which the broker does not carry on.
        replaces_history: bool,
    },
    /// The queue holds it, after so many others, until it is confirmed. [`Fact::DeadLetter`] tells the rest.
    Held {
        behind: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeadLetterStep {
    Tried(Box<Attempt>),
    /// A copy has found its queue full, or else gone.
    NotTaken {
        target: Address,
        is_full: bool,
    },
    /// No confirm is missing, so the queue forgets it.
    Released,
}

/// One try at delivering a dead letter that a queue holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub why: DiscardCause,
    pub is_retry: bool,
    pub exchange: Name,
    /// It reaches the queues that get a copy now. There is none if the exchange does not exist.
    pub routing: Option<Rc<Routing>>,
    /// It skips these queues, as it would be circling without a rejection.
    pub cycles: Vec<Name>,
    /// These queues took their copy at an earlier attempt.
    pub confirmed: Vec<Name>,
    /// No copy is sent, and no confirm is needed any more.
    pub ends_the_wait: bool,
}
