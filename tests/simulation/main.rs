//! Scenarios, timelines and the workbench, without a browser.

mod patterns;
mod picture;
mod replay;
mod scenario_file;
mod workbench;
