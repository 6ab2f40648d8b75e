//! Scenarios, timelines and the workbench, without a browser.

mod clients;
mod editing;
mod gallery;
mod patterns;
mod picture;
mod replay;
mod run;
mod scenario_file;
mod workbench;
