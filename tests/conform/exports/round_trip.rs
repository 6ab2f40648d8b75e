//! Whether a broker's own definitions, taken through the lab and imported again, change nothing but the edits.

use std::{collections::BTreeSet, fs, path::Path};

use amqp_lab::{
    amqp::Address,
    formats::{definitions::Users, import, scenario},
    sim::{QueueSpec, Scenario},
};
use serde_json::Value;

use super::{definitions::import_over, judge};
use crate::node;

/// It has one of each thing that an import could overwrite or double.
const BROKER: &str = include_str!("../../fixtures/definitions/broker-in-use.json");
const ADMINISTRATOR: [&str; 2] = ["admin", "MUST-NOT-LEAK-admin"];

/// Each entry of the broker's definitions, after the name of its section.
type Entries = BTreeSet<String>;

pub fn check() -> Vec<bool> {
    node::wipe();
    let broker = serde_json::from_str(BROKER).expect("it is JSON");
    node::api("POST", &["definitions"], broker).expect("RabbitMQ takes the fixture");
    let verdicts = vec![
        judge("The management UI's export, there and back", unedited(&download(&["definitions"]))),
        judge("An export of one virtual host, there and back", unedited(&download(&["definitions", "shop"]))),
        judge("The export of rabbitmqctl, there and back", unedited(&export_with_rabbitmqctl())),
        judge("An export with one more queue", edited()),
        judge("An export with users, and what its warning says", with_users()),
    ];
    node::api("DELETE", &["vhosts", "shop", "deletion", "protection"], Value::Null);
    verdicts
}

fn unedited(file: &str) -> Result<(), String> {
    match &changes_made_by(&through_the_lab(file)?)?[..] {
        [] => Ok(()),
        changes => Err(changes.join("\n  ")),
    }
}

fn edited() -> Result<(), String> {
    let mut scenario = through_the_lab(&download(&["definitions"]))?;
    scenario.queues.push(QueueSpec::durable(Address::in_default_vhost("drawn-in-the-lab".into())));
    match &changes_made_by(&scenario)?[..] {
        [only] if only.starts_with("gained queues") && only.contains("drawn-in-the-lab") => Ok(()),
        changes => Err(format!("not just that queue: {changes:#?}")),
    }
}

fn with_users() -> Result<(), String> {
    let before = entries();
    import_over(&through_the_lab(&download(&["definitions"]))?, Users::Included)?;
    let others =
        Vec::from_iter(changes(&before, &entries()).into_iter().filter(|it| !it.contains("password_hash")));
    if can_log_in() {
        return Err("the password is not cleared, so the warning is wrong".into());
    }
    if others.is_empty() { Ok(()) } else { Err(others.join("\n  ")) }
}

/// Imported, stored and opened again.
fn through_the_lab(file: &str) -> Result<Scenario, String> {
    let stored = scenario::write(&import::read(file.as_bytes()).map_err(|why| format!("{why:?}"))?);
    if stored.contains("MUST-NOT-LEAK") {
        return Err(format!("a secret is stored: {stored}"));
    }
    scenario::parse(&stored).map_err(|why| format!("{why:?}"))
}

fn changes_made_by(scenario: &Scenario) -> Result<Vec<String>, String> {
    let before = entries();
    import_over(scenario, Users::LeftOut)?;
    if can_log_in() { Ok(changes(&before, &entries())) } else { Err("admin can no longer log in".into()) }
}

fn changes(before: &Entries, after: &Entries) -> Vec<String> {
    let lost = before.difference(after).map(|entry| format!("lost {entry}"));
    lost.chain(after.difference(before).map(|entry| format!("gained {entry}"))).collect()
}

/// Entries that are written alike, such as bindings that differ only in a number's type, are counted.
fn entries() -> Entries {
    let all = node::api("GET", &["definitions"], Value::Null).expect("guest can log in");
    let mut entries = Entries::new();
    for (section, list) in all.as_object().into_iter().flatten() {
        for entry in list.as_array().into_iter().flatten() {
            (1..).find(|count| entries.insert(format!("{section} {entry} ({count})")));
        }
    }
    entries
}

fn can_log_in() -> bool {
    node::rabbitmqctl(&[&["authenticate_user"][..], &ADMINISTRATOR].concat())["method"] == "ctl.ok"
}

fn download(path: &[&str]) -> String {
    node::api("GET", path, Value::Null).expect("guest can log in").to_string()
}

fn export_with_rabbitmqctl() -> String {
    let file = Path::new(&node::setting("CONFORM_HOME")).join("definitions.json");
    node::rabbitmqctl(&["export_definitions", &file.to_string_lossy()]);
    fs::read_to_string(file).expect("rabbitmqctl has written it")
}
