//! A node's settings, each in a few words.

use super::{
    Arg, Phrase,
    common::{duration, key},
    edit,
};
use crate::{
    amqp::Millis,
    broker::{Overflow, StreamOffset},
    picture::Setting,
    sim::{Answer, Rule},
};

catalogue! {
    ttl(span) { "TTL {span}", "TTL {span}" }
    at_most(amount) { "max {amount}", "上限{amount}" }
    priorities(top) { "priorities 0–{top}", "优先级 0–{top}" }
    delivery_limit(count) { "delivery limit {count}", "投递上限{count}" }
    retry_after(span) { "retry after {span}", "{span}后重试" }
    between(least, most) { "{least}–{most}", "{least}–{most}" }
    keeps(amount) { "keeps {amount}", "保留{amount}" }
    deleted_if_unused(span) { "gone if unused {span}", "闲置{span}即删除" }
    ack_timeout(span) { "ack within {span}", "{span}内须确认" }
    policy(name) { "policy {name}", "策略{name}" }
    a_second(count) { "{count} a second", "每秒{count}条" }
    every(count, span) { "{count} every {span}", "每{span}{count}条" }
    a_job(span) { "{span} a job", "每条{span}" }
    priority(number) { "priority {number}", "优先级{number}" }
    from_offset(number) { "from offset {number}", "从偏移量{number}读" }
    from_ago(span) { "from {span} ago", "从{span}前读" }
    with_condition(answer, condition) { "{answer} {condition}", "{answer}{condition}" }
    first_tries(count) { "{count} {count|time|times}", "前{count}次" }
    pub more_settings(count) { "{count} more {count|setting|settings}", "另有{count}项设置" }
}

pub fn setting(setting: &Setting) -> Phrase {
    match setting {
        Setting::Ttl(span) => ttl(duration(*span)),
        Setting::MaxLength(capacity) => at_most(capacity.limit),
        Setting::MaxBytes(capacity) => at_most(bytes(capacity.limit)),
        Setting::Overflow(Overflow::DropHead) => phrase!("drops the oldest", "丢弃最早的"),
        Setting::Overflow(Overflow::RejectPublish) => phrase!("refuses if full", "满则拒收"),
        Setting::Overflow(Overflow::RejectPublishDlx) => phrase!("dead-letters if full", "满则转为死信"),
        Setting::MaxPriority(top) => priorities(u16::from(*top)),
        Setting::DeliveryLimit(count) => delivery_limit(*count),
        Setting::DelayedRetry(retry) if retry.max <= retry.min => retry_after(duration(retry.max)),
        Setting::DelayedRetry(retry) => retry_after(between(duration(retry.min), duration(retry.max))),
        Setting::AtLeastOnce => phrase!("at-least-once", "至少一次"),
        Setting::SingleActive => phrase!("one active consumer", "单活跃消费者"),
        Setting::KeepsFor(span) => keeps(duration(*span)),
        Setting::KeepsBytes(count) => keeps(bytes(*count)),
        Setting::Expires(span) => deleted_if_unused(duration(*span)),
        Setting::ConsumerTimeout(span) => ack_timeout(duration(*span)),
        Setting::Policy(name) => policy(name),
        Setting::Durable => phrase!("durable", "持久化"),
        Setting::Transient => phrase!("transient", "非持久化"),
        Setting::Exclusive => phrase!("exclusive", "独占"),
        Setting::AutoDelete => phrase!("auto-delete", "自动删除"),
        Setting::Internal => phrase!("internal", "内部"),
        Setting::Rate(batch, span) => rate(u64::from(*batch), *span),
        Setting::Confirms => phrase!("confirms", "发布确认"),
        Setting::Transactions => phrase!("transactions", "事务"),
        Setting::Mandatory => phrase!("`mandatory`", "`mandatory`"),
        Setting::Prefetch(0) => phrase!("no prefetch limit", "不限预取"),
        Setting::Prefetch(count) => edit::prefetch(*count),
        Setting::Polls => phrase!("`basic.get`", "`basic.get`"),
        Setting::AutoAck => edit::auto_ack(),
        Setting::ManualAck => edit::manual_ack(),
        Setting::WorkTime(span) => a_job(duration(*span)),
        Setting::Rule(it) => rule(it),
        Setting::Answer { answer: it, has_rules: true } => {
            with_condition(answer(*it), phrase!("the rest", "其余"))
        }
        Setting::Answer { answer: it, has_rules: false } => rule(&Rule { answer: *it, ..Rule::default() }),
        Setting::StartsAt(offset) => start(*offset),
        Setting::Priority(number) => priority(Arg::plain(&number.to_string())),
    }
}

/// It is exact, in the largest unit that gives it whole.
fn bytes(count: u64) -> Arg {
    let units = [
        (1 << 30, "GiB"),
        (1_000_000_000, "GB"),
        (1 << 20, "MiB"),
        (1_000_000, "MB"),
        (1 << 10, "KiB"),
        (1000, "kB"),
    ];
    let (size, unit) =
        units.into_iter().find(|(size, _)| count > 0 && count.is_multiple_of(*size)).unwrap_or((1, "B"));
    Arg::plain(&format!("{} {unit}", count / size))
}

fn rate(batch: u64, span: Millis) -> Phrase {
    if (1..=1000).contains(&span) && 1000_u64.is_multiple_of(span) {
        a_second(batch * 1000 / span)
    } else {
        every(batch, duration(span))
    }
}

fn answer(answer: Answer) -> Phrase {
    match answer {
        Answer::Ack => phrase!("acks", "确认"),
        Answer::Requeue => phrase!("requeues", "退回"),
        Answer::Reject => phrase!("rejects", "拒绝"),
        Answer::Never => phrase!("ignores", "不应答"),
        Answer::Ask => phrase!("asks about", "询问"),
    }
}

fn rule(rule: &Rule) -> Phrase {
    let conditions = [
        rule.percent.map(|it| Arg::plain(&format!("{it}%"))),
        rule.key.as_deref().map(key),
        rule.attempts.map(|it| first_tries(u64::from(it)).into()),
    ];
    if conditions.iter().all(Option::is_none) {
        return with_condition(answer(rule.answer), phrase!("all", "全部"));
    }
    conditions.into_iter().flatten().fold(answer(rule.answer), with_condition)
}

fn start(offset: StreamOffset) -> Phrase {
    match offset {
        StreamOffset::Unstated | StreamOffset::Next => phrase!("new only", "只读新的"),
        StreamOffset::First => phrase!("from the start", "从头读"),
        StreamOffset::Last => phrase!("from the last", "从最新的读"),
        StreamOffset::Number(offset) => from_offset(offset),
        StreamOffset::Ago(span) => from_ago(duration(span)),
        StreamOffset::Since(_) => phrase!("from a timestamp", "从时间戳读"),
    }
}
