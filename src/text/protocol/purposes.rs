//! What each method is for.

use crate::{
    amqp::{Reply, Request, wire::Transmission},
    text::{Arg, Phrase},
};

catalogue! {
    greeting() { "The first eight bytes on a new socket name the protocol and its version.", "新套接字上最先发送的八个字节，说明协议及其版本。" }
    start() { "The broker says what it is, what it can do, and how a client may log in.", "Broker 介绍自己、它支持的功能以及可用的登录方式。" }
    start_ok() {
        "The client logs in. `PLAIN` sends the password as it is, so only TLS keeps it secret. The one here is made up.",
        "客户端登录。`PLAIN`会原样发送密码，只有 TLS 才能为它保密。这里的密码是虚构的。"
    }
    tune() { "The broker offers its limits: channels, bytes in a frame, and the heartbeat timeout in seconds.", "Broker 提出各项上限：信道数、每帧字节数，以及心跳超时的秒数。" }
    tune_ok() {
        "The client settles the limits. The heartbeat frames that follow are not shown.",
        "客户端确定各项上限。此后的心跳帧不在这里显示。"
    }
    open() { "The client picks the virtual host, for all channels of the connection.", "客户端选择虚拟主机，连接上的所有信道都使用它。" }
    close_connection() { "Ends the connection and all its channels. Code 200 means that nothing is wrong.", "结束连接及其所有信道。代码 200 表示一切正常。" }
    blocked() {
        "The broker is short of memory, and reads nothing more from this connection, on any channel. It goes on delivering.",
        "Broker 内存不足，不再读取这个连接的任何信道，但仍会继续投递。"
    }
    unblocked() { "The alarm has cleared, so the broker reads on from where it stopped.", "告警已解除，Broker 从中断处继续读取。" }
    open_channel() { "Opens a channel: a conversation of its own inside the connection.", "打开信道，也就是连接内部一路独立的会话。" }
    flow() { "Asks the broker to pause or resume deliveries. RabbitMQ refuses to pause.", "请求 Broker 暂停或恢复投递。RabbitMQ 不支持暂停。" }
    close_channel() { "Ends this channel alone. What it had not acknowledged is requeued.", "只结束这一个信道，它尚未确认的消息会重新入队。" }
    declare() { "Creates it if it is not there, and otherwise checks that it is as described.", "不存在就创建，已存在则检查它是否与描述一致。" }
    delete() { "Deletes it, with its bindings.", "删除它以及它的绑定。" }
    bind() { "Adds a binding, along which the exchange sends the messages that match.", "添加绑定，交换机会沿着它发送匹配的消息。" }
    unbind() { "Removes a binding.", "解除绑定。" }
    purge() { "Drops the queue's ready messages.", "丢弃队列中所有就绪的消息。" }
    qos() { "Limits how many deliveries may be unacknowledged at once. 0 is no limit.", "限制同时处于未确认状态的投递数，0 表示不限制。" }
    consume() { "Starts a consumer. The broker then delivers without being asked again.", "启动消费者，此后 Broker 会主动投递。" }
    cancel() { "Ends a consumer.", "结束一个消费者。" }
    publish() { "Hands a message to an exchange.", "把消息交给交换机。" }
    get() { "Asks the queue for one message.", "向队列要一条消息。" }
    ack() { "The client is done with this delivery, so the queue can forget it.", "客户端已处理完这次投递，队列可以删除它了。" }
    refuse() { "The client turns this delivery down. With `requeue` it goes back to its queue.", "客户端拒绝这次投递。设置了`requeue`时，消息回到队列。" }
    recover() { "Asks for all the channel's unacknowledged deliveries to be requeued.", "请求把信道上所有未确认的投递重新入队。" }
    confirms() { "From now on the broker answers each publish on this channel.", "此后 Broker 会答复这个信道上的每一次发布。" }
    select() { "From now on the channel's publishes and acknowledgements wait for a commit.", "此后信道上的发布和确认都要等到提交才生效。" }
    commit() { "Lets all that the transaction holds take effect.", "让事务暂存的操作全部生效。" }
    roll_back() { "Forgets all that the transaction holds.", "丢弃事务暂存的全部操作。" }
    returned() { "A `mandatory` message that reached no queue comes back.", "设置了`mandatory`却没有到达任何队列的消息被退回。" }
    deliver() { "The broker hands over a message. The delivery tag counts up on each channel.", "Broker 交出一条消息。投递标签在每个信道上各自递增。" }
    empty() { "The queue has no message ready.", "队列中没有就绪的消息。" }
    confirmed() { "A publisher confirm. The tag counts the channel's publishes.", "发布确认。标签是这个信道上发布的序号。" }
    not_confirmed() { "The broker could not take this publish. The tag counts the channel's publishes.", "Broker 未能接收这次发布。标签是这个信道上发布的序号。" }
    done(method) { "The answer to {method}: it is done.", "对{method}的答复：已完成。" }
    update_secret() {
        "The client hands over a new token before the old one runs out. The one shown here is made up.",
        "客户端在旧令牌过期之前提交新令牌。这里显示的是虚构的。"
    }
    access_request() { "This is left over from AMQP 0-8. RabbitMQ always agrees.", "这是 AMQP 0-8 遗留的方法，RabbitMQ 总是同意。" }
    content() {
        "Its properties follow in a header frame, and its body in as many frames as `frame_max` makes necessary.",
        "消息的属性随后放在内容头帧里，消息体则按`frame_max`分成所需数量的帧。"
    }
}

pub fn purpose(said: &Transmission) -> Phrase {
    let purpose = match said {
        Transmission::ProtocolHeader => greeting(),
        Transmission::Start { .. } => start(),
        Transmission::StartOk { .. } => start_ok(),
        Transmission::Tune(_) => tune(),
        Transmission::TuneOk(_) => tune_ok(),
        Transmission::UpdateSecret { .. } => update_secret(),
        Transmission::AccessRequest { .. } => access_request(),
        Transmission::Request(request) => of_request(request),
        Transmission::Reply(Reply::ConnectionClose(_)) => close_connection(),
        Transmission::Reply(Reply::ConnectionBlocked { .. }) => blocked(),
        Transmission::Reply(Reply::ConnectionUnblocked) => unblocked(),
        Transmission::Reply(Reply::ChannelClose(_)) => close_channel(),
        Transmission::Reply(Reply::Cancel(_)) => cancel(),
        Transmission::Reply(Reply::Return { .. }) => returned(),
        Transmission::Reply(Reply::Deliver { .. } | Reply::GetOk { .. }) => deliver(),
        Transmission::Reply(Reply::GetEmpty) => empty(),
        Transmission::Reply(Reply::Ack(_)) => confirmed(),
        Transmission::Reply(Reply::Nack(_)) => not_confirmed(),
        Transmission::Reply(_)
        | Transmission::ChannelCloseOk
        | Transmission::ConnectionCloseOk
        | Transmission::UpdateSecretOk
        | Transmission::AccessRequestOk => done(Arg::code(said.name().trim_end_matches("-ok"))),
    };
    purpose.then(said.content().map(|_| content()))
}

fn of_request(request: &Request) -> Phrase {
    match request {
        Request::ConnectionOpen(_) => open(),
        Request::ConnectionClose(_) => close_connection(),
        Request::ChannelOpen(_) => open_channel(),
        Request::ChannelFlow(_) => flow(),
        Request::ChannelClose(_) => close_channel(),
        Request::ExchangeDeclare(_) | Request::QueueDeclare(_) => declare(),
        Request::ExchangeDelete(_) | Request::QueueDelete(_) => delete(),
        Request::ExchangeBind(_) | Request::QueueBind(_) => bind(),
        Request::ExchangeUnbind(_) | Request::QueueUnbind(_) => unbind(),
        Request::QueuePurge(_) => purge(),
        Request::Qos(_) => qos(),
        Request::Consume(_) => consume(),
        Request::Cancel(_) => cancel(),
        Request::Publish(_) => publish(),
        Request::Get(_) => get(),
        Request::Ack(_) => ack(),
        Request::Reject(_) | Request::Nack(_) => refuse(),
        Request::RecoverAsync(_) | Request::Recover(_) => recover(),
        Request::ConfirmSelect(_) => confirms(),
        Request::TxSelect(_) => select(),
        Request::TxCommit(_) => commit(),
        Request::TxRollback(_) => roll_back(),
    }
}
