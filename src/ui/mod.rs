//! The page: the only module that touches the DOM.

// It comes first for the sake of its macro.
#[macro_use]
mod form;

mod app;
mod code;
mod course;
mod dom;
mod download;
mod field;
mod front_door;
mod header;
mod keys;
mod lab;
mod live;
mod modes;
mod node_card;
mod panel;
mod picture_export;
mod preferences;
mod press;
mod route;
mod sandbox;
mod screen;
mod share;
mod stage;
mod storage;
mod widgets;
mod workbench;

use gloo::utils::document;

pub use route::Route;

/// Replaces the progress bar of `index.html` with the running page.
pub fn start() {
    report_crashes();
    let root = document().get_element_by_id("app").expect("index.html has the root element");
    yew::Renderer::<app::App>::with_root(root).render();
}

/// Nothing can be trusted to render after a panic, so the message is ready in `index.html`.
fn report_crashes() {
    yew::set_custom_panic_hook(Box::new(|panic| {
        let detail = panic.to_string();
        gloo::console::error!(&detail);
        if let Some(place) = document().get_element_by_id("failure-detail") {
            place.set_text_content(Some(&detail));
        }
        let _ = gloo::utils::document_element().set_attribute("data-failure", "crash");
    }));
}
