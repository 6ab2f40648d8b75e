//! What the user does to a run.

use std::rc::Rc;

use super::{BindingSpec, Draft, Edit, Event, Limit, Presence, Problem, Scenario, Simulation};
use crate::amqp::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Send {
        producer: Name,
        drafts: Vec<Draft>,
    },
    /// The first edit is the one that is narrated. The rest are what it needs.
    Edit(Vec<Edit>),
    /// The client's process dies, so its socket closes with no handshake.
    Kill(Name),
    Reconnect(Name),
}

impl Simulation {
    /// Whether the action applies now.
    pub fn check(&self, action: &Action) -> Result<(), Problem> {
        let is_up = |name: &Name| {
            let client = self.client(name).ok_or_else(|| Problem::UnknownClient(name.clone()))?;
            client.connection().map(drop).ok_or_else(|| Problem::NotConnected(name.clone()))
        };
        match action {
            Action::Send { producer, drafts } => {
                self.scenario.producer(producer).ok_or_else(|| Problem::UnknownClient(producer.clone()))?;
                Limit::Batch.check(drafts.len() as u64)?;
                drafts.iter().try_for_each(Draft::check)?;
                is_up(producer)
            }
            Action::Edit(edits) => self.scenario.edited(edits).map(drop),
            Action::Kill(client) => is_up(client),
            Action::Reconnect(client) => {
                self.client(client).map(drop).ok_or_else(|| Problem::UnknownClient(client.clone()))
            }
        }
    }

    /// Does it at once. Its own event is told before those that it causes.
    pub fn act(&mut self, action: &Action) {
        let place = self.untold.len();
        let event = self
            .check(action)
            .and_then(|()| self.perform(action))
            .unwrap_or_else(|problem| Some(Event::Refused(problem)));
        if let Some(event) = event {
            self.untold.insert(place, event);
        }
    }

    fn perform(&mut self, action: &Action) -> Result<Option<Event>, Problem> {
        Ok(match action {
            Action::Send { producer, drafts } => self.send(producer, drafts),
            Action::Edit(edits) => {
                let edited = Rc::new(self.scenario.edited(edits)?);
                let before = std::mem::replace(&mut self.scenario, edited);
                let events: Vec<_> = edits.iter().map(|edit| self.carry_out(edit, &before)).collect();
                events.into_iter().next()
            }
            Action::Kill(client) => {
                let busy_with = self.clients[client].current_job().map(|job| job.message.id);
                self.disconnect(client, Presence::Down);
                Some(Event::Killed { client: client.clone(), busy_with })
            }
            Action::Reconnect(client) => Some(self.connect(client)),
        })
    }

    /// Brings the broker and the clients into line with an edit that the scenario already has.
    fn carry_out(&mut self, edit: &Edit, before: &Scenario) -> Event {
        let scenario = self.scenario.clone();
        match edit {
            Edit::AddQueue(queue) => self.declare_queue(queue),
            Edit::RemoveQueue(name) => self.delete_queue(before, name),
            Edit::Bind(binding) => self.bind(&scenario, binding),
            Edit::Unbind(binding) => self.unbind(before, binding),
            Edit::Rebind { binding, key } if *key != binding.routing_key => {
                // The new key first, so that an auto-delete exchange is never left without a binding.
                self.bind(&scenario, &BindingSpec { routing_key: key.clone(), ..binding.clone() });
                self.unbind(before, binding);
            }
            Edit::AddProducer(producer) => return self.connect(&producer.name),
            Edit::AddConsumer(consumer) if !consumer.connected => return self.leave(&consumer.name),
            Edit::AddConsumer(consumer) => return self.connect(&consumer.name),
            Edit::SetConnected { consumer, connected: true } => return self.connect(consumer),
            Edit::SetConnected { consumer, connected: false } => return self.leave(consumer),
            Edit::RemoveClient(name) => {
                let left = self.leave(name);
                self.clients.remove(name);
                self.given_names.retain(|queue, _| scenario.queue(queue).is_some());
                return left;
            }
            Edit::SetPrefetch { consumers, .. } => {
                consumers.iter().for_each(|consumer| self.subscribe(consumer))
            }
            Edit::SetAutoAck { consumer, .. } => self.subscribe(consumer),
            Edit::SetDelay(delay) => self.network.set_delay(*delay),
            Edit::Rebind { .. }
            | Edit::SetWorkTime { .. }
            | Edit::SetMandatory { .. }
            | Edit::SetTimeout { .. } => {}
        }
        Event::Edited(edit.clone())
    }

    fn leave(&mut self, client: &Name) -> Event {
        self.clients.entry(client.clone()).or_default();
        self.disconnect(client, Presence::Away);
        Event::Left { client: client.clone() }
    }
}
