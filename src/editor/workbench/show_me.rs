//! Show me: the run follows a plan, and the design and the form change as if the user were acting.

use std::rc::Rc;

use super::Workbench;
use crate::{
    editor::Experiment,
    sim::{Action, Scenario, Timeline},
};

#[derive(Clone, Debug, Default)]
pub(super) struct ShowMe {
    /// What is still to be done, with the next action last.
    ahead: Vec<Action>,
    /// The design as the plan has last left it. Any other that differs from the example is the user's.
    shown_design: Option<Rc<Scenario>>,
    own_design: Option<Rc<Scenario>>,
}

impl ShowMe {
    pub fn abandon(&mut self) {
        self.ahead.clear();
    }
}

impl Workbench {
    pub(super) fn show(&mut self, experiment: Experiment) {
        let is_own = self.show_me.shown_design.as_ref() != Some(&self.design)
            && !self.example.edits_to(&self.design).is_empty();
        if is_own {
            self.show_me.own_design = Some(self.design.clone());
        }
        self.restore_example();
        let plan = experiment.plan(self.example.clone());
        self.show_me.ahead = plan.iter().rev().map(|(_, action)| action.clone()).collect();
        self.show_me.shown_design = Some(self.example.clone());
        self.timeline = Timeline::with_plan(self.example.clone(), plan);
        self.playback.play();
    }

    pub(super) fn follow_plan(&mut self) {
        while self.show_me.ahead.len() > self.timeline.planned() {
            match self.show_me.ahead.pop() {
                Some(Action::Send { producer, mut drafts }) => {
                    self.publish_form.producer = producer;
                    self.publish_form.load(drafts.swap_remove(0));
                    self.publish_form.is_unsent = false;
                }
                Some(Action::Edit(_)) => {
                    self.design = self.timeline.last_scenario();
                    self.show_me.shown_design = Some(self.design.clone());
                }
                _ => {}
            }
        }
    }

    pub(super) fn restore_own_design(&mut self) {
        if let Some(design) = self.show_me.own_design.take() {
            self.start_over(design);
        }
    }

    /// Whether Show me has more to do.
    pub fn has_a_plan(&self) -> bool {
        !self.show_me.ahead.is_empty()
    }

    /// Whether Show me has taken the place of a design that the user had changed.
    pub fn has_set_design_aside(&self) -> bool {
        self.show_me.own_design.is_some()
    }
}
