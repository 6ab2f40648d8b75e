//! Moving messages from one queue to another.

use super::Phrase;
use crate::{amqp::Name, sim::MoveEnding};

catalogue! {
    pub move_to() { "Move to…", "移动到…" }
    pub target() { "Queue to move to", "移动到哪个队列" }
    pub where_it_died(queue) { "{queue} (where it died)", "{queue}（它成为死信的地方）" }
    pub move_one(number) { "Move message {number}", "移动消息{number}" }
    pub move_all(count) { "Move all {count}", "移动全部{count}条" }
    pub help() {
        "A copy is published with that queue's name as its routing key. The original goes once the copy is confirmed.",
        "以目标队列的名字作为路由键发布一份副本，副本得到确认后才删除原消息。"
    }
    pub nothing_to_move() { "No message is ready to be moved.", "没有可以移动的就绪消息。" }
    pub nowhere_to_move() { "There is no other queue in this virtual host.", "这个虚拟主机里没有别的队列。" }

    pub begins(count, from, to) {
        "You move {count} {count|message|messages} from {from} to {to}: get one, publish a copy, and ack it when the copy is confirmed.",
        "你把{count}条消息从{from}移到{to}：取出一条，发布副本，等副本得到发布确认后再确认（ack）原消息。"
    }
    moved(count, from, to) { "{count} {count|message has|messages have} been moved from {from} to {to}.", "已有{count}条消息从{from}移到{to}。" }
    refused(from, to) { "{to} refuses the next, so the rest stay in {from}.", "{to}拒收下一条，其余的留在{from}。" }
    gone(from, to) { "{to} was deleted meanwhile, so the rest stay in {from}.", "{to}在此期间被删除，其余的留在{from}。" }
    cut_off() { "The broker has cut the move short. A message whose ack did not arrive may be in both queues.", "Broker 中断了这次移动。确认（ack）没能送达的消息可能同时留在两个队列里。" }
}

pub fn ends(count: usize, from: &Name, to: &Name, ending: MoveEnding) -> Phrase {
    moved(count, from, to).then(match ending {
        MoveEnding::Done => None,
        MoveEnding::TargetRefuses => Some(refused(from, to)),
        MoveEnding::TargetGone => Some(gone(from, to)),
        MoveEnding::CutOff => Some(cut_off()),
    })
}
