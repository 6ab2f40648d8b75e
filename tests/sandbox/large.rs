//! A thousand queues: their layout, what is drawn of them, and how one part is looked at.

use std::rc::Rc;

use crate::{
    bench::Bench,
    layout::{first_overlap, footprints},
};
use amqp_lab::{
    amqp::{Address, Name, Value},
    broker::{DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, ExchangeKind},
    editor::{
        Command,
        sandbox::{Gesture, Scope, Selection, Target},
    },
    formats::Example,
    picture::{Kind, Label, LinkId, Rect, point},
    sim::{BindingSpec, ExchangeSpec, NodeId, QueueSpec, Scenario, VhostSpec},
};

fn name(stem: &str, number: usize) -> Name {
    Name::clipped(&format!("{stem}{number}"))
}

/// The queues take turns among the topic exchanges, and those among the virtual hosts.
pub fn topology(queues: usize, exchanges: usize, vhosts: usize) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.vhosts.extend((0..vhosts).map(|it| VhostSpec { name: name("v", it), ..VhostSpec::default() }));
    let exchange = |number| Address::new(&name("v", number % vhosts), &name("x", number));
    scenario.exchanges.extend((0..exchanges).map(|it| ExchangeSpec::new(exchange(it), ExchangeKind::Topic)));
    for number in 0..queues {
        let (source, queue) = (exchange(number % exchanges.max(1)), name("q", number));
        scenario.queues.push(QueueSpec::durable(source.sibling(&queue)));
        scenario
            .bindings
            .extend((exchanges > 0).then(|| BindingSpec::to_queue(source, queue.clone(), queue)));
    }
    scenario
}

/// Each queue dead-letters through one shared exchange to a queue of its own, and from there back.
pub fn with_retries(queues: usize) -> Scenario {
    let mut scenario = topology(queues, 1, 1);
    let retry = Address::new(&name("v", 0), &"retry".into());
    scenario.exchanges.push(ExchangeSpec::new(retry.clone(), ExchangeKind::Direct));
    let dead_letters = |to: &str, key: &str| {
        [(DEAD_LETTER_EXCHANGE, to), (DEAD_LETTER_KEY, key)]
            .map(|(name, it)| (name.into(), Value::text(it)))
            .into()
    };
    for number in 0..queues {
        let (work, wait) = (name("q", number), name("wait", number));
        scenario.queues[number].arguments = dead_letters("retry", &wait);
        scenario.queues.push(QueueSpec {
            arguments: dead_letters("x0", &work),
            ..QueueSpec::durable(retry.sibling(&wait))
        });
        scenario.bindings.push(BindingSpec::to_queue(retry.clone(), wait.clone(), wait));
    }
    scenario
}

fn shapes() -> [Scenario; 6] {
    let plain = |(exchanges, vhosts)| topology(1000, exchanges, vhosts);
    [plain((0, 1)), plain((1, 1)), plain((50, 1)), plain((1000, 1)), plain((21, 7)), with_retries(500)]
}

pub fn shown(bench: &Bench) -> Vec<&str> {
    bench.0.layout().nodes.keys().map(|id| id.name().as_str()).collect()
}

fn is_drawn(bench: &Bench, name: &str) -> bool {
    bench.0.snapshot().picture.nodes.iter().any(|node| node.name.as_str() == name)
}

#[test]
fn a_thousand_queues_take_the_shape_of_a_screen_and_nothing_overlaps() {
    for (shape, scenario) in shapes().into_iter().enumerate() {
        let bench = Bench::of(scenario);
        let (layout, graph) = (bench.0.layout(), bench.0.graph());
        let Rect { width, height, .. } = layout.bounds;
        assert!((height..=3 * height).contains(&width), "shape {shape} is {width} by {height}");
        let labelled = graph.edges.iter().filter(|edge| edge.has_label());
        let labels = labelled.map(|edge| Rect::around(layout.links[&edge.id].label, (edge.label_width, 24)));
        assert_eq!(
            first_overlap(&footprints(&bench).into_iter().chain(labels).collect::<Vec<_>>()),
            None,
            "{shape}"
        );
        assert_eq!(
            first_overlap(&layout.vhosts.iter().map(|(_, rect)| *rect).collect::<Vec<_>>()),
            None,
            "{shape}"
        );
    }
}

#[test]
fn trunks_cross_no_node() {
    for scenario in [topology(200, 1, 1), topology(200, 7, 2), with_retries(100)] {
        let bench = Bench::of(scenario);
        let layout = bench.0.layout();
        for (link, route) in layout.links.iter() {
            for [from, to] in
                route.path.0.array_windows().filter(|[a, b]| a.at.x == b.at.x || a.at.y == b.at.y)
            {
                let line = Rect::between(from.at, to.at);
                let crossed = layout.nodes.iter().find(|(_, rect)| rect.grown(-2, -2).overlaps(line));
                assert_eq!(crossed, None, "{link:?}");
            }
        }
    }
}

#[test]
fn whatever_is_in_view_is_drawn_and_little_else() {
    let mut bench = Bench::of(with_retries(500));
    assert!(bench.0.snapshot().picture.nodes.is_empty());
    assert_eq!(bench.0.window().unwrap().sketch.nodes[&Kind::Queue].matches('M').count(), 1000);

    bench.make(Gesture::Reveal(bench.node("q400")));
    for _ in 0..40 {
        let (picture, visible) = (bench.0.snapshot().picture, bench.0.viewport().visible());
        assert!(picture.nodes.len() + picture.links.len() < 200);
        for (id, _) in bench.0.layout().nodes.iter().filter(|(_, rect)| rect.overlaps(visible)) {
            assert!(picture.nodes.iter().any(|node| node.id == *id), "{id:?}");
        }
        for (id, _) in bench.0.layout().links.iter().filter(|(_, route)| visible.contains(route.label)) {
            assert!(picture.links.iter().any(|link| link.id == *id), "{id:?}");
        }
        bench.make(Gesture::Pan((90.0, 35.0)));
    }

    let picture = bench.make(Gesture::DrawAll(true)).0.snapshot().picture;
    assert_eq!((picture.nodes.len(), picture.links.len()), (1002, 2000));
    assert!(bench.make(Gesture::DrawAll(false)).0.snapshot().picture.nodes.len() < 200);
}

#[test]
fn a_click_from_afar_goes_to_the_node() {
    let mut bench = Bench::of(topology(1000, 50, 1));
    let at = bench.0.viewport().to_pixel(bench.rect("q123").centre());
    bench.make(Gesture::Press { target: Target::Background, at, extends: false }).make(Gesture::Release);
    assert_eq!(bench.0.selection().nodes(), [bench.node("q123")]);
    assert!(is_drawn(&bench, "q123"));
}

#[test]
fn neither_steps_nor_a_drag_under_way_lay_anything_out_again() {
    let mut bench = Bench::of(topology(1000, 50, 1));
    bench.make(Gesture::Attach(Kind::Producer, bench.node("x3"))).make(Gesture::Run(Command::Send));
    let sketch = bench.0.window().unwrap().sketch.clone();
    let is_kept = |bench: &Bench| Rc::ptr_eq(&bench.0.window().unwrap().sketch, &sketch);
    while bench.0.workbench().is_moving() {
        bench.0.tick(100.0);
    }
    assert_eq!(bench.0.simulation().broker().queues().map(|it| it.ready_count()).sum::<usize>(), 1);
    assert!(is_kept(&bench));

    let before = bench.rect("x3");
    let [at, end] =
        [before.centre(), before.centre() + point(0, 200)].map(|it| bench.0.viewport().to_pixel(it));
    bench
        .make(Gesture::Press { target: Target::Node(bench.node("x3")), at, extends: false })
        .make(Gesture::PointAt(end));
    assert!(is_kept(&bench) && bench.0.drag_offset() == Some(point(0, 200)));
    assert_eq!(bench.make(Gesture::Release).rect("x3").y, before.y + 200);
    assert_eq!(bench.make(Gesture::Undo).rect("x3"), before);
}

#[test]
fn a_focus_shows_only_relatives_and_leaves_the_whole_as_it_was() {
    let mut bench = Bench::of(with_retries(500));
    bench.make(Gesture::Reveal(bench.node("q7")));
    let (positions, viewport) = (bench.0.scenario().positions, bench.0.viewport());

    bench.make(Gesture::Focus(Some(bench.node("q7"))));
    assert_eq!(shown(&bench), ["retry", "x0", "q7", "wait7"]);
    assert!(bench.0.viewport().shows(bench.0.layout().bounds) && bench.0.viewport().scale > 0.8);
    let before = bench.rect("q7");
    assert_eq!(bench.make(Gesture::Nudge(point(20, 0))).rect("q7").x, before.x + 20);
    bench.make(Gesture::Arrange);
    assert!(bench.0.scenario().positions == positions && !bench.0.can_undo());

    // The first Escape lets go of the selection.
    bench.make(Gesture::Cancel).make(Gesture::Cancel);
    assert_eq!((bench.0.scope(), bench.0.viewport(), shown(&bench).len()), (Scope::All, viewport, 1002));
}

#[test]
fn a_focus_follows_a_rename_and_ends_with_its_node() {
    let mut bench = Bench::of(topology(30, 10, 1));
    bench.make(Gesture::Focus(Some(bench.node("q4"))));
    bench.rename(bench.node("q4"), "orders".into()).make(Gesture::Confirm);
    assert_eq!((bench.0.scope(), shown(&bench)), (Scope::Focus(bench.node("orders")), vec!["x4", "orders"]));
    assert_eq!(shown(bench.make(Gesture::Add(Kind::Queue))), ["x4", "orders", "queue-1"]);
    assert_eq!(bench.select("orders").make(Gesture::Delete).0.scope(), Scope::All);
}

#[test]
fn a_client_added_in_a_focus_is_linked_and_works_at_once() {
    let mut bench = Bench::of(topology(1000, 50, 5));
    bench.make(Gesture::Focus(Some(bench.node("q7")))).make(Gesture::Add(Kind::Consumer));
    bench.select("x7").make(Gesture::Add(Kind::Producer));
    assert_eq!(shown(&bench), ["consumer-1", "producer-1", "x7", "q7"]);
    assert_eq!(bench.run(Command::Send).received("consumer-1"), 1);

    bench.make(Gesture::Focus(None));
    assert_eq!(bench.rect("consumer-1").centre(), bench.rect("q7").centre() + point(280, 0));
    assert_eq!(first_overlap(&footprints(&bench)), None);
}

#[test]
fn any_exchange_or_queue_of_the_gallery_takes_a_producer_and_a_consumer_that_hears_it() {
    for example in Example::ALL {
        let mut scenario = example.scenario();
        (scenario.producers, scenario.consumers) = Default::default();
        scenario.queues.iter_mut().for_each(|it| it.exclusive_to = None);
        let exchanges =
            scenario.exchanges.iter().filter(|it| !it.internal).map(|it| NodeId::Exchange(it.address()));
        for host in exchanges.chain(scenario.queues.iter().map(|it| NodeId::Queue(it.address()))) {
            let mut bench = Bench::of(scenario.clone());
            bench
                .make(Gesture::Attach(Kind::Consumer, host.clone()))
                .make(Gesture::Attach(Kind::Producer, host.clone()));
            assert!(bench.run(Command::Send).received("consumer-1") > 0, "{example:?} {host:?}");
            assert_eq!(first_overlap(&footprints(&bench)), None);
            assert_eq!(
                bench.make(Gesture::Undo).make(Gesture::Undo).0.workbench().design().queues,
                scenario.queues
            );
        }
    }
}

#[test]
fn what_is_found_is_brought_in_from_another_virtual_host_or_from_outside_the_focus() {
    let mut bench = Bench::of(topology(1000, 50, 5));
    bench.make(Gesture::ShowVhost(Some("v1".into())));
    assert_eq!((shown(&bench).len(), bench.0.layout().vhosts.len()), (210, 1));

    let found = bench.0.find("Q998")[0].id.clone();
    bench.make(Gesture::Reveal(found.clone()));
    assert!(bench.0.scope() == Scope::Vhost("v3".into()) && is_drawn(&bench, "q998"));

    bench.make(Gesture::Focus(Some(found)));
    bench.make(Gesture::Reveal(bench.node("q2")));
    assert_eq!(shown(&bench), ["x2", "q2"]);
    let link = LinkId::Binding(bench.0.scenario().bindings[1].clone());
    assert!(bench.make(Gesture::RevealLink(link.clone())).0.layout().links.contains_key(&link));
    assert_eq!(bench.make(Gesture::Focus(None)).0.scope(), Scope::Vhost("v1".into()));
}

#[test]
fn hundreds_of_bindings_between_two_nodes_are_counted_and_still_work() {
    let mut scenario = topology(1, 1, 1);
    let model = scenario.bindings.remove(0);
    scenario.bindings.extend((0..500).map(|it| BindingSpec { routing_key: name("k", it), ..model.clone() }));
    let last = LinkId::Binding(scenario.bindings[499].clone());
    let mut bench = Bench::of(scenario);
    let labels: Vec<_> =
        bench.0.snapshot().picture.links.iter().map(|it| it.label.clone().unwrap().0).collect();
    assert!(labels.len() == 4 && labels.contains(&Label::More(497)) && bench.0.viewport().scale > 0.8);

    assert_eq!(*bench.make(Gesture::RevealLink(last.clone())).0.selection(), Selection::Link(last));
    assert_eq!(bench.make(Gesture::Delete).0.scenario().bindings.len(), 499);
}

#[test]
fn links_without_a_label_take_no_row_from_those_with_one() {
    let mut scenario = topology(3, 20, 1);
    scenario.exchanges[3..].iter_mut().for_each(|it| it.kind = ExchangeKind::Fanout);
    let to_middle = |it: &ExchangeSpec| BindingSpec::to_queue(it.address(), name("q", 1), Name::default());
    scenario.bindings.extend(scenario.exchanges[3..].iter().map(to_middle));
    let link = LinkId::Binding(scenario.bindings[1].clone());
    let bench = Bench::of(scenario);
    assert_eq!(bench.0.layout().links[&link].label.y, bench.rect("q1").centre().y);
}
