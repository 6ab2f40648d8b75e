//! The checks themselves belong to `tests/live`, so that every `./dev test` compiles and runs them.

#![expect(dead_code, reason = "the fuzzer has no use for the recording")]

#[path = "../live/wire/harness.rs"]
mod harness;
#[path = "../conform/misuse.rs"]
mod misuse;
#[path = "../live/wire/properties.rs"]
mod properties;
#[path = "../conform/raw_frames.rs"]
mod raw_frames;

pub use properties::{changed_conversation, check_connection, check_decoder};
pub use raw_frames::{GREETING, content, frame, publish};
