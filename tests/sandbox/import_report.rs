//! The import report follows the design.

use crate::bench::Bench;
use amqp_lab::{
    amqp::{Address, Name},
    analysis::lint::{Severity, lint_file},
    broker::ExchangeKind,
    editor::{Command, sandbox::Gesture},
    formats::{
        definitions::{Export, ExportNote, Users},
        import,
    },
    picture::{Face, Kind, LinkId},
    sim::{Edit, ExchangeSpec, QueueSpec},
};
use serde_json::{Value, json};

fn imported(bindings: &[(&str, &str, Value)]) -> Bench {
    let binding = |(source, destination, arguments): &(&str, &str, Value)| json!({"source": source, "destination": destination, "destination_type": "queue", "routing_key": "k", "arguments": arguments});
    let file = json!({
        "exchanges": [{"name": "x", "type": "headers", "durable": true}],
        "bindings": Vec::from_iter(bindings.iter().map(binding)),
    });
    Bench::of(import::read(file.to_string().as_bytes()).unwrap())
}

fn at(name: &'static str) -> Address {
    Address::in_default_vhost(name.into())
}

impl Bench {
    /// How many faults the report has, and how many bindings are drawn dashed and solid.
    fn tally(&self) -> [usize; 3] {
        let scenario = self.0.workbench().design();
        let faults = scenario.report_on(|it| it.kind.is_fault()).len();
        let errors = lint_file(scenario.clone()).iter().filter(|it| it.severity() == Severity::Error).count();
        assert_eq!(errors, faults);
        let links = &self.0.snapshot().picture.links;
        let drawn = |broken| {
            links.iter().filter(|it| matches!(it.id, LinkId::Binding(_)) && it.broken == broken).count()
        };
        [faults, drawn(true), drawn(false)]
    }

    fn declare_queue(&mut self, name: &'static str) -> &mut Self {
        self.edit(Edit::add(QueueSpec::durable(at(name))))
    }
}

#[test]
fn declaring_a_missing_queue_restores_its_bindings_until_it_is_undone() {
    let mut bench =
        imported(&[("x", "q", json!({})), ("amq.topic", "q", json!({})), ("x", "other", json!({}))]);
    assert_eq!(bench.tally(), [3, 3, 0]);
    assert_eq!(bench.declare_queue("q").tally(), [1, 1, 2]);
    assert_eq!(bench.make(Gesture::Undo).tally(), [3, 3, 0]);
    assert_eq!(bench.make(Gesture::Redo).tally(), [1, 1, 2]);
    assert_eq!(Bench::of(bench.0.scenario()).tally(), [1, 1, 2], "as it is saved");
}

#[test]
fn an_export_does_not_call_a_restored_binding_left_out() {
    let mut bench = imported(&[("x", "q", json!({}))]);
    let losses = |bench: &Bench| {
        let notes = Export::new(&bench.0.scenario(), Users::LeftOut).notes;
        notes.iter().filter(|it| matches!(it, ExportNote::NotKept(_))).count()
    };
    assert_eq!([losses(&bench), losses(bench.declare_queue("q"))], [1, 0]);
}

#[test]
fn giving_a_queue_the_missing_name_restores_them_too() {
    let mut bench = imported(&[("x", "q", json!({}))]);
    let new = bench.make(Gesture::Add(Kind::Queue)).node("queue-1");
    assert_eq!(bench.rename(new, Name::from("q")).tally(), [0, 0, 1]);
}

#[test]
fn a_binding_that_lacks_both_ends_waits_for_both() {
    let mut bench = imported(&[("gone", "q", json!({}))]);
    assert_eq!(bench.declare_queue("q").tally(), [1, 1, 0]);
    assert_eq!(bench.edit(Edit::add(ExchangeSpec::new(at("gone"), ExchangeKind::Direct))).tally(), [0, 0, 1]);
}

#[test]
fn a_binding_that_the_broker_refuses_does_not_keep_the_queue_from_being_declared() {
    let mut bench = imported(&[("x", "q", json!({"x-match": "some"})), ("x", "q", json!({}))]);
    let scenario = bench.declare_queue("q").0.scenario();
    assert_eq!((scenario.queues.len(), scenario.bindings.len()), (1, 1));
}

#[test]
fn an_entry_goes_with_what_it_is_about() {
    let mut bench = imported(&[("x", "q", json!({}))]);
    assert_eq!(bench.select("x").make(Gesture::Delete).tally(), [0, 0, 0]);
    assert!(bench.0.graph().nodes.is_empty());
}

#[test]
fn every_note_holds_until_the_design_is_edited() {
    for file in std::fs::read_dir("tests/fixtures/definitions").unwrap().map(|it| it.unwrap().path()) {
        let Ok(scenario) = import::read(&std::fs::read(&file).unwrap()) else { continue };
        assert_eq!(scenario.report(), Vec::from_iter(&scenario.import_report), "{}", file.display());
    }
}

#[test]
fn a_missing_queue_that_is_declared_later_is_faint_in_the_past_and_not_dashed() {
    let mut bench = imported(&[("x", "q", json!({})), ("x", "other", json!({}))]);
    bench.make(Gesture::Add(Kind::Producer)).link("producer-1", "x").run(Command::Send);
    let picture = bench.declare_queue("q").run(Command::Seek(1)).0.snapshot().picture;
    let looks = ["q", "other"].map(|name| {
        let node = picture.nodes.iter().find(|it| it.name.as_str() == name).unwrap();
        (node.is_later, matches!(node.face, Face::Absent { .. }))
    });
    assert_eq!(looks, [(true, false), (false, true)]);
    assert_eq!(picture.links.iter().filter(|it| it.is_later && !it.broken).count(), 1);
}
