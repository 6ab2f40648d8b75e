//! An exchange, and its binding table.

use yew::prelude::*;

use super::{broker, keys, messages, node, settings, table::Purpose};
use crate::{
    amqp::{Address, Name, Value},
    broker::{
        ALTERNATE_EXCHANGE, ArgumentType, DELAYED_TYPE, DELAYED_TYPES, ExchangeKind, HASH_HEADER,
        HASH_PROPERTY, HASHED_PROPERTIES,
    },
    editor::{
        inspector::Typed,
        sandbox::{Gesture, NoLink, Selection},
    },
    picture::{Kind, LinkId},
    sim::{BindingSpec, Edit, ExchangeSpec, NodeId},
    text::{
        Arg,
        broker::plugins,
        common,
        inspector::{self, topology},
        panel, sandbox,
    },
    ui::{
        field::{Content, FieldOptions},
        form::{Pick, named, stack, when},
        sandbox::{SandboxView, import_report},
    },
};

pub fn view(view: &SandboxView, spec: &ExchangeSpec) -> Html {
    let (form, address) = (view.form(spec), spec.address());
    let exchange = view.workbench.with_later_edits().broker().exchange(&address);
    let is_delayed = spec.kind == ExchangeKind::Delayed;
    let hashes = spec.routing_kind() == ExchangeKind::ConsistentHash;
    let known_arguments = [
        is_delayed.then_some((DELAYED_TYPE, ArgumentType::Word(DELAYED_TYPES))),
        hashes.then_some((HASH_HEADER, ArgumentType::Text)),
        hashes.then_some((HASH_PROPERTY, ArgumentType::Word(HASHED_PROPERTIES))),
        Some((ALTERNATE_EXCHANGE, ArgumentType::Exchange)),
    ];
    let purpose = Purpose::arguments(&spec.vhost, known_arguments.into_iter().flatten());
    stack([
        node::identity(view, Kind::Exchange, &NodeId::Exchange(address.clone()), part!(form, name)),
        when(exchange.is_none(), || node::absence(view, spec.clone().into())),
        node::caveats(view, NodeId::Exchange(address.clone())),
        node::settings(
            view,
            part!(form, vhost),
            [
                settings::of_exchanges(view, &view.form_of_all(vec![spec.clone()])),
                node::all_arguments(view, &part!(form, arguments), purpose),
            ],
        ),
        when(is_delayed, || {
            node::caution(view, plugins::unmaintained().then(plugins::use_instead()), Html::default())
        }),
        delayed_messages(view, &address),
        bindings(view, &address),
        exchange.map_or_else(Html::default, |exchange| {
            let alternate = exchange.alternate().map(|name| (ALTERNATE_EXCHANGE, Value::text(&name)));
            broker::in_effect(view, &exchange.policies, Vec::from_iter(alternate))
        }),
        node::folds([
            view.language.more_options([
                part!(form, auto_delete).flag(topology::exchange_auto_delete()),
                part!(form, internal).flag(topology::internal()),
            ]),
            keys::going(view, &address),
            node::links(view, &NodeId::Exchange(address)),
        ]),
    ])
}

/// Shows an exchange that the scenario names and does not declare.
pub fn mentioned(view: &SandboxView, address: &Address) -> Html {
    let (language, id) = (view.language, NodeId::Exchange(address.clone()));
    let about = match view.workbench.with_later_edits().broker().exchange(address) {
        Some(it) if it.is_default() => language.hint(sandbox::no_link(&NoLink::DefaultExchange)),
        Some(it) if it.is_built_in() => language.hint(topology::built_in(Arg::code(it.kind.name()))),
        Some(_) => language.hint(topology::not_ours()),
        None => {
            let declare =
                import_report::declare_button(&id, language, &view.handle.gesture).unwrap_or_default();
            node::caution(view, topology::undeclared(), declare)
        }
    };
    stack([
        node::heading(view, inspector::verbatim(common::exchange(&address.name))),
        about,
        node::caveats(view, id.clone()),
        keys::going(view, address),
        when(!address.name.is_empty(), || bindings(view, address)),
        node::links(view, &id),
    ])
}

/// Lists what the exchange holds at the current step, the first that is due first.
pub fn delayed_messages(view: &SandboxView, exchange: &Address) -> Html {
    let simulation = view.sandbox.simulation();
    let count = simulation.broker().delayed_count(exchange);
    when(count > 0, || {
        let held = simulation.broker().delayed_messages().filter(|it| it.exchange == exchange);
        let rows = held.take(count.min(messages::MOST_MESSAGES)).map(|it| {
            let due = topology::due_in(common::seconds(it.delay.until.saturating_sub(simulation.now())));
            messages::row(view, it.message, due)
        });
        let rest = count.saturating_sub(messages::MOST_MESSAGES);
        view.language.subsection(
            inspector::counted(topology::delayed_messages(), count),
            [stack(rows), when(rest > 0, || view.language.hint(inspector::not_listed(rest)))],
        )
    })
}

fn bindings(view: &SandboxView, exchange: &Address) -> Html {
    let all = view.workbench.design().bindings.iter();
    let own = all.filter(|spec| spec.source == exchange.name && spec.vhost == exchange.vhost).zip(1_usize..);
    let rows = view.language.rows(own, |(binding, number)| row(view, binding, number));
    view.language.subsection(topology::bindings(), [rows, new_binding(view, exchange)])
}

fn row(view: &SandboxView, binding: &BindingSpec, number: usize) -> Html {
    let (form, destination) = (view.form(binding), &binding.destination);
    let name = topology::key_to(number, destination).into();
    let remove = panel::remove_binding(common::key(&binding.routing_key), destination);
    let open = Gesture::Select(Selection::Link(LinkId::Binding(binding.clone())));
    html! {
        <div class="entry">
            <div class="line">
                { part!(form, routing_key).bare_field(name, binding.routing_key.show(), FieldOptions::of(Content::BindingKey), Name::read) }
                <button class="way" aria-label={view.text(topology::open_binding(number, destination))} onclick={view.make(open)}>
                    { "→ " }<b>{ destination.as_str() }</b>
                </button>
                { view.language.cross_button(remove, view.on(Edit::remove(binding.clone()).into())) }
            </div>
            if !binding.arguments.is_empty() {
                <p class="help">
                    for (name, value) in &binding.arguments {
                        <code>{ format!("{name}={value} ") }</code>
                    }
                </p>
            }
        </div>
    }
}

fn new_binding(view: &SandboxView, exchange: &Address) -> Html {
    let from = NodeId::Exchange(exchange.clone());
    let near = |kind| {
        view.sandbox
            .graph()
            .nodes
            .iter()
            .filter(move |node| node.kind == kind && node.vhost == exchange.vhost)
    };
    let targets = near(Kind::Queue).chain(near(Kind::Exchange)).map(|node| node.id.clone());
    let is_bindable =
        |id: &NodeId| *id != from && !id.name().is_empty() && view.sandbox.why_not_editable(id).is_none();
    let targets: Vec<_> = targets.filter(is_bindable).collect();
    let label = |id: &NodeId| match id {
        NodeId::Queue(queue) => named(&queue.name),
        _ => view.text(topology::exchange_named(id.name())),
    };
    let (options, handle): (Vec<_>, _) = (targets.iter().map(label).collect(), view.handle.clone());
    let act = move |place: usize| {
        let wire = handle.sandbox.borrow().wire(&from, &targets[place]);
        if let Some(Ok(wire)) = wire {
            handle.gesture.emit(Gesture::Run(wire.edit.into()));
        }
    };
    if options.is_empty() {
        return view.language.hint(topology::nothing_to_bind());
    }
    html! { <Pick name={view.text(topology::destination())} {options} action={view.say(panel::add_binding())} {act} /> }
}
