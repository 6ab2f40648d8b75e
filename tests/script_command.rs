//! `amqp-lab script`, as its users run it.

use std::{
    io::Write,
    process::{Command, Stdio},
};

/// The exit status, standard output and standard error.
fn play(options: &[&str], script: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_amqp-lab"));
    command
        .args(["script", "-"])
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn a_malformed_line_gets_its_number_and_cause_after_the_answers_before_it() {
    for (line, cause) in [
        (r#"{"do": "wait" "ms": 1}"#, "not JSON at column 15"),
        ("[]", "a step is a JSON object"),
        (r#"{"on": "p/1"}"#, r#""do" must name"#),
        (r#"{"on": "p/1", "do": "queue.make"}"#, r#""queue.make" is not a method"#),
        (r#"{"on": "p", "do": "basic.get"}"#, "a channel from 1 to 65535"),
        (r#"{"on": "p/1", "do": "basic.get", "qeueu": "q"}"#, "unknown field `qeueu`"),
        (r#"{"on": "p/1", "do": "basic.publish", "properties": {"priority": 256}}"#, "properties.priority"),
        (r#"{"do": "ctl", "args": "list_queues"}"#, "args: invalid type"),
        (r#"{"do": "wait", "ms": 9999999999999999}"#, "at most 100 years"),
    ] {
        let (status, output, problem) = play(&[], &format!("{{\"do\": \"restart\"}}\n\n{line}\n"));
        assert_eq!((status, output.as_str()), (2, "{}\n"), "{line}");
        assert!(problem.contains("line 3: ") && problem.contains(cause), "{problem}");
    }
}

#[test]
fn a_restart_is_explained_queue_by_queue() {
    let script = r#"{"on":"p/1","do":"queue.declare","queue":"kept","durable":true}
        {"on":"p/1","do":"queue.declare","queue":"gone"}
        {"on":"p/1","do":"basic.publish","routing_key":"kept","properties":{"delivery_mode":2}}
        {"on":"p/1","do":"basic.publish","routing_key":"kept"}
        {"do":"restart"}"#;
    let (_, english, _) = play(&["--explain"], script);
    assert!(
        english.contains("kept is durable, so it survives the restart, with 1 message. It loses message 2")
    );
    assert!(english.contains("Queue gone does not survive the restart, because it is not durable."));
    let (_, chinese, _) = play(&["--explain", "--lang", "zh"], script);
    assert!(chinese.contains("保留了 1 条消息。消息 2 丢失"), "{chinese}");
}

#[test]
fn a_publish_that_is_never_committed_does_not_vanish_unsaid() {
    let script = r#"{"on":"p/1","do":"tx.select"}
        {"on":"p/1","do":"basic.publish"}
        {"on":"p","do":"drop"}"#;
    assert!(play(&["--explain"], script).1.contains("Message 1 is lost: the channel of p closed"));
}

#[test]
fn a_failed_command_says_why_and_a_list_shows_its_rows() {
    let (status, output, _) = play(
        &["--explain"],
        "{\"do\":\"ctl\",\"args\":[\"add_user\",\"ada\"]}\n{\"do\":\"ctl\",\"args\":[\"list_users\"]}",
    );
    assert_eq!(status, 0);
    assert!(output.contains("Write add_user USER PASSWORD."), "{output}");
    assert!(output.contains("guest\t[administrator]"), "{output}");
}
