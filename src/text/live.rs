//! The screen that shows a server's broker.

use super::{Phrase, common::duration};
use crate::editor::{
    Workbench,
    live::{ConnectionState, Live},
};

catalogue! {
    pub title() { "Watch your own program", "观察你自己的程序" }
    pub purpose() {
        "AMQP Lab can be the broker on your machine. Your programs connect to it unchanged, and this page shows each step with its reason, and rewinds.",
        "AMQP Lab 可以在你的电脑上充当 Broker。你的程序无需修改就能连接，这个页面会显示每一步及其原因，还可以回退。"
    }
    pub start_it() { "In a copy of AMQP Lab's source, start the broker:", "在 AMQP Lab 的源码目录中启动 Broker：" }
    pub open_it() { "Open the page that it serves:", "打开它提供的页面：" }
    pub connect_to_it() { "Run your program, or one of RabbitMQ's tutorials, against:", "运行你的程序或 RabbitMQ 的教程程序，连接到：" }
    pub only_for_learning() {
        "It is for learning, debugging and tests. It keeps nothing on disk, and is no production broker.",
        "它用于学习、调试和测试，不在磁盘上保存任何东西，不能用于生产环境。"
    }

    pub show_error() { "Go to this step", "转到这一步" }

    pub waiting() { "Waiting for your program", "等待你的程序连接" }
    pub try_these_lines(address) {
        "Connect any RabbitMQ client to {address}, or try this after `pip install pika`:",
        "用任意 RabbitMQ 客户端连接 {address}，或者先 `pip install pika`，再试试这几行："
    }
    pub example() { "A program to try", "示例程序" }
    pub at_the_start() { "What your programs do is told here, step by step.", "你的程序所做的事会在这里逐步解说。" }

    pub status() { "Connection to the broker", "与 Broker 的连接" }
    connecting() { "Connecting…", "正在连接……" }
    is_live() { "Live", "实时" }
    behind(span) { "Live, {span} behind", "实时，落后{span}" }
    too_fast() { "Live, too fast to show every step", "实时，快得无法逐步显示" }
    too_fast_and_behind(span) { "Live, {span} behind, too fast to show every step", "实时，落后{span}，快得无法逐步显示" }
    in_the_past() { "Not live: your programs go on", "非实时：你的程序仍在继续" }
    gone() { "The broker has stopped. Waiting for it to start again…", "Broker 已停止，正在等待它重新启动……" }
    unreachable() { "The broker does not answer. Trying again…", "Broker 没有响应，正在重试……" }
    other_build() { "This page and the broker are of different builds.", "这个页面与 Broker 的构建版本不同。" }
    too_many_pages() { "Too many pages are watching this broker. Close one.", "观察这个 Broker 的页面太多了，请关闭一个。" }
    pub reload() { "Reload", "刷新" }

    pub back_to_live() { "Back to live", "回到实时" }
    pub back_to_live_hint() { "Go to the present, and follow it", "跳到当前时刻，并继续跟随" }
    pub reset_hint() { "Go back to the first step. The broker stays as it is (R)", "回到第一步，Broker 不受影响（R）" }
    pub only_rewound() {
        "Only the view went back. The broker and your programs go on.",
        "只是画面回到了开头，Broker 和你的程序仍在继续。"
    }
    pub skipped_ahead() {
        "The traffic was too fast to keep, so the page skipped ahead.",
        "流量太快，来不及记录，页面已跳到前面。"
    }
    pub new_broker() { "This is a new broker. It has nothing of the last one.", "这是一个新的 Broker，没有上一个的任何内容。" }
    pub not_sent() { "Not done: there is no connection to the broker.", "未执行：没有连接到 Broker。" }

    pub exchange() { "Exchange", "交换机" }
    pub console() {
        "Try `list_queues`, `list_connections` or `help`. Lists show the broker as it is now, even while you look at its past.",
        "试试`list_queues`、`list_connections`或`help`。即使你在回看过去，列表显示的也是 Broker 现在的状态。"
    }
    pub present_unknown() {
        "Much has happened since the page stopped following. Go back to live first.",
        "页面停止跟随之后又发生了很多事，请先回到实时。"
    }
    pub password_sent() { "Only the server keeps the password.", "密码只保存在服务器上。" }
    pub only_the_server_knows() {
        "Only the server knows the passwords. Log in with a program to try one.",
        "只有服务器知道密码。请用程序登录来验证。"
    }
}

/// A shorter delay than this is not worth a word.
const NOTICEABLE: u64 = 1000;

/// Says whether the picture shows the present, and if not, why.
pub fn state(live: &Live, workbench: &Workbench) -> Phrase {
    match live.state() {
        ConnectionState::Connecting => connecting(),
        ConnectionState::Closed if live.amqp_address().is_some() => gone(),
        ConnectionState::Closed => unreachable(),
        ConnectionState::OtherBuild => other_build(),
        ConnectionState::TooManyPages => too_many_pages(),
        ConnectionState::Open if !live.is_following() => in_the_past(),
        ConnectionState::Open => match (live.behind(workbench.timeline()), workbench.is_rushing()) {
            (Some(span @ NOTICEABLE..), true) => too_fast_and_behind(duration(span / 1000 * 1000)),
            (Some(span @ NOTICEABLE..), false) => behind(duration(span / 1000 * 1000)),
            (_, true) => too_fast(),
            (_, false) => is_live(),
        },
    }
}
