//! The message that the Code view's excerpts send.

use super::Workbench;
use crate::{
    amqp::Message,
    sim::{Draft, Event, PublishForm, Step},
};

impl Workbench {
    /// It is the form's, unless the current step sends another, since that step lights the line.
    /// A recording has no form, and keeps to what was last sent in these `steps`.
    pub fn message_for_code(&self, steps: &[Step]) -> Option<PublishForm> {
        let position = self.timeline.position();
        let is_shown = |step: &&Step| match self.is_recording() {
            true => step.number <= position,
            false => step.number == position && !self.looking_ahead,
        };
        let sent = steps.iter().rev().filter(is_shown).find_map(|step| {
            let Event::Sent { client, messages, .. } = &step.event else { return None };
            let Message { routing_key, body, properties, .. } = &**messages.first()?;
            let (routing_key, properties) = (routing_key.clone(), properties.clone());
            let message = Draft { routing_key, body: body.text().into(), properties };
            Some(PublishForm { producer: client.clone(), message })
        });
        sent.or_else(|| self.publish_form.form(&self.design))
    }
}
