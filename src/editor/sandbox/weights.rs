//! The bindings of an exchange that comes to hash, whose keys then have to be weights.

use crate::{
    broker::{ExchangeKind, USUAL_WEIGHT, is_weight},
    shared_map::SharedSet,
    sim::{BindingSpec, Edit, Part, Scenario},
};

/// Adds the edits without which the broker would refuse the change of type. Each destination keeps one binding.
pub(super) fn with_weights(design: &Scenario, mut edits: Vec<Edit>) -> Vec<Edit> {
    let [Edit { old: Some(Part::Exchange(old)), new: Some(Part::Exchange(new)), .. }] = &edits[..] else {
        return edits;
    };
    if new.routing_kind() != ExchangeKind::ConsistentHash || old.routing_kind() == new.routing_kind() {
        return edits;
    }
    let (source, mut bound, mut changes) = (old.address(), SharedSet::new(), Vec::new());
    for binding in design.bindings.iter().filter(|it| it.exchange() == source) {
        let [_, destination] = binding.ends();
        if !bound.insert(destination) {
            // It goes first, as the one that stays may come to equal it.
            edits.push(Edit::remove(binding.clone()));
        } else if !is_weight(&binding.routing_key, design.rabbitmq.profile()) {
            changes.push(Edit::change(binding, |it: &mut BindingSpec| it.routing_key = USUAL_WEIGHT.into()));
        }
    }
    edits.extend(changes);
    edits
}
