//! Moving messages from one queue to another.

use super::{Phrase, common};
use crate::{
    amqp::{MessageId, Name},
    sim::{MoveEnding, WayBack},
};

catalogue! {
    pub move_to() { "Move to…", "移动到…" }
    pub target() { "Queue to move to", "移动到哪个队列" }
    pub where_it_died(queue) { "{queue} (where it died)", "{queue}（它成为死信的地方）" }
    pub move_one(number) { "Move message {number}", "移动消息{number}" }
    pub move_all(count) { "Move all {count}", "移动全部{count}条" }
    pub help() {
        "The copy's routing key is that queue's name or, if it died there, the key that it first came with. The original goes once the copy is confirmed.",
        "副本的路由键是目标队列的名字；如果消息是在那里成为死信的，则沿用它最初的路由键。副本得到确认后才删除原消息。"
    }
    pub nothing_to_move() { "No message is ready to be moved.", "没有可以移动的就绪消息。" }
    pub nowhere_to_move() { "There is no other queue in this virtual host.", "这个虚拟主机里没有别的队列。" }

    pub begins(count, from, to) {
        "You move {count} {count|message|messages} from {from} to {to}: get one, publish a copy, and ack it when the copy is confirmed.",
        "你把{count}条消息从{from}移到{to}：取出一条，发布副本，等副本得到发布确认后再确认（ack）原消息。"
    }
    as_it_came(message, queue, exchange, key) {
        "Message {message} died in {queue}, so it goes back the way that it first came: to {exchange}, with the key {key}.",
        "消息{message}是在{queue}里成为死信的，所以按它最初的路线送回：发往{exchange}，路由键是{key}。"
    }
    blind_copy(message, queue, key) {
        "Message {message} goes back through the default exchange, with {queue} in its BCC header. So it reaches no other queue, and keeps the key {key} in case it dies again.",
        "消息{message}经默认交换机送回，BCC 消息头里写着{queue}。这样它不会进入别的队列，又保留了路由键{key}，以备再次成为死信。"
    }
    by_name(message, queue) {
        "Message {message} goes to {queue} through the default exchange, so its routing key becomes that queue's name, as with RabbitMQ's shovel.",
        "消息{message}经默认交换机发往{queue}，所以路由键变成这个队列的名字，RabbitMQ 的 Shovel 也是如此。"
    }
    gives_up_its_key(message, queue) {
        "No way with its first key takes message {message} to {queue} alone, so its key becomes that queue's name, as with RabbitMQ's shovel.",
        "用最初的路由键无法把消息{message}只送到{queue}，所以改用这个队列的名字作为路由键，RabbitMQ 的 Shovel 也是如此。"
    }
    may_be_lost(exchange) {
        "If it dies there it can be lost, since {exchange} routes that key to no other queue. Give the queue an `x-dead-letter-routing-key`.",
        "{exchange}不会把这个键路由到别的队列，所以它若在那里成为死信就可能丢失。请给队列设置`x-dead-letter-routing-key`。"
    }
    moved(count, from, to) { "{count} {count|message has|messages have} been moved from {from} to {to}.", "已有{count}条消息从{from}移到{to}。" }
    refused(from, to) { "{to} refuses the next, so the rest stay in {from}.", "{to}拒收下一条，其余的留在{from}。" }
    gone(from, to) { "{to} was deleted or unbound meanwhile, so the rest stay in {from}.", "{to}在此期间被删除或解绑，其余的留在{from}。" }
    cut_off() { "The broker has cut the move short. A message whose ack did not arrive may be in both queues.", "Broker 中断了这次移动。确认（ack）没能送达的消息可能同时留在两个队列里。" }
}

pub fn sends_back(message: MessageId, queue: &Name, way: &WayBack) -> Phrase {
    match way {
        WayBack::AsItCame { exchange, key } => {
            as_it_came(message, queue, common::exchange(exchange), common::key(key))
        }
        WayBack::BlindCopy { key } => blind_copy(message, queue, common::key(key)),
        WayBack::ByName { has_died_there, lost_at } => {
            let told =
                if *has_died_there { gives_up_its_key(message, queue) } else { by_name(message, queue) };
            told.then(lost_at.as_ref().map(|it| may_be_lost(common::exchange(it))))
        }
    }
}

pub fn ends(count: usize, from: &Name, to: &Name, ending: MoveEnding) -> Phrase {
    moved(count, from, to).then(match ending {
        MoveEnding::Done => None,
        MoveEnding::TargetRefuses => Some(refused(from, to)),
        MoveEnding::TargetGone => Some(gone(from, to)),
        MoveEnding::CutOff => Some(cut_off()),
    })
}
