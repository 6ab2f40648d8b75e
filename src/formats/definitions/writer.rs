//! A scenario as definitions that RabbitMQ imports.

use serde_json::{Map, Value as Json, json};

use super::{LAB_SECTION, sieve};
use crate::{
    amqp::Address,
    broker::PolicyTier,
    formats::scenario::tidy_json,
    ordered::SortedSet,
    sim::{About, NodeId, Note, Part, PolicySpec, Remark, Scenario, UserSpec, VhostSpec},
};

/// The section `amqp_lab` says what the definitions cannot.
pub fn write(scenario: &Scenario) -> String {
    let mut notes = Vec::new();
    let (taken, refusals) = sieve::sift(expressible(scenario, &mut notes), Vec::new());
    notes.extend(refusals.iter().filter_map(refusal));
    note_users(&taken, &mut notes);

    let mut lab = Map::new();
    lab.insert("notes".into(), notes.into());
    if !scenario.import_report.is_empty() {
        lab.insert("import_report".into(), json!(scenario.import_report));
    }
    let mut file = sections(&taken);
    file[LAB_SECTION] = lab.into();
    tidy_json(&file)
}

fn sections(scenario: &Scenario) -> Json {
    let default = VhostSpec { name: Address::DEFAULT_VHOST.into(), ..VhostSpec::default() };
    let vhosts = scenario
        .vhosts
        .iter()
        .chain(scenario.vhosts.iter().all(|it| it.name != default.name).then_some(&default));
    let guest = UserSpec::guest();
    let users = || scenario.users.iter().filter(|user| **user != guest);
    let policies = |tier| scenario.policies.iter().filter(move |it| it.tier == tier);
    json!({
        "vhosts": Json::from_iter(vhosts.map(vhost)),
        "users": Json::from_iter(users().filter(|it| it.name != guest.name).map(|it| {
            json!({ "name": it.name, "tags": it.tags, "password_hash": "" })
        })),
        "permissions": Json::from_iter(users().flat_map(|user| user.permissions.iter().map(|it| {
            json!({ "user": user.name, "vhost": it.vhost, "configure": it.configure, "write": it.write, "read": it.read })
        }))),
        "topic_permissions": Json::from_iter(users().flat_map(|user| user.topic_permissions.iter().map(|it| {
            json!({ "user": user.name, "vhost": it.vhost, "exchange": it.exchange, "write": it.write, "read": it.read })
        }))),
        "policies": Json::from_iter(policies(PolicyTier::User).map(|it| {
            let mut policy = rule(it);
            (policy["vhost"], policy["name"]) = (json!(it.vhost), json!(it.name));
            policy
        })),
        "parameters": Json::from_iter(policies(PolicyTier::Operator).map(|it| {
            json!({ "component": "operator_policy", "vhost": it.vhost, "name": it.name, "value": rule(it) })
        })),
        "exchanges": Json::from_iter(scenario.exchanges.iter().map(|it| json!({
            "name": it.name, "vhost": it.vhost, "type": it.type_name(), "durable": it.durable,
            "auto_delete": it.auto_delete, "internal": it.internal, "arguments": it.arguments,
        }))),
        "queues": Json::from_iter(scenario.queues.iter().map(|it| json!({
            "name": it.name, "vhost": it.vhost, "durable": it.durable, "auto_delete": it.auto_delete,
            "arguments": it.arguments,
        }))),
        "bindings": Json::from_iter(scenario.bindings.iter().map(|it| json!({
            "vhost": it.vhost, "source": it.source, "destination": it.destination,
            "destination_type": it.destination_type, "routing_key": it.routing_key, "arguments": it.arguments,
        }))),
    })
}

fn vhost(spec: &VhostSpec) -> Json {
    let mut metadata = json!({ "description": spec.description, "tags": spec.tags });
    if let Some(kind) = &spec.default_queue_type {
        metadata["default_queue_type"] = json!(kind);
    }
    json!({ "name": spec.name, "metadata": metadata })
}

fn rule(it: &PolicySpec) -> Json {
    json!({ "pattern": it.pattern, "apply-to": it.apply_to, "priority": it.priority, "definition": it.definition })
}

/// The parts that definitions have words for.
fn expressible(scenario: &Scenario, notes: &mut Vec<String>) -> Vec<Part> {
    let exclusive = scenario.queues.iter().filter(|it| it.exclusive_to.is_some());
    let exclusive: SortedSet<_> = exclusive.map(|it| it.address()).collect();
    let mut parts: Vec<_> = scenario.parts().into_iter().map(|(_, part)| part).collect();
    parts.retain_mut(|part| {
        let subject = subject(&part.id().into());
        let (is_kept, remark) = match part {
            Part::Producer(_) | Part::Consumer(_) => {
                (false, "left out, as definitions have no clients".into())
            }
            Part::Queue(queue) if queue.exclusive_to.is_some() => (
                false,
                "left out with its bindings, as it is exclusive: only its client can declare it".into(),
            ),
            Part::Queue(queue) if queue.server_named => {
                queue.server_named = false;
                (true, "has this name, where the broker would have made one up".into())
            }
            Part::Binding(binding) => return binding.queue().is_none_or(|it| !exclusive.contains(&it)),
            Part::Policy(policy)
                if scenario.inert_policy_keys.iter().any(|it| policy.definition.contains_key(it)) =>
            {
                let inert =
                    scenario.inert_policy_keys.iter().filter(|it| policy.definition.remove(*it).is_some());
                let inert = inert.map(|it| it.as_str()).collect::<Vec<_>>().join(", ");
                let is_kept = !policy.definition.is_empty();
                let fate = if is_kept { "is without" } else { "left out, as it has nothing but" };
                (is_kept, format!("{fate} {inert}, which RabbitMQ 4.2 without plugins refuses"))
            }
            _ => return true,
        };
        notes.push(format!("{subject}: {remark}."));
        is_kept
    });
    parts
}

fn note_users(scenario: &Scenario, notes: &mut Vec<String>) {
    let guest = UserSpec::guest();
    for user in scenario.users.iter().filter(|user| user.name != guest.name) {
        notes.push(format!(
            "User '{}': has no password. Set one with rabbitmqctl change_password. If the broker has this user \
             already, the import clears its password.",
            user.name
        ));
    }
    let remark = match scenario.user(&guest.name) {
        Some(user) if *user == guest => return,
        Some(_) => {
            "is not listed, so that it keeps its password. It gets its permissions, but keeps its tags and any others"
        }
        None => "is not in the scenario, but an import deletes nothing",
    };
    notes.push(format!("User 'guest': {remark}."));
}

fn refusal(Note { about, remark, details }: &Note) -> Option<String> {
    let detail = details.first().cloned().unwrap_or_default();
    let remark = match remark {
        Remark::UnknownType => format!("the import fails unless a plugin provides the type '{detail}'"),
        Remark::Refused => format!("left out, as RabbitMQ refuses it: {detail}"),
        Remark::NoExchange | Remark::NoQueue => format!("left out, as '{detail}' is not declared"),
        Remark::BadPattern => format!("what has the pattern '{detail}' is left out, as it cannot be read"),
        Remark::BadSetting => format!("left out, or its '{detail}' is, as RabbitMQ refuses that"),
        Remark::EmptyPolicy => "left out, as it is empty".into(),
        Remark::Reserved => "left out, as names that begin with 'amq.' are reserved".into(),
        _ => return None,
    };
    Some(format!("{}: {remark}.", subject(about)))
}

fn subject(about: &About) -> String {
    let (kind, address) = match about {
        About::File => return "The file".into(),
        About::Vhost(name) => return format!("Virtual host '{name}'"),
        About::User(name) => return format!("User '{name}'"),
        About::Node(NodeId::Client(name)) => return format!("Client '{name}'"),
        About::Binding(it) => {
            return format!("Binding from '{}' to '{}' in '{}'", it.source, it.destination, it.vhost);
        }
        About::Policy(address) => ("Policy", address),
        About::Parameter(address) => ("Parameter", address),
        About::Node(NodeId::Exchange(address)) => ("Exchange", address),
        About::Node(NodeId::Queue(address)) => ("Queue", address),
    };
    format!("{kind} '{}' in '{}'", address.name, address.vhost)
}
