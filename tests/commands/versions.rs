//! `--rabbitmq`, and the version that a file names.

use serde_json::{Value, json};

use crate::call;

fn definitions(release: &str) -> String {
    json!({"rabbitmq_version": release, "queues": [{"name": "q", "durable": false, "auto_delete": false}]})
        .to_string()
}

fn queues_reached(file: &str, flags: &[&str]) -> Value {
    let told = call("route", &[&["-", "--exchange", "", "--key", "q", "--json"], flags].concat(), file);
    serde_json::from_str::<Value>(&told.output).unwrap()["queues"].take()
}

#[test]
fn definitions_of_4_3_or_later_are_4_3() {
    for release in ["3.13.7", "4.2.5", "", "next"] {
        assert_eq!(queues_reached(&definitions(release), &[]), json!(["q"]), "{release}");
    }
    for release in ["4.3.0", "4.3.0-rc.1", "4.10.2", "5.0.0"] {
        assert_eq!(queues_reached(&definitions(release), &[]), json!([]), "{release}");
    }
}

#[test]
fn the_flag_overrides_the_file() {
    let scenario =
        |version| json!({"version": 1, "rabbitmq": version, "queues": [{"name": "q", "durable": false}]});
    for file in
        [definitions("4.2.5"), definitions("4.3.5"), scenario("4.2").to_string(), scenario("4.3").to_string()]
    {
        assert_eq!(queues_reached(&file, &["--rabbitmq", "4.2"]), json!(["q"]), "{file}");
        assert_eq!(queues_reached(&file, &["--rabbitmq", "4.3"]), json!([]), "{file}");
    }
}

#[test]
fn every_command_that_plays_or_judges_takes_it() {
    let file = "tests/fixtures/findings/refused-by-4.3.json";
    let script = r#"{"on": "p/1", "do": "queue.declare", "queue": "q"}"#;
    for (command, arguments, sign) in [
        ("run", &[file][..], "541 INTERNAL_ERROR"),
        ("lint", &[file], "error: queue q"),
        ("export", &[file, "--to", "python"], "q is left out, because the broker refuses it"),
        ("script", &["-"], "transient_nonexcl_queues"),
    ] {
        let input = if command == "script" { script } else { "" };
        let on = |version| call(command, &[arguments, &["--rabbitmq", version]].concat(), input).output;
        assert!(on("4.3").contains(sign) && !on("4.2").contains(sign), "{command}: {}", on("4.3"));
    }
}

#[test]
fn a_version_that_is_not_simulated_is_bad_input() {
    call("run", &["simple", "--rabbitmq", "3.13"], "").assert_bad_input("use 4.2 or 4.3");
    call("lint", &["-"], r#"{"version": 1, "rabbitmq": "4.4"}"#).assert_bad_input("use 4.2 or 4.3");
}

#[test]
fn an_export_names_its_version_and_is_read_back_as_that() {
    for (version, release) in [("4.2", "4.2.5"), ("4.3", "4.3.5")] {
        let first = call("export", &["topic", "--to", "definitions", "--rabbitmq", version], "").output;
        let second = call("export", &["-", "--to", "definitions"], first).output;
        assert_eq!(serde_json::from_str::<Value>(&second).unwrap()["rabbitmq_version"], release);
    }
}

#[test]
fn python_shares_an_exclusive_queue_as_a_durable_one() {
    let program =
        call("export", &["tests/fixtures/exports/shared-exclusive-queue.json", "--to", "python"], "")
            .printed();
    assert!(program.contains(r#"queue_declare("q", durable=True, auto_delete=True)"#), "{program}");
}

#[test]
fn match_warns_of_a_third_hash() {
    let told = call("match", &["#.a.#.b.#.c", "a.b.c"], "").printed();
    assert!(told.contains("RabbitMQ 4.3 refuses to bind") && told.contains("Change to #.a.#.c"), "{told}");
    let told = call("match", &["a.#.#.#", "a"], "").printed();
    assert!(told.contains("RabbitMQ 4.3 refuses to bind") && told.contains("just what one # does"), "{told}");
    assert!(!call("match", &["#.a.#.c#", "a.c#"], "").printed().contains("4.3"));
}
