//! Reading a run's steps into slices of time. Slices merge as the run grows, and keep their peaks.

use std::collections::{HashMap, VecDeque};

use crate::{
    amqp::{Address, Millis},
    broker::{DeliveryDetails, Fact, Queue, TransactionStep},
    sim::{Edit, Event, NodeId, Reader, Simulation, Step, Timeline, TimelineVersion},
};

pub const MOST_SLICES: u64 = 256;
pub(super) const SECOND: Millis = 1000;
/// Doubling leads from this to a second, so no slice holds a part of a second and something else.
const FINEST: Millis = SECOND / 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depth {
    pub ready: u64,
    pub unacked: u64,
    /// These wait out the delay of a retry, or are dead letters that have yet to be confirmed.
    pub withheld: u64,
}

impl Depth {
    pub fn of(queue: Option<&Queue>) -> Self {
        let counts = |it: &Queue| Self {
            ready: it.ready_count() as u64,
            unacked: it.unacked_count() as u64,
            withheld: it.withheld_count() as u64,
        };
        queue.map(counts).unwrap_or_default()
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self {
            ready: self.ready.max(other.ready),
            unacked: self.unacked.max(other.unacked),
            withheld: self.withheld.max(other.withheld),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Published,
    Delivered,
    Acked,
    /// Lost in any way, or dead-lettered.
    Dropped,
}

impl Flow {
    pub const ALL: [Self; 4] = [Self::Published, Self::Delivered, Self::Acked, Self::Dropped];

    fn of(event: &Event) -> &'static [Self] {
        match event {
            Event::Lost { .. } | Event::Unheard { .. } => &[Self::Dropped],
            Event::Broker(fact) => match fact {
                Fact::Routed { .. } | Fact::Unroutable { returned: true, .. } => &[Self::Published],
                Fact::Unroutable { .. } => &[Self::Published, Self::Dropped],
                Fact::DelayEnded { routing, .. } if routing.is_dead_end() => &[Self::Dropped],
                Fact::Delivered(_) => &[Self::Delivered],
                Fact::Acked { .. } => &[Self::Acked],
                Fact::Discarded { .. }
                | Fact::Stranded { .. }
                | Fact::Purged { .. }
                | Fact::QueueDeleted { .. }
                | Fact::Survived { .. }
                | Fact::NeverRead { .. }
                | Fact::Transaction { step: TransactionStep::PublishLost(_), .. } => &[Self::Dropped],
                _ => &[],
            },
            _ => &[],
        }
    }
}

/// A number of messages for each [`Flow`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FlowCounts {
    published: u64,
    delivered: u64,
    acked: u64,
    dropped: u64,
}

impl FlowCounts {
    pub fn get(mut self, flow: Flow) -> u64 {
        *self.get_mut(flow)
    }

    fn get_mut(&mut self, flow: Flow) -> &mut u64 {
        match flow {
            Flow::Published => &mut self.published,
            Flow::Delivered => &mut self.delivered,
            Flow::Acked => &mut self.acked,
            Flow::Dropped => &mut self.dropped,
        }
    }
}

fn queue_changed_by(event: &Event) -> Option<&Address> {
    match event {
        Event::Broker(
            Fact::Enqueued { queue, .. }
            | Fact::Delivered(DeliveryDetails { queue, .. })
            | Fact::Acked { queue, .. }
            | Fact::Requeued { queue, .. }
            | Fact::RetryDelayed { queue, .. }
            | Fact::DeadLetter { queue, .. }
            | Fact::RetryDue { queue, .. }
            | Fact::Discarded { queue, .. }
            | Fact::Purged { queue, .. }
            | Fact::Truncated { queue, .. }
            | Fact::QueueDeleted { queue, .. }
            | Fact::Survived { queue, .. },
        ) => Some(queue),
        _ => None,
    }
}

/// What a queue did in a slice.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DepthChange {
    pub peak: Depth,
    pub last: Depth,
}

/// A stretch of time in which something happened.
#[derive(Clone, Debug, Default)]
pub(super) struct Slice {
    pub start: Millis,
    pub last_step: u64,
    /// For each [`Flow`], the most that a second which ended in it has counted.
    pub rates: FlowCounts,
    /// Only the queues that changed, by the scenario's latest names for them.
    pub queues: HashMap<Address, DepthChange>,
}

impl Slice {
    fn raise_rates(&mut self, counts: FlowCounts) {
        for flow in Flow::ALL {
            *self.rates.get_mut(flow) = self.rates.get(flow).max(counts.get(flow));
        }
    }
}

/// What a deleted queue has left under the new name gives way.
fn move_entry<T>(map: &mut HashMap<Address, T>, old: &Address, new: &Address) {
    match map.remove(old) {
        Some(value) => map.insert(new.clone(), value),
        None => map.remove(new),
    };
}

#[derive(Debug)]
struct Rename {
    step: u64,
    old: Address,
    new: Address,
}

#[derive(Debug, Default)]
pub struct History {
    version: TimelineVersion,
    reader: Option<Reader>,
    /// The step and the time at which it begins.
    pub(super) origin: (u64, Millis),
    /// The queues' depths then.
    pub(super) opening: HashMap<Address, Depth>,
    pub(super) slices: VecDeque<Slice>,
    doublings: u32,
    /// The second that is being read, and its counts so far.
    pub(super) second: (Millis, FlowCounts),
    /// More is due in that second, so its counts are no rate yet.
    pub(super) is_second_unfinished: bool,
    /// The renamings of queues come earliest first.
    renames: Vec<Rename>,
    /// The highest that each queue has been since the origin.
    pub(super) peaks: HashMap<Address, Depth>,
}

impl History {
    /// Reads at most `budget` of the steps that it has not seen, and returns how many it read.
    pub fn follow(&mut self, timeline: &Timeline, budget: u64) -> u64 {
        let mut reader = self.resume(timeline).unwrap_or_else(|| self.start_over(timeline));
        self.version = timeline.version();
        let from = reader.position();
        while reader.position() < from.saturating_add(budget).min(*timeline.span().end())
            && let Some(step) = reader.next(timeline, Millis::MAX)
        {
            self.note(&step, reader.simulation());
        }
        let end_of_second = (self.second.0 + 1) * SECOND - 1;
        self.is_second_unfinished = reader.clone().next(timeline, end_of_second).is_some();
        self.reader = Some(reader);
        self.forget_before(*timeline.span().start());
        self.position() - from
    }

    /// The last step that it has read.
    pub fn position(&self) -> u64 {
        self.reader.as_ref().map_or(0, Reader::position)
    }

    /// How much time one slice holds.
    pub fn width(&self) -> Millis {
        FINEST << self.doublings
    }

    /// The name under which it keeps the queue that was called this at that step.
    pub fn latest_name(&self, queue: &Address, step: u64) -> Address {
        let later = self.renames.iter().filter(|it| it.step > step);
        later.fold(queue, |name, it| if it.old == *name { &it.new } else { name }).clone()
    }

    /// What the queue with this latest name was called at that step.
    pub fn name_at(&self, queue: &Address, step: u64) -> Address {
        let later = self.renames.iter().rev().filter(|it| it.step > step);
        later.fold(queue, |name, it| if it.new == *name { &it.old } else { name }).clone()
    }

    fn start_over(&mut self, timeline: &Timeline) -> Reader {
        let reader = timeline.reader(0);
        let simulation = reader.simulation();
        let depth = |it: &Queue| (simulation.scenario_name(&it.address).clone(), Depth::of(Some(it)));
        let opening: HashMap<_, _> = simulation.broker().queues().map(depth).collect();
        let origin = (reader.position(), simulation.now());
        *self = Self { origin, peaks: opening.clone(), opening, ..Self::default() };
        reader
    }

    /// Gives up what the timeline has discarded. `None` if it is better to read everything again.
    fn resume(&mut self, timeline: &Timeline) -> Option<Reader> {
        let valid = timeline.agrees_until(&self.version)?;
        let oldest = *timeline.span().start();
        if self.position() <= valid {
            return self.reader.take().filter(|reader| reader.position() >= oldest);
        }
        // The second in which the run branches is counted again from its start.
        let cut = self.slices.iter().find(|slice| slice.last_step >= valid)?.start / SECOND * SECOND;
        self.slices.retain(|slice| slice.start < cut);
        let last = self.slices.back().filter(|last| last.last_step >= oldest)?;
        let is_too_coarse = self.doublings > 0 && self.fits(last.start, self.width() / 2);
        if is_too_coarse || self.renames.iter().any(|it| it.step > last.last_step) {
            return None;
        }
        let reader = timeline.reader(last.last_step);
        self.second = Default::default();
        self.find_peaks();
        Some(reader)
    }

    fn fits(&self, time: Millis, width: Millis) -> bool {
        time / width - self.origin.1 / width < MOST_SLICES
    }

    fn note(&mut self, step: &Step, simulation: &Simulation) {
        if self.second.0 != step.time / SECOND {
            let (_, counts) =
                std::mem::replace(&mut self.second, (step.time / SECOND, FlowCounts::default()));
            self.slices.back_mut().into_iter().for_each(|last| last.raise_rates(counts));
        }
        while !self.fits(step.time, self.width()) {
            self.coarsen();
        }
        for flow in Flow::of(&step.event) {
            *self.second.1.get_mut(*flow) += step.event.messages().len() as u64;
        }
        let renamed = self.follow_renames(step).into_iter().map(|name| (simulation.queue(&name), name));
        let touched = queue_changed_by(&step.event)
            .map(|queue| (simulation.broker().queue(queue), simulation.scenario_name(queue).clone()));
        let mut changed = Vec::new();
        for (queue, name) in renamed.chain(touched) {
            let depth = Depth::of(queue);
            // A direct reply names a queue that never was.
            if depth != Depth::default() || self.peaks.contains_key(&name) {
                let peak = self.peaks.entry(name.clone()).or_default();
                *peak = peak.max(depth);
                changed.push((name, DepthChange { peak: depth, last: depth }));
            }
        }
        self.append(step.time, step.number, FlowCounts::default(), changed);
    }

    /// Moves the past of each queue that the step renames to its new name, and returns the new names.
    fn follow_renames(&mut self, step: &Step) -> Vec<Address> {
        let (Event::Edited(edits) | Event::LaterEdits(edits)) = &step.event else { return Vec::new() };
        let mut renamed = Vec::new();
        for nodes in edits.iter().filter_map(Edit::renamed) {
            let (NodeId::Queue(old), NodeId::Queue(new)) = nodes else { continue };
            move_entry(&mut self.opening, &old, &new);
            move_entry(&mut self.peaks, &old, &new);
            self.slices.iter_mut().for_each(|slice| move_entry(&mut slice.queues, &old, &new));
            renamed.push(new.clone());
            self.renames.push(Rename { step: step.number, old, new });
        }
        renamed
    }

    /// Adds what happened at this time to the last slice, or to a new one.
    fn append(
        &mut self,
        time: Millis,
        last_step: u64,
        rates: FlowCounts,
        queues: impl IntoIterator<Item = (Address, DepthChange)>,
    ) {
        let start = time / self.width() * self.width();
        let same = self.slices.pop_back_if(|last| last.start == start);
        let mut last = same.unwrap_or_else(|| Slice { start, ..Slice::default() });
        last.last_step = last_step;
        last.raise_rates(rates);
        for (queue, change) in queues {
            let so_far = last.queues.entry(queue).or_default();
            *so_far = DepthChange { peak: so_far.peak.max(change.peak), ..change };
        }
        self.slices.push_back(last);
    }

    fn coarsen(&mut self) {
        self.doublings += 1;
        for Slice { start, last_step, rates, queues } in std::mem::take(&mut self.slices) {
            self.append(start, last_step, rates, queues);
        }
    }

    fn forget_before(&mut self, oldest: u64) {
        let count = self.slices.len();
        while let Some(gone) = self.slices.pop_front_if(|slice| slice.last_step < oldest) {
            self.opening.extend(gone.queues.into_iter().map(|(queue, change)| (queue, change.last)));
        }
        if self.slices.len() < count {
            self.origin.1 = self.slices.front().map_or(self.origin.1, |first| first.start);
            self.opening.retain(|_, depth| *depth != Depth::default());
            self.find_peaks();
        }
        self.renames.retain(|it| it.step > oldest);
        self.origin.0 = oldest;
    }

    fn find_peaks(&mut self) {
        self.peaks = self.opening.clone();
        for (queue, change) in self.slices.iter().flat_map(|slice| slice.queues.iter()) {
            let peak = self.peaks.entry(queue.clone()).or_default();
            *peak = peak.max(change.peak);
        }
    }
}
