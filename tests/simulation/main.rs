//! Scenarios, timelines and the workbench, without a browser.

mod aftermath;
mod charts;
mod clients;
mod connections;
mod console;
mod crowds;
mod editing;
mod gallery;
mod patterns;
mod picture;
mod replay;
mod run;
mod scenario_file;
mod traffic;
mod workbench;
