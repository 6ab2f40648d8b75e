//! Changes to a scenario.

use super::{BindingSpec, ConsumerSpec, Problem, ProducerSpec, QueueSpec, Scenario};
use crate::amqp::{Millis, Name};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    AddQueue(QueueSpec),
    /// Also its bindings, and the subscriptions to it.
    RemoveQueue(Name),
    Bind(BindingSpec),
    Unbind(BindingSpec),
    Rebind {
        binding: BindingSpec,
        key: Name,
    },
    AddProducer(ProducerSpec),
    AddConsumer(ConsumerSpec),
    /// Also the queues that are exclusive to it.
    RemoveClient(Name),
    SetConnected {
        consumer: Name,
        connected: bool,
    },
    SetPrefetch {
        consumers: Vec<Name>,
        count: u16,
    },
    SetAutoAck {
        consumer: Name,
        on: bool,
    },
    SetWorkTime {
        consumer: Name,
        span: Millis,
    },
    SetMandatory {
        producer: Name,
        on: bool,
    },
    SetTimeout {
        producer: Name,
        span: Millis,
    },
    SetDelay(Millis),
}

impl Scenario {
    /// The scenario after all the edits, if it then hangs together.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, Problem> {
        let mut scenario = self.clone();
        edits.iter().try_for_each(|edit| scenario.apply(edit))?;
        scenario.check()?;
        Ok(scenario)
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), Problem> {
        match edit {
            Edit::AddQueue(queue) => self.queues.push(queue.clone()),
            Edit::RemoveQueue(name) => {
                self.queue(name).ok_or_else(|| Problem::UnknownQueue(name.clone()))?;
                self.forget_queue(name);
            }
            Edit::Bind(binding) => self.bindings.push(binding.clone()),
            Edit::Unbind(binding) => {
                self.bindings.remove(self.place_of(binding)?);
            }
            Edit::Rebind { binding, key } => {
                let place = self.place_of(binding)?;
                self.bindings[place].routing_key = key.clone();
            }
            Edit::AddProducer(producer) => self.producers.push(producer.clone()),
            Edit::AddConsumer(consumer) => self.consumers.push(consumer.clone()),
            Edit::RemoveClient(name) => self.forget_client(name)?,
            Edit::SetConnected { consumer, connected } => self.consumer_mut(consumer)?.connected = *connected,
            Edit::SetPrefetch { consumers, count } => {
                for consumer in consumers {
                    self.consumer_mut(consumer)?.prefetch = *count;
                }
            }
            Edit::SetAutoAck { consumer, on } => self.consumer_mut(consumer)?.auto_ack = *on,
            Edit::SetWorkTime { consumer, span } => self.consumer_mut(consumer)?.work_ms = *span,
            Edit::SetMandatory { producer, on } => self.producer_mut(producer)?.mandatory = *on,
            Edit::SetTimeout { producer, span } => {
                let calls = self.producer_mut(producer)?.calls.as_mut();
                calls.ok_or_else(|| Problem::UnknownClient(producer.clone()))?.timeout_ms = *span;
            }
            Edit::SetDelay(delay) => self.network_delay_ms = *delay,
        }
        Ok(())
    }

    fn forget_queue(&mut self, name: &Name) {
        self.queues.retain(|queue| queue.name != *name);
        self.bindings.retain(|binding| binding.queue() != Some(name));
        self.consumers.iter_mut().for_each(|consumer| consumer.queues.retain(|queue| queue != name));
    }

    fn forget_client(&mut self, name: &Name) -> Result<(), Problem> {
        self.client_names()
            .find(|client| *client == name)
            .ok_or_else(|| Problem::UnknownClient(name.clone()))?;
        self.producers.retain(|producer| producer.name != *name);
        self.consumers.retain(|consumer| consumer.name != *name);
        while let Some(owned) = self.queues.iter().find(|queue| queue.exclusive_to.as_ref() == Some(name)) {
            self.forget_queue(&owned.name.clone());
        }
        Ok(())
    }

    fn place_of(&self, binding: &BindingSpec) -> Result<usize, Problem> {
        self.bindings.iter().position(|other| other == binding).ok_or(Problem::UnknownBinding)
    }

    fn consumer_mut(&mut self, name: &Name) -> Result<&mut ConsumerSpec, Problem> {
        self.consumers
            .iter_mut()
            .find(|it| it.name == *name)
            .ok_or_else(|| Problem::UnknownClient(name.clone()))
    }

    fn producer_mut(&mut self, name: &Name) -> Result<&mut ProducerSpec, Problem> {
        self.producers
            .iter_mut()
            .find(|it| it.name == *name)
            .ok_or_else(|| Problem::UnknownClient(name.clone()))
    }
}
