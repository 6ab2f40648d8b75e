//! The methods that clients send ([`Request`]) and those that the broker sends ([`Reply`]).
//!
//! Fields carry the specification's names. Left out of a script, a field is zero, false or empty.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::{Body, Message, MessageId, Name, Properties, Table, weight};

/// One TCP connection. Whoever opens it picks a number that is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct ConnectionId(pub u32);

/// A channel of a connection. Number 0 stands for the connection itself, as on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct ChannelId {
    pub connection: ConnectionId,
    pub number: u16,
}

impl ConnectionId {
    pub fn channel(self, number: u16) -> ChannelId {
        ChannelId { connection: self, number }
    }
}

macro_rules! fields {
    ($($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Clone, derive_more::Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
    )*};
}

fields! {
    /// The whole handshake, from `connection.start` to `connection.open`.
    Login {
        virtual_host: Name,
        user: Name,
        #[debug(skip)] password: Name,
        /// The heartbeat interval is in seconds, and 0 turns heartbeats off, as a script's clients do.
        #[serde(skip)] heartbeat: u16,
    }
    NoFields {}
    #[derive(BorshSerialize, BorshDeserialize)]
    Close { reply_code: u16, reply_text: Name, class_id: u16, method_id: u16 }
    Flow { active: bool }
    ExchangeDeclare {
        exchange: Name,
        #[serde(rename = "type")] kind: Name,
        passive: bool, durable: bool, auto_delete: bool, internal: bool, nowait: bool, arguments: Table,
    }
    ExchangeDelete { exchange: Name, if_unused: bool, nowait: bool }
    ExchangeBind { destination: Name, source: Name, routing_key: Name, nowait: bool, arguments: Table }
    QueueDeclare {
        queue: Name,
        passive: bool, durable: bool, exclusive: bool, auto_delete: bool, nowait: bool, arguments: Table,
    }
    QueueBind { queue: Name, exchange: Name, routing_key: Name, nowait: bool, arguments: Table }
    QueuePurge { queue: Name, nowait: bool }
    QueueDelete { queue: Name, if_unused: bool, if_empty: bool, nowait: bool }
    Qos { prefetch_size: u32, prefetch_count: u16, global_qos: bool }
    Consume {
        queue: Name, consumer_tag: Name,
        no_local: bool, no_ack: bool, exclusive: bool, nowait: bool, arguments: Table,
    }
    Cancel { consumer_tag: Name, nowait: bool }
    Publish {
        #[serde(skip)] id: MessageId,
        exchange: Name, routing_key: Name, mandatory: bool, immediate: bool,
        properties: Properties, body: Body,
    }
    Get { queue: Name, no_ack: bool }
    Ack { delivery_tag: u64, multiple: bool }
    Nack { delivery_tag: u64, multiple: bool, requeue: bool }
    Reject { delivery_tag: u64, requeue: bool }
    Recover { requeue: bool }
    ConfirmSelect { nowait: bool }
}

impl Login {
    /// Logs in with the account that every new broker has, on the default virtual host.
    pub fn guest() -> Self {
        Self { virtual_host: "/".into(), user: "guest".into(), password: "guest".into(), heartbeat: 0 }
    }
}

impl Close {
    /// What a client says when it closes in good order.
    pub fn all_is_well() -> Self {
        Self { reply_code: 200, reply_text: "OK".into(), ..Self::default() }
    }

    /// Tells whether it refuses a user name and password, which is the one refusal that blames no method.
    pub fn refuses_login(&self) -> bool {
        (self.reply_code, self.class_id) == (403, 0)
    }
}

impl Publish {
    pub fn of(message: Message, mandatory: bool) -> Self {
        let Message { id, exchange, routing_key, properties, body } = message;
        Self { id, exchange, routing_key, mandatory, immediate: false, properties, body }
    }

    pub fn into_message(self) -> Message {
        let Self { id, exchange, routing_key, properties, body, .. } = self;
        Message { id, exchange, routing_key, properties, body }
    }
}

/// Makes an enum from a table of methods: each variant with its name, and its class and method numbers.
macro_rules! methods {
    ($(#[$attribute:meta])* $kind:ident:
        $($variant:ident $(($payload:ty))? $({$($fields:tt)*})? = $name:literal $class:literal $method:literal,)*
    ) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        $(#[$attribute])*
        pub enum $kind {
            $(#[serde(rename = $name)] $variant $(($payload))? $({$($fields)*})?,)*
        }

        impl $kind {
            pub const NAMES: &[&str] = &[$($name),*];

            pub fn name(&self) -> &'static str {
                match self { $(Self::$variant { .. } => $name,)* }
            }

            pub fn name_of(ids: (u16, u16)) -> Option<&'static str> {
                match ids { $(($class, $method) => Some($name),)* _ => None }
            }

            /// Returns the class and method numbers, which an error quotes.
            pub fn ids(&self) -> (u16, u16) {
                match self { $(Self::$variant { .. } => ($class, $method),)* }
            }
        }
    };
}

methods! {
    #[derive(Deserialize)]
    Request:
    ConnectionOpen(Login) = "connection.open" 10 40,
    ConnectionClose(Close) = "connection.close" 10 50,
    ChannelOpen(NoFields) = "channel.open" 20 10,
    ChannelFlow(Flow) = "channel.flow" 20 20,
    ChannelClose(Close) = "channel.close" 20 40,
    ExchangeDeclare(ExchangeDeclare) = "exchange.declare" 40 10,
    ExchangeDelete(ExchangeDelete) = "exchange.delete" 40 20,
    ExchangeBind(ExchangeBind) = "exchange.bind" 40 30,
    ExchangeUnbind(ExchangeBind) = "exchange.unbind" 40 40,
    QueueDeclare(QueueDeclare) = "queue.declare" 50 10,
    QueueBind(QueueBind) = "queue.bind" 50 20,
    QueuePurge(QueuePurge) = "queue.purge" 50 30,
    QueueDelete(QueueDelete) = "queue.delete" 50 40,
    QueueUnbind(QueueBind) = "queue.unbind" 50 50,
    Qos(Qos) = "basic.qos" 60 10,
    Consume(Consume) = "basic.consume" 60 20,
    Cancel(Cancel) = "basic.cancel" 60 30,
    Publish(Box<Publish>) = "basic.publish" 60 40,
    Get(Get) = "basic.get" 60 70,
    Ack(Ack) = "basic.ack" 60 80,
    Reject(Reject) = "basic.reject" 60 90,
    RecoverAsync(Recover) = "basic.recover-async" 60 100,
    Recover(Recover) = "basic.recover" 60 110,
    Nack(Nack) = "basic.nack" 60 120,
    ConfirmSelect(ConfirmSelect) = "confirm.select" 85 10,
    TxSelect(NoFields) = "tx.select" 90 10,
    TxCommit(NoFields) = "tx.commit" 90 20,
    TxRollback(NoFields) = "tx.rollback" 90 30,
}

impl Request {
    pub fn arguments_mut(&mut self) -> Option<&mut Table> {
        match self {
            Self::ExchangeDeclare(method) => Some(&mut method.arguments),
            Self::ExchangeBind(method) | Self::ExchangeUnbind(method) => Some(&mut method.arguments),
            Self::QueueDeclare(method) => Some(&mut method.arguments),
            Self::QueueBind(method) | Self::QueueUnbind(method) => Some(&mut method.arguments),
            Self::Consume(method) => Some(&mut method.arguments),
            _ => None,
        }
    }

    /// A publish weighs what its message does, and any other method counts as one.
    pub fn weight(&self) -> usize {
        if let Self::Publish(publish) = self { weight(&publish.properties, &publish.body) } else { 1 }
    }
}

methods! {
    #[serde(tag = "method")]
    Reply:
    ConnectionOpenOk = "connection.open-ok" 10 41,
    ConnectionClose(Close) = "connection.close" 10 50,
    ConnectionCloseOk = "connection.close-ok" 10 51,
    ConnectionBlocked { reason: Name } = "connection.blocked" 10 60,
    ConnectionUnblocked = "connection.unblocked" 10 61,
    ChannelOpenOk = "channel.open-ok" 20 11,
    ChannelFlowOk(Flow) = "channel.flow-ok" 20 21,
    ChannelClose(Close) = "channel.close" 20 40,
    ChannelCloseOk = "channel.close-ok" 20 41,
    ExchangeDeclareOk = "exchange.declare-ok" 40 11,
    ExchangeDeleteOk = "exchange.delete-ok" 40 21,
    ExchangeBindOk = "exchange.bind-ok" 40 31,
    ExchangeUnbindOk = "exchange.unbind-ok" 40 51,
    QueueDeclareOk { queue: Name, message_count: usize, consumer_count: usize } = "queue.declare-ok" 50 11,
    QueueBindOk = "queue.bind-ok" 50 21,
    QueuePurgeOk { message_count: usize } = "queue.purge-ok" 50 31,
    QueueDeleteOk { message_count: usize } = "queue.delete-ok" 50 41,
    QueueUnbindOk = "queue.unbind-ok" 50 51,
    QosOk = "basic.qos-ok" 60 11,
    ConsumeOk { consumer_tag: Name } = "basic.consume-ok" 60 21,
    Cancel(Cancel) = "basic.cancel" 60 30,
    CancelOk { consumer_tag: Name } = "basic.cancel-ok" 60 31,
    Return { reply_code: u16, reply_text: Name, #[serde(flatten)] message: Rc<Message> } = "basic.return" 60 50,
    Deliver { consumer_tag: Name, #[serde(flatten)] delivery: Delivery } = "basic.deliver" 60 60,
    GetOk { message_count: usize, #[serde(flatten)] delivery: Delivery } = "basic.get-ok" 60 71,
    GetEmpty = "basic.get-empty" 60 72,
    Ack(Ack) = "basic.ack" 60 80,
    Nack(Nack) = "basic.nack" 60 120,
    RecoverOk = "basic.recover-ok" 60 111,
    ConfirmSelectOk = "confirm.select-ok" 85 11,
    TxSelectOk = "tx.select-ok" 90 11,
    TxCommitOk = "tx.commit-ok" 90 21,
    TxRollbackOk = "tx.rollback-ok" 90 31,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Delivery {
    pub delivery_tag: u64,
    pub redelivered: bool,
    #[serde(flatten)]
    pub message: Rc<Message>,
}
