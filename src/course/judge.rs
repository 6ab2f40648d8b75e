//! Judging a scenario by how it behaves, so that any right solution passes.

use std::{mem::discriminant, rc::Rc};

use super::{
    Expectation, Lesson, LessonError, Measure, Reason, Trial, What,
    causes::Evidence,
    measure::Observation,
    reasons,
    script::{Played, play},
};
use crate::{
    amqp::{Message, MessageId, Millis},
    broker::Fact,
    sim::{Scenario, Simulation, Step, Timeline},
};

/// How one trial went.
#[derive(Clone, Debug)]
pub struct TrialResult {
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
    LessonError(LessonError),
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
pub fn judge(lesson: &Lesson, attempt: &Scenario) -> Vec<TrialResult> {
    let Some(challenge) = lesson.challenge() else { return Vec::new() };
    let attempt = for_trials(lesson, attempt);
    let solved = challenge.solution.applied_to(&lesson.scenario).ok().map(|it| for_trials(lesson, &it));
    let result = |trial| {
        let run = TrialRun::new(trial, attempt.clone());
        TrialResult { failure: run.failure(trial, solved.as_ref()), timeline: run.timeline }
    };
    challenge.trials.iter().map(result).collect()
}

/// Only the probes are sent, over the network that the lesson's times were chosen for.
pub(super) fn for_trials(lesson: &Lesson, attempt: &Scenario) -> Rc<Scenario> {
    let mut scenario = attempt.clone();
    (scenario.network_delay_ms, scenario.seed) = (lesson.scenario.network_delay_ms, lesson.scenario.seed);
    scenario.producers.iter_mut().for_each(|producer| producer.rate = None);
    Rc::new(scenario)
}

pub(super) struct TrialRun {
    timeline: Timeline,
    pub played: Played,
}

impl TrialRun {
    pub fn new(trial: &Trial, scenario: Rc<Scenario>) -> Self {
        let mut timeline = Timeline::new(scenario);
        Self { played: play(&mut timeline, &trial.moves), timeline }
    }

    pub fn end(&self) -> &Simulation {
        self.timeline.simulation()
    }

    /// Whether the step gives up a message, and this run does so from the same queue, to the same end.
    fn discards_likewise(&self, step: &Step) -> bool {
        let outcome = |step: &Step| {
            let fact @ Fact::Discarded { queue, message, why, .. } = step.event.fact()? else { return None };
            let onward: Vec<_> =
                fact.routing().iter().flat_map(|it| &it.reached).map(|it| it.queue.clone()).collect();
            Some((queue.clone(), *message, discriminant(why), onward))
        };
        outcome(step).is_some_and(|it| self.played.steps.iter().filter_map(outcome).any(|own| own == it))
    }

    /// The `solved` scenario has no say in whether it fails. It only helps to explain why.
    pub fn failure(&self, trial: &Trial, solved: Option<&Rc<Scenario>>) -> Option<Failure> {
        let (played, end) = (&self.played, self.end());
        let (flaw, probe) = match &played.error {
            Some((_, LessonError::Loop(probe))) => {
                (Flaw::LessonError(LessonError::Loop(*probe)), Some(*probe))
            }
            Some((_, error)) => (Flaw::LessonError(error.clone()), None),
            None => trial.expect.iter().find_map(|it| it.flaw(&it.of.observations(played, end), played))?,
        };
        let concerns_probe = |step: &&Step| {
            let about = step.event.messages();
            about.is_empty()
                || probe.is_none_or(|probe| about.into_iter().any(|id| played.origin(id) == probe))
        };
        let steps: Vec<_> = played.steps.iter().filter(concerns_probe).collect();
        let solution = solved.map(|scenario| Self::new(trial, scenario.clone()));
        let mut suspects = steps.clone();
        // For a matter of timing or of repetition, the usual steps are the explanation.
        if let (Some(solution), Flaw::Missing(_) | Flaw::Unwanted(_) | Flaw::TooFew { .. }) =
            (&solution, &flaw)
        {
            suspects.retain(|step| !solution.discards_likewise(step));
        }
        let evidence = Evidence {
            steps: &steps,
            suspects: &suspects,
            all_steps: &played.steps,
            end,
            solution: solution.as_ref(),
        };
        let causes = evidence.causes(&flaw);
        let what = match (&flaw, flaw.measure().map(|of| of.what)) {
            // Where a message gets to where it should not, the binding that let it through is the reason.
            (Flaw::Unwanted(_), Some(What::Received | What::Finished)) => What::Reached,
            (Flaw::Unwanted(_), Some(What::Held | What::Ready)) if causes.is_empty() => What::Reached,
            (_, what) => what.unwrap_or(What::Connected),
        };
        let nodes = flaw.measure().map(|of| of.named_nodes(end.scenario())).unwrap_or_default();
        let mut reasons = reasons::for_failure(&flaw, what, &nodes, &suspects, end, !causes.is_empty());
        reasons.extend(causes.into_iter().map(Reason::Cause));
        Some(Failure { flaw, message: played.probes().into_iter().find(|it| Some(it.id) == probe), reasons })
    }
}

impl Flaw {
    pub fn measure(&self) -> Option<&Measure> {
        match self {
            Self::LessonError(_) => None,
            Self::Missing(of)
            | Self::Unwanted(of)
            | Self::Repeated(of)
            | Self::OutOfOrder(of)
            | Self::TooFew { of, .. }
            | Self::TooMany { of, .. }
            | Self::TooEarly { of, .. }
            | Self::TooLate { of, .. } => Some(of),
        }
    }
}

impl Expectation {
    /// With the probe that shows it, if one does.
    fn flaw(&self, observations: &[Observation], played: &Played) -> Option<(Flaw, Option<MessageId>)> {
        let (of, found) = (self.of.clone(), observations.len());
        let probe = |observation: &Observation| observation.message.map(|id| played.origin(id));
        if let Some(numbers) = &self.messages {
            let probes = played.probes();
            let wanted = numbers.iter().filter_map(|number| Some(probes.get(number.checked_sub(1)?)?.id));
            let seen: Vec<_> = observations.iter().filter_map(probe).collect();
            if let Some((flaw, id)) = self.difference(&wanted.collect::<Vec<_>>(), &seen) {
                return Some((flaw, Some(id)));
            }
        }
        if let Some(least) = self.at_least.filter(|least| found < *least) {
            return Some((Flaw::TooFew { of, found, least }, None));
        }
        if let Some(most) = self.at_most.filter(|most| found > *most) {
            return Some((Flaw::TooMany { of, found, most }, probe(&observations[most])));
        }
        if let Some((least, first)) =
            self.not_before_ms.zip(observations.first()).filter(|(least, it)| it.time < *least)
        {
            return Some((Flaw::TooEarly { of, at: first.time, least }, probe(first)));
        }
        let (most, last) = self.by_ms.zip(observations.last()).filter(|(most, it)| it.time > *most)?;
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
