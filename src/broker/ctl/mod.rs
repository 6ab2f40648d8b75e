//! What an operator does with `rabbitmqctl`.

mod list;
mod parse;
mod print;
mod prompt;
mod restrictions;

use std::rc::Rc;

pub use list::{Listing, Query, Subject};
pub use parse::Usage;
pub use print::{Printout, UnknownName};
pub use prompt::Prompt;

use super::{
    Broker, Fact, Output, PatternFault, Permissions, Policy, PolicyTier, QueueEnd, QueueKind,
    TopicPermissions, access::User, limits::check_limits, vhost::VirtualHost,
};
use crate::amqp::{Address, Closure, Fault, Name, Table};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// On a virtual host that exists, it changes what is given.
    AddVhost {
        vhost: Name,
        metadata: VhostMetadata,
    },
    UpdateVhost {
        vhost: Name,
        metadata: VhostMetadata,
    },
    /// It replaces all of the virtual host's limits or, with `None`, clears them.
    SetVhostLimits {
        vhost: Name,
        limits: Option<Table>,
    },
    DeleteVhost {
        vhost: Name,
    },
    AddUser {
        user: Name,
        password: Name,
    },
    DeleteUser {
        user: Name,
    },
    SetPassword {
        user: Name,
        password: Option<Name>,
    },
    Authenticate {
        user: Name,
        password: Name,
    },
    SetTags {
        user: Name,
        tags: Vec<Name>,
    },
    /// With no `vhost`, it sets them in every virtual host that there is now.
    SetPermissions {
        vhost: Option<Name>,
        user: Name,
        permissions: Permissions,
    },
    ClearPermissions {
        vhost: Name,
        user: Name,
    },
    SetTopicPermissions {
        vhost: Name,
        user: Name,
        exchange: Name,
        permissions: TopicPermissions,
    },
    ClearTopicPermissions {
        vhost: Name,
        user: Name,
        exchange: Option<Name>,
    },
    SetPolicy {
        vhost: Name,
        policy: Rc<Policy>,
    },
    ClearPolicy {
        vhost: Name,
        tier: PolicyTier,
        name: Name,
    },
    PurgeQueue {
        queue: Address,
    },
    DeleteQueue {
        queue: Address,
        if_unused: bool,
        if_empty: bool,
    },
    /// It closes the connections that have this virtual host and this user, where those are given.
    CloseConnections {
        vhost: Option<Name>,
        user: Option<Name>,
        explanation: Name,
    },
    /// It changes nothing, and [`Broker::list`] answers it.
    List(Query),
}

/// What is not given stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VhostMetadata {
    pub description: Option<Name>,
    pub tags: Option<Vec<Name>>,
    pub default_queue_type: Option<Name>,
}

/// Why a command changes nothing.
#[derive(Clone, Debug, PartialEq, derive_more::From, thiserror::Error)]
#[error("the command is refused: {self:?}")]
pub enum Refusal {
    UnknownCommand(String),
    UnknownOption(String, &'static Usage),
    WrongArguments(&'static Usage),
    UnknownColumn(String, Subject),
    NameTooLong(usize),
    EmptyUserName,
    /// `update_vhost_metadata` has none of its options.
    NothingToUpdate,
    UnknownQueueType(Name),
    BadPattern(String, PatternFault),
    /// An option or a policy key, and the value that it cannot have.
    BadValue(Name, String),
    /// A definition that is no JSON object, and what the JSON reader made of it.
    BadDefinition(String),
    EmptyPolicy,
    /// The policy's other keys make no sense without this one.
    NeedsPolicyKey(Name),
    UnknownPolicyKey(Name, PolicyTier),
    UnknownLimit(Name),
    /// This virtual host has no limits to clear.
    NoLimits(Name),
    NoVhost(Name),
    NoUser(Name),
    NoPolicy(Name),
    UserExists(Name),
    /// Topic permissions name this exchange.
    NoExchange(Name),
    /// A user may have at most so many.
    TooManyTags(usize),
    /// A regular expression may have at most so many bytes.
    PatternTooLong(usize),
    /// A policy has `queue-master-locator`.
    MasterLocator,
    /// What a client would have been told.
    #[from(Fault)]
    Fault(Box<Fault>),
}

impl Broker {
    pub(super) fn control(&mut self, command: Command) {
        let command = Rc::new(command);
        let start = self.outputs.len();
        match self.carry_out(&command) {
            Err(refusal) => self.tell(Fact::CommandRefused(refusal)),
            Ok(()) if matches!(*command, Command::List(_)) => {}
            // The command is told before its consequences.
            Ok(()) => self.outputs.insert(start, Output::Fact(Fact::Administered(command))),
        }
    }

    fn carry_out(&mut self, command: &Command) -> Result<(), Refusal> {
        self.check_version_limits(command)?;
        match command.clone() {
            Command::AddVhost { vhost, metadata } => self.put_vhost(vhost, metadata)?,
            Command::UpdateVhost { vhost, metadata } => {
                self.known_vhost(&vhost)?;
                self.put_vhost(vhost, metadata)?;
            }
            Command::SetVhostLimits { vhost, limits: Some(limits) } => {
                check_limits(&limits)?;
                self.known_vhost(&vhost)?.limits = Some(limits);
            }
            Command::SetVhostLimits { vhost, limits: None } => {
                self.known_vhost(&vhost)?.limits.take().ok_or(Refusal::NoLimits(vhost))?;
            }
            Command::DeleteVhost { vhost } => self.delete_vhost(vhost)?,
            Command::AddUser { user, password } => self.add_user(user, password)?,
            Command::DeleteUser { user } => self.delete_user(user),
            Command::SetPassword { user, password } => self.known_user(&user)?.password = password,
            Command::SetTags { user, tags } => self.known_user(&user)?.tags = tags,
            Command::Authenticate { user, password } => {
                self.users
                    .get(&user)
                    .filter(|account| account.accepts(&password))
                    .ok_or_else(Fault::login_refused)?;
            }
            Command::SetPermissions { vhost, user, permissions } => {
                self.known_user(&user)?;
                for vhost in vhost.map_or_else(|| self.vhosts.keys().cloned().collect(), |only| vec![only]) {
                    self.known_vhost(&vhost)?.permissions.insert(user.clone(), permissions.clone());
                }
            }
            Command::ClearPermissions { vhost, user } => {
                self.known_vhost(&vhost).map(|vhost| vhost.permissions.remove(&user)).ok();
            }
            Command::SetTopicPermissions { vhost, user, exchange, permissions } => {
                self.known_user(&user)?;
                self.known_vhost(&vhost)?
                    .topic_permissions
                    .get_or_default(exchange)
                    .insert(user, permissions);
            }
            Command::ClearTopicPermissions { vhost, user, exchange } => {
                if let Ok(vhost) = self.known_vhost(&vhost) {
                    vhost.clear_topic_permissions(&user, exchange.as_ref());
                }
            }
            Command::SetPolicy { vhost, policy } => {
                policy.check(&self.stand_ins, self.profile)?;
                let id = (policy.tier, policy.name.clone());
                self.known_vhost(&vhost)?.policies.insert(id.clone(), policy);
                self.reapply_policies(&vhost, &id);
            }
            Command::ClearPolicy { vhost, tier, name } => {
                let id = (tier, name.clone());
                self.known_vhost(&vhost)?.policies.remove(&id).ok_or(Refusal::NoPolicy(name))?;
                self.reapply_policies(&vhost, &id);
            }
            Command::PurgeQueue { queue } => _ = self.purge(self.existing_queue(&queue)?.id)?,
            Command::DeleteQueue { queue, if_unused, if_empty } => {
                self.delete_queue_if(queue, if_unused, if_empty)?
            }
            Command::CloseConnections { vhost, user, explanation } => self.force_closed(
                |connection| {
                    vhost.as_ref().is_none_or(|vhost| connection.vhost == *vhost)
                        && user.as_ref().is_none_or(|user| connection.user == *user)
                },
                &Closure::ByOperator(explanation),
            ),
            Command::List(_) => {}
        }
        Ok(())
    }

    fn known_vhost(&mut self, name: &Name) -> Result<&mut VirtualHost, Refusal> {
        self.vhosts.get_mut(name).map(Rc::make_mut).ok_or_else(|| Refusal::NoVhost(name.clone()))
    }

    fn known_user(&mut self, name: &Name) -> Result<&mut User, Refusal> {
        Rc::make_mut(&mut self.users).get_mut(name).ok_or_else(|| Refusal::NoUser(name.clone()))
    }

    fn put_vhost(&mut self, name: Name, metadata: VhostMetadata) -> Result<(), Refusal> {
        let VhostMetadata { description, tags, default_queue_type } = metadata;
        if let Some(kind) = default_queue_type.as_ref().filter(|kind| QueueKind::named(kind).is_none()) {
            return Err(Refusal::UnknownQueueType(kind.clone()));
        }
        self.vhosts.get_or_insert_with(name.clone(), || Rc::new(VirtualHost::new(&name)));
        let vhost = self.vhost_mut(&name);
        description.into_iter().for_each(|given| vhost.description = given);
        tags.into_iter().for_each(|given| vhost.tags = given);
        default_queue_type.into_iter().for_each(|given| vhost.default_queue_type = given);
        Ok(())
    }

    /// Consumers hear that their queues have gone, and then the connections close.
    fn delete_vhost(&mut self, name: Name) -> Result<(), Refusal> {
        for queue in self.known_vhost(&name)?.queues.values().copied().collect::<Vec<_>>() {
            self.remove_queue(queue, QueueEnd::VhostDeleted);
        }
        while self.work() {}
        self.force_closed(|connection| connection.vhost == name, &Closure::VhostDeleted(name.clone()));
        self.vhosts.remove(&name);
        Ok(())
    }

    fn add_user(&mut self, name: Name, password: Name) -> Result<(), Refusal> {
        if name.is_empty() {
            return Err(Refusal::EmptyUserName);
        }
        if self.users.contains_key(&name) {
            return Err(Refusal::UserExists(name));
        }
        Rc::make_mut(&mut self.users).insert(name, User { password: Some(password), tags: Vec::new() });
        Ok(())
    }

    fn delete_user(&mut self, name: Name) {
        Rc::make_mut(&mut self.users).remove(&name);
        for vhost in self.vhosts.values_mut().map(Rc::make_mut) {
            vhost.permissions.remove(&name);
            vhost.clear_topic_permissions(&name, None);
        }
        self.force_closed(|connection| connection.user == name, &Closure::UserDeleted(name.clone()));
    }
}
