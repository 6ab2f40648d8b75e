//! Sentences about exchanges, queues and bindings coming and going.

use crate::{
    amqp::{MessageId, Name},
    broker::{Binding, QueueEnd, is_reserved},
    sim::ClientRegistry,
    text::{
        Phrase,
        common::{key, messages},
    },
};

catalogue! {
    pub exchange_created(exchange) {
        "Exchange {exchange} is created. It has no bindings yet.",
        "交换机{exchange}已创建，目前还没有绑定。"
    }
    created(queue) { "Queue {queue} is created.", "队列{queue}已创建。" }
    named_by_broker() { "It was declared without a name, so the broker has made one up.", "声明时没有给名字，所以由 Broker 命名。" }
    reached_by_name() { "The default exchange reaches it by its name.", "默认交换机凭队列名就能把消息送到它。" }
    pub already_there(name) {
        "{name} exists already, so declaring it changes nothing.",
        "{name}已经存在，再次声明不会改变它。"
    }
    pub renewed(queue) {
        "{queue} exists already, so declaring it only starts its `x-expires` again.",
        "{queue}已经存在，再次声明只会让它的`x-expires`重新计时。"
    }
    pub not_renewed(queue) {
        "{queue} exists already, and its `x-expires` runs on: declaring a quorum queue again does not renew it.",
        "{queue}已经存在，它的`x-expires`继续计时：再次声明仲裁队列不会为它续期。"
    }
    pub exchange_deleted(exchange) {
        "Exchange {exchange} is deleted with its bindings. Queues and their messages stay.",
        "交换机{exchange}及其绑定已删除，队列和其中的消息不受影响。"
    }
    pub exchange_auto_deleted(exchange) {
        "Exchange {exchange} is deleted, because it is auto-delete and its last binding has gone.",
        "交换机{exchange}是自动删除的，最后一个绑定消失后它也被删除。"
    }
    deleted_on_request(queue) { "Queue {queue} is deleted.", "队列{queue}已删除。" }
    deleted_with_owner(queue, client) {
        "Queue {queue} is deleted, because it was exclusive to the connection of {client}.",
        "队列{queue}是{client}的连接独占的，随连接一起被删除。"
    }
    deleted_with_consumer(queue) {
        "Queue {queue} is deleted, because it is auto-delete and its last consumer has gone.",
        "队列{queue}是自动删除的，最后一个消费者离开后它也被删除。"
    }
    deleted_unused(queue) {
        "Queue {queue} is deleted, because nobody used it for as long as its `x-expires`.",
        "队列{queue}在`x-expires`时间内无人使用，因此被删除。"
    }
    publishing_is_no_use() { "Publishing to it does not count as use.", "向它发布消息不算使用。" }
    declaring_is_no_use() {
        "Declaring a quorum queue again does not renew it, and nor does publishing to it.",
        "再次声明仲裁队列不会为它续期，向它发布消息也不会。"
    }
    deleted_transient(queue) {
        "Queue {queue} does not survive the restart, because it is not durable.",
        "队列{queue}不是持久化的，重启后不复存在。"
    }
    deleted_with_vhost(queue) { "Queue {queue} is deleted with its virtual host.", "队列{queue}随虚拟主机一起被删除。" }
    pub nothing_to_delete(name) {
        "There is no {name} to delete, which is not an error.",
        "{name}本来就不存在，删除它不算错误。"
    }
    lost_with_it(messages) { "It takes {messages} with it.", "其中的{messages}随之丢失。" }
    pub purged(queue, count) {
        "{queue} is purged of {count} ready {count|message|messages}. Unacknowledged ones stay.",
        "{queue}被清空，丢弃了{count}条就绪消息，未确认的消息保留。"
    }
    newly_bound(destination, source, key) {
        "{destination} is bound to {source} with {key}, so the exchange can route to it from now on.",
        "{destination}以{key}绑定到{source}，此后交换机就能把消息路由给它。"
    }
    bound_again(destination, source, key) {
        "{destination} is already bound to {source} with {key}, so nothing changes.",
        "{destination}已经以{key}绑定到{source}，没有任何变化。"
    }
    now_unbound(destination, source, key) {
        "{destination} is no longer bound to {source} with {key}.",
        "{destination}与{source}之间以{key}建立的绑定已解除。"
    }
    never_bound(destination, source, key) {
        "{destination} is not bound to {source} with {key}, so unbinding changes nothing.",
        "{destination}并没有以{key}绑定到{source}，解绑没有任何效果。"
    }
}

pub fn queue_created(queue: &Name) -> Phrase {
    created(queue).then(if is_reserved(queue) { named_by_broker() } else { reached_by_name() })
}

pub fn queue_deleted(queue: &Name, why: QueueEnd, lost: &[MessageId], registry: &ClientRegistry) -> Phrase {
    let deleted = match why {
        QueueEnd::Asked => deleted_on_request(queue),
        QueueEnd::OwnerGone(owner) => deleted_with_owner(queue, registry.name(owner)),
        QueueEnd::LastConsumerGone => deleted_with_consumer(queue),
        QueueEnd::Unused { .. } => deleted_unused(queue),
        QueueEnd::NotDurable => deleted_transient(queue),
        QueueEnd::VhostDeleted => deleted_with_vhost(queue),
    };
    let misconception = match why {
        QueueEnd::Unused { declaring_renews: false } => Some(declaring_is_no_use()),
        QueueEnd::Unused { .. } if !lost.is_empty() => Some(publishing_is_no_use()),
        _ => None,
    };
    deleted.then((!lost.is_empty()).then(|| lost_with_it(messages(lost)))).then(misconception)
}

pub fn bound(binding: &Binding, created: bool) -> Phrase {
    let say = if created { newly_bound } else { bound_again };
    say(binding.destination.name(), &binding.source.name, key(&binding.key))
}

pub fn unbound(binding: &Binding, existed: bool) -> Phrase {
    let say = if existed { now_unbound } else { never_bound };
    say(binding.destination.name(), &binding.source.name, key(&binding.key))
}
