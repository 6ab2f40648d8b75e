//! The pace, rewinding, and a server that comes and goes.

use amqp_lab::{
    amqp::{Millis, Table, Value},
    editor::{
        Command, Notice,
        live::{ConnectionState, MOST_BEHIND, SocketEvent},
    },
    live::FromPage,
    picture::Glyph,
    sim::Scenario,
};

use super::{FRAME, Page, total, with_a_consumer};
use crate::run::Run;

/// Returns how long each step from now on is on view, until the page sleeps.
fn times_on_view(page: &mut Page) -> Vec<Millis> {
    let first = page.timeline().position() + 1;
    let mut times = vec![0; (page.run.simulation.steps() + 1 - first) as usize];
    page.frame();
    while page.workbench().is_moving() {
        times[(page.timeline().position() - first) as usize] += FRAME;
        page.frame();
    }
    times
}

#[test]
fn each_sentence_about_one_message_can_be_read_and_then_the_page_sleeps() {
    let mut page = Page::open(with_a_consumer());
    let sent_at = page.run.simulation.now();
    page.pass_a_message(5);
    let times = times_on_view(&mut page);
    assert!(times.len() >= 6 && times.iter().all(|time| *time > 1500), "{times:?}");
    assert_eq!(page.timeline().current().unwrap().time, sent_at);

    let frames = page.frames;
    page.wait(60_000);
    assert_eq!(page.frames, frames);
}

#[test]
fn connecting_and_declaring_pass_quickly() {
    let mut page = Page::open(Run::new(Scenario::default()));
    page.run.declare("q", Table::default());
    let times = times_on_view(&mut page);
    assert!(times.len() == 3 && times.iter().all(|time| (200..300).contains(time)), "{times:?}");
}

#[test]
fn a_message_is_seen_on_each_leg_although_none_takes_any_time() {
    let mut page = Page::open(with_a_consumer());
    page.run.publish("", "q", 5);
    let (mut legs, mut last) = (0, 0.0);
    for _ in 0..15_000 / FRAME {
        page.frame();
        let sprites = &page.sandbox.snapshot().picture.sprites;
        let Some(sprite) = sprites.iter().find(|it| matches!(it.glyph, Glyph::Message { .. })) else {
            continue;
        };
        let progress = sprite.progress(page.workbench().leg_clock().unwrap());
        legs += usize::from(last < 0.5 && (0.5..0.55).contains(&progress));
        last = progress;
    }
    assert_eq!(legs, 3);
}

#[test]
fn at_any_rate_the_page_stays_within_seconds_and_says_how_far_behind_it_is() {
    for frames_per_message in [200, 60, 6, 1] {
        let mut page = Page::open(with_a_consumer());
        let mut furthest = 0;
        for frame in 0..1500 {
            if frame % frames_per_message == 0 {
                page.pass_a_message(5);
            }
            page.frame();
            let Some(unseen) = page.run.outcomes.steps.get(page.timeline().position() as usize) else {
                continue;
            };
            let behind = page.run.simulation.now() - unseen.time;
            assert!(page.live().behind(page.timeline()).unwrap_or(0).abs_diff(behind) <= 2 * FRAME);
            furthest = furthest.max(behind);
        }
        assert!(furthest as f64 <= MOST_BEHIND && furthest > 0, "{frames_per_message}: {furthest}");
        assert_eq!(page.fresh_starts(), 0);
    }
}

#[test]
fn the_clock_of_a_countdown_is_the_servers() {
    let mut run = Run::new(Scenario::default());
    run.declare("q", [("x-message-ttl".into(), Value::int(60_000))].into_iter().collect());
    run.publish("", "q", 5);
    run.wait(20_000);
    let mut page = Page::open(run);
    page.wait(10_000);
    page.tick();
    assert!((page.workbench().clock() - page.run.simulation.now() as f64).abs() <= FRAME as f64);
    assert_eq!(total(page.sandbox.simulation()), 1);
    page.wait(31_000);
    assert_eq!(total(page.sandbox.simulation()), 0);
}

#[test]
fn a_page_that_opens_an_hour_late_goes_straight_to_the_head_and_can_rewind() {
    let mut run = with_a_consumer();
    run.publish("", "q", 5);
    run.wait(3_600_000);
    run.publish("", "q", 5);
    run.wait(1);
    let mut page = Page::open(run);
    assert!(page.is_at_the_head() && !page.workbench().is_rushing());
    assert_eq!(page.timeline().span(), 0..=page.run.simulation.steps());

    page.press(Command::Reset);
    assert_eq!(page.sandbox.simulation().broker().queues().count(), 0);
    assert_eq!(page.workbench().notices(), [Notice::OnlyRewound]);
    assert!(page.sent.iter().all(|message| !matches!(message, FromPage::Act(_))));
}

#[test]
fn rewinding_only_looks_while_the_programs_go_on() {
    let mut page = Page::open(with_a_consumer());
    page.press(Command::Back);
    let position = page.timeline().position();
    for _ in 0..3 {
        page.run.publish("", "q", 5);
        page.wait(1000);
    }
    assert_eq!(
        (page.timeline().position(), *page.timeline().span().end()),
        (position, page.run.simulation.steps())
    );
    assert_eq!((total(page.sandbox.simulation()), total(page.live().present())), (0, 3));
    assert!(!page.workbench().is_moving());

    for _ in 0..4 {
        page.press(Command::Step);
    }
    page.wait(1000);
    assert_eq!(page.timeline().position(), position + 4);

    page.press(Command::RunToTheEnd);
    assert!(page.is_at_the_head() && page.live().is_following());
}

#[test]
fn play_shows_the_past_without_its_idle_time_and_then_follows_again() {
    let mut run = with_a_consumer();
    run.wait(3_600_000);
    run.publish("", "q", 5);
    run.wait(1);
    let mut page = Page::open(run);
    page.press(Command::Reset);
    page.press(Command::PlayOrPause);
    page.wait(5000);
    assert!(!page.is_at_the_head() && !page.live().is_following());
    page.wait(15_000);
    assert!(page.is_at_the_head() && page.live().is_following());
}

#[test]
fn the_history_outlasts_its_server_and_a_new_one_waits_until_the_user_is_back() {
    let mut page = Page::open(with_a_consumer());
    page.press(Command::Back);
    page.hear(SocketEvent::Closed);
    assert_eq!(page.live().state(), ConnectionState::Closed);
    page.press(Command::Send);
    assert_eq!(page.workbench().notices(), [Notice::NoServer]);

    page.run = Run::new(Scenario::default());
    page.id = page.run.feed.open();
    page.hear(SocketEvent::Opened);
    page.wait(1000);
    assert_eq!(page.sandbox.simulation().broker().queues().count(), 1);
    page.press(Command::RunToTheEnd);
    page.wait(100);
    assert_eq!(page.sandbox.simulation().broker().queues().count(), 0);
    assert_eq!(page.workbench().notices(), [Notice::NewBroker]);
}

#[test]
fn the_same_server_after_a_broken_socket_is_not_called_new() {
    let mut page = Page::open(with_a_consumer());
    page.hear(SocketEvent::Closed);
    page.run.feed.close(page.id);
    page.wait(5000);
    page.id = page.run.feed.open();
    page.hear(SocketEvent::Opened);
    page.wait(100);
    assert!(page.is_at_the_head() && page.workbench().notices().is_empty());
}

#[test]
fn a_server_of_another_build_is_refused() {
    let mut page = Page::open(with_a_consumer());
    page.hear(SocketEvent::Opened);
    page.hear(SocketEvent::Message(b"\0\x01\0\0\0x\0\0\0\0".to_vec()));
    page.hear(SocketEvent::Closed);
    assert_eq!(page.live().state(), ConnectionState::OtherBuild);
}
