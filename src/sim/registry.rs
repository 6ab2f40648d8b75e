//! Who is behind each connection and channel.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    amqp::{ChannelId, ConnectionId, Name},
    shared_map::SharedMap,
};

/// Facts speak of channels, and people of clients. A client gets a new channel each time it connects,
/// and old ones stay listed, so that old facts can still be worded.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct ClientRegistry {
    listed: Rc<SharedMap<ConnectionId, RegisteredConnection>>,
    added: u32,
    /// Real programs have none of the switches and buttons that advice to a scenario's clients speaks of.
    pub has_real_programs: bool,
}

/// A connection's name, and the clients on its channels from number 1 on.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
struct RegisteredConnection(Name, Vec<Name>);

impl ClientRegistry {
    /// Returns the connection that will be added next.
    pub fn next_connection(&self) -> ConnectionId {
        ConnectionId(self.added)
    }

    pub fn add_connection(&mut self, name: &Name) -> ConnectionId {
        let connection = self.next_connection();
        self.added += 1;
        Rc::make_mut(&mut self.listed).insert(connection, RegisteredConnection(name.clone(), Vec::new()));
        connection
    }

    /// The next channel of the connection.
    pub fn add_channel(&mut self, connection: ConnectionId, client: &Name) -> ChannelId {
        let listed = Rc::make_mut(&mut self.listed).get_mut(&connection);
        let RegisteredConnection(_, clients) = listed.expect("the connection has just been added or used");
        clients.push(client.clone());
        connection.channel(clients.len() as u16)
    }

    /// Gives another name to a real program's connection, and so to its one client.
    pub(super) fn rename(&mut self, connection: ConnectionId, name: &Name) {
        Rc::make_mut(&mut self.listed)
            .insert(connection, RegisteredConnection(name.clone(), vec![name.clone()]));
    }

    /// Real programs connect without end, so a live run drops the connections that closed long ago.
    pub(super) fn forget(&mut self, connection: ConnectionId) {
        Rc::make_mut(&mut self.listed).remove(&connection);
    }

    pub fn knows(&self, connection: ConnectionId) -> bool {
        self.listed.contains_key(&connection)
    }

    pub(super) fn connections(&self) -> usize {
        self.listed.len()
    }

    /// Returns the connection's name, which is its client's unless it is shared.
    pub fn name(&self, connection: ConnectionId) -> &Name {
        &self.listed[&connection].0
    }

    /// Lists every client that has had a channel on the connection.
    pub fn clients_of(&self, connection: ConnectionId) -> &[Name] {
        &self.listed[&connection].1
    }

    /// Tells whether no client has ever had a channel on it.
    pub fn has_had_no_client(&self, connection: ConnectionId) -> bool {
        self.clients_of(connection).is_empty()
    }

    /// A channel that belongs to no client goes by its connection's name.
    pub fn client(&self, channel: ChannelId) -> &Name {
        let RegisteredConnection(name, clients) = &self.listed[&channel.connection];
        clients.get(usize::from(channel.number).wrapping_sub(1)).unwrap_or(name)
    }
}
