//! The message that a scenario's author had ready to send.

use serde::{Deserialize, Serialize};

use super::{Draft, Scenario};
use crate::amqp::Name;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PublishForm {
    pub producer: Name,
    pub message: Draft,
}

impl PublishForm {
    /// The index of the producer, if nobody but the user would have it send this message.
    pub fn sender_in(&self, scenario: &Scenario) -> Option<usize> {
        let mut producers = scenario.producers.iter();
        producers.position(|producer| {
            producer.name == self.producer
                && producer.rate.is_none()
                && !producer.samples.contains(&self.message)
        })
    }
}

impl Scenario {
    /// Where nobody is there to press Send, the message in the form goes out after its producer's
    /// samples.
    pub fn with_form_as_a_sample(mut self) -> Self {
        if let Some(form) = self.publish_form.take()
            && let Some(sender) = form.sender_in(&self)
        {
            self.producers[sender].samples.push(form.message);
        }
        self
    }
}
