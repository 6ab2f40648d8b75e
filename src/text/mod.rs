//! Facts and problems as sentences, in English and Simplified Chinese.
//!
//! Each subject has a catalogue (see [`phrase`]) with both languages side by side, and functions that
//! choose the entry for a fact. A few words that only one match needs stand there, in a `phrase!`.

#[macro_use]
mod phrase;

pub mod alarm;
pub mod api;
pub mod body;
pub mod broker;
pub mod charts;
pub mod cli;
pub mod code;
pub mod common;
pub mod console;
pub mod course;
pub mod edit;
pub mod editing;
pub mod event_filter;
pub mod export;
pub mod fault_report;
pub mod files;
pub mod gallery;
pub mod import;
pub mod inspector;
pub mod json;
pub mod keys;
pub mod lab;
pub mod lettering;
pub mod lint;
pub mod live;
pub mod moving;
pub mod node_card;
pub mod node_settings;
pub mod other_forms;
pub mod overview;
pub mod page;
pub mod panel;
pub mod patterns;
pub mod picture;
pub mod pipes;
pub mod programs;
pub mod protocol;
pub mod rejection;
pub mod route;
pub mod run;
pub mod sandbox;
pub mod scenario;
pub mod script;
#[cfg(feature = "cli")]
pub mod serve;
pub mod share;
pub mod shortcuts;
pub mod starters;
pub mod tables;

pub use phrase::{Arg, Language, Phrase, Span, Style};
