//! The sentences in which `text` tells facts and problems.

// The tests of the simulation use the rest of it.
#[allow(dead_code, unused_macros)]
#[path = "../simulation/run.rs"]
mod run;
#[path = "../simulation/setups.rs"]
mod setups;

mod alarm;
mod bodies;
mod console;
mod errors;
mod fault_report;
mod lettering;
mod marking;
mod narration;
mod scenario_file;
mod wording;

use amqp_lab::text::{Language, run::narrate};

impl run::Run {
    #[track_caller]
    pub fn says(&self, sentence: &str) {
        let all: Vec<_> =
            self.0.steps(self.0.span()).map(|step| narrate(&step).plain(Language::English)).collect();
        assert!(all.iter().any(|said| said.contains(sentence)), "{sentence:?} is not in {all:#?}");
    }
}
