//! The methods that programs in the shape of RabbitMQ's six tutorials send.

use amqp_lab::{
    amqp::{
        Ack, Close, ConnectionId, Consume, ExchangeDeclare, Name, Properties, Publish, Qos, QueueBind,
        QueueDeclare, Reply, Request, Table,
    },
    sim::Scenario,
};

use crate::remote::{Live, consume, declare};

pub const PIKA: &str = "Pika Python Client Library";

type Play = fn() -> Live;

pub const TUTORIALS: [(&str, Play); 6] = [
    ("hello", hello),
    ("work", work),
    ("fanout", || logs("fanout", [&[""], &[""]], &["", ""])),
    ("direct", || logs("direct", [&["error"], &["info", "warning", "error", "debug"]], &["error", "info"])),
    ("topic", || logs("topic", [&["kern.*", "*.critical"], &["#"]], &["kern.critical", "a.rather.long.key"])),
    ("rpc", rpc),
];

pub fn message(exchange: &str, key: &str) -> Box<Publish> {
    let (exchange, routing_key) = (Name::clipped(exchange), Name::clipped(key));
    Box::new(Publish { exchange, routing_key, body: "hi".into(), ..Publish::default() })
}

pub fn ack(delivery_tag: u64) -> Request {
    Request::Ack(Ack { delivery_tag, multiple: false })
}

impl Live {
    pub fn empty() -> Self {
        Self::new(Scenario::for_new_work())
    }

    pub fn close(&mut self, connection: ConnectionId) {
        self.say_on(connection, 0, Request::ConnectionClose(Close::all_is_well()));
        self.hang_up(connection);
    }

    /// Connects a moment later, sends these methods, and closes.
    pub fn run_script(&mut self, methods: impl IntoIterator<Item = Request>) {
        self.wait(2000);
        let script = self.connect(PIKA);
        methods.into_iter().for_each(|method| self.say(script, method));
        self.close(script);
    }

    pub fn temporary_queue(&mut self, owner: ConnectionId) -> Name {
        self.say(owner, Request::QueueDeclare(QueueDeclare { exclusive: true, ..QueueDeclare::default() }));
        let Some(Reply::QueueDeclareOk { queue, .. }) = self.replies.last() else { panic!("it was refused") };
        queue.clone()
    }

    pub fn consume_without_acks(&mut self, consumer: ConnectionId, queue: Name) {
        self.say(consumer, Request::Consume(Consume { queue, no_ack: true, ..Consume::default() }));
    }

    pub fn worker(&mut self, queue: &'static str) -> ConnectionId {
        let worker = self.connect(PIKA);
        self.say(worker, declare(queue, Table::new()));
        self.say(worker, Request::Qos(Qos { prefetch_count: 1, ..Qos::default() }));
        self.say(worker, consume(queue));
        worker
    }

    /// The server answers the caller's request, which is the server's delivery with this number.
    pub fn call(&mut self, caller: ConnectionId, reply_to: Name, server: ConnectionId, number: u64) {
        let correlation_id = Some(Name::clipped(&format!("0b7e3a52-6f0c-4d1e-9c55-2f8a1d6e{number:04}")));
        let properties = Properties { correlation_id, ..Properties::default() };
        let asking = Properties { reply_to: Some(reply_to), ..properties.clone() };
        self.say(
            caller,
            Request::Publish(Box::new(Publish { properties: asking, ..*message("", "rpc_queue") })),
        );
        let Some(Reply::Deliver { delivery, .. }) = self.replies.last() else {
            panic!("nobody has the request")
        };
        let reply = message("", &delivery.message.properties.reply_to.clone().unwrap());
        self.say(server, Request::Publish(Box::new(Publish { properties, ..*reply })));
        self.say(server, ack(number));
    }
}

pub fn send_hello() -> [Request; 2] {
    [declare("hello", Table::new()), Request::Publish(message("", "hello"))]
}

pub fn hello() -> Live {
    let mut live = Live::empty();
    let receiver = live.connect(PIKA);
    live.say(receiver, declare("hello", Table::new()));
    live.consume_without_acks(receiver, "hello".into());
    (0..3).for_each(|_| live.run_script(send_hello()));
    live
}

pub fn work() -> Live {
    let mut live = Live::empty();
    let workers = [live.worker("task_queue"), live.worker("task_queue")];
    for _ in 0..3 {
        live.run_script([declare("task_queue", Table::new()), Request::Publish(message("", "task_queue"))]);
    }
    workers.into_iter().for_each(|worker| live.say(worker, ack(1)));
    live
}

pub fn logs(kind: &'static str, bindings: [&[&'static str]; 2], keys: &[&str]) -> Live {
    let mut live = Live::empty();
    let declare = Request::ExchangeDeclare(ExchangeDeclare {
        exchange: "logs".into(),
        kind: kind.into(),
        ..Default::default()
    });
    for keys in bindings {
        let receiver = live.connect(PIKA);
        live.say(receiver, declare.clone());
        let queue = live.temporary_queue(receiver);
        for key in keys {
            let (queue, exchange, routing_key) = (queue.clone(), "logs".into(), Name::from(*key));
            live.say(
                receiver,
                Request::QueueBind(QueueBind { queue, exchange, routing_key, ..Default::default() }),
            );
        }
        live.consume_without_acks(receiver, queue);
    }
    keys.iter().for_each(|key| live.run_script([declare.clone(), Request::Publish(message("logs", key))]));
    live
}

/// The client is run three times, and its last run has yet to end.
pub fn rpc() -> Live {
    let mut live = Live::empty();
    let server = live.worker("rpc_queue");
    for number in 1..=3 {
        live.wait(2000);
        let caller = live.connect(PIKA);
        let queue = live.temporary_queue(caller);
        live.consume_without_acks(caller, queue.clone());
        live.call(caller, queue, server, number);
        if number < 3 {
            live.close(caller);
        }
    }
    live
}
