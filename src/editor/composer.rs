//! The message in the Publish form.

use std::rc::Rc;

use super::input::{self, BadInput};
use crate::{
    amqp::{Name, Properties},
    sim::{Draft, Scenario},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Composer {
    pub producer: Name,
    /// As typed, so perhaps too long.
    pub key: String,
    pub body: Rc<str>,
    pub properties: Properties,
    /// The form has changed since it was last sent.
    unsent: bool,
    /// How many samples have been offered.
    offered: usize,
}

impl Composer {
    pub fn new(scenario: &Scenario) -> Self {
        let mut composer = Self::default();
        composer.offer_next_sample(scenario);
        composer
    }

    /// The producers take turns, and each goes through its samples.
    pub(super) fn offer_next_sample(&mut self, scenario: &Scenario) {
        let count = scenario.producers.len().max(1);
        let Some(producer) = scenario.producers.get(self.offered % count) else { return };
        self.producer = producer.name.clone();
        self.load(producer.sample(self.offered / count));
        self.offered += 1;
    }

    pub(super) fn load(&mut self, Draft { routing_key, body, properties }: Draft) {
        (self.key, self.body, self.properties) = (routing_key.to_string(), body, properties);
        self.unsent = true;
    }

    pub(super) fn change(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.unsent = true;
    }

    pub(super) fn is_unsent(&self) -> bool {
        self.unsent
    }

    pub(super) fn mark_sent(&mut self) {
        self.unsent = false;
    }

    /// Moves to another producer if the chosen one is gone.
    pub(super) fn follow(&mut self, scenario: &Scenario) {
        if let (None, Some(first)) = (scenario.producer(&self.producer), scenario.producers.first()) {
            self.producer = first.name.clone();
        }
    }

    pub fn draft(&self) -> Result<Draft, BadInput> {
        let draft = Draft {
            routing_key: input::key(&self.key)?,
            body: self.body.clone(),
            properties: self.properties.clone(),
        };
        draft.check().map_err(BadInput::Scenario)?;
        Ok(draft)
    }
}
