//! What `amqp-lab serve` says in the terminal, and to requests that it refuses.

use std::net::SocketAddr;

use super::{Arg, Phrase, rejection::rejected, run};
use crate::{
    amqp::Name,
    live::server::{GateRefusal, LoginRefusal, MOST_BYTES_HELD, MOST_CONNECTIONS, Notice, Tally},
    sim::Event,
};

catalogue! {
    pub broker_at(address) { "Connect your programs to {address}", "程序请连接到{address}" }
    pub page_at(address) { "Watch them at {address}", "在浏览器里观察：{address}" }
    pub no_production_broker(version) {
        "AMQP Lab answers as RabbitMQ {version} does. It keeps nothing on disk, and is no production broker. Ctrl-C stops it.",
        "AMQP Lab 按 RabbitMQ {version}的方式应答。它不在磁盘上保存任何内容，不能用于生产环境。按 Ctrl-C 停止。"
    }
    pub open_to_others() {
        "Other machines can connect, and nothing is encrypted. They cannot use `guest`, and their browsers need the token above.",
        "其他机器也能连接，且通信没有加密。它们不能使用`guest`，浏览器还需要上面的令牌。"
    }
    pub use_own_address() {
        "On those machines, put this one's IP address in the two addresses.",
        "在那些机器上，请把这两个地址里的主机换成本机的 IP 地址。"
    }
    pub no_page() {
        "This amqp-lab was built without its page. To get it, run `./dev live` in a clone of AMQP Lab, or give `--site` the folder that `./dev build` makes there.",
        "这个 amqp-lab 在构建时没有包含页面。请在 AMQP Lab 的源码目录里运行`./dev live`，或者把`./dev build`生成的目录传给`--site`。"
    }
    pub stopped() { "The broker has stopped, and all that it held is gone.", "Broker 已停止，其中的内容都已丢弃。" }

    pub clients_left_out() {
        "The scenario's producers and consumers are left out, with their exclusive queues. Your programs take their place.",
        "场景里的生产者、消费者及其独占队列不会启动，由你的程序来代替。"
    }
    pub not_all_taken() { "The broker has not taken all of the file:", "文件中有些内容没有被 Broker 采用：" }
    pub listed(item) { "- {item}", "- {item}" }
    pub more_problems(count) { "And {count} more, which `amqp-lab lint` lists.", "还有{count}处，可以用`amqp-lab lint`列出。" }

    pub port_in_use(port, flag) {
        "port {port} is in use, most likely by RabbitMQ or by another amqp-lab. Stop that, or choose another port with {flag}",
        "端口{port}已被占用，多半是 RabbitMQ 或另一个 amqp-lab。请先停掉它，或者用{flag}换一个端口"
    }
    pub cannot_listen(address, cause, flag) {
        "cannot listen on {address}: {cause}. Check `--host` and {flag}",
        "无法监听{address}：{cause}。请检查`--host`和{flag}"
    }
    pub unknown_host(host) {
        "`--host` takes an address or a name of this machine, with no port, and {host} is neither",
        "`--host`应当是本机的地址或名称，不带端口，而{host}不是"
    }
    pub cannot_start(cause) { "cannot start the server: {cause}", "无法启动服务器：{cause}" }
    pub not_a_site() {
        "there is no index.html in it. `--site` takes the `dist` folder that `./dev build` makes",
        "其中没有 index.html。`--site`需要的是`./dev build`生成的`dist`目录"
    }
    pub cannot_accept(cause) {
        "New connections have to wait: {cause}. If that is a lack of files, raise `ulimit -n`.",
        "新的连接只能等待：{cause}。如果是文件描述符不够用，请调高`ulimit -n`。"
    }
    pub lines_left_out(count) {
        "{count} {count|line is|lines are} left out here, because the output was not being read.",
        "输出一度无人读取，这里略去了{count}行。"
    }

    flood(published, delivered, acked) {
        "In the last second: {published} published, {delivered} delivered, {acked} acknowledged.",
        "过去一秒：发布{published}条，投递{delivered}条，确认{acked}条。"
    }
    unroutable(count) { "{count} reached no queue.", "有{count}条没有到达任何队列。" }
    steps_left_out(count) { "{count} {count|step is|steps are} not shown.", "有{count}步没有显示。" }
    errors_left_out(count) { "{count} more {count|error is|errors are} not shown.", "另有{count}个错误没有显示。" }
    too_many_connections(peer, most) {
        "The connection from {peer} is turned away, because {most} are open. A program should open one, and keep it.",
        "已有{most}个连接，来自{peer}的连接被拒绝。程序应当只建立一个连接，并一直使用它。"
    }
    holds_too_much(peer, megabytes) {
        "The connection from {peer} is closed, because the messages that programs have begun and not finished take more than {megabytes} MB.",
        "来自{peer}的连接被关闭：各程序已开始发送却未发完的消息超过了{megabytes} MB。"
    }
    action_refused() { "A page asked for something that a live broker does not do.", "页面请求了一个实时 Broker 不支持的操作。" }

    login_refused(user, peer) { "{user} cannot log in from {peer}.", "{user}无法从{peer}登录。" }
    unknown_user() {
        "There is no such user. Use `guest`, or add the user with `add_user` in the page's console.",
        "没有这个用户。请使用`guest`，或者在页面的控制台里用`add_user`添加。"
    }
    password_cleared() { "Its password has been cleared.", "它的密码已被清除。" }
    wrong_password() { "The password is wrong.", "密码不对。" }
    not_the_default_password() {
        "The password is wrong. This user was given none here, and so has the password `guest`.",
        "密码不对。这个用户在这里没有设置过密码，所以密码是`guest`。"
    }
    guest_from_elsewhere() {
        "The user `guest` and the password `guest` work only on this machine. Add a user with a password of its own.",
        "用户`guest`和密码`guest`只能在本机使用。请添加一个有自己密码的用户。"
    }

    foreign_host() {
        "AMQP Lab does not answer under this name. Use `localhost`, an IP address, or the name that `--host` was given.",
        "AMQP Lab 不响应这个主机名。请使用`localhost`、IP 地址，或者传给`--host`的名称。"
    }
    foreign_origin() { "Only the page that this broker serves may talk to it.", "只有这个 Broker 自己提供的页面才能访问它。" }
    no_token() {
        "From another machine, use the address with the token, which `amqp-lab serve` printed as it started.",
        "从其他机器访问时，请使用`amqp-lab serve`启动时显示的、带令牌的地址。"
    }
    pub no_such_file() { "AMQP Lab has no such file.", "AMQP Lab 没有这个文件。" }
    pub no_management_api() {
        "This is AMQP Lab, which has no management API. Declare things over AMQP, start it with a definitions file, or use the console in its page.",
        "这里是 AMQP Lab，没有管理 API。请通过 AMQP 声明，或在启动时给它一个定义文件，或使用页面里的控制台。"
    }
}

fn peer(address: &SocketAddr) -> Arg {
    Arg::plain(&address.to_string())
}

pub fn notice(notice: &Notice) -> Phrase {
    match notice {
        Notice::Step(step) => run::narrate(step).then(body_sent(&step.event)),
        Notice::Flood(tally) => summary(tally),
        Notice::Rejected(address, why) => rejected(&address.to_string(), why),
        Notice::LoginRefused { peer: address, user, why } => login_failure(user, peer(address), *why),
        Notice::TooManyConnections(address) => too_many_connections(peer(address), MOST_CONNECTIONS),
        Notice::HoldsTooMuch(address) => holds_too_much(peer(address), MOST_BYTES_HELD >> 20),
        Notice::ActionRefused => action_refused(),
    }
}

fn summary(tally: &Tally) -> Phrase {
    let if_any = |count: u64| (count > 0).then_some(count);
    flood(tally.published, tally.delivered, tally.acked)
        .then(if_any(tally.unroutable).map(unroutable))
        .then(if_any(tally.steps_left_out).map(steps_left_out))
        .then(if_any(tally.errors_left_out()).map(errors_left_out))
}

fn login_failure(user: &Name, peer: Arg, why: LoginRefusal) -> Phrase {
    login_refused(user, peer).then(match why {
        LoginRefusal::UnknownUser => unknown_user(),
        LoginRefusal::PasswordCleared => password_cleared(),
        LoginRefusal::WrongPassword => wrong_password(),
        LoginRefusal::NotTheDefaultPassword => not_the_default_password(),
        LoginRefusal::GuestFromElsewhere => guest_from_elsewhere(),
    })
}

pub fn visit_refused(why: GateRefusal) -> Phrase {
    match why {
        GateRefusal::ForeignHost => foreign_host(),
        GateRefusal::ForeignOrigin => foreign_origin(),
        GateRefusal::NoToken => no_token(),
    }
}

catalogue! {
    its_body(body) { "Its body: {body}", "消息体：{body}" }
}

/// The terminal has no message to click on, so it tells the body as that is published.
fn body_sent(event: &Event) -> Option<Phrase> {
    let Event::Sent { messages, .. } = event else { return None };
    messages.first().filter(|it| !it.body.is_empty()).map(|it| its_body(super::body::line(&it.body)))
}
