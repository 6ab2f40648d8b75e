//! Reading exchanges, queues and bindings.

use super::{
    entries::{Entry, Parsed},
    reader::Importer,
};
use crate::{
    amqp::{Address, Name, Value, secret::Keep},
    broker::{ExchangeKind, QUEUE_TYPE, QueueKind, is_reserved},
    shared_map::SharedSet,
    sim::{About, BindingSpec, DestinationType, ExchangeSpec, NodeId, NoteKind, Part, QueueSpec},
};

impl Importer {
    pub(super) fn exchange(&mut self, entry: &mut Entry) -> Parsed<About> {
        let address = Address { name: entry.required("name")?, vhost: entry.vhost()? };
        let type_name: Name = entry.or_assume("type", "direct")?;
        let kind = ExchangeKind::named(&type_name, self.version.profile());
        self.tells_what_is_internal |= entry.has("internal");
        let exchange = ExchangeSpec {
            unknown_type: kind.is_none().then_some(type_name),
            durable: entry.flag("durable", true)?,
            auto_delete: entry.flag("auto_delete", false)?,
            internal: entry.flag("internal", false)?,
            arguments: entry.arguments(Keep::Nothing)?,
            ..ExchangeSpec::new(address, kind.unwrap_or(ExchangeKind::Unknown))
        };
        Ok(self.add(exchange))
    }

    pub(super) fn queue(&mut self, entry: &mut Entry) -> Parsed<About> {
        let queue = QueueSpec {
            durable: entry.flag("durable", true)?,
            auto_delete: entry.flag("auto_delete", false)?,
            arguments: entry.arguments(Keep::Nothing)?,
            ..QueueSpec::durable(entry.address()?)
        };
        // `rabbitmqctl` exports this field, but an import goes by the argument alone.
        let stated = entry.optional::<Name>("type")?;
        let declared =
            queue.arguments.get(QUEUE_TYPE).and_then(Value::as_text).unwrap_or(QueueKind::Classic.name());
        let is_overruled = stated.is_some_and(|it| !it.contains(declared));
        let is_exclusive = entry.take("exclusive").is_some_and(|it| it == true);
        let about = self.add(queue);
        let ignored = [is_overruled.then_some("type"), is_exclusive.then_some("exclusive")];
        self.note_ignored(&about, ignored.into_iter().flatten());
        Ok(about)
    }

    pub(super) fn binding(&mut self, entry: &mut Entry) -> Parsed<About> {
        let key: Option<Name> = entry.optional("routing_key")?;
        let binding = BindingSpec {
            vhost: entry.vhost()?,
            source: entry.required("source")?,
            destination: entry.required("destination")?,
            destination_type: entry.or_assume("destination_type", "queue")?,
            routing_key: key.clone().unwrap_or_default(),
            arguments: entry.arguments(Keep::Fingerprint)?,
        };
        entry.take("properties_key");
        // Some tools list the bindings that every queue has to the default exchange.
        if binding.source.is_empty()
            && binding.destination_type == DestinationType::Queue
            && binding.routing_key == binding.destination
            && self.find(&binding.ends()[1].clone().into()).is_some()
        {
            return Ok(About::Binding(binding));
        }
        let source = self.find(&NodeId::Exchange(binding.exchange()).into());
        let ignores_keys = matches!(source, Some(Part::Exchange(it)) if !it.kind.reads_routing_key());
        if key.is_none() && !ignores_keys {
            self.note(&About::Binding(binding.clone()), NoteKind::Keyless, &[]);
        }
        Ok(self.add(binding))
    }

    /// `rabbitmqctl export_definitions` leaves out internal exchanges, and keeps their bindings. Each gets a
    /// stand-in of unknown type, so that no route through it is taken for certain.
    pub(super) fn add_omitted_exchanges(&mut self) {
        let bindings =
            self.parts.iter().filter_map(|it| if let Part::Binding(it) = it { Some(it) } else { None });
        for end in bindings.flat_map(BindingSpec::ends).collect::<SharedSet<_>>() {
            let NodeId::Exchange(address) = &end else { continue };
            let is_built_in = address.name.is_empty() || is_reserved(&address.name);
            if !is_built_in && self.find(&end.clone().into()).is_none() {
                let stand_in = ExchangeSpec::new(address.clone(), ExchangeKind::Unknown);
                let about = self.add(ExchangeSpec { internal: true, ..stand_in });
                self.note(&about, NoteKind::InternalOmitted, &[]);
            }
        }
    }
}
