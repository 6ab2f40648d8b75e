//! The steps of a run as sentences.

use std::rc::Rc;

use super::{
    Arg, Language, Phrase, alarm, broker,
    common::{duration, exchange, key, messages, seconds},
    edit, programs,
    scenario::problem,
};
use crate::{
    amqp::{Message, MessageId, Name},
    sim::{Answer, Event, RequeueMethod, Rule, Step},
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
receives_too_late(client, message) {
    "{client} still receives message {message}, which was on its way when the broker closed its channel. The broker will hear no answer to it.",
    "Broker 关闭{client}的信道时，消息{message}已在途中，所以它仍然收到了；但 Broker 不会再收到对这条消息的任何应答。"
}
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
fails_silently(client, message) {
    "{client} fails on message {message}, but under auto-ack the queue has already forgotten it.",
    "{client}处理消息{message}失败，但在自动确认模式下，队列早已删除了它。"
}
requeues(client, message, method) { "{client} fails on message {message} and sends {method} with `requeue`.", "{client}处理消息{message}失败，发出{method}并要求重新入队。" }
rejects(client, message) { "{client} fails on message {message} and rejects it without `requeue`.", "{client}处理消息{message}失败，拒绝它且不重新入队。" }
forgets_to_ack(client, message) {
    "{client} finishes message {message} and never acks it, so it goes on counting against the prefetch.",
    "{client}处理完消息{message}却不确认，它会一直占用预取名额。"
}
by_rule(conditions) { "That is its rule for {conditions}.", "它的规则适用于{conditions}。" }
for_keys(pattern) { "keys that match {pattern}", "匹配{pattern}的路由键" }
for_attempts(count) { "attempts up to number {count}", "前{count}次尝试" }
for_share(percent) { "{percent}% of messages", "{percent}% 的消息" }
forwards(client, message, exchange) { "First {client} publishes it onward to {exchange}, as message {message}.", "在此之前，{client}把它作为消息{message}转发到{exchange}。" }
asks_user(client, message) { "{client} waits for you to answer message {message}: ack, requeue or reject.", "{client}等你答复消息{message}：确认、重新入队或拒绝。" }
holds(client, message) { "{client} is paused, so message {message} waits in its buffer.", "{client}已暂停，消息{message}留在它的缓冲区里。" }
unheard(client, message) { "Message {message} is lost: the channel of {client} closed while it was on its way.", "消息{message}丢失：它还在途中，{client}的信道就关闭了。" }
unconfirmed(client, messages) {
    "{client} got no confirm for {messages}, so it cannot know what the broker has. It should send again, and risk duplicates.",
    "{client}没有收到{messages}的发布确认，无从得知 Broker 是否已收下。它应当重发，但可能造成重复。"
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
ignores_misdelivered(client, reply, caller) {
    "{client} throws away reply {reply}: its `correlation_id` belongs to a call by {caller}, not to one of its own.",
    "{client}丢弃了回复{reply}：它的`correlation_id`属于{caller}的调用，而不是自己的。"
}
ignores_unknown(client, reply) {
    "{client} throws away reply {reply}: none of its open calls has that `correlation_id`.",
    "{client}丢弃了回复{reply}：它正在等待的调用里，没有一个是这个`correlation_id`。"
}
ignores_late(client, reply) {
    "{client} throws away reply {reply}: it is not waiting for that `correlation_id` any more.",
    "{client}丢弃了回复{reply}：它已不再等待这个`correlation_id`。"
}
loses(client, messages) {
    "{client} takes {messages} with it, for good: without a manual ack, no queue has kept a copy.",
    "{messages}随{client}一起永久丢失：没有手动确认，队列不会保留副本。"
}
answer_lost(method, message, client) {
    "The {method} for message {message} is lost: the broker has already closed the channel of {client}.",
    "消息{message}的{method}丢失了：Broker 已经关闭了{client}的信道。"
}
ignores_delivery(client, message) {
    "{client} ignores message {message}: its library forgot the subscription at the `basic.cancel`, as pika does. The message stays unacknowledged.",
    "{client}忽略了消息{message}：和 pika 一样，它的客户端库在收到`basic.cancel`时已忘掉这个订阅。消息保持未确认。"
}
finds_closed(client) {
    "Only now does {client} look at its connection, and it finds that the broker has cut it off. Nothing that it sends arrives.",
    "{client}这时才去看连接，发现 Broker 早已把它断开，它发出的任何内容都无法送达。"
}
waits(span) { "Nothing else is going on, so the clock is put forward by {span}.", "没有别的事情发生，于是把时钟拨快{span}。" }

connects(client) { "{client} connects.", "{client}已连接。" }
subscribes(client, queues) { "{client} connects and consumes from {queues}.", "{client}已连接，开始消费{queues}。" }
starts_afresh(client, queues, exchanges) {
    "{client} connects, declares {queues} and binds {queues|it|them} to {exchanges}. A new queue has nothing that was published before.",
    "{client}已连接，声明了{queues}并绑定到{exchanges}。新建的队列里没有此前发布的消息。"
}
knocks(client) { "{client} tries to connect.", "{client}尝试连接。" }
dies_among_others(client) {
    "{client} stops, and its channel closes. The connection stays open for the others.",
    "{client}被终止，它的信道关闭；连接仍为其他客户端保持。"
}
dropped(connection, clients) {
    "The connection {connection} breaks, and {clients} {clients|goes|go} down with it.",
    "连接{connection}断开，{clients}随之下线。"
}
paused(client) { "{client} is paused. It stays connected, so the broker cannot tell.", "{client}已暂停。它仍保持连接，Broker 对此并不知情。" }
resumed(client) { "{client} carries on.", "{client}继续运行。" }
said(client, method) { "{client} sends {method}.", "{client}发送{method}。" }
got(count, queue) { "You take {count} {count|message|messages} from {queue} with `basic.get`.", "你用`basic.get`从{queue}取出{count}条消息。" }
redeclared() { "Whatever the broker had lost of the topology is declared again.", "Broker 上缺失的拓扑已重新声明。" }
dies(client) { "{client} dies, and its connection drops.", "{client}被终止，连接随之断开。" }
dies_at_work(client, message) {
    "{client} dies in the middle of message {message}, and its connection drops.",
    "{client}在处理消息{message}的途中被终止，连接随之断开。"
}
skipped(problem) { "An action is skipped: {problem}.", "跳过了一个操作：{problem}。" }

}

/// Tells what happened, and why.
pub fn narrate(step: &Step) -> Phrase {
    match &step.event {
        Event::Broker(fact) => broker::narrate_in_scenario(fact, &step.registry),
        Event::Sent { client, messages, as_calls } => sent(client, messages, *as_calls),
        Event::Returned { client, message } => returned(client, *message),
        Event::Unheard { client, message } => unheard(client, *message),
        Event::Unconfirmed { client, messages: ids } => unconfirmed(client, messages(ids)),
        Event::Received { client, message, is_cut_off: true, .. } => receives_too_late(client, *message),
        Event::Received { client, message, paused: true, .. } => holds(client, *message),
        Event::Received { client, message, busy_with: None, .. } => receives(client, *message),
        Event::Received { client, message, busy_with: Some(other), .. } => buffers(client, *message, *other),
        Event::RemoteReceives { client, message } => programs::receives(client, *message),
        Event::RemoteAnswers { client, message, method, multiple, requeue } => {
            programs::answers(client, *message, method, *multiple, *requeue)
        }
        Event::RemoteRenamed { client, former } => programs::renamed(former, client),
        Event::Started { client, message } => starts(client, *message),
        Event::Asks { client, message } => asks_user(client, *message),
        Event::Finished { client, message, answer, requeues_with, auto_ack, rule, reply, forwarded } => {
            match reply {
                Some(reply) => {
                    replies(client, *message, reply.id, key(&reply.routing_key), correlation_id(reply))
                        .then((*answer == Answer::Ack && !auto_ack).then(then_acks))
                }
                None => finished(client, *message, *answer, *requeues_with, *auto_ack)
                    .then(rule.as_ref().and_then(reason)),
            }
            .then(forwarded.as_ref().map(|onward| forwards(client, onward.id, exchange(&onward.exchange))))
        }
        Event::Answered { client, request, reply, correlation_id, overtook } => {
            pairs(client, *reply, *request, Arg::code(correlation_id)).then(overtook.map(overtakes))
        }
        Event::TimedOut { client, request, after } => gives_up(client, *request, seconds(*after)),
        Event::Unexpected { client, reply, caller } => match caller {
            Some(caller) if caller == client => ignores_late(client, *reply),
            Some(caller) => ignores_misdelivered(client, *reply, caller),
            None => ignores_unknown(client, *reply),
        },
        Event::Lost { client, messages: ids } => loses(client, messages(ids)),
        Event::Connected { client, queues, .. } if queues.is_empty() => connects(client),
        Event::Connected { client, queues, newly_bound_to } if !newly_bound_to.is_empty() => {
            starts_afresh(client, Arg::list(queues), Arg::list(newly_bound_to))
        }
        Event::Connected { client, queues, .. } => subscribes(client, Arg::list(queues)),
        Event::TriesToConnect { client } => knocks(client),
        Event::Killed { client, alone: false, .. } => dies_among_others(client),
        Event::Killed { client, busy_with: None, .. } => dies(client),
        Event::Killed { client, busy_with: Some(message), .. } => dies_at_work(client, *message),
        Event::Dropped { connection, clients } if clients.is_empty() => programs::dropped(connection),
        Event::Dropped { connection, clients } => dropped(connection, Arg::list(clients)),
        Event::Paused { client, paused: true } => paused(client),
        Event::Paused { client, .. } => resumed(client),
        Event::Said { client, method } => said(client, Arg::code(method)),
        Event::Got { queue, deliveries, .. } => got(deliveries.len(), &queue.name),
        Event::SendsBack { message, queue, way } => super::moving::sends_back(*message, &queue.name, way),
        Event::MoveBegins { from, to, count } => super::moving::begins(*count, &from.name, to),
        Event::MoveEnds { from, to, moved, ending } => super::moving::ends(*moved, &from.name, to, *ending),
        Event::AnswerLost { client, message, method } => answer_lost(Arg::code(method), *message, client),
        Event::Ignored { client, message } => {
            ignores_delivery(client, *message).then(broker::subscribe_again(client))
        }
        Event::FindsClosed { client } => finds_closed(client),
        Event::Waits(span) => waits(duration(*span)),
        Event::Redeclared => redeclared(),
        Event::Load(load) => alarm::load(*load),
        Event::Edited(edits) => edit::narrate(edits),
        Event::LaterEdits(_) => super::page::later_edits_applied(),
        Event::Refused(why) => skipped(problem(why)),
    }
}

/// How long the step's sentence takes to read, in milliseconds. A Chinese character says about as much as three letters.
pub fn reading_time(step: &Step, language: Language) -> f64 {
    let letters: usize =
        narrate(step).plain(language).chars().map(|it| if it.is_ascii() { 1 } else { 3 }).sum();
    (letters as f64 * 45.0).clamp(1500.0, 7000.0)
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

fn finished(
    client: &Name,
    message: MessageId,
    answer: Answer,
    method: RequeueMethod,
    auto_ack: bool,
) -> Phrase {
    match answer {
        Answer::Requeue | Answer::Reject if auto_ack => fails_silently(client, message),
        _ if auto_ack => finishes_silently(client, message),
        Answer::Ack => finishes(client, message),
        Answer::Requeue => requeues(client, message, Arg::code(method.name())),
        Answer::Reject => rejects(client, message),
        Answer::Never | Answer::Ask => forgets_to_ack(client, message),
    }
}

fn reason(Rule { key: pattern, percent, attempts, .. }: &Rule) -> Option<Phrase> {
    let conditions = [
        pattern.as_deref().map(|pattern| for_keys(key(pattern))),
        attempts.map(|count| for_attempts(u64::from(count))),
        percent.map(|share| for_share(u64::from(share))),
    ];
    conditions.iter().any(Option::is_some).then(|| by_rule(Arg::list(conditions.into_iter().flatten())))
}
