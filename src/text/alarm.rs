//! The memory alarm, and the lab's own limits on a run.

use super::{Arg, Phrase, common::messages};
use crate::{
    amqp::MessageId,
    broker::MOST_MEMORY,
    sim::{Load, MOST_UNDER_WAY, Simulation},
};

catalogue! {
    reached(used) {
        "The broker is full with {used} {used|message|messages}, counting each copy and each full kilobyte.",
        "Broker 已满：共{used}条消息（每个副本、每满 1 KB 各算一条）。"
    }
    holds(low_mark) {
        "Memory alarm: connections that publish are blocked until the broker is down to {low_mark} {low_mark|message|messages}. Those that only consume carry on.",
        "内存告警：发布消息的连接会被阻塞，直到 Broker 的消息降至{low_mark}条。只消费的连接照常运行。"
    }
    clears(used) { "With {used} {used|message|messages} the broker has room again, so the memory alarm clears.", "Broker 还持有{used}条消息，又有了空间，内存告警解除。" }
    unblocks(connections) { "It reads from {connections} again.", "它继续读取{connections}的连接。" }
    blocks(client, message) {
        "{client} publishes message {message} under the memory alarm, so the broker stops reading its connection (`connection.blocked`).",
        "{client}在内存告警期间发布消息{message}，Broker 因此停止读取它的连接（`connection.blocked`）。"
    }
    slips_through() { "This message has no body, so it has already been read.", "这条消息没有消息体，所以已被读取。" }
    acks_wait() {
        "Acks on that connection are not read either, which is why real programs publish on a separate connection.",
        "这个连接上的确认（ack）同样不会被读取，所以真实的程序会用单独的连接来发布。"
    }
    is_blocked(client) { "The connection of {client} publishes too, so {client} is blocked.", "{client}的连接也在发布消息，所以{client}已被阻塞。" }
    lost_unread(client, messages) { "{client} was blocked, so the broker never read {messages}.", "{client}已被阻塞，Broker 始终没有读取{messages}。" }
    streams_count() {
        "Here a stream's messages count too, until its retention removes them or it is deleted. RabbitMQ would keep them on disk.",
        "在这里，流中的消息也计入其中，直到被保留策略删除或整个流被删除。真实的 RabbitMQ 会把它们存在磁盘上。"
    }
    stuck() {
        "Nothing more will happen: add or resume a consumer, purge a queue, kill a blocked client, or press Reset.",
        "不会再有变化：请添加或恢复消费者、清空队列、终止被阻塞的客户端，或按“重置”。"
    }
    pub limit_set(limit) { "The memory alarm now goes off at {limit} {limit|message|messages}.", "内存告警的上限现在是{limit}条消息。" }

    crowded(most) {
        "The lab's limit: {most} messages are on their way or held by clients, so producers wait until half are done.",
        "模拟上限：在途或由客户端持有的消息达到{most}条，生产者会等到其中一半处理完。"
    }
    pub copies_refused(exchange, message, copies) {
        "The lab's limit: {exchange} makes none of its {copies} copies of message {message}, as messages have multiplied too far. Look for a cycle or a wide fanout.",
        "模拟上限：消息增殖过多，{exchange}不再生成消息{message}的{copies}个副本。请检查是否有循环或过宽的 fanout。"
    }
    pub stalled(client) {
        "Flow control: {client} has yet to read what it was sent, so queues hold back its deliveries.",
        "流量控制：{client}还没读完已发给它的消息，队列暂停向它投递。"
    }
    pub caught_up(client) { "{client} has caught up, so its deliveries go on.", "{client}已经读完，投递继续。" }
    room_again() { "There is room again, so producers carry on.", "又有空间了，生产者继续运行。" }
    overwhelmed(most) {
        "The lab's limit: messages have multiplied to {most}, so the run ends. Go Back or press Reset, and look for a cycle or a wide fanout.",
        "模拟上限：消息已增殖到{most}条，运行结束。请“后退”或“重置”，并检查是否有循环或过宽的 fanout。"
    }
}

pub fn raised(used: usize, low_mark: usize) -> Phrase {
    reached(used).then(holds(low_mark))
}

pub fn cleared(used: usize, connections: Vec<Arg>) -> Phrase {
    clears(used).then((!connections.is_empty()).then(|| unblocks(Arg::List(connections))))
}

pub fn blocked(client: Arg, message: MessageId, waits: bool, owes_acks: bool) -> Phrase {
    blocks(client, message).then((!waits).then(slips_through)).then(owes_acks.then(acks_wait))
}

pub fn never_read(client: Arg, ids: &[MessageId]) -> Phrase {
    lost_unread(client, messages(ids))
}

pub fn load(load: Load) -> Phrase {
    match load {
        Load::Bearable => room_again(),
        Load::Crowded => crowded(MOST_UNDER_WAY),
        Load::Overwhelmed => overwhelmed(MOST_MEMORY),
    }
}

/// Tells what holds the run back, for as long as it does. `is_still` is false while the run is being played.
pub fn notice(simulation: &Simulation, is_still: bool) -> Option<Phrase> {
    let memory = simulation.broker().memory();
    let mut notice = match simulation.load() {
        Load::Overwhelmed => return Some(load(Load::Overwhelmed)),
        _ if memory.is_alarmed && simulation.is_live() => return Some(holds(memory.low_mark())),
        _ if memory.is_alarmed => {
            let has_log = simulation.broker().queues().any(|it| it.kind.is_log() && it.ready_count() > 0);
            holds(memory.low_mark()).then(has_log.then(streams_count))
        }
        Load::Crowded => load(Load::Crowded),
        Load::Bearable => return None,
    };
    if let Some(client) = simulation.unable_to_ack() {
        notice = notice.then(is_blocked(client)).then(acks_wait());
    }
    Some(notice.then((is_still && !simulation.has_more_to_tell()).then(stuck)))
}
