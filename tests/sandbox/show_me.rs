//! Show me on an example of the gallery.

use amqp_lab::{
    editor::{Command, Experiment, sandbox::Gesture},
    formats::Example,
};

use crate::bench::Bench;

#[test]
fn undo_takes_back_what_it_changed_and_then_brings_back_the_user_s_work() {
    let mut bench = Bench::of(Example::Ordering.scenario());
    let own = bench.rename(bench.node("shard-3"), "mine".into()).0.workbench().design().clone();
    bench.run(Command::ShowMe(Experiment::OrderingGrow));
    assert_eq!(bench.0.workbench().design().queues.len(), 4);
    bench.run(Command::Reset).make(Gesture::Undo);
    assert_eq!(**bench.0.workbench().design(), Example::Ordering.scenario());
    assert_eq!(*bench.make(Gesture::Undo).0.workbench().design(), own);
}

#[test]
fn it_tries_the_link_between_the_tenants() {
    let refusal =
        Bench::of(Example::Tenants.scenario()).run(Command::ShowMe(Experiment::TenantsLink)).refusal();
    assert!(refusal.contains("virtual host"), "{refusal}");
}
