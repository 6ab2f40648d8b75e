//! Which connections are taken for one program.

use amqp_lab::{
    amqp::{Request, Table},
    sim::Event,
};

use super::{
    seek,
    tutorials::{PIKA, hello, message, send_hello},
};
use crate::remote::{Live, consume, declare, publish};

#[test]
fn a_script_that_is_run_again_is_one_producer() {
    assert_eq!(
        hello().client_labels(),
        ["Producer Pika 2: 3 sent, offline", "Consumer Pika: 3 received, auto-ack"]
    );
}

#[test]
fn a_receiver_that_starts_after_the_sender_has_ended_is_another_program() {
    let mut live = Live::empty();
    live.run_script(send_hello());
    live.wait(100);
    let receiver = live.connect(PIKA);
    assert_eq!(
        live.client_labels(),
        ["Producer Pika: 1 sent, offline", "Client Pika 2: nothing published or consumed"]
    );
    live.consume_without_acks(receiver, "hello".into());
    live.run_script(send_hello());
    assert_eq!(
        live.client_labels(),
        ["Producer Pika: 2 sent, offline", "Consumer Pika 2: 2 received, auto-ack"]
    );
    let renamings = live.steps.iter().filter(|step| matches!(step.event, Event::RemoteRenamed { .. }));
    assert_eq!(renamings.count(), 1);
}

#[test]
fn a_sender_finds_its_own_node_though_a_receiver_has_ended_since() {
    let mut live = hello();
    live.hang_up(live.server.remote_client(&"Pika".into()).unwrap().connection);
    live.run_script(send_hello());
    assert_eq!(
        live.client_labels(),
        ["Producer Pika 2: 4 sent, offline", "Consumer Pika: 3 received, offline, auto-ack"]
    );
}

#[test]
fn a_script_that_publishes_elsewhere_is_another_program_unless_it_follows_at_once() {
    let mut live = Live::empty();
    for key in ["hello", "task_queue", "hello"] {
        live.run_script([publish(key)]);
    }
    let at_once = live.connect(PIKA);
    live.say(at_once, publish("third"));
    assert_eq!(live.client_labels(), ["Producer Pika: 3 sent", "Producer Pika 2: 1 sent, offline"]);
}

#[test]
fn a_connection_that_only_waits_is_not_called_what_the_last_script_was() {
    let mut live = hello();
    live.wait(300);
    live.connect(PIKA);
    assert!(live.client_labels().contains(&"Client Pika 3: nothing published or consumed".into()));
}

#[test]
fn an_error_is_not_put_down_to_a_program_that_has_ended() {
    let mut live = hello();
    live.hang_up(live.server.remote_client(&"Pika".into()).unwrap().connection);
    live.run_script([consume("missing")]);
    live.wait(100);
    live.log_in(PIKA, false);
    let with_errors = live.server.remote_clients().filter(|client| client.error.is_some());
    assert_eq!(with_errors.map(|client| &*client.name).collect::<Vec<_>>(), ["Pika 3", "Pika 4"]);
}

#[test]
fn a_connection_for_each_message_is_one_node_even_if_they_overlap() {
    for publishes_before_the_last_closes in [false, true] {
        let mut live = Live::empty();
        let mut last = live.connect(PIKA);
        send_hello().into_iter().for_each(|method| live.say(last, method));
        let first_message = live.steps.len();
        for _ in 0..20 {
            live.wait(5);
            let next = live.connect(PIKA);
            if publishes_before_the_last_closes {
                live.say(next, publish("hello"));
                live.close(last);
            } else {
                live.close(last);
                live.say(next, publish("hello"));
            }
            last = next;
        }
        let mut page = live.watched();
        (1..=first_message).for_each(|step| seek(&mut page, step));
        let places = page.layout().nodes.clone();
        for step in first_message..=live.steps.len() {
            seek(&mut page, step);
            assert_eq!(page.layout().nodes, places);
        }
        assert_eq!(live.client_labels(), ["Producer Pika: 21 sent"]);
        assert_eq!(live.server.remote_connections().count(), 1);
    }
}

#[test]
fn two_publishers_that_go_on_side_by_side_are_two_nodes() {
    let mut live = Live::empty();
    let first = live.connect("sensor");
    live.say(first, publish("q"));
    let second = live.connect("sensor");
    for publisher in [second, first, first] {
        live.say(publisher, publish("q"));
    }
    assert_eq!(live.client_labels(), ["Producer sensor: 1 sent", "Producer sensor 2: 3 sent"]);
}

#[test]
fn a_program_is_not_gone_while_its_first_connection_is_open() {
    let mut live = Live::empty();
    let first = live.connect("sensor");
    live.say(first, publish("q"));
    let second = live.connect("sensor");
    live.say(second, publish("q"));
    live.close(second);
    live.say(first, declare("q", Table::new()));
    assert_eq!(live.client_labels(), ["Producer sensor: 2 sent"]);
    assert_eq!(live.server.remote_connection(&"sensor".into()), Ok(first));
}

#[test]
fn what_is_kept_of_a_client_is_bounded() {
    let mut live = Live::empty();
    let client = live.connect(PIKA);
    live.say(client, declare("q", Table::new()));
    live.say(client, consume("q"));
    for number in 0..200 {
        let queue = live.temporary_queue(client);
        live.consume_without_acks(client, queue);
        live.say(client, Request::Publish(message("", &format!("nowhere-{number}"))));
    }
    let usage = &live.server.remote_client(&"Pika".into()).unwrap().usage;
    assert_eq!((usage.targets.len(), usage.sources.len(), usage.samples.len()), (64, 16, 6));
}
