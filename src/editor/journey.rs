//! The steps that one message has been part of.

use std::rc::Rc;

use crate::{
    amqp::{Message, MessageId},
    sim::{Step, Timeline},
};

/// A long history is searched a part at a time, so that the page goes on answering.
const STEPS_AT_A_TIME: u64 = 10_000;

#[derive(Clone, Debug)]
pub struct Journey {
    pub id: MessageId,
    steps: Vec<Step>,
    /// The last step that has been looked through.
    searched: u64,
}

impl Journey {
    /// A message that is requeued or dead-lettered in a loop has no last step.
    pub const MOST_STEPS: usize = 1000;

    pub(super) fn new(id: MessageId, timeline: &Timeline) -> Self {
        Self { id, steps: Vec::new(), searched: timeline.position_before(id) }
    }

    /// Brings it towards the timeline's position, looking only at steps that it has not seen.
    pub(super) fn follow(&mut self, timeline: &Timeline) {
        let position = timeline.position();
        self.searched = self.searched.clamp(*timeline.span().start(), position);
        self.steps.retain(|step| step.number <= position);
        let last = position.min(self.searched + STEPS_AT_A_TIME);
        timeline.steps(self.searched + 1..=last).for_each(|step| self.see(&step));
    }

    /// Spares it the replay of a step that is just being taken.
    pub(super) fn see(&mut self, step: &Step) {
        if step.number == self.searched + 1 {
            self.searched = step.number;
            if !self.is_cut_short() && step.event.messages().contains(&self.id) {
                self.steps.push(step.clone());
            }
        }
    }

    /// Whether there are steps that it has yet to look through.
    pub fn is_behind(&self, timeline: &Timeline) -> bool {
        self.searched < timeline.position()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn is_cut_short(&self) -> bool {
        self.steps.len() == Self::MOST_STEPS
    }

    /// As it was published, unless that was before the start of the history.
    pub fn message(&self) -> Option<&Rc<Message>> {
        self.steps.first()?.event.creates(self.id)
    }
}
