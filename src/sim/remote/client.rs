//! What a live run knows of one real program's connection.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use derive_more::Add;

use super::{RemoteRole, Usage};
use crate::{
    amqp::{Body, Close, ConnectionId, Millis, Name, Table, secret::hide_in_name, wire::Tuning},
    broker::Broker,
};

/// What a program says of itself as it logs in. It holds no password.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Introduction {
    /// This is the address and the port that it connects from.
    pub peer: Name,
    pub user: Name,
    pub has_right_password: bool,
    /// This is how the password came, such as `PLAIN`.
    pub mechanism: Name,
    /// These are the `client_properties`.
    pub properties: Table,
    /// This is the `connection.start-ok` as it came, but with a made-up password.
    pub frames: Body,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct RemoteClient {
    /// Only the connections that are taken for one program share it.
    pub name: Name,
    /// The name before any number was added to it.
    pub(super) wanted_name: Name,
    pub connection: ConnectionId,
    pub introduction: Rc<Introduction>,
    /// Until the client has named one, it is that of the connection before, or else empty.
    pub vhost: Name,
    pub tuning: Option<Tuning>,
    pub(super) joined_at: Millis,
    /// It came so long after the connection whose place it has taken had left.
    pub(super) came_after: Millis,
    pub left_at: Option<Millis>,
    pub(super) has_logged_in: bool,
    /// One side has sent `connection.close`, though the socket may still be open.
    pub(super) is_closed: bool,
    /// The broker's last close, unless a channel was opened since, with the channel's number. That of the connection is 0.
    pub error: Option<(u16, Close)>,
    /// These count for this connection alone.
    pub sent: u64,
    pub received: u64,
    pub returned: u64,
    pub confirmed: u64,
    pub nacked: u64,
    /// These count for the connections whose place it has taken.
    pub(super) earlier: RemoteCounts,
    /// It covers those connections too.
    pub usage: Usage,
    /// It changes whenever its links or its role may have.
    pub revision: u64,
    /// It has published or read, and so has shown which program it is.
    pub(super) is_recognised: bool,
    /// A later connection has taken its place.
    pub(super) is_followed: bool,
    pub confirms: bool,
    pub transacts: bool,
    pub declares: bool,
    pub(super) has_bound: bool,
    pub(super) has_subscribed: bool,
    pub(super) shared_prefetch: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, BorshSerialize, BorshDeserialize)]
pub struct RemoteCounts {
    pub connections: u64,
    pub sent: u64,
    pub received: u64,
    pub returned: u64,
    pub confirmed: u64,
}

/// A longer name is cut, so that a number fits after it.
const LONGEST_NAME: usize = 200;
/// For so long, a connection that has done its work without subscribing is expected to close.
const SHORT_LIFE: Millis = 1000;
/// No new process connects so soon after another has left.
const NO_PAUSE: Millis = 20;

impl Introduction {
    /// Returns one of its `client_properties`, unless that is blank or no text.
    pub fn property(&self, key: &str) -> Option<&str> {
        let text = str::from_utf8(self.properties.get(key)?.as_bytes()?).ok()?;
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// Returns the `connection_name`, or else the name of the client's library.
    pub(super) fn name(&self) -> Name {
        let name = match (self.property("connection_name"), self.property("product")) {
            (Some(name), _) => hide_in_name(name),
            // The libraries for Java and .NET would otherwise be taken for the broker.
            (None, Some("RabbitMQ")) => format!("{} client", self.property("platform").unwrap_or("RabbitMQ")),
            (None, product) => product.unwrap_or("client").trim_end_matches(" Python Client Library").into(),
        };
        Name::clipped(&name[..name.floor_char_boundary(LONGEST_NAME)])
    }
}

impl RemoteClient {
    pub(super) fn new(connection: ConnectionId, introduction: Rc<Introduction>, now: Millis) -> Self {
        Self {
            name: Name::default(),
            wanted_name: introduction.name(),
            connection,
            introduction,
            vhost: Name::default(),
            tuning: None,
            joined_at: now,
            came_after: 0,
            left_at: None,
            has_logged_in: false,
            is_closed: false,
            error: None,
            sent: 0,
            received: 0,
            returned: 0,
            confirmed: 0,
            nacked: 0,
            earlier: RemoteCounts::default(),
            usage: Usage::default(),
            revision: 0,
            is_recognised: false,
            is_followed: false,
            confirms: false,
            transacts: false,
            declares: false,
            has_bound: false,
            has_subscribed: false,
            shared_prefetch: 0,
        }
    }

    pub(super) fn own_counts(&self) -> RemoteCounts {
        let Self { sent, received, returned, confirmed, .. } = *self;
        RemoteCounts { connections: 1, sent, received, returned, confirmed }
    }

    /// Stops counting what another connection did. That may have received more since it was followed.
    pub(super) fn give_back(&mut self, other: RemoteCounts) {
        let RemoteCounts { connections, sent, received, returned, confirmed } = &mut self.earlier;
        let others = [other.connections, other.sent, other.received, other.returned, other.confirmed];
        for (count, other) in [connections, sent, received, returned, confirmed].into_iter().zip(others) {
            *count = count.saturating_sub(other);
        }
    }

    /// Counts for the program: this connection, and those whose place it has taken.
    pub fn counts(&self) -> RemoteCounts {
        self.earlier + self.own_counts()
    }

    /// A connection that has done nothing yet has no role, unless its program keeps coming back without a pause.
    pub fn role(&self) -> RemoteRole {
        let keeps_coming = self.earlier.connections > 1 && self.came_after < NO_PAUSE;
        let is_known = self.is_recognised || self.left_at.is_some() || keeps_coming;
        if is_known { self.usage.role() } else { RemoteRole::Unknown }
    }

    pub(super) fn has_own_name(&self) -> bool {
        self.introduction.property("connection_name").is_some()
    }

    /// Tells whether it has more in common with the connection before it than a library.
    pub(super) fn is_likely_the_same(&self) -> bool {
        self.has_own_name() || self.came_after < NO_PAUSE
    }

    /// Tells whether it is logged in, or is still logging in.
    pub fn is_present(&self, broker: &Broker) -> bool {
        broker.is_connected(self.connection) || !(self.has_logged_in || self.has_ended())
    }

    pub(super) fn has_ended(&self) -> bool {
        self.left_at.is_some() || self.is_closed
    }

    pub(super) fn has_just_left(&self, now: Millis) -> bool {
        self.left_at.is_none_or(|time| now - time < NO_PAUSE)
    }

    /// Tells whether it looks like one of those that a program opens for each message.
    pub(super) fn is_short_lived(&self, now: Millis) -> bool {
        self.is_recognised && !self.has_subscribed && now - self.joined_at < SHORT_LIFE
    }
}
