//! What a kind of node is, and what one of them holds.

use super::{Phrase, programs};
use crate::{
    amqp::Name,
    broker::{Exchange, ExchangeKind, Queue, QueueKind},
    sim::{Client, NodeId, Presence, Simulation},
};

catalogue! {
    pub producer() { "A producer is a program that sends messages to an exchange.", "生产者是向交换机发送消息的程序。" }
    pub caller() {
        "An RPC client is a producer that sends a request and waits for the reply.",
        "RPC 客户端是发出请求后等待回复的生产者。"
    }
    pub consumer() {
        "A consumer is a program that gets messages from a queue and works on them.",
        "消费者是从队列取得消息并加以处理的程序。"
    }
    exchange() { "An exchange decides which queues get a message.", "交换机决定哪些队列收到消息。" }
    by_queue_name() {
        "The default one gives it to the queue whose name is the routing key.",
        "默认交换机把它交给名字与路由键相同的队列。"
    }
    queue() { "A queue holds messages until a consumer takes them.", "队列保存消息，直到消费者把它们取走。" }
    replicated() { "In a cluster, a quorum queue keeps them on several servers.", "在集群中，仲裁队列把消息存在多台服务器上。" }
    stream() {
        "A stream is a queue that keeps its messages after they are read. Each consumer has its own place in it.",
        "流是一种读过之后仍保留消息的队列，每个消费者在其中各有自己的位置。"
    }

    has_sent(count) { "This one has sent {count} {count|message|messages}.", "它已发送{count}条消息。" }
    has_received(count) { "This one has received {count} {count|message|messages}.", "它已收到{count}条消息。" }
    has_in_hand(count) { "It holds {count} now.", "现在手里有{count}条。" }
    has_bindings(count) { "This one has {count} {count|binding|bindings}.", "它有{count}个绑定。" }
    holds_nothing() { "It keeps no messages itself.", "它自己不保存消息。" }
    delays(count) { "It is delaying {count} {count|message|messages}.", "它正在延迟{count}条消息。" }
    is_empty() { "This one is empty.", "它现在是空的。" }
    has_waiting(ready, unacked) {
        "This one has {ready} ready, and {unacked} delivered but not yet acknowledged.",
        "它有{ready}条消息就绪，{unacked}条已投递但尚未确认。"
    }
    withholds(count) { "It holds back {count} more.", "另有{count}条暂不投递。" }
    keeps(count) { "This one keeps {count} {count|message|messages}.", "它保存着{count}条消息。" }
    is_read_by(count) { "{count} {count|consumer reads|consumers read} it.", "有{count}个消费者在读它。" }
    is_unread() { "No consumer reads it.", "没有消费者在读它。" }
    is_missing() { "This one is not there at this step.", "在这一步，它并不存在。" }
    pub purge() { "Purge", "清空" }
}

/// Says what such a thing is, to someone who has never met one.
pub fn about(simulation: &Simulation, node: &NodeId) -> Phrase {
    match node {
        NodeId::Client(name) if let Some(client) = simulation.remote_client(name) => {
            programs::about(client.role())
        }
        NodeId::Client(name) => match simulation.scenario().producer(name) {
            Some(spec) if spec.calls.is_some() => caller(),
            Some(_) => producer(),
            None => consumer(),
        },
        NodeId::Exchange(address) => {
            exchange().then(simulation.broker().exchange(address).and_then(|it| how_it_decides(it)))
        }
        NodeId::Queue(address) => match simulation.queue(address).map(|it| it.kind) {
            None | Some(QueueKind::Classic) => queue(),
            Some(QueueKind::Quorum) => queue().then(replicated()),
            Some(QueueKind::Stream) => stream(),
        },
    }
}

fn how_it_decides(exchange: &Exchange) -> Option<Phrase> {
    Some(match exchange.kind {
        _ if exchange.is_default() => by_queue_name(),
        ExchangeKind::Direct => {
            phrase!(
                "A direct one looks for bindings with exactly its routing key.",
                "direct 交换机寻找与路由键完全相同的绑定。"
            )
        }
        ExchangeKind::Fanout => {
            phrase!(
                "A fanout one copies it to all that are bound.",
                "fanout 交换机给每个绑定的队列各发一份。"
            )
        }
        ExchangeKind::Topic => {
            phrase!(
                "A topic one matches its routing key against patterns.",
                "topic 交换机用绑定的模式来匹配路由键。"
            )
        }
        ExchangeKind::Headers => {
            phrase!(
                "A headers one looks at its headers, not its key.",
                "headers 交换机看消息头，不看路由键。"
            )
        }
        ExchangeKind::ConsistentHash | ExchangeKind::ModulusHash => {
            phrase!("A hashing one picks one binding by a hash.", "哈希交换机按哈希值选出一个绑定。")
        }
        ExchangeKind::Delayed | ExchangeKind::Unknown => return None,
    })
}

/// Says what this very node holds.
pub fn holding(simulation: &Simulation, node: &NodeId) -> Phrase {
    let held = match node {
        NodeId::Client(name) if let Some(client) = simulation.remote_client(name) => {
            Some(programs::state(client, simulation.broker()))
        }
        NodeId::Client(name) => simulation.client(name).map(|client| of_client(simulation, name, client)),
        NodeId::Exchange(address) => simulation.broker().exchange(address).map(|exchange| {
            let held = if exchange.is_delayed {
                delays(simulation.broker().delayed_count(address))
            } else {
                holds_nothing()
            };
            if exchange.is_default() { held } else { has_bindings(exchange.binding_count()).then(held) }
        }),
        NodeId::Queue(address) => simulation.queue(address).map(of_queue),
    };
    held.unwrap_or_else(is_missing)
}

fn of_client(simulation: &Simulation, name: &Name, client: &Client) -> Phrase {
    let counts = match simulation.scenario().producer(name) {
        Some(_) => has_sent(client.sent),
        None => has_received(client.received)
            .then((!client.jobs.is_empty()).then(|| has_in_hand(client.jobs.len()))),
    };
    counts.then(match client.presence {
        _ if client.is_channel_closed_by(simulation.broker()) => {
            Some(phrase!("The broker has closed its channel.", "Broker 已关闭它的信道。"))
        }
        Presence::Away => Some(phrase!("It is offline.", "它已离线。")),
        Presence::Up(channel) if simulation.broker().is_open(channel) => {
            client.is_paused().then(|| phrase!("It is paused.", "它已暂停。"))
        }
        Presence::Up(_) | Presence::Down => Some(phrase!("It is down.", "它已断开。")),
    })
}

fn of_queue(queue: &Queue) -> Phrase {
    let withheld = queue.withheld_count();
    let messages = match queue.offsets() {
        Some(offsets) => keeps(offsets.end - offsets.start),
        None if queue.total() == 0 => is_empty(),
        None => has_waiting(queue.ready_count(), queue.unacked_count())
            .then((withheld > 0).then(|| withholds(withheld))),
    };
    messages.then(if queue.consumer_count() == 0 { is_unread() } else { is_read_by(queue.consumer_count()) })
}
