//! Why a program did not get as far as a login. Only the terminal of `amqp-lab serve` tells it.

use super::{
    Arg, Phrase,
    broker::wire::{cause_advice, finding},
};
use crate::live::Rejection;

catalogue! {
    refused(peer) { "A connection from {peer} is refused.", "来自{peer}的连接被拒绝。" }
    unknown_mechanism(mechanism) {
        "It wants to log in with {mechanism}. Use `PLAIN` or `AMQPLAIN`.",
        "它想用{mechanism}机制登录。请改用`PLAIN`或`AMQPLAIN`。"
    }
    unreadable_login(mechanism) {
        "Its user name and password do not have the form that {mechanism} asks for.",
        "它的用户名和密码不符合{mechanism}机制要求的格式。"
    }
}

pub fn rejected(peer: &str, why: &Rejection) -> Phrase {
    let refused = refused(Arg::code(peer));
    match why {
        Rejection::Http => refused.then(phrase!(
            "It speaks HTTP, and this is the port for AMQP. The page has a port of its own.",
            "它说的是 HTTP，而这是 AMQP 端口。页面另有端口。"
        )),
        Rejection::Tls => refused.then(phrase!(
            "It speaks TLS, which the lab does not. Use `amqp://` instead of `amqps://`.",
            "它使用了 TLS，而这里不支持。请把`amqps://`改成`amqp://`。"
        )),
        Rejection::OtherVersion => refused.then(phrase!(
            "It speaks another version of AMQP, such as 1.0. The lab speaks only 0-9-1.",
            "它使用的是其他版本的 AMQP（例如 1.0），而这里只支持 0-9-1。"
        )),
        Rejection::NotAmqp => refused.then(phrase!("It does not speak AMQP.", "它说的不是 AMQP。")),
        Rejection::UnknownMechanism(mechanism) => refused.then(unknown_mechanism(Arg::code(mechanism))),
        Rejection::UnreadableLogin(mechanism) => refused.then(unreadable_login(Arg::code(mechanism))),
        Rejection::Fault(fault) => refused.then(finding(fault)).then(cause_advice(fault.cause)),
    }
}
