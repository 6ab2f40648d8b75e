//! The edits behind the pattern pages' Add and Remove buttons.

use crate::{
    amqp::{Address, Name},
    sim::{BindingSpec, CallSpec, ConsumerSpec, Edit, NodeId, ProducerSpec, QueueSpec, Scenario},
};

/// `stem-1`, `stem-2` or the first such name that nothing in the scenario has.
pub fn fresh_name(scenario: &Scenario, stem: &str) -> Name {
    first_free(|number| format!("{stem}-{number}"), |name| is_in_use(scenario, name))
}

/// Tells whether any node has this name.
pub fn is_in_use(scenario: &Scenario, name: &Name) -> bool {
    scenario.queues.iter().any(|it| it.name == *name)
        || scenario.exchanges.iter().any(|it| it.name == *name)
        || scenario.login(name).is_some()
}

pub fn first_free(candidate: impl Fn(usize) -> String, taken: impl Fn(&Name) -> bool) -> Name {
    (1..).map(|number| Name::clipped(&candidate(number))).find(|name| !taken(name)).unwrap_or_default()
}

/// One more consumer like the first, on the same queue.
pub fn add_worker(scenario: &Scenario, stem: &str) -> Option<Vec<Edit>> {
    let model = scenario.consumers.first()?.clone();
    Some(vec![Edit::add(ConsumerSpec { name: fresh_name(scenario, stem), connected: true, ..model })])
}

/// One more RPC client like the first, with a reply queue of its own.
pub fn add_caller(scenario: &Scenario) -> Option<Vec<Edit>> {
    let model = scenario.producers.first()?.clone();
    let name = fresh_name(scenario, "client");
    let replies =
        QueueSpec::temporary(model.login.address(&Name::clipped(&format!("{name}-replies"))), &name);
    let calls = Some(CallSpec { reply_queue: Some(replies.name.clone()), ..model.calls.clone()? });
    Some(vec![Edit::add(ProducerSpec { name, calls, ..model }), Edit::add(replies)])
}

/// A subscriber with a queue of its own on the first exchange.
pub fn add_subscriber(scenario: &Scenario, durable: bool) -> Option<Vec<Edit>> {
    let name = fresh_name(scenario, "subscriber");
    let exchange = scenario.exchanges.first()?.address();
    let inbox = exchange.sibling(&Name::clipped(&format!("{name}-inbox")));
    let queue =
        if durable { QueueSpec::durable(inbox.clone()) } else { QueueSpec::temporary(inbox.clone(), &name) };
    let binding = BindingSpec::to_queue(exchange, inbox.name.clone(), Name::default());
    Some(vec![Edit::add(ConsumerSpec::new(name, inbox)), Edit::add(queue), Edit::add(binding)])
}

/// A queue on the first exchange, bound with the key, and a consumer for it.
pub fn add_queue(scenario: &Scenario, key: Name) -> Option<Vec<Edit>> {
    let exchange = scenario.exchanges.first()?.address();
    let queue = exchange.sibling(&fresh_name(scenario, "queue"));
    Some(vec![
        Edit::add(QueueSpec::durable(queue.clone())),
        Edit::add(BindingSpec::to_queue(exchange, queue.name.clone(), key)),
        Edit::add(ConsumerSpec::new(fresh_name(scenario, "consumer"), queue)),
    ])
}

/// Binds the queue to the first exchange: with the key, or with a made-up one if it has that already.
pub fn add_binding(scenario: &Scenario, queue: &Address, key: Name) -> Option<Vec<Edit>> {
    let taken = |key: &Name| scenario.bindings_to(queue).any(|binding| binding.routing_key == *key);
    let key = if taken(&key) { first_free(|number| format!("key-{number}"), taken) } else { key };
    let exchange = scenario.exchanges.first()?.address();
    Some(vec![Edit::add(BindingSpec::to_queue(exchange, queue.name.clone(), key))])
}

/// The queues that are exclusive to the client go with it.
pub fn remove_client(scenario: &Scenario, client: &Name) -> Vec<Edit> {
    scenario.revise(|it| it.remove(&[NodeId::Client(client.clone()).into()]))
}

/// The consumers that would have nothing left to read go with the queue.
pub fn remove_queue(scenario: &Scenario, queue: &Address) -> Vec<Edit> {
    let stranded = scenario.consumers.iter().filter(|consumer| consumer.queues == [queue.name.clone()]);
    let mut ids = vec![NodeId::Queue(queue.clone()).into()];
    ids.extend(stranded.map(ConsumerSpec::id));
    scenario.revise(|it| it.remove(&ids))
}

/// The queue goes with the subscriber, even if it is durable.
pub fn remove_subscriber(scenario: &Scenario, subscriber: &ConsumerSpec) -> Vec<Edit> {
    let mut ids = vec![subscriber.id()];
    ids.extend(subscriber.queue_addresses().map(|queue| NodeId::Queue(queue).into()));
    scenario.revise(|it| it.remove(&ids))
}
