//! Files that the lab can make sense of, and that a new broker cannot. RabbitMQ 4.2.5 was given each kind.

use std::rc::Rc;

use amqp_lab::{
    analysis::lint::{Issue, Severity, lint_file},
    text::{self, Language},
};
use serde_json::json;

use crate::{fixture, open};

/// The first sentence of each finding of this severity that is about the file itself.
fn found(file: &str, severity: Severity) -> Vec<String> {
    let findings = lint_file(Rc::new(open(file))).into_iter().filter(|it| it.severity() == severity);
    let of_the_file = findings.filter(|it| matches!(it.issue, Issue::StopsImport(_) | Issue::AtBoot(_)));
    of_the_file.map(|it| text::lint::explain(&it.issue)[0].plain(Language::English)).collect()
}

fn with_hash(hash: serde_json::Value) -> String {
    json!({"users": [{"name": "u", "tags": [], "password_hash": hash}]}).to_string()
}

#[test]
fn what_rabbitmq_refuses_is_an_error() {
    for (file, cause) in [
        (&*fixture("ha-mode"), "Policy mirror: RabbitMQ 4 has no mirrored queues, and refuses ha-mode."),
        (&fixture("mirrored-3.13"), "Policy ha: RabbitMQ 4 has no mirrored queues"),
        (&fixture("bad-hash"), "User grocer: its password_hash is not in base64."),
        (&fixture("internal-exchange-omitted"), "Exchange inner: has bindings but is not in the file"),
        (&with_hash(json!("YWI")), "User u: its password_hash"),
        (&with_hash(json!("YW-_")), "User u: its password_hash"),
        (&with_hash(json!(null)), "User u: its password_hash"),
        (
            r#"{"users": [{"name": "u", "tags": [], "password": "a", "password_hash": "YWJj"}]}"#,
            "User u: has both",
        ),
        (r#"{"users": [{"name": "u", "password": "a"}]}"#, "User u: has no tags."),
        (r#"{"users": null, "queues": []}"#, "The file: RabbitMQ's import takes no null for users"),
        (r#"{"queues": [{"name": "q", "arguments": null}]}"#, "Queue q: RabbitMQ's import takes no null"),
        (
            r#"{"queues": [{"name": "q", "arguments": {"a": [null]}}]}"#,
            "Queue q: RabbitMQ's import takes no null",
        ),
        (r#"{"queues": [{"name": "q", "durable": "true"}]}"#, "Queue q: durable is taken to be true"),
        (r#"{"exchanges": [{"name": "x"}]}"#, "Exchange x: type is taken to be direct"),
        (r#"{"queues": [{"name": "q", "vhost": "v"}]}"#, "Virtual host v: is used but not listed"),
        (
            r#"{"vhosts": [{"name": "/"}], "queues": [{"name": "q"}]}"#,
            "The file: entries of queues have no vhost",
        ),
    ] {
        let errors = found(file, Severity::Error);
        assert!(matches!(&errors[..], [only] if only.starts_with(cause)), "{file}: {errors:?}");
    }
}

#[test]
fn what_rabbitmq_takes_is_not() {
    let hashes = ["", "YWI=", "YWJ=", "YW Jj\n"].map(|hash| with_hash(json!(hash)));
    let others = [
        r#"{"users": [{"name": "u", "tags": ""}, {"name": "v", "administrator": true}]}"#,
        r#"{"exchanges": [{"name": "x", "type": "direct", "durable": "true"}]}"#,
        r#"{"queues": [{"name": "q", "arguments": []}]}"#,
    ];
    let fixtures = ["federated-broker", "no-users", "no-vhosts", "library"].map(fixture);
    for file in hashes.into_iter().chain(fixtures).chain(others.map(String::from)) {
        assert_eq!(found(&file, Severity::Error), [""; 0], "{file}");
    }
}

#[test]
fn what_fails_only_at_boot_is_a_note() {
    let notes = |name| found(&fixture(name), Severity::Note);
    assert!(matches!(&notes("no-users")[..], [users] if users.ends_with("so nobody can log in.")));
    assert!(
        matches!(&notes("no-vhosts")[..], [_, vhost] if vhost.ends_with("has no /, and does not start."))
    );
    assert_eq!(notes("federated-broker"), [""; 0]);
}
