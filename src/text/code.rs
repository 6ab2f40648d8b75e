//! The comments of exported programs, and the Code view.

use super::{
    Arg, Language, Phrase,
    common::{duration, seconds},
};
use crate::{
    formats::code::{self, CodeComment, Program, Target},
    sim::{PublishForm, Scenario, Simulation},
};

catalogue! {
    pub tab() { "Code", "代码" }
    pub language() { "Programming language", "编程语言" }
    pub listing(language) { "Program in {language}", "{language}程序" }
    pub not_copied() { "The browser did not allow copying. Use Download.", "浏览器不允许复制，请改用下载。" }
    pub download() { "Download", "下载" }
    pub show_whole() { "Show the whole program", "显示完整程序" }
    pub show_excerpts() { "Show the short version", "显示精简版" }
    pub copy_code_of(title) { "Copy the code of {title}", "复制{title}的代码" }
    pub nothing_yet() { "Add a producer, a queue or a consumer, and its code is shown here.", "添加生产者、队列或消费者后，这里会显示它的代码。" }
    pub cut_short(clients, declarations) {
        "This short version stops at {clients} clients or virtual hosts, and at {declarations} declarations for each. The whole program has them all.",
        "精简版最多显示{clients}个客户端或虚拟主机，每个最多{declarations}条声明。完整程序包含全部内容。"
    }
    pub after_the_guess() { "Once you have answered, each step lights its line.", "作答之后，每一步都会点亮对应的代码行。" }
    pub more_lines(count) { "… and {count} more {count|line|lines}, which Copy and Download include", "……还有{count}行，复制和下载的内容都包含它们" }
    pub program_in(language) { "{language} program", "{language}程序" }
    pub about_program(library) { "Runs it on a real broker, with {library}", "用{library}在真实的 RabbitMQ 上运行" }

    title(language, library) { "A scenario from AMQP Lab, for {language} with {library}.", "来自 AMQP Lab 的场景，使用{language}和{library}。" }
    install(command) { "Install: {command}", "安装：{command}" }
    run(command) { "Run:     {command}", "运行：{command}" }
    broker() { "It connects to the broker at AMQP_URL or, if that is not set, on localhost.", "程序连接 AMQP_URL 指定的 RabbitMQ；未设置时连接本机。" }

    needs_vhosts(names) { "A client cannot set up virtual hosts. Create {names} first, or import the scenario's definitions.json, and give your user permissions there.", "客户端无法创建虚拟主机。请先创建{names}（或导入本场景的 definitions.json），并在其中为你的用户授权。" }
    needs_policies(names) { "A client cannot set policies. To have {names}, import the scenario's definitions.json first.", "客户端无法设置策略。要启用{names}，请先导入本场景的 definitions.json。" }
    needs_plugins(types) { "The broker needs a plugin for the exchange {types|type|types} {types}.", "RabbitMQ 需要插件才能支持{types}类型的交换机。" }
    unknown_routes(exchanges) { "The lab cannot know where messages go from {exchanges}, so the waits here may be too short.", "模拟器无法得知消息从{exchanges}去往哪里，所以这里的等待时间可能不够。" }
    unsimulated() { "The scenario's import report lists what the lab does not simulate. Shovels, federation and limits are not set up here either.", "场景的导入报告列出了未模拟的内容。本程序同样不会设置 Shovel、联邦和各种限额。" }
    memory_limit() { "The scenario's memory limit is not set here. A real broker counts bytes, so it may raise no alarm.", "本程序不会设置场景的内存上限。真实的 RabbitMQ 按字节计算，因此可能不会触发内存告警。" }
    users(names) { "Every client logs in as the user of the URL, so the permissions of {names} play no part.", "所有客户端都以 URL 中的用户登录，因此{names}的权限不起作用。" }
    refused(name) { "{name} is left out, because the broker refuses it.", "RabbitMQ 会拒绝{name}，因此程序中没有它。" }
    not_declared() {
        "not declared, as the lab lacks its type or a secret that it had. The broker must have it already.",
        "程序不声明它，因为这里缺少它的类型或它原有的机密。Broker 上必须已经有它。"
    }
    refused_binding(source, destination) { "A binding from {source} to {destination} is left out, because the broker refuses it.", "RabbitMQ 会拒绝从{source}到{destination}的一个绑定，因此程序中没有它。" }
    will_fail(client) { "In the lab, the broker closes the channel of {client} with an error. Here that may end the program early.", "在模拟中，RabbitMQ 会因错误关闭{client}的信道。在这里，这可能使程序提前结束。" }
    away(client) { "{client} is left out, with any exclusive queue of its own, because it is not connected.", "{client}未连接，因此程序中没有它，也没有它的独占队列。" }
    no_queues(consumer) { "{consumer} is left out, because it reads no queue.", "{consumer}没有订阅任何队列，因此程序中没有它。" }
    no_samples(producer) { "{producer} sends nothing, because it has no sample message.", "{producer}没有示例消息，因此不发送任何消息。" }
    nobody_to_ask(consumer) { "{consumer} acknowledges where, in the lab, it asks you.", "{consumer}在模拟中会询问你，在这里则直接确认。" }
    nobody_to_commit(producer) { "{producer} commits after each batch. In the lab, you commit for it.", "{producer}每发完一批就提交；在模拟中则由你来提交。" }
    no_transactions(producer) { "amqplib has no transactions, so {producer} publishes without one.", "amqplib 不支持事务，因此{producer}发布时不使用事务。" }
    endless_rate(producer, count) { "{producer} stops after {count} {count|batch|batches}. In the lab, it goes on.", "{producer}发送{count}批后停止；在模拟中它会一直发送。" }
    too_many_messages(producer, count) { "{producer} sends only its first {count} {count|batch|batches}, because more would make the program too long.", "{producer}只发送前{count}批，否则程序会过长。" }
    property_left_out(producer, property) { "The {property} of a message from {producer} is left out, because this program cannot send that value.", "本程序无法发送{producer}某条消息的{property}值，因此省略了该属性。" }
    user_id(producer) { "{producer} sets user_id, which the broker accepts only if it names the user of the URL.", "{producer}设置了 user_id；只有当它就是 URL 中的用户时，RabbitMQ 才会接受。" }
    own_connections(connection) { "The clients that share connection {connection} in the lab have one each, because pika's threads cannot share one.", "pika 的线程不能共用连接，因此在模拟中共用连接{connection}的客户端在这里各有一个连接。" }
    not_exclusive(queue) { "Queue {queue} is durable and auto-delete instead of exclusive, because several connections read it.", "有多个连接读取队列{queue}，因此它是持久化的自动删除队列，而不是独占队列。" }
    does_not_block(consumer) { "{consumer} does not block its connection, since this library sends heartbeats while it works. The Python program does block.", "这个客户端库在处理消息时照常发送心跳，因此{consumer}不会阻塞连接。Python 程序则会阻塞。" }
    usual_heartbeat(client) { "{client} keeps the broker's heartbeat interval, which this program can only shorten.", "{client}沿用 Broker 的心跳间隔，因为本程序只能缩短它。" }
    chance() { "What is left to chance differs from the lab, and from run to run.", "随机的部分与模拟不同，每次运行也不相同。" }

    pub topology() { "The topology", "拓扑" }
    topology_of(vhost) { "The topology of virtual host {vhost}", "虚拟主机{vhost}的拓扑" }
    consumer(name) { "Consumer {name}", "消费者{name}" }
    producer(name) { "Producer {name}", "生产者{name}" }
    sending() { "The producers send side by side.", "各生产者同时发送。" }
    at_rest(time) { "In {time}, all has been dealt with. The connections end with the program.", "所有消息会在{time}内处理完毕。程序结束时，连接随之断开。" }
    endless(time) { "This scenario goes on for a long time, or for ever, so the program ends after {time}.", "这个场景会持续很久，甚至永不停止，因此程序在{time}后结束。" }

    shared_connection(name) { "On the shared connection {name}", "使用共用的连接{name}" }
    takes_and_blocks(time) { "{time}, with no heartbeat", "{time}，期间没有心跳" }

    deprecation() { "About its removal in pika 2", "pika 2 将移除它的提醒" }
    work() { "Stands for the work", "模拟处理消息" }
    failed() { "The work has failed, so nothing is sent on", "处理失败，因此不再发送任何消息" }
    cancelled() { "The broker has cancelled the subscription", "Broker 取消了订阅" }
    unanswered() { "The message stays unacknowledged", "消息保持未确认" }
    until_handled() { "Until what was sent has been dealt with", "等待已发送的消息处理完毕" }
    until_returned() { "Time to hear back from the broker", "留出时间接收 RabbitMQ 的回应" }

    about_factory() { "Its threads are daemons, so that the program ends when main does.", "使用守护线程，这样 main 结束时程序也会结束。" }
    about_say() { "In one piece, so that the lines of two threads do not mix.", "整行一次写出，避免不同线程的输出混在一起。" }
    about_table() { "Like Map.of, but for any number of fields, and for null.", "类似 Map.of，但字段数量不限，且允许 null。" }
    about_one_at_a_time() { "Makes each message wait until the work on the one before is done.", "让每条消息等到前一条处理完毕再开始。" }
    about_matches() { "Matches as a topic exchange does: * is one word, and # is any number of them.", "与主题交换机的匹配规则相同：* 代表一个单词，# 代表任意多个单词。" }
    about_attempt() { "Which attempt at the message this is, going by its rejections and redeliveries.", "根据被拒绝和重新投递的次数，算出这是对该消息的第几次尝试。" }
    about_confirm() { "Prints whether the broker has taken responsibility for a message.", "打印 RabbitMQ 是否已接管这条消息。" }
    about_calls() { "Gives each request a correlation id, and waits for the reply that carries the same.", "为每个请求生成关联 ID，并等待带有相同 ID 的回复。" }
}

/// With its comments in this language. What it prints is always in English.
pub fn program(scenario: &Scenario, target: Target, language: Language) -> Program {
    code::write(scenario, target, &|comment| plain(comment, language))
}

/// See [`code::write_excerpts`].
pub fn excerpts(
    start: &Simulation,
    form: Option<&PublishForm>,
    target: Target,
    language: Language,
) -> Program {
    code::write_excerpts(start, form, target, &|comment| plain(comment, language))
}

fn plain(comment: &CodeComment, language: Language) -> String {
    wording(comment).map(|it| it.plain(language)).unwrap_or_default()
}

/// Returns `None` for a helper whose name says it all.
fn wording(comment: &CodeComment) -> Option<Phrase> {
    Some(match comment {
        CodeComment::Title(target) => {
            title(Arg::plain(target.dialect().needs), Arg::plain(target.dialect().library))
        }
        CodeComment::Install(command) => install(Arg::plain(command)),
        CodeComment::Run(command) => run(Arg::plain(command)),
        CodeComment::Broker => broker(),
        CodeComment::NeedsVhosts(names) => needs_vhosts(Arg::list(names)),
        CodeComment::NeedsPolicies(names) => needs_policies(Arg::list(names)),
        CodeComment::UnknownRoutes(exchanges) => unknown_routes(Arg::list(exchanges)),
        CodeComment::DelayedPlugin => super::broker::plugins::unmaintained(),
        CodeComment::NeedsPlugins(types) => needs_plugins(Arg::list(types)),
        CodeComment::Unsimulated => unsimulated(),
        CodeComment::MemoryLimit => memory_limit(),
        CodeComment::Users(names) => users(Arg::list(names)),
        CodeComment::Refused(name) => refused(name),
        CodeComment::NotDeclared(about) => super::import::about(about, not_declared()),
        CodeComment::RefusedBinding(it) => refused_binding(&it.source, &it.destination),
        CodeComment::WillFail(client) => will_fail(client),
        CodeComment::Away(client) => away(client),
        CodeComment::NoQueues(name) => no_queues(name),
        CodeComment::NoSamples(name) => no_samples(name),
        CodeComment::NobodyToAsk(name) => nobody_to_ask(name),
        CodeComment::NobodyToCommit(name) => nobody_to_commit(name),
        CodeComment::NoTransactions(name) => no_transactions(name),
        CodeComment::EndlessRate(name, count) => endless_rate(name, *count),
        CodeComment::TooManyMessages(name, count) => too_many_messages(name, *count),
        CodeComment::PropertyLeftOut(name, property) => property_left_out(name, Arg::plain(property)),
        CodeComment::UserId(name) => user_id(name),
        CodeComment::OwnConnections(connection) => own_connections(connection),
        CodeComment::NotExclusive(queue) => not_exclusive(queue),
        CodeComment::DoesNotBlock(consumer) => does_not_block(consumer),
        CodeComment::UsualHeartbeat(client) => usual_heartbeat(client),
        CodeComment::BlockingWork => {
            phrase!("Stands for the work, and sends no heartbeat", "模拟处理消息，期间不发送心跳")
        }
        CodeComment::Chance => chance(),
        CodeComment::Topology(vhost) => vhost.as_ref().map_or_else(topology, topology_of),
        CodeComment::Consumer(name) => consumer(name),
        CodeComment::Producer(name) => producer(name),
        CodeComment::Sending => sending(),
        CodeComment::AtRest(time) => at_rest(seconds(*time)),
        CodeComment::Endless(time) => endless(seconds(*time)),
        CodeComment::SharedConnection(name) => shared_connection(name),
        CodeComment::MoreDeclarations => {
            phrase!("The whole program declares more.", "完整程序还有更多声明。")
        }
        CodeComment::Takes(time) => duration(*time),
        CodeComment::TakesAndBlocks(time) => takes_and_blocks(duration(*time)),
        CodeComment::RaisesUnlessConfirmed => {
            phrase!("Waits for the confirm, or raises an error.", "等待发布确认，否则抛出异常。")
        }
        CodeComment::Deprecation => deprecation(),
        CodeComment::Work => work(),
        CodeComment::Failed => failed(),
        CodeComment::Cancelled => cancelled(),
        CodeComment::Unanswered => unanswered(),
        CodeComment::UntilHandled => until_handled(),
        CodeComment::UntilReturned => until_returned(),
        CodeComment::Helper("factory") => about_factory(),
        CodeComment::Helper("say") => about_say(),
        CodeComment::Helper("table") => about_table(),
        CodeComment::Helper("oneAtATime") => about_one_at_a_time(),
        CodeComment::Helper("matches") => about_matches(),
        CodeComment::Helper("attempt") => about_attempt(),
        CodeComment::Helper("confirm") => about_confirm(),
        CodeComment::Helper("Calls" | "trackCalls") => about_calls(),
        CodeComment::Helper(_) => return None,
    })
}
