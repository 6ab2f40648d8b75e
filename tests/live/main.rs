//! Serving real programs, without any I/O.

#[path = "../scripts/generator/mod.rs"]
mod generator;
#[path = "../scripts/recording.rs"]
#[allow(dead_code, reason = "these tests only list the recordings")]
mod recording;

mod feed;
mod page;
mod run;
mod server;
mod snapshots;
mod wire;
