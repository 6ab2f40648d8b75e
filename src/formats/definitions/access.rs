//! Reading virtual hosts, users and permissions.

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::PAD},
};
use serde_json::Value as Json;

use super::{
    entries::{Entry, Parsed},
    reader::Importer,
};
use crate::{
    amqp::{Name, secret},
    sim::{
        About, NoteKind, Part, PartId, PermissionSpec, TopicPermissionSpec, UserSpec, VhostSpec,
        default_vhost,
    },
};

/// Erlang skips white space in Base64, and spare bits at the end too.
pub(super) fn decode_hash(hash: &str) -> Option<Vec<u8>> {
    let reader = GeneralPurpose::new(&alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
    reader.decode(hash.split_ascii_whitespace().collect::<String>()).ok()
}

impl Importer {
    pub(super) fn vhost(&mut self, entry: &mut Entry) -> Parsed<About> {
        let name = entry.name("name")?;
        let about = About::Vhost(name.clone());
        // RabbitMQ reads this one only from `metadata`.
        let misplaced = entry.take("default_queue_type").filter(|it| it != "classic" && it != "undefined");
        entry.flatten("metadata");
        let kind: Option<Name> = entry.optional("default_queue_type")?;
        if kind.is_none() && misplaced.is_some() {
            self.note(&about, NoteKind::Ignored, &["default_queue_type"]);
        }
        if entry.has_limits() {
            self.misplaced_limits.insert(name.clone());
        }
        let mut description = entry.optional::<String>("description")?.unwrap_or_default();
        if self.reveals_a_secret(&description) {
            description = secret::MARK.into();
            entry.had_a_secret = true;
        }
        // Older brokers export this word for a virtual host that has no type of its own.
        let default_queue_type = kind.filter(|it| it.as_str() != "undefined");
        let vhost = VhostSpec {
            name,
            description: description.into(),
            tags: entry.tags()?,
            default_queue_type,
            ..VhostSpec::default()
        };
        for setting in ["tracing", "protected_from_deletion"] {
            if entry.take(setting).is_some_and(|it| it == true) {
                self.note(&about, NoteKind::Parameter, &[setting]);
            }
        }
        self.lists_default_vhost |= vhost.name == default_vhost();
        if vhost != (VhostSpec { name: default_vhost(), ..VhostSpec::default() }) {
            self.add(vhost);
        }
        Ok(about)
    }

    fn reveals_a_secret(&self, description: &str) -> bool {
        let is_whole = |(at, password): (usize, &str)| {
            let is_letter = |it: char| it.is_ascii_alphanumeric();
            !description[..at].ends_with(is_letter)
                && !description[at + password.len()..].starts_with(is_letter)
        };
        secret::prose_reveals_a_secret(description)
            || self.passwords.iter().any(|password| description.match_indices(password).any(is_whole))
    }

    pub(super) fn user(&mut self, entry: &mut Entry) -> Parsed<About> {
        let (has_password, has_hash) = (entry.has("password"), entry.has("password_hash"));
        let has_tags = entry.has("tags") || entry.has("administrator");
        let [password, hash] = ["password", "password_hash"].map(|field| entry.take(field));
        let [password, hash] = [&password, &hash].map(|it| it.as_ref().and_then(Json::as_str));
        entry.take("hashing_algorithm");
        let name = entry.name("name");
        for secret in [password, hash].into_iter().flatten().filter(|it| !it.is_empty()) {
            // A description may well name a user, such as `guest`, whose password is its name.
            self.passwords.extend((name.as_deref() != Ok(secret)).then(|| secret.into()));
            self.note(&About::File, NoteKind::Passwords, &[]);
        }
        let (name, tags) = (name?, entry.tags()?);
        let about = About::User(name.clone());
        let flaws = [
            (has_password && has_hash, NoteKind::TwoPasswords),
            (has_hash && hash.and_then(decode_hash).is_none(), NoteKind::BadHash),
            (!has_tags, NoteKind::NoTags),
        ];
        flaws.into_iter().filter(|(is_so, _)| *is_so).for_each(|(_, kind)| self.note(&about, kind, &[]));
        if entry.has_limits() {
            self.note(&about, NoteKind::Limits, &[]);
        }
        match self.find(&PartId::User(name.clone())) {
            Some(Part::User(known)) => known.tags = tags,
            _ => _ = self.add(UserSpec { name, tags, ..UserSpec::default() }),
        }
        Ok(about)
    }

    pub(super) fn permission(&mut self, entry: &mut Entry) -> Parsed<About> {
        let (user, vhost) = (entry.name("user")?, entry.vhost()?);
        let (configure, write, read) =
            (entry.required("configure")?, entry.required("write")?, entry.required("read")?);
        Ok(self.grant(user, |user| {
            user.permissions.retain(|it| it.vhost != vhost);
            user.permissions.push(PermissionSpec { vhost, configure, write, read });
        }))
    }

    pub(super) fn topic_permission(&mut self, entry: &mut Entry) -> Parsed<About> {
        let (user, vhost, exchange) = (entry.name("user")?, entry.vhost()?, entry.required("exchange")?);
        let (write, read) = (entry.required("write")?, entry.required("read")?);
        let new = TopicPermissionSpec { vhost, exchange, write, read };
        Ok(self.grant(user, |user| {
            user.topic_permissions.retain(|it| (&it.vhost, &it.exchange) != (&new.vhost, &new.exchange));
            user.topic_permissions.push(new);
        }))
    }

    fn grant(&mut self, name: Name, grant: impl FnOnce(&mut UserSpec)) -> About {
        let about = About::User(name.clone());
        match self.find(&PartId::User(name)) {
            Some(Part::User(user)) => grant(user),
            _ => self.note(&about, NoteKind::NoUser, &[]),
        }
        about
    }
}
