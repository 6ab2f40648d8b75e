//! Reading scenario files.

use std::rc::Rc;

use amqp_lab::{
    analysis::demonstrate,
    formats::scenario::parse,
    text::{Language, run::narrate, scenario::unreadable},
};

fn narration(file: &str) -> String {
    demonstrate(Rc::new(parse(file).unwrap()))
        .map(|step| narrate(&step).plain(Language::English) + "\n")
        .collect()
}

#[test]
fn a_file_of_version_1_opens_whole() {
    let narration = narration(include_str!("../fixtures/scenario-v1.json"));
    for sentence in [
        "orders routes message 1 to large",
        "returns message 2 to shop",
        "Message 3 waits in unrouted: the queue has no consumer.",
        "shop pairs reply 4 with request 1",
        "shop times out on request 3 after 5.0 s.",
    ] {
        assert!(narration.contains(sentence), "{sentence:?} is not in\n{narration}");
    }
}

#[test]
fn what_the_broker_refuses_is_told_in_its_own_words_and_the_rest_still_runs() {
    let narration = narration(
        r#"{"version": 1, "queues": [{"name": "amq.mine"}, {"name": "q"}],
            "producers": [{"name": "p", "samples": [{"routing_key": "q"}]}]}"#,
    );
    assert!(
        narration.contains("ACCESS_REFUSED - queue name 'amq.mine' contains reserved prefix"),
        "{narration}"
    );
    assert!(narration.contains("Message 1 waits in q"), "{narration}");
}

#[test]
fn a_bad_file_gets_its_cause() {
    for (file, cause) in [
        ("", "line 1, column 0: EOF while parsing a value"),
        (r#"{"queues": []}"#, "this is not a scenario file"),
        (r#"{"version": 2, "novel": true}"#, "format version 2"),
        ("{\"version\": 1,\n\"queus\": []}", "line 2, column 7: unknown field `queus`"),
        (r#"{"version": 1, "queues": [{"name": "q"}, {"name": "q"}]}"#, "the name q is already in use"),
        (r#"{"version": 1, "consumers": [{"name": "c", "queues": ["q"]}]}"#, "there is no queue q"),
        (r#"{"version": 1, "consumers": [{"name": "c", "queues": [], "prefetch": -1}]}"#, "integer `-1`"),
        (
            r#"{"version": 1, "consumers": [{"name": "c", "queues": [], "work_ms": 0}]}"#,
            "work_ms must be from 1",
        ),
    ] {
        let said = unreadable(&parse(file).unwrap_err()).plain(Language::English);
        assert!(said.contains(cause), "{said:?} should say {cause:?}");
    }
}
