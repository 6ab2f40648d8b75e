//! What the nodes of real programs show, and what moves between them.

use amqp_lab::{
    amqp::{ConfirmSelect, Get, Nack, Publish, QueueDeclare, Request, Table},
    analysis::{
        charts::shares,
        connections::{ConnectionView, Status},
    },
    broker::{DIRECT_REPLY_TO, Fact},
    picture::{Glyph, LinkId},
    sim::{Action, Draft, Event, NodeId},
    text::{Language, run::narrate},
};

use super::{
    labels, seek,
    tutorials::{PIKA, TUTORIALS, ack, message, rpc, send_hello, work},
};
use crate::{
    remote::{Live, consume, declare, publish},
    run::address,
};

/// One program publishes with confirms, gets a message back, and polls.
fn all_in_one() -> Live {
    let mut live = Live::empty();
    let program = live.connect(PIKA);
    live.say(program, Request::ConfirmSelect(ConfirmSelect::default()));
    send_hello().into_iter().for_each(|method| live.say(program, method));
    live.say(
        program,
        Request::Publish(Box::new(Publish { mandatory: true, ..*message("amq.topic", "lost") })),
    );
    live.say(program, Request::Get(Get { queue: "hello".into(), no_ack: false }));
    live.say(program, ack(1));
    live
}

fn direct_replies() -> Live {
    let mut live = Live::empty();
    let (server, caller) = (live.worker("rpc_queue"), live.connect("caller"));
    live.consume_without_acks(caller, DIRECT_REPLY_TO.into());
    live.call(caller, DIRECT_REPLY_TO.into(), server, 1);
    live
}

pub fn all_runs() -> Vec<(&'static str, Live)> {
    let others: [(_, fn() -> Live); 2] = [("all in one", all_in_one), ("direct replies", direct_replies)];
    TUTORIALS.into_iter().chain(others).map(|(name, run)| (name, run())).collect()
}

#[test]
fn a_client_is_called_by_what_it_does_and_shows_its_settings() {
    assert_eq!(
        work().client_labels(),
        [
            "Producer Pika 3: 3 sent, offline",
            "Consumer Pika: 2 received, 1 unacked, prefetch 1, manual ack",
            "Consumer Pika 2: 1 received, prefetch 1, manual ack"
        ]
    );
    assert_eq!(
        rpc().client_labels(),
        [
            "Producer Pika 2: 3 sent, 3 answered",
            "Consumer Pika: 3 received, Producer Pika: 3 sent, prefetch 1, manual ack"
        ]
    );
    assert_eq!(
        all_in_one().client_labels(),
        ["Consumer Pika: 1 received, Producer Pika: 2 sent, basic.get, manual ack, confirms, mandatory"]
    );
}

#[test]
fn each_step_marks_its_nodes_and_each_leg_has_something_moving() {
    for (name, live) in all_runs() {
        let (mut page, mut legs) = (live.watched(), 0);
        for step in &live.steps {
            seek(&mut page, step.number as usize);
            let picture = page.snapshot().picture;
            let is_deleted = matches!(step.event, Event::Broker(Fact::QueueDeleted { .. }));
            assert!(is_deleted || picture.nodes.iter().any(|node| node.is_marked), "{name}: {step:?}");
            let is_a_word = match step.event {
                Event::RemoteAnswers { .. } | Event::Broker(Fact::Confirmed { .. }) => true,
                // A direct reply has no queue to travel to, and waits beside the exchange.
                Event::Broker(Fact::Routed { ref routing }) if routing.reached[0].queue_id().is_none() => {
                    assert!(picture.aside.is_some());
                    continue;
                }
                Event::Sent { .. }
                | Event::Broker(Fact::Routed { .. } | Fact::Delivered(_) | Fact::Unroutable { .. }) => false,
                _ => continue,
            };
            let is_it = |glyph: &Glyph| match glyph {
                Glyph::Word(id, _) => is_a_word && step.event.messages() == [*id],
                Glyph::Message { id, .. } => !is_a_word && step.event.messages() == [*id],
                _ => false,
            };
            assert!(picture.sprites.iter().any(|sprite| is_it(&sprite.glyph)), "{name}: {:?}", step.event);
            legs += 1;
        }
        assert!(legs >= 6, "{name}");
    }
}

#[test]
fn replies_have_links_of_their_own() {
    let has = |live: &Live, link: LinkId| live.watched_to_the_end().graph().edge(&link).is_some();
    let (queued, direct) = (rpc(), direct_replies());
    assert!(has(&queued, LinkId::Reply("Pika".into())));
    assert!(has(&queued, LinkId::Implicit(address("amq.gen-3"))));
    assert!(has(&queued, LinkId::Deliver { queue: address("amq.gen-3"), client: "Pika 2".into() }));
    assert!(has(&direct, LinkId::DirectReply("caller".into())));
}

#[test]
fn the_user_s_message_is_seen_to_enter_an_exchange_that_no_program_uses() {
    let mut live = Live::empty();
    live.worker("q");
    let sent = live.steps.len() + 1;
    let draft = Box::new(Draft { routing_key: "q".into(), ..Draft::default() });
    live.act(Action::Publish { exchange: address(""), draft });
    let mut page = live.watched();
    seek(&mut page, sent);
    let picture = page.snapshot().picture;
    let marked: Vec<_> = picture.nodes.iter().filter(|node| node.is_marked).map(|node| &node.id).collect();
    assert_eq!(marked, [&NodeId::Exchange(address(""))]);
    assert!(matches!(&picture.sprites[..], [sprite] if matches!(sprite.glyph, Glyph::Message { .. })));
    assert!(page.graph().edge(&LinkId::Implicit(address("q"))).is_some());
}

#[test]
fn a_client_whose_channel_is_closed_says_so_in_the_picture_and_the_tables() {
    let mut live = Live::empty();
    let worker = live.worker("q");
    let clash = QueueDeclare { queue: "q".into(), durable: true, auto_delete: true, ..Default::default() };
    live.say(worker, Request::QueueDeclare(clash));
    let picture = live.watched_to_the_end().snapshot().picture;
    assert!(labels(&picture)[1].starts_with("Consumer Pika: 0 received, channel closed"));
    assert!(matches!(&picture.links[..], [link] if link.broken));
    let [connection] = &ConnectionView::all(&live.server)[..] else { panic!("there is one connection") };
    assert!(matches!(&connection.channels[0].state, Status::Refused(close) if close.reply_code == 406));
}

#[test]
fn the_charts_share_out_the_deliveries_among_real_consumers() {
    let shares = shares(&work().server, &[address("task_queue")], 5);
    assert_eq!(
        Vec::from_iter(shares.iter().map(|it| (&*it.consumers[0], it.received))),
        [("Pika", 2), ("Pika 2", 1)]
    );
}

#[test]
fn an_answer_tells_of_multiple_and_requeue() {
    let mut live = Live::empty();
    let program = live.connect(PIKA);
    for method in [declare("q", Table::new()), publish("q"), publish("q"), consume("q")] {
        live.say(program, method);
    }
    let answer = live.steps.len();
    live.say(program, Request::Nack(Nack { delivery_tag: 0, multiple: true, requeue: true }));
    let sentence = narrate(&live.steps[answer]).plain(Language::English);
    assert!(sentence.starts_with("Pika sends basic.nack for message 2 with requeue"), "{sentence}");
    assert!(sentence.contains("With multiple"), "{sentence}");
}
