//! From definitions to a scenario and its import report.

use std::collections::HashMap;

use super::{
    Document, LAB_SECTION,
    entries::{Entry, Parsed},
    validator,
};
use crate::{
    amqp::{
        Address, Name,
        secret::{Keep, hide_in_text},
    },
    broker::Version,
    formats::{json, scenario::Unreadable},
    shared_map::SharedSet,
    sim::{About, Limit, Note, NoteKind, Part, PartId, Scenario, UserSpec, VhostSpec, default_vhost},
};

/// In these fields an export says something about itself.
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
type ReadEntry = fn(&mut Importer, &mut Entry) -> Parsed<About>;

/// The sections are read in this order.
const SECTIONS: [(&str, ReadEntry); 10] = [
    ("users", Importer::user),
    ("vhosts", Importer::vhost),
    ("permissions", Importer::permission),
    ("topic_permissions", Importer::topic_permission),
    ("global_parameters", Importer::global_parameter),
    ("policies", Importer::policy),
    ("exchanges", Importer::exchange),
    ("queues", Importer::queue),
    ("bindings", Importer::binding),
    ("parameters", Importer::parameter),
];

pub(super) fn is_section(name: &str) -> bool {
    SECTIONS.iter().any(|(section, _)| *section == name)
}

#[derive(Default)]
pub(super) struct Importer {
    pub version: Version,
    /// The parts are in the file's order.
    pub parts: Vec<Part>,
    places: HashMap<PartId, usize>,
    notes: SharedSet<Note>,
    /// The passwords are kept only so that no description repeats one.
    pub passwords: Vec<String>,
    pub inert_policy_keys: SharedSet<Name>,
    /// These virtual hosts have limits only where RabbitMQ's import does not look for them.
    pub misplaced_limits: SharedSet<Name>,
    pub lists_default_vhost: bool,
    /// It is true if an exchange has the field `internal`, which `rabbitmqctl` never writes.
    pub tells_what_is_internal: bool,
    /// It is true if any entry says which virtual host it is in.
    names_vhosts: bool,
    /// These sections have entries that name no virtual host.
    without_vhost: SharedSet<&'static str>,
}

/// Returns what a newly installed broker would have after importing the file, if it went on after each refusal.
/// That broker is of this version, or else of the one that the file names.
pub fn read(document: &Document, version: Option<Version>) -> Result<Scenario, Unreadable> {
    let version = version.unwrap_or_else(|| stated_version(document));
    let mut reader = Importer { version, ..Importer::default() };
    reader.add(UserSpec::guest());
    reader.preamble(document);
    reader.sections(document)?;
    for vhost in std::mem::take(&mut reader.misplaced_limits) {
        reader.note(&About::Vhost(vhost), NoteKind::Ignored, &["limits"]);
    }
    let is_of_rabbitmqctl = document.field("rabbitmq_version").is_some()
        && document.field("product_name").is_none()
        && document.field(LAB_SECTION).is_none()
        && !reader.tells_what_is_internal;
    if is_of_rabbitmqctl {
        reader.add_omitted_exchanges();
    }
    let used_vhosts = reader.used_vhosts();
    reader.note_what_a_whole_broker_lacks(document, &used_vhosts)?;
    reader.add_unlisted_vhosts(&used_vhosts);

    let Importer { parts, mut notes, inert_policy_keys, .. } = reader;
    let inert_policy_keys: Vec<_> = inert_policy_keys.into_iter().collect();
    let unvalidated = Scenario::of_parts(parts.iter().cloned());
    unvalidated.check_size().map_err(Unreadable::Inconsistent)?;
    let (mut scenario, refusals) =
        validator::validate(version, parts, inert_policy_keys, &unvalidated.pattern_cache);
    notes.extend(refusals);
    scenario.import_report = notes.into_iter().collect();
    scenario.check().map_err(Unreadable::Inconsistent)?;
    Ok(scenario)
}

fn stated_version(document: &Document) -> Version {
    let release = document.field("rabbitmq_version").or_else(|| document.field("rabbit_version"));
    release.map_or_else(Version::default, |it| Version::nearest(it.get().trim_matches('"')))
}

fn is_free_of_secrets(note: &Note) -> bool {
    let text = json::compact(note);
    hide_in_text(&text, Keep::Nothing) == text
}

impl Importer {
    fn sections(&mut self, document: &Document) -> Result<(), Unreadable> {
        let (mut first_fault, mut any_read) = (None, false);
        for (section, read) in SECTIONS {
            let entries = document.entries(section)?;
            Limit::Topology.check(entries.len() as u64).map_err(Unreadable::Inconsistent)?;
            if document.is_null(section) {
                self.note(&About::File, NoteKind::Null, &[section]);
            }
            for raw in entries {
                let outcome = Entry::parse(raw).and_then(|mut entry| {
                    let about = read(self, &mut entry)?;
                    self.note_assumptions(section, &about, &entry);
                    Ok(())
                });
                any_read |= outcome.is_ok();
                let Err(cause) = outcome.map_err(|it| hide_in_text(&it, Keep::Nothing)) else { continue };
                let (line, column) = document.place(raw.get());
                let details = [section, &line.to_string(), &column.to_string(), &cause];
                self.note(&About::File, NoteKind::Malformed, &details);
                first_fault.get_or_insert_with(|| document.malformed(raw, format!("{section}: {cause}")));
            }
        }
        // Then it is some other JSON, which only happens to have a list of users or queues.
        first_fault.filter(|_| !any_read).map_or(Ok(()), Err)
    }

    fn note_assumptions(&mut self, section: &'static str, about: &About, entry: &Entry) {
        entry.assumed.iter().for_each(|details| self.note(about, NoteKind::Assumed, details));
        self.note_ignored(about, entry.unread());
        if entry.had_a_secret {
            self.note(about, NoteKind::SecretHidden, &[]);
        }
        if entry.has_null_arguments {
            self.note(about, NoteKind::Null, &["arguments"]);
        }
        self.names_vhosts |= entry.names_its_vhost == Some(true);
        self.without_vhost.extend((entry.names_its_vhost == Some(false)).then_some(section));
    }

    pub fn note_ignored<'a>(&mut self, about: &About, fields: impl Iterator<Item = &'a str>) {
        let fields: Vec<_> = fields.collect();
        if !fields.is_empty() {
            self.note(about, NoteKind::Ignored, &fields);
        }
    }

    fn preamble(&mut self, document: &Document) {
        let unknown = document.field_names().filter(|it| !is_section(it) && !PREAMBLE.contains(it));
        self.note_ignored(&About::File, unknown);
        let field = |name| serde_json::from_str::<serde_json::Value>(document.field(name)?.get()).ok();
        if let Some(name) = field("original_vhost_name").as_ref().and_then(|it| it.as_str())
            && name != Address::DEFAULT_VHOST
        {
            self.note(&About::File, NoteKind::MovedToDefault, &[name]);
        }
        if field("limits").is_some_and(|it| it.as_object().is_some_and(|it| !it.is_empty())) {
            self.misplaced_limits.insert(default_vhost());
        }
        // The lab's own exports carry the report of the import that they came from.
        let lab_section = document.field(LAB_SECTION).and_then(|it| Document::parse(it.get()).ok());
        let report = lab_section.and_then(|section| section.field("import_report"));
        let notes = report.and_then(|report| serde_json::from_str::<Vec<Note>>(report.get()).ok());
        self.notes.extend(notes.into_iter().flatten().filter(is_free_of_secrets));
    }

    /// An export of one virtual host is imported into one that exists, so it needs none of this.
    fn note_what_a_whole_broker_lacks(
        &mut self,
        document: &Document,
        used_vhosts: &SharedSet<Name>,
    ) -> Result<(), Unreadable> {
        let has_users = !document.entries("users")?.is_empty();
        if !has_users && !self.names_vhosts && document.entries("vhosts")?.is_empty() {
            return Ok(());
        }
        let sections = Vec::from_iter(self.without_vhost.clone());
        if !sections.is_empty() {
            self.note(&About::File, NoteKind::NoVhostField, &sections);
        }
        // The lab's own exports say so themselves.
        if document.field(LAB_SECTION).is_some() {
            return Ok(());
        }
        if !has_users {
            self.note(&About::File, NoteKind::NoUsersAtBoot, &[]);
        }
        if !self.lists_default_vhost && used_vhosts.contains(&default_vhost()) {
            self.note(&About::File, NoteKind::NoVhostAtBoot, &[]);
        }
        Ok(())
    }

    /// Returns the virtual hosts that the file's entries name.
    fn used_vhosts(&self) -> SharedSet<Name> {
        let guest = UserSpec::guest();
        let mut named = SharedSet::new();
        for part in &self.parts {
            named.extend(part.vhost().cloned());
            let Part::User(user) = part else { continue };
            // `guest` has its first permissions from the broker, not from the file.
            let from_the_broker = if user.name == guest.name { &guest.permissions[..] } else { &[] };
            let granted = user.permissions.iter().filter(|it| !from_the_broker.contains(it));
            named.extend(granted.map(|it| it.vhost.clone()));
            named.extend(user.topic_permissions.iter().map(|it| it.vhost.clone()));
        }
        named
    }

    /// RabbitMQ wants them to be there already, as they may well be on the broker that the file is for.
    fn add_unlisted_vhosts(&mut self, used: &SharedSet<Name>) {
        for name in used.iter().filter(|name| **name != default_vhost()) {
            if self.find(&PartId::Vhost(name.clone())).is_none() {
                self.note(&About::Vhost(name.clone()), NoteKind::Unlisted, &[]);
                self.add(VhostSpec { name: name.clone(), ..VhostSpec::default() });
            }
        }
    }

    pub fn note(&mut self, about: &About, kind: NoteKind, details: &[&str]) {
        let details = details.iter().map(|it| Name::clipped(&hide_in_text(it, Keep::Nothing))).collect();
        self.notes.insert(Note { kind, about: about.clone(), details });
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
                self.note(&about, NoteKind::Repeated, &[]);
            }
        }
        about
    }
}
