//! The words in the side panel.

use super::{
    Arg, Phrase,
    common::{as_sentence, seconds},
    scenario::problem,
};
use crate::{
    amqp::{Name, TooLong},
    analysis::Dispatch,
    broker::Routing,
    editor::input::{BadInput, as_seconds},
    sim::CallState,
};

catalogue! {
    pub controls() { "Controls", "控制面板" }
    pub settings() { "Settings", "设置" }
    pub publish() { "Publish", "发布" }
    pub send() { "Send", "发送" }
    pub routing_key() { "Routing key", "路由键" }
    pub body() { "Body", "消息体" }
    pub sender() { "From", "发送方" }
    pub batch_of(count) { "Batch of {count}", "一次发{count}条" }
    pub run_batch(count) { "Run a batch of {count}", "一次发{count}条" }
    pub mandatory() { "`mandatory`: return it if it reaches no queue", "`mandatory`：到不了任何队列就退回" }
    would_reach_later(count, time) { "Would reach {count} {count|queue|queues}, with a delay of {time}", "将到达{count}个队列，延迟{time}" }
    would_reach(count) { "Would reach {count} {count|queue|queues}", "将到达{count}个队列" }

    pub why_it_would() { "Where this key would go", "这个键会去哪里" }
    pub why_it_did(message) { "Why message {message} went where it did", "消息{message}为什么这样走" }
    pub no_bindings() { "The exchange has no bindings.", "交换机还没有绑定。" }

    pub message(number) { "Message {number}", "消息{number}" }
    pub close() { "Close", "关闭" }
    pub exchange() { "Exchange", "交换机" }
    pub empty() { "empty", "空" }
    pub no_properties() { "No properties are set.", "没有设置任何属性。" }
    pub journey() { "Its journey so far", "消息轨迹" }
    pub journey_goes_on() { "Its later steps are not listed.", "之后的步骤不再列出。" }

    pub queues_and_bindings() { "Queues and bindings", "队列与绑定" }
    pub binding_key(number, queue) { "Binding key {number} of {queue}", "{queue}的第{number}个绑定键" }
    pub remove_binding(key, queue) { "Remove the binding of {queue} with {key}", "解除{queue}以{key}建立的绑定" }
    pub add_binding() { "Add binding", "添加绑定" }
    pub add_binding_to(queue) { "Add binding to {queue}", "添加绑定到{queue}" }
    pub add_queue() { "Add queue", "添加队列" }
    pub remove(name) { "Remove {name}", "移除{name}" }
    pub as_many_as_fit(most) { "This page has room for {most}", "这个页面最多容纳{most}个" }

    pub consumer() { "Consumer", "消费者" }
    pub is_online(name) { "{name} is online", "{name}在线" }
    pub workers() { "Workers", "工作者" }
    pub add_worker() { "Add worker", "添加工作者" }
    pub work_time() { "Seconds a job", "耗时（秒）" }
    pub prefetch() { "Prefetch", "预取数" }
    pub prefetch_hint() { "Prefetch is how many unacked messages a worker may hold. 0 is no limit.", "预取数是一个工作者最多可持有的未确认消息数，0 表示不限制。" }
    pub auto_ack() { "Auto-ack", "自动确认" }
    pub setting_of(setting, name) { "{setting} of {name}", "{name}的{setting}" }
    pub kill() { "Kill", "终止" }
    pub reconnect() { "Reconnect", "重新连接" }
    pub applied_to(action, name) { "{action} {name}", "{action}{name}" }

    pub dispatch() { "How work is shared", "任务如何分配" }
    pub trial_caption(count) { "Forecast for one batch of {count}: jobs for each worker", "预测：一批{count}条消息，每个工作者各分到几条" }
    pub auto_ack_has_no_limit() {
        "Prefetch does not hold back a worker with auto-ack: it takes all that it is offered.",
        "预取数限制不了自动确认的工作者：给多少它就收多少。"
    }
    in_turn() { "Jobs go out in turn, even to a busy worker.", "任务轮流分发，不管工作者忙不忙。" }
    one_at_a_time() { "A worker gets a job only when it is free.", "工作者空闲时才会分到任务。" }
    own_prefetch() { "Neither: the workers have their own limits.", "两者都不是：工作者各有自己的预取数。" }
    pub time_to_finish() { "All done in", "全部完成用时" }

    pub subscribers() { "Subscribers", "订阅者" }
    pub temporary_queue() { "Exclusive queue: it goes with the connection", "临时的独占队列：随连接一起消失" }
    pub durable_queue() { "Durable, not exclusive: it fills while away", "持久且非独占的队列：离线时继续收消息" }
    pub join() { "Join", "加入" }
    pub leave() { "Leave", "离开" }
    pub add_temporary() { "Add temporary", "添加临时订阅者" }
    pub add_durable() { "Add durable", "添加持久订阅者" }

    pub clients() { "Clients", "客户端" }
    pub servers() { "Servers", "服务端" }
    pub add_client() { "Add client", "添加客户端" }
    pub add_server() { "Add server", "添加服务端" }
    pub timeout() { "Timeout in seconds", "超时（秒）" }
    answered(reply, span) { "✓ reply {reply} after {span}", "✓ 回复{reply}，用时{span}" }

    pub more() { "More settings", "更多设置" }
    pub network_delay() { "Network delay in seconds", "网络延迟（秒）" }
    pub network_delay_hint() {
        "The time for each leg: to the broker, to a queue, to a client. Real ones take about a millisecond.",
        "每一段路程（到 Broker、到队列、到客户端）所需的时间。真实环境中约为一毫秒。"
    }
    pub restore_example() { "Restore example", "恢复示例" }

    too_long(bytes, most) { "This is {bytes} bytes long, and AMQP allows {most}.", "长度为{bytes}字节，而 AMQP 最多允许{most}字节。" }
    not_prefetch(most) { "Prefetch is a whole number from 0 (no limit) to {most}.", "预取数须是 0（不限制）到{most}之间的整数。" }
    not_seconds(least, most) { "Enter a number of seconds from {least} to {most}.", "请输入{least}到{most}之间的秒数。" }
    needs_unit(number) { "Add a unit: {number} s or {number} ms.", "请加上单位：{number}秒或{number}毫秒。" }
    not_whole(least, most) { "Enter a whole number from {least} to {most}.", "请输入{least}到{most}之间的整数。" }
    not_decimal() { "Enter a number, such as `2.5`.", "请输入数字，例如`2.5`。" }
    not_age() { "Enter a number above 0 and then `s`, `m`, `h` or `D`, such as `30s`.", "请输入大于 0 的数字，后面加上`s`、`m`、`h`或`D`，例如`30s`。" }
    not_flag() { "Enter `true` or `false`.", "请输入`true`或`false`。" }
    not_json(example) { "Enter JSON, such as {example}.", "请输入 JSON，例如{example}。" }
    too_deep(most) { "This is nested more than {most} deep.", "嵌套超过了{most}层。" }
    too_large(field) { "The number is too large for {field}.", "这个数超出了{field}的范围。" }
    pub not_applied(typed) { "Not applied: {typed}", "未生效：{typed}" }
}

pub fn bad_input(why: &BadInput) -> Phrase {
    match why {
        BadInput::TooLong(TooLong { bytes }) => too_long(*bytes, Name::MAX_BYTES),
        BadInput::NotPrefetch => not_prefetch(u16::MAX),
        BadInput::NotSeconds(limit) => {
            let (least, most) = limit.range().into_inner();
            not_seconds(Arg::plain(&as_seconds(least)), Arg::plain(&as_seconds(most)))
        }
        BadInput::NotWhole { least, most } => not_whole(Arg::plain(&least.to_string()), *most),
        BadInput::NotSpan => phrase!(
            "Enter a time such as `5 s`, `250 ms` or `1.5 min`.",
            "请输入时长，例如`5 秒`、`250 毫秒`或`1.5 分钟`。"
        ),
        BadInput::NeedsUnit(number) => needs_unit(Arg::plain(number)),
        BadInput::NotWholeSeconds => phrase!(
            "Enter whole seconds or more, such as `30 s` or `7 days`.",
            "请输入整秒的时长，例如`30 秒`或`7 天`。"
        ),
        BadInput::NotCount => {
            phrase!("Enter a whole number, such as `10` or `1,000`.", "请输入整数，例如`10`或`1,000`。")
        }
        BadInput::NotBytes => {
            phrase!("Enter a size such as `500 MB` or `20 GB`.", "请输入大小，例如`500 MB`或`20 GB`。")
        }
        BadInput::NotDecimal => not_decimal(),
        BadInput::NotAge => not_age(),
        BadInput::NotFlag => not_flag(),
        BadInput::NotArray => not_json(Arg::code(r#"["a", 1]"#)),
        BadInput::NotTable => not_json(Arg::code(r#"{"a": 1}"#)),
        BadInput::TooDeep(most) => too_deep(*most),
        BadInput::TooLarge(field) => too_large(Arg::code(field)),
        BadInput::Scenario(why) => as_sentence(problem(why)),
    }
}

pub fn preview(routing: &Routing) -> Phrase {
    match routing.reached.len() {
        _ if !routing.is_certain() => phrase!("Where it would go cannot be known", "无法得知它会去哪里"),
        0 => phrase!("Would reach no queue", "不会到达任何队列"),
        count => match routing.delays().next() {
            Some((_, delay)) => would_reach_later(count, super::common::seconds(delay)),
            None => would_reach(count),
        },
    }
}

pub fn dispatch_note(dispatch: Option<Dispatch>) -> Phrase {
    match dispatch {
        None => own_prefetch(),
        Some(Dispatch::RoundRobin) => in_turn(),
        Some(Dispatch::PrefetchOne) => one_at_a_time(),
    }
}

pub fn dispatch_name(dispatch: Dispatch) -> Phrase {
    match dispatch {
        Dispatch::RoundRobin => phrase!("Round-robin", "轮询"),
        Dispatch::PrefetchOne => phrase!("Prefetch 1", "预取 1"),
    }
}

pub fn call_state(state: CallState) -> Phrase {
    match state {
        CallState::Waiting { .. } => phrase!("waiting…", "等待中…"),
        CallState::Answered { reply, after } => answered(reply, seconds(after)),
        CallState::GivenUp => phrase!("✕ timed out", "✕ 已超时"),
    }
}
