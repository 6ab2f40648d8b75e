//! A design with parts that the broker refuses: why they are absent, and mending them.

use amqp_lab::{
    amqp::{Deprecated, Fault, Value},
    analysis::Absence,
    broker::Version,
    editor::Command,
    formats::scenario::parse,
    sim::{Action, Edit, Part, QueueSpec},
    text::{Language, inspector::topology},
};

use crate::bench::Bench;

/// Its queue is transient, and its binding has three `#`.
fn refused_by_4_3() -> Bench {
    let mut scenario = parse(include_str!("../fixtures/findings/refused-by-4.3.json")).unwrap();
    scenario.rabbitmq = Version::V4_3;
    Bench::of(scenario)
}

fn with(fields: &str) -> Bench {
    Bench::of(parse(&format!(r#"{{"version": 1, "rabbitmq": "4.3", {fields}}}"#)).unwrap())
}

impl Bench {
    fn absence(&self, part: impl Into<Part>) -> Absence {
        Absence::of(self.0.simulation(), &part.into())
    }

    fn first_queue(&self) -> QueueSpec {
        self.0.scenario().queues[0].clone()
    }

    fn change_queue(&mut self, change: fn(&mut QueueSpec)) -> &mut Self {
        self.edit(Edit::change(&self.first_queue(), change))
    }
}

#[test]
fn a_refused_queue_is_not_said_to_have_been_deleted() {
    let bench = refused_by_4_3();
    let absence = bench.absence(bench.first_queue());
    assert_eq!(absence, Absence::Refused(Fault::Deprecated(Deprecated::TransientQueues)));
    let told = topology::absence(&absence).plain(Language::English);
    assert!(told.contains("refuses it: 541") && told.contains("durable or exclusive"), "{told}");
    assert_eq!(bench.absence(bench.0.scenario().bindings[0].clone()), Absence::EndMissing(bench.node("q")));
}

#[test]
fn nor_is_a_refused_exchange_or_exclusive_queue() {
    let bench = with(
        r#""exchanges": [{"name": "x", "type": "direct", "arguments": {"alternate-exchange": 1}}],
        "queues": [{"name": "q", "exclusive_to": "c", "arguments": {"x-overflow": "spill"}}],
        "consumers": [{"name": "c", "queues": ["q"]}]"#,
    );
    for absence in
        [bench.absence(bench.0.scenario().exchanges[0].clone()), bench.absence(bench.first_queue())]
    {
        assert!(matches!(&absence, Absence::Refused(fault) if fault.code() == 406), "{absence:?}");
    }
}

#[test]
fn a_sound_queue_is_gone_or_waits_for_its_owner() {
    let mut bench = with(
        r#""queues": [{"name": "a", "exclusive_to": "c"}, {"name": "b", "auto_delete": true}],
        "consumers": [{"name": "c", "queues": ["a", "b"]}]"#,
    );
    bench.run(Command::Act(Action::Kill("c".into())));
    let absences: Vec<_> = bench.0.scenario().queues.iter().map(|it| bench.absence(it.clone())).collect();
    assert_eq!(absences, [Absence::OwnerAway("c".into()), Absence::Gone]);
}

#[test]
fn a_queue_is_mended_although_its_binding_is_refused_too() {
    let mut bench = refused_by_4_3();
    assert_eq!(bench.change_queue(|it| it.durable = true).refusal(), "");
    assert!(bench.0.simulation().queue(&bench.first_queue().address()).is_some());
    let binding = bench.0.scenario().bindings[0].clone();
    assert!(matches!(bench.absence(binding), Absence::Refused(Fault::TooManyHashes { hashes: 3, .. })));
    assert_eq!(bench.rename(bench.node("q"), "other".into()).refusal(), "");
}

#[test]
fn two_faults_of_one_queue_are_mended_one_at_a_time() {
    let mut bench =
        with(r#""queues": [{"name": "q", "durable": false, "arguments": {"x-overflow": "spill"}}]"#);
    assert_eq!(bench.change_queue(|it| it.durable = true).refusal(), "");
    assert_eq!(bench.change_queue(|it| _ = it.arguments.remove("x-overflow")).refusal(), "");
    assert!(bench.0.simulation().queue(&bench.first_queue().address()).is_some());
}

#[test]
fn an_old_fault_does_not_excuse_a_new_one() {
    let mut bench = refused_by_4_3();
    let twin = QueueSpec { name: "twin".into(), ..bench.first_queue() };
    assert!(bench.edit(Edit::add(twin)).refusal().contains("durable or exclusive"));
    bench.change_queue(|it| it.durable = true);
    assert!(bench.change_queue(|it| it.durable = false).refusal().contains("durable or exclusive"));
}

#[test]
fn a_refused_queue_takes_a_sound_argument_but_no_further_bad_one() {
    let mut bench = with(r#""queues": [{"name": "q", "arguments": {"x-expires": 0}}]"#);
    bench.change_queue(|it| _ = it.arguments.insert("x-max-length".into(), Value::int(-1)));
    assert!(bench.refusal().contains("x-max-length"), "{}", bench.refusal());
    assert_eq!(bench.first_queue().arguments.len(), 1);
    bench.change_queue(|it| _ = it.arguments.insert("x-max-length".into(), Value::int(1)));
    assert_eq!((bench.refusal(), bench.first_queue().arguments.len()), (String::new(), 2));
}
