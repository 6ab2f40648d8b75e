//! How time and memory grow with a run and with a topology.
//!
//! Arguments pick among `seek`, `import` and `memory`, and with none it does all three. `survey` looks
//! for growing memory in many other kinds of run, or in those that are named after it.

#[path = "../common/mod.rs"]
mod common;
mod import;
mod memory;
mod seek;
mod survey;

use common::milliseconds;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const FIGURES: [(&str, fn()); 3] =
    [("seek", seek::measure), ("import", import::measure), ("memory", memory::measure)];

fn main() {
    let arguments = common::arguments();
    if let Some(("survey", runs)) = arguments.split_first().map(|(first, rest)| (first.as_str(), rest)) {
        return survey::measure(runs);
    }
    if arguments.is_empty() {
        FIGURES.iter().for_each(|(_, measure)| measure());
    }
    for argument in arguments {
        FIGURES
            .iter()
            .find(|(name, _)| *name == argument)
            .expect("the figures are seek, import and memory")
            .1();
    }
}

/// The most bytes that were allocated at once during the work, above those from before it.
fn peak_of(work: impl FnOnce()) -> usize {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    work();
    HEAP.peak_usage() - before
}

fn megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
