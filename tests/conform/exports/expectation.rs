//! What the simulator says that a scenario's program will print, and leave in its queues.

use std::{collections::BTreeMap, rc::Rc};

use amqp_lab::{
    amqp::{Address, Message, MessageId, Name},
    analysis::demonstrate,
    broker::{DeliveryDetails, Fact},
    formats::code::{Target, unattended},
    sim::{Event, Scenario, Simulation, Step},
};
use serde_json::{Value, json};

/// After this many seconds, a program is taken not to end.
pub const PATIENCE: u64 = 180;

pub struct Expectation {
    scenario: Rc<Scenario>,
    start: Simulation,
    /// Who prints each line, and the rest of the line.
    lines: Vec<(Name, String)>,
    /// As they were last routed.
    messages: BTreeMap<MessageId, Rc<Message>>,
    copies: BTreeMap<(Address, MessageId), Rc<Message>>,
    left: Vec<(Address, MessageId)>,
}

impl Expectation {
    pub fn new(scenario: &Scenario) -> Self {
        let (scenario, (lines, messages, copies, left)) = (Rc::new(unattended(scenario)), Default::default());
        let mut expectation = Self {
            scenario: scenario.clone(),
            start: Simulation::new(scenario.clone()),
            lines,
            messages,
            copies,
            left,
        };
        // A message whose TTL outlasts the program is still there when it ends.
        let steps = demonstrate(scenario).take_while(|step| step.time < 1000 * PATIENCE);
        steps.for_each(|step| expectation.follow(&step));
        expectation
    }

    fn follow(&mut self, Step { event, registry, .. }: &Step) {
        if let Event::Broker(fact) = event {
            self.follow_copies(fact);
        }
        let shown = |message: &Message| format!("[{}] {}", message.routing_key, message.body.text());
        let (client, line) = match event {
            Event::Broker(Fact::Delivered(DeliveryDetails { queue, message, channel, .. }))
                if self.scenario.consumer(registry.client(*channel)).is_some() =>
            {
                (
                    registry.client(*channel),
                    format!("received {}", shown(&self.copies[&(queue.clone(), *message)])),
                )
            }
            Event::Broker(Fact::Confirmed { channel, accepted, .. }) => {
                (registry.client(*channel), if *accepted { "got a confirm" } else { "got a nack" }.into())
            }
            Event::Returned { client, message } => {
                (client, format!("got back {}", shown(&self.messages[message])))
            }
            Event::Answered { client, reply, .. } => {
                (client, format!("got an answer: {}", self.messages[reply].body.text()))
            }
            Event::TimedOut { client, .. } => (client, "gave up on a request".into()),
            _ => return,
        };
        self.lines.push((client.clone(), line));
    }

    fn follow_copies(&mut self, fact: &Fact) {
        match fact {
            Fact::Enqueued { queue, message, .. } => self.left.push((queue.clone(), *message)),
            Fact::Acked { queue, message, .. }
            | Fact::Discarded { queue, message, .. }
            | Fact::Delivered(DeliveryDetails { queue, message, auto_ack: true, .. }) => {
                self.left.retain(|it| (&it.0, &it.1) != (queue, message));
            }
            _ => {}
        }
        if let Some(routing) = fact.routing() {
            let message = &routing.message;
            self.messages.insert(message.id, message.clone());
            self.copies
                .extend(routing.reached.iter().map(|it| ((it.queue.clone(), message.id), message.clone())));
        }
    }

    /// The client and those that it competes with. Which of those gets a message is a race.
    fn rivals<'a>(&'a self, client: &'a Name) -> Vec<&'a Name> {
        let Some(own) = self.scenario.consumer(client) else { return vec![client] };
        let shares =
            |queue: Address| own.queue_addresses().any(|it| it == queue) && !self.start.is_stream(&queue);
        let consumers = self.scenario.consumers.iter();
        consumers
            .filter(|it| {
                it.name == own.name || (it.priority == own.priority && it.queue_addresses().any(shares))
            })
            .map(|it| &it.name)
            .collect()
    }

    /// Each line is struck off as it is printed. Bodies may hold line breaks, so nothing is split.
    pub fn check_output(&self, printed: &str) -> Result<(), String> {
        let (mut due, mut rest) = (self.lines.clone(), printed);
        while !rest.is_empty() {
            let fit = |(at, (client, line)): (usize, &(Name, String))| {
                let rivals = self.rivals(client);
                let keeps_order = rivals.len() == 1 && self.scenario.producers.len() == 1;
                let is_early = keeps_order && due[..at].iter().any(|(other, _)| other == client);
                let after = rivals.iter().find_map(|it| rest.strip_prefix(&format!("{it} {line}\n")));
                after.filter(|_| !is_early).map(|after| (at, after))
            };
            let Some((at, after)) =
                due.iter().enumerate().filter_map(fit).min_by_key(|(_, after)| after.len())
            else {
                return Err(format!(
                    "printed {:?}, while the simulator still expects {due:?}",
                    rest.lines().next().unwrap_or(rest)
                ));
            };
            due.remove(at);
            rest = after;
        }
        if due.is_empty() { Ok(()) } else { Err(format!("never printed {due:?}")) }
    }

    /// The queues that outlast the program, with the properties of the messages in them.
    /// `take_all` gives those of a real queue, each as its `routing_key`, `body` and `properties`.
    pub fn check_queues(
        &self,
        target: Target,
        mut take_all: impl FnMut(&Address) -> Vec<Value>,
    ) -> Result<(), String> {
        for spec in self.scenario.queues.iter().filter(|it| it.exclusive_to.is_none() && !it.server_named) {
            // Nothing can be taken from a stream.
            if self.start.is_stream(&spec.address()) {
                continue;
            }
            let left = self.left.iter().filter(|(queue, _)| *queue == spec.address());
            let left = left.map(|it| json!(self.copies[it])).collect();
            let [real, left] = [take_all(&spec.address()), left].map(|messages| {
                let mut summaries: Vec<_> = messages.iter().map(|it| self.summary(target, it)).collect();
                summaries.sort();
                summaries
            });
            if real != left {
                return Err(format!(
                    "queue {:?} holds\n  {real:?}\nand in the simulator\n  {left:?}",
                    spec.name
                ));
            }
        }
        Ok(())
    }

    /// Without what is made up anew in each run, what the broker adds, or what the program says it cannot send.
    fn summary(&self, target: Target, message: &Value) -> String {
        let mut properties = message["properties"].as_object().cloned().unwrap_or_default();
        let mut headers =
            properties.remove("headers").and_then(|it| it.as_object().cloned()).unwrap_or_default();
        headers.retain(|name, _| !name.starts_with("x-"));
        properties.retain(|name, _| match name.as_str() {
            "reply_to" | "correlation_id" => !self.scenario.has_callers(),
            "cluster_id" => target != Target::Node,
            _ => true,
        });
        json!([message["routing_key"], message["body"], properties, as_the_api_shows(headers.into())])
            .to_string()
    }
}

fn as_the_api_shows(value: Value) -> Value {
    match value {
        Value::Null => "undefined".into(),
        Value::Array(items) => items.into_iter().map(as_the_api_shows).collect(),
        Value::Object(fields) if fields.is_empty() => json!([]),
        Value::Object(mut fields) => fields
            .remove("$timestamp")
            .unwrap_or_else(|| fields.into_iter().map(|(name, it)| (name, as_the_api_shows(it))).collect()),
        other => other,
    }
}
