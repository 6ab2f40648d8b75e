//! Programs that die, stall or close badly.

use std::net::Shutdown;

use amqp_lab::amqp::{Close, Reply, Request};

use crate::{bytes, program::Program, server::Server};

#[test]
fn what_a_killed_program_sent_whole_counts_and_what_it_held_comes_back() {
    let mut server = Server::start(&[]);
    let mut victim = Program::connect(server.amqp, "victim");
    victim.count("q");
    let third = bytes::publish("q", b"third");
    let whole = [bytes::consume("q"), bytes::publish("q", b"first"), bytes::publish("q", b"second")].concat();
    victim.send(&[&whole, &third[..third.len() - 3]].concat());
    drop(victim);
    server.printed_until("connection of victim is lost");
    assert_eq!(Program::connect(server.amqp, "witness").count("q"), 2);
}

#[test]
fn a_program_that_closes_its_half_still_gets_its_answers() {
    let server = Server::start(&[]);
    let mut program = Program::connect(server.amqp, "hasty");
    let close = bytes::request(0, Request::ConnectionClose(Close::all_is_well()));
    program.send(&[bytes::declare("q"), bytes::confirm_select(), bytes::publish("q", b"hi"), close].concat());
    program.stream.shutdown(Shutdown::Write).unwrap();
    let answers: Vec<_> = std::iter::from_fn(|| program.next_reply()).map(|reply| reply.name()).collect();
    assert_eq!(answers, ["queue.declare-ok", "confirm.select-ok", "basic.ack", "connection.close-ok"]);
}

#[test]
fn a_consumer_that_stops_reading_holds_nobody_up_and_later_gets_everything() {
    const MESSAGES: u64 = 300;
    let server = Server::start(&["--quiet"]);
    let (mut sleeper, mut sender) =
        (Program::connect(server.amqp, "sleeper"), Program::connect(server.amqp, "sender"));
    sleeper.count("q");
    sleeper.send(&bytes::consume("q"));
    sleeper.expect("basic.consume-ok");
    let message = bytes::publish("q", &[7; 100_000]);
    (0..MESSAGES).for_each(|_| sender.send(&message));
    assert!(sender.count("q") > 0, "what the socket has no room for has not stayed in the queue");
    for tag in 1..=MESSAGES {
        let reply = sleeper.expect("basic.deliver");
        assert!(matches!(reply, Reply::Deliver { delivery, .. } if delivery.delivery_tag == tag));
    }
}

#[test]
fn a_blocked_program_that_dies_is_noticed_though_it_is_not_read() {
    let mut server = Server::with_file(r#"{"version": 1, "memory_limit_messages": 2}"#, &[]);
    let mut program = Program::connect(server.amqp, "flooder");
    program.count("q");
    program.send(&bytes::publish("q", b"hi").repeat(5));
    program.expect("connection.blocked");
    drop(program);
    server.printed_until("connection of flooder is lost");
}
