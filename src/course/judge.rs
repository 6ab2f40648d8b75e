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
    sim::{NodeId, Scenario, Timeline},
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
    let (end, probes) = (timeline.simulation(), played.probes());
    let found = match &played.snag {
        Some(snag) => {
            let last = played.steps.iter().rev().find_map(|step| step.event.messages().first().copied());
            Some((
                Flaw::Snag(snag.clone()),
                last.filter(|_| *snag == Snag::Endless).map(|id| played.origin(id)),
                None,
            ))
        }
        None => trial.expect.iter().find_map(|expectation| {
            let (flaw, message) =
                expectation.flaw(&expectation.of.sightings(&played, end), &played, &probes)?;
            Some((flaw, message, Some(&expectation.of)))
        }),
    };
    let failure = found.map(|(flaw, id, measure)| {
        let nodes = end.scenario().parts().into_iter().filter_map(|(_, part)| part.node());
        let in_question =
            |node: &NodeId| measure.is_some_and(|it| it.at.contains(node.name()) && it.covers(node));
        let nodes: Vec<_> = nodes.filter(in_question).collect();
        let is_it = |other| Some(played.origin(other)) == id;
        // Where a consumer gets what it should not, the binding that let it through is the reason.
        let what = match (&flaw, measure) {
            (Flaw::Unwanted(of), _) if matches!(of.what, What::Received | What::Finished) => What::Reached,
            (_, measure) => measure.map_or(What::Connected, |it| it.what),
        };
        let reasons = reasons::find(what, &nodes, id.map(|_| &is_it as _), &played.steps, end);
        Failure { flaw, message: probes.iter().find(|it| Some(it.id) == id).cloned(), reasons }
    });
    Verdict { timeline, failure }
}

impl Expectation {
    fn flaw(
        &self,
        sightings: &[Sighting],
        played: &Played,
        probes: &[Rc<Message>],
    ) -> Option<(Flaw, Option<MessageId>)> {
        let (of, found) = (self.of.clone(), sightings.len());
        let probe = |sighting: &Sighting| sighting.message.map(|id| played.origin(id));
        if let Some(numbers) = &self.messages {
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
