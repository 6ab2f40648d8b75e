//! The steps that one message has been part of.

use std::rc::Rc;

use crate::{
    amqp::{Message, MessageId},
    sim::{Step, Timeline},
};

#[derive(Clone, Debug)]
pub struct Journey {
    pub id: MessageId,
    steps: Vec<Step>,
    /// The last step that has been looked through.
    searched: u64,
}

impl Journey {
    pub(super) fn new(id: MessageId) -> Self {
        Self { id, steps: Vec::new(), searched: 0 }
    }

    /// Brings it to the timeline's position, looking only at steps that it has not seen.
    pub(super) fn follow(&mut self, timeline: &Timeline) {
        let position = timeline.position();
        if position > self.searched {
            let unseen = timeline.steps(self.searched + 1..=position);
            self.steps.extend(unseen.filter(|step| step.event.messages().contains(&self.id)));
        }
        self.steps.retain(|step| step.number <= position);
        self.searched = position;
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// As it was published, unless that was before the start of the history.
    pub fn message(&self) -> Option<&Rc<Message>> {
        self.steps.first()?.event.creates(self.id)
    }
}
