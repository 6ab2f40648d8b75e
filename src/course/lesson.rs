//! A lesson. These types are also the lesson file, so a field's name and default never change.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Measure, Move, Patch, Prose, Wanted};
use crate::{amqp::Millis, sim::Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    version: u64,
    pub title: Prose,
    pub text: Prose,
    pub scenario: Rc<Scenario>,
    /// The picture has the clients' connections and channels.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_connections: bool,
    pub task: Task,
    /// This is shown once the lesson is passed.
    pub takeaway: Option<Prose>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Predict(Vec<Question>),
    Build(Challenge),
    Fix(Challenge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Predict,
    Build,
    Fix,
}

/// It carries on from where the question before it ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub ask: Prose,
    /// It starts from the lesson's scenario instead.
    #[serde(default)]
    pub afresh: bool,
    /// These moves have been made by the time that the question is asked.
    #[serde(default)]
    pub given: Vec<Move>,
    /// These moves are made after the guess.
    #[serde(rename = "do")]
    pub moves: Vec<Move>,
    pub wanted: Wanted,
    #[serde(default)]
    pub hints: Vec<Prose>,
    /// This is shown after the engine's own reasons.
    pub because: Option<Prose>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    pub goal: Prose,
    pub trials: Vec<Trial>,
    #[serde(default)]
    pub hints: Vec<Prose>,
    /// One of the ways to pass. It is shown on request, and has no say in a verdict.
    pub solution: Patch,
    pub solution_text: Prose,
}

/// Each runs by itself, on a new broker with the learner's scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial {
    pub title: Prose,
    #[serde(rename = "do")]
    pub moves: Vec<Move>,
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub of: Measure,
    /// These and no others, numbered from 1 in the order in which the trial sends them.
    pub messages: Option<Vec<usize>>,
    #[serde(default)]
    pub in_order: bool,
    /// The `messages` may come more often than they are listed.
    #[serde(default)]
    pub repeats: bool,
    pub at_least: Option<usize>,
    pub at_most: Option<usize>,
    /// Times count from the start of the trial.
    pub not_before_ms: Option<Millis>,
    pub by_ms: Option<Millis>,
}

impl Lesson {
    pub const VERSION: u64 = 1;

    pub fn kind(&self) -> Kind {
        match self.task {
            Task::Predict(_) => Kind::Predict,
            Task::Build(_) => Kind::Build,
            Task::Fix(_) => Kind::Fix,
        }
    }

    pub fn questions(&self) -> &[Question] {
        if let Task::Predict(questions) = &self.task { questions } else { &[] }
    }

    pub fn challenge(&self) -> Option<&Challenge> {
        if let Task::Build(challenge) | Task::Fix(challenge) = &self.task { Some(challenge) } else { None }
    }
}
