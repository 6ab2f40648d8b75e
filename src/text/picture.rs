//! The words in the picture, and what a screen reader says of its nodes.

use super::{
    Arg, Phrase,
    common::{self, duration, labelled, verbatim, visible, with_detail},
    node_settings::setting,
};
use crate::{
    amqp::Millis,
    broker::{Hold, Queue, QueueKind},
    picture::{
        Caveat, ColourBy, ConsumerFace, Ending, ExchangeFace, Face, Label, LossCause, Node, ProducerFace,
        Program, Reader, Swatch, Token, fitted_apart,
    },
    sim::{NodeId, Presence, RemoteRole},
};

catalogue! {
    share_of_keys(buckets, total) { "share {buckets}/{total}", "份额{buckets}/{total}" }
    pub added_later() { "added later", "稍后添加" }
    pub diagram() { "Diagram", "示意图" }
    pub broker() { "RabbitMQ broker", "RabbitMQ Broker" }
    pub broker_and_vhost(vhost) { "RabbitMQ · virtual host {vhost}", "RabbitMQ · 虚拟主机{vhost}" }
    pub tag_legend() { "On a message, id is its correlation_id and ↩ its reply_to", "消息上的 id 是 correlation_id，↩ 是 reply_to" }
    pub default_name() { "(default)", "（默认）" }
    more_bindings(count) { "{count} more bindings", "另有{count}个绑定" }
    pub implicit_binding() { "IMPLICIT BINDING", "隐式绑定" }
    pub empty_key() { "empty key", "空键" }
    and_withheld(counts, count) { "{counts} · {count} held", "{counts} · {count}暂留" }
    ready_and_unacked(ready, unacked) { "{ready} ready · {unacked} unacked", "{ready}就绪 · {unacked}未确认" }
    delayed_type(kind) { "delayed {kind}", "延迟{kind}" }
    pub delayed_count(count) { "{count} delayed", "{count}条延迟中" }
    held_letter_count(count) { "{count} dead {count|letter|letters} held", "保留{count}条死信" }
    no_queue() { "no queue while away", "离线时没有队列" }
    not_there() { "not on the broker", "Broker 上没有" }
    absent_exchange(name) { "Exchange {name}: not on the broker", "交换机{name}：Broker 上没有" }
    absent_queue(name) { "Queue {name}: not on the broker", "队列{name}：Broker 上没有" }
    dead_letters_as(key) { "dead → {key}", "死信 → {key}" }
    onward_as(key) { "on → {key}", "转发 → {key}" }
    expired_after(span) { "expired after {span}", "{span}后过期" }
    expired_as(span, key) { "after {span} → {key}", "{span}后 → {key}" }
    pub binding() { "BINDING", "绑定" }
    pub producer() { "PRODUCER", "生产者" }
    pub exchange() { "EXCHANGE", "交换机" }
    pub consumer() { "CONSUMER", "消费者" }
    pub empty() { "empty", "空" }
    pub ready(count) { "{count} ready", "{count}就绪" }
    pub unacked(count) { "{count} unacked", "{count}未确认" }
    pub held(count) { "{count} held", "{count}暂留" }
    pub kept(count) { "{count} kept", "保留{count}条" }
    pub readers(count) { "{count} readers", "{count}个读者" }
    behind(name, count) { "{name} {count} behind", "{name}落后{count}条" }
    up_to_date(name) { "{name} up to date", "{name}已读完" }
    pub expires_in(span) { "expires in {span}", "{span}后过期" }
    pub retried_in(span) { "retry in {span}", "{span}后重试" }
    routed_in(span) { "due in {span}", "{span}后路由" }
    pub persistent() { "persistent", "持久化" }
    priority(number) { "priority {number}", "优先级{number}" }
    routing_key(key) { "key {key}", "路由键{key}" }
    pub colour_by() { "Colour messages by", "消息着色依据" }
    pub colours() { "Colours of messages", "消息的颜色" }
    header(name) { "Header {name}", "消息头{name}" }
    paused() { "paused", "已暂停" }
    pub blocked() { "blocked", "已阻塞" }
    asking() { "waits for your answer", "等你答复" }
    sent_and_confirmed(sent, count) { "{sent} · {count} acked", "{sent} · 确认{count}" }
    count_confirmed(count) { "{count} confirmed", "已确认{count}" }
    pub redelivered() { "redelivered", "重新投递" }
    cancelled() { "cancelled by broker", "订阅已被取消" }
    connected() { "connected", "已连接" }
    side_by_side(one, other) { "{one} · {other}", "{one} · {other}" }
    idle() { "idle", "空闲" }
    pub received(count) { "{count} received", "收到{count}" }
    sent(count) { "{count} sent", "已发{count}" }
    sent_and_returned(sent, count) { "{sent} · {count} returned", "{sent} · 退回{count}" }
    sent_and_answered(sent, count) { "{sent} · {count} answered", "{sent} · 回复{count}" }

    producer_label(name, sent) { "Producer {name}: {sent} sent", "生产者{name}：已发送{sent}" }
    exchange_label(name, kind) { "Exchange {name}: {kind}", "交换机{name}：{kind}" }
    queue_label(name, ready, unacked) { "Queue {name}: {ready} ready, {unacked} unacked", "队列{name}：{ready}就绪，{unacked}未确认" }
    consumer_label(name, received) { "Consumer {name}: {received} received", "消费者{name}：已收到{received}" }
    count_returned(count) { "{count} returned", "退回{count}" }
    count_answered(count) { "{count} answered", "收到回复{count}" }
    client_label(name) { "Client {name}: nothing published or consumed", "客户端{name}：尚未发布或消费" }
    busy(message) { "busy with message {message}", "正在处理消息{message}" }

    not_simulated() { "not simulated", "未模拟" }
    feature_not_simulated(feature) { "{feature} not simulated", "未模拟{feature}" }
}

/// Gives the whole role, and one for where there is little room.
pub fn queue_roles(kind: QueueKind) -> [Phrase; 2] {
    match kind {
        QueueKind::Classic => [(); 2].map(|()| phrase!("QUEUE", "队列")),
        QueueKind::Quorum => [phrase!("QUORUM QUEUE", "仲裁队列"), phrase!("QUORUM", "仲裁队列")],
        QueueKind::Stream => [(); 2].map(|()| phrase!("STREAM", "流")),
    }
}

pub fn colouring(by: &ColourBy) -> Phrase {
    match by {
        ColourBy::Number => phrase!("Number", "编号"),
        ColourBy::Key => phrase!("Key", "路由键"),
        ColourBy::Header(name) => header(Arg::code(name)),
    }
}

/// Names each colour of the legend. Long values stay distinguishable.
pub fn swatches(legend: &[Swatch]) -> Vec<Phrase> {
    let values: Vec<_> = legend.iter().map(|it| it.value.as_deref().unwrap_or_default()).collect();
    let name = |(swatch, shown): (&Swatch, String)| match swatch.value.as_deref() {
        None => phrase!("other", "其他"),
        Some("") => empty(),
        Some(_) => verbatim(Arg::code(&visible(&shown))),
    };
    legend.iter().zip(fitted_apart(&values, 24)).map(name).collect()
}

/// The name to show. The default exchange has none of its own.
pub fn name(node: &Node) -> Arg {
    if node.name.is_empty() { default_name().into() } else { (&node.name).into() }
}

/// Returns a node's accessible name.
pub fn label(node: &Node) -> Phrase {
    let role = node.program.map(|program| program.role);
    let (label, more) = match &node.face {
        Face::Producer(ProducerFace { presence, channel_closed, .. })
        | Face::Consumer(ConsumerFace { presence, channel_closed, .. })
            if role == Some(RemoteRole::Unknown) =>
        {
            (client_label(name(node)), vec![absence(*presence, false, *channel_closed)])
        }
        Face::Producer(face) => (
            producer_label(name(node), face.sent),
            vec![
                (face.returned > 0).then(|| count_returned(face.returned)),
                face.answered.map(count_answered),
                face.confirmed.map(count_confirmed),
                face.blocked.then(blocked),
                absence(face.presence, face.paused, face.channel_closed),
            ],
        ),
        Face::Exchange(face) => (
            exchange_label(name(node), Arg::plain(&face.type_name)),
            vec![(face.delayed > 0).then(|| delayed_count(face.delayed))],
        ),
        Face::Queue(face) => (
            queue_label(name(node), face.ready, face.unacked),
            vec![
                (face.delayed > 0).then(|| delayed_count(face.delayed)),
                (face.held_letters > 0).then(|| held_letter_count(face.held_letters)),
            ],
        ),
        Face::Consumer(face) => (
            consumer_label(name(node), face.received),
            vec![
                node.program.filter(|it| it.unacked > 0).map(|it| unacked(it.unacked)),
                node.program
                    .filter(|it| it.counts.sent > 0)
                    .map(|it| producer_label(name(node), it.counts.sent)),
                face.tokens.first().map(|job| busy(job.message)),
                face.asking.then(asking),
                face.cancelled.then(cancelled),
                face.blocked.then(blocked),
                absence(face.presence, face.paused, face.channel_closed),
            ],
        ),
        Face::Absent { .. } if matches!(node.id, NodeId::Queue(_)) => return absent_queue(name(node)),
        Face::Absent { .. } => return absent_exchange(name(node)),
    };
    let last = [node.caveat.map(caveat), node.is_later.then(added_later)];
    more.into_iter()
        .chain(last)
        .flatten()
        .chain(type_and_readers(node))
        .chain(settings(node))
        .fold(label, with_detail)
}

fn type_and_readers(node: &Node) -> Vec<Phrase> {
    let Face::Queue(queue) = &node.face else { return Vec::new() };
    let place = |it: &Reader| if it.behind == 0 { up_to_date(&it.name) } else { behind(&it.name, it.behind) };
    [verbatim(Arg::plain(queue.kind.name()))].into_iter().chain(queue.readers.iter().map(place)).collect()
}

/// A consumer may have any number of rules, and a list of them all would help nobody.
fn settings(node: &Node) -> impl Iterator<Item = Phrase> {
    node.settings.shown.iter().take(20).chain(&node.settings.implied).map(setting)
}

/// Has the whole name, and every setting.
pub fn tooltip(node: &Node) -> Phrase {
    match settings(node).reduce(with_detail) {
        Some(settings) => labelled(name(node), settings),
        None => verbatim(name(node)),
    }
}

/// Says what a message holds, and what the marks on it mean.
pub fn token_tooltip(token: &Token) -> Option<Phrase> {
    let message = token.content.as_ref()?;
    let details = [
        Some(routing_key(common::key(&message.routing_key))),
        token.priority().map(|it| priority(u16::from(it))),
        token.is_persistent().then(persistent),
        token.redelivered.then(redelivered),
    ];
    let body = labelled(
        common::message(token.message),
        super::body::line(token.content.as_ref().map_or(&[], |it| &it.body)),
    );
    Some(details.into_iter().flatten().fold(body, with_detail))
}

/// Tells the time that is left, to a tenth of a second and never less than it is or, from a minute on, in its largest unit.
pub fn countdown(ending: Ending, left: Millis) -> Phrase {
    let span = match [86_400_000, 3_600_000, 60_000].into_iter().find(|unit| left >= *unit) {
        Some(unit) => duration(left - left % unit),
        None => common::seconds(left.next_multiple_of(100)),
    };
    match ending {
        Ending::Expires if left == 0 => phrase!("expired", "已过期"),
        Ending::Expires => expires_in(span),
        Ending::IsRetried => retried_in(span),
        Ending::IsRouted => routed_in(span),
    }
}

/// The third count is of what a quorum queue holds back from its consumers, and is left out if it is 0.
pub fn queue_counts(queue: &Queue) -> Phrase {
    let counts = ready_and_unacked(queue.ready_count(), queue.unacked_count());
    match queue.withheld_count() {
        _ if queue.kind.is_log() => kept(queue.ready_count()),
        0 => counts,
        withheld => and_withheld(counts, withheld),
    }
}

pub fn hold(hold: Hold) -> Phrase {
    match hold {
        Hold::Retry { .. } => phrase!("delayed", "延迟中"),
        Hold::DeadLetter => phrase!("dead letter, not confirmed", "死信，未获确认"),
    }
}

/// Names an exchange's type briefly enough to fit in its shape.
pub fn short_type(face: &ExchangeFace) -> Phrase {
    let short = |name: &str| Arg::plain(name.strip_prefix("x-").unwrap_or(name));
    face.routes_as.as_ref().map_or_else(|| verbatim(short(&face.type_name)), |kind| delayed_type(short(kind)))
}

pub fn caveat(caveat: Caveat) -> Phrase {
    feature_not_simulated(Arg::plain(match caveat {
        Caveat::UnknownType => return not_simulated(),
        Caveat::Shovel => "shovel",
        Caveat::Federated => "federation",
    }))
}

fn absence(presence: Presence, is_paused: bool, is_channel_closed: bool) -> Option<Phrase> {
    match presence {
        _ if is_channel_closed => Some(phrase!("channel closed", "信道已关闭")),
        Presence::Up(_) => is_paused.then(paused),
        Presence::Away => Some(phrase!("offline", "离线")),
        Presence::Down => Some(phrase!("down", "已断开")),
    }
}

pub fn absent(with_owner: bool) -> Phrase {
    if with_owner { no_queue() } else { not_there() }
}

/// What is `shown` is the user's text in the label, which may have been shortened.
pub fn caption(label: &Label, shown: &str) -> Phrase {
    let key = || key_in_label(shown);
    match label {
        Label::Key(_) => verbatim(key()),
        Label::Share(share) => share_of_keys(share.buckets, share.total),
        Label::Headers(table) if table.is_empty() => phrase!("no headers", "没有消息头"),
        Label::Headers(_) => verbatim(Arg::plain(shown)),
        Label::DeadLetters(None) => phrase!("dead letters", "死信"),
        Label::DeadLetters(Some(_)) => dead_letters_as(key()),
        Label::Expired(ttl, None) => expired_after(duration(*ttl)),
        Label::Expired(ttl, Some(_)) => expired_as(duration(*ttl), key()),
        Label::Onward(_) => onward_as(key()),
        Label::More(count) => more_bindings(*count),
        Label::Unroutable => phrase!("if no match", "无匹配时"),
        Label::DirectReply => phrase!("direct reply-to", "直接回复"),
    }
}

fn key_in_label(key: &str) -> Arg {
    if key.is_empty() { empty_key().into() } else { Arg::plain(&visible(key)) }
}

/// Gives the word on top of a client, which for a real program goes by what it has done.
pub fn client_role(node: &Node) -> Phrase {
    match node.program.map(|program| program.role) {
        Some(RemoteRole::Unknown) => phrase!("CLIENT", "客户端"),
        Some(RemoteRole::Both) => phrase!("CONSUMER + PRODUCER", "消费者 + 生产者"),
        Some(RemoteRole::RpcClient) => phrase!("RPC CLIENT", "RPC 客户端"),
        Some(RemoteRole::RpcServer) => phrase!("RPC SERVER", "RPC 服务端"),
        _ if matches!(node.face, Face::Consumer(_)) => consumer(),
        _ => producer(),
    }
}

/// Gives what there is to say, and then ever shorter forms of it.
pub fn producer_status(face: &ProducerFace, program: Option<Program>) -> Vec<Phrase> {
    let absence = absence(face.presence, face.paused, face.channel_closed);
    if program.is_some_and(|it| it.role == RemoteRole::Unknown) {
        return vec![absence.unwrap_or_else(connected)];
    }
    if let Some(absence) = absence {
        // A script that has ended is still worth its count.
        let with_count = program.map(|_| side_by_side(sent(face.sent), absence.clone()));
        return with_count.into_iter().chain([absence]).collect();
    }
    let both = match (face.answered, face.returned, face.confirmed) {
        (Some(answered), ..) => Some(sent_and_answered(sent(face.sent), answered)),
        (None, 0, confirmed) => confirmed.map(|count| sent_and_confirmed(sent(face.sent), count)),
        (None, returned, _) => Some(sent_and_returned(sent(face.sent), returned)),
    };
    both.into_iter().chain([sent(face.sent)]).collect()
}

/// Says why a consumer has no job. Of a real program, only what the broker sees is known.
pub fn consumer_status(face: &ConsumerFace, program: Option<Program>) -> Phrase {
    let reason = absence(face.presence, face.paused, face.channel_closed).or(face.cancelled.then(cancelled));
    reason.unwrap_or_else(|| match program {
        None => idle(),
        Some(it) if it.unacked > 0 => unacked(it.unacked),
        Some(it) if it.counts.sent > 0 && it.role != RemoteRole::Unknown => sent(it.counts.sent),
        Some(_) => connected(),
    })
}

pub fn loss(cause: LossCause) -> Phrase {
    match cause {
        LossCause::NoRoute => phrase!("dropped: no route", "丢弃：无法路由"),
        LossCause::QueueGone => phrase!("lost: queue deleted", "丢失：队列已删除"),
        LossCause::Discarded => phrase!("dropped", "已丢弃"),
        LossCause::ForGood => phrase!("lost for good", "永久丢失"),
        LossCause::Unknown => phrase!("way unknown", "去向未知"),
        LossCause::TooLate => phrase!("too late", "来晚了"),
        LossCause::NotAwaited => phrase!("not awaited", "无人等待"),
    }
}
