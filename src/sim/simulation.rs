//! A scenario as it runs.

use std::{collections::VecDeque, rc::Rc};

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    BindingSpec, Client, ClientRegistry, ConsumerSpec, Draft, Event, Flight, Limit, Load, Network,
    NetworkEvent, Outcome, QueueSpec, Scenario, Step,
    clients::Mover,
    remote::{LatestError, RemoteClients},
};
use crate::{
    amqp::{Address, ChannelId, Message, MessageId, Millis, Name},
    broker::{Binding, Broker, Destination, Ending, Fact, Queue, QueueKind, Routing, TransactionStep},
    encoding::{read_json, write_json},
    shared_map::SharedMap,
};

/// Everything about a run at one moment. Cloning it is a checkpoint.
///
/// Borsh writes only what a live run has between two inputs: no simulated clients, and nothing on its way.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
#[borsh(init = share_pattern_cache)]
pub struct Simulation {
    #[borsh(serialize_with = "write_json", deserialize_with = "read_json")]
    pub(super) scenario: Rc<Scenario>,
    pub(super) network: Network,
    pub(super) registry: ClientRegistry,
    #[borsh(skip)]
    pub(super) clients: SharedMap<Name, Client>,
    pub(super) remote: RemoteClients,
    /// Its clients are real programs, and its time passes even at rest.
    pub(super) is_live: bool,
    pub(super) latest_error: Option<Box<LatestError>>,
    /// Each virtual host has a channel that declares what no client owns.
    pub(super) operators: SharedMap<Name, ChannelId>,
    /// These are the moves of messages that are under way.
    #[borsh(skip)]
    pub(super) movers: Vec<Mover>,
    /// What the broker called each server-named queue when it was last declared.
    #[borsh(skip)]
    pub(super) given_names: SharedMap<Address, Name>,
    /// The same pairs the other way round: from the broker's address to the scenario's.
    #[borsh(skip)]
    scenario_names: SharedMap<Address, Address>,
    pub(super) last_message: MessageId,
    /// The weight of the auto-acked jobs and the RPC calls that clients hold.
    #[borsh(skip)]
    pub(super) held_by_clients: usize,
    pub(super) load: Load,
    /// Events of this instant that have not been stepped through.
    #[borsh(skip)]
    pub(super) pending_events: VecDeque<Event>,
    pub(super) steps: u64,
}

impl Simulation {
    /// Declares the topology and connects the clients, all at time 0. Only a refusal makes a step.
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self::on(Network::with_version(scenario.rabbitmq, scenario.network_delay_ms), scenario)
    }

    pub(super) fn on(network: Network, scenario: Rc<Scenario>) -> Self {
        let mut simulation = Self { network, scenario, ..Self::default() };
        simulation.network.limit_memory(simulation.scenario.memory_limit_messages as usize);
        simulation.share_pattern_cache();
        simulation.set_up();
        while let Some(network_event) = simulation.network.next(0) {
            simulation.on_network_event(network_event);
        }
        simulation.pending_events.retain(|event| {
            !matches!(event, Event::Broker(Fact::PoliciesApplied { .. } | Fact::ConsumerActivated { .. }))
        });
        simulation
    }

    fn share_pattern_cache(&mut self) {
        self.network.use_pattern_cache(self.scenario.pattern_cache.clone());
    }

    pub(super) fn next_step(&self, event: Event) -> Step {
        Step { number: self.steps + 1, time: self.now(), event, registry: self.registry.clone() }
    }

    /// Runs to the next narrated event, if there is one no later than `until`.
    pub fn step(&mut self, until: Millis) -> Option<Step> {
        self.advance(until, false)
    }

    /// If the caller `waits`, time passes even at rest.
    pub(super) fn advance(&mut self, until: Millis, waits: bool) -> Option<Step> {
        loop {
            if let Outcome::Step(step) = self.outcome(until, waits || self.is_live)? {
                return Some(step);
            }
        }
    }

    /// Runs to the next step or the next method for a real program, if there is one no later than `until`.
    pub fn next_outcome(&mut self, until: Millis) -> Option<Outcome> {
        self.outcome(until, self.is_live)
    }

    fn outcome(&mut self, until: Millis, waits: bool) -> Option<Outcome> {
        loop {
            if let Some(event) = self.pending_events.pop_front() {
                let step = self.next_step(event);
                self.steps += 1;
                if self.is_live
                    && let Some(error) = LatestError::of(&step)
                {
                    self.latest_error = Some(Box::new(error));
                }
                return Some(Outcome::Step(step));
            }
            if self.load == Load::Overwhelmed {
                return None;
            }
            match self.network.advance(until, waits)? {
                NetworkEvent::Reply(channel, reply) if self.on_remote_reply(channel, &reply) => {
                    return Some(Outcome::Reply(channel, reply));
                }
                network_event => self.on_network_event(network_event),
            }
            self.review_load();
        }
    }

    fn on_network_event(&mut self, network_event: NetworkEvent) {
        if let NetworkEvent::Fact(Fact::ExchangeDeleted { exchange, .. }) = &network_event
            && self.is_live
        {
            self.forget_topic_permissions(exchange);
        }
        match network_event {
            // Without a step, a method that was sent by hand would never be seen to arrive.
            NetworkEvent::Fact(fact) if self.network.is_answering() => {
                self.pending_events.push_back(Event::Broker(fact))
            }
            NetworkEvent::Fact(fact) if fact.is_routine() => {}
            // These only echo an edit, which has its own event.
            NetworkEvent::Fact(
                Fact::Administered(_) | Fact::Transaction { step: TransactionStep::Begun, .. },
            ) => {}
            NetworkEvent::Fact(Fact::ConnectionClosed { connection, ending: Ending::Forced(_) })
                if self.is_operator(connection) => {}
            NetworkEvent::Fact(fact @ Fact::ChannelClosed { channel, ending: Ending::TimedOut(_) }) => {
                self.pending_events.push_back(Event::Broker(fact));
                self.lose_answers_under_way(channel);
            }
            NetworkEvent::Fact(fact) => self.pending_events.push_back(Event::Broker(fact)),
            NetworkEvent::Reply(channel, reply) => self.on_reply(channel, reply),
            NetworkEvent::Unheard(channel, message) => {
                self.pending_events
                    .push_back(Event::Unheard { client: self.registry.client(channel).clone(), message });
            }
            NetworkEvent::ClientTimer(timer) => self.on_client_timer(timer),
        }
    }

    pub(super) fn new_message_id(&mut self) -> MessageId {
        self.last_message.0 += 1;
        self.last_message
    }

    pub fn last_message(&self) -> MessageId {
        self.last_message
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        &self.scenario
    }

    pub fn broker(&self) -> &Broker {
        self.network.broker()
    }

    pub fn now(&self) -> Millis {
        self.network.now()
    }

    /// Returns how many steps have been taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Tells whether another step will come by itself. Unlike [`Simulation::is_at_rest`], it looks ahead.
    pub fn has_more_to_tell(&self) -> bool {
        self.clone().step(Millis::MAX).is_some()
    }

    /// Returns how long a run at rest has to [wait](super::Action::Wait) for a timeout to strike, if one will.
    pub fn wait_for_timeout(&self) -> Option<Millis> {
        if !self.is_at_rest() || self.network.pending_count() == 0 {
            return None;
        }
        let until = self.now().saturating_add(*Limit::Wait.range().end());
        self.clone().advance(until, true).map(|step| step.time - self.now())
    }

    /// Returns when the next timer is due, if nothing is on its way.
    pub fn quiet_until(&self) -> Option<Millis> {
        self.network.quiet_until()
    }

    pub fn is_at_rest(&self) -> bool {
        self.pending_events.is_empty() && (self.load == Load::Overwhelmed || self.network.is_at_rest())
    }

    pub fn flights(&self) -> impl Iterator<Item = Flight<'_>> {
        self.network.flights()
    }

    pub fn client(&self, name: &Name) -> Option<&Client> {
        self.clients.get(name)
    }

    pub fn registry(&self) -> &ClientRegistry {
        &self.registry
    }

    /// Returns what the broker calls the queue that the scenario calls `queue`.
    pub fn queue_name<'a>(&'a self, queue: &'a Address) -> &'a Name {
        self.given_names.get(queue).unwrap_or(&queue.name)
    }

    /// Returns what the scenario calls the queue that the broker calls `queue`.
    pub fn scenario_name<'a>(&'a self, queue: &'a Address) -> &'a Address {
        self.scenario_names.get(queue).unwrap_or(queue)
    }

    pub(super) fn note_given_name(&mut self, queue: Address, given: Name) {
        self.forget_given_name(&queue);
        self.scenario_names.insert(queue.sibling(&given), queue.clone());
        self.given_names.insert(queue, given);
    }

    pub(super) fn forget_given_name(&mut self, queue: &Address) -> Option<Name> {
        let given = self.given_names.remove(queue)?;
        self.scenario_names.remove(&queue.sibling(&given));
        Some(given)
    }

    pub(super) fn forget_given_names(&mut self) {
        self.given_names = SharedMap::new();
        self.scenario_names = SharedMap::new();
    }

    /// Finds a queue by the scenario's name for it.
    pub fn queue(&self, queue: &Address) -> Option<&Queue> {
        self.broker().queue(&queue.sibling(self.queue_name(queue)))
    }

    /// The type that the queue has or, if the broker lacks it, that declaring it would give.
    pub fn queue_kind(&self, spec: &QueueSpec) -> Option<QueueKind> {
        let present = self.queue(&spec.address()).map(|queue| queue.kind);
        present.or_else(|| self.broker().kind_if_declared(&spec.vhost, spec.declaration()))
    }

    pub fn is_stream(&self, queue: &Address) -> bool {
        self.queue(queue).is_some_and(|queue| queue.kind.is_log())
    }

    pub fn reads_a_stream(&self, consumer: &ConsumerSpec) -> bool {
        consumer.queue_addresses().any(|queue| self.is_stream(&queue))
    }

    pub fn is_bound(&self, spec: &BindingSpec) -> bool {
        self.broker().exchange(&spec.exchange()).is_some_and(|source| source.has_binding(&self.binding(spec)))
    }

    /// The binding as the broker would hold it.
    pub fn binding(&self, spec: &BindingSpec) -> Binding {
        let destination = match spec.queue() {
            Some(queue) => Destination::Queue(self.queue_name(&queue).clone()),
            None => Destination::Exchange(spec.destination.clone()),
        };
        let source = spec.exchange();
        Binding { source, destination, key: spec.routing_key.clone(), arguments: spec.arguments.clone() }
    }

    /// Returns where the draft would go if it reached the producer's exchange now.
    pub fn preview(&self, producer: &Name, draft: Draft) -> Option<Routing> {
        let exchange = &self.scenario.producer(producer)?.exchange;
        self.preview_message(producer, &draft.into_message(MessageId(0), exchange))
    }

    pub fn preview_message(&self, client: &Name, message: &Message) -> Option<Routing> {
        self.broker().preview(&self.scenario.login(client)?.vhost, message.clone())
    }

    /// Estimates how many items a checkpoint has to copy.
    pub fn weight(&self) -> usize {
        let queued = self.broker().queues().map(|queue| 1 + queue.total() + queue.unacked_count());
        self.network.pending_count()
            + queued.sum::<usize>()
            + self.clients.values().map(Client::weight).sum::<usize>()
    }
}
