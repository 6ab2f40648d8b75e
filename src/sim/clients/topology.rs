//! The methods that put a scenario's topology on the broker.

use super::channel_of;
use crate::{
    amqp::{
        ConnectionId, ExchangeBind, ExchangeDeclare, Name, QueueBind, QueueDeclare, QueueDelete, Reply,
        Request,
    },
    broker::{Binding, Destination},
    sim::{BindingSpec, ExchangeSpec, QueueSpec, Scenario, Simulation},
};

/// What errors call the connection that declares on the user's behalf.
const OPERATOR: &str = "admin";

impl Simulation {
    /// Declares the exchanges, queues and bindings that a client uses, as a careful program does on
    /// every start.
    pub(super) fn declare_for(&mut self, client: &Name, connection: ConnectionId) {
        let scenario = self.scenario.clone();
        let exchange = |name: &Name| scenario.exchange(name);
        if let Some(target) = scenario.producer(client).and_then(|producer| exchange(&producer.exchange)) {
            self.declare_exchange(Some(connection), target);
        }
        let read = self.queues_read_by(client);
        let uses = |queue: &&QueueSpec| {
            queue.exclusive_to.as_ref().map_or(read.contains(&queue.name), |owner| owner == client)
        };
        for queue in scenario.queues.iter().filter(uses) {
            self.declare_queue_on(connection, queue);
            for binding in scenario.bindings_to(&queue.name) {
                exchange(&binding.source)
                    .into_iter()
                    .for_each(|source| self.declare_exchange(Some(connection), source));
                self.call(connection, binding_request(self.binding(binding), true));
            }
        }
    }

    pub(super) fn declare_exchange(&mut self, connection: Option<ConnectionId>, spec: &ExchangeSpec) {
        let ExchangeSpec { name: exchange, kind, durable, auto_delete, internal, arguments } = spec.clone();
        let kind = kind.name().into();
        let declare = ExchangeDeclare {
            exchange,
            kind,
            durable,
            auto_delete,
            internal,
            arguments,
            ..ExchangeDeclare::default()
        };
        let connection = connection.unwrap_or_else(|| self.operator());
        self.call(connection, Request::ExchangeDeclare(declare));
    }

    pub(in crate::sim) fn declare_queue(&mut self, spec: &QueueSpec) {
        if let Some(connection) = self.keeper_of(Some(spec)) {
            self.declare_queue_on(connection, spec);
        }
    }

    fn declare_queue_on(&mut self, connection: ConnectionId, spec: &QueueSpec) {
        if spec.server_named && self.given_names.contains_key(&spec.name) && self.queue(&spec.name).is_some()
        {
            return;
        }
        let declare = QueueDeclare {
            queue: if spec.server_named { Name::default() } else { spec.name.clone() },
            durable: spec.durable,
            exclusive: spec.exclusive_to.is_some(),
            auto_delete: spec.auto_delete,
            arguments: spec.arguments.clone(),
            ..QueueDeclare::default()
        };
        if let Some(Reply::QueueDeclareOk { queue, .. }) =
            self.call(connection, Request::QueueDeclare(declare))
            && queue != spec.name
        {
            self.given_names.insert(spec.name.clone(), queue);
        }
    }

    pub(in crate::sim) fn delete_queue(&mut self, scenario: &Scenario, name: &Name) {
        let delete = QueueDelete { queue: self.queue_name(name).clone(), ..QueueDelete::default() };
        if let Some(connection) = self.keeper_of(scenario.queue(name)) {
            self.call(connection, Request::QueueDelete(delete));
        }
        self.given_names.remove(name);
    }

    pub(in crate::sim) fn bind(&mut self, scenario: &Scenario, spec: &BindingSpec) {
        self.change_binding(scenario, spec, true);
    }

    pub(in crate::sim) fn unbind(&mut self, scenario: &Scenario, spec: &BindingSpec) {
        self.change_binding(scenario, spec, false);
    }

    fn change_binding(&mut self, scenario: &Scenario, spec: &BindingSpec, bind: bool) {
        if let Some(connection) = self.keeper_of(spec.queue().and_then(|queue| scenario.queue(queue))) {
            self.call(connection, binding_request(self.binding(spec), bind));
        }
    }

    /// The connection that may touch the queue. An owner that is away declares it when it is back.
    fn keeper_of(&mut self, queue: Option<&QueueSpec>) -> Option<ConnectionId> {
        match queue.and_then(|queue| queue.exclusive_to.as_ref()) {
            Some(owner) => self.clients.get(owner)?.connection(),
            None => Some(self.operator()),
        }
    }

    /// After an error it starts afresh, so that one bad declaration does not hide the rest.
    fn operator(&mut self) -> ConnectionId {
        let open = self.operator.filter(|connection| self.broker().is_open(channel_of(*connection)));
        let connection = open.unwrap_or_else(|| self.log_in(&OPERATOR.into()));
        *self.operator.insert(connection)
    }
}

fn binding_request(
    Binding { source, destination, key: routing_key, arguments }: Binding,
    bind: bool,
) -> Request {
    match destination {
        Destination::Queue(queue) => {
            let method = QueueBind { queue, exchange: source.name, routing_key, nowait: false, arguments };
            if bind { Request::QueueBind(method) } else { Request::QueueUnbind(method) }
        }
        Destination::Exchange(destination) => {
            let method =
                ExchangeBind { destination, source: source.name, routing_key, nowait: false, arguments };
            if bind { Request::ExchangeBind(method) } else { Request::ExchangeUnbind(method) }
        }
    }
}
