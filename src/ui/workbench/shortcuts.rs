//! Keyboard shortcuts for the transport.

use std::{cell::Cell, rc::Rc};

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::{
    editor::Command,
    ui::{modes, widgets::is_composing},
};

pub fn listen(command: Callback<Command>) -> [EventListener; 3] {
    let document = gloo::utils::document();
    // A button has the focus after a click, but Space is meant for it only if Tab led there.
    let by_pointer = Rc::new(Cell::new(false));
    let pressed = by_pointer.clone();
    let presenting = modes::watch_presenting(command.reform(Command::Present));
    let on_key = move |event: &Event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        by_pointer.set(by_pointer.get() && event.key() != "Tab");
        if let Some(button) = way_on(event) {
            event.prevent_default();
            button.click();
        } else if let Some(shortcut) = shortcut(event, by_pointer.get()) {
            event.prevent_default();
            command.emit(shortcut);
        }
    };
    [
        presenting,
        EventListener::new(&document, "pointerdown", move |_| pressed.set(true)),
        EventListener::new_with_options(
            &document,
            "keydown",
            EventListenerOptions::enable_prevent_default(),
            on_key,
        ),
    ]
}

/// A clicker's forward key presses the button that a lesson is waiting on, if there is one.
fn way_on(event: &KeyboardEvent) -> Option<HtmlElement> {
    let button = gloo::utils::document().query_selector("[data-way-on]").ok()?;
    button.filter(|_| event.key() == "PageDown" && modes::is_presenting()).map(JsCast::unchecked_into)
}

fn shortcut(event: &KeyboardEvent, focused_by_pointer: bool) -> Option<Command> {
    if event.default_prevented()
        || is_composing(event)
        || event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
    {
        return None;
    }
    // A key stays with a control that has a use for it.
    let (command, also_used_by) = match event.key().as_str() {
        "ArrowRight" => (Command::Step, Some("[type=range], [type=radio], [role=tab]")),
        "ArrowLeft" => (Command::Back, Some("[type=range], [type=radio], [role=tab]")),
        " " if focused_by_pointer => (Command::PlayOrPause, None),
        " " => (Command::PlayOrPause, Some("button, summary, [type=checkbox], [type=radio], [type=file]")),
        "PageDown" if modes::is_presenting() => return Some(Command::Step),
        "PageUp" if modes::is_presenting() => return Some(Command::Back),
        "s" | "S" => (Command::Send, None),
        "r" | "R" => (Command::Reset, None),
        _ => return None,
    };
    let focus: Element = event.target_dyn_into()?;
    let is = |selector| focus.matches(selector).unwrap_or(false);
    (!is("[type=text], textarea, select, dialog, dialog *, [popover] *") && !also_used_by.is_some_and(is))
        .then_some(command)
}
