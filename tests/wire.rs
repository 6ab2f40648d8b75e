//! The bytes that the Protocol tab shows, against `amq-protocol` and against what RabbitMQ sent,
//! and the decoder that reads them back.

#[path = "scripts/recording.rs"]
#[expect(dead_code, reason = "only the form of answers is needed here")]
mod recording;
#[path = "conform/wire.rs"]
mod reference;
#[path = "conform/wire_types.rs"]
#[expect(dead_code, reason = "only tests/conform writes recordings")]
mod wire_types;

use std::{collections::BTreeSet, rc::Rc};

use amq_protocol::{
    frame::{AMQPFrame, ProtocolVersion, parse_frame},
    protocol::{AMQPClass, connection::AMQPMethod},
};
use amqp_lab::{
    amqp::{wire::*, *},
    formats::script::{Player, ScriptStep},
};
use fastrand::Rng;
use serde_json::json;

const SEEDS: u64 = 200;

fn encode(said: &Transmission, channel: u16) -> Vec<u8> {
    let frames = said.frames(channel);
    assert_eq!(frames.iter().map(|frame| frame.kind).collect::<Vec<_>>(), said.frame_kinds());
    frames.iter().flat_map(Frame::bytes).collect()
}

fn parse(mut bytes: &[u8]) -> Vec<AMQPFrame> {
    let mut frames = Vec::new();
    while !bytes.is_empty() {
        let (rest, frame) = parse_frame(bytes).unwrap();
        bytes = rest;
        frames.push(frame);
    }
    frames
}

fn channel_for(rng: &mut Rng, method: &str) -> u16 {
    if method.starts_with("connection.") { 0 } else { rng.u16(1..) }
}

fn name(rng: &mut Rng) -> Name {
    let length = [0, 1, 7, 300][rng.usize(..4)];
    Name::clipped(&(0..length).map(|_| ['a', '.', '键', '"', ' '][rng.usize(..5)]).collect::<String>())
}

fn table(rng: &mut Rng, depth: u8) -> Table {
    (0..rng.u8(..5)).map(|_| (name(rng), value(rng, depth))).collect()
}

fn value(rng: &mut Rng, depth: u8) -> Value {
    let bytes = |rng: &mut Rng| (0..rng.u8(..5)).map(|_| rng.u8(..)).collect::<Vec<_>>();
    match rng.u8(..if depth == 0 { 16 } else { 22 }) {
        0 => Value::Void,
        1 => Value::Bool(rng.bool()),
        2 => Value::Int(Integer::I8(rng.i8(..))),
        3 => Value::Int(Integer::U8(rng.u8(..))),
        4 => Value::Int(Integer::I16(rng.i16(..))),
        5 => Value::Int(Integer::U16(rng.u16(..))),
        6 => Value::Int(Integer::I32(rng.i32(..))),
        7 => Value::Int(Integer::U32(rng.u32(..))),
        8 => Value::long(rng.i64(..) >> rng.u8(..64)),
        9 => Value::Float((rng.f32() - 0.5).to_bits()),
        10 => Value::Double((rng.f64() - 0.5).to_bits()),
        11 => Value::Decimal { scale: rng.u8(..), digits: rng.u32(..) },
        12 => Value::text(&name(rng).repeat(2)),
        13 => Value::NonUtf8Text([bytes(rng), vec![0xff]].concat().into()),
        14 => Value::Bytes(bytes(rng).into()),
        15 => Value::Timestamp(rng.u64(..)),
        16..19 => Value::Array((0..rng.u8(..4)).map(|_| value(rng, depth - 1)).collect()),
        _ => Value::Table(table(rng, depth - 1)),
    }
}

fn message(rng: &mut Rng) -> Rc<Message> {
    let mut text = || rng.bool().then(|| name(rng));
    let properties = Properties {
        content_type: text(),
        content_encoding: text(),
        correlation_id: text(),
        reply_to: text(),
        expiration: text(),
        message_id: text(),
        kind: text(),
        user_id: text(),
        app_id: text(),
        cluster_id: text(),
        headers: rng.bool().then(|| table(rng, 3)),
        delivery_mode: rng.bool().then(|| rng.u8(..)),
        priority: rng.bool().then(|| rng.u8(..)),
        timestamp: rng.bool().then(|| rng.u64(..)),
    };
    let body: Vec<_> = (0..[0, 1, 300][rng.usize(..3)]).map(|_| rng.u8(..)).collect();
    let (exchange, routing_key, body) = (name(rng), name(rng), body.as_slice().into());
    Rc::new(Message { exchange, routing_key, properties, body, ..Message::default() })
}

/// The method's blank JSON says which fields it has, and of what types.
fn request(rng: &mut Rng, method: &str) -> Request {
    let blank: Request = serde_json::from_value(json!({ method: {} })).unwrap();
    let mut filled = serde_json::to_value(blank).unwrap();
    for (field, slot) in filled[method].as_object_mut().unwrap() {
        *slot = match field.as_str() {
            "delivery_tag" => json!(rng.u64(..)),
            "prefetch_size" => json!(rng.u32(..)),
            "arguments" => json!(
                table(rng, 0).into_iter().filter(|it| it.1.type_name() != "timestamp").collect::<Table>()
            ),
            _ if slot.is_boolean() => json!(rng.bool()),
            _ if slot.is_number() => json!(rng.u16(..)),
            _ if slot.is_string() => json!(name(rng)),
            _ => continue,
        };
    }
    let mut request = serde_json::from_value(filled).unwrap();
    if let Request::Publish(publish) = &mut request {
        let message = message(rng);
        publish.properties = message.properties.clone();
        publish.body = message.body.clone();
    }
    request
}

fn replies(rng: &mut Rng) -> Vec<Reply> {
    use Reply::*;
    let (message_count, consumer_count) = (rng.u32(..) as usize, rng.u32(..) as usize);
    let (delivery_tag, multiple, reply_code) = (rng.u64(..), rng.bool(), rng.u16(..));
    let close = Close { reply_code, reply_text: name(rng), class_id: rng.u16(..), method_id: rng.u16(..) };
    let delivery = Delivery { delivery_tag, redelivered: rng.bool(), message: message(rng) };
    let mut all = vec![ConnectionOpenOk, ConnectionCloseOk, ChannelOpenOk, ChannelCloseOk, QosOk, GetEmpty];
    all.extend([ExchangeDeclareOk, ExchangeDeleteOk, ExchangeBindOk, ExchangeUnbindOk, QueueBindOk]);
    all.extend([QueueUnbindOk, RecoverOk, ConfirmSelectOk, TxSelectOk, TxCommitOk, TxRollbackOk]);
    all.extend([
        ConnectionClose(close.clone()),
        ChannelClose(close),
        ConnectionBlocked { reason: name(rng) },
        ConnectionUnblocked,
        ChannelFlowOk(Flow { active: rng.bool() }),
        QueueDeclareOk { queue: name(rng), message_count, consumer_count },
        QueuePurgeOk { message_count },
        QueueDeleteOk { message_count },
        ConsumeOk { consumer_tag: name(rng) },
        Cancel(amqp_lab::amqp::Cancel { consumer_tag: name(rng), nowait: rng.bool() }),
        CancelOk { consumer_tag: name(rng) },
        Return { reply_code, reply_text: name(rng), message: message(rng) },
        Deliver { consumer_tag: name(rng), delivery: delivery.clone() },
        GetOk { message_count, delivery },
        Ack(amqp_lab::amqp::Ack { delivery_tag, multiple }),
        Nack(amqp_lab::amqp::Nack { delivery_tag, multiple, requeue: rng.bool() }),
    ]);
    all
}

fn whole_handshake() -> [Transmission; 6] {
    let login = Login { user: "ann".into(), ..Login::guest() };
    handshake("4.2.5", login, "app".into(), &Reply::ConnectionOpenOk).try_into().unwrap()
}

#[test]
fn every_request_has_the_bytes_that_the_library_writes() {
    let mut kinds = BTreeSet::new();
    let mut names = BTreeSet::new();
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        for method in Request::NAMES {
            let (request, channel) = (request(rng, method), channel_for(rng, method));
            let said = Transmission::Request(request.clone());
            assert_eq!(
                encode(&said, channel),
                reference::encode(channel, &request),
                "seed {seed}: {request:?}"
            );
            for field in said.frames(channel).into_iter().skip(1).flat_map(|frame| frame.fields) {
                _ = if field.depth > 0 { kinds.insert(field.kind) } else { names.insert(field.name) };
            }
        }
    }
    let all = "array binary bool byte decimal double float long longstr short signedint table timestamp \
               unsignedbyte unsignedint unsignedshort void";
    assert_eq!(kinds, all.split(' ').collect());
    assert_eq!(Properties::NAMES.iter().filter(|name| names.contains(**name)).count(), 14);
}

#[test]
fn every_reply_is_read_back_by_the_library_and_written_alike() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        for reply in replies(rng) {
            let said = Transmission::Reply(reply.clone());
            let channel = channel_for(rng, said.name());
            assert_eq!(serde_json::to_value(&reply).unwrap()["method"], said.name());
            let bytes = encode(&said, channel);
            let frames = parse(&bytes);
            assert_eq!(frames.iter().flat_map(reference::bytes).collect::<Vec<_>>(), bytes, "seed {seed}");
            let AMQPFrame::Method(number, method) = &frames[0] else { panic!("{frames:?}") };
            assert_eq!((*number, reference::has_content(method)), (channel, frames.len() > 1));
            let (mut properties, mut body) = (Properties::default(), Vec::new());
            for frame in &frames[1..] {
                match frame {
                    AMQPFrame::Header(..) => properties = reference::properties(&reference::bytes(frame)),
                    AMQPFrame::Body(_, part) => body.extend(part),
                    other => panic!("{other:?} is no content"),
                }
            }
            assert_eq!(reference::decode(method.clone(), &properties, &body), Some(reply), "seed {seed}");
        }
    }
}

#[test]
fn a_body_is_split_at_frame_max() {
    let most = FRAME_MAX as usize - 8;
    for (length, sizes) in [(0, vec![]), (most, vec![131_072]), (140_000, vec![131_072, 8944])] {
        let publish = Request::Publish(Box::new(Publish {
            body: "x".repeat(length).as_str().into(),
            ..Publish::default()
        }));
        let said = Transmission::Request(publish.clone());
        assert_eq!(said.frames(1)[2..].iter().map(Frame::size).collect::<Vec<_>>(), sizes);
        assert!(encode(&said, 1) == reference::encode(1, &publish));
    }
}

#[test]
fn the_client_s_side_of_the_handshake_is_read_by_the_library() {
    let read = |said| parse(&encode(&said, 0)).remove(0);
    let of_connection = |said| match read(said) {
        AMQPFrame::Method(0, AMQPClass::Connection(method)) => method,
        other => panic!("{other:?}"),
    };
    let [header, _, start_ok, _, tune_ok, _] = whole_handshake();
    assert_eq!(read(header), AMQPFrame::ProtocolHeader(ProtocolVersion::amqp_0_9_1()));
    let AMQPMethod::StartOk(start) = of_connection(start_ok) else { panic!("no start-ok") };
    assert_eq!(
        (start.mechanism.as_str(), start.response.as_bytes()),
        ("PLAIN", &b"\0ann\0made-up-password"[..])
    );
    assert!(start.client_properties.contains_key("connection_name"));
    let AMQPMethod::TuneOk(tune) = of_connection(tune_ok) else { panic!("no tune-ok") };
    assert_eq!((tune.channel_max, tune.frame_max, tune.heartbeat), (2047, FRAME_MAX, 0));
    assert!(matches!(of_connection(Transmission::ConnectionCloseOk), AMQPMethod::CloseOk(_)));
    assert_eq!(
        encode(&Transmission::ChannelCloseOk, 1),
        encode(&Transmission::Reply(Reply::ChannelCloseOk), 1)
    );
}

#[test]
fn the_broker_s_side_is_what_rabbitmq_sent() {
    let message = Rc::new(Message { routing_key: "q".into(), body: "hi".into(), ..Message::default() });
    let delivery = Delivery { delivery_tag: 2, redelivered: false, message };
    let replies = [
        (0, Reply::ConnectionOpenOk),
        (1, Reply::ChannelOpenOk),
        (1, Reply::QueueDeclareOk { queue: "q".into(), message_count: 0, consumer_count: 0 }),
        (1, Reply::GetEmpty),
        (1, Reply::GetOk { message_count: 0, delivery }),
        (0, Reply::ConnectionClose(Fault::login_refused().close((0, 0)))),
        (0, Reply::ConnectionBlocked { reason: "low on memory".into() }),
        (0, Reply::ConnectionUnblocked),
    ];
    let [_, start, _, tune, ..] = whole_handshake();
    let said = [(0, start), (0, tune)].into_iter();
    let ours = said.chain(replies.map(|(channel, reply)| (channel, Transmission::Reply(reply))));
    let line = |(channel, said): (u16, Transmission)| {
        let hex: String = encode(&said, channel).iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{} {hex}", said.name())
    };
    let recorded: Vec<_> = include_str!("fixtures/rabbitmq-frames.txt").lines().skip(1).collect();
    assert_eq!(ours.map(line).collect::<Vec<_>>(), recorded);
}

fn sender(said: &Transmission) -> Sender {
    if said.is_from_client() { Sender::Client } else { Sender::Broker }
}

/// Unlike the library's tables, this one is in any order and may repeat a name.
fn shuffled_table(rng: &mut Rng) -> Table {
    let mut entries: Vec<_> = table(rng, 2).into_iter().chain(table(rng, 2)).collect();
    rng.shuffle(&mut entries);
    Table::in_order(entries)
}

fn every_transmission(rng: &mut Rng) -> Vec<Transmission> {
    let mut all = Vec::from(whole_handshake());
    all.extend([Transmission::ChannelCloseOk, Transmission::ConnectionCloseOk]);
    all.extend([
        Transmission::UpdateSecret { secret: b"secret"[..].into(), reason: name(rng) },
        Transmission::UpdateSecretOk,
        Transmission::AccessRequest { realm: name(rng), flags: rng.u8(..32) },
        Transmission::AccessRequestOk,
    ]);
    all.extend(replies(rng).into_iter().map(Transmission::Reply));
    for method in Request::NAMES {
        let mut request = request(rng, method);
        // These fields are not on the wire.
        match &mut request {
            Request::ConnectionOpen(login) => (login.user, login.password) = Default::default(),
            Request::QueueUnbind(unbind) => unbind.nowait = false,
            _ => {}
        }
        if let Some(arguments) = request.arguments_mut() {
            *arguments = shuffled_table(rng);
        }
        all.push(Transmission::Request(request));
    }
    all
}

#[test]
fn whatever_is_encoded_is_decoded_as_it_was() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        for said in every_transmission(rng) {
            let channel = if said == Transmission::ProtocolHeader { 0 } else { rng.u16(..) };
            let bytes = encode(&said, channel);
            let first = decode(&bytes, sender(&said), FRAME_MAX).unwrap().unwrap();
            assert_eq!(decode(&bytes[..rng.usize(..first.size)], sender(&said), FRAME_MAX), Ok(None));
            let whole = match first.payload {
                Payload::Method(greeting @ Transmission::ProtocolHeader) => Ok((0, greeting)),
                _ => decode_whole(&bytes, sender(&said)),
            };
            assert_eq!(whole, Ok((channel, said)), "seed {seed}");
        }
    }
}

#[test]
fn recorded_frames_are_decoded_and_written_again_byte_for_byte() {
    let recordings = [
        (Sender::Broker, include_str!("fixtures/rabbitmq-frames.txt")),
        (Sender::Broker, include_str!("fixtures/rabbitmq-frames-to-pika.txt")),
        (Sender::Client, include_str!("fixtures/pika-frames.txt")),
    ];
    for (sender, recording) in recordings {
        for (name, hex) in recording.lines().skip(1).map(|line| line.rsplit_once(' ').unwrap()) {
            let byte = |start| u8::from_str_radix(&hex[start..start + 2], 16).unwrap();
            let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
            if bytes == PROTOCOL_HEADER {
                assert_eq!(encode(&Transmission::ProtocolHeader, 0), bytes);
                continue;
            }
            let (channel, said) = decode_whole(&bytes, sender).unwrap();
            let labelled = split_frames(&bytes).map(|frame| said.label(frame));
            assert_eq!(labelled.flat_map(|frame| Vec::from_iter(frame.bytes())).collect::<Vec<_>>(), bytes);
            assert_eq!(said.name(), name);
            let again = encode(&said, channel);
            // pika sets this method's reserved flag, which means nothing.
            let compared = if name == "connection.open" { bytes.len() - 2 } else { bytes.len() };
            assert_eq!((again.len(), &again[..compared]), (bytes.len(), &bytes[..compared]), "{name}");
        }
    }
}

fn frame(frame_type: u8, payload: &[u8]) -> Vec<u8> {
    [&[frame_type, 0, 1], &(payload.len() as u32).to_be_bytes()[..], payload, &[0xCE]].concat()
}

#[test]
fn damaged_frames_are_refused_or_read_and_never_cause_a_panic() {
    let (mut read, mut refused) = (0, 0);
    for seed in 0..SEEDS / 4 {
        let rng = &mut Rng::with_seed(seed);
        for said in every_transmission(rng) {
            for whole in said.frames(1).iter().filter(|frame| frame.size() > 8) {
                let bytes: Vec<_> = whole.bytes().collect();
                for _ in 0..10 {
                    // A sound frame around the damage lets it reach the fields.
                    let mut payload = bytes[7..bytes.len() - 1].to_vec();
                    let place = rng.usize(..payload.len());
                    match rng.u8(..3) {
                        0 => payload.truncate(place),
                        1 => payload.insert(place, rng.u8(..)),
                        _ => payload[place] = rng.u8(..),
                    }
                    let mut damaged = frame(bytes[0], &payload);
                    if rng.u8(..8) == 0 {
                        damaged[rng.usize(..8)] = rng.u8(..);
                    }
                    match decode(&damaged, sender(&said), u32::MAX) {
                        Ok(frame) => read += usize::from(frame.is_some()),
                        Err(_) => refused += 1,
                    }
                }
            }
        }
    }
    assert!(read > 1000 && refused > 1000, "{read} were read and {refused} refused");
}

#[test]
fn a_malformed_frame_is_refused_with_its_cause() {
    use DecodeError::*;
    let header =
        |flags: u16, rest: &[u8]| frame(2, &[&[0, 60], &[0; 10][..], &flags.to_be_bytes(), rest].concat());
    let cases = [
        (b"GET / HTTP/1.1".to_vec(), UnknownFrameType(b'G')),
        (vec![3, 0, 1, 255, 255, 255, 255, 0], FrameTooLarge { size: (1 << 32) + 7, frame_max: FRAME_MAX }),
        (vec![8, 0, 0, 0, 0, 0, 0, 7], BadFrameEnd(7)),
        (frame(1, &[0, 60, 0, 60]), UnknownMethod { class_id: 60, method_id: 60 }),
        (frame(1, &[0, 60, 0, 80, 1]), CutShort),
        (frame(1, &[0, 90, 0, 10, 1, 2]), TrailingBytes(2)),
        (frame(2, &[0, 50]), UnknownContentClass(50)),
        (frame(1, &[0, 20, 0, 10, 1, 0xff]), NotUtf8),
        (header(0x2000, &[0, 0, 0, 2, 0, b'?']), UnknownValueType(b'?')),
        (header(0x2000, &[0, 0, 0, 6, 0, b'x', 255, 255, 255, 255]), EntryCutShort),
    ];
    for (bytes, cause) in cases {
        assert_eq!(decode(&bytes, Sender::Client, FRAME_MAX), Err(cause));
    }
    assert_eq!(decode(&frame(8, &[]), Sender::Client, 8).unwrap().unwrap().payload, Payload::Heartbeat);

    let nested = |depth| {
        let wrap =
            |inner: Vec<u8>, _| [&(inner.len() as u32 + 2).to_be_bytes()[..], &[0, b'F'], &inner].concat();
        decode(&header(0x2000, &(1..depth).fold(vec![0; 4], wrap)), Sender::Client, FRAME_MAX).err()
    };
    assert_eq!(
        [MAX_NESTING, MAX_NESTING + 1, 20_000].map(nested),
        [None, Some(NestedTooDeep), Some(NestedTooDeep)]
    );
}

#[test]
fn the_engine_treats_every_wire_type_as_rabbitmq_did() {
    let recorded = std::fs::read_to_string(wire_types::RECORDING).unwrap();
    let steps = wire_types::steps();
    assert_eq!(steps.len(), recorded.lines().count());
    let mut player = Player::new(0);
    let differs = |(step, line): (ScriptStep, &str)| {
        let answer = wire_types::with_wire_types(&player.play(step.clone()).unwrap()).to_string();
        (answer != line).then(|| format!("{step:?}\n  RabbitMQ: {line}\n  engine:   {answer}"))
    };
    let differences: Vec<_> = steps.into_iter().zip(recorded.lines()).filter_map(differs).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
