//! The one table of errors, with RabbitMQ's codes and texts.

use std::fmt;

use super::{Address, Close, Name, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Resource {
    Queue(Address),
    Exchange(Address),
}

/// One side of a comparison between two declarations.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Absent,
    Plain(Value),
    /// Shown with its type, as it is when the other side is absent.
    Typed(Value),
}

/// What is wrong with the value of an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentFault {
    NotInteger(&'static str),
    WrongType(&'static str),
    Negative(i64),
    Zero,
    TooLarge(i64),
    AboveMaximum(i64),
    /// Not one of the allowed words. RabbitMQ's name for the mistake.
    UnknownWord(&'static str),
    KeyWithoutExchange,
}

/// Why the broker closes a channel or a connection.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    LoginRefused,
    NoVhost(Name),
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
    Inequivalent { resource: Resource, field: &'static str, received: Box<Setting>, current: Box<Setting> },
    InvalidArgument { queue: Address, argument: &'static str, why: ArgumentFault },
    ExchangeArgumentType { resource: Resource, argument: &'static str, found: &'static str },
    InvalidMatchMode(Value),
    InUse(Resource),
    NotEmpty(Address),
    ExclusiveUse(Address),
    ConsumerTagInUse(Name),
    UnknownDeliveryTag(u64),
    WrongUserId { claimed: Name, actual: Name },
    InvalidExpiration { text: Name, why: ArgumentFault },
    InvalidRoutingHeader { header: &'static str, found: &'static str },
    NoReplyConsumer,
    ReplyConsumerAcks,
    ReplyConsumerExists,
    NotTransactional,
    ConfirmToTx,
    TxToConfirm,
    PartialCommit,
    NotImplemented(String),
}

/// A reply code and its name.
type Code = (u16, &'static str);

const ACCESS_REFUSED: Code = (403, "ACCESS_REFUSED");
const NOT_FOUND: Code = (404, "NOT_FOUND");
const RESOURCE_LOCKED: Code = (405, "RESOURCE_LOCKED");
const PRECONDITION_FAILED: Code = (406, "PRECONDITION_FAILED");
const CHANNEL_ERROR: Code = (504, "CHANNEL_ERROR");
const NOT_ALLOWED: Code = (530, "NOT_ALLOWED");
const NOT_IMPLEMENTED: Code = (540, "NOT_IMPLEMENTED");

impl Fault {
    fn row(&self) -> (Code, String) {
        let queue = |address: &Address| Resource::Queue(address.clone());
        let exchange = |address: &Address| Resource::Exchange(address.clone());
        match self {
            Self::LoginRefused => (
                ACCESS_REFUSED,
                "Login was refused using authentication mechanism PLAIN. For details see the broker logfile."
                    .into(),
            ),
            Self::NoVhost(vhost) => (NOT_ALLOWED, format!("vhost {vhost} not found")),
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
                (PRECONDITION_FAILED, format!("invalid exchange type '{kind}'"))
            }
            Self::Inequivalent { resource, field, received, current } => (
                PRECONDITION_FAILED,
                format!(
                    "inequivalent arg '{field}' for {resource}: received {received} but current is {current}"
                ),
            ),
            Self::InvalidArgument { queue: address, argument, why } => {
                (PRECONDITION_FAILED, format!("invalid arg '{argument}' for {}: {why}", queue(address)))
            }
            Self::ExchangeArgumentType { resource, argument, found } => {
                (PRECONDITION_FAILED, format!("invalid type '{found}' for arg '{argument}' in {resource}"))
            }
            Self::InvalidMatchMode(Value::Text(mode)) => (
                PRECONDITION_FAILED,
                format!(
                    "Invalid x-match field value <<\"{mode}\">>; expected all, any, all-with-x, or any-with-x"
                ),
            ),
            Self::InvalidMatchMode(mode) => (
                PRECONDITION_FAILED,
                format!("Invalid x-match field type {} (value {mode}); expected longstr", mode.type_name()),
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
            Self::NoReplyConsumer => (PRECONDITION_FAILED, "fast reply consumer does not exist".into()),
            Self::ReplyConsumerAcks => (PRECONDITION_FAILED, "reply consumer cannot acknowledge".into()),
            Self::ReplyConsumerExists => (PRECONDITION_FAILED, "reply consumer already set".into()),
            Self::NotTransactional => (PRECONDITION_FAILED, "channel is not transactional".into()),
            Self::ConfirmToTx => (PRECONDITION_FAILED, "cannot switch from confirm to tx mode".into()),
            Self::TxToConfirm => (PRECONDITION_FAILED, "cannot switch from tx to confirm mode".into()),
            Self::PartialCommit => (PRECONDITION_FAILED, "partial tx completion".into()),
            Self::NotImplemented(what) => (NOT_IMPLEMENTED, what.clone()),
        }
    }

    pub fn code(&self) -> u16 {
        self.row().0.0
    }

    /// Codes in the 400s close only the channel.
    pub fn closes_connection(&self) -> bool {
        self.code() / 100 != 4
    }

    /// The text as the client gets it, which has to fit in a short string.
    pub fn reply_text(&self) -> Name {
        let ((_, name), detail) = self.row();
        let text = format!("{name} - {detail}");
        Name::new(&text).unwrap_or_else(|_| {
            Name::clipped(&format!("{}...", &text[..text.floor_char_boundary(Name::MAX_BYTES - 3)]))
        })
    }

    /// The `close` that blames the method with these class and method numbers.
    pub fn close(&self, (class_id, method_id): (u16, u16)) -> Close {
        Close { reply_code: self.code(), reply_text: self.reply_text(), class_id, method_id }
    }
}

impl Resource {
    pub fn address(&self) -> &Address {
        let (Self::Queue(address) | Self::Exchange(address)) = self;
        address
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Queue(_) => "queue",
            Self::Exchange(_) => "exchange",
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Address { vhost, name } = self.address();
        write!(f, "{} '{name}' in vhost '{vhost}'", self.kind())
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bare = |value: &Value| value.as_text().map_or_else(|| value.to_string(), str::to_owned);
        match self {
            Self::Absent => f.write_str("none"),
            Self::Plain(value) => write!(f, "'{}'", bare(value)),
            Self::Typed(value) => write!(f, "the value '{}' of type '{}'", bare(value), value.type_name()),
        }
    }
}

impl fmt::Display for ArgumentFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInteger(found) => write!(f, "\"expected integer, got {found}\""),
            Self::WrongType(found) => write!(f, "{{unacceptable_type,{found}}}"),
            Self::Negative(value) => write!(f, "{{value_negative,{value}}}"),
            Self::Zero => f.write_str("{value_zero,0}"),
            Self::TooLarge(value) => write!(f, "{{value_too_large,{value}}}"),
            Self::AboveMaximum(value) => write!(f, "{{max_value_exceeded,{value}}}"),
            Self::UnknownWord(mistake) => f.write_str(mistake),
            Self::KeyWithoutExchange => f.write_str("routing_key_but_no_dlx_defined"),
        }
    }
}
