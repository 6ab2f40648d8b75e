//! The browser's address bar and its downloads.

use gloo::{
    timers::callback::Timeout,
    utils::{document, history},
};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Url};

use crate::ui::{Route, route};

/// Takes a link out of the address, so that a reload finds the work as it is by then.
pub fn leave_link() {
    if route::shared_payload().is_some() {
        _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&Route::Sandbox.href()));
    }
}

pub fn blob(text: &str, media_type: &str) -> Blob {
    gloo::file::Blob::new_with_options(text, Some(media_type)).into()
}

pub fn download(file_name: &str, contents: &Blob) -> Result<(), JsValue> {
    /// Milliseconds for the browser to start reading.
    const GRACE: u32 = 1000;
    let (address, anchor) = (Url::create_object_url_with_blob(contents)?, document().create_element("a")?);
    anchor.set_attribute("href", &address)?;
    anchor.set_attribute("download", file_name)?;
    anchor.unchecked_into::<HtmlElement>().click();
    Timeout::new(GRACE, move || _ = Url::revoke_object_url(&address)).forget();
    Ok(())
}
