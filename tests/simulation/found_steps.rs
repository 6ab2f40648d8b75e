//! Searching and filtering the events of a run.

use std::{cell::Cell, rc::Rc};

use amqp_lab::{
    amqp::{MessageId, Millis},
    editor::FoundSteps,
    formats::scenario,
    sim::{Action, NodeId, Step, Timeline},
    text::{Language, event_filter::EventFilter, run::narrate},
};

use crate::run::{Run, address};

/// The name of the producer is in that of the queue, and is also a word of most sentences.
fn played(messages: u64) -> Timeline {
    let file = format!(
        r#"{{"version": 1, "queues": [{{"name": "messages"}}],
            "producers": [{{"name": "message", "samples": [{{"routing_key": "messages"}}],
                            "rate": {{"every_ms": 10, "batches": {messages}}}}}],
            "consumers": [{{"name": "Reader", "queues": ["messages"], "work_ms": 1}}]}}"#
    );
    let mut timeline = Timeline::new(Rc::new(scenario::parse(&file).unwrap()));
    timeline.run_until(Millis::MAX, |_| false);
    timeline
}

fn finish(found: &mut FoundSteps, timeline: &Timeline, accepts: &dyn Fn(&Step) -> bool) -> Vec<u64> {
    let looked_at = Cell::new(0);
    let counting = |step: &Step| {
        looked_at.set(looked_at.get() + 1);
        accepts(step)
    };
    let mut is_over = false;
    while !is_over {
        is_over = found.search(timeline, &counting);
        assert!(looked_at.take() <= FoundSteps::STEPS_AT_A_TIME);
    }
    found.steps().iter().map(|step| step.number).collect()
}

#[test]
fn rare_steps_are_found_in_the_whole_run_from_anywhere() {
    let mut timeline = played(3000);
    let end = timeline.position();
    assert!(end > 3 * FoundSteps::STEPS_AT_A_TIME);
    let mut found = FoundSteps::default();
    let all: Vec<_> = (1..=end).step_by(1024).collect();
    for position in [end, 0, end / 2] {
        timeline.seek(position);
        assert_eq!(finish(&mut found, &timeline, &|step| step.number % 1024 == 1), all);
        assert_eq!(found.searched(), 1..end + 1);
    }
}

#[test]
fn of_common_steps_only_those_around_the_position_are_kept() {
    let mut timeline = played(3000);
    let mut found = FoundSteps::default();
    for position in [9000, 9301, 8000, 1000] {
        timeline.seek(position);
        let numbers = finish(&mut found, &timeline, &|step| step.number % 2 == 0);
        assert_eq!(numbers, Vec::from_iter(found.searched().filter(|number| number % 2 == 0)));
        let past = numbers.partition_point(|number| *number <= position);
        for side in [past, numbers.len() - past] {
            assert!((FoundSteps::WANTED..=2 * FoundSteps::WANTED).contains(&side), "{side} at {position}");
        }
    }
}

#[test]
fn steps_that_are_discarded_are_found_no_longer() {
    let (mut timeline, mut found) = (played(3), FoundSteps::default());
    finish(&mut found, &timeline, &|_| true);
    timeline.seek(4);
    timeline.act(Action::Restart).unwrap();
    timeline.run_until(Millis::MAX, |_| false);
    finish(&mut found, &timeline, &|_| true);
    assert_eq!(found.steps(), Vec::from_iter(timeline.steps(1..=u64::MAX)));
}

#[test]
fn a_filter_goes_by_whole_names_by_messages_and_by_words_in_any_case() {
    let timeline = played(12);
    let told = |filter: EventFilter| {
        let accepted =
            timeline.steps(1..=u64::MAX).filter(|step| filter.accepts(step, timeline.simulation()));
        Vec::from_iter(accepted.map(|step| narrate(&step).plain(filter.language)))
    };
    let of_node = |node| EventFilter { node: Some(node), ..EventFilter::default() };
    let of_producer = || of_node(NodeId::Client("message".into()));
    let sent = told(of_producer());
    assert_eq!(sent.len(), 12);
    assert!(sent.iter().all(|sentence| sentence.starts_with("message publishes")));
    assert_eq!(told(EventFilter { message: Some(MessageId(2)), ..of_producer() }), sent[1..2]);
    assert_eq!(
        told(EventFilter { words: " PUBLISHES  message 12 ".into(), ..EventFilter::default() }),
        sent[11..]
    );
    assert_eq!(
        told(of_node(NodeId::Exchange(address("")))).len(),
        24,
        "each message is published to the default exchange, and routed"
    );
    let in_chinese = EventFilter { words: "消息12".into(), language: Language::Chinese, ..of_producer() };
    assert_eq!(told(in_chinese).len(), 1);
}

#[test]
fn a_queue_and_an_exchange_with_one_name_are_told_apart() {
    let mut run = Run::of(
        r#""exchanges": [{"name": "mail", "type": "direct"}], "queues": [{"name": "mail"}],
        "bindings": [{"source": "mail", "destination": "mail", "routing_key": "bound"}],
        "producers": [{"name": "p", "exchange": "mail"}]"#,
    );
    let timeline = &run.send("bound").send("unbound").0;
    let messages_of = |node| {
        let filter = EventFilter { node: Some(node), ..EventFilter::default() };
        let accepted =
            timeline.steps(1..=u64::MAX).filter(|step| filter.accepts(step, timeline.simulation()));
        Vec::from_iter(accepted.flat_map(|step| step.event.messages()).map(|message| message.0))
    };
    assert_eq!(messages_of(NodeId::Exchange(address("mail"))), [1, 1, 2, 2]);
    assert_eq!(messages_of(NodeId::Queue(address("mail"))), [1, 1]);
}
