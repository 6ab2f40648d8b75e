//! No password gets as far as the scenario, which is all that is ever stored, linked or exported.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Message, Properties, Value},
    analysis::probe::Probe,
    formats::{code::Target, definitions::Users, scenario},
    sim::{Scenario, Simulation},
    text::{Language, code::program},
};
use serde_json::{Value as Json, json};

use crate::{PLUGINS, at, export, export_notes, exported, fixture, open, report};

/// Storage and links hold the first of these.
fn all_that_is_written(scenario: &Scenario) -> String {
    scenario::write(scenario) + &all_exports(scenario)
}

fn all_exports(scenario: &Scenario) -> String {
    let programs = Target::ALL.map(|target| program(scenario, target, Language::English).to_string());
    programs.concat() + &export(scenario, Users::Included)
}

/// The queues that a message reaches once the scenario has been stored and opened, and whether that is sure.
fn route(scenario: &Scenario, exchange: &'static str, key: &'static str, headers: Json) -> (String, bool) {
    let simulation = Simulation::new(Rc::new(scenario::parse(&scenario::write(scenario)).unwrap()));
    let properties =
        Properties { headers: serde_json::from_value(headers).unwrap(), ..Properties::default() };
    let message =
        Message { exchange: exchange.into(), routing_key: key.into(), properties, ..Message::default() };
    let probe = Probe::send(&simulation, &"/".into(), message).unwrap();
    (probe.reached().iter().map(|it| it.as_str()).collect::<Vec<_>>().join(" "), probe.is_certain())
}

fn binding(source: &str, queue: &str, key: &str, arguments: Json) -> Json {
    json!({"source": source, "destination": queue, "destination_type": "queue", "routing_key": key, "arguments": arguments})
}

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
        let written = all_that_is_written(&open(file));
        assert!(!written.contains("hunter2"), "{written}");
    }
    let scenario = open(&file.to_string());
    let kept = &scenario.queue(&at("q")).unwrap().arguments;
    assert_eq!(kept["source"], Value::text("amqps://<hidden>@broker.example/prod"));
    assert_eq!(kept["query"], Value::text("https://hook.example/?user=a&password=<hidden>&x=1"));
    assert!(report(&scenario).iter().any(|note| note.starts_with("Queue q: what looked like a secret")));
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

#[test]
fn tokens_authorizations_and_keys_are_recognised() {
    let login = "YXBwOk1VU1QtTk9ULUxFQUs=";
    let arguments = [
        ("refreshToken", "MUST-NOT-LEAK"),
        ("X-Auth", "MUST-NOT-LEAK"),
        ("db_pass", "MUST-NOT-LEAK"),
        ("ssh_private_key_pem", "MUST-NOT-LEAK"),
        ("api-keys", "MUST-NOT-LEAK"),
        ("数据库密码", "MUST-NOT-LEAK"),
        ("a", "Bearer MUST-NOT-LEAK"),
        ("a", &format!("Basic {login}")),
        ("a", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.MUST-NOT-LEAK"),
        ("a", "-----BEGIN RSA PRIVATE KEY-----\nMUST-NOT-LEAK\n-----END RSA PRIVATE KEY-----"),
        ("a", "https://example.com/?a=1&access_token=MUST-NOT-LEAK#top"),
        ("a", "https://example.com/?key=MUST-NOT-LEAK"),
        ("a", "https://example.com/?sv=1&sig=MUST-NOT-LEAK"),
        ("a", "https://MUST-NOT-LEAK@example.com/repository"),
        ("a", r#"{"user": "app", "password": "MUST-NOT-LEAK"}"#),
        ("a", "Authorization: Token MUST-NOT-LEAK"),
    ];
    let files = arguments
        .map(|(name, value)| json!({"queues": [{"name": "q", "arguments": {name: value}}]}).to_string());
    for file in files.into_iter().chain([fixture("plainly-named-secrets")]) {
        let scenario = open(&file);
        let written = all_that_is_written(&scenario);
        assert!(!written.contains("MUST-NOT-LEAK") && !written.contains(login), "{file}");
        assert!(!written.contains("<hidden:"), "nothing compares it, so it needs no fingerprint: {file}");
        assert_eq!(exported(&scenario)["queues"], json!([]), "{file}");
    }
}

#[test]
fn what_only_looks_like_a_secret_is_exported() {
    let arguments = json!({
        "bypass": "cache", "max-tokens": 5, "token-type": "access", "status": "REMOVED", "password": "",
        "help": "https://wiki.example:8080/queues or ops@example.com", "x-dead-letter-routing-key": "token=expired",
    });
    let bindings = [binding("amq.topic", "token", "token=renewed.#", arguments.clone())];
    let file = exported(&open(&json!({"queues": [{"name": "token"}], "bindings": bindings}).to_string()));
    assert_eq!(file["bindings"][0]["arguments"], arguments);
    assert_eq!(file["bindings"][0]["routing_key"], "token=renewed.#");
}

#[test]
fn a_description_is_left_alone_unless_it_holds_a_secret() {
    let described = |description: &str| {
        let users = json!([{"name": "guest", "password": "guest"}, {"name": "app", "password": "pear"}]);
        open(&json!({"users": users, "vhosts": [{"name": "v", "description": description}]}).to_string())
    };
    for plain in [
        "auth token service",
        "Password resets for guest users",
        "Auth: Basic RabbitMQ setup",
        "密码重置服务",
        "appears",
    ] {
        assert_eq!(exported(&described(plain))["vhosts"][0]["metadata"]["description"], plain);
    }
    for telling in [
        "app logs in with pear",
        "the password is plum",
        "API key plum123 for tests",
        "token=plum",
        "密码是plum",
    ] {
        let scenario = described(telling);
        let written = all_that_is_written(&scenario);
        assert!(!written.contains("plum") && !written.contains("pear"), "{telling}");
        assert_eq!(exported(&scenario)["vhosts"], json!([]), "{telling}");
        assert!(
            export_notes(&scenario, Users::LeftOut).contains("Virtual host v: left out, as it had a secret")
        );
    }
}

#[test]
fn a_hidden_secret_still_routes_by_its_real_value() {
    let hook = "https://example.com/in?token=MUST-NOT-LEAK";
    let bindings = [
        binding("amq.headers", "a", "", json!({"api-key": "MUST-NOT-LEAK-1"})),
        binding("amq.headers", "a", "", json!({"api-key": "MUST-NOT-LEAK-2"})),
        binding("amq.headers", "b", "", json!({"api-key": "MUST-NOT-LEAK-2"})),
        binding("amq.headers", "c", "", json!({"x-match": "any", "secret": 90210, "callback": hook})),
        binding("amq.direct", "a", hook, json!({})),
        binding("amq.topic", "a", hook, json!({})),
        binding("amq.topic", "b", "*.*", json!({})),
    ];
    let queues = ["a", "b", "c"].map(|name| json!({"name": name}));
    let scenario = open(&json!({"queues": queues, "bindings": bindings}).to_string());
    for (exchange, key, headers, reached) in [
        ("amq.headers", "", json!({"api-key": "MUST-NOT-LEAK-1"}), "a"),
        ("amq.headers", "", json!({"api-key": "MUST-NOT-LEAK-2"}), "a b"),
        ("amq.headers", "", json!({"api-key": "other"}), ""),
        ("amq.headers", "", json!({"api-key": "REMOVED"}), ""),
        ("amq.headers", "", json!({"secret": 90210}), "c"),
        ("amq.headers", "", json!({"secret": "90210"}), ""),
        ("amq.headers", "", json!({"callback": hook}), "c"),
        ("amq.headers", "", json!({"callback": "https://example.com/in?token=other"}), ""),
        ("amq.direct", hook, json!({}), "a"),
        ("amq.direct", "https://example.com/in?token=other", json!({}), ""),
        ("amq.topic", hook, json!({}), "a b"),
    ] {
        assert_eq!(
            route(&scenario, exchange, key, headers.clone()),
            (reached.into(), true),
            "{key} {headers}"
        );
    }
    let written = all_that_is_written(&scenario);
    assert!(!written.contains("MUST-NOT-LEAK") && !written.contains("90210"), "{written}");
    assert_eq!(exported(&scenario)["bindings"].as_array().unwrap().len(), 1);
    assert!(!export(&scenario, Users::LeftOut).contains("<hidden:"));
}

#[test]
fn no_mark_is_written_into_a_broker_even_once_the_report_is_cleared() {
    for name in ["federated-broker", "plainly-named-secrets"] {
        let mut scenario = open(&fixture(name));
        assert!(!all_exports(&scenario).contains("<hidden"), "{}", all_exports(&scenario));
        scenario.clear_report();
        assert!(!all_exports(&scenario).contains("<hidden"), "{}", all_exports(&scenario));
        assert!(export_notes(&scenario, Users::LeftOut).contains("left out, as it had a secret in it"));
    }
}

#[test]
fn a_stored_scenario_whose_secrets_were_erased_does_no_harm_and_claims_nothing() {
    let erased =
        json!({"source": "amq.headers", "destination": "plain", "arguments": {"api-key": "REMOVED"}});
    let redacted = |about| json!({"remark": "redacted", "about": about});
    let stored = json!({
        "version": 1,
        "vhosts": [{"name": "described", "tags": ["prod"]}],
        "queues": [
            {"name": "plain"},
            {"name": "hook", "arguments": {"url": "https://example.com/?password=REMOVED"}},
            {"name": "source", "arguments": {"uri": "amqp://broker.example"}},
        ],
        "bindings": [erased],
        "import_report": [
            redacted(json!({"vhost": "described"})),
            redacted(json!({"node": {"queue": {"vhost": "/", "name": "source"}}})),
            redacted(json!({"binding": erased})),
        ],
    });
    let scenario = open(&stored.to_string());
    let file = exported(&scenario);
    assert_eq!((&file["vhosts"], &file["bindings"]), (&json!([]), &json!([])));
    assert_eq!(Vec::from_iter(file["queues"].as_array().unwrap().iter().map(|it| &it["name"])), ["plain"]);
    assert!(!all_exports(&scenario).contains("REMOVED"));
    assert_eq!(route(&scenario, "amq.headers", "", json!({"api-key": "tenant-7"})), (String::new(), false));
}
