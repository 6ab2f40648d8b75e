//! Sentences that have to tell apart two things that look alike.

use amqp_lab::{
    broker::Verdict,
    editor::recipes,
    formats::Pattern,
    sim::{Action, Timeline},
    text::{Language, broker::verdict},
    topic::align,
};

use crate::run::Run;

#[test]
fn a_miss_is_blamed_on_the_number_of_words_only_if_no_key_of_that_length_matches() {
    for (pattern, key, told) in [
        ("*.error", "card.error.fixed", "too many words"),
        ("#.error", "user.card.error.fixed", "ends differently"),
        ("#.error.*", "error", "too few words"),
        ("#.error.*", "user.card.error", "nothing left for *"),
    ] {
        assert_eq!(verdict(&Verdict::Topic(align(pattern, key))).plain(Language::English), told);
    }
}

#[test]
fn a_reply_that_goes_to_the_wrong_client_is_not_called_late() {
    let mut run = Run::of(
        r#""queues": [{"name": "prices"}, {"name": "replies"}],
        "producers": [
            {"name": "web", "calls": {"reply_queue": "replies", "timeout_ms": 10000}},
            {"name": "till", "calls": {"reply_queue": "replies", "timeout_ms": 10000}}
        ],
        "consumers": [{"name": "server", "queues": ["prices"], "replies": true}]"#,
    );
    run.send("prices")
        .send("prices")
        .says("till throws away reply 4: its correlation_id belongs to a call by web");
    run.consumer("server", |it| it.work_ms = 20_000).send("prices");
    run.says("web throws away reply 6: it is not waiting for that correlation_id any more");
}

#[test]
fn a_subscriber_that_is_removed_is_not_said_to_have_left() {
    let mut run = Run(Timeline::new(Pattern::PubSub.scenario().into()));
    let scenario = run.send("").scenario();
    let edits = recipes::remove_subscriber(&scenario, scenario.consumer(&"archive".into()).unwrap());
    run.act(Action::Edit(edits)).rest().says("Client archive is removed. Also removed: queue archive-inbox.");
}
