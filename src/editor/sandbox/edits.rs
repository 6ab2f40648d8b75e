//! Making an edit: trying it first, asking where it would destroy something, and noting it for Undo.

use std::rc::Rc;

use super::{Remark, Sandbox, Selection, additions, history::State, wiring};
use crate::{
    amqp::Name,
    editor::{
        Command,
        diagram::{Kind, Places, keep_vhosts_apart},
        picture::Point,
    },
    sim::{Draft, Edit, NodeId, Part},
    topic,
};

/// Edits that wait for the user's consent, because RabbitMQ cannot make them in place.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub(super) edits: Vec<Edit>,
    /// The exchanges and queues that would be deleted and declared again.
    pub remade: Vec<NodeId>,
    /// How many messages would go with them.
    pub messages: usize,
}

impl Sandbox {
    /// In a focus, a client is for the node that the user is looking at.
    pub(super) fn add(&mut self, kind: Kind) {
        let host = self.focus.as_ref().filter(|_| !kind.is_in_the_broker()).and_then(|focus| {
            self.selection.nodes().iter().chain([&focus.node]).find(|it| !matches!(it, NodeId::Client(_)))
        });
        if let Some(host) = host.cloned() {
            return self.attach(kind, &host);
        }
        let part = additions::new_node(self.workbench.scenario(), kind, self.vhost.clone());
        self.add_parts(vec![part]);
    }

    pub(super) fn attach(&mut self, kind: Kind, host: &NodeId) {
        self.add_parts(additions::client_for(
            self.simulation(),
            kind,
            host,
            self.focus.as_ref().map(|it| &it.node),
        ));
    }

    /// The first is the node to select.
    fn add_parts(&mut self, parts: Vec<Part>) {
        let nodes: Vec<_> = parts.iter().filter_map(Part::node).collect();
        // A deleted node of the same name has left its place behind, for the timeline to go back to.
        nodes.iter().for_each(|node| _ = Rc::make_mut(&mut self.places).remove(node));
        if self.edit(parts.into_iter().map(Edit::add).collect(), &[]) {
            self.introduce(nodes[0].clone());
        }
    }

    pub(super) fn link(&mut self, from: &NodeId, to: &NodeId) {
        match self.wire(from, to) {
            Some(Ok(wire)) => {
                self.propose(vec![wire.edit]);
                if self.graph.ends(&wire.link).is_some() {
                    self.select(Selection::Link(wire.link));
                }
            }
            Some(Err(why)) => self.remark = Some(Remark::NoLink(why)),
            None => {}
        }
    }

    /// What a link between these nodes would do.
    pub fn wire(&self, from: &NodeId, to: &NodeId) -> Option<Result<wiring::Wire, wiring::NoLink>> {
        Some(wiring::wire(self.simulation(), self.graph.node(from)?, self.graph.node(to)?))
    }

    /// A node that was added since the last message has nothing to lose, so nobody is asked about it.
    pub(super) fn propose(&mut self, edits: Vec<Edit>) {
        let simulation = self.simulation();
        let is_unused = |node: &NodeId| self.births.get(node) == Some(&simulation.last_message());
        let changed = edits.iter().filter(|edit| edit.new.is_some() && edit.old != edit.new);
        let remade: Vec<_> = changed
            .filter_map(|edit| {
                edit.old.as_ref().filter(|it| matches!(it, Part::Exchange(_) | Part::Queue(_)))?.node()
            })
            .collect();
        if remade.iter().all(is_unused) {
            self.edit(edits, &[]);
            return;
        }
        let held = remade.iter().filter_map(|node| match node {
            NodeId::Queue(queue) => simulation.queue(queue).map(|it| it.ready_count() + it.unacked_count()),
            _ => None,
        });
        let messages = held.sum();
        if self.is_acceptable(&edits) {
            self.proposal = Some(Proposal { edits, remade, messages });
        }
    }

    fn is_acceptable(&mut self, edits: &[Edit]) -> bool {
        self.remark = match self.simulation().rehearse(edits) {
            Ok(refusal) => refusal.map(|step| Remark::BrokerRefuses(Box::new(step))),
            Err(problem) => Some(Remark::Refused(problem)),
        };
        self.remark.is_none()
    }

    /// Makes the edits as one change, with new nodes in these places, and tells whether it could.
    pub(super) fn edit(&mut self, edits: Vec<Edit>, places: &[(NodeId, Point)]) -> bool {
        let edits = crate::analysis::with_restored_bindings(self.workbench.scenario(), edits);
        if edits.iter().all(|edit| edit.old == edit.new) || !self.is_acceptable(&edits) {
            return false;
        }
        self.keep_later_edits();
        let before = self.state();
        let Ok((_, edits)) = before.scenario.revised(&edits) else { return false };
        Rc::make_mut(&mut self.places).extend(places.iter().cloned());
        let renames_vhost = matches!(edits[0], Edit { old: Some(Part::Vhost(_)), new: Some(_), .. });
        edits.iter().for_each(|edit| self.carry_over(edit, renames_vhost));
        self.perform(edits.clone());
        if !places.is_empty() {
            keep_vhosts_apart(&self.graph, Rc::make_mut(&mut self.places));
        }
        self.history.record(before, edits, self.state());
        true
    }

    /// A node keeps its place and its age under a new name, unless it goes to another virtual host.
    fn carry_over(&mut self, Edit { old, new, .. }: &Edit, renames_vhost: bool) {
        if let Some(Part::Vhost(vhost)) = new
            && old.as_ref().is_none_or(|old| old.name() == Some(&self.vhost))
        {
            self.vhost = vhost.name.clone();
        }
        let Some(node) = new.as_ref().and_then(Part::node) else { return };
        let former = old.as_ref().and_then(Part::node);
        let birth =
            former.as_ref().map_or(Some(self.simulation().last_message()), |it| self.births.get(it).copied());
        self.births.extend(birth.map(|birth| (node.clone(), birth)));
        let Some(former) = former else { return };
        let stays = renames_vhost || old.as_ref().and_then(Part::vhost) == new.as_ref().and_then(Part::vhost);
        match self.places.get(&former).copied().filter(|_| stays) {
            Some(_) if former == node => {}
            Some(place) => _ = Rc::make_mut(&mut self.places).insert(node, place),
            None => _ = Rc::make_mut(&mut self.places).remove(&node),
        }
    }

    fn perform(&mut self, edits: Vec<Edit>) {
        if !edits.is_empty() {
            for edit in &edits {
                self.selection.follow(edit);
                let [old, new] = [&edit.old, &edit.new].map(|it| it.as_ref().and_then(Part::node));
                if let Some((focus, new)) =
                    self.focus.as_mut().filter(|it| old.as_ref() == Some(&it.node)).zip(new)
                {
                    focus.node = new;
                }
            }
            self.workbench.apply(edits.into());
            self.offer_key();
        }
        self.catch_up();
    }

    /// Until the user types a key of their own, the Publish form has one that leads somewhere.
    fn offer_key(&mut self) {
        let (scenario, composer) = (self.workbench.scenario(), self.workbench.composer());
        let Some(producer) =
            scenario.producer(&composer.producer).filter(|_| composer.key == *self.offered_key)
        else {
            return;
        };
        let leads_somewhere = |key: &Name| {
            let draft = Draft { routing_key: key.clone(), ..Draft::default() };
            self.simulation().preview(&producer.name, draft).is_some_and(|it| !it.reached.is_empty())
        };
        let bound = scenario
            .bindings
            .iter()
            .filter(|it| it.exchange() == producer.target())
            .map(|it| &it.routing_key);
        let sampled = producer.samples.iter().map(|it| &it.routing_key);
        let bound = bound.filter_map(|key| Some(Name::clipped(topic::samples(key).first()?)));
        let key = sampled.cloned().chain(bound).take(10).find(leads_somewhere);
        if let Some(key) = key.filter(|key| *key != self.offered_key) {
            self.workbench.apply(Command::SetKey(key.to_string()));
            self.offered_key = key;
        }
    }

    pub(super) fn undo(&mut self) {
        let change = self.history.undo(self.workbench.scenario());
        self.restore(change);
    }

    pub(super) fn redo(&mut self) {
        let change = self.history.redo(self.workbench.scenario());
        self.restore(change);
    }

    fn restore(&mut self, change: Option<(Vec<Edit>, Rc<Places>)>) {
        let Some((edits, places)) = change else { return };
        Rc::make_mut(&mut self.places).extend(places.iter().map(|(node, place)| (node.clone(), *place)));
        self.perform(edits);
    }

    /// Notes for Undo that nodes have moved from these places.
    pub(super) fn record_move(&mut self, places: Rc<Places>) {
        if self.focus.is_some() {
            return;
        }
        keep_vhosts_apart(&self.graph, Rc::make_mut(&mut self.places));
        if !places.iter().eq(self.places.iter()) {
            self.history.record(State { places, ..self.state() }, Vec::new(), self.state());
        }
    }

    pub(super) fn state(&self) -> State {
        State { scenario: self.workbench.scenario().clone(), places: self.places.clone() }
    }
}
