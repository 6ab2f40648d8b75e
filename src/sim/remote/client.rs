//! What a live run knows of one real program's connection.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::amqp::{Body, ConnectionId, Millis, Name, Table, wire::Tuning};

/// What a program says of itself as it logs in. It holds no password.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Introduction {
    /// This is the address and the port that it connects from.
    pub peer: Name,
    pub user: Name,
    pub has_right_password: bool,
    /// These are the `client_properties`.
    pub properties: Table,
    /// This is the `connection.start-ok` as it came, but with a made-up password.
    pub frames: Body,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct RemoteClient {
    /// No other listed client has it.
    pub name: Name,
    pub connection: ConnectionId,
    pub introduction: Rc<Introduction>,
    /// It is empty until the client has named one.
    pub vhost: Name,
    pub tuning: Option<Tuning>,
    pub left_at: Option<Millis>,
    pub sent: u64,
    pub received: u64,
    pub returned: u64,
    pub confirmed: u64,
    pub nacked: u64,
}

/// A longer name is cut, so that a number fits after it.
const LONGEST_NAME: usize = 200;

impl Introduction {
    /// Returns the `connection_name`, or else the name of the client's library.
    pub(super) fn name(&self) -> &str {
        let text = |key| str::from_utf8(self.properties.get(key)?.as_bytes()?).ok().map(str::trim);
        let name = ["connection_name", "product"].into_iter().filter_map(text).find(|it| !it.is_empty());
        let name = name.unwrap_or("client");
        &name[..name.floor_char_boundary(LONGEST_NAME)]
    }
}

impl RemoteClient {
    pub(super) fn new(name: Name, connection: ConnectionId, introduction: Rc<Introduction>) -> Self {
        Self {
            name,
            connection,
            introduction,
            vhost: Name::default(),
            tuning: None,
            left_at: None,
            sent: 0,
            received: 0,
            returned: 0,
            confirmed: 0,
            nacked: 0,
        }
    }
}
