//! What each example of the gallery is for, and what to try with it.

use super::patterns::Introduction;
use crate::{editor::Experiment, formats::Example};

catalogue! {
    orders() { "An order system", "订单系统" }
    orders_purpose() {
        "Orders are billed, shipped and audited. A payment that fails waits 5 s and is tried once more, and then it is parked.",
        "订单依次经过扣款和发货，并留下审计记录。扣款失败的订单等待 5 秒后重试一次，再失败就被搁置。"
    }
    orders_follow() { "Press Play, and follow a payment that fails. Does it hold up the others?", "按“播放”，跟踪一笔失败的扣款。它会耽误其他订单吗？" }
    orders_kill() { "Kill `courier` for a while. Is any paid order left unshipped once it is back?", "把`courier`终止一会儿。它恢复之后，还有已付款却没发货的订单吗？" }

    headers() { "Headers", "按消息头路由" }
    headers_purpose() {
        "A headers exchange ignores the key. A binding asks for `all` of its headers, or for `any`.",
        "headers 交换机不看路由键。绑定可以要求所列消息头全部匹配（`all`），或任一匹配（`any`）。"
    }
    headers_types() {
        "Send the three samples, from the envelope beside Send. The photo says that it is urgent; why is it dropped?",
        "点开“发送”旁的信封，依次发送三条示例消息。照片那条写着 urgent，为什么还是被丢弃了？"
    }
    headers_any() { "Change `x-match` to `any` on the upper binding. Who gets the invoice now?", "把上面那个绑定的`x-match`改成`any`。现在谁会收到发票？" }

    retry() { "Retry with back-off", "退避重试" }
    retry_purpose() {
        "A rejected job waits in a queue that nobody reads, expires, and comes back. Its key counts the tries, so each wait is longer.",
        "被拒绝的任务在无人消费的队列里等到过期，再回到工作队列。路由键记录着第几次尝试，所以每次等得更久。"
    }
    retry_follow() { "Send one job and follow it. The worker fails twice; how long is each wait?", "发送一个任务并跟着它看。worker 会失败两次，每次各等多久？" }
    retry_park() { "Make the worker reject three attempts. Where does the job end?", "让 worker 拒绝前三次尝试。任务最后到了哪里？" }

    delayed_retry() { "Delayed retry", "延迟重试" }
    delayed_retry_purpose() {
        "Since RabbitMQ 4.3 a quorum queue can make a requeued message wait, with no second queue. 4.2 ignores these arguments.",
        "从 RabbitMQ 4.3 起，仲裁队列可以让重新入队的消息先等一会儿，不需要另建队列。4.2 会忽略这些参数。"
    }
    delayed_retry_follow() {
        "Send a batch. `mail.flaky` fails three times; how long is each wait, and what happens meanwhile?",
        "发送一批消息。`mail.flaky`会失败三次，每次各等多久？等待期间发生了什么？"
    }
    delayed_retry_nack() {
        "Make `mailer` requeue with `basic.nack`. Why does the wait no longer grow?",
        "让`mailer`改用`basic.nack`重新入队。为什么等待时间不再变长？"
    }

    delay() { "Delayed messages", "延迟消息" }
    delay_purpose() {
        "A message waits out a TTL in a queue with no consumer, and is then dead-lettered to where it is wanted.",
        "消息在没有消费者的队列里等到 TTL 到期，再作为死信转到真正需要它的地方。"
    }
    delay_fixed() { "Send from `calendar`. When does the reminder arrive?", "从`calendar`发送一条。提醒什么时候到达？" }
    delay_head() {
        "Send both of `timer`'s messages from the envelope beside Send, the 8 s one first. Why is the 2 s one late?",
        "点开“发送”旁的信封，发送`timer`的两条消息，8 秒的那条在前。为什么 2 秒的那条迟到了？"
    }

    delayed_exchange() { "The delayed exchange", "延迟交换机" }
    delayed_exchange_purpose() {
        "A plugin gives each message a timer of its own. It is no longer maintained and does not run on RabbitMQ 4.3, so this example is on 4.2.",
        "有个插件能给每条消息单独计时。它已不再维护，也不能在 RabbitMQ 4.3 上运行，所以这个示例使用 4.2。"
    }
    delayed_exchange_plugin() {
        "Send a batch from `by-plugin`. Where do the two messages wait, and which arrives first?",
        "从`by-plugin`发送一批。两条消息在哪里等待？哪条先到？"
    }
    delayed_exchange_ttl() {
        "Send the same from `by-ttl`. Why is the 2 s one late, and how would a queue for each delay help?",
        "再从`by-ttl`发送同样的两条。为什么 2 秒的那条迟到了？为每种延迟各用一个队列能否解决？"
    }

    ordering() { "Ordering by customer", "按客户保序" }
    ordering_purpose() {
        "A hash of the key sends each customer to one queue with one consumer. Customers are served side by side, and each in order.",
        "按路由键的哈希值，每位客户固定进入一个只有一个消费者的队列。不同客户并行处理，同一客户保持顺序。"
    }
    ordering_batch() { "Send a batch. Who shares a queue, and can a payment pass its order?", "发送一批。哪些客户共用一个队列？付款可能赶在下单之前吗？" }
    ordering_grow() { "Duplicate `shard-3`, and send another batch. How many of the four customers move?", "复制一个`shard-3`，再发送一批。四位客户中有几位换了队列？" }

    priorities() { "Priorities", "优先级" }
    priorities_purpose() {
        "With `x-max-priority`, urgent messages overtake those that are still waiting in the queue.",
        "设置了`x-max-priority`后，紧急消息会排到仍在队列中等待的消息前面。"
    }
    priorities_batch() { "Send a batch of five. Why is the most urgent one only second?", "一次发送五条。为什么最紧急的那条只排第二？" }
    priorities_prefetch() { "Set the prefetch to 0 and send again. What has become of the priorities?", "把预取数设为 0 再发一次。优先级还起作用吗？" }

    poison() { "A poison message", "毒消息" }
    poison_purpose() {
        "One message fails every time. A quorum queue's delivery limit sets it aside, so that the rest can pass.",
        "有一条消息每次处理都失败。仲裁队列的投递次数上限会把它挪走，让其他消息继续。"
    }
    poison_count() { "Send `order.broken`. The limit is 2; how often is it delivered?", "发送`order.broken`。上限是 2，它一共被投递了几次？" }
    poison_nack() {
        "Make `billing` requeue with `basic.nack`, which RabbitMQ 4.2 counts and 4.3 does not. When does it end now?",
        "让`billing`改用`basic.nack`重新入队：RabbitMQ 4.2 会计入它，4.3 不会。现在什么时候才会结束？"
    }

    long_job() { "A job that takes too long", "耗时过长的任务" }
    long_job_purpose() {
        "After 30 minutes without an ack, a quorum queue takes its message back and cancels the consumer. RabbitMQ 4.2 closes the channel instead, for any type of queue.",
        "30 分钟仍未确认，仲裁队列就收回消息并取消消费者。RabbitMQ 4.2 则会关闭信道，而且对任何类型的队列都如此。"
    }
    long_job_twice() {
        "Send one report. It takes 45 minutes; how often is it made? Then give `reports` an `x-consumer-timeout` of 3600000.",
        "发送一份报表。它要做 45 分钟，一共被做了几遍？再把`reports`的`x-consumer-timeout`设为 3600000 试试。"
    }
    long_job_blocking() {
        "Reset, and tick “Blocks its connection” for `worker-1`. How long does it keep the message now?",
        "重置后为`worker-1`勾选“处理时阻塞连接”。现在它能持有消息多久？"
    }

    alternate() { "An alternate exchange", "备用交换机" }
    alternate_purpose() {
        "What no binding matches goes to a second exchange instead of being dropped.",
        "没有任何绑定匹配的消息会交给另一个交换机，而不是被丢弃。"
    }
    alternate_catch() { "Send `moon`. It is `mandatory`; why does it not come back?", "发送`moon`。它设置了`mandatory`，为什么没有被退回？" }
    alternate_unbind() { "Delete the binding of `lost-and-found`, and send `moon` again.", "删除`lost-and-found`的绑定，再发送一次`moon`。" }

    replay() { "A replayed stream", "重放的流" }
    replay_purpose() {
        "A stream keeps its messages after they are acknowledged. Each consumer reads all of them, from a place of its own.",
        "消息被确认之后，流仍然保留它们。每个消费者都从自己的位置起读到全部消息。"
    }
    replay_batch() { "Send a batch. Who gets which message, and what is left in `ledger`?", "发送一批消息。谁收到了哪几条？`ledger`里还剩下什么？" }
    replay_again() {
        "Kill both consumers, send again, and reconnect them. Why does one read all six, and the other none?",
        "终止两个消费者，再发送一批，然后重新连接。为什么一个读到了全部六条，另一个一条也没有？"
    }

    pipeline() { "A pipeline", "流水线" }
    pipeline_purpose() {
        "Each consumer does one stage and publishes onward. The queues between them take up the difference in speed.",
        "每个消费者完成一道工序，再把消息继续发布出去。中间的队列缓冲各工序的速度差。"
    }
    pipeline_batch() { "Send a batch. In front of which stage does the backlog form?", "发送一批消息。积压出现在哪道工序之前？" }
    pipeline_scale() { "Duplicate `tagger`, and send another batch.", "复制一个`tagger`，再发送一批。" }

    metrics() { "Metrics to two stores", "指标写入两个存储" }
    metrics_purpose() {
        "Each store has a queue of its own, so a slow one never holds up the other.",
        "每个存储有自己的队列，所以慢的一方不会拖累另一方。"
    }
    metrics_charts() { "Press Play and open Charts. Which queue grows?", "按“播放”并打开“图表”。哪个队列在增长？" }
    metrics_pause() { "Pause `live-store`. Its queue holds five; which readings does it drop?", "暂停`live-store`。它的队列只存五条，被丢弃的是哪些读数？" }

    tenants() { "Two tenants", "两个租户" }
    tenants_purpose() {
        "Two virtual hosts use the same names and share nothing. Each user may enter just one.",
        "两个虚拟主机使用相同的名字，却互不相通。每个用户只能进入其中一个。"
    }
    tenants_link() { "Try to bind the florist's queue to the bakery's exchange.", "试着把 florist 的队列绑定到 bakery 的交换机。" }
    tenants_login() { "Make `oven` log in as `florist-app`. What does the broker say?", "让`oven`以`florist-app`的身份登录。Broker 会怎么回答？" }

    alarm() { "A memory alarm", "内存告警" }
    alarm_purpose() {
        "This broker has room for eight messages. When it is full, it blocks the publisher and lets the consumer catch up.",
        "这个 Broker 只能容纳八条消息。装满之后，它会阻塞发布者，让消费者赶上来。"
    }
    alarm_watch() { "Press Play and open Connections, under Tables. Who is `blocked`, and who only `blocking`?", "按“播放”并打开“表格”里的“连接”。谁是`blocked`，谁只是`blocking`？" }
    alarm_share() { "Reset, and put both clients on one connection. Why does the alarm never clear?", "重置后让两个客户端共用一个连接。为什么告警再也不会解除？" }
}

pub fn introduce(example: Example) -> Introduction {
    use Experiment::*;

    let (title, purpose, things_to_try) = match example {
        Example::Orders => {
            (orders(), orders_purpose(), [(OrdersFollow, orders_follow()), (OrdersKill, orders_kill())])
        }
        Example::Headers => {
            (headers(), headers_purpose(), [(HeadersTypes, headers_types()), (HeadersAny, headers_any())])
        }
        Example::Retry => {
            (retry(), retry_purpose(), [(RetryFollow, retry_follow()), (RetryPark, retry_park())])
        }
        Example::DelayedRetry => (
            delayed_retry(),
            delayed_retry_purpose(),
            [(DelayedRetryFollow, delayed_retry_follow()), (DelayedRetryNack, delayed_retry_nack())],
        ),
        Example::Delay => {
            (delay(), delay_purpose(), [(DelayFixed, delay_fixed()), (DelayHead, delay_head())])
        }
        Example::DelayedExchange => (
            delayed_exchange(),
            delayed_exchange_purpose(),
            [
                (DelayedExchangePlugin, delayed_exchange_plugin()),
                (DelayedExchangeTtl, delayed_exchange_ttl()),
            ],
        ),
        Example::Ordering => (
            ordering(),
            ordering_purpose(),
            [(OrderingBatch, ordering_batch()), (OrderingGrow, ordering_grow())],
        ),
        Example::Priorities => (
            priorities(),
            priorities_purpose(),
            [(PrioritiesBatch, priorities_batch()), (PrioritiesPrefetch, priorities_prefetch())],
        ),
        Example::Poison => {
            (poison(), poison_purpose(), [(PoisonCount, poison_count()), (PoisonNack, poison_nack())])
        }
        Example::LongJob => (
            long_job(),
            long_job_purpose(),
            [(LongJobTwice, long_job_twice()), (LongJobBlocking, long_job_blocking())],
        ),
        Example::Alternate => (
            alternate(),
            alternate_purpose(),
            [(AlternateCatch, alternate_catch()), (AlternateUnbind, alternate_unbind())],
        ),
        Example::Replay => {
            (replay(), replay_purpose(), [(ReplayBatch, replay_batch()), (ReplayAgain, replay_again())])
        }
        Example::Pipeline => (
            pipeline(),
            pipeline_purpose(),
            [(PipelineBatch, pipeline_batch()), (PipelineScale, pipeline_scale())],
        ),
        Example::Metrics => (
            metrics(),
            metrics_purpose(),
            [(MetricsCharts, metrics_charts()), (MetricsPause, metrics_pause())],
        ),
        Example::Tenants => {
            (tenants(), tenants_purpose(), [(TenantsLink, tenants_link()), (TenantsLogin, tenants_login())])
        }
        Example::Alarm => {
            (alarm(), alarm_purpose(), [(AlarmWatch, alarm_watch()), (AlarmShare, alarm_share())])
        }
    };
    Introduction { short_title: title.clone(), title, purpose, things_to_try: things_to_try.into() }
}
