//! The learner's progress in each lesson: a JSON object with a version.

use serde::{Deserialize, Serialize};

use super::{Database, Place, Record, SaveStore, summary::Summary};
use crate::editor::lesson_session::Progress;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<P> {
    version: u64,
    progress: P,
}

/// `localStorage` has only the attempt, as a scenario file.
pub(super) fn progress_with(attempt: &str) -> String {
    format!(r#"{{"version": {VERSION}, "progress": {{"attempt": {attempt}}}}}"#)
}

impl<D: Database> SaveStore<D> {
    /// What cannot be read counts as none.
    pub async fn progress(&self, lesson: &str) -> Progress {
        let record = self.read(&Place::Lesson(lesson.into())).await.ok();
        let stored = record.and_then(|it| serde_json::from_str::<Versioned<Progress>>(&it.text).ok());
        let is_sound =
            |it: &Progress| it.attempt.iter().chain(&it.before_solution).all(|it| it.check().is_ok());
        stored.filter(|it| it.version == VERSION).map(|it| it.progress).filter(is_sound).unwrap_or_default()
    }

    pub fn keep_progress(&self, lesson: &str, progress: &Progress) {
        let text =
            serde_json::to_string(&Versioned { version: VERSION, progress }).expect("all keys are strings");
        let summary = Summary { stamp: self.stamp(), listing: None };
        self.put_waiting(Place::Lesson(lesson.into()), Record { summary, started_from: None, text }.into());
    }
}
