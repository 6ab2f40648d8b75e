//! Saving the picture on the screen as an SVG or a PNG.

mod drawing;
mod paint;

use by_address::ByAddress;
use wasm_bindgen::JsValue;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{
    dom, download,
    sandbox::Handle,
    share::hang_below,
    workbench::{Shared, View, events::Source},
};
use crate::{
    amqp::Name,
    editor::{Command, sandbox::Gesture},
    text::{Language, Phrase, files},
};
use drawing::Drawing;

/// The run whose picture is on the screen, and the way to change what is drawn of it.
#[derive(Clone, PartialEq)]
struct Pictured {
    source: ByAddress<Source>,
    gesture: Callback<Gesture>,
}

pub fn of_sandbox(name: &Name, handle: &Handle) -> Html {
    let pictured = Pictured { source: ByAddress(handle.sandbox.clone()), gesture: handle.gesture.clone() };
    html! { <PictureExport name={name.clone()} pictured={Some(pictured)} language={handle.language} /> }
}

/// Outside the sandbox all of a picture is always drawn, so only commands matter.
pub fn of_workbench(name: &Name, workbench: &Shared, view: &View) -> Html {
    let command = view.command.clone();
    let gesture = Callback::from(move |gesture| {
        if let Gesture::Run(it) = gesture {
            command.emit(it)
        }
    });
    let pictured = Pictured { source: ByAddress(workbench.0.clone()), gesture };
    html! { <PictureExport name={name.clone()} pictured={Some(pictured)} language={view.language} /> }
}

/// The wildcard lab's trie has no run.
pub fn of_trie(language: Language) -> Html {
    html! { <PictureExport name={Name::from("trie")} pictured={None::<Pictured>} {language} /> }
}

/// On a screen with no Share and no file menu, the `controls` get a button of their own.
pub fn menu(controls: Html, language: Language) -> Html {
    let onclick = |event| _ = hang_below(&event, dom::find("#export"));
    html! {
        <div class="own-export">
            <button class="quiet" popovertarget="export" {onclick}>{ language.say(files::export()) }</button>
            <div id="export" class="hanging" popover="auto">{ controls }</div>
        </div>
    }
}

/// A popover that it stands in closes once the file is made.
#[autoprops]
#[component]
fn PictureExport(name: &Name, pictured: &Option<Pictured>, language: Language) -> Html {
    let (is_clean, has_failed) = (use_state(|| false), use_state(|| false));
    let checked = *is_clean;
    let button = |label: Phrase, purpose: Phrase, is_png: bool| {
        let stem = if name.is_empty() { "scenario" } else { name };
        let file_name = format!("{stem}.{}", if is_png { "png" } else { "svg" });
        let (pictured, has_failed) = (pictured.clone(), has_failed.clone());
        let onclick = move |event: MouseEvent| {
            let (pictured, has_failed, file_name) = (pictured.clone(), has_failed.clone(), file_name.clone());
            yew::platform::spawn_local(async move {
                let saving = async {
                    let drawing = match pictured {
                        Some(pictured) => whole_drawing(pictured, checked).await?,
                        None => Drawing::of_screen(false)?,
                    };
                    let file = if is_png { drawing.png().await } else { drawing.svg() }?;
                    dom::closest(&event, "[popover]").map(|popover| popover.hide_popover());
                    download::save(&file_name, &file)
                };
                has_failed.set(saving.await.is_err());
            });
        };
        html! { <button {onclick}>{ language.say(label) }<span class="hint">{ language.say(purpose) }</span></button> }
    };
    html! {
        <div class="picture-export">
            { button(files::svg(), files::about_svg(), false) }
            { button(files::png(), files::about_png(), true) }
            if pictured.is_some() {
                <label class="check">
                    <input type="checkbox" {checked} onchange={move |_| is_clean.set(!checked)} />{ language.say(files::clean_picture()) }
                </label>
            }
            { language.paragraph("hint while-rewound", files::picture_of_latest_step()) }
            if *has_failed {
                <p class="mistake" role="alert">{ language.say(files::not_exported()) }</p>
            }
        </div>
    }
}

/// Of a large picture, a canvas otherwise has only what is in view.
/// A step before the last edit is not the design, so the latest step is drawn in its place.
async fn whole_drawing(Pictured { source, gesture }: Pictured, is_clean: bool) -> Result<Drawing, JsValue> {
    let rewound_to = {
        let source = source.borrow();
        let workbench = source.as_ref();
        (!workbench.later_edits().is_empty()).then(|| workbench.timeline().position())
    };
    let seek = |step| gesture.emit(Gesture::Run(Command::Seek(step)));
    rewound_to.into_iter().for_each(|_| seek(u64::MAX));
    gesture.emit(Gesture::DrawAll(true));
    yew::scheduler::flush().await;
    let drawing = Drawing::of_screen(is_clean);
    gesture.emit(Gesture::DrawAll(false));
    rewound_to.into_iter().for_each(seek);
    drawing
}
