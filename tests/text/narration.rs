//! The sentences for what the broker and its clients do.

use amqp_lab::{
    amqp::{Ack, Request},
    editor::recipes,
    formats::{Example, Pattern},
    sim::{Action, Answer, Edit, Timeline},
};
use serde_json::json;

use crate::{
    run::{Run, address},
    setups::{line, runs, tenants},
};

#[test]
fn a_killed_worker_s_messages_are_accounted_for() {
    for (auto_ack, sentence) in [
        (false, "tasks redelivers message 2 to worker-1"),
        (true, "worker-2 takes messages 2, 4, 6 and 8 with it"),
    ] {
        for mut run in runs(Pattern::Work) {
            if auto_ack {
                run.consumer("worker-2", |worker| worker.auto_ack = true);
            }
            run.batch().until(2000).act(Action::Kill("worker-2".into())).rest().says(sentence);
        }
    }
}

#[test]
fn routing_is_told_with_its_reason() {
    let [mut run, _] = runs(Pattern::PubSub);
    run.batch().until(900).connect("phone", false).rest().says("Message 1 is dropped: amq.gen-1 went away");
    let [mut run, _] = runs(Pattern::Routing);
    run.send("debug").says("logs drops message 1: no binding matches debug.");
    run.producer(|shop| shop.mandatory = true).send("debug").says("shop gets message 2 back");
    let [mut run, _] = runs(Pattern::Topic);
    run.send("lazy.pink.rabbit").says("A queue gets one copy");
}

#[test]
fn replies_are_told_with_their_requests() {
    let [mut run, mut hasty] = runs(Pattern::Rpc);
    run.batch().rest().says("It has overtaken the reply to request 1.");
    hasty.producer(|client| client.calls.as_mut().unwrap().timeout_ms = 3000).send("rpc");
    hasty.says("client-1 times out on request 1 after 3.0 s.");
    hasty.says("client-1 throws away reply 2");

    let [mut run, _] = runs(Pattern::Rpc);
    run.act(Action::Edit(recipes::add_caller(&run.scenario()).unwrap()));
    let drafts = vec![run.scenario().producers[2].sample(0)];
    run.act(Action::Send { producer: "client-3".into(), drafts }).rest();
    run.says("server-1 answers message 1 with message 2, sent to its reply_to (amq.gen-3)");
    run.says("client-3 pairs reply 2 with request 1");
}

#[test]
fn a_consumer_s_answer_is_told_with_its_rule_and_what_it_publishes() {
    let mut run =
        line("", r#", "forward": {"routing_key": "dead"}, "rules": [{"answer": "requeue", "attempts": 1}]"#);
    run.send("q").says("That is its rule for attempts up to number 1.");
    run.says("First c publishes it onward to the default exchange, as message 2.");
    let [mut run, _] = runs(Pattern::Simple);
    run.batch().rest().says("receiver finishes message 1");
}

#[test]
fn faults_name_the_clients_that_they_hit() {
    let mut run = line(r#", "confirms": true"#, "");
    let now = run.batch().0.simulation().now();
    run.until(now + 100).act(Action::Restart).rest().says("Message 1 is lost: the channel of p closed");
    run.says("p got no confirm for message 1");

    let shared = r#", "login": {"connection": "app"}"#;
    let mut run = line(shared, shared);
    run.producer(|producer| producer.exchange = "missing".into()).send("q").says("closes channel 1 of p");
    run.act(Action::Drop("c".into())).says("The connection app breaks");
}

#[test]
fn a_refusal_is_told_in_the_broker_s_words() {
    tenants()
        .producer(|producer| producer.exchange = "amq.fanout".into())
        .send("")
        .says("refused for user 'ann'");
    let mut run = Run(Timeline::new(Example::Tenants.scenario().into()));
    run.batch().rest().consumer("oven", |oven| oven.login.user = Some("florist-app".into()));
    run.rest().says("530 NOT_ALLOWED");
}

#[test]
fn a_queue_that_has_to_be_declared_anew_says_why() {
    let mut run = tenants();
    let queue = run.send("").scenario().queues[1].clone();
    run.edit(Edit::change(&queue, |queue| queue.durable = false))
        .rest()
        .says("RabbitMQ cannot change it in place");
}

#[test]
fn what_is_done_by_hand_is_told() {
    let get = Action::Get { queue: address("q"), count: 9, answer: Answer::Requeue };
    line(r#", "batch": 4"#, r#", "connected": false"#)
        .batch()
        .rest()
        .act(get)
        .rest()
        .says("You take 4 messages from q");
    let mut run = line("", "");
    for (method, sentence) in [
        (json!({"queue.declare": {"queue": "new"}}), "Queue new is created"),
        (json!({"queue.bind": {"queue": "new", "exchange": "amq.topic"}}), "new is bound to amq.topic"),
        (json!({"basic.qos": {"prefetch_count": 3}}), "p sets prefetch 3"),
        (json!({"tx.select": {}}), "p turns on transactions"),
        (json!({"queue.delete": {"queue": "dead"}}), "Queue dead is deleted"),
    ] {
        let method = serde_json::from_value(method).unwrap();
        run.act(Action::Say { client: "p".into(), method }).rest().says(sentence);
    }
}

#[test]
fn a_delivery_that_crosses_the_close_of_its_channel_is_not_told_as_ordinary_work() {
    let [mut run, _] = runs(Pattern::Simple);
    let unknown_tag = Box::new(Request::Ack(Ack { delivery_tag: 9, multiple: false }));
    run.batch().until(900).act(Action::Say { client: "receiver".into(), method: unknown_tag });
    run.rest()
        .says("receiver still receives message 1, which was on its way when the broker closed its channel");
}
