//! How a topology opens that is too large to read as one picture.

use crate::{
    bench::Bench,
    large::{shown, topology, with_retries},
};
use amqp_lab::{
    amqp::{Address, Name},
    editor::{
        Command,
        sandbox::{Gesture, Scope},
    },
    formats::Example,
    picture::{GraphPart, Kind, LEAST_LEGIBLE},
    sim::{BindingSpec, QueueSpec},
    text::{Language::English, overview},
};

fn listed(bench: &Bench) -> Vec<String> {
    let say = |part: &GraphPart| {
        format!("{}: {}", overview::name(part, English), overview::counts(part.counts, English))
    };
    bench.0.overview().unwrap_or_default().iter().map(say).collect()
}

#[test]
fn the_parts_are_listed_by_virtual_host_with_the_largest_first_and_the_rest_last() {
    let mut scenario = topology(61, 3, 2);
    scenario.bindings.remove(0);
    scenario.bindings.remove(2);
    scenario.queues.push(QueueSpec::durable(Address::new(&"v1".into(), &"alone".into())));
    assert_eq!(
        listed(&Bench::of(scenario)),
        [
            "x2: 1 exchange · 20 queues",
            "x0: 1 exchange · 19 queues",
            "Without bindings: 2 queues",
            "x1: 1 exchange · 20 queues",
            "Without bindings: 1 queue"
        ]
    );
}

#[test]
fn a_part_is_shown_whole_and_escape_leads_back_with_the_design_untouched() {
    let mut bench = Bench::of(topology(90, 30, 2));
    let (before, positions) = (listed(&bench), bench.0.scenario().positions);
    bench.make(Gesture::ShowPart(bench.node("x7")));
    assert_eq!((shown(&bench), bench.0.overview()), (vec!["x7", "q37", "q67", "q7"], None));
    assert!(bench.0.viewport().shows(bench.0.layout().bounds) && bench.0.viewport().scale > 0.75);

    bench.select("q7").make(Gesture::Cancel).make(Gesture::Cancel);
    assert_eq!((listed(&bench), bench.0.last_part()), (before, Some(&bench.node("x7"))));
    assert!(bench.0.scenario().positions == positions && !bench.0.can_undo());
}

#[test]
fn a_shared_dead_letter_exchange_joins_no_parts_and_is_shown_with_each() {
    let mut bench = Bench::of(with_retries(20));
    assert_eq!(listed(&bench), ["x0: 1 exchange · 20 queues", "retry: 1 exchange · 20 queues"]);
    bench.make(Gesture::ShowPart(bench.node("x0")));
    let part = shown(&bench);
    assert!(part.len() == 22 && part.contains(&"retry"), "{part:?}");
}

#[test]
fn a_part_that_is_itself_too_large_opens_legibly_at_its_exchange() {
    for size in [(1260.0, 480.0), (390.0, 500.0)] {
        for queues in [40, 1000] {
            let mut bench = Bench::of(topology(queues, 1, 1));
            bench.make(Gesture::Resize(size));
            bench.make(Gesture::ShowPart(bench.node("x0")));
            let viewport = bench.0.viewport();
            assert!(viewport.scale >= 0.75 && viewport.shows(bench.rect("x0")), "{queues} at {size:?}");
            assert!(bench.make(Gesture::Fit).0.viewport().shows(bench.0.layout().bounds));
        }
    }
}

#[test]
fn turning_to_the_picture_ends_the_overview_until_it_is_asked_for() {
    let start = Bench::of(topology(200, 20, 2));
    for gesture in
        [Gesture::Fit, Gesture::Reveal(start.node("q5")), Gesture::Add(Kind::Queue), Gesture::Zoom(2.0, None)]
    {
        let mut bench = Bench(start.0.clone());
        assert_eq!(bench.make(gesture).make(Gesture::Resize((900.0, 400.0))).0.overview(), None);
        assert!(bench.make(Gesture::ShowOverview).0.overview().is_some());
    }
    let mut bench = start;
    assert_eq!(listed(bench.make(Gesture::ShowVhost(Some("v1".into())))).len(), 10);
    bench.make(Gesture::ShowPart(bench.node("x3"))).make(Gesture::ShowOverview);
    assert_eq!((bench.0.scope(), listed(&bench).len()), (Scope::Vhost("v1".into()), 10));
}

#[test]
fn what_can_be_read_whole_has_no_overview() {
    for scenario in Example::ALL.map(Example::scenario).into_iter().chain([topology(20, 0, 1)]) {
        let mut bench = Bench::of(scenario);
        assert_eq!(bench.make(Gesture::Resize((1260.0, 480.0))).0.overview(), None);
        assert!(
            bench.0.viewport().scale >= LEAST_LEGIBLE && bench.0.viewport().shows(bench.0.layout().bounds)
        );
    }
}

#[test]
fn a_few_nodes_with_hundreds_of_bindings_open_whole() {
    let mut scenario = topology(2, 3, 1);
    for (exchange, queue) in [("x0", "q0"), ("x1", "q0"), ("x1", "q1"), ("x2", "q1")] {
        let source = Address::new(&"v0".into(), &exchange.into());
        let bind =
            |key| BindingSpec::to_queue(source.clone(), queue.into(), Name::clipped(&format!("k-{key}")));
        scenario.bindings.extend((0..200).map(bind));
    }
    let mut bench = Bench::of(scenario);
    let viewport = bench.make(Gesture::Resize((1280.0, 390.0))).0.viewport();
    assert!(viewport.shows(bench.0.layout().bounds), "{viewport:?}");
}

#[test]
fn a_focus_stays_with_its_node_when_the_run_is_rewound_past_a_rename() {
    let mut bench = Bench::of(Example::Poison.scenario());
    bench.make(Gesture::Focus(Some(bench.node("to-bill")))).run(Command::Send);
    bench.rename(bench.node("to-bill"), "invoices".into()).make(Gesture::Confirm);
    for (step, name) in [(1, "to-bill"), (u64::MAX, "invoices")] {
        bench.make(Gesture::Run(Command::Seek(step)));
        assert_eq!(bench.0.scope(), Scope::Focus(bench.node(name)));
        assert!(shown(&bench).contains(&"quarantine"));
    }
}
