//! The work that both sides are given.

use amqp_lab::amqp::{
    Ack, Close, Consume, ExchangeDeclare, Name, Publish, Qos, QueueBind, QueueDeclare, Reply, Request,
};

const NAME: &str = "deliveries";
const PREFETCH: u16 = 1000;
/// Publishes go out this many at a time.
pub const BATCH: u64 = 100;

/// What the consumer sends first: a direct exchange, one classic queue bound to it, and a subscription.
pub fn set_up() -> [Request; 5] {
    let name = || Name::from(NAME);
    [
        Request::ExchangeDeclare(ExchangeDeclare {
            exchange: name(),
            kind: "direct".into(),
            ..Default::default()
        }),
        Request::QueueDeclare(queue()),
        Request::QueueBind(QueueBind {
            queue: name(),
            exchange: name(),
            routing_key: name(),
            ..Default::default()
        }),
        Request::Qos(Qos { prefetch_count: PREFETCH, ..Qos::default() }),
        Request::Consume(Consume { queue: name(), ..Consume::default() }),
    ]
}

fn queue() -> QueueDeclare {
    QueueDeclare { queue: NAME.into(), durable: true, ..QueueDeclare::default() }
}

/// Transient messages of 16 bytes, with no confirms.
pub fn batch() -> Vec<Publish> {
    let publish = |place| Publish {
        exchange: NAME.into(),
        routing_key: NAME.into(),
        body: format!("{place:016}").as_str().into(),
        ..Publish::default()
    };
    (0..BATCH).map(publish).collect()
}

/// Each message gets an ack of its own, once it is seen to be the one that is due.
pub fn answer(batch: &[Publish], delivery_tag: u64, body: &[u8]) -> Ack {
    assert_eq!(body, &batch[((delivery_tag - 1) % BATCH) as usize].body[..]);
    Ack { delivery_tag, multiple: false }
}

/// The consumer's last word, which would requeue whatever it had not acknowledged.
pub fn hang_up() -> Request {
    Request::ChannelClose(Close { reply_code: 200, ..Close::default() })
}

pub fn count_the_rest() -> Request {
    Request::QueueDeclare(QueueDeclare { passive: true, ..queue() })
}

pub fn assert_none_is_left(count: Option<&Reply>) {
    assert!(matches!(count, Some(Reply::QueueDeclareOk { message_count: 0, .. })), "{count:?}");
}
