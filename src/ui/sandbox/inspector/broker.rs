//! The broker as a whole: faults, settings, virtual hosts and policies.

use yew::prelude::*;

use super::{access, node, table::Purpose};
use crate::{
    amqp::{Name, Value},
    broker::{ApplyTo, MAX_CONNECTIONS, MAX_QUEUES, Policies, PolicyTier, QueueKind},
    editor::{
        Command,
        input::{self, BadInput},
        inspector::new_policy,
    },
    sim::{Action, Edit, Limit, Part, PartId, PolicySpec, Presence, VhostSpec, default_vhost},
    text::{
        Phrase,
        inspector::{self, Caption, broker, counted, topology},
        panel, picture,
    },
    ui::{
        form::{Adder, stack, when},
        sandbox::{SandboxView, pipes},
        stage,
    },
};

pub fn view(view: &SandboxView) -> Html {
    let settings = view.form(&view.workbench.design().settings());
    let delay = Caption { label: panel::network_delay(), help: Some(panel::network_delay_hint()) };
    // The rest is fixed when a server starts.
    let is_simulated = !view.workbench.is_live();
    stack([
        node::heading(view, broker::title()),
        faults(view),
        when(is_simulated, || part!(settings, network_delay_ms).seconds(delay, Limit::Delay)),
        settings.context.option(picture::colour_by().into(), stage::colours::choice(view)),
        when(is_simulated, || part!(settings, seed).field(broker::seed())),
        when(is_simulated, || part!(settings, memory_limit_messages).field(broker::memory_limit())),
        pipes::switch(view.handle),
        vhosts(view),
        access::view(view),
        policies(view),
    ])
}

fn faults(view: &SandboxView) -> Html {
    let clients = view.workbench.design().clients().map(|(name, _)| name);
    let down: Vec<_> = clients.filter(|name| view.presence_of(name) == Presence::Down).collect();
    html! {
        <section>
            <div class="buttons">
                { view.language.button("small", broker::restart(), view.on(Command::Act(Action::Restart))) }
                if !view.workbench.is_live() { { redeclare(view) } }
            </div>
            { view.language.paragraph("help", broker::restart_help().then((!view.workbench.is_live()).then(broker::redeclare_help))) }
            { when(!down.is_empty(), || {
                let row = |name: &&Name| html! { <div class="line"><b>{ name.as_str() }</b>{ view.kill_or_reconnect(name) }</div> };
                node::caution(view, broker::reconnect_help(down.len()), view.language.rows(&down, row))
            }) }
        </section>
    }
}

pub fn redeclare(view: &SandboxView) -> Html {
    view.language.button("small", broker::redeclare(), view.on(Command::Act(Action::Redeclare)))
}

/// Asks for a name, and adds the part that is made of it.
pub fn adder(
    view: &SandboxView,
    name: Phrase,
    action: Phrase,
    make: impl Fn(Name) -> Part + 'static,
) -> Html {
    let (scenario, command) = (view.workbench.design().clone(), view.command.clone());
    let read = Callback::from(move |text: String| {
        let edits = vec![Edit::add(make(input::key(&text)?))];
        scenario.edited(&edits).map_err(BadInput::Scenario)?;
        Ok(command.reform(move |()| edits.clone().into()))
    });
    html! { <Adder {name} {action} {read} language={view.language} /> }
}

/// It removes the part with all that depends on it.
pub fn remove_button(view: &SandboxView, name: &Name, id: PartId) -> Html {
    let scenario = view.workbench.design().clone();
    let remove = view
        .command
        .reform(move |_| scenario.revise(|design| design.remove(std::slice::from_ref(&id))).into());
    view.language.cross_button(panel::remove(name), remove)
}

fn vhosts(view: &SandboxView) -> Html {
    let (scenario, language) = (view.workbench.design(), view.language);
    let rows = language.rows(scenario.vhost_names(), |name| vhost(view, name));
    let new = |name| VhostSpec { name, ..VhostSpec::default() }.into();
    let add = adder(view, broker::new_vhost(), broker::add_vhost(), new);
    let title = counted(broker::vhosts(), scenario.vhost_names().count());
    language.fold(title, [language.hint(broker::vhosts_help()), rows, add])
}

fn vhost(view: &SandboxView, name: Name) -> Html {
    let listed = view.workbench.design().vhosts.iter().find(|it| it.name == name).cloned();
    let form = view.form(&listed.unwrap_or(VhostSpec { name: name.clone(), ..VhostSpec::default() }));
    let remove = when(name != default_vhost(), || remove_button(view, &name, form.value.id()));
    let kinds = QueueKind::NAMES.map(Name::from);
    let limit = |key: &'static str| {
        part!(form, limits).with(form.value.limits.get(key).and_then(Value::as_int), move |limits, most| {
            match most {
                Some(most) => _ = limits.insert(key.into(), Value::int(most)),
                None => _ = limits.remove(key),
            }
        })
    };
    let more = [
        part!(form, description).field(broker::description()),
        part!(form, tags).field(broker::tags()),
        limit(MAX_CONNECTIONS).field(broker::max_connections()),
        limit(MAX_QUEUES).field(broker::max_queues()),
    ];
    let settings = [
        when(name != default_vhost(), || part!(form, name).field(inspector::name())),
        part!(form, default_queue_type).name_or(broker::default_queue_type(), inspector::none(), kinds),
        view.language.more_options(more),
    ];
    view.language.card(inspector::verbatim(&name), remove, settings)
}

fn policies(view: &SandboxView) -> Html {
    let (policies, language) = (&view.workbench.design().policies, view.language);
    let vhost = view.sandbox.vhost().clone();
    let rows = language.rows(policies, |spec| policy(view, spec));
    let new = move |name| new_policy(name, vhost.clone()).into();
    let add = adder(view, broker::new_policy(), broker::add_policy(), new);
    let title = counted(broker::policies(), policies.len());
    language.fold(title, [language.hint(broker::policies_help()), rows, add])
}

fn policy(view: &SandboxView, spec: &PolicySpec) -> Html {
    let (form, tiers) = (view.form(spec), [PolicyTier::User, PolicyTier::Operator]);
    let profile = view.sandbox.simulation().broker().profile();
    let settings = [
        part!(form, name).field(inspector::name()),
        part!(form, vhost).vhost(topology::vhost().label),
        part!(form, pattern).field(broker::pattern()),
        part!(form, apply_to).choice(broker::apply_to(), ApplyTo::ALL, |target| target.name().into()),
        part!(form, priority).field(broker::priority()),
        part!(form, tier).choice(broker::tier(), tiers, |tier| view.text(broker::tier_name(*tier))),
        part!(form, definition).table(Purpose::definition(&spec.vhost, spec.tier.typed_keys(profile))),
    ];
    view.language.card(inspector::verbatim(&spec.name), remove_button(view, &spec.name, spec.id()), settings)
}

/// The policies of a queue or an exchange, if it has any, and what comes of them and its arguments together.
pub fn in_effect(view: &SandboxView, policies: &Policies, settings: Vec<(&'static str, Value)>) -> Html {
    let applied = [&policies.user, &policies.operator].into_iter().flatten();
    let sentence = applied
        .map(|policy| topology::policy(broker::tier_name(policy.tier), &policy.name))
        .reduce(Phrase::then);
    stack(sentence.map(|sentence| {
        let list =
            node::settings_list(settings.iter().map(|(name, value)| (*name, value.to_string())).collect());
        view.language.subsection(topology::in_effect(), [view.language.hint(sentence), list])
    }))
}
