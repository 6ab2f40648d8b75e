//! `amqp-lab serve` beside a real RabbitMQ, with one client program over TCP against both.
//!
//! `scripts/bench.sh` sets RabbitMQ up. With the arguments `drive BYTES COUNT AMQP_ADDRESS HTTP_ADDRESS` it only
//! sends so many messages through a server that is already running, which suits a profiler.

// Of each of these, only a part is needed.
#[allow(dead_code)]
#[path = "../../tests/serve/bytes.rs"]
mod bytes;
#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../../tests/serve/program.rs"]
mod program;

mod client;
mod page;
mod server;

use std::time::Duration;

use client::Client;
use common::{Figure, grouped, milliseconds};
use page::{Browser, LogReader};
use server::Server;

fn main() {
    match &common::arguments().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["start"] => start(),
        ["deliveries"] => deliveries(),
        ["latency"] => latency(),
        ["flood", site] => flood(site),
        ["drive", bytes, count, amqp, http] => {
            let _page = LogReader::attach(http.parse().unwrap());
            let mut client = Client::connect(amqp.parse().unwrap());
            eprintln!("{} a second", client.rate(count.parse().unwrap(), bytes.parse().unwrap()));
        }
        other => panic!("there is no benchmark {other:?}"),
    }
}

/// Returns each side's best. A shared machine has slow spells that last seconds, so the two take turns.
fn shortest(
    turns: usize,
    mut ours: impl FnMut() -> Duration,
    mut theirs: impl FnMut() -> Duration,
) -> [Duration; 2] {
    (0..turns).fold([Duration::MAX; 2], |[one, other], _| [one.min(ours()), other.min(theirs())])
}

fn start() {
    let [ours, theirs] = shortest(3, || Server::ours(&[]).0.start_time, || Server::rabbitmq().start_time);
    let ratio = theirs.div_duration_f64(ours);
    Figure {
        what: "From the start to the first open connection",
        ours: milliseconds(ours),
        baseline: format!("{} for RabbitMQ", milliseconds(theirs)),
        result: format!("{ratio:.0}× quicker"),
        target: "50× quicker",
        is_met: ratio >= 50.0,
    }
    .print();
}

fn deliveries() {
    let ((ours, http), theirs) = (Server::ours(&[]), Server::rabbitmq());
    let page = LogReader::attach(http);
    let [mut to_ours, mut to_theirs] = [&ours, &theirs].map(|server| Client::connect(server.amqp));
    let mut bytes_sent = 0;
    // With these counts a turn takes a second or two on either side.
    for (what, bytes, count) in
        [("Deliveries of 16 bytes", 16, 100_000), ("Deliveries of 4 KB", 4096, 50_000)]
    {
        let (mut our_rate, mut their_rate) = (0, 0);
        for _ in 0..8 {
            our_rate = our_rate.max(to_ours.rate(4 * count, bytes));
            their_rate = their_rate.max(to_theirs.rate(count, bytes));
            bytes_sent += 4 * count * bytes as u64;
        }
        page.assert_has_read(bytes_sent);
        let ratio = our_rate as f64 / their_rate as f64;
        Figure {
            what,
            ours: format!("{} a second", grouped(our_rate)),
            baseline: format!("{} a second in RabbitMQ", grouped(their_rate)),
            result: format!("{ratio:.1}×"),
            target: "3× its rate",
            is_met: ratio >= 3.0,
        }
        .print();
    }
}

fn latency() {
    let ((ours, http), theirs) = (Server::ours(&[]), Server::rabbitmq());
    let _page = LogReader::attach(http);
    let [mut to_ours, mut to_theirs] = [&ours, &theirs].map(|server| Client::connect(server.amqp));
    let percentile = |client: &mut Client| {
        let mut times = client.latencies(3000, Duration::from_millis(1));
        times.sort();
        times[times.len() * 99 / 100]
    };
    let [ours, theirs] = shortest(5, || percentile(&mut to_ours), || percentile(&mut to_theirs));
    Figure {
        what: "From publish to delivery at 1,000 a second, 99th percentile",
        ours: milliseconds(ours),
        baseline: format!("{} in RabbitMQ", milliseconds(theirs)),
        result: format!("{:.2}×", ours.div_duration_f64(theirs)),
        target: "no longer",
        is_met: ours <= theirs,
    }
    .print();
}

fn flood(site: &str) {
    const HALF: u64 = 5_000_000;
    let (server, http) = Server::ours(&["--site", site]);
    let browser = Browser::open(http);
    let mut client = Client::connect(server.amqp);
    let [halfway, peak] = [(); 2].map(|()| {
        client.rate(HALF, 16);
        server.peak_megabytes()
    });
    let is_level = peak <= 1.1 * halfway;
    Figure {
        what: "The server's peak memory over 10,000,000 messages, with the page open",
        ours: format!("{peak:.1} MB"),
        baseline: format!("{halfway:.1} MB over 5,000,000"),
        result: if is_level { "level" } else { "growing" }.into(),
        target: "level, under 256 MB",
        is_met: is_level && peak < 256.0,
    }
    .print();
    browser.report();
}
