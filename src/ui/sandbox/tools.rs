//! The buttons around the canvas.

use yew::prelude::*;

use super::Desk;
use crate::{
    editor::{diagram::Kind, sandbox::Gesture},
    text::{Phrase, sandbox},
    ui::{
        form::Choice,
        widgets::{icon, icon_button},
    },
};

pub(super) const ZOOM_STEP: f64 = 1.25;
const UNDO: &str = "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7";
const REDO: &str = "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3";
const MINUS: &str = "M3 8h10";

pub fn history(desk: &Desk) -> Html {
    let button = |outline, name: Phrase, keys: &str, enabled: bool, gesture| {
        let name = desk.text(name);
        html! {
            <button class="quiet square" title={format!("{name} ({keys})")} aria-label={name} aria-disabled={(!enabled).to_string()} onclick={enabled.then(|| desk.make(gesture))}>
                { icon::show(outline) }
            </button>
        }
    };
    Html::from_iter([
        button(UNDO, sandbox::undo(), "Ctrl+Z", desk.sandbox.can_undo(), Gesture::Undo),
        button(REDO, sandbox::redo(), "Ctrl+Shift+Z", desk.sandbox.can_redo(), Gesture::Redo),
    ])
}

pub fn under_the_canvas(desk: &Desk, zoom_label: NodeRef) -> Html {
    let add = |kind| {
        html! {
            <button class={classes!("small", "add", kind_class(kind))} aria-label={desk.text(sandbox::add(kind))} onclick={desk.make(Gesture::Add(kind))}>
                { icon::show(icon::PLUS) }{ desk.say(sandbox::kind(kind)) }
            </button>
        }
    };
    html! {
        <div class="tools">
            { for Kind::ALL.map(add) }
            { vhost_choice(desk) }
            <span class="gap" />
            <button class="quiet small" title={desk.text(sandbox::arrange_hint())} onclick={desk.make(Gesture::Arrange)}>{ desk.say(sandbox::arrange()) }</button>
            { icon_button(MINUS, desk.text(sandbox::zoom_out()), desk.make(Gesture::Zoom(1.0 / ZOOM_STEP, None))) }
            <span class="zoom" ref={zoom_label} />
            { icon_button(icon::PLUS, desk.text(sandbox::zoom_in()), desk.make(Gesture::Zoom(ZOOM_STEP, None))) }
            <button class="quiet small" onclick={desk.make(Gesture::Fit)}>{ desk.say(sandbox::fit()) }</button>
        </div>
    }
}

pub(super) fn kind_class(kind: Kind) -> &'static str {
    ["producer", "exchange", "queue", "consumer"][kind as usize]
}

fn vhost_choice(desk: &Desk) -> Option<Html> {
    let vhosts = desk.sandbox.graph().vhosts.clone();
    (vhosts.len() > 1).then(|| {
        let options: Vec<_> = vhosts.iter().map(|it| desk.text(sandbox::in_vhost(it))).collect();
        let chosen = vhosts.iter().position(|it| it == desk.sandbox.vhost()).unwrap_or_default();
        let choose = desk.handle.gesture.reform(move |place: usize| Gesture::UseVhost(vhosts[place].clone()));
        html! { <Choice name={desk.text(sandbox::vhost_for_new_nodes())} {options} {chosen} {choose} /> }
    })
}
