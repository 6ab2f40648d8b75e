//! What the broker starts with, and what it has to say about the file.

use std::{iter, path::Path};

use amqp_lab::{
    broker::Version,
    formats::{
        definitions::{self, Document},
        import,
    },
    live::server::Accounts,
    sim::{Scenario, Simulation},
    text::{self, Phrase, serve as words},
};

use crate::io::{self, Failure};

const MOST_PROBLEMS_TOLD: usize = 20;

pub struct Start {
    pub simulation: Simulation,
    pub accounts: Accounts,
    pub report: Vec<Phrase>,
}

impl Start {
    pub fn read(source: Option<&Path>, version: Option<Version>) -> Result<Self, Failure> {
        let (scenario, bytes) = match source {
            Some(source) => io::open_with_bytes(source, version)?,
            None => (Scenario::default().moved_to(version), Vec::new()),
        };
        let has_clients = scenario.clients().next().is_some();
        let notes = scenario.report_on(|note| note.kind.is_fault() || note.kind.is_unsimulated());
        let mut problems: Vec<_> = notes.into_iter().map(text::import::note).collect();
        let mut simulation = Simulation::live(scenario);
        // Only a refusal makes a step while the topology is declared.
        problems.extend(iter::from_fn(|| simulation.step(0)).map(|step| text::run::narrate(&step)));

        let untold = problems.len().saturating_sub(MOST_PROBLEMS_TOLD);
        let mut report = Vec::from_iter(has_clients.then(words::clients_left_out));
        report.extend((!problems.is_empty()).then(words::not_all_taken));
        report.extend(problems.into_iter().take(MOST_PROBLEMS_TOLD).map(words::listed));
        report.extend((untold > 0).then(|| words::listed(words::more_problems(untold))));
        Ok(Self { simulation, accounts: passwords(&bytes).unwrap_or_default(), report })
    }
}

fn passwords(file: &[u8]) -> Option<Accounts> {
    Some(definitions::passwords(&Document::parse(&import::text(file).ok()?).ok()?))
}
