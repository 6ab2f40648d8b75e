//! The Publish form, and a message's properties.

catalogue! {
    pub no_producer() { "To send a message, add a producer first.", "要发送消息，请先添加一个生产者。" }
    pub would_be_refused() { "The broker would refuse it. Send it to see why.", "Broker 会拒绝它，发送一次即可看到原因。" }
    pub is_down(client) { "{client} is down. Select it to reconnect it.", "{client}已断开，选中它即可重新连接。" }
    pub contents() { "Body, headers, more", "消息体、消息头等" }
    pub properties() { "Properties", "属性" }
    pub burst_size() { "Messages in a burst", "连发条数" }
    pub burst() { "Burst", "连发" }
    pub burst_help() { "copies of this message at once", "条相同的消息" }
    pub commit() { "Commit", "提交" }
    pub rollback() { "Rollback", "回滚" }
}

captions! {
    delay { "`x-delay` (ms)", "`x-delay`（毫秒）"; "How long the delayed exchange holds the message. Empty sends it on at once.", "延迟交换机把消息留住多久。留空则立即转发。" }
    delivery_mode { "`delivery_mode`", "`delivery_mode`"; "2 is persistent: a durable classic queue keeps it through a restart.", "2 表示持久化：持久的经典队列在重启后仍保留它。" }
    priority { "`priority`", "`priority`"; "Higher goes first, in a queue that has priorities.", "在支持优先级的队列中，数值高的先出。" }
    expiration { "`expiration`", "`expiration`"; "It expires after waiting this many milliseconds.", "等待这么多毫秒后过期。" }
    reply_to { "`reply_to`", "`reply_to`"; "The queue that a reply should go to.", "回复应发往的队列。" }
    correlation_id { "`correlation_id`", "`correlation_id`"; "Pairs a reply with its request.", "用来把回复与请求对应起来。" }
    user_id { "`user_id`", "`user_id`"; "The broker checks it against the user who publishes.", "Broker 会核对它是否就是发布消息的用户。" }
    content_type { "`content_type`", "`content_type`"; "The body's format, such as `application/json`.", "消息体的格式，例如`application/json`。" }
    content_encoding { "`content_encoding`", "`content_encoding`"; "How the body is packed, such as `gzip`.", "消息体的编码方式，例如`gzip`。" }
    message_id { "`message_id`", "`message_id`"; "The application's own id. The broker drops no duplicates.", "应用自己的消息标识；Broker 不会据此去重。" }
    timestamp { "`timestamp`", "`timestamp`"; "Seconds since 1970.", "自 1970 年起的秒数。" }
    kind { "`type`", "`type`"; "The application's name for this kind of message.", "应用给这类消息起的名字。" }
    app_id { "`app_id`", "`app_id`"; "The application that sends it.", "发送它的应用。" }
    cluster_id { "`cluster_id`", "`cluster_id`"; "No longer used, and passed on as it is.", "已不再使用，会原样传递。" }
}
