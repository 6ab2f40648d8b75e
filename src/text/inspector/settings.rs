//! The common settings of queues and exchanges, their values with units, and why a message waits.

use crate::{
    amqp::{Millis, Value},
    broker::{Hold, Overflow, Profile, Queue, Slot, parse_age},
    editor::inspector::Unit,
    text::{Arg, Phrase, common, picture},
};

catalogue! {
    pub title() { "Settings", "设置" }
    pub explain() { "Explain the settings", "显示设置说明" }
    pub all_arguments() { "All arguments, as RabbitMQ names them", "全部参数（RabbitMQ 的写法）" }
    pub unset() { "none", "无" }
    pub never() { "never", "从不" }
    pub mixed() { "mixed", "不一致" }
    pub from_policy(tier, name, value) { "{^tier} {name} sets this to {value}.", "{tier}{name}把它设为{value}。" }
    pub by_policy() { "by policy", "由策略决定" }
    pub queue_named(name) { "queue {name}", "队列{name}" }
    pub too_many(most) { "Select at most {most} of a kind to change their settings together.", "同一种节点最多选中{most}个，才能一起修改设置。" }
    pub types_differ() {
        "Their types differ, so only the settings that all of them take are here. Select queues of one type for the rest.",
        "这些队列类型不同，这里只列出它们都支持的设置。要修改其他设置，请只选同一类型的队列。"
    }
    pub producers(count) { "{count} {count|producer|producers}", "{count}个生产者" }
    pub exchanges(count) { "{count} {count|exchange|exchanges}", "{count}个交换机" }
    pub queues(count) { "{count} {count|queue|queues}", "{count}个队列" }
    pub consumers(count) { "{count} {count|consumer|consumers}", "{count}个消费者" }

    in_milliseconds(number) { "{number} ms", "{number}毫秒" }
    attempt(number) { "attempt {number}", "第{number}次尝试" }
    dotted(first, second) { "{first} · {second}", "{first} · {second}" }
}

captions! {
    ttl { "Messages expire after", "消息过期时间"; "`x-message-ttl`: how long a message may wait, such as `5 s`.", "即`x-message-ttl`：消息最多能等多久，例如`5 秒`。" }
    length { "Length limit", "长度上限"; "`x-max-length`: the most ready messages that it holds.", "即`x-max-length`：最多容纳的就绪消息数。" }
    overflow { "When full", "队列满时"; "`x-overflow`: which message has to go.", "即`x-overflow`：舍弃哪一条消息。" }
    dead_letters { "Dead letters go to", "死信去向"; "`x-dead-letter-exchange`: where rejected, expired and dropped messages go.", "即`x-dead-letter-exchange`：被拒绝、过期或被丢弃的消息转到哪里。" }
    dead_letter_key { "with the key", "死信路由键"; "`x-dead-letter-routing-key`: without it they keep their own.", "即`x-dead-letter-routing-key`：不设置则沿用原来的。" }
    priorities { "Priorities up to", "最高优先级"; "`x-max-priority`: a message with a higher `priority` goes first.", "即`x-max-priority`：`priority`高的消息先出。" }
    delivery_limit { "Delivery limit", "投递上限"; "`x-delivery-limit`: how often it takes a message back. -1 is no limit.", "即`x-delivery-limit`：同一消息最多退回几次，-1 表示不限。" }
    single_active { "One active consumer", "单一活跃消费者"; "`x-single-active-consumer`: one gets everything, and the others stand by.", "即`x-single-active-consumer`：只有一个消费者收消息，其余的待命。" }
    age { "Keeps messages for", "保留时长"; "`x-max-age`: it removes each full segment that is older, such as `7 days`.", "即`x-max-age`：删除已写满且超过这个时长的分段，例如`7 天`。" }
    size { "Keeps at most", "保留大小"; "`x-max-length-bytes`: it removes whole segments to stay within this, such as `20 GB`.", "即`x-max-length-bytes`：删除整个分段以保持在这个大小内，例如`20 GB`。" }
    alternate { "Unroutable go to", "无法路由时转到"; "`alternate-exchange`: where a message goes if no binding matches it.", "即`alternate-exchange`：没有绑定匹配时，消息改去哪个交换机。" }
}

pub fn own_key() -> Phrase {
    phrase!("their own", "沿用原键")
}

pub fn overflow_name(overflow: Overflow) -> Phrase {
    match overflow {
        Overflow::DropHead => phrase!("drop oldest", "丢弃最旧的"),
        Overflow::RejectPublish => phrase!("refuse new", "拒收新的"),
        Overflow::RejectPublishDlx => phrase!("dead-letter new", "新的转为死信"),
    }
}

/// Words a span with nothing rounded off, so that a field reads it back as it was.
pub fn exact_span(span: Millis) -> Phrase {
    if (1..1000).contains(&span) {
        return in_milliseconds(span);
    }
    let whole = |unit: Millis| (span >= unit && span.is_multiple_of(unit)).then(|| span / unit);
    let larger = whole(86_400_000).map(common::in_days).or(whole(3_600_000).map(common::in_hours));
    larger.or(whole(60_000).map(common::in_minutes)).unwrap_or_else(|| common::exact_seconds(span))
}

/// A value of the wrong type is shown as it is.
pub fn value(unit: Unit, value: &Value) -> Phrase {
    let plain = |text: &str| common::verbatim(Arg::plain(text));
    let amount = if unit == Unit::Age {
        value.as_text().and_then(parse_age)
    } else {
        value.as_int().and_then(|it| it.try_into().ok())
    };
    match (unit, amount) {
        (Unit::Milliseconds | Unit::Age, Some(span)) => exact_span(span),
        (Unit::Count | Unit::Limit, Some(count)) => plain(&grouped(count)),
        (Unit::Bytes, Some(bytes)) => {
            let sizes =
                [(1_000_000_000, "GB"), (1 << 30, "GiB"), (1_000_000, "MB"), (1 << 20, "MiB"), (1000, "kB")];
            let fitting = sizes.into_iter().find(|(size, _)| bytes > 0 && bytes.is_multiple_of(*size));
            let (size, name) = fitting.unwrap_or((1, "B"));
            plain(&format!("{} {name}", grouped(bytes / size)))
        }
        (Unit::Limit, None) if value.as_int().is_some() => phrase!("no limit", "不限"),
        (_, None) => plain(&value.to_string()),
    }
}

fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Says what a message in the queue is waiting for, and which attempt it is on.
pub fn why_it_waits(slot: &Slot, queue: &Queue, now: Millis, profile: &Profile) -> Phrase {
    let left = |time: Millis| common::seconds(time.saturating_sub(now));
    let reason = match (slot.hold, slot.expiry.map(|it| it.until)) {
        (Some(Hold::Retry(delay)), _) => picture::retried_in(left(delay.until)),
        (Some(hold), _) => return picture::hold(hold),
        _ if slot.unacked => phrase!("awaits its ack", "等待确认"),
        (_, Some(expiry)) if expiry < now => phrase!("expired, goes at the head", "已过期，到队首才移除"),
        (_, Some(expiry)) => picture::expires_in(left(expiry)),
        _ if queue.consumer_count() == 0 => phrase!("no consumer", "没有消费者"),
        _ => phrase!("waits its turn", "排队等待"),
    };
    match slot.attempt(profile) {
        1 => reason,
        number => dotted(reason, attempt(number)),
    }
}
