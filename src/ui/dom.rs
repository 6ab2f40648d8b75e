//! Short ways to find elements, read events and scroll.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::{document, window},
};
use wasm_bindgen::JsCast;
use web_sys::{
    Element, EventTarget, File, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition,
};
use yew::prelude::*;

pub const SVG: Option<&str> = Some("http://www.w3.org/2000/svg");

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn find_in(parent: &NodeRef, selector: &str) -> Option<HtmlElement> {
    parent.cast::<Element>()?.query_selector(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn find_all(parent: &Element, selector: &str) -> Vec<Element> {
    let Ok(list) = parent.query_selector_all(selector) else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).map(JsCast::unchecked_into).collect()
}

/// Draws the content at the end of an element of `index.html`.
pub fn draw_into(selector: &str, content: Html) -> Html {
    find(selector).map(|place| create_portal(content, place.into())).unwrap_or_default()
}

pub fn focus(selector: &str) -> Option<()> {
    find(selector)?.focus().ok()
}

/// Finds the nearest element that matches, from the event's target outwards.
pub fn closest(event: &Event, selector: &str) -> Option<HtmlElement> {
    event.target_dyn_into::<Element>()?.closest(selector).ok()?.map(JsCast::unchecked_into)
}

pub fn is_within(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

/// Adds a listener that may call `prevent_default`, which one of gloo's may not unless it asks.
pub fn listen(target: &EventTarget, name: &'static str, handle: impl Fn(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), handle)
}

pub fn typed_text(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Tells whether the key belongs to an input method. Safari says so only through the key code.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

pub fn is_enter(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !is_composing(event)
}

pub fn is_escape(event: &KeyboardEvent) -> bool {
    event.key() == "Escape" && !is_composing(event)
}

/// Scrolls no further than it takes to show the element.
pub fn reveal(element: &HtmlElement) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls only the list, never the page, and leaves room for the next row. Returns the row.
pub fn reveal_row(list: &NodeRef, selector: &str) -> Option<HtmlElement> {
    let row = find_in(list, selector)?;
    let list: HtmlElement = list.cast()?;
    let lowest = row.offset_top() + 2 * row.offset_height() - list.client_height();
    list.set_scroll_top(list.scroll_top().max(lowest).min(row.offset_top()));
    Some(row)
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub async fn read_file(file: &File) -> Option<Vec<u8>> {
    Some(js_sys::Uint8Array::new(&file.array_buffer().await.ok()?).to_vec())
}
