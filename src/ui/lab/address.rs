//! The lab's state in the address, and the links between the lab and the workbench.

use std::rc::Rc;

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::{
    editor::lab::{Gesture, Lab, Sheet},
    formats::lab_link::{self, BadLink},
    sim::Scenario,
    text::{Language, lab::page},
    ui::{Route, route, words::Words},
};

/// An address with no state in it leaves the lab as it was.
pub fn read_into(lab: &mut Lab) -> Result<(), BadLink> {
    match route::query() {
        _ if Route::current() != Route::Lab => {}
        Some(query) => lab.apply(Gesture::Load(lab_link::decode(&query)?)),
        None if *lab.sheet() != Sheet::example() => write(lab.sheet()),
        None => {}
    }
    Ok(())
}

/// Replaces the address, so that the browser's Back leaves the lab and does not retrace each keystroke.
pub fn write(sheet: &Sheet) {
    if Route::current() == Route::Lab {
        let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&href(sheet)));
    }
}

pub fn run(sheet: &Sheet) {
    write(sheet);
    let _ = window().location().set_hash(&Route::LabTopology(lab_link::encode(sheet)).href());
}

fn href(sheet: &Sheet) -> String {
    format!("{}?{}", Route::Lab.href(), lab_link::encode(sheet))
}

#[derive(Properties, PartialEq)]
pub struct LinkProps {
    pub scenario: Rc<Scenario>,
    pub language: Language,
}

/// A component, so that the link is packed again only when the scenario changes.
#[component]
pub fn LinkToLab(LinkProps { scenario, language }: &LinkProps) -> Html {
    html! { <a href={href(&Sheet::of_scenario(scenario))}>{ language.say(page::try_in_lab()) }</a> }
}
