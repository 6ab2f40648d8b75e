//! Keyboard shortcuts for the transport.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::{editor::Command, ui::widgets::is_composing};

pub fn listen(command: Callback<Command>) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::document(), "keydown", options, move |event| {
        if let Some(shortcut) = event.dyn_ref().and_then(shortcut) {
            event.prevent_default();
            command.emit(shortcut);
        }
    })
}

fn shortcut(event: &KeyboardEvent) -> Option<Command> {
    if is_composing(event) || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    // A key stays with a control that has a use for it.
    let (command, also_used_by) = match event.key().as_str() {
        "ArrowRight" => (Command::Step, "[type=range], [type=radio]"),
        "ArrowLeft" => (Command::Back, "[type=range], [type=radio]"),
        " " => (Command::PlayOrPause, "button, summary, [type=checkbox], [type=radio]"),
        "s" | "S" => (Command::Send, "select"),
        "r" | "R" => (Command::Reset, "select"),
        _ => return None,
    };
    let focus: Element = event.target_dyn_into()?;
    let is = |selector| focus.matches(selector).unwrap_or(false);
    (!is("[type=text], textarea, select") && !is(also_used_by)).then_some(command)
}
