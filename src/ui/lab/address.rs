//! The lab's state in the address, and the links between the lab and the workbench.

use std::{cell::RefCell, rc::Rc};

use gloo::utils::history;
use wasm_bindgen::JsValue;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::session;
use crate::{
    editor::lab::{Gesture, Lab, Sheet},
    formats::lab_link::{self, BadLink},
    sim::Scenario,
    text::{Language, lab::page},
    ui::{Route, header::Slot, route, share::Share},
};

thread_local! {
    /// The query that the lab last read or wrote. Coming back to it, the lab may know of later keystrokes.
    static LAST_QUERY: RefCell<String> = RefCell::default();
}

/// An address with no state in it, or with none that is new, leaves the lab as it was.
pub fn read_into(lab: &mut Lab) -> Result<(), BadLink> {
    match route::query() {
        _ if Route::current() != Route::Lab => {}
        Some(query) if LAST_QUERY.with_borrow(|last| *last != query) => {
            lab.apply(Gesture::Load(lab_link::decode(&query)?));
            session::save(lab);
            LAST_QUERY.set(query);
        }
        None if *lab.sheet() == Sheet::example() => {}
        _ => write(lab),
    }
    Ok(())
}

/// Replaces the address, so that the browser's Back does not retrace each keystroke.
pub fn write(lab: &Lab) {
    session::save(lab);
    if Route::current() == Route::Lab {
        let query = lab_link::encode(lab.sheet());
        let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&href(&query)));
        LAST_QUERY.set(query);
    }
}

/// Makes the lab as it is now a place for the browser's Back to return to.
pub fn leave_mark(lab: &Lab) {
    write(lab);
    let _ = history().push_state(&JsValue::NULL, "");
}

pub fn run(lab: &Lab) {
    write(lab);
    route::go_to(&Route::LabTopology(lab_link::encode(lab.sheet())).href());
}

pub fn share_button(lab: Rc<RefCell<Lab>>, language: Language) -> Html {
    let grid = Callback::from(move |()| href(&lab_link::encode(lab.borrow().sheet())));
    Slot::Share.fill(html! { <Share link={|()| None} {grid} {language} /> })
}

fn href(query: &str) -> String {
    format!("{}?{query}", Route::Lab.href())
}

/// This is a component so that the link is packed again only when the scenario changes.
#[autoprops]
#[component]
pub fn LinkToLab(scenario: &Rc<Scenario>, language: Language) -> Html {
    let origin = match Route::current() {
        Route::LabTopology(query) => lab_link::decode(&query).ok(),
        _ => None,
    };
    let sheet = origin.map_or_else(|| Sheet::of_scenario(scenario), |origin| origin.updated_from(scenario));
    let query = lab_link::encode(&sheet);
    html! { <a href={href(&query)}>{ language.say(page::try_in_lab()) }</a> }
}
