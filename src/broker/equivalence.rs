//! Declaring again changes nothing, so the new declaration has to agree with the first.

use crate::amqp::{Fault, Resource, Setting, Table, Value};

pub(super) struct Equivalence(pub Resource);

impl Equivalence {
    pub fn flag(&self, field: &'static str, received: bool, current: bool) -> Result<(), Fault> {
        self.value(field, Some(&Value::Bool(received)), Some(&Value::Bool(current)))
    }

    pub fn argument(&self, name: &'static str, received: &Table, current: &Table) -> Result<(), Fault> {
        self.value(name, received.get(name), current.get(name))
    }

    pub fn value(
        &self,
        field: &'static str,
        received: Option<&Value>,
        current: Option<&Value>,
    ) -> Result<(), Fault> {
        if received == current {
            return Ok(());
        }
        let shown = if received.is_some() && current.is_some() { Setting::Plain } else { Setting::Typed };
        let setting = |value: Option<&Value>| Box::new(value.cloned().map_or(Setting::Absent, shown));
        Err(Fault::Inequivalent {
            resource: self.0.clone(),
            field,
            received: setting(received),
            current: setting(current),
        })
    }
}
