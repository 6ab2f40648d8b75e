//! What producers and consumers have in common: faults, the login, and sending a method by hand.

use yew::prelude::*;

use super::{node, say};
use crate::{
    amqp::Name,
    editor::Command,
    sim::{Action, Client, LoginSpec, NodeId},
    text::inspector::clients,
    ui::{
        form::{Blocks, Form, stack, when},
        sandbox::Desk,
    },
};

pub fn faults(desk: &Desk, name: &Name) -> Html {
    let client = desk.workbench.with_later_edits().client(name);
    let (label, action): (_, fn(Name) -> Action) = if client.is_some_and(Client::is_paused) {
        (clients::resume(), Action::Resume)
    } else {
        (clients::pause(), Action::Pause)
    };
    let drop = desk.on(Command::Act(Action::Drop(name.clone())));
    html! {
        <div class="buttons">
            { desk.kill_or_reconnect(name) }
            if is_up(desk, name) {
                { desk.button_for(label, name, Command::Act(action(name.clone()))) }
                <button class="small" aria-label={desk.text(clients::drop_connection_of(name))} onclick={drop}>{ desk.say(clients::drop_connection()) }</button>
            }
        </div>
    }
}

pub fn is_up(desk: &Desk, name: &Name) -> bool {
    desk.workbench.with_later_edits().client(name).and_then(Client::channel).is_some()
}

/// The end of a client's options.
pub fn rest(desk: &Desk, name: &Name, login: Form<LoginSpec>) -> Html {
    let users = login.page.scenario.users.iter().map(|user| user.name.clone());
    stack([
        desk.language.fold(
            clients::login(),
            [
                part!(login, user).name_or(clients::user(), clients::lab_user(), users),
                part!(login, connection).field(clients::connection()),
                part!(login, declares).flag(clients::declares()),
            ],
        ),
        when(is_up(desk, name), || {
            let say = html! { <say::Say client={name.clone()} vhost={login.value.vhost.clone()} page={&login.page} /> };
            desk.language.fold(clients::send_method(), [say])
        }),
        node::links(desk, &NodeId::Client(name.clone())),
    ])
}
