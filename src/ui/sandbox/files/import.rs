//! Opening a file that is picked, or dropped anywhere on the page.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, File, FileList, HtmlInputElement};
use yew::prelude::*;

use super::Message;
use crate::{
    amqp::Name,
    formats::import::{self, BadFile},
    sim::Scenario,
    text::{Language, files},
    ui::words::Words,
};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub language: Language,
    pub send: Callback<Message>,
}

#[component]
pub fn Import(Props { language, send }: &Props) -> Html {
    let is_hovering = use_state_eq(|| false);
    let (hover, sender) = (is_hovering.setter(), send.clone());
    use_effect_with((), move |()| {
        let listeners = ["dragover", "dragleave", "drop"].map(|name| {
            let (hover, send, options) =
                (hover.clone(), sender.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&gloo::utils::document(), name, options, move |event| {
                let Some(dragged) = dragged_files(event) else { return };
                event.prevent_default();
                hover.set(name == "dragover");
                if name == "drop" {
                    open(dragged.files(), &send);
                }
            })
        });
        move || drop(listeners)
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
            <label class="import">{ language.say(files::import()) }<input type="file" title="" {onchange} /></label>
            if *is_hovering {
                <p class="drop-zone">{ language.say(files::drop_here()) }</p>
            }
        </>
    }
}

/// Text that is dragged into a field is left alone.
fn dragged_files(event: &Event) -> Option<DataTransfer> {
    event.dyn_ref::<DragEvent>()?.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))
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
            Ok(scenario) => Message::Begin(Name::clipped(stem), Box::new(scenario), None),
            Err(why) => Message::Failed(files::import_failed(&name, why.as_ref())),
        });
    });
    Some(())
}

async fn read(file: &File) -> Result<Scenario, Option<BadFile>> {
    if file.size() > import::MAX_BYTES as f64 {
        return Err(Some(BadFile::TooLarge));
    }
    let buffer = file.array_buffer().await.map_err(|_| None)?;
    import::read(&js_sys::Uint8Array::new(&buffer).to_vec()).map_err(Some)
}
