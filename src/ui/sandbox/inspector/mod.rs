//! The side panel: the Publish form, and the options of whatever is selected.

mod access;
mod broker;
mod client;
mod consumer;
mod draft;
mod exchange;
mod focus;
mod keys;
mod left_out;
mod link;
mod node;
mod producer;
mod publish;
mod queue;
mod say;
mod table;
mod why;

use yew::prelude::*;

use super::{Desk, canvas};
use crate::{
    editor::{Command, sandbox::Selection},
    sim::{NodeId, Part},
    text::{panel, sandbox},
    ui::{panel::message, widgets::is_composing},
};

pub fn view(desk: &Desk) -> Html {
    let (kind, options) = options(desk);
    let why = html! { <why::Section handle={desk.handle.clone()} is_preview=false /> };
    html! {
        <aside class="panel" aria-label={desk.text(panel::controls())} onkeydown={leave_on_escape}>
            <focus::Keeper>
                { publish::view(desk) }
                { consumer::questions(desk) }
                // One selection's controls serve the next of its kind, so a new name costs nobody the focus.
                <div class="sections options" key={kind}>{ options }</div>
                { message::view(desk, why).unwrap_or_default() }
            </focus::Keeper>
            { table::exchange_lists(desk) }
        </aside>
    }
}

fn options(desk: &Desk) -> (&'static str, Html) {
    let node = match desk.sandbox.selection() {
        _ if desk.sandbox.is_selection_only_in_the_past() => return ("past", only_in_the_past(desk)),
        Selection::Link(link) => return ("link", link::view(desk, link)),
        Selection::Nodes(nodes) => match &nodes[..] {
            [] => return ("broker", broker::view(desk)),
            [node] => node,
            several => return ("several", node::several(desk, several)),
        },
    };
    match (desk.workbench.scenario().find(&node.clone().into()), node) {
        (Some((_, Part::Producer(spec))), _) => ("producer", producer::view(desk, &spec)),
        (Some((_, Part::Exchange(spec))), _) => ("exchange", exchange::view(desk, &spec)),
        (Some((_, Part::Queue(spec))), _) => ("queue", queue::view(desk, &spec)),
        (Some((_, Part::Consumer(spec))), _) => ("consumer", consumer::view(desk, &spec)),
        (_, NodeId::Exchange(address)) => ("mentioned", exchange::mentioned(desk, address)),
        (_, NodeId::Queue(_)) => ("left-out", left_out::queue(desk, node)),
        _ => ("broker", broker::view(desk)),
    }
}

fn only_in_the_past(desk: &Desk) -> Html {
    html! {
        <section>
            <p class="hint">{ desk.say(sandbox::only_in_the_past()) }</p>
            <button class="small" onclick={desk.on(Command::Seek(u64::MAX))}>{ desk.say(sandbox::to_the_latest_step()) }</button>
        </section>
    }
}

/// A field that has typing to take back has used the key already.
fn leave_on_escape(event: KeyboardEvent) {
    if event.key() == "Escape" && !is_composing(&event) && !event.default_prevented() {
        canvas::focus_selection();
    }
}
