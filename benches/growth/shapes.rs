//! Large files, each of a shape in which work could grow faster than the file.

use serde_json::{Value, json};

/// An ordinary export: a hundred queues for each team, and a policy for each of the first teams.
pub fn broker(queues: usize, policies: usize, pattern: fn(usize) -> String) -> Value {
    let teams = queues.div_ceil(100);
    let name = |n| format!("prod.team{}.orders.service-{n}.events", n % teams);
    let exchange = |team| format!("team{team}.events");
    json!({
        "rabbit_version": "4.2.0",
        "vhosts": [{ "name": "/" }],
        "policies": each(policies, |n| json!({
            "vhost": "/", "name": format!("p{n}"), "pattern": pattern(n), "definition": { "max-length": 1000 },
        })),
        "exchanges": each(teams, |n| json!({
            "vhost": "/", "name": exchange(n), "type": "topic", "durable": true, "auto_delete": false,
        })),
        "queues": each(queues, |n| json!({
            "vhost": "/", "name": name(n), "durable": true, "auto_delete": false,
            "arguments": { "x-queue-type": "classic" },
        })),
        "bindings": each(queues, |n| json!({
            "vhost": "/", "source": exchange(n % teams), "destination": name(n), "destination_type": "queue",
            "routing_key": format!("order.{n}.#"), "arguments": {},
        })),
    })
}

pub fn by_prefix(team: usize) -> String {
    format!(r"^prod\.team{team}\.")
}

pub fn by_inner_word(team: usize) -> String {
    format!(r"^[a-z]+\.(team|squad){team}\..*$")
}

/// One message expires in each queue, and is dead-lettered to the next.
pub fn dead_letter_chain(size: usize) -> Value {
    let onward = |n: usize| json!({ "x-message-ttl": 10, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": queue(n + 1) });
    let queues = each(
        size + 1,
        |n| json!({ "name": queue(n), "arguments": if n < size { onward(n) } else { json!({}) } }),
    );
    scenario(vec![fanout(0)], queues, vec![binding(0, 0)])
}

/// Every queue gets a copy, and one consumer takes them from all, one at a time.
pub fn one_consumer(size: usize) -> Value {
    let queues = each(size, |n| json!({ "name": queue(n) }));
    let mut scenario = scenario(vec![fanout(0)], queues, each(size, |n| binding(0, n)));
    scenario["consumers"] = json!([{ "name": "c", "queues": each(size, |n| queue(n).into()), "prefetch": 1, "global_prefetch": true }]);
    scenario
}

/// Each exchange is bound to the next.
pub fn exchange_chain(size: usize) -> Value {
    let mut bindings = each(
        size,
        |n| json!({ "source": exchange(n), "destination": exchange(n + 1), "destination_type": "exchange" }),
    );
    bindings.push(binding(size, 0));
    scenario(each(size + 1, fanout), vec![json!({ "name": queue(0) })], bindings)
}

/// Each exchange has the next as its alternate.
pub fn alternate_chain(size: usize) -> Value {
    let mut exchanges = each(
        size,
        |n| json!({ "name": exchange(n), "type": "fanout", "arguments": { "alternate-exchange": exchange(n + 1) } }),
    );
    exchanges.push(fanout(size));
    scenario(exchanges, vec![json!({ "name": queue(0) })], vec![binding(size, 0)])
}

fn scenario(exchanges: Vec<Value>, queues: Vec<Value>, bindings: Vec<Value>) -> Value {
    let producer = json!({ "name": "p", "exchange": exchange(0), "samples": [{ "routing_key": "k" }] });
    json!({ "version": 1, "exchanges": exchanges, "queues": queues, "bindings": bindings, "producers": [producer] })
}

fn each(count: usize, item: impl Fn(usize) -> Value) -> Vec<Value> {
    (0..count).map(item).collect()
}

fn exchange(number: usize) -> String {
    format!("x{number}")
}

fn queue(number: usize) -> String {
    format!("q{number}")
}

fn fanout(number: usize) -> Value {
    json!({ "name": exchange(number), "type": "fanout" })
}

fn binding(from_exchange: usize, to_queue: usize) -> Value {
    json!({ "source": exchange(from_exchange), "destination": queue(to_queue) })
}
