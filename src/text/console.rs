//! The Console tab: its help, and what it says beside the words of `rabbitmqctl`.

use std::rc::Rc;

use super::{Arg, Phrase, broker, sandbox};
use crate::{
    amqp::Fault,
    broker::{Command, Fact, Refusal, UnknownName, Usage},
    editor::console::{Failure, LONGEST_LINE, MOST_COMMANDS},
    sim::ClientRegistry,
};

catalogue! {
    pub title() { "Console", "控制台" }
    pub transcript() { "Console output", "控制台输出" }
    pub line() { "rabbitmqctl command", "rabbitmqctl 命令" }
    pub welcome() {
        "Try `list_queues`, `add_vhost shop` or `help`. Lists show the current step, and changes go on the timeline.",
        "试试`list_queues`、`add_vhost shop`或`help`。列表显示当前这一步的状态，修改会记入时间轴。"
    }
    pub keys() { "Tab completes · ↑ ↓ earlier lines", "Tab 补全 · ↑ ↓ 历史命令" }
    pub more_rows(count) { "{count} more {count|row is|rows are} not shown.", "另有{count}行未显示。" }
    pub more_choices(count) { "and {count} more", "另有{count}项" }
    pub help_footer() {
        "`help COMMAND` says more, and `clear` empties the console. `-p VHOST` picks the virtual host. Quote words as in a shell.",
        "`help 命令`查看详情，`clear`清空控制台。`-p VHOST`指定虚拟主机。引号的用法与 shell 相同。"
    }
    pub columns(columns) { "Columns: {columns}", "可选的列：{columns}" }
    pub example(line) { "Example: {line}", "示例：{line}" }

    password_stays() {
        "The password stays in this console until you leave the sandbox: no scenario, save or link holds it.",
        "密码只留在这个控制台里，离开沙盒即被忘记：场景、存档和链接都不会保存它。"
    }
    clients_go() { "Its clients leave the scenario too.", "其中的客户端也一并从场景中移除。" }
    too_long(bytes) { "A line may have {bytes} bytes at most.", "一行最多{bytes}字节。" }
    too_many_commands(count) { "At most {count} commands run at a time, so none of these has run.", "一次最多运行{count}条命令，因此这些命令都没有运行。" }
    skipped() { "It has not run, because the command before `&&` failed.", "`&&`之前的命令失败了，因此这条命令没有运行。" }
    open_quote() { "A quote is not closed.", "引号没有闭合。" }
    no_vhost(vhost) { "There is no virtual host {vhost}.", "虚拟主机{vhost}不存在。" }
    no_user(user) { "There is no user {user}.", "用户{user}不存在。" }
    goes_unreported() { "The real `rabbitmqctl` does not say so, and reports success.", "真正的`rabbitmqctl`不会指出这一点，而是照常报告成功。" }
    unknown(word) { "{word} is not one of the commands that are simulated.", "{word}不在可模拟的命令之列。" }
    no_command() { "The line has no command.", "这一行没有命令。" }
    nearest(names) { "The nearest {names|is|are} {names}.", "最接近的是{names}。" }
    see_help() { "`help` lists the commands.", "`help`可列出全部命令。" }
    wrong_login() { "Authentication fails: the user or the password is wrong.", "认证失败：用户名或密码不正确。" }
    never_typed(user) {
        "Scenarios hold no passwords, so {user} has the password `guest` until you change it here.",
        "场景不保存密码，因此在这里修改之前，{user}的密码是`guest`。"
    }
    default_vhost() {
        "RabbitMQ would delete it, but a scenario always has the virtual host `/`.",
        "RabbitMQ 允许删除它，但场景中必须始终有虚拟主机`/`。"
    }
}

/// A line about each command, under the command's own name, and an example where the usage needs one.
macro_rules! manual {
    ($($name:ident { $english:literal, $chinese:literal } $($example:literal)?)*) => {
        catalogue! { $($name() { $english, $chinese })* }

        pub fn about(usage: &Usage) -> Option<(Phrase, Option<&'static str>)> {
            match usage.name {
                $(stringify!($name) => Some(($name(), None $(.or(Some(concat!(stringify!($name), " ", $example))))?)),)*
                _ => None,
            }
        }
    };
}

manual! {
    add_vhost { "Adds a virtual host, or changes the options that are given.", "添加虚拟主机，或修改给出的选项。" }
        "shop --default-queue-type quorum"
    update_vhost_metadata { "Changes a virtual host's description, tags or default type of queue.", "修改虚拟主机的描述、标签或默认队列类型。" }
        "/ --default-queue-type quorum"
    set_vhost_limits { "Limits how many connections and queues a virtual host may have.", "限制虚拟主机的连接数和队列数。" }
        r#"'{"max-connections": 10, "max-queues": 20}'"#
    clear_vhost_limits { "Lifts a virtual host's limits.", "解除虚拟主机的数量上限。" }
    delete_vhost { "Deletes a virtual host and all that is in it.", "删除虚拟主机及其中的一切。" }
    add_user { "Adds a user, with no permissions. The password is never saved.", "添加一个没有任何权限的用户。密码不会被保存。" }
        "alice secret"
    delete_user { "Deletes a user, and closes its connections.", "删除用户并关闭其连接。" }
    change_password { "Gives a user a new password, which is never saved.", "修改用户的密码。密码不会被保存。" }
    clear_password { "Takes a user's password away, so that it cannot log in.", "清除用户的密码，使其无法登录。" }
    authenticate_user { "Checks a user's password.", "验证用户的密码。" }
    set_user_tags { "Replaces a user's tags.", "替换用户的标签。" } "guest monitoring impersonator"
    set_permissions {
        "Says which names a user may configure, write to and read from, as regular expressions.",
        "用正则表达式规定用户可以配置、写入和读取哪些名字。"
    } "-p / guest '^orders' '.*' '.*'"
    set_permissions_globally { "Sets a user's permissions in every virtual host.", "设置用户在所有虚拟主机中的权限。" }
        "guest '.*' '.*' '.*'"
    clear_permissions { "Shuts a user out of a virtual host.", "撤销用户在某个虚拟主机中的权限。" }
    set_topic_permissions {
        "Limits the keys that a user may publish and bind with on a topic exchange.",
        "限制用户在主题交换机上发布和绑定时可用的键。"
    } r"guest amq.topic '^eu\.' '.*'"
    clear_topic_permissions { "Lifts those limits, on one exchange or on all.", "解除用户在某个或所有交换机上的主题权限限制。" }
    set_policy { "Gives settings to the queues and exchanges whose names match.", "为名字匹配的队列和交换机统一设置参数。" }
        r#"short '^orders' '{"max-length": 10}' --apply-to queues"#
    set_operator_policy { "Sets limits that neither policies nor arguments can loosen.", "设置策略和参数都无法放宽的上限。" }
        r#"cap '.*' '{"message-ttl": 60000}' --apply-to queues"#
    clear_policy { "Removes a policy.", "删除策略。" }
    clear_operator_policy { "Removes an operator policy.", "删除运维策略。" }
    purge_queue { "Drops a queue's ready messages.", "丢弃队列中的就绪消息。" }
    delete_queue { "Deletes a queue with its messages.", "删除队列及其中的消息。" }
    close_all_connections { "Closes the connections to one virtual host, or to all.", "关闭某个或所有虚拟主机的连接。" }
        "'planned maintenance' --global"
    close_all_user_connections { "Closes a user's connections.", "关闭某个用户的所有连接。" }
    list_vhosts { "Lists the virtual hosts.", "列出虚拟主机。" }
    list_vhost_limits { "Lists the limits of one virtual host, or of all.", "列出某个或所有虚拟主机的数量上限。" }
    list_users { "Lists the users and their tags.", "列出用户及其标签。" }
    list_permissions { "Lists who may do what in a virtual host.", "列出虚拟主机中各用户的权限。" }
    list_topic_permissions { "Lists the topic permissions in a virtual host.", "列出虚拟主机中的主题权限。" }
    list_user_permissions { "Lists a user's permissions.", "列出某个用户的权限。" }
    list_user_topic_permissions { "Lists a user's topic permissions.", "列出某个用户的主题权限。" }
    list_policies { "Lists the policies.", "列出策略。" }
    list_operator_policies { "Lists the operator policies.", "列出运维策略。" }
    list_exchanges { "Lists the exchanges.", "列出交换机。" }
    list_queues { "Lists the queues.", "列出队列。" } "name messages_ready messages_unacknowledged"
    list_bindings { "Lists the bindings.", "列出绑定。" }
    list_consumers { "Lists the consumers.", "列出消费者。" }
    list_connections { "Lists the connections.", "列出连接。" }
    list_channels { "Lists the channels.", "列出信道。" }
}

/// Tells what a command has done, where the narration does not say.
pub fn consequence(command: &Command) -> Option<Phrase> {
    let told = || broker::narrate(&Fact::Administered(Rc::new(command.clone())), &ClientRegistry::default());
    match command {
        Command::List(_)
        | Command::Authenticate { .. }
        | Command::PurgeQueue { .. }
        | Command::DeleteQueue { .. }
        | Command::CloseConnections { .. }
        | Command::SetPassword { password: None, .. } => None,
        Command::AddUser { .. } | Command::SetPassword { .. } => Some(password_stays()),
        Command::DeleteVhost { .. } => Some(told().then(clients_go())),
        _ => Some(told()),
    }
}

/// Warns of a command that succeeds although it names something that does not exist.
pub fn unknown_name(unknown: &UnknownName) -> Phrase {
    let what = match unknown {
        UnknownName::Vhost(vhost) => no_vhost(vhost),
        UnknownName::User(user) => no_user(user),
    };
    what.then(goes_unreported())
}

pub fn failure(failure: &Failure) -> Phrase {
    match failure {
        Failure::TooLong => too_long(LONGEST_LINE),
        Failure::TooManyCommands => too_many_commands(MOST_COMMANDS),
        Failure::Skipped => skipped(),
        Failure::OpenQuote => open_quote(),
        Failure::UnknownCommand(word, _) if word.is_empty() => no_command().then(see_help()),
        Failure::UnknownCommand(word, near) if near.is_empty() => unknown(Arg::code(word)).then(see_help()),
        Failure::UnknownCommand(word, near) => {
            unknown(Arg::code(word)).then(nearest(Arg::list(near.iter().map(|name| Arg::code(name)))))
        }
        Failure::Refused(Refusal::Fault(fault)) if **fault == Fault::login_refused() => wrong_login(),
        Failure::Refused(refusal) => broker::refusal(refusal),
        Failure::PasswordNeverTyped(user) => wrong_login().then(never_typed(user)),
        Failure::Unfit(refusal) => sandbox::refusal(refusal),
        Failure::AfterLaterEdits(cause) => {
            super::page::change_follows_later_edits().then(self::failure(cause))
        }
        Failure::NoServer => super::live::not_sent(),
        Failure::PresentUnknown => super::live::present_unknown(),
        Failure::OnlyTheServerKnows => super::live::only_the_server_knows(),
        Failure::DefaultVhost => default_vhost(),
    }
}
