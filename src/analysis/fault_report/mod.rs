//! What a fault has left standing and what it has cost, for the latest fault of a run.

mod fault_state;
mod report;

use std::rc::Rc;

pub use report::{Finding, Report, Survival};

use crate::{
    amqp::Name,
    sim::{BindingSpec, QueueSpec, Simulation, Timeline, TimelineVersion},
};

/// Keeps the report, so that a fault is replayed only when the run has changed around it.
#[derive(Debug, Default)]
pub struct FaultReporter {
    version: TimelineVersion,
    report: Option<Rc<Report>>,
    /// The position before the fault whose report was put away.
    dismissed: Option<u64>,
}

impl FaultReporter {
    /// The report to show at the timeline's position.
    pub fn follow(&mut self, timeline: &Timeline) -> Option<Rc<Report>> {
        let valid = timeline.agrees_until(&self.version).unwrap_or(0);
        self.version = timeline.version();
        self.dismissed.take_if(|before| valid <= *before);
        self.report.take_if(|report| valid <= *report.steps.end());

        let before = timeline.before_fault().filter(|before| self.dismissed != Some(*before))?;
        if self.report.as_ref().is_none_or(|report| *report.steps.start() != before) {
            self.report = Report::after(timeline, before).map(Rc::new);
        }
        let is_paused = |name: &Name| timeline.simulation().client(name).is_some_and(|it| it.is_paused());
        self.report.clone().filter(|report| report.paused().is_none_or(is_paused))
    }

    pub fn dismiss(&mut self) {
        self.dismissed = self.report.take().map(|report| *report.steps.start());
    }
}

/// Whether the broker lacks something of the scenario that could be declared now.
pub fn can_redeclare(simulation: &Simulation) -> bool {
    let (scenario, broker) = (simulation.scenario(), simulation.broker());
    let is_up =
        |owner| simulation.client(owner).and_then(|it| it.channel()).is_some_and(|it| broker.is_open(it));
    let lacks_queue = |it: &QueueSpec| simulation.queue(&it.address()).is_none();
    let has_ends = |it: &BindingSpec| {
        broker.exchange(&it.exchange()).is_some()
            && it.queue().map_or_else(
                || broker.exchange(&it.exchange().sibling(&it.destination)).is_some(),
                |queue| simulation.queue(&queue).is_some(),
            )
    };
    scenario.exchanges.iter().any(|it| broker.exchange(&it.address()).is_none())
        || scenario.queues.iter().any(|it| lacks_queue(it) && it.exclusive_to.as_ref().is_none_or(is_up))
        || scenario.bindings.iter().any(|it| !simulation.is_bound(it) && has_ends(it))
}
