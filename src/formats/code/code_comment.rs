//! What a program's comments say. `text::code` words it.

use super::Target;
use crate::{
    amqp::{Millis, Name},
    sim::{About, BindingSpec},
};

#[derive(Clone, Debug, PartialEq)]
pub enum CodeComment {
    Title(Target),
    Install(&'static str),
    Run(String),
    Broker,

    // What the program needs, or does otherwise than the scenario.
    NeedsVhosts(Vec<Name>),
    NeedsPolicies(Vec<Name>),
    /// The scenario uses these exchange types, which plugins provide.
    NeedsPlugins(Vec<Name>),
    /// These exchanges are of types that are not simulated.
    UnknownRoutes(Vec<Name>),
    DelayedPlugin,
    /// The import report lists things, such as shovels, that the scenario does not hold.
    Unsimulated,
    /// The scenario has lowered the memory limit.
    MemoryLimit,
    Users(Vec<Name>),
    /// The broker refuses this exchange, queue or client.
    Refused(Name),
    RefusedBinding(Box<BindingSpec>),
    /// It had a secret in it, or its type is not known, so declaring it would not give what the broker has.
    NotDeclared(About),
    /// The broker will close this client's channel.
    WillFail(Name),
    Away(Name),
    NoQueues(Name),
    NoSamples(Name),
    NobodyToAsk(Name),
    NobodyToCommit(Name),
    NoTransactions(Name),
    EndlessRate(Name, usize),
    /// It stops after this many batches, since more would not fit.
    TooManyMessages(Name, usize),
    PropertyLeftOut(Name, &'static str),
    UserId(Name),
    OwnConnections(Name),
    NotExclusive(Name),
    DoesNotBlock(Name),
    UsualHeartbeat(Name),
    Chance,

    // Headings.
    Topology(Option<Name>),
    Consumer(Name),
    Producer(Name),
    Sending,
    AtRest(Millis),
    Endless(Millis),

    // Only excerpts have these.
    SharedConnection(Name),
    MoreDeclarations,
    Takes(Millis),
    TakesAndBlocks(Millis),
    RaisesUnlessConfirmed,

    Deprecation,
    Work,
    BlockingWork,
    Failed,
    Unanswered,
    Cancelled,
    UntilHandled,
    UntilReturned,
    /// This stands above the helper function or class of this name.
    Helper(&'static str),
}
