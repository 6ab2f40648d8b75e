//! The cards of a pattern's panel, and the buttons on those.

use yew::prelude::*;

use crate::{
    amqp::{MessageId, Name},
    editor::Command,
    sim::{Action, Edit, Presence},
    text::{Phrase, panel},
    ui::{
        widgets::{hue, icon},
        workbench::View,
    },
};

impl View<'_> {
    /// One queue or client: its name and buttons, with its settings below.
    pub(super) fn card(&self, name: &Name, buttons: Html, settings: Html) -> Html {
        html! {
            <div class="card" key={name.as_str()} role="group" aria-label={name.to_string()}>
                <div class="card-head"><b>{ name.as_str() }</b>{ buttons }</div>
                { settings }
            </div>
        }
    }

    /// A short label that a screen reader hears with the name of what it applies to.
    pub fn button_for(&self, label: Phrase, name: &Name, command: Command) -> Html {
        self.language.named_button(label.clone(), panel::applied_to(label, name), self.on(command))
    }

    /// The button is disabled once there are `most`, which is all that the picture shows legibly.
    pub(super) fn add_button(&self, label: Phrase, room: (usize, usize), edits: Option<Vec<Edit>>) -> Html {
        self.named_add_button(label, None, room, edits)
    }

    pub(super) fn named_add_button(
        &self,
        label: Phrase,
        name: Option<Phrase>,
        (count, most): (usize, usize),
        edits: Option<Vec<Edit>>,
    ) -> Html {
        let full = count >= most;
        let edits = edits.filter(|_| !full);
        html! {
            <button
                class="small add"
                aria-label={name.map(|name| self.text(name))}
                aria-disabled={edits.is_none().then_some("true")}
                title={full.then(|| self.text(panel::as_many_as_fit(most)))}
                onclick={edits.map(|edits| self.on(edits.into()))}
            >
                { icon::show(icon::PLUS) }{ self.say(label) }
            </button>
        }
    }

    pub(super) fn remove_button(&self, name: &Name, edits: Vec<Edit>) -> Html {
        self.language.cross_button(panel::remove(name), self.on(edits.into()))
    }

    pub fn presence_of(&self, client: &Name) -> Presence {
        self.workbench.with_later_edits().client(client).map(|client| client.presence).unwrap_or_default()
    }

    pub fn kill_or_reconnect(&self, client: &Name) -> Html {
        let (label, command) = self.killing_or_reconnecting(client);
        self.button_for(label, client, command)
    }

    pub fn killing_or_reconnecting(&self, client: &Name) -> (Phrase, Command) {
        let (label, action) = match self.presence_of(client) {
            Presence::Up(_) => (panel::kill(), Action::Kill(client.clone())),
            Presence::Away | Presence::Down => (panel::reconnect(), Action::Reconnect(client.clone())),
        };
        (label, Command::Act(action))
    }

    /// Shows the message's number, and picks the message when it is pressed.
    pub fn message_chip(&self, id: MessageId, name: Phrase) -> Html {
        let onclick = self.on(Command::Pick(Some(id)));
        html! { <button class={classes!("chip", hue(id))} aria-label={self.text(name)} {onclick}>{ id.0 }</button> }
    }
}
