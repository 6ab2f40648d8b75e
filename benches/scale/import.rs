//! From the text of a definitions file to its picture: reading, trying on a broker, declaring, arranging
//! the nodes and routing the links.

use std::{rc::Rc, time::Duration};

use amqp_lab::{
    editor::sandbox::Sandbox,
    formats::import,
    sim::{NodeId, Timeline},
};
use serde_json::{Value, json};

use crate::{
    common::{Figure, timed},
    megabytes, milliseconds, peak_of,
};

const ROUNDS: usize = 5;
const VHOSTS: [&str; 4] = ["/", "billing", "logistics", "analytics"];
const QUEUES_PER_SERVICE: usize = 20;

pub fn measure() {
    let [(small_time, small_bytes), (time, bytes)] = [1000, 10_000].map(cost);
    let print = |what, ours, baseline: String, ratio: f64| {
        let (baseline, result) = (format!("{baseline} for 1,000"), format!("{ratio:.1}×"));
        Figure { what, ours, baseline, result, target: "within 15×", is_met: ratio <= 15.0 }.print();
    };
    let (slower, larger) = (time.div_duration_f64(small_time), bytes as f64 / small_bytes as f64);
    print("Import and layout of 10,000 queues, time", milliseconds(time), milliseconds(small_time), slower);
    print("Import and layout of 10,000 queues, memory", megabytes(bytes), megabytes(small_bytes), larger);
}

fn cost(queues: usize) -> (Duration, usize) {
    let file = definitions(queues).to_string();
    let round = |_| {
        let (mut time, mut opened) = (Duration::ZERO, None);
        let bytes = peak_of(|| time = timed(|| opened = Some(open(&file))));
        let sandbox = opened.expect("it was opened");
        let laid_out = sandbox.layout().nodes.keys().filter(|it| matches!(it, NodeId::Queue(_))).count();
        assert_eq!((sandbox.simulation().broker().queues().count(), laid_out), (queues, queues));
        assert!(sandbox.layout().links.len() > queues);
        assert_eq!(sandbox.workbench().design().import_report, []);
        (time, bytes)
    };
    (0..ROUNDS).map(round).min().expect("there are rounds")
}

fn open(file: &str) -> Sandbox {
    let scenario = import::read(file.as_bytes()).expect("the file is sound");
    let sandbox = Sandbox::new(Timeline::new(Rc::new(scenario)));
    std::hint::black_box(sandbox.snapshot());
    sandbox
}

/// Services spread over a few virtual hosts. Each has a topic exchange that is fed by its host's bus,
/// work queues with one or two bindings, and a queue for its dead letters.
pub fn definitions(queue_count: usize) -> Value {
    let exchange = |vhost, name: &str, kind| json!({ "vhost": vhost, "name": name, "type": kind, "durable": true, "auto_delete": false, "internal": false, "arguments": {} });
    let queue = |vhost, name: &str, arguments| json!({ "vhost": vhost, "name": name, "durable": true, "auto_delete": false, "arguments": arguments });
    let binding = |vhost, source: &str, (kind, destination): (&str, &str), key: &str| json!({ "vhost": vhost, "source": source, "destination": destination, "destination_type": kind, "routing_key": key, "arguments": {} });

    let mut exchanges: Vec<_> = VHOSTS.iter().map(|vhost| exchange(*vhost, "bus", "topic")).collect();
    let (mut queues, mut bindings) = (Vec::new(), Vec::new());
    for number in 0..queue_count / QUEUES_PER_SERVICE {
        let (vhost, service) = (VHOSTS[number % VHOSTS.len()], format!("service-{number}"));
        let (failed, parked) = (format!("{service}.failed"), format!("{service}.parked"));
        exchanges.extend([exchange(vhost, &service, "topic"), exchange(vhost, &failed, "fanout")]);
        queues.push(queue(vhost, &parked, json!({})));
        bindings.push(binding(vhost, "bus", ("exchange", &service), &format!("{service}.#")));
        bindings.push(binding(vhost, &failed, ("queue", &parked), ""));
        for job in 1..QUEUES_PER_SERVICE {
            let name = format!("{service}.job-{job}");
            let arguments = match job % 4 {
                0 => json!({ "x-queue-type": "quorum", "x-dead-letter-exchange": failed }),
                1 => json!({ "x-message-ttl": 60_000, "x-dead-letter-exchange": failed }),
                _ => json!({ "x-queue-type": "classic" }),
            };
            queues.push(queue(vhost, &name, arguments));
            bindings.push(binding(vhost, &service, ("queue", &name), &format!("{name}.*")));
            bindings.extend((job % 3 == 0).then(|| binding(vhost, &service, ("queue", &name), "*.all.#")));
        }
    }
    json!({
        "rabbit_version": "4.2.5",
        "users": [{ "name": "app", "tags": [] }],
        "vhosts": VHOSTS.map(|name| json!({ "name": name })),
        "permissions": VHOSTS.map(|vhost| json!({ "user": "app", "vhost": vhost, "configure": "^service-", "write": ".*", "read": ".*" })),
        "policies": VHOSTS.map(|vhost| json!({ "vhost": vhost, "name": "bounded", "pattern": "\\.parked$", "apply-to": "queues", "definition": { "max-length": 1000 }, "priority": 0 })),
        "exchanges": exchanges,
        "queues": queues,
        "bindings": bindings,
    })
}
