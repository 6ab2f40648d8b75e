//! The edits behind the pattern pages' Add and Remove buttons.

use crate::{
    amqp::Name,
    sim::{BindingSpec, CallSpec, ConsumerSpec, Edit, ProducerSpec, QueueSpec, Scenario},
};

/// `stem-1`, `stem-2` or the first such name that nothing in the scenario has.
fn fresh_name(scenario: &Scenario, stem: &str) -> Name {
    let taken =
        |name: &Name| scenario.queue(name).is_some() || scenario.client_names().any(|client| client == name);
    first_free(|number| format!("{stem}-{number}"), taken)
}

fn first_free(candidate: impl Fn(usize) -> String, taken: impl Fn(&Name) -> bool) -> Name {
    (1..).map(|number| Name::clipped(&candidate(number))).find(|name| !taken(name)).unwrap_or_default()
}

/// One more consumer like the first, on the same queue.
pub fn add_colleague(scenario: &Scenario, stem: &str) -> Option<Vec<Edit>> {
    let model = scenario.consumers.first()?.clone();
    Some(vec![Edit::AddConsumer(ConsumerSpec { name: fresh_name(scenario, stem), connected: true, ..model })])
}

/// One more RPC client like the first, with a reply queue of its own.
pub fn add_caller(scenario: &Scenario) -> Option<Vec<Edit>> {
    let model = scenario.producers.first()?.clone();
    let name = fresh_name(scenario, "client");
    let replies = QueueSpec::temporary(Name::clipped(&format!("{name}-replies")), &name);
    let calls = Some(CallSpec { reply_queue: replies.name.clone(), ..model.calls.clone()? });
    Some(vec![Edit::AddProducer(ProducerSpec { name, calls, ..model }), Edit::AddQueue(replies)])
}

/// A subscriber with a queue of its own on the first exchange.
pub fn add_subscriber(scenario: &Scenario, durable: bool) -> Option<Vec<Edit>> {
    let name = fresh_name(scenario, "subscriber");
    let inbox = Name::clipped(&format!("{name}-inbox"));
    let queue =
        if durable { QueueSpec::durable(inbox.clone()) } else { QueueSpec::temporary(inbox.clone(), &name) };
    let binding =
        BindingSpec::to_queue(scenario.exchanges.first()?.name.clone(), inbox.clone(), Name::default());
    Some(vec![Edit::AddConsumer(ConsumerSpec::new(name, inbox)), Edit::AddQueue(queue), Edit::Bind(binding)])
}

/// A queue on the first exchange, bound with the key, and a consumer for it.
pub fn add_queue(scenario: &Scenario, key: Name) -> Option<Vec<Edit>> {
    let name = fresh_name(scenario, "queue");
    Some(vec![
        Edit::AddQueue(QueueSpec::durable(name.clone())),
        Edit::Bind(BindingSpec::to_queue(scenario.exchanges.first()?.name.clone(), name.clone(), key)),
        Edit::AddConsumer(ConsumerSpec::new(fresh_name(scenario, "consumer"), name)),
    ])
}

/// Binds the queue to the first exchange: with the key, or with a made-up one if it has that already.
pub fn add_binding(scenario: &Scenario, queue: &Name, key: Name) -> Option<Vec<Edit>> {
    let taken = |key: &Name| scenario.bindings_to(queue).any(|binding| binding.routing_key == *key);
    let key = if taken(&key) { first_free(|number| format!("key-{number}"), taken) } else { key };
    Some(vec![Edit::Bind(BindingSpec::to_queue(
        scenario.exchanges.first()?.name.clone(),
        queue.clone(),
        key,
    ))])
}

/// The queue, and the consumers that would have nothing left to read.
pub fn remove_queue(scenario: &Scenario, queue: &Name) -> Vec<Edit> {
    let stranded = scenario.consumers.iter().filter(|consumer| consumer.queues == [queue.clone()]);
    [Edit::RemoveQueue(queue.clone())]
        .into_iter()
        .chain(stranded.map(|it| Edit::RemoveClient(it.name.clone())))
        .collect()
}

/// The subscriber, and its queue even if that is durable.
pub fn remove_subscriber(scenario: &Scenario, subscriber: &ConsumerSpec) -> Vec<Edit> {
    let lasting = subscriber
        .queues
        .iter()
        .filter(|name| scenario.queue(name).is_some_and(|it| it.exclusive_to.is_none()));
    [Edit::RemoveClient(subscriber.name.clone())]
        .into_iter()
        .chain(lasting.cloned().map(Edit::RemoveQueue))
        .collect()
}
