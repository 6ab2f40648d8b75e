//! Bringing the broker and the clients into line with an edited scenario.

use std::{collections::HashMap, rc::Rc};

use super::{Edit, Event, NodeId, Part, PartId, Presence, Problem, Simulation};
use crate::{amqp::Name, broker::ExchangeKind, shared_map::SharedSet};

/// What became of one part: it is new, gone, or changed under the same identity.
pub(super) type Change = (Option<Part>, Option<Part>);

fn net_changes(edits: &[Edit]) -> Vec<Change> {
    let mut changes = Vec::<Change>::new();
    let mut places = HashMap::<PartId, usize>::new();
    for Edit { old, new, .. } in edits {
        let halves =
            old.iter().map(|part| (part, old, &None)).chain(new.iter().map(|part| (part, &None, new)));
        for (part, before, after) in halves {
            let place = *places.entry(part.id()).or_insert_with(|| changes.len());
            match changes.get_mut(place) {
                Some(change) => change.1.clone_from(after),
                None => changes.push((before.clone(), after.clone())),
            }
        }
    }
    changes.retain(|(old, new)| old != new);
    changes
}

/// Tells whether the client has to give up its channel.
fn needs_new_channel(old: &Part, new: Option<&Part>) -> bool {
    match (old, new) {
        (Part::Producer(old), Some(Part::Producer(new))) => !old.has_same_channel(new),
        (Part::Consumer(old), Some(Part::Consumer(new))) => !old.has_same_channel(new) || !new.connected,
        _ => matches!(old, Part::Producer(_) | Part::Consumer(_)),
    }
}

impl Simulation {
    /// What is new comes before what goes, so that an auto-delete exchange is never left without a
    /// binding, nor an auto-delete queue without a consumer.
    pub(super) fn edit(&mut self, edits: &[Edit]) -> Result<Option<Event>, Problem> {
        let (edited, edits) = self.scenario.revised(edits)?;
        self.scenario = Rc::new(edited);
        let mut changes = net_changes(&edits);
        changes.extend(self.reweighted_exchanges(&changes));
        let arrival = edits.first().and_then(connecting_client).map(|client| self.arrival(client));

        for (old, new) in &changes {
            if let Some(old) = old.as_ref().filter(|old| needs_new_channel(old, new.as_ref())) {
                old.name().into_iter().for_each(|client| self.disconnect(client, Presence::Away));
            }
        }
        for renamed in edits.iter().filter_map(Edit::renamed) {
            if let (NodeId::Client(old), NodeId::Client(new)) = renamed {
                self.move_counts(&old, &new);
            }
        }
        self.administer(&changes);
        self.change_topology(&changes);
        for (_, new) in &changes {
            if let Some(Part::Vhost(vhost)) = new {
                self.put_limits(vhost);
            }
        }
        for (old, new) in &changes {
            self.change_client(old.as_ref(), new.as_ref());
        }
        self.remove_topology(&changes);
        self.remove_administration(&changes);
        self.restore_subscriptions(&changes);
        Ok(arrival
            .map(|arrival| self.arrived(arrival))
            .or_else(|| (!edits.is_empty()).then(|| Event::Edited(edits.into()))))
    }

    /// A hashing exchange ignores a second binding to a destination, and takes its buckets with either. So
    /// a new weight cannot come before the old one goes, and the exchange is declared again instead.
    fn reweighted_exchanges(&self, changes: &[Change]) -> Vec<Change> {
        let mut sources = SharedSet::new();
        for change in changes {
            if let (Some(Part::Binding(gone)), None) = change
                && let Some(source) = self.broker().exchange(&gone.exchange())
                && source.kind == ExchangeKind::ConsistentHash
                && self
                    .scenario
                    .bindings
                    .iter()
                    .any(|it| it.destination == gone.destination && it.ends() == gone.ends())
            {
                sources.insert(gone.exchange());
            }
        }
        for (_, new) in changes {
            if let Some(Part::Exchange(changed)) = new {
                sources.remove(&changed.address());
            }
        }
        let specs = sources.iter().filter_map(|it| self.scenario.exchange(it));
        specs.map(|it| (Some(it.clone().into()), Some(it.clone().into()))).collect()
    }

    /// RabbitMQ cannot change an exchange or a queue, so it is deleted and declared again.
    fn change_topology(&mut self, changes: &[Change]) {
        let mut remade = Vec::new();
        for change in changes {
            if let (Some(old @ (Part::Exchange(_) | Part::Queue(_))), Some(_)) = change {
                self.delete(old);
                remade.extend(old.node());
            }
            match &change.1 {
                Some(Part::Exchange(exchange)) => self.declare_exchange(None, exchange),
                Some(Part::Queue(queue)) => self.declare_queue(queue),
                _ => {}
            }
        }
        self.update_topic_permissions(changes);
        let scenario = self.scenario.clone();
        for binding in
            scenario.bindings.iter().filter(|binding| binding.ends().iter().any(|end| remade.contains(end)))
        {
            self.bind(binding);
        }
        for (_, new) in changes {
            if let Some(Part::Binding(binding)) = new {
                self.bind(binding);
            }
        }
    }

    fn remove_topology(&mut self, changes: &[Change]) {
        let gone = || changes.iter().filter(|(_, new)| new.is_none()).filter_map(|(old, _)| old.as_ref());
        gone().filter(|part| part.node().is_some()).for_each(|part| self.delete(part));
        gone().filter(|part| matches!(part, Part::Binding(_))).for_each(|part| self.delete(part));
    }

    fn change_client(&mut self, old: Option<&Part>, new: Option<&Part>) {
        let kept = old.filter(|old| !needs_new_channel(old, new));
        match (kept, new) {
            (_, Some(Part::Settings(settings))) => self.change_settings(*settings),
            (_, None) => {
                if let Some(NodeId::Client(name)) = old.and_then(Part::node) {
                    self.clients.remove(&name);
                }
            }
            (Some(Part::Producer(old)), Some(Part::Producer(new))) => {
                if old.reply_queue() != new.reply_queue() || old.calls.is_some() != new.calls.is_some() {
                    self.subscribe(&new.name, false);
                }
                if old.rate != new.rate {
                    self.start_sending(&new.name);
                }
            }
            (Some(Part::Consumer(old)), Some(Part::Consumer(new))) if old.connected => {
                if old.queues != new.queues || !old.subscribes_alike(new) {
                    self.subscribe(&new.name, !old.subscribes_alike(new));
                }
            }
            (_, Some(Part::Consumer(new))) if !new.connected => self.ensure_client(&new.name),
            (_, Some(new @ (Part::Producer(_) | Part::Consumer(_)))) => {
                new.name().into_iter().for_each(|name| _ = self.connect(name));
            }
            _ => {}
        }
    }

    /// Subscribes the readers of a queue that was declared again to the new one.
    fn restore_subscriptions(&mut self, changes: &[Change]) {
        let scenario = self.scenario.clone();
        for change in changes {
            let (Some(Part::Queue(_)), Some(Part::Queue(queue))) = change else { continue };
            for (name, _) in scenario.clients() {
                if scenario.queues_read_by(name).contains(&queue.address()) {
                    self.client_mut(name).forget_subscription(&queue.address());
                    self.subscribe(name, false);
                }
            }
        }
    }
}

/// The client that the edit brings online.
fn connecting_client(edit: &Edit) -> Option<&Name> {
    match (&edit.old, edit.new.as_ref()?) {
        (None, Part::Producer(new)) => Some(&new.name),
        (None, Part::Consumer(new)) => new.connected.then_some(&new.name),
        (Some(Part::Producer(old)), Part::Producer(new)) => (old.name != new.name).then_some(&new.name),
        (Some(Part::Consumer(old)), Part::Consumer(new)) => {
            (new.connected && (!old.connected || old.name != new.name)).then_some(&new.name)
        }
        _ => None,
    }
}
