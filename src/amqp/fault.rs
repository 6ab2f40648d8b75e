//! The one table of errors, with RabbitMQ's codes and texts.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{
    Address, ArgumentFault, Capacity, Close, Closure, Deprecated, ExchangeFault, Name, Resource, Right,
    Setting, Unsimulated, Value, WireCause, WireFault, erlang,
};
use crate::encoding::read_word;

/// Why the broker closes a channel or a connection.
#[derive(Clone, Debug, PartialEq, thiserror::Error, BorshSerialize, BorshDeserialize)]
#[error("{}", self.reply_text())]
pub enum Fault {
    LoginRefused {
        mechanism: Name,
    },
    NoVhost(Name),
    VhostRefused {
        user: Name,
        vhost: Name,
    },
    AccessRefused {
        user: Name,
        right: Right,
        resource: Resource,
        key: Option<Name>,
    },
    /// The user has no right at all to what a passive declaration asks about.
    PassiveRefused {
        user: Name,
        resource: Resource,
    },
    Forced(Closure),
    ChannelNotOpen,
    ChannelAlreadyOpen,
    NotFound(Resource),
    NoPreviousQueue,
    Locked(Address),
    ReservedName(Resource),
    DefaultExchange,
    SystemExchange(Address),
    InternalExchange(Address),
    UnknownExchangeType(Name),
    Exchange(ExchangeFault),
    /// RabbitMQ would take it. The words are the lab's own, and say so.
    NotSimulated(Unsimulated),
    /// This and the next two are the lab's own limits on real programs.
    OverCapacity(Capacity),
    TooManyCopies {
        copies: usize,
        megabytes: usize,
    },
    TooMuchUncommitted(usize),
    Inequivalent {
        resource: Resource,
        #[borsh(deserialize_with = "read_word")]
        field: &'static str,
        received: Box<Setting>,
        current: Box<Setting>,
    },
    InvalidArgument {
        queue: Address,
        #[borsh(deserialize_with = "read_word")]
        argument: &'static str,
        why: ArgumentFault,
    },
    ForeignArgument {
        queue: Address,
        #[borsh(deserialize_with = "read_word")]
        argument: &'static str,
        #[borsh(deserialize_with = "read_word")]
        module: &'static str,
    },
    InvalidProperty {
        queue: Address,
        #[borsh(deserialize_with = "read_word")]
        property: &'static str,
    },
    NeedsName(#[borsh(deserialize_with = "read_word")] &'static str),
    Deprecated(Deprecated),
    ConditionalDelete(Address, #[borsh(deserialize_with = "read_word")] &'static str),
    SharedPrefetch(Address),
    GetWithSingleActive(Address),
    StreamNeedsPrefetch(Address),
    StreamNeedsAcks(Address),
    /// It holds the name of the method.
    NotForStreams(Address, #[borsh(deserialize_with = "read_word")] &'static str),
    SizeOutOfRange {
        #[borsh(deserialize_with = "read_word")]
        complaint: &'static str,
        #[borsh(deserialize_with = "read_word")]
        argument: &'static str,
    },
    QueueLimit {
        queue: Address,
        limit: u64,
    },
    ConnectionLimit {
        user: Name,
        vhost: Name,
        limit: u64,
    },
    ExchangeArgumentType {
        resource: Resource,
        #[borsh(deserialize_with = "read_word")]
        argument: &'static str,
        #[borsh(deserialize_with = "read_word")]
        found: &'static str,
    },
    TooManyHashes {
        key: Name,
        hashes: usize,
        most: usize,
    },
    InvalidMatchMode(Value),
    InUse(Resource),
    NotEmpty(Address),
    ExclusiveUse(Address),
    ConsumerTagInUse(Name),
    UnknownDeliveryTag(u64),
    AckTimeout {
        channel: u16,
        timeout: i64,
    },
    WrongUserId {
        claimed: Name,
        actual: Name,
    },
    InvalidExpiration {
        text: Name,
        why: ArgumentFault,
    },
    InvalidRoutingHeader {
        #[borsh(deserialize_with = "read_word")]
        header: &'static str,
        #[borsh(deserialize_with = "read_word")]
        found: &'static str,
    },
    MessageTooLarge {
        size: usize,
        limit: usize,
    },
    NoReplyConsumer,
    ConsumeReplyAddress(Address),
    GetReplyAddress(Address),
    BindReplyAddress,
    ReplyConsumerAcks,
    ReplyConsumerExists,
    NotTransactional,
    ConfirmToTx,
    TxToConfirm,
    PartialCommit,
    QueueGoneAtCommit(Address),
    NotImplemented(String),
    /// Only a real program can commit one of these.
    Wire(Box<WireFault>),
    /// RabbitMQ's channel crashes on this request.
    Internal,
    /// It crashes on the value of this argument or header. The client is told no more than for `Internal`.
    CrashOn(#[borsh(deserialize_with = "read_word")] &'static str),
}

/// A reply code and its name.
type Code = (u16, &'static str);

const CONNECTION_FORCED: Code = (320, "CONNECTION_FORCED");
const ACCESS_REFUSED: Code = (403, "ACCESS_REFUSED");
const NOT_FOUND: Code = (404, "NOT_FOUND");
const RESOURCE_LOCKED: Code = (405, "RESOURCE_LOCKED");
const PRECONDITION_FAILED: Code = (406, "PRECONDITION_FAILED");
const FRAME_ERROR: Code = (501, "FRAME_ERROR");
const COMMAND_INVALID: Code = (503, "COMMAND_INVALID");
const CHANNEL_ERROR: Code = (504, "CHANNEL_ERROR");
const UNEXPECTED_FRAME: Code = (505, "UNEXPECTED_FRAME");
const RESOURCE_ERROR: Code = (506, "RESOURCE_ERROR");
const NOT_ALLOWED: Code = (530, "NOT_ALLOWED");
const NOT_IMPLEMENTED: Code = (540, "NOT_IMPLEMENTED");
const INTERNAL_ERROR: Code = (541, "INTERNAL_ERROR");

const BY_WEIGHT: &str = ", counting each full kilobyte as one more";

/// RabbitMQ calls an exchange type invalid if the word happens to occur in its own code, and unknown
/// otherwise. These are the likely mistakes that do.
const FAMILIAR_WORDS: &[&str] = &[
    "bad",
    "broadcast",
    "default",
    "foo",
    "hash",
    "header",
    "invalid",
    "match",
    "none",
    "other",
    "pattern",
    "queue",
    "random",
    "regex",
    "rpc",
    "simple",
    "test",
    "unknown",
    "wildcard",
    "x-jms-topic",
];

impl Fault {
    /// The lab's own clients log in with `PLAIN`.
    pub fn login_refused() -> Self {
        Self::LoginRefused { mechanism: "PLAIN".into() }
    }

    fn row(&self) -> (Code, String) {
        let queue = |address: &Address| Resource::Queue(address.clone());
        let exchange = |address: &Address| Resource::Exchange(address.clone());
        match self {
            Self::LoginRefused { mechanism } => (
                ACCESS_REFUSED,
                format!(
                    "Login was refused using authentication mechanism {mechanism}. For details see the broker logfile."
                ),
            ),
            Self::NoVhost(vhost) => (NOT_ALLOWED, format!("vhost {vhost} not found")),
            Self::VhostRefused { user, vhost } => {
                (NOT_ALLOWED, format!("access to vhost '{vhost}' refused for user '{user}'"))
            }
            Self::AccessRefused { user, right, resource, key } => {
                let topic = key.as_ref().map(|key| format!("topic '{key}' in ")).unwrap_or_default();
                (ACCESS_REFUSED, format!("{right} access to {topic}{resource} refused for user '{user}'"))
            }
            Self::PassiveRefused { user, resource } => {
                (ACCESS_REFUSED, format!("configure access to {resource} refused for user '{user}'"))
            }
            Self::Forced(closure) => (CONNECTION_FORCED, closure.to_string()),
            Self::AckTimeout { channel, timeout } => (
                PRECONDITION_FAILED,
                format!(
                    "delivery acknowledgement on channel {channel} timed out. Timeout value used: {timeout} ms. \
                     This timeout value can be configured, see consumers doc guide to learn more"
                ),
            ),
            Self::ChannelNotOpen => (CHANNEL_ERROR, "expected 'channel.open'".into()),
            Self::ChannelAlreadyOpen => (CHANNEL_ERROR, "second 'channel.open' seen".into()),
            Self::NotFound(resource) => (NOT_FOUND, format!("no {resource}")),
            Self::NoPreviousQueue => (NOT_FOUND, "no previously declared queue".into()),
            Self::Locked(address) => (
                RESOURCE_LOCKED,
                format!(
                    "cannot obtain exclusive access to locked {}. It could be originally declared on another \
                     connection or the exclusive property value does not match that of the original declaration.",
                    queue(address)
                ),
            ),
            Self::ReservedName(resource) => (
                ACCESS_REFUSED,
                format!(
                    "{} name '{}' contains reserved prefix 'amq.*'",
                    resource.kind(),
                    resource.address().name
                ),
            ),
            Self::DefaultExchange => {
                (ACCESS_REFUSED, "operation not permitted on the default exchange".into())
            }
            Self::SystemExchange(address) => {
                (ACCESS_REFUSED, format!("deletion of system {} not allowed", exchange(address)))
            }
            Self::InternalExchange(address) => {
                (ACCESS_REFUSED, format!("cannot publish to internal {}", exchange(address)))
            }
            Self::UnknownExchangeType(kind) => {
                let verdict = if FAMILIAR_WORDS.contains(&kind.as_str()) { "invalid" } else { "unknown" };
                (PRECONDITION_FAILED, format!("{verdict} exchange type '{kind}'"))
            }
            Self::Exchange(fault) => {
                fault.text().map_or((INTERNAL_ERROR, String::new()), |text| (PRECONDITION_FAILED, text))
            }
            Self::NotSimulated(what) => (NOT_IMPLEMENTED, format!("AMQP Lab does not simulate {what}")),
            // A channel that never opened cannot be closed.
            Self::OverCapacity(kind) => (
                if *kind == Capacity::Channels { NOT_ALLOWED } else { PRECONDITION_FAILED },
                format!("AMQP Lab allows {} {kind} in all{BY_WEIGHT}", kind.limit()),
            ),
            Self::TooManyCopies { copies, megabytes } => (
                PRECONDITION_FAILED,
                format!("AMQP Lab allows {megabytes} MB for all copies of a message, and this has {copies}"),
            ),
            Self::TooMuchUncommitted(limit) => (
                PRECONDITION_FAILED,
                format!("AMQP Lab allows {limit} uncommitted messages in all{BY_WEIGHT}"),
            ),
            Self::Inequivalent { resource, field, received, current } => (
                PRECONDITION_FAILED,
                format!(
                    "inequivalent arg '{field}' for {resource}: received {received} but current is {current}"
                ),
            ),
            Self::InvalidArgument { queue: address, argument, why } => {
                (PRECONDITION_FAILED, format!("invalid arg '{argument}' for {}: {why}", queue(address)))
            }
            Self::ForeignArgument { queue: address, argument, module } => (
                PRECONDITION_FAILED,
                format!("invalid arg '{argument}' for {} of queue type {module}", queue(address)),
            ),
            Self::InvalidProperty { queue: address, property } => {
                (PRECONDITION_FAILED, format!("invalid property '{property}' for {}", queue(address)))
            }
            Self::NeedsName(module) => {
                (PRECONDITION_FAILED, format!("Cannot declare a server-named queue for type {module}"))
            }
            Self::Deprecated(feature) => (INTERNAL_ERROR, feature.to_string()),
            Self::ConditionalDelete(address, flag) => (
                NOT_IMPLEMENTED,
                format!(
                    "cannot delete {}. queue.delete operations with {flag} flag set are not supported by \
                     quorum queues",
                    queue(address)
                ),
            ),
            Self::SharedPrefetch(address) => {
                (NOT_IMPLEMENTED, format!("{} does not support global qos", queue(address)))
            }
            Self::GetWithSingleActive(address) => (
                RESOURCE_LOCKED,
                format!(
                    "cannot obtain access to locked {}. basic.get operations are not supported by \
                     <<\"quorum\">> queues with single active consumer",
                    queue(address)
                ),
            ),
            Self::StreamNeedsPrefetch(address) => (
                PRECONDITION_FAILED,
                format!("consumer prefetch count is not set for stream {}", queue(address)),
            ),
            Self::StreamNeedsAcks(address) => (
                NOT_IMPLEMENTED,
                format!("automatic acknowledgement not supported by stream {}", queue(address)),
            ),
            Self::NotForStreams(address, method) => {
                (NOT_IMPLEMENTED, format!("{method} not supported by stream queues {}", queue(address)))
            }
            Self::SizeOutOfRange { complaint, argument } => {
                (PRECONDITION_FAILED, format!("{complaint} {argument}"))
            }
            Self::QueueLimit { queue: Address { vhost, name }, limit } => (
                PRECONDITION_FAILED,
                format!("cannot declare queue '{name}': queue limit in vhost '{vhost}' ({limit}) is reached"),
            ),
            Self::ConnectionLimit { user, vhost, limit } => (
                NOT_ALLOWED,
                format!(
                    "access to vhost '{vhost}' refused for user '{user}': connection limit ({limit}) is reached"
                ),
            ),
            Self::ExchangeArgumentType { resource, argument, found } => {
                (PRECONDITION_FAILED, format!("invalid type '{found}' for arg '{argument}' in {resource}"))
            }
            Self::TooManyHashes { key, hashes, most } => (
                PRECONDITION_FAILED,
                format!("Topic binding key '{key}' uses {hashes} '#' wildcards, at most {most} are allowed"),
            ),
            Self::InvalidMatchMode(mode @ (Value::Text(_) | Value::NonUtf8Text(_))) => (
                PRECONDITION_FAILED,
                format!(
                    "Invalid x-match field value {}; expected all, any, all-with-x, or any-with-x",
                    erlang::term(mode)
                ),
            ),
            Self::InvalidMatchMode(mode) => (
                PRECONDITION_FAILED,
                format!(
                    "Invalid x-match field type {} (value {}); expected longstr",
                    mode.type_name(),
                    erlang::term(mode)
                ),
            ),
            Self::InUse(resource) => (PRECONDITION_FAILED, format!("{resource} in use")),
            Self::NotEmpty(address) => (PRECONDITION_FAILED, format!("{} not empty", queue(address))),
            Self::ExclusiveUse(address) => (ACCESS_REFUSED, format!("{} in exclusive use", queue(address))),
            Self::ConsumerTagInUse(tag) => (NOT_ALLOWED, format!("attempt to reuse consumer tag '{tag}'")),
            Self::UnknownDeliveryTag(tag) => (PRECONDITION_FAILED, format!("unknown delivery tag {tag}")),
            Self::WrongUserId { claimed, actual } => (
                PRECONDITION_FAILED,
                format!("user_id property set to '{claimed}' but authenticated user was '{actual}'"),
            ),
            Self::InvalidExpiration { text, why } => {
                (PRECONDITION_FAILED, format!("invalid expiration '{text}': {why}"))
            }
            Self::InvalidRoutingHeader { header, found } => (
                PRECONDITION_FAILED,
                format!("invalid message: {{unacceptable_type_in_header,\"{header}\",{found}}}"),
            ),
            Self::MessageTooLarge { size, limit } => (
                PRECONDITION_FAILED,
                format!("message size {size} is larger than configured max size {limit}"),
            ),
            Self::ConsumeReplyAddress(address) => {
                (PRECONDITION_FAILED, format!("only creator channel may consume from {}", queue(address)))
            }
            Self::GetReplyAddress(address) => {
                (NOT_IMPLEMENTED, format!("basic.get not supported by volatile {}", queue(address)))
            }
            Self::BindReplyAddress => {
                (ACCESS_REFUSED, "cannot bind or unbind to a volatile (direct reply-to) queue".into())
            }
            Self::NoReplyConsumer => (PRECONDITION_FAILED, "fast reply consumer does not exist".into()),
            Self::ReplyConsumerAcks => (PRECONDITION_FAILED, "reply consumer cannot acknowledge".into()),
            Self::ReplyConsumerExists => (PRECONDITION_FAILED, "reply consumer already set".into()),
            Self::NotTransactional => (PRECONDITION_FAILED, "channel is not transactional".into()),
            Self::ConfirmToTx => (PRECONDITION_FAILED, "cannot switch from confirm to tx mode".into()),
            Self::TxToConfirm => (PRECONDITION_FAILED, "cannot switch from tx to confirm mode".into()),
            Self::PartialCommit => (PRECONDITION_FAILED, "partial tx completion".into()),
            Self::QueueGoneAtCommit(Address { vhost, name }) => {
                let resource =
                    format!("{{resource,{},queue,{}}}", erlang::binary(vhost), erlang::binary(name));
                (RESOURCE_ERROR, format!("failed to deliver message: {{not_found,{resource}}}"))
            }
            Self::NotImplemented(what) => (NOT_IMPLEMENTED, what.clone()),
            Self::Wire(fault) => {
                let code = match fault.cause {
                    WireCause::FrameTooLarge | WireCause::MalformedFrame | WireCause::NotUtf8 => FRAME_ERROR,
                    WireCause::Unreadable => INTERNAL_ERROR,
                    WireCause::UnexpectedFrame => UNEXPECTED_FRAME,
                    WireCause::UnexpectedMethod | WireCause::ChannelState => CHANNEL_ERROR,
                    WireCause::UnknownMethod => COMMAND_INVALID,
                    WireCause::TooManyChannels | WireCause::Tuning => NOT_ALLOWED,
                    WireCause::MessageTooLarge => PRECONDITION_FAILED,
                    WireCause::SlowHandshake => CONNECTION_FORCED,
                    WireCause::LabLimit => RESOURCE_ERROR,
                };
                (code, fault.detail.clone())
            }
            Self::Internal | Self::CrashOn(_) => (INTERNAL_ERROR, String::new()),
        }
    }

    pub(super) fn detail(&self) -> String {
        self.row().1
    }

    pub fn code(&self) -> u16 {
        self.row().0.0
    }

    /// A crash comes with no detail, and blames no method.
    fn is_crash(&self) -> bool {
        self.row() == (INTERNAL_ERROR, String::new())
    }

    /// Codes in the 400s close only the channel.
    pub fn closes_connection(&self) -> bool {
        self.code() / 100 != 4
    }

    /// Returns the text as the client gets it, which has to fit in a short string.
    pub fn reply_text(&self) -> Name {
        let ((_, name), detail) = self.row();
        let text = if self.is_crash() { name.into() } else { format!("{name} - {detail}") };
        Name::new(&text).unwrap_or_else(|_| {
            Name::clipped(&format!("{}...", &text[..text.floor_char_boundary(Name::MAX_BYTES - 3)]))
        })
    }

    /// Returns the reply text, but only the first of the lines about a deprecated feature.
    pub fn summary(&self) -> Name {
        let text = self.reply_text();
        match (self, text.split_once('\n')) {
            (Self::Deprecated(_), Some((first, _))) => Name::clipped(first),
            _ => text,
        }
    }

    /// Makes the `close` that blames the method with these class and method numbers.
    pub fn close(&self, ids: (u16, u16)) -> Close {
        let (class_id, method_id) = if self.is_crash() { (0, 0) } else { ids };
        Close { reply_code: self.code(), reply_text: self.reply_text(), class_id, method_id }
    }
}
