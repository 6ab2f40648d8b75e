//! What can be wrong with a scenario, or with an edit to one.

use super::{Arg, Phrase, common::key, json};
use crate::{
    amqp::Address,
    formats::scenario::{Unreadable, VERSION},
    sim::{Limit, NodeId, PartId, Problem},
};

catalogue! {
    nameless() { "a name cannot be empty", "名字不能为空" }
    name_taken(name) { "the name {name} is already in use", "名字{name}已被占用" }
    pub unknown(part) { "there is no {part}", "{part}不存在" }
    pub vhost(name) { "virtual host {name}", "虚拟主机{name}" }
    user(name) { "user {name}", "用户{name}" }
    pub policy(name) { "policy {name}", "策略{name}" }
    pub operator_policy(name) { "operator policy {name}", "运维策略{name}" }
    pub exchange(name) { "exchange {name}", "交换机{name}" }
    pub queue(name) { "queue {name}", "队列{name}" }
    pub client(name) { "client {name}", "客户端{name}" }
    binding(source, destination) { "binding from {source} to {destination}", "从{source}到{destination}的绑定" }
    settings() { "settings", "设置" }
    pub in_vhost(part, vhost) { "{part} in virtual host {vhost}", "虚拟主机{vhost}中的{part}" }
    owner_elsewhere(queue, owner) { "{queue} is exclusive to {owner}, which is in another virtual host", "{queue}由{owner}独占，但它在另一个虚拟主机里" }
    mixed_logins(connection) {
        "the clients that share connection {connection} must have the same virtual host and user",
        "共用连接{connection}的客户端必须使用相同的虚拟主机和用户"
    }
    blocks_others(consumer) { "{consumer} blocks its connection while it works, so it cannot share one", "{consumer}在处理消息时会阻塞连接，因此不能与其他客户端共用连接" }
    subscribed_twice(consumer, queue) { "{consumer} already consumes from {queue}", "{consumer}已经在消费{queue}" }
    nothing_to_answer(consumer) { "{consumer} is not waiting for an answer", "{consumer}没有在等待答复" }
    version_change() { "a run cannot change its version of RabbitMQ", "运行中不能更换 RabbitMQ 的版本" }
    not_by_hand(method) { "{method} cannot be sent by hand", "{method}不能手动发送" }

    too_many_clients(most) { "a scenario may have at most {most} clients", "一个场景最多有{most}个客户端" }
    too_much_administration(most) { "a scenario may have at most {most} virtual hosts, users and policies", "一个场景最多有{most}个虚拟主机、用户和策略" }
    slow_patterns() {
        "the patterns of the policies and permissions would take too long to match. Shorten them, above all their counted repeats",
        "策略和权限的正则表达式匹配起来耗时过长。请缩短它们，尤其是其中带次数的重复"
    }
    too_much_topology(most) { "a scenario may have at most {most} exchanges, queues and bindings", "一个场景最多有{most}个交换机、队列和绑定" }
    too_many_notes(most) { "a scenario may have at most {most} notes", "一个场景最多有{most}条便签" }
    note_too_long(most) { "a note may have at most {most} characters", "一条便签最多{most}个字符" }
    fragment_too_large(most) { "at most {most} nodes and bindings can be copied at once", "一次最多复制{most}个节点和绑定" }
    duplicate_binding(destination, key) { "{destination} is already bound with {key}", "{destination}已经以{key}绑定过了" }
    not_connected(client) { "{client} is not connected", "{client}没有连接" }
    blocked(client) { "{client} is blocked until the memory alarm clears", "{client}已被阻塞，直到内存告警解除" }
    at_the_limit() { "the run is at the lab's limit", "运行已达模拟上限" }
    out_of_range(field, least, most) { "{field} must be from {least} to {most}", "{field}必须在{least}到{most}之间" }
    body_too_long(most) { "a body may have at most {most} bytes", "消息体最多{most}字节" }

    malformed(line, column, detail) { "line {line}, column {column}: {detail}", "第{line}行第{column}列：{detail}" }
    no_version() { "this is not a scenario file: it has no \"version\"", "这不是场景文件：缺少 \"version\"" }
    unknown_version(found, known) {
        "the file has format version {found}, and this release reads version {known}; it may need a newer AMQP Lab",
        "文件的格式版本是{found}，而当前程序只能读取版本{known}；可能需要更新 AMQP Lab"
    }
}

/// Names a part, as in "queue orders".
pub fn part(id: &PartId) -> Phrase {
    let within = |part: Phrase, address: &Address| match address.vhost.as_str() {
        Address::DEFAULT_VHOST => part,
        _ => in_vhost(part, &address.vhost),
    };
    match id {
        PartId::Settings => settings(),
        PartId::Vhost(name) => vhost(name),
        PartId::User(name) => user(name),
        PartId::Policy(_, address) => within(policy(&address.name), address),
        PartId::Node(NodeId::Exchange(address)) => within(exchange(&address.name), address),
        PartId::Node(NodeId::Queue(address)) => within(queue(&address.name), address),
        PartId::Node(NodeId::Client(name)) => client(name),
        PartId::Binding(it) => within(binding(&it.source, &it.destination), &it.exchange()),
    }
}

pub fn problem(problem: &Problem) -> Phrase {
    match problem {
        Problem::Nameless => nameless(),
        Problem::Taken(id) => match &**id {
            PartId::Binding(binding) => duplicate_binding(&binding.destination, key(&binding.routing_key)),
            PartId::Vhost(name) | PartId::User(name) | PartId::Policy(_, Address { name, .. }) => {
                name_taken(name)
            }
            PartId::Node(node) => name_taken(node.name()),
            PartId::Settings => name_taken(settings()),
        },
        Problem::Unknown(id) => unknown(part(id)),
        Problem::OwnerElsewhere { queue, owner } => owner_elsewhere(queue, owner),
        Problem::MixedLogins(connection) => mixed_logins(connection),
        Problem::BlocksOthers(consumer) => blocks_others(consumer),
        Problem::SubscribedTwice { consumer, queue } => subscribed_twice(consumer, queue),
        Problem::NothingToAnswer(consumer) => nothing_to_answer(consumer),
        Problem::NotByHand(method) => not_by_hand(Arg::code(method)),
        Problem::VersionChange => version_change(),
        Problem::NotConnected(client) => not_connected(client),
        Problem::Blocked(client) => blocked(client),
        Problem::Crowded | Problem::RunEnded => at_the_limit(),
        Problem::SlowPatterns => slow_patterns(),
        Problem::OutOfRange(limit) => {
            let (least, most) = limit.range().into_inner();
            let field = match limit {
                Limit::Delay => "network_delay_ms",
                Limit::WorkTime => "work_ms",
                Limit::Timeout => "timeout_ms",
                Limit::Interval => "every_ms",
                Limit::ConsumerTimeout => "consumer_timeout_ms",
                Limit::Wait => "wait",
                Limit::Batch => "batch",
                Limit::Memory => "memory_limit_messages",
                Limit::Percent => "percent",
                Limit::Clients => return too_many_clients(most),
                Limit::Administration => return too_much_administration(most),
                Limit::Topology => return too_much_topology(most),
                Limit::Notes => return too_many_notes(most),
                Limit::NoteLength => return note_too_long(most),
                Limit::Fragment => return fragment_too_large(most),
                Limit::BodyBytes => return body_too_long(most),
            };
            out_of_range(Arg::code(field), least, most)
        }
    }
}

pub fn unreadable(why: &Unreadable) -> Phrase {
    match why {
        Unreadable::Malformed { line, column, detail } => malformed(*line, *column, json::mistake(detail)),
        Unreadable::NoVersion => no_version(),
        Unreadable::UnknownVersion(found) => unknown_version(*found, VERSION),
        Unreadable::Inconsistent(why) => problem(why),
    }
}
