//! The words on connections that are drawn on the canvas.

use super::{Arg, Phrase};
use crate::analysis::connections::{ChannelView, ConnectionView, Status};

catalogue! {
    pub switch() { "Draw connections and channels", "画出连接与信道" }
    pub broker() { "RabbitMQ broker", "RabbitMQ Broker" }
    pub left_out(count) { "{count} more {count|channel is|channels are} not drawn", "另有{count}个信道未画出" }
    open_tag(number) { "ch {number}", "信道{number}" }
    closed_tag(number) { "✕ ch {number}", "✕信道{number}" }
    open_channel(number, client) { "channel {number} for {client}", "{client}的信道{number}" }
    closed_channel(number, client) { "closed channel {number} for {client}", "{client}的信道{number}（已关闭）" }
    open_connection(name, channels) { "Connection {name}: {channels}", "连接{name}：{channels}" }
    closed_connection(name, channels) { "Connection {name}, closed: {channels}", "连接{name}（已关闭）：{channels}" }
}

pub fn role(connection: &ConnectionView) -> Phrase {
    match connection.state {
        Status::Open => phrase!("CONNECTION", "连接"),
        Status::Refused(_) | Status::Gone => phrase!("✕ CLOSED", "✕ 连接已关闭"),
    }
}

pub fn tag(channel: &ChannelView) -> Phrase {
    if channel.state == Status::Open { open_tag(channel.number) } else { closed_tag(channel.number) }
}

/// Says all that the pipe shows, for a screen reader.
pub fn description(ConnectionView { name, state, channels, .. }: &ConnectionView) -> Phrase {
    let channels = Arg::list(channels.iter().map(|ChannelView { number, client, state }| {
        if *state == Status::Open { open_channel(*number, client) } else { closed_channel(*number, client) }
    }));
    if *state == Status::Open { open_connection(name, channels) } else { closed_connection(name, channels) }
}
