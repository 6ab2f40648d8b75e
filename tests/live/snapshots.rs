//! A run that is written and read back is the same run.

use std::{collections::BTreeSet, fs, rc::Rc};

use amqp_lab::{
    amqp::{Address, Consume, Login, QueueBind, Request, Table},
    broker::{ExchangeKind, QueueKind, Version},
    encoding::{from_bytes, to_bytes},
    formats::script::ScriptStep,
    sim::{Action, RemoteInput, Scenario, Simulation},
};
use fastrand::Rng;

use crate::{
    generator::{Races, script},
    recording::recordings,
    run::{Outcomes, Run},
};

/// These are caches, and indexes whose layout depends on their history. They show only in what the run does.
const DERIVED: [&str; 5] = ["incoming:", "counts:", "policy_patterns:", "full_message:", "index: Topic("];

fn read_back(simulation: &Simulation) -> Simulation {
    from_bytes(&to_bytes(simulation)).unwrap()
}

/// Lists every field of the state, so that one which the snapshot skips by mistake is missed at once.
fn fields(simulation: &Simulation) -> Vec<String> {
    let (mut kept, mut skipped_depth) = (Vec::new(), None);
    for line in format!("{simulation:#?}").lines() {
        let field = line.trim_ascii_start();
        let depth = line.len() - field.len();
        if skipped_depth.is_some_and(|outer| depth > outer || field.starts_with([')', '}']) && depth == outer)
        {
            continue;
        }
        skipped_depth = DERIVED.iter().any(|name| field.starts_with(name)).then_some(depth);
        if skipped_depth.is_none() {
            kept.push(field.to_owned());
        }
    }
    kept
}

#[track_caller]
fn assert_same_state(original: &Simulation, copy: &Simulation, place: &str) {
    let (original, copy) = (fields(original), fields(copy));
    if let Some(at) = (0..original.len()).find(|at| original.get(*at) != copy.get(*at)) {
        let around = |fields: &[String]| fields[at.saturating_sub(8)..fields.len().min(at + 4)].join(" ");
        panic!("{place}: the state was\n{}\nand is now\n{}", around(&original), around(&copy));
    }
}

/// Notes the sorts of state that snapshots have held, so that a test cannot pass by meeting none of them.
#[derive(Default)]
struct Coverage(BTreeSet<&'static str>);

impl Coverage {
    fn note(&mut self, simulation: &Simulation) {
        let broker = simulation.broker();
        let mut note = |name, is_there: bool| self.0.extend(is_there.then_some(name));
        for queue in broker.queues() {
            note(queue.kind.name(), queue.total() > 0 && queue.consumer_count() > 0);
            note("policy", queue.policies.user.is_some());
            note("retry", queue.delayed_count() > 0);
            note("held letter", queue.held_letter_count() > 0);
        }
        broker.exchanges().for_each(|exchange| note(exchange.kind.name(), exchange.binding_count() > 1));
        note("delayed message", broker.delayed_messages().next().is_some());
        note("unread method", broker.memory().is_alarmed && broker.memory().waiting > 0);
        note("timer", simulation.quiet_until().is_some());
        for client in simulation.remote_clients() {
            let channel = broker.channel_info(client.connection.channel(1)).unwrap_or_default();
            note("uncommitted publish", channel.uncommitted > 0);
            note("uncommitted ack", channel.uncommitted_acks > 0);
        }
    }

    #[track_caller]
    fn assert_has(&self, wanted: &[&str]) {
        let missing: Vec<_> = wanted.iter().filter(|name| !self.0.contains(**name)).collect();
        assert!(missing.is_empty(), "no snapshot held any of {missing:?}");
    }
}

/// A copy follows the run, and at random points is replaced by its own snapshot. So whatever one of them loses
/// stays lost for the rest of the script.
fn check(scenario: Scenario, lines: &[String], name: &str, coverage: &mut Coverage) {
    let mut random = Rng::with_seed(lines.len() as u64);
    let mut run = Run::new(scenario);
    let mut copy = read_back(&run.simulation);
    let compared_in_full = random.usize(lines.len() / 2..lines.len());
    for (index, line) in lines.iter().enumerate() {
        let place = format!("{name}:{}", index + 1);
        (run.outcomes, run.log) = Default::default();
        run.play(ScriptStep::parse(line).unwrap());
        run.wait(random.u64(0..3));

        let mut outcomes = Outcomes::default();
        run.log.iter().for_each(|(time, action)| outcomes.take(&mut copy, *time, Some(action)));
        outcomes.take(&mut copy, run.simulation.now(), None);
        assert_eq!(outcomes, run.outcomes, "{place}");

        if index == compared_in_full || random.u8(..4) == 0 {
            coverage.note(&copy);
            copy = read_back(&copy);
        }
        if index == compared_in_full {
            assert_same_state(&run.simulation, &copy, &place);
        }
    }
}

fn scenario(version: Version) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.rabbitmq = version;
    scenario
}

fn check_recordings(version: Version, folder: &str) -> Coverage {
    let mut coverage = Coverage::default();
    for path in recordings(folder) {
        let lines: Vec<_> = fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
        check(scenario(version), &lines, &path.display().to_string(), &mut coverage);
    }
    coverage
}

#[test]
fn the_recorded_cases_go_on_alike_after_any_snapshot() {
    let coverage = check_recordings(Version::V4_2, "cases");
    coverage.assert_has(&QueueKind::ALL.map(QueueKind::name));
    coverage.assert_has(&["direct", "fanout", "topic", "headers", ExchangeKind::ConsistentHash.name()]);
    coverage.assert_has(&["held letter", "uncommitted publish", "uncommitted ack"]);
}

#[test]
fn the_recorded_cases_of_4_3_go_on_alike_after_any_snapshot() {
    check_recordings(Version::V4_3, "4.3/cases").assert_has(&["retry", ExchangeKind::ModulusHash.name()]);
}

#[test]
fn random_scripts_go_on_alike_after_any_snapshot() {
    for version in [Version::V4_2, Version::V4_3] {
        let mut coverage = Coverage::default();
        for seed in 0..24 {
            let mut scenario = scenario(version);
            if seed % 4 == 0 {
                scenario.memory_limit_messages = 6;
            }
            let lines: Vec<_> =
                script(version, seed, Races::Allowed).iter().map(|it| it.to_string()).collect();
            check(scenario, &lines, &format!("{version:?}, seed {seed}"), &mut coverage);
        }
        coverage.assert_has(&QueueKind::ALL.map(QueueKind::name));
        coverage.assert_has(&["policy", "timer", "unread method", "uncommitted publish"]);
    }
}

/// No recording has a delayed exchange, since that needs a plugin.
#[test]
fn delayed_messages_and_what_a_transaction_has_routed_go_on_alike() {
    let opening = r#"{"on": "a/1", "do": "exchange.declare", "exchange": "later", "type": "x-delayed-message", "arguments": {"x-delayed-type": "topic", "alternate-exchange": "amq.fanout"}}
        {"on": "a/1", "do": "queue.declare", "queue": "q", "durable": true}
        {"on": "a/1", "do": "queue.bind", "queue": "q", "exchange": "amq.fanout"}
        {"on": "a/1", "do": "exchange.bind", "source": "later", "destination": "amq.fanout", "routing_key": "k"}
        {"on": "b/1", "do": "tx.select"}
        {"on": "b/1", "do": "basic.publish", "exchange": "later", "routing_key": "k", "properties": {"headers": {"x-delay": true, "CC": ["c"]}}}
        {"on": "b/1", "do": "basic.publish", "exchange": "later", "routing_key": "k", "properties": {"headers": {"x-delay": 500}}}
        {"on": "a/1", "do": "basic.publish", "exchange": "later", "routing_key": "k", "properties": {"headers": {"x-delay": 2000}}}"#;
    let ending = r#"{"do": "wait", "ms": 1000}
        {"on": "a/1", "do": "exchange.delete", "exchange": "later"}
        {"on": "b/1", "do": "tx.commit"}
        {"do": "wait", "ms": 2000}
        {"on": "a/1", "do": "basic.consume", "queue": "q"}"#;
    let pause = [r#"{"do": "wait", "ms": 1}"#; 20];
    let lines: Vec<_> = opening.lines().chain(pause).chain(ending.lines()).map(String::from).collect();
    let mut coverage = Coverage::default();
    check(Scenario::default(), &lines, "the script", &mut coverage);
    coverage.assert_has(&["delayed message", "uncommitted publish"]);
}

#[test]
fn a_program_that_does_not_read_gets_the_same_deliveries_once_it_catches_up() {
    let mut run = Run::new(Scenario::default());
    run.declare("q", Table::new());
    let reader = run.simulation.registry().next_connection();
    run.say("reader", Request::Consume(Consume { queue: "q".into(), ..Consume::default() }));
    (0..5).for_each(|_| run.publish("", "q", 200_000));
    assert!(run.simulation.broker().awaits_catching_up(reader));

    let (mut copy, mut outcomes) = (read_back(&run.simulation), Outcomes::default());
    let action = Action::Remote(RemoteInput::CatchesUp(reader));
    outcomes.take(&mut copy, 0, Some(&action));
    run.outcomes = Outcomes::default();
    run.act(action);
    assert_eq!(outcomes.replies.len(), 2);
    assert!(outcomes == run.outcomes);
}

fn bind(run: &mut Run, queue: &'static str, exchange: &'static str) {
    run.declare(queue, Table::new());
    let method = QueueBind { queue: queue.into(), exchange: exchange.into(), ..QueueBind::default() };
    run.say("writer", Request::QueueBind(method));
}

#[test]
fn bindings_with_one_pattern_still_match_in_the_order_of_their_making() {
    let mut run = Run::new(Scenario::default());
    for queue in ["c", "a", "b"] {
        bind(&mut run, queue, "amq.topic");
    }
    let route = |simulation: &Simulation| {
        simulation.broker().route_key(&Address::in_default_vhost("amq.topic".into()), &"".into()).unwrap()
    };
    assert_eq!(route(&read_back(&run.simulation)), route(&run.simulation));
}

#[test]
fn a_message_in_many_queues_is_written_once_and_read_as_one() {
    let mut run = Run::new(Scenario::default());
    for queue in ["a", "b", "c"] {
        bind(&mut run, queue, "amq.fanout");
    }
    run.publish("amq.fanout", "", 100_000);
    assert!(to_bytes(&run.simulation).len() < 110_000);

    let copy = read_back(&run.simulation);
    let heads: Vec<_> = copy.broker().queues().map(|queue| queue.slots().next().unwrap().message).collect();
    assert!(Rc::ptr_eq(heads[0], heads[1]) && Rc::ptr_eq(heads[0], heads[2]));
}

#[test]
fn a_login_that_waits_unread_is_written_without_its_password() {
    let login = Login { password: "open sesame".into(), ..Login::guest() };
    let Request::ConnectionOpen(copy) = from_bytes(&to_bytes(&Request::ConnectionOpen(login))).unwrap()
    else {
        panic!("it is another method");
    };
    assert_eq!(copy, Login { virtual_host: "/".into(), ..Login::default() });
}

#[test]
fn a_snapshot_that_is_cut_short_is_refused() {
    let mut run = Run::new(Scenario::default());
    bind(&mut run, "q", "amq.topic");
    run.publish("", "q", 10);
    let bytes = to_bytes(&run.simulation);
    for length in (0..bytes.len()).step_by(7) {
        assert!(from_bytes::<Simulation>(&bytes[..length]).is_err());
    }
}
