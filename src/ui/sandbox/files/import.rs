//! Opening a file that is picked, or dropped or pasted anywhere on the page.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element, File, FileList, HtmlInputElement};
use yew::prelude::*;
use yew_autoprops::autoprops;

use super::Message;
use crate::{
    amqp::Name,
    formats::import::{self, BadFile},
    sim::Scenario,
    text::{self, Language, files},
    ui::dom,
};

#[autoprops]
#[component]
pub fn Import(language: Language, send: &Callback<Message>) -> Html {
    let is_hovering = use_state_eq(|| false);
    let (hover, sender) = (is_hovering.setter(), send.clone());
    use_effect_with(language, move |&language| {
        let drags = ["dragover", "dragleave", "drop"].map(|name| {
            let (hover, send) = (hover.clone(), sender.clone());
            dom::listen(&document(), name, move |event| {
                let Some(dragged) = dragged_files(event) else { return };
                event.prevent_default();
                hover.set(name == "dragover");
                if name == "drop" {
                    open(dragged.files(), &send);
                }
            })
        });
        let pastes = dom::listen(&document(), "paste", move |event| _ = paste(event, language, &sender));
        move || drop((drags, pastes))
    });
    let send = send.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open(input.files(), &send);
        // Or the same file could not be picked again, once it has been mended.
        input.set_value("");
    };
    html! {
        <>
            <input id="import" class="spoken" type="file" tabindex="-1" aria-label={language.text(files::import())} {onchange} />
            if *is_hovering {
                <p class="drop-zone">{ language.say(files::drop_here()) }<span class="hint">{ language.say(text::import::stays_here()) }</span></p>
            }
        </>
    }
}

/// The menu and the empty sandbox share one file input.
pub fn choose_file(_: MouseEvent) {
    dom::find("#import").inspect(|input| input.click());
}

/// Text that is dragged into a field is left alone.
fn dragged_files(event: &Event) -> Option<DataTransfer> {
    event.dyn_ref::<DragEvent>()?.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))
}

/// What is pasted into a field is left alone, and so is text that does not begin like JSON.
fn paste(event: &Event, language: Language, send: &Callback<Message>) -> Option<()> {
    if event.target_dyn_into::<Element>()?.matches(":read-write, :read-write *").ok()? {
        return None;
    }
    let clipboard = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
    let pasted = clipboard.get_data("text/plain").ok()?;
    if !pasted.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}').starts_with(['{', '[']) {
        return open(clipboard.files(), send);
    }
    let name = text::import::pasted().plain(language);
    send.emit(match import::read(pasted.as_bytes()) {
        Ok(scenario) => Message::Imported(Name::clipped(&name), Box::new(scenario)),
        Err(why) => Message::Failed(files::import_failed(&name, Some(&why))),
    });
    Some(())
}

fn open(list: Option<FileList>, send: &Callback<Message>) -> Option<()> {
    let (list, send) = (list?, send.clone());
    let (file, is_alone) = (list.get(0)?, list.length() == 1);
    yew::platform::spawn_local(async move {
        if !is_alone {
            return send.emit(Message::Failed(files::one_at_a_time()));
        }
        let name = file.name();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        send.emit(match read(&file).await {
            Ok(scenario) => Message::Imported(Name::clipped(stem), Box::new(scenario)),
            Err(why) => Message::Failed(files::import_failed(&name, why.as_ref())),
        });
    });
    Some(())
}

async fn read(file: &File) -> Result<Scenario, Option<BadFile>> {
    if file.size() > import::MAX_BYTES as f64 {
        return Err(Some(BadFile::TooLarge));
    }
    import::read(&dom::read_file(file).await.ok_or(None)?).map_err(Some)
}
