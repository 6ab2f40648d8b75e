//! A mistake in any kind of file is told in JSON's terms, never in Rust's.

use amqp_lab::{
    formats::{import, lesson, script::ScriptStep},
    text::{self, Language, Phrase},
};
use fancy_regex::Regex;
use serde_json::{Value, json};

use crate::call;

/// The JSON pointer of every value. One entry of each list stands for the rest.
fn places(value: &Value, here: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), it)).collect(),
        Value::Array(items) => items.iter().take(1).map(|it| ("0".to_owned(), it)).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(step, it)| places(it, format!("{here}/{step}")));
    below.chain([here.clone()]).collect()
}

/// Puts a value of each type in each place of the file, and checks all that `read` then says.
fn assert_no_rust_in_complaints(file: &str, read: impl Fn(&str) -> Vec<Phrase>) {
    let rust = r"\b([uif](8|16|32|64|size)|struct|enum|variant|tuple|newtype|sequence|map|unit|identifier)\b";
    let (rust, file) = (Regex::new(rust).unwrap(), serde_json::from_str::<Value>(file).unwrap());
    let mut complaints = 0;
    for place in places(&file, String::new()) {
        for wrong in [json!(-1), json!(1.5), json!("send"), json!([[]]), json!({"restart": 1})] {
            let mut changed = file.clone();
            let Some(value) = changed.pointer_mut(&place) else { continue };
            *value = wrong;
            for complaint in read(&changed.to_string()) {
                let said = complaint.plain(Language::English);
                assert!(!rust.is_match(&said).unwrap(), "{place}: {said}");
                complaints += 1;
            }
        }
    }
    assert!(complaints > 10, "only {complaints} mistakes were found");
}

#[test]
fn in_a_scenario_or_in_definitions() {
    for file in [
        include_str!("../fixtures/scenario-v1-every-field.json"),
        include_str!("../fixtures/definitions/library.json"),
    ] {
        assert_no_rust_in_complaints(file, |text| match import::read(text.as_bytes()) {
            Ok(scenario) => scenario.import_report.iter().map(text::import::note).collect(),
            Err(why) => vec![text::files::bad_file(&why)],
        });
    }
}

#[test]
fn in_a_lesson() {
    for file in
        [include_str!("../fixtures/lesson-v1-predict.json"), include_str!("../fixtures/lesson-v1-fix.json")]
    {
        assert_no_rust_in_complaints(file, |text| {
            lesson::parse(text).err().iter().map(text::course::feedback::bad_lesson).collect()
        });
    }
}

#[test]
fn in_a_script() {
    for step in [
        r#"{"on": "p/1", "do": "basic.publish", "properties": {"priority": 1, "timestamp": 1, "headers": {}}}"#,
        r#"{"on": "p/1", "do": "basic.qos", "prefetch_count": 1, "global_qos": true}"#,
    ] {
        assert_no_rust_in_complaints(step, |text| {
            ScriptStep::parse(text).err().iter().map(text::script::malformed).collect()
        });
    }
}

#[test]
fn a_number_that_is_out_of_range_gets_the_range_in_both_languages() {
    let file = r#"{"version": 1, "consumers": [{"name": "c", "queues": [], "prefetch": 70000}]}"#;
    call("run", &["-"], file).assert_bad_input("integer `70000`, expected a whole number from 0 to 65535");
    call("run", &["-", "--lang", "zh"], file).assert_bad_input("应为 0 到 65535 之间的整数");
}

#[test]
fn the_definition_of_a_policy_is_an_object() {
    let step = r#"{"do": "ctl", "args": ["set_policy", "p", ".", "[]"]}"#;
    let said = call("script", &["-", "--explain"], step).printed();
    assert!(said.ends_with("invalid type: a list, expected an object.\n"), "{said}");
}
