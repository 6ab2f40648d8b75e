//! Notes are in the design and in Undo, and never in the run.

use std::rc::Rc;

use amqp_lab::{
    editor::{
        Command,
        sandbox::{Gesture, Sandbox, Target},
    },
    formats::{Example, Pattern, run_link},
    picture::{Kind, Rect, point},
    sim::{Prose, TextNote},
    text::{Language, sandbox::refusal},
};

use crate::bench::Bench;

fn texts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.scenario().notes.iter().map(|note| note.text.texts()[0].to_owned()).collect()
}

fn boxes(bench: &Bench) -> Vec<Rect> {
    bench.0.shown_notes().map(|(.., rect)| rect).collect()
}

#[test]
fn a_note_is_typed_moved_copied_and_deleted_and_each_is_one_undo() {
    let mut bench = Bench::default();
    bench.add_note("Why?", Some(point(300, 200)));
    let first = boxes(&bench)[0];
    bench.drag(Target::Note(0), first.centre(), first.centre() + point(100, 50), false);
    assert_eq!(boxes(&bench)[0].centre(), point(400, 250));
    bench.make(Gesture::Duplicate).make(Gesture::StartTyping(None));
    bench.make(Gesture::CommitNote(Prose::One("Because.".into())));
    assert!(!boxes(&bench)[0].overlaps(boxes(&bench)[1]));
    bench.make(Gesture::SelectNote(0)).make(Gesture::Delete);
    assert_eq!((texts(&bench.0), bench.0.changes_to_undo()), (vec!["Because.".to_owned()], 5));

    (0..4).for_each(|_| _ = bench.make(Gesture::Undo));
    assert_eq!((texts(&bench.0), boxes(&bench)), (vec!["Why?".to_owned()], vec![first]));
}

#[test]
fn a_blank_note_is_not_kept_and_one_that_is_too_long_stays_in_its_field() {
    let mut bench = Bench::default();
    bench.add_note(" \n", None);
    assert!(bench.0.is_blank() && !bench.0.can_undo());
    bench.add_note(&"字".repeat(2001), None);
    let why = refusal(bench.0.typing().unwrap().refusal.as_ref().unwrap()).plain(Language::English);
    assert!(why.contains("characters") && texts(&bench.0).is_empty(), "{why}");
}

#[test]
fn a_note_that_is_added_while_rewound_makes_no_step_and_is_kept_by_a_link() {
    let mut bench = Bench::of(Pattern::Topic.scenario());
    bench.run(Command::Send).run(Command::Seek(2));
    let steps = bench.0.workbench().timeline().span();
    bench.add_note("Here", None).make(Gesture::Nudge(point(0, 20)));
    let timeline = bench.0.workbench().timeline();
    assert_eq!((timeline.span(), timeline.position()), (steps, 2));

    let link = run_link::share("".into(), bench.0.run(), Rc::new(bench.0.scenario())).unwrap();
    let opened = Sandbox::new(run_link::open(&link.payload).unwrap().1);
    assert_eq!(
        (texts(&opened), opened.scenario().notes),
        (vec!["Here".to_owned()], bench.0.scenario().notes)
    );
}

#[test]
fn fit_shows_a_note_that_is_far_away() {
    let mut bench = Bench::with_one_of_each();
    bench.add_note("Far", Some(point(1200, 700))).make(Gesture::Fit);
    assert!(bench.0.viewport().shows(boxes(&bench)[0]));
}

#[test]
fn notes_keep_clear_of_nodes_and_of_each_other_after_arrange() {
    for example in Example::ALL {
        let mut bench = Bench::of(example.scenario());
        let middles: Vec<_> = bench.0.layout().nodes.values().map(|rect| rect.centre()).collect();
        middles
            .into_iter()
            .for_each(|at| _ = bench.add_note("In the way, and with several lines of text", Some(at)));
        bench.make(Gesture::Arrange);
        let all = boxes(&bench);
        for (index, note) in all.iter().enumerate() {
            let mut others = bench.0.layout().nodes.values().chain(&all[..index]);
            assert!(others.all(|other| !other.overlaps(*note)), "{example:?}");
        }
    }
}

#[test]
fn a_note_makes_way_if_its_file_has_no_places_and_survives_absurd_coordinates() {
    let mut scenario = Pattern::Simple.scenario();
    scenario.positions.clear();
    let at = Bench::of(scenario.clone()).0.layout().nodes.values().next().unwrap().centre();
    let note = |x, y| TextNote { text: Prose::One("Hello".into()), x, y };
    scenario.notes = vec![note(at.x, at.y), note(i32::MAX, i32::MIN)];
    let bench = Bench::of(scenario);
    assert!(bench.0.layout().nodes.values().all(|node| !node.overlaps(boxes(&bench)[0])));
    assert!(!bench.0.can_undo());
}

#[test]
fn a_new_node_does_not_land_under_a_note() {
    let mut bench = Bench::with_one_of_each();
    let usual = bench.make(Gesture::Add(Kind::Consumer)).rect("consumer-2").centre();
    bench.make(Gesture::Undo).add_note("Taken", Some(usual)).make(Gesture::Add(Kind::Consumer));
    assert!(!bench.rect("consumer-2").overlaps(boxes(&bench)[0]));
}
