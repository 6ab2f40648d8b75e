//! The program that both brokers serve. It stays out of their way: publishes are encoded once and pipelined, acks
//! are written together, and nothing waits for a round trip.
//!
//! Transient messages go through a direct exchange to a classic queue, and each gets an ack of its own.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use amqp_lab::amqp::{
    Ack, Close, ExchangeDeclare, NoFields, Publish, Qos, QueueBind, Request,
    wire::{FRAME_MAX, FrameKind, RawFrame, Transmission},
};

use crate::{bytes, common::timed, program::Program};

const NAME: &str = "deliveries";
const PREFETCH: u16 = 1000;
/// Publishes go out this many at a time.
const BATCH: u64 = 100;
/// The publisher keeps this far ahead of the consumer and no further, since a backlog slows RabbitMQ.
const BATCHES_AHEAD: usize = 10;
const READ_SIZE: usize = 256 * 1024;

pub struct Client {
    publisher: Program,
    consumer: Program,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Self {
        let [mut publisher, consumer] = ["publisher", "consumer"].map(|name| Program::connect(address, name));
        [&publisher, &consumer].iter().for_each(|it| it.stream.set_nodelay(true).unwrap());
        let (exchange, kind) = (NAME.into(), "direct".into());
        let declare = ExchangeDeclare { exchange, kind, ..Default::default() };
        let bind = QueueBind { exchange: NAME.into(), routing_key: NAME.into(), ..Default::default() };
        publisher.send(&bytes::request(1, Request::ExchangeDeclare(declare)));
        publisher.send(&bytes::declare(NAME));
        publisher.send(&bytes::request(1, Request::QueueBind(bind)));
        publisher.expect("queue.bind-ok");
        Self { publisher, consumer }
    }

    /// Returns the deliveries a second.
    pub fn rate(&mut self, count: u64, body_bytes: usize) -> u64 {
        let bodies: Vec<_> = (0..BATCH as u8).map(|place| vec![b' ' + place % 90; body_bytes]).collect();
        let batch: Vec<_> = bodies.iter().flat_map(|body| publish(body)).collect();
        let (sent, under_way) = mpsc::sync_channel(BATCHES_AHEAD);
        let send = move |socket: &mut TcpStream| {
            for _ in 0..count / BATCH {
                sent.send(()).expect("the consumer goes on");
                socket.write_all(&batch).expect("the broker reads");
            }
        };
        let time = self.run(count, send, move |number, body| {
            assert!(body == bodies[(number % BATCH) as usize], "message {number} is not the one that is due");
            if number % BATCH == BATCH - 1 {
                under_way.recv().expect("the batch was sent");
            }
        });
        (count as f64 / time.as_secs_f64()) as u64
    }

    /// Publishes at even intervals, and returns how long each message took.
    pub fn latencies(&mut self, count: u32, interval: Duration) -> Vec<Duration> {
        let (began, mut times) = (Instant::now(), Vec::new());
        let send = |socket: &mut TcpStream| {
            let first = Instant::now();
            for number in 0..count {
                thread::sleep((interval * number).saturating_sub(first.elapsed()));
                socket
                    .write_all(&publish(&began.elapsed().as_nanos().to_be_bytes()))
                    .expect("the broker reads");
            }
        };
        self.run(count.into(), send, |_, body| {
            let sent = u128::from_be_bytes(body.try_into().expect("it is a time"));
            times.push(began.elapsed() - Duration::from_nanos(sent as u64));
        });
        times
    }

    /// Times the messages, until the broker has also dealt with the last ack.
    fn run(
        &mut self,
        count: u64,
        send: impl FnOnce(&mut TcpStream) + Send,
        take: impl FnMut(u64, &[u8]),
    ) -> Duration {
        let Self { publisher, consumer } = self;
        consumer.send(&bytes::request(1, Request::Qos(Qos { prefetch_count: PREFETCH, ..Qos::default() })));
        consumer.send(&bytes::consume(NAME));
        consumer.expect("basic.consume-ok");
        let time = timed(|| {
            thread::scope(|scope| {
                scope.spawn(|| send(&mut publisher.stream));
                consume(&mut consumer.stream, count, take);
            });
            // Closing would requeue whatever had not been acknowledged.
            consumer.send(&bytes::request(1, Request::ChannelClose(Close::all_is_well())));
            consumer.expect("channel.close-ok");
        });
        assert_eq!(publisher.count(NAME), 0);
        consumer.send(&bytes::request(1, Request::ChannelOpen(NoFields {})));
        consumer.expect("channel.open-ok");
        time
    }
}

fn publish(body: &[u8]) -> Vec<u8> {
    let publish =
        Publish { exchange: NAME.into(), routing_key: NAME.into(), body: body.into(), ..Default::default() };
    bytes::request(1, Request::Publish(Box::new(publish)))
}

/// A body fits in one frame, and a new channel's delivery tags count from 1, so only the bodies have to be read.
fn consume(socket: &mut TcpStream, count: u64, mut take: impl FnMut(u64, &[u8])) {
    let (mut buffer, mut filled, mut acks, mut taken) = (vec![0; READ_SIZE], 0, Vec::new(), 0);
    while taken < count {
        let arrived = socket.read(&mut buffer[filled..]).expect("the broker delivers");
        assert!(arrived > 0, "the broker hung up");
        filled += arrived;
        let mut used = 0;
        while let Some(frame) = RawFrame::first(&buffer[used..filled]) {
            used += frame.bytes().len();
            if frame.kind() == Some(FrameKind::Body) {
                take(taken, frame.payload());
                taken += 1;
                let ack = Request::Ack(Ack { delivery_tag: taken, multiple: false });
                Transmission::Request(ack).encode(1, FRAME_MAX, &mut acks);
            }
        }
        buffer.copy_within(used..filled, 0);
        filled -= used;
        socket.write_all(&acks).expect("the broker reads");
        acks.clear();
    }
}
