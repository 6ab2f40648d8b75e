//! The charts' numbers, against the states that they are drawn from.

use amqp_lab::{
    amqp::{Address, Millis},
    analysis::charts::{Curve, Depth, Flow, History, MOST_SLICES, shares},
    sim::{Action, Draft, Edit, NodeId, Timeline},
};

use crate::run::{Run, address};

/// Work arrives at random and in bursts. Some of it is rejected, and expires in a second queue.
fn busy(seed: u32) -> Run {
    Run::of(&format!(
        r#""seed": {seed}, "network_delay_ms": 30,
        "queues": [{{"name": "jobs", "arguments": {{"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead"}}}},
            {{"name": "dead", "arguments": {{"x-message-ttl": 4000, "x-queue-type": "quorum"}}}}],
        "producers": [{{"name": "p", "batch": 3, "samples": [{{"routing_key": "jobs"}}], "rate": {{"every_ms": 900, "random": true}}}}],
        "consumers": [{{"name": "a", "queues": ["jobs"], "prefetch": 2, "work_ms": 400, "rules": [{{"percent": 30, "answer": "reject"}}]}},
            {{"name": "b", "queues": ["jobs"], "prefetch": 1, "work_ms": 700}}]"#
    ))
}

fn read(timeline: &Timeline) -> History {
    let mut history = History::default();
    history.follow(timeline, u64::MAX);
    history
}

fn curves(history: &History) -> Vec<Curve> {
    let lanes = ["jobs", "dead"].map(|queue| history.depths(&address(queue)));
    lanes
        .into_iter()
        .flat_map(|it| [it.ready, it.unacked])
        .chain(Flow::ALL.map(|it| history.rate(it)))
        .collect()
}

fn burst(count: usize, key: &'static str) -> Action {
    Action::Send {
        producer: "p".into(),
        drafts: vec![Draft { routing_key: key.into(), ..Draft::default() }; count],
    }
}

#[test]
fn no_depth_is_hidden_or_made_up_however_long_the_run() {
    let mut run = busy(1);
    run.until(50_000).act(Action::Kill("a".into())).until(53_000).act(Action::Restart).until(54_000);
    run.act(Action::ReconnectAll).until(400_000);
    let history = read(&run.0);
    assert_eq!(history.width(), 2000);
    assert!(curves(&history).iter().all(|curve| curve.0.len() as u64 <= 2 * MOST_SLICES + 1));
    for queue in ["jobs", "dead"].map(address) {
        let (lane, mut reader, mut highest) = (history.depths(&queue), run.0.reader(0), (0, 0));
        while let Some(step) = reader.next(&run.0, 400_000) {
            let Depth { ready, unacked, .. } = Depth::of(reader.simulation().queue(&queue));
            assert!(lane.ready.at(step.time) >= ready && lane.unacked.at(step.time) >= unacked, "{step:?}");
            highest = (highest.0.max(ready), highest.1.max(unacked));
        }
        assert_eq!((lane.ready.peak(), lane.unacked.peak()), highest);
        assert_eq!(lane.ready.at(Millis::MAX), Depth::of(run.0.simulation().queue(&queue)).ready);
    }
}

#[test]
fn rates_count_each_second_and_keep_the_busiest() {
    let mut run = Run::of(
        r#""network_delay_ms": 300, "producers": [{"name": "p"}],
        "queues": [{"name": "q"}, {"name": "slow", "arguments": {"x-message-ttl": 3600000}}],
        "consumers": [{"name": "c", "queues": ["q"], "work_ms": 1}]"#,
    );
    run.act(burst(7, "q")).until(400).act(burst(2, "nowhere")).rest();
    let history = read(&run.0);
    assert_eq!(history.rate(Flow::Published).0, [(0, 9), (1000, 0)]);
    assert_eq!(history.rate(Flow::Acked).0, [(0, 0), (1000, 7), (2000, 0)]);
    let history = read(&run.send("slow").0);
    assert_eq!(history.rate_width(), 16_000);
    assert_eq!(Flow::ALL.map(|flow| history.rate(flow).peak()), [9, 7, 7, 2]);
}

#[test]
fn following_reads_each_step_once_and_agrees_with_a_fresh_reading() {
    for seed in 0..3 {
        let (mut run, mut history, mut chance) =
            (busy(seed), History::default(), fastrand::Rng::with_seed(seed.into()));
        for _ in 0..25 {
            let (end, now) = (*run.0.span().end(), run.0.simulation().now());
            if chance.u8(..4) == 0 {
                run.0.seek(chance.u64(..=end));
                assert_eq!(history.follow(&run.0, u64::MAX), 0);
                run.act(burst(chance.usize(1..9), "jobs"));
                while history.follow(&run.0, 100) > 0 {}
            } else {
                run.until(now + chance.u64(..20_000));
                assert_eq!(history.follow(&run.0, u64::MAX), run.0.span().end() - end);
            }
            let fresh = read(&run.0);
            assert_eq!((history.axis(), curves(&history)), (fresh.axis(), curves(&fresh)), "seed {seed}");
        }
    }
}

#[test]
fn another_run_of_the_same_scenario_starts_afresh() {
    let mut run = busy(0);
    let mut history = read(&run.until(20_000).0);
    history.follow(&Timeline::new(run.scenario()), u64::MAX);
    assert!(curves(&history).iter().all(|curve| curve.peak() == 0));
}

#[test]
fn places_on_a_chart_lead_to_steps() {
    let mut run = Run::of(r#""queues": [{"name": "q"}], "producers": [{"name": "p"}]"#);
    let history = read(&run.send("q").send("q").0);
    assert_eq!([0, 700, 1300, 99_000].map(|time| history.step_at(time)), [1, 2, 4, 6]);
    let moves = [(0, 1), (2, 1), (3, 1), (3, -1), (4, -1), (1, -1), (4, isize::MIN), (4, isize::MAX)];
    assert_eq!(moves.map(|(step, by)| history.step_beside(step, by)), [1, 4, 4, 2, 2, 0, 0, 6]);
}

#[test]
fn of_a_thousand_queues_the_deepest_or_the_selected_are_drawn() {
    let queues: Vec<_> = (0..1000).map(|number| format!(r#"{{"name": "q{number}"}}"#)).collect();
    let mut run = Run::of(&format!(r#""queues": [{}], "producers": [{{"name": "p"}}]"#, queues.join(",")));
    run.act(burst(1, "q1"))
        .act(burst(5, "q900"))
        .act(burst(3, "q77"))
        .rest()
        .act(Action::Purge(address("q900")));
    let history = read(&run.rest().0);
    assert_eq!(history.deepest(2, &[], run.0.simulation()), (vec![address("q77"), address("q900")], 1000));
    assert_eq!(history.deepest(2, &[address("q5")], run.0.simulation()), (vec![address("q5")], 1));
}

#[test]
fn consumers_without_a_row_share_the_last() {
    let consumers =
        ["a", "b", "c", "d"].map(|name| format!(r#"{{"name": "{name}", "queues": ["q"]}}"#)).join(",");
    let mut run = Run::of(&format!(
        r#""queues": [{{"name": "q"}}, {{"name": "idle"}}], "producers": [{{"name": "p"}}], "consumers": [{consumers}]"#
    ));
    let simulation = run.act(burst(5, "q")).rest().0.simulation();
    let rows: Vec<_> =
        shares(simulation, &[], 3).iter().map(|it| (it.consumers.join("+"), it.percent)).collect();
    assert_eq!(rows, [("a".into(), 40), ("b".into(), 20), ("c+d".into(), 40)]);
    assert_eq!(shares(simulation, &[address("idle")], 3), []);
}

#[test]
fn the_charts_begin_where_the_history_does() {
    let mut run = Run::of(r#""queues": [{"name": "q"}], "producers": [{"name": "p"}]"#);
    let mut history = History::default();
    // Any larger, and these messages would set off the memory alarm.
    let headers: serde_json::Map<_, _> = (0..58).map(|number| (number.to_string(), 1.into())).collect();
    let bulky = serde_json::json!({"routing_key": "q", "properties": {"headers": headers}});
    let burst =
        Action::Send { producer: "p".into(), drafts: vec![serde_json::from_value(bulky).unwrap(); 3000] };
    for _ in 0..8 {
        history.follow(&run.act(burst.clone()).rest().0, u64::MAX);
    }
    let oldest = *run.0.span().start();
    assert!(oldest > 0, "bulky messages should have shortened the window");
    for history in [history, read(&run.0)] {
        let depth = history.depths(&address("q")).ready;
        assert!(history.axis().start > 0 && depth.0[0].1 >= 3000, "{depth:?}");
        assert_eq!((depth.peak(), history.step_beside(oldest + 1, isize::MIN)), (24_000, oldest));
    }
}

#[test]
fn a_steady_rate_reads_the_same_at_every_step() {
    let mut run = Run::of(
        r#""network_delay_ms": 30, "queues": [{"name": "q"}], "consumers": [{"name": "c", "queues": ["q"], "work_ms": 1}],
        "producers": [{"name": "p", "samples": [{"routing_key": "q"}], "rate": {"every_ms": 100}}]"#,
    );
    let mut history = read(&run.until(2000).0);
    // By the end a slice holds two seconds.
    while let Some(time) = run.0.step(300_000).map(|step| step.time) {
        history.follow(&run.0, u64::MAX);
        if !(5000..295_000).contains(&time) {
            assert_eq!(Flow::ALL.map(|flow| history.rate_at(flow, time)), [10, 10, 10, 0], "at {time}");
            assert_eq!(history.rate(Flow::Acked).at(history.rates_end() - 1), 10, "at {time}");
        }
    }
    assert_eq!(history.rate_width(), 2000);
}

#[test]
fn a_renamed_consumer_keeps_its_share_and_again_at_undo() {
    let mut run = Run::of(
        r#""queues": [{"name": "q"}], "producers": [{"name": "p"}],
        "consumers": [{"name": "a", "queues": ["q"]}, {"name": "b", "queues": ["q"]}]"#,
    );
    let rows = |run: &mut Run| -> Vec<_> {
        shares(run.rest().0.simulation(), &[], 5)
            .iter()
            .map(|it| (it.consumers.join("+"), it.received))
            .collect()
    };
    run.act(burst(5, "q")).rest();
    let rename = [Edit::change(&run.scenario().consumers[0], |it| it.name = "c".into())];
    assert_eq!(rows(run.act(Action::Edit(rename.to_vec()))), [("c".into(), 3), ("b".into(), 2)]);
    run.act(burst(2, "q")).rest().act(Action::Edit(Edit::inverse(&rename)));
    assert_eq!(rows(&mut run), [("a".into(), 4), ("b".into(), 3)]);
}

#[test]
fn a_renamed_queue_keeps_its_lane_in_the_past_too() {
    let mut run = Run::of(r#""queues": [{"name": "old"}], "producers": [{"name": "p"}]"#);
    let (old, new) = (address("old"), address("new"));
    let mut history = read(&run.act(burst(4, "old")).rest().0);
    let before = run.0.position();
    let mut renamed = run.scenario().queues[0].clone();
    renamed.name = new.name.clone();
    let rename = run.scenario().revise(|it| it.replace(&NodeId::Queue(old.clone()).into(), renamed));
    let lanes = |history: &mut History, run: &Run| {
        history.follow(&run.0, u64::MAX);
        let lane = |queue: Address| {
            let ready = history.depths(&queue).ready;
            (history.name_at(&queue, run.0.position()), ready.peak(), ready.at(Millis::MAX))
        };
        Vec::from_iter(history.deepest(3, &[], run.0.simulation()).0.into_iter().map(lane))
    };

    run.act(Action::Edit(rename.clone())).rest().act(burst(1, "new")).rest();
    assert_eq!(lanes(&mut history, &run), [(new, 4, 1)]);
    run.act(Action::Edit(Edit::inverse(&rename))).rest();
    assert_eq!(lanes(&mut history, &run), [(old.clone(), 4, 0)]);
    run.0.seek(before);
    assert_eq!(lanes(&mut history, &run), [(old.clone(), 4, 0)]);
    run.act(Action::Edit(rename)).rest().0.seek(before);
    assert_eq!(lanes(&mut history, &run), [(old.clone(), 4, 0)]);
    assert_eq!(lanes(&mut history, run.act(burst(1, "old")).rest()), [(old, 5, 5)]);
}

#[test]
fn what_a_queue_holds_back_is_in_its_depth() {
    for (arguments, answer, at_the_end) in [
        (r#""x-delayed-retry-type": "all", "x-delayed-retry-min": 5000"#, "requeue", 0),
        (
            r#""x-dead-letter-exchange": "amq.fanout", "x-dead-letter-strategy": "at-least-once", "x-overflow": "reject-publish""#,
            "reject",
            2,
        ),
    ] {
        let mut run = Run::of(&format!(
            r#""rabbitmq": "4.3", "producers": [{{"name": "p"}}],
            "queues": [{{"name": "q", "arguments": {{"x-queue-type": "quorum", {arguments}}}}}],
            "consumers": [{{"name": "c", "queues": ["q"], "work_ms": 1, "rules": [{{"attempts": 1, "answer": "{answer}"}}]}}]"#
        ));
        run.act(burst(2, "q")).until(60_000);
        let withheld = read(&run.0).depths(&address("q")).withheld;
        assert_eq!((withheld.peak(), withheld.at(Millis::MAX)), (2, at_the_end), "{arguments}");
    }
}
