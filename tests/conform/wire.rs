//! The product's methods as the frames of `amq-protocol`, and back.

use std::rc::Rc;

use amq_protocol::{
    frame::{AMQPContentHeader, AMQPFrame, gen_frame, parse_frame},
    protocol::{AMQPClass, basic, channel, confirm, connection, exchange, queue, tx},
    types::{AMQPValue, DecimalValue, FieldTable, ShortString},
};
use amqp_lab::amqp::{
    Ack, Cancel, Close, Delivery, Flow, Integer, Message, Nack, Name, Properties, Reply, Request, Table,
    Value,
    wire::{self, FRAME_MAX, Payload, Sender},
};

/// The same thing in the other library's type.
trait Convert<T> {
    fn convert(&self) -> T;
}

macro_rules! conversions {
    ($($from:ty => $to:ty: $how:expr,)*) => {$(
        impl Convert<$to> for $from {
            fn convert(&self) -> $to {
                let how: fn(&$from) -> $to = $how;
                how(self)
            }
        }
    )*};
}

conversions! {
    bool => bool: |it| *it,
    u8 => u8: |it| *it,
    u16 => u16: |it| *it,
    u64 => u64: |it| *it,
    u32 => usize: |it| *it as usize,
    Name => ShortString: |it| it.as_str().into(),
    ShortString => Name: |it| Name::clipped(it.as_str()),
    Table => FieldTable: |it| {
        let mut table = FieldTable::default();
        for (name, value) in it {
            table.insert(name.convert(), value.convert());
        }
        table
    },
    Value => AMQPValue: |it| match it {
        Value::Void => AMQPValue::Void,
        Value::Bool(flag) => AMQPValue::Boolean(*flag),
        Value::Int(Integer::I8(number)) => AMQPValue::ShortShortInt(*number),
        Value::Int(Integer::U8(number)) => AMQPValue::ShortShortUInt(*number),
        Value::Int(Integer::I16(number)) => AMQPValue::ShortInt(*number),
        Value::Int(Integer::U16(number)) => AMQPValue::ShortUInt(*number),
        Value::Int(Integer::I32(number)) => AMQPValue::LongInt(*number),
        Value::Int(Integer::U32(number)) => AMQPValue::LongUInt(*number),
        Value::Int(Integer::I64(number)) => AMQPValue::LongLongInt(*number),
        Value::Float(bits) => AMQPValue::Float(f32::from_bits(*bits)),
        Value::Decimal { scale, digits } => AMQPValue::DecimalValue(DecimalValue { scale: *scale, value: *digits }),
        Value::NonUtf8Text(bytes) => AMQPValue::LongString(bytes[..].into()),
        Value::Bytes(bytes) => AMQPValue::ByteArray(bytes[..].into()),
        Value::Double(bits) => AMQPValue::Double(f64::from_bits(*bits)),
        Value::Text(text) => AMQPValue::LongString(text.as_bytes().into()),
        Value::Timestamp(seconds) => AMQPValue::Timestamp(*seconds),
        Value::Array(items) => AMQPValue::FieldArray(items.iter().map(Value::convert).collect::<Vec<_>>().into()),
        Value::Table(table) => AMQPValue::FieldTable(table.convert()),
    },
}

macro_rules! properties {
    ($($field:ident $setter:ident,)*) => {
        conversions! {
            Properties => basic::AMQPProperties: |it| {
                let mut wire = basic::AMQPProperties::default();
                $(if let Some(value) = &it.$field { wire = wire.$setter(value.convert()); })*
                wire
            },
        }
    };
}

properties! {
    content_type with_content_type,
    content_encoding with_content_encoding,
    headers with_headers,
    delivery_mode with_delivery_mode,
    priority with_priority,
    correlation_id with_correlation_id,
    reply_to with_reply_to,
    expiration with_expiration,
    message_id with_message_id,
    timestamp with_timestamp,
    kind with_type,
    user_id with_user_id,
    app_id with_app_id,
    cluster_id with_cluster_id,
}

/// A struct whose fields are converted from those of the same name.
macro_rules! copy {
    ($($kind:ident)::+ { $($field:ident)* } from $source:ident) => {
        $($kind)::+ { $($field: $source.$field.convert()),* }
    };
}

macro_rules! method {
    ($class:ident $module:ident::$name:ident { $($field:ident)* } from $source:ident) => {
        AMQPClass::$class($module::AMQPMethod::$name(copy!($module::$name { $($field)* } from $source)))
    };
}

fn method(request: &Request) -> AMQPClass {
    match request {
        Request::ConnectionOpen(it) => method!(Connection connection::Open { virtual_host } from it),
        Request::ConnectionClose(it) => {
            method!(Connection connection::Close { reply_code reply_text class_id method_id } from it)
        }
        Request::ChannelOpen(_) => method!(Channel channel::Open {} from request),
        Request::ChannelFlow(it) => method!(Channel channel::Flow { active } from it),
        Request::ChannelClose(it) => {
            method!(Channel channel::Close { reply_code reply_text class_id method_id } from it)
        }
        Request::ExchangeDeclare(it) => {
            method!(Exchange exchange::Declare { exchange kind passive durable auto_delete internal nowait arguments } from it)
        }
        Request::ExchangeDelete(it) => {
            method!(Exchange exchange::Delete { exchange if_unused nowait } from it)
        }
        Request::ExchangeBind(it) => {
            method!(Exchange exchange::Bind { destination source routing_key nowait arguments } from it)
        }
        Request::ExchangeUnbind(it) => {
            method!(Exchange exchange::Unbind { destination source routing_key nowait arguments } from it)
        }
        Request::QueueDeclare(it) => {
            method!(Queue queue::Declare { queue passive durable exclusive auto_delete nowait arguments } from it)
        }
        Request::QueueBind(it) => {
            method!(Queue queue::Bind { queue exchange routing_key nowait arguments } from it)
        }
        Request::QueuePurge(it) => method!(Queue queue::Purge { queue nowait } from it),
        Request::QueueDelete(it) => method!(Queue queue::Delete { queue if_unused if_empty nowait } from it),
        Request::QueueUnbind(it) => {
            method!(Queue queue::Unbind { queue exchange routing_key arguments } from it)
        }
        Request::Qos(it) => AMQPClass::Basic(basic::AMQPMethod::Qos(basic::Qos {
            prefetch_count: it.prefetch_count,
            global: it.global_qos,
        })),
        Request::Consume(it) => {
            method!(Basic basic::Consume { queue consumer_tag no_local no_ack exclusive nowait arguments } from it)
        }
        Request::Cancel(it) => method!(Basic basic::Cancel { consumer_tag nowait } from it),
        Request::Publish(it) => {
            method!(Basic basic::Publish { exchange routing_key mandatory immediate } from it)
        }
        Request::Get(it) => method!(Basic basic::Get { queue no_ack } from it),
        Request::Ack(it) => method!(Basic basic::Ack { delivery_tag multiple } from it),
        Request::Reject(it) => method!(Basic basic::Reject { delivery_tag requeue } from it),
        Request::RecoverAsync(it) => method!(Basic basic::RecoverAsync { requeue } from it),
        Request::Recover(it) => method!(Basic basic::Recover { requeue } from it),
        Request::Nack(it) => method!(Basic basic::Nack { delivery_tag multiple requeue } from it),
        Request::ConfirmSelect(it) => method!(Confirm confirm::Select { nowait } from it),
        Request::TxSelect(_) => method!(Tx tx::Select {} from request),
        Request::TxCommit(_) => method!(Tx tx::Commit {} from request),
        Request::TxRollback(_) => method!(Tx tx::Rollback {} from request),
    }
}

pub fn bytes(frame: &AMQPFrame) -> Vec<u8> {
    gen_frame(frame)(Vec::new().into()).expect("a frame fits in a vector").into_inner().0
}

/// All the frames of one request.
pub fn encode(channel: u16, request: &Request) -> Vec<u8> {
    let mut encoded = bytes(&AMQPFrame::Method(channel, method(request)));
    match request {
        // The library always writes 0 for this first field, since RabbitMQ refuses anything else.
        Request::Qos(qos) => encoded[11..15].copy_from_slice(&qos.prefetch_size.to_be_bytes()),
        Request::Publish(publish) => {
            let (body_size, properties) = (publish.body.len() as u64, publish.properties.convert());
            let header = AMQPContentHeader { class_id: basic::CLASS_ID, body_size, properties };
            encoded.extend(bytes(&AMQPFrame::Header(channel, header)));
            for part in publish.body.chunks(FRAME_MAX as usize - 8) {
                encoded.extend(bytes(&AMQPFrame::Body(channel, part.into())));
            }
        }
        _ => {}
    }
    encoded
}

pub fn has_content(method: &AMQPClass) -> bool {
    use basic::AMQPMethod::{Deliver, GetOk, Return};
    matches!(method, AMQPClass::Basic(Deliver(_) | GetOk(_) | Return(_)))
}

/// Reads a content header frame with every type and in its order. The library sorts tables, so it only checks.
pub fn properties(frame: &[u8]) -> Properties {
    let ours = wire::decode(frame, Sender::Broker, FRAME_MAX).unwrap().unwrap().payload;
    let (Payload::Header { properties, .. }, AMQPFrame::Header(_, header)) =
        (ours, parse_frame(frame).unwrap().1)
    else {
        panic!("{frame:?} is no content header")
    };
    assert_eq!(header.properties, properties.convert());
    *properties
}

/// `None` for the methods of the handshake, which scripts do not show.
pub fn decode(method: AMQPClass, properties: &Properties, body: &[u8]) -> Option<Reply> {
    use AMQPClass::{Basic, Channel, Confirm, Connection, Exchange, Queue, Tx};
    use basic::AMQPMethod as B;
    let message = |exchange: &ShortString, key: &ShortString| {
        let (properties, body) = (properties.clone(), body.into());
        Rc::new(Message {
            exchange: exchange.convert(),
            routing_key: key.convert(),
            properties,
            body,
            ..Message::default()
        })
    };
    Some(match method {
        Connection(connection::AMQPMethod::OpenOk(_)) => Reply::ConnectionOpenOk,
        Connection(connection::AMQPMethod::Close(it)) => {
            Reply::ConnectionClose(copy!(Close { reply_code reply_text class_id method_id } from it))
        }
        Connection(connection::AMQPMethod::CloseOk(_)) => Reply::ConnectionCloseOk,
        Connection(connection::AMQPMethod::Blocked(it)) => copy!(Reply::ConnectionBlocked { reason } from it),
        Connection(connection::AMQPMethod::Unblocked(_)) => Reply::ConnectionUnblocked,
        Connection(_) => return None,
        Channel(channel::AMQPMethod::OpenOk(_)) => Reply::ChannelOpenOk,
        Channel(channel::AMQPMethod::FlowOk(it)) => Reply::ChannelFlowOk(copy!(Flow { active } from it)),
        Channel(channel::AMQPMethod::Close(it)) => {
            Reply::ChannelClose(copy!(Close { reply_code reply_text class_id method_id } from it))
        }
        Channel(channel::AMQPMethod::CloseOk(_)) => Reply::ChannelCloseOk,
        Exchange(exchange::AMQPMethod::DeclareOk(_)) => Reply::ExchangeDeclareOk,
        Exchange(exchange::AMQPMethod::DeleteOk(_)) => Reply::ExchangeDeleteOk,
        Exchange(exchange::AMQPMethod::BindOk(_)) => Reply::ExchangeBindOk,
        Exchange(exchange::AMQPMethod::UnbindOk(_)) => Reply::ExchangeUnbindOk,
        Queue(queue::AMQPMethod::DeclareOk(it)) => {
            copy!(Reply::QueueDeclareOk { queue message_count consumer_count } from it)
        }
        Queue(queue::AMQPMethod::BindOk(_)) => Reply::QueueBindOk,
        Queue(queue::AMQPMethod::PurgeOk(it)) => copy!(Reply::QueuePurgeOk { message_count } from it),
        Queue(queue::AMQPMethod::DeleteOk(it)) => copy!(Reply::QueueDeleteOk { message_count } from it),
        Queue(queue::AMQPMethod::UnbindOk(_)) => Reply::QueueUnbindOk,
        Basic(B::QosOk(_)) => Reply::QosOk,
        Basic(B::ConsumeOk(it)) => copy!(Reply::ConsumeOk { consumer_tag } from it),
        Basic(B::Cancel(it)) => Reply::Cancel(copy!(Cancel { consumer_tag nowait } from it)),
        Basic(B::CancelOk(it)) => copy!(Reply::CancelOk { consumer_tag } from it),
        Basic(B::Return(basic::Return { reply_code, reply_text, exchange, routing_key })) => Reply::Return {
            reply_code,
            reply_text: reply_text.convert(),
            message: message(&exchange, &routing_key),
        },
        Basic(B::Deliver(basic::Deliver {
            consumer_tag,
            delivery_tag,
            redelivered,
            exchange,
            routing_key,
        })) => {
            let delivery = Delivery { delivery_tag, redelivered, message: message(&exchange, &routing_key) };
            Reply::Deliver { consumer_tag: consumer_tag.convert(), delivery }
        }
        Basic(B::GetOk(basic::GetOk { message_count, delivery_tag, redelivered, exchange, routing_key })) => {
            let delivery = Delivery { delivery_tag, redelivered, message: message(&exchange, &routing_key) };
            Reply::GetOk { message_count: message_count.convert(), delivery }
        }
        Basic(B::GetEmpty(_)) => Reply::GetEmpty,
        Basic(B::Ack(it)) => Reply::Ack(copy!(Ack { delivery_tag multiple } from it)),
        Basic(B::Nack(it)) => Reply::Nack(copy!(Nack { delivery_tag multiple requeue } from it)),
        Basic(B::RecoverOk(_)) => Reply::RecoverOk,
        Confirm(confirm::AMQPMethod::SelectOk(_)) => Reply::ConfirmSelectOk,
        Tx(tx::AMQPMethod::SelectOk(_)) => Reply::TxSelectOk,
        Tx(tx::AMQPMethod::CommitOk(_)) => Reply::TxCommitOk,
        Tx(tx::AMQPMethod::RollbackOk(_)) => Reply::TxRollbackOk,
        other => panic!("a broker does not send {other:?}"),
    })
}
