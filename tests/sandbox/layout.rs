//! The picture stays legible.

use crate::{
    bench::{Bench, seeded},
    undo::{change, changes, starts},
};
use amqp_lab::{
    editor::sandbox::Gesture,
    formats::{Example, Pattern, import},
    picture::{Rect, footprint, point},
};
use proptest::prelude::*;
use serde_json::json;

pub fn first_overlap(rects: &[Rect]) -> Option<(Rect, Rect)> {
    let overlap =
        |(at, one): (usize, &Rect)| rects[..at].iter().find(|it| it.overlaps(*one)).map(|it| (*one, *it));
    rects.iter().enumerate().find_map(overlap)
}

pub fn footprints(bench: &Bench) -> Vec<Rect> {
    bench.0.graph().nodes.iter().map(|node| footprint(node.kind, bench.0.layout().nodes[&node.id])).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn arranging_keeps_nodes_apart_and_each_in_its_own_box(start in starts(), changes in changes()) {
        let mut bench = Bench::of(start);
        changes.into_iter().for_each(|it| change(&mut bench, it));
        let layout = bench.make(Gesture::Arrange).0.layout().clone();
        prop_assert_eq!(first_overlap(&footprints(&bench)), None);
        prop_assert_eq!(first_overlap(&layout.vhosts.iter().map(|(_, rect)| *rect).collect::<Vec<_>>()), None);
        for (node, (vhost, frame)) in bench.0.graph().nodes.iter().flat_map(|node| layout.vhosts.iter().map(move |it| (node, it))) {
            let belongs = node.kind.is_in_the_broker() && node.vhost == *vhost;
            prop_assert_eq!(frame.overlaps(layout.nodes[&node.id]), belongs, "{:?} and {}", node, vhost);
        }
        prop_assert!(bench.0.viewport().shows(layout.bounds));
    }
}

#[test]
fn in_the_built_in_scenarios_no_label_covers_anything_and_no_link_crosses_a_node() {
    for scenario in Example::ALL.map(Example::scenario).into_iter().chain(Pattern::ALL.map(Pattern::scenario))
    {
        let bench = Bench::of(scenario);
        let picture = bench.0.snapshot().picture;
        let labelled = bench.0.graph().edges.iter().filter(|edge| edge.has_label());
        let labels =
            labelled.map(|it| Rect::around(bench.0.layout().links[&it.id].label, (it.label_width, 24)));
        let all: Vec<_> = footprints(&bench).into_iter().chain(labels).collect();
        assert_eq!(first_overlap(&all), None, "{:?}", picture.nodes[0].id);
        for (link, at) in picture.links.iter().flat_map(|link| (1..100).map(move |at| (link, at))) {
            let (x, y) = link.path.place(f64::from(at) / 100.0, (16.0, 16.0));
            let crossed = picture
                .nodes
                .iter()
                .find(|node| node.rect.grown(-10, -2).contains(point(x as i32, y as i32)));
            assert_eq!(crossed.map(|node| &node.id), None, "{:?}", link.id);
        }
    }
}

#[test]
fn a_dead_letter_exchange_stands_under_the_first_exchange_and_its_queues_under_the_others() {
    let mut bench = Bench::of(Example::Retry.scenario());
    for column in [&["work", "failed"][..], &["jobs", "wait-2s", "wait-6s", "parked"]] {
        let rects: Vec<_> = column.iter().map(|name| bench.rect(name)).collect();
        assert!(rects.array_windows().all(|[one, next]| one.x == next.x && one.y < next.y), "{rects:?}");
    }
    assert!(bench.make(Gesture::Resize((1260.0, 480.0))).0.viewport().scale >= 0.8);
}

#[test]
fn queues_that_nobody_reads_use_the_width_where_one_column_would_be_too_tall() {
    let shop = std::fs::read("tests/fixtures/definitions/shop.json").unwrap();
    let mut bench = Bench::of(import::read(&shop).unwrap());
    assert!(bench.rect("华东").right() < bench.rect("pdf").x);
    assert_eq!(first_overlap(&footprints(&bench)), None);
    assert!(bench.make(Gesture::Resize((1420.0, 660.0))).0.viewport().scale > 0.7);
}

#[test]
fn places_that_were_stored_for_smaller_nodes_are_spread_until_none_overlap() {
    let at = |name, x, y| json!({ "node": { "queue": { "vhost": "/", "name": name } }, "x": x, "y": y });
    let open = |across: i32, down: i32| {
        let file = json!({
            "version": 1,
            "queues": [{ "name": "a" }, { "name": "b" }, { "name": "c" }],
            "positions": [at("a", 0, 0), at("b", across, 0), at("c", 0, down)],
        });
        Bench::of(import::read(file.to_string().as_bytes()).unwrap())
    };
    let tight = open(186, 92);
    assert_eq!(first_overlap(&footprints(&tight)), None);
    assert!(tight.rect("b").x - tight.rect("a").right() < 4 && tight.rect("a").y == tight.rect("b").y);
    assert_eq!(open(230, 100).rect("b").centre(), point(230, 0), "what is clear stays where it is");
}

#[test]
fn a_slight_overlap_that_the_user_makes_is_still_there_when_the_design_is_opened_again() {
    for version in ["4.2", "4.3"] {
        let at = |name, x| json!({ "node": { "queue": { "vhost": "/", "name": name } }, "x": x, "y": 0 });
        let file = json!({
            "version": 1,
            "rabbitmq": version,
            "queues": [{ "name": "a" }, { "name": "b" }],
            "positions": [at("a", 0), at("b", 240)],
        });
        let mut bench = Bench::of(import::read(file.to_string().as_bytes()).unwrap());
        assert!(!bench.0.scenario().exact_positions, "a file has the field only if it needs it");
        bench.select("b").make(Gesture::Nudge(point(-30, 0)));
        let saved = serde_json::to_vec(&bench.0.scenario()).unwrap();
        assert_eq!(Bench::of(import::read(&saved).unwrap()).rect("b").centre(), point(210, 0));
    }
}
