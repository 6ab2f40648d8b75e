//! Sentences about real programs that break the protocol.

use super::{advice, error, session::forced};
use crate::{
    amqp::{Fault, Name, WireCause, WireFault},
    text::{Arg, Phrase},
};

catalogue! {
    closed_silently(client) {
        "The broker closes the socket of {client}, and does not tell it why.",
        "Broker 关闭了{client}的套接字，没有告知原因。"
    }
    found(detail) { "It has found: {detail}.", "它发现：{detail}。" }
}

pub fn connection_closed(client: &Name, fault: &Fault, wire: &WireFault) -> Phrase {
    let what = if wire.is_silent {
        closed_silently(client).then(finding(wire))
    } else {
        forced(client, error(fault))
    };
    what.then(advice(fault))
}

pub fn finding(fault: &WireFault) -> Option<Phrase> {
    (!fault.detail.is_empty()).then(|| found(Arg::code(&fault.detail)))
}

pub fn cause_advice(cause: WireCause) -> Phrase {
    match cause {
        WireCause::FrameTooLarge => phrase!(
            "No frame may be larger than `frame_max`. A body can be split, but properties cannot, so keep headers small.",
            "任何一帧都不能超过`frame_max`。消息体可以拆分，属性却不能，所以消息头要小一些。"
        ),
        WireCause::MalformedFrame | WireCause::UnexpectedFrame => phrase!(
            "The frames are damaged or out of order. Most often two threads share a channel or a connection that is not made for it.",
            "帧已损坏或顺序不对。最常见的原因是两个线程共用了不支持并发的信道或连接。"
        ),
        WireCause::NotUtf8 => {
            phrase!(
                "Names, tags and binding keys must be UTF-8. Write other bytes in hexadecimal or Base64.",
                "名字、标签和绑定键必须是 UTF-8，其他字节请写成十六进制或 Base64。"
            )
        }
        WireCause::Unreadable => phrase!(
            "A method or the properties cannot be read. Look for NaN, infinity or a value of an unusual type in the headers or the arguments.",
            "无法读取某个方法或消息属性。请检查消息头或参数里是否有 NaN、无穷大或类型特殊的值。"
        ),
        WireCause::UnexpectedMethod => phrase!(
            "Channel 0 is only for the methods of `connection`, and those have a fixed order.",
            "信道 0 只用于`connection`类的方法，而且它们的顺序是固定的。"
        ),
        WireCause::UnknownMethod => {
            phrase!(
                "RabbitMQ takes no such method from a client. Leave it out.",
                "RabbitMQ 不接受客户端发来的这个方法，请不要发送。"
            )
        }
        WireCause::ChannelState => advice(&Fault::ChannelNotOpen),
        WireCause::TooManyChannels => phrase!(
            "Close channels that are done with, or use one again instead of opening one for each message.",
            "请关闭用完的信道，或复用信道，不要每条消息都新开一个。"
        ),
        WireCause::Tuning => phrase!(
            "Take the `frame_max` and `channel_max` that the broker offers. Some old libraries ask for a frame of 4,096 bytes, which is too small.",
            "请采用 Broker 提供的`frame_max`和`channel_max`。有些旧版客户端库要求 4096 字节的帧，这太小了。"
        ),
        WireCause::MessageTooLarge => advice(&Fault::MessageTooLarge { size: 0, limit: 0 }),
        WireCause::SlowHandshake => {
            phrase!(
                "A client has 10 seconds to open its connection. Do not pause it there, as a breakpoint does.",
                "客户端必须在 10 秒内打开连接，请不要让它停在这一步（例如断点）。"
            )
        }
        WireCause::LabLimit => phrase!("RabbitMQ itself has no such limit.", "RabbitMQ 本身没有这个限制。"),
    }
}
