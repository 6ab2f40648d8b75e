//! The index of a direct exchange: binding keys are compared whole, byte for byte.

use std::rc::Rc;

use crate::{
    amqp::Name,
    broker::Binding,
    shared_map::{SharedMap, SharedSet},
};

#[derive(Clone, Debug, Default)]
pub(super) struct KeyIndex(SharedMap<Name, SharedSet<Rc<Binding>>>);

impl KeyIndex {
    pub fn insert(&mut self, binding: Rc<Binding>) {
        self.0.get_or_default(binding.key.clone()).insert(binding);
    }

    pub fn remove(&mut self, binding: &Binding) {
        if let Some(same_key) = self.0.get_mut(&binding.key) {
            same_key.remove(binding);
            if same_key.is_empty() {
                self.0.remove(&binding.key);
            }
        }
    }

    pub fn find(&self, key: &Name, found: impl FnMut(&Rc<Binding>)) {
        if let Some(same_key) = self.0.get(key) {
            same_key.iter().for_each(found);
        }
    }
}
