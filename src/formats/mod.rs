//! What the lab reads and writes.

pub mod code;
pub mod definitions;
mod example;
pub mod import;
pub mod lab_link;
pub mod lesson;
pub mod lesson_link;
pub mod link;
pub mod other_forms;
mod pattern;
pub mod picture_file;
pub mod replay;
pub mod run_link;
pub mod scenario;
pub mod script;

pub use example::Example;
pub use pattern::Pattern;

/// Says what is wrong, without the position that `serde_json` adds to it.
pub(crate) fn json_cause(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause).to_owned()
}
