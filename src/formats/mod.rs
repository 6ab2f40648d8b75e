//! What the lab reads and writes.

mod built_in;
pub mod code;
pub mod definitions;
pub mod import;
mod json;
pub mod lab_link;
pub mod lesson;
pub mod lesson_link;
pub mod link;
pub mod other_forms;
pub mod picture_file;
pub mod replay;
pub mod run_link;
pub mod scenario;
pub mod script;

pub use built_in::{Example, Pattern, front_door};
