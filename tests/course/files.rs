//! The course as a whole, and lesson files that are not what they should be.

use std::collections::BTreeSet;

use amqp_lab::{
    course::{Guess, Kind, Patch, Piece, judge, paragraphs},
    formats::{Pattern, lesson::parse},
    text::{Language, course::feedback::bad_lesson},
};
use serde_json::{Value, json};

use crate::{contents, lessons, open, read};

/// Every text of a file that has an English or a Chinese form.
fn texts(value: &Value) -> Vec<[&str; 2]> {
    match value {
        Value::Object(fields) if fields.contains_key("en") => {
            vec![["en", "zh"].map(|it| fields[it].as_str().unwrap())]
        }
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

fn one_language_texts(value: &Value) -> Vec<&Value> {
    let prose = ["title", "text", "takeaway", "ask", "because", "goal", "solution_text", "hints", "meaning"];
    let is_bare =
        |it: &Value| it.is_string() || it.as_array().is_some_and(|all| all.iter().any(Value::is_string));
    match value {
        Value::Object(fields) => {
            fields
                .iter()
                .flat_map(|(name, it)| {
                    if prose.contains(&&**name) && is_bare(it) { vec![it] } else { one_language_texts(it) }
                })
                .collect()
        }
        Value::Array(items) => items.iter().flat_map(one_language_texts).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn both_languages_are_complete_and_every_term_is_in_the_glossary() {
    let contents = contents();
    for id in contents.lessons().map(|it| it.id.as_str()).chain(["contents"]) {
        let file: Value = serde_json::from_str(&read(&format!("lessons/{id}.json"))).unwrap();
        assert_eq!(one_language_texts(&file), [] as [&Value; 0], "{id}");
        for [english, chinese] in texts(&file) {
            assert!(english.is_ascii() || english != chinese, "{id}: {english}");
            assert!(
                english.split(' ').count() < 3 || chinese.contains(|it| it > '\u{4e00}'),
                "{id}: {chinese}"
            );
            for piece in [english, chinese].into_iter().flat_map(|text| paragraphs(text, |_| true)).flatten()
            {
                if let Piece::Term { id: term, .. } = piece {
                    assert!(contents.term(term).is_some(), "{id} names {term}");
                }
            }
        }
    }
}

#[test]
fn the_contents_agree_with_the_lessons() {
    let contents = contents();
    for (entry, (id, lesson)) in contents.lessons().zip(lessons()) {
        assert_eq!((entry.kind, &entry.title), (lesson.kind(), &lesson.title), "{id}");
    }
    for term in &contents.glossary {
        assert!(contents.lessons().any(|it| it.id == term.lesson), "{}", term.id);
    }
}

#[test]
fn there_are_forty_lessons_in_eight_chapters_that_each_end_in_a_task() {
    let contents = contents();
    let ids: BTreeSet<_> = contents.lessons().map(|it| &it.id).collect();
    assert_eq!((contents.chapters.len(), contents.lessons().count(), ids.len()), (8, 40, 40));
    for chapter in &contents.chapters {
        assert_ne!(chapter.lessons.last().unwrap().kind, Kind::Predict, "{:?}", chapter.title);
    }
}

#[test]
fn every_surprise_and_pattern_links_to_a_lesson_that_exists() {
    let (contents, source) = (contents(), read("src/course/links.rs"));
    // Its only strings are the ids of lessons.
    let ids: Vec<_> = source.split('"').skip(1).step_by(2).collect();
    assert!(ids.contains(&"mandatory"));
    for id in ids.into_iter().chain(Pattern::ALL.map(Pattern::first_lesson)) {
        assert!(contents.lessons().any(|it| it.id == id), "{id}");
    }
}

#[test]
fn lesson_files_of_version_1_still_open_and_play() {
    let rounds = open("tests/fixtures/lesson-v1-predict.json").rounds().unwrap();
    assert_eq!(rounds.iter().map(|it| it.answer()).collect::<Vec<_>>(), [3, 0].map(Guess::Number));

    let fix = open("tests/fixtures/lesson-v1-fix.json");
    let solved = fix.challenge().unwrap().solution.applied_to(&fix.scenario).unwrap();
    let passes = |scenario| judge(&fix, scenario).iter().all(|it| it.failure.is_none());
    assert!(!passes(&fix.scenario) && passes(&solved));
}

#[test]
fn removing_what_is_not_there_changes_nothing_unless_the_list_is_misspelt() {
    let scenario = Pattern::Simple.scenario();
    let without = |list: &str| {
        let patch: Patch = serde_json::from_value(json!({ "remove": { list: [{ "name": "x" }] } })).unwrap();
        patch.applied_to(&scenario)
    };
    for list in ["queues", "policies", "vhosts"] {
        assert_eq!(without(list).as_ref(), Ok(&scenario), "{list}");
    }
    assert!(without("polices").is_err());
}

#[test]
fn a_bad_lesson_file_is_told_what_is_wrong() {
    let refusal = |pointer: &str, value: Value| {
        let mut file: Value = serde_json::from_str(&read("lessons/first-message.json")).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        bad_lesson(&parse(&file.to_string()).unwrap_err()).plain(Language::English)
    };
    let endless = json!([{ "change": { "producers": [{ "name": "shop", "batch": 10000, "rate": { "every_ms": 1 } }] } }]);
    for (pointer, value, told) in [
        ("/version", json!(2), "may need a newer AMQP Lab"),
        ("/title", json!({ "en": "only English" }), "\"en\" and \"zh\""),
        ("/task/predict", json!([]), "from 1 to 20 questions"),
        ("/task/predict/0/do/0/send/from", json!("nobody"), "there is no client nobody"),
        ("/task/predict/0/do/0", json!({ "sned": {} }), "unknown value `sned`"),
        ("/task/predict/0/do", endless, "never comes to rest"),
        ("/task/predict/1/do/0/change/consumers/0", json!({ "name": "packer", "prefech": 1 }), "prefech"),
        ("/text", json!("x".repeat(200_001)), "at most 200000 bytes"),
    ] {
        let refusal = refusal(pointer, value);
        assert!(refusal.contains(told), "{refusal}");
    }
}

#[test]
fn a_lesson_with_a_slip_is_refused_with_its_place() {
    for (name, told) in [
        ("message-never-sent", "in expectation 1 of trial 1, there is no message 2: the trial sends 1"),
        ("message-zero", "in expectation 1 of trial 1, there is no message 0"),
        ("misspelt-consumer", "in wanted of question 1, there is no consumer pagr"),
        ("misspelt-field", "in move 1 of trial 1, the change does not fit the scenario"),
        ("misspelt-sender", "in move 1 of trial 1, there is no client shp"),
        (
            "producer-with-a-rate",
            "in move 1 of question 1, the run never comes to rest, because shop has a rate",
        ),
        (
            "queue-for-a-consumer",
            "in wanted of question 1, alerts is a queue, but the measure needs a consumer",
        ),
        (
            "solution-fails",
            "in trial 1, the lesson's own solution fails. Message 1 (sent with info) should reach all",
        ),
    ] {
        let why = parse(&read(&format!("tests/fixtures/lessons/{name}.json"))).unwrap_err();
        let refusal = bad_lesson(&why).plain(Language::English);
        assert!(refusal.contains(told), "{name}: {refusal}");
    }
}

#[test]
fn other_slips_are_refused_too_and_their_lookalikes_are_not() {
    let opened = |id: &str, pointer: &str, value: Value| {
        let mut file: Value = serde_json::from_str(&read(&format!("lessons/{id}.json"))).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        parse(&file.to_string()).map(drop).map_err(|why| bad_lesson(&why).plain(Language::English))
    };
    let (wanted, expectation) = ("/task/predict/0/wanted", "/task/build/trials/1/expect/1");
    let flood = json!({ "send": { "from": "shop", "times": 255 } });
    for (id, pointer, value, told) in [
        (
            "first-message",
            wanted,
            json!({ "nth": { "place": 0, "of": { "what": "held" } } }),
            "counted from 1",
        ),
        (
            "first-message",
            wanted,
            json!({ "pick": { "what": "held", "vhost": "liev" } }),
            "no virtual host liev",
        ),
        ("first-message", "/task/predict/0/do", json!(vec![flood; 9]), "limit of 3000 steps"),
        (
            "correlation-id",
            "/task/predict/2/given/2/send/from",
            json!("x"),
            "move 3 under given of question 3",
        ),
        ("mandatory", expectation, json!({ "of": { "what": "received" } }), "nothing is expected"),
        ("mandatory", "/task/build/trials/1/expect/0/of/at", json!(["packer"]), "needs a producer"),
        (
            "mandatory",
            "/task/build/solution/producers/0",
            json!({ "name": "shop", "x": 1 }),
            "in the solution",
        ),
    ] {
        let refusal = opened(id, pointer, value).unwrap_err();
        assert!(refusal.contains(told), "{refusal}");
    }
    let removes_it = json!([{ "change": { "remove": { "queues": [{ "name": "debug" }] } } }]);
    let is_gone = json!([{ "of": { "what": "exists", "at": ["debug"] }, "at_most": 0 }]);
    let trial = json!({ "title": "Gone", "do": removes_it, "expect": is_gone });
    assert_eq!(opened("mandatory", "/task/build/trials/0", trial), Ok(()));
}
