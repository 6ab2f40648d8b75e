//! Scenarios, timelines and the workbench, without a browser.

mod clients;
mod editing;
mod patterns;
mod picture;
mod replay;
mod run;
mod scenario_file;
mod workbench;
