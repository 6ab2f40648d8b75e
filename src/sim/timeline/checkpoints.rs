//! Copies of a run to replay from, spaced and dropped so that they stay within a budget of memory.

use std::collections::VecDeque;

use super::{Actions, Cursor};

/// The fewest steps between checkpoints. Each is just after a multiple of it, unless large messages call for more.
pub(super) const CLOSEST: u64 = 256;
/// The most steps between checkpoints, and so the most that a seek replays.
const FURTHEST: u64 = 2048;

/// How much of the past is kept. The oldest checkpoints go when either limit is passed.
#[derive(Clone, Copy, Debug)]
struct Window {
    steps: u64,
    bytes: usize,
}

const WINDOW: Window = Window { steps: 1_000_000, bytes: 128_000_000 };

#[derive(Clone, Debug)]
struct Checkpoint {
    cursor: Cursor,
    /// What it adds to the one before, with the actions between them.
    bytes: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Checkpoints {
    /// There is always at least one checkpoint.
    all: VecDeque<Checkpoint>,
    bytes: usize,
    /// The next one cannot be paid for before this position.
    due: u64,
    window: Window,
}

impl Checkpoints {
    pub fn new(cursor: Cursor) -> Self {
        Self { all: [Checkpoint { cursor, bytes: 0 }].into(), bytes: 0, due: 0, window: WINDOW }
    }

    pub fn oldest(&self) -> &Cursor {
        &self.all[0].cursor
    }

    pub fn up_to(&self, position: u64) -> &Cursor {
        self.last_where(&|cursor| cursor.position() <= position)
    }

    /// The last one that is early enough, or else the oldest.
    pub fn last_where(&self, is_early: &dyn Fn(&Cursor) -> bool) -> &Cursor {
        &self.all[self.all.partition_point(|checkpoint| is_early(&checkpoint.cursor)).saturating_sub(1)]
            .cursor
    }

    /// Takes a checkpoint once enough steps have passed to pay for it out of the window's budget.
    pub fn offer(&mut self, cursor: &Cursor, actions: &Actions) {
        let position = cursor.position();
        let last = &self.all[self.all.len() - 1].cursor;
        if position < self.due {
            return;
        }
        let bytes = cursor.simulation.bytes_beyond(&last.simulation);
        self.due = last.position() + FURTHEST.min(bytes as u64 * WINDOW.steps / WINDOW.bytes as u64);
        if position >= self.due {
            self.keep(cursor, actions, bytes);
        }
    }

    /// Takes a checkpoint now, unless there is one at this step.
    pub fn insist(&mut self, cursor: &Cursor, actions: &Actions) {
        let last = &self.all[self.all.len() - 1].cursor;
        if last.position() < cursor.position() {
            self.keep(cursor, actions, cursor.simulation.bytes_beyond(&last.simulation));
        }
    }

    fn keep(&mut self, cursor: &Cursor, actions: &Actions, mut bytes: usize) {
        let (position, last) = (cursor.position(), &self.all[self.all.len() - 1].cursor);
        for number in last.actions_done..cursor.actions_done {
            bytes += actions.get(number).map_or(0, |(_, action)| action.bytes());
        }
        self.bytes += bytes;
        self.all.push_back(Checkpoint { cursor: cursor.clone(), bytes });
        // However large they are, two stay, so that there is always a step to go back to.
        while self.all.len() > 2
            && (position - self.all[1].cursor.position() >= self.window.steps
                || self.bytes > self.window.bytes)
        {
            self.bytes -= self.all.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    pub fn discard_after(&mut self, position: u64) {
        self.due = 0;
        while let Some(future) = self.all.pop_back_if(|checkpoint| checkpoint.cursor.position() > position) {
            self.bytes -= future.bytes;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::{
        amqp::{Address, Millis},
        sim::{Action, Draft, LONGEST_RETOLD, ProducerSpec, QueueSpec, Scenario, Timeline},
    };

    /// Sends messages one by one, at three steps each, to a queue that nobody reads.
    fn long_run(window: Window, messages: usize) -> Timeline {
        let mut scenario = Scenario::default();
        scenario.queues.push(QueueSpec::durable(Address::in_default_vhost("q".into())));
        scenario.producers.push(ProducerSpec::new(
            "p".into(),
            Address::in_default_vhost("".into()),
            Vec::new(),
        ));
        let mut timeline = Timeline::new(Rc::new(scenario));
        timeline.checkpoints.window = window;
        for number in 1..=messages {
            let drafts =
                vec![Draft { routing_key: "q".into(), body: number.to_string().into(), ..Draft::default() }];
            timeline.act(Action::Send { producer: "p".into(), drafts }).unwrap();
            timeline.run_until(Millis::MAX, |_| false);
        }
        timeline
    }

    #[test]
    fn the_window_keeps_at_least_its_steps_and_then_forgets() {
        let mut timeline = long_run(Window { steps: 3000, ..WINDOW }, 3000);
        timeline.seek(0);
        assert!((6000 - FURTHEST..=6000).contains(&timeline.position()));
        assert_eq!(timeline.span(), timeline.current().unwrap().number..=9000);
    }

    #[test]
    fn a_budget_of_memory_shortens_the_window_but_never_closes_it() {
        let kept = |bytes| long_run(Window { bytes, ..WINDOW }, 4096).span().count();
        assert_eq!(kept(WINDOW.bytes), 3 * 4096 + 1);
        let halved = kept(1_800_000);
        assert!((4000..8000).contains(&halved), "{halved}");
        assert!((256..=2 * FURTHEST as usize).contains(&kept(0)));
    }

    #[test]
    fn a_long_run_forgets_actions_that_neither_its_history_nor_a_link_needs() {
        let mut timeline = long_run(Window { steps: 3000, ..WINDOW }, 45_000);
        let retold = timeline.run().actions.len();
        assert!(3 * retold as u64 > LONGEST_RETOLD && timeline.actions().count() < retold + 5000);

        timeline.seek(3 * 44_500);
        timeline.act(Action::Purge(Address::in_default_vhost("q".into()))).unwrap();
        timeline.seek(3 * 44_500);
        let queue = timeline.simulation().broker().queues().next().unwrap();
        assert!(queue.slots().map(|slot| slot.message.body.text().parse::<usize>().unwrap()).eq(1..=44_500));
        timeline.run_until(Millis::MAX, |_| false);
        assert_eq!(timeline.simulation().broker().queues().next().unwrap().ready_count(), 0);
    }
}
