//! Runs that both the tests of facts and the tests of their wording start from.

use std::rc::Rc;

use amqp_lab::{
    formats::{Example, Pattern},
    sim::{Scenario, Timeline},
};

use crate::run::Run;

/// A producer `p`, a queue `q` that dead-letters to `dead`, and a consumer `c`.
pub fn line(producer: &str, consumer: &str) -> Run {
    Run::of(&format!(
        r#""queues": [{{"name": "q", "arguments": {{"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead"}}}},
                      {{"name": "dead"}}],
           "producers": [{{"name": "p", "samples": [{{"routing_key": "q"}}] {producer}}}],
           "consumers": [{{"name": "c", "queues": ["q"] {consumer}}}]"#
    ))
}

/// A producer that never stops, and a consumer that is not connected.
pub fn filling(consumer: &str) -> Run {
    Run::of(&format!(
        r#""memory_limit_messages": 10, "network_delay_ms": 100, "queues": [{{"name": "q"}}],
        "producers": [{{"name": "p", "confirms": true, "rate": {{"every_ms": 50}},
                        "samples": [{{"routing_key": "q", "body": "x"}}]}}],
        "consumers": [{{"name": "c", "queues": ["q"], "prefetch": 1, {consumer}}}]"#
    ))
}

pub fn stalled_server(login: &str) -> Run {
    let mut run = Run::of(&format!(
        r#""memory_limit_messages": 4, "queues": [{{"name": "q"}}],
        "producers": [{{"name": "p", "login": {login}, "batch": 4, "calls": {{"timeout_ms": 30000}},
                        "samples": [{{"routing_key": "q", "body": "x"}}]}}],
        "consumers": [{{"name": "server", "login": {login}, "queues": ["q"], "prefetch": 1, "replies": true}}]"#
    ));
    run.batch().rest();
    run
}

pub fn tenants() -> Run {
    Run::of(
        r#""vhosts": [{"name": "a"}],
           "users": [{"name": "ann", "permissions": [{"vhost": "a", "configure": "", "write": "^x$", "read": ""}]}],
           "policies": [{"name": "short", "vhost": "a", "pattern": "^q", "definition": {"max-length": 1}}],
           "exchanges": [{"name": "x", "vhost": "a", "type": "fanout"}, {"name": "x", "type": "fanout"}],
           "queues": [{"name": "q", "vhost": "a"}, {"name": "q"}],
           "bindings": [{"vhost": "a", "source": "x", "destination": "q"}, {"source": "x", "destination": "q"}],
           "producers": [{"name": "p", "exchange": "x", "login": {"vhost": "a", "user": "ann", "declares": false}}],
           "consumers": [{"name": "c", "queues": ["q"]}]"#,
    )
}

pub fn with_and_without_delay(pattern: Pattern) -> [Scenario; 2] {
    let mut instant = pattern.scenario();
    instant.network_delay_ms = 0;
    [pattern.scenario(), instant]
}

pub fn runs(pattern: Pattern) -> [Run; 2] {
    with_and_without_delay(pattern).map(|scenario| Run(Timeline::new(Rc::new(scenario))))
}

/// The alarm example at rest, with its two clients on the given connection or each on its own.
pub fn alarm_example(connection: Option<&'static str>) -> Run {
    let mut scenario = Example::Alarm.scenario();
    scenario.producers[0].login.connection = connection.map(Into::into);
    scenario.consumers[0].login.connection = connection.map(Into::into);
    let mut run = Run(Timeline::new(Rc::new(scenario)));
    run.rest();
    run
}
