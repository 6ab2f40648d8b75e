//! The few lines for each client that the Code view shows.

use std::rc::Rc;

use amqp_lab::{
    analysis::demonstrate,
    broker::Fact,
    editor::{Command, Workbench},
    formats::{
        Example, Pattern,
        code::{Program, StepMarks, Target, Token},
    },
    sim::{Scenario, Simulation},
    text::{Language, code, run::narrate},
};
use serde_json::json;

use crate::{fixture, scenario, tokens};

fn excerpts(scenario: &Scenario, target: Target) -> Program {
    code::excerpts(&Simulation::new(Rc::new(scenario.clone())), None, target, Language::English)
}

/// With no client, it gives the excerpt that declares the rest.
fn excerpt(program: &Program, client: Option<&str>) -> String {
    let found = program.excerpts.iter().find(|it| it.client.as_deref() == client).unwrap();
    program.text_of(found.lines.clone())
}

fn built_in() -> impl Iterator<Item = Scenario> {
    Pattern::ALL.map(Pattern::scenario).into_iter().chain(Example::ALL.map(Example::scenario))
}

#[test]
fn a_sender_and_a_receiver_read_as_in_a_tutorial() {
    let program = excerpts(&Pattern::Simple.scenario(), Target::Python);
    let sender = r#"channel.queue_declare("hello", durable=True)
channel.basic_publish(
    exchange="",
    routing_key="hello",
    body="Hello, world!",
)
"#;
    let receiver = r#"channel.queue_declare("hello", durable=True)
channel.basic_qos(prefetch_count=1)

def on_message(ch, method, properties, body):
    work(body)  # 2 s
    channel.basic_ack(method.delivery_tag)

channel.basic_consume("hello", on_message)
channel.start_consuming()
"#;
    assert_eq!([excerpt(&program, Some("sender")), excerpt(&program, Some("receiver"))], [sender, receiver]);
    assert_eq!(program.excerpts.len(), 2);
}

#[test]
fn every_part_of_a_built_in_scenario_is_declared_and_every_step_has_a_line() {
    for (scenario, target) in built_in().flat_map(|it| Target::ALL.map(|target| (it.clone(), target))) {
        let (program, scenario) = (excerpts(&scenario, target), Rc::new(scenario));
        let text: String = program.to_string().split_whitespace().collect();
        let named = scenario.queues.iter().filter(|it| !it.server_named).map(|it| &it.name);
        for name in named.chain(scenario.exchanges.iter().map(|it| &it.name)) {
            let calls = ["eclare", "assertQueue", "assertExchange"];
            assert!(
                calls.iter().any(|call| text.contains(&format!("{call}(\"{name}\""))),
                "{name}: {program}"
            );
        }
        let simulation = Simulation::new(scenario.clone());
        for step in demonstrate(scenario) {
            let is_the_alarm =
                matches!(step.event.fact(), Some(Fact::AlarmRaised { .. } | Fact::AlarmCleared { .. }));
            let lit = program.lines_of(&StepMarks::of(&step, &simulation));
            assert_eq!(
                lit.is_empty(),
                is_the_alarm,
                "{target:?}: {}",
                narrate(&step).plain(Language::English)
            );
        }
    }
}

#[test]
fn a_queue_that_several_clients_declare_is_lit_once() {
    let scenario = Rc::new(Pattern::Work.scenario());
    let (program, simulation) = (excerpts(&scenario, Target::Node), Simulation::new(scenario.clone()));
    let step =
        demonstrate(scenario).find(|it| matches!(it.event.fact(), Some(Fact::Enqueued { .. }))).unwrap();
    let lit = program.lines_of(&StepMarks::of(&step, &simulation));
    assert_eq!(program.to_string().matches("assertQueue").count(), 3);
    assert_eq!(lit.iter().filter(|it| program.lines[**it].contains("assertQueue")).count(), 1);
}

#[test]
fn users_text_stays_inside_strings_and_comments() {
    let scenario = fixture("awkward-text");
    for program in Target::ALL.map(|target| excerpts(&scenario, target)) {
        assert!(
            !program.lines.concat().contains(|it: char| it.is_control() || "\u{2028}\u{202e}".contains(it))
        );
        assert!(tokens(&program, Token::Code).all(|code| !code.contains(['\\', '$', '😀'])));
        let mut strings =
            tokens(&program, Token::Text).filter_map(|it| serde_json::from_str::<String>(it).ok());
        assert!(strings.any(|it| it == *scenario.producers[0].samples[0].body), "{program}");
    }
}

#[test]
fn a_client_that_declares_nothing_leaves_that_to_the_topology() {
    let program = excerpts(
        &scenario(json!({
            "queues": [{ "name": "q" }],
            "consumers": [{ "name": "c", "queues": ["q"], "login": { "declares": false, "heartbeat_s": 5 } }],
        })),
        Target::Python,
    );
    let own = excerpt(&program, Some("c"));
    assert!(own.contains("heartbeat=5") && !own.contains("declare"), "{own}");
    assert_eq!(excerpt(&program, None), "channel.queue_declare(\"q\", durable=True)\n");
}

#[test]
fn a_large_topology_is_cut_short_and_says_so() {
    let queues: Vec<_> = (0..1000).map(|number| json!({ "name": format!("q{number}") })).collect();
    let program = excerpts(&scenario(json!({ "queues": queues })), Target::Python);
    assert_eq!((program.lines.len(), &*program.lines[40]), (41, "# The whole program declares more."));
    assert!(program.is_cut_short);
    for (count, is_cut_short) in [(50, false), (51, true)] {
        let producers = Vec::from_iter((0..count).map(|it| format!(r#"{{"name": "p{it}"}}"#))).join(",");
        let file = format!(r#"{{"version": 1, "producers": [{producers}]}}"#);
        let program = excerpts(&amqp_lab::formats::scenario::parse(&file).unwrap(), Target::Python);
        assert_eq!((program.excerpts.len(), program.is_cut_short), (50, is_cut_short));
    }
}

#[test]
fn the_message_is_that_of_the_form_except_at_a_step_that_sends_another() {
    let mut workbench = Workbench::new(Rc::new(Pattern::Routing.scenario()));
    let key = |workbench: &mut Workbench, commands: &[Command]| {
        commands.iter().for_each(|it| workbench.apply(it.clone()));
        let message = workbench.message_for_code(&workbench.snapshot().steps);
        let start = Simulation::new(workbench.design().clone());
        let program = code::excerpts(&start, message.as_ref(), Target::Python, Language::English);
        excerpt(&program, Some("shop"))
            .split("routing_key=\"")
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .to_owned()
    };
    let set_key = |key: &str| Command::SetKey(key.into());
    assert_eq!(key(&mut workbench, &[]), "error");
    assert_eq!(key(&mut workbench, &[set_key("sent"), Command::Step, Command::Step]), "sent");
    assert_eq!(key(&mut workbench, &[set_key("typed"), Command::Seek(2)]), "typed");
    assert_eq!(key(&mut workbench, &[Command::Seek(1)]), "sent");
    assert_eq!(key(&mut workbench, &[set_key("typed again")]), "typed again");
}
