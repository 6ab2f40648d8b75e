//! Edits reach the running broker, across virtual hosts, users and policies too.

use amqp_lab::{
    amqp::{Address, Fault, Value},
    analysis::as_played,
    sim::{Action, Edit, Event, NodeId, PartId, QueueSpec, Revision},
};

use crate::{
    run::{Run, address},
    setups::tenants,
};

fn in_a(name: &'static str) -> Address {
    Address::new(&"a".into(), &name.into())
}

fn revise(run: &mut Run, revise: impl FnOnce(&mut Revision)) -> Vec<Edit> {
    let edits = run.scenario().revise(revise);
    run.act(Action::Edit(edits.clone())).rest();
    edits
}

#[test]
fn names_do_not_cross_virtual_hosts_and_policies_and_permissions_apply() {
    let mut run = tenants();
    assert!(run.0.is_at_rest());
    run.send("").send("");
    assert_eq!((run.0.simulation().queue(&in_a("q")).unwrap().ready_count(), run.received("c")), (1, vec![]));
    run.producer(|it| it.exchange = "amq.fanout".into()).send("");
    assert_fact!(run, fact if matches!(fact.error(), Some(Fault::AccessRefused { user, .. }) if user.as_str() == "ann"));
}

#[test]
fn removing_a_virtual_host_takes_all_in_it_and_the_inverse_brings_it_back() {
    let mut run = tenants();
    let before = run.scenario();
    let edits = revise(&mut run, |it| it.remove(&[PartId::Vhost("a".into())]));
    assert!(run.0.simulation().queue(&in_a("q")).is_none() && run.scenario().producers.is_empty());
    run.act(Action::Edit(Edit::inverse(&edits))).send("");
    assert_eq!(run.scenario(), before);
    assert_eq!(run.0.simulation().queue(&in_a("q")).unwrap().ready_count(), 1);
}

#[test]
fn a_queue_that_is_changed_or_renamed_keeps_its_bindings_and_consumers() {
    let mut run = tenants();
    run.producer(|it| it.login = Default::default());
    let (queue, id) = (run.scenario().queues[1].clone(), NodeId::Queue(address("q")).into());
    run.edit(Edit::change(&queue, |it| it.durable = false)).send("");
    assert_event!(run, Event::Edited(_));
    assert!(!run.queue("q").durable);
    revise(&mut run, |it| it.replace(&id, QueueSpec { name: "r".into(), ..queue }));
    assert_eq!((run.send("").received("c"), run.queue("r").consumer_count()), (vec![1, 2], 1));
    assert!(
        run.0.simulation().queue(&address("q")).is_none() && run.0.simulation().queue(&in_a("q")).is_some()
    );
}

#[test]
fn a_rehearsal_tells_what_the_broker_would_refuse() {
    let run = tenants();
    let with_ttl = |ttl| {
        [Edit::change(&run.scenario().queues[1], |it| _ = it.arguments.insert("x-message-ttl".into(), ttl))]
    };
    assert!(run.0.simulation().dry_run(&with_ttl(Value::text("5"))).unwrap().is_some());
    assert!(run.0.simulation().dry_run(&with_ttl(Value::int(5))).unwrap().is_none());
}

#[test]
fn what_was_typed_and_sent_takes_the_place_of_the_samples() {
    let mut run =
        Run::of(r#""producers": [{"name": "p", "batch": 3, "samples": [{"routing_key": "usual"}]}]"#);
    let design = run.scenario();
    assert_eq!(as_played(&design, None, &run.batch().0), design);
    let played = as_played(&design, None, &run.send("typed").0);
    let keys: Vec<_> = played.producers[0].samples.iter().map(|it| it.routing_key.as_str()).collect();
    assert_eq!((keys, played.producers[0].batch), (vec!["usual", "usual", "usual", "typed"], 1));
}

#[test]
fn what_a_restart_loses_can_be_declared_again() {
    let mut run = Run::of(r#""queues": [{"name": "q", "durable": false}]"#);
    assert!(run.act(Action::Restart).rest().0.simulation().queue(&address("q")).is_none());
    assert_eq!(run.act(Action::Redeclare).ready("q"), 0);
}
