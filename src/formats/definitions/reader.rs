//! From definitions to a scenario and its import report.

use serde::Deserialize;

use super::{
    Document, LAB_SECTION,
    document::SECTIONS,
    entries::{Entry, Parsed},
    secrets, sieve,
};
use crate::{
    amqp::{Address, Name},
    formats::scenario::Unreadable,
    ordered::{SortedMap, SortedSet},
    sim::{About, Limit, Note, Part, PartId, Remark, Scenario, UserSpec, VhostSpec, default_vhost},
};

/// What an export says about itself.
const PREAMBLE: [&str; 12] = [
    "rabbit_version",
    "rabbitmq_version",
    "product_name",
    "product_version",
    "rabbitmq_definition_format",
    "original_cluster_name",
    "original_vhost_name",
    "explanation",
    "description",
    "metadata",
    "limits",
    LAB_SECTION,
];

/// Reads one entry into the scenario, and tells what further notes on it are about.
type Section = fn(&mut Reader, &mut Entry) -> Parsed<About>;

#[derive(Default)]
pub(super) struct Reader {
    /// In the file's order.
    parts: Vec<Part>,
    places: SortedMap<PartId, usize>,
    notes: SortedSet<Note>,
    /// Only so that no description repeats one.
    pub passwords: Vec<String>,
    pub inert_policy_keys: SortedSet<Name>,
}

/// What a newly installed broker would have after importing the file, if it went on after each refusal.
pub fn read(document: &Document) -> Result<Scenario, Unreadable> {
    let mut reader = Reader::default();
    reader.add(UserSpec::guest());
    reader.sections(document)?;
    reader.preamble(document);
    reader.list_vhosts();

    let Reader { parts, mut notes, inert_policy_keys, .. } = reader;
    let inert_policy_keys: Vec<_> = inert_policy_keys.iter().cloned().collect();
    Scenario::of_parts(parts.iter().cloned()).check_size().map_err(Unreadable::Inconsistent)?;
    let (mut scenario, refusals) = sieve::sift(parts, inert_policy_keys);
    refusals.into_iter().for_each(|note| _ = notes.insert(note));
    scenario.import_report = notes.iter().cloned().collect();
    scenario.check().map_err(Unreadable::Inconsistent)?;
    Ok(scenario)
}

impl Reader {
    fn sections(&mut self, document: &Document) -> Result<(), Unreadable> {
        let sections: [(&str, Section); SECTIONS.len()] = [
            ("users", Self::user),
            ("vhosts", Self::vhost),
            ("permissions", Self::permission),
            ("topic_permissions", Self::topic_permission),
            ("global_parameters", Self::global_parameter),
            ("policies", Self::policy),
            ("exchanges", Self::exchange),
            ("queues", Self::queue),
            ("bindings", Self::binding),
            ("parameters", Self::parameter),
        ];
        let (mut first_fault, mut any_read) = (None, false);
        for (section, read) in sections {
            let entries = document.entries(section)?;
            Limit::Topology.check(entries.len() as u64).map_err(Unreadable::Inconsistent)?;
            for raw in entries {
                let outcome = Entry::parse(raw).and_then(|mut entry| {
                    let about = read(self, &mut entry)?;
                    self.note_liberties(&about, &entry);
                    Ok(())
                });
                any_read |= outcome.is_ok();
                let Err(cause) = outcome else { continue };
                let (line, column) = document.place(raw.get());
                self.note(
                    &About::File,
                    Remark::Malformed,
                    &[section, &line.to_string(), &column.to_string(), &cause],
                );
                first_fault.get_or_insert_with(|| document.malformed(raw, format!("{section}: {cause}")));
            }
        }
        // Then it is some other JSON, which only happens to have a list of users or queues.
        first_fault.filter(|_| !any_read).map_or(Ok(()), Err)
    }

    fn note_liberties(&mut self, about: &About, entry: &Entry) {
        entry.assumed.iter().for_each(|details| self.note(about, Remark::Assumed, details));
        self.note_ignored(about, entry.unread());
        if entry.redacted {
            self.note(about, Remark::Redacted, &[]);
        }
    }

    pub fn note_ignored<'a>(&mut self, about: &About, fields: impl Iterator<Item = &'a str>) {
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            self.note(about, Remark::Ignored, &fields);
        }
    }

    fn preamble(&mut self, document: &Document) {
        let unknown = document.field_names().filter(|it| !SECTIONS.contains(it) && !PREAMBLE.contains(it));
        self.note_ignored(&About::File, unknown);
        let field = |name| serde_json::from_str::<serde_json::Value>(document.field(name)?.get()).ok();
        if let Some(name) = field("original_vhost_name").as_ref().and_then(|it| it.as_str())
            && name != Address::DEFAULT_VHOST
        {
            self.note(&About::File, Remark::MovedToDefault, &[name]);
        }
        if field("limits").is_some_and(|it| it.as_object().is_some_and(|it| !it.is_empty())) {
            self.note(&About::Vhost(default_vhost()), Remark::Limits, &[]);
        }
        // The lab's own exports carry the report of the import that they came from.
        if let Some(mut earlier) =
            field(LAB_SECTION).and_then(|mut it| Some(it.get_mut("import_report")?.take()))
        {
            secrets::redact(&mut earlier);
            Vec::deserialize(earlier).into_iter().flatten().for_each(|note| _ = self.notes.insert(note));
        }
    }

    /// RabbitMQ wants them to be there already, as they may well be on the broker that the file is for.
    fn list_vhosts(&mut self) {
        let mut named = SortedSet::new();
        for part in &self.parts {
            let (permissions, on_topics) = match part {
                Part::User(user) => (&user.permissions[..], &user.topic_permissions[..]),
                _ => Default::default(),
            };
            let of_user = permissions.iter().map(|it| &it.vhost).chain(on_topics.iter().map(|it| &it.vhost));
            of_user.chain(part.vhost()).for_each(|vhost| _ = named.insert(vhost.clone()));
        }
        for name in named.iter().filter(|name| **name != default_vhost()) {
            if self.find(&PartId::Vhost(name.clone())).is_none() {
                self.note(&About::Vhost(name.clone()), Remark::Unlisted, &[]);
                self.add(VhostSpec { name: name.clone(), ..VhostSpec::default() });
            }
        }
    }

    pub fn note(&mut self, about: &About, remark: Remark, details: &[&str]) {
        let details: Vec<_> = details.iter().map(|it| secrets::redacted(it)).collect();
        self.notes.insert(Note::new(
            about.clone(),
            remark,
            &details.iter().map(String::as_str).collect::<Vec<_>>(),
        ));
    }

    pub fn find(&mut self, id: &PartId) -> Option<&mut Part> {
        self.places.get(id).map(|place| &mut self.parts[*place])
    }

    /// Of two exchanges or queues of one name RabbitMQ keeps the first, and of anything else the last.
    pub fn add(&mut self, part: impl Into<Part>) -> About {
        let part = part.into();
        let about = About::from(part.id());
        match self.find(&part.id()) {
            None => {
                self.places.insert(part.id(), self.parts.len());
                self.parts.push(part);
            }
            Some(earlier) if *earlier == part => {}
            Some(earlier) => {
                if part.node().is_none() {
                    *earlier = part;
                }
                self.note(&about, Remark::Repeated, &[]);
            }
        }
        about
    }
}
