//! Small pieces that many sentences share.

use super::{Arg, Phrase};
use crate::amqp::{MessageId, Millis, Name};

catalogue! {
    pub default_exchange() { "the default exchange", "默认交换机" }
    pub empty_key() { "the empty key", "空键" }
    in_seconds(number) { "{number} s", "{number}秒" }
    numbered(numbers) { "{numbers|message|messages} {numbers}", "消息{numbers}" }
}

pub fn exchange(name: &Name) -> Arg {
    if name.is_empty() { default_exchange().into() } else { name.into() }
}

pub fn key(key: &str) -> Arg {
    if key.is_empty() { empty_key().into() } else { Arg::code(key) }
}

pub fn message(id: MessageId) -> Phrase {
    numbered(id)
}

pub fn messages(ids: &[MessageId]) -> Phrase {
    numbered(Arg::list(ids.iter().copied()))
}

/// To a tenth of a second.
pub fn seconds(span: Millis) -> Phrase {
    let tenths = (span + 50) / 100;
    in_seconds(Arg::plain(&format!("{}.{}", tenths / 10, tenths % 10)))
}
