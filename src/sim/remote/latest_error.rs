//! The latest error that a program has got. It is part of the run, so a page that starts from a snapshot has it too.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ChannelId, ConnectionId, MessageId, Millis},
    broker::{Ending, Fact, TimeoutCheck},
    sim::{ClientRegistry, Event, Simulation, Step},
};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::sim) struct LatestError {
    /// It is that of its step, or 0 if that came before the timeline's start.
    pub number: u64,
    time: Millis,
    registry: ClientRegistry,
    fact: ErrorFact,
}

/// These are the only facts that a snapshot has to hold.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
enum ErrorFact {
    ChannelClosed(ChannelId, Ending),
    ConnectionClosed(ConnectionId, Ending),
    AckOverdue(ChannelId, Vec<MessageId>, Millis, TimeoutCheck),
}

impl LatestError {
    pub(in crate::sim) fn of(step: &Step) -> Option<Self> {
        let fact = match step.event.fact().filter(|fact| fact.is_clients_mistake())? {
            Fact::ChannelClosed { channel, ending } => ErrorFact::ChannelClosed(*channel, ending.clone()),
            Fact::ConnectionClosed { connection, ending } => {
                ErrorFact::ConnectionClosed(*connection, ending.clone())
            }
            Fact::AckOverdue { channel, messages, timeout, check } => {
                ErrorFact::AckOverdue(*channel, messages.clone(), *timeout, check.clone())
            }
            _ => return None,
        };
        Some(Self { number: step.number, time: step.time, registry: step.registry.clone(), fact })
    }
}

impl Simulation {
    /// Only a live run keeps it.
    pub fn latest_error(&self) -> Option<Step> {
        let LatestError { number, time, registry, fact } = self.latest_error.as_deref()?.clone();
        let fact = match fact {
            ErrorFact::ChannelClosed(channel, ending) => Fact::ChannelClosed { channel, ending },
            ErrorFact::ConnectionClosed(connection, ending) => Fact::ConnectionClosed { connection, ending },
            ErrorFact::AckOverdue(channel, messages, timeout, check) => {
                Fact::AckOverdue { channel, messages, timeout, check }
            }
        };
        Some(Step { number, time, event: Event::Broker(fact), registry })
    }
}
