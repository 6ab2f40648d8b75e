//! The wildcard lab, as a screen that the page fetches when it is opened.

use amqp_lab::{
    editor::lab::Lab,
    ui::{LabScreen, LazyScreen},
};
use wasm_bindgen::prelude::wasm_bindgen;

thread_local! {
    static SCREEN: LazyScreen<LabScreen, Lab> = LazyScreen::default();
}

#[wasm_bindgen]
pub fn show(host: web_sys::Element) {
    SCREEN.with(|screen| screen.show(host));
}

#[wasm_bindgen]
pub fn hide() {
    SCREEN.with(LazyScreen::hide);
}

fn main() {}
