//! What only the run has: a queue that was declared by hand, say, or all of a live run. It is described, and has no form.

use yew::prelude::*;

use super::{broker, keys, link, messages, node};
use crate::{
    amqp::{Address, Table, Value},
    broker::{ALTERNATE_EXCHANGE, Policies},
    picture::LinkId,
    sim::NodeId,
    text::{
        inspector::{self, topology},
        sandbox,
    },
    ui::{
        form::{stack, when},
        node_card,
        sandbox::SandboxView,
    },
};

pub fn node(view: &SandboxView, id: &NodeId) -> Html {
    let Some(vertex) = view.sandbox.graph().node(id) else { return Html::default() };
    let details = match id {
        NodeId::Exchange(address) => exchange_details(view, address),
        NodeId::Queue(address) => queue_details(view, address).unwrap_or_default(),
        NodeId::Client(_) => Html::default(),
    };
    stack([
        node::heading(view, inspector::node(sandbox::kind(vertex.kind), node::name(id))),
        node_card::about(view, id),
        why_there_is_no_form(view),
        details,
        node::links(view, id),
    ])
}

pub fn link(view: &SandboxView, id: &LinkId) -> Html {
    let details = match id {
        LinkId::Binding(binding) => {
            as_declared(view, &[("routing_key", format!("\"{}\"", binding.routing_key))], &binding.arguments)
        }
        _ => Html::default(),
    };
    link::with_settings(view, id, stack([why_there_is_no_form(view), details]))
}

/// In a live run there never is one, which needs no saying.
fn why_there_is_no_form(view: &SandboxView) -> Html {
    when(!view.sandbox.simulation().is_live(), || view.language.hint(sandbox::only_in_the_run()))
}

fn exchange_details(view: &SandboxView, address: &Address) -> Html {
    let Some(exchange) = view.sandbox.simulation().broker().exchange(address) else {
        return node::caution(view, topology::undeclared(), Html::default());
    };
    let fields = [
        ("type", exchange.type_name.to_string()),
        ("durable", exchange.durable.to_string()),
        ("auto_delete", exchange.auto_delete.to_string()),
        ("internal", exchange.internal.to_string()),
    ];
    stack([
        as_declared(view, &fields, &exchange.arguments),
        when(exchange.policies != Policies::default(), || {
            let alternate = exchange.alternate().map(|name| (ALTERNATE_EXCHANGE, Value::text(&name)));
            broker::in_effect(view, &exchange.policies, Vec::from_iter(alternate))
        }),
        super::exchange::delayed_messages(view, address),
        keys::going(view, address),
    ])
}

fn queue_details(view: &SandboxView, address: &Address) -> Option<Html> {
    let queue = view.sandbox.simulation().queue(address)?;
    let fields = [
        ("durable", queue.durable.to_string()),
        ("exclusive", queue.owner.is_some().to_string()),
        ("auto_delete", queue.auto_delete.to_string()),
    ];
    Some(stack([
        as_declared(view, &fields, &queue.arguments),
        keys::reaching(view, address),
        messages::view(view, address, queue),
        broker::in_effect(view, &queue.policies, queue.settings.listed()),
    ]))
}

/// Lists the fields of the method and then its arguments, under AMQP's names for them.
fn as_declared(view: &SandboxView, fields: &[(&str, String)], arguments: &Table) -> Html {
    let arguments = arguments.iter().map(|(name, value)| (name.as_str(), value.to_string()));
    let list = node::settings_list(fields.iter().cloned().chain(arguments).collect());
    view.language.subsection(topology::as_declared(), [list])
}
