//! Where the nodes of a live run go, and that they stay there.

use std::rc::Rc;

use amqp_lab::{
    amqp::{ExchangeBind, Name, QueueBind, QueueDeclare, QueueDelete, Request, Table},
    editor::{
        Command,
        sandbox::{Gesture, Sandbox},
    },
    picture::{LinkId, point},
    sim::NodeId,
};

use super::{
    drawing::all_runs,
    seek,
    tutorials::{PIKA, hello, message, send_hello, work},
};
use crate::{
    overlaps::Overlaps,
    remote::{Live, declare},
    run::address,
};

const PHONE: Gesture = Gesture::Resize((390.0, 560.0));

fn declare_numbered(number: usize) -> Request {
    let queue = Name::clipped(&format!("q{number}"));
    Request::QueueDeclare(QueueDeclare { queue, durable: true, ..QueueDeclare::default() })
}

fn assert_flows_to_the_right(page: &Sandbox, name: &str) {
    let graph = page.graph();
    for edge in &graph.edges {
        let [from, to] = [edge.from, edge.to].map(|end| &graph.nodes[end]);
        if from.kind < to.kind || matches!(edge.id, LinkId::Binding(_)) {
            let [from, to] = [from, to].map(|node| page.layout().nodes[&node.id]);
            assert!(from.right() < to.x, "{name}: {:?}", edge.id);
        }
    }
}

#[test]
fn no_two_labels_overlap_at_any_step_forwards_or_after_rewinding() {
    let mut overlaps = Overlaps::default();
    for (name, live) in all_runs() {
        overlaps.step_through(&live.watched(), name);
        overlaps.step_through(&live.watched_to_the_end(), name);
    }
    overlaps.expect_none(1000);
}

#[test]
fn messages_flow_to_the_right_and_all_stays_in_view() {
    for (name, live) in all_runs() {
        let mut page = live.watched();
        for step in 1..=live.steps.len() {
            seek(&mut page, step);
            assert_flows_to_the_right(&page, name);
            assert!(page.viewport().shows(page.layout().bounds), "{name} at step {step}");
        }
    }
}

#[test]
fn a_node_moves_only_when_its_own_links_change() {
    for (name, live) in all_runs() {
        let mut page = live.watched();
        for step in 1..=live.steps.len() {
            let (graph, places) = (page.graph().clone(), page.layout().nodes.clone());
            seek(&mut page, step);
            for (node, place) in &page.layout().nodes {
                let is_new_here = |link: &LinkId| {
                    graph.edge(link).is_none()
                        && page.graph().ends(link).unwrap().iter().any(|end| end.id == *node)
                };
                let has_moved = places.get(node).is_some_and(|before| before.centre() != place.centre());
                assert!(
                    !has_moved || page.layout().links.keys().any(is_new_here),
                    "{name}: {node:?} at {step}"
                );
            }
        }
    }
}

#[test]
fn nothing_moves_when_the_user_rewinds() {
    for (live, is_upright) in [(hello(), false), (work(), false), (work(), true)] {
        let mut page = live.watched();
        if is_upright {
            page.apply(PHONE);
        }
        (1..=live.steps.len()).for_each(|step| seek(&mut page, step));
        let places = page.layout().nodes.clone();
        for step in (0..live.steps.len()).rev().chain(0..=live.steps.len()) {
            seek(&mut page, step);
            // A script that is run again has a node of its own until it publishes, which is gone by the end.
            let mut lasting =
                page.layout().nodes.iter().filter_map(|(node, at)| Some((places.get(node)?, at)));
            assert!(lasting.all(|(last, at)| last.centre() == at.centre()), "{step}");
        }
        assert_eq!(page.is_upright(), is_upright);
    }
}

#[test]
fn what_the_user_has_moved_stays_until_all_is_arranged_and_a_view_that_was_panned_stays_too() {
    for is_upright in [false, true] {
        let (live, queue) = (work(), NodeId::Queue(address("task_queue")));
        let mut page = live.watched();
        if is_upright {
            page.apply(PHONE);
        }
        seek(&mut page, 3);
        for gesture in
            [Gesture::Select(queue.clone().into()), Gesture::Nudge(point(0, 900)), Gesture::Pan((9.0, 9.0))]
        {
            page.apply(gesture);
        }
        let (moved, view) = (page.layout().nodes[&queue], page.viewport());
        (4..=live.steps.len()).for_each(|step| seek(&mut page, step));
        assert_eq!((page.layout().nodes[&queue], page.viewport()), (moved, view));
        page.apply(Gesture::Arrange);
        assert!(page.layout().nodes[&queue].y < 500);
    }
}

#[test]
fn on_a_phone_a_new_subscriber_comes_below_the_others_whatever_its_queue_is_called() {
    let mut live = Live::empty();
    let subscriber = live.connect(PIKA);
    let names = ["m", "z", "a"];
    for queue in names {
        let bind = QueueBind { queue: queue.into(), exchange: "amq.fanout".into(), ..QueueBind::default() };
        live.say(subscriber, declare(queue, Table::new()));
        live.say(subscriber, Request::QueueBind(bind));
    }
    let mut page = live.watched();
    page.apply(PHONE);
    (1..=live.steps.len()).for_each(|step| seek(&mut page, step));
    assert!(names.map(|queue| page.layout().nodes[&NodeId::Queue(address(queue))].y).is_sorted());
}

#[test]
fn a_chain_of_exchanges_gets_another_column() {
    let mut live = hello();
    let (source, destination) = ("amq.topic".into(), "amq.fanout".into());
    let bind = Request::ExchangeBind(ExchangeBind { source, destination, ..ExchangeBind::default() });
    live.run_script([bind, Request::Publish(message("amq.topic", "key"))]);
    live.worker("later");
    assert_flows_to_the_right(&live.watched_to_the_end(), "a chain");
}

#[test]
fn a_temporary_queue_for_each_call_reuses_one_place_and_leaks_none() {
    let mut live = Live::empty();
    let (server, caller) = (live.worker("rpc_queue"), live.connect(PIKA));
    let mut settled = Vec::new();
    for number in 1..=400 {
        let queue = live.temporary_queue(caller);
        live.consume_without_acks(caller, queue.clone());
        live.call(caller, queue.clone(), server, number);
        settled.push(live.steps.len());
        live.say(caller, Request::QueueDelete(QueueDelete { queue, ..QueueDelete::default() }));
        settled.push(live.steps.len());
    }
    let mut page = live.watched();
    let mut places = Vec::new();
    for step in settled {
        seek(&mut page, step);
        for place in page.layout().nodes.values() {
            places.extend((!places.contains(place)).then_some(*place));
        }
    }
    assert_eq!(places.len(), 5);
    assert!(page.live_places_remembered() < 300);
}

#[test]
fn thousands_of_queues_are_not_laid_out_at_each_step() {
    let mut live = Live::empty();
    live.run_script((0..3000).map(declare_numbered).chain(send_hello()));
    let mut timeline = live.watched().workbench().timeline().clone();
    timeline.seek(2700);
    let mut page = Sandbox::live(timeline);
    page.apply(Gesture::Run(Command::Seek(2700)));
    page.apply(Gesture::Run(Command::PlayOrPause));
    let (mut graphs, mut positions) = (0, 0);
    while page.workbench().is_moving() {
        let (graph, position) = (page.graph().clone(), page.workbench().timeline().position());
        page.tick(100.0);
        graphs += usize::from(!Rc::ptr_eq(&graph, page.graph()));
        positions += usize::from(position != page.workbench().timeline().position());
    }
    assert!(graphs * 10 < positions, "{graphs} graphs for {positions} positions");
    assert_eq!(page.layout().nodes.len(), 3003);
    let queues = Vec::from_iter(page.layout().nodes.values());
    assert!(
        queues.iter().enumerate().all(|(at, one)| queues[..at].iter().all(|other| !other.overlaps(**one)))
    );
}
