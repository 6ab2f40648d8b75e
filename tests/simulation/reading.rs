//! Play leaves a single message's sentences on view for long enough, and hurries through many.

use std::rc::Rc;

use amqp_lab::{
    editor::{Command, FrameTime, Workbench},
    formats::{Example, Pattern},
    sim::{Scenario, Step},
    text::{Language, run::reading_time},
};

const FRAME: f64 = 20.0;

/// Gives the run's steps, each with the real time for which it was the current one.
fn play(scenario: Scenario, commands: &[Command], reader: Option<Language>) -> Vec<(Step, f64)> {
    let mut workbench = Workbench::new(Rc::new(scenario));
    commands.iter().for_each(|command| workbench.apply(command.clone()));
    let mut positions = Vec::new();
    while workbench.is_moving() {
        positions.push(workbench.timeline().position());
        let reading_time = Box::new(move |step: &Step| reader.map_or(0.0, |it| reading_time(step, it)));
        workbench.tick(FrameTime { reading_time, ..FRAME.into() });
    }
    let on_view = |step: &Step| positions.iter().filter(|it| **it == step.number).count() as f64 * FRAME;
    workbench
        .timeline()
        .steps(workbench.timeline().span())
        .map(|step| (step.clone(), on_view(&step)))
        .collect()
}

fn duration(steps: &[(Step, f64)]) -> f64 {
    steps.iter().map(|(_, on_view)| on_view).sum()
}

#[test]
fn each_sentence_of_one_message_can_be_read_and_the_run_is_the_same() {
    let scenarios = Pattern::ALL.map(Pattern::scenario).into_iter().chain([Example::Retry.scenario()]);
    for scenario in scenarios {
        let unread = play(scenario.clone(), &[Command::Send], None);
        for language in [Language::English, Language::Chinese] {
            let read = play(scenario.clone(), &[Command::Send], Some(language));
            assert!(read.iter().map(|it| &it.0).eq(unread.iter().map(|it| &it.0)));
            // The last sentence stays for good.
            for ((step, on_view), (_, otherwise)) in read[..read.len() - 1].iter().zip(&unread) {
                let needed = reading_time(step, language).max(*otherwise);
                assert!(*on_view >= needed - 2.0 * FRAME, "{on_view} ms for {step:?}");
                assert!(*on_view <= needed + 1500.0, "{on_view} ms for {step:?}");
            }
        }
    }
}

#[test]
fn a_longer_sentence_gets_more_time() {
    let steps = play(Pattern::Rpc.scenario(), &[Command::Send], Some(Language::English));
    let [(_, asks), _, (_, arrives), ..] = steps[..] else { panic!("too few steps") };
    assert!(asks > arrives + 500.0, "{asks} and {arrives}");
}

#[test]
fn a_batch_and_a_high_speed_take_no_longer_for_a_reader() {
    for commands in [&[Command::SendBatch][..], &[Command::SetSpeed(4.0), Command::Send]] {
        let [read, unread] =
            [Some(Language::English), None].map(|it| duration(&play(Pattern::Work.scenario(), commands, it)));
        assert_eq!(read, unread, "{commands:?}");
    }
}

#[test]
fn producers_that_send_by_themselves_are_not_slowed() {
    let [read, unread] = [Some(Language::English), None]
        .map(|reader| duration(&play(Example::Metrics.scenario(), &[Command::PlayOrPause], reader)));
    assert_eq!(read, unread);
}
