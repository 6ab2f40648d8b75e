//! A producer: its channel, and what it sends when.

use std::ops::Range;

use super::{Actor, Planner, Publish, Statement};
use crate::{
    amqp::{Millis, Value},
    analysis::batches_unattended,
    broker::DIRECT_REPLY_TO,
    formats::code::{CodeComment, Target, syntax::Code},
    sim::{Draft, LAB_USER, ProducerSpec, Transactions},
};

/// One producer gets at most this many `publish` statements, with at most this much text in their bodies.
const MOST_PUBLISHES: usize = 500;
const MOST_BYTES: usize = 20_000_000;
/// A producer listens this long for returns and errors after its last message.
const RETURN_TIME: Millis = 500;

impl<'a> Planner<'a> {
    /// Adds the section that sets the producer up, and returns the statements by which it sends, if it does.
    pub(super) fn producer(&mut self, producer: &'a ProducerSpec) -> Option<(Actor, Vec<Statement<'a>>)> {
        let ProducerSpec { name, login, confirms, mandatory, .. } = producer;
        let is_idle = producer.samples.is_empty() && producer.rate.is_none();
        self.plan.notes.extend(is_idle.then(|| CodeComment::NoSamples(name.clone())));
        if is_idle && !self.owns_a_queue(name) {
            return None;
        }
        let mut who = self.identifiers.actor(name, "sends");
        let mut statements = self.connect(&mut who, login, *confirms);
        statements.extend(self.exclusive_queues(name));
        statements.extend(self.preparations(producer));
        self.section(Some(CodeComment::Producer(name.clone())), who.clone(), statements);

        if is_idle {
            return None;
        }
        let mut sending = self.batches(producer);
        // pika hears nothing unless it is given the time.
        let listens = (*mandatory && !confirms) || self.timetable.failing.contains(name);
        if producer.calls.is_some() {
            sending.push(Statement::AwaitReplies);
        } else if listens && self.target == Target::Python {
            sending.push(Statement::Sleep(RETURN_TIME, Some(CodeComment::UntilReturned)));
        }
        (!sending.is_empty()).then_some((who, sending))
    }

    /// Returns what the producer does on its channel before it sends.
    pub(super) fn preparations(&mut self, producer: &'a ProducerSpec) -> Vec<Statement<'a>> {
        let ProducerSpec { name, confirms, mandatory, .. } = producer;
        let mut statements = Vec::new();
        if producer.transactions != Transactions::Off && !self.commits(producer) {
            self.plan.notes.push(CodeComment::NoTransactions(name.clone()));
        } else if producer.transactions == Transactions::ByHand {
            self.plan.notes.push(CodeComment::NobodyToCommit(name.clone()));
        }
        statements.extend(self.commits(producer).then_some(Statement::SelectTransactions));
        // With confirms, pika tells of a return by an exception.
        if *mandatory && !(*confirms && self.target == Target::Python) {
            statements.push(Statement::ReportReturns);
        }
        if let Some((calls, queue)) = producer.calls.as_ref().zip(self.reply_to(producer)) {
            statements.push(Statement::TrackCalls { queue, timeout: calls.timeout_ms });
        }
        statements
    }

    pub(super) fn commits(&self, producer: &ProducerSpec) -> bool {
        producer.transactions != Transactions::Off && self.target != Target::Node
    }

    fn reply_to(&self, producer: &ProducerSpec) -> Option<Code> {
        let queue = producer.reply_queue().map_or_else(|| Code::text(DIRECT_REPLY_TO), |it| self.queue(&it));
        producer.calls.is_some().then_some(queue)
    }

    fn batches(&mut self, producer: &'a ProducerSpec) -> Vec<Statement<'a>> {
        let (samples, size) = (producer.samples.len().max(1), usize::from(producer.batch));
        let mut count =
            producer.rate.map_or(samples.div_ceil(size), |rate| batches_unattended(rate) as usize);
        if producer.rate.is_some_and(|rate| rate.batches.is_none()) {
            self.plan.notes.push(CodeComment::EndlessRate(producer.name.clone(), count));
        }
        // After this many batches it is back at its first sample.
        let period = (1..=samples).find(|batches| batches * size % samples == 0).unwrap_or(samples);
        let longest = producer.samples.iter().map(|it| it.body.len()).max().unwrap_or(0).max(1);
        let room = (MOST_PUBLISHES.min(MOST_BYTES / longest) / size.min(samples)).max(1);
        if count.min(period) > room {
            count = room;
            self.plan.notes.push(CodeComment::TooManyMessages(producer.name.clone(), count));
        }
        self.cycle(0..count, period, "batch", &|planner, round| planner.batch(producer, round))
    }

    fn batch(&mut self, producer: &'a ProducerSpec, round: usize) -> Vec<Statement<'a>> {
        let mut statements = Vec::from_iter(match producer.rate {
            Some(rate) if rate.random => Some(Statement::SleepAtRandom(2 * rate.every_ms)),
            Some(rate) => Some(Statement::Sleep(rate.every_ms, None)),
            None => Some(self.timetable.before(round))
                .filter(|wait| *wait > 0)
                .map(|wait| Statement::Sleep(wait, (round < 2).then_some(CodeComment::UntilHandled))),
        });
        let (samples, size) = (producer.samples.len().max(1), usize::from(producer.batch));
        let publish = |planner: &mut Self, turn| vec![planner.publish(producer, producer.sample(turn))];
        statements.extend(self.cycle(round * size..(round + 1) * size, samples, "i", &publish));
        statements.extend(self.commits(producer).then_some(Statement::Commit));
        statements
    }

    /// Returns the statements for each turn. Turns that come round again after `period` turns go in a loop.
    fn cycle(
        &mut self,
        turns: Range<usize>,
        period: usize,
        counter: &'static str,
        each: &dyn Fn(&mut Self, usize) -> Vec<Statement<'a>>,
    ) -> Vec<Statement<'a>> {
        let mut first =
            |count| turns.clone().take(count).flat_map(|turn| each(self, turn)).collect::<Vec<_>>();
        let times = turns.len() / period;
        if times < 2 {
            return first(turns.len());
        }
        let mut statements = vec![Statement::Repeat { times, counter, body: first(period) }];
        statements.extend(first(turns.len() % period));
        statements
    }

    pub(super) fn publish(&mut self, producer: &'a ProducerSpec, draft: Draft) -> Statement<'a> {
        let reply_to = self.reply_to(producer);
        let mut properties = draft.properties.listed();
        properties.retain(|(name, _)| reply_to.is_none() || !matches!(*name, "reply_to" | "correlation_id"));
        properties.retain(|(name, value)| {
            let can_be_set = can_set(self.target, name, value);
            if !can_be_set {
                self.note_once(CodeComment::PropertyLeftOut(producer.name.clone(), name));
            } else if *name == "user_id" {
                self.note_once(CodeComment::UserId(producer.name.clone()));
            }
            can_be_set
        });
        let &ProducerSpec { ref exchange, mandatory, confirms: confirmed, .. } = producer;
        Statement::Publish(Box::new(Publish { exchange, draft, properties, reply_to, mandatory, confirmed }))
    }
}

/// `property` is empty for a value inside the headers.
fn can_set(target: Target, property: &str, value: &Value) -> bool {
    match (target, property, value) {
        (_, "user_id", user) => user.as_text() != Some(LAB_USER),
        (Target::Node, "cluster_id", _) => false,
        // A `Date` counts milliseconds.
        (Target::Java, _, Value::Timestamp(seconds)) => *seconds <= i64::MAX as u64 / 1000,
        // A `datetime` ends with the year 9999. The property is a plain number.
        (Target::Python, "", Value::Timestamp(seconds)) => *seconds < 253_402_300_800,
        (_, _, Value::Array(items)) => items.iter().all(|it| can_set(target, "", it)),
        (_, _, Value::Table(fields)) => fields.values().all(|it| can_set(target, "", it)),
        _ => true,
    }
}
