//! The browser's address bar.

use gloo::utils::history;
use wasm_bindgen::JsValue;

use crate::ui::{Route, route};

/// Takes a link out of the address, so that a reload finds the work as it is by then.
pub fn leave_link() {
    if route::shared_payload().is_some() {
        _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&Route::Sandbox.href()));
    }
}
