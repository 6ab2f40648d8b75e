//! What is said before `connection.open`. The broker's side is that of RabbitMQ as installed.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Transmission;
use crate::amqp::{Login, Name, Reply, Request, Table, Value};

/// The limits that the broker offers, or that the client chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Tuning {
    pub channel_max: u16,
    pub frame_max: u32,
    /// It is in seconds, and 0 turns heartbeats off.
    pub heartbeat: u16,
}

pub const FRAME_MAX: u32 = 131_072;
/// The broker offers this interval, and most clients take it.
pub const USUAL_HEARTBEAT: u16 = 60;
pub const OFFERED: Tuning = Tuning { channel_max: 2047, frame_max: FRAME_MAX, heartbeat: USUAL_HEARTBEAT };
pub const PASSWORD_PLACEHOLDER: &str = "made-up-password";
const LOCALE: &str = "en_US";

const SERVER_CAPABILITIES: &[&str] = &[
    "publisher_confirms",
    "exchange_exchange_bindings",
    "basic.nack",
    "consumer_cancel_notify",
    "connection.blocked",
    "consumer_priorities",
    "authentication_failure_close",
    "per_consumer_qos",
    "direct_reply_to",
];
const SERVER_PROPERTIES: &[(&str, &str)] = &[
    ("cluster_name", "rabbit@localhost"),
    ("copyright", "Copyright (c) 2007-2026 Broadcom Inc and/or its subsidiaries"),
    ("information", "Licensed under the MPL 2.0. Website: https://rabbitmq.com"),
    ("platform", "Erlang/OTP 27.3.4"),
    ("product", "RabbitMQ"),
];
const CLIENT_CAPABILITIES: &[&str] = &[
    "authentication_failure_close",
    "basic.nack",
    "connection.blocked",
    "consumer_cancel_notify",
    "publisher_confirms",
];

/// Libraries choose what to do by `product` and `version`, so those are RabbitMQ's. People read the rest.
const LIVE_PROPERTIES: &[(&str, &str)] = &[
    ("cluster_name", "amqp-lab"),
    ("copyright", "The authors of AMQP Lab. MIT licence"),
    (
        "information",
        "This is not RabbitMQ, but a simulator of it for learning and tests. It keeps nothing on disk.",
    ),
    ("platform", "AMQP Lab (simulator)"),
    ("product", "RabbitMQ"),
];

/// Returns the `connection.start` that real programs get.
pub fn start_of_live_server(release: &str) -> Transmission {
    start(LIVE_PROPERTIES, release)
}

fn start(properties: &[(&'static str, &str)], release: &str) -> Transmission {
    Transmission::Start {
        properties: peer_properties(SERVER_CAPABILITIES, &[properties, &[("version", release)]].concat()),
        mechanisms: b"ANONYMOUS PLAIN AMQPLAIN"[..].into(),
        locales: LOCALE.as_bytes().into(),
    }
}

/// Returns all that the two sides say before a broker of this release gives this answer to a login.
pub fn handshake(release: &str, login: Login, connection_name: Name, answer: &Reply) -> Vec<Transmission> {
    let client_properties = [("connection_name", connection_name.as_str()), ("product", "AMQP Lab")];
    let start_ok = Transmission::StartOk {
        properties: peer_properties(CLIENT_CAPABILITIES, &client_properties),
        mechanism: "PLAIN".into(),
        response: format!("\0{}\0{PASSWORD_PLACEHOLDER}", login.user).as_bytes().into(),
        locale: LOCALE.into(),
    };
    let mut said = vec![Transmission::ProtocolHeader, start(SERVER_PROPERTIES, release), start_ok];
    // The refusal of a password comes at once.
    if !matches!(answer, Reply::ConnectionClose(close) if close.refuses_login()) {
        let open = Request::ConnectionOpen(Login { virtual_host: login.virtual_host, ..Login::default() });
        let chosen = Tuning { heartbeat: login.heartbeat, ..OFFERED };
        said.extend([Transmission::Tune(OFFERED), Transmission::TuneOk(chosen), Transmission::Request(open)]);
    }
    said
}

/// Makes the table in which a side says who it is and what it can do.
fn peer_properties(capabilities: &[&'static str], properties: &[(&'static str, &str)]) -> Table {
    let capabilities = capabilities.iter().map(|name| (Name::from(*name), Value::Bool(true)));
    let capabilities = ("capabilities".into(), Value::Table(Table::in_order(capabilities.collect())));
    properties
        .iter()
        .map(|(name, text)| (Name::from(*name), Value::text(text)))
        .chain([capabilities])
        .collect()
}
