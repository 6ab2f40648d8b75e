//! No two labels overlap in anything built in: at rest or at any step, in either language, wide or upright.
//!
//! The room of each word is the picture's own estimate. `tests/e2e/legibility.spec.js` holds real text to it.

use std::rc::Rc;

use amqp_lab::{
    editor::{
        Command, Workbench,
        lesson_session::{LessonCommand, LessonSession},
        sandbox::Sandbox,
    },
    formats::{Example, Pattern, front_door},
    picture::Layout,
    sim::{Action, Scenario, Timeline},
    text::{Language, lettering::Lettering},
};

use crate::{lessons, overlaps::Overlaps};

/// Some examples never come to rest, and show nothing new after this many steps.
const MOST_STEPS: u64 = 250;
/// A run that has not come to rest after this many is taken to be one of those.
const ENDLESS: u64 = 2000;

/// Each producer sends each of its samples, and then the first consumer is killed with whatever it holds.
fn played(scenario: Scenario) -> Timeline {
    let scenario = Rc::new(scenario);
    let mut timeline = Timeline::new(scenario.clone());
    for producer in &scenario.producers {
        let drafts = (0..producer.samples.len().max(1)).map(|it| producer.sample(it)).collect();
        timeline.act(Action::Send { producer: producer.name.clone(), drafts }).unwrap();
    }
    timeline.run_until(60_000, |step| step.number >= MOST_STEPS - 10);
    if let Some(consumer) = scenario.consumers.first() {
        timeline.act(Action::Kill(consumer.name.clone())).unwrap();
    }
    timeline.run_until(120_000, |step| step.number >= MOST_STEPS);
    let mut whole = timeline.clone();
    whole.run_until(3_600_000, |step| step.number >= ENDLESS);
    if whole.is_at_rest() { whole } else { timeline }
}

fn finish(sandbox: &mut Sandbox) {
    while sandbox.workbench().is_moving() {
        sandbox.tick(100.0);
    }
}

#[test]
fn in_the_patterns() {
    let mut overlaps = Overlaps::default();
    for pattern in Pattern::ALL {
        let timeline = played(pattern.scenario());
        overlaps.step_through(&Sandbox::new(timeline.clone()), pattern.name());
        let mut workbench = Workbench::resume(timeline);
        for step in workbench.timeline().span() {
            workbench.apply(Command::Seek(step));
            for is_upright in [false, true] {
                let picture =
                    workbench.snapshot_with(if is_upright { Layout::narrow } else { Layout::wide }).picture;
                let [english, chinese] = [Language::English, Language::Chinese]
                    .map(|it| Lettering::of_tags(&picture, is_upright, it));
                let legend = (english.text, english.rect.union(chinese.rect));
                overlaps.added = Vec::from_iter(workbench.design().has_callers().then_some(legend));
                overlaps.look_at(&picture, &format!("the page of {}", pattern.name()));
            }
        }
    }
    overlaps.expect_none(400);
}

#[test]
fn on_the_front_door() {
    let mut overlaps = Overlaps::default();
    let mut workbench = Workbench::resume(played(front_door()));
    for step in workbench.timeline().span() {
        workbench.apply(Command::Seek(step));
        for lay_out in [Layout::wide, Layout::narrow] {
            overlaps.look_at(&workbench.snapshot_with(lay_out).picture, "the front door");
        }
    }
    overlaps.expect_none(40);
}

#[test]
fn in_the_gallery() {
    let mut overlaps = Overlaps::default();
    for example in Example::ALL {
        overlaps.step_through(&Sandbox::new(played(example.scenario())), example.name());
    }
    overlaps.expect_none(1000);
}

#[test]
fn in_the_questions_of_the_course() {
    let mut overlaps = Overlaps::default();
    for (id, lesson) in lessons() {
        let mut session = LessonSession::new(Rc::new(lesson));
        for _ in 0..session.lesson.questions().len() {
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::Guess(None));
            finish(&mut session.shown_sandbox().borrow_mut());
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::NextQuestion);
        }
    }
    overlaps.expect_none(1000);
}

#[test]
fn in_the_challenges_of_the_course_before_and_after_their_solutions() {
    let mut overlaps = Overlaps::default();
    for (id, lesson) in lessons().into_iter().filter(|(_, lesson)| lesson.challenge().is_some()) {
        let mut session = LessonSession::new(Rc::new(lesson));
        for command in [LessonCommand::BackToWork, LessonCommand::Solve] {
            session.take(command);
            overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            session.take(LessonCommand::Check);
            for trial in 0..session.trial_results().len() {
                session.take(LessonCommand::Watch(trial));
                finish(&mut session.shown_sandbox().borrow_mut());
                overlaps.step_through(&session.shown_sandbox().borrow(), &id);
            }
        }
    }
    overlaps.expect_none(1000);
}
