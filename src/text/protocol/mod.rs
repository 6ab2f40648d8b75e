//! The Protocol tab, and the view of connections and channels.

mod purposes;

pub use purposes::purpose;

use super::{Arg, Phrase};
use crate::{
    amqp::{Close, wire::FrameKind},
    analysis::{
        connections::{ConnectionView, FrameInFlight, Status},
        sequence::{Arrow, Party},
    },
    editor::sharing::ConnectionChoice,
    sim::TransitStatus,
};

catalogue! {
    pub title() { "Protocol", "协议" }
    pub methods() { "AMQP methods", "AMQP 方法" }
    pub show_methods_of() { "Show the methods of", "显示谁的方法" }
    everyone() { "Everyone", "全部" }
    client(name) { "Client {name}", "客户端{name}" }
    connection(name) { "Connection {name}", "连接{name}" }
    pub broker() { "Broker", "Broker" }
    pub clients() { "Clients", "客户端" }
    pub nothing_said() {
        "Methods are drawn here as clients and the broker exchange them. Click one to see its bytes.",
        "客户端与 Broker 之间往来的方法会画在这里，点击即可查看它的字节。"
    }
    pub earlier() { "Earlier methods", "更早的方法" }
    pub later() { "Later methods", "更晚的方法" }
    pub earlier_at(step) { "Go back to step {step} for earlier methods", "回到第{step}步查看更早的方法" }
    pub before_snapshot() {
        "Earlier traffic is missing: the page joined this run after it had begun.",
        "更早的通信不在这里：页面是在运行开始之后才加入的。"
    }
    pub real_bytes() {
        "These are the real bytes, but with made-up passwords. Heartbeats and refused frames are not logged.",
        "这些是真实的字节，只有密码是虚构的。心跳和被拒绝的帧不记入日志。"
    }
    pub short_channel(number) { "ch {number}", "信道{number}" }
    pub socket_closes() { "the socket closes, with no `connection.close`", "套接字直接关闭，没有`connection.close`" }
    to_broker(client, channel, connection) {
        "From {client} to the broker, on channel {channel} of connection {connection}.",
        "由{client}发往 Broker，经过连接{connection}的信道{channel}。"
    }
    from_broker(client, channel, connection) {
        "From the broker to {client}, on channel {channel} of connection {connection}.",
        "由 Broker 发往{client}，经过连接{connection}的信道{channel}。"
    }
    channel_zero() { "Channel 0 is for the connection itself.", "信道 0 专供连接自身使用。" }

    pub close() { "Close", "关闭" }
    pub size(bytes) { "{bytes} {bytes|byte|bytes}", "{bytes}字节" }
    pub bytes() { "Bytes", "字节" }
    pub field() { "Field", "字段" }
    pub kind() { "Type", "类型" }
    pub value() { "Value", "值" }
    pub none_set() { "none set", "均未设置" }
    pub show_all(bytes) { "Show all {bytes} bytes", "显示全部{bytes}字节" }
    pub show_more(frames) { "Show more ({frames} {frames|frame|frames} in all)", "显示更多（共{frames}帧）" }
    pub show_fewer() { "Show fewer", "收起" }
    pub how_to_read() {
        "Bytes are in hexadecimal. Underlined ones lead up to a value: its length and, in a table, its name and a letter for its type.",
        "字节以十六进制显示。带下划线的字节是值的前缀：它的长度，在表中还有它的名字和表示类型的字母。"
    }

    refused(error) { "Closed by the broker: {error}", "被 Broker 关闭：{error}" }
    socket_gone() { "Closed: its socket has gone, and all its channels with it.", "已关闭：套接字断开，所有信道随之关闭。" }
    client_gone() {
        "Closed: its client went down after the error, and nobody else was using it.",
        "已关闭：客户端出错后退出，也没有别人在用这个连接。"
    }
    blocking() { "`blocking`: the memory alarm will block it if it publishes.", "`blocking`：内存告警期间，一旦发布消息就会被阻塞。" }
    blocked() { "`blocked`: the broker reads nothing from it until the memory alarm clears.", "`blocked`：内存告警解除之前，Broker 不再读取它。" }
    closed() { "Closed", "已关闭" }
    header_of(message) { "header {message}", "内容头{message}" }
    body_of(message) { "body {message}", "消息体{message}" }
    pub more(count) { "{count} more", "另有{count}个" }
    pub put() { "Put", "把" }
    pub on() { "on", "放到" }
    pub client_to_move() { "Client to move", "要移动的客户端" }
    pub its_connection(client) { "Connection of {client}", "{client}的连接" }
    own_connection() { "a connection of its own", "独立的连接" }
    shared_connection(name) { "connection {name}", "连接{name}" }
    pub who_can_share() {
        "Clients of one virtual host and user can share. They connect again to do so.",
        "虚拟主机和用户都相同的客户端才能共用连接，为此它们会重新连接。"
    }
    connection_with(host) { "one connection with {host}", "与{host}共用的连接" }
}

pub fn party(party: &Party) -> Phrase {
    match party {
        Party::Everyone => everyone(),
        Party::Client(name) => client(name),
        Party::Connection(name) => connection(name),
    }
}

/// Nothing is said of what has arrived.
pub fn progress(progress: TransitStatus) -> Option<Phrase> {
    match progress {
        TransitStatus::OnItsWay => Some(phrase!("on its way", "传输中")),
        TransitStatus::Arrived(_) => None,
        TransitStatus::Lost(_) => Some(phrase!("never read", "无人接收")),
    }
}

pub fn route(Arrow { passage, client, connection, .. }: &Arrow) -> Phrase {
    let number = passage.channel.number;
    let sentence = if passage.is_from_client() { to_broker } else { from_broker };
    sentence(client, number, connection).then((number == 0).then(channel_zero))
}

pub fn frame(kind: FrameKind) -> Phrase {
    match kind {
        FrameKind::ProtocolHeader => phrase!("Protocol header", "协议头"),
        FrameKind::Method => phrase!("Method frame", "方法帧"),
        FrameKind::Header => phrase!("Content header frame", "内容头帧"),
        FrameKind::Body => phrase!("Body frame", "消息体帧"),
    }
}

/// A method frame goes by its method's name instead.
pub fn content_frame(frame: &FrameInFlight) -> Option<Phrase> {
    match frame.kind {
        FrameKind::Header => frame.message.map(header_of),
        FrameKind::Body => frame.message.map(body_of),
        FrameKind::ProtocolHeader | FrameKind::Method => None,
    }
}

fn error(close: &Close) -> Phrase {
    refused(Arg::code(&format!("{} {}", close.reply_code, close.reply_text)))
}

pub fn why_channel_closed(state: &Status) -> Option<Phrase> {
    match state {
        Status::Open => None,
        Status::Refused(close) => Some(error(close)),
        Status::Gone => Some(closed()),
    }
}

/// Nothing is said of one that is simply running.
pub fn connection_state(connection: &ConnectionView) -> Option<Phrase> {
    match &connection.state {
        Status::Open => {
            connection.is_blocked.map(|is_blocked| if is_blocked { blocked() } else { blocking() })
        }
        Status::Refused(close) => Some(error(close)),
        Status::Gone if connection.channels.iter().all(|it| matches!(it.state, Status::Refused(_))) => {
            Some(client_gone())
        }
        Status::Gone => Some(socket_gone()),
    }
}

pub fn choice(choice: &ConnectionChoice) -> Phrase {
    match choice {
        ConnectionChoice::Own => own_connection(),
        ConnectionChoice::Shared(name) => shared_connection(name),
        ConnectionChoice::With(host) => connection_with(host),
    }
}
