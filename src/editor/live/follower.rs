//! The pace at which a live run is shown. Its steps take microseconds, so each is given time to be seen.

use crate::{
    amqp::Millis,
    broker::Fact,
    editor::FrameTime,
    sim::{Head, LEG, NextStep, Step, Timeline},
};

/// How long a step stays on view at 1×, if there is no hurry.
const ROUTINE: f64 = 250.0;
const USUAL: f64 = 2400.0;
const UNUSUAL: f64 = 4000.0;
/// How long a message travels after a press of Step.
const STEPPING: f64 = 600.0;
/// The pace rises so that each step has been shown within this time.
pub const MOST_BEHIND: f64 = 12_000.0;
/// More waiting steps than this could not be read in that time, so the more there are, the less it is worth trailing.
const MOST_READ: u64 = 40;
/// With more waiting than this, it goes straight to the head.
const MOST_PLAYED: u64 = 1000;
const LONGEST_FRAME: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Motion {
    /// It stays near the head, however fast that takes.
    Following,
    /// It plays the past without hurry, and follows again once it has caught up.
    Replaying,
    Stepping,
    Paused,
}

#[derive(Clone, Debug)]
pub(super) struct Follower {
    pub motion: Motion,
    /// The real time that the picture shows.
    pub clock: f64,
    /// The server's time at the last frame.
    pub present: f64,
    /// The share of its time on view that the current step has yet to have.
    left: f64,
    /// Looking ahead copies the run, so it is done once for a step.
    next: Option<NextStep>,
}

fn time_on_view(step: &Step) -> f64 {
    match step.event.fact() {
        Some(fact) if fact.is_routine() => ROUTINE,
        Some(Fact::ChannelClosed { .. } | Fact::ConnectionClosed { .. }) => UNUSUAL,
        _ if step.event.is_unusual() => UNUSUAL,
        _ => USUAL,
    }
}

impl Follower {
    /// Stands at the timeline's position, with all that is on its way about to set out.
    pub fn new(motion: Motion, timeline: &Timeline) -> Self {
        let clock = timeline.simulation().now() as f64;
        Self { motion, clock, present: timeline.horizon() as f64, left: 1.0, next: None }
    }

    /// Follows from a step that needs no more time.
    pub fn following(timeline: &Timeline) -> Self {
        Self { left: 0.0, ..Self::new(Motion::Following, timeline) }
    }

    pub fn catch_up(&mut self, timeline: &mut Timeline, head: &Head) {
        timeline.go_to_head(head);
        *self = Self::following(timeline);
    }

    /// Completes a Step that is under way, so that quick presses all count.
    pub fn finish_step(&mut self, timeline: &mut Timeline) {
        if self.motion == Motion::Stepping {
            timeline.step(Millis::MAX);
            *self = Self::new(Motion::Paused, timeline);
        }
    }

    pub fn is_moving(&self, timeline: &Timeline, head: &Head) -> bool {
        self.motion != Motion::Paused
            && (self.motion != Motion::Following || self.left > 0.0 || timeline.trails(head))
    }

    pub fn is_on_a_leg(&self) -> bool {
        self.next.is_some_and(|next| next.is_a_leg_away)
    }

    pub fn leg_clock(&self) -> f64 {
        LEG as f64 * if self.is_on_a_leg() { 2.0 - self.left } else { 1.0 }
    }

    /// Lets a frame pass. The server's clock is at `present`. Tells whether the picture changed without a step.
    pub fn tick(
        &mut self,
        timeline: &mut Timeline,
        head: &Head,
        frame: &FrameTime,
        present: f64,
        speed: f64,
    ) -> bool {
        if self.motion == Motion::Following && timeline.span().end() - timeline.position() > MOST_PLAYED {
            self.catch_up(timeline, head);
        }
        self.present = present;
        let mut passed = frame.elapsed.clamp(0.0, LONGEST_FRAME);
        while self.motion != Motion::Paused {
            let needed = self.time_needed(timeline, present, speed);
            if passed < needed {
                let next = self.next.filter(|it| it.time.is_some()).unwrap_or_else(|| timeline.next_step());
                self.next = Some(next);
                // Idle time is not waited out, so the clock comes to the next step just as that is due.
                self.clock += (next.time.map_or(present, |time| time as f64) - self.clock) * passed / needed;
                self.left -= self.left * passed / needed;
                break;
            }
            passed -= needed;
            if timeline.position() == *timeline.span().end() {
                let has_changed = timeline.trails(head) || self.motion != Motion::Following;
                if has_changed {
                    timeline.go_to_head(head);
                }
                *self = Self { clock: present, present, ..Self::following(timeline) };
                return has_changed;
            }
            timeline.step(Millis::MAX);
            let motion = if self.motion == Motion::Stepping { Motion::Paused } else { self.motion };
            *self = Self { present, ..Self::new(motion, timeline) };
            if (frame.is_overdue)() {
                break;
            }
        }
        false
    }

    /// Returns how much longer the current step stays on view.
    fn time_needed(&self, timeline: &Timeline, present: f64, speed: f64) -> f64 {
        let Some(step) = timeline.current().filter(|_| self.left > 0.0) else { return 0.0 };
        let wanted = self.left * time_on_view(step) / speed;
        match self.motion {
            Motion::Following => {}
            Motion::Stepping
                if time_on_view(step) > ROUTINE
                    && self.next.unwrap_or_else(|| timeline.next_step()).is_a_leg_away =>
            {
                return self.left * STEPPING / speed;
            }
            Motion::Stepping => return 0.0,
            Motion::Replaying | Motion::Paused => return wanted,
        }
        let waiting = timeline.span().end() - step.number;
        let (mut wanted_by_all, mut allowed) = (wanted, MOST_BEHIND);
        if waiting > MOST_READ {
            wanted_by_all += waiting as f64 * USUAL / speed;
            allowed *= MOST_READ as f64 / waiting as f64;
        } else {
            for later in timeline.steps(step.number + 1..=u64::MAX) {
                wanted_by_all += time_on_view(&later) / speed;
            }
        }
        wanted * ((step.time as f64 + allowed - present) / wanted_by_all).clamp(0.0, 1.0)
    }
}
