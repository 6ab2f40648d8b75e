//! `amqp-lab serve`, through its sockets. Each test starts its own, on free ports of this machine.

#![cfg(unix)]

mod bytes;
mod command;
mod exports;
mod http;
mod page;
mod program;
mod recordings;
mod server;
mod sockets;

// The comparison with RabbitMQ plays the same scripts and checks the same programs.
#[path = "../conform/exports/expectation.rs"]
mod expectation;
#[path = "../scripts/recording.rs"]
mod recording;
#[path = "../conform/socket.rs"]
mod socket;
#[path = "../conform/socket_player.rs"]
mod socket_player;
#[expect(dead_code, reason = "tests/wire.rs uses its encoder")]
#[path = "../conform/wire.rs"]
mod wire;
#[expect(dead_code, reason = "tests/wire.rs uses its steps")]
#[path = "../conform/wire_types.rs"]
mod wire_types;
