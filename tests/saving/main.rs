//! Files, links, autosaves and named saves, without a browser.

mod browser;
mod files;
mod links;
mod saves;
mod storage;

use std::rc::Rc;

use amqp_lab::{
    formats::scenario::parse,
    sim::{Scenario, Timeline},
    text::{Language, run::narrate},
};

const EVERY_FIELD: &str = include_str!("../fixtures/scenario-v1-every-field.json");

fn scenario(file: &str) -> Rc<Scenario> {
    Rc::new(parse(file).unwrap())
}

fn narration(timeline: &Timeline) -> String {
    timeline
        .steps(1..=timeline.position())
        .map(|step| narrate(&step).plain(Language::English) + "\n")
        .collect()
}
