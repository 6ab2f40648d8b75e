//! The import report.

use super::{Arg, Phrase, common::key, scenario::part};
use crate::{
    amqp::{Address, Name},
    broker::PolicyTier,
    sim::{About, Note, NoteKind, PartId, Scenario},
};

catalogue! {
    pub other_kind(line, column) {
        "line {line}, column {column}: this JSON is neither a scenario, which has a `version` number, nor RabbitMQ definitions, which have `exchanges`, `queues` or `bindings`",
        "第{line}行第{column}列：这段 JSON 既不是场景（应有数字`version`），也不是 RabbitMQ 定义（应有`exchanges`、`queues`或`bindings`）"
    }
    pub report() { "Import report", "导入报告" }
    pub report_with_count(count) { "Report ({count})", "报告（{count}）" }
    pub read_the_report() { "Read the report", "查看报告" }
    pub about_the_report() {
        "Where this differs from the file that was imported. What was left out is drawn dashed.",
        "这里列出与所导入文件不同的地方。未载入的内容用虚线画出。"
    }
    pub clear() { "Clear the report and its marks", "清除报告及其标记" }
    pub more(count) { "And {count} more.", "另有{count}项。" }
    pub only_in_the_report() {
        "The import left this out. It is drawn until you declare what is missing, or clear the report.",
        "它在导入时未被载入。在你声明缺少的内容或清除报告之前，它会一直画在这里。"
    }
    pub invitation() {
        "Import, drop or paste your broker's `definitions.json`. The file does not leave your browser.",
        "导入、拖入或粘贴 Broker 的`definitions.json`。文件不会离开你的浏览器。"
    }
    pub stays_here() { "The file does not leave your browser.", "文件不会离开你的浏览器。" }
    pub pasted() { "Pasted text", "粘贴的文本" }
    pub definitions() { "Definitions", "定义文件" }
    pub about_definitions() { "The topology, for RabbitMQ to import", "可供 RabbitMQ 导入的拓扑" }
    loaded(exchanges, queues, bindings, policies, vhosts) {
        "Imported {exchanges} {exchanges|exchange|exchanges}, {queues} {queues|queue|queues}, {bindings} {bindings|binding|bindings} and {policies} {policies|policy|policies}, in {vhosts} virtual {vhosts|host|hosts}.",
        "已导入{vhosts}个虚拟主机，共{exchanges}个交换机、{queues}个队列、{bindings}个绑定和{policies}个策略。"
    }
    count_left_out(count) { "{count} {count|thing does|things do} not add up.", "有{count}处对不上。" }
    count_unsimulated(count) { "{count} {count|thing is|things are} not simulated.", "有{count}处没有模拟。" }
    count_refused(count) {
        "{count} {count|thing|things} would make a new RabbitMQ refuse the file.",
        "有{count}处会让新装的 RabbitMQ 拒绝这个文件。"
    }
    pub refused_by_rabbitmq() { "RabbitMQ would refuse the file", "RabbitMQ 会拒绝这个文件" }
    pub left_out() { "Does not add up", "对不上的内容" }
    pub unsimulated() { "Not simulated", "没有模拟的内容" }
    pub good_to_know() { "Good to know", "其他说明" }

    the_file() { "the file", "文件" }
    parameter(name, vhost) { "parameter {name} in virtual host {vhost}", "虚拟主机{vhost}中的参数{name}" }
    pub with_key(binding, key) { "{binding}, with {key}", "{binding}（{key}）" }
    noted(subject, remark) { "{^subject}: {remark}", "{subject}：{remark}" }

    malformed(section, line, column, cause) {
        "the entry of {section} at line {line}, column {column} is left out: {cause}.",
        "{section}中位于第{line}行第{column}列的条目未载入：{cause}。"
    }
    refused(error) { "left out, as RabbitMQ refuses it: {error}", "未载入，因为 RabbitMQ 会拒绝它：{error}" }
    no_exchange(name) { "left out, as there is no exchange {name}.", "未载入，因为交换机{name}不存在。" }
    no_queue(name) { "left out, as there is no queue {name}.", "未载入，因为队列{name}不存在。" }
    no_user() { "has permissions but is not declared, so they are left out.", "有权限却没有声明，所以这些权限未载入。" }
    bad_pattern(pattern) {
        "the pattern {pattern} is malformed, or more than the lab can match, so what it belongs to is left out.",
        "正则表达式{pattern}有误，或超出了这里能匹配的范围，所以用到它的条目未载入。"
    }
    bad_policy(key) { "left out, as RabbitMQ does not take {key}, or not with this value.", "未载入，因为 RabbitMQ 不接受{key}，或不接受它的值。" }
    bad_setting(key) { "RabbitMQ does not take its {key}, which is left out.", "RabbitMQ 不接受它的{key}，该项未载入。" }
    empty_policy() { "left out, as its definition is empty.", "未载入，因为它的定义是空的。" }
    reserved() { "left out, as RabbitMQ skips names that have `amq.` at the start.", "未载入，因为 RabbitMQ 会跳过以`amq.`开头的名字。" }
    first_counts() { "comes twice, with different settings. The first counts.", "出现了两次且设置不同，以第一次为准。" }
    last_counts() { "comes twice, with different settings. The last counts.", "出现了两次且设置不同，以最后一次为准。" }
    hash_order() {
        "which queue a key goes to depends on the order of binding, which an export does not keep. The lab binds in the file's order, as RabbitMQ's import usually does. For a broker that was set up otherwise, put the bindings in the order of `rabbitmq-diagnostics consistent_hash_exchange_ring_state`.",
        "一个键去往哪个队列取决于绑定的先后，而导出的文件不保留这个顺序。这里按文件中的顺序绑定，RabbitMQ 导入时通常也是如此。如果 Broker 不是这样建立的，请按`rabbitmq-diagnostics consistent_hash_exchange_ring_state`给出的顺序排列绑定。"
    }
    unknown_type(kind) {
        "its type {kind} is not built into the lab, so where it sends a message cannot be known.",
        "这里没有它的类型{kind}，所以无法得知它把消息发往哪里。"
    }
    stream() { "a stream.", "它是流（stream）。" }
    shovel() { "a shovel, which moves no message here. Its addresses are not kept.", "它是 shovel，在这里不会搬运消息，它的地址也没有保留。" }
    shovel_end(shovel) { "the shovel {shovel} names it, and may move messages from or to it.", "shovel {shovel}提到了它，可能会从它搬出或向它搬入消息。" }
    federation() { "a federation upstream, from which no message comes here. Its addresses are not kept.", "它是 federation 的上游，在这里不会有消息从它而来，它的地址也没有保留。" }
    federated() { "a policy federates it, but no message comes from another broker here.", "有策略为它启用了 federation，但在这里不会有消息来自别的 Broker。" }
    other_parameter(kind) { "the setting {kind} does nothing here, and is not kept.", "设置{kind}在这里不起作用，也没有保留。" }
    limits() { "its limits on connections, channels or queues do nothing here.", "它对连接、信道或队列的数量限制在这里不起作用。" }
    inert_keys(keys) {
        "{keys} {keys|does|do} nothing here, and RabbitMQ without plugins would refuse the policy. The rest of it applies.",
        "{keys}在这里不起作用，没有插件的 RabbitMQ 会拒绝这个策略。它的其余部分照常生效。"
    }
    line_break() { "its name has a line break, and it is simulated without that.", "它的名字里有换行符，模拟时会去掉。" }
    mirroring(keys) {
        "RabbitMQ 4 has no mirrored queues, and refuses {keys}. As on 3.13, the rest of the policy applies here, but `ha-mode` keeps it off quorum queues and streams.",
        "RabbitMQ 4 没有镜像队列，会拒绝{keys}。和 3.13 一样，策略的其余部分在这里照常生效，但`ha-mode`使它不作用于仲裁队列和流。"
    }
    internal_omitted() {
        "has bindings but is not in the file, as `rabbitmqctl export_definitions` leaves out internal exchanges. Where it sends a message cannot be known. The management UI's export has them.",
        "有绑定却不在文件里，因为`rabbitmqctl export_definitions`不导出内部交换机，所以无法得知它把消息发往哪里。管理界面导出的文件里有内部交换机。"
    }
    bad_hash() {
        "its `password_hash` is not in base64. Make one with `rabbitmqctl hash_password`.",
        "它的`password_hash`不是 base64。可以用`rabbitmqctl hash_password`生成。"
    }
    two_passwords() { "has both `password` and `password_hash`, and may have only one.", "同时有`password`和`password_hash`，只能有其中一个。" }
    no_tags() { "has no `tags`. For none, write an empty list.", "没有`tags`。即使没有标签，也要写一个空列表。" }
    null(field) { "RabbitMQ's import takes no `null` for {field}, or within it.", "RabbitMQ 导入时不接受{field}为`null`或含有`null`。" }
    no_vhost_field(sections) {
        "entries of {sections} have no `vhost`, and are put in `/` here. A file for a whole broker needs it in each.",
        "{sections}中有条目没有`vhost`，在这里归入`/`。针对整个 Broker 的文件里，每个条目都必须有它。"
    }
    no_users_at_boot() {
        "it has no users. A running broker imports it well, but one that loads it as it first starts makes no `guest`, so nobody can log in.",
        "其中没有用户。导入到运行中的 Broker 没有问题，但 Broker 若在首次启动时加载它，就不会创建`guest`，谁也无法登录。"
    }
    no_vhost_at_boot() {
        "it uses the virtual host `/` and does not list it. A running broker imports it well, but one that loads it as it first starts has no `/`, and does not start.",
        "它用到虚拟主机`/`却没有列出。导入到运行中的 Broker 没有问题，但 Broker 若在首次启动时加载它，就会因为没有`/`而无法启动。"
    }
    assumed(field, value) { "{field} is taken to be {value}. RabbitMQ's import needs it written so.", "{field}按{value}处理。RabbitMQ 导入时需要明确这样写。" }
    keyless() {
        "has no `routing_key`, and is given the empty one. RabbitMQ's import would make a binding that no key matches.",
        "没有`routing_key`，按空键处理。RabbitMQ 导入时会生成一个任何键都不匹配的绑定。"
    }
    unlisted() { "is used but not listed, and has been added. RabbitMQ needs it to be there already.", "被用到却没有列出，已自动添加。RabbitMQ 要求它事先存在。" }
    moved_to_default(vhost) { "an export of virtual host {vhost} alone, which is `/` here.", "它只导出了虚拟主机{vhost}，在这里对应`/`。" }
    ignored(fields) { "{fields} {fields|is|are} ignored, as by RabbitMQ's import.", "{fields}被忽略，RabbitMQ 导入时也是如此。" }
    redacted() { "what looked like a password or a login has been taken out of it.", "其中像是密码或登录信息的内容已被去除。" }
    redacted_binding() {
        "a secret was taken out of it for good, so what it matches cannot be known. Import the broker's definitions again.",
        "其中的机密已被彻底去除，所以无法得知它匹配什么。请重新导入 Broker 的定义文件。"
    }
    secret_hidden() { "what looked like a secret is hidden, so exports leave it out.", "其中像是机密的内容已隐藏，所以导出时不包含它。" }
    still_matches() { "A message with the real value still matches.", "带有真实值的消息仍然能够匹配。" }
    cleared() { "its report has been cleared.", "它的报告已被清除。" }
    cluster_label(name) { "its {name} is not kept.", "其中的{name}没有保留。" }
    passwords() { "its passwords and hashes are not kept. Clients log in without them.", "其中的密码和哈希没有保留，客户端登录时不需要它们。" }
}

/// Tells what an import has brought, and what it has not.
pub fn summary(scenario: &Scenario, report: &[&Note]) -> Phrase {
    let Scenario { exchanges, queues, bindings, policies, .. } = scenario;
    let count = |is: fn(&Note) -> bool| Some(report.iter().filter(|it| is(it)).count()).filter(|it| *it > 0);
    // The lab always has the default virtual host, though the file may not.
    let is_in_use = |vhost: &Name| {
        scenario.vhosts.iter().any(|it| it.name == *vhost)
            || exchanges.iter().any(|it| it.vhost == *vhost)
            || queues.iter().any(|it| it.vhost == *vhost)
    };
    let vhosts = scenario.vhost_names().filter(is_in_use).count().max(1);
    loaded(exchanges.len(), queues.len(), bindings.len(), policies.len(), vhosts)
        .then(count(|it| it.kind.is_fault()).map(count_left_out))
        .then(count(Note::stops_an_import).map(count_refused))
        .then(count(|it| it.kind.is_unsimulated()).map(count_unsimulated))
        .then(stays_here())
}

pub fn note(note: &Note) -> Phrase {
    about(&note.about, remark(note))
}

/// Puts what a sentence is about before the sentence.
pub(super) fn about(about: &About, sentence: Phrase) -> Phrase {
    noted(subject(about), sentence)
}

fn subject(about: &About) -> Phrase {
    match about.clone() {
        About::File => the_file(),
        About::Parameter(Address { vhost, name }) => parameter(&name, &vhost),
        About::Vhost(name) => part(&PartId::Vhost(name)),
        About::User(name) => part(&PartId::User(name)),
        About::Policy(address) => part(&PartId::Policy(PolicyTier::User, address)),
        About::Node(node) => part(&node.into()),
        About::Binding(it) if it.routing_key.is_empty() => part(&it.id()),
        About::Binding(it) => with_key(part(&it.id()), key(&it.routing_key)),
    }
}

fn remark(Note { kind, about, details }: &Note) -> Phrase {
    let detail = |place: usize| details.get(place).cloned().unwrap_or_default();
    let (code, plain) = (|place| Arg::code(&detail(place)), |place| Arg::plain(&detail(place)));
    let all = || Arg::list(details.iter().map(|it| Arg::code(it)));
    match kind {
        NoteKind::Malformed => malformed(code(0), plain(1), plain(2), super::json::mistake(&detail(3))),
        NoteKind::Refused => refused(code(0)),
        NoteKind::NoExchange => no_exchange(&detail(0)),
        NoteKind::NoQueue => no_queue(&detail(0)),
        NoteKind::NoUser => no_user(),
        NoteKind::BadPattern => bad_pattern(code(0)),
        NoteKind::BadSetting if matches!(about, About::Policy(_)) => bad_policy(code(0)),
        NoteKind::BadSetting => bad_setting(code(0)),
        NoteKind::EmptyPolicy => empty_policy(),
        NoteKind::Reserved => reserved(),
        NoteKind::Repeated if matches!(about, About::Node(_)) => first_counts(),
        NoteKind::Repeated => last_counts(),
        NoteKind::HashOrder => hash_order(),
        NoteKind::UnknownType => unknown_type(code(0)),
        NoteKind::Stream => stream(),
        NoteKind::Shovel => shovel(),
        NoteKind::ShovelEnd => shovel_end(&detail(0)),
        NoteKind::Federation => federation(),
        NoteKind::Federated => federated(),
        NoteKind::Parameter => other_parameter(code(0)),
        NoteKind::Limits => limits(),
        NoteKind::InertKeys => inert_keys(all()),
        NoteKind::LineBreak => line_break(),
        NoteKind::Mirroring => mirroring(all()),
        NoteKind::InternalOmitted => internal_omitted(),
        NoteKind::BadHash => bad_hash(),
        NoteKind::TwoPasswords => two_passwords(),
        NoteKind::NoTags => no_tags(),
        NoteKind::Null => null(code(0)),
        NoteKind::NoVhostField => no_vhost_field(all()),
        NoteKind::NoUsersAtBoot => no_users_at_boot(),
        NoteKind::NoVhostAtBoot => no_vhost_at_boot(),
        NoteKind::Assumed => assumed(code(0), code(1)),
        NoteKind::Keyless => keyless(),
        NoteKind::Unlisted => unlisted(),
        NoteKind::MovedToDefault => moved_to_default(&detail(0)),
        NoteKind::Ignored => ignored(all()),
        NoteKind::Redacted if matches!(about, About::Binding(_)) => redacted_binding(),
        NoteKind::Redacted => redacted(),
        NoteKind::SecretHidden => {
            secret_hidden().then(matches!(about, About::Binding(_)).then(still_matches))
        }
        NoteKind::ClusterLabel => cluster_label(code(0)),
        NoteKind::Passwords => passwords(),
        NoteKind::Cleared => cleared(),
    }
}
