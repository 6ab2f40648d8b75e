//! Scenarios, timelines and the workbench, without a browser. They are judged by facts, and `tests/text` checks the words.

#[macro_use]
mod run;

mod alarm;
mod charts;
mod clients;
mod connections;
mod crowds;
mod editing;
mod fault_report;
mod found_steps;
mod gallery;
mod growth;
mod limits;
mod moving;
#[path = "../course/overlaps.rs"]
mod overlaps;
mod patterns;
mod picture;
mod programs;
mod quorum;
mod reading;
mod remote;
mod remote_limits;
mod replay;
mod scaling;
mod setups;
mod show_me;
mod streams;
mod timeouts;
mod traffic;
mod workbench;
