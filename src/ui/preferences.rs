//! The user's choices, the solved puzzles and the course's progress, which the browser remembers if it may.
//! Where storage is blocked, a choice lasts until the page closes.

use gloo::utils::{document_element, history, window};
use web_sys::Url;

use super::{dom, storage};
use crate::{
    amqp::Name, editor::lab::Puzzle, formats::code::Target, picture::ColourBy, saving::Store, text::Language,
};

/// `boot.js` copies these three to attributes, before the page is painted.
const LANGUAGE_KEY: &str = "amqp-lab.v1.language";
const THEME_KEY: &str = "amqp-lab.v1.theme";
const SINGLE_KEYS_KEY: &str = "amqp-lab.v1.single-keys";

const BOTTOM_PANEL_KEY: &str = "amqp-lab.v1.bottom-panel";
const CODE_KEY: &str = "amqp-lab.v1.code-language";
const COLOURS_KEY: &str = "amqp-lab.v1.colour-by";
const CONNECTIONS_KEY: &str = "amqp-lab.v1.connections";
const PUZZLES_KEY: &str = "amqp-lab.v1.solved-puzzles";

/// A lesson's id follows this, so that two tabs cannot undo each other's progress.
const LESSON_KEY: &str = "amqp-lab.v1.lesson.";

fn address() -> Option<Url> {
    Url::new(&window().location().href().ok()?).ok()
}

/// `boot.js` takes `?lang=`, else the user's last choice, else the first of the browser's languages that we have.
pub fn language() -> Language {
    document_element().get_attribute("lang").and_then(|tag| Language::from_tag(&tag)).unwrap_or_default()
}

pub fn choose_language(language: Language) {
    storage::local().set(LANGUAGE_KEY, language.tag());
    let _ = document_element().set_attribute("lang", language.tag());
    // Left as it was, the address would undo the choice on the next reload.
    if let Some(address) = address().filter(|address| address.search_params().has("lang")) {
        address.search_params().set("lang", &language.tag()[..2]);
        let state = history().state().unwrap_or_default();
        let _ = history().replace_state_with_url(&state, "", Some(&address.href()));
    }
}

pub fn wants_reduced_motion() -> bool {
    dom::matches_media("(prefers-reduced-motion: reduce)")
}

pub fn is_dark() -> bool {
    match document_element().get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => dom::matches_media("(prefers-color-scheme: dark)"),
    }
}

pub fn switch_theme() {
    let theme = if is_dark() { "light" } else { "dark" };
    storage::local().set(THEME_KEY, theme);
    let _ = document_element().set_attribute("data-theme", theme);
}

pub fn allows_single_keys() -> bool {
    document_element().get_attribute("data-single-keys").is_none_or(|it| it != "off")
}

pub fn allow_single_keys(is_on: bool) {
    let chosen = if is_on { "on" } else { "off" };
    storage::local().set(SINGLE_KEYS_KEY, chosen);
    let _ = document_element().set_attribute("data-single-keys", chosen);
}

/// Whether it is open, its height, and the name of its tab. They are stored as `open 200 Events`.
pub fn bottom_panel() -> Option<(bool, i32, String)> {
    let stored = storage::local().get(BOTTOM_PANEL_KEY)?;
    let (state, rest) = stored.split_once(' ')?;
    let (height, tab) = rest.split_once(' ')?;
    Some((state == "open", height.parse().ok()?, tab.to_owned()))
}

pub fn remember_bottom_panel(is_open: bool, height: i32, tab: &str) {
    let state = if is_open { "open" } else { "closed" };
    storage::local().set(BOTTOM_PANEL_KEY, &format!("{state} {height} {tab}"));
}

pub fn code_language() -> Target {
    let chosen = storage::local().get(CODE_KEY);
    Target::ALL.into_iter().find(|it| Some(it.dialect().title) == chosen.as_deref()).unwrap_or_default()
}

pub fn choose_code_language(target: Target) {
    storage::local().set(CODE_KEY, target.dialect().title);
}

/// It is stored as `number`, `key` or `header NAME`.
pub fn colour_by() -> ColourBy {
    let stored = storage::local().get(COLOURS_KEY).unwrap_or_default();
    match stored.strip_prefix("header ") {
        Some(name) => ColourBy::Header(Name::clipped(name)),
        None if stored == "key" => ColourBy::Key,
        None => ColourBy::Number,
    }
}

pub fn choose_colour_by(by: &ColourBy) {
    let stored = match by {
        ColourBy::Number => "number",
        ColourBy::Key => "key",
        ColourBy::Header(name) => &format!("header {name}"),
    };
    storage::local().set(COLOURS_KEY, stored);
}

pub fn draws_connections() -> bool {
    storage::local().get(CONNECTIONS_KEY).is_some_and(|it| it == "on")
}

pub fn draw_connections(is_on: bool) {
    storage::local().set(CONNECTIONS_KEY, if is_on { "on" } else { "off" });
}

pub fn solved_puzzles() -> Vec<Puzzle> {
    storage::local().get(PUZZLES_KEY).and_then(|names| serde_json::from_str(&names).ok()).unwrap_or_default()
}

pub fn remember_solved_puzzles(puzzles: &[Puzzle]) {
    storage::local().set(PUZZLES_KEY, &serde_json::to_string(puzzles).unwrap_or_default());
}

pub fn has_finished(lesson: &str) -> bool {
    storage::local().get(&format!("{LESSON_KEY}{lesson}")).is_some()
}

pub fn remember_finished(lesson: &str) {
    storage::local().set(&format!("{LESSON_KEY}{lesson}"), "finished");
}
