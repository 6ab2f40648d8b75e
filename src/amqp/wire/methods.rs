//! Each method's numbers, and its fields in the order of the specification.

use super::{Transmission, Tuning, writer::Writer};
use crate::amqp::{Ack, Cancel, Close, Delivery, Flow, Message, Nack, Reply, Request};

/// Writes the fields of `$method` that are named. `reserved` is the short that once held an access ticket.
macro_rules! fields {
    ($out:ident, $method:ident: $($kind:ident($($field:ident),*))*) => {{
        $(fields!(@ $out, $method, $kind, $($field),*);)*
        &mut *$out
    }};
    (@ $out:ident, $method:ident, reserved,) => { $out.short("reserved", 0) };
    (@ $out:ident, $method:ident, bits, $($field:ident),*) => { $out.bits(&[$((stringify!($field), $method.$field)),*]) };
    (@ $out:ident, $method:ident, shortstr, $($field:ident),*) => { $out$(.shortstr(stringify!($field), &$method.$field))* };
    (@ $out:ident, $method:ident, table, $field:ident) => { $out.table(stringify!($field), &$method.$field) };
    (@ $out:ident, $method:ident, $number:ident, $($field:ident),*) => { $out$(.$number(stringify!($field), $method.$field))* };
}

/// Returns the name, and the class and method numbers.
pub(super) fn name_and_ids(transmission: &Transmission) -> (&'static str, (u16, u16)) {
    let of = |reply: &Reply| (reply.name(), reply.ids());
    match transmission {
        Transmission::Request(request) => (request.name(), request.ids()),
        Transmission::Reply(reply) => of(reply),
        Transmission::ProtocolHeader => ("AMQP 0-9-1", (0, 0)),
        Transmission::Start { .. } => ("connection.start", (10, 10)),
        Transmission::StartOk { .. } => ("connection.start-ok", (10, 11)),
        Transmission::Tune(_) => ("connection.tune", (10, 30)),
        Transmission::TuneOk(_) => ("connection.tune-ok", (10, 31)),
        Transmission::UpdateSecret { .. } => ("connection.update-secret", (10, 70)),
        Transmission::UpdateSecretOk => ("connection.update-secret-ok", (10, 71)),
        Transmission::AccessRequest { .. } => ("access.request", (30, 10)),
        Transmission::AccessRequestOk => ("access.request-ok", (30, 11)),
        Transmission::ConnectionCloseOk => of(&Reply::ConnectionCloseOk),
        Transmission::ChannelCloseOk => of(&Reply::ChannelCloseOk),
    }
}

pub(super) fn write_arguments(transmission: &Transmission, out: &mut Writer) {
    match transmission {
        Transmission::Request(method) => request(out, method),
        Transmission::Reply(method) => reply(out, method),
        Transmission::ProtocolHeader => {
            out.octets("protocol", b"AMQP").octet("protocol_id", 0);
            out.octet("version_major", 0).octet("version_minor", 9).octet("revision", 1)
        }
        Transmission::Start { properties, mechanisms, locales } => {
            out.octet("version_major", 0).octet("version_minor", 9).table("server_properties", properties);
            out.longstr("mechanisms", mechanisms).longstr("locales", locales)
        }
        Transmission::StartOk { properties, mechanism, response, locale } => {
            out.table("client_properties", properties).shortstr("mechanism", mechanism);
            out.longstr("response", response).shortstr("locale", locale)
        }
        Transmission::Tune(method) | Transmission::TuneOk(method) => tuning(out, method),
        Transmission::UpdateSecret { secret, reason } => {
            out.longstr("new_secret", secret).shortstr("reason", reason)
        }
        Transmission::AccessRequest { realm, flags } => out.shortstr("realm", realm).octet("flags", *flags),
        Transmission::AccessRequestOk => out.short("ticket", 1),
        Transmission::ChannelCloseOk | Transmission::ConnectionCloseOk | Transmission::UpdateSecretOk => out,
    };
}

fn request<'a>(out: &'a mut Writer, request: &Request) -> &'a mut Writer {
    match request {
        Request::ConnectionOpen(method) => {
            fields!(out, method: shortstr(virtual_host)).shortstr("reserved", "").bits(&[("reserved", false)])
        }
        Request::ConnectionClose(method) | Request::ChannelClose(method) => close(out, method),
        Request::ChannelOpen(_) => out.shortstr("reserved", ""),
        Request::ChannelFlow(method) => flow(out, method),
        Request::ExchangeDeclare(method) => {
            fields!(out, method: reserved() shortstr(exchange)).shortstr("type", &method.kind);
            fields!(out, method: bits(passive, durable, auto_delete, internal, nowait) table(arguments))
        }
        Request::ExchangeDelete(method) => {
            fields!(out, method: reserved() shortstr(exchange) bits(if_unused, nowait))
        }
        Request::ExchangeBind(method) | Request::ExchangeUnbind(method) => {
            fields!(out, method: reserved() shortstr(destination, source, routing_key) bits(nowait) table(arguments))
        }
        Request::QueueDeclare(method) => {
            let out = fields!(out, method: reserved() shortstr(queue));
            fields!(out, method: bits(passive, durable, exclusive, auto_delete, nowait) table(arguments))
        }
        Request::QueueBind(method) => {
            fields!(out, method: reserved() shortstr(queue, exchange, routing_key) bits(nowait) table(arguments))
        }
        Request::QueueUnbind(method) => {
            fields!(out, method: reserved() shortstr(queue, exchange, routing_key) table(arguments))
        }
        Request::QueuePurge(method) => fields!(out, method: reserved() shortstr(queue) bits(nowait)),
        Request::QueueDelete(method) => {
            fields!(out, method: reserved() shortstr(queue) bits(if_unused, if_empty, nowait))
        }
        Request::Qos(method) => fields!(out, method: long(prefetch_size) short(prefetch_count))
            .bits(&[("global", method.global_qos)]),
        Request::Consume(method) => {
            let out = fields!(out, method: reserved() shortstr(queue, consumer_tag));
            fields!(out, method: bits(no_local, no_ack, exclusive, nowait) table(arguments))
        }
        Request::Cancel(method) => cancel(out, method),
        Request::Publish(method) => {
            fields!(out, method: reserved() shortstr(exchange, routing_key) bits(mandatory, immediate))
        }
        Request::Get(method) => fields!(out, method: reserved() shortstr(queue) bits(no_ack)),
        Request::Ack(method) => ack(out, method),
        Request::Nack(method) => nack(out, method),
        Request::Reject(method) => fields!(out, method: longlong(delivery_tag) bits(requeue)),
        Request::RecoverAsync(method) | Request::Recover(method) => fields!(out, method: bits(requeue)),
        Request::ConfirmSelect(method) => fields!(out, method: bits(nowait)),
        Request::TxSelect(_) | Request::TxCommit(_) | Request::TxRollback(_) => out,
    }
}

fn reply<'a>(out: &'a mut Writer, reply: &Reply) -> &'a mut Writer {
    match reply {
        Reply::ConnectionOpenOk | Reply::GetEmpty => out.shortstr("reserved", ""),
        Reply::ChannelOpenOk => out.longstr("reserved", b""),
        Reply::ConnectionClose(method) | Reply::ChannelClose(method) => close(out, method),
        Reply::ConnectionBlocked { reason } => out.shortstr("reason", reason),
        Reply::ChannelFlowOk(method) => flow(out, method),
        Reply::QueueDeclareOk { queue, message_count, consumer_count } => {
            out.shortstr("queue", queue).long("message_count", *message_count as u32);
            out.long("consumer_count", *consumer_count as u32)
        }
        Reply::QueuePurgeOk { message_count } | Reply::QueueDeleteOk { message_count } => {
            out.long("message_count", *message_count as u32)
        }
        Reply::ConsumeOk { consumer_tag } | Reply::CancelOk { consumer_tag } => {
            out.shortstr("consumer_tag", consumer_tag)
        }
        Reply::Cancel(method) => cancel(out, method),
        Reply::Return { reply_code, reply_text, message } => {
            address(out.short("reply_code", *reply_code).shortstr("reply_text", reply_text), message)
        }
        Reply::Deliver { consumer_tag, delivery: method } => {
            delivery(out.shortstr("consumer_tag", consumer_tag), method)
        }
        Reply::GetOk { message_count, delivery: method } => {
            delivery(out, method).long("message_count", *message_count as u32)
        }
        Reply::Ack(method) => ack(out, method),
        Reply::Nack(method) => nack(out, method),
        Reply::ConnectionCloseOk
        | Reply::ConnectionUnblocked
        | Reply::ChannelCloseOk
        | Reply::ExchangeDeclareOk
        | Reply::ExchangeDeleteOk
        | Reply::ExchangeBindOk
        | Reply::ExchangeUnbindOk
        | Reply::QueueBindOk
        | Reply::QueueUnbindOk
        | Reply::QosOk
        | Reply::RecoverOk
        | Reply::ConfirmSelectOk
        | Reply::TxSelectOk
        | Reply::TxCommitOk
        | Reply::TxRollbackOk => out,
    }
}

/// Lists of fields that several methods have.
macro_rules! shared {
    ($($name:ident($kind:ty): { $($fields:tt)* })*) => {$(
        fn $name<'a>(out: &'a mut Writer, method: &$kind) -> &'a mut Writer {
            fields!(out, method: $($fields)*)
        }
    )*};
}

shared! {
    close(Close): { short(reply_code) shortstr(reply_text) short(class_id, method_id) }
    tuning(Tuning): { short(channel_max) long(frame_max) short(heartbeat) }
    flow(Flow): { bits(active) }
    cancel(Cancel): { shortstr(consumer_tag) bits(nowait) }
    ack(Ack): { longlong(delivery_tag) bits(multiple) }
    nack(Nack): { longlong(delivery_tag) bits(multiple, requeue) }
    address(Message): { shortstr(exchange, routing_key) }
}

fn delivery<'a>(out: &'a mut Writer, method: &Delivery) -> &'a mut Writer {
    address(fields!(out, method: longlong(delivery_tag) bits(redelivered)), &method.message)
}
