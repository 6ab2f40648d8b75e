//! What a client says that it understands. The broker sends it nothing else.

use crate::amqp::{Reply, Table, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    login_refusals: bool,
    cancels: bool,
    blocking: bool,
}

impl Capabilities {
    pub fn of(client_properties: &Table) -> Self {
        let has = |name| match client_properties.get("capabilities") {
            Some(Value::Table(table)) => matches!(table.get(name), Some(Value::Bool(true))),
            _ => false,
        };
        Self {
            login_refusals: has("authentication_failure_close"),
            cancels: has("consumer_cancel_notify"),
            blocking: has("connection.blocked"),
        }
    }

    pub fn understands(self, reply: &Reply) -> bool {
        match reply {
            Reply::ConnectionClose(close) if close.refuses_login() => self.login_refusals,
            Reply::Cancel(_) => self.cancels,
            Reply::ConnectionBlocked { .. } | Reply::ConnectionUnblocked => self.blocking,
            _ => true,
        }
    }
}
