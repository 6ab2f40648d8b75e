//! The page's own parts, and the engine as wasm, in a real browser.

use std::rc::Rc;

use amqp_lab::{
    analysis::demonstrate,
    formats::Pattern,
    text::{Language, common::seconds, run::narrate},
    ui::Route,
};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn the_address_bar_chooses_the_route() {
    let location = gloo::utils::window().location();
    for pattern in Pattern::ALL {
        location.set_hash(&Route::Pattern(pattern).href()).unwrap();
        assert_eq!(Route::current(), Route::Pattern(pattern));
    }
    for (hash, route) in [("", Route::FrontDoor), ("#/pattern/nope", Route::Unknown)] {
        location.set_hash(hash).unwrap();
        assert_eq!(Route::current(), route);
    }
}

#[wasm_bindgen_test]
fn a_run_is_the_same_as_on_the_command_line() {
    let lines = demonstrate(Rc::new(Pattern::Rpc.scenario())).map(|step| {
        let [time, sentence] = [seconds(step.time), narrate(&step)].map(|it| it.plain(Language::English));
        format!("{time:>7}  {sentence}\n")
    });
    assert_eq!(lines.collect::<String>(), include_str!("fixtures/rpc-narration.txt"));
}
