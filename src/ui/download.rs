//! Giving the user a file.

use gloo::{timers::callback::Timeout, utils::document};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Url};

pub fn blob(text: &str, media_type: &str) -> Blob {
    gloo::file::Blob::new_with_options(text, Some(media_type)).into()
}

pub fn save(file_name: &str, contents: &Blob) -> Result<(), JsValue> {
    /// Milliseconds for the browser to start reading.
    const GRACE: u32 = 1000;
    let (address, anchor) = (Url::create_object_url_with_blob(contents)?, document().create_element("a")?);
    anchor.set_attribute("href", &address)?;
    anchor.set_attribute("download", file_name)?;
    anchor.unchecked_into::<HtmlElement>().click();
    Timeout::new(GRACE, move || _ = Url::revoke_object_url(&address)).forget();
    Ok(())
}
