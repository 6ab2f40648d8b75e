//! More traffic than can be shown or kept.

use amqp_lab::{
    editor::{Command, Notice, live::MOST_BEHIND, sandbox::Gesture},
    picture::Glyph,
    sim::NodeId,
};

use super::{FRAME, Page, queue, with_a_consumer};

const MEGABYTE: usize = 1 << 20;

impl Page {
    fn flood(&mut self, frames: u64, messages_per_frame: usize, bytes: usize) {
        for _ in 0..frames {
            (0..messages_per_frame).for_each(|_| self.pass_a_message(bytes));
            self.run.log.clear();
            self.run.outcomes.replies.clear();
            self.run.outcomes.steps.drain(..self.run.outcomes.steps.len() - 1);
            self.frame();
        }
    }

    fn bytes_kept(&self) -> usize {
        self.timeline().actions().map(|action| action.bytes()).sum()
    }
}

#[test]
fn fast_traffic_is_drawn_as_streams_until_it_ends() {
    let mut page = Page::open(with_a_consumer());
    page.flood(60, 10, 5);
    let sprites = &page.sandbox.snapshot().picture.sprites;
    let clock = page.workbench().leg_clock().unwrap();
    assert!(sprites.len() >= 3);
    assert!(
        sprites
            .iter()
            .all(|it| matches!(it.glyph, Glyph::Stream { .. }) && !it.beads(clock, false, 4).is_empty())
    );

    page.wait(16_000);
    assert!(page.is_at_the_head() && !page.workbench().is_moving());
    assert!(page.sandbox.snapshot().picture.sprites.is_empty());
}

#[test]
fn a_page_that_cannot_keep_up_starts_afresh_at_a_calm_rate_and_keeps_its_view() {
    let mut page = Page::open(with_a_consumer());
    page.sandbox.apply(Gesture::Select(NodeId::Queue(queue()).into()));
    page.sandbox.apply(Gesture::Pan((40.0, 0.0)));
    let view = (page.sandbox.viewport(), page.sandbox.selection().clone());
    page.steps_per_frame = 10;
    page.flood(16_000 / FRAME, 4, 4000);
    assert!(page.live().behind(page.timeline()).is_some_and(|span| span > 0));
    assert!((1..=5).contains(&page.fresh_starts()), "{}", page.fresh_starts());
    assert_eq!(page.workbench().notices(), [Notice::SkippedAhead]);
    assert_eq!((page.sandbox.viewport(), page.sandbox.selection().clone()), view);

    page.steps_per_frame = 1000;
    page.wait(16_000);
    assert!(page.is_at_the_head() && !page.workbench().is_moving());
}

#[test]
fn a_burst_that_has_ended_is_kept_however_slowly_the_page_reads_it() {
    let mut page = Page::open(with_a_consumer());
    page.steps_per_frame = 1;
    page.flood(1, 300, 20_000);
    page.wait(60_000);
    assert_eq!(page.fresh_starts(), 0);
    assert_eq!((*page.timeline().span().start(), page.timeline().simulation().last_message().0), (0, 300));
    assert!(page.is_at_the_head());
}

#[test]
fn large_messages_shorten_the_history() {
    let mut page = Page::open(with_a_consumer());
    for _ in 0..150 {
        page.flood(1, 1, MEGABYTE);
        page.wait(8 * FRAME);
        assert!(page.bytes_kept() < 150 * MEGABYTE);
    }
    assert!(*page.timeline().span().start() > 0 && page.fresh_starts() == 0);
}

#[test]
fn a_rewound_page_keeps_its_place_and_takes_only_so_much() {
    let mut page = Page::open(with_a_consumer());
    page.press(Command::Back);
    let position = page.timeline().position();
    page.flood(600, 1, 100_000);
    assert!(page.bytes_kept() < 20 * MEGABYTE && !page.workbench().is_moving());
    assert_eq!((page.timeline().position(), page.fresh_starts()), (position, 0));

    page.press(Command::RunToTheEnd);
    page.wait(3000);
    assert_eq!(page.live().present().last_message(), page.run.simulation.last_message());
    assert_eq!(page.workbench().notices(), [Notice::SkippedAhead]);
}

#[test]
fn a_tab_in_the_background_takes_nothing_and_catches_up_when_it_is_shown() {
    let mut page = Page::open(with_a_consumer());
    page.is_hidden = true;
    page.flood(1000, 1, 1000);
    assert!(page.bytes_kept() < 20_000);

    page.is_hidden = false;
    page.wait(MOST_BEHIND as u64);
    assert!(page.is_at_the_head());
    assert_eq!(page.timeline().span(), 0..=page.run.simulation.steps());
}
