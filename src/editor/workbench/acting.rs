//! Sending, editing and causing faults, at the end of the timeline or in its past.

use std::{collections::HashSet, rc::Rc};

use super::{Notice, Workbench};
use crate::sim::{Action, Edit, NodeId, Part, Problem, Scenario, Timeline};

impl Workbench {
    pub(super) fn send(&mut self) {
        if let Ok(draft) = self.publish_form.draft() {
            self.publish_form.is_unsent = false;
            let producer = self.publish_form.producer.clone();
            self.act_and_play(Action::Send { producer, drafts: vec![draft] });
        }
    }

    pub(super) fn send_batch(&mut self) {
        if let Some(producer) = self.design.producer(&self.publish_form.producer)
            && let Ok(drafts) = self.publish_form.batch(producer)
        {
            self.act_and_play(Action::Send { producer: producer.name.clone(), drafts });
        }
    }

    /// What the user has put in the form comes first. A form with a mistake in it is left alone.
    pub(super) fn send_next_sample(&mut self) {
        if self.is_recording() {
            return self.notices.push(Notice::NoMoreToWatch);
        }
        let design = self.design.clone();
        if !self.publish_form.is_unsent {
            self.publish_form.offer_next_sample(&design);
        }
        let Some(producer) = design.producer(&self.publish_form.producer) else {
            return self.notices.push(Notice::NobodyToSend);
        };
        let draft = self.publish_form.draft().inspect(|_| self.publish_form.is_unsent = false);
        let drafts = vec![draft.unwrap_or_else(|_| producer.sample(0))];
        self.act(Action::Send { producer: producer.name.clone(), drafts });
    }

    /// A run that was at rest plays until it rests again. So does any other after a Send, unless the user is
    /// stepping through it or has paused it.
    pub(super) fn act_and_play(&mut self, action: Action) {
        let sends = matches!(action, Action::Send { .. });
        let plays = !self.timeline.simulation().has_more_to_tell() || sends && !self.is_stepping_through;
        self.looking_ahead = action.edits().is_some_and(changes_only_routing);
        let is_done = self.act(action);
        if is_done && plays && self.timeline.next_time().is_some() {
            self.playback.play_unless_paused();
        }
        if is_done && sends && !self.playback.is_playing() {
            self.notices.push(Notice::Held);
        }
    }

    /// Tells whether it was done. What is refused discards nothing.
    fn act(&mut self, action: Action) -> bool {
        let steps = self.timeline.span().end() - self.timeline.position();
        let about_later_edits = notice_about(self.later_edits(), &action);
        let outcome = match action {
            // Another version is another broker, on which the run starts again.
            Action::Edit(edits) if !self.timeline.has_begun() || self.design.changes_version(&edits) => {
                self.edit_before_the_run(&edits)
            }
            action => self.act_on_the_run(action),
        };
        if let Err(problem) = outcome {
            self.notices.push(Notice::Refused(problem));
            return false;
        }
        self.show_me.abandon();
        self.notices.extend((steps > 0).then_some(Notice::FutureDiscarded { steps }));
        self.notices.extend(about_later_edits);
        true
    }

    fn edit_before_the_run(&mut self, edits: &[Edit]) -> Result<(), Problem> {
        let (design, step) = self.with_later_edits().try_edits(edits)?;
        self.begin_again(design);
        self.opening_edit = step;
        Ok(())
    }

    fn act_on_the_run(&mut self, mut action: Action) -> Result<(), Problem> {
        if !self.later_edits().is_empty() {
            self.with_later_edits().check(&action)?;
            if let Some(edits) =
                action.edits().filter(|edits| changes_a_queue_again(self.later_edits(), edits))
            {
                // Made together, a change and its Undo cancel out, and the queue keeps its messages.
                action = Action::LaterEdits([self.later_edits(), edits].concat());
            } else if self.timeline.has_begun() {
                self.timeline.act(Action::LaterEdits(self.later_edits().to_vec()))?;
            } else {
                self.begin_again(self.design.clone());
            }
        }
        let is_an_edit = action.edits().is_some();
        let before = self.timeline.simulation().scenario().clone();
        self.timeline.act(action)?;
        self.opening_edit = None;
        let after = self.timeline.simulation().scenario();
        if is_an_edit && !Rc::ptr_eq(&before, after) {
            self.design = after.clone();
        }
        Ok(())
    }

    /// What the broker refuses at the start is often what the edit has caused, so it is told at once.
    fn begin_again(&mut self, design: Rc<Scenario>) {
        self.timeline = Timeline::new(design.clone());
        self.timeline.run_until(0, |_| false);
        self.playback.stop(&mut self.timeline);
        self.design = design;
        self.journey = None;
    }
}

fn notice_about(later_edits: &[Edit], action: &Action) -> Option<Notice> {
    let first = action.edits().and_then(<[Edit]>::first);
    let is_taken_back = |later: &Edit| first.is_some_and(|it| it.old == later.new && it.new == later.old);
    let notice =
        if later_edits.iter().any(is_taken_back) { Notice::LaterEditUndone } else { Notice::LaterEditsKept };
    (!later_edits.is_empty()).then_some(notice)
}

fn changes_a_queue_again(earlier: &[Edit], edits: &[Edit]) -> bool {
    let queues = |edits: &[Edit]| -> HashSet<NodeId> {
        edits.iter().flat_map(Edit::nodes).flatten().filter(|node| matches!(node, NodeId::Queue(_))).collect()
    };
    !queues(earlier).is_disjoint(&queues(edits))
}

/// Whether bindings change, other than for the sake of a client that comes or goes.
fn changes_only_routing(edits: &[Edit]) -> bool {
    let mut parts = edits.iter().filter_map(|edit| edit.old.as_ref().or(edit.new.as_ref())).peekable();
    !matches!(parts.peek(), Some(Part::Producer(_) | Part::Consumer(_)))
        && parts.any(|part| matches!(part, Part::Binding(_)))
}
