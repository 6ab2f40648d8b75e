//! `amqp-lab export`.

use std::{env, fs};

use serde_json::Value;

use crate::{Call, call};

fn export(arguments: &[&str]) -> Call {
    call("export", arguments, "")
}

/// After a deliberate change: `UPDATE_PROGRAMS=1 cargo test --test commands`, then `./dev conform exports`.
#[test]
fn it_prints_the_programs_that_are_on_file() {
    for (name, language, file) in [
        ("simple", "python", "simple.py"),
        ("rpc", "python", "rpc.py"),
        ("pubsub", "java", "pubsub.java"),
        ("poison", "java", "poison.java"),
        ("retry", "node", "retry.mjs"),
        ("tests/fixtures/exports/every-client.json", "node", "every-client.mjs"),
        ("tests/fixtures/exports/awkward-text.json", "node", "awkward-text.mjs"),
    ] {
        let path = format!("tests/fixtures/programs/{file}");
        let printed = export(&[name, "--to", language]).printed();
        if env::var_os("UPDATE_PROGRAMS").is_some() {
            fs::write(&path, &printed).unwrap();
        }
        assert_eq!(printed, fs::read_to_string(path).unwrap(), "{file}");
    }
}

#[test]
fn it_prints_definitions_and_names_the_formats_it_has() {
    let called = export(&["topic", "--to", "definitions"]);
    let definitions: Value = serde_json::from_str(&called.output).unwrap();
    assert!(called.status == 0 && called.problems.contains("definitions have no clients"), "{called:?}");
    assert_eq!(definitions["exchanges"][0]["name"], "animals");
    export(&["topic", "--to", "cobol"]).assert_bad_input("definitions, python, java, node");
    assert!(export(&["simple", "--to", "node", "--lang", "zh"]).printed().contains("// 消费者 receiver"));
}

#[test]
fn users_are_left_out_unless_asked_for_and_all_that_is_left_out_is_named() {
    let plugins = ["tests/fixtures/definitions/plugins.json", "--to", "definitions"];
    let users =
        |called: &Call| serde_json::from_str::<Value>(&called.output).unwrap()["users"][0]["name"].clone();
    let plain = export(&plugins);
    assert_eq!((plain.status, users(&plain)), (0, Value::Null));
    for name in ["user ops", "--with-users", "to-billing", "east", "Queue timed", "ratings"] {
        assert!(plain.problems.contains(name), "{name}: {plain:?}");
    }
    let asked = export(&[&plugins[..], &["--with-users"]].concat());
    assert!(users(&asked) == "ops" && asked.problems.contains("The import clears"), "{asked:?}");
    export(&["simple", "--to", "node", "--with-users"]).assert_bad_input("only with --to definitions");
}
