//! At-least-once dead-lettering: a quorum queue holds each dead letter until every queue that it is
//! routed to has confirmed it.
//!
//! RabbitMQ tries again every three minutes, for ever. A round in which nothing has changed goes as the
//! one before, so the queue pauses after each round until the broker's next input. That lets a run end.

use std::{mem, rc::Rc};

use super::held_letters::{HeldLetters, Letter};
use crate::{
    amqp::{MessageId, Name},
    broker::{
        Attempt, Broker, DeadLetterStep, DiscardCause, Fact, Fate, Output, QueueId, Reach, Timer, Transit,
        Work,
        envelope::{Envelope, HeldBy},
        routing::Target,
    },
};

impl Broker {
    fn held_letters(&mut self, id: QueueId) -> Option<&mut HeldLetters> {
        Some(&mut self.queue_mut(id)?.quorum_mut()?.held_letters)
    }

    fn tell_letter(&mut self, id: QueueId, message: MessageId, step: DeadLetterStep) {
        self.tell(Fact::DeadLetter { queue: self.queues[&id].address.clone(), message, step });
    }

    pub(in crate::broker) fn hold_dead_letter(&mut self, id: QueueId, envelope: Envelope, why: DiscardCause) {
        let (now, message, bytes) =
            (self.now, envelope.message.id, self.queues[&id].counted_bytes(&envelope));
        let Some(letters) = self.held_letters(id) else { return };
        let behind = letters.len();
        letters.insert(envelope, bytes, why, now);
        let queue = self.queues[&id].address.clone();
        self.tell(Fact::Discarded { queue, message, why, fate: Fate::Held { behind } });
        self.work.push_back(Work::Forward(id));
    }

    /// Tries one letter, and comes back if there was one.
    pub(in crate::broker) fn forward(&mut self, id: QueueId) {
        let next = self.queues.get(&id).and_then(|queue| queue.quorum()?.held_letters.next_to_try());
        let Some((serial, letter)) = next.map(|(serial, letter)| (serial, letter.clone())) else { return };
        self.work.push_front(Work::Forward(id));
        let (message, is_retry) = (letter.envelope.message.id, letter.progress.is_retry);
        let attempt = match self.send_letter(id, serial, letter) {
            Ok(attempt) => attempt,
            Err(refusal) => {
                self.note_attempt(id, serial, 0, false);
                self.tell(*refusal);
                if !is_retry {
                    self.set_letter_timer(id);
                }
                return;
            }
        };
        let copies = attempt.routing.as_ref().map_or(0, |routing| routing.reached.len());
        // On a retry, RabbitMQ waits for a confirm even from a queue that it skips as part of a cycle.
        let fell_short = is_retry && !attempt.cycles.is_empty();
        let is_done = attempt.ends_the_wait;
        self.note_attempt(id, serial, copies, fell_short);
        self.tell_letter(id, message, DeadLetterStep::Tried(Box::new(attempt)));
        if is_done {
            self.release_letter(id, serial);
        } else if !is_retry {
            self.set_letter_timer(id);
        }
    }

    fn note_attempt(&mut self, id: QueueId, serial: u64, copies: usize, fell_short: bool) {
        let now = self.now;
        if let Some(letter) = self.held_letters(id).and_then(|letters| letters.get_mut(serial)) {
            letter.progress.note_attempt(now, copies, fell_short);
        }
    }

    fn send_letter(&mut self, id: QueueId, serial: u64, letter: Letter) -> Result<Attempt, Box<Fact>> {
        let Letter { envelope, why, died_at, progress, .. } = letter;
        let queue = &self.queues[&id];
        let exchange = queue.settings.dead_letter_exchange.clone().unwrap_or_default();
        let mut attempt = Attempt {
            why,
            is_retry: progress.is_retry,
            exchange,
            routing: None,
            cycles: Vec::new(),
            confirmed: Vec::new(),
            ends_the_wait: false,
        };
        let Some(exchange) = self.exchange(&queue.address.sibling(&attempt.exchange)) else {
            return Ok(attempt);
        };
        let (envelope, mut routing, cycles) =
            self.route_dead_letter(queue, exchange, envelope, why, died_at)?;
        // One confirm is enough once nothing else is bound. What an unknown exchange does is not simulated.
        attempt.ends_the_wait = routing.reached.is_empty()
            && cycles.is_empty()
            && !(progress.confirmed.is_empty() && routing.is_certain());
        routing.reached.retain(|reach| !progress.confirmed.contains(&reach.queue.name));
        let routing = Rc::new(routing);
        self.memory.take(envelope.weight().saturating_mul(routing.reached.len()));
        for reach in routing.reached.iter().cloned() {
            let held_by = HeldBy { queue: id, serial, refused: self.shuts_out_letters(id, reach.target) };
            let transit = self.transit_without_publisher(reach, &routing, &envelope, Some(held_by));
            self.outputs.push_back(Output::Copy(transit));
        }
        // The plugin would store the letter again at each retry, for ever. Those duplicates are left out.
        if !progress.is_retry {
            self.start_delays(&routing, &envelope, false);
        }
        Ok(Attempt { routing: Some(routing), cycles, confirmed: progress.confirmed, ..attempt })
    }

    fn shuts_out_letters(&mut self, source: QueueId, target: Target) -> bool {
        let Target::Queue(target) = target else { return false };
        let Some(now) = self.queues[&target].gate_moment() else { return false };
        let since =
            self.held_letters(source).map(|it| *it.publishing_since.get_or_insert_with(target, || now));
        since.is_some_and(|since| self.queues[&target].shuts_out(since))
    }

    /// Lands a copy of a held letter. One that is not taken is no loss, so it is not told as one.
    pub(in crate::broker) fn land_held_letter(&mut self, transit: Transit, held_by: HeldBy) {
        let HeldBy { queue: source, serial, refused } = held_by;
        if self.held_letters(source).and_then(|letters| letters.get_mut(serial)).is_none() {
            self.land_copy(transit);
            return;
        }
        let Reach { queue: address, target, .. } = transit.reach.clone();
        let is_stale = transit.restarts != self.serials.restart;
        let (is_gone, is_full) = match target {
            Target::Queue(id) => self.queues.get(&id).filter(|_| !is_stale).map_or((true, false), |queue| {
                let why = queue.refusal(&transit.envelope).filter(|why| *why == DiscardCause::TurnedAway);
                (
                    false,
                    refused || why.is_some_and(|why| queue.settings.dead_letter_exchange_for(why).is_none()),
                )
            }),
            Target::Reply => (false, false),
        };
        let name = address.name.clone();
        let is_taken = if is_gone || is_full {
            self.memory.free(transit.envelope.weight());
            let step = DeadLetterStep::NotTaken { target: address, is_full };
            self.tell_letter(source, transit.envelope.message.id, step);
            false
        } else {
            self.land_copy(transit)
        };
        if !is_stale {
            self.work.push_back(Work::LetterAnswered { source, serial, taken_by: is_taken.then_some(name) });
        }
    }

    pub(in crate::broker) fn count_answer(&mut self, id: QueueId, serial: u64, taken_by: Option<Name>) {
        if taken_by.is_some() {
            self.resume_forwarding();
        }
        let letter = self.held_letters(id).and_then(|letters| letters.get_mut(serial));
        if letter.is_some_and(|letter| letter.progress.note_answer(taken_by)) {
            self.release_letter(id, serial);
        }
    }

    fn release_letter(&mut self, id: QueueId, serial: u64) {
        let Some(envelope) = self.held_letters(id).and_then(|letters| letters.remove(serial)) else { return };
        self.memory.free(envelope.weight());
        self.tell_letter(id, envelope.message.id, DeadLetterStep::Released);
        self.set_letter_timer(id);
        self.serve_later(id);
        self.work.push_back(Work::Forward(id));
    }

    pub(in crate::broker) fn set_letter_timer(&mut self, id: QueueId) {
        let round = self.queues[&id].quorum().and_then(|quorum| quorum.held_letters.next_round(self.now));
        self.set_timer(Timer::DeadLettersDue(id), round);
    }

    /// Begins a round of retries.
    pub(in crate::broker) fn retry_letters(&mut self, id: QueueId) {
        let now = self.now;
        let Some(letters) = self.held_letters(id) else { return };
        if letters.make_due(now) {
            self.paused_forwarders.push(id);
        } else {
            self.set_letter_timer(id);
        }
        self.work.push_back(Work::Forward(id));
    }

    /// Something has happened that may let a held letter through, so the next round is no longer left out.
    pub(in crate::broker) fn resume_forwarding(&mut self) {
        let now = self.now;
        for id in mem::take(&mut self.paused_forwarders) {
            if let Some(letters) = self.held_letters(id) {
                letters.catch_up(now);
                self.set_letter_timer(id);
            }
        }
    }

    /// New policies make the queue try at once. If they end `at-least-once`, it deletes what it holds.
    pub(in crate::broker) fn review_held_letters(&mut self, id: QueueId) {
        let (now, queue) = (self.now, &self.queues[&id]);
        let still_holds = queue.settings.holds_dead_letters();
        let queue = queue.address.clone();
        let Some(letters) = self.held_letters(id).filter(|letters| letters.len() > 0) else { return };
        if still_holds {
            letters.make_due(now);
            return self.work.push_back(Work::Forward(id));
        }
        let weight = letters.envelopes().map(Envelope::weight).sum();
        let lost = letters.clear();
        self.memory.free(weight);
        self.tell(Fact::DeadLettersDeleted { queue, lost });
        self.set_letter_timer(id);
    }
}
