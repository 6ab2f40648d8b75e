//! The transport, and the tabs that look inside the run.

use std::cell::RefCell;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::{Desk, charts, code, connections, console, findings, protocol};
use crate::{
    analysis::{aftermath::Aftermath, charts::History},
    editor::console::Console,
    text::{self, Phrase, page, sandbox},
    ui::workbench::{events, transport},
};

/// An index of [`TABS`].
pub type Tab = usize;

/// A tab's title and its contents.
type Sheet = (fn() -> Phrase, fn(&Desk) -> Html);

const TABS: &[Sheet] = &[
    (page::events, |desk| events::view(desk)),
    (text::protocol::title, protocol::view),
    (text::protocol::connections_tab, connections::view),
    (text::charts::title, charts::view),
    (text::console::title, console::view),
    (text::lint::title, findings::view),
    (text::code::tab, code::view),
];

/// What has to outlast a change of tab, or of the run.
#[derive(Default)]
pub struct Kept {
    pub history: RefCell<History>,
    pub console: RefCell<Console>,
    pub aftermath: RefCell<Aftermath>,
}

pub fn view(desk: &Desk, shown: Tab, show: Callback<Tab>) -> Html {
    let tab = |(index, (title, _)): (Tab, &Sheet)| {
        html! {
            <button
                role="tab"
                aria-selected={(index == shown).to_string()}
                tabindex={if index == shown { "0" } else { "-1" }}
                onclick={show.reform(move |_| index)}
            >
                { desk.say(title()) }
            </button>
        }
    };
    let (title, contents) = TABS[shown];
    html! {
        <section class="deck">
            { transport::view(desk) }
            <div class="tabs-row">
                <div class="tabs" role="tablist" aria-label={desk.text(sandbox::views())} onkeydown={move |event| _ = move_between_tabs(&event, shown)}>
                    { for TABS.iter().enumerate().map(tab) }
                </div>
                <label class="check hint"><input type="checkbox" class="taller" />{ desk.say(sandbox::taller()) }</label>
            </div>
            <div class="tab-panel" role="tabpanel" aria-label={desk.text(title())}>{ contents(desk) }</div>
        </section>
    }
}

fn move_between_tabs(event: &KeyboardEvent, shown: Tab) -> Option<()> {
    let next = match event.key().as_str() {
        "ArrowRight" => shown + 1,
        "ArrowLeft" => shown + TABS.len() - 1,
        _ => return None,
    };
    event.prevent_default();
    let selector = format!("[role=tab]:nth-child({})", next % TABS.len() + 1);
    let tab = event.target_dyn_into::<HtmlElement>()?.parent_element()?.query_selector(&selector).ok()??;
    let tab: HtmlElement = wasm_bindgen::JsCast::unchecked_into(tab);
    tab.click();
    tab.focus().ok()
}
