//! Each example of the gallery shows what its introduction says that it will.

use std::rc::Rc;

use amqp_lab::{
    amqp::{Fault, Millis, Value},
    broker::{Fact, Version},
    editor::offered_samples,
    formats::{Example, front_door},
    sim::{Action, Answer, BindingSpec, Draft, Edit, Event, Presence, QueueSpec, RequeueMethod, Timeline},
};

use crate::run::{Run, address};

fn open(example: Example) -> Run {
    Run(Timeline::new(Rc::new(example.scenario())))
}

fn send_samples(run: &mut Run, producer: usize) -> &mut Run {
    let producer = &run.scenario().producers[producer];
    run.act(Action::Send { producer: producer.name.clone(), drafts: producer.samples.clone() }).rest()
}

fn arrival_times(run: &Run) -> Vec<Millis> {
    let steps = run.0.steps(run.0.span());
    steps.filter(|step| matches!(step.event, Event::Received { .. })).map(|step| step.time).collect()
}

#[test]
fn the_broker_refuses_nothing_in_any_example() {
    for example in Example::ALL {
        let mut run = open(example);
        run.batch().rest();
        let closes = |it: &Event| {
            matches!(
                it,
                Event::Broker(
                    Fact::ChannelClosed { .. } | Fact::ConnectionClosed { .. } | Fact::CommandRefused(_)
                )
            )
        };
        assert_eq!(run.events().find(closes), None, "{example:?}");
    }
}

#[test]
fn each_order_is_shipped_or_parked_and_a_failed_payment_holds_up_no_other() {
    let mut run = open(Example::Orders);
    run.rest();
    let (billed, shipped, parked) =
        (run.received("billing"), run.received("courier").len(), run.ready("parked"));
    assert!(parked > 0 && billed.len() > 12 + parked, "some retries fail, and some succeed: {billed:?}");
    assert!(!billed.is_sorted());
    assert_eq!(shipped + parked, 12);
    assert_eq!(run.received("auditor").len(), 12 + shipped);
}

#[test]
fn each_key_of_the_front_door_reaches_other_consumers() {
    let scenario = Rc::new(front_door());
    let reached = scenario.producers[0].samples.iter().map(|sample| {
        let mut run = Run(Timeline::new(scenario.clone()));
        run.act(Action::Send { producer: "shop".into(), drafts: vec![sample.clone()] }).rest();
        ["packer", "analyst", "cashier"].map(|consumer| run.received(consumer).len())
    });
    assert_eq!(reached.collect::<Vec<_>>(), [[1, 1, 0], [1, 0, 0], [0, 1, 1]]);
}

#[test]
fn no_two_samples_are_offered_alike() {
    let labels = |samples: &[Draft]| Vec::from_iter(offered_samples(samples).into_iter().map(|it| it.1));
    assert_eq!(
        labels(&Example::DelayedRetry.scenario().producers[0].samples),
        ["mail.flaky", "mail.good: Your receipt", "mail.good: Your parcel is on its wa…"]
    );
    let plain = Draft { routing_key: "a".into(), ..Draft::default() };
    let mut urgent = plain.clone();
    urgent.properties.priority = Some(9);
    assert_eq!(offered_samples(&[plain.clone(), plain, urgent]), [(0, "a".into()), (2, "a (2)".into())]);
}

#[test]
fn headers_match_by_type_as_well_as_by_value() {
    let mut run = open(Example::Headers);
    send_samples(&mut run, 0);
    assert_eq!([run.received("archiver"), run.received("clerk")], [vec![1], vec![1, 2]]);
    let any = Edit::change(&run.scenario().bindings[0], |it| {
        _ = it.arguments.insert("x-match".into(), Value::text("any"))
    });
    assert_eq!(send_samples(run.edit(any), 0).received("archiver"), [1, 4, 5]);
}

#[test]
fn a_retry_waits_longer_each_time_and_is_parked_in_the_end() {
    let mut run = open(Example::Retry);
    let [first, second, third] = arrival_times(run.batch().rest())[..] else { panic!("three tries") };
    assert_eq!((third - second) - (second - first), 4000);
    assert_eq!(run.ready("parked"), 0);
    assert_eq!(run.consumer("worker", |it| it.rules[0].attempts = Some(3)).batch().rest().ready("parked"), 1);
}

#[test]
fn a_quorum_queue_counts_each_attempt_once() {
    let mut run = open(Example::Retry);
    run.edit(Edit::change(&run.scenario().queues[0], |it| {
        _ = it.arguments.insert("x-queue-type".into(), Value::text("quorum"))
    }));
    assert_eq!(run.batch().rest().received("worker"), [1, 1, 1]);
}

#[test]
fn a_short_delay_waits_behind_a_long_one() {
    assert_eq!(arrival_times(send_samples(&mut open(Example::Delay), 0)), [6000]);
    assert_eq!(arrival_times(send_samples(&mut open(Example::Delay), 1))[0], 10_000);
}

#[test]
fn the_delayed_exchange_lets_a_short_delay_pass_a_long_one() {
    let [plugin, ttl] = [0, 1].map(|producer| {
        let mut run = open(Example::DelayedExchange);
        (arrival_times(send_samples(&mut run, producer))[0], run.received("notifier"))
    });
    assert_eq!([plugin, ttl], [(3500, vec![2, 1]), (10_000, vec![1, 2])]);
}

#[test]
fn each_customer_keeps_to_one_queue_and_a_new_queue_takes_only_one_of_them() {
    let mut run = open(Example::Ordering);
    let received = |run: &Run| ["clerk-1", "clerk-2", "clerk-3"].map(|clerk| run.received(clerk));
    assert_eq!(received(run.batch().rest()), [vec![1, 3, 5], vec![4], vec![2, 6]]);
    let binding = BindingSpec { destination: "shard-4".into(), ..run.scenario().bindings[2].clone() };
    run.edit(Edit::add(QueueSpec::durable(address("shard-4")))).edit(Edit::add(binding));
    assert_eq!(received(run.batch().rest()), [vec![1, 3, 5, 7, 9], vec![4, 10], vec![2, 6, 8, 12]]);
    assert_eq!(run.ready("shard-4"), 1);
}

#[test]
fn priorities_reorder_only_what_waits() {
    assert_eq!(open(Example::Priorities).batch().rest().received("engineer"), [1, 5, 3, 2, 4]);
    let mut run = open(Example::Priorities);
    assert_eq!(
        run.consumer("engineer", |it| it.prefetch = 0).batch().rest().received("engineer"),
        [1, 2, 3, 4, 5]
    );
}

#[test]
fn the_poison_message_is_set_aside() {
    let mut run = open(Example::Poison);
    assert_eq!(run.send("order.broken").received("billing"), [1, 1, 1]);
    run.consumer("billing", |it| it.rules[0].answer = Answer::Reject);
    assert_eq!(run.send("order.broken").received("billing"), [1, 1, 1, 2]);
    assert_eq!(run.ready("quarantine"), 2);
}

#[test]
fn the_poison_message_comes_back_for_ever_if_it_is_nacked_on_4_3() {
    let deliveries = Version::ALL.map(|rabbitmq| {
        let mut scenario = Example::Poison.scenario();
        scenario.rabbitmq = rabbitmq;
        let mut run = Run(Timeline::new(Rc::new(scenario)));
        run.consumer("billing", |it| it.requeues_with = RequeueMethod::Nack);
        run.batch().until(60_000).received("billing").iter().filter(|message| **message == 1).count()
    });
    assert_eq!(deliveries, [3, 33]);
}

#[test]
fn a_delayed_retry_lets_the_others_pass_and_waits_longer_only_after_a_reject() {
    let delays = |run: &Run| -> Vec<_> {
        let delay =
            |it| if let Event::Broker(Fact::RetryDelayed { delay, .. }) = it { Some(delay) } else { None };
        run.events().filter_map(delay).collect()
    };
    let mut run = open(Example::DelayedRetry);
    assert_eq!(run.batch().rest().received("mailer"), [1, 2, 3, 1, 1, 1]);
    assert_eq!(delays(&run), [3000, 6000, 8000]);
    let mut run = open(Example::DelayedRetry);
    assert_eq!(
        delays(run.consumer("mailer", |it| it.requeues_with = RequeueMethod::Nack).batch().rest()),
        [3000; 3]
    );
}

#[test]
fn the_alternate_exchange_catches_what_would_come_back() {
    let returns = |run: &Run| run.events().filter(|it| matches!(it, Event::Returned { .. })).count();
    let mut run = open(Example::Alternate);
    assert_eq!((run.send("moon").ready("lost-and-found"), returns(&run)), (1, 0));
    run.edit(Edit::remove(run.scenario().bindings[2].clone()));
    assert_eq!(returns(run.send("moon")), 1);
}

#[test]
fn the_stream_is_replayed_only_to_the_consumer_that_starts_at_first() {
    let mut run = open(Example::Replay);
    let consumers = ["alerts", "balance"];
    run.batch().rest();
    assert_eq!(
        (consumers.map(|it| run.received(it)), run.ready("ledger")),
        ([vec![1, 2, 3], vec![1, 2, 3]], 3)
    );
    consumers.into_iter().for_each(|it| _ = run.act(Action::Kill(it.into())));
    run.batch().rest();
    consumers.into_iter().for_each(|it| _ = run.act(Action::Reconnect(it.into())));
    run.rest();
    assert_eq!(consumers.map(|it| run.received(it).split_off(3)), [vec![], vec![1, 2, 3, 4, 5, 6]]);
}

#[test]
fn the_backlog_of_the_pipeline_is_before_its_slowest_stage() {
    let mut run = open(Example::Pipeline);
    run.batch().until(9000);
    assert_eq!(["to-resize", "to-tag", "to-publish"].map(|queue| run.ready(queue) > 0), [false, true, false]);
    assert_eq!(run.rest().received("publisher").len(), 4);
}

#[test]
fn a_slow_store_holds_up_only_itself() {
    let mut run = open(Example::Metrics);
    run.until(25_000);
    assert!(run.ready("for-archive") > 5 && run.ready("for-dashboard") == 0);
    assert_eq!(["live-store", "cold-store"].map(|store| run.rest().received(store).len()), [30, 30]);
}

#[test]
fn tenants_share_nothing() {
    let mut run = open(Example::Tenants);
    run.batch().rest();
    assert_eq!([run.received("oven"), run.received("bench")], [vec![1], vec![]]);
    run.consumer("oven", |it| it.login.user = Some("florist-app".into())).rest();
    assert_fact!(run, fact if matches!(fact.error(), Some(Fault::VhostRefused { .. })));
    assert_eq!(run.0.simulation().client(&"oven".into()).unwrap().presence, Presence::Down);
}

#[test]
fn a_long_job_is_done_twice_and_never_acknowledged_until_it_is_given_more_time() {
    let count = |run: &Run, is_wanted: fn(&Event) -> bool| run.events().filter(is_wanted).count();
    let outcome = |run: &mut Run| {
        run.batch().rest();
        let is_acked = |it: &Event| matches!(it, Event::Broker(Fact::Acked { .. }));
        (count(run, |it| matches!(it, Event::Finished { .. })), count(run, is_acked))
    };
    assert_eq!(outcome(&mut open(Example::LongJob)), (2, 0));

    let mut run = open(Example::LongJob);
    let more_time =
        |it: &mut QueueSpec| _ = it.arguments.insert("x-consumer-timeout".into(), Value::int(3_600_000));
    run.edit(Edit::change(&run.scenario().queues[0], more_time));
    assert_eq!(outcome(&mut run), (1, 1));

    let mut run = open(Example::LongJob);
    run.consumer("worker-1", |it| it.blocks_connection = true).batch().until(181_000);
    assert_eq!(run.received("worker-2"), [1]);
}
