//! What the sandbox's side panel reads from its fields, and the edits that it makes of them.

pub mod method;
mod setting;
mod typed;
mod value;

pub use setting::{DeadLetterTarget, Unit, put_argument};
pub use typed::Typed;
pub use value::ValueKind;

use crate::{
    amqp::{Address, Name, Table, Value},
    broker::{Queue, died_in, open_exchanges},
    sim::{Draft, Edit, Part, PartId, PolicySpec, ProducerSpec, Scenario, Simulation},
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

/// Gives each part the new settings that stand in its place. None of them may get another name.
pub fn change_each(old: &[Part], new: impl IntoIterator<Item = Part>) -> Vec<Edit> {
    let changed = old.iter().zip(new).filter(|(old, new)| *old != new);
    changed.map(|(old, new)| Edit::change(old, |part| *part = new)).collect()
}

/// Lists the queues that messages can be moved to, each with whether the next message died there. That one is first.
pub fn move_targets(simulation: &Simulation, from: &Queue) -> Vec<(Name, bool)> {
    let origin = from.slots().find(|slot| !slot.unacked).and_then(|slot| died_in(slot.message));
    let others =
        simulation.broker().queues().filter(|it| it.address.vhost == from.address.vhost && it.id != from.id);
    let mut targets: Vec<_> = others
        .map(|it| (simulation.scenario_name(&it.address).name.clone(), origin == Some(&it.address.name)))
        .collect();
    if let Some(place) = targets.iter().position(|(_, is_origin)| *is_origin) {
        targets[..=place].rotate_right(1);
    }
    targets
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
