//! Scenario files and pictures.

use amqp_lab::{
    amqp::{self, Table},
    analysis::demonstrate,
    broker::ExchangeKind,
    formats::{
        Example, Pattern,
        import::{self, BadFile},
        picture_file::{png_size, well_formed},
        scenario::{parse, write},
    },
    text::{Language, run::narrate},
};
use serde_json::Value;

use crate::{EVERY_FIELD, scenario};

/// Whether all that the `file` says is in the other too.
fn is_within(file: &Value, written: &Value) -> bool {
    match (file, written) {
        (Value::Object(file), _) => {
            file.iter().all(|(key, it)| written.get(key).is_some_and(|other| is_within(it, other)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_within(a, b))
        }
        _ => file == written,
    }
}

#[test]
fn every_field_of_version_1_is_read_played_and_written_again() {
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert!(is_within(&json(EVERY_FIELD), &json(&write(&scenario(EVERY_FIELD)))));
    let told: String =
        demonstrate(scenario(EVERY_FIELD)).map(|it| narrate(&it).plain(Language::English) + "\n").collect();
    assert!(!told.contains("REFUSED") && !told.contains("FAILED"), "{told}");
    for sentence in
        ["to large", "waits in unrouted", "to packed", "caller pairs reply", "direct-caller pairs reply"]
    {
        assert!(told.contains(sentence), "{sentence:?} is not in\n{told}");
    }
}

#[test]
fn the_manual_names_every_field() {
    fn check(value: &Value) {
        let manual = include_str!("../../docs/scenarios.md");
        value.as_array().into_iter().flatten().for_each(check);
        for (field, value) in value.as_object().into_iter().flatten() {
            assert!(manual.contains(&format!("`{field}`")), "{field}");
            if !["arguments", "definition", "headers"].contains(&field.as_str()) {
                check(value);
            }
        }
    }
    check(&serde_json::from_str(EVERY_FIELD).unwrap());
}

#[test]
fn what_is_written_is_read_back_the_same() {
    let awkward = parse(
        r#"{"version": 1, "queues": [{"name": "] {"}, {"name": "}\n[", "arguments": {"[": [[], {}]}}]}"#,
    );
    let all = Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario));
    for scenario in all.chain([awkward.unwrap(), parse(EVERY_FIELD).unwrap(), Default::default()]) {
        assert_eq!(parse(&write(&scenario)), Ok(scenario));
    }
}

#[test]
fn a_timestamp_keeps_its_type() {
    let mut scenario = parse(EVERY_FIELD).unwrap();
    let table =
        Table::from([("at".into(), amqp::Value::Timestamp(5)), ("plain".into(), amqp::Value::int(5))]);
    scenario.producers[0].samples[0].properties.headers = Some(table.clone());
    scenario.exchanges[0].arguments = table.clone();
    scenario.queues[0].arguments = table.clone();
    scenario.bindings[0].arguments = table.clone();
    scenario.policies[0].definition = table;
    assert_eq!(parse(&write(&scenario)), Ok(scenario));
}

#[test]
fn a_short_part_takes_one_line() {
    let file = write(&scenario(EVERY_FIELD));
    assert!(
        file.contains(
            "\n    { \"name\": \"rest\", \"vhost\": \"shop\", \"type\": \"fanout\", \"durable\": true },\n"
        ),
        "{file}"
    );
}

#[test]
fn a_file_is_read_in_each_encoding_and_refused_in_others() {
    let marked = format!("\u{FEFF}{EVERY_FIELD}");
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for bytes in [EVERY_FIELD.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        assert_eq!(import::read(&bytes).as_ref(), Ok(&*scenario(EVERY_FIELD)));
    }
    for bytes in [&b"\"\xB6\xA9\""[..], b"\xFF\xFE{\0}", b"\xFF\xFE\x00\xD8"] {
        assert_eq!(import::read(bytes), Err(BadFile::NotText));
    }
    assert!(import::text(&vec![b' '; 100_000_000]).is_ok());
    assert_eq!(import::read(&vec![b' '; 100_000_001]), Err(BadFile::TooLarge));
}

#[test]
fn a_png_is_twice_the_size_until_it_meets_a_bound() {
    assert_eq!(png_size(1000.0, 400.0), (2000, 800));
    assert_eq!(png_size(1024.0, 131_072.0), (64, 8192));
    assert_eq!(png_size(8000.0, 8000.0), (4000, 4000));
    assert_eq!(png_size(134_217_728.0, 100.0), (8192, 1));
}

#[test]
fn what_xml_cannot_hold_becomes_a_symbol() {
    assert_eq!(well_formed("<a>\0\u{1b}\t订\u{FFFF}</a>"), "<a>␀␛\t订\u{FFFD}</a>");
}

#[test]
fn a_stored_stand_in_for_a_type_that_is_now_simulated_opens_as_that_type() {
    let stored = parse(
        r##"{"version": 1,
        "exchanges": [
            {"name": "a", "type": "unknown", "unknown_type": "x-consistent-hash"},
            {"name": "b", "type": "unknown", "unknown_type": "x-delayed-message"},
            {"name": "c", "type": "unknown", "unknown_type": "x-modulus-hash"}],
        "queues": [{"name": "q"}],
        "bindings": [{"source": "a", "destination": "q", "routing_key": "#"}],
        "import_report": [
            {"remark": "unknown_type", "about": {"node": {"exchange": {"vhost": "/", "name": "a"}}}, "details": ["x-consistent-hash"]}]}"##,
    )
    .unwrap();
    let kinds: Vec<_> = stored.exchanges.iter().map(|it| it.kind).collect();
    assert_eq!(kinds, [ExchangeKind::ConsistentHash, ExchangeKind::Delayed, ExchangeKind::Unknown]);
    assert_eq!((stored.bindings.len(), stored.report().len()), (1, 0));
}

#[test]
fn notes_are_read_in_one_language_or_two_and_refused_past_their_limits() {
    let with_notes =
        |notes: Vec<Value>| parse(&serde_json::json!({"version": 1, "notes": notes}).to_string());
    let note = |text: Value| serde_json::json!({"text": text, "x": -5, "y": 40});
    let both = serde_json::json!({"en": "Waits <here>", "zh": "在此等待"});
    let scenario = with_notes(vec![note("字".repeat(2000).into()), note(both)]).unwrap();
    assert_eq!(scenario.notes[1].text.texts(), ["Waits <here>", "在此等待"]);
    assert_eq!(parse(&write(&scenario)), Ok(scenario));

    let refusal = |notes| amqp_lab::text::scenario::unreadable(&with_notes(notes).unwrap_err());
    assert!(refusal(vec![note("a".repeat(2001).into())]).plain(Language::English).contains("characters"));
    assert!(refusal(vec![note("a".into()); 501]).plain(Language::English).contains("500 notes"));
}

#[test]
fn the_notes_of_built_in_scenarios_have_both_languages() {
    let all = Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario));
    for note in all.flat_map(|scenario| scenario.notes) {
        let [english, chinese] = note.text.texts();
        assert!(!english.is_empty() && !chinese.is_ascii() && english != chinese, "{english}");
    }
}

#[test]
fn a_mixed_colour_is_written_as_other_programs_read_it() {
    let colours = ["color(srgb 1 0.5 0 / 0.25)", "color(srgb 0.2 0 1e-7)", "none"];
    let written = colours.map(amqp_lab::formats::picture_file::as_rgba);
    assert_eq!(written, [Some("rgba(255, 128, 0, 0.25)".into()), Some("rgba(51, 0, 0, 1)".into()), None]);
}
