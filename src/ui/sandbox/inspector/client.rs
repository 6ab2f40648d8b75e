//! What producers and consumers have in common: faults, the login, and sending a method by hand.

use yew::prelude::*;

use super::{node, say};
use crate::{
    amqp::Name,
    editor::Command,
    picture::Kind,
    sim::{Action, Client, LoginSpec, NodeId},
    text::inspector::clients,
    ui::{
        form::{Form, stack, when},
        node_card,
        sandbox::{SandboxView, pipes},
    },
};

/// Its name, what it is, and what can be done to it.
pub fn head(view: &SandboxView, kind: Kind, name: Form<Name>) -> Html {
    let id = NodeId::Client(Name::clone(&name.value));
    stack([node::identity(view, kind, &id, name), node_card::actions(view, &id)])
}

pub fn is_up(view: &SandboxView, name: &Name) -> bool {
    view.workbench.with_later_edits().client(name).and_then(Client::channel).is_some()
}

/// The end of a client's options.
pub fn rest(view: &SandboxView, name: &Name, login: Form<LoginSpec>) -> Html {
    let users = login.context.scenario.users.iter().map(|user| user.name.clone());
    stack([
        view.language.fold(
            clients::login(),
            [
                part!(login, user).name_or(clients::user(), clients::lab_user(), users),
                part!(login, connection).field(clients::connection()),
                part!(login, heartbeat_s).field(clients::heartbeat()),
                part!(login, declares).flag(clients::declares()),
                pipes::switch(view.handle),
                when(is_up(view, name), || {
                    let drop = view.on(Command::Act(Action::Drop(name.clone())));
                    view.language.named_button(
                        clients::drop_connection(),
                        clients::drop_connection_of(name),
                        drop,
                    )
                }),
            ],
        ),
        when(is_up(view, name), || {
            let say = html! { <say::Say client={name.clone()} vhost={login.value.vhost.clone()} context={&login.context} /> };
            view.language.fold(clients::send_method(), [say])
        }),
        node::links(view, &NodeId::Client(name.clone())),
    ])
}
