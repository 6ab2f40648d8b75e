//! What the design has gained since the step at which the timeline stands.

use std::{cell::OnceCell, rc::Rc};

use crate::sim::{Action, Edit, Scenario, Simulation, Timeline};

#[derive(Clone, Debug, Default)]
pub(super) struct LaterEdits {
    /// The scenario at the current step and the design, as they were when `edits` was worked out.
    ends: Option<[Rc<Scenario>; 2]>,
    edits: Vec<Edit>,
    /// The current step with the edits made. It is costly, so it waits until somebody asks.
    applied: OnceCell<Simulation>,
}

impl LaterEdits {
    pub fn follow(&mut self, timeline: &Timeline, design: &Rc<Scenario>) {
        self.applied.take();
        let past = timeline.simulation().scenario();
        if !self.ends.as_ref().is_some_and(|[from, to]| Rc::ptr_eq(from, past) && Rc::ptr_eq(to, design)) {
            self.ends = Some([past.clone(), design.clone()]);
            self.edits = between(timeline, design);
        }
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn applied_to<'a>(&'a self, simulation: &'a Simulation) -> &'a Simulation {
        if self.edits.is_empty() {
            return simulation;
        }
        self.applied.get_or_init(|| {
            let mut applied = simulation.clone();
            applied.act(&Action::LaterEdits(self.edits.clone()));
            applied
        })
    }
}

/// The user's own edits are preferred to a comparison, which cannot tell a rename from a new node.
fn between(timeline: &Timeline, design: &Rc<Scenario>) -> Vec<Edit> {
    let past = timeline.simulation().scenario();
    if Rc::ptr_eq(past, design) || past == design {
        return Vec::new();
    }
    let made = timeline.later_edits();
    // A link may hold an edit that was refused when it was played.
    if past.edited(&made).is_ok_and(|it| it == **design) { made } else { past.edits_to(design) }
}
