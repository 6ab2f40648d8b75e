//! Keeping work: the part of the top bar that opens, saves and shares it.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Handle;
use crate::{editor::sandbox::Gesture, formats::import, sim::Timeline, text::files, ui::words::Words};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub handle: Handle,
}

#[component]
pub fn Files(Props { handle }: &Props) -> Html {
    let problem = use_state(|| None);
    let (gesture, report) = (handle.gesture.clone(), problem.setter());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        let (gesture, report) = (gesture.clone(), report.clone());
        yew::platform::spawn_local(async move {
            let bytes =
                file.array_buffer().await.map(|it| js_sys::Uint8Array::new(&it).to_vec()).unwrap_or_default();
            let opened = import::read(&bytes)
                .map(|it| gesture.emit(Gesture::Open(Box::new(Timeline::new(Rc::new(it))))));
            report.set(opened.err().map(|why| files::bad_file(&file.name(), &why)));
        });
    };
    html! {
        <div class="files">
            <label class="import">{ handle.language.say(files::import()) }<input type="file" {onchange} /></label>
            <span role="alert" class="mistake">{ (*problem).clone().map(|it| handle.language.say(it)) }</span>
        </div>
    }
}
