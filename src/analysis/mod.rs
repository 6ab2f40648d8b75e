//! What a broker holds, and questions about a scenario that the engine answers by running it.

mod as_played;
pub mod charts;
pub mod connections;
mod demonstration;
mod dispatch;
pub mod fault_report;
pub mod lint;
pub mod probe;
mod restoring;
pub mod sequence;
mod topology;
pub mod why;

pub use as_played::as_played;
pub use demonstration::{batches_unattended, demonstrate};
pub use dispatch::{Dispatch, DispatchRun};
pub use restoring::with_restored_bindings;
pub use topology::{Entry, Origin, Topology};
