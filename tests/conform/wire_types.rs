//! What JSON does not show of a message: the order and the types of its headers, and a body that is not text.

use amqp_lab::{
    amqp::*,
    formats::script::{ScriptAnswer, ScriptStep},
};

use crate::recording::without_death_times;

/// It has RabbitMQ's answer to each of the [`steps`], on a line of its own.
pub const RECORDING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/rabbitmq-wire-types.jsonl");
const FIELD: &str = "on_the_wire";

/// Returns the answer as a script prints it, with one more field in each method that has a message.
pub fn with_wire_types(answer: &ScriptAnswer) -> serde_json::Value {
    let mut json = without_death_times(answer.to_json());
    for (place, replies) in &answer.replies {
        for (index, reply) in replies.iter().enumerate() {
            let message = match reply {
                Reply::Return { message, .. } => message,
                Reply::Deliver { delivery, .. } | Reply::GetOk { delivery, .. } => &delivery.message,
                _ => continue,
            };
            let headers = message.properties.headers.as_ref().map(table_types).unwrap_or_default();
            json[place][index][FIELD] = format!("{headers} {}", message.body.escape_ascii()).into();
        }
    }
    json
}

pub fn without_wire_types(answer: &serde_json::Value) -> serde_json::Value {
    let mut answer = answer.clone();
    let places = answer.as_object_mut().unwrap().values_mut();
    for method in places.flat_map(|place| place.as_array_mut().unwrap()) {
        method.as_object_mut().unwrap().remove(FIELD);
    }
    answer
}

fn table_types(table: &Table) -> String {
    let fields: Vec<_> = table.iter().map(|(name, value)| format!("{name}: {}", value_type(value))).collect();
    format!("{{{}}}", fields.join(", "))
}

fn value_type(value: &Value) -> String {
    match value {
        Value::Table(table) => table_types(table),
        Value::Array(items) => format!("[{}]", items.iter().map(value_type).collect::<Vec<_>>().join(", ")),
        other => other.type_name().into(),
    }
}

/// Tries values of every type in each place where the broker compares them, quotes them or passes them on.
pub fn steps() -> Vec<ScriptStep> {
    [header_matching(), declarations(), binding_identity(), passing_on()].concat()
}

fn table(fields: &[(&'static str, &Value)]) -> Table {
    Table::in_order(fields.iter().map(|(name, value)| ((*name).into(), (*value).clone())).collect())
}

/// Many of them are equal in one sense and differ in another.
fn values() -> Vec<Value> {
    use Integer::*;
    let one = Value::int(1);
    let mut values =
        Vec::from([I8(1), U8(1), I16(1), U16(1), I32(1), U32(1), I64(1), I16(1000)].map(Value::Int));
    values.extend([
        Value::Float(1_f32.to_bits()),
        Value::Double(1_f64.to_bits()),
        Value::Float(0.1_f32.to_bits()),
        Value::Double(0.1_f64.to_bits()),
        Value::Decimal { scale: 0, digits: 1 },
        Value::Decimal { scale: 1, digits: 10 },
        Value::Timestamp(1),
        Value::Bool(true),
        Value::text("1"),
        Value::Bytes(b"1"[..].into()),
        Value::NonUtf8Text(b"\xff1"[..].into()),
        Value::Bytes(b"\xff1"[..].into()),
        Value::Bytes(b"\xff\0"[..].into()),
        Value::Array(Vec::new()),
        Value::Table(Table::new()),
        Value::Array(vec![one.clone()]),
        Value::Array(vec![Value::long(1)]),
        Value::Table(table(&[("a", &one), ("b", &one)])),
        Value::Table(table(&[("b", &one), ("a", &one)])),
        Value::Void,
    ]);
    values
}

fn step(request: Request) -> ScriptStep {
    ScriptStep::Method { connection: "c".into(), channel: 1, request }
}

fn declare(queue: &Name, arguments: Table) -> ScriptStep {
    step(Request::QueueDeclare(QueueDeclare {
        queue: queue.clone(),
        durable: true,
        arguments,
        ..Default::default()
    }))
}

fn binding(queue: &Name, exchange: &'static str, arguments: Table) -> QueueBind {
    QueueBind { queue: queue.clone(), exchange: exchange.into(), arguments, ..Default::default() }
}

fn publish(exchange: &'static str, key: &Name, headers: Table) -> Box<Publish> {
    let properties = Properties { headers: Some(headers), ..Default::default() };
    let (exchange, routing_key) = (exchange.into(), key.clone());
    Box::new(Publish { exchange, routing_key, mandatory: true, properties, ..Default::default() })
}

fn get(queue: &Name) -> ScriptStep {
    step(Request::Get(Get { queue: queue.clone(), no_ack: false }))
}

/// Each value is bound to a queue of its own, which then shows the values that it matched.
fn header_matching() -> Vec<ScriptStep> {
    let (mut binds, mut publishes, mut consumes) = (Vec::new(), Vec::new(), Vec::new());
    for (index, value) in values().iter().enumerate() {
        let (queue, fields) = (Name::clipped(&format!("match-{index}")), table(&[("h", value)]));
        binds.push(declare(&queue, Table::new()));
        binds.push(step(Request::QueueBind(binding(&queue, "amq.headers", fields.clone()))));
        publishes.push(step(Request::Publish(publish("amq.headers", &Name::default(), fields))));
        let consume = Consume { consumer_tag: queue.clone(), queue, no_ack: true, ..Default::default() };
        consumes.push(step(Request::Consume(consume)));
    }
    [binds, publishes, consumes].concat()
}

fn declarations() -> Vec<ScriptStep> {
    let (plain, limited) = ("plain".into(), "limited".into());
    let mut steps = vec![declare(&plain, Table::new())];
    for value in values() {
        steps.push(declare(&limited, table(&[("x-max-length", &value)])));
        steps.push(declare(&plain, table(&[("x-max-length", &value)])));
        // Erlang breaks a longer term into lines, which the engine does not do.
        if !matches!(&value, Value::Table(fields) if fields.len() > 1) {
            steps.push(step(Request::QueueBind(binding(&plain, "amq.match", table(&[("x-match", &value)])))));
        }
    }
    steps
}

/// A message is returned only if the unbinding removed the binding.
fn binding_identity() -> Vec<ScriptStep> {
    let (queue, one) = ("bound".into(), Value::int(1));
    let (sorted, unsorted) = (table(&[("a", &one), ("b", &one)]), table(&[("b", &one), ("a", &one)]));
    let nested = |inner: &Table| table(&[("t", &Value::Table(inner.clone()))]);
    let pairs = [
        (table(&[("a", &one)]), table(&[("a", &Value::long(1))])),
        (nested(&sorted), nested(&unsorted)),
        (unsorted.clone(), sorted),
    ];
    let try_pair = |(bound, unbound)| {
        [
            declare(&queue, Table::new()),
            step(Request::QueueBind(binding(&queue, "amq.fanout", bound))),
            step(Request::QueueUnbind(binding(&queue, "amq.fanout", unbound))),
            step(Request::Publish(publish("amq.fanout", &queue, unsorted.clone()))),
            step(Request::QueueDelete(QueueDelete { queue: queue.clone(), ..Default::default() })),
        ]
    };
    pairs.into_iter().flat_map(try_pair).collect()
}

/// A message with odd headers and a binary body is delivered, requeued and dead-lettered.
fn passing_on() -> Vec<ScriptStep> {
    let (work, dead) = ("work".into(), "dead".into());
    let arguments = table(&[
        ("x-queue-type", &Value::text("quorum")),
        ("x-dead-letter-exchange", &Value::text("")),
        ("x-dead-letter-routing-key", &Value::text("dead")),
    ]);
    let nested = Value::Table(table(&[("z", &Value::int(1)), ("y", &Value::long(2))]));
    let mut message =
        publish("", &work, table(&[("b", &nested), ("a", &Value::int(1)), ("a", &Value::long(2))]));
    message.properties.expiration = Some("60000".into());
    message.body = b"\0\xff\xfe"[..].into();
    let reject = |delivery_tag, requeue| step(Request::Reject(Reject { delivery_tag, requeue }));
    // The quorum queue needs a moment, and a new channel counts its tags from 1.
    let pause = ScriptStep::Wait { ms: 300 };
    vec![
        step(Request::ChannelClose(Close::default())),
        declare(&dead, Table::new()),
        declare(&work, arguments),
        step(Request::Publish(message)),
        pause.clone(),
        get(&work),
        reject(1, true),
        pause.clone(),
        get(&work),
        reject(2, false),
        pause,
        get(&dead),
    ]
}
