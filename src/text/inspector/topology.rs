//! Exchanges, queues and the links between nodes.

use super::Caption;
use crate::{
    analysis::Absence,
    broker::ExchangeKind,
    picture::LinkId,
    sim::Answer,
    text::{Arg, Phrase, broker, common, scenario},
};

catalogue! {
    pub kind() { "Type", "类型" }
    direct() { "Routes to the bindings whose key equals the routing key.", "路由到绑定键与路由键完全相同的绑定。" }
    fanout() { "Copies to everything bound to it, whatever the key.", "不看路由键，复制给所有绑定的对象。" }
    topic() { "Matches word by word: `*` is one word, `#` is any number.", "逐词匹配：`*`代表一个词，`#`代表任意多个词。" }
    headers() { "Compares headers with each binding's arguments, and ignores the key.", "比较消息头与各绑定的参数，不看路由键。" }
    pub built_in(kind) {
        "Every virtual host has this {kind} exchange from the start. It cannot be changed or deleted.",
        "每个虚拟主机自带这个{kind}交换机，它不能修改或删除。"
    }
    pub undeclared() {
        "Something names this exchange, but nobody has declared it. A publish to it closes the channel, and a dead letter is dropped.",
        "有地方用到了这个交换机，但没有人声明它。向它发布会导致信道关闭，转给它的死信会被丢弃。"
    }
    pub not_ours() { "A client has declared this exchange by hand, so the scenario does not hold it.", "这个交换机是客户端手动声明的，不属于场景。" }
    consistent_hash() {
        "A hash of the key picks one queue, so equal keys stay in order. A binding's key is its weight. It is a plugin that comes with RabbitMQ.",
        "按路由键的哈希值选出一个队列，所以相同的键保持顺序。绑定键是权重。这是 RabbitMQ 自带的插件。"
    }
    modulus_hash() {
        "A hash of the key picks one binding, whatever its key. Most keys move when a binding comes or goes. It is built in from RabbitMQ 4.3 on.",
        "按路由键的哈希值选出一个绑定，不看绑定键。增删绑定时，大多数键都会换队列。RabbitMQ 4.3 起内置。"
    }
    delayed() {
        "It holds a message for the milliseconds in its `x-delay` header, and then routes it as its `x-delayed-type`.",
        "它按消息头`x-delay`给出的毫秒数留住消息，再按`x-delayed-type`指定的类型路由。"
    }
    pub delayed_messages() { "Delayed messages", "延迟中的消息" }
    pub due_in(time) { "due in {time}", "{time}后到期" }
    unknown_type() { "This type is not simulated, so where it sends a message cannot be known.", "这种类型没有被模拟，无法得知它把消息发往哪里。" }
    pub queue_left_out() {
        "The import left this queue out. Declaring it makes a durable queue with no arguments, and restores its bindings.",
        "这个队列在导入时未被载入。声明它会创建一个不带参数的持久化队列，并恢复它的绑定。"
    }
    pub as_declared() { "As declared", "声明的内容" }
    pub declare_it() { "Declare it", "声明它" }
    refused(error) { "The broker does not have it, because it refuses it: {error}.", "Broker 上没有它，因为 Broker 拒绝了它：{error}。" }
    end_missing(end) { "The broker does not have it, because it does not have {end}.", "Broker 上没有它，因为 Broker 上没有{end}。" }
    absent() { "The broker does not have it now: it was deleted, or lost in a restart.", "Broker 上目前没有它：它已被删除，或在重启时丢失。" }
    absent_with(owner) { "It exists only while {owner} is connected.", "它只在{owner}连接期间存在。" }
    pub given_name(name) { "The broker calls it {name}.", "Broker 给它起的名字是{name}。" }

    pub bindings() { "Bindings", "绑定" }
    pub key() { "Binding key", "绑定键" }
    pub key_to(number, destination) { "Key of binding {number}, to {destination}", "绑定{number}（到{destination}）的键" }
    pub open_binding(number, destination) { "Open binding {number}, to {destination}", "打开绑定{number}，到{destination}" }
    pub destination() { "Destination to bind", "要绑定的目标" }
    pub nothing_to_bind() { "Add a queue, and it can be bound here.", "添加一个队列后，就能在这里绑定它。" }
    pub headers_help() { "Add an argument for each header to match. Types count: `1` is not `\"1\"`.", "为每个要匹配的消息头添加一个参数。类型也要一致：`1`不等于`\"1\"`。" }
    pub exchange_named(name) { "exchange {name}", "交换机{name}" }

    pub in_effect() { "In effect", "实际生效" }
    pub policy(tier, name) { "{^tier} {name} applies.", "{tier}{name}生效。" }

    pub messages() { "Messages", "消息" }
    pub follow(number) { "Follow message {number}", "跟踪消息{number}" }
    pub get() { "Get", "获取" }
    pub get_them() { "Get now", "立即获取" }
    pub get_count() { "Messages to get", "获取条数" }
    pub get_answer() { "After getting them", "获取之后" }
    pub got() { "Just got", "刚获取的消息" }
    pub purge() { "Purge", "清空" }
    pub get_help() { "It takes ready messages with `basic.get`.", "用`basic.get`取出就绪的消息。" }
    pub purge_help() { "Drops all the ready messages, and on RabbitMQ 4.3 the held ones too.", "丢弃所有就绪的消息，在 RabbitMQ 4.3 上还包括暂留的消息。" }

    pub links() { "Links", "连线" }
    pub ends() { "From and to", "起点与终点" }
    joining(kind, from, to) { "{kind}: {from} → {to}", "{kind}：{from} → {to}" }
    pub direct_reply_help() { "Replies come straight to the client's channel, through no queue.", "回复不经过队列，直接送到客户端的信道。" }
    pub from_policy() { "A policy sets this. An argument of the same name would beat it.", "它由策略设置；同名的参数会优先于策略。" }
}

captions! {
    vhost { "Virtual host", "虚拟主机"; "Moving it to another removes its links.", "移到另一个虚拟主机会去掉它的连线。" }
    durable { "`durable`", "`durable`"; "It survives a restart of the broker. RabbitMQ 4.3 requires this unless the queue is exclusive.", "Broker 重启后它仍然存在。RabbitMQ 4.3 要求非独占队列必须持久化。" }
    exchange_durable { "`durable`", "`durable`"; "It is sure to survive a restart. Since 4.2, RabbitMQ keeps other exchanges too.", "保证 Broker 重启后它仍然存在。从 4.2 起，RabbitMQ 也会保留非持久化的交换机。" }
    exchange_auto_delete { "`auto_delete`", "`auto_delete`"; "It is deleted when its last binding goes.", "最后一个绑定解除后，它就被删除。" }
    internal { "`internal`", "`internal`"; "Clients cannot publish to it. Other exchanges can route to it.", "客户端不能向它发布，其他交换机仍可路由到它。" }
    queue_auto_delete { "`auto_delete`", "`auto_delete`"; "It is deleted when its last consumer goes.", "最后一个消费者离开后，它就被删除。" }
    exclusive_to { "`exclusive` to", "`exclusive`属于"; "Only that client's connection may use it, and it goes when that closes.", "只有该客户端的连接能使用它，连接关闭时它随之消失。" }
    server_named { "Named by the broker", "由 Broker 命名"; "It is declared with an empty name, and gets one like `amq.gen-…`.", "以空名字声明，得到形如`amq.gen-…`的名字。" }
}

pub fn exchange_kind(label: Phrase, kind: ExchangeKind) -> Caption {
    let help = match kind {
        ExchangeKind::Direct => direct(),
        ExchangeKind::Fanout => fanout(),
        ExchangeKind::Topic => topic(),
        ExchangeKind::Headers => headers(),
        ExchangeKind::ConsistentHash => consistent_hash(),
        ExchangeKind::ModulusHash => modulus_hash(),
        ExchangeKind::Delayed => delayed(),
        ExchangeKind::Unknown => unknown_type(),
    };
    Caption { label, help: Some(help) }
}

pub fn after_get(answer: Answer) -> Phrase {
    match answer {
        Answer::Ack => phrase!("and ack", "然后确认"),
        Answer::Requeue => phrase!("and requeue", "然后重新入队"),
        Answer::Reject | Answer::Never | Answer::Ask => phrase!("and reject", "然后拒绝"),
    }
}

pub fn link_kind(link: &LinkId) -> Phrase {
    match link {
        LinkId::Binding(_) => phrase!("Binding", "绑定"),
        LinkId::Publish(_) | LinkId::PublishTo { .. } => phrase!("Publishing", "发布"),
        LinkId::Reply(_) => phrase!("Replies", "回复"),
        LinkId::Implicit(_) => phrase!("Implicit binding", "隐式绑定"),
        LinkId::Deliver { .. } => phrase!("Subscription", "订阅"),
        LinkId::DirectReply(_) => phrase!("Direct reply-to", "直接回复"),
        LinkId::DeadLetter(_) => phrase!("Dead letters", "死信"),
        LinkId::Alternate(_) => phrase!("Alternate exchange", "备用交换机"),
    }
}

pub fn link(link: &LinkId, from: Arg, to: Arg) -> Phrase {
    let ends = joining(link_kind(link), from, to);
    match link {
        LinkId::Binding(it) if !it.routing_key.is_empty() => {
            common::with_detail(ends, common::key(&it.routing_key))
        }
        _ => ends,
    }
}

pub fn absence(absence: &Absence) -> Phrase {
    match absence {
        Absence::Refused(fault) => refused(broker::error(fault)).then(broker::advice(fault)),
        Absence::OwnerAway(owner) => absent_with(owner),
        Absence::EndMissing(end) => end_missing(scenario::part(&end.clone().into())),
        Absence::Gone => absent(),
    }
}
