//! `amqp-lab route`, as a user calls it.

use std::process::{Command, Output};

use serde_json::{Value, json};

/// The first word is the fixture's name.
fn call(command: &str, line: &str) -> Output {
    let (fixture, arguments) = line.split_once(' ').unwrap();
    let file = format!("{}/tests/fixtures/definitions/{fixture}.json", env!("CARGO_MANIFEST_DIR"));
    Command::new(env!("CARGO_BIN_EXE_amqp-lab"))
        .args([command, &file])
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

fn printed(line: &str) -> String {
    let output = call("route", line);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn answer(line: &str) -> Value {
    serde_json::from_str(&printed(&format!("{line} --json"))).unwrap()
}

#[test]
fn the_queues_are_a_sorted_list() {
    for (question, queues) in [
        ("--exchange loans --key book.late", json!(["loans", "overdue"])),
        ("--exchange loans --key -x", json!(["lost property"])),
        ("--exchange= --key rare", json!(["rare"])),
        ("--exchange years --vhost archive --key 1999", json!(["旧书"])),
        ("--exchange years --vhost archive", json!([])),
        ("--exchange shelves --header floor=3", json!(["rare"])),
        ("--exchange shelves --header a=b=c --header signed=true", json!(["rare"])),
        ("--exchange shelves --header floor=3.0", json!(["lost property"])),
        ("--exchange shelves --header floor=03", json!(["lost property"])),
    ] {
        let answer = answer(&format!("library {question}"));
        assert_eq!((&answer["queues"], &answer["certain"]), (&queues, &json!(true)), "{question}");
    }
}

#[test]
fn it_says_why_and_why_not() {
    assert_eq!(
        printed("library --exchange loans --key book.due"),
        "A message to loans with book.due reaches 1 queue: loans.

It would be routed to loans:
  loans → loans: book.# matches book.due.

It would not be routed to overdue:
  loans → overdue: *.late does not match book.due.

It would not be routed to lost property:
  A binding of loans matches, so its alternate exchange strays is not tried.
"
    );
    assert!(
        printed("library --exchange loans --queue rare").ends_with("No binding leads there from loans.\n")
    );
    assert!(printed("library --exchange loans --lang zh").contains("会到达 1 个队列"));
    assert!(printed("plugins --exchange rides --key ride.rated").contains("as there is no queue ratings"));
}

#[test]
fn a_route_through_an_unknown_type_cannot_be_known() {
    let question = "plugins --exchange rides --key ride.started";
    assert!(printed(question).contains("Whether it is routed to shard-1 cannot be known"));
    let unsure = answer(question);
    assert_eq!((&unsure["queues"], &unsure["certain"]), (&json!(["history"]), &json!(false)));
    assert_eq!(unsure["unknown"], json!([{"exchange": "by-driver", "type": "x-consistent-hash"}]));
    assert_eq!(answer("plugins --exchange rides --key ride.ended")["certain"], true);
}

#[test]
fn a_question_that_has_no_answer_exits_2_with_a_hint() {
    for (question, hint) in [
        ("--exchange laons", "no exchange laons in virtual host /. The nearest name is loans."),
        ("--exchange years --vhost Archiv", "no virtual host Archiv. The nearest name is archive."),
        ("--exchange yeras", "There is years in archive; choose with --vhost."),
        ("--exchange loans --queue overdu", "The nearest name is overdue."),
        ("--exchange amq.default", "use --exchange ''"),
        ("--exchange strays", "strays is internal"),
        ("--exchange loans --header CC=a", "not a list"),
        ("--exchange loans --header floor", "write it as NAME=VALUE"),
    ] {
        let output = call("route", &format!("library {question}"));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{question}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(hint), "{output:?}");
    }
}

#[test]
fn lint_prints_the_report() {
    let told = String::from_utf8(call("lint", "plugins --lang en").stdout).unwrap();
    assert!(
        told.contains("there is no queue ratings") && told.contains("  Queue history: a stream."),
        "{told}"
    );
}

#[test]
fn an_unreadable_entry_is_a_warning() {
    let output = call("route", "misspelt --exchange amq.fanout --json");
    let warning = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && warning.contains("line 3, column 16 is left out: destination_type"),
        "{output:?}"
    );
}
