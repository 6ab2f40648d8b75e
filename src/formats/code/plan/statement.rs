//! What a program does, in no particular language.

use crate::{
    amqp::{Millis, Name, Table, Value},
    formats::code::{
        CodeComment,
        syntax::{Code, quote},
    },
    sim::{BindingSpec, ConsumerSpec, Draft, ExchangeSpec, Forward, QueueSpec},
};

pub struct Section<'a> {
    pub heading: Option<CodeComment>,
    pub who: Actor,
    pub statements: Vec<Statement<'a>>,
}

/// A client, or whoever declares the topology, with the identifiers of its things.
#[derive(Clone, Default)]
pub struct Actor {
    pub name: Name,
    pub is_client: bool,
    pub connection: String,
    pub channel: String,
    /// This names a consumer's callback, or the function in which a producer sends.
    pub function: String,
    pub calls: String,
}

impl Actor {
    /// Returns the string that a line of output begins with.
    pub fn did(&self, verb: &str) -> String {
        quote(&format!("{} {verb}", self.name))
    }

    /// Returns the expression that starts a call, and gives its correlation id.
    pub fn start_call(&self) -> String {
        format!("{}.start()", self.calls)
    }

    pub fn call(&self, method: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
        Code::call(format!("{}.{method}", self.channel), arguments)
    }
}

pub enum Statement<'a> {
    /// With no virtual host, it connects to that of the URL.
    Connect(Option<&'a Name>),
    /// It asks for an interval of so many seconds, in place of the broker's.
    ConnectWithHeartbeat(u16, Option<&'a Name>),
    OpenChannel {
        confirms: bool,
    },
    /// Makes the library tell of a channel that the broker closes.
    ReportErrors,
    Disconnect,
    Exchange(&'a ExchangeSpec),
    /// The variable takes the name that the broker makes up.
    Queue {
        spec: &'a QueueSpec,
        name: Code,
        exclusive: bool,
        variable: Option<String>,
    },
    /// The code names the binding's destination.
    Bind(&'a BindingSpec, Code),
    /// These declare part of a topology that is too large for one Java method.
    Chunk(Vec<Self>),

    Prefetch {
        count: u16,
        global: bool,
    },
    /// With `overlaps`, a message may arrive while it is at work on another.
    Callback {
        overlaps: bool,
        body: Vec<Self>,
    },
    Consume {
        name: &'a Name,
        queue: Code,
        consumer: &'a ConsumerSpec,
        arguments: Table,
    },
    /// From here on its callback is called.
    Listen,
    Report,
    /// It works for this long, and serves its connection meanwhile unless it `blocks`.
    Work {
        time: Millis,
        blocks: bool,
    },
    Choose(Vec<Branch<'a>>),
    /// These statements follow from the rule with this index, or from none.
    Conclusion(Option<usize>, Vec<Self>),
    Reply,
    Forward {
        to: &'a Forward,
        drops_user_id: bool,
    },
    Ack,
    /// It always asks for a requeue.
    Nack,
    Reject {
        requeue: bool,
    },
    Comment(CodeComment),

    SelectTransactions,
    ReportReturns,
    TrackCalls {
        queue: Code,
        timeout: Millis,
    },
    Publish(Box<Publish<'a>>),
    Commit,
    Sleep(Millis, Option<CodeComment>),
    /// It sleeps for less than this.
    SleepAtRandom(Millis),
    Repeat {
        times: usize,
        counter: &'static str,
        body: Vec<Self>,
    },
    AwaitReplies,
    Function(Vec<Self>),
    /// Runs these functions side by side, until all are done.
    Together(Vec<String>),
    End(Millis),
}

impl Statement<'_> {
    pub fn does_nothing(&self) -> bool {
        match self {
            Self::Conclusion(_, body) => body.iter().all(Self::does_nothing),
            other => matches!(other, Self::Comment(_)),
        }
    }
}

pub struct Publish<'a> {
    pub exchange: &'a Name,
    pub draft: Draft,
    /// The program can set these of the draft's properties, which go by their AMQP names.
    pub properties: Vec<(&'static str, Value)>,
    /// With this, the message is a request.
    pub reply_to: Option<Code>,
    pub mandatory: bool,
    pub confirmed: bool,
}

impl Publish<'_> {
    /// Writes all its properties as code. The expression `new_id` gives a request its correlation id.
    pub fn properties_as_code(
        &self,
        mut to_code: impl FnMut(&Value) -> Code,
        new_id: &str,
    ) -> Vec<(&'static str, Code)> {
        let request =
            self.reply_to.clone().map(|queue| [("reply_to", queue), ("correlation_id", new_id.into())]);
        let own = self.properties.iter().map(|(name, value)| (*name, to_code(value)));
        own.chain(request.into_iter().flatten()).collect()
    }
}

pub struct Branch<'a> {
    pub conditions: Vec<Condition<'a>>,
    pub body: Vec<Statement<'a>>,
}

pub enum Condition<'a> {
    KeyIs(&'a Name),
    KeyMatches(&'a Name),
    AttemptsUpTo(u32),
    Percent(u8),
}
