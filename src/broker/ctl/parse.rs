//! From the words of a `rabbitmqctl` line to a [`Command`].

use std::{fmt, rc::Rc};

use super::{Command, Query, Refusal, Subject, VhostMetadata};
use crate::{
    amqp::{Address, Name, Table, TooLong},
    broker::{ApplyTo, Pattern, Permissions, Policy, PolicyTier, QueueKind, TopicPermissions},
    shared_map::SharedMap,
};

type Parsed<T = Command> = Result<T, Refusal>;

/// How one command is written. Every command also takes `-p VHOST`.
#[derive(Debug)]
pub struct Usage {
    pub name: &'static str,
    /// An argument in brackets may be left out, and one with dots may be repeated.
    pub arguments: &'static [&'static str],
    /// An option with a second word takes a value.
    pub options: &'static [&'static str],
    build: fn(&Line) -> Parsed,
}

/// Apart from the virtual host, these change only what the real tool prints around its answer.
const COMMON_OPTIONS: &[&str] = &[
    "-p VHOST",
    "--vhost VHOST",
    "-t SECONDS",
    "--timeout SECONDS",
    "-q",
    "--quiet",
    "-s",
    "--silent",
    "--no-table-headers",
];

const COLUMNS: &[&str] = &["[COLUMN...]"];
const POLICY: &[&str] = &["NAME", "PATTERN", "DEFINITION"];
const POLICY_OPTIONS: &[&str] = &["--priority NUMBER", "--apply-to KIND"];
const METADATA_OPTIONS: &[&str] = &["--description TEXT", "--tags TAG,TAG", "--default-queue-type TYPE"];
const PERMISSIONS: &[&str] = &["USER", "CONFIGURE", "WRITE", "READ"];

const fn usage(name: &'static str, arguments: &'static [&'static str], build: fn(&Line) -> Parsed) -> Usage {
    Usage { name, arguments, options: &[], build }
}

impl Usage {
    pub const ALL: &[Self] = &[
        usage("add_vhost", &["VHOST"], |line| {
            Ok(Command::AddVhost { vhost: line.name(0)?, metadata: line.metadata()? })
        })
        .with(METADATA_OPTIONS),
        usage("update_vhost_metadata", &["VHOST"], |line| match line.metadata()? {
            nothing if nothing == VhostMetadata::default() => Err(Refusal::NothingToUpdate),
            VhostMetadata { default_queue_type: Some(kind), .. } if !QueueKind::NAMES.contains(&&*kind) => {
                Err(Refusal::BadValue("--default-queue-type".into(), kind.to_string()))
            }
            metadata => Ok(Command::UpdateVhost { vhost: line.name(0)?, metadata }),
        })
        .with(METADATA_OPTIONS),
        usage("set_vhost_limits", &["DEFINITION"], |line| {
            Ok(Command::SetVhostLimits { vhost: line.vhost()?, limits: Some(line.definition(0)?) })
        }),
        usage("clear_vhost_limits", &[], |line| {
            Ok(Command::SetVhostLimits { vhost: line.vhost()?, limits: None })
        }),
        usage("delete_vhost", &["VHOST"], |line| Ok(Command::DeleteVhost { vhost: line.name(0)? })),
        usage("add_user", &["USER", "PASSWORD"], |line| {
            Ok(Command::AddUser { user: line.name(0)?, password: line.name(1)? })
        }),
        usage("delete_user", &["USER"], |line| Ok(Command::DeleteUser { user: line.name(0)? })),
        usage("change_password", &["USER", "PASSWORD"], |line| {
            Ok(Command::SetPassword { user: line.name(0)?, password: Some(line.name(1)?) })
        }),
        usage("clear_password", &["USER"], |line| {
            Ok(Command::SetPassword { user: line.name(0)?, password: None })
        }),
        usage("authenticate_user", &["USER", "PASSWORD"], |line| {
            Ok(Command::Authenticate { user: line.name(0)?, password: line.name(1)? })
        }),
        usage("set_user_tags", &["USER", "[TAG...]"], |line| {
            Ok(Command::SetTags { user: line.name(0)?, tags: names(line.arguments[1..].iter().copied())? })
        }),
        usage("set_permissions", PERMISSIONS, |line| line.permissions(Some(line.vhost()?))),
        usage("set_permissions_globally", PERMISSIONS, |line| line.permissions(None)),
        usage("clear_permissions", &["USER"], |line| {
            Ok(Command::ClearPermissions { vhost: line.vhost()?, user: line.name(0)? })
        }),
        usage("set_topic_permissions", &["USER", "EXCHANGE", "WRITE", "READ"], |line| {
            let permissions = TopicPermissions { write: line.pattern(2)?, read: line.pattern(3)? };
            let vhost = line.vhost()?;
            let user = line.name(0)?;
            let exchange = line.name(1)?;
            Ok(Command::SetTopicPermissions { vhost, user, exchange, permissions })
        }),
        usage("clear_topic_permissions", &["USER", "[EXCHANGE]"], |line| {
            let exchange = line.arguments.get(1).copied().map(name).transpose()?;
            Ok(Command::ClearTopicPermissions { vhost: line.vhost()?, user: line.name(0)?, exchange })
        }),
        usage("set_policy", POLICY, |line| line.set_policy(PolicyTier::User)).with(POLICY_OPTIONS),
        usage("set_operator_policy", POLICY, |line| line.set_policy(PolicyTier::Operator))
            .with(POLICY_OPTIONS),
        usage("clear_policy", &["NAME"], |line| line.clear_policy(PolicyTier::User)),
        usage("clear_operator_policy", &["NAME"], |line| line.clear_policy(PolicyTier::Operator)),
        usage("purge_queue", &["QUEUE"], |line| Ok(Command::PurgeQueue { queue: line.queue()? })),
        usage("delete_queue", &["QUEUE"], |line| {
            let (if_unused, if_empty) = (line.has("--if-unused"), line.has("--if-empty"));
            Ok(Command::DeleteQueue { queue: line.queue()?, if_unused, if_empty })
        })
        .with(&["--if-unused", "--if-empty"]),
        usage("close_all_connections", &["EXPLANATION"], |line| {
            let vhost = Some(line.vhost()?).filter(|_| !line.has("--global"));
            Ok(Command::CloseConnections { vhost, user: None, explanation: line.name(0)? })
        })
        .with(&["--global"]),
        usage("close_all_user_connections", &["USER", "EXPLANATION"], |line| {
            Ok(Command::CloseConnections {
                vhost: None,
                user: Some(line.name(0)?),
                explanation: line.name(1)?,
            })
        }),
        usage("list_vhosts", COLUMNS, |line| line.list(Subject::Vhosts)),
        usage("list_vhost_limits", &[], |line| {
            line.list(if line.has("--global") { Subject::AllVhostLimits } else { Subject::VhostLimits })
        })
        .with(&["--global"]),
        usage("list_users", &[], |line| line.list(Subject::Users)),
        usage("list_permissions", &[], |line| line.list(Subject::Permissions)),
        usage("list_topic_permissions", &[], |line| line.list(Subject::TopicPermissions)),
        usage("list_user_permissions", &["USER"], |line| line.list_for_user(Subject::UserPermissions)),
        usage("list_user_topic_permissions", &["USER"], |line| {
            line.list_for_user(Subject::UserTopicPermissions)
        }),
        usage("list_policies", &[], |line| line.list(Subject::Policies(PolicyTier::User))),
        usage("list_operator_policies", &[], |line| line.list(Subject::Policies(PolicyTier::Operator))),
        usage("list_exchanges", COLUMNS, |line| line.list(Subject::Exchanges)),
        usage("list_queues", COLUMNS, |line| line.list(Subject::Queues)),
        usage("list_bindings", COLUMNS, |line| line.list(Subject::Bindings)),
        usage("list_consumers", COLUMNS, |line| line.list(Subject::Consumers)),
        usage("list_connections", COLUMNS, |line| line.list(Subject::Connections)),
        usage("list_channels", COLUMNS, |line| line.list(Subject::Channels)),
    ];

    const fn with(self, options: &'static [&'static str]) -> Self {
        Self { options, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|usage| usage.name == name)
    }

    /// Lists the command's own options, and those that every command takes.
    pub fn all_options(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.options.iter().chain(COMMON_OPTIONS).copied()
    }

    /// Returns what it lists, if it takes the names of columns.
    pub fn subject(&self) -> Option<Subject> {
        match Command::parse(&[self.name]) {
            Ok(Command::List(query)) if self.arguments == COLUMNS => Some(query.subject),
            _ => None,
        }
    }

    fn takes(&self, count: usize) -> bool {
        let required = self.arguments.iter().filter(|argument| !argument.starts_with('[')).count();
        count >= required
            && (count <= self.arguments.len()
                || self.arguments.iter().any(|argument| argument.contains("...")))
    }
}

impl PartialEq for Usage {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        self.options.iter().try_for_each(|option| write!(f, " [{option}]"))
    }
}

impl Command {
    /// `words` come after `rabbitmqctl`, as a shell would split them. Options may stand anywhere.
    pub fn parse(words: &[impl AsRef<str>]) -> Parsed {
        let mut line = Line::split(words.iter().map(AsRef::as_ref));
        let verb = if line.arguments.is_empty() { "" } else { line.arguments.remove(0) };
        let usage = Usage::named(verb).ok_or_else(|| Refusal::UnknownCommand(verb.into()))?;
        let is_known =
            |option: &str| usage.all_options().any(|known| known.split(' ').next() == Some(option));
        if let Some(option) = line.options.keys().find(|option| !is_known(option)) {
            return Err(Refusal::UnknownOption((*option).into(), usage));
        }
        if line.lacks_value || !usage.takes(line.arguments.len()) {
            return Err(Refusal::WrongArguments(usage));
        }
        (usage.build)(&line)
    }
}

#[derive(Default)]
pub(super) struct Line<'a> {
    pub arguments: Vec<&'a str>,
    options: SharedMap<&'a str, Option<&'a str>>,
    lacks_value: bool,
}

impl<'a> Line<'a> {
    pub fn split(mut words: impl Iterator<Item = &'a str>) -> Self {
        let takes_value = |option: &str| {
            let mut known = Usage::ALL.iter().flat_map(|usage| usage.options).chain(COMMON_OPTIONS);
            known.any(|known| known.split_once(' ').is_some_and(|(name, _)| name == option))
        };
        let mut line = Self::default();
        while let Some(word) = words.next() {
            if word == "--" {
                line.arguments.extend(&mut words);
            } else if !word.starts_with('-') || word == "-" || word.parse::<i64>().is_ok() {
                line.arguments.push(word);
            } else if let Some((option, value)) = word.split_once('=') {
                line.options.insert(option, Some(value));
            } else {
                let value = takes_value(word).then(|| words.next());
                line.lacks_value |= value == Some(None);
                line.options.insert(word, value.flatten());
            }
        }
        line
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.contains_key(option)
    }

    pub fn value(&self, option: &str) -> Option<&str> {
        *self.options.get(option)?
    }

    fn name(&self, index: usize) -> Parsed<Name> {
        name(self.arguments[index])
    }

    pub fn vhost(&self) -> Parsed<Name> {
        name(self.value("-p").or(self.value("--vhost")).unwrap_or(Address::DEFAULT_VHOST))
    }

    fn queue(&self) -> Parsed<Address> {
        Ok(Address { vhost: self.vhost()?, name: self.name(0)? })
    }

    fn pattern(&self, index: usize) -> Parsed<Pattern> {
        let source = self.arguments[index];
        Pattern::new(source).map_err(|fault| Refusal::BadPattern(source.into(), fault))
    }

    fn definition(&self, index: usize) -> Parsed<Table> {
        serde_json::from_str(self.arguments[index]).map_err(|error| Refusal::BadDefinition(error.to_string()))
    }

    fn metadata(&self) -> Parsed<VhostMetadata> {
        let option = |option| self.value(option).map(name).transpose();
        Ok(VhostMetadata {
            description: option("--description")?,
            tags: self.value("--tags").map(|tags| names(tags.split(',').map(str::trim))).transpose()?,
            default_queue_type: option("--default-queue-type")?,
        })
    }

    fn permissions(&self, vhost: Option<Name>) -> Parsed {
        let permissions =
            Permissions { configure: self.pattern(1)?, write: self.pattern(2)?, read: self.pattern(3)? };
        Ok(Command::SetPermissions { vhost, user: self.name(0)?, permissions })
    }

    fn read<T>(&self, option: &'static str, default: T, read: fn(&str) -> Option<T>) -> Parsed<T> {
        let Some(value) = self.value(option) else { return Ok(default) };
        read(value).ok_or_else(|| Refusal::BadValue(option.into(), value.into()))
    }

    fn set_policy(&self, tier: PolicyTier) -> Parsed {
        let policy = Policy {
            name: self.name(0)?,
            tier,
            pattern: self.pattern(1)?,
            apply_to: self.read("--apply-to", ApplyTo::All, |word| {
                ApplyTo::ALL.into_iter().find(|target| target.name() == word)
            })?,
            priority: self.read("--priority", 0, |word| word.parse().ok())?,
            definition: self.definition(2)?,
        };
        Ok(Command::SetPolicy { vhost: self.vhost()?, policy: Rc::new(policy) })
    }

    fn clear_policy(&self, tier: PolicyTier) -> Parsed {
        Ok(Command::ClearPolicy { vhost: self.vhost()?, tier, name: self.name(0)? })
    }

    fn list(&self, subject: Subject) -> Parsed {
        let columns = self
            .arguments
            .iter()
            .flat_map(|word| word.split(','))
            .map(str::trim)
            .filter(|tag| !tag.is_empty());
        Ok(Command::List(Query { subject, scope: self.vhost()?, columns: columns.map(Into::into).collect() }))
    }

    fn list_for_user(&self, subject: Subject) -> Parsed {
        Ok(Command::List(Query { subject, scope: self.name(0)?, columns: Vec::new() }))
    }
}

fn name(word: &str) -> Parsed<Name> {
    Name::new(word).map_err(|TooLong { bytes }| Refusal::NameTooLong(bytes))
}

fn names<'a>(words: impl Iterator<Item = &'a str>) -> Parsed<Vec<Name>> {
    words.filter(|word| !word.is_empty()).map(name).collect()
}
