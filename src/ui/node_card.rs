//! What a node is, what it holds and what can be done to it: in a card by the node, or in the inspector.

use gloo::events::{EventListener, EventListenerOptions};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{dom, stage, workbench::View};
use crate::{
    amqp::{MessageId, Name},
    editor::Command,
    sim::{Action, Edit, NodeId, Presence, Simulation},
    text::{Phrase, inspector::clients, node_card, page, panel, picture},
};

const MOST_MESSAGES: usize = 8;
/// In pixels, between the card and its node, and between the card and the edge of the window.
const GAP: f64 = 10.0;

/// Says what such a thing is.
pub fn about(view: &View, node: &NodeId) -> Html {
    let shown = view.workbench.timeline().simulation();
    let is_later = view.snapshot.picture.nodes.iter().any(|it| it.id == *node && it.is_later);
    let simulation = if is_later { view.workbench.with_later_edits() } else { shown };
    view.language.paragraph("hint about", node_card::about(simulation, node))
}

/// The row of what can be done to the node.
pub fn actions(view: &View, node: &NodeId) -> Html {
    let name = match node {
        NodeId::Queue(address) => view.workbench.with_later_edits().queue_name(address),
        NodeId::Client(_) | NodeId::Exchange(_) => node.name(),
    };
    let choices = choices(view, node);
    if choices.is_empty() {
        return Html::default();
    }
    let buttons = choices.into_iter().map(|(label, command)| view.button_for(label, name, command));
    html! { <div class="buttons">{ for buttons }</div> }
}

/// Lists what can be done to the node. In a recording, nothing can.
pub fn choices(view: &View, node: &NodeId) -> Vec<(Phrase, Command)> {
    let simulation = view.workbench.with_later_edits();
    match node {
        _ if view.workbench.is_recording() => Vec::new(),
        NodeId::Client(name) if simulation.remote_connection(name).is_ok() => {
            vec![(clients::drop_connection(), Command::Act(Action::Drop(name.clone())))]
        }
        NodeId::Client(name) => of_client(view, name),
        NodeId::Queue(address) if simulation.queue(address).is_some_and(|it| !it.kind.is_log()) => {
            vec![(node_card::purge(), Command::Act(Action::Purge(address.clone())))]
        }
        NodeId::Queue(_) | NodeId::Exchange(_) => Vec::new(),
    }
}

fn of_client(view: &View, name: &Name) -> Vec<(Phrase, Command)> {
    let Some(client) = view.workbench.with_later_edits().client(name) else { return Vec::new() };
    let consumer = view.workbench.design().consumer(name);
    let mut choices = Vec::new();
    if consumer.is_none_or(|it| it.connected) {
        choices.push(view.killing_or_reconnecting(name));
    }
    if let Presence::Up(_) = client.presence {
        let (label, action) = if client.is_paused() {
            (clients::resume(), Action::Resume(name.clone()))
        } else {
            (clients::pause(), Action::Pause(name.clone()))
        };
        choices.push((label, Command::Act(action)));
    }
    choices.extend(consumer.map(|spec| {
        let label = if spec.connected { panel::leave() } else { panel::join() };
        (label, Edit::change(spec, |it| it.connected ^= true).into())
    }));
    choices
}

/// The card on the node that is being examined, if that is drawn.
pub fn view(view: &View) -> Option<Html> {
    let id = view.workbench.examined()?;
    let node = view.snapshot.picture.nodes.iter().find(|node| node.id == *id)?;
    let (simulation, key) = (view.workbench.timeline().simulation(), stage::node_key(id));
    let name =
        if node.name.is_empty() { view.text(picture::default_name()) } else { node.name.to_string().into() };
    let close = view.command.reform(|()| {
        drawn_node().map(|node| node.focus());
        Command::Examine(None)
    });
    let onclick = close.reform(|_| ());
    // The card would hide what the action sets off.
    let after_action =
        close.filter_reform(|event: MouseEvent| dom::is_within(&event, "button").then_some(()));
    let onkeydown = move |event: KeyboardEvent| {
        if dom::is_escape(&event) {
            event.prevent_default();
            close.emit(());
        }
    };
    let chip = |message| view.message_chip(message, page::inspect(message));
    Some(html! {
        <div class="node-card" key={key.as_str()} role="dialog" tabindex="-1" aria-label={&name} data-of={key.clone()} {onkeydown}>
            <div class="card-head"><b>{ name }</b>{ view.language.cross_button(panel::close(), onclick) }</div>
            { about(view, id) }
            { view.language.paragraph("", node_card::holding(simulation, id)) }
            <div onclick={move |event| _ = after_action.emit(event)}>{ actions(view, id) }</div>
            <div class="buttons">{ for first_messages(simulation, id).into_iter().map(chip) }</div>
        </div>
    })
}

/// Closes the card, if one is open.
pub fn close(command: &Callback<Command>) {
    if dom::find(".node-card").is_some() {
        command.emit(Command::Examine(None));
    }
}

/// The picture sees to its own clicks, the event filter offers the card's node, and a reader may want it translated.
pub fn close_on_click_outside(command: Callback<Command>) -> EventListener {
    // Later, the target may have been drawn anew and so be inside nothing.
    let first = EventListenerOptions::run_in_capture_phase();
    EventListener::new_with_options(&gloo::utils::document(), "click", first, move |event| {
        if !dom::is_within(event, ".node-card, .picture, .canvas, .event-filter, #top-preferences") {
            close(&command);
        }
    })
}

fn first_messages(simulation: &Simulation, node: &NodeId) -> Vec<MessageId> {
    let messages = match node {
        NodeId::Client(name) => simulation
            .client(name)
            .map(|client| client.jobs.values().take(MOST_MESSAGES).map(|job| job.message.id).collect()),
        NodeId::Queue(address) => simulation
            .queue(address)
            .map(|queue| queue.slots().take(MOST_MESSAGES).map(|slot| slot.message.id).collect()),
        NodeId::Exchange(_) => None,
    };
    messages.unwrap_or_default()
}

/// Finds the node of the open card in the picture.
fn drawn_node() -> Option<HtmlElement> {
    let key = dom::find(".node-card")?.get_attribute("data-of");
    let nodes = dom::find_all(&gloo::utils::document_element(), ".picture .node");
    nodes
        .into_iter()
        .find(|node| node.get_attribute("data-node") == key)
        .map(wasm_bindgen::JsCast::unchecked_into)
}

/// Puts the open card below its node or, with no room there, above it. A card that has just opened gets the focus.
pub fn place() -> Option<()> {
    let card = dom::find(".node-card")?;
    let is_new = !card.has_attribute("style");
    card.style().remove_property("translate").ok()?;
    let (node, own) = (drawn_node()?.get_bounding_client_rect(), card.get_bounding_client_rect());
    let window = gloo::utils::document_element();
    let last_left = f64::from(window.client_width()) - own.width() - GAP;
    let last_top = f64::from(window.client_height()) - own.height() - GAP;
    // The sentence under the picture stays in view, to tell what an action has done.
    let floor = dom::find(".telling").map(|it| it.get_bounding_client_rect().top() - own.height());
    let (below, above) = (node.bottom() + GAP, node.top() - GAP - own.height());
    let top = if below <= floor.unwrap_or(last_top).min(last_top) || above < GAP { below } else { above };
    let left = node.left() + (node.width() - own.width()) / 2.0;
    let (across, down) = (left.min(last_left).max(GAP) - own.left(), top.min(last_top).max(GAP) - own.top());
    card.style().set_property("translate", &format!("{}px {}px", across as i32, down as i32)).ok()?;
    is_new.then(|| card.focus().ok())?
}
