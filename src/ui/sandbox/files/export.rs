//! The Export menu. A new format is a variant of [`Format`].

use std::time::Duration;

use wasm_bindgen::JsValue;
use web_sys::Blob;
use yew::prelude::*;

use super::{Handle, Message, browser, picture::Drawing};
use crate::{
    amqp::Name,
    analysis::as_played,
    editor::sandbox::Gesture,
    formats::{code::Target, definitions, scenario},
    text::{Arg, Phrase, code, files, import},
    ui::{share::hang_below, words::Words},
};

#[derive(Clone, Copy)]
enum Format {
    Scenario,
    Definitions,
    Svg,
    Png,
    Program(Target),
}

impl Format {
    const ALL: [Self; 7] = [
        Self::Scenario,
        Self::Definitions,
        Self::Program(Target::Python),
        Self::Program(Target::Java),
        Self::Program(Target::Node),
        Self::Svg,
        Self::Png,
    ];

    /// Its name, what it is for, and how its file's name ends.
    fn about(self) -> (Phrase, Phrase, &'static str) {
        match self {
            Self::Scenario => (files::scenario_file(), files::about_scenario_file(), "json"),
            Self::Definitions => (import::definitions(), import::about_definitions(), "definitions.json"),
            Self::Svg => (files::svg(), files::about_svg(), "svg"),
            Self::Png => (files::png(), files::about_png(), "png"),
            Self::Program(target) => {
                let (language, library) = (Arg::plain(target.title()), Arg::plain(target.library()));
                (code::program_in(language), code::about_program(library), target.file_name())
            }
        }
    }

    async fn make(self, handle: &Handle) -> Result<Blob, JsValue> {
        match self {
            Self::Scenario => {
                Ok(browser::blob(&scenario::write(&handle.sandbox.borrow().scenario()), "application/json"))
            }
            Self::Definitions => Ok(browser::blob(
                &definitions::write(handle.sandbox.borrow().workbench().scenario()),
                "application/json",
            )),
            Self::Svg => whole_drawing(handle).await?.svg(),
            Self::Png => whole_drawing(handle).await?.png().await,
            Self::Program(target) => {
                let scenario = as_played(handle.sandbox.borrow().workbench().timeline());
                let program = code::program(&scenario, target, handle.language);
                Ok(browser::blob(&program.to_string(), "text/plain"))
            }
        }
    }
}

/// Of a large picture, the canvas otherwise has only what is in view.
async fn whole_drawing(handle: &Handle) -> Result<Drawing, JsValue> {
    handle.gesture.emit(Gesture::DrawAll(true));
    yew::platform::time::sleep(Duration::ZERO).await;
    let drawing = Drawing::of_canvas();
    handle.gesture.emit(Gesture::DrawAll(false));
    drawing
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub handle: Handle,
    pub name: Name,
    pub send: Callback<Message>,
}

#[component]
pub fn Export(Props { handle, name, send }: &Props) -> Html {
    let (menu, language) = (use_node_ref(), handle.language);
    let item = |format: Format| {
        let (label, purpose, ending) = format.about();
        let file_name = match format {
            // Its first lines say to run it by this name.
            Format::Program(_) => ending.to_owned(),
            _ => format!("{}.{ending}", if name.is_empty() { "scenario" } else { name }),
        };
        let (handle, send) = (handle.clone(), send.clone());
        let onclick = move |_| {
            let (handle, send, file_name) = (handle.clone(), send.clone(), file_name.clone());
            yew::platform::spawn_local(async move {
                if format.make(&handle).await.and_then(|it| browser::download(&file_name, &it)).is_err() {
                    send.emit(Message::Failed(files::not_exported()));
                }
            });
        };
        html! {
            <button class="quiet" popovertarget="export" popovertargetaction="hide" {onclick}>
                { language.say(label) }<span class="hint">{ language.say(purpose) }</span>
            </button>
        }
    };
    let popover = menu.clone();
    html! {
        <>
            <button class="quiet" popovertarget="export" onclick={move |event| _ = hang_below(&event, &popover)}>{ language.say(files::export()) }</button>
            <div id="export" class="hanging" popover="auto" ref={menu}>{ for Format::ALL.map(item) }</div>
        </>
    }
}
