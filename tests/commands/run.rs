//! `amqp-lab run`.

use crate::call;

fn printed(arguments: &[&str], input: &[u8]) -> String {
    call("run", arguments, input).printed()
}

/// The browser's tests hold the wasm to the same file.
#[test]
fn a_pattern_is_narrated_step_by_step() {
    assert_eq!(printed(&["rpc"], b""), include_str!("../fixtures/rpc-narration.txt"));
}

#[test]
fn every_pattern_delivers_in_both_languages() {
    for pattern in ["simple", "work", "pubsub", "routing", "topic", "rpc"] {
        assert!(printed(&[pattern], b"").contains("receives message 1 "), "{pattern}");
        assert!(printed(&[pattern, "--lang", "zh"], b"").contains("收到消息 1，"), "{pattern}");
    }
}

#[test]
fn a_file_saved_on_windows_plays_the_same() {
    let file = include_str!("../fixtures/scenario-v1.json");
    let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = printed(&["-"], file.as_bytes());
    assert!(clean.contains("shop pairs reply 4"));
    assert_eq!([printed(&["-"], windows.as_bytes()), printed(&["-"], &utf16)], [clean.clone(), clean]);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let file = r#"{"version": 1, "producers": [{"name": "\u001b[2J\np", "samples": [{}]}]}"#;
    assert!(printed(&["-"], file.as_bytes()).starts_with(r"  0.0 s  \u{1b}[2J\np publishes"));
}

#[test]
fn bad_input_exits_2_with_its_cause() {
    for (argument, input, cause) in [
        ("fanout", "", "the patterns are simple, work, pubsub, routing, topic, rpc"),
        ("-", "{", "line 1, column 1"),
        ("-", r#"{"version": 1}"#, "no producer has a sample"),
    ] {
        call("run", &[argument], input).assert_bad_input(cause);
    }
}

#[test]
fn a_user_who_may_only_publish_is_told_not_to_declare() {
    let file = r#"{"version": 1, "exchanges": [{"name": "x", "type": "fanout"}],
        "users": [{"name": "u", "permissions": [{"vhost": "/", "configure": "", "write": ".*", "read": ""}]}],
        "producers": [{"name": "p", "exchange": "x", "samples": [{}], "login": {"user": "u"}}]}"#;
    assert!(printed(&["-"], file.as_bytes()).contains("untick “Declares what it uses”"));
}
