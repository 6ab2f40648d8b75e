//! Which of a queue's consumers gets the next message.

use std::mem;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ChannelId, Consume, Name, Table},
    broker::{Choice, next},
    encoding::Reverse,
    shared_map::{SharedMap, SharedSet},
};

/// How one type of queue treats its consumers.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct ConsumerRules {
    /// Prefetch 0 stands for this limit.
    pub default_prefetch: Option<u16>,
    /// The prefetch limit holds for an auto-ack consumer too, for which its channel acknowledges.
    pub limits_auto_ack: bool,
    /// A channel's shared limit holds back its consumers, even those with auto-ack.
    pub obeys_shared_prefetch: bool,
    /// A consumer leaves the rotation as it fills up, and not only when its turn comes.
    pub blocks_on_filling: bool,
    /// Without this, the `exclusive` flag is ignored.
    pub allows_exclusive: bool,
    /// A higher priority replaces the single active consumer, and a larger prefetch is next in line.
    pub ranks_single_active: bool,
}

/// A queue knows a consumer by its channel and its tag, even if the tag is used a second time.
pub(super) type ConsumerKey = (ChannelId, Name);

/// On whose account a delivery awaits its answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) enum Holder {
    /// A `basic.get`, by its delivery tag.
    Get(u64),
    Consumer(Name),
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Consumer {
    pub channel: ChannelId,
    pub tag: Name,
    pub auto_ack: bool,
    pub exclusive: bool,
    pub arguments: Table,
    /// A prefetch of 0 is no limit.
    pub prefetch: u16,
    /// The consumer timeout is fixed when it subscribes, if its queue keeps deadlines.
    pub(super) timeout: Option<i64>,
    /// It gets nothing until it has answered so many deliveries that the queue has taken back.
    overdue: usize,
    /// A timeout has left it neither in the rotation nor among the blocked.
    has_lost_turn: bool,
    priority: i64,
    limit: Option<u16>,
    /// The count is below zero if answers to an earlier consumer with this tag were credited to this one.
    pub(super) unacked: i64,
    /// The queue numbers its subscriptions.
    pub(super) serial: u64,
    /// This is the consumer's place among equals, in the rotation or among the blocked.
    turn: u64,
}

impl Consumer {
    pub fn new(
        channel: ChannelId,
        tag: Name,
        method: Consume,
        priority: i64,
        prefetch: u16,
        timeout: Option<i64>,
    ) -> Self {
        let Consume { no_ack: auto_ack, exclusive, arguments, .. } = method;
        Self {
            channel,
            tag,
            auto_ack,
            exclusive,
            arguments,
            prefetch,
            timeout,
            overdue: 0,
            has_lost_turn: false,
            priority,
            limit: None,
            unacked: 0,
            serial: 0,
            turn: 0,
        }
    }

    pub(super) fn key(&self) -> ConsumerKey {
        (self.channel, self.tag.clone())
    }

    fn is_timed_out(&self) -> bool {
        self.overdue > 0
    }

    /// Tells whether a timeout keeps it from being served, which can outlast its late answers.
    pub fn is_passed_over(&self) -> bool {
        self.is_timed_out() || self.has_lost_turn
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

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct Consumers {
    rules: ConsumerRules,
    all: SharedMap<ConsumerKey, Consumer>,
    /// Consumers take turns by priority, and then round-robin.
    rotation: SharedMap<(Reverse<i64>, u64), ConsumerKey>,
    /// These have no room, and will rejoin the rotation at the back.
    blocked: SharedMap<(ChannelId, u64), ConsumerKey>,
    /// Channels found at their shared limit, which get nothing until they say that they have room.
    suspended: SharedSet<ChannelId>,
    /// Channels that flow control holds back.
    stalled: SharedSet<ChannelId>,
    last_turn: u64,
    single: Option<SingleActive>,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct SingleActive {
    active: Option<ConsumerKey>,
    /// It has been outranked, and gets nothing more. It steps down when it has answered everything.
    yielding: bool,
    announced: bool,
}

impl Consumers {
    pub(super) fn new(rules: ConsumerRules, single_active: bool) -> Self {
        Self {
            rules,
            all: SharedMap::new(),
            rotation: SharedMap::new(),
            blocked: SharedMap::new(),
            suspended: SharedSet::new(),
            stalled: SharedSet::new(),
            last_turn: 0,
            single: single_active.then(SingleActive::default),
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn fresh_bytes(&self) -> usize {
        self.all.fresh_bytes(&|_| 0) + self.rotation.fresh_bytes(&|_| 0) + self.blocked.fresh_bytes(&|_| 0)
    }

    /// A queue that does not obey a channel's shared limit refuses consumers on a channel that has one.
    pub fn obeys_shared_prefetch(&self) -> bool {
        self.rules.obeys_shared_prefetch
    }

    pub fn iter(&self) -> impl Iterator<Item = &Consumer> {
        self.all.values()
    }

    pub(super) fn get(&self, channel: ChannelId, tag: &Name) -> Option<&Consumer> {
        self.all.get(&(channel, tag.clone()))
    }

    /// Of the consumers of a queue with a single active one, those that stand by do not count.
    pub(super) fn serving_count(&self) -> usize {
        match self.single {
            Some(_) => self
                .iter()
                .filter(|it| self.is_active(it) == Some(true) || it.is_timed_out() && it.unacked > 0)
                .count(),
            None => self.len(),
        }
    }

    /// One that has timed out counts only if it stands by for a single active consumer, and so holds nothing.
    pub(super) fn listed_count(&self) -> usize {
        self.iter().filter(|it| !it.is_timed_out() || self.single.is_some() && it.unacked == 0).count()
    }

    /// Tells whether it is the single active consumer. `None` on a queue that has no such thing.
    pub fn is_active(&self, consumer: &Consumer) -> Option<bool> {
        Some(self.single.as_ref()?.active == Some(consumer.key()))
    }

    /// An exclusive consumer is alone on its queue.
    pub fn exclusive(&self) -> Option<&Consumer> {
        self.iter().next().filter(|consumer| consumer.exclusive && self.rules.allows_exclusive)
    }

    pub fn admits(&self, exclusive: bool) -> bool {
        if exclusive && self.rules.allows_exclusive {
            self.is_empty() && self.single.is_none()
        } else {
            self.exclusive().is_none()
        }
    }

    /// The consumer takes over the place and the deliveries of an `earlier` one with its tag.
    pub(super) fn add(&mut self, mut consumer: Consumer, earlier: Option<Consumer>) {
        let key = consumer.key();
        consumer.unacked = earlier.as_ref().map_or(0, |earlier| earlier.unacked);
        consumer.serial = earlier.map_or_else(|| next(&mut self.last_turn), |earlier| earlier.serial);
        consumer.limit = match consumer.prefetch {
            0 => self.rules.default_prefetch,
            count => (self.rules.limits_auto_ack || !consumer.auto_ack).then_some(count),
        };
        self.all.insert(key.clone(), consumer);
        self.line_up(key);
        self.elect();
    }

    pub(super) fn remove(&mut self, channel: ChannelId, tag: &Name) -> Option<Consumer> {
        let key = (channel, tag.clone());
        let consumer = self.all.remove(&key)?;
        self.rotation.remove(&(Reverse(consumer.priority), consumer.turn));
        self.blocked.remove(&(channel, consumer.turn));
        if self.all.iter_from((channel, Name::default())).next().is_none_or(|(other, _)| other.0 != channel) {
            self.suspended.remove(&channel);
            self.stalled.remove(&channel);
        }
        if let Some(single) = &mut self.single {
            single.active.take_if(|active| *active == key);
        }
        self.elect();
        Some(consumer)
    }

    /// Puts it at the back of the rotation, or among the blocked.
    fn line_up(&mut self, key: ConsumerKey) {
        let Some(consumer) = self.all.get_mut(&key).filter(|it| !it.is_timed_out()) else { return };
        (consumer.turn, consumer.has_lost_turn) = (next(&mut self.last_turn), false);
        if self.rules.ranks_single_active && self.single.is_some() {
            // The larger prefetch goes before the earlier subscription.
            consumer.turn = u64::from(u16::MAX - consumer.limit.unwrap_or(0)) << 48 | consumer.serial;
        } else if self.rules.blocks_on_filling && consumer.is_full() {
            self.blocked.insert((consumer.channel, consumer.turn), key);
            return;
        }
        self.rotation.insert((Reverse(consumer.priority), consumer.turn), key);
    }

    /// Chooses the single active consumer, if there is none or it has to step down.
    fn elect(&mut self) {
        let Some(single) = &mut self.single else { return };
        let first = self.rotation.values().next();
        if let (Some(active), Some(first)) = (&single.active, first) {
            let active = &self.all[active];
            single.yielding |= self.rules.ranks_single_active && self.all[first].priority > active.priority;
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

    /// Notes that one of the consumer's deliveries has been answered.
    pub(super) fn credit(&mut self, key: ConsumerKey) {
        let Some(consumer) = self.all.get_mut(&key) else { return };
        let was_full = consumer.is_full();
        consumer.unacked -= 1;
        if was_full && self.suspended.contains(&key.0) {
            self.readmit(key.0);
        } else if consumer.has_lost_turn
            || was_full && self.blocked.remove(&(consumer.channel, consumer.turn)).is_some()
        {
            self.line_up(key);
        }
        self.elect();
    }

    /// Stops serving a consumer that has let so many deliveries time out. Returns how many it had before.
    pub(super) fn time_out(&mut self, key: ConsumerKey, count: usize) -> Option<usize> {
        let consumer = self.all.get_mut(&key)?;
        let earlier = consumer.overdue;
        consumer.overdue += count;
        // One that is in the rotation keeps its place there until its turn comes.
        consumer.has_lost_turn |= self.blocked.remove(&(consumer.channel, consumer.turn)).is_some();
        if let Some(single) = &mut self.single {
            self.rotation.remove(&(Reverse(consumer.priority), consumer.turn));
            consumer.has_lost_turn = true;
            single.active.take_if(|active| *active == key);
        }
        self.elect();
        Some(earlier)
    }

    /// Notes the answer to a delivery that had timed out, and tells whether the consumer is served again.
    ///
    /// A requeue does not give back a lost turn, except in the line for single active consumer.
    pub(super) fn note_late_answer(&mut self, key: ConsumerKey, is_requeue: bool) -> bool {
        let Some(consumer) = self.all.get_mut(&key).filter(|it| it.is_timed_out()) else { return false };
        consumer.overdue -= 1;
        let regains_turn = consumer.has_lost_turn && (!is_requeue || self.single.is_some());
        let resumes = !consumer.is_timed_out() && (regains_turn || !consumer.has_lost_turn);
        if regains_turn {
            self.line_up(key);
        }
        self.elect();
        resumes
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

    pub(super) fn set_stalled(&mut self, channel: ChannelId, is_stalled: bool) {
        if is_stalled {
            self.stalled.insert(channel);
        } else if self.stalled.remove(&channel) {
            self.readmit(channel);
        }
    }

    pub fn is_any_stalled(&self) -> bool {
        !self.stalled.is_empty()
    }

    /// Lets all of the channel's consumers that are under their own limit back in, keeping their order.
    fn readmit(&mut self, channel: ChannelId) {
        let own = self.blocked.iter_from((channel, 0)).take_while(|(place, _)| place.0 == channel);
        let free: Vec<_> =
            own.filter(|(_, key)| !self.all[*key].is_full()).map(|(place, _)| *place).collect();
        for place in free {
            if let Some(key) = self.blocked.remove(&place) {
                self.line_up(key);
            }
        }
    }

    fn can_take(&self, key: &ConsumerKey, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> bool {
        let consumer = &self.all[key];
        !consumer.is_full()
            && !consumer.is_timed_out()
            && !self.stalled.contains(&key.0)
            && (!self.rules.obeys_shared_prefetch
                || (channel_has_room(key.0) && !self.suspended.contains(&key.0)))
    }

    pub fn anyone_ready(&self, mut channel_has_room: impl FnMut(ChannelId) -> bool) -> bool {
        let can_take = |key: &ConsumerKey| self.can_take(key, &mut channel_has_room);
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
        let consumer = self.all.get_mut(&key)?;
        consumer.unacked += i64::from(self.rules.limits_auto_ack || !consumer.auto_ack);
        let Consumer { channel, auto_ack, serial, .. } = *consumer;
        let chosen = Chosen { channel, tag: key.1.clone(), auto_ack, serial, why };
        if self.single.is_none() {
            self.line_up(key);
        }
        Some(chosen)
    }

    fn next_in_turn(
        &mut self,
        mut channel_has_room: impl FnMut(ChannelId) -> bool,
    ) -> Option<(ConsumerKey, Choice)> {
        while let Some(((Reverse(priority), _), key)) = self.rotation.pop_first() {
            if self.can_take(&key, &mut channel_has_room) {
                return Some((key, self.reason_for(priority)));
            }
            let turn = next(&mut self.last_turn);
            let consumer = self.all.get_mut(&key)?;
            if consumer.is_timed_out() {
                consumer.has_lost_turn = true;
                continue;
            }
            consumer.turn = turn;
            if !consumer.is_full() && !self.stalled.contains(&key.0) {
                self.suspended.insert(key.0);
            }
            self.blocked.insert((key.0, turn), key);
        }
        None
    }

    /// Says why a consumer was chosen, while that consumer is out of the rotation.
    fn reason_for(&self, priority: i64) -> Choice {
        if let Some((full, _)) = self.blocked.first().map(|(place, _)| place) {
            if let Some(stalled) = self.stalled.first() {
                return Choice::OtherStalled(*stalled);
            }
            return Choice::OthersFull { full: *full, more: self.blocked.len() - 1 };
        }
        match self.rotation.iter().find(|(_, key)| !self.all[*key].is_timed_out()) {
            None if self.len() > 1 => Choice::OthersTimedOut,
            None => Choice::OnlyConsumer,
            Some(((Reverse(next), _), _)) if *next < priority => Choice::HighestPriority,
            Some(_) => Choice::RoundRobin,
        }
    }
}
