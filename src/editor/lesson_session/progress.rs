//! How far a learner has come in a lesson, in the form that the browser keeps.

use std::{cell::RefCell, rc::Rc};

use serde::{Deserialize, Serialize};

use super::{LessonCommand, LessonSession, sandbox_of};
use crate::{
    broker::Version,
    course::Guess,
    editor::{Command, sandbox::Gesture},
    sim::Scenario,
};

/// The default is that of a lesson that has only been opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The learner's design in a Build or a Fix. It is never the solution as it was shown.
    pub attempt: Option<Scenario>,
    /// Their design before a solution or Start again took its place. Undo leads back to it.
    pub earlier_attempt: Option<Scenario>,
    /// The version of RabbitMQ that the lesson was on when these were made. With none, it was 4.2.
    pub lesson_version: Option<Version>,
    /// The question of a Predict that is on view, counting from 0.
    pub question: usize,
    /// There is one for each question that has been run.
    pub guesses: Vec<Option<Guess>>,
}

impl LessonSession {
    pub fn progress(&self) -> Progress {
        let work = self.work.borrow().scenario();
        let own = self.earlier_attempt.clone();
        let (attempt, earlier_attempt) = if self.has_the_solution_as_shown() {
            (own, None)
        } else {
            let own = own.filter(|own| !own.edits_to(&work).is_empty());
            (Some(work), own)
        };
        let attempt = attempt.filter(|it| *it != self.untouched || earlier_attempt.is_some());
        Progress {
            lesson_version: attempt.as_ref().map(|_| self.lesson.scenario.rabbitmq),
            attempt,
            earlier_attempt,
            question: self.question,
            guesses: self.guesses.clone(),
        }
    }

    /// Takes up an earlier visit. If the lesson has moved to another version since, the attempts move with it,
    /// so that the canvas behaves as the checks do.
    pub fn resume(mut self, progress: Progress) -> Self {
        let Progress { mut attempt, mut earlier_attempt, lesson_version, question, guesses } = progress;
        let version = self.lesson.scenario.rabbitmq;
        if lesson_version.unwrap_or_default() != version {
            attempt.iter_mut().chain(&mut earlier_attempt).for_each(|it| it.rabbitmq = version);
        }
        if let Some(first) = earlier_attempt.clone().or(attempt.clone()) {
            self.work = Rc::new(RefCell::new(sandbox_of(first.into(), &self.lesson)));
        }
        if let Some(attempt) = attempt.filter(|_| earlier_attempt.is_some()) {
            self.replace_work(attempt);
            self.earlier_attempt = earlier_attempt;
        }
        for (index, guess) in guesses.into_iter().enumerate().take(self.rounds.len()) {
            self.take(LessonCommand::Guess(guess));
            self.shown_sandbox().borrow_mut().apply(Gesture::Run(Command::Skip));
            if index < question {
                self.take(LessonCommand::NextQuestion);
            }
        }
        self
    }
}
