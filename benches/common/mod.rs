//! What the native benchmarks share.

use std::{
    env,
    rc::Rc,
    time::{Duration, Instant},
};

use amqp_lab::{formats::scenario, sim::Scenario};

/// One line of the results.
pub struct Figure<'a> {
    pub what: &'a str,
    pub ours: String,
    pub baseline: String,
    pub result: String,
    pub target: &'a str,
    pub is_met: bool,
}

impl Figure<'_> {
    pub fn print(self) {
        let Self { what, ours, baseline, result, target, is_met } = self;
        println!("{what}\t{ours}\t{baseline}\t{result}\t{target}\t{}", if is_met { "met" } else { "MISSED" });
    }
}

/// Those after `--`. Cargo adds a `--bench` of its own.
pub fn arguments() -> Vec<String> {
    env::args().skip(1).filter(|it| it != "--bench").collect()
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn milliseconds(time: Duration) -> String {
    let time = time.as_secs_f64() * 1000.0;
    format!("{time:.*} ms", if time < 10.0 { 2 } else { 0 })
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Traffic that never ends and never piles up, with about 100 messages under way at any time.
pub fn busy_shop() -> Rc<Scenario> {
    Rc::new(scenario::parse(include_str!("busy-shop.json")).expect("the scenario is sound"))
}
