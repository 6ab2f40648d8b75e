//! The front door's live example. All else on that screen, its words too, is in `index.html`.

use yew::prelude::*;

use super::{
    dom,
    panel::publish,
    preferences, stage,
    workbench::{Shared, View, transport},
};
use crate::{
    editor::Command,
    sim::Draft,
    text::{Arg, Phrase, page, panel},
};

const EXAMPLE: &str = "#example";
/// At 1× one message would take longer than a visitor waits.
const SPEED: f64 = 2.0;

/// The example sends its first message by itself, unless the visitor wants nothing to move.
pub fn start(example: Shared) -> Shared {
    example.borrow_mut().apply(Command::SetSpeed(SPEED));
    example.borrow_mut().tells_one_message_at_a_time = true;
    if !preferences::wants_reduced_motion() {
        example.borrow_mut().apply(Command::Send);
    }
    example
}

/// Reads the heading, in the language that shows.
pub fn title() -> Phrase {
    let heading = dom::find(&format!("#front-door h1 [lang={}]", preferences::language().tag()));
    page::as_written(Arg::plain(heading.and_then(|it| it.text_content()).unwrap_or_default().as_str()))
}

pub fn view(view: &View, moving: &stage::Layers) -> Html {
    let example = html! {
        <>
            { keys(view) }
            { stage::view(view, moving) }
            { view.language.mistake(view.workbench.publish_form().draft().err().as_ref()) }
            <div class="foot">{ transport::view(view) }</div>
        </>
    };
    dom::draw_into(EXAMPLE, example)
}

/// It has stood in for the example until the wasm arrived.
pub fn remove_still_picture() {
    while let Some(still) = dom::find("#example > .still") {
        still.remove();
    }
}

/// An offered key is sent at once.
fn keys(view: &View) -> Html {
    let form = view.workbench.publish_form();
    let offer = |(index, sample): (usize, &Draft)| {
        let (choose, send) = (view.on(Command::UseSample(index)), view.on(Command::Send));
        let key = sample.routing_key.as_str();
        html! {
            <button class="sample" aria-pressed={(key == form.key).to_string()} onclick={move |_| { choose.emit(()); send.emit(()); }}>
                { key }
            </button>
        }
    };
    let samples = view.workbench.design().producers.iter().flat_map(|producer| &producer.samples);
    html! {
        <div class="keys">
            <div class="offered">{ for samples.enumerate().map(offer) }</div>
            <div class="own-key">
                { publish::key_box(view) }
                { view.language.button("", panel::send(), view.on(Command::Send)) }
            </div>
        </div>
    }
}
