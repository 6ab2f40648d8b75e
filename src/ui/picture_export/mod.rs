//! Saving the picture on the screen as an SVG or a PNG.

mod drawing;
mod paint;

use wasm_bindgen::JsValue;
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::{dom, download, sandbox::Handle};
use crate::{
    amqp::Name,
    editor::{Command, sandbox::Gesture},
    text::{Language, Phrase, files},
};
use drawing::Drawing;

/// It stands in a popover, which closes once the file is made. A picture on a canvas comes with its `sandbox`.
#[autoprops]
#[component]
pub fn PictureExport(name: &Name, #[prop_or_default] sandbox: &Option<Handle>, language: Language) -> Html {
    let (is_clean, has_failed) = (use_state(|| false), use_state(|| false));
    let checked = *is_clean;
    let button = |label: Phrase, purpose: Phrase, is_png: bool| {
        let stem = if name.is_empty() { "scenario" } else { name };
        let file_name = format!("{stem}.{}", if is_png { "png" } else { "svg" });
        let (sandbox, has_failed) = (sandbox.clone(), has_failed.clone());
        let onclick = move |event: MouseEvent| {
            let (sandbox, has_failed, file_name) = (sandbox.clone(), has_failed.clone(), file_name.clone());
            yew::platform::spawn_local(async move {
                let saving = async {
                    let drawing = whole_drawing(sandbox, checked).await?;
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
            <label class="check">
                <input type="checkbox" {checked} onchange={move |_| is_clean.set(!checked)} />{ language.say(files::clean_picture()) }
            </label>
            if *has_failed {
                <p class="mistake" role="alert">{ language.say(files::not_exported()) }</p>
            }
        </div>
    }
}

/// Of a large picture, a canvas otherwise has only what is in view.
/// A step before the last edit is not the design, so the latest step is drawn in its place.
async fn whole_drawing(sandbox: Option<Handle>, is_clean: bool) -> Result<Drawing, JsValue> {
    let Some(handle) = sandbox else { return Drawing::of_screen(is_clean) };
    let rewound_to = {
        let sandbox = handle.sandbox.borrow();
        (!sandbox.workbench().later_edits().is_empty()).then(|| sandbox.workbench().timeline().position())
    };
    let seek = |step| handle.gesture.emit(Gesture::Run(Command::Seek(step)));
    rewound_to.into_iter().for_each(|_| seek(u64::MAX));
    handle.gesture.emit(Gesture::DrawAll(true));
    yew::scheduler::flush().await;
    let drawing = Drawing::of_screen(is_clean);
    handle.gesture.emit(Gesture::DrawAll(false));
    rewound_to.into_iter().for_each(seek);
    drawing
}
