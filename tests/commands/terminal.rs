//! Nothing that a command prints can steer the terminal, or reverse the text around it.

use serde_json::Value;

use crate::{Call, call};

const SCENARIO: &str = "tests/fixtures/findings/reversing-name.json";
const SCRIPT: &str = "tests/fixtures/scripts/c1-control.jsonl";

#[test]
fn every_command_escapes_what_would() {
    let route = [SCENARIO, "--exchange", "x\u{202e}abc", "--key", "\u{202e}abc"];
    for (command, arguments) in [
        ("run", &[SCENARIO][..]),
        ("lint", &[SCENARIO]),
        ("route", &route),
        ("route", &[&route[..], &["--json"]].concat()),
        ("route", &[SCENARIO, "--exchange", "\u{202e}"]),
        ("route", &[SCENARIO, "--exchange", "h", "--header", "\u{202e}\u{9b}"]),
        ("export", &[SCENARIO, "--to", "definitions"]),
        ("export", &[SCENARIO, "--to", "python"]),
        ("export", &[SCENARIO, "--to", "java"]),
        ("export", &[SCENARIO, "--to", "node"]),
        ("match", &["\u{202e}a.*", "\u{202e}a.\u{9b}", "--steps"]),
        ("script", &[SCRIPT]),
        ("script", &[SCRIPT, "--explain"]),
    ] {
        let Call { output, problems, .. } = call(command, arguments, "");
        let said = output + &problems;
        assert!(!said.contains(['\u{202e}', '\u{9b}']), "{command} {arguments:?}: {said:?}");
        assert!(said.contains("202e") || said.contains("9b"), "{command} {arguments:?}: {said:?}");
    }
}

#[test]
fn json_still_holds_the_name_as_it_is() {
    let arguments = [SCENARIO, "--exchange", "x\u{202e}abc", "--key", "\u{202e}abc", "--json"];
    let answer: Value = serde_json::from_str(&call("route", &arguments, "").output).unwrap();
    assert_eq!(answer["queues"][0], "\u{202e}abc");
}
