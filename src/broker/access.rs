//! Users, and what each may do in a virtual host.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Broker, Exchange, Pattern};
use crate::amqp::{ChannelId, Fault, Millis, Name, Resource, Right, Table};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(super) struct User {
    pub password: Option<Name>,
    pub tags: Vec<Name>,
}

impl User {
    pub fn accepts(&self, password: &Name) -> bool {
        !password.is_empty() && self.password.as_ref() == Some(password)
    }
}

/// The names of the queues and exchanges that a user has each right to.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Permissions {
    pub configure: Pattern,
    pub write: Pattern,
    pub read: Pattern,
}

/// The keys that a user may publish with and bind by, on one topic exchange.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct TopicPermissions {
    pub write: Pattern,
    pub read: Pattern,
}

impl Permissions {
    pub fn full() -> Self {
        let anything = Pattern::new(".*").expect("the pattern is well formed");
        Self { configure: anything.clone(), write: anything.clone(), read: anything }
    }
}

/// An empty pattern allows only the empty text, where a regular expression would match anything.
fn allows(pattern: &Pattern, text: &str) -> bool {
    if pattern.as_str().is_empty() { text.is_empty() } else { pattern.is_found_in(text) }
}

/// A right to a resource, or to one key of a topic exchange.
type Grant = (Right, Resource, Option<Name>);

/// A busy channel remembers its latest grants, and so does not notice that they were withdrawn.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(super) struct GrantCache {
    resources: VecDeque<Grant>,
    topics: VecDeque<Grant>,
    last_busy: Millis,
}

impl GrantCache {
    const SIZE: usize = 12;
    const FORGETS_AFTER: Millis = 1000;

    pub fn note_activity(&mut self, now: Millis) {
        if now - self.last_busy > Self::FORGETS_AFTER {
            *self = Self::default();
        }
        self.last_busy = now;
    }

    fn recent(&mut self, (_, _, key): &Grant) -> &mut VecDeque<Grant> {
        if key.is_some() { &mut self.topics } else { &mut self.resources }
    }
}

impl Broker {
    /// Tells whether the user has a password, if there is such a user.
    pub fn has_password(&self, user: &Name) -> Option<bool> {
        self.users.get(user).map(|account| account.password.is_some())
    }

    pub(super) fn require(&mut self, channel: ChannelId, right: Right, on: Resource) -> Result<(), Fault> {
        self.require_grant(channel, (right, on.with_permission_name(), None))
    }

    /// Checks that the channel may ask whether the queue or the exchange exists.
    pub(super) fn require_to_ask(&mut self, channel: ChannelId, resource: Resource) -> Result<(), Fault> {
        let remembered = &self.channels[&channel].grants.resources;
        let is_allowed = !self.profile.passive_declare_needs_a_right
            || remembered.iter().any(|(_, granted, _)| *granted == resource)
            || [Right::Read, Right::Write, Right::Configure]
                .into_iter()
                .any(|right| self.require(channel, right, resource.clone()).is_ok());
        if is_allowed {
            return Ok(());
        }
        Err(Fault::PassiveRefused { user: self.connections[&channel.connection].user.clone(), resource })
    }

    /// Naming a dead-letter or an alternate exchange takes the rights to move messages there.
    pub(super) fn require_onward(
        &mut self,
        channel: ChannelId,
        resource: Resource,
        arguments: &Table,
        argument: &'static str,
    ) -> Result<(), Fault> {
        let Some(value) = arguments.get(argument) else { return Ok(()) };
        let Some(name) = value.as_text() else {
            return Err(Fault::ExchangeArgumentType { resource, argument, found: value.type_name() });
        };
        let exchange = resource.address().sibling(&Name::clipped(name));
        self.require(channel, Right::Read, resource)?;
        self.require(channel, Right::Write, Resource::Exchange(exchange))
    }

    /// Keys are restricted only on a topic exchange for which the user has topic permissions.
    pub(super) fn require_key(
        &mut self,
        channel: ChannelId,
        right: Right,
        exchange: &Exchange,
        key: &Name,
    ) -> Result<(), Fault> {
        if !exchange.obeys_topic_permissions() {
            return Ok(());
        }
        self.require_grant(channel, (right, Resource::Exchange(exchange.address.clone()), Some(key.clone())))
    }

    fn require_grant(&mut self, channel: ChannelId, grant: Grant) -> Result<(), Fault> {
        if self.connections[&channel.connection].trust != super::Trust::None
            || self.channel_mut(channel).grants.recent(&grant).contains(&grant)
        {
            return Ok(());
        }
        let user = &self.connections[&channel.connection].user;
        if !self.is_granted(user, &grant) {
            let (right, resource, key) = grant;
            return Err(Fault::AccessRefused { user: user.clone(), right, resource, key });
        }
        let recent = self.channel_mut(channel).grants.recent(&grant);
        recent.truncate(GrantCache::SIZE - 1);
        recent.push_front(grant);
        Ok(())
    }

    fn is_granted(&self, user: &Name, (right, resource, key): &Grant) -> bool {
        let address = resource.address();
        let vhost = &self.vhosts[&address.vhost];
        let Some(key) = key else {
            return vhost.permissions.get(user).is_some_and(|permissions| match right {
                Right::Configure => allows(&permissions.configure, &address.name),
                Right::Write => allows(&permissions.write, &address.name),
                Right::Read => allows(&permissions.read, &address.name),
            });
        };
        vhost.topic_permissions.get(&address.name).and_then(|users| users.get(user)).is_none_or(
            |permissions| {
                let template = if *right == Right::Write { &permissions.write } else { &permissions.read };
                let filled = template.as_str().replace("{username}", &escaped(user));
                self.pattern_cache
                    .compile(&filled.replace("{vhost}", &escaped(&address.vhost)))
                    .is_ok_and(|pattern| allows(&pattern, key))
            },
        )
    }
}

fn escaped(name: &str) -> String {
    name.chars()
        .flat_map(|character| character.is_ascii_punctuation().then_some('\\').into_iter().chain([character]))
        .collect()
}
