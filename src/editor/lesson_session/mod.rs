//! A lesson that is being worked through.

mod progress;

use std::{cell::RefCell, rc::Rc};

pub use progress::Progress;

use super::{
    Command,
    sandbox::{Gesture, Sandbox},
};
use crate::{
    course::{Guess, Lesson, Prose, Question, Round, TrialResult, judge},
    picture::Places,
    sim::{Scenario, Timeline},
};

#[derive(Clone, Debug, PartialEq)]
pub enum LessonCommand {
    /// Runs the question. `None` only asks to see the answer.
    Guess(Option<Guess>),
    NextQuestion,
    Hint,
    Check,
    /// The run of this trial.
    Watch(usize),
    BackToWork,
    Solve,
    StartAgain,
}

#[derive(Clone, Debug)]
pub struct LessonSession {
    pub lesson: Rc<Lesson>,
    rounds: Rc<[Round]>,
    question: usize,
    /// There is one for each question that has been run.
    guesses: Vec<Option<Guess>>,
    hints_shown: usize,
    work: Rc<RefCell<Sandbox>>,
    /// A question or a trial, which is shown instead of the work.
    recording: Option<Rc<RefCell<Sandbox>>>,
    watched_trial: Option<usize>,
    /// The scenario that was checked last, and how it fared.
    checked: Option<(Rc<Scenario>, Rc<[TrialResult]>)>,
    /// The design that Show a solution has put on the canvas.
    solution: Option<Rc<Scenario>>,
    /// The learner's own work, as it was when a solution or Start again took its place.
    earlier_attempt: Option<Scenario>,
    /// The work as the lesson sets it.
    untouched: Scenario,
}

/// What the broker refuses at the start is often the symptom, so it is told at once.
fn sandbox_of(scenario: Rc<Scenario>, lesson: &Lesson) -> Sandbox {
    let mut start = Timeline::new(scenario);
    start.run_until(0, |_| false);
    as_the_lesson_shows_it(Sandbox::new(start), lesson)
}

fn as_the_lesson_shows_it(mut sandbox: Sandbox, lesson: &Lesson) -> Sandbox {
    if lesson.shows_connections {
        sandbox.apply(Gesture::ShowConnections(true));
    }
    sandbox
}

impl LessonSession {
    pub fn new(lesson: Rc<Lesson>) -> Self {
        let work = sandbox_of(lesson.scenario.clone(), &lesson);
        let mut session = Self {
            rounds: lesson.rounds().unwrap_or_default().into(),
            untouched: work.scenario(),
            work: Rc::new(RefCell::new(work)),
            lesson,
            question: 0,
            guesses: Vec::new(),
            hints_shown: 0,
            recording: None,
            watched_trial: None,
            checked: None,
            solution: None,
            earlier_attempt: None,
        };
        session.ask();
        session
    }

    pub fn take(&mut self, command: LessonCommand) {
        match command {
            LessonCommand::Guess(guess) => {
                let Some(round) = self.round().filter(|_| !self.has_run()).cloned() else { return };
                self.guesses.push(guess);
                self.play(round.after, round.before.position());
            }
            LessonCommand::NextQuestion if self.has_run() && !self.is_last_question() => {
                self.question += 1;
                self.hints_shown = 0;
                self.ask();
            }
            LessonCommand::NextQuestion => {}
            LessonCommand::Hint => self.hints_shown += 1,
            LessonCommand::Check => {
                let scenario = self.work.borrow().workbench().design().clone();
                self.checked = Some((scenario.clone(), judge(&self.lesson, &scenario).into()));
                self.take(LessonCommand::BackToWork);
                // Clients that the fault threw out connect again, so that the picture agrees with the verdict.
                if self.is_finished() {
                    self.work.borrow_mut().apply(Gesture::Run(Command::Reset));
                }
            }
            LessonCommand::Watch(trial) => {
                let Some(result) = self.trial_results().get(trial).cloned() else { return };
                self.watched_trial = Some(trial);
                self.play(result.timeline, 0);
            }
            LessonCommand::BackToWork => (self.recording, self.watched_trial) = (None, None),
            LessonCommand::Solve => self.solve(),
            LessonCommand::StartAgain => {
                self.set_attempt_aside();
                self.replace_work(self.untouched.clone());
                let earlier_attempt = self.earlier_attempt.take();
                *self = Self { work: self.work.clone(), earlier_attempt, ..Self::new(self.lesson.clone()) };
            }
        }
    }

    /// The picture is laid out for how the question ends, so that nothing jumps while it runs.
    fn ask(&mut self) {
        if let Some(Round { before, after, .. }) = self.round().cloned() {
            self.show(before, None, Sandbox::new(after).places());
            let choices = self.round().and_then(Round::choices).into_iter().flatten().collect();
            self.shown_sandbox().borrow_mut().offer_choices(choices);
        }
    }

    /// The nodes stay where they are.
    fn play(&mut self, timeline: Timeline, from: u64) {
        let places = self.shown_sandbox().borrow().places().clone();
        self.show(timeline, Some(from), &places);
        self.shown_sandbox().borrow_mut().apply(Gesture::Run(Command::PlayOrPause));
    }

    fn show(&mut self, mut timeline: Timeline, from: Option<u64>, places: &Places) {
        timeline.close();
        if let Some(from) = from {
            timeline.seek(from);
        }
        let mut recording = as_the_lesson_shows_it(Sandbox::recording(timeline, places), &self.lesson);
        recording.apply(Gesture::Run(Command::SetSpeed(self.shown_sandbox().borrow().workbench().speed())));
        self.recording = Some(Rc::new(RefCell::new(recording)));
    }

    fn solve(&mut self) {
        let solved = self.lesson.challenge().map(|it| it.solution.applied_to(&self.lesson.scenario));
        let Some(Ok(mut solved)) = solved else { return };
        self.take(LessonCommand::BackToWork);
        self.set_attempt_aside();
        solved.positions.clear();
        self.replace_work(solved);
        self.solution = Some(self.work.borrow().workbench().design().clone());
    }

    fn set_attempt_aside(&mut self) {
        let work = self.work.borrow().scenario();
        if !self.has_the_solution_as_shown() && !work.edits_to(&self.untouched).is_empty() {
            self.earlier_attempt = Some(work);
        }
    }

    /// It is one change, so that Undo brings the learner's own attempt back.
    fn replace_work(&mut self, scenario: Scenario) {
        self.work.borrow_mut().apply(Gesture::Replace(Box::new(scenario)));
    }

    fn has_the_solution_as_shown(&self) -> bool {
        self.solution.as_ref() == Some(self.work.borrow().workbench().design())
    }

    /// What is on the canvas.
    pub fn shown_sandbox(&self) -> &Rc<RefCell<Sandbox>> {
        self.recording.as_ref().unwrap_or(&self.work)
    }

    pub fn question(&self) -> Option<(usize, &Question)> {
        Some((self.question, self.lesson.questions().get(self.question)?))
    }

    pub fn round(&self) -> Option<&Round> {
        self.rounds.get(self.question)
    }

    pub fn has_run(&self) -> bool {
        self.guesses.len() > self.question
    }

    pub fn guess(&self) -> Option<&Guess> {
        self.guesses.get(self.question)?.as_ref()
    }

    pub fn is_last_question(&self) -> bool {
        self.question + 1 == self.rounds.len()
    }

    pub fn right_guesses(&self) -> usize {
        let guesses = self.guesses.iter().zip(&*self.rounds);
        guesses.filter(|(guess, round)| **guess == Some(round.answer())).count()
    }

    /// Those that have been shown, and how many are left.
    pub fn hints(&self) -> (&[Prose], usize) {
        let of_question = self.question().map(|(_, question)| &question.hints[..]);
        let all = of_question.or(self.lesson.challenge().map(|it| &it.hints[..])).unwrap_or_default();
        let (shown, left) = all.split_at(self.hints_shown.min(all.len()));
        (shown, left.len())
    }

    pub fn trial_results(&self) -> &[TrialResult] {
        self.checked.as_ref().map_or(&[], |(_, trial_results)| trial_results)
    }

    /// Whether the work has changed since it was checked.
    pub fn has_changed(&self) -> bool {
        self.checked.as_ref().is_some_and(|(scenario, _)| scenario != self.work.borrow().workbench().design())
    }

    pub fn watched_trial(&self) -> Option<usize> {
        self.watched_trial
    }

    pub fn shows_solution(&self) -> bool {
        self.solution.is_some()
    }

    /// A wrong guess counts, since being wrong is how a prediction teaches.
    pub fn is_finished(&self) -> bool {
        match &self.checked {
            Some((_, trial_results)) => trial_results.iter().all(|result| result.failure.is_none()),
            None => self.has_run() && self.is_last_question(),
        }
    }
}
