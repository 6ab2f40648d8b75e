//! Making nodes where the user points.

use amqp_lab::{
    broker::ExchangeKind,
    editor::{
        Command,
        sandbox::{Addition, Gesture, MenuKind, Target},
    },
    formats::Pattern,
    picture::{Kind, point},
    text::{Language, run::narrate},
};

use crate::bench::Bench;

/// Drops a link to the right of the node, and takes the first kind that is offered.
fn extend(bench: &mut Bench, from: &str) {
    let (node, port) = (bench.node(from), bench.rect(from).right_port(0));
    bench.make(Gesture::Zoom(0.9, None)).drag(Target::Port(node.clone()), port, port + point(140, 9), false);
    let menu = bench.0.menu().unwrap().clone();
    assert_eq!(menu.kind, MenuKind::NewNode(Some(node.clone())));
    let what = Addition::linked_from(bench.0.graph().node(&node).map(|it| it.kind))[0];
    bench.make(Gesture::Create { what, at: Some(menu.at), from: Some(node) });
}

#[test]
fn the_likeliest_kinds_make_a_level_row_that_delivers() {
    let mut bench = Bench::default();
    bench.make(Gesture::Add(Kind::Producer));
    extend(&mut bench, "producer-1");
    extend(&mut bench, "exchange-1");
    bench.make(Gesture::CommitAndGoOn("jobs".into()));
    assert_eq!(bench.0.typing().unwrap().offered.as_str(), "jobs");
    bench.make(Gesture::CommitAndGoOn("jobs".into()));
    extend(&mut bench, "jobs");
    assert_eq!(bench.rect("consumer-1").centre().y, bench.rect("producer-1").centre().y);
    assert_eq!(bench.run(Command::Send).received("consumer-1"), 1);
}

#[test]
fn each_kind_that_is_offered_comes_linked_as_one_undo() {
    for from in Bench::with_one_of_each().0.graph().nodes.clone() {
        for what in Addition::linked_from(Some(from.kind)) {
            let mut bench = Bench::with_one_of_each();
            let before = bench.0.scenario();
            bench.make(Gesture::Create { what, at: None, from: Some(from.id.clone()) });
            let new = bench.0.selection().nodes()[0].clone();
            assert!(new != from.id && bench.0.next_link(&new).is_some(), "{from:?} {what:?}");
            let (room, nodes) = (bench.0.layout().nodes[&new], &bench.0.layout().nodes);
            assert_eq!(nodes.values().filter(|it| it.overlaps(room)).count(), 1);
            let mut after = bench.make(Gesture::Undo).0.scenario();
            after.publish_form = None;
            assert_eq!(after, before);
        }
    }
}

#[test]
fn a_node_from_the_palette_lands_where_it_is_dropped_and_the_view_stays() {
    let mut bench = Bench::with_one_of_each();
    let (view, at) = (bench.0.viewport(), bench.0.viewport().to_picture((700.0, 420.0)));
    bench.make(Gesture::Create { what: Addition::Exchange(ExchangeKind::Topic), at: Some(at), from: None });
    assert_eq!((bench.rect("exchange-2").centre(), bench.0.viewport()), (at, view));
    assert_eq!(bench.0.scenario().exchanges[1].kind, ExchangeKind::Topic);
}

#[test]
fn a_link_that_is_dropped_on_its_own_node_offers_nothing() {
    let mut bench = Bench::with_one_of_each();
    let rect = bench.rect("queue-1");
    bench.drag(Target::Port(bench.node("queue-1")), rect.right_port(0), rect.centre(), false);
    assert!(bench.0.menu().is_none() && bench.0.linking().is_none());
}

#[test]
fn a_menu_on_part_of_the_selection_is_for_all_of_it() {
    let mut bench = Bench::with_one_of_each();
    let queue = Target::Node(bench.node("queue-1"));
    bench.make(Gesture::SelectAll).make(Gesture::OpenMenu(Some(queue), None)).make(Gesture::Cancel);
    assert_eq!((bench.0.selection().nodes().len(), bench.0.menu()), (4, None));
    bench.make(Gesture::OpenMenu(Some(Target::Background), Some((5.0, 5.0))));
    assert_eq!(bench.0.menu().unwrap().kind, MenuKind::Canvas);
}

#[test]
fn a_new_node_with_its_name_and_its_key_is_one_undo_whether_or_not_the_run_has_begun() {
    for has_begun in [false, true] {
        let mut bench = Bench::of(Pattern::Routing.scenario());
        if has_begun {
            bench.run(Command::Send);
        }
        let before = bench.0.scenario();
        let from = Some(bench.node(&before.exchanges[0].name));
        bench.make(Gesture::Create { what: Addition::Node(Kind::Queue), at: None, from });
        bench.make(Gesture::CommitAndGoOn("pager".into())).make(Gesture::CommitAndGoOn("fatal".into()));
        let after = bench.0.scenario();
        let binding = after.bindings.last().unwrap();
        assert_eq!((binding.destination.as_str(), binding.routing_key.as_str()), ("pager", "fatal"));
        if !has_begun {
            let sentence = narrate(bench.0.workbench().narrated().unwrap()).plain(Language::English);
            assert!(sentence.contains("pager is declared"), "{sentence}");
        }
        assert_eq!(bench.0.changes_to_undo(), 1);
        assert_eq!(bench.make(Gesture::Undo).0.scenario(), before);
        assert_eq!(bench.make(Gesture::Redo).0.scenario(), after);
    }
}

#[test]
fn a_node_that_is_dropped_at_the_edge_is_brought_wholly_into_view() {
    let mut bench = Bench::with_one_of_each();
    let at = Some(bench.0.viewport().to_picture((990.0, 490.0)));
    bench.make(Gesture::Create { what: Addition::Node(Kind::Queue), at, from: None });
    assert!(bench.0.viewport().shows(bench.rect("queue-2")));
}
