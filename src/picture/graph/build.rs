//! Making the graph of a run from its [`Topology`] and its clients' programs.

use std::rc::Rc;

use super::{Edge, Graph, Kind, LinkId, Vertex, labels};
use crate::{
    amqp::{Address, ConnectionId, Name},
    analysis::{Origin, Topology},
    broker::{TopologyVersion, default_route},
    sim::{About, ConsumerSpec, NodeId, ProducerSpec, Scenario, Simulation},
};

/// All that a graph is made from, in a form that is quick to compare on every step.
#[derive(Clone, Debug)]
pub struct GraphInputs {
    scenario: Rc<Scenario>,
    broker: TopologyVersion,
    linked_producers: Vec<bool>,
    other_consumers: Vec<(Address, Name)>,
    /// Each real program's connection, and its revision.
    programs: Vec<(ConnectionId, u64)>,
    published_by_hand: Option<(Address, Name)>,
}

impl GraphInputs {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        Self {
            scenario: scenario.clone(),
            broker: simulation.broker().topology_version(),
            linked_producers: scenario.producers.iter().map(|it| is_linked(it, simulation)).collect(),
            other_consumers: Topology::of(simulation).other_consumers(),
            programs: simulation.remote_clients().map(|it| (it.connection, it.revision)).collect(),
            published_by_hand: simulation.published_by_hand().cloned(),
        }
    }
}

impl PartialEq for GraphInputs {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.scenario, &other.scenario)
            && self.broker == other.broker
            && self.linked_producers == other.linked_producers
            && self.other_consumers == other.other_consumers
            && self.programs == other.programs
            && self.published_by_hand == other.published_by_hand
    }
}

/// A new producer has no link until it is given somewhere to publish, or sends anyway.
fn is_linked(producer: &ProducerSpec, simulation: &Simulation) -> bool {
    !producer.exchange.is_empty()
        || !producer.samples.is_empty()
        || simulation.client(&producer.name).is_some_and(|client| client.sent > 0)
}

pub(super) struct Builder<'a> {
    pub simulation: &'a Simulation,
    pub graph: Graph,
}

impl Graph {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        let topology = Topology::of(simulation);
        let exchanges = topology.exchanges();
        let queues = topology.queues();
        let mut builder =
            Builder { simulation, graph: Self { vhosts: topology.vhosts(), ..Self::default() } };

        for producer in &scenario.producers {
            builder.client(&producer.name, Kind::Producer, &producer.login.vhost, Origin::Design);
        }
        for exchange in &exchanges {
            let index = builder.exchange(&exchange.address, exchange.origin());
            let kind = &mut builder.graph.nodes[index].exchange_kind;
            *kind = kind.or(exchange.wanted.map(|spec| spec.kind));
        }
        for queue in &queues {
            builder.queue(&queue.address, queue.origin());
        }
        for consumer in &scenario.consumers {
            builder.client(&consumer.name, Kind::Consumer, &consumer.login.vhost, Origin::Design);
        }

        scenario.producers.iter().for_each(|producer| builder.link_producer(producer));
        for (binding, origin) in topology.bindings() {
            let ends = binding.ends().map(|end| builder.node(end, &binding.vhost, origin));
            let has_label = builder.graph.nodes[ends[0]].exchange_kind.is_none_or(|it| !it.reads_nothing());
            builder.link(LinkId::Binding(binding.into_owned()), ends, has_label, origin);
        }
        scenario.consumers.iter().for_each(|consumer| builder.link_consumer(consumer));
        builder.add_programs();
        for (queue, name) in topology.other_consumers() {
            let client = builder.client(&name, Kind::Consumer, &queue.vhost, Origin::Run);
            builder.link_delivery(queue, client, Origin::Run);
        }
        for queue in &queues {
            let Some((exchange, origin)) = queue.dead_letter_exchange() else { continue };
            let ends = [builder.queue(&queue.address, origin), builder.exchange(&exchange, origin)];
            builder.link(LinkId::DeadLetter(queue.address.clone()), ends, true, origin);
            if let Some(key) = queue.actual.and_then(|it| it.settings.dead_letter_key.as_ref()) {
                builder.link_by_name(&exchange, key, origin);
            }
        }
        for exchange in &exchanges {
            let Some((alternate, origin)) = exchange.alternate() else { continue };
            let ends = [&exchange.address, &alternate].map(|end| builder.exchange(end, origin));
            builder.link(LinkId::Alternate(exchange.address.clone()), ends, true, origin);
        }
        builder.add_left_out();
        builder.finish()
    }
}

impl Builder<'_> {
    pub fn client(&mut self, name: &Name, kind: Kind, vhost: &Name, origin: Origin) -> usize {
        let id = NodeId::Client(name.clone());
        self.graph.add(Vertex { id, kind, vhost: vhost.clone(), exchange_kind: None, origin })
    }

    pub fn exchange(&mut self, address: &Address, origin: Origin) -> usize {
        self.node(NodeId::Exchange(address.clone()), &address.vhost, origin)
    }

    fn queue(&mut self, address: &Address, origin: Origin) -> usize {
        self.node(NodeId::Queue(address.clone()), &address.vhost, origin)
    }

    /// Gives the index of an exchange or a queue. One that is only named by a link is added here.
    fn node(&mut self, id: NodeId, vhost: &Name, origin: Origin) -> usize {
        if let Some(index) = self.graph.index(&id) {
            let known = &mut self.graph.nodes[index].origin;
            *known = origin.min(*known);
            return index;
        }
        let (kind, exchange) = match &id {
            NodeId::Exchange(address) => (Kind::Exchange, self.simulation.broker().exchange(address)),
            NodeId::Queue(_) => (Kind::Queue, None),
            NodeId::Client(_) => unreachable!("clients are added with their kinds"),
        };
        let exchange_kind = exchange.filter(|it| !it.is_default()).map(|it| it.kind);
        self.graph.add(Vertex { id, kind, vhost: vhost.clone(), exchange_kind, origin })
    }

    pub fn link(&mut self, id: LinkId, [from, to]: [usize; 2], has_label: bool, origin: Origin) {
        let label_width = if has_label { labels::width(&id, self.simulation) } else { 0 };
        self.graph.edges.push(Edge { id, from, to, label_width, stands_for: 1, origin });
    }

    /// The default exchange leads to every queue, so only the routes that something takes are drawn.
    pub fn link_by_name(&mut self, exchange: &Address, key: &Name, origin: Origin) {
        if let Some(queue) = default_route(exchange, key)
            && let Some(to) = self.graph.index(&NodeId::Queue(queue.clone()))
        {
            let from = self.exchange(exchange, origin);
            self.link(LinkId::Implicit(queue), [from, to], true, origin);
        }
    }

    fn link_producer(&mut self, producer: &ProducerSpec) {
        let name = &producer.name;
        let client = self.graph.indexes[&NodeId::Client(name.clone())];
        if is_linked(producer, self.simulation) {
            let target = producer.target();
            let exchange = self.exchange(&target, Origin::Design);
            self.link(LinkId::Publish(name.clone()), [client, exchange], false, Origin::Design);
            for sample in &producer.samples {
                self.link_by_name(&target, &sample.routing_key, Origin::Design);
            }
        }
        let default = producer.login.address(&Name::default());
        if let Some(queue) = producer.reply_queue() {
            self.link_by_name(&default, &queue.name, Origin::Design);
            self.link_delivery(queue, client, Origin::Design);
        } else if producer.calls.is_some() {
            let exchange = self.exchange(&default, Origin::Design);
            self.link(LinkId::DirectReply(name.clone()), [exchange, client], true, Origin::Design);
        }
    }

    fn link_consumer(&mut self, consumer: &ConsumerSpec) {
        let ConsumerSpec { name, login, .. } = consumer;
        let client = self.graph.indexes[&NodeId::Client(name.clone())];
        consumer.queue_addresses().for_each(|queue| self.link_delivery(queue, client, Origin::Design));
        if consumer.replies {
            let exchange = self.exchange(&login.address(&Name::default()), Origin::Design);
            self.link(LinkId::Reply(name.clone()), [client, exchange], false, Origin::Design);
        }
        if let Some(forward) = &consumer.forward {
            let target = login.address(&forward.exchange);
            let ends = [client, self.exchange(&target, Origin::Design)];
            self.link(LinkId::Publish(name.clone()), ends, forward.routing_key.is_some(), Origin::Design);
            if let Some(key) = &forward.routing_key {
                self.link_by_name(&target, key, Origin::Design);
            }
        }
    }

    pub fn link_delivery(&mut self, queue: Address, client: usize, origin: Origin) {
        let ends = [self.queue(&queue, origin), client];
        let client = self.graph.nodes[client].id.name().clone();
        self.link(LinkId::Deliver { queue, client }, ends, false, origin);
    }

    /// What an import left out is drawn too, as long as there is something to draw it to.
    fn add_left_out(&mut self) {
        let simulation = self.simulation;
        let report = simulation.scenario().report_on(|note| note.kind.is_fault());
        for node in report.iter().filter_map(|note| note.absent_node()) {
            if let NodeId::Exchange(address) | NodeId::Queue(address) = &node
                && self.graph.vhosts.contains(&address.vhost)
            {
                self.node(node.clone(), &address.vhost, Origin::Design);
            }
        }
        for note in report {
            let About::Binding(binding) = &note.about else { continue };
            let ends = binding.ends().map(|end| match &end {
                NodeId::Exchange(address) if Topology::of(simulation).is_declared(&end) => {
                    Some(self.exchange(address, Origin::Design))
                }
                _ => self.graph.index(&end),
            });
            if let [Some(from), Some(to)] = ends {
                self.link(LinkId::Binding(binding.clone()), [from, to], false, Origin::Design);
            }
        }
    }

    fn finish(self) -> Graph {
        let mut graph = self.graph;
        // A link is the design's only if both of its ends are.
        for edge in &mut graph.edges {
            edge.origin = edge.origin.max(graph.nodes[edge.from].origin).max(graph.nodes[edge.to].origin);
        }
        // The design and the run may both have a link, and then it is the design's.
        graph.edges.sort_by_cached_key(|edge| edge.origin as usize);
        graph.index_edges();
        graph.bundle();
        graph
    }
}
