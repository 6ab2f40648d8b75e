//! Connections: logging in, closing, and keeping each channel's methods in order.

use std::{collections::VecDeque, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Broker, Ending, Fact, QueueEnd, QueueId, Work, heartbeat::Monitor, next, serving::Unsent};
use crate::{
    amqp::{ChannelId, Closure, ConnectionId, Fault, Login, Name, Reply, Request},
    shared_map::{SharedMap, SharedSet},
};

/// Which checks a connection is spared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Trust {
    #[default]
    None,
    /// It needs no account and no permissions.
    Client,
    /// Nor does it count towards a limit on connections, as the management UI does not, and it may pass on
    /// a message with anyone's `user_id`.
    Operator,
}

impl Trust {
    pub(super) fn is_limited(self) -> bool {
        self != Self::Operator
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct Connection {
    pub user: Name,
    pub vhost: Name,
    /// Whether it may publish under another's `user_id`. Tags are read once, at login.
    pub impersonates: bool,
    pub trust: Trust,
    pub exclusive_queues: SharedSet<QueueId>,
    /// Channels that an error has closed. They ignore everything until they are opened again.
    pub closing: SharedSet<u16>,
    pub monitor: Monitor,
    pub unsent: Unsent,
    /// It has published under the memory alarm.
    pub is_blocked: bool,
    /// What it has sent since, with the number of each channel. Checkpoints share the methods.
    pub unread: VecDeque<(u16, Rc<Request>)>,
    /// Methods that must not overtake copies still on their way: by channel, each with its serial number.
    #[borsh(skip)]
    held: SharedMap<u16, VecDeque<(u64, Request)>>,
    last_held: u64,
}

impl Connection {
    /// Channel 0 speaks for the whole connection, so it keeps in order with every channel.
    fn holds_earlier(&self, number: u16, serial: u64) -> bool {
        let is_earlier = |line: &VecDeque<(u64, Request)>| line.front().is_some_and(|held| held.0 < serial);
        match number {
            0 => self.held.values().any(is_earlier),
            _ => [0, number].iter().filter_map(|number| self.held.get(number)).any(is_earlier),
        }
    }

    /// The weight of the methods that it has yet to have performed.
    fn waiting(&self) -> usize {
        let held = self.held.values().flatten().map(|(_, request)| request.weight());
        held.sum::<usize>() + self.unread.iter().map(|(_, request)| request.weight()).sum::<usize>()
    }
}

impl Broker {
    pub(super) fn receive(&mut self, channel: ChannelId, request: Request) {
        let Some(connection) = self.connections.get(&channel.connection) else {
            // Anything but a login was on its way when the connection ended.
            if let Request::ConnectionOpen(login) = request {
                self.open_connection(channel.connection, login, Trust::None);
            }
            return;
        };
        if self.must_wait(connection, channel, &request, connection.last_held + 1) {
            self.memory.waiting += request.weight();
            let connection = self.connection_mut(channel.connection);
            let serial = next(&mut connection.last_held);
            connection.held.get_or_insert_with(channel.number, VecDeque::new).push_back((serial, request));
        } else {
            self.perform(channel, request);
        }
    }

    /// Tells whether the method would overtake a copy, or a held method with a lower serial number.
    fn must_wait(&self, connection: &Connection, channel: ChannelId, request: &Request, serial: u64) -> bool {
        (!connection.held.is_empty() && connection.holds_earlier(channel.number, serial))
            || match request {
                Request::ConnectionClose(_) => {
                    self.channels_of(channel.connection).any(|id| self.channels[&id].is_landing())
                }
                Request::Publish(_) => self.channels.get(&channel).is_some_and(|state| state.is_committing()),
                _ => self.channels.get(&channel).is_some_and(|state| state.is_landing()),
            }
    }

    pub(super) fn resume_later(&mut self, id: ConnectionId) {
        if self.connections.get(&id).is_some_and(|connection| !connection.held.is_empty()) {
            self.work.push_back(Work::Resume(id));
        }
    }

    /// Performs the earliest held method that is free to go, once all before it have had their effect.
    pub(super) fn resume(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get(&id) else { return };
        if self.work.iter().any(|work| !matches!(work, Work::Resume(_))) {
            return self.resume_later(id);
        }
        let heads = connection.held.iter().filter_map(|(number, line)| Some((*number, line.front()?)));
        let free = heads.filter(|(number, (serial, request))| {
            !self.must_wait(connection, id.channel(*number), request, *serial)
        });
        let Some((number, _)) = free.min_by_key(|(_, (serial, _))| *serial) else { return };
        let held = &mut self.connection_mut(id).held;
        let head = held.get_mut(&number).and_then(VecDeque::pop_front);
        if held[&number].is_empty() {
            held.remove(&number);
        }
        if let Some((_, request)) = head {
            self.memory.waiting -= request.weight();
            self.perform(id.channel(number), request);
            self.resume_later(id);
        }
    }

    pub(super) fn open_connection(&mut self, id: ConnectionId, login: Login, trust: Trust) {
        let trusted = trust != Trust::None;
        let Login { virtual_host: vhost, user, password, heartbeat } = login;
        let account = self.users.get(&user).filter(|account| account.accepts(&password));
        if account.is_none() && !trusted {
            return self.refuse_login(id, Fault::login_refused());
        }
        let impersonates = trust == Trust::Operator
            || account.is_some_and(|account| account.tags.contains(&"impersonator".into()));
        let refusal = match self.vhosts.get(&vhost) {
            None => Some(Fault::NoVhost(vhost.clone())),
            Some(found) if trusted || found.permissions.contains_key(&user) => None,
            Some(_) => Some(Fault::VhostRefused { user: user.clone(), vhost: vhost.clone() }),
        };
        let over_limit = trust.is_limited().then(|| self.check_connection_limit(&vhost, &user).err());
        if let Some(fault) = over_limit.flatten().or(refusal) {
            return self.fail_connection(id, "connection.open", (10, 40), fault);
        }
        self.tell(Fact::ConnectionOpened { connection: id, user: user.clone(), vhost: vhost.clone() });
        let monitor = Monitor::new(heartbeat, self.now);
        self.connections
            .insert(id, Connection { user, vhost, impersonates, trust, monitor, ..Connection::default() });
        self.send(id.channel(0), Reply::ConnectionOpenOk);
    }

    pub(super) fn refuse_login(&mut self, id: ConnectionId, fault: Fault) {
        self.fail_connection(id, "connection.start-ok", (0, 0), fault);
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

    pub(super) fn force_closed(&mut self, chosen: impl Fn(&Connection) -> bool, why: &Closure) {
        let to_remove: Vec<_> =
            self.connections.iter().filter(|(_, it)| chosen(it)).map(|(id, _)| *id).collect();
        let fault = Fault::Forced(why.clone());
        for id in to_remove {
            self.send(id.channel(0), Reply::ConnectionClose(fault.close((0, 0))));
            self.close_connection(id, Ending::Forced(Box::new(fault.clone())));
        }
    }

    pub(super) fn close_connection(&mut self, id: ConnectionId, ending: Ending) {
        if self.is_connected(id) || ending != Ending::Dropped {
            self.tell(Fact::ConnectionClosed { connection: id, ending });
        }
        let channels: Vec<_> = self.channels_of(id).collect();
        channels.iter().for_each(|channel| self.drop_unread(*channel));
        let connection = self.connections.remove(&id);
        self.memory.waiting -= connection.as_ref().map_or(0, Connection::waiting);
        self.memory.free(connection.as_ref().map_or(0, |it| it.unsent.weight()));
        // Its own queues go first, so that nothing is requeued only to be deleted.
        let channels: Vec<_> =
            channels.into_iter().filter_map(|id| Some((id, self.channels.remove(&id)?))).collect();
        for &queue in connection.iter().flat_map(|connection| connection.exclusive_queues.iter()) {
            self.remove_queue(queue, QueueEnd::OwnerGone(id));
        }
        for (id, channel) in channels {
            self.release_channel(id, channel);
        }
    }

    pub(super) fn channels_of(&self, id: ConnectionId) -> impl Iterator<Item = ChannelId> {
        self.channels
            .iter_from(id.channel(0))
            .map(|(channel, _)| *channel)
            .take_while(move |channel| channel.connection == id)
    }

    pub(super) fn connection_mut(&mut self, id: ConnectionId) -> &mut Connection {
        self.connections.get_mut(&id).expect("methods are performed only on open connections")
    }

    pub(super) fn vhost_of(&self, channel: ChannelId) -> &Name {
        &self.connections[&channel.connection].vhost
    }
}
