//! The dead letters that a quorum queue holds under `at-least-once`, and when each is to be tried.
//!
//! `forwarding.rs` sends them.

use borsh::{BorshDeserialize, BorshSerialize};

use super::GateMoment;
use crate::{
    amqp::{MessageId, Millis, Name},
    broker::{DiscardCause, QueueId, envelope::Envelope, next},
    shared_map::SharedMap,
};

/// RabbitMQ's `dead_letter_worker_consumer_prefetch`. Later letters wait until one of these is confirmed.
pub const DEAD_LETTERS_AT_ONCE: usize = 32;
/// RabbitMQ's `dead_letter_worker_publisher_confirm_timeout`.
pub const DEAD_LETTER_RETRY_PERIOD: Millis = 180_000;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct Letter {
    /// It is as it was in the queue, since the exchange and the key may change between attempts.
    pub envelope: Envelope,
    pub why: DiscardCause,
    pub died_at: Millis,
    pub progress: Progress,
    /// It counts so much towards `x-max-length-bytes`.
    bytes: u64,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Progress {
    /// It has been tried, and is not yet due again.
    is_waiting: bool,
    pub is_retry: bool,
    /// When the latest attempt sent copies, if it sent any.
    sent_at: Option<Millis>,
    /// So many copies are on their way.
    unanswered: usize,
    /// The latest attempt has missed a queue.
    fell_short: bool,
    /// These queues have taken their copy, and get no second one.
    pub confirmed: Vec<Name>,
}

impl Progress {
    pub fn note_attempt(&mut self, now: Millis, copies: usize, fell_short: bool) {
        (self.is_waiting, self.is_retry) = (true, true);
        (self.sent_at, self.unanswered, self.fell_short) = ((copies > 0).then_some(now), copies, fell_short);
    }

    /// Tells whether every queue has now taken its copy.
    pub fn note_answer(&mut self, taken_by: Option<Name>) -> bool {
        self.unanswered -= 1;
        self.fell_short |= taken_by.is_none();
        self.confirmed.extend(taken_by);
        self.unanswered == 0 && !self.fell_short
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::broker) struct HeldLetters {
    letters: SharedMap<u64, Letter>,
    last_serial: u64,
    bytes: u64,
    /// Retries come at whole periods after this time.
    held_since: Millis,
    /// Another quorum queue refuses these letters as it refuses a channel's publishes.
    pub(super) publishing_since: SharedMap<QueueId, GateMoment>,
}

impl HeldLetters {
    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn envelopes(&self) -> impl Iterator<Item = &Envelope> {
        self.letters.values().map(|letter| &letter.envelope)
    }

    pub fn fresh_bytes(&self) -> usize {
        self.letters.fresh_bytes(&|letter| letter.envelope.footprint())
    }

    pub(super) fn insert(&mut self, envelope: Envelope, bytes: u64, why: DiscardCause, now: Millis) {
        if self.letters.is_empty() {
            self.held_since = now;
        }
        self.bytes += bytes;
        let letter = Letter { envelope, why, died_at: now, progress: Progress::default(), bytes };
        self.letters.insert(next(&mut self.last_serial), letter);
    }

    pub(super) fn get_mut(&mut self, serial: u64) -> Option<&mut Letter> {
        self.letters.get_mut(&serial)
    }

    pub(super) fn remove(&mut self, serial: u64) -> Option<Envelope> {
        let Letter { envelope, bytes, .. } = self.letters.remove(&serial)?;
        self.bytes -= bytes;
        Some(envelope)
    }

    pub(super) fn clear(&mut self) -> Vec<MessageId> {
        let lost = self.envelopes().map(|envelope| envelope.message.id).collect();
        (self.letters, self.bytes) = (SharedMap::new(), 0);
        lost
    }

    pub(super) fn next_to_try(&self) -> Option<(u64, &Letter)> {
        let mut under_way = self.letters.iter().take(DEAD_LETTERS_AT_ONCE);
        under_way.find(|(_, letter)| !letter.progress.is_waiting).map(|(serial, letter)| (*serial, letter))
    }

    fn update_under_way(&mut self, update: &mut dyn FnMut(&mut Progress)) {
        for serial in self.letters.keys().take(DEAD_LETTERS_AT_ONCE).copied().collect::<Vec<_>>() {
            self.letters.get_mut(&serial).into_iter().for_each(|letter| update(&mut letter.progress));
        }
    }

    /// Makes due all but those that were sent less than a period ago, and tells whether that is all of them.
    pub(super) fn make_due(&mut self, now: Millis) -> bool {
        let mut is_all = true;
        self.update_under_way(&mut |progress| {
            let is_overdue = progress.sent_at.is_none_or(|time| time + DEAD_LETTER_RETRY_PERIOD <= now);
            progress.is_waiting = !is_overdue || progress.unanswered > 0;
            is_all &= !progress.is_waiting;
        });
        is_all
    }

    fn last_round(&self, now: Millis) -> Millis {
        now - (now - self.held_since) % DEAD_LETTER_RETRY_PERIOD
    }

    pub(super) fn next_round(&self, now: Millis) -> Option<Millis> {
        (!self.letters.is_empty()).then(|| self.last_round(now).saturating_add(DEAD_LETTER_RETRY_PERIOD))
    }

    /// Notes the rounds that were left out, each of which would have sent the same copies in vain.
    pub(super) fn catch_up(&mut self, now: Millis) {
        let round = self.last_round(now);
        self.update_under_way(&mut |progress| progress.sent_at = progress.sent_at.map(|it| it.max(round)));
    }

    /// The queue forgets who has confirmed what, so those queues get a second copy.
    pub(super) fn restart(&mut self, now: Millis) {
        self.update_under_way(&mut |progress| *progress = Progress::default());
        self.held_since = now;
        self.publishing_since = SharedMap::new();
    }
}
