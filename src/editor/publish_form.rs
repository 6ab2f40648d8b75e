//! The message in the Publish form.

use std::rc::Rc;

use super::input::{self, BadInput};
use crate::{
    amqp::{Address, Name, Properties},
    sim::{Draft, ProducerSpec, PublishForm, Scenario},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PublishFormState {
    pub producer: Name,
    /// A live run has no producer of the user's, so the message goes straight to an exchange.
    pub(super) exchange: Option<Address>,
    /// As typed, so perhaps too long.
    pub key: String,
    pub body: Rc<str>,
    pub properties: Properties,
    /// The form has changed since it was last sent.
    pub(super) is_unsent: bool,
    /// How many samples have been offered.
    offered: usize,
    /// The chosen producer as it was last seen: its place in the scenario, and its first sample.
    seen: Option<(usize, Draft)>,
}

impl PublishFormState {
    pub fn new(scenario: &Scenario) -> Self {
        let mut publish_form = Self::default();
        publish_form.offer_next_sample(scenario);
        if let Some(PublishForm { producer, message }) = scenario.publish_form.clone() {
            publish_form.producer = producer;
            publish_form.load(message);
        }
        publish_form.follow(scenario);
        publish_form
    }

    /// As a scenario holds it. `None` if it is what the scenario would offer anyway, or cannot be held.
    pub(super) fn form(&self, scenario: &Scenario) -> Option<PublishForm> {
        let (body, properties) = (self.body.clone(), self.properties.clone());
        let message = Draft { routing_key: Name::clipped(&self.key), body, properties };
        let first = scenario.producers.first()?;
        let is_usual = first.name == self.producer && first.sample(0) == message;
        (!is_usual && message.check().is_ok())
            .then(|| PublishForm { producer: self.producer.clone(), message })
    }

    /// The producer's batch. A key, a body or properties that no sample has were typed, and go in every message.
    pub(super) fn batch(&self, producer: &ProducerSpec) -> Result<Vec<Draft>, BadInput> {
        let typed = self.draft()?;
        let mut producer = producer.clone();
        let samples = &mut producer.samples;
        if samples.is_empty() {
            samples.push(typed.clone());
        }
        if samples.iter().all(|it| it.routing_key != typed.routing_key) {
            samples.iter_mut().for_each(|it| it.routing_key = typed.routing_key.clone());
        }
        if samples.iter().all(|it| it.body != typed.body) {
            samples.iter_mut().for_each(|it| it.body = typed.body.clone());
        }
        if samples.iter().all(|it| it.properties != typed.properties) {
            samples.iter_mut().for_each(|it| it.properties = typed.properties.clone());
        }
        Ok(producer.batch(0))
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
        self.key = routing_key.to_string();
        self.body = body;
        self.properties = properties;
        self.is_unsent = true;
    }

    /// Stays with a producer that is renamed, and moves on from one that is gone. A form that still
    /// holds the producer's first sample changes when that does.
    pub(super) fn follow(&mut self, scenario: &Scenario) {
        let producers = &scenario.producers;
        let seen = self.seen.take();
        let named = producers.iter().position(|it| it.name == self.producer);
        let place = named.or(seen.as_ref().map(|(place, _)| *place).filter(|it| *it < producers.len()));
        let place = place.unwrap_or_default();
        let Some(producer) = producers.get(place) else { return };
        let sample = producer.sample(0);
        let is_outdated = |(old_place, old): (usize, Draft)| {
            old_place == place && old != sample && self.draft().is_ok_and(|draft| draft == old)
        };
        if seen.is_some_and(is_outdated) {
            self.load(sample.clone());
        }
        self.producer = producer.name.clone();
        self.seen = Some((place, sample));
    }

    pub fn exchange(&self) -> Address {
        self.exchange.clone().unwrap_or_else(|| Address::in_default_vhost(Name::default()))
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
