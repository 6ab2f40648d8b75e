//! The page's own parts, and the engine as wasm, in a real browser.

use amqp_lab::{formats::Pattern, ui::Route};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn the_address_bar_chooses_the_route() {
    let location = gloo::utils::window().location();
    for pattern in Pattern::ALL {
        location.set_hash(&Route::Pattern(pattern).href()).unwrap();
        assert_eq!(Route::current(), Route::Pattern(pattern));
    }
    for (hash, route) in [("", Route::Pattern(Pattern::Simple)), ("#/pattern/nope", Route::Unknown)] {
        location.set_hash(hash).unwrap();
        assert_eq!(Route::current(), route);
    }
}
