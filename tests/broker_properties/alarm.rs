//! What RabbitMQ 4.2.5 did after `set_vm_memory_high_watermark 0`, and once the limit was back.

use amqp_lab::{
    amqp::{ChannelId, Reply},
    broker::{Command, Fact, Input, Operation},
    sim::{Network, NetworkEvent},
};
use serde_json::{Value, json};

use crate::{connect, request, run};

/// Two connections with two channels each, and a queue `q` that holds two messages.
struct Bench {
    network: Network,
    heard: Vec<NetworkEvent>,
}

const PUBLISHER: u32 = 0;
const OTHER: u32 = 1;

fn channel(connection: u32, number: u16) -> ChannelId {
    amqp_lab::amqp::ConnectionId(connection).channel(number)
}

impl Bench {
    fn alarmed() -> Self {
        let mut bench = Self { network: Network::new(0), heard: Vec::new() };
        for connection in [PUBLISHER, OTHER] {
            connect(&mut bench.network, connection);
            bench.say(connection, 2, "channel.open", json!({}));
        }
        bench.say(PUBLISHER, 1, "queue.declare", json!({"queue": "q"}));
        bench.publish("one");
        bench.publish("two");
        bench.say(PUBLISHER, 1, "confirm.select", json!({}));
        assert_eq!(bench.limit(2), [""; 0], "the alarm itself tells no client anything");
        bench
    }

    /// The methods that reach clients, each after its connection and channel.
    fn settle(&mut self) -> Vec<String> {
        self.heard = run(&mut self.network);
        let method = |network_event: &NetworkEvent| {
            let NetworkEvent::Reply(to, reply) = network_event else { return None };
            let name = serde_json::to_value(reply).unwrap()["method"].as_str()?.to_owned();
            Some(format!("{}/{} {name}", to.connection.0, to.number))
        };
        self.heard.iter().filter_map(method).collect()
    }

    fn say(&mut self, connection: u32, number: u16, verb: &str, fields: Value) -> Vec<String> {
        self.network.send(channel(connection, number), request(verb, fields));
        self.settle()
    }

    fn publish(&mut self, body: &str) -> Vec<String> {
        self.say(PUBLISHER, 1, "basic.publish", json!({"routing_key": "q", "body": body}))
    }

    fn limit(&mut self, limit: usize) -> Vec<String> {
        self.network.limit_memory(limit);
        self.settle()
    }

    fn list(&self, command: &str, column: &str) -> Vec<String> {
        let Ok(Command::List(query)) = Command::parse(&[command, column]) else { panic!("no list") };
        self.network.broker().list(&query).unwrap().rows.concat()
    }

    fn states(&self) -> Vec<String> {
        self.list("list_connections", "state")
    }

    fn queued(&self) -> String {
        self.list("list_queues", "messages").concat()
    }
}

#[test]
fn every_connection_is_blocking_and_one_that_publishes_is_blocked() {
    let mut bench = Bench::alarmed();
    connect(&mut bench.network, 2);
    bench.settle();
    assert_eq!(bench.states(), ["blocking"; 3]);
    assert_eq!(bench.publish("three"), ["0/0 connection.blocked"]);
    let blocked = Reply::ConnectionBlocked { reason: "low on memory".into() };
    assert!(bench.heard.iter().any(|it| matches!(it, NetworkEvent::Reply(_, reply) if *reply == blocked)));
    assert_eq!(bench.states(), ["blocked", "blocking", "blocking"]);
    assert_eq!(bench.limit(100), ["0/0 connection.unblocked", "0/1 basic.ack"]);
    assert_eq!(bench.states(), ["running"; 3]);
}

#[test]
fn nothing_is_read_on_any_channel_and_nothing_is_lost() {
    let mut bench = Bench::alarmed();
    bench.publish("three");
    assert!(bench.publish("four").is_empty());
    assert!(bench.say(PUBLISHER, 2, "queue.declare", json!({"queue": "q", "passive": true})).is_empty());
    assert_eq!(bench.queued(), "2");
    let mut heard = bench.limit(100);
    heard.sort();
    assert_eq!(heard, ["0/0 connection.unblocked", "0/1 basic.ack", "0/1 basic.ack", "0/2 queue.declare-ok"]);
    assert_eq!(bench.queued(), "4");
}

#[test]
fn a_publish_without_a_body_gets_through_and_then_blocks() {
    let mut bench = Bench::alarmed();
    assert_eq!(bench.publish(""), ["0/0 connection.blocked", "0/1 basic.ack"]);
    assert!(bench.publish("").is_empty());
    assert_eq!(bench.queued(), "3");
}

#[test]
fn a_mistake_in_the_publish_is_noticed_only_afterwards() {
    let mut bench = Bench::alarmed();
    let astray = json!({"exchange": "missing", "body": "x"});
    assert_eq!(bench.say(PUBLISHER, 1, "basic.publish", astray), ["0/0 connection.blocked"]);
    assert_eq!(bench.limit(100), ["0/0 connection.unblocked", "0/1 channel.close"]);
}

#[test]
fn a_blocked_connection_gets_deliveries_but_its_acks_wait() {
    let mut bench = Bench::alarmed();
    bench.say(OTHER, 1, "basic.get", json!({"queue": "q"}));
    bench.say(PUBLISHER, 2, "basic.consume", json!({"queue": "q"}));
    bench.publish("three");
    assert!(bench.say(PUBLISHER, 2, "basic.ack", json!({"delivery_tag": 1})).is_empty());
    let requeue = json!({"delivery_tag": 1, "requeue": true});
    assert_eq!(bench.say(OTHER, 1, "basic.reject", requeue), ["0/2 basic.deliver"]);
    assert_eq!(bench.list("list_queues", "messages_unacknowledged"), ["2"]);
    bench.limit(100);
    assert_eq!(bench.queued(), "2", "one is acked, and one is new");
}

#[test]
fn a_connection_that_only_consumes_carries_on() {
    let mut bench = Bench::alarmed();
    bench.publish("three");
    bench.say(OTHER, 1, "basic.consume", json!({"queue": "q"}));
    let heard = bench.say(OTHER, 1, "basic.ack", json!({"delivery_tag": 1}));
    assert_eq!(heard, ["0/0 connection.unblocked", "1/1 basic.deliver", "0/1 basic.ack"]);
}

#[test]
fn what_a_transaction_already_holds_can_be_committed() {
    let mut bench = Bench::alarmed();
    bench.limit(100);
    bench.say(OTHER, 1, "tx.select", json!({}));
    bench.say(OTHER, 1, "basic.publish", json!({"routing_key": "q", "body": "x"}));
    bench.limit(3);
    assert_eq!(bench.states(), ["blocking"; 2]);
    assert_eq!(bench.say(OTHER, 1, "tx.commit", json!({})), ["1/1 tx.commit-ok"]);
}

#[test]
fn a_close_waits_for_the_alarm_to_clear() {
    let mut bench = Bench::alarmed();
    bench.publish("three");
    bench.network.send(channel(PUBLISHER, 0), amqp_lab::amqp::Request::ConnectionClose(Default::default()));
    assert!(bench.settle().is_empty());
    assert_eq!(bench.limit(100).last().unwrap(), "0/0 connection.close-ok");
    assert_eq!(bench.queued(), "3");
}

#[test]
fn a_forced_close_or_a_dead_socket_loses_what_was_not_read() {
    for is_forced in [true, false] {
        let mut bench = Bench::alarmed();
        bench.publish("three");
        if is_forced {
            bench.network.operate(Operation::Ctl(Command::parse(&["close_all_connections", "bye"]).unwrap()));
        } else {
            let connection = channel(PUBLISHER, 0).connection;
            bench.network.call(connection, Input::Dropped(connection));
        }
        bench.limit(100);
        assert!(bench.heard.iter().any(|it| matches!(it, NetworkEvent::Fact(Fact::NeverRead { .. }))));
        assert_eq!((bench.queued().as_str(), bench.network.broker().memory().waiting), ("2", 0));
    }
}
