//! The words in the picture, and what a screen reader says of its nodes.

use super::{Arg, Phrase, run};
use crate::{
    editor::picture::{ConsumerFace, Face, LossCause, Node, NodeId, ProducerFace},
    sim::Presence,
};

catalogue! {
    pub diagram() { "Diagram", "示意图" }
    pub broker() { "Broker · virtual host /", "Broker · 虚拟主机 /" }
    pub tag_legend() { "On a message, id is its correlation_id and ↩ its reply_to", "消息上的 id 是 correlation_id，↩ 是 reply_to" }
    pub default_name() { "(default)", "（默认）" }
    pub implicit_binding() { "implicit binding", "隐式绑定" }
    pub empty_key() { "empty key", "空键" }
    pub queue_counts(ready, unacked) { "{ready} ready · {unacked} unacked", "{ready}就绪 · {unacked}未确认" }
    pub no_queue() { "no queue while away", "离线时没有队列" }
    pub no_exchange() { "gone", "已不存在" }
    pub redelivered() { "redelivered", "重新投递" }
    pub idle() { "idle", "空闲" }
    pub received(count) { "{count} received", "收到{count}" }
    sent(count) { "{count} sent", "已发{count}" }
    producer_sent(sent) { "producer · {sent}", "生产者 · {sent}" }
    sent_and_returned(sent, count) { "{sent} · {count} returned", "{sent} · 退回{count}" }
    sent_and_answered(sent, count) { "{sent} · {count} answered", "{sent} · 回复{count}" }
    no_limit() { "no limit", "不限预取" }
    away() { "offline", "离线" }
    down() { "down", "已宕机" }

    producer_label(name, sent) { "Producer {name}: {sent} sent", "生产者{name}：已发送{sent}" }
    exchange_label(name, kind) { "Exchange {name}: {kind}", "交换机{name}：{kind}" }
    queue_label(name, ready, unacked) { "Queue {name}: {ready} ready, {unacked} unacked", "队列{name}：{ready}就绪，{unacked}未确认" }
    consumer_label(name, received) { "Consumer {name}: {received} received", "消费者{name}：已收到{received}" }
    label_with(label, more) { "{label}, {more}", "{label}，{more}" }
    count_returned(count) { "{count} returned", "退回{count}" }
    count_answered(count) { "{count} answered", "收到回复{count}" }
    busy(message) { "busy with message {message}", "正在处理消息{message}" }

    no_route() { "dropped: no route", "丢弃：无法路由" }
    queue_gone() { "lost: queue deleted", "丢失：队列已删除" }
    discarded() { "dropped", "已丢弃" }
    client_gone() { "lost for good", "永久丢失" }
    too_late() { "too late", "来晚了" }
}

/// The name to show. The default exchange has none of its own.
pub fn name(node: &Node) -> Arg {
    if node.name.is_empty() { default_name().into() } else { (&node.name).into() }
}

/// A node's accessible name. One that is absent has none.
pub fn label(node: &Node) -> Option<Phrase> {
    let (label, more) = match &node.face {
        Face::Producer(face) => (
            producer_label(name(node), face.sent),
            vec![
                (face.returned > 0).then(|| count_returned(face.returned)),
                face.answered.map(count_answered),
                absence(face.presence),
            ],
        ),
        Face::Exchange(face) => (exchange_label(name(node), Arg::plain(face.kind.name())), Vec::new()),
        Face::Queue(face) => (queue_label(name(node), face.ready, face.unacked), Vec::new()),
        Face::Consumer(face) => (
            consumer_label(name(node), face.received),
            vec![face.tokens.first().map(|job| busy(job.message)), absence(face.presence)],
        ),
        Face::Absent => return None,
    };
    Some(more.into_iter().flatten().fold(label, label_with))
}

pub fn absence(presence: Presence) -> Option<Phrase> {
    match presence {
        Presence::Up(_) => None,
        Presence::Away => Some(away()),
        Presence::Down => Some(down()),
    }
}

pub fn absent(id: &NodeId) -> Phrase {
    if matches!(id, NodeId::Queue(_)) { no_queue() } else { no_exchange() }
}

pub fn producer_status(face: &ProducerFace) -> Phrase {
    absence(face.presence).unwrap_or_else(|| match (face.answered, face.returned) {
        (Some(answered), _) => sent_and_answered(sent(face.sent), answered),
        (None, 0) => producer_sent(sent(face.sent)),
        (None, returned) => sent_and_returned(sent(face.sent), returned),
    })
}

pub fn consumer_setting(face: &ConsumerFace) -> Phrase {
    match (face.auto_ack, face.prefetch) {
        (true, _) => run::auto_ack(),
        (false, 0) => no_limit(),
        (false, count) => run::prefetch(count),
    }
}

pub fn loss(cause: LossCause) -> Phrase {
    match cause {
        LossCause::NoRoute => no_route(),
        LossCause::QueueGone => queue_gone(),
        LossCause::Discarded => discarded(),
        LossCause::ClientGone => client_gone(),
        LossCause::TooLate => too_late(),
    }
}
