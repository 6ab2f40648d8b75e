//! Sentences about connections, channels and what clients set on them.

use super::{advice, timeouts};
use crate::{
    amqp::{Fault, MessageId, Name},
    broker::{DIRECT_REPLY_TO, Ending, PrefetchScope, TransactionStep},
    text::{Arg, Phrase},
};

catalogue! {
    pub connected(client, user, vhost) {
        "{client} connects to virtual host {vhost} as {user}.",
        "{client}以用户{user}的身份连接到虚拟主机{vhost}。"
    }
    disconnected(client) { "{client} closes its connection.", "{client}关闭了连接。" }
    dropped(client) {
        "The connection of {client} is lost: its socket has closed without a `connection.close`.",
        "{client}的连接断了：套接字已关闭，却没有发过`connection.close`。"
    }
    connection_failed(client, method, error) {
        "The broker closes the connection of {client} over {method}: {error}.",
        "Broker 因{method}关闭了{client}的连接：{error}。"
    }
    pub forced(client, error) { "The broker closes the connection of {client}: {error}.", "Broker 关闭了{client}的连接：{error}。" }
    pub channel_opened(client, number) {
        "{client} opens channel {number}, on which it can declare, publish and consume.",
        "{client}打开信道{number}，声明、发布和消费都在信道上进行。"
    }
    channel_ended(client, number) { "{client} closes channel {number}.", "{client}关闭信道{number}。" }
    channel_failed(client, number, method, error) {
        "The broker closes channel {number} of {client} over {method}: {error}.",
        "Broker 因{method}关闭了{client}的信道{number}：{error}。"
    }

    no_prefetch(client) { "{client} sets prefetch 0, which means no limit.", "{client}把预取数设为 0，即不限制。" }
    own_prefetch(client, count) {
        "{client} sets prefetch {count}: each consumer that it starts from now on holds at most that many unacknowledged messages.",
        "{client}把预取数设为{count}：此后启动的每个消费者最多持有这么多条未确认消息。"
    }
    shared_prefetch(client, count) {
        "{client} sets prefetch {count} for the whole channel: on RabbitMQ 4.2 its consumers share that limit.",
        "{client}把整个信道的预取数设为{count}：在 RabbitMQ 4.2 上，信道上的消费者共用这个上限。"
    }
    global_ignored() {
        "It asked for one limit for the whole channel, but since RabbitMQ 4.3 `global` is ignored.",
        "它要求的是整个信道共用一个上限，但从 RabbitMQ 4.3 起`global`会被忽略。"
    }
    consuming(client, queue) {
        "{client} starts consuming from {queue}, so the broker can push its messages without being asked.",
        "{client}开始消费{queue}，此后 Broker 可以主动把其中的消息推送过来。"
    }
    awaiting_replies(client) {
        "{client} listens for direct replies. They go straight to its channel, with no queue between.",
        "{client}开始等待直接回复。回复会直达它的信道，中间不经过队列。"
    }
    pub activated(client, queue) {
        "{client} becomes the single active consumer of {queue}. Any others stand by.",
        "{client}成为{queue}的单一活动消费者，其他消费者只是待命。"
    }
    pub cancelled(client, queue) {
        "{client} stops consuming from {queue}. Any deliveries that await its ack stay unacknowledged.",
        "{client}停止消费{queue}，还在等它确认的消息（如果有）仍处于未确认状态。"
    }
    pub cancelled_by_broker(client, queue) {
        "The broker cancels the consumer of {client}, because {queue} is gone.",
        "{queue}已不存在，Broker 因此取消了{client}的消费者。"
    }

    pub confirms_on(client) {
        "{client} turns on publisher confirms: the broker will answer every publish.",
        "{client}开启发布确认：Broker 会答复每一次发布。"
    }
    confirmed(client, message) {
        "The broker confirms message {message} to {client}: no queue refused it.",
        "没有队列拒收消息{message}，Broker 向{client}确认了它。"
    }
    not_confirmed(client, message) {
        "The broker tells {client} that message {message} failed (`basic.nack`): a queue refused it.",
        "有队列拒收了消息{message}，Broker 用`basic.nack`告知{client}发布失败。"
    }

    begun(client) {
        "{client} turns on transactions: its publishes and acknowledgements now wait for a commit.",
        "{client}开启事务：此后的发布和确认都要等到提交才生效。"
    }
    publish_held(client, message) {
        "Message {message} is held until {client} commits.",
        "消息{message}被暂存，等待{client}提交事务。"
    }
    answer_held(client, message) {
        "The answer to message {message} is held until {client} commits.",
        "对消息{message}的答复被暂存，等待{client}提交事务。"
    }
    publish_lost(client, message) {
        "Message {message} is lost: the channel of {client} closed before it committed.",
        "消息{message}丢失：{client}还没提交事务，信道就关闭了。"
    }
    committed(client) { "{client} commits, so all that was held takes effect.", "{client}提交事务，暂存的操作全部生效。" }
    rolled_back(client) {
        "{client} rolls back: held publishes are forgotten, and deliveries are unacknowledged again.",
        "{client}回滚事务：暂存的发布被丢弃，已答复的消息恢复为未确认。"
    }
}

/// Quotes the error without a full stop of its own, as the sentence around it has one.
pub fn error(fault: &Fault) -> Arg {
    let text = format!("{} {}", fault.code(), fault.summary());
    match text.strip_suffix("...") {
        Some(cut_short) => Arg::code(&format!("{cut_short}…")),
        None => Arg::code(text.trim_end_matches('.')),
    }
}

pub fn connection_closed(client: &Name, ending: &Ending) -> Phrase {
    match ending {
        Ending::Asked => disconnected(client),
        Ending::Dropped => dropped(client),
        Ending::Forced(fault) | Ending::TimedOut(fault) => forced(client, error(fault)),
        Ending::MissedHeartbeats { seconds, silent_for } => {
            timeouts::missed_heartbeats(client, *seconds, *silent_for)
        }
        Ending::Failed { method, fault } => match &**fault {
            Fault::Wire(found) => super::wire::connection_closed(client, fault, found),
            _ => connection_failed(client, Arg::code(method), error(fault)).then(advice(fault)),
        },
    }
}

pub fn channel_closed(client: Arg, number: u16, ending: &Ending) -> Phrase {
    match ending {
        Ending::Failed { method, fault } => {
            channel_failed(client, number, Arg::code(method), error(fault)).then(advice(fault))
        }
        Ending::TimedOut(fault) => {
            timeouts::channel_timed_out(client, number, error(fault)).then(advice(fault))
        }
        Ending::Asked | Ending::Dropped | Ending::Forced(_) | Ending::MissedHeartbeats { .. } => {
            channel_ended(client, number)
        }
    }
}

pub fn consumer_started(client: Arg, queue: &Name) -> Phrase {
    if queue.as_str() == DIRECT_REPLY_TO { awaiting_replies(client) } else { consuming(client, queue) }
}

pub fn prefetch_set(client: Arg, count: u16, scope: PrefetchScope) -> Phrase {
    match (count, scope) {
        (0, _) => no_prefetch(client),
        (_, PrefetchScope::EachConsumer) => own_prefetch(client, count),
        (_, PrefetchScope::Channel) => shared_prefetch(client, count),
        (_, PrefetchScope::GlobalIgnored) => own_prefetch(client, count).then(global_ignored()),
    }
}

pub fn confirm(client: Arg, message: MessageId, accepted: bool) -> Phrase {
    if accepted { confirmed(client, message) } else { not_confirmed(client, message) }
}

pub fn transaction(client: Arg, step: TransactionStep) -> Phrase {
    match step {
        TransactionStep::Begun => begun(client),
        TransactionStep::PublishHeld(message) => publish_held(client, message),
        TransactionStep::AnswerHeld(message) => answer_held(client, message),
        TransactionStep::PublishLost(message) => publish_lost(client, message),
        TransactionStep::Committed => committed(client),
        TransactionStep::RolledBack => rolled_back(client),
    }
}
