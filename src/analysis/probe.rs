//! Where one message would go, without sending it.

use std::rc::Rc;

use super::why::{Trail, Why};
use crate::{
    amqp::{Address, Message, Name, secret::has_erasures},
    broker::{Binding, Destination, Routing},
    ordered::SortedSet,
    sim::{About, NodeId, Note, Remark, Simulation},
};

pub struct Probe<'a> {
    pub routing: Rc<Routing>,
    trail: Trail,
    simulation: &'a Simulation,
}

impl<'a> Probe<'a> {
    /// `None` if the broker would refuse the message.
    pub fn send(simulation: &'a Simulation, vhost: &Name, message: Message) -> Option<Self> {
        let routing = Rc::new(simulation.broker().preview(vhost, message)?);
        Some(Self { trail: Trail::of_routing(routing.clone(), simulation.broker()), routing, simulation })
    }

    /// Sorted.
    pub fn reached(&self) -> Vec<Name> {
        self.trail.reached().iter().map(|queue| queue.name.clone()).collect()
    }

    /// The other queues that the exchange leads to, the nearest first.
    pub fn missed(&self) -> Vec<Name> {
        let entry = Destination::Exchange(self.entry().name.clone());
        let mut seen: SortedSet<_> =
            self.reached().into_iter().map(Destination::Queue).chain([entry.clone()]).collect();
        let (mut found, mut done) = (vec![entry], 0);
        while let Some(node) = found.get(done) {
            if let Destination::Exchange(_) = node {
                let onward = self.simulation.broker().onward(&self.entry().vhost, node);
                found.extend(onward.into_iter().filter(|next| seen.insert(next.clone())));
            }
            done += 1;
        }
        found.iter().filter(|it| matches!(it, Destination::Queue(_))).map(|it| it.name().clone()).collect()
    }

    pub fn why(&self, queue: &Name) -> Why {
        self.trail.why(&self.entry().sibling(queue))
    }

    /// Whether every binding on its way can be judged. A stored scenario may have lost a binding's secret.
    pub fn is_certain(&self) -> bool {
        self.routing.is_certain() && self.erased_bindings().next().is_none()
    }

    pub fn erased_bindings(&self) -> impl Iterator<Item = &Rc<Binding>> {
        let exchanges =
            self.routing.hops.iter().map(|hop| &hop.exchange).filter(|it| it.kind.reads_headers());
        exchanges.flat_map(|it| it.bindings()).filter(|it| has_erasures(&it.arguments))
    }

    /// What the import report has on its way, or on what could have changed its way.
    pub fn notes(&self) -> impl Iterator<Item = &'a Note> {
        let exchanges = self.routing.hops.iter().map(|hop| NodeId::Exchange(hop.exchange.address.clone()));
        let queues = self.routing.reached.iter().map(|reach| NodeId::Queue(reach.queue.clone()));
        let (visited, vhost) =
            (exchanges.chain(queues).collect::<SortedSet<_>>(), self.entry().vhost.clone());
        self.simulation.scenario().import_report.iter().filter(move |note| match &note.about {
            About::Node(node) => visited.contains(node) && note.remark != Remark::UnknownType,
            About::Binding(binding) => visited.contains(&NodeId::Exchange(binding.exchange())),
            About::Policy(policy) => policy.vhost == vhost && note.remark.is_fault(),
            About::File => note.remark.is_fault() || note.remark == Remark::Ignored,
            _ => false,
        })
    }

    fn entry(&self) -> &Address {
        &self.routing.entry().exchange.address
    }
}
