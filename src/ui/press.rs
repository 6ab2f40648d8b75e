//! Tells whether the user is in the middle of a click or a tap.

use std::{cell::Cell, rc::Rc};

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use web_sys::Element;
use yew::prelude::*;

/// After `mouseup` the target of the click is settled, though it has not been told yet. The others come
/// instead of it when the press becomes a drag or opens a menu.
const ENDINGS: [&str; 4] = ["mouseup", "dragstart", "contextmenu", "keydown"];

/// These act on the press itself, so there is no click to wait for.
const INSTANT_CONTROLS: &str = "select, input[type=range]";

pub struct PressWatcher {
    is_down: Rc<Cell<bool>>,
    _listeners: Vec<EventListener>,
}

impl PressWatcher {
    /// It listens for mouse events, not pointer events, because they are what a tap moves the focus with.
    pub fn new(on_release: Callback<()>) -> Self {
        let is_down = Rc::new(Cell::new(false));
        let listen = |name, now_down: bool| {
            let (is_down, on_release) = (is_down.clone(), on_release.clone());
            let options = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&window(), name, options, move |event| {
                if is_down.replace(now_down && !is_on_instant_control(event)) {
                    on_release.emit(());
                }
            })
        };
        let mut listeners = vec![listen("mousedown", true)];
        listeners.extend(ENDINGS.map(|name| listen(name, false)));
        Self { is_down, _listeners: listeners }
    }

    pub fn is_down(&self) -> bool {
        self.is_down.get()
    }
}

fn is_on_instant_control(event: &Event) -> bool {
    event
        .target_dyn_into::<Element>()
        .is_some_and(|target| matches!(target.closest(INSTANT_CONTROLS), Ok(Some(_))))
}
