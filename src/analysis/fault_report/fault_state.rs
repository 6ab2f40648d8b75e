//! Reading a fault's findings off the facts that follow it, and the states before and after.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Survival};
use crate::{
    amqp::{Address, MessageId, Name},
    broker::{Fact, Fate, Queue, TransactionStep},
    sim::{Event, Simulation, Step},
};

pub(super) struct FaultState<'a> {
    pub before: &'a Simulation,
    /// At the end of the fault's instant.
    pub after: &'a Simulation,
    /// The other steps of that instant.
    pub at_once: &'a [Step],
    /// The clients that the fault has brought down.
    pub stricken: BTreeSet<&'a Name>,
    pub is_restart: bool,
}

type Found = (Survival, Finding);

fn contents(queue: &Queue) -> Vec<MessageId> {
    queue.slots().map(|slot| slot.message.id).collect()
}

impl FaultState<'_> {
    /// What the broker says as it happens.
    pub fn facts(&self) -> impl Iterator<Item = Found> {
        let facts = self.at_once.iter().filter_map(|step| Some((step, step.event.fact()?)));
        // A message may be requeued, only to go with its queue.
        let given_up = facts.clone().filter_map(|(_, fact)| match fact {
            Fact::QueueDeleted { queue, .. }
            | Fact::Survived { queue, .. }
            | Fact::Discarded { queue, .. } => {
                Some(fact.messages().iter().map(move |message| (queue, *message)))
            }
            _ => None,
        });
        let given_up: BTreeSet<_> = given_up.flatten().collect();
        facts.filter_map(move |(step, fact)| match fact {
            Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. }
                if !routing.reached.is_empty() =>
            {
                Some((Survival::Survived, Finding::Told(step.clone())))
            }
            Fact::QueueDeleted { .. } | Fact::ExchangeDeleted { .. } | Fact::Discarded { .. } => {
                Some((Survival::Lost, Finding::Told(step.clone())))
            }
            Fact::Survived { queue, lost, .. } if !lost.is_empty() => {
                Some((Survival::Lost, Finding::NotStored { queue: queue.clone(), messages: lost.clone() }))
            }
            Fact::Requeued { channel, queue, messages, .. } => {
                let kept = messages.iter().copied().filter(|it| !given_up.contains(&(queue, *it)));
                let messages = Some(kept.collect::<Vec<_>>()).filter(|kept| !kept.is_empty())?;
                let (client, queue) = (step.registry.client(*channel).clone(), queue.clone());
                Some((Survival::Survived, Finding::Requeued { client, queue, messages }))
            }
            _ => None,
        })
    }

    /// What was in a client's hands or on its way. Some of it comes to light only later.
    pub fn stragglers(&self, later: &[Step]) -> Vec<Found> {
        let is_stricken = |client: &Name| self.stricken.contains(&client);
        let has_gone = |it: &Address| {
            self.before.broker().queue(it).is_some() && self.after.broker().queue(it).is_none()
        };
        let mut found = Vec::new();
        let [mut unheard, mut uncommitted] = [(); 2].map(|()| BTreeMap::<Name, Vec<_>>::new());
        let mut stranded = BTreeMap::<Address, Vec<_>>::new();
        for step in self.at_once.iter().chain(later) {
            match &step.event {
                Event::Lost { client, .. } if is_stricken(client) => {
                    found.push((Survival::Lost, Finding::Told(step.clone())));
                }
                Event::Unconfirmed { client, .. } if is_stricken(client) => {
                    found.push((Survival::InDoubt, Finding::Told(step.clone())));
                }
                Event::Unheard { client, message } if is_stricken(client) => {
                    unheard.entry(client.clone()).or_default().push(*message);
                }
                Event::Broker(Fact::NeverRead { channel, messages })
                    if is_stricken(step.registry.client(*channel)) =>
                {
                    unheard.entry(step.registry.client(*channel).clone()).or_default().extend(messages);
                }
                Event::Broker(Fact::Transaction { channel, step: TransactionStep::PublishLost(message) })
                    if is_stricken(step.registry.client(*channel)) =>
                {
                    uncommitted.entry(step.registry.client(*channel).clone()).or_default().push(*message);
                }
                Event::Broker(Fact::Stranded { queue, message }) if self.is_restart || has_gone(queue) => {
                    stranded.entry(queue.clone()).or_default().push(*message);
                }
                _ => {}
            }
        }
        let grouped = (unheard.into_iter().map(|(client, messages)| Finding::Unheard { client, messages }))
            .chain(
                uncommitted.into_iter().map(|(client, messages)| Finding::Uncommitted { client, messages }),
            )
            .chain(stranded.into_iter().map(|(queue, messages)| Finding::Stranded { queue, messages }));
        found.extend(grouped.map(|finding| (Survival::Lost, finding)));
        found
    }

    /// Where messages still are.
    pub fn holdings(&self, fault: &Event) -> impl Iterator<Item = Found> {
        let findings: Vec<_> = match fault {
            Event::Paused { client, .. } => self.held_by(client),
            _ if self.is_restart => (self.after.broker().queues())
                .map(|it| Finding::Recovered {
                    queue: it.address.clone(),
                    storage: it.storage(),
                    messages: contents(it),
                })
                .collect(),
            _ => {
                let read =
                    self.stricken.iter().flat_map(|client| self.after.scenario().queues_read_by(client));
                (read.collect::<BTreeSet<_>>().iter().filter_map(|queue| self.after.queue(queue)))
                    .map(|it| Finding::Remains { queue: it.address.clone(), messages: contents(it) })
                    .collect()
            }
        };
        findings.into_iter().map(|finding| (Survival::Survived, finding))
    }

    fn held_by(&self, client: &Name) -> Vec<Finding> {
        let held = |unacked: bool| {
            let jobs = self.after.client(client)?.jobs.values().filter(|job| job.needs_ack() == unacked);
            let messages: Vec<_> = jobs.map(|job| job.message.id).collect();
            (!messages.is_empty()).then(|| Finding::Held { client: client.clone(), messages, unacked })
        };
        [true, false].into_iter().filter_map(held).collect()
    }

    /// Only a restart puts all of it at stake, so only then is the rest worth a mention.
    pub fn topology(&self) -> Vec<Found> {
        let scenario = self.after.scenario();
        let bound = scenario.bindings.iter().filter(|it| self.before.is_bound(it)).cloned();
        let (kept, gone): (Vec<_>, Vec<_>) = bound.partition(|it| self.after.is_bound(it));
        let mut found =
            Vec::from_iter((!gone.is_empty()).then_some((Survival::Lost, Finding::BindingsGone(gone))));
        if self.is_restart {
            for durable in [true, false] {
                let there =
                    scenario.exchanges.iter().filter_map(|it| self.after.broker().exchange(&it.address()));
                let exchanges: Vec<_> =
                    there.filter(|it| it.durable == durable).map(|it| it.address.clone()).collect();
                found.extend(
                    (!exchanges.is_empty())
                        .then_some((Survival::Survived, Finding::Exchanges { exchanges, durable })),
                );
            }
            found.extend((!kept.is_empty()).then_some((Survival::Survived, Finding::Bindings(kept.len()))));
        }
        found
    }
}
