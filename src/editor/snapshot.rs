//! What the page shows of a workbench at one step.

use std::rc::Rc;

use super::{
    Workbench,
    picture::{Picture, shows_keys},
};
use crate::{
    broker::{Binding, Fact, Routing},
    sim::{Action, Event, Simulation, Step},
};

/// How many steps on either side of the current one are listed.
const LISTED_STEPS: u64 = 60;

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub picture: Rc<Picture>,
    /// The steps around the current one, future ones included.
    pub steps: Vec<Step>,
    /// Where the message in the Publish form would go.
    pub preview: Option<Rc<Routing>>,
    pub explanation: Option<Explanation>,
}

/// The routing decision that the picture lights up and the panel explains.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub routing: Rc<Routing>,
    pub is_preview: bool,
    /// The bindings that it looked at, in the scenario's order.
    pub bindings: Vec<Rc<Binding>>,
}

impl Workbench {
    pub fn snapshot(&self) -> Snapshot {
        let position = self.timeline().position();
        let steps: Vec<_> =
            self.timeline().steps(position.saturating_sub(LISTED_STEPS)..=position + LISTED_STEPS).collect();
        let past = &steps[..steps.partition_point(|step| step.number <= position)];

        let tried = self.with_previewed_edits();
        let simulation = tried.as_ref().unwrap_or(self.timeline().simulation());
        let draft = self.composer().draft().ok();
        let preview =
            draft.and_then(|draft| simulation.preview(&self.composer().producer, draft)).map(Rc::new);

        let latest = latest_routing(past).filter(|_| !self.looking_ahead && tried.is_none());
        let explanation = match latest {
            Some(routing) => Some(Explanation::new(routing.clone(), false, simulation)),
            // A preview is worth showing only where the key can change the outcome.
            None => preview
                .clone()
                .filter(|it| shows_keys(&it.entry().exchange))
                .map(|it| Explanation::new(it, true, simulation)),
        };
        let picture = Rc::new(Picture::new(simulation, past, explanation.as_ref()));
        Snapshot { picture, steps, preview, explanation }
    }

    fn with_previewed_edits(&self) -> Option<Simulation> {
        (!self.previewed_edits.is_empty()).then(|| {
            let mut simulation = self.timeline().simulation().clone();
            simulation.act(&Action::Edit(self.previewed_edits.clone()));
            simulation
        })
    }
}

/// The last decision, unless a newer message is still on its way to the exchange.
fn latest_routing(past: &[Step]) -> Option<&Rc<Routing>> {
    past.iter().rev().find_map(|step| match &step.event {
        Event::Broker(Fact::Routed { routing } | Fact::Unroutable { routing, .. }) => Some(Some(routing)),
        Event::Sent { .. } => Some(None),
        _ => None,
    })?
}

impl Explanation {
    fn new(routing: Rc<Routing>, is_preview: bool, simulation: &Simulation) -> Self {
        let order: Vec<_> =
            simulation.scenario().bindings.iter().map(|spec| simulation.binding(spec)).collect();
        let mut bindings: Vec<_> =
            routing.hops.iter().flat_map(|hop| hop.exchange.bindings()).cloned().collect();
        bindings.sort_by_key(|binding| order.iter().position(|listed| listed == &**binding));
        Self { routing, is_preview, bindings }
    }
}
