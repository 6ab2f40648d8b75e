//! Starting, stopping, and what the terminal is told.

use std::{
    net::{Ipv6Addr, TcpListener, TcpStream},
    process::Command,
};

use amqp_lab::amqp::Reply;
use nix::sys::signal::Signal;

use crate::{
    bytes,
    program::Program,
    server::{BINARY, ON_FREE_PORTS, Server},
};

#[track_caller]
fn problem_with(arguments: &[&str]) -> String {
    let ended = Command::new(BINARY).arg("serve").args(arguments).output().unwrap();
    assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(2), &[][..]));
    String::from_utf8(ended.stderr).unwrap()
}

#[test]
fn it_says_what_it_is_even_when_quiet_and_then_narrates_nothing() {
    let mut server = Server::start(&["--quiet", "--rabbitmq", "4.3"]);
    assert!(server.amqp.ip().is_loopback() && server.http.ip().is_loopback());
    let greeting = server.printed_until("no production broker");
    assert!(greeting.contains("RabbitMQ 4.3") && greeting.contains("keeps nothing on disk"), "{greeting}");
    Program::connect(server.amqp, "sender").count("jobs");
    server.signal(Signal::SIGINT);
    assert!(!server.printed_until("has stopped").contains("sender"));
}

#[test]
fn it_narrates_in_either_language_and_no_name_steers_the_terminal() {
    for (language, words) in [("en", "publishes message 1"), ("zh", "把消息 1 发布到")] {
        let mut server = Server::start(&["--lang", language]);
        let mut program = Program::connect(server.amqp, "red\u{1b}[31m");
        program.count("two\tcells");
        program.send(&bytes::publish("jobs", b"hello"));
        let printed = server.printed_until(words);
        assert!(printed.contains(r"red\u{1b}[31m") && printed.contains(r"two\tcells"), "{printed}");
        assert!(!printed.contains('\u{1b}'));
    }
}

#[test]
fn a_port_in_use_is_named_with_its_flag() {
    let owner = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = owner.local_addr().unwrap().port().to_string();
    for (flag, other) in [("--port", "--http-port"), ("--http-port", "--port")] {
        let problem = problem_with(&[flag, &port, other, "0"]);
        assert!(problem.contains(&format!("port {port} is in use, most likely by RabbitMQ")), "{problem}");
        assert!(problem.ends_with(&format!("with {flag}\n")), "{problem}");
    }
}

#[test]
fn a_missing_file_or_site_is_bad_input() {
    let on_free_ports = |more: &[&str]| problem_with(&[&ON_FREE_PORTS[1..], more].concat());
    assert!(on_free_ports(&["nothing.json"]).contains("no such file"));
    assert!(on_free_ports(&["--site", "src"]).contains("src: there is no index.html"));
}

#[test]
fn localhost_works_over_ipv6_too() {
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_err() {
        return eprintln!("This machine has no IPv6.");
    }
    let server = Server::start(&[]);
    assert_eq!(Program::connect((Ipv6Addr::LOCALHOST, server.amqp.port()).into(), "six").count("q"), 0);
}

#[test]
fn ctrl_c_and_sigterm_close_programs_with_320_and_end_well() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let mut server = Server::start(&[]);
        let _silent = TcpStream::connect(server.amqp).unwrap();
        let mut program = Program::connect(server.amqp, "worker");
        server.signal(signal);
        let Reply::ConnectionClose(close) = program.expect("connection.close") else { unreachable!() };
        let text = "CONNECTION_FORCED - broker forced connection closure with reason 'shutdown'";
        assert_eq!((close.reply_code, &*close.reply_text), (320, text));
        assert!(server.wait().success());
    }
}

#[test]
fn it_starts_from_a_pattern_or_a_file_and_says_what_was_refused() {
    let mut server = Server::start(&["work"]);
    server.printed_until("producers and consumers are left out");

    let queues = r#""queues": [{"name": "good", "durable": true, "arguments": {"x-max-length": 1}},
        {"name": "bad", "durable": true, "arguments": {"x-message-ttl": -1}}]"#;
    for kind in [r#""version": 1"#, r#""rabbit_version": "4.2.5""#] {
        let mut server = Server::with_file(&format!("{{{kind}, {queues}}}"), &["--quiet"]);
        assert!(server.printed_until("x-message-ttl").contains("has not taken all of the file"));
        let mut program = Program::connect(server.amqp, "forgetful");
        program.send(&bytes::declare("good"));
        let Reply::ChannelClose(close) = program.expect("channel.close") else { unreachable!() };
        assert!(close.reply_text.contains("inequivalent arg 'x-max-length'"));
    }
}

#[test]
fn an_output_that_is_not_read_or_is_closed_holds_nothing_up() {
    // Each escape makes six bytes, so the first second's lines are more than a pipe holds.
    let name = "\u{1}".repeat(200);
    for closes in [false, true] {
        let mut server = Server::start(&[]);
        if closes {
            server.close_output();
        }
        let mut program = Program::connect(server.amqp, &name);
        for number in 0..300 {
            assert_eq!(program.count(&format!("{name}{number}")), 0);
        }
        server.signal(Signal::SIGINT);
        assert!(server.wait().success());
    }
}

#[test]
fn it_outlasts_a_lack_of_file_descriptors() {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 32 && exec "$@""#, "sh", BINARY]).args(ON_FREE_PORTS);
    let mut server = Server::spawn(&mut command, "");
    let mut early = Program::connect(server.amqp, "early");
    let crowd: Vec<_> = (0..40).map(|_| TcpStream::connect(server.amqp).unwrap()).collect();
    server.printed_until("ulimit -n");
    assert_eq!(early.count("q"), 0);
    drop(crowd);
    assert_eq!(Program::connect(server.amqp, "late").count("q"), 0);
}
