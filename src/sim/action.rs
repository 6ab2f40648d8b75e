//! What the user does to a run. Links hold actions, so a name here never changes.

use serde::{Deserialize, Serialize};

use super::{
    Answer, ClientTimer, CtlAction, Draft, Edit, Event, Limit, Load, NodeId, Presence, Problem, RemoteInput,
    Simulation,
};
use crate::{
    amqp::{Address, ChannelId, Millis, Name, Request},
    broker::Operation,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Send {
        producer: Name,
        drafts: Vec<Draft>,
    },
    /// The user publishes straight to an exchange, as in the management UI.
    Publish {
        exchange: Address,
        draft: Box<Draft>,
    },
    /// The first edit is the one that is narrated. The rest are what it needs.
    Edit(Vec<Edit>),
    /// The user has gone back and acted, so all the edits that came later are made here, as one step.
    LaterEdits(Vec<Edit>),
    /// The user answers for a consumer that has asked.
    Answer {
        consumer: Name,
        answer: Answer,
    },
    /// The client sends this method, such as `tx.commit`, on its channel.
    Say {
        client: Name,
        method: Box<Request>,
    },
    /// Takes up to `count` messages with `basic.get`, and then answers them.
    Get {
        queue: Address,
        count: u16,
        answer: Answer,
    },
    Purge(Address),
    /// Moves up to `count` messages from the head of a queue to another queue of its virtual host.
    Move {
        from: Address,
        to: Name,
        count: u32,
    },
    /// The client dies. Its socket closes with no handshake or, if others share it, its channel does.
    Kill(Name),
    /// The client stays connected, but stops working or sending.
    Pause(Name),
    Resume(Name),
    /// The client's connection breaks, for all who share it.
    Drop(Name),
    Reconnect(Name),
    /// Reconnects every client that is down.
    ReconnectAll,
    Restart,
    /// Declares again whatever the scenario has and the broker has lost.
    Redeclare,
    Ctl(CtlAction),
    /// Lets so much time pass, even at rest, where a timeout would otherwise never strike.
    Wait(Millis),
    /// A real program does something. Only a live run has these, and no link holds one.
    #[serde(skip)]
    Remote(RemoteInput),
}

impl Action {
    /// The changes that it makes to the scenario, if it is of a kind that makes any.
    pub fn edits(&self) -> Option<&[Edit]> {
        if let Self::Edit(edits) | Self::LaterEdits(edits) = self { Some(edits) } else { None }
    }

    /// Tells whether it breaks or stalls something on purpose.
    pub fn is_fault(&self) -> bool {
        matches!(
            self,
            Self::Kill(_)
                | Self::Pause(_)
                | Self::Drop(_)
                | Self::Restart
                | Self::Ctl(CtlAction::CloseConnections { .. })
        )
    }

    /// Tells whether [`Action::Say`] takes this method.
    pub fn can_say(method: &str) -> bool {
        let needed = ["channel.open", "channel.close", "confirm.select"];
        let program_s_own = ["basic.consume", "basic.cancel", "basic.publish", "basic.get"];
        !(method.starts_with("connection.") || needed.contains(&method) || program_s_own.contains(&method))
    }
}

impl Simulation {
    /// Tells whether the action applies now.
    pub fn check(&self, action: &Action) -> Result<(), Problem> {
        let unknown_client = |name: &Name| Problem::unknown(NodeId::Client(name.clone()));
        let has_queue = |queue: &Address| {
            self.queue(queue).map(drop).ok_or_else(|| Problem::unknown(NodeId::Queue(queue.clone())))
        };
        match action {
            _ if self.load == Load::Overwhelmed => Err(Problem::RunEnded),
            Action::Send { producer, drafts } => {
                self.scenario.producer(producer).ok_or_else(|| unknown_client(producer))?;
                Limit::Batch.check(drafts.len() as u64)?;
                drafts.iter().try_for_each(Draft::check)?;
                self.check_room(producer, self.channel_of(producer)?)
            }
            Action::Publish { draft, .. } => draft.check(),
            Action::Drop(client) if self.remote_client(client).is_some() => {
                self.remote_connection(client).map(drop)
            }
            Action::Edit(edits) | Action::LaterEdits(edits) if self.scenario.changes_version(edits) => {
                Err(Problem::VersionChange)
            }
            Action::Edit(edits) | Action::LaterEdits(edits) => self.scenario.edited(edits).map(drop),
            Action::Answer { consumer, answer } => {
                let waits =
                    self.client(consumer).is_some_and(|client| client.is_asking) && *answer != Answer::Ask;
                if waits { Ok(()) } else { Err(Problem::NothingToAnswer(consumer.clone())) }
            }
            Action::Say { method, .. } if !Action::can_say(method.name()) => {
                Err(Problem::NotByHand(method.name()))
            }
            Action::Get { queue, count, .. } => Limit::Batch.check((*count).into()).and(has_queue(queue)),
            Action::Purge(queue) => has_queue(queue),
            Action::Move { from, to, .. } => has_queue(from).and(has_queue(&from.sibling(to))),
            Action::Wait(span) => Limit::Wait.check(*span),
            Action::Say { client, .. }
            | Action::Kill(client)
            | Action::Pause(client)
            | Action::Resume(client)
            | Action::Drop(client) => self.channel_of(client).map(drop),
            Action::Reconnect(client) => self.client(client).map(drop).ok_or_else(|| unknown_client(client)),
            Action::ReconnectAll
            | Action::Restart
            | Action::Redeclare
            | Action::Ctl(_)
            | Action::Remote(_) => Ok(()),
        }
    }

    /// Does it at once. Its own event is told before those that it causes.
    pub fn act(&mut self, action: &Action) {
        let place = self.pending_events.len();
        let event = self.check(action).and_then(|()| self.perform(action));
        if let Some(event) = event.unwrap_or_else(|problem| Some(Event::Refused(problem))) {
            self.pending_events.insert(place, event);
        }
        self.review_load();
    }

    fn perform(&mut self, action: &Action) -> Result<Option<Event>, Problem> {
        Ok(match action {
            Action::Send { producer, drafts } => self.send(producer, drafts),
            Action::Publish { exchange, draft } => Some(self.publish_as_operator(exchange, draft)),
            Action::Remote(input) => {
                self.take_remote(input.clone());
                None
            }
            Action::Drop(client) if self.remote_client(client).is_some() => Some(self.drop_remote(client)?),
            Action::Edit(edits) => self.edit(edits)?,
            Action::LaterEdits(edits) => self.edit(edits)?.map(|_| Event::LaterEdits(edits[..].into())),
            Action::Answer { consumer, answer } => self.answer_job(consumer, *answer, None),
            Action::Say { client, method } => {
                self.network.send(self.channel_of(client)?, Request::clone(method));
                Some(Event::Said { client: client.clone(), method: method.name() })
            }
            Action::Get { queue, count, answer } => Some(self.get(queue, *count, *answer)),
            Action::Purge(queue) => Some(self.purge(queue)),
            Action::Move { from, to, count } => Some(self.start_move(from, to, *count)),
            Action::Kill(client) => {
                let busy_with = self.clients[client].current_job().map(|job| job.message.id);
                let alone = self.others_on_connection(client).is_empty();
                self.disconnect(client, Presence::Down);
                Some(Event::Killed { client: client.clone(), busy_with, alone })
            }
            Action::Pause(client) => Some(self.set_paused(client, true)),
            Action::Resume(client) => Some(self.set_paused(client, false)),
            Action::Drop(client) => {
                let connection = self.channel_of(client)?.connection;
                Some(Event::Dropped {
                    connection: self.registry.name(connection).clone(),
                    clients: self.drop_connection(connection),
                })
            }
            Action::Reconnect(client) => Some(self.connect(client)),
            Action::ReconnectAll => {
                for client in self.clients_down().cloned().collect::<Vec<_>>() {
                    self.act(&Action::Reconnect(client));
                }
                None
            }
            Action::Ctl(ctl_action) => self.run_ctl(ctl_action),
            Action::Wait(span) => {
                self.network.set_client_timer(ClientTimer::WaitEnds, Some(*span));
                Some(Event::Waits(*span))
            }
            Action::Restart => {
                self.network.operate(Operation::Restart);
                None
            }
            Action::Redeclare => {
                self.declare_topology();
                Some(Event::Redeclared)
            }
        })
    }

    /// Lists the clients that are down, even if they have yet to hear that the broker has closed their channel.
    pub fn clients_down(&self) -> impl Iterator<Item = &Name> {
        let is_down = |presence| match presence {
            Presence::Up(channel) => !self.broker().is_open(channel),
            Presence::Down => true,
            Presence::Away => false,
        };
        self.clients.iter().filter(move |(_, client)| is_down(client.presence)).map(|(name, _)| name)
    }

    fn channel_of(&self, name: &Name) -> Result<ChannelId, Problem> {
        let client = self.client(name).ok_or_else(|| Problem::unknown(NodeId::Client(name.clone())))?;
        client.channel().ok_or_else(|| Problem::NotConnected(name.clone()))
    }
}
