//! Copying a selection, and pasting it here or in another tab.

use amqp_lab::{
    amqp::Value,
    editor::sandbox::{Gesture, Selection},
    formats::{Example, Pattern, import, scenario},
    picture::{Rect, point},
    sim::Scenario,
    text::{Language, run::narrate},
};

use crate::bench::Bench;

const SHOP: &str = r#"{"version": 1,
  "vhosts": [{"name": "shop", "description": "internal"}],
  "users": [{"name": "clerk", "permissions": [{"vhost": "shop", "configure": ".*", "write": ".*", "read": ".*"}]}],
  "exchanges": [
    {"vhost": "shop", "name": "in", "type": "headers", "arguments": {"alternate-exchange": "failed"}},
    {"vhost": "shop", "name": "failed", "type": "fanout"}],
  "queues": [{"vhost": "shop", "name": "jobs", "arguments": {"x-dead-letter-exchange": "failed", "password": "swordfish"}}],
  "bindings": [{"vhost": "shop", "source": "in", "destination": "jobs", "arguments": {"api-key": "hunter2"}}],
  "producers": [{"name": "till", "login": {"vhost": "shop", "user": "clerk", "connection": "app"}, "exchange": "in",
    "samples": [{"body": "amqp://bob:opensesame@host", "properties": {"headers": {"api-key": "hunter2"}}}]}],
  "consumers": [{"name": "packer", "login": {"vhost": "shop", "user": "clerk", "connection": "app"}, "queues": ["jobs"]}],
  "notes": [{"text": "See amqp://bob:letmein@host", "x": 0, "y": 900}]}"#;

fn shop() -> Bench {
    Bench::of(scenario::parse(SHOP).unwrap())
}

#[test]
fn clashing_names_are_renamed_with_all_that_mentions_them_as_one_undo() {
    let mut bench = shop();
    let before = bench.0.scenario();
    let fragment = bench.make(Gesture::SelectAll).copy().unwrap();
    let after = bench.make(Gesture::Paste(fragment, None)).0.scenario();
    assert_eq!(after.exchanges[2].arguments.get("alternate-exchange"), Some(&Value::text("failed-1")));
    assert_eq!(after.queues[1].arguments.get("x-dead-letter-exchange"), Some(&Value::text("failed-1")));
    assert_eq!(after.bindings[1].ends(), [bench.node("in-1"), bench.node("jobs-1")]);
    assert_eq!(
        (&after.producers[1].exchange, &after.consumers[1].queues[0]),
        (&"in-1".into(), &"jobs-1".into())
    );
    assert_eq!(after.producers[1].login, after.consumers[1].login);
    assert_eq!(after.producers[1].login.connection, Some("app-1".into()));
    assert_eq!((bench.0.selection().nodes().len(), bench.0.selected_notes()), (5, &[1][..]));
    let nodes = &bench.0.layout().nodes;
    assert!(nodes.values().all(|one| nodes.values().filter(|other| other.overlaps(*one)).count() == 1));
    assert_eq!(bench.make(Gesture::Undo).0.scenario(), before);
}

#[test]
fn undoing_a_paste_does_not_say_that_its_queues_stay() {
    let mut bench = shop();
    let fragment = bench.make(Gesture::SelectAll).copy().unwrap();
    bench.make(Gesture::Paste(fragment, None)).make(Gesture::Undo);
    let told = narrate(bench.0.workbench().narrated().unwrap()).plain(Language::English);
    assert!(told.contains("jobs-1") && told.contains("failed-1") && !told.contains("stay"), "{told}");
}

#[test]
fn pasted_clients_land_outside_the_broker() {
    for x in [-400, 0, 400, 800, 1200] {
        let mut bench = shop();
        let fragment = bench.make(Gesture::SelectAll).copy().unwrap();
        bench.make(Gesture::Paste(fragment, Some(point(x, 1600))));
        let broker = ["in", "failed", "jobs", "in-1", "failed-1", "jobs-1"].map(|name| bench.rect(name));
        let frame = broker.into_iter().reduce(Rect::union).unwrap();
        assert!(!bench.rect("till-1").overlaps(frame) && !bench.rect("packer-1").overlaps(frame), "at {x}");
    }
}

#[test]
fn the_clipboard_has_no_secrets_yet_a_paste_in_the_same_tab_is_whole() {
    let mut bench = shop();
    let fragment = bench.make(Gesture::SelectAll).copy().unwrap();
    let text = scenario::write(&fragment);
    for secret in ["swordfish", "hunter2", "opensesame", "letmein", "internal", "permissions"] {
        assert!(!text.contains(secret), "{secret} is in {text}");
    }
    let here = bench.make(Gesture::Cut).make(Gesture::Paste(fragment.clone(), None)).0.scenario();
    assert_eq!(
        (&here.queues, &here.producers[0].samples),
        (&shop().0.scenario().queues, &shop().0.scenario().producers[0].samples)
    );

    let mut other = Bench::default();
    other.make(Gesture::Paste(fragment, None));
    assert_eq!(other.run(amqp_lab::editor::Command::Send).received("packer"), 1);
}

#[test]
fn links_to_what_is_not_selected_stay_behind() {
    let mut bench = Bench::of(Pattern::PubSub.scenario());
    let queue = bench.0.scenario().queues[0].name.clone();
    let consumer = bench.0.scenario().consumers[1].name.clone();
    let fragment =
        bench.make(Gesture::Select(Selection::of([bench.node(&queue), bench.node(&consumer)]))).copy();
    let mut other = Bench::default();
    other.make(Gesture::Paste(fragment.unwrap(), None));
    assert_eq!((other.0.graph().nodes.len(), other.0.graph().edges.len()), (2, 0), "{}", other.refusal());
}

#[test]
fn every_example_can_be_pasted_into_nothing_and_into_itself() {
    for example in Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario))
    {
        let size = |it: &Scenario| {
            [it.exchanges.len(), it.queues.len(), it.bindings.len(), it.clients().count(), it.notes.len()]
        };
        let (mut bench, mut other) = (Bench::of(example.clone()), Bench::default());
        let fragment = bench.make(Gesture::SelectAll).copy().unwrap();
        other.make(Gesture::Paste(fragment.clone(), None));
        assert_eq!(size(&other.0.scenario()), size(&example), "{}", other.refusal());
        bench.make(Gesture::Paste(fragment, None));
        assert_eq!(size(&bench.0.scenario()), size(&example).map(|count| 2 * count), "{}", bench.refusal());
    }
}

#[test]
fn only_a_copied_selection_is_a_fragment_and_it_also_opens_as_a_file() {
    let mut bench = shop();
    assert_eq!(scenario::parse_fragment(&scenario::write(&bench.0.scenario())), None);
    let text = scenario::write(&bench.make(Gesture::SelectAll).copy().unwrap());
    let opened = import::read(text.as_bytes()).unwrap();
    assert_eq!((opened.queues.len(), opened.is_fragment), (1, false));
}
