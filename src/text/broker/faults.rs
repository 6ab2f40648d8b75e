//! What each of RabbitMQ's errors means, and how to fix it.

use super::plugins;
use crate::{
    amqp::{ArgumentFault, Deprecated, Fault, Resource, Setting},
    text::{Arg, Phrase},
};

catalogue! {
    login() {
        "The user name or the password is wrong, or `guest` has come from another machine. Correct them, or make the user with `add_user`.",
        "用户名或密码不对，或者`guest`来自别的机器。请改正，或用`add_user`创建这个用户。"
    }
    no_vhost() {
        "Connecting does not create a virtual host. Check its spelling (in a URL, `/` is `%2F`), or make it with `add_vhost`.",
        "连接不会创建虚拟主机。请检查拼写（在 URL 里`/`要写成`%2F`），或用`add_vhost`创建它。"
    }
    no_access() {
        "Give the user permissions in this virtual host (Users and permissions, or `set_permissions`). No tag replaces them.",
        "请在“用户与权限”里或用`set_permissions`给用户授予这个虚拟主机的权限，任何标签都不能代替权限。"
    }
    lacks_right(right) {
        "The {right} pattern of the user's permissions must match this name. Widen it (Users and permissions, or `set_permissions`).",
        "用户权限中的{right}正则必须匹配这个名字，请在“用户与权限”里或用`set_permissions`放宽它。"
    }
    lacks_any_right() {
        "Since RabbitMQ 4.3 even a passive declaration takes a right to the name: `configure`, `write` or `read`, whichever.",
        "从 RabbitMQ 4.3 起，被动声明也需要对这个名字有权限，`configure`、`write`、`read`任意一种即可。"
    }
    lacks_key(right) {
        "The {right} pattern of the user's topic permissions must match this key. Widen it with `set_topic_permissions`.",
        "用户主题权限中的{right}正则必须匹配这个键，请用`set_topic_permissions`放宽它。"
    }
    untick_declares() {
        "If the client only has to publish or consume, untick “Declares what it uses” under its “Connection and login” instead.",
        "如果这个客户端只需要发布或消费，也可以在它的“连接与登录”里取消勾选“自行声明所用资源”。"
    }
    forced() { "The client did nothing wrong. It has to connect again.", "客户端并没有做错什么，需要重新连接。" }
    foreign_argument(argument) { "{argument} belongs to another type of queue. Leave it out.", "{argument}属于另一种队列类型，请去掉它。" }
    queue_type() { "The types are `classic`, `quorum` and `stream`.", "队列类型只有`classic`、`quorum`和`stream`。" }
    transient_queue() {
        "Since RabbitMQ 4.3 a queue must be durable or exclusive. Declare it with `durable` set and, if it should not stay for ever, with `x-expires`.",
        "从 RabbitMQ 4.3 起，队列必须是持久化的或独占的。请在声明时设置`durable`；如果不想让它一直存在，再加上`x-expires`。"
    }
    master_locator() {
        "Since RabbitMQ 4.3 `x-queue-master-locator` is refused. Use `x-queue-leader-locator`.",
        "从 RabbitMQ 4.3 起不再接受`x-queue-master-locator`，请改用`x-queue-leader-locator`。"
    }
    queue_version() {
        "Since RabbitMQ 4.3 classic queues have only version 2 of their storage; 4.2 also takes 1. Leave `x-queue-version` out.",
        "从 RabbitMQ 4.3 起，经典队列只有第 2 版存储格式，4.2 还接受 1。请去掉`x-queue-version`。"
    }
    quorum_flags() {
        "A quorum queue or a stream has a name of your own, is durable, and is neither exclusive nor auto-delete.",
        "仲裁队列和流必须自己命名、必须持久化，且不能是独占或自动删除的。"
    }
    stream_prefetch() {
        "A stream would send its whole history at once. Set a prefetch above 0 with `basic.qos` first, without `global`.",
        "否则流会把全部历史消息一次发出。请先用`basic.qos`设置大于 0 的预取上限，且不带`global`。"
    }
    stream_acks() { "A stream paces its consumers by their acks. Turn auto-ack off.", "流靠消费者的确认来控制投递速度，请关闭自动确认。" }
    not_for_streams() {
        "Only retention takes messages out of a stream. To read it, use `basic.consume`. To empty it, delete it.",
        "流中的消息只会按保留策略删除。要读取，请用`basic.consume`；要清空，请删除这个流。"
    }
    stream_offset() {
        "`x-stream-offset` is `first`, `last`, `next`, a number without quotes, a timestamp, or an age such as `30m`.",
        "`x-stream-offset`可以是`first`、`last`、`next`、不带引号的数字、时间戳，或`30m`这样的时长。"
    }
    max_age() {
        "`x-max-age` is a number above 0 and then one of `Y`, `M`, `D`, `h`, `m` and `s`, such as `7D`.",
        "`x-max-age`由大于 0 的数字加上`Y`、`M`、`D`、`h`、`m`或`s`组成，例如`7D`。"
    }
    crash_on(name) { "RabbitMQ itself trips over the value of {name}. Check its type.", "RabbitMQ 处理{name}的值时自己出了错，请检查它的类型。" }
    queue_limit() {
        "The virtual host has as many queues as its `max-queues` allows. Delete one, or raise the limit with `set_vhost_limits`.",
        "这个虚拟主机的队列数已达到`max-queues`。请删除一个队列，或用`set_vhost_limits`提高上限。"
    }
    connection_limit() {
        "The virtual host has as many connections as its `max-connections` allows. Let clients share one, or raise the limit with `set_vhost_limits`.",
        "这个虚拟主机的连接数已达到`max-connections`。请让客户端共用连接，或用`set_vhost_limits`提高上限。"
    }
    conditional_delete() {
        "A quorum queue can only be deleted without conditions. Leave out `if_unused` and `if_empty`.",
        "仲裁队列只能无条件删除，请去掉`if_unused`和`if_empty`。"
    }
    shared_prefetch() {
        "A quorum queue or a stream takes only a prefetch limit for each consumer. Leave `global` out of `basic.qos`.",
        "仲裁队列和流只支持按消费者设置的预取上限，请去掉`basic.qos`的`global`。"
    }
    get_with_single_active() { "Consume from this queue instead.", "请改用`basic.consume`消费这个队列。" }
    too_large() { "Send less, or store the data elsewhere and send its address.", "请减小消息，或把数据存到别处，只发送它的地址。" }
    too_many_hashes(most) {
        "Since RabbitMQ 4.3 a pattern may have `#` at most {most} times. Use `*` where the number of words is known, or several bindings.",
        "从 RabbitMQ 4.3 起，一个模式最多只能有{most}个`#`。单词个数确定的地方请改用`*`，或拆成几个绑定。"
    }
    bound_reply_address() {
        "A direct reply address is not a queue, and since RabbitMQ 4.3 it cannot be bound. Publish to it through the default exchange.",
        "直接回复地址不是队列，从 RabbitMQ 4.3 起不能绑定它。请通过默认交换机向它发布消息。"
    }
    reply_address() { "A direct reply address is not a queue. Only publish to it.", "直接回复地址不是队列，只能向它发布消息。" }
    internal_error() {
        "RabbitMQ itself trips over this request. Check the name that it gives, and any `x-queue-type`.",
        "RabbitMQ 处理这个请求时自己出了错。请检查其中的名字和`x-queue-type`。"
    }
    channel_state() { "Open a channel once, before its first use.", "信道须在使用前打开，且只能打开一次。" }
    not_found() {
        "Nothing has declared it in this virtual host, or it has been deleted since. Declare it before it is used, or check its spelling.",
        "这个虚拟主机里没有声明过它，或者它已被删除。请在使用之前声明它，或检查拼写。"
    }
    no_previous_queue() {
        "An empty name means the queue that this channel declared last. Name the queue.",
        "空名字指这个信道最近声明的队列。请写出队列名。"
    }
    locked() {
        "An exclusive queue belongs to one connection, and stays exclusive. Use it from there, or pick another name.",
        "独占队列只属于一个连接，且独占属性不能改变。请从那个连接使用它，或换一个名字。"
    }
    reserved() { "Names that begin with `amq.` belong to the broker. Pick another.", "以`amq.`开头的名字归 Broker 所有，请换一个。" }
    default_exchange() {
        "The default exchange can only be published to. Declare an exchange of your own.",
        "默认交换机只能用来发布消息。请声明自己的交换机。"
    }
    internal() { "Only other exchanges may send to an internal one. Publish to one of those.", "内部交换机只接收其他交换机转来的消息，请发布到那些交换机。" }
    exchange_type() {
        "The lab has `direct`, `fanout`, `topic`, `headers`, `x-consistent-hash` and `x-delayed-message`, and on RabbitMQ 4.3 also `x-modulus-hash`.",
        "这里支持`direct`、`fanout`、`topic`、`headers`、`x-consistent-hash`和`x-delayed-message`，RabbitMQ 4.3 上还有`x-modulus-hash`。"
    }
    inequivalent(name, current, received, deleting) {
        "{name} exists with {current}, but this asks for {received}, and declaring again never changes anything. Either declare it with {current}, or {deleting} and declare it anew.",
        "{name}现有的设置是{current}，这次声明却是{received}，而再次声明不会修改任何设置。要么按{current}声明，要么先{deleting}再重新声明。"
    }
    without(field) { "no {field}", "不带{field}" }
    bad_argument(argument) { "Check the type and the range of {argument}.", "请检查{argument}的类型和取值范围。" }
    not_an_integer(argument) { "{argument} must be a whole number, without quotes.", "{argument}必须是整数，且不带引号。" }
    key_without_exchange() {
        "A dead-letter key needs an exchange. Set `x-dead-letter-exchange` as well (empty for the default exchange), or leave the key out.",
        "死信路由键必须搭配死信交换机。请同时设置`x-dead-letter-exchange`（留空即默认交换机），或去掉这个键。"
    }
    in_use() { "`if_unused` protects what still has consumers or bindings. Remove those, or leave the flag out.", "`if_unused`会保护仍有消费者或绑定的对象。请先移除它们，或去掉这个标志。" }
    not_empty() { "`if_empty` protects a queue that holds messages. Drain it, or leave the flag out.", "`if_empty`会保护仍有消息的队列。请先清空它，或去掉这个标志。" }
    exclusive_use() { "An exclusive consumer must be the queue's only one. Wait for the other to leave.", "独占消费者必须是队列唯一的消费者，请等另一个离开。" }
    tag_in_use() { "Each consumer on a channel needs its own tag. Leave it empty to get one.", "同一信道上每个消费者的标签必须不同。留空即可由 Broker 生成。" }
    unknown_tag() {
        "That delivery has been answered already, came under auto-ack, or came on another channel. Turn auto-ack off, and answer each once, on its own channel.",
        "这次投递已经答复过，或是自动确认的，或来自另一个信道。请关闭自动确认，并且每次投递只在收到它的信道上答复一次。"
    }
    user_id() { "`user_id` must be the user who logged in. Correct it, or leave it out.", "`user_id`必须是登录的用户。请改正，或不设置。" }
    expiration() { "`expiration` is a whole number of milliseconds, written as text.", "`expiration`是写成字符串的整数毫秒数。" }
    routing_header(header) { "{header} must be an array of routing keys.", "{header}必须是路由键的数组。" }
    direct_reply() {
        "Consume `amq.rabbitmq.reply-to` once, with auto-ack, on the channel that publishes, before it does.",
        "请在发布请求之前，在同一信道上以自动确认模式消费一次`amq.rabbitmq.reply-to`。"
    }
    not_transactional() {
        "Only a channel in a transaction can commit or roll back. Send `tx.select` first.",
        "只有开启了事务的信道才能提交或回滚，请先发送`tx.select`。"
    }
    one_mode() { "A channel has confirms or transactions, never both. Open another channel.", "一个信道只能使用发布确认或事务中的一种，请另开一个信道。" }
    partial_commit() {
        "A queue that is full, or was declared anew, refused part of the commit. The rest has taken effect. Use publisher confirms to learn which messages to send again.",
        "有队列已满或被重新声明，拒收了事务中的一部分消息，其余部分已经生效。要知道该重发哪些消息，请改用发布确认。"
    }
    gone_at_commit() {
        "A queue was deleted between the publish and the commit. Earlier publishes of the commit have taken effect, and the rest are lost. Declare it again, and send those anew.",
        "有队列在发布之后、提交之前被删除了。事务中更早的发布已经生效，其余的都已丢失。请重新声明它，再重发丢失的消息。"
    }
    over_capacity() { "This limit is the lab's own. Close or delete what the program no longer uses.", "这是模拟器自己的上限，请关闭或删除程序不再使用的资源。" }
    too_heavy() { "This limit is the lab's own. Send less at once.", "这是模拟器自己的上限，请减少一次发送的量。" }
    not_implemented() { "AMQP has this option, but RabbitMQ does not. Leave it out.", "AMQP 规范里有这个选项，但 RabbitMQ 不支持，请不要使用。" }
}

/// The other way out for a scenario's client that lacks the right to declare or bind. A script has none.
pub fn need_not_declare(method: &str, fault: &Fault) -> Option<Phrase> {
    let declares = ["exchange.declare", "queue.declare", "queue.bind"].contains(&method);
    (declares && matches!(fault, Fault::AccessRefused { .. })).then(untick_declares)
}

fn setting(field: &str, setting: &Setting) -> Arg {
    match setting {
        Setting::Absent => without(Arg::code(field)).into(),
        Setting::Plain(value) | Setting::Typed(value) => Arg::code(&format!("{field}={}", value.shown())),
    }
}

/// Gives the reason for the error, and the way to fix it. It follows RabbitMQ's own text, wherever that is told.
pub fn advice(fault: &Fault) -> Phrase {
    match fault {
        Fault::LoginRefused { .. } => login(),
        Fault::NoVhost(_) => no_vhost(),
        Fault::VhostRefused { .. } => no_access(),
        Fault::AccessRefused { right, key: None, .. } => lacks_right(Arg::code(&right.to_string())),
        Fault::AccessRefused { right, key: Some(_), .. } => lacks_key(Arg::code(&right.to_string())),
        Fault::PassiveRefused { .. } => lacks_any_right(),
        Fault::Forced(_) => forced(),
        Fault::ForeignArgument { argument, .. } => foreign_argument(Arg::code(argument)),
        Fault::InvalidArgument { argument: "x-queue-type", .. } => queue_type(),
        Fault::InvalidArgument { argument: "x-stream-offset", .. } | Fault::CrashOn("x-stream-offset") => {
            stream_offset()
        }
        Fault::InvalidArgument { argument: "x-max-age", .. } | Fault::CrashOn("x-max-age") => max_age(),
        Fault::CrashOn(name) => crash_on(Arg::code(name)),
        Fault::StreamNeedsPrefetch(_) => stream_prefetch(),
        Fault::StreamNeedsAcks(_) => stream_acks(),
        Fault::NotForStreams(..) => not_for_streams(),
        Fault::SizeOutOfRange { argument, .. } => bad_argument(Arg::code(argument)),
        Fault::QueueLimit { .. } => queue_limit(),
        Fault::OverCapacity(_) => over_capacity(),
        Fault::TooManyCopies { .. } | Fault::TooMuchUncommitted(_) => too_heavy(),
        Fault::ConnectionLimit { .. } => connection_limit(),
        Fault::InvalidProperty { .. } | Fault::NeedsName(_) => quorum_flags(),
        Fault::Deprecated(Deprecated::TransientQueues) => transient_queue(),
        Fault::Deprecated(Deprecated::MasterLocator) => master_locator(),
        Fault::InvalidArgument {
            argument: "x-queue-version", why: ArgumentFault::Unsupported(..), ..
        } => queue_version(),
        Fault::TooManyHashes { most, .. } => too_many_hashes(*most),
        Fault::BindReplyAddress => bound_reply_address(),
        Fault::ConditionalDelete(..) => conditional_delete(),
        Fault::SharedPrefetch(_) => shared_prefetch(),
        Fault::GetWithSingleActive(_) => get_with_single_active(),
        Fault::MessageTooLarge { .. } => too_large(),
        Fault::ConsumeReplyAddress(_) | Fault::GetReplyAddress(_) => reply_address(),
        Fault::Internal => internal_error(),
        Fault::Wire(fault) => super::wire::cause_advice(fault.cause),
        Fault::ChannelNotOpen | Fault::ChannelAlreadyOpen => channel_state(),
        Fault::NotFound(_) => not_found(),
        Fault::NoPreviousQueue => no_previous_queue(),
        Fault::Locked(_) => locked(),
        Fault::ReservedName(_) | Fault::SystemExchange(_) => reserved(),
        Fault::DefaultExchange => default_exchange(),
        Fault::InternalExchange(_) => internal(),
        Fault::UnknownExchangeType(_) => exchange_type(),
        Fault::Exchange(fault) => plugins::advice(fault),
        Fault::NotSimulated(what) => plugins::not_simulated(what),
        Fault::Inequivalent { resource, field, received, current } => {
            let deleting = match resource {
                Resource::Queue(_) => {
                    phrase!(
                        "delete it with its messages (`delete_queue`)",
                        "把它连同消息一起删除（`delete_queue`），"
                    )
                }
                Resource::Exchange(_) => {
                    phrase!(
                        "delete it with its bindings (`exchange.delete`)",
                        "把它连同绑定一起删除（`exchange.delete`），"
                    )
                }
            };
            inequivalent(
                &resource.address().name,
                setting(field, current),
                setting(field, received),
                deleting,
            )
        }
        Fault::InvalidArgument { why: ArgumentFault::KeyWithoutExchange, .. } => key_without_exchange(),
        Fault::InvalidArgument { argument, why: ArgumentFault::NotInteger(_), .. } => {
            not_an_integer(Arg::code(argument))
        }
        Fault::InvalidArgument { argument, .. } | Fault::ExchangeArgumentType { argument, .. } => {
            bad_argument(Arg::code(argument))
        }
        Fault::InvalidMatchMode(_) => bad_argument(Arg::code("x-match")),
        Fault::InUse(_) => in_use(),
        Fault::NotEmpty(_) => not_empty(),
        Fault::ExclusiveUse(_) => exclusive_use(),
        Fault::ConsumerTagInUse(_) => tag_in_use(),
        Fault::AckTimeout { .. } => super::timeouts::ack_sooner(),
        Fault::UnknownDeliveryTag(_) => unknown_tag(),
        Fault::WrongUserId { .. } => user_id(),
        Fault::InvalidExpiration { .. } => expiration(),
        Fault::InvalidRoutingHeader { header, .. } => routing_header(Arg::code(header)),
        Fault::NoReplyConsumer | Fault::ReplyConsumerAcks | Fault::ReplyConsumerExists => direct_reply(),
        Fault::NotTransactional => not_transactional(),
        Fault::ConfirmToTx | Fault::TxToConfirm => one_mode(),
        Fault::PartialCommit => partial_commit(),
        Fault::QueueGoneAtCommit(_) => gone_at_commit(),
        Fault::NotImplemented(_) => not_implemented(),
    }
}
