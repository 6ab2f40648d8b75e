//! Typing a name or a key in place.

use amqp_lab::{
    editor::{
        Command,
        sandbox::{Gesture, Subject, Target},
    },
    picture::{Kind, LinkId},
    text::{Language, sandbox::refusal},
};

use crate::bench::Bench;

fn why_refused(bench: &Bench) -> String {
    refusal(bench.0.typing().unwrap().refusal.as_ref().unwrap()).plain(Language::English)
}

#[test]
fn a_refused_name_stays_open_whatever_else_is_clicked() {
    let mut bench = Bench::default();
    bench.make(Gesture::Add(Kind::Queue)).make(Gesture::Add(Kind::Queue));
    for (name, why) in
        [("queue-1", "in use"), ("", "empty"), ("amq.x", "RabbitMQ"), (&"键".repeat(86), "258 bytes")]
    {
        bench.make(Gesture::Commit(name.into())).select("queue-1");
        assert!(why_refused(&bench).contains(why), "{}", why_refused(&bench));
    }
    bench.make(Gesture::CommitAndGoOn("订单".into()));
    assert_eq!((bench.0.typing().is_none(), bench.0.scenario().queues[1].name.as_str()), (true, "订单"));
}

#[test]
fn the_press_that_ends_a_name_can_draw_a_link_from_that_node() {
    let mut bench = Bench::with_one_of_each();
    let (old, port, end) =
        (bench.node("queue-1"), bench.rect("queue-1").right_port(0), bench.rect("consumer-1").centre());
    bench.make(Gesture::StartTyping(Some(Target::Node(old.clone())))).make(Gesture::Commit("jobs".into()));
    bench.drag(Target::Port(old), port, end, false);
    assert_eq!(bench.0.scenario().consumers[0].queues, ["jobs".into()]);
}

#[test]
fn a_name_that_would_empty_a_queue_stays_in_its_field_until_the_user_consents() {
    let mut bench = Bench::with_one_of_each();
    bench.link("producer-1", "queue-1").run(Command::Send).select("queue-1").make(Gesture::StartTyping(None));
    bench.make(Gesture::CommitAndGoOn("jobs".into()));
    assert!(bench.0.proposal().is_some() && bench.0.typing().is_some());
    bench.make(Gesture::Confirm);
    assert_eq!((bench.0.typing().is_none(), bench.0.scenario().queues[0].name.as_str()), (true, "jobs"));
}

#[test]
fn a_new_binding_asks_for_its_key_which_is_previewed_and_can_be_given_up() {
    let mut bench = Bench::with_one_of_each();
    bench.link("exchange-1", "queue-1").make(Gesture::Type("orders".into()));
    let binding = bench.0.scenario().bindings[0].clone();
    assert_eq!(bench.0.typing().unwrap().subject, Subject::Key(binding.clone()));
    let is_drawn = |bench: &Bench| {
        bench.0.snapshot().picture.links.iter().any(|it| it.id == LinkId::Binding(binding.clone()))
    };
    assert!(!is_drawn(&bench));
    bench.make(Gesture::StopTyping);
    assert!(is_drawn(&bench));

    bench.link("exchange-1", "queue-1").make(Gesture::Commit("queue-1".into()));
    assert!(why_refused(&bench).contains("already bound"));
}
