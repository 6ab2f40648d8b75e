//! Screens that are wasm files of their own, so that the first page does not wait for them.
//!
//! The page says which one it wants on the `<lazy-screen>` element, and `src/lazy-screen.js` fetches it
//! and calls its `show` and `hide`. The element lies beside the page's root, never inside it: two copies
//! of Yew would mistake each other's event listeners for their own.

use std::{cell::RefCell, rc::Rc};

use web_sys::Element;
use yew::{AppHandle, prelude::*};

use crate::text::Language;

/// The page's side: asks for the screen that this binary holds, or for none.
pub(super) fn choose(binary: Option<&str>, language: Language) {
    if let Ok(Some(host)) = gloo::utils::document().query_selector("lazy-screen") {
        let _ = host.set_attribute("lang", language.tag());
        let _ = host.set_attribute("name", binary.unwrap_or_default());
    }
}

#[derive(Properties)]
pub struct Props<State> {
    /// It outlives the screen, which is found again as it was left.
    pub state: Rc<RefCell<State>>,
    pub language: Language,
}

impl<State> PartialEq for Props<State> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state) && self.language == other.language
    }
}

/// The screen's side.
pub struct LazyScreen<Screen: BaseComponent, State> {
    state: Rc<RefCell<State>>,
    shown: RefCell<Option<AppHandle<Screen>>>,
}

impl<Screen: BaseComponent<Properties = Props<State>>, State: Default> Default for LazyScreen<Screen, State> {
    fn default() -> Self {
        super::report_crashes();
        Self { state: Rc::default(), shown: RefCell::default() }
    }
}

impl<Screen: BaseComponent<Properties = Props<State>>, State> LazyScreen<Screen, State> {
    /// Called again when the language changes.
    pub fn show(&self, host: Element) {
        let language =
            host.get_attribute("lang").and_then(|tag| Language::from_tag(&tag)).unwrap_or_default();
        let props = Props { state: self.state.clone(), language };
        match &mut *self.shown.borrow_mut() {
            Some(screen) => screen.update(props),
            none => *none = Some(yew::Renderer::with_root_and_props(host, props).render()),
        }
    }

    pub fn hide(&self) {
        if let Some(screen) = self.shown.take() {
            screen.destroy();
        }
    }
}

/// All of a binary that holds one screen, given the screen and its state.
#[doc(hidden)]
#[macro_export]
macro_rules! lazy_screen {
    ($screen:ty, $state:ty) => {
        thread_local! {
            static SCREEN: $crate::ui::LazyScreen<$screen, $state> = Default::default();
        }

        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn show(host: web_sys::Element) {
            SCREEN.with(|screen| screen.show(host));
        }

        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn hide() {
            SCREEN.with($crate::ui::LazyScreen::hide);
        }

        fn main() {}
    };
}
