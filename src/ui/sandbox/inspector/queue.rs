//! A queue.

use yew::prelude::*;

use super::{broker, keys, messages, node, settings, table::Purpose};
use crate::{
    broker::QueueKind,
    picture::Kind,
    sim::{NodeId, QueueSpec},
    text::inspector::{self, topology},
    ui::{
        form::{stack, when},
        sandbox::SandboxView,
    },
};

pub fn view(view: &SandboxView, spec: &QueueSpec) -> Html {
    let (form, address, language) = (view.form(spec), spec.address(), view.language);
    let queue = view.workbench.with_later_edits().queue(&address);
    let kind = view.workbench.with_later_edits().queue_kind(spec).unwrap_or(QueueKind::Classic);
    let known = kind.typed_arguments(view.workbench.design().rabbitmq.profile());
    let neighbours = form.context.scenario.clients().filter(|(_, login)| login.vhost == spec.vhost);
    let owners = neighbours.map(|(name, _)| name.clone());
    // A later edit may have emptied it, and its messages are those of the step on view.
    let on_view = view.sandbox.simulation().queue(&address).or(queue);
    stack([
        node::identity(view, Kind::Queue, &NodeId::Queue(address.clone()), part!(form, name)),
        match queue {
            None => node::absence(view, spec.clone().into()),
            Some(queue) => {
                when(spec.server_named, || language.hint(topology::given_name(&queue.address.name)))
            }
        },
        node::caveats(view, NodeId::Queue(address.clone())),
        node::settings(
            view,
            part!(form, vhost),
            [
                settings::of_queues(view, &view.form_of_all(vec![spec.clone()])),
                node::all_arguments(view, &part!(form, arguments), Purpose::arguments(&spec.vhost, known)),
            ],
        ),
        stack(on_view.map(|queue| messages::view(view, &address, queue))),
        stack(queue.map(|queue| broker::in_effect(view, &queue.policies, queue.settings.listed()))),
        node::folds([
            language.more_options([
                part!(form, auto_delete).flag(topology::queue_auto_delete()),
                part!(form, exclusive_to).name_or(topology::exclusive_to(), inspector::none(), owners),
                part!(form, server_named).flag(topology::server_named()),
            ]),
            when(queue.is_some(), || keys::reaching(view, &address)),
            node::links(view, &NodeId::Queue(address)),
        ]),
    ])
}
