//! On a phone the picture stands upright, and the design keeps its own places.

use crate::{
    bench::{Bench, seeded},
    layout::{first_overlap, footprints},
    undo::{change, changes, starts},
};
use amqp_lab::{
    editor::{Command, sandbox::Gesture},
    formats::Example,
    picture::{Kind, Rect, point},
};
use proptest::prelude::*;

const PHONE: Gesture = Gesture::Resize((390.0, 560.0));
const LAPTOP: Gesture = Gesture::Resize((1260.0, 480.0));

#[test]
fn moving_and_arranging_upright_leave_the_places_of_the_design_alone() {
    let mut bench = Bench::of(Example::Retry.scenario());
    let (positions, wide) = (bench.0.scenario().positions, bench.rect("jobs"));
    let upright = bench.make(PHONE).rect("jobs");
    assert!(bench.0.is_upright() && upright != wide);
    assert_eq!(bench.select("jobs").make(Gesture::Nudge(point(0, 20))).rect("jobs").y, upright.y + 20);
    assert_eq!(bench.make(Gesture::Arrange).rect("jobs"), upright);
    assert!(bench.0.scenario().positions == positions && !bench.0.can_undo());
    assert_eq!(bench.make(LAPTOP).rect("jobs"), wide);
}

#[test]
fn a_picture_that_turns_upright_can_be_read_whatever_was_done_to_it_before() {
    let mut bench = Bench::of(Example::Orders.scenario());
    bench.make(LAPTOP).select("parked").make(Gesture::Fit);
    for size in [PHONE, Gesture::Resize((380.0, 400.0))] {
        assert_eq!(bench.make(size).0.viewport().scale, 0.75);
    }
    bench.make(LAPTOP);
    assert!(bench.0.viewport().shows(bench.0.layout().bounds));
}

#[test]
fn a_tall_picture_follows_the_sentence_until_the_user_pans() {
    let mut bench = Bench::of(Example::Retry.scenario());
    bench.make(Gesture::Resize((390.0, 400.0))).make(Gesture::Run(Command::Send));
    let mut views = Vec::new();
    while bench.0.workbench().is_moving() {
        bench.0.tick(50.0);
        let (view, picture) = (bench.0.viewport(), bench.0.snapshot().picture);
        let marked: Vec<_> = picture.nodes.iter().filter(|it| it.is_marked).map(|it| it.rect).collect();
        let all = marked.iter().copied().reduce(Rect::union).unwrap_or_default();
        let must_show = if all.height + 100 < view.free().height { marked.len() } else { 1 };
        assert!(marked.iter().filter(|it| view.shows(**it)).count() >= must_show, "{marked:?} in {view:?}");
        views.push(view);
    }
    views.dedup();
    assert!(views.len() >= 3 && views.iter().all(|it| it.scale == 0.75), "{views:?}");

    let last = bench.0.viewport();
    assert_ne!(bench.make(Gesture::Run(Command::Seek(1))).0.viewport(), last, "it follows a rewind too");
    let panned = bench.make(Gesture::Pan((0.0, 5.0))).0.viewport();
    assert_eq!(bench.make(Gesture::Run(Command::Seek(u64::MAX))).0.viewport(), panned);
}

#[test]
fn what_is_drawn_upright_is_in_columns_on_a_wide_screen() {
    let mut bench = Bench::default();
    bench.make(PHONE);
    Kind::ALL.into_iter().for_each(|kind| _ = bench.make(Gesture::Add(kind)));
    bench.link("producer-1", "exchange-1").link("exchange-1", "queue-1").link("queue-1", "consumer-1");
    assert_eq!(bench.0.layout().links.len(), 3);
    assert!(bench.rect("queue-1").y > bench.rect("exchange-1").bottom());
    assert_eq!(bench.0.scenario().positions, Bench::with_one_of_each().0.scenario().positions);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_drawn_upright_no_node_or_label_covers_another(start in starts(), changes in changes()) {
        let mut bench = Bench::of(start);
        bench.make(PHONE);
        changes.into_iter().for_each(|it| change(&mut bench, it));
        let layout = bench.make(Gesture::Arrange).0.layout().clone();
        let labelled = bench.0.graph().edges.iter().filter(|edge| edge.has_label());
        let labels = labelled.map(|edge| Rect::around(layout.links[&edge.id].label, (edge.label_width, 24)));
        prop_assert_eq!(first_overlap(&Vec::from_iter(footprints(&bench).into_iter().chain(labels))), None);
        prop_assert_eq!(first_overlap(&Vec::from_iter(layout.vhosts.iter().map(|(_, rect)| *rect))), None);
    }
}
