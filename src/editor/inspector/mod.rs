//! What the sandbox's side panel reads from its fields, and the edits that it makes of them.

pub mod method;
mod typed;
mod value;

pub use typed::Typed;
pub use value::ValueKind;

use crate::{
    amqp::{Address, Name, Table, Value},
    broker::open_exchanges,
    sim::{Draft, Edit, Part, PartId, PolicySpec, ProducerSpec, Scenario},
};

/// Puts `new` in the place of a part, which need not be listed yet: the default virtual host seldom is.
pub fn replace(scenario: &Scenario, id: &PartId, new: Part) -> Vec<Edit> {
    let name = new.name().filter(|_| matches!(id, PartId::Vhost(_) | PartId::User(_))).cloned();
    scenario.revise(|it| {
        if scenario.find(id).is_some() {
            it.replace(id, new)
        } else {
            it.add(new)
        }
        if let Some(name) = &name {
            it.redirect(id, name);
        }
    })
}

/// A producer that is to send by itself, and has no message of its own, takes the one in the Publish form.
pub fn give_a_message(producer: &mut ProducerSpec, in_the_form: &Draft) {
    if producer.samples.is_empty() && (producer.rate.is_some() || producer.batch > 1) {
        producer.samples.push(in_the_form.clone());
    }
}

/// RabbitMQ takes no empty definition, so it has one, with a pattern that is unlikely to match yet.
pub fn new_policy(name: Name, vhost: Name) -> PolicySpec {
    PolicySpec {
        name,
        vhost,
        tier: Default::default(),
        pattern: "^example$".into(),
        apply_to: Default::default(),
        priority: 0,
        definition: Table::from_iter([("max-length".into(), Value::int(1000))]),
    }
}

/// Those that are declared in the virtual host, and then the built-in ones that a client may publish to.
pub fn exchange_names(scenario: &Scenario, vhost: &Name) -> Vec<Name> {
    let own = scenario.exchanges.iter().filter(|it| it.vhost == *vhost).map(|it| it.name.clone());
    let built_in = open_exchanges().filter(|name| scenario.exchange(&Address::new(vhost, name)).is_none());
    own.chain(built_in).collect()
}

pub fn queue_names(scenario: &Scenario, vhost: &Name) -> Vec<Name> {
    scenario.queues.iter().filter(|it| it.vhost == *vhost).map(|it| it.name.clone()).collect()
}
