//! The control that puts a client on another's connection, or on its own.

use std::rc::Rc;

use yew::prelude::*;

use super::Handle;
use crate::{
    amqp::Name,
    editor::{sandbox::Gesture, sharing::ConnectionChoice},
    sim::Scenario,
    text::protocol,
    ui::form::Choice,
};

/// `picked` is the client that the user chose last.
pub fn view(handle: &Handle, picked: &UseStateHandle<Name>) -> Option<Html> {
    let (sandbox, language, picked) = (handle.sandbox.borrow(), handle.language, picked.clone());
    let scenario = sandbox.workbench().design();
    let clients: Vec<_> = scenario.clients().map(|(name, _)| name.clone()).collect();
    let chosen = clients.iter().position(|name| *name == *picked).unwrap_or_default();
    let client = clients.get(chosen).filter(|_| clients.len() > 1)?.clone();
    let options: Vec<AttrValue> = clients.iter().map(|name| name.to_string().into()).collect();
    let choose = Callback::from(move |index: usize| picked.set(clients[index].clone()));
    Some(html! {
        <div class="mover">
            { language.say(protocol::put()) }
            <Choice name={language.text(protocol::client_to_move())} {options} {chosen} {choose} />
            { language.say(protocol::on()) }
            { connection_choices(scenario, &client, handle) }
            <span class="hint">{ language.say(protocol::who_can_share()) }</span>
        </div>
    })
}

fn connection_choices(scenario: &Rc<Scenario>, client: &Name, handle: &Handle) -> Html {
    let choices = ConnectionChoice::open_to(scenario, client);
    let own = ConnectionChoice::of(scenario, client);
    let options: Vec<_> =
        choices.iter().map(|choice| handle.language.text(protocol::choice(choice))).collect();
    let chosen = choices.iter().position(|choice| *choice == own).unwrap_or_default();
    let name = handle.language.text(protocol::its_connection(client));
    let (scenario, client) = (scenario.clone(), client.clone());
    let take = move |index: usize| Gesture::Run(choices[index].take(&scenario, &client).into());
    let choose = handle.gesture.reform(take);
    html! { <Choice {name} {options} {chosen} {choose} /> }
}
