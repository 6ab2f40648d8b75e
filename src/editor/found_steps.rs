//! The steps that pass a filter, around the timeline's position.

use std::ops::Range;

use crate::sim::{Step, Timeline, TimelineVersion};

/// It looks outwards from the position, a part at a time, so that a long run neither hangs the page nor fills
/// its memory.
#[derive(Debug, Default)]
pub struct FoundSteps {
    steps: Vec<Step>,
    /// The numbers of the steps that have been looked through.
    searched: Range<u64>,
    version: TimelineVersion,
}

impl FoundSteps {
    /// The search stops once it has this many on either side of the position, and keeps at most twice as many.
    pub const WANTED: usize = 50;
    pub const STEPS_AT_A_TIME: u64 = 4096;

    /// Looks through one more part, if one is needed. Tells whether the search is over.
    pub fn search(&mut self, timeline: &Timeline, accepts: &dyn Fn(&Step) -> bool) -> bool {
        self.forget_what_has_changed(timeline);
        let Some(part) = self.next_part(timeline) else { return true };
        let found = timeline.steps(part.start..=part.end - 1).filter(accepts);
        if part.start == self.searched.end {
            self.steps.extend(found);
            self.searched.end = part.end;
        } else {
            let later = std::mem::replace(&mut self.steps, found.collect());
            self.steps.extend(later);
            self.searched.start = part.start;
        }
        self.trim(timeline.position());
        self.next_part(timeline).is_none()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn searched(&self) -> Range<u64> {
        self.searched.clone()
    }

    fn forget_what_has_changed(&mut self, timeline: &Timeline) {
        let last = timeline.agrees_until(&self.version).unwrap_or(0).min(*timeline.span().end());
        let kept = self.searched.start.max(timeline.span().start() + 1)..self.searched.end.min(last + 1);
        // After a long jump it is quicker to start afresh than to search the way there.
        let (next, reach) = (timeline.position() + 1, Self::STEPS_AT_A_TIME);
        let is_near = !kept.is_empty() && kept.start <= next + reach && next <= kept.end + reach;
        self.searched = if is_near { kept } else { next..next };
        self.steps.retain(|step| self.searched.contains(&step.number));
        self.version = timeline.version();
    }

    fn next_part(&self, timeline: &Timeline) -> Option<Range<u64>> {
        let (Range { start, end }, past) = (self.searched(), self.count_up_to(timeline.position()));
        let earlier = start.saturating_sub(Self::STEPS_AT_A_TIME).max(timeline.span().start() + 1)..start;
        let later = end..(end + Self::STEPS_AT_A_TIME).min(timeline.span().end() + 1);
        let is_needed = |part: &Range<u64>, found| !part.is_empty() && found < Self::WANTED;
        if is_needed(&later, self.steps.len() - past) {
            Some(later)
        } else {
            is_needed(&earlier, past).then_some(earlier)
        }
    }

    fn trim(&mut self, position: u64) {
        let (past, most) = (self.count_up_to(position), 2 * Self::WANTED);
        if let Some(first_left_out) = self.steps.get(past + most) {
            self.searched.end = first_left_out.number;
            self.steps.truncate(past + most);
        }
        if past > most {
            self.searched.start = self.steps[past - most - 1].number + 1;
            self.steps.drain(..past - most);
        }
    }

    fn count_up_to(&self, position: u64) -> usize {
        self.steps.partition_point(|step| step.number <= position)
    }
}
