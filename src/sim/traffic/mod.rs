//! What clients and the broker have said to each other, up to a timeline's current step.
//!
//! A run keeps none of it. It is heard by replaying the run with a tap on the network.

mod log;
mod passage;
mod remote;

use std::{
    cell::{Ref, RefCell},
    collections::VecDeque,
    rc::Rc,
};

pub use passage::{Passage, Stamp, TransitStatus};

use super::{Reader, Timeline, TimelineVersion};
use log::Log;

/// How many steps before the current one are heard at least, after a jump.
const LOOK_BACK: u64 = 128;
/// About as many steps as a replay from a checkpoint takes.
const WORTH_CATCHING_UP: u64 = 1024;

/// Follows a timeline. Going on costs the new steps, and going back a replay from a checkpoint.
pub struct Traffic {
    reader: Reader,
    version: TimelineVersion,
    log: Rc<RefCell<Log>>,
}

impl Traffic {
    pub fn of(timeline: &Timeline) -> Self {
        let log = Rc::new(RefCell::new(Log::default()));
        let reader = timeline.tapped_reader(timeline.position().saturating_sub(LOOK_BACK), log.clone());
        log.borrow_mut().join(reader.simulation());
        let mut traffic = Self { reader, version: timeline.version(), log };
        traffic.catch_up(timeline);
        traffic
    }

    pub fn follow(&mut self, timeline: &Timeline) {
        // Starting afresh would also write down all that is on its way.
        let afresh = WORTH_CATCHING_UP + timeline.simulation().network.pending_count() as u64;
        let is_near = timeline.position() <= self.reader.position() + afresh;
        if is_near && self.reader.is_behind(timeline, &self.version) {
            self.catch_up(timeline);
        } else {
            *self = Self::of(timeline);
        }
    }

    fn catch_up(&mut self, timeline: &Timeline) {
        self.version = timeline.version();
        self.reader.catch_up(timeline, |step| self.log.borrow_mut().step = step);
        self.log.borrow_mut().trim(timeline.position());
    }

    /// Returns the passages in the order in which they were sent.
    pub fn passages(&self) -> Ref<'_, VecDeque<Passage>> {
        Ref::map(self.log.borrow(), |log| &log.passages)
    }

    /// Tells whether a live run had traffic before the point from which it is heard.
    pub fn began_late(&self) -> bool {
        self.log.borrow().programs.began_late
    }

    /// The last step of which something may be missing. With none, all is there from the first handshake.
    pub fn missing_until(&self) -> Option<u64> {
        self.log.borrow().missing_until
    }
}
