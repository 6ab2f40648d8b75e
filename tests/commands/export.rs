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
    let definitions: Value =
        serde_json::from_str(&export(&["topic", "--to", "definitions"]).printed()).unwrap();
    assert_eq!(definitions["exchanges"][0]["name"], "animals");
    export(&["topic", "--to", "cobol"]).assert_bad_input("definitions, python, java, node");
    assert!(export(&["simple", "--to", "node", "--lang", "zh"]).printed().contains("// 消费者 receiver"));
}
