//! Who is behind each connection and channel.

use std::rc::Rc;

use crate::amqp::{ChannelId, ConnectionId, Name};

/// Facts speak of channels, and people of clients. A client gets a new channel each time it connects,
/// and old ones stay listed, so that old facts can still be worded.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClientRegistry(Rc<Vec<RegisteredConnection>>);

/// A connection's name, and the clients on its channels from number 1 on.
#[derive(Clone, Debug, PartialEq)]
struct RegisteredConnection(Name, Vec<Name>);

impl ClientRegistry {
    pub fn add_connection(&mut self, connection: &Name) -> ConnectionId {
        Rc::make_mut(&mut self.0).push(RegisteredConnection(connection.clone(), Vec::new()));
        ConnectionId(self.0.len() as u32 - 1)
    }

    /// The next channel of the connection.
    pub fn add_channel(&mut self, connection: ConnectionId, client: &Name) -> ChannelId {
        let RegisteredConnection(_, clients) = &mut Rc::make_mut(&mut self.0)[connection.0 as usize];
        clients.push(client.clone());
        connection.channel(clients.len() as u16)
    }

    pub(super) fn connections(&self) -> usize {
        self.0.len()
    }

    /// Returns the connection's name, which is its client's unless it is shared.
    pub fn name(&self, connection: ConnectionId) -> &Name {
        &self.0[connection.0 as usize].0
    }

    /// Lists every client that has had a channel on the connection.
    pub fn clients_of(&self, connection: ConnectionId) -> &[Name] {
        &self.0[connection.0 as usize].1
    }

    /// Tells whether no client has ever had a channel on it.
    pub fn has_had_no_client(&self, connection: ConnectionId) -> bool {
        self.clients_of(connection).is_empty()
    }

    /// A channel that belongs to no client goes by its connection's name.
    pub fn client(&self, channel: ChannelId) -> &Name {
        let RegisteredConnection(name, clients) = &self.0[channel.connection.0 as usize];
        clients.get(usize::from(channel.number).wrapping_sub(1)).unwrap_or(name)
    }
}
