//! Reading a fault's consequences from the facts that follow it, and the states before and after.

use std::collections::HashSet;

use super::{Consequence, Holder, LostWhere, Survival};
use crate::{
    amqp::{Address, MessageId, Name},
    broker::{Fact, Fate, Queue, TransactionStep},
    shared_map::{SharedMap, SharedSet},
    sim::{Event, Simulation, Step},
};

pub(super) struct FaultState<'a> {
    pub before: &'a Simulation,
    /// At the end of the fault's instant.
    pub after: &'a Simulation,
    /// The other steps of that instant.
    pub at_once: &'a [Step],
    /// The clients that the fault has brought down.
    pub victims: HashSet<&'a Name>,
    pub is_restart: bool,
}

fn contents(queue: &Queue) -> Vec<MessageId> {
    queue.slots().map(|slot| slot.message.id).collect()
}

impl FaultState<'_> {
    /// What the broker says as it happens.
    pub fn facts(&self) -> impl Iterator<Item = Consequence> {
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
        let given_up: HashSet<_> = given_up.flatten().collect();
        facts.filter_map(move |(step, fact)| match fact {
            Fact::Discarded { fate: Fate::DeadLettered { routing, .. }, .. }
                if !routing.reached.is_empty() || routing.is_waiting() =>
            {
                Some(Consequence::Told(Survival::Survived, step.clone()))
            }
            Fact::Discarded { fate: Fate::Held { .. }, .. } => {
                Some(Consequence::Told(Survival::Survived, step.clone()))
            }
            Fact::QueueDeleted { .. } | Fact::ExchangeDeleted { .. } | Fact::Discarded { .. } => {
                Some(Consequence::Told(Survival::Lost, step.clone()))
            }
            Fact::NotTakenBack { .. } => Some(Consequence::Told(Survival::InDoubt, step.clone())),
            Fact::Survived { queue, lost, .. } if !lost.is_empty() => {
                Some(Consequence::Lost(LostWhere::NotStored(queue.clone()), lost.clone()))
            }
            Fact::Requeued { channel, queue, messages, .. } => {
                let mut kept = messages.clone();
                kept.retain(|message| !given_up.contains(&(queue, *message)));
                let holder = Holder::Requeued(queue.clone(), step.registry.client(*channel).clone());
                (!kept.is_empty()).then_some(Consequence::Kept(holder, kept))
            }
            _ => None,
        })
    }

    /// What was in a client's hands or on its way. Some of it comes to light only later.
    pub fn in_transit(&self, later: &[Step]) -> Vec<Consequence> {
        let has_gone = |queue: &Address| {
            self.before.broker().queue(queue).is_some() && self.after.broker().queue(queue).is_none()
        };
        let mut found = Vec::new();
        let mut lost = SharedMap::<LostWhere, Vec<MessageId>>::new();
        for step in self.at_once.iter().chain(later) {
            let client_on = |channel| step.registry.client(channel).clone();
            let place = match &step.event {
                Event::Lost { client, .. } if self.victims.contains(client) => {
                    found.push(Consequence::Told(Survival::Lost, step.clone()));
                    continue;
                }
                Event::Unconfirmed { client, .. } if self.victims.contains(client) => {
                    found.push(Consequence::Told(Survival::InDoubt, step.clone()));
                    continue;
                }
                Event::Unheard { client, .. } => LostWhere::Unheard(client.clone()),
                Event::Broker(Fact::NeverRead { channel, .. }) => LostWhere::Unheard(client_on(*channel)),
                Event::Broker(Fact::Transaction { channel, step: TransactionStep::PublishLost(_) }) => {
                    LostWhere::Uncommitted(client_on(*channel))
                }
                Event::Broker(Fact::Stranded { queue, .. }) => LostWhere::Stranded(queue.clone()),
                _ => continue,
            };
            lost.get_or_default(place).extend(step.event.messages().iter());
        }
        lost.retain(|place, _| match place {
            LostWhere::Unheard(client) | LostWhere::Uncommitted(client) => self.victims.contains(client),
            LostWhere::Stranded(queue) | LostWhere::NotStored(queue) => self.is_restart || has_gone(queue),
        });
        found.extend(lost.into_iter().map(|(place, messages)| Consequence::Lost(place, messages)));
        found
    }

    /// Where messages still are.
    pub fn kept_messages(&self, fault: &Event) -> Vec<Consequence> {
        if let Event::Paused { client, .. } = fault {
            return [true, false].into_iter().filter_map(|unacked| self.held_by(client, unacked)).collect();
        }
        if self.is_restart {
            let holder = |queue: &Queue| match queue.address.clone() {
                stream if queue.kind.is_log() && queue.ready_count() > 0 => Holder::RestartedStream(stream),
                other => Holder::RestartedQueue(other, queue.storage()),
            };
            let broker = self.after.broker();
            let delayed: Vec<_> = broker.delayed_messages().map(|it| it.message.id).collect();
            let delayed =
                (!delayed.is_empty()).then_some(Consequence::Kept(Holder::DelayedExchanges, delayed));
            return broker
                .queues()
                .map(|it| Consequence::Kept(holder(it), contents(it)))
                .chain(delayed)
                .collect();
        }
        let read = self.victims.iter().flat_map(|client| self.after.scenario().queues_read_by(client));
        let queues = read.collect::<SharedSet<_>>().into_iter().filter_map(|queue| self.after.queue(&queue));
        queues.map(|queue| Consequence::Kept(Holder::Queue(queue.address.clone()), contents(queue))).collect()
    }

    fn held_by(&self, client: &Name, unacked: bool) -> Option<Consequence> {
        let jobs = self.after.client(client)?.jobs.values().filter(|job| job.needs_ack() == unacked);
        let messages: Vec<_> = jobs.map(|job| job.message.id).collect();
        let holder = Holder::PausedClient { client: client.clone(), unacked };
        (!messages.is_empty()).then_some(Consequence::Kept(holder, messages))
    }

    /// Only a restart puts all of it at stake, so only then is the rest worth a mention.
    pub fn topology(&self) -> Vec<Consequence> {
        let scenario = self.after.scenario();
        let bound = scenario.bindings.iter().filter(|binding| self.before.is_bound(binding)).cloned();
        let (kept, gone): (Vec<_>, Vec<_>) = bound.partition(|binding| self.after.is_bound(binding));
        let mut found = Vec::from_iter((!gone.is_empty()).then_some(Consequence::BindingsGone(gone)));
        if self.is_restart {
            let broker = self.after.broker();
            let declared = scenario.exchanges.iter().filter_map(|spec| broker.exchange(&spec.address()));
            for durable in [true, false] {
                let alike = declared.clone().filter(|exchange| exchange.durable == durable);
                let exchanges: Vec<_> = alike.map(|exchange| exchange.address.clone()).collect();
                found.extend(
                    (!exchanges.is_empty()).then_some(Consequence::ExchangesKept { exchanges, durable }),
                );
            }
            found.extend((!kept.is_empty()).then_some(Consequence::BindingsKept(kept.len())));
        }
        found
    }
}
