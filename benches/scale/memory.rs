//! What the page holds as a run goes on and on.

use std::{cell::Cell, rc::Rc};

use amqp_lab::{
    amqp::MessageId,
    analysis::charts::History,
    editor::{
        Command, FrameTime,
        sandbox::{Gesture, Sandbox},
    },
    sim::{Scenario, Timeline, Traffic},
};

use crate::{
    HEAP,
    common::{self, Figure, grouped},
    megabytes,
};

const LIMIT: usize = 256_000_000;
/// The second half of a run that has levelled off peaks no higher than this many times the first.
const LEVEL: f64 = 1.1;
/// Far above the transport's, so that no frame goes by without a step.
const SPEED: f64 = 1000.0;
const STEPS_PER_FRAME: u64 = 1000;
const STEPS_BETWEEN_PICTURES: u64 = 2000;

pub fn measure() {
    watch("Memory over 10,000,000 steps", common::busy_shop(), 10_000_000);
}

/// Plays it in a sandbox that follows a message, with the charts and the Protocol tab both kept up.
/// Whenever the run comes to rest, Play sends the next sample. Gives back the sandbox.
pub fn watch(what: &str, scenario: Rc<Scenario>, steps: u64) -> Sandbox {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let mut sandbox = Sandbox::new(Timeline::new(scenario));
    let (mut charts, mut traffic) = (History::default(), Traffic::of(sandbox.workbench().timeline()));
    let mut snapshot = sandbox.snapshot();
    sandbox.apply(Gesture::Run(Command::SetSpeed(SPEED)));

    let [halfway, peak] = [steps / 2, steps].map(|end| {
        while charts.position() < end {
            play_to(&mut sandbox, end.min(charts.position() + STEPS_BETWEEN_PICTURES));
            if charts.position() == 0 {
                sandbox.apply(Gesture::Run(Command::Pick(Some(MessageId(1)))));
            }
            snapshot = sandbox.snapshot();
            charts.follow(sandbox.workbench().timeline(), u64::MAX);
            traffic.follow(sandbox.workbench().timeline());
        }
        HEAP.peak_usage() - before
    });
    assert!(snapshot.steps.last().is_some_and(|it| it.number >= steps) && !traffic.passages().is_empty());

    let growth = peak as f64 / halfway as f64;
    Figure {
        what,
        ours: megabytes(peak),
        baseline: format!("{} over {}", megabytes(halfway), grouped(steps / 2)),
        result: format!("{growth:.2}×"),
        target: "levels off, under 256 MB",
        is_met: growth <= LEVEL && peak < LIMIT,
    }
    .print();
    sandbox
}

fn play_to(sandbox: &mut Sandbox, position: u64) {
    while sandbox.workbench().timeline().position() < position {
        if !sandbox.workbench().is_playing() {
            sandbox.apply(Gesture::Run(Command::PlayOrPause));
        }
        assert!(!sandbox.simulation().broker().memory().is_alarmed, "the traffic is not steady");
        let steps = Cell::new(0);
        sandbox.tick(FrameTime {
            is_overdue: Box::new(move || steps.replace(steps.get() + 1) >= STEPS_PER_FRAME),
            ..FrameTime::from(100.0)
        });
    }
}
