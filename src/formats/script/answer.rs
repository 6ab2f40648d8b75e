//! What one step brings about, and how that is written down.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    amqp::Reply,
    broker::{Fact, Refusal},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptAnswer {
    /// These methods arrived at each place, in this order.
    pub replies: BTreeMap<String, Vec<Reply>>,
    pub facts: Vec<Fact>,
}

impl ScriptAnswer {
    /// Channel 0 is the connection itself.
    pub fn add(&mut self, connection: &str, channel: u16, reply: Reply) {
        let place = if channel == 0 { connection.into() } else { format!("{connection}/{channel}") };
        self.replies.entry(place).or_default().push(reply);
    }

    pub fn to_json(&self) -> Value {
        let mut json = json!(self.replies);
        if let Some(outcome) = self.facts.iter().find_map(ctl_outcome) {
            json["ctl"] = json!([outcome]);
        }
        tidy(json)
    }
}

fn ctl_outcome(fact: &Fact) -> Option<Value> {
    Some(match fact {
        // The real tool exits with 0 after this one refusal.
        Fact::Administered(_) | Fact::CommandRefused(Refusal::UnknownQueueType(_)) => {
            json!({ "method": "ctl.ok" })
        }
        Fact::CommandRefused(_) => json!({ "method": "ctl.failed" }),
        Fact::Listed(listing) => {
            let mut rows: Vec<_> = listing.rows.iter().map(|row| row.join("\t")).collect();
            rows.extend((rows.is_empty() && !listing.subject.is_streamed()).then(String::new));
            rows.sort();
            json!({ "method": "ctl.ok", "rows": rows })
        }
        _ => return None,
    })
}

/// Leaves out the fields of each method that are zero, false or empty.
pub fn tidy(mut answer: Value) -> Value {
    let places = answer.as_object_mut().into_iter().flat_map(|places| places.values_mut());
    for method in places.filter_map(Value::as_array_mut).flatten().filter_map(Value::as_object_mut) {
        method.retain(|_, field| !is_blank(field));
    }
    answer
}

fn is_blank(field: &Value) -> bool {
    match field {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_u64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}
