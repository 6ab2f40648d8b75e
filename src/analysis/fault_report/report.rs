//! One fault's findings, gathered by replaying it.

use std::{cmp::Reverse, collections::BTreeSet, ops::RangeInclusive};

use super::fault_state::FaultState;
use crate::{
    amqp::{Address, MessageId, Millis, Name},
    broker::{Fact, Storage},
    sim::{BindingSpec, Event, Pending, Step, Timeline},
};

/// How many steps and messages are looked through for what was still on its way.
const BUDGET: usize = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The step that tells of the fault.
    pub fault: Step,
    /// In each verdict, those about the most messages come first.
    pub findings: Vec<(Survival, Finding)>,
    /// So much was on its way that not all of it was followed.
    pub is_partial: bool,
    /// From the position before the fault to the last step that was looked at.
    pub(super) steps: RangeInclusive<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survival {
    Lost,
    InDoubt,
    Survived,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The step's own sentence says it.
    Told(Step),
    /// A queue is back after a restart, but without these.
    NotStored {
        queue: Address,
        messages: Vec<MessageId>,
    },
    /// They were on their way from this client to the broker.
    Unheard {
        client: Name,
        messages: Vec<MessageId>,
    },
    Uncommitted {
        client: Name,
        messages: Vec<MessageId>,
    },
    /// They were on their way from an exchange to this queue.
    Stranded {
        queue: Address,
        messages: Vec<MessageId>,
    },
    BindingsGone(Vec<BindingSpec>),

    Recovered {
        queue: Address,
        storage: Storage,
        messages: Vec<MessageId>,
    },
    /// A queue that one of the stricken clients read.
    Remains {
        queue: Address,
        messages: Vec<MessageId>,
    },
    Requeued {
        client: Name,
        queue: Address,
        messages: Vec<MessageId>,
    },
    /// By a paused consumer. With `unacked`, a queue has them too.
    Held {
        client: Name,
        messages: Vec<MessageId>,
        unacked: bool,
    },
    Exchanges {
        exchanges: Vec<Address>,
        durable: bool,
    },
    Bindings(usize),
}

impl Finding {
    fn message_count(&self) -> usize {
        match self {
            Self::Told(step) => step.event.messages().len(),
            Self::NotStored { messages, .. }
            | Self::Unheard { messages, .. }
            | Self::Uncommitted { messages, .. }
            | Self::Stranded { messages, .. }
            | Self::Recovered { messages, .. }
            | Self::Remains { messages, .. }
            | Self::Requeued { messages, .. }
            | Self::Held { messages, .. } => messages.len(),
            Self::BindingsGone(_) | Self::Exchanges { .. } | Self::Bindings(_) => 0,
        }
    }
}

impl Report {
    /// `None` if the history no longer reaches back to the position before the fault.
    pub(super) fn after(timeline: &Timeline, position: u64) -> Option<Self> {
        let mut reader = Some(timeline.reader(position)).filter(|it| it.position() == position)?;
        let before = reader.simulation().clone();
        let fault = reader.next(timeline, Millis::MAX)?;
        let mut after = reader.simulation().clone();
        let at_once: Vec<_> = std::iter::from_fn(|| after.step(fault.time)).collect();

        // Clients hear of it a leg later, and by then all that was on its way has arrived.
        let travelling =
            after.flights().filter(|it| !matches!(it.what, Pending::Timer(_) | Pending::ClientTimer(_)));
        let horizon = travelling.map(|flight| flight.due).max().unwrap_or(fault.time);
        let (mut later, mut spent) = (Vec::new(), 0);
        while spent < BUDGET
            && let Some(step) = reader.next(timeline, horizon)
        {
            spent += 1 + step.event.messages().len();
            later.extend((step.number > after.steps()).then_some(step));
        }

        let was_down: BTreeSet<_> = before.clients_down().collect();
        let stricken = after.clients_down().filter(|client| !was_down.contains(client)).collect();
        let is_restart = fault.event == Event::Broker(Fact::Stopping);
        let fault_state =
            FaultState { before: &before, after: &after, at_once: &at_once, stricken, is_restart };
        let mut findings: Vec<_> = (fault_state.facts().chain(fault_state.stragglers(&later)))
            .chain(fault_state.holdings(&fault.event))
            .chain(fault_state.topology())
            .collect();
        findings.sort_by_key(|(_, finding)| Reverse(finding.message_count()));
        Some(Self { fault, findings, is_partial: spent >= BUDGET, steps: position..=reader.position() })
    }

    /// The client that the fault has paused.
    pub fn paused(&self) -> Option<&Name> {
        if let Event::Paused { client, .. } = &self.fault.event { Some(client) } else { None }
    }

    pub fn with(&self, survival: Survival) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |(its, _)| *its == survival).map(|(_, finding)| finding)
    }
}
