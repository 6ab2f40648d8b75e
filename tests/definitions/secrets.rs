//! No password gets as far as the scenario, which is all that is ever stored, linked or exported.

use amqp_lab::{amqp::Value, formats::scenario};
use serde_json::json;

use crate::{PLUGINS, at, open, report};

#[test]
fn a_secret_is_gone_wherever_it_hid() {
    let uri = "amqps://app:hunter2@broker.example/prod";
    let arguments = json!({
        "source": uri,
        "awkward": "see amqp://app:p/@ss hunter2@broker.example",
        "query": "https://hook.example/?user=a&password=hunter2&x=1",
        "database": "Server=db;Pwd=hunter2;",
        "x-api-key": "hunter2",
        "nested": [{"clientSecret": {"value": "hunter2"}, uri: 1}],
    });
    let file = json!({
        "users": [{"name": "a", "password": "hunter2"}, {"name": "b", "password_hash": "hunter2", "tags": 1}],
        "vhosts": [
            {"name": "one", "description": "log in as a with hunter2"},
            {"name": "two", "metadata": {"description": "Password: hunter22", "tags": [uri]}},
        ],
        "global_parameters": [{"name": "keys", "value": "hunter2"}],
        "parameters": [
            {"component": "shovel", "name": uri, "value": {"src-uri": uri, "other": "hunter2"}},
            {"component": "plugin", "name": "p", "value": "hunter2"},
        ],
        "policies": [{"name": "p", "pattern": "", "definition": {"federation-upstream": uri}}],
        "exchanges": [{"name": "x", "type": "headers", "arguments": arguments}, {"name": "y", "durable": uri}],
        "queues": [{"name": "q", "arguments": arguments, uri: 1}, {"name": "r", "arguments": {"x-queue-type": uri}}],
        "bindings": [
            {"source": "x", "destination": "q", "routing_key": uri, "arguments": arguments},
            {"source": "x", "destination": uri, "arguments": arguments},
        ],
        "amqp_lab": {"import_report": [{"remark": "refused", "about": "file", "details": [uri]}]},
        uri: "hunter2",
    });
    for file in [&file.to_string(), PLUGINS] {
        let written = scenario::write(&open(file));
        assert!(!written.contains("hunter2"), "{written}");
    }
    let scenario = open(&file.to_string());
    let kept = &scenario.queue(&at("q")).unwrap().arguments;
    assert_eq!(kept["source"], Value::text("amqps://broker.example/prod"));
    assert_eq!(kept["query"], Value::text("https://hook.example/?user=a&password=REMOVED&x=1"));
    assert!(report(&scenario).iter().any(|note| note.starts_with("Queue q: what looked like a password")));
}

#[test]
fn names_that_only_speak_of_passwords_stay() {
    let scenario = open(
        r#"{"users": [{"name": "guest", "password": "guest"}],
            "queues": [{"name": "guest.password", "arguments": {"owner": "ann@example.com", "needs-password": true}}]}"#,
    );
    let arguments = &scenario.queue(&at("guest.password")).unwrap().arguments;
    assert_eq!(Vec::from_iter(arguments.values()), [&Value::Bool(true), &Value::text("ann@example.com")]);
}
