//! Show me does what each thing to try promises, whatever the page was doing.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Fault, Millis},
    broker::{DiscardCause, Fact, Overdue},
    editor::{Command, Experiment, Workbench, lab::Sheet},
    formats::{Example, Pattern, scenario::parse},
    sim::{Action, Edit, Event, Scenario},
    text::{gallery, lab, patterns},
};

use crate::run::Run;

fn sheet(patterns: &[&str], keys: &[&str]) -> Scenario {
    let [patterns, keys] = [patterns, keys].map(|texts| texts.iter().map(|it| Rc::from(*it)).collect());
    Sheet { patterns, keys, ..Sheet::default() }.scenario()
}

fn finish(workbench: &mut Workbench) {
    workbench.apply(Command::RunToTheEnd);
    // One frame is enough for all but an endless run.
    workbench.tick(16.0);
}

/// Presses Show me on a page that has been changed, run, rewound and paused.
fn show(scenario: Scenario, experiment: Experiment) -> Run {
    let mut workbench = Workbench::new(Rc::new(scenario.clone()));
    let ids: Vec<_> = scenario.queues.iter().map(|queue| queue.id()).collect();
    for command in [
        Command::Send,
        scenario.revise(|it| it.remove(&ids)).into(),
        Command::Act(Action::Kill(scenario.producers[0].name.clone())),
        Command::PlayOrPause,
        Command::Back,
        Command::SetKey("k".repeat(300)),
        Command::ShowMe(experiment),
    ] {
        workbench.apply(command);
    }
    assert!(workbench.is_playing());
    finish(&mut workbench);
    assert!(!workbench.has_a_plan());
    assert_eq!(workbench.design(), workbench.timeline().simulation().scenario());
    let run = Run(workbench.timeline().clone());
    assert_eq!(run.events().find(|it| matches!(it, Event::Refused(_))), None);
    run
}

macro_rules! count {
    ($run:expr, $($pattern:tt)+) => {
        $run.events().filter(|event| matches!(event, $($pattern)+)).count()
    };
}

fn arrivals(run: &Run) -> Vec<Millis> {
    let steps = run.0.steps(run.0.span());
    steps.filter(|step| matches!(step.event, Event::Received { .. })).map(|step| step.time).collect()
}

fn retry_delays(run: &Run) -> Vec<Millis> {
    let delay =
        |it| if let Event::Broker(Fact::RetryDelayed { delay, .. }) = it { Some(delay) } else { None };
    run.events().filter_map(delay).collect()
}

/// How many bindings matched each message that was routed, and how many queues it reached.
fn matches_and_copies(run: &Run) -> Vec<(usize, usize)> {
    let routings = run.events().filter_map(|event| event.fact()?.routing().cloned());
    routings.map(|routing| (routing.entry().matched.len(), routing.reached.len())).collect()
}

fn check_promise(experiment: Experiment, run: &Run) {
    use Experiment::*;

    let got = |consumer| run.received(consumer);
    let dropped = count!(run, Event::Broker(Fact::Unroutable { returned: false, .. }));
    let returned = count!(run, Event::Returned { .. });
    let acked = count!(run, Event::Broker(Fact::Acked { .. }));
    let killed_at_work = count!(run, Event::Killed { busy_with: Some(_), .. });
    match experiment {
        SimpleWait => {
            assert_fact!(run, Fact::Enqueued { ahead: 2, .. });
            assert_eq!(got("receiver"), [1, 2, 3]);
        }
        SimpleAck => assert_eq!((got("receiver"), acked), (vec![1], 1)),
        WorkDispatch => assert_eq!(got("worker-2"), [2, 4, 6, 8]),
        WorkPrefetch => assert_eq!((got("worker-1").len(), got("worker-2")), (6, vec![2, 5])),
        WorkKill => assert_eq!((killed_at_work, got("worker-1"), got("worker-2")), (1, vec![1], vec![1])),
        WorkAutoAck => assert_event!(run, Event::Lost { messages, .. } if messages.len() == 4),
        PubsubLate => {
            assert_event!(run, Event::Connected { client, .. } if client.as_str() == "tablet");
            assert_eq!([got("phone"), got("tablet")], [vec![1], vec![]]);
        }
        PubsubAway => {
            assert_eq!(count!(run, Event::Connected { .. }), 2);
            assert_eq!([got("archive"), got("phone")], [vec![1], vec![]]);
        }
        RoutingShared => assert_eq!([got("pager"), got("log-writer")], [vec![1], vec![1, 2]]),
        RoutingLost => assert_eq!((dropped, returned), (1, 1)),
        RoutingEmpty => assert_eq!((dropped, got("pager")), (1, vec![2])),
        TopicTwice | TopologyMerge => assert_eq!(matches_and_copies(run), [(2, 1)]),
        TopicZero => assert_eq!(got("vet"), [1]),
        TopicInside => assert_eq!((dropped, got("vet")), (1, vec![2])),
        RpcOvertake => assert_event!(run, Event::Answered { overtook: Some(_), .. }),
        RpcKill => assert_eq!((killed_at_work, count!(run, Event::Answered { .. })), (1, 1)),
        RpcTimeout => assert_eq!(count!(run, Event::TimedOut { .. } | Event::Unexpected { .. }), 2),
        TopologyStep => assert_eq!(matches_and_copies(run), [(1, 1), (0, 0), (1, 1)]),

        OrdersFollow => {
            let billed = got("billing");
            let retried = (1..billed.len()).find(|at| billed[..*at].contains(&billed[*at])).unwrap();
            assert!(billed[retried - 1] > billed[retried], "a later order passes it: {billed:?}");
        }
        OrdersKill => {
            assert_fact!(run, Fact::Enqueued { queue, ahead: 1.., .. } if queue.name.as_str() == "shipping");
            assert_eq!(run.queue("shipping").total(), 0);
        }
        HeadersTypes => assert_eq!((got("clerk"), dropped), (vec![1, 2], 1)),
        HeadersAny => assert_eq!([got("archiver"), got("clerk")], [[1], [1]]),
        RetryFollow => assert_eq!((got("worker"), acked), (vec![1, 1, 1], 1)),
        RetryPark => assert_eq!(run.ready("parked"), 1),
        DelayedRetryFollow => assert_eq!(retry_delays(run), [3000, 6000, 8000]),
        DelayedRetryNack => assert_eq!(retry_delays(run), [3000; 3]),
        DelayFixed => assert_eq!(arrivals(run), [6000]),
        DelayHead | DelayedExchangeTtl => {
            assert_fact!(run, Fact::Discarded { why: DiscardCause::Expired(Some(Overdue::Behind(_))), .. })
        }
        DelayedExchangePlugin => assert_eq!(got("notifier"), [2, 1]),
        OrderingBatch => assert_eq!(got("clerk-1"), [1, 3, 5]),
        OrderingGrow => assert_eq!((acked, run.ready("shard-4")), (11, 1)),
        PrioritiesBatch => assert_eq!(got("engineer"), [1, 5, 3, 2, 4]),
        PrioritiesPrefetch => assert_eq!(got("engineer"), [1, 2, 3, 4, 5]),
        PoisonCount => assert_eq!((got("billing").len(), run.ready("quarantine")), (3, 1)),
        PoisonNack => assert!(got("billing").len() > 100 && !run.0.is_at_rest()),
        LongJobTwice => {
            assert_eq!(count!(run, Event::Finished { message, .. } if message.0 == 1), 2);
            assert_fact!(run, Fact::Acked { message, .. } if message.0 == 2);
        }
        LongJobBlocking => assert!(arrivals(run)[1] < 200_000, "{:?}", arrivals(run)),
        AlternateCatch => assert_eq!((run.ready("lost-and-found"), returned), (1, 0)),
        AlternateUnbind => assert_eq!(returned, 1),
        ReplayBatch => assert_eq!((acked, run.ready("ledger")), (6, 3)),
        ReplayAgain => assert_eq!([got("alerts").len(), got("balance").len()], [3, 9]),
        PipelineBatch => {
            assert_fact!(run, Fact::Enqueued { queue, ahead: 1.., .. } if queue.name.as_str() == "to-tag")
        }
        PipelineScale => assert_eq!([got("tagger").len(), got("tagger-1").len()], [2, 2]),
        MetricsCharts => {
            assert_fact!(run, Fact::Enqueued { queue, ahead: 5.., .. } if queue.name.as_str() == "for-archive")
        }
        MetricsPause => assert_fact!(run, Fact::Discarded { why: DiscardCause::PushedOut, .. }),
        // The refusal of the link is in `tests/sandbox`.
        TenantsLink => assert_eq!(run.scenario().bindings.len(), 2),
        TenantsLogin => assert_fact!(run, fact if matches!(fact.error(), Some(Fault::VhostRefused { .. }))),
        AlarmWatch => assert_fact!(run, Fact::Blocked { owes_acks: false, .. }),
        AlarmShare => {
            assert_fact!(run, Fact::Blocked { owes_acks: true, .. });
            assert_eq!(count!(run, Event::Broker(Fact::AlarmCleared { .. })), 0);
        }
    }
}

#[test]
fn each_thing_to_try_comes_out_as_it_promises() {
    let patterns = Pattern::ALL.map(|it| (it.scenario(), patterns::introduce(it)));
    let examples = Example::ALL.map(|it| (it.scenario(), gallery::introduce(it)));
    let lab = (sheet(&["a.*", "b.#"], &["a.x", "c", "b"]), lab::page::introduce_topology());
    for (scenario, introduction) in patterns.into_iter().chain(examples).chain([lab]) {
        for (experiment, _) in introduction.things_to_try {
            println!("{experiment:?}");
            check_promise(experiment, &show(scenario.clone(), experiment));
        }
    }
}

#[test]
fn two_patterns_of_one_queue_match_whatever_the_lab_s_sheet_has() {
    let sheets = [
        sheet(&[], &[]),
        sheet(&["x"], &["y"]),
        sheet(&["#"], &[""]),
        sheet(&["a.*", "*.b"], &["a.c", "a.b"]),
    ];
    for scenario in sheets {
        let [(matches, copies)] = matches_and_copies(&show(scenario, Experiment::TopologyMerge))[..] else {
            panic!("one message is sent")
        };
        assert_eq!(matches, copies + 1);
    }
}

#[test]
fn the_design_changes_only_as_the_plan_comes_to_each_edit() {
    let mut workbench = Workbench::new(Rc::new(Pattern::Simple.scenario()));
    workbench.apply(Command::ShowMe(Experiment::SimpleWait));
    let is_online = |workbench: &Workbench| workbench.design().consumers[0].connected;
    assert!(is_online(&workbench));
    while workbench.timeline().position() < 4 {
        workbench.tick(50.0);
    }
    assert_eq!((is_online(&workbench), workbench.later_edits()), (false, &[][..]));
    workbench.apply(Command::Seek(0));
    assert_eq!((is_online(&workbench), workbench.later_edits().len()), (false, 1));
    finish(&mut workbench);
    assert!(is_online(&workbench));
}

#[test]
fn acting_ends_the_plan() {
    let mut workbench = Workbench::new(Rc::new(Pattern::Simple.scenario()));
    workbench.apply(Command::ShowMe(Experiment::SimpleWait));
    workbench.tick(50.0);
    workbench.apply(Command::Send);
    finish(&mut workbench);
    assert_eq!(Run(workbench.timeline().clone()).ready("hello"), 2);
}

#[test]
fn the_user_s_own_changes_are_kept_aside_through_any_number_of_showings() {
    let mut workbench = Workbench::new(Rc::new(Pattern::Work.scenario()));
    let show_twice = |workbench: &mut Workbench| {
        for experiment in [Experiment::WorkPrefetch, Experiment::WorkAutoAck] {
            workbench.apply(Command::ShowMe(experiment));
            finish(workbench);
        }
    };
    show_twice(&mut workbench);
    assert!(!workbench.has_set_design_aside());
    workbench.apply(Edit::change(&workbench.design().consumers[0], |it| it.work_ms = 7).into());
    let own = workbench.design().clone();
    show_twice(&mut workbench);
    workbench.apply(Command::RestoreOwnDesign);
    assert_eq!((workbench.design(), workbench.has_set_design_aside()), (&own, false));
}

#[test]
fn on_the_front_door_the_story_ends_with_the_message_that_was_sent_last() {
    let file = include_str!("../../scenarios/front-door.json");
    let mut workbench = Workbench::new(Rc::new(parse(file).unwrap()));
    workbench.tells_one_message_at_a_time = true;
    for command in [Command::Send, Command::SetKey("order.paid".into()), Command::Send] {
        workbench.apply(command);
    }
    assert!(workbench.is_playing());
    finish(&mut workbench);
    let told: Vec<_> = workbench.narrated().unwrap().event.messages().iter().map(|id| id.0).collect();
    assert_eq!(told, [2]);
}
