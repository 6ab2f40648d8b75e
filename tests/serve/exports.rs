//! The programs that the lab exports do on its server what the simulator says that they will.

use std::{iter, process::Command, sync::mpsc, thread, time::Duration};

use amqp_lab::{
    amqp::{Address, Get, Login, Reply, Request},
    formats::{Pattern, code::Target},
    text::{Language, code::program},
};
use serde_json::{Value, json};

use crate::{
    expectation::{Expectation, PATIENCE},
    server::Server,
    socket::Socket,
};

#[test]
#[ignore = "it needs Node.js and amqplib, so ./dev test installs them and runs it"]
fn each_pattern_in_node_js() {
    // The programs mostly sleep, so they run side by side.
    thread::scope(|scope| {
        Pattern::ALL.into_iter().for_each(|pattern| _ = scope.spawn(move || check(pattern)))
    });
}

fn check(pattern: Pattern) {
    let (scenario, server) = (pattern.scenario(), Server::start(&["--quiet", "--rabbitmq", "4.3"]));
    let printed = run(&program(&scenario, Target::Node, Language::English).to_string(), &server);
    let expectation = Expectation::new(&scenario);
    assert_ne!(printed, "", "{}", pattern.name());
    assert_eq!(expectation.check_output(&printed), Ok(()), "{}", pattern.name());
    assert_eq!(
        expectation.check_queues(Target::Node, |it| take_all(&server, it)),
        Ok(()),
        "{}",
        pattern.name()
    );
}

/// Returns what it printed. It runs in the checkout, and so finds amqplib in `node_modules`.
fn run(source: &str, server: &Server) -> String {
    let mut node = Command::new("node");
    node.args(["--input-type=module", "--eval", source]).env("AMQP_URL", format!("amqp://{}", server.amqp));
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || sender.send(node.output().expect("Node.js is installed")));
    let output = ended.recv_timeout(Duration::from_secs(PATIENCE)).expect("the program ends by itself");
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn take_all(server: &Server, queue: &Address) -> Vec<Value> {
    let mut socket = Socket::open(server.amqp, &Login::guest());
    let take = || {
        socket.request(1, &Request::Get(Get { queue: queue.name.clone(), no_ack: true }));
        let Reply::GetOk { delivery, .. } = socket.inbox.pop()?.1 else { return None };
        Some(json!(delivery.message))
    };
    iter::from_fn(take).collect()
}
