//! What can be wrong with a scenario, or with an edit to one.

use super::{Arg, Phrase, common::key};
use crate::{
    formats::scenario::{Unreadable, VERSION},
    sim::{Limit, Problem},
};

catalogue! {
    nameless() { "a name cannot be empty", "名字不能为空" }
    name_taken(name) { "the name {name} is already in use", "名字{name}已被占用" }
    unknown_queue(name) { "there is no queue called {name}", "没有名为{name}的队列" }
    unknown_client(name) { "there is no client called {name}", "没有名为{name}的客户端" }
    unknown_binding() { "there is no such binding", "没有这个绑定" }
    duplicate_binding(destination, key) { "{destination} is already bound with {key}", "{destination}已经以{key}绑定过了" }
    not_connected(client) { "{client} is not connected", "{client}没有连接" }
    out_of_range(field, least, most) { "{field} must be from {least} to {most}", "{field}必须在{least}到{most}之间" }
    body_too_long(most) { "a body may have at most {most} bytes", "消息体最多{most}字节" }

    malformed(line, column, detail) { "line {line}, column {column}: {detail}", "第{line}行第{column}列：{detail}" }
    no_version() { "this is not a scenario file: it has no \"version\"", "这不是场景文件：缺少 \"version\"" }
    unknown_version(found, known) {
        "the file has format version {found}, and this release reads version {known}; it may need a newer AMQP Lab",
        "文件的格式版本是{found}，而当前程序只能读取版本{known}；可能需要更新 AMQP Lab"
    }
}

pub fn problem(problem: &Problem) -> Phrase {
    match problem {
        Problem::Nameless => nameless(),
        Problem::NameTaken(name) => name_taken(name),
        Problem::UnknownQueue(name) => unknown_queue(name),
        Problem::UnknownClient(name) => unknown_client(name),
        Problem::UnknownBinding => unknown_binding(),
        Problem::DuplicateBinding(binding) => {
            duplicate_binding(&binding.destination, key(&binding.routing_key))
        }
        Problem::NotConnected(client) => not_connected(client),
        Problem::OutOfRange(limit) => {
            let (least, most) = limit.range().into_inner();
            let field = match limit {
                Limit::Delay => "network_delay_ms",
                Limit::WorkTime => "work_ms",
                Limit::Timeout => "timeout_ms",
                Limit::Batch => "batch",
                Limit::BodyBytes => return body_too_long(most),
            };
            out_of_range(Arg::code(field), least, most)
        }
    }
}

pub fn unreadable(why: &Unreadable) -> Phrase {
    match why {
        Unreadable::Malformed { line, column, detail } => malformed(*line, *column, Arg::plain(detail)),
        Unreadable::NoVersion => no_version(),
        Unreadable::UnknownVersion(found) => unknown_version(*found, VERSION),
        Unreadable::Inconsistent(why) => problem(why),
    }
}
