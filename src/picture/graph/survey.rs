//! Reading a graph off a run: its scenario, and what the broker has made of it.

use std::rc::Rc;

use super::{Edge, Graph, Kind};
use crate::{
    amqp::{Address, Name},
    broker::{ALTERNATE_EXCHANGE, TopologyVersion},
    picture::LinkId,
    sim::{About, ConsumerSpec, NodeId, ProducerSpec, Scenario, Simulation},
};

/// All that a graph is made from, in a form that is quick to compare on every step.
#[derive(Clone, Debug)]
pub struct Sources {
    scenario: Rc<Scenario>,
    broker: TopologyVersion,
    aimed: Vec<bool>,
}

impl Sources {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario().clone();
        let aimed = scenario.producers.iter().map(|it| is_aimed(it, simulation)).collect();
        Self { scenario, broker: simulation.broker().topology_version(), aimed }
    }
}

impl PartialEq for Sources {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.scenario, &other.scenario)
            && (&self.broker, &self.aimed) == (&other.broker, &other.aimed)
    }
}

/// A new producer has no link until it is given somewhere to publish, or sends anyway.
fn is_aimed(producer: &ProducerSpec, simulation: &Simulation) -> bool {
    !producer.exchange.is_empty()
        || !producer.samples.is_empty()
        || simulation.client(&producer.name).is_some_and(|client| client.sent > 0)
}

impl Graph {
    pub fn of(simulation: &Simulation) -> Self {
        let scenario = simulation.scenario();
        let mut graph = Self { vhosts: scenario.vhost_names().collect(), ..Self::default() };
        for it in &scenario.producers {
            graph.add(NodeId::Client(it.name.clone()), Kind::Producer, &it.login.vhost);
        }
        for it in &scenario.exchanges {
            graph.exchange(it.address());
        }
        for it in &scenario.queues {
            graph.add(NodeId::Queue(it.address()), Kind::Queue, &it.vhost);
        }
        for it in &scenario.consumers {
            graph.add(NodeId::Client(it.name.clone()), Kind::Consumer, &it.login.vhost);
        }

        scenario.producers.iter().for_each(|it| graph.link_producer(it, simulation));
        for binding in &scenario.bindings {
            let source = simulation.broker().exchange(&binding.exchange());
            let [from, to] = binding.ends().map(|end| match end {
                NodeId::Exchange(address) => graph.exchange(address),
                queue => graph.indexes[&queue],
            });
            let has_label = source.is_none_or(|it| !it.kind.reads_nothing());
            graph.add_edge(LinkId::Binding(binding.clone()), from, to, has_label);
        }
        scenario.consumers.iter().for_each(|it| graph.link_consumer(it));
        graph.link_fallbacks(simulation);
        graph.add_left_out(simulation);
        graph.index_edges();
        graph.bundle();
        graph
    }

    fn exchange(&mut self, address: Address) -> usize {
        self.add(NodeId::Exchange(address.clone()), Kind::Exchange, &address.vhost)
    }

    fn link(&mut self, id: LinkId, from: usize, to: usize) {
        let has_label = !matches!(id, LinkId::Publish(_) | LinkId::Reply(_) | LinkId::Deliver { .. });
        self.add_edge(id, from, to, has_label);
    }

    fn add_edge(&mut self, id: LinkId, from: usize, to: usize, has_label: bool) {
        self.edges.push(Edge { id, from, to, has_label, stands_for: 1 });
    }

    /// The default exchange leads to every queue. Only the ways that something takes are drawn.
    fn link_by_name(&mut self, exchange: &Address, key: &Name) {
        let queue = exchange.sibling(key);
        if exchange.name.is_empty()
            && let Some(to) = self.index(&NodeId::Queue(queue.clone()))
        {
            let from = self.exchange(exchange.clone());
            self.link(LinkId::Implicit(queue), from, to);
        }
    }

    fn link_producer(&mut self, producer: &ProducerSpec, simulation: &Simulation) {
        let (name, target) = (&producer.name, producer.target());
        let (node, default) = (self.indexes[&NodeId::Client(name.clone())], target.sibling(&Name::default()));
        if is_aimed(producer, simulation) {
            let exchange = self.exchange(target.clone());
            self.link(LinkId::Publish(name.clone()), node, exchange);
            producer.samples.iter().for_each(|sample| self.link_by_name(&target, &sample.routing_key));
        }
        if let Some(queue) = producer.reply_queue() {
            self.link_by_name(&default, &queue.name);
            self.link_delivery(queue, name);
        } else if producer.calls.is_some() {
            let exchange = self.exchange(default);
            self.link(LinkId::DirectReply(name.clone()), exchange, node);
        }
    }

    fn link_consumer(&mut self, consumer: &ConsumerSpec) {
        let (name, login) = (&consumer.name, &consumer.login);
        let node = self.indexes[&NodeId::Client(name.clone())];
        consumer.queue_addresses().for_each(|queue| self.link_delivery(queue, name));
        if consumer.replies {
            let exchange = self.exchange(login.address(&Name::default()));
            self.link(LinkId::Reply(name.clone()), node, exchange);
        }
        if let Some(forward) = &consumer.forward {
            let target = login.address(&forward.exchange);
            let exchange = self.exchange(target.clone());
            self.add_edge(LinkId::Publish(name.clone()), node, exchange, forward.routing_key.is_some());
            if let Some(key) = &forward.routing_key {
                self.link_by_name(&target, key);
            }
        }
    }

    fn link_delivery(&mut self, queue: Address, client: &Name) {
        let [from, to] =
            [NodeId::Queue(queue.clone()), NodeId::Client(client.clone())].map(|id| self.indexes[&id]);
        self.link(LinkId::Deliver { queue, client: client.clone() }, from, to);
    }

    /// What an import left out is drawn too, as long as there is something to draw it to.
    fn add_left_out(&mut self, simulation: &Simulation) {
        let report = simulation.scenario().report_on(|note| note.remark.is_fault());
        for node in report.iter().filter_map(|note| note.absent_node()) {
            match node {
                NodeId::Exchange(it) if self.vhosts.contains(&it.vhost) => self.exchange(it),
                NodeId::Queue(ref it) if self.vhosts.contains(&it.vhost) => {
                    self.add(node.clone(), Kind::Queue, &it.vhost)
                }
                _ => continue,
            };
        }
        for note in report {
            let About::Binding(binding) = &note.about else { continue };
            let ends = binding.ends().map(|end| match end {
                NodeId::Exchange(it) if simulation.broker().exchange(&it).is_some() => {
                    Some(self.exchange(it))
                }
                _ => self.indexes.get(&end).copied(),
            });
            if let [Some(from), Some(to)] = ends {
                self.add_edge(LinkId::Binding(binding.clone()), from, to, false);
            }
        }
    }

    /// The broker is asked, since a policy may have set these as well as an argument.
    fn link_fallbacks(&mut self, simulation: &Simulation) {
        for spec in &simulation.scenario().queues {
            let address = spec.address();
            let Some(settings) = simulation.queue(&address).map(|queue| &queue.settings) else { continue };
            let Some(target) = settings.dead_letter_exchange.as_ref().map(|it| address.sibling(it)) else {
                continue;
            };
            let (from, to) = (self.indexes[&NodeId::Queue(address.clone())], self.exchange(target.clone()));
            self.link(LinkId::DeadLetter(address), from, to);
            if let Some(key) = &settings.dead_letter_key {
                self.link_by_name(&target, key);
            }
        }
        for spec in &simulation.scenario().exchanges {
            let address = spec.address();
            let declared = || spec.arguments.get(ALTERNATE_EXCHANGE)?.as_text().map(Name::clipped);
            let alternate = simulation.broker().exchange(&address).map_or_else(declared, |it| it.alternate());
            if let Some(alternate) = alternate {
                let (from, to) = (self.exchange(address.clone()), self.exchange(address.sibling(&alternate)));
                self.link(LinkId::Alternate(address), from, to);
            }
        }
    }
}
