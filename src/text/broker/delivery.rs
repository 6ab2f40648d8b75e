//! Sentences about a message's time in a queue, and how it leaves.

use super::{client, quorum, routing, streams};
use crate::{
    amqp::{MessageId, Name},
    broker::{
        Choice, DeliveryDetails, DiscardCause, Fate, Outlook, Overdue, Precedence, PriorityEffect,
        RequeueCause,
    },
    sim::ClientRegistry,
    text::{
        Arg, Phrase,
        common::{exchange, messages},
    },
};

catalogue! {
    arrives(message, queue) {
        "Message {message} arrives in {queue}, where a consumer has room for it.",
        "消息{message}进入{queue}，正好有消费者可以接收。"
    }
    waits(message, queue, reason) { "Message {message} waits in {queue}: {reason}.", "消息{message}在{queue}中等待：{reason}。" }
    waits_behind(message, queue, ahead, reason) {
        "Message {message} waits in {queue} behind {ahead} {ahead|other|others}: {reason}.",
        "消息{message}在{queue}中等待，前面还有{ahead}条：{reason}。"
    }
    no_consumer() { "the queue has no consumer", "这个队列没有消费者" }
    consumers_full() { "no consumer has room under its prefetch limit", "消费者都已达到预取上限" }
    consumer_stalled() { "a consumer has yet to read what it was sent, and no other has room", "有消费者还没读完已发给它的消息，也没有别的消费者可以接收" }
    priority_ignored() { "Its priority is ignored, as the queue has no `x-max-priority`.", "队列没有设置`x-max-priority`，所以它的优先级被忽略。" }
    nothing_to_sort() {
        "Its priority makes no difference: priority sorts only what waits, and nothing does.",
        "它的优先级不起作用：优先级只给等待中的消息排序，而此刻没有消息在等待。"
    }
    overtakes(count) {
        "Its priority puts it ahead of {count} waiting {count|message|messages}.",
        "凭借优先级，它排到了{count}条等待中的消息前面。"
    }
    pub stranded(message, queue) {
        "Message {message} is dropped: {queue} went away while the message was on its way there.",
        "消息{message}被丢弃：它还在路上时，{queue}就已不存在了。"
    }

    hands(queue, message, client, reason) { "{queue} hands message {message} to {client}{reason}.", "{queue}把消息{message}交给{client}{reason}。" }
    redelivers(queue, message, client, reason) {
        "{queue} redelivers message {message} to {client}{reason}.",
        "{queue}把消息{message}重新投递给{client}{reason}。"
    }
    not_timed_out() { ", its only consumer that has not timed out", "，即它唯一没有超时的消费者" }
    only_consumer() { ", its only consumer", "，即它唯一的消费者" }
    turn() { ", whose turn it is", "，因为轮到它了" }
    one_full(other) { ", because {other} is at its prefetch limit", "，因为{other}已达到预取上限" }
    several_full(other, more) {
        ", because {other} and {more} more are at their prefetch limit",
        "，因为{other}和另外{more}个消费者已达到预取上限"
    }
    other_stalled(other) { ", because {other} has yet to read what it was sent", "，因为{other}还没读完已发给它的消息" }
    highest_priority() { ", the consumer with the highest priority", "，因为它的消费者优先级最高" }
    single_active() { ", its single active consumer", "，即它的单一活动消费者" }
    asked() { ", who asked with `basic.get`", "，因为它用`basic.get`来取" }
    direct_reply() { " at once: a direct reply is never queued", "：直接回复不经过队列" }
    forgets_it() { "Under auto-ack the queue keeps no copy.", "自动确认模式下，队列不再保留这条消息。" }
    pub nothing_to_get(client, queue) { "{client} gets nothing: {queue} has no ready message.", "{queue}没有就绪的消息，{client}什么也没取到。" }

    pub acked(client, message, queue) {
        "The ack from {client} arrives, so {queue} forgets message {message}.",
        "{client}的确认（ack）到达，{queue}于是删除消息{message}。"
    }
    put_back(client, messages, queue) {
        "{queue} takes back {messages}, which {client} refused with `requeue`.",
        "{client}拒绝了{messages}并要求`requeue`，{queue}把它收回。"
    }
    recovered(client, messages, queue) {
        "{queue} takes back {messages}, because {client} asked for `basic.recover`.",
        "{client}调用了`basic.recover`，{queue}收回{messages}。"
    }
    abandoned(client, messages, queue) {
        "{queue} takes back {messages}, because {client} went away without acknowledging.",
        "{client}没有确认就离开了，{queue}收回{messages}。"
    }
    to_the_back(client, messages, queue) {
        "{queue} takes back {messages} from {client}, behind all others: on RabbitMQ 4.2 a quorum queue with no delivery limit does so.",
        "{queue}从{client}收回{messages}并排到队尾：在 RabbitMQ 4.2 上，没有投递次数上限的仲裁队列就是这样。"
    }
    old_place(count, other) {
        "{count|It returns to its old place|They return to their old places}, ahead of message {other}.",
        "{count|它|它们}回到原来的位置，排在消息{other}前面。"
    }
    returned_first(count, other) {
        "{count|It goes|They go} ahead of message {other}: a quorum queue delivers first what has come back.",
        "{count|它|它们}排在消息{other}前面：仲裁队列先投递被退回的消息。"
    }

    rejected(client, message, queue) {
        "{client} rejects message {message} without `requeue`, so {queue} gives it up.",
        "{client}拒绝了消息{message}且不要求`requeue`，{queue}因此放弃它。"
    }
    expired(message, queue) {
        "Message {message} expires: it is at the head of {queue}, and its TTL is over.",
        "消息{message}过期：它位于{queue}的队首，且 TTL 已到。"
    }
    expired_behind(message, queue, other) {
        "Message {message} expires only now: it was overdue, but stood behind message {other}, and {queue} checks the TTL only at its head.",
        "消息{message}到现在才过期：它的 TTL 早已到了，但它排在消息{other}后面，而{queue}只检查队首的 TTL。"
    }
    expired_unacked(message, queue) {
        "Message {message} expires only now that it is back in {queue}: its TTL ran out while a consumer held it.",
        "消息{message}回到{queue}后才过期：它的 TTL 是在消费者持有它的时候到的。"
    }
    cannot_wait(message, queue) {
        "Message {message} expires on arrival: it would have to wait, and {queue} has a TTL of 0.",
        "消息{message}一到就过期：它需要排队，而{queue}的 TTL 是 0。"
    }
    pushed_out(message, queue) {
        "{queue} is over its limit, so it pushes out message {message} at its head.",
        "{queue}超出了上限，队首的消息{message}被挤出。"
    }
    turned_away(message, queue) {
        "{queue} is full, and its `x-overflow` turns away message {message}.",
        "{queue}已满，按`x-overflow`的设置拒收消息{message}。"
    }
    shut_out(message, queue) {
        "{queue} turns away message {message}: it went over its limit, and a quorum queue then refuses its publishers until it is down to 80% of that.",
        "{queue}拒收消息{message}：仲裁队列一旦超过上限，就会拒绝发布者，直到降至上限的 80%。"
    }
    over_limit(message, queue, limit) {
        "{queue} gives up message {message}: it has come back more often than the delivery limit of {limit} allows.",
        "消息{message}被退回的次数超过了投递上限{limit}，{queue}因此放弃它。"
    }
    not_dead_lettered() { "It is dropped, not dead-lettered.", "它被直接丢弃，没有转为死信。" }
    exchange_missing(exchange) {
        "It is dropped, because the dead-letter exchange {exchange} does not exist.",
        "死信交换机{exchange}不存在，它被丢弃。"
    }
    dead_lettered(exchange, queues) { "It is dead-lettered through {exchange} to {queues}.", "它作为死信经{exchange}送往{queues}。" }
    handed_on(exchange) { "It is dead-lettered to {exchange}.", "它作为死信转到{exchange}。" }
    dead_end(exchange, reason) { "It is dead-lettered to {exchange}, which drops it: {reason}.", "它作为死信送往{exchange}后被丢弃：{reason}。" }
    history_replaced() {
        "The `x-death` that it was published with is replaced, so the count starts again at 1.",
        "它发布时自带的`x-death`被替换，所以次数从 1 重新算起。"
    }
    pub circling(queues) {
        "It does not return to {queues}: a dead-letter cycle with no rejection in it is cut.",
        "它不会回到{queues}：没有经过拒绝的死信循环会被切断。"
    }
}

pub fn enqueued(queue: &Name, message: MessageId, ahead: usize, outlook: Outlook) -> Phrase {
    let reason = match outlook {
        Outlook::ConsumerReady => return arrives(message, queue),
        Outlook::Appended { offset, consumers } => {
            return streams::appended(queue, message, offset, consumers);
        }
        Outlook::NoConsumer => no_consumer(),
        Outlook::ConsumersFull => consumers_full(),
        Outlook::ConsumerStalled => consumer_stalled(),
    };
    if ahead == 0 { waits(message, queue, reason) } else { waits_behind(message, queue, ahead, reason) }
}

pub fn priority(effect: PriorityEffect) -> Phrase {
    match effect {
        PriorityEffect::Ignored => priority_ignored(),
        PriorityEffect::NothingWaits => nothing_to_sort(),
        PriorityEffect::Overtakes(count) => overtakes(count),
        PriorityEffect::OvertakesStrictly(count) => overtakes(count).then(quorum::strict_priorities()),
        PriorityEffect::OvertakesByDefault(count) => quorum::overtakes_by_default(count),
    }
}

pub fn delivered(handover: &DeliveryDetails, registry: &ClientRegistry) -> Phrase {
    let reason = match handover.why {
        Choice::OthersTimedOut => not_timed_out(),
        Choice::OnlyConsumer => only_consumer(),
        Choice::RoundRobin => turn(),
        Choice::OthersFull { full, more: 0 } => one_full(client(registry, full)),
        Choice::OthersFull { full, more } => several_full(client(registry, full), more),
        Choice::OtherStalled(other) => other_stalled(client(registry, other)),
        Choice::HighestPriority => highest_priority(),
        Choice::SingleActive => single_active(),
        Choice::Get => asked(),
        Choice::DirectReply => direct_reply(),
        Choice::NextInStream { offset, is_filtered, .. } => streams::choice(offset, is_filtered),
    };
    let missed = if let Choice::NextInStream { missed, .. } = handover.why { missed } else { 0 };
    let say = if handover.redelivered { redelivers } else { hands };
    say(&handover.queue.name, handover.message, client(registry, handover.channel), reason)
        .then((missed > 0).then(|| streams::missed(missed)))
        .then(quorum::counts(handover.delivery_count, handover.acquired_count))
        .then((handover.auto_ack && handover.why != Choice::DirectReply).then(forgets_it))
}

pub fn requeued(client: Arg, queue: &Name, ids: &[MessageId], why: RequeueCause) -> Phrase {
    let say = match why {
        RequeueCause::Rejected | RequeueCause::Nacked => put_back,
        RequeueCause::Recovered => recovered,
        RequeueCause::ChannelGone => abandoned,
        RequeueCause::TimedOut => super::timeouts::taken_back,
        RequeueCause::ToTheBack => to_the_back,
    };
    say(client, messages(ids), queue)
}

pub fn precedence(precedence: Precedence, requeued: &[MessageId]) -> Phrase {
    match precedence {
        Precedence::OldPlace { ahead_of } => old_place(requeued.len(), ahead_of),
        Precedence::ReturnedFirst { ahead_of } => returned_first(requeued.len(), ahead_of),
    }
}

pub fn discarded(
    queue: &Name,
    message: MessageId,
    why: DiscardCause,
    fate: &Fate,
    registry: &ClientRegistry,
) -> Phrase {
    let cause = match why {
        DiscardCause::Rejected(channel) => rejected(client(registry, channel), message, queue),
        DiscardCause::Expired(None) => expired(message, queue),
        DiscardCause::Expired(Some(Overdue::Behind(other))) => expired_behind(message, queue, other),
        DiscardCause::Expired(Some(Overdue::Unacked)) => expired_unacked(message, queue),
        DiscardCause::Expired(Some(Overdue::Delayed)) => quorum::expired_delayed(message, queue),
        DiscardCause::ExpiredInItsPriority => quorum::expired_in_its_priority(message, queue),
        DiscardCause::CannotWait => cannot_wait(message, queue),
        DiscardCause::ShutOut => shut_out(message, queue),
        DiscardCause::PushedOut => pushed_out(message, queue),
        DiscardCause::TurnedAway => turned_away(message, queue),
        DiscardCause::DeliveryLimit(limit) => over_limit(message, queue, limit),
    };
    match fate {
        Fate::Dropped => cause.then(not_dead_lettered()),
        Fate::Held { behind } => cause.then(quorum::held(*behind)),
        Fate::ExchangeMissing(name) => cause.then(exchange_missing(name)),
        Fate::DeadLettered { routing, cycles, replaces_history } => {
            let exchange = exchange(&routing.message.exchange);
            let onward = match (routing.reached.as_slice(), cycles.as_slice()) {
                ([], []) if !routing.is_dead_end() => Some(handed_on(exchange)),
                ([], []) => Some(dead_end(exchange, routing::reason(routing))),
                ([], _) => None,
                (reached, _) => {
                    Some(dead_lettered(exchange, Arg::list(reached.iter().map(|it| &it.queue.name))))
                }
            };
            cause
                .then(onward)
                .then(cycles.is_empty().then(|| routing::surprises(routing)).flatten())
                .then(routing::uncertainty(routing))
                .then(replaces_history.then(history_replaced))
                .then((!cycles.is_empty()).then(|| circling(Arg::list(cycles))))
        }
    }
}
