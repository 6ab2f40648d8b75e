//! Keyboard shortcuts for the run.

use std::{cell::Cell, rc::Rc};

use gloo::{
    events::EventListener,
    utils::{document, document_element},
};
use web_sys::Element;
use yew::prelude::*;

use super::events;
use crate::{
    amqp::MessageId,
    editor::Command,
    text::{Language, page, shortcuts as words},
    ui::{
        dom,
        keys::{self, Row, Shortcuts},
        modes, node_card,
        panel::message,
    },
};

#[derive(Clone, Copy)]
pub enum Key {
    Back,
    Step,
    ClickerBack,
    ClickerOn,
    PlayOrPause,
    Send,
    Reset,
    NextMessage,
}

const STEP: Row<Key> = (words::back_and_step, &[("←", Key::Back), ("→", Key::Step)]);
const CLICKER: Row<Key> = (words::clicker, &[("PageUp", Key::ClickerBack), ("PageDown", Key::ClickerOn)]);
const PLAY: Row<Key> = (words::play_or_pause, &[("Space", Key::PlayOrPause)]);
const SEND: Row<Key> = (words::send, &[("S", Key::Send)]);
const RESET: Row<Key> = (page::reset, &[("R", Key::Reset)]);
const INSPECT: Row<Key> = (words::next_message, &[("M", Key::NextMessage)]);

const RUN: Shortcuts<Key> =
    Shortcuts { title: words::running, rows: &[STEP, CLICKER, PLAY, SEND, RESET, INSPECT] };
/// Nothing can be sent into a recording, and an embedded run has no inspector.
pub const RECORDING: Shortcuts<Key> = Shortcuts { rows: &[STEP, CLICKER, PLAY, RESET, INSPECT], ..RUN };
pub const EMBEDDED: Shortcuts<Key> = Shortcuts { rows: &[STEP, PLAY, SEND, RESET], ..RUN };

/// A key stays with a control that has a use for it.
const USES_ARROWS: &str = "[type=range], [type=radio]";
const USES_SPACE: &str = "button, summary, [type=checkbox], [type=radio], [type=file]";

/// Lists the shortcuts of a screen with a run and its event list.
pub fn lists(language: Language) -> Html {
    Html::from_iter([RUN.list(language), events::SHORTCUTS.list(language)])
}

pub fn listen(command: Callback<Command>) -> [EventListener; 4] {
    // A button has the focus after a click, but Space is meant for it only if Tab led there.
    let by_pointer = Rc::new(Cell::new(false));
    let pressed = by_pointer.clone();
    let presenting = modes::watch_presenting(command.reform(Command::Present));
    let clicking = node_card::close_on_click_outside(command.clone());
    let on_key = move |event: &KeyboardEvent| {
        if dom::is_escape(event) {
            node_card::close(&command);
        }
        by_pointer.set(by_pointer.get() && event.key() != "Tab");
        handle_key(event, by_pointer.get(), &command).inspect(|()| event.prevent_default());
    };
    [
        presenting,
        clicking,
        EventListener::new(&document(), "pointerdown", move |_| pressed.set(true)),
        keys::listen(on_key),
    ]
}

fn handle_key(event: &KeyboardEvent, focused_by_pointer: bool, command: &Callback<Command>) -> Option<()> {
    let chosen = match RUN.action(event).filter(|_| !event.default_prevented())? {
        Key::ClickerBack | Key::ClickerOn if !modes::is_presenting() => return None,
        Key::ClickerBack => Command::Back,
        // It presses the button that a lesson is waiting on, if there is one.
        Key::ClickerOn if let Some(button) = dom::find("[data-way-on]") => {
            button.click();
            return Some(());
        }
        Key::ClickerOn => Command::Step,
        _ if dom::is_within(event, keys::SELF_CONTAINED) => return None,
        Key::Back | Key::Step if dom::is_within(event, USES_ARROWS) => return None,
        Key::PlayOrPause if !focused_by_pointer && dom::is_within(event, USES_SPACE) => return None,
        Key::Back => Command::Back,
        Key::Step => Command::Step,
        Key::PlayOrPause => Command::PlayOrPause,
        Key::Send => Command::Send,
        Key::Reset => Command::Reset,
        Key::NextMessage => return next_message().map(|id| message::pick_by_keyboard(id, command)),
    };
    command.emit(chosen);
    Some(())
}

/// Finds the first drawn message after the one that is picked, or else the first of all.
fn next_message() -> Option<MessageId> {
    let number = |token: &Element| token.get_attribute("data-message")?.parse::<u64>().ok();
    let picked = dom::find(".inspector").and_then(|inspector| number(&inspector));
    let tokens = dom::find_all(&document_element(), ".picture [data-message]");
    let drawn = tokens.iter().filter_map(number);
    drawn.min_by_key(|id| (Some(*id) <= picked, *id)).map(MessageId)
}
