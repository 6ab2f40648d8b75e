//! Changes to a scenario. Each adds, replaces or removes one part, and so has an inverse.

use derive_more::From;
use serde::{Deserialize, Serialize};

use super::{
    BindingSpec, ConsumerSpec, ExchangeSpec, NodeId, PolicySpec, Problem, ProducerSpec, QueueSpec, Scenario,
    UserSpec, VhostSpec,
};
use crate::{
    amqp::{Address, Millis, Name},
    broker::{PolicyTier, Version},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub old: Option<Part>,
    pub new: Option<Part>,
    /// The part's place in its list. With none, a new part goes last.
    pub at: Option<usize>,
}

/// What a scenario has just one of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub rabbitmq: Version,
    pub network_delay_ms: Millis,
    pub seed: u32,
    #[serde(default = "super::usual_memory_limit", skip_serializing_if = "super::is_usual_memory_limit")]
    pub memory_limit_messages: u32,
}

/// What tells a part from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, From)]
pub enum PartId {
    Settings,
    Vhost(Name),
    User(Name),
    Policy(PolicyTier, Address),
    #[from]
    Node(NodeId),
    Binding(BindingSpec),
}

macro_rules! parts {
    ($($variant:ident($spec:ty) in $list:ident is |$it:ident| $id:expr,)*) => {
        #[derive(Clone, Debug, PartialEq, From, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Part {
            Settings(Settings),
            $($variant($spec),)*
        }

        $(
            impl $spec {
                pub fn id(&self) -> PartId {
                    let $it = self;
                    $id
                }
            }
        )*

        impl Part {
            pub fn id(&self) -> PartId {
                match self {
                    Self::Settings(_) => PartId::Settings,
                    $(Self::$variant(spec) => spec.id(),)*
                }
            }
        }

        impl Scenario {
            /// Every part but the settings, with its place in its list, each after those that it needs.
            pub fn parts(&self) -> Vec<(usize, Part)> {
                let mut parts = Vec::new();
                $(for (at, spec) in self.$list.iter().enumerate() {
                    parts.push((at, spec.clone().into()));
                })*
                parts
            }

            /// The part, and its place in its list.
            pub fn find(&self, id: &PartId) -> Option<(usize, Part)> {
                $(if let Some(at) = self.$list.iter().position(|spec| spec.id() == *id) {
                    return Some((at, self.$list[at].clone().into()));
                })*
                (*id == PartId::Settings).then(|| (0, self.settings().into()))
            }

            /// Takes out the part with the same identity, which is looked for first at `hint`.
            fn take(&mut self, part: &Part, hint: Option<usize>) -> Option<(usize, Part)> {
                let id = part.id();
                match part {
                    Part::Settings(_) => Some((0, self.settings().into())),
                    $(Part::$variant(_) => {
                        let list = &mut self.$list;
                        let at = hint.filter(|at| *at < list.len()).into_iter().chain(0..list.len())
                            .find(|at| list[*at].id() == id)?;
                        Some((at, list.remove(at).into()))
                    })*
                }
            }

            fn insert(&mut self, part: Part, at: Option<usize>) -> usize {
                match part {
                    Part::Settings(settings) => {
                        self.network_delay_ms = settings.network_delay_ms;
                        self.rabbitmq = settings.rabbitmq;
                        self.seed = settings.seed;
                        self.memory_limit_messages = settings.memory_limit_messages;
                        0
                    }
                    $(Part::$variant(spec) => {
                        let at = at.unwrap_or(usize::MAX).min(self.$list.len());
                        self.$list.insert(at, spec);
                        at
                    })*
                }
            }
        }
    };
}

parts! {
    Vhost(VhostSpec) in vhosts is |vhost| PartId::Vhost(vhost.name.clone()),
    User(UserSpec) in users is |user| PartId::User(user.name.clone()),
    Policy(PolicySpec) in policies is |policy| PartId::Policy(policy.tier, Address::new(&policy.vhost, &policy.name)),
    Exchange(ExchangeSpec) in exchanges is |exchange| NodeId::Exchange(exchange.address()).into(),
    Queue(QueueSpec) in queues is |queue| NodeId::Queue(queue.address()).into(),
    Binding(BindingSpec) in bindings is |binding| PartId::Binding(binding.clone()),
    Producer(ProducerSpec) in producers is |producer| NodeId::Client(producer.name.clone()).into(),
    Consumer(ConsumerSpec) in consumers is |consumer| NodeId::Client(consumer.name.clone()).into(),
}

impl Part {
    /// A binding and the settings have none.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Settings(_) | Self::Binding(_) => None,
            Self::Vhost(VhostSpec { name, .. })
            | Self::User(UserSpec { name, .. })
            | Self::Policy(PolicySpec { name, .. })
            | Self::Exchange(ExchangeSpec { name, .. })
            | Self::Queue(QueueSpec { name, .. })
            | Self::Producer(ProducerSpec { name, .. })
            | Self::Consumer(ConsumerSpec { name, .. }) => Some(name),
        }
    }

    /// Changes a node's own name, and no mention of it.
    pub fn rename_node(&mut self, new: Name) {
        if let Self::Producer(ProducerSpec { name, .. })
        | Self::Exchange(ExchangeSpec { name, .. })
        | Self::Queue(QueueSpec { name, .. })
        | Self::Consumer(ConsumerSpec { name, .. }) = self
        {
            *name = new;
        }
    }

    /// The virtual host that it is in.
    pub fn vhost(&self) -> Option<&Name> {
        match self {
            Self::Settings(_) | Self::Vhost(_) | Self::User(_) => None,
            Self::Policy(PolicySpec { vhost, .. })
            | Self::Exchange(ExchangeSpec { vhost, .. })
            | Self::Queue(QueueSpec { vhost, .. })
            | Self::Binding(BindingSpec { vhost, .. }) => Some(vhost),
            Self::Producer(ProducerSpec { login, .. }) | Self::Consumer(ConsumerSpec { login, .. }) => {
                Some(&login.vhost)
            }
        }
    }

    pub fn node(&self) -> Option<NodeId> {
        if let PartId::Node(node) = self.id() { Some(node) } else { None }
    }
}

impl Edit {
    pub fn add(part: impl Into<Part>) -> Self {
        Self { old: None, new: Some(part.into()), at: None }
    }

    /// Removes that part alone. [`super::Revision::remove`] also sees to what depends on it.
    pub fn remove(part: impl Into<Part>) -> Self {
        Self { old: Some(part.into()), new: None, at: None }
    }

    pub fn change<Spec: Clone + Into<Part>>(old: &Spec, change: impl FnOnce(&mut Spec)) -> Self {
        let mut new = old.clone();
        change(&mut new);
        Self { old: Some(old.clone().into()), new: Some(new.into()), at: None }
    }

    /// Gives the node as it is before and as it is after.
    pub fn nodes(&self) -> [Option<NodeId>; 2] {
        [&self.old, &self.new].map(|part| part.as_ref()?.node())
    }

    /// The node before and after, if this gives one another name.
    pub fn renamed(&self) -> Option<(NodeId, NodeId)> {
        Some((self.old.as_ref()?.node()?, self.new.as_ref()?.node()?)).filter(|(old, new)| old != new)
    }

    pub fn deleted_queue(&self) -> Option<Address> {
        if let (Some(Part::Queue(old)), None) = (&self.old, &self.new) { Some(old.address()) } else { None }
    }

    /// The edits that take these back, with the same kind of part first, so that it is narrated.
    pub fn inverse(edits: &[Self]) -> Vec<Self> {
        let kind = |edit: &Self| edit.old.as_ref().or(edit.new.as_ref()).map(std::mem::discriminant);
        let swapped =
            edits.iter().rev().map(|edit| Self { old: edit.new.clone(), new: edit.old.clone(), at: edit.at });
        let (mut first, rest): (Vec<_>, Vec<_>) = swapped.partition(|edit| kind(edit) == kind(&edits[0]));
        first.extend(rest);
        first
    }
}

impl Scenario {
    /// Makes a scenario of these parts alone, and so without `guest` unless it is one of them.
    pub fn of_parts(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut scenario = Self { users: Vec::new(), ..Self::default() };
        parts.into_iter().for_each(|part| _ = scenario.insert(part, None));
        scenario
    }

    /// Tells whether the edits put it on another version of RabbitMQ, which is another broker.
    pub fn changes_version(&self, edits: &[Edit]) -> bool {
        edits
            .iter()
            .any(|edit| matches!(&edit.new, Some(Part::Settings(new)) if new.rabbitmq != self.rabbitmq))
    }

    /// The scenario after all the edits, if it then hangs together.
    pub fn edited(&self, edits: &[Edit]) -> Result<Self, Problem> {
        Ok(self.revised(edits)?.0)
    }

    /// Returns the edited scenario, and the edits with the parts and places that they really replaced.
    pub fn revised(&self, edits: &[Edit]) -> Result<(Self, Vec<Edit>), Problem> {
        let mut scenario = self.clone();
        let real = edits.iter().filter(|edit| edit.old.is_some() || edit.new.is_some());
        let done = real.map(|edit| scenario.apply(edit)).collect::<Result<_, _>>()?;
        scenario.check()?;
        Ok((scenario, done))
    }

    pub(super) fn apply(&mut self, Edit { old, new, at }: &Edit) -> Result<Edit, Problem> {
        let taken = old.as_ref().map(|old| self.take(old, *at).ok_or_else(|| Problem::unknown(old.id())));
        let (place, old) = taken.transpose()?.unzip();
        let at = new.clone().map(|new| self.insert(new, place.or(*at))).or(place);
        Ok(Edit { old, new: new.clone(), at })
    }
}
