//! Judging a scenario by how it behaves, so that any right solution passes.

use std::rc::Rc;

use super::{
    Expectation, Lesson, Measure, Reason, Snag, Trial, What,
    measure::Sighting,
    reasons,
    script::{Played, play},
};
use crate::{
    amqp::{Message, MessageId, Millis},
    sim::{NodeId, Scenario, Simulation, Timeline},
};

/// How one trial went.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The trial's run, to be watched.
    pub timeline: Timeline,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub flaw: Flaw,
    /// The message that went wrong.
    pub message: Option<Rc<Message>>,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    Snag(Snag),
    Missing(Measure),
    Unwanted(Measure),
    /// It was wanted, but not this often.
    Repeated(Measure),
    OutOfOrder(Measure),
    TooFew {
        of: Measure,
        found: usize,
        least: usize,
    },
    TooMany {
        of: Measure,
        found: usize,
        most: usize,
    },
    TooEarly {
        of: Measure,
        at: Millis,
        least: Millis,
    },
    TooLate {
        of: Measure,
        at: Millis,
        most: Millis,
    },
}

/// One verdict for each of the lesson's trials.
pub fn judge(lesson: &Lesson, attempt: &Scenario) -> Vec<Verdict> {
    // Only the probes are sent, over the network that the lesson's times were chosen for.
    let mut scenario = attempt.clone();
    (scenario.network_delay_ms, scenario.seed) = (lesson.scenario.network_delay_ms, lesson.scenario.seed);
    scenario.producers.iter_mut().for_each(|producer| producer.rate = None);
    let scenario = Rc::new(scenario);
    lesson
        .challenge()
        .into_iter()
        .flat_map(|it| &it.trials)
        .map(|trial| try_out(trial, scenario.clone()))
        .collect()
}

fn try_out(trial: &Trial, scenario: Rc<Scenario>) -> Verdict {
    let mut timeline = Timeline::new(scenario);
    let played = play(&mut timeline, &trial.moves);
    let end = timeline.simulation();
    let failure = match &played.snag {
        Some(snag) => Some(snagged(snag, &played, end)),
        None => trial.expect.iter().find_map(|expectation| expectation.failure(&played, end)),
    };
    Verdict { timeline, failure }
}

/// A run that does not end is blamed on the message that it was last busy with.
fn snagged(snag: &Snag, played: &Played, end: &Simulation) -> Failure {
    let last = played.steps.iter().rev().find_map(|step| step.event.messages().first().copied());
    let probe = last.filter(|_| *snag == Snag::Endless).map(|id| played.origin(id));
    Failure::new(Flaw::Snag(snag.clone()), probe, What::Connected, &[], played, end)
}

impl Failure {
    /// Its reasons are those for `what` became of the `probe` at the `nodes`.
    fn new(
        flaw: Flaw,
        probe: Option<MessageId>,
        what: What,
        nodes: &[NodeId],
        played: &Played,
        end: &Simulation,
    ) -> Self {
        let stems_from_it = |id| Some(played.origin(id)) == probe;
        let reasons = reasons::find(what, nodes, probe.map(|_| &stems_from_it as _), &played.steps, end);
        Self { flaw, message: played.probes().into_iter().find(|it| Some(it.id) == probe), reasons }
    }
}

impl Expectation {
    fn failure(&self, played: &Played, end: &Simulation) -> Option<Failure> {
        let (flaw, probe) = self.flaw(&self.of.sightings(played, end), played)?;
        // Where a consumer gets what it should not, the binding that let it through is the reason.
        let what = match (&flaw, self.of.what) {
            (Flaw::Unwanted(_), What::Received | What::Finished) => What::Reached,
            (_, what) => what,
        };
        Some(Failure::new(flaw, probe, what, &self.of.named_nodes(end.scenario()), played, end))
    }

    /// With the probe that shows it, if one does.
    fn flaw(&self, sightings: &[Sighting], played: &Played) -> Option<(Flaw, Option<MessageId>)> {
        let (of, found) = (self.of.clone(), sightings.len());
        let probe = |sighting: &Sighting| sighting.message.map(|id| played.origin(id));
        if let Some(numbers) = &self.messages {
            let probes = played.probes();
            let wanted = numbers.iter().filter_map(|number| Some(probes.get(number.checked_sub(1)?)?.id));
            let seen: Vec<_> = sightings.iter().filter_map(probe).collect();
            if let Some((flaw, id)) = self.difference(&wanted.collect::<Vec<_>>(), &seen) {
                return Some((flaw, Some(id)));
            }
        }
        if let Some(least) = self.at_least.filter(|least| found < *least) {
            return Some((Flaw::TooFew { of, found, least }, None));
        }
        if let Some(most) = self.at_most.filter(|most| found > *most) {
            return Some((Flaw::TooMany { of, found, most }, probe(&sightings[most])));
        }
        if let Some((least, first)) =
            self.not_before_ms.zip(sightings.first()).filter(|(least, it)| it.time < *least)
        {
            return Some((Flaw::TooEarly { of, at: first.time, least }, probe(first)));
        }
        let (most, last) = self.by_ms.zip(sightings.last()).filter(|(most, it)| it.time > *most)?;
        Some((Flaw::TooLate { of, at: last.time, most }, probe(last)))
    }

    fn difference(&self, wanted: &[MessageId], seen: &[MessageId]) -> Option<(Flaw, MessageId)> {
        let times = |ids: &[MessageId], id: &MessageId| ids.iter().filter(|it| *it == id).count();
        if let Some(id) = wanted.iter().find(|id| times(seen, id) < times(wanted, id)) {
            return Some((Flaw::Missing(self.of.clone()), *id));
        }
        if let Some(id) = seen.iter().find(|id| !wanted.contains(id)) {
            return Some((Flaw::Unwanted(self.of.clone()), *id));
        }
        if let Some(id) = wanted.iter().find(|id| !self.repeats && times(seen, id) > times(wanted, id)) {
            return Some((Flaw::Repeated(self.of.clone()), *id));
        }
        let (late, _) = wanted.iter().zip(seen).find(|(wanted, seen)| self.in_order && wanted != seen)?;
        Some((Flaw::OutOfOrder(self.of.clone()), *late))
    }
}
