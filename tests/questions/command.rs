//! `amqp-lab lint`, as a user calls it.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

fn lint(name: &str, file: &Value, language: &str) -> (Option<i32>, String) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, file.to_string()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_amqp-lab"))
        .args(["lint", "--lang", language])
        .arg(path)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn an_error_makes_the_status_one() {
    let file = json!({"queues": [{"name": "jobs\u{1b}", "durable": true, "arguments": {"x-dead-letter-exchange": "gone"}}]});
    let printed = "\
error: queue jobs\\u{1b}
  gone, the dead-letter exchange of jobs\\u{1b}, does not exist.
  What is rejected, expires or overflows there is lost, and nobody gets an error.
  Declare gone and bind a queue to it, or correct the name.

1 error, 0 warnings, 0 notes
";
    assert_eq!(lint("error.json", &file, "en"), (Some(1), printed.into()));
    assert!(lint("error.json", &file, "zh").1.contains("的死信交换机 gone 不存在"));
}

#[test]
fn a_warning_does_not() {
    let (status, printed) =
        lint("warning.json", &json!({"exchanges": [{"name": "x", "type": "topic", "durable": true}]}), "en");
    assert!(status == Some(0) && printed.starts_with("warning: exchange x\n"), "{printed}");
}

#[test]
fn an_entry_that_cannot_be_declared_is_an_error() {
    let binding = json!({"source": "amq.topic", "destination": "gone", "destination_type": "queue", "routing_key": "a"});
    let (status, printed) = lint("dangling.json", &json!({"bindings": [binding]}), "en");
    assert!(status == Some(1) && printed.contains("gone"), "{printed}");
}

#[test]
fn a_file_of_another_kind_is_bad_input() {
    assert_eq!(lint("other.json", &json!([1]), "en"), (Some(2), String::new()));
}
