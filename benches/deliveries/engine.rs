//! The load on [`Broker`]: methods in, and methods and facts out, with no socket and no frames.

use std::{collections::VecDeque, time::Duration};

use amqp_lab::{
    amqp::{Ack, ChannelId, ConnectionId, Login, NoFields, Publish, Reply, Request},
    broker::{Broker, Fact, Input, Output},
};

use crate::{common::timed, load};

#[derive(Default)]
struct Bench {
    broker: Broker,
    batch: Vec<Publish>,
    acks_due: VecDeque<Ack>,
    last_reply: Option<Reply>,
    acked: u64,
}

pub fn deliver(messages: u64) -> Duration {
    let mut bench = Bench { batch: load::batch(), ..Bench::default() };
    let [publisher, consumer] = [0, 1].map(|it| bench.connect(ConnectionId(it)));
    load::set_up().into_iter().for_each(|request| bench.call(consumer, request));
    let time = timed(|| {
        for _ in 0..messages / load::BATCH {
            for place in 0..bench.batch.len() {
                // Each has a body of its own, as one that came off a socket would.
                let mut publish = Box::new(bench.batch[place].clone());
                publish.body = publish.body[..].into();
                bench.call(publisher, Request::Publish(publish));
            }
            while let Some(ack) = bench.acks_due.pop_front() {
                bench.call(consumer, Request::Ack(ack));
            }
        }
    });
    assert_eq!(bench.acked, messages);
    bench.call(consumer, load::hang_up());
    bench.call(publisher, load::count_the_rest());
    load::assert_none_is_left(bench.last_reply.as_ref());
    time
}

impl Bench {
    fn connect(&mut self, connection: ConnectionId) -> ChannelId {
        self.call(connection.channel(0), Request::ConnectionOpen(Login::guest()));
        self.call(connection.channel(1), Request::ChannelOpen(NoFields {}));
        connection.channel(1)
    }

    fn call(&mut self, channel: ChannelId, request: Request) {
        self.feed(Input::Method(channel, request));
    }

    /// A copy lands at once.
    fn feed(&mut self, input: Input) {
        self.broker.handle(0, input);
        while self.broker.work() {}
        while let Some(output) = self.broker.next_output() {
            match output {
                Output::Copy(transit) => self.feed(Input::Landed(transit)),
                Output::Send(_, Reply::Deliver { delivery, .. }) => {
                    let body = &delivery.message.body;
                    self.acks_due.push_back(load::answer(&self.batch, delivery.delivery_tag, body));
                }
                Output::Send(_, reply) => self.last_reply = Some(reply),
                Output::Fact(fact) => self.acked += u64::from(matches!(fact, Fact::Acked { .. })),
                Output::Timer(..) => {}
            }
        }
    }
}
