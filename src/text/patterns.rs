//! What each pattern is for, and what to try with it.

use super::Phrase;
use crate::{editor::Experiment, formats::Pattern};

#[derive(Clone, PartialEq)]
pub struct Introduction {
    /// The navigation bar shows this one.
    pub short_title: Phrase,
    pub title: Phrase,
    pub purpose: Phrase,
    pub things_to_try: Vec<(Experiment, Phrase)>,
}

catalogue! {
    simple() { "Simple", "简单模式" }
    simple_purpose() {
        "One program sends and another receives. The queue between them lets each work at its own pace.",
        "一个程序发送，另一个接收。中间的队列让双方各按各的节奏工作。"
    }
    simple_wait() {
        "Turn the consumer off and send three messages. Where do they wait? Now turn it on.",
        "让消费者离线，再发送三条消息。它们在哪里等待？然后让它重新上线。"
    }
    simple_ack() {
        "Step through a delivery. The message stays in the queue, hollow, until which moment?",
        "单步看完一次投递。消息以空心的样子留在队列里，直到哪一刻才消失？"
    }

    work() { "Work queue", "工作队列" }
    work_purpose() {
        "Workers share one queue of slow jobs, and each job goes to only one of them.",
        "多个工作者共用一个队列来分担耗时的任务，每个任务只交给其中一个。"
    }
    work_dispatch() { "Run a batch. Who sits idle, and why?", "发一批消息。谁闲着？为什么？" }
    work_prefetch() { "Reset, and run a batch with prefetch 1. Who gets more jobs now?", "重置，改用预取 1 再发一批。现在谁分到的任务更多？" }
    work_kill() { "Kill a worker in the middle of a job. Who gets what it held?", "在任务进行到一半时终止一个工作者。它手里的消息归谁？" }
    work_auto_ack() { "Give a worker auto-ack, and kill it again. What is lost now?", "给一个工作者开启自动确认，再终止它。这次丢了什么？" }

    pubsub_short() { "Pub/Sub", "发布/订阅" }
    pubsub() { "Publish/Subscribe", "发布/订阅" }
    pubsub_purpose() {
        "Every subscriber has a queue of its own, and a fanout exchange puts a copy in each.",
        "每个订阅者都有自己的队列，fanout 交换机给每个队列各放一份。"
    }
    pubsub_late() { "Send a message, then let `tablet` join. Does it catch up?", "先发一条消息，再让`tablet`加入。它能补收到吗？" }
    pubsub_away() {
        "Let `phone` and `archive` leave, send, and let them join again. Which one missed nothing?",
        "让`phone`和`archive`都离开，发送消息，再让它们重新加入。谁一条也没错过？"
    }

    routing() { "Routing", "路由模式" }
    routing_purpose() {
        "A direct exchange copies a message to each queue that is bound with exactly its routing key.",
        "direct 交换机把消息复制给绑定键与路由键完全相同的每个队列。"
    }
    routing_shared() { "Send `error`, then `info`. Why does one reach two queues?", "先发`error`，再发`info`。为什么前者到达两个队列？" }
    routing_lost() { "Send `debug` without `mandatory`, then with it. Who finds out?", "分别在不设置和设置`mandatory`时发送`debug`。谁会知道它没送到？" }
    routing_empty() { "Clear one binding key. Does the empty key catch everything?", "清空一个绑定键。空键会收下所有消息吗？" }

    topic() { "Topic", "主题模式" }
    topic_purpose() {
        "A queue asks for messages by pattern: `*` is exactly one word, and `#` is zero or more.",
        "队列用模式来挑选消息：`*`恰好代表一个词，`#`代表零个或多个词。"
    }
    topic_twice() {
        "Send `lazy.pink.rabbit`. It matches one queue twice; do two copies arrive?",
        "发送`lazy.pink.rabbit`。同一个队列有两个绑定与它匹配，会收到几份？"
    }
    topic_zero() { "Type `lazy` alone. How many words does `#` take?", "只输入`lazy`。`#`匹配了几个词？" }
    topic_inside() { "Change `lazy.#` to `lazy#`. What does it match now?", "把`lazy.#`改成`lazy#`。现在它能匹配什么？" }

    rpc() { "RPC", "RPC" }
    rpc_purpose() {
        "A client asks and waits. `reply_to` says where the answer goes, and `correlation_id` which request it is for.",
        "客户端发出请求并等待。`reply_to`指明回复送到哪里，`correlation_id`指明它回答的是哪个请求。"
    }
    rpc_overtake() {
        "Reset, and run a batch. The second reply comes first; how does the client tell?",
        "重置后一次发两条。第二个回复先到，客户端怎么分清谁是谁？"
    }
    rpc_timeout() { "Set a timeout of 3 seconds and send. What becomes of the late reply?", "把超时设为 3 秒再发送。迟到的回复会怎样？" }
    rpc_kill() { "Kill a server while it works. Does the client ever notice?", "在服务端处理请求时终止它。客户端会察觉吗？" }
}

pub fn introduce(pattern: Pattern) -> Introduction {
    use Experiment::*;

    let (title, purpose, things_to_try) = match pattern {
        Pattern::Simple => {
            (simple(), simple_purpose(), vec![(SimpleWait, simple_wait()), (SimpleAck, simple_ack())])
        }
        Pattern::Work => (
            work(),
            work_purpose(),
            vec![
                (WorkDispatch, work_dispatch()),
                (WorkPrefetch, work_prefetch()),
                (WorkKill, work_kill()),
                (WorkAutoAck, work_auto_ack()),
            ],
        ),
        Pattern::PubSub => {
            (pubsub(), pubsub_purpose(), vec![(PubsubLate, pubsub_late()), (PubsubAway, pubsub_away())])
        }
        Pattern::Routing => (
            routing(),
            routing_purpose(),
            vec![
                (RoutingShared, routing_shared()),
                (RoutingLost, routing_lost()),
                (RoutingEmpty, routing_empty()),
            ],
        ),
        Pattern::Topic => (
            topic(),
            topic_purpose(),
            vec![(TopicTwice, topic_twice()), (TopicZero, topic_zero()), (TopicInside, topic_inside())],
        ),
        Pattern::Rpc => (
            rpc(),
            rpc_purpose(),
            vec![(RpcOvertake, rpc_overtake()), (RpcKill, rpc_kill()), (RpcTimeout, rpc_timeout())],
        ),
    };
    let short_title = if pattern == Pattern::PubSub { pubsub_short() } else { title.clone() };
    Introduction { short_title, title, purpose, things_to_try }
}
