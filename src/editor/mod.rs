//! What the page holds, and how gestures change it. Nothing here touches the DOM.

pub mod amount;
pub mod console;
mod experiment;
mod found_steps;
pub mod input;
pub mod inspector;
mod journey;
pub mod lab;
pub mod lesson_session;
pub mod live;
mod pace;
mod playback;
mod publish_form;
mod reading;
pub mod recipes;
mod samples;
pub mod sandbox;
pub mod sharing;
mod snapshot;
pub mod tables;
mod workbench;

pub use experiment::Experiment;
pub use found_steps::FoundSteps;
pub use journey::Journey;
pub use pace::FrameTime;
pub use playback::SPEEDS;
pub use publish_form::PublishFormState;
pub use samples::offered_samples;
pub use snapshot::Snapshot;
pub use workbench::{Command, Notice, Workbench};
