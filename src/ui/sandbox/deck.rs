//! The transport, and the tabs that look inside the run.

use std::cell::RefCell;

use yew::prelude::*;

use super::{Desk, charts, code, connections, console, findings, protocol};
use crate::{
    analysis::{aftermath::Aftermath, charts::History},
    editor::console::Console,
    text::{self, Phrase, page, sandbox, shortcuts as words},
    ui::{
        keys::{self, Shortcuts},
        workbench::{events, transport},
    },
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

/// From the tab that is shown to the next.
pub const SHORTCUTS: Shortcuts<fn(Tab) -> Tab> = Shortcuts {
    title: words::in_tabs,
    rows: &[
        (words::previous_next, &[("←", |it| it + TABS.len() - 1), ("→", |it| it + 1)]),
        (words::first_last, &[("Home", |_| 0), ("End", |_| TABS.len() - 1)]),
    ],
};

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
    let next = SHORTCUTS.take(event)?(shown) % TABS.len();
    let tab = keys::element(&format!(".deck [role=tab]:nth-child({})", next + 1))?;
    tab.click();
    tab.focus().ok()
}
