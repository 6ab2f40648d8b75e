//! Scenarios, timelines and the workbench, without a browser.

mod alarm;
mod charts;
mod clients;
mod connections;
mod console;
mod crowds;
mod editing;
mod fault_report;
mod gallery;
mod growth;
mod patterns;
mod picture;
mod replay;
mod run;
mod scaling;
mod scenario_file;
mod traffic;
mod wording;
mod workbench;
