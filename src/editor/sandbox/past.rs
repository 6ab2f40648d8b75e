//! What was drawn later is not lost by acting while the timeline is rewound.

use std::rc::Rc;

use super::{Sandbox, history::State};
use crate::{editor::Command, sim::Scenario};

impl Sandbox {
    pub(super) fn command(&mut self, command: Command) {
        match command {
            Command::Reset if self.later_scenario().is_some() => {
                self.workbench.apply(Command::Seek(*self.workbench.timeline().span().end()));
            }
            Command::Send | Command::SendBatch | Command::Act(_) => self.keep_later_edits(),
            _ => {}
        }
        self.workbench.apply(command);
    }

    /// An action discards the later steps. The edits among them become one change that Undo takes back.
    pub(super) fn keep_later_edits(&mut self) {
        if let Some(scenario) = self.later_scenario() {
            let now = self.state();
            let edits = scenario.edits_to(&now.scenario);
            self.history.record(State { scenario, ..now.clone() }, edits, now);
        }
    }

    /// The scenario at the end of the timeline, if edits lie on the way there.
    fn later_scenario(&self) -> Option<Rc<Scenario>> {
        let timeline = self.workbench.timeline();
        let end = *timeline.span().end();
        (timeline.position() < end && !self.workbench.is_recording())
            .then(|| timeline.simulation_at(end).scenario().clone())
            .filter(|later| later != self.workbench.scenario())
    }
}
