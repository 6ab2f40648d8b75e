//! Work grows no faster than a scenario does. It is counted here, and timed by `./dev bench`.

// Some shapes are only for timing.
#[allow(dead_code)]
#[path = "../../benches/growth/shapes.rs"]
mod shapes;

use std::{iter, rc::Rc};

use amqp_lab::{
    amqp::{Ack, Request, Value},
    analysis::{demonstrate, lint::lint},
    broker::{Fact, Input, Output},
    editor::{
        Command,
        sandbox::{Gesture, Sandbox},
    },
    formats::{
        code::Target,
        definitions::{Export, Users},
        import,
        scenario::Unreadable,
    },
    sim::{Action, Edit, Problem, QueueSpec, Scenario, Simulation, Timeline},
    text::{Language, code},
};
use serde_json::json;

use crate::run::{Run, address};

fn open(file: &serde_json::Value) -> Result<Rc<Scenario>, import::BadFile> {
    import::read(file.to_string().as_bytes()).map(Rc::new)
}

#[test]
fn policies_are_matched_once_for_all_that_the_page_does() {
    let scenario = open(&shapes::broker(300, 3, shapes::by_prefix)).unwrap();
    let searches = |scenario: &Scenario| scenario.pattern_cache.searches();
    let (built_in, names) = (5, 300 + 3);
    assert_eq!(searches(&scenario), 3 * (names + built_in));

    let mut sandbox = Sandbox::new(Timeline::new(scenario.clone()));
    let queue = QueueSpec { name: "prod.team1.new".into(), ..scenario.queues[0].clone() };
    sandbox.apply(Gesture::Run(Command::Act(Action::Edit(vec![Edit::add(queue)]))));
    let added = sandbox.simulation().queue(&address("prod.team1.new")).unwrap();
    assert_eq!(added.policies.user.as_ref().unwrap().name.as_str(), "p1");
    for gesture in [Gesture::Undo, Gesture::Redo, Gesture::Run(Command::Reset)] {
        sandbox.apply(gesture);
    }
    let design = sandbox.workbench().design();
    lint(design.clone());
    code::program(design, Target::default(), Language::English);
    Export::new(design, Users::LeftOut);
    assert_eq!([searches(&scenario), searches(design)], [3 * (names + built_in + 1); 2]);
}

#[test]
fn a_simulation_fills_the_cache_of_its_scenario() {
    let file = json!({"version": 1, "queues": [{"name": "a"}, {"name": "b"}],
        "policies": [{"name": "p", "pattern": "a", "definition": {"max-length": 1}}]});
    let unchecked: Rc<Scenario> = serde_json::from_value(file).unwrap();
    for _ in 0..2 {
        Simulation::new(unchecked.clone());
        assert_eq!(unchecked.pattern_cache.searches(), 2);
    }
}

#[test]
fn a_changed_pattern_is_matched_afresh() {
    let mut run = Run::of(
        r#""queues": [{"name": "a"}, {"name": "b"}],
        "policies": [{"name": "p", "pattern": "a", "definition": {"max-length": 1}}]"#,
    );
    for (pattern, expected) in [("b", [false, true]), ("a", [true, false]), ("", [true, true])] {
        run.edit(Edit::change(&run.scenario().policies[0], |it| it.pattern = pattern.into()));
        for simulation in [run.0.simulation(), &Simulation::new(run.scenario())] {
            let has_policy = |name| simulation.queue(&address(name)).unwrap().policies.user.is_some();
            assert_eq!(["a", "b"].map(has_policy), expected, "{pattern}");
        }
    }
}

#[test]
fn patterns_that_would_take_too_long_are_refused_in_any_file() {
    const SLOW: &str = "(.?){2400}[yz]";
    let names: Vec<_> = (0..100).map(|number| format!("{}{number}", "a".repeat(250))).collect();
    let queues: Vec<_> = names.iter().map(|name| json!({"name": name, "vhost": "/"})).collect();
    let policies = json!([{"name": "p", "vhost": "/", "pattern": SLOW, "definition": {"max-length": 1}}]);
    let users = json!([{"name": "u", "permissions": [{"configure": SLOW, "write": SLOW, "read": SLOW}]}]);
    let reader = json!([{"name": "c", "queues": names, "login": {"user": "u"}}]);
    let large = |number| json!({"name": format!("p{number}"), "pattern": format!("{number}a{{4900}}"), "definition": {"max-length": 1}});
    for file in [
        json!({"rabbit_version": "4.2.5", "queues": queues, "policies": policies}),
        json!({"version": 1, "queues": queues, "users": users, "consumers": reader}),
        json!({"version": 1, "policies": Vec::from_iter((0..1000).map(large))}),
    ] {
        let refusal = import::BadFile::Scenario(Unreadable::Inconsistent(Problem::SlowPatterns));
        assert_eq!(open(&file).err(), Some(refusal));
    }
}

#[test]
fn a_long_history_of_deaths_is_whole_and_is_counted_as_memory() {
    let scenario = open(&shapes::dead_letter_chain(50)).unwrap();
    let mut run = Run(Timeline::new(scenario));
    let message = run.send("k").queue("q50").slots().next().unwrap().message.clone();
    let Some(Value::Array(deaths)) = message.properties.header("x-death") else { panic!("{message:?}") };
    let queue = |death: &Value| if let Value::Table(it) = death { it["queue"].clone() } else { Value::Void };
    assert!(deaths.iter().map(queue).eq((0..50).rev().map(|number| Value::text(&format!("q{number}")))));
    assert!(message.weight() > 10);
    assert_eq!(run.0.simulation().broker().memory().used, message.weight());
}

/// The allocations of a whole run, which stand in for its work.
fn work_of_a_run(file: serde_json::Value) -> u64 {
    let scenario = open(&file).unwrap();
    allocation_counter::measure(|| _ = demonstrate(scenario.clone()).count()).count_total
}

#[test]
fn a_dead_letter_costs_the_same_however_often_it_has_died() {
    let [small, large] = [50, 500].map(shapes::dead_letter_chain).map(work_of_a_run);
    assert!(large < 12 * small, "{small}, then {large}");
}

#[test]
fn an_ack_under_a_shared_prefetch_serves_only_the_next_queue() {
    const QUEUES: usize = 200;
    let mut run = Run(Timeline::new(open(&shapes::one_consumer(QUEUES)).unwrap()));
    let simulation = run.batch().until(1500).0.simulation();
    let (mut broker, channel) =
        (simulation.broker().clone(), simulation.client(&"c".into()).unwrap().channel().unwrap());
    for next in 1..QUEUES {
        let ack = Request::Ack(Ack { delivery_tag: next as u64, multiple: false });
        broker.handle(1500, Input::Method(channel, ack));
        assert!(iter::from_fn(|| broker.work().then_some(())).count() < 10);
        let delivered = iter::from_fn(|| broker.next_output()).filter_map(|output| match output {
            Output::Fact(Fact::Delivered(handover)) => Some(handover.queue.name.to_string()),
            _ => None,
        });
        assert_eq!(Vec::from_iter(delivered), [format!("q{next}")]);
    }
}

#[test]
fn the_way_into_an_exchange_is_the_first_that_the_message_took() {
    let mut file = shapes::exchange_chain(3);
    let link = |from, to| json!({"source": from, "destination": to, "destination_type": "exchange"});
    file["bindings"].as_array_mut().unwrap().extend([link("x0", "x2"), link("x3", "x0")]);
    let routing =
        Simulation::new(open(&file).unwrap()).broker().route_key(&address("x0"), &"k".into()).unwrap();
    let source = |name| routing.way_into(&address(name)).map(|(from, _)| from.name.as_str());
    assert_eq!(["x0", "x1", "x2", "x3", "x4"].map(source), [None, Some("x0"), Some("x0"), Some("x2"), None]);
}
