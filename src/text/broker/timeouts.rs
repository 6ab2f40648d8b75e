//! Sentences about the consumer timeout and heartbeats.

use crate::{
    amqp::{MessageId, Millis, Name},
    broker::TimeoutCheck,
    text::{
        Arg, Phrase,
        common::{duration, messages},
    },
};

catalogue! {
    held_too_long(client, messages, span, timeout) {
        "{client} has held {messages} for {span} without an ack, and the consumer timeout is {timeout}. On RabbitMQ 4.2, each channel checks that once a minute.",
        "{client}持有{messages}已达{span}仍未确认，而消费者超时是{timeout}。在 RabbitMQ 4.2 中，每个信道每分钟检查一次。"
    }
    overdue(client, messages, queue, timeout) {
        "{client} has not acknowledged {messages} from {queue} within the consumer timeout of {timeout}.",
        "{client}没有在消费者超时（{timeout}）之内确认来自{queue}的{messages}。"
    }
    cancels() {
        "On RabbitMQ 4.3, a quorum queue then sends `basic.cancel` and leaves the channel open.",
        "在 RabbitMQ 4.3 中，仲裁队列随即发出`basic.cancel`，信道则保持打开。"
    }
    closes() {
        "There is no consumer to cancel, so RabbitMQ 4.3 closes the channel.",
        "没有可以取消的消费者，RabbitMQ 4.3 因此关闭信道。"
    }
    pub taken_back(client, messages, queue) {
        "{queue} takes back {messages}, which {client} has held past the consumer timeout.",
        "{client}持有{messages}超过了消费者超时，{queue}把它收回。"
    }
    too_late(client, message, queue) {
        "The answer from {client} comes too late to count: {queue} has already taken message {message} back.",
        "{client}的答复来得太晚，不再起作用：{queue}早已收回消息{message}。"
    }
    served_again() { "The queue will now deliver to that consumer again.", "此后队列会重新向这个消费者投递。" }
    pub will_ignore() { "The consumer ignores any new delivery.", "这个消费者会忽略新的投递。" }
    pub subscribe_again(client) {
        "{client} has to subscribe again (Kill, then Reconnect).",
        "{client}必须重新订阅（先“终止”，再“重新连接”）才能接到新任务。"
    }
    pub channel_timed_out(client, number, error) {
        "The broker closes channel {number} of {client}: {error}.",
        "Broker 关闭了{client}的信道{number}：{error}。"
    }
    pub ack_sooner() {
        "The time counts from the delivery, so waiting in the prefetch buffer counts too. Ack sooner, lower the prefetch, or raise `x-consumer-timeout`.",
        "时间从投递时算起，在预取缓冲区里等待的时间也算在内。请更早确认、调低预取数，或调高`x-consumer-timeout`。"
    }
    silent(client, span, logged) {
        "The broker drops the connection of {client}, having heard nothing for {span}. It only logs why: {logged}. Work in another thread, so that heartbeats go on, or ask for a longer `heartbeat`.",
        "Broker 已有{span}没有收到任何数据，于是断开{client}的连接，原因只写在日志里：{logged}。请在另一个线程里处理消息，让心跳照常发送，或者调大`heartbeat`。"
    }
}

pub fn ack_overdue(client: Arg, ids: &[MessageId], timeout: Millis, check: &TimeoutCheck) -> Phrase {
    let (messages, timeout) = (messages(ids), duration(timeout));
    match check {
        TimeoutCheck::Channel { held_for } => held_too_long(client, messages, duration(*held_for), timeout),
        TimeoutCheck::Queue { queue, cancels: has_consumer } => {
            overdue(client, messages, &queue.name, timeout).then(Some(if *has_consumer {
                cancels().then(ack_sooner())
            } else {
                closes()
            }))
        }
    }
}

pub fn late_answer(client: Arg, message: MessageId, queue: &Name, resumes: bool) -> Phrase {
    too_late(client, message, queue).then(resumes.then(served_again))
}

pub fn missed_heartbeats(client: &Name, seconds: u16, silent_for: Millis) -> Phrase {
    silent(
        client,
        duration(silent_for),
        Arg::code(&format!("missed heartbeats from client, timeout: {seconds}s")),
    )
}
