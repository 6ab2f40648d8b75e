//! Connections: logging in, closing, and keeping each channel's methods in order.

use std::collections::{BTreeSet, VecDeque};

use super::{Broker, Ending, Fact, QueueEnd, QueueId, Work};
use crate::amqp::{ChannelId, ConnectionId, Fault, Login, Name, Reply, Request};

#[derive(Clone, Debug)]
pub(super) struct Connection {
    pub user: Name,
    pub vhost: Name,
    pub exclusive_queues: Vec<QueueId>,
    /// Channels that an error has closed. They ignore everything until they are opened again.
    pub closing: BTreeSet<u16>,
    /// Methods that must not overtake copies still on their way, with their channel numbers.
    held: VecDeque<(u16, Request)>,
}

impl Broker {
    pub(super) fn receive(&mut self, channel: ChannelId, request: Request) {
        let Some(connection) = self.connections.get(&channel.connection) else {
            // Anything but a login was on its way when the connection ended.
            if let Request::ConnectionOpen(login) = request {
                self.open_connection(channel.connection, login);
            }
            return;
        };
        if self.must_wait(channel, &request, connection.held.len()) {
            self.connection_mut(channel.connection).held.push_back((channel.number, request));
        } else {
            self.perform(channel, request);
        }
    }

    /// Whether the method would overtake a copy, or one of the first `earlier` held methods.
    fn must_wait(&self, channel: ChannelId, request: &Request, earlier: usize) -> bool {
        let shares_order = |number: u16| number == channel.number || number == 0 || channel.number == 0;
        if self.connections[&channel.connection]
            .held
            .range(..earlier)
            .any(|(number, _)| shares_order(*number))
        {
            return true;
        }
        match request {
            Request::ConnectionClose(_) => {
                self.channels_of(channel.connection).any(|id| self.channels[&id].is_landing())
            }
            Request::Publish(_) => self.channels.get(&channel).is_some_and(|state| state.is_committing()),
            _ => self.channels.get(&channel).is_some_and(|state| state.is_landing()),
        }
    }

    pub(super) fn resume_later(&mut self, id: ConnectionId) {
        let waiting = self.connections.get(&id).is_some_and(|connection| !connection.held.is_empty());
        if waiting && !self.work.contains(&Work::Resume(id)) {
            self.work.push_back(Work::Resume(id));
        }
    }

    /// Performs the first held method that is free to go.
    pub(super) fn resume(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get(&id) else { return };
        let mut held = connection.held.iter().enumerate();
        let free =
            held.position(|(index, (number, request))| !self.must_wait(id.channel(*number), request, index));
        if let Some((number, request)) = free.and_then(|index| self.connection_mut(id).held.remove(index)) {
            self.perform(id.channel(number), request);
            self.resume_later(id);
        }
    }

    fn open_connection(&mut self, id: ConnectionId, login: Login) {
        let Login { virtual_host: vhost, user, password } = login;
        let guest = Login::guest();
        if (&user, &password) != (&guest.user, &guest.password) {
            return self.fail_connection(id, "connection.start-ok", (0, 0), Fault::LoginRefused);
        }
        if !self.vhosts.contains_key(&vhost) {
            return self.fail_connection(id, "connection.open", (10, 40), Fault::NoVhost(vhost));
        }
        self.tell(Fact::ConnectionOpened { connection: id, user: user.clone(), vhost: vhost.clone() });
        self.connections.insert(
            id,
            Connection {
                user,
                vhost,
                exclusive_queues: Vec::new(),
                closing: BTreeSet::new(),
                held: VecDeque::new(),
            },
        );
        self.send(id.channel(0), Reply::ConnectionOpenOk);
    }

    pub(super) fn fail_connection(
        &mut self,
        id: ConnectionId,
        method: &'static str,
        ids: (u16, u16),
        fault: Fault,
    ) {
        self.send(id.channel(0), Reply::ConnectionClose(fault.close(ids)));
        self.close_connection(id, Ending::Failed { method, fault: Box::new(fault) });
    }

    pub(super) fn close_connection(&mut self, id: ConnectionId, ending: Ending) {
        let connection = self.connections.remove(&id);
        if connection.is_some() || ending != Ending::Dropped {
            self.tell(Fact::ConnectionClosed { connection: id, ending });
        }
        // Its own queues go first, so that nothing is requeued only to be deleted.
        let channels: Vec<_> = self.channels_of(id).collect();
        let channels: Vec<_> =
            channels.into_iter().filter_map(|id| Some((id, self.channels.remove(&id)?))).collect();
        for queue in connection.into_iter().flat_map(|connection| connection.exclusive_queues) {
            self.remove_queue(queue, QueueEnd::OwnerGone(id));
        }
        for (id, channel) in channels {
            self.release_channel(id, channel);
        }
    }

    fn channels_of(&self, id: ConnectionId) -> impl Iterator<Item = ChannelId> {
        self.channels.range(id.channel(0)..=id.channel(u16::MAX)).map(|(id, _)| *id)
    }

    pub(super) fn connection_mut(&mut self, id: ConnectionId) -> &mut Connection {
        self.connections.get_mut(&id).expect("methods are performed only on open connections")
    }

    pub(super) fn vhost_of(&self, channel: ChannelId) -> &Name {
        &self.connections[&channel.connection].vhost
    }
}
