//! Whole deliveries a second, in the engine and in a real RabbitMQ on `127.0.0.1:$CONFORM_AMQP_PORT`.
//!
//! With the argument `engine` it needs no broker and prints no figure, which suits a profiler.

// It prints no times.
#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod engine;
mod load;
mod rabbitmq;

// The client of the conformance tool, of which only a part is needed.
#[allow(dead_code)]
#[path = "../../tests/conform/socket.rs"]
mod socket;
#[path = "../../tests/conform/wire.rs"]
mod wire;

use std::time::Duration;

use amqp_lab::{
    amqp::Millis,
    broker::Fact,
    sim::{Event, Timeline},
};
use common::{Figure, grouped, timed};

const TURNS: usize = 10;
/// So many that a turn takes a second or two on either side.
const OUR_MESSAGES: u64 = 1_000_000;
const THEIR_MESSAGES: u64 = 100_000;
const STEPS: u64 = 500_000;

fn main() {
    if common::arguments() == ["engine"] {
        eprintln!("The engine makes {} deliveries a second", grouped(rate(OUR_MESSAGES, engine::deliver)));
        return eprintln!("A timeline with clients takes {} steps a second", grouped(rate(STEPS, play)));
    }
    // A shared machine has slow spells that last seconds, so the two sides take turns.
    let (mut ours, mut theirs) = (0, 0);
    for _ in 0..TURNS {
        ours = ours.max(rate(OUR_MESSAGES, engine::deliver));
        theirs = theirs.max(rate(THEIR_MESSAGES, rabbitmq::deliver));
    }
    let ratio = ours as f64 / theirs as f64;
    Figure {
        what: "Whole deliveries",
        ours: format!("{} a second", grouped(ours)),
        baseline: format!("{} a second in RabbitMQ", grouped(theirs)),
        result: format!("{ratio:.1}×"),
        target: "20× its rate",
        is_met: ratio >= 20.0,
    }
    .print();
}

fn rate(count: u64, run: fn(u64) -> Duration) -> u64 {
    (count as f64 / run(count).as_secs_f64()) as u64
}

/// What the page runs on: the engine, the agenda, client programs and checkpoints.
fn play(steps: u64) -> Duration {
    let (mut timeline, mut acked) = (Timeline::new(common::busy_shop()), 0);
    let time = timed(|| {
        timeline.run_until(Millis::MAX, |step| {
            acked += u64::from(matches!(step.event, Event::Broker(Fact::Acked { .. })));
            step.number == steps
        })
    });
    assert!(timeline.position() == steps && acked > steps / 20);
    time
}
