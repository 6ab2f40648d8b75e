//! The Charts tab.

use super::{
    Arg, Phrase,
    common::{clock, duration, verbatim},
};
use crate::{
    amqp::{Address, Millis},
    analysis::charts::{ConsumerShare, Flow},
};

catalogue! {
    pub title() { "Charts", "图表" }
    pub nothing_yet() {
        "Send a message, and queue depth, rates and each consumer's share are drawn here.",
        "发送消息后，这里会画出队列深度、速率和各消费者的份额。"
    }
    pub keys() { "Click, or use the arrow keys, Home and End, to go to a moment", "点击图表，或用方向键、Home 和 End 跳到某个时刻" }
    pub reading(step, last) { "Reading step {step} of {last}…", "正在读取第{step}步，共{last}步…" }

    pub depth() { "Queue depth", "队列深度" }
    pub in_messages() { "messages", "条" }
    pub deepest(shown, count) { "messages · the deepest {shown} of {count}; select others", "条 · {count}个队列中最深的{shown}个，可选中其他队列" }
    pub no_queues() { "There is no queue.", "还没有队列。" }
    pub ready(count) { "{count} ready", "{count}就绪" }
    pub unacked(count) { "{count} unacked", "{count}未确认" }
    pub withheld(count) { "{count} held", "{count}暂留" }
    pub lane_withholds(count, most) { "{count} held for a retry or as dead letters; at most {most}.", "{count}条因等待重试或作为死信而暂留；最高{most}条。" }
    pub lane(queue, ready, unacked, most_ready, most_unacked) {
        "{queue}: {ready} ready, {unacked} unacked; at most {most_ready} and {most_unacked}.",
        "{queue}：{ready}条就绪，{unacked}条未确认；最高分别为{most_ready}和{most_unacked}。"
    }
    in_vhost(queue, vhost) { "{queue} in {vhost}", "{queue}（{vhost}）" }

    pub rates() { "Rates", "速率" }
    pub per_second() { "messages a second", "条/秒" }
    pub busiest_second(span) { "messages in the busiest second of each {span}", "条/秒，取每{span}中的峰值" }
    pub counted(count, flow) { "{count} {flow}", "{count}{flow}" }
    pub rate(flow, now, peak) { "{^flow}: {now} a second, at most {peak}.", "{flow}：每秒{now}条，最高{peak}条。" }

    pub shares() { "Consumers' shares", "消费者份额" }
    pub so_far() { "received so far", "按已收到的消息" }
    pub no_consumers() { "There is no consumer.", "还没有消费者。" }
    pub no_readers() { "No consumer reads what is selected.", "所选队列没有消费者。" }
    others(count) { "{count} others", "其余{count}个" }
    pub share(percent, received) { "{percent}% ({received})", "{percent}%（{received}）" }

    pub at(position) { "{^position}.", "{position}。" }
}

/// Labels a mark on the time axis, with no needless decimal.
pub fn time(time: Millis) -> Phrase {
    if time.is_multiple_of(1000) { duration(time) } else { clock(time) }
}

pub fn queue(Address { vhost, name }: &Address) -> Phrase {
    if vhost.as_str() == Address::DEFAULT_VHOST { verbatim(name) } else { in_vhost(name, Arg::plain(vhost)) }
}

pub fn flow(flow: Flow) -> Phrase {
    match flow {
        Flow::Published => phrase!("published", "发布"),
        Flow::Delivered => phrase!("delivered", "投递"),
        Flow::Acked => phrase!("acked", "确认"),
        Flow::Dropped => phrase!("dropped or dead-lettered", "丢弃或死信"),
    }
}

pub fn sharers(share: &ConsumerShare) -> Phrase {
    match share.consumers.as_slice() {
        [consumer] => verbatim(consumer),
        several => others(several.len()),
    }
}
