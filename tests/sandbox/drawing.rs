//! What each gesture does.

use crate::bench::Bench;
use amqp_lab::{
    amqp::Value,
    editor::{
        Command,
        sandbox::{Gesture, Selection, Target},
    },
    formats::{Example, Pattern},
    picture::{Kind, LinkId, point},
    sim::{Edit, NodeId},
    text::{Language, sandbox::consent},
};

fn linked() -> Bench {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "exchange-1").link("exchange-1", "queue-1").link("queue-1", "consumer-1");
    bench
}

#[test]
fn three_drags_make_a_topology_that_delivers_at_the_first_send() {
    assert_eq!(linked().run(Command::Send).received("consumer-1"), 1);
}

#[test]
fn a_producer_that_is_linked_to_a_queue_goes_through_the_default_exchange() {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "queue-1").link("consumer-1", "queue-1");
    assert_eq!(bench.run(Command::Send).received("consumer-1"), 1);
    assert!(bench.0.layout().links.keys().any(|link| matches!(link, LinkId::Implicit(_))));
    assert!(bench.link("", "queue-1").refusal().contains("lets nobody add or remove its bindings"));
}

#[test]
fn a_link_that_cannot_be_says_why_and_changes_nothing() {
    let mut bench = linked();
    let before = bench.0.scenario();
    for (from, to, reason) in [
        ("producer-1", "consumer-1", "never talk to each other"),
        ("exchange-1", "consumer-1", "stores nothing"),
        ("queue-1", "consumer-1", "linked already"),
    ] {
        assert!(bench.link(from, to).refusal().contains(reason), "{from} to {to}: {}", bench.refusal());
    }
    assert_eq!(bench.0.scenario(), before);
    let mut tenants = Bench::of(Example::Tenants.scenario());
    assert!(
        tenants
            .link("flower-shop", "orders")
            .refusal()
            .contains("virtual host florist and the other in bakery")
    );
}

#[test]
fn what_the_broker_would_refuse_is_not_done() {
    let mut bench = linked();
    bench.rename(bench.node("queue-1"), "amq.mine".into());
    assert!(bench.refusal().contains("403 ACCESS_REFUSED"), "{}", bench.refusal());
    assert_eq!(bench.0.scenario().queues[0].name.as_str(), "queue-1");
}

#[test]
fn a_queue_that_has_been_used_is_declared_again_only_with_consent() {
    let mut bench = Bench::with_one_of_each();
    let with_ttl = |bench: &Bench, ttl| {
        Edit::change(&bench.0.scenario().queues[0], |it| {
            _ = it.arguments.insert("x-max-length".into(), Value::int(ttl))
        })
    };
    assert_eq!(bench.edit(with_ttl(&bench, 5)).0.proposal(), None);
    bench.link("producer-1", "queue-1").run(Command::Send).run(Command::Send);
    let held =
        |bench: &Bench| bench.0.simulation().broker().queues().map(|it| it.ready_count()).sum::<usize>();

    assert_eq!(bench.edit(with_ttl(&bench, 9)).0.proposal().map(|it| it.messages), Some(2));
    assert_eq!(held(bench.make(Gesture::Cancel)), 2);
    assert_eq!(held(bench.edit(with_ttl(&bench, 9)).make(Gesture::Confirm)), 0);
    assert_eq!(bench.0.scenario().queues[0].arguments["x-max-length"], Value::int(9));
}

#[test]
fn a_queue_that_holds_messages_is_deleted_only_with_consent() {
    for gesture in [Gesture::Delete, Gesture::Cut] {
        let mut bench = Bench::with_one_of_each();
        bench.add_note("Why?", None).link("producer-1", "queue-1").run(Command::Send).run(Command::Send);
        let before = bench.0.scenario();
        let proposal = bench.make(Gesture::SelectAll).make(gesture.clone()).0.proposal().unwrap();
        let [question, consequence, _] = consent(proposal).map(|it| it.plain(Language::English));
        assert_eq!(question, "Delete queue-1?");
        assert!(consequence.starts_with("The 2 messages in it will be lost."));
        assert_eq!(bench.make(Gesture::Cancel).0.scenario(), before);

        let after = bench.make(gesture).make(Gesture::Confirm).0.scenario();
        assert!(after.queues.is_empty() && after.notes.is_empty());
        let restored = bench.make(Gesture::Undo).0.scenario();
        assert_eq!((restored.queues, restored.notes), (before.queues, before.notes));
    }
}

#[test]
fn undo_asks_before_it_takes_away_a_queue_that_holds_messages() {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "exchange-1").link("exchange-1", "queue-1");
    bench.select("queue-1").make(Gesture::Duplicate).run(Command::Send).make(Gesture::Undo);
    assert_eq!(bench.0.proposal().map(|it| (it.messages, it.redeclares)), Some((1, false)));
    assert_eq!(bench.make(Gesture::Confirm).0.scenario().queues.len(), 1);
}

#[test]
fn the_field_for_a_key_leaves_its_queue_in_sight() {
    let mut bench = linked();
    let binding = LinkId::Binding(bench.0.scenario().bindings[0].clone());
    bench.make(Gesture::StopTyping).make(Gesture::StartTyping(Some(Target::Link(binding))));
    assert!(bench.0.typing_box().unwrap().right() < bench.rect("queue-1").x);
}

#[test]
fn a_renamed_node_keeps_its_place_its_links_and_the_selection() {
    let mut bench = linked();
    let place = bench.rect("queue-1");
    bench.select("queue-1");
    bench.rename(bench.node("queue-1"), "订单".into());
    assert_eq!((bench.rect("订单"), bench.0.selection()), (place, &Selection::from(bench.node("订单"))));
    assert_eq!(bench.run(Command::Send).received("consumer-1"), 1);
}

#[test]
fn copies_are_linked_to_each_other_and_to_what_was_not_copied() {
    let mut bench = linked();
    let corner = bench.rect("queue-1").left_port(-60) - point(10, 0);
    bench.drag(Target::Background, corner, bench.rect("consumer-1").centre(), true);
    bench.make(Gesture::Duplicate).run(Command::Send);
    assert_eq!([bench.received("consumer-1"), bench.received("consumer-2")], [1, 1]);
    assert_eq!(bench.0.selection(), &Selection::of(["queue-2", "consumer-2"].map(|name| bench.node(name))));
}

#[test]
fn every_kind_of_link_can_be_deleted() {
    let scenarios = Example::ALL.map(Example::scenario).into_iter().chain([Pattern::Rpc.scenario()]);
    for scenario in scenarios {
        for link in Bench::of(scenario.clone())
            .0
            .layout()
            .links
            .keys()
            .filter(|it| !matches!(it, LinkId::Implicit(_)))
        {
            let mut bench = Bench::of(scenario.clone());
            bench
                .make(Gesture::Select(Selection::Link(link.clone())))
                .make(Gesture::Delete)
                .make(Gesture::Confirm);
            assert!(!bench.0.layout().links.contains_key(link), "{link:?}: {}", bench.refusal());
        }
    }
}

#[test]
fn a_drag_is_one_change_and_escape_takes_it_back() {
    let mut bench = linked();
    let (start, node) = (bench.rect("queue-1"), Target::Node(bench.node("queue-1")));
    bench.drag(node.clone(), start.centre(), start.centre() + point(40, 90), false);
    assert_eq!(bench.rect("queue-1").centre(), start.centre() + point(40, 90));
    assert_eq!(bench.make(Gesture::Undo).rect("queue-1"), start);

    bench
        .make(Gesture::Press { target: node, at: (0.0, 0.0), extends: false })
        .make(Gesture::PointAt((50.0, 50.0)));
    assert_eq!(bench.make(Gesture::Cancel).make(Gesture::Release).rect("queue-1"), start);
}

#[test]
fn zooming_keeps_the_point_under_the_pointer_and_find_brings_a_node_into_view() {
    let mut bench = Bench::of(Example::Retry.scenario());
    let under = bench.0.viewport().to_picture((300.0, 120.0));
    assert_eq!(
        bench.make(Gesture::Zoom(2.5, Some((300.0, 120.0)))).0.viewport().to_picture((300.0, 120.0)),
        under
    );
    assert!(!bench.0.viewport().shows(bench.rect("parked")));

    let found: Vec<NodeId> = bench.0.find(" K").iter().map(|it| it.id.clone()).collect();
    assert_eq!(found, ["work", "parked", "worker"].map(|name| bench.node(name)));
    assert!(bench.make(Gesture::Reveal(found[1].clone())).0.viewport().shows(bench.rect("parked")));
}

#[test]
fn edits_work_while_it_runs() {
    let mut bench = Bench::of(Example::Metrics.scenario());
    bench.make(Gesture::Run(Command::PlayOrPause));
    (0..100).for_each(|_| _ = bench.0.tick(100.0));
    bench
        .make(Gesture::Add(Kind::Queue))
        .link("metrics", "queue-1")
        .make(Gesture::Add(Kind::Consumer))
        .link("queue-1", "consumer-1");
    assert!(bench.0.workbench().is_playing());
    assert!((1..30).contains(&bench.run(Command::SetSpeed(8.0)).received("consumer-1")));
}

#[test]
fn the_run_waits_while_the_user_is_asked_what_it_may_lose() {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "queue-1").run(Command::Send).make(Gesture::Run(Command::Send));
    let clock = bench.0.workbench().clock();
    bench.rename(bench.node("queue-1"), "other".into());
    (0..50).for_each(|_| _ = bench.0.tick(100.0));
    assert_eq!((bench.0.proposal().map(|it| it.messages), bench.0.workbench().clock()), (Some(1), clock));
    bench.make(Gesture::Cancel).0.tick(100.0);
    assert_eq!(bench.0.workbench().clock(), clock + 100.0);
}

#[test]
fn opening_other_work_keeps_the_speed_and_present() {
    let mut bench = Bench::default();
    let other = Box::new(bench.0.workbench().timeline().clone());
    bench.run(Command::SetSpeed(4.0)).run(Command::Present(true)).make(Gesture::Open(other));
    assert_eq!((bench.0.workbench().speed(), bench.0.workbench().may_preview()), (4.0, false));
}
