//! How the passing of real time moves a timeline.

use super::{FrameTime, reading::Reading};
use crate::{
    amqp::Millis,
    sim::{Step, Timeline},
};

pub const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// The most real time, at 1×, that Step takes to reach the next event.
const LONGEST_STEP: f64 = 600.0;
/// A longer gap between frames, as after a spell in a background tab, is not caught up on.
const LONGEST_FRAME: f64 = 100.0;
/// A longer stretch in which time only passes is skipped.
const LONGEST_WATCHED: Millis = 20_000;
/// The real time, at 1×, that Play takes over such a stretch. It leaves time to kill a busy consumer.
const SLOW_SKIP: f64 = 4000.0;
/// After so many in a row, with no turn of events or action between them, the rest are more of the same.
const SLOW_SKIPS_IN_A_ROW: usize = 2;
const QUICK_SKIP: f64 = 300.0;
/// How long, at 1×, Play lingers on a turn of events, so that its sentence can be read.
const LINGER: f64 = 1500.0;
/// Turns of events that follow each other this closely are a flurry, and Play lingers on its first few only.
const FLURRY: Millis = 500;
const LINGERS_PER_FLURRY: usize = 2;
/// Run to the end takes no more steps than this in one frame, since a run may have no end.
const MOST_STEPS_IN_A_FRAME: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Still,
    Playing,
    /// The run goes on as fast as it can be worked out.
    Finishing,
    /// On the way to the next step, which is taken on arrival.
    Stepping {
        arrival: f64,
        rate: f64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Playback {
    motion: Motion,
    /// The time that the picture shows. It runs ahead of the timeline between steps.
    pub clock: f64,
    pub speed: f64,
    /// In the last frame Play stayed on a step.
    pub is_waiting: bool,
    /// The user pressed Pause, so nothing starts by itself.
    paused: bool,
    lingering: Lingering,
    reading: Reading,
    skip: Option<Skip>,
    skips_in_a_row: usize,
}

/// A stretch of virtual time that Play hurries through.
#[derive(Clone, Copy, Debug)]
struct Skip {
    span: Millis,
    end: Millis,
}

impl Skip {
    fn ahead(timeline: &Timeline) -> Option<Self> {
        let now = timeline.simulation().now();
        // Looking ahead copies the run, so the agenda is asked first.
        let quiet_until = timeline.simulation().quiet_until().filter(|time| is_skipped(time - now))?;
        let end = timeline.next_time().unwrap_or(quiet_until);
        let start = timeline.current().map_or(0, |step| step.time);
        is_skipped(end - now).then_some(Self { span: end - start, end })
    }
}

/// Tells whether so much time between two steps is too much to watch.
pub fn is_skipped(span: Millis) -> bool {
    span > LONGEST_WATCHED
}

#[derive(Clone, Debug, Default)]
struct Lingering {
    /// The last step that Play has come to, and how much longer it stays there.
    step: u64,
    left: f64,
    /// How many turns the latest flurry has had, and when its last one was.
    turns: usize,
    last_turn: Millis,
}

impl Lingering {
    fn stays_on(&mut self, step: &Step) -> bool {
        if step.number != self.step {
            self.step = step.number;
            self.left = 0.0;
            if step.event.is_unusual() {
                self.turns = if step.time > self.last_turn + FLURRY { 1 } else { self.turns + 1 };
                self.last_turn = step.time;
                self.left = if self.turns <= LINGERS_PER_FLURRY { LINGER } else { 0.0 };
            }
        }
        self.left > 0.0
    }
}

impl Playback {
    pub fn new(speed: f64) -> Self {
        Self {
            motion: Motion::Still,
            clock: 0.0,
            speed,
            is_waiting: false,
            paused: false,
            lingering: Lingering::default(),
            reading: Reading::default(),
            skip: None,
            skips_in_a_row: 0,
        }
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.motion, Motion::Playing | Motion::Finishing)
    }

    pub fn is_moving(&self) -> bool {
        self.motion != Motion::Still
    }

    /// Returns how much time Play is skipping.
    pub fn skipping(&self) -> Option<Millis> {
        self.skip.map(|skip| skip.span)
    }

    /// What lies ahead may have changed, so Play has to look again.
    pub fn forget_skip(&mut self) {
        self.skip = None;
        self.skips_in_a_row = 0;
    }

    pub fn play(&mut self) {
        self.motion = Motion::Playing;
        self.paused = false;
    }

    pub fn run_to_the_end(&mut self) {
        self.motion = Motion::Finishing;
        self.paused = false;
    }

    pub fn play_unless_paused(&mut self) {
        if !self.paused {
            self.play();
        }
    }

    pub fn pause(&mut self, timeline: &mut Timeline) {
        self.stop(timeline);
        self.paused = true;
    }

    /// Completes a Step that is under way, so that quick presses all count.
    pub fn finish_step(&mut self, timeline: &mut Timeline) {
        if matches!(self.motion, Motion::Stepping { .. }) {
            self.stop(timeline);
        }
    }

    pub fn stop(&mut self, timeline: &mut Timeline) {
        if let Motion::Stepping { .. } = std::mem::replace(&mut self.motion, Motion::Still) {
            timeline.step(Millis::MAX);
        }
        self.clock = timeline.simulation().now() as f64;
        self.reading = Reading::stopped_at(timeline.position());
        self.forget_skip();
    }

    pub fn seek(&mut self, timeline: &mut Timeline, position: u64) {
        self.motion = Motion::Still;
        self.lingering = Lingering::default();
        timeline.seek(position);
        self.stop(timeline);
    }

    /// Sets off for the next step, and tells whether there is one.
    pub fn step(&mut self, timeline: &mut Timeline) -> bool {
        self.stop(timeline);
        let Some(arrival) = timeline.next_time().map(|time| time as f64) else { return false };
        self.motion = Motion::Stepping { arrival, rate: ((arrival - self.clock) / LONGEST_STEP).max(1.0) };
        self.tick(timeline, &0.0.into(), &mut |_| {});
        true
    }

    /// Shows `watcher` each step that Play takes.
    pub fn tick(&mut self, timeline: &mut Timeline, frame: &FrameTime, watcher: &mut dyn FnMut(&Step)) {
        let passed = frame.elapsed.clamp(0.0, LONGEST_FRAME) * self.speed;
        self.is_waiting = false;
        match self.motion {
            Motion::Still => {}
            Motion::Stepping { arrival, rate } => {
                self.clock += passed * rate;
                if self.clock >= arrival {
                    self.stop(timeline);
                }
            }
            Motion::Finishing => {
                let last = timeline.position() + MOST_STEPS_IN_A_FRAME;
                let mut is_cut_short = false;
                while !is_cut_short && let Some(step) = timeline.step(Millis::MAX) {
                    watcher(step);
                    is_cut_short = step.number == last || (frame.is_overdue)();
                }
                self.clock = timeline.simulation().now() as f64;
                if !is_cut_short {
                    self.stop(timeline);
                }
            }
            Motion::Playing => {
                if let Some(step) = timeline.current() {
                    self.reading.stays_on(step, frame, self.speed);
                }
                let gained = self.reading.slow_down(passed, self.clock, timeline);
                // Looking ahead copies the run, so it is done on the first frame only.
                if timeline.current().is_some_and(|step| self.lingering.stays_on(step))
                    && (self.lingering.left < LINGER || timeline.next_time().is_some())
                {
                    self.lingering.left -= passed;
                    self.skips_in_a_row = 0;
                    self.is_waiting = true;
                    return;
                }
                self.is_waiting = gained.is_none();
                let Some(passed) = gained else { return };
                // The page is drawn anew as a skip begins, and so should show the time from which it starts.
                if self.skip.is_none()
                    && let skip @ Some(_) = Skip::ahead(timeline)
                {
                    self.skip = skip;
                    self.skips_in_a_row += 1;
                    return;
                }
                self.clock = match self.skip {
                    Some(Skip { span, end }) => {
                        let takes =
                            if self.skips_in_a_row > SLOW_SKIPS_IN_A_ROW { QUICK_SKIP } else { SLOW_SKIP };
                        (self.clock + passed * span as f64 / takes).min(end as f64)
                    }
                    None => self.clock + passed,
                };
                timeline.run_until(self.clock as Millis, |step| {
                    watcher(step);
                    let is_unread = self.reading.stays_on(step, frame, self.speed);
                    self.lingering.stays_on(step) || is_unread || (frame.is_overdue)()
                });
                self.clock = self.clock.min(timeline.simulation().now() as f64 + 1.0);
                self.skip.take_if(|skip| timeline.simulation().now() >= skip.end);
                if timeline.is_at_rest() {
                    self.stop(timeline);
                }
            }
        }
    }
}
