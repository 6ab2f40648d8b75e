//! `amqp-lab serve`, through its sockets. Each test starts its own, on free ports of this machine.

#![cfg(unix)]

mod bytes;
mod command;
mod http;
mod page;
mod program;
mod server;
mod sockets;
