//! Frames written byte by byte, so that they can be as wrong as a test likes.

pub type Bytes = Vec<u8>;

pub const GREETING: &[u8] = b"AMQP\0\0\x09\x01";
pub const FRAME_MAX: u32 = 131_072;

pub fn frame(frame_type: u8, channel: u16, payload: &[u8]) -> Bytes {
    [&[frame_type], &channel.to_be_bytes()[..], &long(payload), &[0xCE]].concat()
}

pub fn method(channel: u16, class_id: u16, method_id: u16, fields: &[&[u8]]) -> Bytes {
    frame(1, channel, &[&class_id.to_be_bytes()[..], &method_id.to_be_bytes(), &fields.concat()].concat())
}

pub fn short(text: impl AsRef<[u8]>) -> Bytes {
    [&[text.as_ref().len() as u8], text.as_ref()].concat()
}

/// Puts its length before a long string or the entries of a table.
pub fn long(bytes: impl AsRef<[u8]>) -> Bytes {
    [&(bytes.as_ref().len() as u32).to_be_bytes(), bytes.as_ref()].concat()
}

pub fn text_entry(name: impl AsRef<[u8]>, text: impl AsRef<[u8]>) -> Bytes {
    [short(name), b"S".into(), long(text)].concat()
}

/// Returns the entry of the client properties that claims every capability.
pub fn capabilities() -> Bytes {
    let all = ["authentication_failure_close", "consumer_cancel_notify", "connection.blocked"];
    [
        short("capabilities"),
        b"F".into(),
        long(all.map(|name| [short(name), b"t\x01".into()].concat()).concat()),
    ]
    .concat()
}

pub fn start_ok(properties: &[u8], mechanism: &str, response: &[u8]) -> Bytes {
    method(0, 10, 11, &[&long(properties), &short(mechanism), &long(response), &short("en_US")])
}

pub fn log_in() -> Bytes {
    start_ok(&capabilities(), "PLAIN", b"\0guest\0guest")
}

pub fn tune_ok(channel_max: u16, frame_max: u32, heartbeat: u16) -> Bytes {
    method(0, 10, 31, &[&channel_max.to_be_bytes(), &frame_max.to_be_bytes(), &heartbeat.to_be_bytes()])
}

pub fn open(vhost: &str) -> Bytes {
    method(0, 10, 40, &[&short(vhost), &[0, 0]])
}

pub fn open_channel(channel: u16) -> Bytes {
    method(channel, 20, 10, &[&[0]])
}

/// Returns all that a client says up to the opening of channel 1.
pub fn connect(login: Bytes, tuning: Bytes) -> Bytes {
    [GREETING.into(), login, tuning, open("/"), open_channel(1)].concat()
}

pub fn close(channel: u16) -> Bytes {
    let (class_id, method_id) = if channel == 0 { (10, 50) } else { (20, 40) };
    method(channel, class_id, method_id, &[&[0, 200], &short("OK"), &[0; 4]])
}

pub fn close_ok(channel: u16) -> Bytes {
    if channel == 0 { method(0, 10, 51, &[]) } else { method(channel, 20, 41, &[]) }
}

/// Declares an exclusive queue.
pub fn declare(channel: u16, queue: &str, arguments: &[u8]) -> Bytes {
    method(channel, 50, 10, &[&[0, 0], &short(queue), &[0b100], &long(arguments)])
}

/// Consumes with automatic acknowledgement, under the tag `c`.
pub fn consume(channel: u16, queue: &str) -> Bytes {
    method(channel, 60, 20, &[&[0, 0], &short(queue), &short("c"), &[0b10], &long([])])
}

pub fn get(channel: u16, queue: &str) -> Bytes {
    method(channel, 60, 70, &[&[0, 0], &short(queue), &[1]])
}

pub fn qos(channel: u16) -> Bytes {
    method(channel, 60, 10, &[&[0; 7]])
}

/// It is mandatory, so a message that no queue takes comes back.
pub fn publish(channel: u16, exchange: &str, key: impl AsRef<[u8]>) -> Bytes {
    method(channel, 60, 40, &[&[0, 0], &short(exchange), &short(key), &[1]])
}

/// The properties begin with their flags.
pub fn header(channel: u16, body_size: u64, properties: &[u8]) -> Bytes {
    frame(2, channel, &[&[0, 60, 0, 0], &body_size.to_be_bytes()[..], properties].concat())
}

pub const NO_PROPERTIES: &[u8] = &[0, 0];

/// Returns the properties of a message that has only headers, with these entries.
pub fn headers(entries: &[u8]) -> Bytes {
    [&[0x20, 0], &long(entries)[..]].concat()
}

pub fn body(channel: u16, bytes: &[u8]) -> Bytes {
    frame(3, channel, bytes)
}

/// Returns the header frame and the body frames.
pub fn content(channel: u16, properties: &[u8], bytes: &[u8]) -> Bytes {
    let parts = bytes.chunks(FRAME_MAX as usize - 8).map(|part| body(channel, part));
    [header(channel, bytes.len() as u64, properties)].into_iter().chain(parts).collect::<Vec<_>>().concat()
}

/// Publishes on channel 1 to the default exchange.
pub fn message(key: impl AsRef<[u8]>, properties: &[u8], bytes: &[u8]) -> Bytes {
    [publish(1, "", key), content(1, properties, bytes)].concat()
}
