//! Writes down what a user would do to a scenario, and when.

use std::rc::Rc;

use crate::{
    amqp::{Millis, Name},
    sim::{Action, BindingSpec, ConsumerSpec, Draft, Edit, Scenario, Timeline},
};

/// The picture stands still for this long between one part of a script and the next.
const BREAK: Millis = 1000;

/// Clients and bindings go by their places in the scenario's lists.
pub(super) struct Script {
    example: Rc<Scenario>,
    /// The scenario with the edits so far.
    pub scenario: Scenario,
    producer: usize,
    now: Millis,
    pub plan: Vec<(Millis, Action)>,
}

impl Script {
    pub fn new(example: Rc<Scenario>) -> Self {
        Self { scenario: Scenario::clone(&example), example, producer: 0, now: 0, plan: Vec::new() }
    }

    pub fn wait(&mut self, span: Millis) -> &mut Self {
        self.now += span;
        self
    }

    /// Waits until all that has been set off is over.
    pub fn rest(&mut self) -> &mut Self {
        let mut timeline = Timeline::with_plan(self.example.clone(), self.plan.clone());
        timeline.run_until(Millis::MAX, |_| false);
        self.now = timeline.simulation().now() + BREAK;
        self
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.plan.push((self.now, action));
        self
    }

    pub fn edit(&mut self, edits: Vec<Edit>) -> &mut Self {
        let Ok(edited) = self.scenario.edited(&edits) else { return self };
        self.scenario = edited;
        self.act(Action::Edit(edits))
    }

    /// Later messages come from this producer.
    pub fn producer(&mut self, producer: usize) -> &mut Self {
        self.producer = producer;
        self
    }

    fn send(&mut self, drafts: Vec<Draft>) -> &mut Self {
        self.act(Action::Send { producer: self.scenario.producers[self.producer].name.clone(), drafts })
    }

    pub fn sample(&mut self, turn: usize) -> &mut Self {
        self.send(vec![self.scenario.producers[self.producer].sample(turn)])
    }

    pub fn key(&mut self, key: &str) -> &mut Self {
        let sample = self.scenario.producers[self.producer].sample(0);
        self.send(vec![Draft { routing_key: Name::clipped(key), ..sample }])
    }

    pub fn batch(&mut self) -> &mut Self {
        self.send(self.scenario.producers[self.producer].batch(0))
    }

    /// Does something to a consumer, such as [`Action::Kill`].
    pub fn on(&mut self, consumer: usize, action: fn(Name) -> Action) -> &mut Self {
        self.act(action(self.scenario.consumers[consumer].name.clone()))
    }

    pub fn change(&mut self, consumer: usize, change: fn(&mut ConsumerSpec)) -> &mut Self {
        self.edit(vec![Edit::change(&self.scenario.consumers[consumer], change)])
    }

    pub fn leave(&mut self, consumer: usize) -> &mut Self {
        self.change(consumer, |it| it.connected = false)
    }

    pub fn join(&mut self, consumer: usize) -> &mut Self {
        self.change(consumer, |it| it.connected = true)
    }

    pub fn rebind(&mut self, binding: usize, change: fn(&mut BindingSpec)) -> &mut Self {
        self.edit(vec![Edit::change(&self.scenario.bindings[binding], change)])
    }
}
