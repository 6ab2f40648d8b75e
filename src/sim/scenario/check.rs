//! Whether a scenario hangs together. What AMQP allows is for the broker to say, when it runs.

use std::{collections::HashSet, ops::RangeInclusive};

use super::{
    ConsumerSpec, Draft, NodeId, Part, PartId, ProducerSpec, Scenario, TextNote, default_vhost,
    usual_memory_limit,
};
use crate::amqp::Name;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the scenario does not allow this: {self:?}")]
pub enum Problem {
    Nameless,
    Taken(Box<PartId>),
    Unknown(Box<PartId>),
    /// A queue is exclusive to a client of another virtual host.
    OwnerElsewhere {
        queue: Name,
        owner: Name,
    },
    /// The clients of this connection differ in their virtual host or user.
    MixedLogins(Name),
    /// This consumer blocks its connection, and also shares it.
    BlocksOthers(Name),
    SubscribedTwice {
        consumer: Name,
        queue: Name,
    },
    NotConnected(Name),
    /// The memory alarm has blocked the client's connection.
    Blocked(Name),
    /// See [`crate::sim::Load`] for these two.
    Crowded,
    RunEnded,
    NothingToAnswer(Name),
    /// The client's own program sends this method, and would be confused if the user did.
    NotByHand(&'static str),
    /// A run stays on the version of RabbitMQ that it began on.
    VersionChange,
    OutOfRange(Limit),
    /// The patterns of its policies and permissions would take too long to match against its names.
    SlowPatterns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Delay,
    WorkTime,
    Timeout,
    Interval,
    ConsumerTimeout,
    Wait,
    Batch,
    Percent,
    BodyBytes,
    Memory,
    Clients,
    /// Virtual hosts, users and policies together.
    Administration,
    /// Exchanges, queues and bindings together.
    Topology,
    Notes,
    /// The characters of one note, in each of its languages.
    NoteLength,
    /// The nodes and bindings of a copied selection.
    Fragment,
}

impl Limit {
    pub fn range(self) -> RangeInclusive<u64> {
        const DAY: u64 = 24 * 3_600_000;
        match self {
            Self::Delay => 0..=60_000,
            // Each takes some time, so that no number of them can keep the clock from moving.
            Self::WorkTime | Self::Timeout | Self::Interval | Self::ConsumerTimeout => 1..=DAY,
            Self::Wait => 1..=365 * DAY,
            Self::Batch => 1..=10_000,
            Self::Percent => 0..=100,
            Self::BodyBytes => 0..=1_000_000,
            Self::Memory => 1..=usual_memory_limit().into(),
            Self::Clients => 0..=1_000,
            Self::Administration => 0..=10_000,
            Self::Topology => 0..=200_000,
            Self::Notes => 0..=500,
            Self::NoteLength => 0..=2_000,
            Self::Fragment => 0..=5_000,
        }
    }

    pub fn check(self, value: u64) -> Result<(), Problem> {
        if self.range().contains(&value) { Ok(()) } else { Err(Problem::OutOfRange(self)) }
    }
}

impl Problem {
    pub fn unknown(id: impl Into<PartId>) -> Self {
        Self::Unknown(Box::new(id.into()))
    }
}

impl Draft {
    pub fn check(&self) -> Result<(), Problem> {
        Limit::BodyBytes.check(self.body.len() as u64)
    }
}

impl TextNote {
    pub fn check_all(notes: &[Self]) -> Result<(), Problem> {
        Limit::Notes.check(notes.len() as u64)?;
        let mut texts = notes.iter().flat_map(|note| note.text.texts());
        texts.try_for_each(|text| Limit::NoteLength.check(text.chars().count() as u64))
    }
}

/// The parts that a scenario has.
struct Known(HashSet<PartId>);

impl Known {
    fn has(&self, id: impl Into<PartId>) -> Result<(), Problem> {
        let id = id.into();
        if self.0.contains(&id) { Ok(()) } else { Err(Problem::unknown(id)) }
    }

    fn has_vhost(&self, name: &Name) -> Result<(), Problem> {
        if *name == default_vhost() { Ok(()) } else { self.has(PartId::Vhost(name.clone())) }
    }
}

impl Scenario {
    pub fn check_size(&self) -> Result<(), Problem> {
        Limit::Clients.check((self.producers.len() + self.consumers.len()) as u64)?;
        Limit::Administration.check((self.vhosts.len() + self.users.len() + self.policies.len()) as u64)?;
        Limit::Topology.check((self.exchanges.len() + self.queues.len() + self.bindings.len()) as u64)?;
        self.matching_work().map(drop)
    }

    pub fn check(&self) -> Result<(), Problem> {
        Limit::Delay.check(self.network_delay_ms)?;
        Limit::Memory.check(self.memory_limit_messages.into())?;
        self.check_size()?;
        self.publish_form.iter().try_for_each(|form| form.message.check())?;
        TextNote::check_all(&self.notes)?;
        let parts = self.parts();
        let mut known = Known(HashSet::with_capacity(parts.len()));
        for (_, part) in &parts {
            if part.name().is_some_and(|name| name.is_empty()) {
                return Err(Problem::Nameless);
            }
            if !known.0.insert(part.id()) {
                return Err(Problem::Taken(Box::new(part.id())));
            }
        }
        parts.iter().try_for_each(|(_, part)| self.check_part(part, &known))?;
        self.check_shared_connections()
    }

    fn check_part(&self, part: &Part, known: &Known) -> Result<(), Problem> {
        part.vhost().map_or(Ok(()), |vhost| known.has_vhost(vhost))?;
        match part {
            Part::User(user) => {
                let on_topics = user.topic_permissions.iter().map(|permission| &permission.vhost);
                user.permissions
                    .iter()
                    .map(|permission| &permission.vhost)
                    .chain(on_topics)
                    .try_for_each(|vhost| known.has_vhost(vhost))
            }
            Part::Queue(queue) => {
                let Some(owner) = queue.exclusive_to.clone() else { return Ok(()) };
                match self.login(&owner) {
                    None => Err(Problem::unknown(NodeId::Client(owner))),
                    Some(login) if login.vhost == queue.vhost => Ok(()),
                    Some(_) => Err(Problem::OwnerElsewhere { queue: queue.name.clone(), owner }),
                }
            }
            Part::Binding(binding) => binding.queue().map_or(Ok(()), |queue| known.has(NodeId::Queue(queue))),
            Part::Producer(producer) => check_producer(producer, known),
            Part::Consumer(consumer) => check_consumer(consumer, known),
            Part::Settings(_) | Part::Vhost(_) | Part::Policy(_) | Part::Exchange(_) => Ok(()),
        }
    }

    fn check_shared_connections(&self) -> Result<(), Problem> {
        for (_, login) in self.clients() {
            let Some(connection) = &login.connection else { continue };
            if connection.is_empty() {
                return Err(Problem::Nameless);
            }
            let first = self.clients().map(|(_, it)| it).find(|other| other.connection == login.connection);
            if first.is_some_and(|first| (&first.vhost, &first.user) != (&login.vhost, &login.user)) {
                return Err(Problem::MixedLogins(connection.clone()));
            }
        }
        Ok(())
    }
}

fn check_producer(producer: &ProducerSpec, known: &Known) -> Result<(), Problem> {
    Limit::Batch.check(producer.batch.into())?;
    producer.samples.iter().try_for_each(Draft::check)?;
    producer.rate.map_or(Ok(()), |rate| Limit::Interval.check(rate.every_ms))?;
    producer.calls.as_ref().map_or(Ok(()), |calls| Limit::Timeout.check(calls.timeout_ms))?;
    producer.reply_queue().map_or(Ok(()), |queue| known.has(NodeId::Queue(queue)))
}

fn check_consumer(consumer: &ConsumerSpec, known: &Known) -> Result<(), Problem> {
    Limit::WorkTime.check(consumer.work_ms)?;
    consumer.consumer_timeout_ms.map_or(Ok(()), |timeout| Limit::ConsumerTimeout.check(timeout))?;
    if consumer.blocks_connection && consumer.login.connection.is_some() {
        return Err(Problem::BlocksOthers(consumer.name.clone()));
    }
    consumer
        .rules
        .iter()
        .filter_map(|rule| rule.percent)
        .try_for_each(|percent| Limit::Percent.check(percent.into()))?;
    let mut read = HashSet::<PartId>::new();
    for queue in consumer.queue_addresses() {
        known.has(NodeId::Queue(queue.clone()))?;
        if !read.insert(NodeId::Queue(queue.clone()).into()) {
            return Err(Problem::SubscribedTwice { consumer: consumer.name.clone(), queue: queue.name });
        }
    }
    Ok(())
}
