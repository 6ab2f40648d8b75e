//! Which of a queue's consumers gets the next message.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    mem,
};

use super::QueueKind;
use crate::{
    amqp::{ChannelId, Consume, Name, Table},
    broker::{Choice, next},
};

/// What a quorum queue makes of prefetch 0.
const QUORUM_PREFETCH: u16 = 2000;

/// A queue knows a consumer by its channel and its tag, even if the tag is used a second time.
type Key = (ChannelId, Name);

/// On whose account a delivery awaits its answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::broker) enum Holder {
    /// A `basic.get`, by its delivery tag.
    Get(u64),
    Consumer(Name),
}

#[derive(Clone, Debug)]
pub(in crate::broker) struct Consumer {
    pub channel: ChannelId,
    pub tag: Name,
    pub auto_ack: bool,
    pub exclusive: bool,
    pub arguments: Table,
    /// 0 is no limit.
    pub prefetch: u16,
    priority: i64,
    limit: Option<u16>,
    /// Below zero if answers to an earlier consumer with this tag were credited to it.
    unacked: i64,
    /// Counts subscriptions to the queue.
    serial: u64,
    /// Its place among equals, in the rotation or among the blocked.
    turn: u64,
}

impl Consumer {
    pub fn new(channel: ChannelId, tag: Name, method: Consume, priority: i64, prefetch: u16) -> Self {
        let Consume { no_ack: auto_ack, exclusive, arguments, .. } = method;
        let (limit, unacked, serial, turn) = (None, 0, 0, 0);
        Self {
            channel,
            tag,
            auto_ack,
            exclusive,
            arguments,
            prefetch,
            priority,
            limit,
            unacked,
            serial,
            turn,
        }
    }

    fn is_full(&self) -> bool {
        self.limit.is_some_and(|limit| self.unacked >= limit.into())
    }
}

/// The consumer that gets a message.
pub(in crate::broker) struct Chosen {
    pub channel: ChannelId,
    pub tag: Name,
    pub auto_ack: bool,
    pub serial: u64,
    pub why: Choice,
}

#[derive(Clone, Debug)]
pub(in crate::broker) struct Consumers {
    kind: QueueKind,
    all: BTreeMap<Key, Consumer>,
    /// Whose turn it is: by priority, then round-robin.
    rotation: BTreeMap<(Reverse<i64>, u64), Key>,
    /// Those without room, who will rejoin at the back. A quorum queue moves a consumer here as it
    /// fills up, and a classic queue only when its turn comes.
    blocked: BTreeMap<(ChannelId, u64), Key>,
    /// Channels found at their shared limit, which get nothing until they say that they have room.
    suspended: BTreeSet<ChannelId>,
    last_turn: u64,
    single: Option<SingleActive>,
    /// A quorum queue counts these as consumers for as long as they hold a message.
    cancelled: BTreeMap<Key, Consumer>,
    gets: usize,
    /// On a quorum queue the channel acknowledges for an auto-ack consumer, a moment later.
    auto_acks_due: Vec<Key>,
}

#[derive(Clone, Debug, Default)]
struct SingleActive {
    active: Option<Key>,
    /// It has been outranked, and gets nothing more. It steps down when it has answered everything.
    yielding: bool,
    announced: bool,
}

impl Consumers {
    pub fn new(kind: QueueKind, single_active: bool) -> Self {
        Self {
            kind,
            all: BTreeMap::new(),
            rotation: BTreeMap::new(),
            blocked: BTreeMap::new(),
            suspended: BTreeSet::new(),
            last_turn: 0,
            single: single_active.then(SingleActive::default),
            cancelled: BTreeMap::new(),
            gets: 0,
            auto_acks_due: Vec::new(),
        }
    }

    fn is_quorum(&self) -> bool {
        self.kind == QueueKind::Quorum
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The count in `queue.declare-ok`.
    pub fn reported_count(&self) -> usize {
        if !self.is_quorum() {
            return self.len();
        }
        let serving = if self.single.is_some() { self.len().min(1) } else { self.len() };
        serving + self.cancelled.len() + self.gets
    }

    pub fn iter(&self) -> impl Iterator<Item = &Consumer> {
        self.all.values()
    }

    /// Whether it is the single active consumer. `None` on a queue that has no such thing.
    pub fn is_active(&self, consumer: &Consumer) -> Option<bool> {
        Some(self.single.as_ref()?.active == Some((consumer.channel, consumer.tag.clone())))
    }

    /// A quorum queue ignores the `exclusive` flag.
    pub fn admits(&self, exclusive: bool) -> bool {
        let alone = self.is_empty() && self.single.is_none();
        self.is_quorum() || if exclusive { alone } else { self.iter().next().is_none_or(|it| !it.exclusive) }
    }

    pub fn add(&mut self, mut consumer: Consumer) {
        let key = (consumer.channel, consumer.tag.clone());
        (consumer.serial, consumer.unacked) = match self.cancelled.remove(&key) {
            Some(earlier) => (earlier.serial, earlier.unacked),
            None => (next(&mut self.last_turn), 0),
        };
        consumer.limit = match consumer.prefetch {
            0 => self.is_quorum().then_some(QUORUM_PREFETCH),
            count => (self.is_quorum() || !consumer.auto_ack).then_some(count),
        };
        self.all.insert(key.clone(), consumer);
        self.line_up(key);
        self.elect();
    }

    pub fn remove(&mut self, channel: ChannelId, tag: &Name) {
        let key = (channel, tag.clone());
        let Some(consumer) = self.all.remove(&key) else { return };
        self.rotation.remove(&(Reverse(consumer.priority), consumer.turn));
        self.blocked.remove(&(channel, consumer.turn));
        if self.all.range((channel, Name::default())..).next().is_none_or(|(other, _)| other.0 != channel) {
            self.suspended.remove(&channel);
        }
        if let Some(single) = &mut self.single {
            single.active.take_if(|active| *active == key);
        }
        if self.is_quorum() && consumer.unacked > 0 {
            self.cancelled.insert(key, consumer);
        }
        self.elect();
    }

    /// Puts it at the back of the rotation, or among the blocked.
    fn line_up(&mut self, key: Key) {
        let is_quorum = self.is_quorum();
        let Some(consumer) = self.all.get_mut(&key) else { return };
        consumer.turn = next(&mut self.last_turn);
        if is_quorum && self.single.is_some() {
            // In line for a quorum queue, the larger prefetch goes before the earlier subscription.
            consumer.turn = u64::from(u16::MAX - consumer.limit.unwrap_or(0)) << 48 | consumer.serial;
        } else if is_quorum && consumer.is_full() {
            self.blocked.insert((consumer.channel, consumer.turn), key);
            return;
        }
        self.rotation.insert((Reverse(consumer.priority), consumer.turn), key);
    }

    /// Only a quorum queue replaces its active consumer by one of higher priority.
    fn elect(&mut self) {
        let Some(single) = &mut self.single else { return };
        let first = self.rotation.values().next();
        if let (Some(active), Some(first)) = (&single.active, first) {
            let active = &self.all[active];
            single.yielding |= self.kind == QueueKind::Quorum && self.all[first].priority > active.priority;
            if !single.yielding || active.unacked > 0 {
                return;
            }
        }
        *single = SingleActive { active: first.cloned(), yielding: false, announced: false };
    }

    /// The channel of the single active consumer, once after each change.
    pub fn newly_active(&mut self) -> Option<ChannelId> {
        let single = self.single.as_mut()?;
        let (channel, _) = single.active.as_ref()?;
        (!mem::replace(&mut single.announced, true)).then_some(*channel)
    }

    pub fn count_get(&mut self) {
        self.gets += 1;
    }

    /// One of the holder's deliveries has been answered.
    pub fn release(&mut self, channel: ChannelId, holder: &Holder) {
        match holder {
            Holder::Get(_) => self.gets -= 1,
            Holder::Consumer(tag) => self.credit((channel, tag.clone())),
        }
    }

    fn credit(&mut self, key: Key) {
        if let Some(consumer) = self.all.get_mut(&key) {
            let was_full = consumer.is_full();
            consumer.unacked -= 1;
            if was_full && self.suspended.contains(&key.0) {
                self.readmit(key.0);
            } else if was_full && self.blocked.remove(&(consumer.channel, consumer.turn)).is_some() {
                self.line_up(key);
            }
            self.elect();
        } else if let Some(consumer) = self.cancelled.get_mut(&key) {
            consumer.unacked -= 1;
            if consumer.unacked == 0 {
                self.cancelled.remove(&key);
            }
        }
    }

    pub fn awaits_auto_acks(&self) -> bool {
        !self.auto_acks_due.is_empty()
    }

    pub fn take_auto_acks(&mut self) {
        mem::take(&mut self.auto_acks_due).into_iter().for_each(|key| self.credit(key));
    }

    pub fn suspended_channels(&self) -> impl Iterator<Item = &ChannelId> {
        self.suspended.iter()
    }

    /// The channel's shared limit has room again.
    pub fn unblock(&mut self, channel: ChannelId) {
        if self.suspended.remove(&channel) {
            self.readmit(channel);
        }
    }

    /// Lets all of the channel's consumers that are under their own limit back in, keeping their order.
    fn readmit(&mut self, channel: ChannelId) {
        let own = self.blocked.range((channel, 0)..).take_while(|(place, _)| place.0 == channel);
        let free: Vec<_> =
            own.filter(|(_, key)| !self.all[*key].is_full()).map(|(place, _)| *place).collect();
        for place in free {
            if let Some(key) = self.blocked.remove(&place) {
                self.line_up(key);
            }
        }
    }

    /// The order in which a quorum queue takes back what a closed channel held: from consumers as they
    /// subscribed, then from each `basic.get` by its delivery tag as text.
    pub fn seniority(&self, channel: ChannelId, holder: &Holder) -> (u64, String) {
        match holder {
            Holder::Get(tag) => (u64::MAX, tag.to_string()),
            Holder::Consumer(tag) => {
                (self.cancelled.get(&(channel, tag.clone())).map_or(0, |it| it.serial), String::new())
            }
        }
    }

    /// A channel's shared limit holds back even auto-ack consumers, but none on a quorum queue.
    fn can_take(&self, key: &Key, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> bool {
        !self.all[key].is_full()
            && (self.is_quorum() || (channel_has_room(key.0) && !self.suspended.contains(&key.0)))
    }

    pub fn anyone_ready(&self, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> bool {
        let can_take = |key: &Key| self.can_take(key, &mut channel_has_room);
        match &self.single {
            Some(single) => !single.yielding && single.active.iter().any(can_take),
            None => self.rotation.values().any(can_take),
        }
    }

    /// Picks the consumer for one message, counts the message as its own, and moves the turn on.
    pub fn choose(&mut self, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> Option<Chosen> {
        let (key, why) = match &self.single {
            Some(_) if !self.anyone_ready(&mut channel_has_room) => return None,
            Some(single) => (single.active.clone()?, Choice::SingleActive),
            None => self.next_in_turn(channel_has_room)?,
        };
        let is_quorum = self.is_quorum();
        let consumer = self.all.get_mut(&key)?;
        consumer.unacked += i64::from(is_quorum || !consumer.auto_ack);
        let Consumer { channel, auto_ack, serial, .. } = *consumer;
        let chosen = Chosen { channel, tag: key.1.clone(), auto_ack, serial, why };
        if is_quorum && auto_ack {
            self.auto_acks_due.push(key.clone());
        }
        if self.single.is_none() {
            self.line_up(key);
        }
        Some(chosen)
    }

    fn next_in_turn(&mut self, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> Option<(Key, Choice)> {
        while let Some(((Reverse(priority), _), key)) = self.rotation.pop_first() {
            if self.can_take(&key, &mut channel_has_room) {
                return Some((key, self.reason_for(priority)));
            }
            let turn = next(&mut self.last_turn);
            let consumer = self.all.get_mut(&key)?;
            consumer.turn = turn;
            if !consumer.is_full() {
                self.suspended.insert(key.0);
            }
            self.blocked.insert((key.0, turn), key);
        }
        None
    }

    /// Called while the chosen consumer is out of the rotation.
    fn reason_for(&self, priority: i64) -> Choice {
        if let Some((full, _)) = self.blocked.first_key_value().map(|(place, _)| place) {
            return Choice::OthersFull { full: *full, more: self.blocked.len() - 1 };
        }
        match self.rotation.first_key_value() {
            None => Choice::OnlyConsumer,
            Some(((Reverse(next), _), _)) if *next < priority => Choice::HighestPriority,
            Some(_) => Choice::Turn,
        }
    }
}
