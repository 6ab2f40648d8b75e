//! Tables of keyboard shortcuts. A handler and the list under `?` read the same table.

use gloo::{events::EventListener, utils::document};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::{dom, preferences};
use crate::text::{Language, Phrase, shortcuts as words};

/// In these elements a letter is meant as a letter.
const TYPING: &str = "[type=text], textarea";
/// These keep their keys from the page behind. What has closed can hold the focus until the next frame.
pub const SELF_CONTAINED: &str = "[type=text], textarea, select, dialog[open], :popover-open";
const QUESTION_MARK: &str = "M5.2 5.5a2.8 2.8 0 1 1 4.2 2.4C8.5 8.4 8 9 8 10M8 13v.1";

/// A line of the list: its words, and each of its keys, as [`chord`] names them, with what it does.
pub type Row<Action> = (fn() -> Phrase, &'static [(&'static str, Action)]);

pub struct Shortcuts<Action: 'static> {
    pub title: fn() -> Phrase,
    pub rows: &'static [Row<Action>],
}

impl<Action: Clone> Shortcuts<Action> {
    pub fn action(&self, event: &KeyboardEvent) -> Option<Action> {
        let chord = chord(event)?;
        self.rows.iter().flat_map(|row| row.1).find(|(keys, _)| *keys == chord).map(|it| it.1.clone())
    }

    /// Gives the key's action, and keeps the key from the browser and the rest of the page.
    pub fn take(&self, event: &KeyboardEvent) -> Option<Action> {
        self.action(event).inspect(|_| event.prevent_default())
    }

    pub fn list(&self, language: Language) -> Html {
        let rows = self
            .rows
            .iter()
            .map(|(does, keys)| row(keys.iter().map(|key| key.0).collect(), does(), language));
        section((self.title)(), rows.collect(), language)
    }
}

fn row(keys: Vec<&'static str>, does: Phrase, language: Language) -> Html {
    html! { <><dt>for key in keys { <kbd>{ key }</kbd> }</dt><dd>{ language.say(does) }</dd></> }
}

pub fn section(title: Phrase, rows: Html, language: Language) -> Html {
    html! { <section><h3>{ language.say(title) }</h3><dl>{ rows }</dl></section> }
}

/// Names the keys, as in `S` or `Ctrl+Shift+Z`. A Mac's ⌘ counts as Ctrl. Alt is left to the browser.
fn chord(event: &KeyboardEvent) -> Option<String> {
    let (mut key, ctrl) = (event.key(), event.ctrl_key() || event.meta_key());
    let is_character = key.len() == 1;
    if is_character {
        key.make_ascii_uppercase();
    }
    let name = match key.as_str() {
        _ if event.alt_key() || dom::is_composing(event) => return None,
        " " => "Space",
        // Speech input and an unsteady hand can press them by accident. The list must stay within reach.
        _ if is_character && !ctrl && key != "?" && !preferences::allows_single_keys() => return None,
        "Escape" => "Esc",
        "ContextMenu" => "Menu",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        "ArrowUp" => "↑",
        "ArrowDown" => "↓",
        name => name,
    };
    // Whether a character takes Shift depends on the keyboard.
    let shift = if event.shift_key() && (ctrl || !is_character) { "Shift+" } else { "" };
    Some(format!("{}{shift}{name}", if ctrl { "Ctrl+" } else { "" }))
}

/// Listens for keys that are pressed anywhere on the page.
pub fn listen(on_key: impl Fn(&KeyboardEvent) + 'static) -> EventListener {
    dom::listen(&document(), "keydown", move |event| _ = event.dyn_ref().map(&on_key))
}

/// The action tells whether the key opens the list. Each part of the page sees to Escape for itself.
const EVERYWHERE: Shortcuts<bool> = Shortcuts {
    title: words::everywhere,
    rows: &[(words::show_list, &[("?", true)]), (words::escape, &[("Esc", false)])],
};

pub fn listen_for_help() -> EventListener {
    listen(|event| {
        if EVERYWHERE.action(event) == Some(true) && !dom::is_within(event, TYPING) {
            event.prevent_default();
            open_list();
        }
    })
}

/// A screen may have a list of its own, which then counts instead of the app's.
fn open_list() -> Option<()> {
    let list = dom::find("main .shortcuts").or_else(|| dom::find(".shortcuts"))?;
    let switch = list.query_selector("input").ok()??;
    switch.unchecked_into::<HtmlInputElement>().set_checked(preferences::allows_single_keys());
    list.unchecked_into::<HtmlDialogElement>().show_modal().ok()
}

pub fn button(language: Language) -> Html {
    language.icon_button(QUESTION_MARK, words::title(), Callback::from(|_| _ = open_list()))
}

/// The dialog stays closed until it is asked for.
pub fn dialog(lists: Html, language: Language) -> Html {
    let title = language.text(words::title());
    let onchange = |event: Event| {
        preferences::allow_single_keys(event.target_unchecked_into::<HtmlInputElement>().checked());
    };
    html! {
        <dialog class="shortcuts" closedby="any" aria-label={&title}>
            <form method="dialog">
                <h2>{ title }</h2>
                { language.cross_button(words::close(), Callback::noop()) }
            </form>
            <label class="check">
                <input type="checkbox" {onchange} />
                <span>{ language.say(words::single_keys()) }</span>
            </label>
            <div>{ lists }{ EVERYWHERE.list(language) }</div>
        </dialog>
    }
}

/// Draws the lists of a screen's shortcuts, one after another.
pub type Lists = fn(Language) -> Html;

#[derive(Properties)]
pub struct Props {
    /// A screen's lists do not change.
    pub lists: Lists,
    pub language: Language,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.language == other.language
    }
}

/// The dialog, for a screen that is drawn again at every step.
#[component]
pub fn Help(Props { lists, language }: &Props) -> Html {
    dialog(lists(*language), *language)
}
