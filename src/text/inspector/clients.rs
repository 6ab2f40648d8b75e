//! Producers and consumers.

use crate::{
    sim::{Answer, Transactions},
    text::Phrase,
};

catalogue! {
    pub pause() { "Pause", "暂停" }
    pub resume() { "Resume", "继续" }
    pub drop_connection() { "Drop connection", "断开连接" }
    pub drop_connection_of(client) { "Drop connection of {client}", "断开连接：{client}" }
    pub login() { "Connection and login", "连接与登录" }
    pub lab_user() { "(may do everything)", "（拥有全部权限）" }
    pub send_method() { "Send a method", "发送一个方法" }
    pub method() { "Method", "方法" }
    pub send_it(method) { "Send {method}", "发送{method}" }
    pub method_help() { "It goes on this client's channel, and changes the broker but not the scenario.", "它经由这个客户端的信道发出，只改变 Broker，不改变场景。" }

    pub samples() { "Messages to cycle through", "轮流发送的消息" }
    pub samples_help() { "Step, batches and the rate send these in turn.", "单步、批量和定速发送时，依次使用这些消息。" }
    pub sample(number) { "Sample {number}", "样例{number}" }
    pub sample_key() { "Key", "键" }
    pub sample_contents() { "Contents", "内容" }
    pub add_sample() { "Add sample", "添加样例" }
    pub add_sample_help() { "It begins as the message in the Publish form.", "新样例取自发布表单里的消息。" }
    pub send_batch(count) { "Send a batch of {count}", "发送一批（{count}条）" }
    pub direct_reply() { "(direct reply-to)", "（直接回复）" }

    pub queues() { "Queues", "队列" }
    pub queue_to_read() { "Queue to consume from", "要消费的队列" }
    pub subscribe() { "Subscribe", "订阅" }
    pub unsubscribe(queue) { "Stop consuming from {queue}", "停止消费{queue}" }
    pub no_queue() { "It reads no queue yet.", "它还没有消费任何队列。" }
    pub publishing() { "Replying and publishing onward", "回复与继续发布" }
    pub rules() { "Rules", "规则" }
    pub rules_help() { "The first rule whose conditions all hold gives the answer instead.", "第一条条件全部满足的规则将代替默认的应答。" }
    pub rule(number) { "Rule {number}", "规则{number}" }
    pub add_rule() { "Add rule", "添加规则" }
    pub rule_answer() { "Answer instead", "改为应答" }
    pub asks(client, message) { "{client} waits for your answer to message {message}.", "{client}正在等你应答消息{message}。" }
}

captions! {
    user { "User", "用户"; "Whose permissions apply to it.", "它受哪个用户的权限约束。" }
    connection { "Shared connection", "共用连接"; "Clients that give the same name share one connection, with a channel each.", "填写相同名字的客户端共用一条连接，各占一个信道。" }
    heartbeat { "Heartbeat in seconds", "心跳间隔（秒）"; "The broker drops a connection that is silent for two to three of these. 0 turns that off.", "连续两到三个间隔收不到数据，Broker 就会断开连接；0 表示关闭心跳。" }
    declares { "Declares what it uses", "自行声明所用资源"; "Whenever it connects, it declares its exchanges, queues and bindings.", "每次连接时，声明它用到的交换机、队列和绑定。" }

    exchange { "Exchange", "交换机"; "Where it publishes.", "发布到哪个交换机。" }
    mandatory { "`mandatory`", "`mandatory`"; "A message that reaches no queue is returned, not dropped.", "到不了任何队列的消息会被退回，而不是丢弃。" }
    confirms { "Publisher confirms", "发布确认"; "The broker says when it has taken charge of each message.", "Broker 接管每条消息后都会告知。" }
    transactions { "Transactions", "事务"; "The broker holds publishes until `tx.commit`. Not together with confirms.", "Broker 暂存发布的消息，直到`tx.commit`；不能与发布确认同时使用。" }
    batch { "Batch size", "每批条数"; "How many messages go out together.", "一次一起发出多少条消息。" }
    every { "Sends every", "发送间隔"; "It sends a batch by itself this often, such as `2 s` or `4/s`. Empty leaves sending to you.", "每隔这么久自动发送一批，例如`2 秒`或`4/秒`。留空则只由你手动发送。" }
    random { "Random gaps", "随机间隔"; "Drawn from the broker's seed, so a run repeats.", "由随机种子决定，因此每次运行都一样。" }
    batches { "Number of batches", "批数"; "It stops after this many. Empty is no end.", "发完这么多批后停止，留空则一直发。" }
    calls { "RPC calls", "RPC 调用"; "It sets `reply_to` and `correlation_id`, and waits for replies.", "设置`reply_to`和`correlation_id`，并等待回复。" }
    reply_queue { "Reply queue", "回复队列"; "Where it waits for replies.", "在哪里等待回复。" }
    timeout { "Timeout", "超时"; "When it gives up on a reply.", "等多久之后放弃。" }

    work { "A job takes", "处理耗时"; "Such as `2 s` or `250 ms`. It works on one message at a time.", "例如`2 秒`或`250 毫秒`。它一次只处理一条消息。" }
    prefetch { "Prefetch", "预取数"; "The most unacked messages that it holds from each queue. 0 is no limit.", "每个队列最多让它持有几条未确认的消息，0 表示不限制。" }
    global { "`global` prefetch", "`global`预取"; "On RabbitMQ 4.2, one limit for all its queues together, if they are classic. 4.3 ignores it.", "在 RabbitMQ 4.2 上，所有队列共用一个上限，仅限经典队列；4.3 会忽略它。" }
    auto_ack { "Auto-ack", "自动确认"; "`no_ack`: the queue forgets a message as it sends it, and prefetch does not apply.", "即`no_ack`：队列发出消息就把它忘掉，预取数也不起作用。" }
    answer { "Answer", "应答"; "What it does after a job. A rejected message is dead-lettered or dropped.", "处理完后如何应答。被拒绝的消息会成为死信或被丢弃。" }
    requeues_with { "Requeue with", "重新入队的方法"; "On 4.3 a quorum queue counts a reject towards its delivery limit, but not a nack.", "在 4.3 中，仲裁队列把 reject 计入投递上限，nack 则不计入。" }
    priority { "`x-priority`", "`x-priority`"; "Consumers with a higher one are served first, while they have room.", "优先级高的消费者只要还能接收，就先得到消息。" }
    exclusive { "`exclusive`", "`exclusive`"; "No other consumer may read the same classic queue.", "其他消费者不能再消费同一个经典队列。" }
    blocks { "Blocks its connection", "处理时阻塞连接"; "It sends no heartbeat during a job, like a callback of pika's `BlockingConnection`.", "处理消息期间不发送心跳，就像 pika 的`BlockingConnection`回调那样。" }
    own_timeout { "`x-consumer-timeout`", "`x-consumer-timeout`"; "A timeout of its own, in place of the queue's. Only for quorum queues on 4.3; 4.2 ignores it.", "用它自己的超时代替队列的。只适用于 4.3 的仲裁队列；4.2 会忽略它。" }
    time_to_answer { "Time to answer", "应答时限"; "It counts from the delivery.", "从投递时算起。" }
    connected { "Online", "在线"; "Unticked, it closes its connection in good order and stays away.", "取消勾选后，它会正常关闭连接并保持离线。" }
    replies { "Reply to `reply_to`", "回复到`reply_to`"; "It answers each request, as an RPC server does.", "像 RPC 服务端那样回复每个请求。" }
    forward { "Publish onward", "继续发布"; "It publishes a copy of each message that it has dealt with.", "把处理完的每条消息再发布一份。" }
    changes_key { "Change the key", "更换路由键"; "Otherwise the message keeps its own.", "否则沿用消息原来的路由键。" }
    forward_key { "New key", "新的键"; "It may be empty.", "可以为空。" }
    rule_key { "Key pattern", "键的模式"; "Only routing keys that match this topic pattern.", "只针对与这个 topic 模式匹配的路由键。" }
    rule_percent { "Share in percent", "比例（%）"; "Only this share of messages, by chance.", "只随机针对这一比例的消息。" }
    rule_attempts { "First attempts", "前几次尝试"; "Only a message's first so many attempts.", "只针对一条消息的前几次尝试。" }
}

pub fn answer_name(answer: Answer) -> Phrase {
    match answer {
        Answer::Ack => phrase!("Ack", "确认"),
        Answer::Requeue => phrase!("Requeue", "重新入队"),
        Answer::Reject => phrase!("Reject", "拒绝"),
        Answer::Never => phrase!("Never ack", "从不确认"),
        Answer::Ask => phrase!("Wait for me", "等我来应答"),
    }
}

pub fn transactions_name(mode: Transactions) -> Phrase {
    match mode {
        Transactions::Off => phrase!("off", "关闭"),
        Transactions::EachBatch => phrase!("commit each batch", "每批提交一次"),
        Transactions::ByHand => phrase!("commit by hand", "手动提交"),
    }
}
