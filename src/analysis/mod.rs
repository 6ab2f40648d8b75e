//! What a broker holds, and questions about a scenario that the engine answers by running it.

mod absence;
mod as_played;
mod as_seen;
pub mod charts;
pub mod connections;
mod demonstration;
mod dispatch;
pub mod fault_report;
pub mod features;
pub mod lint;
pub mod probe;
mod restoring;
pub mod sequence;
mod topology;
pub mod why;

use std::{collections::HashSet, hash::Hash};

pub use absence::Absence;
pub use as_played::as_played;
pub use as_seen::{AsSeen, Omission};
pub use demonstration::{batches_unattended, demonstrate, demonstrate_with_timeouts};
pub use dispatch::{Dispatch, DispatchRun};
pub use restoring::{is_left_out, with_restored_bindings};
pub use topology::{Origin, Topology, TopologyEntry};

/// Lists what is `found` already and all that `next` leads to from there, each once and the nearest first.
fn reachable<T: Clone + Eq + Hash>(mut found: Vec<T>, next: &mut dyn FnMut(&T) -> Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    found.retain(|node| seen.insert(node.clone()));
    let mut done = 0;
    while let Some(node) = found.get(done) {
        found.extend(next(node).into_iter().filter(|node| seen.insert(node.clone())));
        done += 1;
    }
    found
}
