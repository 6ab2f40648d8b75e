//! What a program sends, as bytes, and the reading of what it gets. `tests/live/` uses it too.

use amqp_lab::amqp::{
    Body, ConfirmSelect, Consume, Login, Name, NoFields, Publish, QueueDeclare, Reply, Request, Table, Value,
    wire::{FRAME_MAX, OFFERED, PROTOCOL_HEADER, Payload, Sender, Transmission, Tuning, decode},
};

fn encoded(said: Transmission, channel: u16) -> Vec<u8> {
    let mut bytes = Vec::new();
    said.encode(channel, FRAME_MAX, &mut bytes);
    bytes
}

pub fn request(channel: u16, request: Request) -> Vec<u8> {
    encoded(Transmission::Request(request), channel)
}

/// The whole handshake, without heartbeats, and the opening of channel 1.
pub fn login(name: &str, user: &str, password: &str) -> Vec<u8> {
    let able =
        ["authentication_failure_close", "connection.blocked"].map(|it| (it.into(), Value::Bool(true)));
    let properties = [
        ("connection_name".into(), Value::text(name)),
        ("capabilities".into(), Value::Table(Table::from_iter(able))),
    ];
    let start_ok = Transmission::StartOk {
        properties: Table::from_iter(properties),
        mechanism: "PLAIN".into(),
        response: format!("\0{user}\0{password}").as_bytes().into(),
        locale: "en_US".into(),
    };
    [
        PROTOCOL_HEADER.to_vec(),
        encoded(start_ok, 0),
        encoded(Transmission::TuneOk(Tuning { heartbeat: 0, ..OFFERED }), 0),
        request(0, Request::ConnectionOpen(Login { virtual_host: "/".into(), ..Login::default() })),
        request(1, Request::ChannelOpen(NoFields {})),
    ]
    .concat()
}

pub fn declare(queue: &str) -> Vec<u8> {
    let declaration = QueueDeclare { queue: Name::clipped(queue), durable: true, ..Default::default() };
    request(1, Request::QueueDeclare(declaration))
}

pub fn publish(queue: &'static str, body: &[u8]) -> Vec<u8> {
    let publish = Publish { routing_key: queue.into(), body: Body::from(body), ..Publish::default() };
    request(1, Request::Publish(Box::new(publish)))
}

pub fn consume(queue: &'static str) -> Vec<u8> {
    request(1, Request::Consume(Consume { queue: queue.into(), ..Consume::default() }))
}

pub fn confirm_select() -> Vec<u8> {
    request(1, Request::ConfirmSelect(ConfirmSelect::default()))
}

/// Takes the whole frames off the front, and returns the broker's methods among them, without their content.
pub fn take_replies(bytes: &mut Vec<u8>) -> Vec<Reply> {
    let (mut replies, mut used) = (Vec::new(), 0);
    while let Some(frame) = decode(&bytes[used..], Sender::Broker, FRAME_MAX).unwrap() {
        used += frame.size;
        if let Payload::Method(Transmission::Reply(reply)) = frame.payload {
            replies.push(reply);
        }
    }
    bytes.drain(..used);
    replies
}
