//! Edits as sentences.

use super::{
    Arg, Phrase,
    common::{exchange, key, seconds},
};
use crate::{
    amqp::{Name, Table},
    sim::{ConsumerSpec, Edit, Part, ProducerSpec, default_vhost},
};

catalogue! {
    queue_added(queue) { "Queue {queue} is declared. It gets only what is routed to it from now on.", "队列{queue}已声明，它只会收到此后路由给它的消息。" }
    queue_removed(queue) { "Queue {queue} is deleted with its bindings.", "队列{queue}及其绑定已删除。" }
    exchange_added(exchange, kind) {
        "Exchange {exchange} is declared as {kind}. It stores nothing, so it needs a binding to be of use.",
        "交换机{exchange}已声明，类型是{kind}。它不存储消息，有了绑定才有用。"
    }
    exchange_removed(exchange) { "Exchange {exchange} is deleted with its bindings. Queues stay.", "交换机{exchange}及其绑定已删除，队列不受影响。" }
    redeclared(name) {
        "{^name} is deleted, then declared and bound again: RabbitMQ cannot change it in place.",
        "{name}被删除，然后重新声明和绑定：RabbitMQ 不能原地修改它。"
    }
    renamed(old, new) {
        "{^old} is deleted, and {new} is set up in its place: RabbitMQ cannot rename.",
        "{old}被删除，由新建的{new}取代：RabbitMQ 不支持改名。"
    }
    bound(destination, source, key) { "{destination} is now bound to {source} with {key}.", "{destination}现在以{key}绑定到{source}。" }
    unbound(destination, source, key) {
        "{destination} is no longer bound to {source} with {key}. What it already holds stays.",
        "{destination}不再以{key}绑定到{source}，已有的消息不受影响。"
    }
    rebound(destination, old, new) {
        "{destination} is bound with {new}, and then its binding with {old} is removed: a binding cannot be changed in place.",
        "{destination}先以{new}绑定，再解除{old}的绑定：绑定不能原地修改。"
    }
    new_arguments() { "the new arguments", "新参数" }
    old_arguments() { "the old ones", "旧参数" }

    leaves(client) { "{client} closes its connection.", "{client}关闭了连接。" }
    leaves_channel(client) { "{client} closes its channel.", "{client}关闭了信道。" }
    reconnects(client) {
        "{client} connects again, because its new settings need a new channel.",
        "新设置需要新的信道，所以{client}重新连接。"
    }
    resubscribes(consumers, setting) {
        "{consumers} {consumers|starts|each start} a new consumer with {setting} and {consumers|cancels|cancel} the old one, because a running consumer keeps its settings.",
        "{consumers}启动新的消费者（{setting}），再取消旧的，因为运行中的消费者不能修改设置。"
    }
    pub prefetch(count) { "prefetch {count}", "预取{count}" }
    no_prefetch_limit() { "no prefetch limit", "不限预取" }
    pub auto_ack() { "auto-ack", "自动确认" }
    pub manual_ack() { "manual ack", "手动确认" }
    new_terms() { "its new settings", "使用新设置" }
    reads(consumer, queues) { "{consumer} now consumes from {queues}.", "{consumer}现在消费{queues}。" }
    reads_nothing(consumer) { "{consumer} no longer consumes from any queue.", "{consumer}不再消费任何队列。" }
    work_time(consumer, span) { "{consumer} takes {span} for each job that it starts from now on.", "此后{consumer}处理每条消息需要{span}。" }
    publishes_to(client, exchange) { "{client} publishes to {exchange} from now on.", "此后{client}把消息发布到{exchange}。" }
    mandatory_on(producer) {
        "{producer} now publishes with `mandatory`: a message that reaches no queue comes back.",
        "{producer}此后发布时设置`mandatory`：到不了任何队列的消息会被退回。"
    }
    mandatory_off(producer) {
        "{producer} now publishes without `mandatory`: a message that reaches no queue is dropped.",
        "{producer}此后发布时不设置`mandatory`：到不了任何队列的消息会被丢弃。"
    }
    timeout(producer, span) { "{producer} waits {span} for the reply to each new request.", "此后{producer}为每个新请求等待{span}。" }
    delay(span) { "Each leg of a journey takes {span} from now on.", "此后消息的每一段路程需要{span}。" }
    moved_to(version) {
        "The broker is now RabbitMQ {version}, and the run starts from the beginning.",
        "Broker 换成了 RabbitMQ {version}，运行从头开始。"
    }
    reseeded() { "Chance follows the new seed from now on.", "此后的随机结果由新的种子决定。" }
    limit_set(vhost, limit, value) { "{^vhost} has a {limit} of {value} from now on.", "此后{vhost}的{limit}是{value}。" }
    limit_lifted(vhost, limit) { "{^vhost} no longer has a {limit}.", "{vhost}不再有{limit}限制。" }

    added(part) { "{^part} is added.", "已添加{part}。" }
    changed(part) { "{^part} has its new settings from now on.", "{part}此后使用新的设置。" }
    removed(part) { "{^part} is removed.", "已删除{part}。" }
    changed_too(names) { "The same goes for {names}.", "{names}也是如此。" }
    removed_too(parts) { "Also removed: {parts}.", "同时删除了{parts}。" }
}

/// Tells what the leading edit does and, if that removes or changes a node, which others it is done to.
pub fn narrate(edits: &[Edit]) -> Phrase {
    let lead = leading_edit(edits);
    let others: Vec<_> =
        edits[..lead].iter().chain(&edits[lead + 1..]).filter_map(removed_node).map(named).collect();
    let takes_others = removed_node(&edits[lead]).is_some() && !others.is_empty();
    let changed: Option<Vec<_>> = edits.iter().map(node_with_new_settings).collect();
    let changed = changed
        .filter(|names| names.len() > 1)
        .map(|names| changed_too(Arg::list(names[1..].iter().copied())));
    first_edit(&edits[lead..]).then(takes_others.then(|| removed_too(Arg::list(others)))).then(changed)
}

/// The first leads, unless its sentence would say that queues and their messages stay while a queue goes.
fn leading_edit(edits: &[Edit]) -> usize {
    let says_queues_stay =
        matches!(edits[0], Edit { old: Some(Part::Exchange(_) | Part::Binding(_)), new: None, .. });
    edits.iter().position(|edit| says_queues_stay && edit.deleted_queue().is_some()).unwrap_or(0)
}

/// Consumers that subscribe anew are left out, since the first sentence names them all.
fn node_with_new_settings(edit: &Edit) -> Option<&Name> {
    match (edit.old.as_ref()?, edit.new.as_ref()?) {
        (Part::Consumer(old), Part::Consumer(new)) if !old.subscribes_alike(new) => None,
        (old, new) => new.name().filter(|_| old.node().is_some() && old.node() == new.node()),
    }
}

fn removed_node(edit: &Edit) -> Option<&Part> {
    edit.old.as_ref().filter(|old| edit.new.is_none() && old.node().is_some())
}

fn named(part: &Part) -> Phrase {
    super::scenario::part(&part.id())
}

fn first_edit(edits: &[Edit]) -> Phrase {
    match (&edits[0].old, &edits[0].new) {
        (None, Some(Part::Queue(new))) => queue_added(&new.name),
        (None, Some(Part::Exchange(new))) => exchange_added(&new.name, Arg::code(new.kind.name())),
        (None, Some(Part::Binding(new))) => bound(&new.destination, &new.source, key(&new.routing_key)),
        // The default virtual host is always there, and a scenario lists it only to give it settings.
        (None, Some(part @ Part::Vhost(new))) if new.name == default_vhost() => {
            vhost_change(part, &Table::new(), &new.limits)
        }
        (Some(part @ Part::Vhost(old)), None) if old.name == default_vhost() => {
            vhost_change(part, &old.limits, &Table::new())
        }
        (None, Some(new)) => added(named(new)),

        (Some(Part::Queue(old)), None) => queue_removed(&old.name),
        (Some(Part::Exchange(old)), None) => exchange_removed(&old.name),
        (Some(Part::Binding(old)), None) => unbound(&old.destination, &old.source, key(&old.routing_key)),
        (Some(old), None) => removed(named(old)),

        (Some(Part::Binding(old)), Some(Part::Binding(new))) if old.routing_key == new.routing_key => {
            rebound(&new.destination, old_arguments(), new_arguments())
        }
        (Some(Part::Binding(old)), Some(Part::Binding(new))) => {
            rebound(&new.destination, key(&old.routing_key), key(&new.routing_key))
        }
        (Some(old), Some(new)) if old.name() != new.name() => renamed(named(old), named(new)),
        (_, Some(new @ (Part::Exchange(_) | Part::Queue(_)))) => redeclared(named(new)),
        (Some(Part::Vhost(old)), Some(part @ Part::Vhost(new))) => {
            vhost_change(part, &old.limits, &new.limits)
        }
        (Some(Part::Settings(old)), Some(Part::Settings(new))) if old.rabbitmq != new.rabbitmq => {
            moved_to(Arg::plain(new.rabbitmq.name()))
        }
        (Some(Part::Settings(old)), Some(Part::Settings(new))) if old.seed != new.seed => reseeded(),
        (Some(Part::Settings(old)), Some(Part::Settings(new)))
            if old.memory_limit_messages != new.memory_limit_messages =>
        {
            super::alarm::limit_set(u64::from(new.memory_limit_messages))
        }
        (_, Some(Part::Settings(new))) => delay(seconds(new.network_delay_ms)),
        (Some(old), Some(new)) => match (old, new) {
            (Part::Producer(old), Part::Producer(new)) => producer_change(old, new),
            (Part::Consumer(old), Part::Consumer(new)) => consumer_change(old, new, edits),
            _ => None,
        }
        .unwrap_or_else(|| changed(named(new))),
        (None, None) => unreachable!("an empty edit makes no event"),
    }
}

fn vhost_change(vhost: &Part, old_limits: &Table, new_limits: &Table) -> Phrase {
    if let Some((limit, value)) =
        new_limits.iter().find(|(limit, value)| old_limits.get(limit) != Some(value))
    {
        limit_set(named(vhost), Arg::code(limit.as_str()), Arg::plain(&value.to_string()))
    } else if let Some(limit) = old_limits.keys().find(|limit| !new_limits.contains_key(limit)) {
        limit_lifted(named(vhost), Arg::code(limit.as_str()))
    } else {
        changed(named(vhost))
    }
}

fn consumer_leaves(consumer: &ConsumerSpec) -> Phrase {
    if consumer.login.connection.is_some() { leaves_channel(&consumer.name) } else { leaves(&consumer.name) }
}

fn producer_change(old: &ProducerSpec, new: &ProducerSpec) -> Option<Phrase> {
    let name = &new.name;
    let span = |producer: &ProducerSpec| producer.calls.as_ref().map(|calls| calls.timeout_ms);
    Some(match new {
        _ if !old.has_same_channel(new) => reconnects(name),
        _ if old.exchange != new.exchange => publishes_to(name, exchange(&new.exchange)),
        _ if old.mandatory != new.mandatory && new.mandatory => mandatory_on(name),
        _ if old.mandatory != new.mandatory => mandatory_off(name),
        _ => timeout(name, seconds(span(new).filter(|new| span(old) != Some(*new))?)),
    })
}

fn consumer_change(old: &ConsumerSpec, new: &ConsumerSpec, edits: &[Edit]) -> Option<Phrase> {
    let name = &new.name;
    let keeps_a_queue = old.queues.iter().any(|queue| new.queues.contains(queue));
    Some(match new {
        _ if old.connected && !new.connected => consumer_leaves(old),
        _ if !new.connected => return None,
        _ if !old.has_same_channel(new) => reconnects(name),
        _ if keeps_a_queue && !old.subscribes_alike(new) => resubscription(old, new, edits),
        _ if old.queues != new.queues && new.queues.is_empty() => reads_nothing(name),
        _ if old.queues != new.queues => reads(name, Arg::list(&new.queues)),
        _ if old.work_ms != new.work_ms => work_time(name, seconds(new.work_ms)),
        _ => publishes_to(
            name,
            exchange(&new.forward.as_ref().filter(|_| old.forward != new.forward)?.exchange),
        ),
    })
}

fn resubscription(old: &ConsumerSpec, new: &ConsumerSpec, edits: &[Edit]) -> Phrase {
    if old.prefetch != new.prefetch {
        let all = Arg::list(edits.iter().filter_map(|edit| edit.new.as_ref()?.name()));
        resubscribes(all, if new.prefetch == 0 { no_prefetch_limit() } else { prefetch(new.prefetch) })
    } else if old.auto_ack != new.auto_ack {
        resubscribes(&new.name, if new.auto_ack { auto_ack() } else { manual_ack() })
    } else {
        resubscribes(&new.name, new_terms())
    }
}
