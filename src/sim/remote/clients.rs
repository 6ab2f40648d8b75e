//! The real programs of a live run: how each gets its name, and how long it is remembered.

use std::{
    collections::{HashSet, VecDeque},
    rc::Rc,
};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Introduction, RemoteClient};
use crate::{
    amqp::{ConnectionId, Millis, Name},
    shared_map::SharedMap,
    sim::{ClientRegistry, OPERATOR},
};

/// So many of the clients that have left stay listed, so that a script which ends at once can still be seen.
const MOST_GONE: usize = 3;
/// After this long, one that has left goes as soon as another comes or leaves.
const LISTED_FOR: Millis = 60_000;
/// The registry keeps the names of so many closed connections, for the views that look back.
const NAMES_KEPT: usize = 1000;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::sim) struct RemoteClients {
    listed: SharedMap<ConnectionId, RemoteClient>,
    /// The last to close is at the back.
    closed: Rc<VecDeque<ConnectionId>>,
}

impl RemoteClients {
    pub fn iter(&self) -> impl Iterator<Item = &RemoteClient> {
        self.listed.values()
    }

    pub fn named(&self, name: &Name) -> Option<&RemoteClient> {
        self.iter().find(|client| client.name == *name)
    }

    pub fn on_mut(&mut self, connection: ConnectionId) -> Option<&mut RemoteClient> {
        self.listed.get_mut(&connection)
    }

    pub fn fresh_bytes(&self) -> usize {
        self.listed.fresh_bytes(&|_| 0)
    }

    /// It takes the place of one that has left under the same name, so a script that is run again is one node.
    pub fn join(
        &mut self,
        introduction: Rc<Introduction>,
        now: Millis,
        registry: &mut ClientRegistry,
    ) -> ConnectionId {
        self.drop_old(now);
        let name = self.free_name(introduction.name());
        if let Some(gone) = self.named(&name).map(|client| client.connection) {
            self.listed.remove(&gone);
        }
        let connection = registry.add_connection(&name);
        registry.add_channel(connection, &name);
        self.listed.insert(connection, RemoteClient::new(name, connection, introduction));
        connection
    }

    pub fn leave(&mut self, connection: ConnectionId, now: Millis, registry: &mut ClientRegistry) {
        let Some(client) = self.on_mut(connection).filter(|client| client.left_at.is_none()) else { return };
        client.left_at = Some(now);
        Rc::make_mut(&mut self.closed).push_back(connection);
        self.drop_old(now);
        if self.closed.len() > NAMES_KEPT
            && let Some(oldest) = Rc::make_mut(&mut self.closed).pop_front()
        {
            self.listed.remove(&oldest);
            registry.forget(oldest);
        }
    }

    /// Returns the wanted name or, if a connected client has it, the same with the lowest free number.
    fn free_name(&self, wanted: &str) -> Name {
        let connected = self.iter().filter(|client| client.left_at.is_none());
        let taken: HashSet<_> = connected.map(|client| client.name.as_str()).chain([OPERATOR]).collect();
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while taken.contains(name.as_str()) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        Name::clipped(&name)
    }

    fn drop_old(&mut self, now: Millis) {
        let mut kept = 0;
        for connection in self.closed.iter().rev() {
            let Some(left_at) = self.listed.get(connection).and_then(|client| client.left_at) else {
                continue;
            };
            if kept < MOST_GONE && now - left_at < LISTED_FOR {
                kept += 1;
            } else {
                self.listed.remove(connection);
            }
        }
    }
}
