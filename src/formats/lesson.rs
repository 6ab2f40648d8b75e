//! The lesson file. See `docs/lessons.md`.

use serde::Deserialize;

use super::scenario::Unreadable;
use crate::course::{Lesson, Snag};

pub const MAX_BYTES: usize = 200_000;
/// The most questions or trials in a lesson.
pub const MAX_PARTS: usize = 20;
/// The most moves in one of them.
pub const MAX_MOVES: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum BadLesson {
    Unreadable(Unreadable),
    NoVersion,
    TooLarge,
    /// It has no question or trial, or more of them or of their moves than is allowed.
    OutOfBounds,
    /// A question cannot be played, or the solution cannot be applied.
    Snag(Snag),
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Header {
    version: Option<u64>,
}

pub fn parse(text: &str) -> Result<Lesson, BadLesson> {
    let malformed = |error: serde_json::Error| BadLesson::Unreadable(error.into());
    if text.len() > MAX_BYTES {
        return Err(BadLesson::TooLarge);
    }
    match serde_json::from_str::<Header>(text).map_err(malformed)?.version {
        Some(Lesson::VERSION) => {}
        Some(other) => return Err(BadLesson::Unreadable(Unreadable::UnknownVersion(other))),
        None => return Err(BadLesson::NoVersion),
    }
    let lesson: Lesson = serde_json::from_str(text).map_err(malformed)?;
    lesson.scenario.check().map_err(|why| BadLesson::Unreadable(Unreadable::Inconsistent(why)))?;

    let trials = lesson.challenge().into_iter().flat_map(|it| &it.trials).map(|trial| trial.moves.len());
    let moves: Vec<_> =
        lesson.questions().iter().map(|it| it.given.len() + it.moves.len()).chain(trials).collect();
    if !(1..=MAX_PARTS).contains(&moves.len()) || moves.iter().any(|count| *count > MAX_MOVES) {
        return Err(BadLesson::OutOfBounds);
    }
    lesson
        .challenge()
        .map(|it| it.solution.applied_to(&lesson.scenario))
        .transpose()
        .map_err(BadLesson::Snag)?;
    lesson.rounds().map_err(BadLesson::Snag)?;
    Ok(lesson)
}
