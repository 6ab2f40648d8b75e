//! Going to any step of a long history, and making the picture and the list of steps there.

use std::time::Duration;

use amqp_lab::{
    amqp::Millis,
    editor::{
        Command,
        sandbox::{Gesture, Sandbox},
    },
    sim::{Step, Timeline},
};

use crate::{
    common::{self, Figure, timed},
    milliseconds,
};

const PLACES: usize = 1000;
const ROUNDS: usize = 3;

pub fn measure() {
    let [short, long] = [10_000, 1_000_000].map(slow_seek);
    let ratio = long.div_duration_f64(short);
    Figure {
        what: "Seek in 1,000,000 steps",
        ours: milliseconds(long),
        baseline: format!("{} in 10,000", milliseconds(short)),
        result: format!("{ratio:.1}×"),
        target: "within 3×",
        is_met: ratio <= 3.0,
    }
    .print();
}

/// The 99th percentile over places drawn at random, each at its quickest.
fn slow_seek(steps: u64) -> Duration {
    let mut random = fastrand::Rng::with_seed(1);
    let mut numbers: Vec<_> = (0..PLACES).map(|_| random.u64(1..=steps)).collect();
    numbers.sort_unstable();
    let (mut timeline, mut places) = (Timeline::new(common::busy_shop()), Vec::<(Step, Duration)>::new());
    timeline.run_until(Millis::MAX, |step| {
        places.extend(numbers.binary_search(&step.number).ok().map(|_| (step.clone(), Duration::MAX)));
        step.number == steps
    });
    assert_eq!(timeline.span(), 0..=steps);

    let mut sandbox = Sandbox::new(timeline);
    for _ in 0..ROUNDS {
        random.shuffle(&mut places);
        for (step, quickest) in &mut places {
            let mut listed = Vec::new();
            *quickest = (*quickest).min(timed(|| {
                sandbox.apply(Gesture::Run(Command::Seek(step.number)));
                listed = sandbox.snapshot().steps;
            }));
            assert!(sandbox.workbench().timeline().current() == Some(step) && listed.contains(step));
        }
    }
    places.sort_by_key(|(_, time)| *time);
    places[places.len() * 99 / 100].1
}
