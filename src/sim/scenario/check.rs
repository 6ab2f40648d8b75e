//! Whether a scenario hangs together. What AMQP allows is for the broker to say, when it runs.

use std::{collections::BTreeSet, ops::RangeInclusive};

use super::{BindingSpec, Draft, Scenario};
use crate::amqp::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Nameless,
    NameTaken(Name),
    UnknownQueue(Name),
    UnknownClient(Name),
    UnknownBinding,
    DuplicateBinding(Box<BindingSpec>),
    NotConnected(Name),
    OutOfRange(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Delay,
    WorkTime,
    Timeout,
    Batch,
    BodyBytes,
}

impl Limit {
    pub fn range(self) -> RangeInclusive<u64> {
        const HOUR: u64 = 3_600_000;
        match self {
            Self::Delay => 0..=60_000,
            // A job takes some time, so that no number of them can keep the clock from moving.
            Self::WorkTime | Self::Timeout => 1..=HOUR,
            Self::Batch => 1..=10_000,
            Self::BodyBytes => 0..=1_000_000,
        }
    }

    pub fn check(self, value: u64) -> Result<(), Problem> {
        if self.range().contains(&value) { Ok(()) } else { Err(Problem::OutOfRange(self)) }
    }
}

impl Draft {
    pub fn check(&self) -> Result<(), Problem> {
        Limit::BodyBytes.check(self.body.len() as u64)
    }
}

impl Scenario {
    pub fn check(&self) -> Result<(), Problem> {
        Limit::Delay.check(self.network_delay_ms)?;
        distinct(self.exchanges.iter().map(|exchange| &exchange.name))?;
        let queues = distinct(self.queues.iter().map(|queue| &queue.name))?;
        let clients = distinct(self.client_names())?;
        let known_queue =
            |name: &Name| queues.get(name).map(drop).ok_or_else(|| Problem::UnknownQueue(name.clone()));

        let mut owners = self.queues.iter().filter_map(|queue| queue.exclusive_to.as_ref());
        if let Some(stranger) = owners.find(|owner| !clients.contains(owner)) {
            return Err(Problem::UnknownClient(stranger.clone()));
        }
        let mut bindings = BTreeSet::new();
        for binding in &self.bindings {
            binding.queue().map_or(Ok(()), known_queue)?;
            if !bindings.insert(binding) {
                return Err(Problem::DuplicateBinding(Box::new(binding.clone())));
            }
        }
        for producer in &self.producers {
            Limit::Batch.check(producer.batch.into())?;
            producer.samples.iter().try_for_each(Draft::check)?;
            if let Some(calls) = &producer.calls {
                Limit::Timeout.check(calls.timeout_ms)?;
                known_queue(&calls.reply_queue)?;
            }
        }
        for consumer in &self.consumers {
            Limit::WorkTime.check(consumer.work_ms)?;
            consumer.queues.iter().try_for_each(known_queue)?;
        }
        Ok(())
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a Name>) -> Result<BTreeSet<&'a Name>, Problem> {
    let mut seen = BTreeSet::new();
    for name in names {
        if name.is_empty() {
            return Err(Problem::Nameless);
        }
        if !seen.insert(name) {
            return Err(Problem::NameTaken(name.clone()));
        }
    }
    Ok(seen)
}
