//! The `rabbitmqctl` commands that give the broker a scenario's virtual hosts, users and policies.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{
    Event, NodeId, Part, PolicySpec, Simulation, TopicPermissionSpec, UserSpec, VhostSpec, default_vhost,
    editing::Change,
};
use crate::{
    amqp::{Address, Login, Name},
    broker::{
        Command, Fact, Operation, Pattern, Permissions, Policy, QueueKind, Refusal, StandIn,
        TopicPermissions, VhostMetadata,
    },
};

/// A command that changes the run but not the scenario. Links hold these, so none carries a password.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum CtlAction {
    /// The user's clients know the new one.
    ChangePassword(Name),
    ClearPassword(Name),
    PurgeQueue(Address),
    /// It deletes a queue that the broker has and the scenario does not.
    DeleteQueue(Address),
    CloseConnections {
        vhost: Option<Name>,
        user: Option<Name>,
        explanation: Name,
    },
}

/// Scenarios hold no passwords, so every user has the one that `guest` starts with.
pub(super) fn password() -> Name {
    Login::guest().password
}

impl Simulation {
    fn pattern(&self, source: &str) -> Result<Pattern, Refusal> {
        self.scenario.pattern_cache.compile(source).map_err(|why| Refusal::BadPattern(source.into(), why))
    }

    /// Gives the event that tells of the command, unless the broker refuses it.
    pub(super) fn run_ctl(&mut self, ctl_action: &CtlAction) -> Option<Event> {
        self.control(Ok(match ctl_action.clone() {
            CtlAction::ChangePassword(user) => Command::SetPassword { user, password: Some(password()) },
            CtlAction::ClearPassword(user) => Command::SetPassword { user, password: None },
            CtlAction::PurgeQueue(queue) => Command::PurgeQueue { queue },
            CtlAction::DeleteQueue(queue) => {
                Command::DeleteQueue { queue, if_unused: false, if_empty: false }
            }
            CtlAction::CloseConnections { vhost, user, explanation } => {
                Command::CloseConnections { vhost, user, explanation }
            }
        }));
        self.network
            .facts_so_far()
            .find(|fact| matches!(fact, Fact::Administered(_)))
            .cloned()
            .map(Event::Broker)
    }

    /// Makes a newly installed broker into the scenario's.
    pub(super) fn set_up_administration(&mut self) {
        let (scenario, guest) = (self.scenario.clone(), UserSpec::guest());
        let policy_keys = scenario.inert_policy_keys.iter().cloned().map(StandIn::PolicyKey);
        policy_keys.for_each(|stand_in| self.network.operate(Operation::StandIn(stand_in)));
        scenario.vhosts.iter().for_each(|vhost| self.put_vhost(vhost));
        for user in scenario.users.iter().filter(|user| **user != guest) {
            self.put_user(Some(&guest).filter(|guest| guest.name == user.name), user);
        }
        if scenario.user(&guest.name).is_none() {
            self.control(Ok(Command::DeleteUser { user: guest.name }));
        }
        scenario.policies.iter().for_each(|policy| self.put_policy(policy));
    }

    pub(super) fn administer(&mut self, changes: &[Change]) {
        for (old, new) in changes {
            if let Some(Part::Vhost(vhost)) = old
                && !vhost.limits.is_empty()
            {
                self.control(Ok(Command::SetVhostLimits { vhost: vhost.name.clone(), limits: None }));
            }
            if let Some(Part::Vhost(vhost)) = new {
                self.put_vhost(vhost);
            }
        }
        for change in changes {
            match change {
                (Some(Part::User(old)), Some(Part::User(new))) => self.put_user(Some(old), new),
                (_, Some(Part::User(new))) => self.put_user(None, new),
                (_, Some(Part::Policy(policy))) => self.put_policy(policy),
                _ => {}
            }
        }
    }

    pub(super) fn remove_administration(&mut self, changes: &[Change]) {
        let gone = || changes.iter().filter(|(_, new)| new.is_none()).filter_map(|(old, _)| old.clone());
        for part in gone() {
            match part {
                Part::User(user) => self.control(Ok(Command::DeleteUser { user: user.name })),
                Part::Policy(PolicySpec { vhost, tier, name, .. }) => {
                    self.control(Ok(Command::ClearPolicy { vhost, tier, name }));
                }
                _ => {}
            }
        }
        for part in gone() {
            match part {
                Part::Vhost(VhostSpec { name, .. }) if name == default_vhost() => {
                    self.put_vhost(&VhostSpec { name, ..VhostSpec::default() });
                }
                Part::Vhost(vhost) => self.control(Ok(Command::DeleteVhost { vhost: vhost.name })),
                _ => {}
            }
        }
    }

    /// They are set once the exchanges are there, and again when one is declared anew, since the broker
    /// forgets those of an exchange that is deleted.
    pub(super) fn update_topic_permissions(&mut self, changes: &[Change]) {
        let changed: Vec<_> = changes.iter().filter_map(|(_, new)| new.as_ref()).map(Part::id).collect();
        for user in &self.scenario.clone().users {
            for it in &user.topic_permissions {
                let exchange = NodeId::Exchange(Address::new(&it.vhost, &it.exchange));
                if changed.contains(&user.id()) || changed.contains(&exchange.into()) {
                    self.put_topic_permission(&user.name, it);
                }
            }
        }
    }

    /// The broker forgets those of a deleted exchange. If the scenario kept them, they would come back with the next
    /// change to their user, and setting them again would change nothing.
    pub(super) fn forget_topic_permissions(&mut self, exchange: &Address) {
        let is_on_it = |it: &TopicPermissionSpec| it.vhost == exchange.vhost && it.exchange == exchange.name;
        if self.scenario.users.iter().any(|user| user.topic_permissions.iter().any(is_on_it)) {
            for user in &mut Rc::make_mut(&mut self.scenario).users {
                user.topic_permissions.retain(|it| !is_on_it(it));
            }
        }
    }

    pub(super) fn set_up_topic_permissions(&mut self) {
        for user in &self.scenario.clone().users {
            user.topic_permissions.iter().for_each(|it| self.put_topic_permission(&user.name, it));
        }
    }

    pub(super) fn put_topic_permission(&mut self, user: &Name, spec: &TopicPermissionSpec) {
        self.control(self.pattern(&spec.write).and_then(|write| {
            let permissions = TopicPermissions { write, read: self.pattern(&spec.read)? };
            let (vhost, exchange) = (spec.vhost.clone(), spec.exchange.clone());
            Ok(Command::SetTopicPermissions { vhost, user: user.clone(), exchange, permissions })
        }));
    }

    fn put_vhost(&mut self, spec: &VhostSpec) {
        let VhostSpec { name, description, tags, default_queue_type, limits: _ } = spec.clone();
        let metadata = VhostMetadata {
            description: Some(Name::clipped(&description)),
            tags: Some(tags),
            default_queue_type: default_queue_type.or_else(|| Some(QueueKind::Classic.name().into())),
        };
        self.control(Ok(Command::AddVhost { vhost: name, metadata }));
    }

    /// They come after the topology, as a broker keeps the queues that it had before it got a limit.
    pub(super) fn put_limits(&mut self, spec: &VhostSpec) {
        if !spec.limits.is_empty() {
            let (vhost, limits) = (spec.name.clone(), Some(spec.limits.clone()));
            self.control(Ok(Command::SetVhostLimits { vhost, limits }));
        }
    }

    fn put_user(&mut self, old: Option<&UserSpec>, new: &UserSpec) {
        let user = || new.name.clone();
        if old.is_none() {
            self.control(Ok(Command::AddUser { user: user(), password: password() }));
        }
        self.control(Ok(Command::SetTags { user: user(), tags: new.tags.clone() }));
        for held in old.iter().flat_map(|old| &old.permissions) {
            self.control(Ok(Command::ClearPermissions { vhost: held.vhost.clone(), user: user() }));
        }
        for held in old.iter().flat_map(|old| &old.topic_permissions) {
            let vhost = held.vhost.clone();
            self.control(Ok(Command::ClearTopicPermissions { vhost, user: user(), exchange: None }));
        }
        for it in &new.permissions {
            self.control(self.pattern(&it.configure).and_then(|configure| {
                let permissions =
                    Permissions { configure, write: self.pattern(&it.write)?, read: self.pattern(&it.read)? };
                Ok(Command::SetPermissions { vhost: Some(it.vhost.clone()), user: user(), permissions })
            }));
        }
    }

    fn put_policy(&mut self, spec: &PolicySpec) {
        let PolicySpec { name, vhost, tier, pattern: source, apply_to, priority, definition } = spec.clone();
        self.control(self.pattern(&source).map(|pattern| Command::SetPolicy {
            vhost,
            policy: Rc::new(Policy { name, tier, pattern, apply_to, priority, definition }),
        }));
    }

    fn control(&mut self, command: Result<Command, Refusal>) {
        match command {
            Ok(command) => self.network.operate(Operation::Ctl(command)),
            Err(refusal) => self.network.report(Fact::CommandRefused(refusal)),
        }
    }
}
