//! Why a message reached a queue, or why it did not.

use crate::{
    amqp::{Name, Value},
    analysis::why::{Leg, Obstacle, Tried, Why},
    broker::{HeaderCheck, HeaderMode, Verdict},
    text::{
        Arg, Phrase,
        broker::plugins,
        common::{exchange, key, seconds},
    },
};

catalogue! {
    pub title() { "Why, and why not", "为什么到，为什么没到" }
    pub queue() { "Queue to explain", "要解释的队列" }
    pub no_queues() { "There is no queue yet.", "还没有队列。" }
    not_routed_yet() { "No exchange has routed it in the steps so far.", "到目前为止，还没有交换机路由过它。" }
    pub with_vhost(queue, vhost) { "{queue} in {vhost}", "{vhost}中的{queue}" }

    was_routed(queue) { "It was routed to {queue}:", "它被路由到了{queue}：" }
    would_be_routed(queue) { "It would be routed to {queue}:", "它将被路由到{queue}：" }
    was_not(queue) { "It has not been routed to {queue}:", "它没有被路由到{queue}：" }
    would_not(queue) { "It would not be routed to {queue}:", "它不会被路由到{queue}：" }
    cannot_be_known(queue) { "Whether it is routed to {queue} cannot be known:", "无法得知它是否被路由到{queue}：" }
    through_unknown(exchange) { "The way leads through {exchange}, whose type the lab does not know.", "这条路经过{exchange}，而这里不认识它的类型。" }
    no_way(exchange) { "No binding leads there from {exchange}.", "从{exchange}出发，没有绑定通向那里。" }
    other_vhost(vhost) { "It is published in virtual host {vhost}, and no message crosses to another.", "它发布在虚拟主机{vhost}中，消息不会跨越虚拟主机。" }
    absent() { "The broker has no such queue at that moment.", "那一刻 Broker 上没有这个队列。" }

    at_binding(from, to, finding) { "{from} → {to}: {finding}.", "{from} → {to}：{finding}。" }
    always() { "a fanout exchange copies to everything bound to it", "fanout 交换机复制给所有绑定的对象" }
    unknown_type() { "whether it matches cannot be known, as this type of exchange is not simulated", "这种交换机类型没有被模拟，无法得知是否匹配" }
    same_key(key) { "the binding has {key}, and so has the message", "绑定键是{key}，消息的键也是它" }
    other_key(bound, keys) { "the binding has {bound}, but the message has {keys}", "绑定键是{bound}，而消息的键是{keys}" }
    pattern_matches(pattern, keys) { "{pattern} matches {keys}", "{pattern}与{keys}匹配" }
    pattern_fails(pattern, keys) { "{pattern} does not match {keys}", "{pattern}与{keys}不匹配" }
    all_met() { "the binding needs all of its headers, and gets them", "绑定要求消息头全部相符，已经满足" }
    not_all_met() { "the binding needs all of its headers, and not all match", "绑定要求消息头全部相符，但有的不符" }
    none_asked() { "the binding has no header that is compared, so it matches everything", "绑定没有参与比较的消息头，所以匹配所有消息" }
    any_met() { "the binding needs any one of its headers, and gets it", "绑定只要求任一消息头相符，已经满足" }
    none_met() { "the binding needs any one of its headers, and none matches", "绑定要求任一消息头相符，但一个也不符" }
    by_name(queue) { "The default exchange routes to {queue}, whose name is the key.", "默认交换机按名字把它路由到{queue}。" }
    alternate(from, to) { "No binding of {from} matches, so it goes to the alternate exchange {to}.", "{from}没有绑定匹配，于是转到备用交换机{to}。" }
    dead_letter(queue, reason, exchange, key) { "{queue} dead-letters it ({reason}) to {exchange}, with {key}.", "{queue}把它作为死信（{reason}）转到{exchange}，键是{key}。" }
    early_alternate(from, to) { "{from} delays it, and so also passes it to the alternate exchange {to} at once.", "{from}延迟了它，所以同时立即把它转到备用交换机{to}。" }
    held(exchange, time) { "{exchange} holds it for {time}, as its `x-delay` asks.", "{exchange}按`x-delay`的要求把它留住{time}。" }
    still_held(exchange) { "{exchange} still holds it, and looks at its bindings only when the delay is over.", "{exchange}还留着它，延迟结束后才会查看绑定。" }
    other_name(key) { "The default exchange routes only to the queue whose name is the key, here {key}.", "默认交换机只路由到与键同名的队列，而这里的键是{key}。" }
    alternate_unused(from, to) { "A binding of {from} matches, so its alternate exchange {to} is not tried.", "{from}有绑定匹配，所以不会用到备用交换机{to}。" }
    not_dead_lettered(queue, exchange) { "The way goes on only if {queue} dead-letters it to {exchange}.", "只有{queue}把它作为死信转到{exchange}，它才能继续往那里走。" }
    circling() { "It has died there before, and no consumer has rejected it since, so RabbitMQ breaks the cycle.", "它曾在那里成为死信，之后又没有被消费者拒绝过，所以 RabbitMQ 打断了这个循环。" }

    header_equal(name, value) { "{name} is {value}", "{name}是{value}" }
    header_present(name) { "{name} is there, which is all that a void asks", "{name}存在，空值只要求这一点" }
    header_missing(name) { "{name} is missing", "缺少{name}" }
    header_differs(name, found, wanted) { "{name} is {found}, not {wanted}", "{name}是{found}，而不是{wanted}" }
    header_other_type(name, found, found_type, wanted, wanted_type) {
        "{name} is the {found_type} {found}, not the {wanted_type} {wanted}",
        "{name}是{found_type}{found}，而不是{wanted_type}{wanted}"
    }
    header_ignored(name) { "{name} is not compared, as it begins with `x-`", "{name}以`x-`开头，不参与比较" }
}

pub fn not_routed(is_preview: bool) -> Phrase {
    if is_preview { crate::text::keys::refused() } else { not_routed_yet() }
}

pub fn headline(why: &Why, queue: &Name, is_preview: bool) -> Phrase {
    match (matches!(why, Why::Reached(_)), is_preview) {
        (true, false) => was_routed(queue),
        (true, true) => would_be_routed(queue),
        _ if why.is_uncertain() => cannot_be_known(queue),
        (false, false) => was_not(queue),
        (false, true) => would_not(queue),
    }
}

/// Gives a sentence for each leg or obstacle, with the binding that it is about, if any.
pub fn reasons(why: &Why) -> Vec<(Phrase, Option<&Tried>)> {
    match why {
        Why::Reached(legs) => legs.iter().map(leg).collect(),
        Why::Stopped(obstacles) => obstacles.iter().map(obstacle).collect(),
        Why::NoWay(from) => vec![(no_way(exchange(from)), None)],
        Why::OtherVhost(vhost) => vec![(other_vhost(vhost), None)],
        Why::Absent => vec![(absent(), None)],
    }
}

fn leg(leg: &Leg) -> (Phrase, Option<&Tried>) {
    let sentence = match leg {
        Leg::Matched(tried) => return (binding(tried), Some(tried)),
        Leg::ByName(queue) => by_name(queue),
        Leg::Alternate { from, to, is_delayed: false } => alternate(from, exchange(to)),
        Leg::Alternate { from, to, is_delayed: true } => early_alternate(from, exchange(to)),
        Leg::Delay { exchange, delay } => held(exchange, seconds(*delay)),
        Leg::DeadLetter { queue, why, exchange: to, key: with } => {
            dead_letter(queue, Arg::code(why.reason()), exchange(to), key(with))
        }
    };
    (sentence, None)
}

fn obstacle(obstacle: &Obstacle) -> (Phrase, Option<&Tried>) {
    let sentence = match obstacle {
        Obstacle::Unmatched(tried) => return (binding(tried), Some(tried)),
        Obstacle::OtherName(given) => other_name(key(given)),
        Obstacle::AlternateUnused { from, to } => alternate_unused(from, exchange(to)),
        Obstacle::NotDeadLettered { queue, exchange: to } => not_dead_lettered(queue, exchange(to)),
        Obstacle::Delayed(exchange) => still_held(exchange),
        Obstacle::Circling => circling(),
        Obstacle::UnknownType(exchange) => through_unknown(exchange),
    };
    (sentence, None)
}

fn binding(Tried { routing, binding }: &Tried) -> Phrase {
    let (bound, keys) = (key(&binding.key), Arg::list(routing.keys().iter().map(|it| key(it))));
    let finding = match routing.verdict(binding) {
        Some(Verdict::Always) => always(),
        Some(Verdict::Unknown) => unknown_type(),
        Some(Verdict::Hash { .. }) | None => {
            routing.hop_at(&binding.source).map_or_else(unknown_type, |hop| plugins::hashed(routing, hop))
        }
        Some(Verdict::Key { equal: true }) => same_key(bound),
        Some(Verdict::Key { equal: false }) => other_key(bound, keys),
        Some(Verdict::Topic(alignment)) if alignment.matches() => pattern_matches(bound, keys),
        Some(Verdict::Topic(_)) => pattern_fails(bound, keys),
        Some(Verdict::Headers { matched }) => {
            let mode = HeaderMode::of(&binding.arguments).ok();
            let compares_any = mode.is_some_and(|mode| mode.ignored(&binding.arguments).1);
            match (mode.is_some_and(|mode| mode.any), matched) {
                (false, true) if !compares_any => none_asked(),
                (false, true) => all_met(),
                (false, false) => not_all_met(),
                (true, true) => any_met(),
                (true, false) => none_met(),
            }
        }
    };
    at_binding(&binding.source.name, binding.destination.name(), finding)
}

/// Tells for each header of a headers exchange's binding whether it is met, if it counts, and how.
pub fn headers(Tried { routing, binding }: &Tried) -> Vec<(Option<bool>, Phrase)> {
    let (Some(Verdict::Headers { .. }), Ok(mode)) =
        (routing.verdict(binding), HeaderMode::of(&binding.arguments))
    else {
        return Vec::new();
    };
    let checks = mode.compare(&binding.arguments, routing.message.properties.headers.as_ref());
    checks.map(|(name, wanted, check)| (check.is_met(), header(Arg::code(name), wanted, check))).collect()
}

fn header(name: Arg, wanted: &Value, check: HeaderCheck) -> Phrase {
    let shown = |value: &Value| Arg::code(&value.shown());
    let kind = |value| super::value_kind(super::ValueKind::of(value));
    match check {
        HeaderCheck::Equal => header_equal(name, shown(wanted)),
        HeaderCheck::Present => header_present(name),
        HeaderCheck::Missing => header_missing(name),
        HeaderCheck::Differs(found) if kind(found) == kind(wanted) => {
            header_differs(name, shown(found), shown(wanted))
        }
        HeaderCheck::Differs(found) => {
            header_other_type(name, shown(found), kind(found), shown(wanted), kind(wanted))
        }
        HeaderCheck::Ignored => header_ignored(name),
    }
}
