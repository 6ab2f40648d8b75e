//! Importing and exporting RabbitMQ's definitions.

mod exporting;
mod reading;

mod running;
mod secrets;

use amqp_lab::{
    amqp::Address,
    formats::import,
    sim::Scenario,
    text::{self, Language},
};

const LIBRARY: &str = include_str!("../fixtures/definitions/library.json");
const PLUGINS: &str = include_str!("../fixtures/definitions/plugins.json");

fn open(file: &str) -> Scenario {
    import::read(file.as_bytes()).unwrap()
}

fn at(name: &'static str) -> Address {
    Address::in_default_vhost(name.into())
}

fn report(scenario: &Scenario) -> Vec<String> {
    scenario.import_report.iter().map(|note| text::import::note(note).plain(Language::English)).collect()
}

/// The report has these notes and no others, each given by how it begins.
#[track_caller]
fn assert_report(scenario: &Scenario, beginnings: &[&str]) {
    let report = report(scenario);
    let agrees = report.iter().zip(beginnings).all(|(note, beginning)| note.starts_with(beginning));
    assert!(agrees && report.len() == beginnings.len(), "{report:#?}");
}
