//! Reading virtual hosts, users and permissions.

use super::{
    entries::{Entry, Parsed},
    reader::Reader,
    secrets,
};
use crate::{
    amqp::Name,
    broker::QueueKind,
    sim::{
        About, Part, PartId, PermissionSpec, Remark, TopicPermissionSpec, UserSpec, VhostSpec, default_vhost,
    },
};

impl Reader {
    pub(super) fn vhost(&mut self, entry: &mut Entry) -> Parsed<About> {
        let name = entry.name("name")?;
        let about = About::Vhost(name.clone());
        // RabbitMQ reads this one only from `metadata`.
        let misplaced = entry.take("default_queue_type").filter(|it| it != "classic" && it != "undefined");
        entry.unfold("metadata");
        let kind: Option<Name> = entry.optional("default_queue_type")?;
        if kind.is_none() && misplaced.is_some() {
            self.note(&about, Remark::Ignored, &["default_queue_type"]);
        }
        if entry.has_limits() {
            self.note(&about, Remark::Limits, &[]);
        }
        let mut description = Name::clipped(&entry.optional::<String>("description")?.unwrap_or_default());
        if secrets::may_tell_a_secret(&description)
            || self.passwords.iter().any(|it| description.contains(it))
        {
            (description, entry.redacted) = (Name::default(), true);
        }
        let default_queue_type = kind.filter(|it| QueueKind::named(it) != Some(QueueKind::Classic));
        let vhost = VhostSpec { name, description, tags: entry.tags()?, default_queue_type };
        for setting in ["tracing", "protected_from_deletion"] {
            if entry.take(setting).is_some_and(|it| it == true) {
                self.note(&about, Remark::Parameter, &[setting]);
            }
        }
        if vhost != (VhostSpec { name: default_vhost(), ..VhostSpec::default() }) {
            self.add(vhost);
        }
        Ok(about)
    }

    pub(super) fn user(&mut self, entry: &mut Entry) -> Parsed<About> {
        let secrets = ["password", "password_hash"].map(|field| entry.take(field));
        for secret in secrets.iter().flatten().filter_map(|it| it.as_str()).filter(|it| !it.is_empty()) {
            self.passwords.push(secret.into());
            self.note(&About::File, Remark::Passwords, &[]);
        }
        entry.take("hashing_algorithm");
        let (name, tags) = (entry.name("name")?, entry.tags()?);
        let about = About::User(name.clone());
        if entry.has_limits() {
            self.note(&about, Remark::Limits, &[]);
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
        let new = TopicPermissionSpec {
            vhost,
            exchange,
            write: entry.required("write")?,
            read: entry.required("read")?,
        };
        Ok(self.grant(user, |user| {
            user.topic_permissions.retain(|it| (&it.vhost, &it.exchange) != (&new.vhost, &new.exchange));
            user.topic_permissions.push(new);
        }))
    }

    fn grant(&mut self, name: Name, grant: impl FnOnce(&mut UserSpec)) -> About {
        let about = About::User(name.clone());
        match self.find(&PartId::User(name)) {
            Some(Part::User(user)) => grant(user),
            _ => self.note(&about, Remark::NoUser, &[]),
        }
        about
    }
}
