//! Heartbeats in both directions. None of them reaches the run.

use std::mem;

use crate::{amqp::Millis, broker::HeartbeatMonitor};

pub(super) struct Heartbeats {
    seconds: u16,
    /// There is none while the connection is blocked.
    monitor: Option<HeartbeatMonitor>,
    /// Twice in each interval, RabbitMQ sends a heartbeat unless it has sent a method since it last looked.
    next_look: Millis,
    has_sent: bool,
}

impl Heartbeats {
    /// Returns none for an interval of 0, which turns them off.
    pub fn new(seconds: u16, now: Millis) -> Option<Self> {
        let mut heartbeats = Self { seconds, monitor: None, next_look: now, has_sent: false };
        heartbeats.next_look += heartbeats.half_interval();
        heartbeats.listen(now, true);
        (seconds > 0).then_some(heartbeats)
    }

    fn half_interval(&self) -> Millis {
        Millis::from(self.seconds) * 500
    }

    /// Stops counting the client's silence, or counts it afresh.
    pub fn listen(&mut self, now: Millis, listens: bool) {
        self.monitor = listens.then(|| HeartbeatMonitor::new(self.seconds, now));
        self.note_heard(now);
    }

    pub fn note_heard(&mut self, now: Millis) {
        if let Some(monitor) = &mut self.monitor {
            monitor.hear(now);
        }
    }

    pub fn note_sent(&mut self) {
        self.has_sent = true;
    }

    pub fn deadline(&self) -> Millis {
        self.monitor
            .as_ref()
            .and_then(HeartbeatMonitor::deadline)
            .map_or(self.next_look, |it| it.min(self.next_look))
    }

    /// Returns how long the client has been silent, if that is too long.
    pub fn fatal_silence(&self, now: Millis) -> Option<Millis> {
        let monitor = self.monitor.as_ref()?;
        (monitor.deadline()? <= now).then(|| monitor.silent_for(now))
    }

    pub fn is_beat_due(&mut self, now: Millis) -> bool {
        if now < self.next_look {
            return false;
        }
        self.next_look = now + self.half_interval();
        !mem::take(&mut self.has_sent)
    }
}
