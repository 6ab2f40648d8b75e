//! Presenting and being embedded. Each is an attribute of the root element, where the style sheets can see it.

use gloo::{
    events::EventListener,
    utils::{document, document_element},
};
use yew::prelude::*;

use super::{widgets::icon, words::Words};
use crate::text::{Language, page};

/// The query that asks for the embedded view. `boot.js` reads it.
pub const EMBED: &str = "?embed";
const PRESENTING: &str = "data-presenting";
const SCREEN: &str = "M2 3h12v8H2zM8 11v3M5.5 14h5";

pub fn is_embedded() -> bool {
    document_element().has_attribute("data-embedded")
}

pub fn is_presenting() -> bool {
    document_element().has_attribute(PRESENTING)
}

/// Tells now, and at each change.
pub fn watch_presenting(tell: Callback<bool>) -> EventListener {
    tell.emit(is_presenting());
    EventListener::new(&document(), PRESENTING, move |_| tell.emit(is_presenting()))
}

fn present(is_on: bool) -> Option<bool> {
    document_element().toggle_attribute_with_force(PRESENTING, is_on).ok()?;
    match (is_on, document().fullscreen_element()) {
        (true, None) if document().fullscreen_enabled() => _ = document_element().request_fullscreen(),
        (false, Some(_)) => document().exit_fullscreen(),
        _ => {}
    }
    document().dispatch_event(&Event::new(PRESENTING).ok()?).ok()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub language: Language,
}

/// The button that starts and ends presenter mode. Leaving the full screen ends it too.
pub struct Presenting {
    _listeners: [EventListener; 2],
}

impl Component for Presenting {
    type Message = bool;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let on_fullscreen = |_: &Event| _ = document().fullscreen_element().is_none().then(|| present(false));
        let changes = watch_presenting(context.link().callback(|is_on| is_on));
        Self { _listeners: [changes, EventListener::new(&document(), "fullscreenchange", on_fullscreen)] }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (outline, name) =
            if is_presenting() { (icon::CROSS, page::stop_presenting()) } else { (SCREEN, page::present()) };
        let name = context.props().language.text(name);
        html! {
            <button class="quiet square present" aria-label={&name} title={name} onclick={|_| _ = present(!is_presenting())}>
                { icon::show(outline) }
            </button>
        }
    }
}
