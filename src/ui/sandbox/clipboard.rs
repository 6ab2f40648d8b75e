//! Copying, cutting and pasting a selection through the system's clipboard.

use gloo::{
    events::{EventListener, EventListenerOptions, EventListenerPhase},
    utils::window,
};
use wasm_bindgen::prelude::*;
use web_sys::ClipboardEvent;
use yew::{platform::spawn_local, prelude::*};

use super::Handle;
use crate::{
    editor::sandbox::{Gesture, GestureRefusal},
    formats::scenario,
    picture::Point,
    ui::{dom, share},
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = getSelection)]
    fn selected_text() -> Option<js_sys::Object>;
}

/// `pointer` gives the place that the mouse is over, if that is on the canvas.
pub fn listen(handle: &Handle, pointer: Callback<(), Option<Point>>) -> [EventListener; 3] {
    // They come before the listener that opens a whole file when it is pasted.
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    ["copy", "cut", "paste"].map(|name| {
        let (handle, pointer) = (handle.clone(), pointer.clone());
        EventListener::new_with_options(&window(), name, options, move |event| {
            if let Some(gesture) = gesture(event, &handle, pointer.emit(())) {
                event.prevent_default();
                event.stop_propagation();
                handle.gesture.emit(gesture);
            }
        })
    })
}

/// A field keeps its own copying and pasting, and so does text that is selected on the page.
fn gesture(event: &Event, handle: &Handle, pointer: Option<Point>) -> Option<Gesture> {
    let sandbox = handle.sandbox.borrow();
    if !sandbox.is_editable() || dom::find("[type=text]:focus, textarea:focus, dialog[open]").is_some() {
        return None;
    }
    let clipboard = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
    if event.type_() == "paste" {
        let fragment = scenario::parse_fragment(&clipboard.get_data("text/plain").ok()?)?;
        return Some(Gesture::Paste(Box::new(fragment), pointer));
    }
    // A click on the canvas leaves the text selected that was so before.
    let has_text = selected_text().is_some_and(|it| it.to_string().length() > 0);
    if !sandbox.can_copy() || has_text && dom::find(".canvas:focus-within").is_none() {
        return None;
    }
    // Without a fragment, the gesture says why there is none.
    if let Some(fragment) = sandbox.fragment() {
        clipboard.set_data("text/plain", &scenario::write(&fragment)).ok()?;
    }
    Some(if event.type_() == "cut" { Gesture::Cut } else { Gesture::Copy })
}

/// Copies or cuts for a menu. Nothing is cut unless the clipboard has taken it.
pub fn copy(handle: &Handle, then: Gesture) {
    let writing = handle.sandbox.borrow().fragment().map(|fragment| share::copy(&scenario::write(&fragment)));
    let gesture = handle.gesture.clone();
    spawn_local(async move {
        let has_failed = if let Some(writing) = writing { !writing.await } else { false };
        gesture.emit(if has_failed { Gesture::Refuse(GestureRefusal::NoClipboard) } else { then });
    });
}

/// Pastes for a menu, which the browser may first ask the user about.
pub fn paste(handle: &Handle, at: Option<Point>) {
    let reading = window().is_secure_context().then(|| window().navigator().clipboard().read_text());
    let gesture = handle.gesture.clone();
    spawn_local(async move {
        let text = if let Some(reading) = reading { reading.await.ok() } else { None };
        gesture.emit(match text.and_then(|it| it.as_string()).map(|text| scenario::parse_fragment(&text)) {
            Some(Some(fragment)) => Gesture::Paste(Box::new(fragment), at),
            Some(None) => Gesture::Refuse(GestureRefusal::NothingToPaste),
            None => Gesture::Refuse(GestureRefusal::NoClipboard),
        });
    });
}
