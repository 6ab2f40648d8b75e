//! The inspector: the options of whatever is selected, the Publish form, questions and the picked message.
//! It is closed while it has none of them.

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
mod messages;
mod node;
mod producer;
mod program;
mod publish;
mod queue;
mod run_only;
mod say;
mod settings;
mod several;
mod stream;
mod table;
mod why;

use yew::prelude::*;

use super::{SandboxView, canvas, prompts};
use crate::{
    editor::{
        Command,
        sandbox::{Gesture, NoLink, Selection},
    },
    sim::{NodeId, Part},
    text::{panel, sandbox},
    ui::{
        dom,
        form::when,
        panel::{message, publish::rewound_hint},
    },
};

pub fn view(view: &SandboxView) -> Html {
    let sandbox = view.sandbox;
    let has_options = sandbox.shows_broker() || *sandbox.selection() != Selection::default();
    let why = html! { <why::Section handle={view.handle} is_preview=false /> };
    let (questions, message) = (consumer::questions(view), message::view(view, why));
    let is_open = has_options || sandbox.shows_publish_form() || questions.is_some() || message.is_some();
    html! {
        <aside class={classes!("panel", (!is_open).then_some("closed"))} tabindex="-1" aria-label={view.text(panel::controls())} onkeydown={leave_on_escape}>
            <focus::FocusKeeper>
                <div class="questions" aria-live="polite">{ questions }</div>
                { when(has_options, || selected(view)) }
                { when(sandbox.shows_publish_form(), || publish::view(view)) }
                { message.unwrap_or_default() }
            </focus::FocusKeeper>
            { table::exchange_lists(view) }
            <>{ rewound_hint(view).filter(|_| is_open) }</>
        </aside>
    }
}

fn selected(view: &SandboxView) -> Html {
    let (kind, options) = options(view);
    let close = view.handle.gesture.reform(|_| {
        canvas::focus_selection();
        Gesture::Select(Selection::default())
    });
    // One selection's controls serve the next of its kind, so a new name costs nobody the focus.
    let options = Html::from_iter([html! { <div class="sections options" key={kind}>{ options }</div> }]);
    html! {
        <div class="selected">
            { view.language.cross_button(sandbox::close_inspector(), close) }
            { options }
            <>{ prompts::actions(view) }</>
        </div>
    }
}

fn options(view: &SandboxView) -> (&'static str, Html) {
    let simulation = view.sandbox.simulation();
    // A live run has no design, so not even a built-in exchange can be edited.
    let of_a_live_run = simulation.is_live().then_some(NoLink::OnlyInTheRun);
    let not_editable = of_a_live_run.or_else(|| view.sandbox.why_selection_is_not_editable());
    let node = match view.sandbox.selection() {
        _ if not_editable == Some(NoLink::OnlyInThePast) => return ("past", only_in_the_past(view)),
        Selection::Link(link) if not_editable.is_some() => return ("run-link", run_only::link(view, link)),
        Selection::Link(link) => return ("link", link::view(view, link)),
        Selection::Nodes(nodes) => match &nodes[..] {
            [] => return ("broker", broker::view(view)),
            [node @ NodeId::Client(name)] if let Some(client) = simulation.remote_client(name) => {
                return ("program", program::view(view, node, client));
            }
            [node] if not_editable.is_some() => return ("run-node", run_only::node(view, node)),
            [node] => node,
            several => return ("several", several::view(view, several)),
        },
    };
    match (view.workbench.design().find(&node.clone().into()), node) {
        (Some((_, Part::Producer(spec))), _) => ("producer", producer::view(view, &spec)),
        (Some((_, Part::Exchange(spec))), _) => ("exchange", exchange::view(view, &spec)),
        (Some((_, Part::Queue(spec))), _) => ("queue", queue::view(view, &spec)),
        (Some((_, Part::Consumer(spec))), _) => ("consumer", consumer::view(view, &spec)),
        (_, NodeId::Exchange(address)) => ("mentioned", exchange::mentioned(view, address)),
        (_, NodeId::Queue(_)) => ("left-out", left_out::queue(view, node)),
        _ => ("broker", broker::view(view)),
    }
}

fn only_in_the_past(view: &SandboxView) -> Html {
    html! {
        <section>
            { view.language.hint(sandbox::only_in_the_past()) }
            { view.language.button("small", sandbox::to_the_latest_step(), view.on(Command::Seek(u64::MAX))) }
        </section>
    }
}

/// A field that has typing to take back has used the key already.
fn leave_on_escape(event: KeyboardEvent) {
    if dom::is_escape(&event) && !event.default_prevented() {
        canvas::focus_selection();
    }
}
