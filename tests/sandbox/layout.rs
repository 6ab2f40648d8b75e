//! The picture stays legible.

use crate::{
    bench::{Bench, seeded},
    undo::{change, changes, starts},
};
use amqp_lab::{
    editor::sandbox::Gesture,
    formats::{Example, Pattern},
    picture::{Rect, footprint, point},
};
use proptest::prelude::*;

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
        let labels = picture
            .links
            .iter()
            .filter_map(|link| link.label.as_ref())
            .map(|(_, at)| Rect::around(*at, (130, 24)));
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
