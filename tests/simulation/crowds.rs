//! The page under heavy traffic: streams, the pace of refreshes, and frames that run out of time.

use std::{cell::Cell, rc::Rc};

use amqp_lab::{
    amqp::{MessageId, Reply, Request},
    editor::{Command, FrameTime, Workbench},
    formats::scenario,
    picture::{Glyph, Sprite, and_more, token_number},
    sim::Pending,
};

/// Plays for so many frames of 10 ms, with a message every `gap` ms and legs of 600.
fn busy(gap: u64, batches: u64, frames: usize) -> Workbench {
    let file = format!(
        r#"{{"version": 1, "queues": [{{"name": "q"}}],
            "producers": [{{"name": "p", "samples": [{{"routing_key": "q"}}],
                            "rate": {{"every_ms": {gap}, "batches": {batches}}}}}],
            "consumers": [{{"name": "c", "queues": ["q"], "work_ms": 1}}]}}"#
    );
    let mut workbench = Workbench::new(Rc::new(scenario::parse(&file).unwrap()));
    workbench.apply(Command::PlayOrPause);
    play(&mut workbench, frames);
    workbench
}

/// Tells how many of the frames refreshed the page.
fn play(workbench: &mut Workbench, frames: usize) -> usize {
    (0..frames).filter(|_| workbench.tick(10.0)).count()
}

fn streams(workbench: &Workbench) -> Vec<(Sprite, usize)> {
    let count = |it: &Sprite| match it.glyph {
        Glyph::Stream { count, of_words: false, .. } => Some((it.clone(), count)),
        _ => None,
    };
    workbench.snapshot().picture.sprites.iter().filter_map(count).collect()
}

#[test]
fn a_crowd_is_a_stream_on_each_leg_and_the_counts_add_up() {
    let workbench = busy(2, 10_000, 300);
    let is_a_message = |what: &Pending| {
        matches!(
            what,
            Pending::ToBroker(_, Request::Publish(_))
                | Pending::ToQueue(_)
                | Pending::ToClient(_, Reply::Deliver { .. })
        )
    };
    let moving = workbench.timeline().simulation().flights().filter(|it| is_a_message(it.what)).count();
    let counts: Vec<_> = streams(&workbench).into_iter().map(|(_, count)| count).collect();
    assert_eq!((counts, moving), (vec![300; 3], 900));
    assert!(workbench.snapshot().picture.sprites.len() <= 5, "the streams, the acks and a job");
}

#[test]
fn a_few_messages_are_drawn_one_by_one() {
    let workbench = busy(200, 100, 300);
    let sprites = &workbench.snapshot().picture.sprites;
    assert_eq!(sprites.iter().filter(|it| matches!(it.glyph, Glyph::Message { .. })).count(), 9);
    assert!(streams(&workbench).is_empty());
}

#[test]
fn a_stream_fills_only_the_stretch_that_its_messages_are_on() {
    let stretch = |workbench: Workbench| {
        // It is on the binding, the furthest so far. The link before that has room for only a few beads.
        let all = streams(&workbench).into_iter().map(|(it, _)| it.beads(workbench.clock(), false, 1));
        let beads = all.max_by_key(|beads| beads.last().map(|(x, _)| *x as i32)).unwrap();
        (beads[0].0, beads[beads.len() - 1].0)
    };
    let (start, end) = stretch(busy(2, 10_000, 119));
    let (middle, third) = ((start + end) / 2.0, (end - start) / 3.0);
    let (tail, head) = stretch(busy(2, 10_000, 90));
    assert!(tail < start + third && (head - middle).abs() < third, "it has just begun");
    let (tail, head) = stretch(busy(2, 150, 119));
    assert!((tail - middle).abs() < third && head > end - third, "it has dried up");
}

#[test]
fn the_busier_the_run_the_more_seldom_the_page_is_refreshed() {
    assert_eq!(play(&mut busy(20, 10_000, 300), 100), 10);
    let mut rush = busy(1, 10_000, 300);
    assert_eq!(play(&mut rush, 100), 2);
    assert!(rush.snapshot().steps.len() < 10);
    rush.apply(Command::PlayOrPause);
    assert!(rush.snapshot().steps.len() > 60, "Pause brings the whole list back");

    let mut trickle = busy(200, 100, 0);
    for _ in 0..500 {
        let before = trickle.timeline().position();
        assert_eq!(trickle.tick(10.0), trickle.timeline().position() > before);
    }
}

#[test]
fn a_frame_that_runs_out_of_time_leaves_the_rest_for_later() {
    let (mut hurried, mut unhurried) = (busy(1, 500, 0), busy(1, 500, 0));
    while hurried.is_moving() {
        let (before, asked) = (hurried.timeline().position(), Cell::new(0));
        hurried.tick(FrameTime {
            is_overdue: Box::new(move || asked.replace(asked.get() + 1) >= 4),
            ..FrameTime::from(100.0)
        });
        assert!(hurried.timeline().position() - before <= 5);
    }
    play(&mut unhurried, 1000);
    assert_eq!(hurried.timeline().current(), unhurried.timeline().current());
}

#[test]
fn an_hour_in_a_background_tab_is_not_caught_up_on() {
    let mut workbench = busy(1, 10_000_000, 10);
    workbench.tick(3_600_000.0);
    assert_eq!(workbench.timeline().simulation().now(), 200);
}

#[test]
fn an_old_journey_is_worked_out_over_several_frames_and_a_recent_one_at_once() {
    let mut workbench = busy(10, 5000, 5500);
    assert!(!workbench.is_moving());
    workbench.apply(Command::Pick(Some(MessageId(5000))));
    let recent = workbench.journey().unwrap().steps().len();
    assert!(!workbench.is_searching() && recent >= 5);

    workbench.apply(Command::Pick(Some(MessageId(1))));
    assert!(workbench.is_searching() && workbench.is_moving());
    play(&mut workbench, 10);
    assert!(!workbench.is_moving());
    let all =
        workbench.timeline().steps(0..=u64::MAX).filter(|it| it.event.messages().contains(&MessageId(1)));
    assert_eq!(workbench.journey().unwrap().steps(), all.collect::<Vec<_>>());
}

#[test]
fn large_numbers_take_no_more_room_than_a_token_has() {
    assert_eq!([7, 999, 1000, 84_507].map(token_number), ["7", "999", "…00", "…07"]);
    assert_eq!([999, 1000, 34_463].map(and_more), ["+999", "+1k", "+34k"]);
}
