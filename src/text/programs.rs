//! The words for the real programs of a live run.

use super::{Arg, Phrase, node_card};
use crate::{
    amqp::{MessageId, Name},
    analysis::Omission,
    broker::Broker,
    sim::{RemoteClient, RemoteCounts, RemoteRole},
};

catalogue! {
    pub receives(client, message) {
        "Message {message} goes down the socket to {client}. The broker cannot see what the program does with it.",
        "消息{message}通过套接字发给了{client}。程序如何处理它，Broker 无从得知。"
    }
    acks(client, message) {
        "{client} sends `basic.ack` for message {message}, to say that it is done with it.",
        "{client}对消息{message}发出`basic.ack`，表示已处理完毕。"
    }
    requeues(client, message, method) {
        "{client} sends {method} for message {message} with `requeue`, so that it is delivered again.",
        "{client}对消息{message}发出{method}并带上`requeue`，要求重新投递。"
    }
    rejects(client, message, method) {
        "{client} sends {method} for message {message} without `requeue`, so the queue is to give it up.",
        "{client}对消息{message}发出{method}且不带`requeue`，要求队列放弃它。"
    }
    with_multiple() {
        "With `multiple`, that also answers every earlier delivery that is unacknowledged on the channel.",
        "由于带了`multiple`，这个信道上此前未确认的投递也一并得到同样的答复。"
    }
    pub dropped(client) {
        "You cut the connection of {client}, as a failing network would. It is up to the program to connect again.",
        "你切断了{client}的连接，就像网络故障那样。是否重连由程序自己决定。"
    }
    pub renamed(former, client) {
        "Going by what it does, the program that connected as {former} is called {client} from here on.",
        "根据它的行为，以{former}之名连入的程序从此称为{client}。"
    }

    real_program() { "This is a real program, connected over TCP.", "这是一个通过 TCP 连入的真实程序。" }
    has_done_nothing() {
        "It has neither published nor consumed yet.",
        "它还没有发布或消费过消息。"
    }
    does_both() { "It both consumes and publishes.", "它既消费消息，也发布消息。" }
    serves_calls() {
        "An RPC server is a consumer that publishes a reply to each request's `reply_to`.",
        "RPC 服务端是把回复发往每个请求的`reply_to`的消费者。"
    }
    has_moved(sent, received) {
        "It has sent {sent} {sent|message|messages} and received {received}.",
        "它已发送{sent}条消息，收到{received}条。"
    }
    has_come_back(count) { "That is over {count} connections, which are drawn as one.", "这是{count}条连接的合计，它们画成一个节点。" }
    has_left() { "It has disconnected.", "它已断开连接。" }
    is_blocked() { "The memory alarm has blocked its connection.", "内存告警阻塞了它的连接。" }
    lost_channel(number, error) { "The broker closed its channel {number}: {error}.", "Broker 关闭了它的信道{number}：{error}。" }
    lost_connection(error) { "The broker closed its connection: {error}.", "Broker 关闭了它的连接：{error}。" }

    pub open_in_sandbox() { "Open in sandbox", "在沙盒中打开" }
    pub about_opening() {
        "Makes a scenario of this step, with a simulated client for each program",
        "把这一步做成场景，每个程序由一个模拟客户端代替"
    }
    pub scenario_name() { "From the live broker", "来自实时 Broker" }
    stand_ins() { "Simulated clients stand in for your programs here.", "这里由模拟客户端代替你的程序。" }
    left_out(things) { "Left out: {things}.", "未带过来的有：{things}。" }
    no_messages(count) { "the {count} {count|message|messages} in the queues", "队列里的{count}条消息" }
    no_secrets() { "passwords and tokens", "密码与令牌" }
    no_binary_body(client) { "a binary body from {client}", "{client}发出的二进制消息体" }
    no_large_message(client) { "the contents of a large message from {client}", "{client}发出的大消息的内容" }
    no_idle_client(client) { "{client} (with nothing to publish or read at that step)", "{client}（在那一步无可发布或消费）" }
    no_polling(client) { "the `basic.get` of {client} (it subscribes instead)", "{client}的`basic.get`（改为订阅）" }
    no_more_clients() { "the clients beyond a scenario's limit", "超出场景上限的客户端" }

    pub client() { "Client", "客户端" }
    pub connection() { "Connection", "连接" }
    pub library() { "Library", "客户端库" }
    pub platform() { "Platform", "平台" }
    pub address() { "Address", "地址" }
    pub user() { "User", "用户" }
    pub vhost() { "Virtual host", "虚拟主机" }
    pub heartbeat() { "Heartbeat", "心跳" }
    pub off() { "off", "关闭" }
    pub channel(number) { "Channel {number}", "信道{number}" }
    pub channel_state(consumers, unacked) {
        "{consumers} {consumers|consumer|consumers}, {unacked} unacked",
        "{consumers}个消费者，{unacked}未确认"
    }
}

pub fn answers(
    client: &Name,
    message: MessageId,
    method: &str,
    multiple: bool,
    requeue: Option<bool>,
) -> Phrase {
    match requeue {
        None => acks(client, message),
        Some(true) => requeues(client, message, Arg::code(method)),
        Some(false) => rejects(client, message, Arg::code(method)),
    }
    .then(multiple.then(with_multiple))
}

/// Says what such a client is.
pub fn about(role: RemoteRole) -> Phrase {
    real_program().then(match role {
        RemoteRole::Unknown => has_done_nothing(),
        RemoteRole::Producer => node_card::producer(),
        RemoteRole::Consumer => node_card::consumer(),
        RemoteRole::Both => does_both(),
        RemoteRole::RpcClient => node_card::caller(),
        RemoteRole::RpcServer => serves_calls(),
    })
}

/// Says what it has done, and how its connection stands.
pub fn state(client: &RemoteClient, broker: &Broker) -> Phrase {
    let RemoteCounts { connections, sent, received, .. } = client.counts();
    let error = client.error.as_ref().map(|(number, close)| {
        let error = Arg::code(&format!("{} {}", close.reply_code, close.reply_text.trim_end_matches('.')));
        if *number == 0 { lost_connection(error) } else { lost_channel(*number, error) }
    });
    has_moved(sent, received)
        .then((connections > 1).then(|| has_come_back(connections)))
        .then(error)
        .then(broker.is_blocked(client.connection).then(is_blocked))
        .then((!client.is_present(broker)).then(has_left))
}

/// Introduces a scenario that was made from a live run, and says what it lacks.
pub fn made_from_a_run(omissions: &[Omission]) -> Phrase {
    let things = omissions.iter().map(|omission| match omission {
        Omission::Messages(count) => no_messages(*count),
        Omission::Secrets => no_secrets(),
        Omission::BinaryBody(client) => no_binary_body(client),
        Omission::LargeMessage(client) => no_large_message(client),
        Omission::IdleClient(client) => no_idle_client(client),
        Omission::Polling(client) => no_polling(client),
        Omission::Clients => no_more_clients(),
    });
    stand_ins().then((!omissions.is_empty()).then(|| left_out(Arg::list(things))))
}
