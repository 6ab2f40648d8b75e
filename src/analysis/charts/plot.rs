//! From slices to curves, and from a place on a chart back to a step.

use std::{cmp::Reverse, ops::Range};

use super::history::{Depth, Flow, History, SECOND};
use crate::{
    amqp::{Address, Millis},
    sim::Simulation,
};

/// A value that holds from each of these times until the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve(pub Vec<(Millis, u64)>);

impl Curve {
    pub fn peak(&self) -> u64 {
        self.0.iter().map(|(_, value)| *value).max().unwrap_or(0)
    }

    pub fn at(&self, time: Millis) -> u64 {
        self.0.iter().rfind(|(since, _)| *since <= time).map_or(0, |(_, value)| *value)
    }

    /// The curve rises to `peak` for that while, and then settles.
    fn add_peak(&mut self, during: Range<Millis>, peak: u64, after: u64) {
        self.0.pop_if(|(since, _)| *since >= during.start);
        for (time, value) in [(during.start, peak), (during.end, after)] {
            if self.0.last().is_none_or(|(_, last)| *last != value) {
                self.0.push((time, value));
            }
        }
    }
}

/// One queue's depth over time.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthCurves {
    pub ready: Curve,
    pub unacked: Curve,
    pub withheld: Curve,
}

/// The next number that suits the end of an axis.
pub fn round_up(value: u64) -> u64 {
    let unit = 10_u64.pow(value.max(1).ilog10());
    let round = [10, 15, 20, 30, 40, 50, 60, 80, 100].into_iter().map(|tenths| unit * tenths / 10);
    round.filter(|round| *round >= value).min().unwrap_or(value)
}

impl History {
    /// The time that has been read.
    pub fn times(&self) -> Range<Millis> {
        let width = self.rate_width();
        let start = self.origin.1 / width * width;
        start..self.slices.back().map_or(start, |last| (last.start / width + 1) * width)
    }

    /// A little more than that, so that the axis does not move with every step.
    pub fn axis(&self) -> Range<Millis> {
        let Range { start, end } = self.times();
        // Its end is a round number of seconds, minutes or hours.
        let unit =
            [3600 * SECOND, 60 * SECOND].into_iter().find(|unit| end - start >= 10 * unit).unwrap_or(SECOND);
        start..start + round_up((end - start).div_ceil(unit).max(10)) * unit
    }

    /// How much time one value of a rate stands for. It is that of the busiest second in it.
    pub fn rate_width(&self) -> Millis {
        self.width().max(SECOND)
    }

    /// Of the `chosen` queues or, with none, of all: those that have been deepest, in the order of their
    /// latest names, and how many there were to choose from.
    pub fn deepest(&self, most: usize, chosen: &[Address], shown: &Simulation) -> (Vec<Address>, usize) {
        let latest_name = |queue: &Address| self.latest_name(queue, shown.steps());
        let mut queues: Vec<_> = chosen.iter().map(latest_name).collect();
        if queues.is_empty() {
            let used = self.peaks.iter().filter(|(_, peak)| **peak != Depth::default());
            queues.extend(used.map(|(queue, _)| queue.clone()));
            queues.extend(shown.scenario().queues.iter().map(|spec| latest_name(&spec.address())));
        }
        queues.sort();
        queues.dedup();
        let count = queues.len();
        let height = |queue: &Address| {
            self.peaks.get(queue).map_or(0, |peak| peak.ready + peak.unacked + peak.withheld)
        };
        queues.sort_by_cached_key(|queue| Reverse(height(queue)));
        queues.truncate(most);
        queues.sort();
        (queues, count)
    }

    pub fn depths(&self, queue: &Address) -> DepthCurves {
        let curve = |count: fn(Depth) -> u64| {
            let mut level = self.opening.get(queue).copied().map_or(0, count);
            let mut curve = Curve(vec![(self.times().start, level)]);
            for slice in &self.slices {
                let Some(change) = slice.queues.get(queue) else { continue };
                let peak = count(change.peak).max(std::mem::replace(&mut level, count(change.last)));
                curve.add_peak(slice.start..slice.start + self.width(), peak, level);
            }
            curve
        };
        DepthCurves {
            ready: curve(|it| it.ready),
            unacked: curve(|it| it.unacked),
            withheld: curve(|it| it.withheld),
        }
    }

    /// The rate is in messages a second. It is known up to [`History::rates_end`].
    pub fn rate(&self, flow: Flow) -> Curve {
        let mut curve = Curve(vec![(self.times().start, 0)]);
        let width = self.rate_width();
        let slices = self.slices.iter().map(|slice| (slice.start, slice.rates.get(flow)));
        let (second, counts) = self.second;
        let latest = (!self.is_second_unfinished).then_some((second * SECOND, counts.get(flow)));
        let counts: Vec<_> = slices.chain(latest).filter(|(_, count)| *count > 0).collect();
        for together in counts.chunk_by(|(one, _), (next, _)| one / width == next / width) {
            let start = together[0].0 / width * width;
            curve.add_peak(
                start..start + width,
                together.iter().map(|(_, count)| *count).max().unwrap_or(0),
                0,
            );
        }
        curve
    }

    /// Where the seconds end that have been counted in full.
    pub fn rates_end(&self) -> Millis {
        if self.is_second_unfinished { self.second.0 * SECOND } else { self.times().end }
    }

    /// The rate at that time or, while its second is unfinished, in the one before.
    pub fn rate_at(&self, flow: Flow, time: Millis) -> u64 {
        self.rates_end().checked_sub(1).map_or(0, |last| self.rate(flow).at(time.min(last)))
    }

    /// The last step of the last slice that has begun by then.
    pub fn step_at(&self, time: Millis) -> u64 {
        self.end_of(self.slices.partition_point(|slice| slice.start <= time))
    }

    /// The step that is so many slices after this one, or before it.
    pub fn step_beside(&self, step: u64, slices: isize) -> u64 {
        let ended = self.slices.partition_point(|slice| slice.last_step <= step);
        let is_inside = slices < 0 && self.end_of(ended) < step;
        self.end_of((ended + usize::from(is_inside)).saturating_add_signed(slices).min(self.slices.len()))
    }

    fn end_of(&self, slices: usize) -> u64 {
        slices.checked_sub(1).map_or(self.origin.0, |last| self.slices[last].last_step)
    }
}
