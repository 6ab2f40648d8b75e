//! What the current step is about: its nodes are marked, and its message is always drawn.

use super::{Face, Glyph, Picture, Token};
use crate::{
    amqp::{Address, ChannelId, MessageId, Name, Resource},
    broker::{
        Binding, Choice, DeadLetterStep, DeliveryDetails, Destination, DiscardCause, Fact, QueueEnd,
        TimeoutCheck,
    },
    picture::{Rect, point},
    sim::{Edit, Event, NodeId, Part, Simulation, Step},
};

/// A node is searched this far for the message. One that lies deeper is drawn beside it.
const DEEPEST: usize = 1000;
const TOKEN: (i32, i32) = (24, 24);

impl Picture {
    pub(super) fn mark_nodes(&mut self, simulation: &Simulation, step: &Step) {
        let named = named_nodes(simulation, step);
        for node in &mut self.nodes {
            node.is_marked = named.contains(&node.id);
        }
    }

    /// The marked nodes that hold the message list it, however far back it is.
    pub(super) fn mark_message(&mut self, simulation: &Simulation, message: MessageId) {
        for node in self.nodes.iter_mut().filter(|node| node.is_marked) {
            let (tokens, deeper) = match (&mut node.face, &node.id) {
                (Face::Queue(face), NodeId::Queue(name)) => {
                    let slots = simulation.queue(name).into_iter().flat_map(|queue| queue.slots());
                    (
                        &mut face.tokens,
                        slots.take(DEEPEST).find(|it| it.message.id == message).map(Token::in_a_queue),
                    )
                }
                (Face::Consumer(face), NodeId::Client(name)) => {
                    let jobs = simulation.client(name).into_iter().flat_map(|client| client.jobs.values());
                    (
                        &mut face.tokens,
                        jobs.take(DEEPEST).find(|it| it.message.id == message).map(Token::of_job),
                    )
                }
                (Face::Exchange(face), _) => (&mut face.tokens, None),
                _ => continue,
            };
            match tokens.iter_mut().find(|token| token.message == message) {
                Some(token) => token.is_marked = true,
                None => tokens.extend(deeper.map(|token| Token { is_marked: true, ..token })),
            }
        }
    }

    /// Gives the message a place beside a marked node if it has no other, as when it has just been acknowledged.
    pub(super) fn show_aside(&mut self, message: MessageId) {
        let is_drawn = self.nodes.iter().flat_map(|node| node.face.tokens()).any(|token| token.is_marked)
            || self.losses.iter().any(|loss| loss.message == message)
            || self.sprites.iter().any(
                |it| matches!(it.glyph, Glyph::Message { id, .. } | Glyph::Word(id, _) if id == message),
            );
        let marked = || self.nodes.iter().filter(|node| node.is_marked);
        let node = marked().find(|node| matches!(node.id, NodeId::Queue(_))).or(marked().next());
        if let Some(node) = node.filter(|_| !is_drawn) {
            let corner = point(node.rect.right() + 20, node.rect.y - 4);
            self.aside = Some((message, self.obstacles.take_room_near(Rect::around(corner, TOKEN))));
        }
    }
}

/// Lists the nodes that a step's sentence names.
pub fn named_nodes(simulation: &Simulation, step: &Step) -> Vec<NodeId> {
    let mut subject = Subject { simulation, step, nodes: Vec::new() };
    subject.event();
    subject.nodes
}

struct Subject<'a> {
    simulation: &'a Simulation,
    step: &'a Step,
    nodes: Vec<NodeId>,
}

impl Subject<'_> {
    fn client(&mut self, name: &Name) {
        self.nodes.push(NodeId::Client(name.clone()));
    }

    fn channel(&mut self, channel: ChannelId) {
        self.client(self.step.registry.client(channel));
    }

    fn clients(&mut self, names: &[Name]) {
        names.iter().for_each(|name| self.client(name));
    }

    fn exchange(&mut self, address: &Address) {
        self.nodes.push(NodeId::Exchange(address.clone()));
    }

    fn queue(&mut self, address: &Address) {
        self.nodes.push(NodeId::Queue(self.simulation.scenario_name(address).clone()));
    }

    /// Adds exchanges or queues that the client knows by these names.
    fn used_by(&mut self, client: &Name, names: &[Name], add: fn(&mut Self, &Address)) {
        if let Some(login) = self.simulation.scenario().login(client) {
            names.iter().for_each(|name| add(self, &login.address(name)));
        }
    }

    /// Gives the virtual host of a real program or, in a live run, of the user.
    fn vhost_of_publisher(&self, client: &Name) -> Option<Name> {
        let by_hand = self.simulation.published_by_hand().map(|(exchange, _)| &exchange.vhost);
        self.simulation.remote_client(client).map(|it| &it.vhost).or(by_hand).cloned()
    }

    fn binding(&mut self, Binding { source, destination, .. }: &Binding) {
        self.exchange(source);
        match destination {
            Destination::Queue(name) => self.queue(&source.sibling(name)),
            Destination::Exchange(name) => self.exchange(&source.sibling(name)),
        }
    }

    fn event(&mut self) {
        match &self.step.event {
            Event::Broker(fact) => self.fact(fact),
            Event::Sent { client, messages, as_calls } => {
                self.client(client);
                if let Some(vhost) = self.vhost_of_publisher(client).filter(|_| !as_calls) {
                    self.exchange(&Address::new(&vhost, &messages[0].exchange));
                } else if !as_calls {
                    self.used_by(client, &[messages[0].exchange.clone()], Self::exchange);
                }
            }
            Event::Finished { client, forwarded, .. } => {
                self.client(client);
                self.used_by(
                    client,
                    forwarded.as_ref().map(|it| it.exchange.clone()).as_slice(),
                    Self::exchange,
                );
            }
            Event::Connected { client, queues, newly_bound_to } => {
                self.client(client);
                self.used_by(client, queues, Self::queue);
                self.used_by(client, newly_bound_to, Self::exchange);
            }
            Event::Unexpected { client, caller, .. } => {
                self.client(client);
                self.clients(caller.as_slice());
            }
            Event::Returned { client, .. }
            | Event::Unheard { client, .. }
            | Event::Unconfirmed { client, .. }
            | Event::Received { client, .. }
            | Event::RemoteReceives { client, .. }
            | Event::RemoteAnswers { client, .. }
            | Event::RemoteRenamed { client, .. }
            | Event::Started { client, .. }
            | Event::Asks { client, .. }
            | Event::AnswerLost { client, .. }
            | Event::Ignored { client, .. }
            | Event::FindsClosed { client }
            | Event::Answered { client, .. }
            | Event::TimedOut { client, .. }
            | Event::Lost { client, .. }
            | Event::TriesToConnect { client }
            | Event::Killed { client, .. }
            | Event::Paused { client, .. }
            | Event::Said { client, .. } => self.client(client),
            Event::Dropped { connection, clients } if clients.is_empty() => self.client(connection),
            Event::Dropped { clients, .. } => self.clients(clients),
            Event::MoveBegins { from, to, .. } | Event::MoveEnds { from, to, .. } => {
                self.queue(from);
                self.queue(&from.sibling(to));
            }
            Event::Got { queue, .. } | Event::SendsBack { queue, .. } => self.queue(queue),
            Event::Edited(edits) => self.edits(edits),
            Event::Redeclared
            | Event::Waits(_)
            | Event::Load(_)
            | Event::LaterEdits(_)
            | Event::Refused(_) => {}
        }
    }

    /// The first edit is the one that is told, with any others of its kind.
    fn edits(&mut self, edits: &[Edit]) {
        let mut parts = edits.iter().filter_map(|edit| edit.new.as_ref().or(edit.old.as_ref())).peekable();
        let kind = parts.peek().map(|part| std::mem::discriminant(*part));
        for part in parts.filter(|part| Some(std::mem::discriminant(*part)) == kind) {
            match part {
                Part::Binding(binding) => self.nodes.extend(binding.ends()),
                part => self.nodes.extend(part.node()),
            }
        }
    }

    fn fact(&mut self, fact: &Fact) {
        if let Some(routing) = fact.routing() {
            routing.hops.iter().for_each(|hop| self.exchange(&hop.exchange.address));
            routing.reached.iter().for_each(|reach| self.queue(&reach.queue));
        }
        let registry = &self.step.registry;
        match fact {
            Fact::ConnectionOpened { connection, .. } | Fact::ConnectionClosed { connection, .. } => {
                self.client(registry.name(*connection));
                self.clients(registry.clients_of(*connection));
            }
            Fact::FlowControl { connection, .. } => self.clients(registry.clients_of(*connection)),
            Fact::AlarmCleared { unblocked, .. } => {
                unblocked.iter().for_each(|connection| self.clients(registry.clients_of(*connection)))
            }
            Fact::QueueDeleted { queue, why: QueueEnd::OwnerGone(connection), .. } => {
                self.queue(queue);
                self.clients(registry.clients_of(*connection));
            }
            Fact::Delivered(DeliveryDetails { queue, channel, why, .. }) => {
                self.queue(queue);
                self.channel(*channel);
                if let Choice::OthersFull { full, .. } | Choice::OtherStalled(full) = why {
                    self.channel(*full);
                }
            }
            Fact::DeadLetter { queue, step: DeadLetterStep::NotTaken { target, .. }, .. } => {
                self.queue(queue);
                self.queue(target);
            }
            Fact::ConsumerStarted { channel, queue }
            | Fact::ReaderPlaced { channel, queue, .. }
            | Fact::ConsumerCancelled { channel, queue, .. }
            | Fact::ConsumerActivated { channel, queue }
            | Fact::NothingToGet { channel, queue }
            | Fact::Acked { channel, queue, .. }
            | Fact::NotTakenBack { channel, queue, .. }
            | Fact::Requeued { channel, queue, .. }
            | Fact::LateAnswer { channel, queue, .. }
            | Fact::AckOverdue { channel, check: TimeoutCheck::Queue { queue, .. }, .. }
            | Fact::Discarded { queue, why: DiscardCause::Rejected(channel), .. } => {
                self.channel(*channel);
                self.queue(queue);
            }
            Fact::ChannelOpened { channel }
            | Fact::ChannelClosed { channel, .. }
            | Fact::PrefetchSet { channel, .. }
            | Fact::ConfirmsOn { channel }
            | Fact::Transaction { channel, .. }
            | Fact::Unroutable { channel, returned: true, .. }
            | Fact::Confirmed { channel, .. }
            | Fact::AckOverdue { channel, .. }
            | Fact::Blocked { channel, .. }
            | Fact::NeverRead { channel, .. } => self.channel(*channel),
            Fact::QueueDeclared { queue, .. }
            | Fact::QueueDeleted { queue, .. }
            | Fact::PoliciesApplied { target: Resource::Queue(queue), .. }
            | Fact::Purged { queue, .. }
            | Fact::Enqueued { queue, .. }
            | Fact::Stranded { queue, .. }
            | Fact::Truncated { queue, .. }
            | Fact::RetryDelayed { queue, .. }
            | Fact::RetryDue { queue, .. }
            | Fact::Discarded { queue, .. }
            | Fact::DeadLetter { queue, .. }
            | Fact::DeadLettersDeleted { queue, .. }
            | Fact::Survived { queue, .. } => self.queue(queue),
            Fact::ExchangeDeclared { exchange, .. }
            | Fact::ExchangeDeleted { exchange, .. }
            | Fact::PoliciesApplied { target: Resource::Exchange(exchange), .. }
            | Fact::CopiesRefused { exchange, .. }
            | Fact::Delayed { exchange, .. } => self.exchange(exchange),
            Fact::Bound { binding, .. } | Fact::Unbound { binding, .. } => self.binding(binding),
            Fact::Routed { .. }
            | Fact::Unroutable { .. }
            | Fact::DelayEnded { .. }
            | Fact::NothingToDelete { .. }
            | Fact::AlarmRaised { .. }
            | Fact::Administered(_)
            | Fact::Listed(_)
            | Fact::CommandRefused(_)
            | Fact::Stopping
            | Fact::Restarted => {}
        }
    }
}
