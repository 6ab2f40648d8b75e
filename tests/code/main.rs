//! Exported programs, as far as they can be checked with no broker. `./dev conform` runs them.

mod excerpts;

use std::{fs, rc::Rc};

use amqp_lab::{
    analysis::demonstrate,
    broker::Fact,
    formats::{
        Example, Pattern,
        code::{Program, StepMarks, Target, Token},
        scenario,
    },
    sim::{Action, BindingSpec, Edit, Event, LAB_USER, Scenario, Simulation},
    text::{Language, code, run::narrate},
};
use serde_json::{Value, json};

fn program(scenario: &Scenario, target: Target) -> Program {
    code::program(scenario, target, Language::English)
}

fn scenario(mut file: Value) -> Scenario {
    file["version"] = 1.into();
    scenario::parse(&file.to_string()).unwrap()
}

fn fixture(name: &str) -> Scenario {
    scenario::parse(&fs::read_to_string(format!("tests/fixtures/exports/{name}.json")).unwrap()).unwrap()
}

fn tokens(program: &Program, kind: Token) -> impl Iterator<Item = &str> {
    let all = program.lines.iter().flat_map(|line| program.target.tokens(line));
    all.filter(move |(token, _)| *token == kind).map(|(_, text)| text)
}

/// As running text.
fn comments(scenario: &Scenario, target: Target) -> String {
    let program = program(scenario, target);
    tokens(&program, Token::Comment)
        .map(|it| it.trim_start_matches(['#', '/', ' ']))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn users_text_stays_inside_strings_and_comments() {
    let scenario = fixture("awkward-text");
    let body = &scenario.producers[0].samples[0].body;
    for (target, language) in
        Target::ALL.into_iter().flat_map(|it| [(it, Language::English), (it, Language::Chinese)])
    {
        let program = code::program(&scenario, target, language);
        assert!(
            !program.lines.concat().contains(|it: char| it.is_control() || "\u{2028}\u{202e}".contains(it))
        );
        assert!(tokens(&program, Token::Code).all(|code| !code.contains(['\\', '$', '😀'])));
        // The escapes that the three languages share are JSON's too.
        let mut strings =
            tokens(&program, Token::Text).filter_map(|it| serde_json::from_str::<String>(it).ok());
        assert!(strings.any(|it| it == **body), "{target:?}");
        // Java would read this as a line break, even in a comment.
        assert!(!program.to_string().replace("\\\\", "").contains("\\u000a"));
    }
}

#[test]
fn names_that_differ_get_identifiers_that_differ() {
    let consumers = ["a-1", "a1", "A 1", "a-1-2", "a-1-channel", "", "?", "!"]
        .map(|name| json!({ "name": format!("{name} "), "queues": ["q"] }));
    for target in Target::ALL {
        let program =
            program(&scenario(json!({ "queues": [{ "name": "q" }], "consumers": consumers })), target);
        let opened = program.lines.iter().filter(|line| line.to_lowercase().contains("channel()"));
        let mut channels: Vec<_> = opened.map(|line| line.split_once(" = ").unwrap().0).collect();
        channels.sort_unstable();
        channels.dedup();
        assert_eq!(channels.len(), 1 + consumers.len(), "{channels:?}");
    }
}

#[test]
fn a_program_says_what_it_cannot_do() {
    let plugin =
        scenario(json!({ "exchanges": [{ "name": "x", "type": "unknown", "unknown_type": "x-random" }] }));
    let endless =
        scenario(json!({ "producers": [{ "name": "p", "exchange": "gone", "rate": { "every_ms": 1000 } }] }));
    let (tenants, every) = (Example::Tenants.scenario(), fixture("every-client"));
    for (scenario, target, statement) in [
        (&tenants, Target::Java, "Create bakery and florist first"),
        (&tenants, Target::Java, "the permissions of bakery-app and florist-app play no part"),
        (&Example::Alarm.scenario(), Target::Node, "memory limit is not set here"),
        (&fixture("policy"), Target::Python, "To have short, import"),
        (&plugin, Target::Node, "a plugin for the exchange type x-random"),
        (&plugin, Target::Node, "cannot know where messages go from x"),
        (&Example::Ordering.scenario(), Target::Java, "a plugin for the exchange type x-consistent-hash"),
        (&Example::DelayedExchange.scenario(), Target::Python, "plugin is no longer maintained"),
        (&endless, Target::Node, "p stops after 60 batches"),
        (&endless, Target::Node, "the broker closes the channel of p"),
        (&every, Target::Python, "judge acknowledges where, in the lab, it asks you"),
        (&every, Target::Python, "committing commits after each batch"),
        (&every, Target::Python, "Queue mine is durable and auto-delete instead of exclusive"),
        (&every, Target::Node, "amqplib has no transactions"),
        (&every, Target::Java, "intruder is left out, because the broker refuses it"),
        (&fixture("every-property"), Target::Node, "The cluster_id of a message from sender is left out"),
    ] {
        let comments = comments(scenario, target);
        assert!(comments.contains(statement), "{statement}: {comments}");
    }
}

#[test]
fn a_consumer_says_where_it_starts_to_its_streams_and_to_no_other_queue() {
    for target in Target::ALL {
        let text = program(&fixture("stream"), target).to_string();
        assert_eq!(text.matches("x-stream-offset").count(), 2, "{text}");
        assert!(text.contains(r#""1h""#), "{text}");
    }
}

#[test]
fn a_publish_that_the_broker_will_refuse_does_not_fail_in_silence() {
    let scenario = scenario(json!({ "producers": [{ "name": "p", "exchange": "gone", "samples": [{}] }] }));
    let [python, java] = [Target::Python, Target::Java].map(|it| program(&scenario, it).to_string());
    assert!(python.contains("p_connection.sleep("), "{python}");
    assert!(java.contains("pChannel.addShutdownListener("), "{java}");
}

#[test]
fn the_lab_s_own_user_is_never_exported() {
    let sample = json!({ "properties": { "user_id": LAB_USER } });
    let scenario = scenario(json!({ "producers": [{ "name": "p", "samples": [sample] }] }));
    assert!(Target::ALL.into_iter().all(|target| !program(&scenario, target).to_string().contains(LAB_USER)));
}

#[test]
fn a_program_ends_even_if_its_scenario_does_not() {
    for work_ms in [1, 2000] {
        let endless = scenario(json!({
            "queues": [{ "name": "q" }],
            "producers": [{ "name": "p", "samples": [{ "routing_key": "q" }, { "routing_key": "q" }] }],
            "consumers": [{ "name": "c", "queues": ["q"], "answer": "requeue", "work_ms": work_ms }],
        }));
        let program = program(&endless, Target::Python).to_string();
        assert!(
            program.contains("p_connection.sleep(0.5)") && program.ends_with("time.sleep(20)\n"),
            "{program}"
        );
    }
}

#[test]
fn a_program_that_leaves_a_job_or_a_dead_letter_behind_does_not_say_that_all_is_dealt_with() {
    let holds = json!({
        "x-queue-type": "quorum", "x-dead-letter-exchange": "amq.fanout",
        "x-dead-letter-strategy": "at-least-once", "x-overflow": "reject-publish",
    });
    let way_out = json!([{ "source": "amq.fanout", "destination": "dead" }]);
    for (arguments, work_ms, bindings, ending) in [
        (json!({}), 2_700_000, json!([]), "so the program ends after 20.0 s"),
        (json!({ "x-consumer-timeout": 1000 }), 2_700_000, json!([]), "so the program ends after 20.0 s"),
        (holds.clone(), 2000, json!([]), "so the program ends after 20.0 s"),
        (holds.clone(), 30_000, json!([]), "so the program ends after 32.0 s"),
        (holds, 2000, way_out, "In 4.0 s, all has been dealt with"),
    ] {
        let scenario = scenario(json!({
            "rabbitmq": "4.2",
            "queues": [{ "name": "q", "arguments": arguments }, { "name": "dead" }],
            "bindings": bindings,
            "producers": [{ "name": "p", "samples": [{ "routing_key": "q" }] }],
            "consumers": [{ "name": "c", "queues": ["q"], "answer": "reject", "work_ms": work_ms }],
        }));
        for target in Target::ALL {
            let comments = comments(&scenario, target);
            assert!(comments.contains(ending), "{comments}");
        }
    }
}

#[test]
fn a_program_waits_for_the_backlog_that_a_lowered_memory_limit_would_have_prevented() {
    // The sends end at 12.8 s, the work at 32.8 s, and the margin is 2 s.
    let program = program(&Example::Alarm.scenario(), Target::Python).to_string();
    assert!(program.ends_with("time.sleep(22)\n"), "{program}");
}

#[test]
fn a_program_grows_with_the_samples_and_not_with_the_messages() {
    let sending = |samples: usize, batch: u16| {
        let samples = vec![json!({}); samples];
        let rate = json!({ "every_ms": 1, "batches": u32::MAX });
        scenario(json!({ "producers": [{ "name": "p", "samples": samples, "batch": batch, "rate": rate }] }))
    };
    assert!(program(&sending(3, 10_000), Target::Node).lines.len() < 70);
    assert!(comments(&sending(100, 101), Target::Node).contains("p sends only its first 5 batches"));
}

/// For each step of the scenario, its sentence and the lines that it lights. No line of a program
/// raises or clears the memory alarm.
fn lit(scenario: Scenario, target: Target) -> Vec<(String, String)> {
    let (program, scenario) = (program(&scenario, target), Rc::new(scenario));
    let simulation = Simulation::new(scenario.clone());
    let lines = |step: &_| {
        program
            .lines_of(&StepMarks::of(step, &simulation))
            .iter()
            .map(|it| program.lines[*it].trim())
            .collect()
    };
    let is_the_alarm = |it: &Fact| matches!(it, Fact::AlarmRaised { .. } | Fact::AlarmCleared { .. });
    let steps = demonstrate(scenario).filter(|step| !step.event.fact().is_some_and(is_the_alarm));
    steps.map(|step| (narrate(&step).plain(Language::English), lines(&step))).collect()
}

#[test]
fn a_message_is_followed_through_the_program() {
    let lines: Vec<_> = lit(Pattern::named("routing").unwrap().scenario(), Target::Python)
        .into_iter()
        .map(|(_, it)| it)
        .collect();
    assert_eq!(lines[0], r#"shop_channel.basic_publish("logs", "error", "Payment failed")"#);
    let bind = |queue| format!(r#"setup_channel.queue_bind("{queue}", "logs", routing_key="error")"#);
    assert_eq!(lines[1], bind("alerts") + &bind("journal"));
    let mut rest = lines.iter();
    for part in [
        "declare(\"alerts\"",
        "basic_consume(\"alerts\"",
        "pager received",
        "basic_ack",
        "Order placed",
        "exchange_declare",
    ] {
        assert!(rest.any(|line| line.contains(part)), "{part}: {lines:#?}");
    }
}

#[test]
fn every_step_of_every_built_in_scenario_has_a_line() {
    for scenario in Pattern::ALL.map(Pattern::scenario).into_iter().chain(Example::ALL.map(Example::scenario))
    {
        for target in Target::ALL {
            let dark: Vec<_> =
                lit(scenario.clone(), target).into_iter().filter(|(_, lines)| lines.is_empty()).collect();
            assert_eq!(dark, [], "{target:?}");
        }
    }
}

#[test]
fn an_edit_lights_what_it_added() {
    let mut simulation = Simulation::new(Rc::new(Pattern::named("routing").unwrap().scenario()));
    let binding = BindingSpec { routing_key: "fatal".into(), ..simulation.scenario().bindings[0].clone() };
    simulation.act(&Action::Edit(vec![Edit::add(binding)]));
    let (step, program) = (simulation.step(0).unwrap(), program(simulation.scenario(), Target::Java));
    assert!(matches!(step.event, Event::Edited(_)));
    let lines: Vec<_> = program
        .lines_of(&StepMarks::of(&step, &simulation))
        .iter()
        .map(|it| program.lines[*it].trim())
        .collect();
    assert_eq!(lines, [r#"setupChannel.queueBind("alerts", "logs", "fatal");"#]);
}

#[test]
fn a_requeue_is_written_and_lit_with_the_consumer_s_method() {
    for (method, target) in
        ["nack", "reject"].into_iter().flat_map(|it| Target::ALL.map(|target| (it, target)))
    {
        let file = json!({
            "queues": [{ "name": "q" }],
            "producers": [{ "name": "p", "samples": [{ "routing_key": "q" }] }],
            "consumers": [{
                "name": "c", "queues": ["q"], "requeues_with": method,
                "rules": [{ "answer": "requeue", "attempts": 1 }]
            }]
        });
        let lit = lit(scenario(file), target);
        let failure = lit.iter().position(|(said, _)| said.contains(&format!("basic.{method}"))).unwrap();
        let line = lit[failure + 1].1.to_lowercase();
        assert!(line.contains(method) && line.contains("true"), "{target:?}: {line}");
    }
}

#[test]
fn a_program_sets_its_heartbeat_and_blocks_or_says_that_it_cannot() {
    let with_heartbeat = |seconds: u16| {
        scenario(json!({
            "queues": [{ "name": "q" }],
            "consumers": [{
                "name": "c", "queues": ["q"], "login": { "heartbeat_s": seconds },
                "blocks_connection": true, "consumer_timeout_ms": 5000
            }]
        }))
    };
    for target in Target::ALL {
        let (code, is_python) = (program(&with_heartbeat(5), target).to_string(), target == Target::Python);
        assert!(code.contains("eartbeat(5") && code.contains("x-consumer-timeout"), "{code}");
        assert_eq!(code.contains("    time.sleep(2)"), is_python);
        let said = comments(&with_heartbeat(0), target);
        assert_eq!(
            [said.contains("does not block"), said.contains("keeps the broker's heartbeat")],
            [!is_python; 2]
        );
    }
}

#[test]
fn node_does_not_send_a_short_delay_as_the_byte_that_the_plugin_ignores() {
    let samples = [127, 128].map(|delay| json!({ "properties": { "headers": { "x-delay": delay } } }));
    let scenario = scenario(json!({ "producers": [{ "name": "p", "batch": 2, "samples": samples }] }));
    let text: String = program(&scenario, Target::Node).to_string().split_whitespace().collect();
    assert!(
        text.contains(r#""x-delay":{"!":"int",value:127"#) && text.contains(r#""x-delay":128"#),
        "{text}"
    );
}

#[test]
fn a_program_counts_attempts_as_its_version_tells_them() {
    for target in Target::ALL {
        let [old, new] = amqp_lab::broker::Version::ALL.map(|version| {
            let mut scenario = Example::Retry.scenario();
            scenario.rabbitmq = version;
            program(&scenario, target).lines.join("\n")
        });
        assert!(old.contains("\"x-delivery-count\"") && old.contains("rejections + "), "{old}");
        assert!(new.contains("\"x-acquired-count\"") && !new.contains("rejections + "), "{new}");
    }
}
