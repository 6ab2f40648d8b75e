//! The steps of a run as sentences.

use std::rc::Rc;

use super::{
    Arg, Phrase, broker,
    common::{exchange, key, messages, seconds},
    scenario::problem,
};
use crate::{
    amqp::{Message, Name},
    sim::{Edit, Event, Step},
};

catalogue! {
    publishes(client, messages, exchange) { "{client} publishes {messages} to {exchange}.", "{client}把{messages}发布到{exchange}。" }
    publishes_with(client, messages, exchange, key) {
        "{client} publishes {messages} to {exchange} with routing key {key}.",
        "{client}把{messages}发布到{exchange}，路由键是{key}。"
    }
    publishes_without(client, messages, exchange) {
        "{client} publishes {messages} to {exchange} with an empty routing key.",
        "{client}把{messages}发布到{exchange}，路由键为空。"
    }
    asks(client, messages, reply_to, ids) {
        "{client} asks with {messages}, setting `reply_to` to {reply_to} and `correlation_id` to {ids}.",
        "{client}发出请求（{messages}），`reply_to`是{reply_to}，`correlation_id`是{ids}。"
    }
    returned(client, message) {
        "{client} gets message {message} back with `312 NO_ROUTE`, so it knows that no queue has it.",
        "{client}收到退回的消息{message}（`312 NO_ROUTE`），因此知道没有队列接收它。"
    }
    receives(client, message) { "{client} receives message {message} and starts work on it.", "{client}收到消息{message}，开始处理。" }
    buffers(client, message, other) {
        "{client} receives message {message} and puts it aside, because it is still busy with message {other}.",
        "{client}收到消息{message}，但还在处理消息{other}，只好先放在一边。"
    }
    starts(client, message) { "{client} starts on message {message}, the next that it holds.", "{client}开始处理手里的下一条：消息{message}。" }
    finishes(client, message) { "{client} finishes message {message} and sends its ack.", "{client}处理完消息{message}，发出确认（ack）。" }
    finishes_silently(client, message) {
        "{client} finishes message {message}; under auto-ack there is no ack to send.",
        "{client}处理完消息{message}；自动确认模式下无需再发确认。"
    }
    replies(client, message, reply, reply_to, id) {
        "{client} answers message {message} with message {reply}, sent to its `reply_to` ({reply_to}) with the same `correlation_id` ({id}).",
        "{client}用消息{reply}回复消息{message}：发往它的`reply_to`（{reply_to}），并带上同一个`correlation_id`（{id}）。"
    }
    then_acks() { "Then it acks the request.", "随后它确认（ack）这个请求。" }
    pairs(client, reply, request, id) {
        "{client} pairs reply {reply} with request {request}, because they have the same `correlation_id` ({id}).",
        "回复{reply}和请求{request}的`correlation_id`都是{id}，{client}据此把它们配成一对。"
    }
    overtakes(request) { "It has overtaken the reply to request {request}.", "它比请求{request}的回复先到。" }
    gives_up(client, request, span) {
        "{client} times out on request {request} after {span}. The broker is not told, so the work goes on.",
        "{client}等了{span}，请求{request}超时。Broker 对此并不知情，请求仍会被处理。"
    }
    ignores(client, reply) {
        "{client} throws away reply {reply}: it is not waiting for that `correlation_id` any more.",
        "{client}丢弃了回复{reply}：它已不再等待这个`correlation_id`。"
    }
    loses(client, messages) {
        "{client} takes {messages} with it, for good: without a manual ack, no queue has kept a copy.",
        "{messages}随{client}一起永久丢失：没有手动确认，队列不会保留副本。"
    }

    connects(client) { "{client} connects.", "{client}已连接。" }
    subscribes(client, queues) { "{client} connects and consumes from {queues}.", "{client}已连接，开始消费{queues}。" }
    starts_afresh(client, queues, exchanges) {
        "{client} connects, declares {queues} and binds {queues|it|them} to {exchanges}. A new queue has nothing that was published before.",
        "{client}已连接，声明了{queues}并绑定到{exchanges}。新建的队列里没有此前发布的消息。"
    }
    leaves(client) { "{client} closes its connection.", "{client}关闭了连接。" }
    dies(client) { "{client} dies, and its connection drops.", "{client}被终止，连接随之断开。" }
    dies_at_work(client, message) {
        "{client} dies in the middle of message {message}, and its connection drops.",
        "{client}在处理消息{message}的途中被终止，连接随之断开。"
    }
    skipped(problem) { "An action is skipped: {problem}.", "跳过了一个操作：{problem}。" }

    queue_added(queue) { "Queue {queue} is declared. It gets only what is routed to it from now on.", "队列{queue}已声明，它只会收到此后路由给它的消息。" }
    queue_removed(queue) { "Queue {queue} is deleted with its bindings.", "队列{queue}及其绑定已删除。" }
    bound(destination, source, key) { "{destination} is now bound to {source} with {key}.", "{destination}现在以{key}绑定到{source}。" }
    unbound(destination, source, key) {
        "{destination} is no longer bound to {source} with {key}. What it already holds stays.",
        "{destination}不再以{key}绑定到{source}，已有的消息不受影响。"
    }
    rebound(destination, old, new) {
        "{destination} is bound with {new}, then unbound from {old}: a binding cannot be changed in place.",
        "{destination}先以{new}绑定，再解除{old}的绑定：绑定不能原地修改。"
    }
    resubscribes(consumers, setting) {
        "{consumers} {consumers|starts|each start} a new consumer with {setting} and {consumers|cancels|cancel} the old one, because a running consumer keeps its settings.",
        "{consumers}启动新的消费者（{setting}），再取消旧的，因为运行中的消费者不能修改设置。"
    }
    pub prefetch(count) { "prefetch {count}", "预取{count}" }
    no_prefetch_limit() { "no prefetch limit", "不限预取" }
    pub auto_ack() { "auto-ack", "自动确认" }
    manual_ack() { "manual ack", "手动确认" }
    work_time(consumer, span) { "{consumer} takes {span} for each job that it starts from now on.", "此后{consumer}处理每条消息需要{span}。" }
    mandatory_on(producer) {
        "{producer} now publishes with `mandatory`: a message that reaches no queue comes back.",
        "{producer}此后发布时设置`mandatory`：到不了任何队列的消息会被退回。"
    }
    mandatory_off(producer) {
        "{producer} now publishes without `mandatory`: a message that reaches no queue is dropped.",
        "{producer}此后发布时不设置`mandatory`：到不了任何队列的消息会被丢弃。"
    }
    timeout(producer, span) { "{producer} waits {span} for the reply to each new request.", "此后{producer}为每个新请求等待{span}。" }
    delay(span) { "Each leg of a journey takes {span} from now on.", "此后消息的每一段路程需要{span}。" }
}

/// What happened, and why.
pub fn narrate(step: &Step) -> Phrase {
    match &step.event {
        Event::Broker(fact) => broker::narrate(fact, &step.cast),
        Event::Sent { client, messages, as_calls } => sent(client, messages, *as_calls),
        Event::Returned { client, message } => returned(client, *message),
        Event::Received { client, message, busy_with: None } => receives(client, *message),
        Event::Received { client, message, busy_with: Some(other) } => buffers(client, *message, *other),
        Event::Started { client, message } => starts(client, *message),
        Event::Finished { client, message, reply: Some(reply), acks } => {
            replies(client, *message, reply.id, key(&reply.routing_key), correlation_id(reply))
                .then(acks.then(then_acks))
        }
        Event::Finished { client, message, acks: true, .. } => finishes(client, *message),
        Event::Finished { client, message, .. } => finishes_silently(client, *message),
        Event::Answered { client, request, reply, correlation_id, overtook } => {
            pairs(client, *reply, *request, Arg::code(correlation_id)).then(overtook.map(overtakes))
        }
        Event::TimedOut { client, request, after } => gives_up(client, *request, seconds(*after)),
        Event::Unexpected { client, reply } => ignores(client, *reply),
        Event::Lost { client, messages: ids } => loses(client, messages(ids)),
        Event::Connected { client, queues, .. } if queues.is_empty() => connects(client),
        Event::Connected { client, queues, newly_bound_to } if !newly_bound_to.is_empty() => {
            starts_afresh(client, Arg::list(queues), Arg::list(newly_bound_to))
        }
        Event::Connected { client, queues, .. } => subscribes(client, Arg::list(queues)),
        Event::Left { client } => leaves(client),
        Event::Killed { client, busy_with: None } => dies(client),
        Event::Killed { client, busy_with: Some(message) } => dies_at_work(client, *message),
        Event::Edited(edit) => edited(edit),
        Event::Refused(why) => skipped(problem(why)),
    }
}

fn correlation_id(message: &Message) -> Arg {
    key(message.properties.correlation_id.as_deref().unwrap_or_default())
}

fn sent(client: &Name, sent: &[Rc<Message>], as_calls: bool) -> Phrase {
    let first = &sent[0];
    let numbers = messages(&sent.iter().map(|message| message.id).collect::<Vec<_>>());
    if as_calls {
        let reply_to = key(first.properties.reply_to.as_deref().unwrap_or_default());
        asks(client, numbers, reply_to, Arg::list(sent.iter().map(|message| correlation_id(message))))
    } else if sent.iter().any(|message| message.routing_key != first.routing_key) {
        publishes(client, numbers, exchange(&first.exchange))
    } else if first.routing_key.is_empty() {
        publishes_without(client, numbers, exchange(&first.exchange))
    } else {
        publishes_with(client, numbers, exchange(&first.exchange), key(&first.routing_key))
    }
}

fn prefetch_limit(count: u16) -> Phrase {
    if count == 0 { no_prefetch_limit() } else { prefetch(count) }
}

fn edited(edit: &Edit) -> Phrase {
    match edit {
        Edit::AddQueue(queue) => queue_added(&queue.name),
        Edit::RemoveQueue(queue) => queue_removed(queue),
        Edit::Bind(it) => bound(&it.destination, &it.source, key(&it.routing_key)),
        Edit::Unbind(it) => unbound(&it.destination, &it.source, key(&it.routing_key)),
        Edit::Rebind { binding, key: new } => {
            rebound(&binding.destination, key(&binding.routing_key), key(new))
        }
        Edit::AddProducer(producer) => connects(&producer.name),
        Edit::AddConsumer(consumer) => connects(&consumer.name),
        Edit::SetConnected { consumer, connected: true } => connects(consumer),
        Edit::SetConnected { consumer: client, .. } | Edit::RemoveClient(client) => leaves(client),
        Edit::SetPrefetch { consumers, count } => resubscribes(Arg::list(consumers), prefetch_limit(*count)),
        Edit::SetAutoAck { consumer, on } => {
            resubscribes(consumer, if *on { auto_ack() } else { manual_ack() })
        }
        Edit::SetWorkTime { consumer, span } => work_time(consumer, seconds(*span)),
        Edit::SetMandatory { producer, on: true } => mandatory_on(producer),
        Edit::SetMandatory { producer, on: false } => mandatory_off(producer),
        Edit::SetTimeout { producer, span } => timeout(producer, seconds(*span)),
        Edit::SetDelay(span) => delay(seconds(*span)),
    }
}
