//! `amqp-lab script`.

use crate::{Call, call};

fn explained(script: &str, language: &str) -> String {
    call("script", &["-", "--explain", "--lang", language], script).printed()
}

#[test]
fn a_malformed_line_gets_its_number_and_cause_after_the_answers_before_it() {
    for (line, cause) in [
        (r#"{"do": "wait" "ms": 1}"#, "not JSON at column 15"),
        ("// next", "JSON has no comments"),
        ("[]", "a step is a JSON object"),
        (r#"{"on": "p/1"}"#, r#""do" must name"#),
        (r#"{"on": "p/1", "do": "queue.make"}"#, r#""queue.make" is not a method"#),
        (r#"{"on": "p", "do": "basic.get"}"#, "a channel from 1 to 65535"),
        (r#"{"on": "p/1", "do": "basic.get", "qeueu": "q"}"#, "unknown field `qeueu`"),
        (r#"{"on": "p/1", "do": "basic.publish", "properties": {"priority": 256}}"#, "properties.priority"),
        (r#"{"do": "ctl", "args": "list_queues"}"#, "args: invalid type"),
        (r#"{"do": "wait", "ms": 9999999999999999}"#, "at most 100 years"),
    ] {
        let Call { status, output, problems } =
            call("script", &["-"], format!("{{\"do\": \"restart\"}}\n\n{line}\n"));
        assert_eq!((status, output.as_str()), (2, "{}\n"), "{line}");
        assert!(problems.contains("line 3: ") && problems.contains(cause), "{problems}");
    }
}

#[test]
fn a_restart_is_explained_queue_by_queue() {
    let script = r#"{"on":"p/1","do":"queue.declare","queue":"kept","durable":true}
        {"on":"p/1","do":"queue.declare","queue":"gone"}
        {"on":"p/1","do":"basic.publish","routing_key":"kept","properties":{"delivery_mode":2}}
        {"on":"p/1","do":"basic.publish","routing_key":"kept"}
        {"do":"restart"}"#;
    let english = explained(script, "en");
    assert!(
        english.contains("kept is durable, so it survives the restart, with 1 message. It loses message 2")
    );
    assert!(english.contains("Queue gone does not survive the restart, because it is not durable."));
    let chinese = explained(script, "zh");
    assert!(chinese.contains("保留了 1 条消息。消息 2 丢失"), "{chinese}");
}

#[test]
fn a_publish_that_is_never_committed_does_not_vanish_unsaid() {
    let script = r#"{"on":"p/1","do":"tx.select"}
        {"on":"p/1","do":"basic.publish"}
        {"on":"p","do":"drop"}"#;
    assert!(explained(script, "en").contains("Message 1 is lost: the channel of p closed"));
}

#[test]
fn a_failed_command_says_why_and_a_list_shows_its_rows() {
    let script = r#"{"do":"ctl","args":["add_user","ada"]}
        {"do":"ctl","args":["list_users"]}"#;
    let output = explained(script, "en");
    assert!(output.contains("Write add_user USER PASSWORD."), "{output}");
    assert!(output.contains("guest\t[administrator]"), "{output}");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let script = r#"{"on":"p/1","do":"queue.declare","queue":"\u001b[2Jq"}
        {"do":"ctl","args":["list_queues"]}"#;
    let output = explained(script, "en");
    assert!(output.contains(r"\u{1b}[2Jq") && !output.contains('\u{1b}'), "{output:?}");
}

#[test]
fn an_array_and_other_line_ends_play_as_one_object_a_line_does() {
    let with_returns = include_str!("../fixtures/scripts/script-cr.jsonl");
    let clean = call("script", &["-"], with_returns.replace('\r', "\n")).printed();
    assert!(clean.lines().count() == 4 && clean.contains("hi there friend"), "{clean}");
    let array = include_str!("../fixtures/scripts/script-array.jsonl");
    let spread_out = array.trim().trim_matches(['[', ']']).replace("},", "}");
    for script in [with_returns, array, &spread_out] {
        assert_eq!(call("script", &["-"], script).printed(), clean, "{script}");
    }
    assert!(explained(array, "en").contains("  17  hello hands message 1 to c"));
}

#[test]
fn a_step_that_is_left_open_is_blamed_on_its_own_line() {
    call("script", &["-"], "{\"do\": \"restart\"\n{\"do\": \"restart\"}")
        .assert_bad_input("line 1: what begins here is not JSON at line 2, column 1");
    call("script", &["-"], "[\n{\"do\": \"restart\"},\n]")
        .assert_bad_input("line 3, column 1: trailing comma");
}
