//! The memory alarm: what the broker holds is counted, and past a limit it stops reading from publishers.

use std::{collections::VecDeque, mem, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Broker, Fact};
use crate::amqp::{ChannelId, ConnectionId, Reply, Request};

/// The alarm stops publishers, but not dead letters that multiply. At this total a broker with a limit
/// is exhausted, and what it tells from then on is incomplete. A live broker has `live/copies.rs` instead.
pub const MOST_MEMORY: usize = 200_000;

/// Amounts are in messages, each counted by its [`crate::amqp::weight`].
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Memory {
    /// Copies in queues or on their way there, and those that transactions and delayed exchanges hold.
    pub used: usize,
    /// Transactions hold so much of that.
    pub(super) uncommitted: usize,
    /// Methods that have arrived and wait their turn. They do not count towards the alarm.
    pub waiting: usize,
    limit: Option<usize>,
    /// The limit has been moved above what is used, so there is no waiting for the low mark.
    is_relieved: bool,
    pub is_alarmed: bool,
    pub is_exhausted: bool,
    is_inexhaustible: bool,
    /// Connections that are no longer blocked and still have methods unread. They take turns.
    #[borsh(skip)]
    catching_up: VecDeque<ConnectionId>,
}

impl Memory {
    /// Returns where the alarm clears. The gap keeps it from going on and off with every message.
    pub fn low_mark(&self) -> usize {
        self.limit.unwrap_or(0) / 2
    }

    pub(super) fn set_limit(&mut self, limit: usize) {
        self.is_relieved = self.is_alarmed && self.used < limit && self.limit < Some(limit);
        self.limit = Some(limit);
    }

    pub(super) fn take(&mut self, weight: usize) {
        self.used = self.used.saturating_add(weight);
        self.is_exhausted |= self.used >= MOST_MEMORY && self.limit.is_some() && !self.is_inexhaustible;
    }

    pub(super) fn make_inexhaustible(&mut self) {
        self.is_inexhaustible = true;
    }

    pub(super) fn take_uncommitted(&mut self, weight: usize) {
        self.uncommitted = self.uncommitted.saturating_add(weight);
        self.take(weight);
    }

    pub(super) fn free_uncommitted(&mut self, weight: usize) {
        self.uncommitted = self.uncommitted.saturating_sub(weight);
        self.free(weight);
    }

    pub(super) fn free(&mut self, weight: usize) {
        self.used = self.used.saturating_sub(weight);
    }

    fn alarm_must_change(&self) -> bool {
        let limit = self.limit.unwrap_or(usize::MAX);
        if self.is_alarmed { self.used <= limit / 2 || self.is_relieved } else { self.used >= limit }
    }

    pub(super) fn has_work(&self) -> bool {
        self.alarm_must_change() || !self.catching_up.is_empty()
    }
}

impl Broker {
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    pub fn is_blocked(&self, id: ConnectionId) -> bool {
        self.memory.is_alarmed && self.connections.get(&id).is_some_and(|connection| connection.is_blocked)
    }

    /// Tells whether it is blocked while it has deliveries to answer.
    pub fn cannot_ack(&self, id: ChannelId) -> bool {
        self.is_blocked(id.connection)
            && self.channels.get(&id).is_some_and(|channel| channel.info().unacked > 0)
    }

    /// Under the alarm a connection is read as far as the header of its first publish.
    pub(super) fn read(&mut self, channel: ChannelId, request: Request) {
        if self.is_blocked(channel.connection) || self.blocks(channel, &request) {
            self.memory.waiting += request.weight();
            self.connection_mut(channel.connection).unread.push_back((channel.number, Rc::new(request)));
        } else {
            self.receive(channel, request);
        }
    }

    /// Blocks the connection if need be, and tells whether the method has to wait.
    fn blocks(&mut self, channel: ChannelId, request: &Request) -> bool {
        let connection = channel.connection;
        let Request::Publish(publish) = request else { return false };
        if !self.memory.is_alarmed || !self.is_connected(connection) {
            return false;
        }
        self.connection_mut(connection).is_blocked = true;
        self.send(connection.channel(0), Reply::ConnectionBlocked { reason: "low on memory".into() });
        let waits = !publish.body.is_empty();
        let owes_acks = self.channels_of(connection).any(|id| self.cannot_ack(id));
        self.tell(Fact::Blocked { channel, message: publish.id, waits, owes_acks });
        waits
    }

    /// Raises or clears the alarm, or else reads one method that waited. Tells whether it did any.
    pub(super) fn review_memory(&mut self) -> bool {
        if self.memory.alarm_must_change() {
            let makes_room = !self.memory.is_alarmed && self.live.is_some() && self.trim_streams();
            if !makes_room {
                self.toggle_alarm();
            }
            return true;
        }
        let Some(id) = self.memory.catching_up.pop_front() else { return false };
        let connection = self.connections.get_mut(&id).filter(|connection| !connection.is_blocked);
        if let Some((number, request)) = connection.and_then(|connection| connection.unread.pop_front()) {
            if self.blocks(id.channel(number), &request) {
                self.connection_mut(id).unread.push_front((number, request));
            } else {
                self.memory.waiting -= request.weight();
                self.memory.catching_up.push_back(id);
                self.receive(id.channel(number), Rc::unwrap_or_clone(request));
            }
        }
        true
    }

    fn toggle_alarm(&mut self) {
        self.memory.is_alarmed ^= true;
        self.memory.is_relieved = false;
        let (used, low_mark) = (self.memory.used, self.memory.low_mark());
        if self.memory.is_alarmed {
            return self.tell(Fact::AlarmRaised { used, low_mark });
        }
        let mut unblocked = Vec::new();
        for (id, connection) in self.connections.iter_mut() {
            if mem::take(&mut connection.is_blocked) {
                unblocked.push(*id);
            }
        }
        for &id in &unblocked {
            self.memory.catching_up.push_back(id);
            self.restart_monitor(id);
            self.send(id.channel(0), Reply::ConnectionUnblocked);
        }
        self.tell(Fact::AlarmCleared { used, unblocked });
    }

    /// Forgets the unread methods of a channel that closes.
    pub(super) fn drop_unread(&mut self, channel: ChannelId) {
        let Some(connection) = self.connections.get_mut(&channel.connection) else { return };
        let mut messages = Vec::new();
        for (number, request) in mem::take(&mut connection.unread) {
            if number != channel.number {
                connection.unread.push_back((number, request));
                continue;
            }
            self.memory.waiting -= request.weight();
            if let Request::Publish(publish) = &*request {
                messages.push(publish.id);
            }
        }
        if !messages.is_empty() {
            self.tell(Fact::NeverRead { channel, messages });
        }
    }
}
