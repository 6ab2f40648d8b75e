//! The sandbox's canvas and the buttons around it.

use super::{Arg, Phrase, broker, common, page, run, scenario};
use crate::{
    broker::Fact,
    editor::{
        input::BadInput,
        sandbox::{GestureRefusal, Meaning, NoLink, Proposal},
    },
    picture::{Kind, Vertex},
    sim::NodeId,
};

catalogue! {
    pub title() { "Sandbox", "沙盒" }
    pub how_to_link() {
        "To link two nodes, drag from the dot on the right of one to the other.",
        "从节点右侧的圆点拖到另一个节点，就能把它们连起来。"
    }
    pub canvas_keys() {
        "Tab goes from node to node, and End goes past them. The question mark lists the other keys.",
        "Tab 在节点间移动，End 跳过其余节点。按问号可查看其他快捷键。"
    }
    pub views() { "Views of the run", "运行视图" }
    pub open_panel() { "Open the panel", "展开面板" }
    pub close_panel() { "Close the panel", "收起面板" }
    pub panel_height() { "Height of the panel", "面板高度" }
    pub close_inspector() { "Close the inspector", "关闭检查器" }
    pub about_broker() { "Its settings, faults, policies and users", "它的设置、故障、策略和用户" }

    pub vhost_for_new_nodes() { "Virtual host for new nodes", "新节点所在的虚拟主机" }
    pub in_vhost(vhost) { "in {vhost}", "位于{vhost}" }

    pub undo() { "Undo", "撤销" }
    pub redo() { "Redo", "重做" }
    pub arrange() { "Arrange", "自动排列" }
    pub arrange_hint() { "Lay out every node automatically", "自动排列所有节点" }
    pub zoom_in() { "Zoom in", "放大" }
    pub zoom_out() { "Zoom out", "缩小" }
    pub fit() { "Fit", "适应窗口" }
    pub find() { "Find by name", "按名字查找" }
    pub find_in_short() { "Find", "查找" }
    pub found() { "Nodes found", "找到的节点" }
    none_found() { "No node has that in its name.", "没有节点的名字包含这些字。" }
    more_found(count) { "{count} more. Type more of the name.", "还有{count}个，请再多输入一些。" }
    hidden_now(node) { "{node}, hidden now", "{node}，当前未显示" }

    pub vhost_shown() { "Virtual host shown", "显示的虚拟主机" }
    pub all_vhosts() { "All virtual hosts", "全部虚拟主机" }
    pub focus() { "Focus", "聚焦" }
    pub leave_focus() { "Show the rest", "显示其余部分" }
    relatives_of(node) { "Upstream and downstream of {node}", "{node}的上游和下游" }
    all_nodes(count) { "{count} {count|node|nodes}", "{count}个节点" }
    some_nodes(shown, all) { "{shown} of {all} nodes", "{all}个节点中的{shown}个" }
    pub from_afar() { "Zoom in, click a node, or find one by name.", "请放大、点击一个节点，或按名字查找。" }
    pub how_to_focus() { "Select a node and press Focus to see only its part.", "选中一个节点再按“聚焦”，就只看与它相关的部分。" }
    attach_producer() { "Publish here", "向这里发布" }
    attach_consumer() { "Consume here", "从这里消费" }
    adds_producer(node) { "Adds a producer that publishes to {node}", "添加一个向{node}发布消息的生产者" }
    adds_consumer(queue) { "Adds a consumer of {queue}", "添加一个消费{queue}的消费者" }
    adds_subscriber(exchange) { "Adds a consumer with a queue of its own, bound to {exchange}", "添加一个消费者，它有自己的队列并绑定到{exchange}" }

    pub selection() { "Selection", "所选内容" }
    pub connect() { "Connect to…", "连接到…" }
    pub duplicate() { "Duplicate", "创建副本" }
    pub select_several() { "Select several", "多选" }
    pub delete() { "Delete", "删除" }
    pub cancel() { "Cancel", "取消" }
    pub dismiss() { "Dismiss", "关闭提示" }

    choose_for(node) {
        "Choose a lit node to link {node} to: click it, or go to it with `Tab` and press `Enter`.",
        "选择一个亮起的节点与{node}相连：点击它，或用`Tab`移到它再按`Enter`。"
    }
    publishes(from, to) { "{from} will publish to {to}.", "{from}将发布到{to}。" }
    publishes_by_name(from, to) {
        "{from} will publish to the default exchange, with the name of {to} as its key.",
        "{from}将发布到默认交换机，并以{to}的名字作为路由键。"
    }
    binds(from, to) { "{to} will be bound to {from}.", "{to}将绑定到{from}。" }
    subscribes(queue, consumer) { "{consumer} will consume from {queue}.", "{consumer}将消费{queue}。" }
    forwards(from, to) { "{from} will publish each message that it has dealt with on to {to}.", "{from}将把处理完的每条消息继续发布到{to}。" }
    dead_letters(from, to) { "What {from} rejects, drops or lets expire will go to {to}.", "{from}中被拒绝、被丢弃或过期的消息将转到{to}。" }
    dead_letters_by_name(from, to) {
        "What {from} rejects, drops or lets expire will go to {to}, through the default exchange.",
        "{from}中被拒绝、被丢弃或过期的消息将经默认交换机转到{to}。"
    }
    awaits_replies(from, to) { "{to} will be an RPC client, and wait for its replies on {from}.", "{to}将成为 RPC 客户端，在{from}上等待回复。" }

    across_vhosts(one, other) {
        "One is in virtual host {one} and the other in {other}. Virtual hosts share nothing, and a connection is to just one, so no link can cross.",
        "一个在虚拟主机{one}，另一个在{other}。虚拟主机之间互不相通，一条连接也只属于一个虚拟主机，所以不能跨越它们连线。"
    }
    between_clients() {
        "Clients never talk to each other. One publishes to an exchange, and the other consumes from a queue.",
        "客户端之间从不直接通信：一方发布到交换机，另一方从队列消费。"
    }
    needs_queue() {
        "An exchange stores nothing, so a client cannot consume from it. Bind a queue to it, and consume from that.",
        "交换机不存储消息，客户端无法从它消费。请给它绑定一个队列，再从队列消费。"
    }
    default_exchange() {
        "The default exchange is bound to every queue by the queue's name. RabbitMQ lets nobody add or remove its bindings.",
        "默认交换机已按队列名绑定到每个队列，RabbitMQ 不允许增删它的绑定。"
    }
    already_there() { "These two are linked already.", "这两个节点已经相连。" }
    to_itself() { "Choose another node to link to.", "请选择另一个节点来连接。" }
    not_ours() { "This link comes from a policy. Change the policy to remove it.", "这条连线来自策略，要去掉它请修改策略。" }
    pub only_in_the_past() {
        "You are looking at an earlier step. This was deleted or renamed later, so it cannot be changed here.",
        "你正在查看较早的步骤。它后来被删除或改名了，所以不能在这里修改。"
    }
    pub only_in_the_run() {
        "This is here because of a method that a client sent, and is not part of the scenario. It cannot be edited, is not exported with the scenario, and Reset removes it.",
        "它来自客户端发送的方法，不属于场景，所以不能编辑，也不会随场景导出；重置后就会消失。"
    }
    pub to_the_latest_step() { "Go to the latest step", "跳到最新一步" }
    only_mentioned() {
        "This exchange was not declared here. It is drawn because a link leads to it, and goes when its links do.",
        "这个交换机不是在这里声明的，只因有连线指向它才画出来；删除这些连线，它就会消失。"
    }
    quoted(error) { "{error}.", "{error}。" }
    would_refuse(why) { "Not done, because RabbitMQ would refuse it: {why}", "未执行，因为 RabbitMQ 会拒绝：{why}" }

    cannot_change_in_place(nodes) { "RabbitMQ cannot change {nodes} in place", "RabbitMQ 不能原地修改{nodes}" }
    fixed_once_declared() {
        "The name and settings of an exchange or a queue are fixed when it is declared. The lab can delete it, declare it again, and restore its bindings and consumers.",
        "交换机和队列的名字与设置在声明时就已固定。可以删除它，重新声明，再恢复它的绑定和消费者。"
    }
    delete_queues(queues) { "Delete {queues}?", "要删除{queues}吗？" }
    comes_back_empty() { "A deleted queue can be brought back, but empty.", "删除的队列可以恢复，但恢复后是空的。" }
    messages_lost(count) { "The {count} {count|message|messages} in it will be lost.", "其中的{count}条消息会丢失。" }
    redeclare() { "Delete and declare again", "删除并重新声明" }
}

pub fn kind(kind: Kind) -> Phrase {
    match kind {
        Kind::Producer => phrase!("Producer", "生产者"),
        Kind::Exchange => phrase!("Exchange", "交换机"),
        Kind::Queue => phrase!("Queue", "队列"),
        Kind::Consumer => phrase!("Consumer", "消费者"),
    }
}

pub fn add(kind: Kind) -> Phrase {
    match kind {
        Kind::Producer => phrase!("Add producer", "添加生产者"),
        Kind::Exchange => phrase!("Add exchange", "添加交换机"),
        Kind::Queue => phrase!("Add queue", "添加队列"),
        Kind::Consumer => phrase!("Add consumer", "添加消费者"),
    }
}

pub fn kind_in(node: &Vertex, with_vhost: bool, is_shown: bool) -> Phrase {
    let what = if with_vhost { common::within(kind(node.kind), &node.vhost) } else { kind(node.kind) };
    if is_shown { what } else { hidden_now(what) }
}

pub fn focused_on(node: &NodeId) -> Phrase {
    relatives_of(name(node))
}

pub fn nodes_shown(shown: usize, all: usize) -> Phrase {
    if shown == all { all_nodes(all) } else { some_nodes(shown, all) }
}

pub fn attach(kind: Kind) -> Phrase {
    if kind == Kind::Producer { attach_producer() } else { attach_consumer() }
}

pub fn about_attach(kind: Kind, host: &NodeId) -> Phrase {
    match (kind, host) {
        (Kind::Producer, _) => adds_producer(name(host)),
        (_, NodeId::Exchange(_)) => adds_subscriber(name(host)),
        _ => adds_consumer(name(host)),
    }
}

/// Tells how many nodes were found and are not listed.
pub fn rest_found(count: usize) -> Phrase {
    if count == 0 { none_found() } else { more_found(count) }
}

fn name(node: &NodeId) -> Arg {
    common::exchange(node.name())
}

pub fn choose_target(from: &NodeId) -> Phrase {
    choose_for(name(from))
}

pub fn meaning(meaning: Meaning, from: &NodeId, to: &NodeId) -> Phrase {
    let is_reversed = meaning == Meaning::Subscribe && matches!(from, NodeId::Client(_));
    let (from, to) = if is_reversed { (name(to), name(from)) } else { (name(from), name(to)) };
    match meaning {
        Meaning::Publish => publishes(from, to),
        Meaning::PublishByName => publishes_by_name(from, to),
        Meaning::Bind => binds(from, to),
        Meaning::Subscribe => subscribes(from, to),
        Meaning::PublishOnward => forwards(from, to),
        Meaning::DeadLetter => dead_letters(from, to),
        Meaning::DeadLetterByName => dead_letters_by_name(from, to),
        Meaning::AwaitReplies => awaits_replies(from, to),
    }
}

pub fn no_link(why: &NoLink) -> Phrase {
    match why {
        NoLink::AcrossVhosts([one, other]) => across_vhosts(one, other),
        NoLink::BetweenClients => between_clients(),
        NoLink::NeedsQueue => needs_queue(),
        NoLink::DefaultExchange => default_exchange(),
        NoLink::AlreadyThere => already_there(),
        NoLink::ToItself => to_itself(),
        NoLink::OnlyInThePast => only_in_the_past(),
        NoLink::OnlyInTheRun => only_in_the_run(),
        NoLink::NotOurs => not_ours(),
    }
}

pub fn refusal(refusal: &GestureRefusal) -> Phrase {
    match refusal {
        GestureRefusal::NoLink(why) => no_link(why),
        GestureRefusal::Refused(problem) => page::not_done(scenario::problem(problem)),
        GestureRefusal::TooLong(why) => super::panel::bad_input(&BadInput::TooLong(*why)),
        GestureRefusal::NoClipboard => super::editing::no_clipboard(),
        GestureRefusal::NothingToPaste => super::editing::nothing_to_paste(),
        GestureRefusal::LeftOut => super::import::only_in_the_report(),
        GestureRefusal::OnlyMentioned => only_mentioned(),
        GestureRefusal::BrokerRefuses(step) => would_refuse(match step.event.fact().and_then(Fact::error) {
            Some(fault) => quoted(broker::error(fault)).then(broker::advice(fault)),
            None => run::narrate(step),
        }),
    }
}

/// Gives the question, what follows from a yes, and the word for that yes.
pub fn consent(proposal: &Proposal) -> [Phrase; 3] {
    let queues = Arg::list(proposal.emptied.iter().map(|queue| &queue.name));
    let loss = messages_lost(proposal.messages);
    if proposal.redeclares {
        [cannot_change_in_place(queues), fixed_once_declared().then(loss), redeclare()]
    } else {
        [delete_queues(queues), loss.then(comes_back_empty()), delete()]
    }
}
