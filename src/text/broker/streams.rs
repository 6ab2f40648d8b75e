//! Sentences about streams.

use crate::{
    amqp::{MessageId, Name},
    broker::{ReaderStart, RequeueCause, RetentionLimit, StreamOffset},
    text::{Arg, Phrase, common::messages},
};

catalogue! {
    added(message, queue, offset) {
        "Message {message} is added to the stream {queue}, at offset {offset}.",
        "消息{message}追加到流{queue}，偏移量是{offset}。"
    }
    nobody_reads() {
        "Nobody is reading, but a consumer can start from there later.",
        "此刻没有消费者在读，但以后的消费者可以从这里读起。"
    }
    each_reads(count) { "Each of its {count} consumers reads it at its own pace.", "它的{count}个消费者都会按各自的进度读到这条消息。" }

    starts(client, queue, offset, reason) {
        "{client} starts to read {queue} at offset {offset}: {reason}.",
        "{client}从偏移量{offset}开始读{queue}：{reason}。"
    }
    unstated() { "with no `x-stream-offset`, it gets only what arrives from now on", "没有指定`x-stream-offset`，所以只接收此后到达的消息" }
    first() { "`first` is the oldest message that the stream still has", "`first`指流中现存最早的消息" }
    last() { "`last` is what was written last", "`last`指最后写入的内容" }
    next() { "`next` is whatever arrives from now on", "`next`指此后到达的消息" }
    numbered() { "that is the offset that it asked for", "这正是它要求的偏移量" }
    already_removed(offset) { "it asked for {offset}, which has been removed", "它要求的偏移量{offset}已被删除" }
    timed() { "that is the first offset since the time that it asked for", "这是它指定的时间之后的第一个偏移量" }
    skips(count) { "It skips {count} earlier {count|message|messages}.", "它跳过了之前的{count}条消息。" }
    replays(count) { "It has {count} stored {count|message|messages} to read.", "有{count}条已存的消息等着它读。" }

    reached(offset) { ", whose next offset is {offset}", "，它接下来要读的正是偏移量{offset}" }
    matching(offset) { ", whose filter matches it, at offset {offset}", "，因为位于偏移量{offset}的这条消息符合它的过滤条件" }
    pub missed(count) {
        "It has missed {count} {count|message|messages} that the stream removed before it got there.",
        "它错过了{count}条消息：还没读到，就被流删除了。"
    }

    pub acked(client, message, queue) {
        "The ack from {client} arrives, and makes room for its next delivery. {queue} is a stream, so it does not remove message {message}.",
        "{client}的确认（ack）到达，它可以接收下一条了。{queue}是流，不会因此删除消息{message}。"
    }
    not_requeued(client, messages, queue) {
        "{client} wants {messages} requeued, but {queue} is a stream: it redelivers nothing, and goes on as after an ack.",
        "{client}要求把{messages}重新入队，但{queue}是流：它不会重新投递，而是像收到确认一样继续。"
    }
    not_discarded(client, messages, queue) {
        "{client} rejects {messages}, but {queue} is a stream: it drops and dead-letters nothing, and goes on as after an ack.",
        "{client}拒绝了{messages}，但{queue}是流：它不会丢弃消息或转为死信，而是像收到确认一样继续。"
    }
    place_forgotten(client, messages, queue) {
        "{client} went away without acknowledging {messages}. {queue} is a stream, so it redelivers nothing and forgets the consumer's place: next time, `x-stream-offset` decides what it reads.",
        "{client}没有确认{messages}就离开了。{queue}是流，不会重新投递，也不记得它读到了哪里：下次读什么由`x-stream-offset`决定。"
    }

    removes(queue, messages, reason) {
        "{queue} removes its oldest segment, with {messages}, whether or not they have been read: {reason}.",
        "{queue}删除最早的一个分段，其中的{messages}不论是否读过都一并删除：{reason}。"
    }
    trimmed(queue, messages) {
        "The lab's limit: memory is full, so the stream {queue} drops its oldest, {messages}. RabbitMQ would keep them on disk.",
        "模拟上限：内存已满，流{queue}删除最早的{messages}。真实的 RabbitMQ 会把它们存在磁盘上。"
    }
    too_large() { "the stream is over its `max-length-bytes`", "流超出了`max-length-bytes`" }
    too_old() { "all of it is older than `max-age`", "其中的消息都已超过`max-age`" }
}

pub fn appended(queue: &Name, message: MessageId, offset: u64, consumers: usize) -> Phrase {
    added(message, queue, offset).then(match consumers {
        0 => Some(nobody_reads()),
        1 => None,
        several => Some(each_reads(several)),
    })
}

pub fn reader_started(client: Arg, queue: &Name, start: &ReaderStart) -> Phrase {
    let reason = match start.asked {
        StreamOffset::Unstated => unstated(),
        StreamOffset::First => first(),
        StreamOffset::Last => last(),
        StreamOffset::Next => next(),
        StreamOffset::Number(asked) if asked < start.offset => already_removed(asked),
        StreamOffset::Number(_) => numbered(),
        StreamOffset::Ago(_) | StreamOffset::Since(_) => timed(),
    };
    starts(client, queue, start.offset, reason)
        .then((start.skipped > 0).then(|| skips(start.skipped)))
        .then((start.waiting > 0).then(|| replays(start.waiting)))
}

/// Says why this consumer gets the message.
pub fn choice(offset: u64, is_filtered: bool) -> Phrase {
    if is_filtered { matching(offset) } else { reached(offset) }
}

pub fn not_taken_back(client: Arg, queue: &Name, ids: &[MessageId], requeue: Option<RequeueCause>) -> Phrase {
    let say = match requeue {
        None => not_discarded,
        Some(RequeueCause::ChannelGone) => place_forgotten,
        Some(_) => not_requeued,
    };
    say(client, messages(ids), queue)
}

pub fn truncated(queue: &Name, lost: &[MessageId], limit: RetentionLimit) -> Phrase {
    let reason = match limit {
        RetentionLimit::Size => too_large(),
        RetentionLimit::Age => too_old(),
        RetentionLimit::Memory => return trimmed(queue, messages(lost)),
    };
    removes(queue, messages(lost), reason)
}
