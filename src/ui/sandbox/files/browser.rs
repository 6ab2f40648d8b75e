//! The browser's storage, its address bar and its downloads.

use std::cell::RefCell;

use gloo::{
    timers::callback::Timeout,
    utils::{document, history, window},
};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Storage, Url};

use crate::{
    keeping::{Keeper, Store, StoreFault},
    ui::{Route, route},
};

thread_local! {
    pub static KEEPER: RefCell<Keeper> = RefCell::new(Keeper::new(
        Box::new(window().local_storage().ok().flatten()),
        Box::new(window().session_storage().ok().flatten()),
        (js_sys::Math::random() * js_sys::Number::MAX_SAFE_INTEGER) as u64,
        || js_sys::Date::now() as u64,
    ));
}

/// There is none where it is blocked.
impl Store for Option<Storage> {
    fn keys(&self) -> Vec<String> {
        self.iter()
            .flat_map(|storage| js_sys::Object::keys(storage))
            .filter_map(|key| key.as_string())
            .collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.as_ref()?.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), StoreFault> {
        self.as_ref().ok_or(StoreFault::Blocked)?.set_item(key, value).map_err(|error| {
            let is_full = error.unchecked_into::<js_sys::Error>().name() == "QuotaExceededError";
            if is_full { StoreFault::Full } else { StoreFault::Blocked }
        })
    }

    fn remove(&self, key: &str) {
        self.iter().for_each(|storage| _ = storage.remove_item(key));
    }
}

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
