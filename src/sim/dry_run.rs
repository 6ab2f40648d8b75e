//! Trying a change on a copy of the run, to learn what the broker would say.

use std::{collections::HashSet, rc::Rc};

use super::{Edit, Event, Part, Problem, QueueSpec, Rejection, Scenario, ScratchBroker, Simulation, Step};
use crate::{
    amqp::{ChannelId, Fault, Name, Value},
    broker::{DEAD_LETTER_EXCHANGE, Ending, Fact, QUEUE_TYPE},
};

impl Simulation {
    /// Tries the edits on a copy, to learn whether the broker would refuse a declaration or a command.
    /// What it refuses a client, for want of a permission say, is left to happen and be explained. So is
    /// a part that it refused before, or a design with two faults could never be mended.
    /// Gives the step that would tell of the refusal.
    pub fn dry_run(&self, edits: &[Edit]) -> Result<Option<Step>, Problem> {
        let mut copy = self.clone();
        copy.network.forget_events();
        copy.edit(edits)?;
        let is_refusal = |fact: &&Fact| match fact {
            Fact::ChannelClosed { channel: ChannelId { connection, .. }, ending: Ending::Failed { .. } }
            | Fact::ConnectionClosed { connection, ending: Ending::Failed { .. } } => {
                copy.is_operator(*connection)
            }
            _ => matches!(fact, Fact::CommandRefused(_)),
        };
        let mut refusals = copy.network.facts_so_far().filter(is_refusal).peekable();
        if refusals.peek().is_none() {
            return Ok(None);
        }
        let inherited = inherited_rejections(&self.scenario, edits, &copy.scenario);
        let refusal = refusals.find(|fact| Rejection::of(fact).is_none_or(|it| !inherited.contains(&it)));
        let refusal = refusal.map(|fact| copy.next_step(Event::Broker(fact.clone())));
        Ok(refusal.or_else(|| edits.iter().find_map(|edit| self.refusal_of_new_arguments(edit))))
    }

    /// The broker names only a queue's first fault, so a queue that it lacks has its new arguments tried alone.
    fn refusal_of_new_arguments(&self, edit: &Edit) -> Option<Step> {
        let (Some(Part::Queue(old)), Some(Part::Queue(new))) = (&edit.old, &edit.new) else { return None };
        if self.queue(&old.address()).is_some() {
            return None;
        }
        let refusal = |with_new: bool| {
            // What the other arguments may be depends on these two.
            let is_tried = |(name, value): &(&Name, &Value)| {
                [QUEUE_TYPE, DEAD_LETTER_EXCHANGE].contains(&name.as_str())
                    || with_new && old.arguments.get(name) != Some(value)
            };
            let arguments =
                new.arguments.iter().filter(is_tried).map(|(name, it)| (name.clone(), it.clone()));
            let mut copy = self.clone();
            copy.network.forget_events();
            copy.declare_queue(&QueueSpec {
                arguments: arguments.collect(),
                ..QueueSpec::durable(new.address())
            });
            let fact = copy.network.facts_so_far().find(|fact| fact.error().is_some())?;
            Some(copy.next_step(Event::Broker(fact.clone())))
        };
        refusal(true).filter(|_| refusal(false).is_none())
    }

    /// Makes the edits on a copy. Gives the scenario that results, and the step that would tell of them.
    pub fn try_edits(&self, edits: &[Edit]) -> Result<(Rc<Scenario>, Option<Step>), Problem> {
        let mut copy = self.clone();
        let step = copy.edit(edits)?.map(|event| copy.next_step(event));
        Ok((copy.scenario, step))
    }

    /// Gives the error with which the broker would now answer the declaration of an exchange, a queue or a binding.
    pub fn refusal_to_declare(&self, part: &Part) -> Option<Fault> {
        let mut copy = self.clone();
        copy.network.forget_events();
        match part {
            Part::Exchange(exchange) => copy.declare_exchange(None, exchange),
            // The owner of an exclusive queue may be down because of this very refusal.
            Part::Queue(queue) => {
                let channel = copy.operator(&queue.vhost);
                copy.declare_queue_on(channel, queue);
            }
            Part::Binding(binding) => copy.bind(binding),
            _ => {}
        }
        copy.network.facts_so_far().find_map(Fact::error).cloned()
    }
}

/// Lists what the broker has against the edited design, but only because of parts that it refused before.
fn inherited_rejections(before: &Scenario, edits: &[Edit], after: &Scenario) -> Vec<Rejection> {
    let refused_parts = |design: &Scenario| ScratchBroker::refused_parts(design.rabbitmq, design);
    let mut faulty: HashSet<_> = refused_parts(before).into_iter().map(|(part, _)| part).collect();
    if faulty.is_empty() {
        return Vec::new();
    }
    for edit in edits {
        if let (Some(old), Some(new)) = (&edit.old, &edit.new)
            && faulty.contains(&old.id())
        {
            faulty.insert(new.id());
        }
    }
    let (old, new): (Vec<_>, Vec<_>) =
        refused_parts(after).into_iter().partition(|(part, _)| faulty.contains(part));
    // Not every error names its part, so one that a new part gets too is not inherited.
    old.into_iter().map(|(_, why)| why).filter(|why| new.iter().all(|(_, other)| other != why)).collect()
}
