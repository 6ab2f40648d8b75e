//! Sentences about the exchanges that hash and those that delay.

use super::routing;
use crate::{
    amqp::{ExchangeFault, MessageId, Millis, Name, Unsimulated, Value},
    broker::{DELAY, Delay, HASHED_PROPERTIES, HashedPart, Hop, MOST_DELAY, Routing, Share},
    text::{
        Arg, Phrase,
        common::{exchange, key, seconds},
    },
};

catalogue! {
    hashes_to(subject, bucket, total, destination) {
        "the hash of {subject} picks bucket {bucket} of {total}, which belongs to {destination}",
        "{subject}的哈希值选中了{total}个桶中的第{bucket}个，它属于{destination}"
    }
    hashes_nothing(part, destination) {
        "it hashes {part}, and all messages without one go to {destination}",
        "它对{part}做哈希，而缺少它的消息全都去往{destination}"
    }
    left_by_restart(reason) {
        "{reason}, a transient queue that kept its buckets when a restart removed it",
        "{reason}；这个非持久化队列在重启时被删除，它的桶却留了下来"
    }
    no_buckets() { "none of its bindings has a bucket", "它的绑定都没有桶" }
    with_value(part, value) { "{part} ({value})", "{part}（{value}）" }
    the_routing_key() { "the routing key", "路由键" }
    the_header(name) { "the header {name}", "消息头{name}" }
    the_property(name) { "the property {name}", "属性{name}" }
    has_share(buckets, total) { "{buckets} of {total} {total|bucket|buckets}", "{total}个桶中的{buckets}个" }

    pub is_delayed() { "`x-delay` puts off its routing", "`x-delay`推迟了它的路由" }
    pub after_delay(time, reason) { "after a delay of {time}, {reason}", "延迟{time}之后，{reason}" }
    holds(exchange, message, time) {
        "{^exchange} holds message {message} for {time}, as its `x-delay` asks. It looks at its bindings only when the time is up.",
        "{exchange}按`x-delay`的要求把消息{message}留住{time}，时间到了才查看绑定。"
    }
    before_the_commit() {
        "The plugin does not wait for `tx.commit`, so a rollback does not take the message back.",
        "这个插件不等`tx.commit`，所以回滚也撤不回这条消息。"
    }
    time_is_up(time, message) { "The delay of {time} is over for message {message}.", "消息{message}的{time}延迟结束了。" }
    routes_it(exchange, queues, reason) { "{^exchange} routes it to {queues}: {reason}.", "{exchange}把它路由到{queues}：{reason}。" }
    drops_it(exchange, reason) {
        "{^exchange} drops it, and its publisher is not told: {reason}.",
        "{exchange}丢弃了它，发布者不会得到通知：{reason}。"
    }
    was_deleted() { "it was deleted in the meantime, with its bindings", "它在这期间连同绑定一起被删除了" }
    pub returned_and_held(exchange, message, client) {
        "{^exchange} returns message {message} to {client}, since it is `mandatory` and reaches no queue yet. It is delayed all the same: the plugin does not support `mandatory`.",
        "消息{message}设置了`mandatory`而暂时到不了任何队列，{exchange}把它退回给{client}。它仍然会被延迟投递：这个插件不支持`mandatory`。"
    }
    would_hold(exchange, time) { "{exchange} holds it for {time} first.", "{exchange}会先把它留住{time}。" }
    not_delayed(exchange, why) { "{exchange} does not delay it, as {why}.", "{exchange}不延迟它，因为{why}。" }
    delay_missing() { "it has no `x-delay` header", "它没有`x-delay`消息头" }
    delay_not_positive() { "its `x-delay` is not above 0", "它的`x-delay`不大于 0" }
    delay_too_long(most) { "its `x-delay` is above {most} ms, about 49 days", "它的`x-delay`超过了{most}毫秒（约 49 天）" }
    delay_of_wrong_type(kind) { "the plugin does not read an `x-delay` of the type {kind}", "插件不读取{kind}类型的`x-delay`" }
    pub unmaintained() {
        "The delayed message plugin is no longer maintained, and does not run on RabbitMQ 4.3.",
        "延迟消息插件已不再维护，也不能在 RabbitMQ 4.3 上运行。"
    }
    pub use_instead() {
        "Use a queue with a TTL and a dead-letter exchange for each delay or, for retries on 4.3, a quorum queue's delayed retry.",
        "请改为每种延迟各用一个带 TTL 和死信交换机的队列；4.3 上的重试可以用仲裁队列的延迟重试。"
    }
    pub crashes() { "its plugin crashes on the message's headers", "它的插件处理这条消息的消息头时崩溃了" }

    one_source() { "Hash a header or a property, not both.", "只能对消息头或属性中的一个做哈希。" }
    known_properties(names) { "Only the properties {names} can be hashed.", "只有{names}这几个属性可以做哈希。" }
    key_is_weight() {
        "On an `x-consistent-hash` exchange the binding key is a weight, not a pattern. Use a whole number from 1 up, such as `1`.",
        "在`x-consistent-hash`交换机上，绑定键是权重而不是模式。请使用不小于 1 的整数，例如`1`。"
    }
    lower_weight() { "Only the ratio of the weights counts, so use small ones.", "起作用的只是权重之间的比例，请使用较小的权重。" }
    needs_delayed_type() {
        "Give it the argument `x-delayed-type`, with the type that it is to route as, such as `direct`.",
        "请加上参数`x-delayed-type`，写明它按哪种类型路由，例如`direct`。"
    }
    must_be_text(argument) { "The plugin crashes unless {argument} is text.", "{argument}必须是文本，否则插件会崩溃。" }
    empty_header(name) {
        "On RabbitMQ 4.2 the plugin crashes if the hashed header {name} is an empty array or table. Give it a value.",
        "在 RabbitMQ 4.2 上，参与哈希的消息头{name}若是空数组或空表，插件会崩溃。请给它一个值。"
    }
    unreadable_delay(name) { "The plugin crashes on this {name}. Give a whole number of milliseconds.", "这样的{name}会让插件崩溃。请使用整数毫秒数。" }
    type_left_out(kind) {
        "This refusal is the lab's own: RabbitMQ has {kind}, built in or as a plugin.",
        "这是本工具自己的拒绝：RabbitMQ 本身或它的插件支持{kind}。"
    }
}

pub fn hashed_part(part: HashedPart) -> Phrase {
    match part {
        HashedPart::Key => the_routing_key(),
        HashedPart::Header(name) => the_header(Arg::code(name)),
        HashedPart::Property(name) => the_property(Arg::code(name)),
    }
}

pub fn share(share: Share) -> Phrase {
    has_share(share.buckets, share.total)
}

/// Says which bucket a hashing exchange picked, and from what.
pub fn hashed(routing: &Routing, hop: &Hop) -> Phrase {
    let Some((part, bucket)) = hop.exchange.hashed_part().zip(routing.bucket_at(hop)) else {
        return no_buckets();
    };
    let destination = bucket.binding.destination.name();
    let picks = |subject: Arg| hashes_to(subject, bucket.number + 1, bucket.total, destination);
    let reason = match (part, part.value(routing.keys(), &routing.message.properties)) {
        (HashedPart::Key, _) => {
            picks(Arg::list(hop.exchange.hashed_keys(routing.keys()).iter().map(|it| key(it))))
        }
        (_, Value::Void) => hashes_nothing(hashed_part(part), destination),
        (_, value) => picks(with_value(hashed_part(part), Arg::code(&value.shown())).into()),
    };
    if hop.exchange.has_binding(bucket.binding) { reason } else { left_by_restart(reason) }
}

pub fn delayed(at: &Name, message: MessageId, delay: Millis, is_uncommitted: bool) -> Phrase {
    holds(exchange(at), message, seconds(delay)).then(is_uncommitted.then(before_the_commit))
}

pub fn delay_ended(routing: &Routing, delay: Millis, exchange_is_gone: bool) -> Phrase {
    let at = exchange(&routing.entry().exchange.address.name);
    let outcome = match routing.reached.as_slice() {
        [] if !routing.is_certain() => None,
        [] => Some(drops_it(at, if exchange_is_gone { was_deleted() } else { routing::reason(routing) })),
        reached => {
            Some(routes_it(at, Arg::list(reached.iter().map(|it| &it.queue.name)), routing::reason(routing)))
        }
    };
    time_is_up(seconds(delay), routing.message.id).then(outcome).then(routing::uncertainty(routing))
}

/// For a forecast that gets as far as a queue, says which exchange delays the message on its way.
pub fn foreseen_delay(routing: &Routing) -> Option<Phrase> {
    let (at, delay) = routing.delays().next().filter(|_| !routing.reached.is_empty())?;
    Some(would_hold(&at.address.name, seconds(delay)))
}

/// Says why a delayed exchange routes a message at once, if one does.
pub fn why_not_delayed(routing: &Routing) -> Option<Phrase> {
    routing.hops.iter().find_map(|hop| {
        let why = match hop.delay? {
            Delay::For(_) => return None,
            Delay::Missing => delay_missing(),
            Delay::NotPositive => delay_not_positive(),
            Delay::TooLong => delay_too_long(MOST_DELAY),
            Delay::WrongType(kind) => delay_of_wrong_type(Arg::code(kind)),
        };
        Some(not_delayed(&hop.exchange.address.name, why))
    })
}

pub fn advice(fault: &ExchangeFault) -> Phrase {
    match fault {
        ExchangeFault::HeaderAndProperty => one_source(),
        ExchangeFault::UnsupportedProperty(_) => {
            known_properties(Arg::list(HASHED_PROPERTIES.iter().map(|it| Arg::code(it))))
        }
        ExchangeFault::WeightNotInteger(_) | ExchangeFault::WeightTooLow => key_is_weight(),
        ExchangeFault::WeightTooHigh(_) => lower_weight(),
        ExchangeFault::NoDelayedType | ExchangeFault::DelayedTwice => needs_delayed_type(),
        ExchangeFault::NotText(argument) => must_be_text(Arg::code(argument)),
        ExchangeFault::EmptyHashedHeader(name) => empty_header(Arg::code(name)),
        ExchangeFault::UnreadableDelay => unreadable_delay(Arg::code(DELAY)),
    }
}

pub fn not_simulated(what: &Unsimulated) -> Phrase {
    match what {
        Unsimulated::ExchangeType(name) => type_left_out(Arg::code(name)),
        Unsimulated::HashWeight(_) => lower_weight(),
    }
}
