//! Each pattern shows what it is there to show, with its own network delay and with none.

use std::rc::Rc;

use amqp_lab::{
    amqp::MessageId,
    analysis::Dispatch,
    broker::{DeliveryDetails, Fact},
    editor::recipes,
    formats::Pattern,
    sim::{Action, Edit, Event, Timeline},
};

use crate::setups::{runs, with_and_without_delay};

#[test]
fn every_pattern_opens_at_rest_with_nothing_to_report() {
    for pattern in Pattern::ALL {
        assert!(Timeline::new(Rc::new(pattern.scenario())).is_at_rest(), "{pattern:?}");
    }
}

#[test]
fn messages_wait_for_a_consumer_and_keep_their_order() {
    for mut run in runs(Pattern::Simple) {
        run.connect("receiver", false).send("hello").send("hello");
        assert_eq!(run.ready("hello"), 2);
        assert_eq!(run.connect("receiver", true).rest().received("receiver"), [1, 2]);
    }
}

#[test]
fn prefetch_one_gives_the_fast_worker_more_and_finishes_sooner() {
    for scenario in with_and_without_delay(Pattern::Work) {
        let [round_robin, fair] = Dispatch::BOTH.map(|dispatch| dispatch.trial(&scenario));
        assert_eq!([round_robin.finished[0].1, round_robin.finished[1].1], [4, 4]);
        assert_eq!([fair.finished[0].1, fair.finished[1].1], [6, 2]);
        assert!(fair.took < round_robin.took);
    }
}

#[test]
fn a_killed_worker_s_messages_go_to_the_other() {
    for mut run in runs(Pattern::Work) {
        run.batch().until(2000).act(Action::Kill("worker-2".into())).rest();
        assert_eq!(run.received("worker-1"), [1, 3, 5, 7, 2, 4, 6, 8]);
        assert_fact!(run, Fact::Delivered(DeliveryDetails { message: MessageId(2), redelivered: true, .. }));
    }
}

#[test]
fn under_auto_ack_they_are_lost_even_if_still_on_their_way() {
    for time in [900, 2000] {
        for mut run in runs(Pattern::Work) {
            run.consumer("worker-2", |it| it.auto_ack = true);
            run.batch().until(time).act(Action::Kill("worker-2".into())).rest();
            assert_eq!(run.received("worker-1"), [1, 3, 5, 7]);
            assert_event!(run, Event::Lost { messages, .. } if *messages == [2, 4, 6, 8].map(MessageId));
        }
    }
}

#[test]
fn an_ack_already_sent_is_not_overtaken_by_the_kill() {
    let [mut run, _] = runs(Pattern::Simple);
    assert_event!(run.batch().until(3900), Event::Finished { message: MessageId(1), .. });
    assert_eq!(run.act(Action::Kill("receiver".into())).rest().ready("hello"), 0);
}

#[test]
fn deliveries_are_acked_as_their_own_consumer_was_set_up() {
    let [mut run, _] = runs(Pattern::Work);
    run.batch().until(900).consumer("worker-1", |it| it.auto_ack = true).batch().rest();
    let tasks = run.queue("tasks");
    assert_eq!((tasks.ready_count(), tasks.unacked_count(), tasks.consumer_count()), (0, 0, 2));
    assert_eq!(run.received("worker-1").len() + run.received("worker-2").len(), 16);
}

#[test]
fn only_a_durable_queue_keeps_what_its_subscriber_was_away_for() {
    for mut run in runs(Pattern::PubSub) {
        run.send("").connect("tablet", true).connect("phone", false).connect("archive", false).send("");
        run.connect("phone", true).connect("archive", true).send("");
        assert_eq!(run.received("phone"), [1, 3]);
        assert_eq!(run.received("archive"), [1, 2, 3]);
        assert_eq!(run.received("tablet"), [2, 3]);
    }
}

#[test]
fn a_copy_whose_queue_has_gone_is_dropped_with_a_word() {
    let [mut run, _] = runs(Pattern::PubSub);
    run.batch().until(900).connect("phone", false).rest();
    assert_fact!(run, Fact::Stranded { queue, message: MessageId(1) } if queue.name.as_str() == "amq.gen-1");
}

#[test]
fn direct_routing_goes_by_the_whole_key() {
    for mut run in runs(Pattern::Routing) {
        run.send("error").send("info").send("debug").send("");
        run.producer(|it| it.mandatory = true).send("debug");
        assert_eq!((run.received("pager"), run.received("log-writer")), (vec![1], vec![1, 2]));
        assert_fact!(run, Fact::Unroutable { routing, returned: false, .. } if routing.message.id.0 == 3);
        assert_event!(run, Event::Returned { message: MessageId(5), .. });
    }
}

#[test]
fn two_matching_patterns_give_one_copy_and_a_wildcard_must_be_a_word() {
    for mut run in runs(Pattern::Topic) {
        run.send("lazy.pink.rabbit").send("lazy");
        assert_fact!(run, Fact::Routed { routing } if routing.has_overlap());
        let binding = run.scenario().bindings[2].clone();
        run.edit(Edit::change(&binding, |it| it.routing_key = "lazy#".into())).send("lazy").send("lazy#");
        assert_eq!(run.received("vet"), [1, 2, 4]);
    }
}

#[test]
fn replies_overtake_and_are_still_paired() {
    for mut run in runs(Pattern::Rpc) {
        run.batch().rest();
        let pair = |event| {
            if let Event::Answered { request, reply, .. } = event { Some((request.0, reply.0)) } else { None }
        };
        assert_eq!(run.events().filter_map(pair).collect::<Vec<_>>(), [(2, 3), (1, 4)]);
        assert_event!(run, Event::Answered { overtook: Some(MessageId(1)), .. });
    }
}

#[test]
fn a_late_reply_is_thrown_away() {
    for mut run in runs(Pattern::Rpc) {
        run.producer(|it| it.calls.as_mut().unwrap().timeout_ms = 3000).send("rpc");
        assert_event!(run, Event::TimedOut { request: MessageId(1), after: 3000, .. });
        assert_event!(run, Event::Unexpected { reply: MessageId(2), .. });
    }
}

#[test]
fn another_server_answers_for_one_that_died_and_a_new_client_has_its_own_queue() {
    for mut run in runs(Pattern::Rpc) {
        run.act(Action::Edit(recipes::add_caller(&run.scenario()).unwrap()));
        let drafts = vec![run.scenario().producers[2].sample(0)];
        run.act(Action::Send { producer: "client-3".into(), drafts }).until(2500);
        run.act(Action::Kill("server-1".into())).rest();
        assert_event!(run, Event::Finished { client, reply: Some(reply), .. }
            if client.as_str() == "server-2" && reply.routing_key.as_str() == "amq.gen-3");
        assert_event!(run, Event::Answered { client, request: MessageId(1), reply: MessageId(2), .. }
            if client.as_str() == "client-3");
    }
}
