//! Show me in the sandbox, where Undo can take back each change that it makes to the design.

use std::rc::Rc;

use super::Sandbox;
use crate::{course::edits_between, editor::Command, sim::Scenario};

impl Sandbox {
    pub(super) fn run_command(&mut self, command: Command) {
        let experiment = if let Command::ShowMe(experiment) = command { Some(experiment) } else { None };
        let may_change =
            experiment.is_some() || command == Command::RestoreOwnDesign || self.workbench.has_a_plan();
        let before = self.workbench.design().clone();
        self.workbench.apply(command);
        if may_change {
            self.record_change_from(&before);
        }
        if let Some((from, to)) = experiment.and_then(|it| it.link(self.workbench.design())) {
            self.catch_up();
            self.link(&from, &to);
        }
    }

    pub(super) fn record_change_from(&mut self, before: &Rc<Scenario>) {
        if !Rc::ptr_eq(before, self.workbench.design())
            && let Ok((_, edits)) = before.revised(&edits_between(before, self.workbench.design()))
            && !edits.is_empty()
        {
            self.catch_up();
            self.record(edits, self.places.clone());
        }
    }
}
