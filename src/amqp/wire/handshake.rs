//! What is said before `connection.open`. The broker's side is that of RabbitMQ 4.2.5 as installed.

use super::{Transmission, writer::Writer};
use crate::amqp::{Login, Name, Reply, Request, Value};

pub const FRAME_MAX: u32 = 131_072;
const CHANNEL_MAX: u16 = 2047;
pub(super) const OFFERED_HEARTBEAT: u16 = 60;
/// The lab's clients turn heartbeats off, so none is missing from what is shown.
pub(super) const CHOSEN_HEARTBEAT: u16 = 0;
const PASSWORD_PLACEHOLDER: &str = "made-up-password";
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
    ("version", "4.2.5"),
];
const CLIENT_CAPABILITIES: &[&str] = &[
    "authentication_failure_close",
    "basic.nack",
    "connection.blocked",
    "consumer_cancel_notify",
    "publisher_confirms",
];

/// All that the two sides say before the broker gives this answer to a login.
pub fn handshake(login: Login, connection_name: Name, answer: &Reply) -> Vec<Transmission> {
    let start_ok = Transmission::StartOk { user: login.user.clone(), connection_name };
    let mut said = vec![Transmission::ProtocolHeader, Transmission::Start, start_ok];
    // The refusal of a password quotes no method, and comes at once.
    if !matches!(answer, Reply::ConnectionClose(close) if close.class_id == 0) {
        let open = Request::ConnectionOpen(Login { password: Name::default(), ..login });
        said.extend([Transmission::Tune, Transmission::TuneOk, Transmission::Request(open)]);
    }
    said
}

pub(super) fn protocol_header(out: &mut Writer) -> &mut Writer {
    out.octets("protocol", b"AMQP").octet("protocol_id", 0);
    out.octet("version_major", 0).octet("version_minor", 9).octet("revision", 1)
}

pub(super) fn start(out: &mut Writer) -> &mut Writer {
    out.octet("version_major", 0).octet("version_minor", 9);
    peer(out, "server_properties", SERVER_CAPABILITIES, SERVER_PROPERTIES);
    out.longstr("mechanisms", "ANONYMOUS PLAIN AMQPLAIN").longstr("locales", LOCALE)
}

pub(super) fn start_ok<'a>(out: &'a mut Writer, user: &str, connection_name: &str) -> &'a mut Writer {
    let properties = [("connection_name", connection_name), ("product", "AMQP Lab")];
    peer(out, "client_properties", CLIENT_CAPABILITIES, &properties);
    let response = format!("\0{user}\0{PASSWORD_PLACEHOLDER}");
    out.shortstr("mechanism", "PLAIN").longstr("response", &response).shortstr("locale", LOCALE)
}

pub(super) fn tune(out: &mut Writer, heartbeat: u16) -> &mut Writer {
    out.short("channel_max", CHANNEL_MAX).long("frame_max", FRAME_MAX).short("heartbeat", heartbeat)
}

/// The table in which a side says who it is and what it can do.
fn peer(out: &mut Writer, name: &str, capabilities: &[&str], properties: &[(&str, &str)]) {
    out.nest(name, "table", |table| {
        table.table_entry("capabilities", |inside| {
            capabilities.iter().for_each(|capability| inside.entry(capability, &Value::Bool(true)));
        });
        properties.iter().for_each(|(key, text)| table.entry(key, &Value::text(text)));
    });
}
