//! Looking, acting and editing while the timeline is rewound.

use crate::bench::Bench;
use amqp_lab::{
    editor::{
        Command, Notice,
        sandbox::{Gesture, NoLink},
    },
    picture::{Kind, point},
    sim::Event,
    text::{Language, run::narrate},
};

/// A producer has sent to its queue, and a consumer and an exchange were added after that.
fn with_later_edits() -> Bench {
    let mut bench = Bench::default();
    bench.make(Gesture::Add(Kind::Producer)).make(Gesture::Add(Kind::Queue)).link("producer-1", "queue-1");
    bench.run(Command::Send).make(Gesture::Add(Kind::Consumer)).make(Gesture::Add(Kind::Exchange));
    bench
}

fn faint(bench: &Bench) -> Vec<String> {
    let picture = bench.0.snapshot().picture;
    picture.nodes.iter().filter(|it| it.is_later).map(|it| it.name.to_string()).collect()
}

#[test]
fn edits_before_the_first_message_are_told_but_are_not_steps() {
    let mut bench = Bench::with_one_of_each();
    bench.make(Gesture::Add(Kind::Queue));
    let workbench = bench.0.workbench();
    assert_eq!(workbench.timeline().span(), 0..=0);
    assert!(narrate(workbench.narrated().unwrap()).plain(Language::English).contains("queue-2"));
    assert_eq!(bench.run(Command::Send).run(Command::Seek(0)).0.workbench().narrated(), None);
}

#[test]
fn what_was_added_later_is_drawn_faint() {
    let mut bench = with_later_edits();
    assert_eq!(faint(bench.run(Command::Seek(1))), ["exchange-1", "consumer-1"]);
    assert_eq!(faint(bench.run(Command::Seek(u64::MAX)).run(Command::Back)), ["exchange-1"]);
    assert!(faint(bench.run(Command::Step)).is_empty());
}

#[test]
fn sending_in_the_past_makes_the_later_edits_there_as_one_step() {
    let mut bench = with_later_edits();
    let (design, end) = (bench.0.scenario(), bench.0.workbench().timeline().position());
    bench.run(Command::Seek(1)).make(Gesture::Run(Command::Send));
    let workbench = bench.0.workbench();
    assert_eq!(workbench.notices(), [Notice::FutureDiscarded { steps: end - 1 }, Notice::LaterEditsKept]);
    let events: Vec<_> = workbench.timeline().steps(2..=end).map(|step| step.event).collect();
    assert!(matches!(&events[..], [Event::LaterEdits(edits), Event::Sent { .. }] if edits.len() == 2));
    assert!(workbench.is_playing());
    assert_eq!((bench.0.scenario(), faint(&bench)), (design, vec![]));
}

#[test]
fn undo_in_the_past_does_not_say_that_the_edit_is_kept() {
    let mut bench = with_later_edits();
    bench.make(Gesture::Add(Kind::Queue)).run(Command::Seek(1)).make(Gesture::Undo);
    assert!(matches!(
        bench.0.workbench().notices(),
        [Notice::FutureDiscarded { .. }, Notice::LaterEditUndone]
    ));
    assert_eq!(bench.0.scenario().queues.len(), 1);
}

#[test]
fn what_is_refused_in_the_past_discards_nothing() {
    let mut bench = with_later_edits();
    let span = bench.0.workbench().timeline().span();
    bench.run(Command::Seek(1)).run(Command::Act(amqp_lab::sim::Action::Kill("nobody".into())));
    assert_eq!(bench.0.workbench().timeline().span(), span);
}

#[test]
fn a_faint_node_can_be_linked_and_moved_and_the_move_undone() {
    let mut bench = with_later_edits();
    let (design, span) = (bench.0.scenario(), bench.0.workbench().timeline().span());
    bench.run(Command::Seek(1)).select("consumer-1").make(Gesture::Nudge(point(0, 80)));
    let moved = bench.0.scenario();
    assert!(moved != design && bench.make(Gesture::Arrange).0.scenario() != moved);
    bench.make(Gesture::Undo).make(Gesture::Undo);
    assert_eq!((bench.0.scenario(), bench.0.workbench().timeline().span()), (design, span));
    assert_eq!(bench.link("queue-1", "consumer-1").run(Command::PlayOrPause).received("consumer-1"), 1);
}

#[test]
fn what_was_deleted_or_renamed_later_is_drawn_as_it_was_and_cannot_be_edited() {
    let mut bench = with_later_edits();
    bench.select("queue-1").make(Gesture::Delete).make(Gesture::Confirm).make(Gesture::Add(Kind::Queue));
    bench.rename(bench.node("queue-1"), "other".into());
    bench.rename(bench.node("producer-1"), "shop".into());
    let (design, place) = (bench.0.scenario(), bench.rect("shop"));
    bench.run(Command::Seek(3));
    assert_eq!((bench.rect("producer-1"), faint(&bench).contains(&"shop".into())), (place, false));
    for name in ["producer-1", "queue-1"] {
        assert_eq!(bench.select(name).0.why_selection_is_not_editable(), Some(NoLink::OnlyInThePast));
        assert!(bench.make(Gesture::Delete).refusal().contains("deleted or renamed later"));
    }
    assert!(bench.link("producer-1", "exchange-1").refusal().contains("deleted or renamed later"));
    assert_eq!(bench.0.scenario(), design);
}

#[test]
fn a_node_that_was_deleted_makes_way_for_one_that_took_its_place() {
    let mut bench = with_later_edits();
    bench.select("queue-1").make(Gesture::Delete).make(Gesture::Confirm).make(Gesture::Add(Kind::Exchange));
    let (old, new) =
        (bench.0.places()[&with_later_edits().node("queue-1")], bench.rect("exchange-2").centre());
    bench.make(Gesture::Nudge(old - new)).run(Command::Seek(3));
    assert_eq!(bench.rect("exchange-2").centre(), old);
    assert!(!bench.rect("queue-1").overlaps(bench.rect("exchange-2")));
}

#[test]
fn the_code_has_the_design_and_only_what_was_sent_to_the_present_exchange() {
    let mut bench = with_later_edits();
    bench.link("exchange-1", "queue-1").link("producer-1", "exchange-1");
    bench.run(Command::SetBody("sent".into())).run(Command::Send).run(Command::SetBody("typed".into()));
    bench.rename(bench.node("producer-1"), "shop".into()).run(Command::Seek(0));
    let played = bench.0.workbench().as_played();
    let bodies: Vec<_> = played.producers[0].samples.iter().map(|it| &*it.body).collect();
    assert_eq!((played.producers[0].exchange.as_str(), bodies), ("exchange-1", vec!["sent", "typed"]));
}
