//! Importing and exporting RabbitMQ's definitions.

mod exporting;
mod reading;
mod refusals;
mod round_trip;
mod running;
mod secrets;

use amqp_lab::{
    amqp::Address,
    formats::{
        definitions::{Export, Users},
        import,
    },
    sim::Scenario,
    text::{self, Language},
};

const LIBRARY: &str = include_str!("../fixtures/definitions/library.json");
const PLUGINS: &str = include_str!("../fixtures/definitions/plugins.json");

fn open(file: &str) -> Scenario {
    import::read(file.as_bytes()).unwrap()
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/fixtures/definitions/{name}.json")).unwrap()
}

fn export(scenario: &Scenario, users: Users) -> String {
    text::export::definitions(&Export::new(scenario, users), Language::English)
}

/// With the defaults.
fn exported(scenario: &Scenario) -> serde_json::Value {
    serde_json::from_str(&export(scenario, Users::LeftOut)).unwrap()
}

/// Each note of the export on a line.
fn export_notes(scenario: &Scenario, users: Users) -> String {
    let notes = Export::new(scenario, users).notes;
    notes.iter().map(|note| text::export::note(note).plain(Language::English) + "\n").collect()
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
