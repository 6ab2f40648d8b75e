//! A link: a binding, or a setting of one of the two nodes.

use yew::prelude::*;

use super::{
    consumer, left_out, node, producer,
    table::{Purpose, exchange_list},
};
use crate::{
    amqp::{Name, Table},
    broker::{
        ALTERNATE_EXCHANGE, ArgumentType, DEAD_LETTER_EXCHANGE, DEAD_LETTER_KEY, ExchangeKind, MATCH,
        MATCH_MODES,
    },
    editor::sandbox::NoLink,
    picture::LinkId,
    sim::{BindingSpec, NodeId, Part},
    text::{
        inspector::{Caption, arguments, clients, code, topology},
        picture, sandbox,
    },
    ui::{
        field::{Content, FieldOptions},
        form::{Form, stack, when},
        sandbox::SandboxView,
    },
};

pub fn view(view: &SandboxView, link: &LinkId) -> Html {
    with_settings(view, link, settings(view, link).unwrap_or_default())
}

pub fn with_settings(view: &SandboxView, link: &LinkId, settings: Html) -> Html {
    let ends = view.sandbox.graph().ends(link).into_iter().flatten();
    let ends = stack(ends.map(|end| node::reveal_button(view, &end.id)));
    stack([
        node::heading(view, topology::link_kind(link)),
        settings,
        view.language.subsection(topology::ends(), [ends]),
    ])
}

fn settings(view: &SandboxView, link: &LinkId) -> Option<Html> {
    let (scenario, language) = (view.workbench.design(), view.language);
    let client = |name: &Name| Some(scenario.find(&NodeId::Client(name.clone()).into())?.1);
    Some(match link {
        LinkId::Binding(spec) => left_out::binding(view, spec).unwrap_or_else(|| binding(view, spec)),
        LinkId::Implicit(_) => language.hint(sandbox::no_link(&NoLink::DefaultExchange)),
        LinkId::DeadLetter(queue) => {
            let form = view.form(scenario.queue(queue)?);
            let table = part!(form, arguments);
            let key = table.text_entry(DEAD_LETTER_KEY).field(caption(DEAD_LETTER_KEY));
            fallback(&table, DEAD_LETTER_EXCHANGE, &queue.vhost, key)
        }
        LinkId::Alternate(exchange) => {
            let form = view.form(scenario.exchange(exchange)?);
            fallback(&part!(form, arguments), ALTERNATE_EXCHANGE, &exchange.vhost, Html::default())
        }
        LinkId::Publish(name)
        | LinkId::PublishTo { client: name, .. }
        | LinkId::Reply(name)
        | LinkId::DirectReply(name)
        | LinkId::Deliver { client: name, .. } => match (client(name)?, link) {
            (Part::Producer(spec), LinkId::Publish(_)) => {
                let form = view.form(&spec);
                stack([
                    part!(form, exchange).exchange(clients::exchange(), &spec.login.vhost),
                    part!(form, mandatory).flag(clients::mandatory()),
                ])
            }
            (Part::Producer(spec), _) => stack([
                when(matches!(link, LinkId::DirectReply(_)), || language.hint(topology::direct_reply_help())),
                producer::calls(&view.form(&spec)),
            ]),
            (Part::Consumer(spec), LinkId::Publish(_)) => consumer::forward(&view.form(&spec)),
            (Part::Consumer(spec), LinkId::Reply(_)) => {
                part!(view.form(&spec), replies).flag(clients::replies())
            }
            (Part::Consumer(spec), _) => consumer::subscription(view, &view.form_of_all(vec![spec])),
            _ => return None,
        },
    })
}

fn caption(argument: &str) -> Caption {
    Caption { label: code(argument), help: arguments::help(argument) }
}

/// The exchange that an argument names, unless it is a policy that does.
fn fallback(table: &Form<Table>, argument: &'static str, vhost: &Name, key: Html) -> Html {
    let entry = table.text_entry(argument);
    let Some(name) = Option::clone(&entry.value) else {
        return table.context.language.hint(topology::from_policy());
    };
    let options = FieldOptions {
        suggestions: Some(exchange_list(vhost)),
        placeholder: Some(picture::default_name()),
        ..FieldOptions::default()
    };
    stack([entry.with(name, |entry, name| *entry = Some(name)).field_with(caption(argument), options), key])
}

fn binding(view: &SandboxView, spec: &BindingSpec) -> Html {
    let (form, simulation) = (view.form(spec), view.workbench.with_later_edits());
    let kind = simulation.broker().exchange(&spec.exchange()).map(|exchange| exchange.kind);
    let key = kind.map_or(topology::key().into(), |kind| topology::exchange_kind(topology::key(), kind));
    let (table, reads_headers) = (part!(form, arguments), kind.is_some_and(ExchangeKind::reads_headers));
    let arguments = table.table(Purpose::arguments(
        &spec.vhost,
        reads_headers.then_some((MATCH, ArgumentType::Word(MATCH_MODES))),
    ));
    stack([
        when(!simulation.is_bound(spec), || node::absence(view, spec.clone().into())),
        part!(form, routing_key)
            .field_with(key, FieldOptions { first: true, ..FieldOptions::of(Content::BindingKey) }),
        if reads_headers {
            stack([arguments, view.language.hint(topology::headers_help())])
        } else {
            view.language.more_options([arguments])
        },
    ])
}
