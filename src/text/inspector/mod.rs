//! The words in the sandbox's side panel.

/// Each entry is a setting's label and then its line of help, both in both languages.
macro_rules! captions {
    ($($name:ident { $label:literal, $chinese_label:literal; $help:literal, $chinese_help:literal })*) => {$(
        pub fn $name() -> $crate::text::inspector::Caption {
            let help = Some(phrase!($help, $chinese_help));
            $crate::text::inspector::Caption { label: phrase!($label, $chinese_label), help }
        }
    )*};
}

pub mod arguments;
pub mod broker;
pub mod clients;
pub mod message;
pub mod settings;
pub mod stream;
pub mod topology;
pub mod why;

use super::{Arg, Phrase};
use crate::editor::inspector::ValueKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub label: Phrase,
    pub help: Option<Phrase>,
}

impl From<Phrase> for Caption {
    fn from(label: Phrase) -> Self {
        Self { label, help: None }
    }
}

catalogue! {
    pub name() { "Name", "名称" }
    pub add() { "Add", "添加" }
    pub more() { "More options", "更多选项" }
    pub none() { "(none)", "（无）" }
    pub show_all(count) { "Show all {count}", "显示全部{count}项" }
    pub show_fewer() { "Show fewer", "收起" }
    pub not_listed(count) { "{count} more {count|is|are} not listed.", "另有{count}项未列出。" }
    pub counted(title, count) { "{title} ({count})", "{title}（{count}）" }
    pub several(count) { "{count} nodes selected", "已选中{count}个节点" }
    pub selected_nodes() { "Selected nodes", "选中的节点" }
    pub node(kind, name) { "{kind} {name}", "{kind}{name}" }
    pub verbatim(text) { "{^text}", "{text}" }

    pub type_of(name) { "Type of {name}", "{name}的类型" }
    pub value_of(name) { "Value of {name}", "{name}的值" }
    pub new_type() { "Type of the new value", "新值的类型" }
    pub new_value() { "New value", "新值" }
    timestamp_help() {
        "Seconds since 1970. A headers exchange reads a message's in milliseconds, so bind with 1000 times the number.",
        "自 1970 年起的秒数。headers 交换机按毫秒读取消息里的时间戳，所以绑定时要用它的 1000 倍。"
    }
    void_help() { "No value. In a headers binding it matches any.", "没有值；在 headers 绑定中它与任何值都匹配。" }
}

/// Shows a name of AMQP's or RabbitMQ's, which is the same in every language.
pub fn code(name: &str) -> Phrase {
    verbatim(Arg::code(name))
}

pub fn value_help(kind: ValueKind) -> Option<Phrase> {
    match kind {
        ValueKind::Timestamp => Some(timestamp_help()),
        ValueKind::Void => Some(void_help()),
        ValueKind::Text
        | ValueKind::Integer
        | ValueKind::Decimal
        | ValueKind::Flag
        | ValueKind::Array
        | ValueKind::Table => None,
    }
}

pub fn value_kind(kind: ValueKind) -> Phrase {
    match kind {
        ValueKind::Text => phrase!("string", "字符串"),
        ValueKind::Integer => phrase!("integer", "整数"),
        ValueKind::Decimal => phrase!("float", "浮点数"),
        ValueKind::Flag => phrase!("boolean", "布尔值"),
        ValueKind::Timestamp => phrase!("timestamp", "时间戳"),
        ValueKind::Array => phrase!("array", "数组"),
        ValueKind::Table => phrase!("table", "字段表"),
        ValueKind::Void => phrase!("void", "空值"),
    }
}
