//! Which of a queue's consumers gets the next message.

use std::collections::{BTreeMap, VecDeque};

use crate::{
    amqp::{ChannelId, Name},
    broker::Choice,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::broker) struct ConsumerId(pub u64);

#[derive(Clone, Debug)]
pub(in crate::broker) struct Consumer {
    pub id: ConsumerId,
    pub channel: ChannelId,
    pub tag: Name,
    pub auto_ack: bool,
    pub exclusive: bool,
    pub priority: i64,
    /// 0 is no limit.
    pub prefetch: u16,
    pub unacked: usize,
}

impl Consumer {
    fn under_own_limit(&self) -> bool {
        self.prefetch == 0 || self.unacked < self.prefetch.into()
    }

    fn can_take(&self, channel_has_room: impl Fn(ChannelId) -> bool) -> bool {
        self.auto_ack || (self.under_own_limit() && channel_has_room(self.channel))
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::broker) struct Consumers {
    all: BTreeMap<ConsumerId, Consumer>,
    /// Whose turn it is: by priority, then round-robin.
    rotation: VecDeque<ConsumerId>,
    /// Those whose turn came while they were full. They rejoin at the back, as on RabbitMQ.
    blocked: Vec<ConsumerId>,
    single_active: bool,
    active: Option<ConsumerId>,
}

impl Consumers {
    pub fn new(single_active: bool) -> Self {
        Self { single_active, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Consumer> {
        self.all.values()
    }

    pub fn get_mut(&mut self, id: ConsumerId) -> Option<&mut Consumer> {
        self.all.get_mut(&id)
    }

    pub fn admits(&self, exclusive: bool) -> bool {
        if exclusive {
            self.is_empty() && !self.single_active
        } else {
            self.iter().next().is_none_or(|it| !it.exclusive)
        }
    }

    pub fn add(&mut self, consumer: Consumer) {
        let id = consumer.id;
        self.all.insert(id, consumer);
        self.join_rotation(id);
        if self.single_active {
            self.active.get_or_insert(id);
        }
    }

    pub fn remove(&mut self, id: ConsumerId) {
        self.all.remove(&id);
        self.rotation.retain(|other| *other != id);
        self.blocked.retain(|other| *other != id);
        if self.active == Some(id) {
            self.active = self.rotation.front().copied();
        }
    }

    fn join_rotation(&mut self, id: ConsumerId) {
        let priority = self.all[&id].priority;
        let place = self.rotation.partition_point(|other| self.all[other].priority >= priority);
        self.rotation.insert(place, id);
    }

    pub fn unblock(&mut self, channel: ChannelId) {
        let free = |id: &mut ConsumerId| self.all[id].channel == channel && self.all[id].under_own_limit();
        for id in self.blocked.extract_if(.., free).collect::<Vec<_>>() {
            self.join_rotation(id);
        }
    }

    pub fn anyone_ready(&self, channel_has_room: impl Fn(ChannelId) -> bool) -> bool {
        let can_take = |id: &ConsumerId| self.all[id].can_take(&channel_has_room);
        if self.single_active { self.active.iter().any(can_take) } else { self.rotation.iter().any(can_take) }
    }

    /// Picks the consumer for one message, and moves the turn on.
    pub fn choose(&mut self, channel_has_room: impl Fn(ChannelId) -> bool) -> Option<(&Consumer, Choice)> {
        if self.single_active {
            let active = &self.all[&self.active?];
            return active.can_take(channel_has_room).then_some((active, Choice::SingleActive));
        }
        while let Some(id) = self.rotation.pop_front() {
            if self.all[&id].can_take(&channel_has_room) {
                let why = self.reason_for(&self.all[&id]);
                self.join_rotation(id);
                return Some((&self.all[&id], why));
            }
            self.blocked.push(id);
        }
        None
    }

    /// Called while the chosen consumer is out of the rotation.
    fn reason_for(&self, chosen: &Consumer) -> Choice {
        if let Some(full) = self.blocked.first() {
            return Choice::OthersFull { full: self.all[full].channel, more: self.blocked.len() - 1 };
        }
        match self.rotation.front() {
            None => Choice::OnlyConsumer,
            Some(next) if self.all[next].priority < chosen.priority => Choice::HighestPriority,
            Some(_) => Choice::Turn,
        }
    }
}
