//! The load on the real broker, from a client that stays out of its way: publishes are encoded once and
//! pipelined, acks are written together, and nothing waits for a round trip.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    sync::mpsc,
    thread,
    time::Duration,
};

use amq_protocol::{
    frame::{AMQPFrame, parse_frame},
    protocol::{AMQPClass, basic::AMQPMethod::Deliver},
};
use amqp_lab::amqp::{Login, Request};

use crate::{common::timed, load, socket::Socket, wire};

const CHANNEL: u16 = 1;
/// The publisher keeps this far ahead of the consumer and no further, since a backlog slows RabbitMQ.
const BATCHES_AHEAD: usize = 10;

pub fn deliver(messages: u64) -> Duration {
    let port =
        env::var("CONFORM_AMQP_PORT").ok().and_then(|it| it.parse().ok()).expect("./dev bench sets it");
    let [mut publisher, mut consumer] =
        [(); 2].map(|()| Socket::open(([127, 0, 0, 1], port).into(), &Login::guest()));
    load::set_up().iter().for_each(|request| consumer.request(CHANNEL, request));
    publisher.request(CHANNEL, &load::count_the_rest());

    let publishes = load::batch().into_iter().map(|it| Request::Publish(Box::new(it)));
    let batch: Vec<_> = publishes.flat_map(|it| wire::encode(CHANNEL, &it)).collect();
    let [outgoing, incoming] =
        [&mut publisher, &mut consumer].map(|it| it.stream.as_mut().expect("it is open"));
    let (sent, under_way) = mpsc::sync_channel(BATCHES_AHEAD);
    let time = timed(|| {
        thread::scope(|scope| {
            scope.spawn(move || {
                for _ in 0..messages / load::BATCH {
                    sent.send(()).expect("the consumer goes on");
                    outgoing.get_mut().write_all(&batch).expect("the broker reads");
                }
            });
            consume(incoming, messages, move || under_way.recv().expect("the batch was sent"));
        });
    });
    consumer.request(CHANNEL, &load::hang_up());
    publisher.request(CHANNEL, &load::count_the_rest());
    load::assert_none_is_left(publisher.inbox.last().map(|(_, reply)| reply));
    time
}

fn consume(stream: &mut BufReader<TcpStream>, messages: u64, batch_done: impl Fn()) {
    let (batch, mut unread, mut tag, mut answered) = (load::batch(), Vec::new(), 0, 0);
    let mut incoming = BufReader::with_capacity(1 << 16, stream.get_ref());
    while answered < messages {
        let arrived = incoming.fill_buf().expect("the broker delivers");
        assert!(!arrived.is_empty(), "the broker hung up");
        unread.extend_from_slice(arrived);
        incoming.consume(incoming.buffer().len());

        let (mut rest, mut acks) = (&unread[..], Vec::new());
        while let Ok((after, frame)) = parse_frame(rest) {
            match frame {
                AMQPFrame::Method(_, AMQPClass::Basic(Deliver(it))) => tag = it.delivery_tag,
                AMQPFrame::Header(..) => {}
                AMQPFrame::Body(_, body) => {
                    acks.extend(wire::encode(CHANNEL, &Request::Ack(load::answer(&batch, tag, &body))));
                    answered += 1;
                    if answered % load::BATCH == 0 {
                        batch_done();
                    }
                }
                other => panic!("the broker sent {other:?}"),
            }
            rest = after;
        }
        unread = rest.to_vec();
        incoming.get_mut().write_all(&acks).expect("the broker reads");
    }
}
