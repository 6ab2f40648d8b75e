//! Queues, and the messages in them.
//!
//! Each type of queue has a folder. The rest of the broker never asks which type a queue is: it reads the
//! type's `Rules` in `kind.rs`, or calls one of the operations in `state.rs`.

mod arguments;
mod classic;
mod consumers;
mod declare;
mod delete;
mod kind;
mod quorum;
mod ready;
mod requeue;
mod settings;
mod state;
mod stream;
mod tick;

use std::{ops::Range, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{DiscardCause, Overdue, Policies, Profile, Storage, envelope::Envelope, next};
use crate::{
    amqp::{Address, ChannelId, ConnectionId, Fault, Message, MessageId, Millis, Table, table_footprint},
    shared_map::SharedMap,
};
pub use arguments::{
    ArgumentType, CONSUMER_PRIORITY, CONSUMER_TIMEOUT, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, DELIVERY_LIMIT,
    MAX_BYTES, MAX_LENGTH, MAX_PRIORITY, MESSAGE_TTL, OVERFLOW, QUEUE_TYPE, SINGLE_ACTIVE,
};
pub(super) use arguments::{
    DEAD_LETTER_STRATEGIES, LOCATORS, OVERFLOWS, QUEUE_MODES, check_consumer_arguments, check_ttl,
};
pub(super) use consumers::{Chosen, Consumer, Holder};
use consumers::{ConsumerKey, Consumers};
pub use kind::QueueKind;
use kind::Rules;
use quorum::Batches;
pub use quorum::{
    DEAD_LETTER_RETRY_PERIOD, DEAD_LETTERS_AT_ONCE, DEFAULT_DELIVERY_LIMIT, DEFAULT_QUORUM_PRIORITY,
    DelayedRetry, RetryDelayReason, RetryType,
};
pub(super) use quorum::{Deadline, GateMoment, RETRY_TYPES, check_retry_policy, stricter_delivery_limit};
use ready::Ready;
pub(super) use requeue::Setback;
pub use settings::{DEFAULT_CONSUMER_TIMEOUT, DeadLetterStrategy, Overflow, Settings};
use state::State;
pub(super) use stream::{FILTER_SIZES, MOST_SEGMENT_BYTES};
pub use stream::{MAX_AGE, Retention, STREAM_OFFSET, StreamOffset, parse_age, write_age};

/// Tells a queue from an earlier one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct QueueId(u64);

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
#[borsh(init = resolve_settings)]
pub struct Queue {
    pub address: Address,
    pub kind: QueueKind,
    pub durable: bool,
    pub auto_delete: bool,
    /// The connection that it is exclusive to.
    pub owner: Option<ConnectionId>,
    /// The arguments are as they were declared, with `x-queue-type` filled in.
    pub arguments: Table,
    pub policies: Policies,
    #[borsh(skip)]
    pub settings: Settings,
    pub id: QueueId,
    pub(super) consumers: Consumers,
    pub(super) pass: Pass,
    pub(super) head_timer: Option<Millis>,
    profile: &'static Profile,
    /// The countdown of `x-expires` runs from this time.
    last_used: Millis,
    state: State,
    ready: Ready,
    unacked: SharedMap<u64, Stored>,
    last_serial: u64,
}

/// The state of the delivery pass that is due or under way.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Pass {
    due: bool,
    pub new_arrival: bool,
    /// Once a pass has begun to push messages out, it goes on until the queue is within its limits.
    pub pushing_out: bool,
    /// The message that has just left the head.
    last_out: Option<MessageId>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Stored {
    pub envelope: Envelope,
    /// The queue numbers its arrivals.
    arrival: u64,
    /// This is the number of its arrival, until a quorum queue takes it back and numbers it anew.
    pub serial: u64,
    /// How often it has come back from a consumer.
    returns: u64,
    /// It counts so much towards `x-max-length-bytes`.
    bytes: u64,
    lane: u8,
    expiry: Option<Countdown>,
    /// A consumer last gave it back at this time.
    came_back: Millis,
    expired_while: Option<Absence>,
}

impl Stored {
    fn has_expired(&self, now: Millis) -> bool {
        self.expires().is_some_and(|expiry| expiry <= now)
    }

    fn expires(&self) -> Option<Millis> {
        self.expiry.map(|expiry| expiry.until)
    }
}

/// A TTL or a delay, from when it began to when it runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Countdown {
    pub since: Millis,
    pub until: Millis,
}

impl Countdown {
    /// It falls from 1 to 0.
    pub fn share_left(self, time: f64) -> f64 {
        ((self.until as f64 - time) / (self.until - self.since).max(1) as f64).clamp(0.0, 1.0)
    }
}

/// Where a message was when its TTL ran out, if it was not among the ready ones.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
enum Absence {
    Unacked,
    Delayed,
}

/// Why a quorum queue holds a message that is neither ready nor with a consumer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// It was requeued, and waits out the delay of `x-delayed-retry-type`.
    Retry(Countdown),
    /// It is a dead letter that has yet to be confirmed.
    DeadLetter,
}

/// A message as it sits in a queue.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'a> {
    pub message: &'a Rc<Message>,
    pub unacked: bool,
    pub redelivered: bool,
    pub hold: Option<Hold>,
    pub expiry: Option<Countdown>,
    /// How often it has come back from a consumer, as far as the queue counts that.
    pub returns: u64,
}

impl Queue {
    /// All of a stream's messages are ready, whoever is reading them.
    pub fn ready_count(&self) -> usize {
        self.ready.len() + self.stream().map_or(0, |stream| stream.log.len())
    }

    pub fn unacked_count(&self) -> usize {
        self.unacked.len()
    }

    pub fn consumer_count(&self) -> usize {
        self.consumers.len()
    }

    /// Returns how many messages wait out the delay of a retry.
    pub fn delayed_count(&self) -> usize {
        self.quorum().map_or(0, |quorum| quorum.delayed.len())
    }

    /// Returns how many dead letters have yet to be confirmed.
    pub fn held_letter_count(&self) -> usize {
        self.quorum().map_or(0, |quorum| quorum.held_letters.len())
    }

    pub fn withheld_count(&self) -> usize {
        self.delayed_count() + self.held_letter_count()
    }

    fn held(&self) -> impl Iterator<Item = (&Envelope, Hold)> {
        self.quorum().into_iter().flat_map(|quorum| quorum.held())
    }

    /// The unacknowledged messages, then the ready ones from the head on, and then those that are held.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'_>> {
        let unacked = self.unacked.values().map(|stored| (stored, true));
        let live = unacked.chain(self.ready.iter().map(|stored| (stored, false))).map(|(stored, unacked)| {
            let redelivered = self.earlier_deliveries(stored) > 0;
            Slot {
                message: stored.envelope.full_message(),
                unacked,
                redelivered,
                hold: None,
                expiry: stored.expiry,
                returns: stored.returns.max(stored.envelope.failures),
            }
        });
        let logged = self.logged().map(|message| Slot {
            message,
            unacked: false,
            redelivered: false,
            hold: None,
            expiry: None,
            returns: 0,
        });
        live.chain(logged).chain(self.held().map(|(envelope, hold)| Slot {
            message: envelope.full_message(),
            unacked: false,
            redelivered: hold != Hold::DeadLetter,
            hold: Some(hold),
            expiry: None,
            returns: envelope.failures,
        }))
    }

    fn logged(&self) -> impl Iterator<Item = &Rc<Message>> {
        self.stream().into_iter().flat_map(|stream| stream.log.messages())
    }

    /// Returns the offsets of the messages that a stream has.
    pub fn offsets(&self) -> Option<Range<u64>> {
        self.stream().map(|stream| stream.log.start()..stream.log.end())
    }

    /// Returns the message that a stream has at this offset.
    pub fn message_at(&self, offset: u64) -> Option<&Rc<Message>> {
        self.stream()?.log.get(offset)
    }

    /// Lists the channel of each of a stream's consumers, with the offset that it reads next.
    pub fn reader_places(&self) -> impl Iterator<Item = (ChannelId, u64)> {
        self.stream().into_iter().flat_map(|stream| stream.readers.places(&stream.log))
    }

    /// Refuses a method that takes messages out, if they only ever leave this queue by its retention.
    pub(super) fn check_removal(&self, method: &'static str) -> Result<(), Fault> {
        if self.rules().is_log { Err(Fault::NotForStreams(self.address.clone(), method)) } else { Ok(()) }
    }

    /// Returns what it counts towards the memory alarm. It looks at every message.
    pub(super) fn weight(&self) -> usize {
        let live = self.unacked.values().chain(self.ready.iter()).map(|stored| &stored.envelope);
        let queued = live.chain(self.held().map(|(envelope, _)| envelope)).map(Envelope::weight);
        queued.chain(self.logged().map(|message| message.weight())).sum()
    }

    pub(super) fn fresh_bytes(&self) -> usize {
        let behind = |stored: &Stored| stored.envelope.footprint();
        let held = self.quorum().map_or(0, |it| {
            it.delayed.fresh_bytes() + it.held_letters.fresh_bytes() + it.deadlines.fresh_bytes()
        });
        let messages = self.ready.fresh_bytes(&behind) + self.unacked.fresh_bytes(&behind) + held;
        let log = self.stream().map_or(0, stream::Stream::fresh_bytes);
        size_of::<Self>() + table_footprint(&self.arguments) + self.consumers.fresh_bytes() + messages + log
    }

    /// Counts all of its messages, wherever they wait.
    pub fn total(&self) -> usize {
        self.ready_count() + self.unacked.len() + self.withheld_count()
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.kind.rules()
    }

    /// Returns which of its messages would outlast a restart, if the queue itself does.
    pub fn storage(&self) -> Storage {
        self.rules().storage
    }

    /// Returns its `x-expires`, which counts down only while there is no consumer.
    fn time_allowed_unused(&self) -> Option<Millis> {
        self.settings.expires.filter(|_| self.reported_consumers() == 0)
    }

    pub(super) fn set_policies(&mut self, policies: Policies) {
        self.before_new_settings();
        self.policies = policies;
        self.resolve_settings();
    }

    fn resolve_settings(&mut self) {
        self.settings =
            Settings::resolve(self.kind, &self.arguments, &self.policies.definition(), self.profile);
    }

    /// Comes back after a restart, and returns the messages that did not.
    pub(super) fn recover(&mut self, now: Millis) -> Vec<MessageId> {
        self.restart(now);
        match self.storage() {
            Storage::AllMessages => Vec::new(),
            Storage::PersistentMessages => {
                let is_kept = |stored: &Stored| stored.envelope.message.properties.is_persistent();
                let (kept, lost): (Vec<_>, _) = self.ready.take_all().into_iter().partition(is_kept);
                for mut stored in kept {
                    // A queue that counts failures stores those, and forgets other returns.
                    if self.profile.classic_counts_failures {
                        stored.returns = 0;
                    }
                    self.ready.insert(stored);
                }
                lost.iter().map(|stored| stored.envelope.message.id).collect()
            }
        }
    }

    /// Returns how many ready messages are ahead of it.
    pub(super) fn push(&mut self, envelope: Envelope, now: Millis) -> usize {
        let ttl = self.settings.message_ttl.into_iter().chain(envelope.annotations().ttl).min();
        let lane = self.lane_for(&envelope);
        let ahead = self.ready.ahead_of(lane);
        let serial = next(&mut self.last_serial);
        let expiry = ttl.map(|ttl| Countdown { since: now, until: now.saturating_add(ttl) });
        let bytes = self.counted_bytes(&envelope);
        let stored = Stored {
            envelope,
            arrival: serial,
            serial,
            returns: 0,
            bytes,
            lane,
            expiry,
            came_back: 0,
            expired_while: None,
        };
        self.ready.insert(stored);
        self.pass.new_arrival = true;
        if self.ready.len() == 1 {
            self.recheck_head();
        }
        ahead
    }

    pub(super) fn pop(&mut self) -> Option<Stored> {
        self.pop_lane(self.ready.head()?.lane)
    }

    fn pop_lane(&mut self, lane: u8) -> Option<Stored> {
        self.recheck_head();
        self.ready.pop_lane(lane).inspect(|stored| self.pass.last_out = Some(stored.envelope.message.id))
    }

    pub(super) fn hold_unacked(&mut self, stored: Stored) {
        self.unacked.insert(stored.serial, stored);
    }

    /// Only the head is looked at, or the first of each priority, so a message behind may outstay its TTL.
    pub(super) fn head_expiry(&self) -> Option<Millis> {
        if self.checks_each_priority() {
            self.ready.lane_heads().filter_map(Stored::expires).min()
        } else {
            self.ready.head()?.expires()
        }
    }

    /// Takes out the head if it has expired, and says why that has not happened before.
    pub(super) fn pop_expired(&mut self, now: Millis) -> Option<(Envelope, DiscardCause)> {
        let head = self.ready.head().filter(|head| head.has_expired(now))?;
        if self.first_expired_lane(now).is_some_and(|lane| lane != head.lane) {
            return self.pop_expired_behind(now);
        }
        let overdue = match head.expired_while {
            _ if head.expires() == Some(now) => None,
            Some(Absence::Unacked) => Some(Overdue::Unacked),
            Some(Absence::Delayed) => Some(Overdue::Delayed),
            None => self.pass.last_out.map(Overdue::Behind),
        };
        Some((self.pop()?.envelope, DiscardCause::Expired(overdue)))
    }

    /// Takes out an expired message that is the first of its priority, if the queue looks at those.
    pub(super) fn pop_expired_behind(&mut self, now: Millis) -> Option<(Envelope, DiscardCause)> {
        let lane = self.first_expired_lane(now)?;
        Some((self.pop_lane(lane)?.envelope, DiscardCause::ExpiredInItsPriority))
    }

    /// Overdue messages go by priority. Those that expire just now go as they came, since on a real broker a later
    /// arrival expires a moment later.
    fn first_expired_lane(&self, now: Millis) -> Option<u8> {
        let heads = self.checks_each_priority().then(|| self.ready.lane_heads())?;
        let expired = heads.filter(|stored| stored.has_expired(now));
        Some(expired.min_by_key(|stored| (stored.expires() == Some(now)).then_some(stored.arrival))?.lane)
    }

    /// Marks a pass as due, and tells whether none was.
    pub(super) fn newly_due(&mut self) -> bool {
        !std::mem::replace(&mut self.pass.due, true)
    }

    pub(super) fn unexpired_count(&self, now: Millis) -> usize {
        self.ready.len() - self.ready.iter().take_while(|stored| stored.has_expired(now)).count()
    }
}
