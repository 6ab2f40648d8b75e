//! Lessons, and the judging of answers. No answer is stored: the engine works each one out.

mod causes;
mod contents;
mod judge;
mod lesson;
pub mod links;
mod measure;
mod mistakes;
mod patch;
mod predict;
mod prose;
mod reasons;
mod script;

pub use causes::Cause;
pub use contents::{Chapter, Contents, Entry, Term};
pub use judge::{Flaw, Mismatch, TrialFailure, TrialResult, judge};
pub use lesson::{Challenge, Expectation, Kind, Lesson, Question, Task, Trial};
pub use measure::{Measure, Role, What};
pub use mistakes::{LessonPart, Mistake, MistakeKind};
pub use patch::{Patch, edits_between};
pub use predict::{Guess, Round, Wanted};
pub use prose::{Piece, paragraphs};
pub use reasons::Reason;
pub use script::{BUDGET, LessonError, Move};

pub use crate::sim::Prose;
