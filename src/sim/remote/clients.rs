//! The real programs of a live run: how each gets its name, and how long it is remembered.
//!
//! A script that is run again should be one node, but all that a new connection says of itself may be the name of
//! its library. So it gets a name of its own until its first publish or read shows that it is an earlier program.
//! Only one with a `connection_name`, or that follows another without a pause, takes that one's place at once.

use std::{
    collections::{HashSet, VecDeque},
    rc::Rc,
};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Introduction, RemoteClient, RemoteCounts, usage::FirstUse};
use crate::{
    amqp::{Address, ConnectionId, Millis, Name},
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
    /// The exchange and the routing key of the last message that the user published.
    pub published_by_hand: Option<(Address, Name)>,
}

impl RemoteClients {
    /// Gives the latest connection of each program.
    pub fn iter(&self) -> impl Iterator<Item = &RemoteClient> {
        self.connections().filter(|client| !client.is_followed)
    }

    pub fn connections(&self) -> impl Iterator<Item = &RemoteClient> {
        self.listed.values()
    }

    pub fn on(&self, connection: ConnectionId) -> Option<&RemoteClient> {
        self.listed.get(&connection)
    }

    pub fn named(&self, name: &Name) -> Option<&RemoteClient> {
        self.iter().find(|client| client.name == *name)
    }

    pub fn on_mut(&mut self, connection: ConnectionId) -> Option<&mut RemoteClient> {
        self.listed.get_mut(&connection)
    }

    pub fn fresh_bytes(&self) -> usize {
        self.listed.fresh_bytes(&|client| client.usage.bytes())
    }

    pub fn join(
        &mut self,
        introduction: Rc<Introduction>,
        now: Millis,
        registry: &mut ClientRegistry,
    ) -> ConnectionId {
        let mut client = RemoteClient::new(registry.next_connection(), introduction, now);
        if !self.follow_likeliest(&mut client, None, now) {
            self.drop_old(now);
            client.name = self.free_name(&client.wanted_name);
        }
        let connection = registry.add_connection(&client.name);
        registry.add_channel(connection, &client.name);
        self.listed.insert(connection, client);
        self.drop_old(now);
        connection
    }

    /// Takes note of a connection's first publish or read, or of one that comes after it seemed to be done.
    pub(super) fn recognise(&mut self, connection: ConnectionId, first_use: FirstUse, now: Millis) {
        let Some(mut client) = self.listed.remove(&connection) else { return };
        if client.is_followed {
            // It goes on working, so the connection that took its place is another program.
            let successor = self.named(&client.name).map(|it| it.connection);
            if let Some(successor) = successor.and_then(|it| self.on_mut(it)) {
                successor.give_back(client.own_counts());
            }
            (client.is_followed, client.earlier) = (false, RemoteCounts::default());
            client.name = self.free_name(&client.wanted_name);
        } else if !client.usage.may_begin_with(&first_use, client.is_likely_the_same()) {
            if client.usage.first_use.is_some() {
                self.reinstate(&client.name, |_| true);
                (client.usage, client.earlier) = Default::default();
            }
            self.drop_old(now);
            if !self.follow_likeliest(&mut client, Some(&first_use), now)
                && self.named(&client.name).is_some()
            {
                client.name = self.free_name(&client.wanted_name);
            }
        }
        client.usage.first_use.get_or_insert(first_use);
        client.is_recognised = true;
        client.revision += 1;
        self.listed.insert(connection, client);
        self.drop_old(now);
    }

    pub fn leave(&mut self, connection: ConnectionId, now: Millis, registry: &mut ClientRegistry) {
        let Some(client) = self.on_mut(connection).filter(|client| client.left_at.is_none()) else { return };
        client.left_at = Some(now);
        let (name, counts) = (client.name.clone(), client.counts());
        // The program is not gone while an earlier connection of it is open.
        if !client.is_followed
            && let Some(elder) = self.reinstate(&name, |it| !it.has_ended())
        {
            elder.earlier = counts;
            elder.give_back(elder.own_counts());
            self.listed.remove(&connection);
        }
        Rc::make_mut(&mut self.closed).push_back(connection);
        self.drop_old(now);
        if self.closed.len() > NAMES_KEPT
            && let Some(oldest) = Rc::make_mut(&mut self.closed).pop_front()
        {
            self.listed.remove(&oldest);
            registry.forget(oldest);
        }
    }

    /// Gives the client the place of the last to end of those that it may be, and tells whether there was any.
    fn follow_likeliest(
        &mut self,
        client: &mut RemoteClient,
        first_use: Option<&FirstUse>,
        now: Millis,
    ) -> bool {
        let is_alike = |it: &&RemoteClient| {
            it.wanted_name == client.wanted_name
                && !it.is_followed
                && match first_use {
                    None if it.has_ended() => client.has_own_name() || it.has_just_left(now),
                    None => it.is_short_lived(now),
                    Some(first_use) => {
                        it.has_ended()
                            && it.usage.may_begin_with(first_use, client.has_own_name())
                            && it.vhost == client.vhost
                    }
                }
        };
        let likeliest =
            self.connections().filter(is_alike).max_by_key(|it| it.left_at.unwrap_or(Millis::MAX));
        let Some(earlier) = likeliest.map(|it| it.connection).and_then(|it| self.on_mut(it)) else {
            return false;
        };
        earlier.is_followed = true;
        client.came_after = earlier.left_at.map_or(0, |time| now - time);
        (client.name, client.vhost) = (earlier.name.clone(), earlier.vhost.clone());
        (client.usage, client.earlier) = (earlier.usage.clone(), earlier.counts());
        true
    }

    /// Gives its place back to the latest of the followed connections of this name that is `eligible`.
    fn reinstate(&mut self, name: &Name, eligible: fn(&RemoteClient) -> bool) -> Option<&mut RemoteClient> {
        let found = self.listed.values().rfind(|it| it.is_followed && it.name == *name && eligible(it));
        let client = self.on_mut(found?.connection)?;
        client.is_followed = false;
        Some(client)
    }

    /// Returns the wanted name or, if a listed client has it, the same with the lowest free number.
    fn free_name(&self, wanted: &str) -> Name {
        let taken: HashSet<_> =
            self.connections().map(|client| client.name.as_str()).chain([OPERATOR]).collect();
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while taken.contains(name.as_str()) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        Name::clipped(&name)
    }

    /// One that is followed is kept for as long as its place may have to be given back.
    fn drop_old(&mut self, now: Millis) {
        let gone = self.connections().filter_map(|it| Some((it.left_at?, it)));
        let (mut recent, mut old) = (Vec::new(), Vec::new());
        for (left_at, client) in gone {
            let is_in_doubt = |it: &RemoteClient| !it.is_recognised && it.left_at.is_none();
            match client.is_followed {
                true if self.named(&client.name).is_some_and(is_in_doubt) => {}
                false if now - left_at < LISTED_FOR => {
                    let place = recent.partition_point(|(time, _)| *time > left_at);
                    recent.insert(place, (left_at, client.connection));
                }
                _ => old.push(client.connection),
            }
        }
        old.extend(recent.iter().skip(MOST_GONE).map(|(_, connection)| *connection));
        old.iter().for_each(|connection| _ = self.listed.remove(connection));
    }
}
