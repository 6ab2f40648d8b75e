//! The broker's own settings: virtual hosts, users and policies.

use crate::{broker::PolicyTier, text::Phrase};

catalogue! {
    pub title() { "Broker", "Broker" }
    pub restart() { "Restart broker", "重启 Broker" }
    pub redeclare() { "Declare again", "重新声明" }
    pub restart_help() {
        "A restart closes every connection. It loses queues that are not durable, and messages in classic queues that are not persistent. Exchanges stay, durable or not.",
        "重启会关闭所有连接，非持久化的队列和经典队列中非持久化的消息会丢失；交换机无论是否持久化都会保留。"
    }
    pub redeclare_help() {
        "Declare again brings back missing exchanges, queues and bindings.",
        "“重新声明”可恢复缺失的交换机、队列和绑定。"
    }
    pub reconnect_help(count) { "{count} {count|client is|clients are} down:", "有{count}个客户端已断开：" }

    pub vhosts() { "Virtual hosts", "虚拟主机" }
    pub new_vhost() { "New virtual host", "新虚拟主机" }
    pub add_vhost() { "Add virtual host", "添加虚拟主机" }
    pub vhosts_help() {
        "Each has its own exchanges and queues. Removing one removes all that is in it.",
        "每个虚拟主机都有自己的交换机和队列；移除它会一并移除其中的一切。"
    }
    pub users() { "Users and permissions", "用户与权限" }
    pub new_user() { "New user", "新用户" }
    pub add_user() { "Add user", "添加用户" }
    pub users_help() {
        "Permissions are regular expressions. They apply to a client that logs in as the user.",
        "权限是正则表达式，只对以该用户登录的客户端生效。"
    }
    pub may_use(vhost) { "May use {vhost}", "可以使用{vhost}" }
    pub topic_permissions() { "Topic permissions", "主题权限" }
    pub topic_permission(number) { "Topic permission {number}", "主题权限{number}" }
    pub add_topic_permission() { "Add topic permission", "添加主题权限" }
    pub policies() { "Policies", "策略" }
    pub new_policy() { "New policy", "新策略" }
    pub add_policy() { "Add policy", "添加策略" }
    pub policies_help() {
        "A policy changes queues and exchanges in place, which arguments cannot.",
        "策略可以原地修改队列和交换机，参数则做不到。"
    }
    user_tier() { "policy", "策略" }
    operator_tier() { "operator policy", "运维策略" }
}

captions! {
    max_connections { "`max-connections`", "`max-connections`"; "A client that would be one more is refused. Empty is no limit.", "超出这个数的连接会被拒绝，留空即不限制。" }
    max_queues { "`max-queues`", "`max-queues`"; "No queue can be declared past this number. Empty is no limit.", "达到这个数后就不能再声明队列，留空即不限制。" }
    version { "RabbitMQ version", "RabbitMQ 版本"; "Changing it starts the run again. On 4.2, Findings lists what 4.3 refuses.", "更换版本后，运行从头开始。在 4.2 上，“检查结果”会列出 4.3 不再接受的内容。" }
    seed { "Seed", "随机种子"; "The same seed gives the same random choices.", "种子相同，随机的结果就相同。" }
    memory_limit {
        "Memory alarm at (messages)", "内存告警上限（条）";
        "When the broker holds this many, it blocks publishers until half are gone. Each copy counts, and so does each full kilobyte.",
        "Broker 持有的消息达到这个数时会阻塞发布者，直到降至一半。每个副本算一条，每满 1 KB 再算一条。"
    }
    description { "Description", "描述"; "A note for people.", "给人看的备注。" }
    tags { "Tags", "标签"; "With commas between them. They change nothing for clients.", "用逗号分隔，对客户端没有影响。" }
    user_tags { "Tags", "标签"; "With commas between them. Only `impersonator` matters to clients: it allows any `user_id`.", "用逗号分隔。只有`impersonator`对客户端有影响：它允许使用任意`user_id`。" }
    default_queue_type { "Default queue type", "默认队列类型"; "For queues that are declared from now on without `x-queue-type`.", "用于此后声明且未设置`x-queue-type`的队列。" }
    configure { "`configure`", "`configure`"; "What it may declare and delete.", "可以声明和删除哪些资源。" }
    write { "`write`", "`write`"; "What it may publish to, and bind as a destination.", "可以向哪些交换机发布，以及把哪些资源作为绑定的目标。" }
    read { "`read`", "`read`"; "What it may consume or purge, and bind as a source.", "可以消费或清空哪些队列，以及把哪些交换机作为绑定的源。" }
    topic_exchange { "Exchange", "交换机"; "The topic exchange whose keys are limited.", "要限制路由键的 topic 交换机。" }
    topic_write { "`write`", "`write`"; "The keys that it may publish with.", "发布时可以使用的路由键。" }
    topic_read { "`read`", "`read`"; "The keys that it may bind with.", "绑定时可以使用的绑定键。" }
    tier { "Kind", "种类"; "One of each kind applies at most. An operator policy tightens the other.", "每种最多生效一条；运维策略会收紧普通策略。" }
    pattern { "Pattern", "匹配模式"; "A regular expression over names.", "用来匹配名字的正则表达式。" }
    apply_to { "Apply to", "应用于"; "What it is tried on.", "它针对哪些对象。" }
    priority { "Priority", "优先级"; "Of the policies that match, only the highest applies.", "匹配的策略中只有优先级最高的生效。" }
}

pub fn tier_name(tier: PolicyTier) -> Phrase {
    if tier == PolicyTier::User { user_tier() } else { operator_tier() }
}
