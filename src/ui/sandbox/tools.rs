//! The tools that float over the top of the canvas.

use yew::prelude::*;

use super::{SandboxView, find::Find};
use crate::{
    editor::sandbox::{Addition, Gesture},
    picture::Kind,
    text::{Phrase, editing, inspector::broker, sandbox},
    ui::{form::Choice, live, widgets::icon},
};

pub(super) const ZOOM_STEP: f64 = 1.25;
const UNDO: &str = "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7";
const REDO: &str = "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3";
const MINUS: &str = "M3 8h10";

/// Which tools a screen has. A recording has only those that look.
#[derive(Clone, Copy, PartialEq)]
pub enum Tools {
    All,
    /// A lesson has too few nodes to search.
    OfALesson,
    None,
}

pub fn view(view: &SandboxView, tools: Tools, zoom_label: &NodeRef) -> Option<Html> {
    let (language, can_edit) = (view.language, !view.workbench.is_recording());
    let live = view.workbench.live();
    let shows_broker = view.sandbox.shows_broker();
    (tools != Tools::None).then(|| html! {
        <div class="tools">
            if let Some(live) = live { { live::status(view, live) } } else if can_edit { { palette(view) } }
            <div class="view-tools">
                if can_edit && live.is_none() { <div class="history">{ history(view) }</div> }
                <div class="looking">
                    if tools == Tools::All { <Find handle={view.handle} /> }
                    if can_edit {
                        <button class="quiet small" title={view.text(sandbox::about_broker())} aria-expanded={shows_broker.to_string()} onclick={view.make(Gesture::ShowBroker(!shows_broker))}>
                            { view.say(broker::title()) }
                        </button>
                    }
                    <button class="quiet small" title={view.text(sandbox::arrange_hint())} onclick={view.make(Gesture::Arrange)}>{ view.say(sandbox::arrange()) }</button>
                    { language.icon_button(MINUS, sandbox::zoom_out(), view.make(Gesture::Zoom(1.0 / ZOOM_STEP, None))) }
                    <span class="zoom" ref={zoom_label} />
                    { language.icon_button(icon::PLUS, sandbox::zoom_in(), view.make(Gesture::Zoom(ZOOM_STEP, None))) }
                    { language.button("quiet small", sandbox::fit(), view.make(Gesture::Fit)) }
                </div>
            </div>
        </div>
    })
}

fn history(view: &SandboxView) -> Html {
    let button = |outline, name: Phrase, keys: &str, enabled: bool, gesture| {
        let name = view.text(name);
        html! {
            <button class="quiet square" title={format!("{name} ({keys})")} aria-label={name} aria-disabled={(!enabled).to_string()} onclick={enabled.then(|| view.make(gesture))}>
                { icon::show(outline) }
            </button>
        }
    };
    Html::from_iter([
        button(UNDO, sandbox::undo(), "Ctrl+Z", view.sandbox.can_undo(), Gesture::Undo),
        button(REDO, sandbox::redo(), "Ctrl+Shift+Z", view.sandbox.can_redo(), Gesture::Redo),
    ])
}

fn palette(view: &SandboxView) -> Html {
    let add = |what: Addition| {
        let (name, gesture) = match what.kind() {
            Some(kind) => (sandbox::add(kind), Gesture::Add(kind)),
            None => (editing::add_note(), Gesture::Create { what, at: None, from: None }),
        };
        html! {
            <button class={classes!("quiet", "add", what.kind().map(Kind::name))} aria-label={view.text(name)} title={view.text(editing::palette_hint())} onclick={view.make(gesture)}>
                { addition_icon(what) }{ view.say(editing::addition(what)) }
            </button>
        }
    };
    let all = Kind::ALL.map(Addition::Node).into_iter().chain([Addition::Note]);
    html! { <div class="palette">{ for all.map(add) }{ vhost_choice(view) }</div> }
}

/// The outline that such a thing has in the picture.
pub fn addition_icon(what: Addition) -> Html {
    icon::show(match what.kind() {
        Some(Kind::Producer) => "M5 3.5h6a4.5 4.5 0 0 1 0 9H5a4.5 4.5 0 0 1 0-9z",
        Some(Kind::Exchange) => "M4.3 2h7.4l3.8 6-3.8 6H4.3L.5 8z",
        Some(Kind::Queue) => "M0 4.5h16q1 0 1 1v5q0 1-1 1H0q-1 0-1-1v-5q0-1 1-1z",
        Some(Kind::Consumer) => "M3 3h10q2 0 2 2v6q0 2-2 2H3q-2 0-2-2V5q0-2 2-2z",
        None => "M2.5 2.5h11v7.5l-3.5 3.5H2.5zM5 6h6M5 9h3",
    })
}

fn vhost_choice(view: &SandboxView) -> Option<Html> {
    let vhosts = view.sandbox.graph().vhosts.clone();
    (vhosts.len() > 1).then(|| {
        let options: Vec<_> = vhosts.iter().map(|vhost| view.text(sandbox::in_vhost(vhost))).collect();
        let chosen = vhosts.iter().position(|vhost| vhost == view.sandbox.vhost()).unwrap_or_default();
        let choose = view.handle.gesture.reform(move |place: usize| Gesture::UseVhost(vhosts[place].clone()));
        html! { <Choice name={view.text(sandbox::vhost_for_new_nodes())} {options} {chosen} {choose} /> }
    })
}
