//! The transport and the Publish form behave as `docs/architecture.md` says.

use std::rc::Rc;

use amqp_lab::{
    amqp::MessageId,
    broker::Fact,
    editor::{Command, FrameTime, Notice, Workbench},
    formats::Pattern,
    sim::{Action, Answer, Draft, Edit, Event},
};

fn open(pattern: Pattern) -> Workbench {
    Workbench::new(Rc::new(pattern.scenario()))
}

/// Gives each command, and lets time pass until nothing moves.
fn give(workbench: &mut Workbench, commands: impl IntoIterator<Item = Command>) {
    for command in commands {
        workbench.apply(command);
        while workbench.is_moving() {
            workbench.tick(50.0);
        }
    }
}

fn keys_sent(workbench: &Workbench) -> Vec<String> {
    let key = |event| {
        if let Event::Sent { messages, .. } = event {
            Some(messages[0].routing_key.to_string())
        } else {
            None
        }
    };
    workbench.timeline().steps(workbench.timeline().span()).filter_map(|step| key(step.event)).collect()
}

#[test]
fn send_at_rest_plays_until_it_rests_again() {
    let mut workbench = open(Pattern::Simple);
    give(&mut workbench, [Command::Send]);
    assert_eq!((workbench.timeline().position(), workbench.clock()), (7, 4400.0));
}

#[test]
fn each_way_of_sending_asks_for_a_producer_if_there_is_none() {
    let mut scenario = Pattern::Simple.scenario();
    scenario.producers.clear();
    for command in [Command::Send, Command::SendBatch, Command::Step, Command::PlayOrPause] {
        let mut workbench = Workbench::new(Rc::new(scenario.clone()));
        give(&mut workbench, [command.clone()]);
        assert_eq!(workbench.notices(), [Notice::NobodyToSend], "{command:?}");
    }
}

#[test]
fn an_edit_leaves_the_page_at_rest_so_that_send_still_plays() {
    let mut workbench = open(Pattern::Simple);
    let leave = Edit::change(&workbench.design().consumers[0], |it| it.connected = false);
    give(&mut workbench, [leave.into(), Command::Send]);
    assert_eq!((workbench.timeline().position(), workbench.notices()), (3, &[][..]));
}

#[test]
fn play_lingers_on_a_requeue_though_more_happens_in_the_same_instant() {
    let mut workbench = open(Pattern::Work);
    workbench.apply(Command::SendBatch);
    (0..20).for_each(|_| {
        workbench.tick(100.0);
    });
    workbench.apply(Command::Act(Action::Kill("worker-2".into())));
    let shows_requeue = |_: &u32| {
        workbench.tick(100.0);
        matches!(workbench.timeline().current().unwrap().event, Event::Broker(Fact::Requeued { .. }))
    };
    assert_eq!((0..100).filter(shows_requeue).count(), 16);
}

#[test]
fn play_takes_no_longer_over_hundreds_of_losses_than_over_a_few() {
    let frames = |count| {
        let mut workbench = open(Pattern::Routing);
        let drafts = vec![Draft { routing_key: "nowhere".into(), ..Draft::default() }; count];
        workbench.apply(Command::Act(Action::Send {
            producer: workbench.publish_form().producer.clone(),
            drafts,
        }));
        let mut frames = 0;
        while workbench.is_moving() {
            workbench.tick(100.0);
            frames += 1;
        }
        frames
    };
    assert!(frames(3) >= frames(1) + 30, "the first two are lingered on");
    assert_eq!(frames(500), frames(3));
}

#[test]
fn after_pause_send_only_queues_the_message() {
    let mut workbench = open(Pattern::Simple);
    workbench.apply(Command::Send);
    give(&mut workbench, [Command::PlayOrPause, Command::Send]);
    assert_eq!((workbench.timeline().position(), workbench.notices()), (2, &[Notice::Held][..]));
}

#[test]
fn step_with_nothing_pending_sends_what_was_typed_and_then_the_samples() {
    let mut workbench = open(Pattern::Routing);
    give(&mut workbench, [Command::SetKey("typed".into())]);
    give(&mut workbench, vec![Command::Step; 10]);
    assert_eq!(keys_sent(&workbench), ["typed", "info", "warning"]);
}

#[test]
fn quick_steps_all_count_and_back_undoes_one() {
    let mut workbench = open(Pattern::Simple);
    (0..5).for_each(|_| workbench.apply(Command::Step));
    give(&mut workbench, [Command::Back]);
    assert_eq!((workbench.timeline().position(), workbench.timeline().span()), (4, 0..=5));
}

#[test]
fn a_key_that_is_too_long_is_kept_and_not_sent() {
    let mut workbench = open(Pattern::Routing);
    give(&mut workbench, [Command::SetKey("k".repeat(256)), Command::Send]);
    assert_eq!(workbench.timeline().position(), 0);
    give(&mut workbench, [Command::Step]);
    assert_eq!((keys_sent(&workbench), workbench.publish_form().key.len()), (vec!["error".into()], 256));
}

#[test]
fn acting_in_the_past_discards_the_future_and_says_so() {
    let mut workbench = open(Pattern::Routing);
    give(&mut workbench, [Command::SetKey("info".into()), Command::Send, Command::Send, Command::Seek(7)]);
    give(&mut workbench, [Command::SetKey("debug".into()), Command::Send]);
    assert_eq!(workbench.notices(), [Notice::FutureDiscarded { steps: 7 }]);
    assert_eq!(keys_sent(&workbench), ["info", "debug"]);
}

#[test]
fn back_and_reset_keep_an_edit_and_restore_forgets_it() {
    let mut workbench = open(Pattern::Topic);
    let unbind = Edit::remove(workbench.design().bindings[0].clone());
    for (command, designed, at_this_step) in [
        (Command::Send, 3, 3),
        (unbind.into(), 2, 2),
        (Command::Back, 2, 3),
        (Command::Reset, 2, 2),
        (Command::RestoreExample, 3, 3),
    ] {
        give(&mut workbench, [command.clone()]);
        let scenarios = [workbench.design(), workbench.timeline().simulation().scenario()];
        assert_eq!(scenarios.map(|it| it.bindings.len()), [designed, at_this_step], "after {command:?}");
    }
}

#[test]
fn a_preview_shows_the_edit_and_changes_nothing() {
    let mut workbench = open(Pattern::Topic);
    let binding = workbench.design().bindings[0].clone();
    give(
        &mut workbench,
        [Command::Preview(vec![Edit::change(&binding, |it| it.routing_key = "nothing".into())])],
    );
    assert_eq!(workbench.snapshot().preview.unwrap().reached.len(), 1);
    assert_eq!((workbench.timeline().span(), &**workbench.design()), (0..=0, &Pattern::Topic.scenario()));
}

#[test]
fn a_routing_is_explained_with_the_bindings_of_its_time() {
    let mut workbench = open(Pattern::Topic);
    let unbind = Edit::remove(workbench.design().bindings[0].clone());
    give(&mut workbench, [Command::Send, unbind.into(), Command::Back, Command::Step]);
    let explanation = workbench.snapshot().explanation.unwrap();
    assert_eq!(
        (explanation.is_preview, explanation.bindings(workbench.timeline().simulation()).len()),
        (false, 3)
    );
}

#[test]
fn a_journey_follows_the_timeline_both_ways() {
    let mut workbench = open(Pattern::Simple);
    give(&mut workbench, [Command::Send, Command::Send, Command::Pick(Some(MessageId(2)))]);
    for (position, steps) in [(14, Some(7)), (9, Some(2)), (12, Some(5)), (7, None)] {
        give(&mut workbench, [Command::Seek(position)]);
        assert_eq!(workbench.journey().map(|journey| journey.steps().len()), steps);
    }
}

#[test]
fn the_journey_of_a_message_that_goes_round_for_ever_is_cut_short() {
    let mut workbench = open(Pattern::Simple);
    let requeues = Edit::change(&workbench.design().consumers[0], |it| it.answer = Answer::Requeue);
    for command in
        [requeues.into(), Command::Send, Command::Pick(Some(MessageId(1))), Command::SetSpeed(100.0)]
    {
        workbench.apply(command);
    }
    while workbench.timeline().position() < 2000 {
        workbench.tick(100.0);
    }
    for (position, steps, is_cut_short) in [(2000, 1000, true), (500, 500, false), (1500, 1000, true)] {
        give(&mut workbench, [Command::Seek(position)]);
        let journey = workbench.journey().unwrap();
        assert_eq!((journey.steps().len(), journey.is_cut_short()), (steps, is_cut_short));
    }
}

#[test]
fn a_batch_has_the_body_that_was_typed_and_otherwise_its_samples() {
    let bodies = |typed: Option<&str>| {
        let mut workbench = Workbench::new(Rc::new(Pattern::Work.scenario()));
        typed.into_iter().for_each(|body| workbench.apply(Command::SetBody(body.into())));
        workbench.apply(Command::SendBatch);
        let Some(Action::Send { drafts, .. }) = workbench.timeline().actions().next() else { panic!() };
        drafts.iter().map(|it| it.body.to_string()).collect::<Vec<_>>()
    };
    let usual: Vec<_> =
        Pattern::Work.scenario().producers[0].batch(0).iter().map(|it| it.body.to_string()).collect();
    assert_eq!(bodies(Some("mine")), vec!["mine"; usual.len()]);
    assert_eq!(bodies(None), usual);
}

#[test]
fn send_after_back_plays_with_or_without_an_edit_in_between() {
    for edits in [false, true] {
        let mut workbench = open(Pattern::Simple);
        give(&mut workbench, [Command::Send, Command::Seek(2)]);
        let edit = Edit::change(&workbench.design().consumers[0], |it| it.work_ms = 5);
        give(&mut workbench, edits.then_some(edit.into()).into_iter().chain([Command::Send]));
        assert_eq!(workbench.timeline().simulation().client(&"receiver".into()).unwrap().received, 2);
    }
}

#[test]
fn run_to_the_end_ends_where_play_does_in_one_frame() {
    let [mut played, mut hurried] = [Pattern::Work; 2].map(open);
    give(&mut played, [Command::SendBatch]);
    [Command::SendBatch, Command::RunToTheEnd].into_iter().for_each(|command| hurried.apply(command));
    hurried.tick(16.0);
    assert!(!hurried.is_moving());
    assert_eq!(
        (hurried.timeline().current(), hurried.clock()),
        (played.timeline().current(), played.clock())
    );
}

#[test]
fn run_to_the_end_of_an_endless_run_goes_a_slice_at_a_time_until_it_is_paused() {
    let mut workbench = open(Pattern::Simple);
    let requeues = Edit::change(&workbench.design().consumers[0], |it| it.answer = Answer::Requeue);
    [requeues.into(), Command::Send, Command::RunToTheEnd].into_iter().for_each(|it| workbench.apply(it));
    workbench.tick(16.0);
    assert_eq!((workbench.timeline().position(), workbench.is_playing()), (5001, true));
    workbench.tick(FrameTime { is_overdue: Box::new(|| true), ..16.0.into() });
    give(&mut workbench, [Command::PlayOrPause]);
    assert_eq!(workbench.timeline().position(), 5002);
}
