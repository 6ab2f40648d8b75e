//! Heartbeats: the broker drops a connection on which nothing arrives for too long.
//!
//! Once in each interval, counted from the login, it looks whether any bytes have come. It gives up at the second
//! look in a row that finds none, which is two to three intervals after the last of them.

use std::ops::RangeInclusive;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Broker, Ending, Timer};
use crate::amqp::{ConnectionId, Millis};

/// What a client's silence depends on. A new connection is [`Pulse::Steady`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pulse {
    /// Bytes have just arrived, and the silence counts from now. A real socket reports each read as this.
    Heard,
    /// The client sends its heartbeats in time until it is next [`Pulse::Heard`], so none has to be simulated.
    Steady,
}

/// Returns how long a client may be silent: it is safe up to the start of the range, and dropped by its end.
pub fn silence_allowed(heartbeat_seconds: u16) -> Option<RangeInclusive<Millis>> {
    let interval = Millis::from(heartbeat_seconds) * 1000;
    (interval > 0).then_some(2 * interval..=3 * interval)
}

/// Works out when a silence has lasted too long.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Monitor {
    seconds: u16,
    counted_from: Millis,
    last_heard: Option<Millis>,
}

impl Monitor {
    pub fn new(seconds: u16, now: Millis) -> Self {
        Self { seconds, counted_from: now, last_heard: None }
    }

    pub fn hear(&mut self, now: Millis) {
        self.last_heard = Some(now);
    }

    pub fn silent_for(&self, now: Millis) -> Millis {
        now - self.last_heard.unwrap_or(now)
    }

    pub fn deadline(&self) -> Option<Millis> {
        let (heard, (least, most)) = (self.last_heard?, silence_allowed(self.seconds)?.into_inner());
        Some(heard + most - heard.saturating_sub(self.counted_from) % (most - least))
    }
}

impl Broker {
    pub(super) fn note_pulse(&mut self, id: ConnectionId, pulse: Pulse) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        connection.monitor.last_heard = (pulse == Pulse::Heard).then_some(self.now);
        let deadline = connection.monitor.deadline();
        self.set_timer(Timer::HeartbeatsMissed(id), deadline);
    }

    /// The broker does not listen for heartbeats on a blocked connection, and begins afresh when it reads on.
    pub(super) fn restart_monitor(&mut self, id: ConnectionId) {
        let now = self.now;
        let monitor = &mut self.connection_mut(id).monitor;
        monitor.counted_from = now;
        if monitor.last_heard.is_some() {
            self.note_pulse(id, Pulse::Heard);
        }
    }

    /// It closes the socket without a `connection.close`.
    pub(super) fn drop_silent(&mut self, id: ConnectionId) {
        let monitor = self.connections.get(&id).filter(|_| !self.is_blocked(id)).map(|it| &it.monitor);
        if let Some(&Monitor { seconds, last_heard: Some(heard), .. }) = monitor {
            self.close_connection(id, Ending::MissedHeartbeats { seconds, silent_for: self.now - heard });
        }
    }
}
